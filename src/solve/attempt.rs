//! A call of an engine, whose result may yet be thrown away.

use std::time::{Duration, Instant};

use super::Strategy;
use crate::{
    budget::{Flow, Halt},
    case::{Case, Solution},
    engine::{Aid, Engine, Method, Run, Task, Visitor},
    stats::Tally,
};

pub(super) struct Attempt<T> {
    pub result: T,
    pub tally: Tally,
    pub engine: Engine,
    pub time: Duration,
}

/// A count, which is in the tally, or a search for one solution.
pub(super) type Searched = Attempt<Flow<Option<Solution>>>;

impl<T> Attempt<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Attempt<U> {
        let Self { result, tally, engine, time } = self;
        Attempt { result: change(result), tally, engine, time }
    }
}

impl<T> Attempt<Flow<T>> {
    /// Whether the result is final: the engine was not called off, and met no limit of its own.
    pub fn stands(&self) -> bool {
        !self
            .result
            .as_ref()
            .is_err_and(|it| matches!(it, Halt::Enough) || it.is_for_want_of_room())
    }
}

impl Strategy<'_> {
    /// Calls an engine, and leaves it to the caller whether that goes into the accounts.
    pub(super) fn attempt<T>(
        &self,
        engine: Engine,
        mut visitor: Option<&mut Visitor>,
        aid: Aid,
        call: impl FnOnce(&dyn Method, &mut Run) -> T,
    ) -> Attempt<T> {
        let started = Instant::now();
        let mut visitor = visitor.as_mut().map(|visit| |solution| visit(solution));
        let visitor = visitor.as_mut().map(|visit| visit as &mut Visitor);
        let mut run = Run { visitor, aid, ..Run::counting(&self.budget, &self.solver.settings) };
        if !matches!(aid, Aid::Scout(_)) {
            self.budget.progress.restart();
        }
        let result = call(self.method(engine), &mut run);
        Attempt { result, tally: run.tally, engine, time: started.elapsed() }
    }

    /// Counts a case's solutions, or for any other task finds the first.
    pub(super) fn attempt_search(
        &self,
        engine: Engine,
        case: Case,
        task: Task,
        aid: Aid,
    ) -> Searched {
        let mut first = None;
        let mut keep = |solution| {
            first = Some(solution);
            Err(Halt::Enough)
        };
        let visitor = (task != Task::Count).then_some(&mut keep as &mut Visitor);
        let attempt = self.attempt(engine, visitor, aid, |method, run| method.search(case, run));
        attempt.map(|ending| if first.is_some() { Ok(first) } else { ending.map(|()| None) })
    }
}
