//! `boardcover decode`

use std::path::PathBuf;

use clap::Args;

use super::{
    Status,
    console::Console,
    input::Input,
    solutions::{self, Printer},
};
use crate::{
    base::error::{Error, Result},
    format::Exported,
    model::Question,
    problem::board::Board,
    report::json::ResultRecord,
};

/// Turn a SAT solver's models back into boards
#[derive(Args)]
#[command(after_help = "\
Example:
  boardcover export queens 30 --to dimacs -o queens.cnf
  cadical queens.cnf | boardcover decode queens.cnf -")]
pub(super) struct Decode {
    /// A formula that `export --to dimacs` or `--to icnf` wrote
    cnf: PathBuf,
    /// What the solver printed, or MiniSat's result file; - is standard input
    solver_output: PathBuf,
}

impl Decode {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(solutions::FORMATS)?;
        let (cnf, output) =
            (Input::open(&self.cnf, console)?, Input::open(&self.solver_output, console)?);
        let exported = cnf.read(Exported::read)?;
        let solutions =
            output.read(|bytes| exported.decode(bytes)).map_err(|error| match error {
                Error::Rejected(why) => {
                    Error::Rejected(format!("{}: {why} of {}", output.name, cnf.name))
                }
                other => other,
            })?;
        let picture = exported.picture.borrowed();
        console.accept_formats(solutions::formats_of(picture))?;
        let (answer, note) = match solutions.as_deref() {
            Some([]) => {
                (Some("no solution".into()), "that is the solver's word, which was not checked")
            }
            Some(solutions) => {
                let mut printer = Printer::default();
                solutions.iter().try_for_each(|it| printer.print(picture, it, console))?;
                printer.finish(Some("a decoded placement"), console)?;
                (Some(solutions.len().to_string()), "each model satisfies every clause")
            }
            None => (None, "the solver gave up"),
        };
        let answer = answer.as_deref();
        if console.is_json() {
            // The formula has the board's squares, but does not say what the problem was.
            let board = picture.board();
            console.print_json(&ResultRecord {
                question: "decode",
                rows: board.map(Board::rows),
                columns: board.map(Board::columns),
                ..ResultRecord::new(Question::Solve, None, answer.map(String::from))
            })?;
        } else if solutions.is_none_or(|it| it.is_empty()) {
            console.print(answer.unwrap_or("unknown"))?;
        }
        console.flush()?;
        console.note(note);
        Ok(if answer.is_some() { Status::Answered } else { Status::Incomplete })
    }
}
