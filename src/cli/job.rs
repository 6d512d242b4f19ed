//! `boardcover job`

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::Mutex,
};

use clap::{Args, Subcommand};
use itertools::Itertools;
use serde_json::json;

use super::{
    Status,
    console::Console,
    ledger::{self, stopped},
    options::SearchOptions,
    problem::{ProblemOptions, SymmetryOptions},
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    format::file::NewFile,
    job::{Shard, ledger::Ledger, plan::Plan, work},
    report::{self, job},
    solve::Question,
};

/// Split a long count into units, to run anywhere and add up later
#[derive(Args)]
#[command(after_help = "\
Example:
  boardcover job plan queens 21 --units 2000 -o q21
  boardcover job slurm q21 --tasks 100 | sbatch
  boardcover job merge q21
  boardcover job audit q21 --sample 3")]
pub(super) struct Job {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Write the plan of a count to a new folder
    #[command(after_help = "\
Examples:
  boardcover job plan queens 21 --units 2000 -o q21
  boardcover job plan --cover pentominoes.dlx -o tilings")]
    Plan(Box<Planning>),
    /// Count the units that are not done yet
    #[command(after_help = "\
Examples:
  boardcover job run q21
  boardcover job run q21 --shard 3/16 --threads 1")]
    Run {
        /// The job's folder
        folder: PathBuf,
        /// Count only every Kth unit, from unit I; I counts from 0
        #[arg(long, value_name = "I/K")]
        shard: Option<Shard>,
        #[command(flatten)]
        search: SearchOptions,
    },
    /// Say how far a job has come
    #[command(after_help = "Example:\n  boardcover job status q21")]
    Status {
        /// The job's folder
        folder: PathBuf,
    },
    /// Add the units up
    #[command(after_help = "Example:\n  boardcover job merge q21 --csv subtotals.csv")]
    Merge {
        /// The job's folder
        folder: PathBuf,
        /// Also write each unit's subtotal to this file
        #[arg(long, value_name = "FILE")]
        csv: Option<PathBuf>,
    },
    /// Recount a seeded sample of the finished units with a different engine
    #[command(after_help = "Example:\n  boardcover job audit q21 --sample 3 --seed 7")]
    Audit {
        /// The job's folder
        folder: PathBuf,
        /// How many units to recount
        #[arg(long, value_name = "U", default_value = "5")]
        sample: NonZeroUsize,
        #[command(flatten)]
        search: SearchOptions,
    },
    /// Print an sbatch array script, which is safe to requeue or submit again
    #[command(after_help = "Example:\n  boardcover job slurm q21 --tasks 100 | sbatch")]
    Slurm {
        /// The job's folder
        folder: PathBuf,
        /// How many array tasks share the units
        #[arg(long, value_name = "K")]
        tasks: NonZeroUsize,
    },
}

#[derive(Args)]
struct Planning {
    /// How many units to split the count into [default: 1024]
    #[arg(long, value_name = "U")]
    units: Option<NonZeroUsize>,
    /// The new folder
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Job {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[])?;
        match self.action {
            Action::Plan(planning) => {
                let Planning { units, output, problem, symmetry, search } = *planning;
                let subject = problem.with_symmetry(symmetry).single(console)?;
                match Plan::create(
                    &output,
                    subject.instance(),
                    units.map(NonZeroUsize::get),
                    &search.solver(console),
                ) {
                    Ok(plan) => status(&plan, console),
                    Err(halt) => stopped(halt, "the planning", console),
                }
            }
            Action::Run { folder, shard, search } => {
                let (plan, solver) = (Plan::open(&folder)?, search.solver(console));
                let ending = ledger::run(&plan, shard.unwrap_or(Shard::ALL), &solver, console);
                let ended = ending.map_or_else(
                    |halt| stopped(halt, "the run", console),
                    |()| Ok(Status::Answered),
                )?;
                console
                    .print(job::status(&plan, &Ledger::read(&plan)?, console.is_json()))
                    .map(|()| ended)
            }
            Action::Status { folder } => status(&Plan::open(&folder)?, console),
            Action::Merge { folder, csv } => {
                let (plan, csv) =
                    (Plan::open(&folder)?, csv.as_deref().map(NewFile::create).transpose()?);
                let ledger = ledger::read(&plan, console)?;
                if let Some(file) = csv {
                    file.save(job::subtotals(&ledger).csv() + "\n")?;
                }
                ledger::merge(&plan, &ledger, console)
            }
            Action::Audit { folder, sample, search } => {
                audit(&Plan::open(&folder)?, sample.get(), &search, console)
            }
            Action::Slurm { folder, tasks } => slurm(&folder, tasks.get(), console),
        }
    }
}

fn status(plan: &Plan, console: &mut Console) -> Result<Status> {
    let ledger = ledger::read(plan, console)?;
    let spent = ledger.seconds();
    console.note(format_args!(
        "{}: {}",
        plan.folder.display(),
        Question::Count.subject(plan.instance())
    ));
    if !ledger.done.is_empty() {
        let left = spent / ledger.done.len() as f64 * ledger.missing(plan).count() as f64;
        console.note(format_args!(
            "  {} of work is done, and about {} is left",
            report::seconds(spent),
            report::seconds(left)
        ));
    }
    console.print(job::status(plan, &ledger, console.is_json())).map(|()| Status::Answered)
}

fn audit(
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

fn slurm(folder: &Path, tasks: usize, console: &mut Console) -> Result<Status> {
    /// Slurm's default for `MaxArraySize`.
    const USUAL_MOST_TASKS: usize = 1001;
    let units = Plan::open(folder)?.units();
    if tasks > units {
        return Err(Error::Invalid(format!(
            "the job has only {units} units; ask for at most that many tasks"
        )));
    }
    if tasks > USUAL_MOST_TASKS {
        console.note(format_args!(
            "by default Slurm takes at most {USUAL_MOST_TASKS} tasks in an array"
        ));
    }
    let program = std::env::current_exe().map_err(Error::file("boardcover"))?;
    let script =
        job::slurm_script(&program, &folder.canonicalize().map_err(Error::file(folder))?, tasks)?;
    match console.is_json() {
        true => console.print(json!({"type": "script", "text": script}))?,
        false => console.print(script)?,
    }
    Ok(Status::Answered)
}
