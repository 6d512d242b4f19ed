//! Running and adding up a job, for `job` and for `count --checkpoint`.

use std::path::Path;

use itertools::Itertools;

use super::{Status, console::Console, subject::Subject};
use crate::{
    budget::{Flow, Halt},
    error::{Error, Result},
    job::{
        Shard,
        ledger::Ledger,
        plan::Plan,
        planner::{self, Units},
    },
    report::{job, json},
    solve::{Question, Solver},
};

/// How many damaged lines or faults are named.
const NAMED: usize = 10;

/// Reads a job's journals, and refuses them if they contradict each other or the plan.
pub(super) fn read(plan: &Plan, console: &Console) -> Result<Ledger> {
    let ledger = Ledger::read(plan)?;
    for place in ledger.damaged.iter().take(NAMED) {
        console.note(format_args!("{place} is damaged, and is not counted"));
    }
    if let Some(more @ 1..) = ledger.damaged.len().checked_sub(NAMED) {
        console.note(format_args!("and so are {more} more lines"));
    }
    if ledger.faults.is_empty() {
        Ok(ledger)
    } else {
        Err(Error::Rejected(ledger.faults.iter().take(NAMED).join("\n")))
    }
}

/// Turns an early end into an error, or into a note and a status.
pub(super) fn stopped(halt: Halt, what: &str, console: &Console) -> Result<Status> {
    match halt {
        Halt::Failed(error) => return Err(*error),
        Halt::Stopped(reason) => console.note(format_args!("{what} {reason}")),
        Halt::Enough => {}
    }
    Ok(Status::Incomplete)
}

/// Counts a shard's units that no journal has yet.
pub(super) fn run(plan: &Plan, shard: Shard, solver: &Solver, console: &Console) -> Flow {
    let units = read(plan, console)?.missing(plan).filter(|&unit| shard.has(unit)).collect_vec();
    console.note(format_args!(
        "{}: {} of its {} units to count",
        plan.folder.display(),
        units.len(),
        plan.units()
    ));
    crate::job::run(plan, &units, solver)
}

/// Prints the total, or a bound and the gaps.
pub(super) fn merge(plan: &Plan, ledger: &Ledger, console: &mut Console) -> Result<Status> {
    let (total, is_complete) = (ledger.total(plan)?, ledger.done.len() == plan.units());
    if console.is_json() {
        let engine =
            ledger.done.values().map(|(_, record, _)| &record.engine).all_equal_value().ok();
        let total = total.to_string();
        let mut record =
            json::result(Question::Count, Some(plan.instance()), is_complete.then_some(&total));
        record["pieces"] = plan.size.into();
        record["lower"] = (!is_complete).then_some(total).into();
        record["engine"] = engine.cloned().into();
        record["seconds"] = ledger.seconds().into();
        record["units"] = plan.units().into();
        record["done"] = ledger.done.len().into();
        console.print(record)?;
    } else {
        console.print(format_args!("{}{total}", if is_complete { "" } else { ">=" }))?;
    }
    console.flush()?;
    let subject = Question::Count.full_subject(plan.instance());
    if is_complete {
        console.note(format_args!("{subject}: all {} units are done", plan.units()));
        return Ok(Status::Answered);
    }
    console.note(format_args!("{subject}: these units are missing: {}", job::gaps(plan, ledger)));
    Ok(Status::Incomplete)
}

/// Plans a job if the folder has none, runs what is left of it, and prints the total.
pub(super) fn checkpoint(
    folder: &Path,
    subject: &Subject,
    solver: &Solver,
    console: &mut Console,
) -> Result<Status> {
    // The time limit is for the planning and the count together.
    let solver = &solver.clone().with_one_deadline();
    let create = || planner::create(folder, subject.instance(), Units::Cheap, solver);
    let plan = match Plan::find(folder, subject.instance())?.map_or_else(create, Ok) {
        Ok(plan) => plan,
        Err(halt) => {
            let status = stopped(halt, "the planning", console)?;
            let unknown = json::result(Question::Count, Some(subject.instance()), None);
            return console
                .print(if console.is_json() { unknown.to_string() } else { "unknown".into() })
                .map(|()| status);
        }
    };
    if let Err(halt) = run(&plan, Shard::ALL, solver, console) {
        stopped(halt, "the same command will carry on; this run", console)?;
    }
    // Damage was noted before the run.
    let ledger = Ledger::read(&plan)?;
    ledger
        .faults
        .first()
        .map_or_else(|| merge(&plan, &ledger, console), |fault| Err(Error::Rejected(fault.clone())))
}
