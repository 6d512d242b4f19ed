//! `boardcover job audit`

use std::sync::Mutex;

use itertools::Itertools;
use serde_json::json;

use super::{
    Status,
    console::Console,
    ledger::{self, stopped},
    options::SearchOptions,
};
use crate::{
    engine::Engine,
    error::Result,
    job::{plan::Plan, work},
};

pub(super) fn audit(
    plan: &Plan,
    sample: usize,
    search: &SearchOptions,
    console: &mut Console,
) -> Result<Status> {
    let (ledger, solver) = (ledger::read(plan, console)?, search.solver(console));
    let mut units = ledger.done.keys().copied().collect_vec();
    units.retain(|unit| {
        ledger.done[unit].1.engine != solver.engine.name() || solver.engine == Engine::Auto
    });
    if units.is_empty() {
        console.error("no unit has been finished by an engine other than the auditor");
        return Ok(Status::Incomplete);
    }
    fastrand::Rng::with_seed(console.options.seed).shuffle(&mut units);
    units.truncate(sample);
    let auditor = |unit: &_| match solver.engine {
        Engine::Auto => work::second_opinion(plan, &ledger.done[unit].1.engine),
        engine => engine,
    };
    let (budget, recounts) = (solver.budget(), Mutex::new(Vec::new()));
    let keep = |done| {
        recounts.lock().expect("nothing panics with the lock").push(done);
        Ok(())
    };
    let groups = units.iter().copied().sorted().into_group_map_by(auditor);
    let ending = groups.into_iter().try_for_each(|(engine, units)| {
        work::count(plan, &units, &solver.clone().engine(engine), &budget, &keep)
    });

    let mut status = ending
        .map_or_else(|halt| stopped(halt, "the audit", console), |()| Ok(Status::Answered))?;
    for done in recounts
        .into_inner()
        .expect("nothing panics with the lock")
        .into_iter()
        .sorted_by_key(|done| done.unit)
    {
        let ((count, record, place), unit) = (&ledger.done[&done.unit], done.unit.index());
        let verdict = if *count == done.count { "agreed" } else { "disagreed" };
        if console.is_json() {
            console.print(json!({
                "type": "audit",
                "unit": unit,
                "recorded": count.to_string(),
                "answer": done.count.to_string(),
                "engine": done.engine.name(),
                "verdict": verdict,
            }))?;
        } else {
            console.print(format_args!("{unit} {} {verdict}", done.count))?;
        }
        if *count != done.count {
            let first = record.engine.escape_debug();
            console.error(format_args!(
                "unit {unit}: {first} recorded {count} at {place}, but {} counts {}",
                done.engine, done.count
            ));
            status = Status::CheckFailed;
        }
    }
    Ok(status)
}
