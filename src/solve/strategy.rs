//! One question being answered. A [`Strategy`] calls engines, and keeps their accounts.
//!
//! The other files of `solve` add a step each: they reduce the question to cases, and every case reaches an engine
//! through [`Strategy::call`]. So the accounts have all the work that was done, and all that the answer rests on.

use std::sync::Arc;

use num_bigint::BigUint;
use web_time::{Duration, Instant};

use super::{Answer, Outcome, Solver, Stopped, outcome::Unsettled};
use crate::{
    base::{
        budget::{Budget, Flow, Halt, Marks},
        count::Count,
        error::Result,
        primes::Prime,
        stats::{Stats, Tally},
    },
    engine::{Engine, Meter, Reliance, Reliances, Run, Task, Visitor},
    model::{Case, Family, Lowering, Solution},
    problem::cover::Cover,
};

pub(crate) struct Strategy<'a> {
    pub solver: &'a Solver,
    pub budget: Budget,
    pub accounts: Accounts,
    /// The solver's engine, unless this strategy is one entrant of a portfolio. Then it has a meter.
    pub(super) engine: Engine,
    pub(super) meter: Option<&'a Meter<'a>>,
    /// The engines that have a place in that portfolio, and so get none in this strategy's own.
    pub(super) barred: Vec<Engine>,
    /// If set, counts need be right only modulo this prime.
    pub(super) modulus: Option<Prime>,
    /// The size of the solutions, once it is known.
    pub(super) size: Option<u64>,
    /// Set when a count is cut short. Later counts are then skipped and come out as 0, so any
    /// sum or product of counts is still a lower bound.
    pub(super) cut_short: Option<Halt>,
    /// An optimal solution, once one is known.
    pub(super) optimal: Option<Arc<Solution>>,
    /// Set when the search for an optimum is cut short.
    pub(super) unsettled: Option<Unsettled>,
    pub(super) started: Instant,
}

/// What the engines have done.
#[derive(Default)]
pub(crate) struct Accounts {
    pub stats: Stats,
    pub relied: Reliances,
    /// The solutions that they have counted, in all.
    pub(super) counted: BigUint,
    /// Whether the accounts belong to an entrant that the answer rests on, even if another finishes.
    pub(super) has_contributed: bool,
    /// How long each engine has worked.
    times: Vec<(Engine, Duration)>,
}

