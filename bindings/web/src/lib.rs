//! The library for the page's worker. A `Call` comes as JSON, becomes a spec and a request, and a `Reply` goes back.
#![cfg(target_family = "wasm")]

mod call;
mod question;
mod reply;
mod stated;

use std::panic;

use boardcover::{
    Progress,
    api::{self, Timed},
};
use js_sys::Function;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_time::{Duration, Instant};

use crate::{call::Call, reply::Reply};

/// How often progress is shown.
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

/// What has come of a call.
#[wasm_bindgen(getter_with_clone)]
pub struct Ran {
    /// A file that it has made.
    pub output: Vec<u8>,
    /// The rest, as JSON.
    pub reply: String,
}

/// What the page hears while a call runs. `runner.js` has the same type.
#[derive(Serialize)]
#[serde(untagged)]
enum News {
    Progress { fraction: f64, bounds: Option<(u64, u64)> },
    Timing { timed: Timed },
}

impl News {
    fn send(&self, report: &Function) {
        let json = serde_json::to_string(self).expect("it is plain data");
        // The worker's function only posts a message, and cannot fail.
        let _ = report.call1(&JsValue::NULL, &json.into());
    }
}

/// Runs a call. `report` is given its news, as JSON.
#[wasm_bindgen]
pub fn run(
    call: &str,
    #[wasm_bindgen(unchecked_param_type = "(news: string) => void")] report: Function,
) -> Result<Ran, JsError> {
    panic::set_hook(Box::new(|info| wasm_bindgen::throw_str(&info.to_string())));
    let call: Call = serde_json::from_str(call)?;
    let progress = Progress::new();
    report_regularly(progress.clone(), report.clone());
    let on_timing = |timed| News::Timing { timed }.send(&report);
    let mut reply = call.run(progress, &on_timing).unwrap_or_else(Reply::refusal);
    Ok(Ran { output: std::mem::take(&mut reply.output), reply: serde_json::to_string(&reply)? })
}

fn report_regularly(progress: Progress, report: Function) {
    let mut reported = Instant::now();
    api::on_tick(move |now| {
        if now >= reported + BETWEEN_REPORTS {
            reported = now;
            let bounds = progress.bounds().map(|bounds| bounds.into_inner());
            News::Progress { fraction: progress.fraction(), bounds }.send(&report);
        }
    });
}
