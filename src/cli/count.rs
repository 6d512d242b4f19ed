//! `boardcover count`

use std::path::{Path, PathBuf};

use clap::Args;

use super::{
    Status,
    console::Console,
    ledger,
    options::SearchOptions,
    problem::{ProblemOptions, SymmetryOptions},
    subject::Subject,
};
use crate::{
    base::{count, error::Result},
    model::Question,
    problem::instance::Instance,
    report::json::ResultRecord,
    solve::Solver,
    task::job::{self, Ran},
};

/// Count the placements, or the solutions of an exact cover
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover count queens 8
  boardcover count queens 4..12 --unique
  boardcover count bishops 8 --pieces max
  boardcover count rooks 7 --by-symmetry
  boardcover count queens 21 --checkpoint q21
  boardcover count --cover pentominoes.dlx")]
pub(super) struct Count {
    /// Print a count for each number of pieces, or of a cover's options
    #[arg(long)]
    by_size: bool,
    /// Print the classes of --unique by the symmetries that leave a member unchanged
    #[arg(long, conflicts_with_all = ["by_size", "checkpoint"])]
    by_symmetry: bool,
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
        let has_board = self.problem.piece.is_some();
        let implies_unique = self.by_symmetry && self.symmetry.invariant.is_none() && has_board;
        let symmetry =
            SymmetryOptions { unique: self.symmetry.unique || implies_unique, ..self.symmetry };
        let is_one_run = !self.by_symmetry && self.checkpoint.is_none();
        self.search.check_breaking(symmetry.unique && is_one_run)?;
        let problem = self.problem.with_symmetry(symmetry).for_question(question)?;
        self.search.note_unused(self.search.uses(), console);
        if let Some(folder) = &self.checkpoint {
            let subject = problem.single(console)?;
            return checkpoint(folder, subject.instance(), &self.search.solver(console), console);
        }
        problem.for_each(console, |subject, console| {
            let solver = self.search.solver(console);
            match self.by_symmetry {
                true => by_symmetry(subject, &solver, console),
                false => console.answer(
                    subject,
                    question,
                    &solver.ask(subject.instance().family(), question)?,
                ),
            }
        })
    }
}

fn by_symmetry(subject: &Subject, solver: &Solver, console: &mut Console) -> Result<Status> {
    let outcome = solver.count_by_symmetry(&subject.instance())?;
    let classes = outcome.exact_answer().cloned();
    let outcome =
        outcome.map(|it| Some(count::Count(it.into_iter().map(|(_, count)| count.0).sum())));
    match classes {
        None => return console.answer(subject, Question::Count, &outcome),
        Some(classes) if console.is_json() => {
            let by_symmetry =
                classes.iter().map(|(class, count)| (class.name(), count.to_string()));
            let result = console.record(subject, Question::Count, &outcome);
            console
                .print_json(&ResultRecord { by_symmetry: Some(by_symmetry.collect()), ..result })?;
        }
        Some(classes) => {
            for (class, count) in classes {
                console.print(format_args!("{}{class} {count}", subject.prefix()))?;
            }
        }
    }
    console.conclude(&Question::Count.subject(subject.instance().family()), &outcome)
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
