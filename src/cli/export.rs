//! `boardcover export`

use std::{
    fs,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use clap::Args;

use super::{
    Status,
    console::Console,
    options::{SearchOptions, one_of},
    problem::{ProblemOptions, SymmetryOptions},
    subject::Subject,
    unused::Uses,
};
use crate::{
    base::{
        error::{Error, Result},
        file::NewFile,
    },
    model::{Goal, Pieces, Question},
    report::{self, json::ResultRecord},
    solve::{Answer, Outcome},
    task::export::{Export as To, Extras},
};

/// Write a problem's formulation for other solvers
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover export queens 8 --to dimacs -o queens.cnf
  boardcover export bishops --board board.txt --pieces max --to dimacs
  boardcover export queens 4..12 --unique --to dimacs -o family
  boardcover export queens 12 --rule dominating -k 5 --to icnf --cubes 1000
  boardcover export queens 25 --rule dominating --to lp
  boardcover export queens 8 --to dlx
  boardcover export knights 8 --to wcnf")]
pub(super) struct Export {
    /// The file format; wcnf asks for the optimum, and so does lp if the problem does
    #[arg(long, value_name = "FORMAT")]
    #[arg(ignore_case = true, value_parser = one_of(To::ALL, To::name))]
    to: To,
    /// Write to this file, whole or not at all; for several boards, into this folder [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// For icnf: divide the models among so many cubes [default: 64]
    #[arg(long, value_name = "N")]
    cubes: Option<NonZeroUsize>,
    /// For dimacs and icnf: put the variables and the clauses in random order, by --seed
    #[arg(long)]
    shuffle: bool,
    /// For opb and lp: ask for the optimum, and do not find it first
    #[arg(long)]
    objective: bool,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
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
        self.extras().check(self.to)?;
        let mut problem = std::mem::take(&mut self.problem).with_symmetry(self.symmetry);
        let path = self.output.as_deref().filter(|&path| path != Path::new("-"));
        if console.is_json() && path.is_none() {
            return Err(Error::Invalid(
                "--format json describes a file that is written with -o FILE".into(),
            ));
        }
        if self.to == To::Wcnf || self.objective {
            problem = problem.optimal_by_default();
        }
        if self.to == To::Graph {
            // The file has no number of pieces, so there is no default to tell of.
            problem.pieces.get_or_insert(Pieces::Any);
        }
        let status = match path {
            None if problem.is_family() => Err(Error::Invalid(
                "one file takes one size; give -o DIR to write a file for each".into(),
            )),
            Some(folder) if problem.is_family() => self.write_family(&problem, folder, console),
            _ => {
                let subject = problem.single(console)?;
                self.note_unused(&subject, console);
                self.write(&subject, path, console)
            }
        }?;
        if self.to == To::Opb {
            console.note(
                "clasp takes only a shorter header: pass the file through sed '1s/ #equal=.*//'",
            );
        }
        Ok(status)
    }

    fn note_unused(&self, subject: &Subject, console: &Console) {
        let asks_for_optimum = self.objective || matches!(self.to, To::Wcnf | To::Lp | To::Graph);
        let finds_optimum =
            !asks_for_optimum && Goal::of(subject.instance().family().wanted()).is_some();
        let mut uses = if finds_optimum { self.search.uses() } else { Uses::NOTHING };
        uses.formula |= matches!(self.to, To::Dimacs | To::Icnf | To::Wcnf);
        uses.seed |= self.shuffle;
        uses.symmetry_breaking |= !matches!(self.to, To::Dlx | To::Graph);
        self.search.note_unused(uses, console);
    }

    fn extras(&self) -> Extras {
        let Self { cubes, shuffle, objective, .. } = *self;
        Extras { cubes: cubes.map(NonZeroUsize::get), shuffle, objective }
    }

    /// Names each file after the piece and the size, or the number of its case.
    fn write_family(
        &self,
        problem: &ProblemOptions,
        folder: &Path,
        console: &mut Console,
    ) -> Result<Status> {
        let name = problem
            .piece
            .as_deref()
            .unwrap_or("sudoku")
            .replace(|it: char| !it.is_alphanumeric(), "-");
        let extension = match self.to {
            To::Dimacs => "cnf",
            To::Graph => "col",
            other => other.name(),
        };
        let mut cases = 0;
        problem.for_each(console, |subject, console| {
            cases += 1;
            if cases == 1 {
                self.note_unused(subject, console);
            }
            let board = subject.instance().board().filter(|_| subject.index.is_some());
            let size = board.map_or(format!("case-{cases}"), |board| board.size());
            fs::create_dir_all(folder).map_err(Error::file(folder))?;
            self.write(subject, Some(&folder.join(format!("{name}-{size}.{extension}"))), console)
        })
    }

    fn write(
        &self,
        subject: &Subject,
        path: Option<&Path>,
        console: &mut Console,
    ) -> Result<Status> {
        let (instance, solver) = (subject.instance(), self.search.solver(console));
        let outcome = match path {
            None => solver.export_with(instance, self.to, self.extras(), console.out())?,
            Some(path) => {
                let written = NewFile::create(path)?.fill(|out| {
                    match solver.export_with(instance, self.to, self.extras(), out)? {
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
            let result = console.record(subject, Question::Count, &outcome.clone().map(|()| None));
            console.print_json(&ResultRecord {
                question: "export",
                answer: None,
                engine: None,
                ..result
            })?;
        }
        console.flush()?;
        let what = Question::Count.subject(instance.family());
        if let Answer::Stopped(stopped) = &outcome.answer {
            console
                .error(format_args!("the export of {what} {} before it was whole", stopped.reason));
            return Ok(Status::Incomplete);
        }
        console.note(format_args!(
            "{what}: wrote {}",
            report::formulation(&outcome.stats).unwrap_or("the attacks as a graph".into())
        ));
        if console.options.stats {
            console.show_figures(&outcome);
        }
        Ok(Status::Answered)
    }
}