impl Accounts {
    pub(super) fn absorb(&mut self, more: Self) {
        self.stats.absorb(more.stats);
        self.relied.extend(more.relied);
        self.counted += more.counted;
        for (engine, time) in more.times {
            match self.times.iter_mut().find(|(known, _)| *known == engine) {
                Some((_, total)) => *total += time,
                None => self.times.push((engine, time)),
            }
        }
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
            accounts: Accounts::default(),
            engine: solver.engine,
            meter: None,
            barred: Vec::new(),
            modulus: None,
            size: None,
            cut_short: None,
            optimal: None,
            unsettled: None,
            started: Instant::now(),
        }
    }

    /// Answers a `question` about a problem, after presolving it.
    pub fn after_presolve<T>(
        mut self,
        problem: &dyn Family,
        question: impl FnOnce(Self, &dyn Family) -> Result<Outcome<T>>,
    ) -> Result<Outcome<T>> {
        match self.obstacle(problem) {
            Ok(None) => {}
            Ok(obstacle) => {
                // Any problem with no solution gives the answer in the form that the question wants.
                let outcome = question(self, &Cover::impossible())?;
                let relied = [Reliance::Obstacle].into_iter().collect();
                let stats = Stats { time: outcome.stats.time, ..Stats::default() };
                return Ok(Outcome { engine: Engine::Auto, stats, relied, obstacle, ..outcome });
            }
            Err(halt) => return self.finish(Err(halt), None, None),
        }
        match self.propagate_forced(problem) {
            Ok(None) => question(self, problem),
            Ok(Some(smaller)) => {
                self.accounts.relied.insert(Reliance::Propagation);
                question(self, &*smaller)
            }
            Err(halt) => self.finish(Err(halt), None, None),
        }
    }

    /// An engine that was asked for by name searches even where an obstacle would settle the question.
    fn obstacle(&self, problem: &dyn Family) -> Flow<Option<String>> {
        if self.engine != Engine::Auto || self.solver.plain {
            return Ok(None);
        }
        problem.presolve().obstacle(&self.budget)
    }

    /// Only a large problem is worth making smaller.
    fn propagate_forced(&self, problem: &dyn Family) -> Flow<Option<Box<dyn Family>>> {
        let is_large =
            problem.number_limit() >= self.solver.settings.thresholds.choices_to_propagate;
        if !is_large || self.solver.plain {
            return Ok(None);
        }
        problem.presolve().propagate_forced(&self.budget)
    }

    /// Refuses a task that the engine that was asked for does not take.
    pub fn require(&self, case: Case, task: Task) -> Result<()> {
        self.engine.require(|engine| engine.fits_within(case, task, &self.budget))
    }

    /// Calls an engine, and enters that in the accounts. Also returns the solutions that it counted.
    pub(super) fn call<T>(
        &mut self,
        engine: Engine,
        case: Case,
        mut visitor: Option<&mut Visitor>,
        call: impl FnOnce(&mut Run) -> T,
    ) -> (T, BigUint) {
        let started = Instant::now();
        let mut visitor = visitor.as_mut().map(|visit| |solution| visit(solution));
        let visitor = visitor.as_mut().map(|visit| visit as &mut Visitor);

        // A measured search starts more threads only once it has done some work.
        let idle = Meter::new(f64::INFINITY, &|_| Ok(()));
        let is_short = self.engine == Engine::Auto && case.problem.properties().is_quick_to_search;
        // The marks are this call's own, so that they have nothing from the strategy's look at the problem.
        let budget = Budget { marks: Marks::default(), ..self.budget.clone() };
        let mut run = Run {
            visitor,
            meter: self.meter.or(is_short.then_some(&idle)),
            is_short: is_short && self.meter.is_none(),
            may_use_symmetry: !self.solver.plain,
            modulus: self.modulus,
            ..Run::counting(&budget, &self.solver.settings)
        };
        self.budget.progress.restart();
        let result = call(&mut run);

        let Tally { stats, solutions: counted } = run.tally;
        let times = vec![(engine, started.elapsed())];
        let mut relied = Reliances::of_call(engine, case, Lowering::recorded(&budget));
        relied.extend(run.taken_over_by.map(Reliance::Search));
        relied.extend(run.has_used_symmetry.then_some(Reliance::Symmetry));
        relied.extend(run.parts_used);
        self.accounts.absorb(Accounts {
            stats,
            relied,
            counted: counted.clone(),
            has_contributed: false,
            times,
        });
        (result, counted)
    }

    /// Enters an engine in the accounts as the one that has a case, though the strategy may settle that without
    /// calling it. It is charged with all that it would have used, so that such an answer never passes for
    /// more independent than one by search.
    pub(super) fn assign(&mut self, engine: Engine, case: Case) {
        self.accounts.relied.extend(engine.expected_reliances(case));
        self.call(engine, case, None, |_| ());
    }

    /// Counts a case as it is, or shows each of its solutions. The count holds even if it stops.
    pub(super) fn search(
        &mut self,
        case: Case,
        task: Task,
        visit: &mut Visitor,
    ) -> (Flow, BigUint) {
        let Some(engine) = self.settled_engine(case, task) else {
            let engines = self.portfolio_for(case, task);
            return self.run_portfolio(engines, visit, &|entrant, visit| {
                entrant.search(case, task, visit)
            });
        };
        // A class has a solution exactly when it has a leader.
        let is_enough = task == Task::FindOne && self.breaks_symmetry(engine);
        let case = Case { leaders_only: case.leaders_only || is_enough, ..case };
        let method = self.solver.method(engine);
        self.call(engine, case, (task != Task::Count).then_some(visit), |run| {
            method.search(case, run)
        })
    }

    /// Whether an engine is to look only at the leaders of the classes, where they give the answer.
    pub(super) fn breaks_symmetry(&self, engine: Engine) -> bool {
        self.solver.settings.breaks_symmetry
            && !self.solver.plain
            && engine.properties().takes_leaders
    }

    /// The count of a case as it is.
    pub fn count_unsplit(&mut self, case: Case) -> Flow<BigUint> {
        self.require(case, Task::Count)?;
        let (ending, count) = self.search(case, Task::Count, &mut |_| Ok(()));
        ending.map(|()| count)
    }

    /// The solutions that have these `keys`, by an engine that has [first lines](Engine::first_lines) for the case.
    pub fn count_keys(&mut self, engine: Engine, case: Case, keys: &[u64]) -> Flow<BigUint> {
        let counter = engine.method().capabilities().line_counter.expect("it has lines");
        let (ending, count) =
            self.call(engine, case, None, |run| counter.count_keys(case, keys, run));
        ending.map(|()| count)
    }

    /// Shows `visit` each solution of a case as it is.
    pub fn list_case(&mut self, case: Case, visit: &mut Visitor) -> Flow {
        self.require(case, Task::List)?;
        let (ending, _) = self.search(case, Task::List, visit);
        ending
    }

    /// The first solution of a case as it is.
    pub(super) fn find(&mut self, case: Case) -> Flow<Option<Solution>> {
        let mut first = None;
        let (ending, _) = self.search(case, Task::FindOne, &mut |solution| {
            first = Some(solution);
            Err(Halt::Enough)
        });
        if first.is_some() { Ok(first) } else { ending.map(|()| None) }
    }

    /// The engine that was asked for, or under `auto` the one that has worked longest.
    pub fn main_engine(&self) -> Engine {
        let main =
            self.accounts.times.iter().max_by_key(|&&(engine, time)| (engine == self.engine, time));
        main.map_or(self.engine, |&(engine, _)| engine)
    }

    /// Makes the outcome. The bounds are those that hold if the run has stopped.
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
                let lower = lower.filter(|bound| !bound.is_zero());
                let optimum = self.unsettled.map(Box::new);
                Answer::Stopped(Stopped { reason, lower, upper, optimum })
            }
            Err(Halt::Failed(error)) => return Err(*error),
            Err(Halt::Enough) => unreachable!("whoever ends a listing also handles its end"),
        };
        let Accounts { stats, relied, .. } = self.accounts;
        let stats = Stats { time: self.started.elapsed(), ..stats };
        Ok(Outcome {
            answer,
            engine,
            pieces: self.size,
            stats,
            by_size: None,
            frequencies: None,
            relied,
            optimal: self.optimal,
            obstacle: None,
        })
    }
}
