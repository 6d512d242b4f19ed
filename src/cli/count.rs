//! `boardcover count`

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::{
    Status,
    console::Console,
    ledger,
    options::SearchOptions,
    problem::{ProblemOptions, SymmetryOptions},
    subject::Subject,
};
use crate::{
    count,
    error::{Error, Result},
    problem::Pieces,
    solve::{Answer, Question, Solver},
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
    /// Print a count for each number of pieces
    #[arg(long, conflicts_with = "cover")]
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
        let mut problem = self.problem.with_symmetry(self.symmetry);
        if self.by_size && *problem.pieces.get_or_insert(Pieces::Any) != Pieces::Any {
            return Err(Error::Invalid(
                "--by-size counts every number of pieces; leave --pieces out".into(),
            ));
        }
        if let Some(folder) = &self.checkpoint {
            let subject = problem.single(console)?;
            return ledger::checkpoint(folder, &subject, &self.search.solver(console), console);
        }
        problem.for_each(console, |subject, console| {
            let solver = self.search.solver(console);
            if self.by_size {
                return by_size(&solver, subject, console);
            }
            console.answer(
                subject,
                Question::Count,
                &solver.ask(subject.instance(), Question::Count)?,
            )
        })
    }
}

/// In a range of boards each line starts with the board's side.
fn by_size(solver: &Solver, subject: &Subject, console: &mut Console) -> Result<Status> {
    let problem = subject.problem("--by-size")?;
    let outcome = solver.count_by_size(problem)?;
    let total =
        outcome.clone().map(|counts| Some(count::Count(counts.iter().map(|it| &it.0).sum())));
    let Answer::Exact(counts) = &outcome.answer else {
        return console.answer(subject, Question::Count, &total);
    };
    if console.is_json() {
        let mut record = console.record(subject, Question::Count, &total);
        record["by_size"] = counts.iter().map(ToString::to_string).collect_vec().into();
        console.print(record)?;
    } else {
        let index = subject.prefix();
        let none = counts.is_empty().then(count::Count::default);
        for (pieces, count) in counts.iter().chain(&none).enumerate() {
            console.print(format_args!("{index}{pieces} {count}"))?;
        }
    }
    console.conclude(&problem.to_string(), &outcome)
}
