//! `boardcover export`

use std::{
    fs,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use clap::Args;

use crate::{
    api::{AnyProblem, Ending, Extras, Reply, Request, Runner, Spec},
    base::{
        error::{Error, Result},
        file::NewFile,
    },
    cli::{
        answer::ToFile,
        console::Console,
        options::SearchOptions,
        problem::{ProblemOptions, SymmetryOptions, one_of},
    },
    task::export::Export as To,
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
pub(in crate::cli) struct Export {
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

impl Export {
    pub fn run(self, console: &mut Console) -> Result<Ending> {
        console.accept_formats(&[])?;
        let Self { to, shuffle, objective, .. } = self;
        let extras = Extras { cubes: self.cubes.map(NonZeroUsize::get), shuffle, objective };
        let request = Request::Export(to, extras);
        let spec = request.apply_to(self.problem.spec_with(self.symmetry)?)?;
        let mut writer = Writer { runner: Runner::new(self.search.options(console)), request };

        let refuse = |why: &str| Err(Error::Invalid(why.into()));
        match self.output.as_deref().filter(|&path| path != Path::new("-")) {
            None if console.is_json() => {
                refuse("--format json describes a file that is written with -o FILE")
            }
            None if spec.is_several() => {
                refuse("one file takes one size; give -o DIR to write a file for each")
            }
            Some(folder) if spec.is_several() => writer.write_each(&spec, folder, to, console),
            path => writer.write(&console.build(&spec)?, path, console),
        }
    }
}

struct Writer {
    runner: Runner,
    request: Request,
}

/// Why a file is not put in place.
enum Unwritten<'a> {
    Stopped(Box<Reply<'a>>),
    Failed(Error),
}

impl From<Error> for Unwritten<'_> {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Writer {
    /// Names each file after the piece and the size, or after the board's number.
    fn write_each(
        &mut self,
        spec: &Spec,
        folder: &Path,
        to: To,
        console: &mut Console,
    ) -> Result<Ending> {
        let piece = spec.piece.as_deref().unwrap_or("sudoku");
        let stem = piece.replace(|symbol: char| !symbol.is_alphanumeric(), "-");
        let extension = match to {
            To::Dimacs => "cnf",
            To::Graph => "col",
            other => other.name(),
        };
        let mut number = 0;
        console.for_each_problem(spec, |numbered, console| {
            number += 1;
            let size = match (numbered.label, numbered.problem.as_instance().board()) {
                (Some(label), _) if spec.first_number().is_some() => label.to_string(),
                (Some(_), Some(board)) => board.size(),
                _ => format!("case-{number}"),
            };
            fs::create_dir_all(folder).map_err(Error::file(folder))?;
            let path = folder.join(format!("{stem}-{size}.{extension}"));
            self.write(&numbered.problem, Some(&path), console)
        })
    }

    /// Writes to a file, whole or not at all, or else to stdout.
    fn write(
        &mut self,
        problem: &AnyProblem,
        path: Option<&Path>,
        console: &mut Console,
    ) -> Result<Ending> {
        let Some(path) = path else {
            let reply = self.runner.run(problem, &self.request, console)?;
            return console.conclude(&reply);
        };
        // A signal must not end the process while the unfinished file lies about.
        console.start_watching();
        let written = NewFile::create(path)?.fill(|file| {
            let reply = self.runner.run(problem, &self.request, &mut ToFile { console, file })?;
            match reply.ending() {
                Ending::Answered => Ok(reply),
                _ => Err(Unwritten::Stopped(Box::new(reply))),
            }
        });
        match written {
            Ok(reply) => console.answer(&reply),
            Err(Unwritten::Stopped(reply)) => console.answer(&reply),
            Err(Unwritten::Failed(error)) => Err(error),
        }
    }
}
