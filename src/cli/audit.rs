//! `boardcover job audit`

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::{
    Status,
    console::Console,
    ledger::{self, stopped},
    options::SearchOptions,
};
use crate::{
    base::error::Result,
    engine::{Engine, Reliances},
    task::job::{audit::Audit, plan::Plan},
};

#[derive(Serialize)]
#[serde(tag = "type", rename = "audit")]
struct AuditRecord {
    unit: usize,
    recorded: String,
    answer: String,
    engine: &'static str,
    verdict: &'static str,
    shared: Vec<&'static str>,
}

pub(super) fn audit(
    plan: &Plan,
    sample: usize,
    search: &SearchOptions,
    console: &mut Console,
) -> Result<Status> {
    search.check_breaking(false)?;
    let (ledger, solver) = (ledger::read(plan, console)?, search.solver(console));
    let mut units = ledger.done.keys().copied().collect_vec();
    units.retain(|unit| {
        ledger.done[unit].1.engine != solver.engine.name() || solver.engine == Engine::Auto
    });
    if units.is_empty() {
        console.error("no unit has been finished by an engine other than the auditor");
        return Ok(Status::Incomplete);
    }
    fastrand::Rng::with_seed(console.options.seed()).shuffle(&mut units);
    units.truncate(sample);
    let mut audit = Audit { plan, ledger: &ledger, recounts: BTreeMap::new() };
    let ending = audit.run(&units, &solver);

    let mut status = ending
        .map_or_else(|halt| stopped(halt, "the audit", console), |()| Ok(Status::Answered))?;
    for done in audit.recounts.values() {
        let ((count, record, place), unit) = (&ledger.done[&done.unit], done.unit.index());
        let verdict = if audit.agrees(done) { "agreed" } else { "disagreed" };
        if console.is_json() {
            let (recorded, answer) = (count.to_string(), done.count.to_string());
            let (engine, shared) = (done.engine.name(), audit.shared(done).names());
            console.print_json(&AuditRecord { unit, recorded, answer, engine, verdict, shared })?;
        } else {
            console.print(format_args!("{unit} {} {verdict}", done.count))?;
        }
        if !audit.agrees(done) {
            let first = record.engine.escape_debug();
            console.error(format_args!(
                "unit {unit}: {first} recorded {count} at {place}, but {} counts {}",
                done.engine, done.count
            ));
            status = Status::CheckFailed;
        }
    }
    console.flush()?;
    let shared: Reliances = audit.recounts.values().flat_map(|done| audit.shared(done)).collect();
    if !shared.is_empty() {
        console.note(format_args!("the records and the recounts both relied on {shared}"));
    }
    Ok(status)
}
