//! `boardcover solve`

use std::{num::NonZeroU64, ops::ControlFlow};

use clap::Args;
use web_time::{Duration, Instant};

use super::{
    Status,
    console::Console,
    options::SearchOptions,
    problem::{ProblemOptions, SymmetryOptions},
    solutions::{self, Printer},
    subject::Subject,
    unused::Uses,
};
use crate::{
    base::{count::Count, error::Result},
    model::Question,
    solve::{Answer, Outcome, Solver},
};

/// A solution that took this long to come is shown at once. Quicker ones are buffered.
const NOTICEABLE: Duration = Duration::from_micros(200);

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
pub(super) struct Solve {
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
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let limit = if self.all { u64::MAX } else { self.limit.map_or(1, NonZeroU64::get) };
        let mut printer = Printer::default();
        console.accept_formats(solutions::FORMATS)?;
        self.search.check_breaking(self.symmetry.unique || limit == 1 && !self.random)?;
        let uses = self.search.uses();
        self.search.note_unused(Uses { seed: uses.seed || self.random, ..uses }, console);
        if self.random && console.options.seed.is_none() {
            let seed = fastrand::u32(..).into();
            console.options.seed = Some(seed);
            console.note(format_args!("drew the seed {seed}; --seed {seed} repeats this run"));
        }
        let has_cases = self.problem.cases;
        let status =
            self.problem.with_symmetry(self.symmetry).for_each(console, |subject, console| {
                console.accept_formats(solutions::formats_of(subject.instance()))?;
                let (solver, show) =
                    (self.search.solver(console), if self.random { draw } else { show });
                let outcome = show(&solver, subject, limit, &mut printer, console)?;
                let outcome = outcome.map(|shown| Some(shown).filter(|shown| !shown.is_zero()));
                let is_one_of_many = has_cases || subject.index.is_some();
                match &outcome.answer {
                    _ if console.is_json() => {
                        console.print_json(&console.record(subject, Question::Solve, &outcome))?
                    }
                    Answer::Exact(None) => printer.say("no solution", is_one_of_many, console)?,
                    Answer::Stopped(stopped) if stopped.lower.is_none() => {
                        printer.say("unknown", is_one_of_many, console)?
                    }
                    _ => {}
                }
                console.conclude(&Question::Solve.subject(subject.instance().family()), &outcome)
            })?;
        printer.finish(None, console).map(|()| status)
    }
}

/// Prints `limit` random solutions if there are any, and answers with how many.
fn draw(
    solver: &Solver,
    subject: &Subject,
    limit: u64,
    printer: &mut Printer,
    console: &mut Console,
) -> Result<Outcome<Count>> {
    let outcome = solver.sample(&subject.instance(), limit.try_into().unwrap_or(usize::MAX))?;
    for solution in outcome.exact_answer().into_iter().flatten() {
        printer.print(subject.instance(), solution, console)?;
    }
    Ok(outcome.map(|drawn| (drawn.len() as u64).into()))
}

/// Prints up to `limit` solutions, and answers with how many.
fn show(
    solver: &Solver,
    subject: &Subject,
    limit: u64,
    printer: &mut Printer,
    console: &mut Console,
) -> Result<Outcome<Count>> {
    let instance = subject.instance();
    if limit == 1 {
        let outcome = solver.solve(&instance)?;
        if let Answer::Exact(Some(solution)) = &outcome.answer {
            printer.print(instance, solution, console)?;
            printer.add_proof(instance, outcome.engine)?;
        }
        return Ok(outcome.map(|found| u64::from(found.is_some()).into()));
    }
    let (mut shown, mut printed, mut last) = (0, Ok(()), Instant::now());
    let outcome = solver.for_each(&instance, |solution| {
        let is_awaited = shown < 100 || last.elapsed() > NOTICEABLE;
        printed = printer
            .print(instance, &solution, console)
            .and_then(|()| if is_awaited { console.flush() } else { Ok(()) });
        (shown, last) = (shown + 1, Instant::now());
        if printed.is_err() || shown == limit || console.is_closed() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    printed.and(outcome)
}
