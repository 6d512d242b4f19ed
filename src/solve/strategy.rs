//! One question being answered: it calls engines, and keeps their accounts.

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::{Answer, Outcome, Solver, Stopped, auto};
use crate::{
    budget::{Budget, Flow, Halt},
    case::{Case, Solution},
    count::Count,
    engine::{Engine, Method, Run, Task, Visitor},
    error::Result,
    stats::{Stats, Tally},
};

pub(crate) struct Strategy<'a> {
    pub(super) solver: &'a Solver,
    pub budget: Budget,
    /// The number of pieces, once it is known.
    pub(super) pieces: Option<u64>,
    pub(super) took_shortcut: bool,
    /// Set when a count is cut short. Later counts are then skipped and come out as 0, so any
    /// sum or product of counts is still a lower bound.
    pub(super) cut_short: Option<Halt>,
    pub stats: Stats,
    started: Instant,
    /// How long each engine has worked.
    engines: Vec<(Engine, Duration)>,
}

/// A method that tests put in an engine's place.
#[cfg(test)]
pub(crate) type Impostor = dyn Method + Send;

#[cfg(test)]
impl std::fmt::Debug for Impostor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Impostor")
    }
}

impl<'a> Strategy<'a> {
    pub fn new(solver: &'a Solver) -> Self {
        Self::within(solver, solver.budget())
    }

    /// A strategy that spends from a budget whose clock is running already.
    pub fn within(solver: &'a Solver, budget: Budget) -> Self {
        Self {
            solver,
            budget,
            pieces: None,
            took_shortcut: false,
            cut_short: None,
            stats: Stats::default(),
            started: Instant::now(),
            engines: Vec::new(),
        }
    }

    /// Refuses a task that the engine that was asked for does not take.
    pub fn require(&self, case: Case, task: Task) -> Result<()> {
        self.solver.engine.require(|engine| engine.fits(case, task))
    }

    /// The engine for a task: the one that was asked for, if it fits, or else `auto`'s choice.
    pub fn pick(&self, case: Case, task: Task) -> Result<Engine> {
        match self.solver.engine {
            Engine::Auto => Ok(auto::pick(case, task, &self.budget)),
            engine => self.require(case, task).map(|()| engine),
        }
    }

    /// The engine for a task, if it is one that takes the board whole rather than in parts.
    pub(super) fn whole_board_engine(&self, case: Case, task: Task) -> Option<Engine> {
        match self.solver.engine {
            Engine::Auto => auto::specialist(case, task, &self.budget),
            engine => Some(engine).filter(|&engine| !self.method(engine).splits()),
        }
    }

    pub(super) fn method(&self, engine: Engine) -> &'static dyn Method {
        #[cfg(test)]
        if let Some((_, impostor)) = self.solver.impostor.filter(|&(victim, _)| victim == engine) {
            return impostor;
        }
        engine.profile().expect("`pick` gives real engines").method
    }

    /// Calls an engine. Returns what `call` does, and the number of solutions that it counted.
    pub(super) fn call<T>(
        &mut self,
        engine: Engine,
        mut visitor: Option<&mut Visitor>,
        call: impl FnOnce(&dyn Method, &mut Run) -> T,
    ) -> (T, BigUint) {
        let (method, started) = (self.method(engine), Instant::now());
        let mut visitor = visitor.as_mut().map(|visit| |solution| visit(solution));
        let mut run = Run {
            budget: &self.budget,
            settings: &self.solver.settings,
            visitor: visitor.as_mut().map(|visit| visit as &mut Visitor),
            explorer: None,
            tally: Tally::default(),
        };
        self.budget.progress.restart();
        let result = call(method, &mut run);
        let Tally { solutions, stats } = run.tally;
        self.stats.absorb(stats);
        self.took_shortcut |= method.uses_symmetry();
        match self.engines.iter_mut().find(|(known, _)| *known == engine) {
            Some((_, time)) => *time += started.elapsed(),
            None => self.engines.push((engine, started.elapsed())),
        }
        (result, solutions)
    }

    /// The first solution that an engine finds.
    pub(super) fn first(&mut self, engine: Engine, case: Case) -> Flow<Option<Solution>> {
        let mut first = None;
        let mut keep = |solution| {
            first = Some(solution);
            Err(Halt::Enough)
        };
        match self.call(engine, Some(&mut keep), |method, run| method.search(case, run)).0 {
            Ok(()) | Err(Halt::Enough) => Ok(first),
            Err(halt) => Err(halt),
        }
    }

    /// The count of a case as it is, by one call of one engine.
    pub fn count_exactly(&mut self, case: Case) -> Flow<BigUint> {
        let (ending, count) =
            self.call(self.pick(case, Task::Count)?, None, |method, run| method.search(case, run));
        ending.map(|()| count)
    }

    /// Shows `visit` each solution of a case as it is.
    pub fn list_case(&mut self, case: Case, visit: &mut Visitor) -> Flow {
        self.call(self.pick(case, Task::List)?, Some(visit), |method, run| method.search(case, run))
            .0
    }

    /// The engine that has worked longest, or else the one that was asked for.
    pub fn busiest_engine(&self) -> Engine {
        let busiest = self.engines.iter().max_by_key(|(_, time)| time);
        busiest.map_or(self.solver.engine, |&(engine, _)| engine)
    }

    /// Wraps up. The bounds are those that hold if the run has stopped.
    pub fn finish<T>(
        self,
        ending: Flow<T>,
        lower: Option<Count>,
        upper: Option<Count>,
    ) -> Result<Outcome<T>> {
        let engine = self.busiest_engine();
        let answer = match self.cut_short.map_or(ending, Err) {
            Ok(answer) => Answer::Exact(answer),
            Err(Halt::Stopped(reason)) => {
                Answer::Stopped(Stopped { reason, lower: lower.filter(|it| !it.is_zero()), upper })
            }
            Err(Halt::Failed(error)) => return Err(*error),
            Err(Halt::Enough) => unreachable!("whoever ends a listing also handles its end"),
        };
        Ok(Outcome {
            answer,
            engine,
            pieces: self.pieces,
            stats: Stats { time: self.started.elapsed(), ..self.stats },
            took_shortcut: self.took_shortcut,
        })
    }
}
