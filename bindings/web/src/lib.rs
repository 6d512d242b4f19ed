//! Runs the command for the page's worker.
#![cfg(target_family = "wasm")]

use std::{
    cell::RefCell,
    collections::HashMap,
    io::{self, Write},
    panic,
    rc::Rc,
};

use boardcover::cli::{self, Call};
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_time::{Duration, Instant};

/// How often progress is shown.
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);
/// A page could neither show nor save much more.
const MOST_BYTES: usize = 1 << 28;

/// What a command has printed, and how it has ended.
#[wasm_bindgen(getter_with_clone)]
pub struct Ran {
    pub output: Vec<u8>,
    /// JSON, with the exit status and the remarks.
    pub ending: String,
}

#[derive(Clone, Default)]
struct Buffer(Rc<RefCell<Vec<u8>>>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.borrow().len() + bytes.len() > MOST_BYTES {
            let why = format!("it is past the page's limit of {MOST_BYTES} bytes; use the command");
            return Err(io::Error::other(why));
        }
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Runs a command line. `files` is a JSON object with the text of each input file. `report` is given the share of
/// the search that is done, and the two bounds if an optimum is being sought.
#[wasm_bindgen]
pub fn run(
    words: Vec<String>,
    files: &str,
    #[wasm_bindgen(
        unchecked_param_type = "(share: number, least?: number, most?: number) => void"
    )]
    report: Function,
) -> Result<Ran, JsError> {
    panic::set_hook(Box::new(|info| wasm_bindgen::throw_str(&info.to_string())));
    let files: HashMap<String, String> = serde_json::from_str(files)?;
    let files = files.into_iter().map(|(name, text)| (name, text.into())).collect();
    let call = Call { arguments: words, files, ..Call::default() };
    let (progress, mut reported) = (call.progress.clone(), Instant::now());
    cli::on_tick(move |now| {
        if now >= reported + BETWEEN_REPORTS {
            reported = now;
            let bound = |end: usize| progress.bounds().map(|(bounds, _)| bounds[end] as f64).into();
            let _ = report.call3(&JsValue::NULL, &progress.share().into(), &bound(0), &bound(1));
        }
    });
    let buffer = Buffer::default();
    let ending = call.run(buffer.clone());
    Ok(Ran { output: buffer.0.take(), ending })
}
