//! The counts of one problem on the open boards of a range, each by the quickest way that is certain.
//!
//! A term is counted alone, unless one sweep gives every length of a strip, or a recurrence has been proved. Both of
//! those are checked against the terms that were counted alone.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};

use super::{Finder, Recurrence, Theorem};
use crate::{
    base::{
        budget::{Budget, Flow, Halt},
        count::Count,
        error::{Error, Result},
        limits,
    },
    engine::{Engine, Transfer, tuning},
    format::spec::Progression,
    model::{Pieces, Question, Strip},
    problem::{
        board::{Problem, Varies},
        instance::AnyProblem,
    },
    solve::{Answer, Outcome, Solver, Strategy},
};

/// The answer for one board.
pub(crate) struct Term {
    pub outcome: Outcome<Option<Count>>,
    /// Whether a recurrence has given it.
    pub is_continued: bool,
}

pub(crate) struct Terms {
    varies: Varies,
    leapers: Option<Theorem>,
    strip: Option<Strip>,
    /// The strip has more states than this.
    too_few_states: usize,
    sweep: Option<StripSweep>,
    continuation: Option<Continuation>,
    /// The terms that were counted alone, by their sides.
    counted: BTreeMap<u32, BigUint>,
    /// The engine and the seconds of the last of those.
    engine: Engine,
    seconds: f64,
}

struct StripSweep {
    transfer: Transfer,
    length: u32,
    /// It has the counts from length 0, unless no recurrence is sought.
    finder: Option<Finder>,
}

/// A proved recurrence, whose first term is for the side `from`.
struct Continuation {
    recurrence: Recurrence,
    from: u32,
    /// The terms from the side `next` on.
    rest: Box<dyn Iterator<Item = BigInt> + Send>,
    next: u32,
}

impl Continuation {
    fn new(recurrence: Recurrence, from: u32) -> Self {
        Self { rest: Box::new(recurrence.terms()), recurrence, from, next: from }
    }

    fn term(&mut self, side: u32, budget: &Budget) -> Flow<BigUint> {
        if side < self.next {
            *self = Self::new(self.recurrence.clone(), self.from);
        }
        loop {
            budget.check()?;
            let term = self.rest.next().expect("a recurrence never ends");
            self.next += 1;
            if self.next > side {
                return Ok(term.try_into().map_err(|_| disagreement("a recurrence", side))?);
            }
        }
    }
}

fn disagreement(what: &str, side: u32) -> Error {
    Error::Rejected(format!("{what} disagrees with the count at the side {side}"))
}

impl Terms {
    /// `problem` is the one on any of the boards.
    pub fn new(problem: &AnyProblem, varies: Varies) -> Self {
        let (leapers, strip) = match problem {
            AnyProblem::Board(problem) => {
                (Theorem::for_leapers(problem, varies), problem.strip(varies))
            }
            AnyProblem::Tiling(tiling) => (None, tiling.strip(varies)),
            AnyProblem::Graph(_) | AnyProblem::Sudoku(_) | AnyProblem::Cover(_) => (None, None),
        };
        Self {
            varies,
            leapers,
            strip,
            too_few_states: 0,
            sweep: None,
            continuation: None,
            counted: BTreeMap::new(),
            engine: Engine::Auto,
            seconds: 0.0,
        }
    }

    /// A theorem that covers the sequence. That for a strip needs its states, so they are found now.
    pub fn theorem(&mut self, budget: &Budget) -> Flow<Option<Theorem>> {
        if self.leapers.is_some() {
            return Ok(self.leapers);
        }
        self.start_sweep(limits::STRIP_STATES, 0, budget)?;
        Ok(self.strip.as_ref().zip(self.sweep.as_ref()).map(|(strip, sweep)| Theorem::Strip {
            states: sweep.transfer.states(),
            from: strip.least_length,
        }))
    }

    /// The count of a `problem`, whose board has this `place` in the range.
    pub fn count(
        &mut self,
        problem: &AnyProblem,
        place: Progression,
        solver: &Solver,
    ) -> Result<Term> {
        let solver = solver.clone().with_one_deadline();
        let strategy = Strategy::new(&solver);
        let Some(ending) = self.shortcut(problem, place, &solver, &strategy.budget).transpose()
        else {
            let outcome = self.count_alone(problem, place.side, &solver)?;
            return Ok(Term { outcome, is_continued: false });
        };

        let ending = ending.map(|count| Some(Count(count)));
        let pieces = match problem.as_instance().family().wanted() {
            Pieces::Exactly(pieces) => Some(pieces),
            Pieces::Any | Pieces::Max | Pieces::Min => None,
        };
        let engine = if self.sweep.is_some() { Engine::Sweep } else { self.engine };
        let outcome = Outcome { engine, pieces, ..strategy.finish(ending, None, None)? };
        let is_continued = self.continuation.is_some() && outcome.exact_answer().is_some();
        Ok(Term { outcome, is_continued })
    }

    fn count_alone(
        &mut self,
        problem: &AnyProblem,
        side: u32,
        solver: &Solver,
    ) -> Result<Outcome<Option<Count>>> {
        let outcome = solver.ask(problem.as_instance().family(), Question::Count)?;
        self.engine = outcome.engine;
        self.seconds = outcome.stats.time.as_secs_f64();
        if let Some(Some(Count(count))) = outcome.exact_answer()
            && (self.strip.is_some() || self.leapers.is_some())
        {
            self.counted.insert(side, count.clone());
        }
        Ok(outcome)
    }

