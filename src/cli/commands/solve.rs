//! `boardcover solve`

use std::num::NonZeroU64;

use clap::Args;

use crate::{
    api::{Body, Ending, Format, Note, Reply, Request, Runner, Setting},
    base::error::Result,
    cli::{
        answer::WithSolutions,
        console::Console,
        options::SearchOptions,
        problem::{ProblemOptions, SymmetryOptions},
    },
    report::solutions::Printer,
    solve::Answer,
};

/// Show one placement, or several
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover solve queens 8
  boardcover solve queens 6 --all
  boardcover solve bishops --board board.txt --pieces max
  boardcover solve pentominoes 6x10
  boardcover solve --sudoku puzzles.txt --cases
  boardcover solve dominoes 12 --random --seed 7 --format svg
  boardcover solve queens 1000000 --format columns")]
pub(in crate::cli) struct Solve {
    /// Show every placement
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Show at most this many [default: 1]
    #[arg(long, value_name = "K")]
    limit: Option<NonZeroU64>,
    /// Draw each one uniformly at random and independently, by --seed or by a fresh seed. All are counted first
    #[arg(long, conflicts_with = "all")]
    random: bool,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Solve {
    pub fn run(self, console: &mut Console) -> Result<Ending> {
        console.accept_formats(Format::FOR_SOLUTIONS)?;
        let limit = if self.all { None } else { self.limit.or(Some(NonZeroU64::MIN)) };
        let request = Request::Solve { limit, random: self.random };
        let spec = request.apply_to(self.problem.spec_with(self.symmetry)?)?;
        let offset = [(Setting::Offset, spec.offset.is_some() && !console.is_json())];
        console.show_notes(Note::no_effect(offset, "placements are printed with no numbers"));
        let mut runner = Runner::new(self.search.options(console));
        let mut printer = Printer::new(console.options.format, console.has_colours());

        let ending = console.for_each_problem(&spec, |numbered, console| {
            let instance = numbered.problem.as_instance();
            console.accept_formats(Format::for_solutions_of(instance))?;
            let mut listener = WithSolutions::new(console, &mut printer, instance);
            let reply = runner.run_numbered(numbered, &request, &mut listener)?;
            if let Body::Answer(outcome) = &reply.body
                && reply.number().is_some_and(|shown| *shown == 1)
            {
                printer.add_proof(instance, outcome.engine)?;
            }

            match in_place_of_a_solution(&reply) {
                _ if console.is_json() => console.print_records(&reply)?,
                // Words would spoil a picture that has other boards.
                Some(words) if spec.is_several() && console.options.format == Format::Svg => {
                    console.note(words)
                }
                Some(words) => printer.paragraph(words, console.out())?,
                None => {}
            }
            console.conclude(&reply)
        })?;
        printer.finish(None, console.out()).map(|()| ending)
    }
}

/// What to print if no solution was.
fn in_place_of_a_solution(reply: &Reply) -> Option<&'static str> {
    let Body::Answer(outcome) = &reply.body else { return None };
    match &outcome.answer {
        Answer::Exact(None) => Some("no solution"),
        Answer::Stopped(stopped) if stopped.lower.is_none() => Some("unknown"),
        Answer::Exact(Some(_)) | Answer::Stopped(_) => None,
    }
}
