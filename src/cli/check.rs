//! `boardcover check`

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::{
    Status,
    console::Console,
    options::SearchOptions,
    problem::{ProblemOptions, read_input},
};
use crate::{
    error::{Error, Result},
    format,
    problem::{Pieces, Placement, Problem},
    solve::{Answer, Goal, Strategy},
};

/// Judge a placement
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover solve queens 8 | boardcover check queens 8 --placement -
  boardcover check bishops --board board.txt --pieces max --placement answer.txt")]
pub(super) struct Check {
    /// A placement as a grid, as squares, or as a column for each row; - is standard input
    #[arg(long, value_name = "FILE")]
    placement: PathBuf,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Check {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[])?;
        self.check_placement(&self.placement, console)
    }

    fn check_placement(&self, path: &Path, console: &mut Console) -> Result<Status> {
        if path == Path::new("-") && self.problem.reads_stdin() {
            return Err(Error::Invalid("only one file can be standard input".into()));
        }
        let subject = self.problem.single(console)?;
        let problem = subject.problem("--placement")?;
        let (bytes, name) = read_input(path)?;
        let placement =
            format::read_placement(bytes, problem).map_err(|error| error.in_file(&name))?;
        let verdict = match problem.check(&placement) {
            Ok(()) => self.check_optimality(problem, &placement, console)?,
            Err(violation) => Some(Err(violation.to_string())),
        };
        let (status, answer) = match &verdict {
            Some(Ok(())) => (Status::Answered, "valid"),
            Some(Err(_)) => (Status::CheckFailed, "invalid"),
            None => (Status::Incomplete, "unknown"),
        };
        let fault = verdict.clone().and_then(Result::err);
        if console.is_json() {
            console.print(json!({
                "type": "result", "question": "check",
                "rows": problem.board().rows(), "columns": problem.board().columns(), "pieces": placement.pieces(),
                "answer": verdict.is_some().then_some(answer), "complete": verdict.is_some(), "reason": fault,
            }))?;
        } else {
            console.print(answer)?;
        }
        console.flush()?;
        match (fault, status) {
            (Some(fault), _) => {
                console.error(format_args!("{name} is no placement of {problem}: {fault}"))
            }
            (None, Status::Answered) => {
                console.note(format_args!("{name} is a placement of {problem}"))
            }
            (None, _) => {
                console.note("the placement keeps the rule, but the search for the optimum stopped")
            }
        }
        Ok(status)
    }

    /// `None` if the search for the optimum stops.
    fn check_optimality(
        &self,
        problem: &Problem,
        placement: &Placement,
        console: &mut Console,
    ) -> Result<Option<Result<(), String>>> {
        let Some(goal) = Goal::of(problem.pieces()) else { return Ok(Some(Ok(()))) };
        let outcome = Strategy::new(&self.search.solver(console)).optimise(problem, goal)?;
        let Answer::Exact(best) = outcome.answer else { return Ok(None) };
        let optimal =
            problem.clone().with_pieces(Pieces::Exactly(best.unwrap_or_default().pieces()));
        Ok(Some(optimal.check(placement).map_err(|violation| violation.to_string())))
    }
}
