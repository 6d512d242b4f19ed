//! `boardcover decode`

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::{
    Status,
    console::Console,
    problem::read_input,
    solutions::{self, Printer},
};
use crate::{
    error::{Error, Result},
    format::{self, Decoded},
};

/// Turn a SAT solver's model back into a board
#[derive(Args)]
#[command(after_help = "\
Example:
  boardcover export queens 30 --to dimacs -o queens.cnf
  cadical queens.cnf | boardcover decode queens.cnf -")]
pub(super) struct Decode {
    /// A formula that `export --to dimacs` wrote
    cnf: PathBuf,
    /// What the solver printed, or MiniSat's result file; - is standard input
    solver_output: PathBuf,
}

impl Decode {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(solutions::FORMATS)?;
        if self.cnf == Path::new("-") && self.solver_output == self.cnf {
            return Err(Error::Invalid("only one of the two files can be standard input".into()));
        }
        let ((cnf, cnf_name), (output, output_name)) =
            (read_input(&self.cnf)?, read_input(&self.solver_output)?);
        let Decoded { picture, solution } =
            format::decode((&cnf, &cnf_name), (&output, &output_name))?;
        if picture.is_none() {
            console.accept_formats(&[])?;
        }
        let (answer, note) = match &solution {
            Some(Some(solution)) => {
                let mut printer = Printer::default();
                printer.print(picture.as_ref(), solution, console)?;
                printer.finish(|_| "a decoded placement".into(), console)?;
                (Some("1"), "the model satisfies every clause")
            }
            Some(None) => (Some("no solution"), "that is the solver's word, which was not checked"),
            None => (None, "the solver gave up"),
        };
        if console.is_json() {
            let board = picture.as_ref().map(|picture| picture.board());
            console.print(json!({
                "type": "result", "question": "decode",
                "rows": board.map(|it| it.rows()), "columns": board.map(|it| it.columns()),
                "answer": answer, "complete": answer.is_some(),
            }))?;
        } else if !matches!(solution, Some(Some(_))) {
            console.print(answer.unwrap_or("unknown"))?;
        }
        console.flush()?;
        console.note(note);
        Ok(if answer.is_some() { Status::Answered } else { Status::Incomplete })
    }
}