    /// The count, unless it is better made alone.
    fn shortcut(
        &mut self,
        problem: &AnyProblem,
        place: Progression,
        solver: &Solver,
        budget: &Budget,
    ) -> Flow<Option<BigUint>> {
        let Progression { side, later, longest, .. } = place;
        // A board that is shorter than it is wide is quicker to sweep the other way.
        if self.strip.as_ref().is_some_and(|strip| side as usize > strip.width()) {
            if self.continuation.is_none() {
                let seconds_alone = self.seconds * (later as f64 + 1.0);
                let seconds_per_state = tuning::seconds_per_strip_state(longest);
                self.start_sweep((seconds_alone / seconds_per_state) as usize, longest, budget)?;
            }
            if self.sweep.is_some() {
                return self.sweep_to(side, budget).map(Some);
            }
        }
        if self.sweep.is_some() {
            return Ok(None);
        }

        if let (None, AnyProblem::Board(problem)) = (&self.continuation, problem) {
            self.continuation = self.polynomial(problem, place, solver)?;
        }
        let continuation = self.continuation.as_mut().filter(|known| side >= known.from);
        continuation.map(|known| known.term(side, budget)).transpose()
    }

    /// Finds the strip's states, unless they are more than the `most`. Each try takes several times the work of the last.
    fn start_sweep(&mut self, most: usize, longest: u32, budget: &Budget) -> Flow {
        let most = most.min(limits::STRIP_STATES);
        let is_due = self.sweep.is_none() && most > 4 * self.too_few_states;
        let Some(strip) = self.strip.as_ref().filter(|_| is_due) else { return Ok(()) };
        self.too_few_states = most;
        self.sweep = Transfer::new(strip, most, budget)?.map(|transfer| {
            // A proof takes up to twice as many terms as there are states.
            let finder = (longest as usize > 4 * transfer.states()).then(Finder::default);
            StripSweep { transfer, length: 0, finder }
        });
        Ok(())
    }

    /// Sweeps on to a side, or as far as it takes to prove a recurrence that gives the rest.
    fn sweep_to(&mut self, side: u32, budget: &Budget) -> Flow<BigUint> {
        let (Some(strip), Some(sweep)) = (&self.strip, &mut self.sweep) else {
            unreachable!("the sweep has started")
        };
        if side < sweep.length && self.continuation.is_none() {
            sweep.restart();
        }
        loop {
            if let Some(continuation) = &mut self.continuation {
                return continuation.term(side, budget);
            }
            let count = sweep.transfer.count();
            let alone = self.counted.get(&sweep.length);
            if sweep.length >= strip.least_length && alone.is_some_and(|alone| *alone != count) {
                return Err(disagreement("the sweep along the strip", sweep.length).into());
            }
            if sweep.length == side {
                return Ok(count);
            }
            // A step that is stopped leaves the counts between two lengths.
            let proved = sweep.step(count, budget).inspect_err(|_| sweep.restart())?;
            self.continuation = proved.map(|found| Continuation::new(found, 0));
        }
    }

    /// The polynomial of a fixed number of leapers, if the boards that settle it are worth counting by now.
    fn polynomial(
        &mut self,
        problem: &Problem,
        place: Progression,
        solver: &Solver,
    ) -> Flow<Option<Continuation>> {
        let Some(Theorem::Leapers { degree, from }) = self.leapers else { return Ok(None) };
        // One more board checks the others.
        let spare = from + degree as u32 + 1;
        let missing = (from..=spare).filter(|side| !self.counted.contains_key(side));
        let missing: Vec<u32> = missing.collect();
        if place.side <= spare || (missing.len() as u64 > place.later && place.side < 2 * spare) {
            return Ok(None);
        }

        for side in missing {
            let board = self.varies.board(problem.board(), side)?;
            let smaller = AnyProblem::Board(Problem { board, ..problem.clone() });
            if let Answer::Stopped(stopped) = self.count_alone(&smaller, side, solver)?.answer {
                return Err(stopped.reason.into());
            }
        }
        let values = (from..spare).map(|side| self.counted[&side].clone().into()).collect();
        let recurrence = Recurrence::of_polynomial(values);
        if recurrence.after(recurrence.first_terms.iter()) != self.counted[&spare].clone().into() {
            return Err(disagreement("the polynomial", spare).into());
        }
        Ok(Some(Continuation::new(recurrence, from)))
    }
}

impl StripSweep {
    fn restart(&mut self) {
        self.transfer.restart();
        self.length = 0;
        self.finder = None;
    }

    /// Goes on from the `count` at this length, and returns the recurrence if that proves one.
    fn step(&mut self, count: BigUint, budget: &Budget) -> Flow<Option<Recurrence>> {
        let proved = self.prove(count, budget)?;
        self.transfer.advance(budget)?;
        self.length += 1;
        Ok(proved)
    }

    fn prove(&mut self, count: BigUint, budget: &Budget) -> Flow<Option<Recurrence>> {
        let Some(finder) = &mut self.finder else { return Ok(None) };
        match finder.push(count.into(), budget) {
            Ok(()) => Ok(finder.proved(self.transfer.states()).cloned()),
            Err(Halt::Failed(error)) if matches!(*error, Error::Limit(_)) => {
                self.finder = None;
                Ok(None)
            }
            Err(halt) => Err(halt),
        }
    }
}
