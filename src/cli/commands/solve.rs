//! `boardcover solve`

use std::{io::Write, num::NonZeroU64};

use web_time::Instant;

use clap::Args;

use crate::{
    api::{
        Body, Ending, Format, Note, NumberedProblem, Options, Reply, Request, Runner, Setting,
        Transcript,
    },
    base::error::Result,
    cli::{
        answer::WithSolutions,
        console::Console,
        options::SearchOptions,
        problem::{ProblemOptions, SymmetryOptions},
    },
    report::{self, solutions::Printer},
    solve::Answer,
};

/// A smaller collection is solved one by one, and each puzzle gets a line on stderr.
const FEWEST_FOR_BATCHES: usize = 100;
/// A puzzle's solutions wait in memory for their turn.
const MOST_SOLUTIONS_IN_BATCHES: u64 = 100;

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
        let options = self.search.options(console);
        let (problems, notes) = spec.build_all()?;
        console.show_notes(notes);

        let is_collection = spec.sudoku.is_some() && problems.size_hint().0 >= FEWEST_FOR_BATCHES;
        let has_short_answers =
            limit.is_some_and(|limit| limit.get() <= MOST_SOLUTIONS_IN_BATCHES) && !options.stats;
        if is_collection
            && has_short_answers
            && !self.random
            && console.options.format != Format::Svg
        {
            return solve_in_batches(
                &problems.collect::<Result<Vec<_>>>()?,
                &request,
                &options,
                console,
            );
        }

        let mut runner = Runner::new(options);
        let mut printer = Printer::new(console.options.format, console.has_colours());
        let ending = console.for_each_of(problems, |numbered, console| {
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

/// Solves a collection on all cores, with one line on stderr for them all.
fn solve_in_batches(
    problems: &[NumberedProblem],
    request: &Request,
    options: &Options,
    console: &mut Console,
) -> Result<Ending> {
    let format = console.options.format;
    console.accept_formats(Format::for_solutions_of(problems[0].problem.as_instance()))?;
    let started = Instant::now();
    let ending =
        console.answer_in_batches(problems, options, &|runner, position, numbered, output| {
            let printer = Printer::new(format, false);
            let mut printer = if position == 0 { printer } else { printer.continuing() };
            let mut transcript = Transcript::<Vec<u8>>::default();
            let reply = runner.run_numbered(numbered, request, &mut transcript)?;
            output.notes.append(&mut transcript.notes);
            for solution in &transcript.solutions {
                printer.print(numbered.problem.as_instance(), solution, &mut output.text)?;
            }
            match in_place_of_a_solution(&reply) {
                _ if format == Format::Json => reply
                    .records()
                    .iter()
                    .try_for_each(|record| writeln!(output.text, "{record}"))?,
                Some(words) => printer.paragraph(words, &mut output.text)?,
                None => {}
            }
            output.failure =
                (reply.ending() != Ending::Answered).then(|| (reply.ending(), reply.account()));
            Ok(())
        })?;
    if ending == Ending::Answered && console.is_wanted() {
        console.note(format_args!(
            "{} Sudokus took {}",
            problems.len(),
            report::seconds(started.elapsed().as_secs_f64())
        ));
    }
    Ok(ending)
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
