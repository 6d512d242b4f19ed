//! `boardcover count`

use std::path::{Path, PathBuf};

use clap::Args;

use super::{
    Status,
    console::Console,
    ledger,
    options::SearchOptions,
    problem::{ProblemOptions, SymmetryOptions},
};
use crate::{
    error::Result,
    instance::Instance,
    job::{self, Ran},
    report::json::ResultRecord,
    solve::{Question, Solver},
};

/// Count the placements, or the solutions of an exact cover
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover count queens 8
  boardcover count queens 4..12 --unique
  boardcover count bishops 8 --pieces max
  boardcover count queens 21 --checkpoint q21
  boardcover count --cover pentominoes.dlx")]
pub(super) struct Count {
    /// Print a count for each number of pieces, or of a cover's options
    #[arg(long)]
    by_size: bool,
    /// Keep finished work in this folder, so that the same command carries on after a stop
    #[arg(long, value_name = "DIR", conflicts_with = "by_size")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Count {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[])?;
        let question = if self.by_size { Question::BySize } else { Question::Count };
        let problem = self.problem.with_symmetry(self.symmetry).for_question(question)?;
        if let Some(folder) = &self.checkpoint {
            let subject = problem.single(console)?;
            return checkpoint(folder, subject.instance(), &self.search.solver(console), console);
        }
        problem.for_each(console, |subject, console| {
            let outcome = self.search.solver(console).ask(subject.instance(), question)?;
            console.answer(subject, question, &outcome)
        })
    }
}

fn checkpoint(
    folder: &Path,
    instance: Instance,
    solver: &Solver,
    console: &mut Console,
) -> Result<Status> {
    match job::checkpoint(folder, instance, solver, &|plan, ledger, units| {
        ledger::announce(plan, ledger, units, console)
    }) {
        Ok((plan, Ran { ledger, stop })) => {
            if let Some(stop) = stop {
                console.note(format_args!("this run {stop}; the same command will carry on"));
            }
            ledger::print_total(&plan, &ledger, console)
        }
        Err(halt) => {
            let status = ledger::stopped(halt, "the planning", console)?;
            match console.is_json() {
                true => {
                    console.print_json(&ResultRecord::new(Question::Count, Some(instance), None))?
                }
                false => console.print("unknown")?,
            }
            Ok(status)
        }
    }
}
