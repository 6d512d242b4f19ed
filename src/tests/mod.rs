//! Tests that reach inside the crate: to shrink thresholds, to force the portable code, or to plant
//! a wrong engine. Every random test is seeded, and names the seed that fails.

mod auto;
mod boards;
mod covers;
mod encodings;
mod forger;
#[cfg(feature = "cli")]
mod jobs;
#[cfg(feature = "cli")]
mod mutations;
mod oracle;
mod proofs;
mod queens;
mod round_trips;
pub(crate) mod stops;
mod verification;

use std::collections::HashMap;

use fastrand::Rng;

use crate::{Amo, Engine, Error, Outcome, Result, Solver};

/// A solver for this engine, with every other choice random.
fn solver(engine: Engine, random: &mut Rng) -> Solver {
    let mut solver =
        Solver::new().engine(engine).threads(random.usize(1..=3)).amo(*pick(Amo::ALL, random));
    (solver.settings.stress, solver.settings.portable) = (random.bool(), random.bool());
    solver
}

fn pick<'a, T>(choices: &'a [T], random: &mut Rng) -> &'a T {
    &choices[random.usize(..choices.len())]
}

/// The answer, or `None` if the engine does not take the task.
fn answer<T>(outcome: Result<Outcome<T>>) -> Option<T> {
    match outcome {
        Err(Error::Unsuitable { .. }) => None,
        outcome => Some(outcome.unwrap().exact().expect("there is no limit")),
    }
}

/// How many real answers each engine has given, so that refusing everything passes no test.
#[derive(Debug, Default)]
struct Answers(HashMap<Engine, usize>);

impl Answers {
    /// Counts an answer, if there is one, and passes it on.
    fn note<T>(&mut self, engine: Engine, answer: Option<T>) -> Option<T> {
        *self.0.entry(engine).or_default() += usize::from(answer.is_some());
        answer
    }

    #[track_caller]
    fn require(&self, engines: &[Engine], least: usize) {
        assert!(engines.iter().all(|engine| self.0[engine] >= least), "{self:?}");
    }
}
