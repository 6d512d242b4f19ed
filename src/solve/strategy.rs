//! One question being answered: it calls engines, and keeps their accounts.

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::{Answer, Outcome, Solver, Stopped, attempt::Attempt, auto, contest::Contest};
use crate::{
    budget::{Budget, Flow, Halt},
    case::{Case, Solution},
    count::Count,
    engine::{Aid, Engine, Method, Mission, Reliances, Run, Task, Visitor},
    error::Result,
    stats::Stats,
};

pub(crate) struct Strategy<'a> {
    pub solver: &'a Solver,
    pub budget: Budget,
    /// The number of pieces, once it is known.
    pub(super) pieces: Option<u64>,
    pub relied: Reliances,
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
            relied: Reliances::default(),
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

    /// The engine that would take a task: the one that was asked for, if it fits, or else the one
    /// that `auto` expects to end up with.
    pub fn pick(&self, case: Case, task: Task) -> Result<Engine> {
        self.require(case, task)?;
        Ok(self.settled_engine(case, task).unwrap_or_else(|| match task {
            Task::Count if Contest::open(self, case, task).favours_sweep() => Engine::Sweep,
            _ => auto::search(case, task, &self.budget),
        }))
    }

    /// The engine that was asked for, or the tree search that `auto` would count a case with.
    pub fn tree_engine(&self, case: Case) -> Engine {
        match self.solver.engine {
            Engine::Auto => auto::search(case, Task::Count, &self.budget),
            engine => engine,
        }
    }

    /// About how long a tree search takes to count a case, on one thread. The less time is spent on
    /// finding out, the more such `cases` there are.
    pub fn search_seconds(&self, engine: Engine, case: Case, cases: usize) -> Flow<f64> {
        let mission = Mission { seconds: 0.02 / cases as f64, outlook: None.into() };
        let attempt = self.attempt_search(engine, case, Task::Count, Aid::Scout(&mission));
        match attempt.result {
            Ok(_) | Err(Halt::Enough) => Ok(mission.outlook.get().unwrap_or(0.0)),
            Err(halt) => Err(halt),
        }
    }

    /// The engine for a task, unless that takes a [`Contest`].
    pub(super) fn settled_engine(&self, case: Case, task: Task) -> Option<Engine> {
        match self.solver.engine {
            Engine::Auto => auto::specialist(case, task, &self.budget),
            engine if engine.fits(case, task).is_ok() => Some(engine),
            // `simd` and `join` take only the first term of Burnside's lemma. They check each
            // other, so their helpers for the other terms share no encoder either.
            Engine::Simd => Some(Engine::Backtrack),
            _ => Some(Engine::Bitset),
        }
    }

    /// The engine for a task, if it is one that takes the board whole rather than in parts.
    pub fn whole_board_engine(&self, case: Case, task: Task) -> Option<Engine> {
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

    /// Enters an attempt in the accounts. Returns its result, and the solutions that it counted.
    pub(super) fn accept<T>(&mut self, case: Case, attempt: Attempt<T>) -> (T, BigUint) {
        let Attempt { result, tally, engine, time } = attempt;
        self.stats.absorb(tally.stats);
        self.relied.extend(engine.relies_on(case));
        match self.engines.iter_mut().find(|(known, _)| *known == engine) {
            Some((_, total)) => *total += time,
            None => self.engines.push((engine, time)),
        }
        (result, tally.solutions)
    }

    /// Calls an engine for anything but a search.
    pub(super) fn call<T>(
        &mut self,
        engine: Engine,
        case: Case,
        call: impl FnOnce(&dyn Method, &mut Run) -> T,
    ) -> T {
        self.accept(case, self.attempt(engine, None, Aid::None, call)).0
    }

    /// Counts a case as it is, or finds its first solution. The count holds even if it stops.
    pub(super) fn search(&mut self, case: Case, task: Task) -> (Flow<Option<Solution>>, BigUint) {
        self.accept(
            case,
            match self.settled_engine(case, task) {
                Some(engine) => self.attempt_search(engine, case, task, Aid::None),
                None if task == Task::Count => Contest::open(self, case, task).count(),
                None => Contest::open(self, case, task).find(),
            },
        )
    }

    /// The count of a case as it is.
    pub fn count_exactly(&mut self, case: Case) -> Flow<BigUint> {
        self.require(case, Task::Count)?;
        let (ending, count) = self.search(case, Task::Count);
        ending.map(|_| count)
    }

    /// Shows `visit` each solution of a case as it is.
    pub fn list_case(&mut self, case: Case, visit: &mut Visitor) -> Flow {
        self.require(case, Task::List)?;
        let attempt = match self.settled_engine(case, Task::List) {
            Some(engine) => {
                self.attempt(engine, Some(visit), Aid::None, |method, run| method.search(case, run))
            }
            None => Contest::open(self, case, Task::List).list(visit),
        };
        self.accept(case, attempt).0
    }

    pub(super) fn has_used(&self, engine: Engine) -> bool {
        self.engines.iter().any(|&(used, _)| used == engine)
    }

    /// The engine that was asked for, or under `auto` the one that has worked longest.
    pub fn main_engine(&self) -> Engine {
        let asked = self.solver.engine;
        let main = self.engines.iter().max_by_key(|&&(engine, time)| (engine == asked, time));
        main.map_or(asked, |&(engine, _)| engine)
    }

    /// Wraps up. The bounds are those that hold if the run has stopped.
    pub fn finish<T>(
        self,
        ending: Flow<T>,
        lower: Option<Count>,
        upper: Option<Count>,
    ) -> Result<Outcome<T>> {
        let engine = self.main_engine();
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
            by_size: None,
            relied: self.relied,
        })
    }
}
