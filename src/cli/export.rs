//! `boardcover export`

use std::path::{Path, PathBuf};

use clap::Args;

use super::{
    Status,
    console::Console,
    options::{SearchOptions, one_of},
    problem::ProblemOptions,
};
use crate::{
    error::{Error, Result},
    export,
    format::file::NewFile,
    model::Pieces,
    report::{self, json::ResultRecord},
    solve::{Answer, Outcome, Question},
};

/// Write a problem's formulation for other solvers
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover export queens 8 --to dimacs -o queens.cnf
  boardcover export bishops --board board.txt --pieces max --to dimacs
  boardcover export queens 8 --to dlx
  boardcover export knights 8 --to wcnf
  boardcover export queens 8 --to graph")]
pub(super) struct Export {
    /// The file format; wcnf asks for the optimum
    #[arg(long, value_name = "FORMAT")]
    #[arg(ignore_case = true, value_parser = one_of(export::Export::ALL, export::Export::name))]
    to: export::Export,
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    search: SearchOptions,
}

/// Why a file is not put in place.
enum Unwritten {
    Stopped(Box<Outcome<()>>),
    Failed(Error),
}

impl From<Error> for Unwritten {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Export {
    pub fn run(mut self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[])?;
        let path = self.output.as_deref().filter(|&path| path != Path::new("-"));
        if console.is_json() && path.is_none() {
            return Err(Error::Invalid(
                "--format json describes a file that is written with -o FILE".into(),
            ));
        }
        if self.to == export::Export::Wcnf {
            self.problem = self.problem.optimal_by_default();
        }
        if self.to == export::Export::Graph {
            // The file has no number of pieces, so there is no default to tell of.
            self.problem.pieces.get_or_insert(Pieces::Any);
        }
        let subject = self.problem.single(console)?;
        let (instance, solver) = (subject.instance(), self.search.solver(console));
        let outcome = match path {
            None => solver.export(&instance, self.to, console.out())?,
            Some(path) => {
                let written = NewFile::create(path)?.fill(|out| {
                    match solver.export(&instance, self.to, out)? {
                        outcome if outcome.answer == Answer::Exact(()) => Ok(outcome),
                        outcome => Err(Unwritten::Stopped(Box::new(outcome))),
                    }
                });
                match written {
                    Ok(outcome) => outcome,
                    Err(Unwritten::Stopped(outcome)) => *outcome,
                    Err(Unwritten::Failed(error)) => return Err(error),
                }
            }
        };
        if console.is_json() {
            let result = console.record(&subject, Question::Count, &outcome.clone().map(|()| None));
            console.print_json(&ResultRecord {
                question: "export",
                answer: None,
                engine: None,
                ..result
            })?;
        }
        console.flush()?;
        let what = Question::Count.subject(instance);
        if let Answer::Stopped(stopped) = &outcome.answer {
            console
                .error(format_args!("the export of {what} {} before it was whole", stopped.reason));
            return Ok(Status::Incomplete);
        }
        console.note(format_args!(
            "{what}: wrote {}",
            report::formulation(&outcome.stats).unwrap_or("the attacks as a graph".into())
        ));
        if self.to == export::Export::Opb {
            console.note(
                "clasp takes only a shorter header: pass the file through sed '1s/ #equal=.*//'",
            );
        }
        if console.options.stats {
            console.show_figures(&outcome);
        }
        Ok(Status::Answered)
    }
}
