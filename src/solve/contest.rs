//! How `auto` chooses where the structure of a case does not tell: by trying.
//!
//! A tree search takes every case, but `sweep` or `sat` can be faster by any factor, or slower. So
//! the search is scouted first, which settles easy cases. Then a *challenger* starts, and keeps
//! saying what it expects to cost. As that grows, the `referee` scouts further, and calls the
//! challenger off once the search looks cheaper or a scout finishes it.
//!
//! All times are reckoned from work done, and none from the clock or the number of threads, so the
//! same engine wins on every run.

use std::cell::{Cell, LazyCell};

use super::{
    Strategy,
    attempt::{Attempt, Searched},
    auto,
    referee::Referee,
};
use crate::{
    budget::{Flow, Halt, Stop},
    case::{BoardCase, Case, Size},
    engine::{self, Aid, Engine, Method, Run, Task, Visitor},
    problem::{Placement, Problem},
};

/// A SAT solver cannot tell how far it has come, so it may spend this share of a rival's cost.
const GAMBLE: f64 = 0.5;
/// The seconds in which `sat` may show that a list is short.
const GLANCE: f64 = 0.01;

pub(super) struct Contest<'a> {
    strategy: &'a Strategy<'a>,
    case: Case<'a>,
    task: Task,
    referee: Referee<'a>,
}

/// What comes of asking for a better placement.
pub(super) enum Finding {
    Found(Placement),
    Refuted,
    /// A sweep has gone straight to the best.
    Optimum(Option<Placement>),
}

impl Finding {
    pub fn of(searched: Searched) -> Attempt<Flow<Self>> {
        searched
            .map(|found| Ok(found?.map_or(Self::Refuted, |it| Self::Found(it.into_placement()))))
    }
}

impl<'a> Contest<'a> {
    pub fn open(strategy: &'a Strategy<'a>, case: Case<'a>, task: Task) -> Self {
        let contest = Self { strategy, case, task, referee: Referee::new(strategy, case, task) };
        if contest.admits_sweep() || contest.admits_sat() {
            contest.referee.start();
        }
        contest
    }

    pub fn count(self) -> Searched {
        let search =
            |method: &dyn Method, run: &mut Run| method.search(self.case, run).map(|()| None);
        self.sat_before_sweep(self.case)
            .or_else(|| self.sweep(search))
            .unwrap_or_else(|| self.referee.conclude())
    }

    pub fn find(self) -> Searched {
        self.sat(|_| false).unwrap_or_else(|| self.referee.conclude())
    }

    /// Looks for a placement that is better than the best so far. The case says how good.
    pub fn improve(self, problem: &Problem) -> Attempt<Flow<Finding>> {
        let whole = Case::Board(BoardCase::new(problem, Size::ANY));
        let optimum = |method: &dyn Method, run: &mut Run| {
            method.optimum(problem, self.task, run).expect("a sweep has one").map(Finding::Optimum)
        };
        let won = self.sat_before_sweep(whole).map(Finding::of).or_else(|| self.sweep(optimum));
        won.unwrap_or_else(|| Finding::of(self.referee.conclude()))
    }

    /// The search lists the solutions, unless `sat` is first to the first or quick to the last.
    pub fn list(self, visit: &mut Visitor) -> Attempt<Flow> {
        let has_listed = Cell::new(false);
        let mut visit = |solution| {
            has_listed.set(true);
            visit(solution)
        };
        let mut list = |engine, aid: Aid| {
            let search = |method: &dyn Method, run: &mut Run| method.search(self.case, run);
            self.strategy.attempt(engine, Some(&mut visit), aid, search)
        };
        if self.referee.is_open() && self.admits_sat() {
            let referee = |spent| {
                if has_listed.get() { Ok(()) } else { self.referee.hear(self.stake(spent)) }
            };
            let attempt = list(Engine::Sat, Aid::Referee(&referee));
            if has_listed.get() || attempt.stands() {
                return attempt;
            }
        }
        let is_short = self.strategy.admits_sat(self.case, Task::Count)
            && Self::open(self.strategy, self.case, Task::Count)
                .sat(|spent| spent > GLANCE)
                .is_some();
        list(if is_short { Engine::Sat } else { self.referee.search }, Aid::None)
    }

    /// Makes a call of `sweep`, or of the search if that looks cheaper.
    pub fn sweep_or_search<T>(
        self,
        call: impl Fn(&dyn Method, &mut Run) -> Flow<T>,
    ) -> Attempt<Flow<T>> {
        self.sweep(&call)
            .unwrap_or_else(|| self.strategy.attempt(self.referee.search, None, Aid::None, call))
    }

    /// Whether `sweep` is likely to win, judged without running it.
    pub fn favours_sweep(self) -> bool {
        let seconds =
            if self.referee.is_open() { self.sweep_seconds(self.case) } else { f64::INFINITY };
        // A second is enough for a look at the search.
        seconds.is_finite()
            && self.referee.hear(seconds.min(1.0)).is_ok()
            && self.referee.is_cheaper(seconds)
    }

    /// What a sweep of some case would cost, by its forecast.
    fn sweep_seconds(&self, case: Case) -> f64 {
        let budget = &self.strategy.budget;
        let forecast = self.admits_sweep().then(|| engine::sweep_forecast(case, budget)).flatten();
        let fitting = forecast.filter(|forecast| forecast.bytes <= budget.memory as f64);
        fitting.map_or(f64::INFINITY, |forecast| forecast.seconds)
    }

    /// What a rival must cost for `sat` to go on after it has `spent` so much.
    fn stake(&self, spent: f64) -> f64 {
        spent / if self.strategy.solver.settings.stress { 1000.0 } else { GAMBLE }
    }

    fn admits_sweep(&self) -> bool {
        auto::suits_sweep(self.case, self.task)
    }

    fn admits_sat(&self) -> bool {
        self.strategy.admits_sat(self.case, self.task)
    }

    fn sweep<T>(
        &self,
        call: impl FnOnce(&dyn Method, &mut Run) -> Flow<T>,
    ) -> Option<Attempt<Flow<T>>> {
        let aid = Aid::Referee(&|seconds| self.referee.hear(seconds));
        let takes_part =
            self.admits_sweep() && self.referee.hear(self.referee.seconds_to_plan()).is_ok();
        // Where a count would never end, the user had better hear that the sweep needs memory.
        let is_last_hope = |attempt: &Attempt<Flow<T>>| {
            matches!(attempt.result, Err(Halt::Stopped(Stop::MemoryLimit)))
                && self.task == Task::Count
                && self.referee.is_endless()
        };
        let attempt = takes_part.then(|| self.strategy.attempt(Engine::Sweep, None, aid, call));
        attempt.filter(|attempt| attempt.stands() || is_last_hope(attempt))
    }

    /// Here `sat` also makes way for a sweep of `swept`, which is forecast only if need be.
    fn sat_before_sweep(&self, swept: Case) -> Option<Searched> {
        let sweep_seconds = LazyCell::new(|| self.sweep_seconds(swept));
        self.sat(|spent| {
            spent > self.referee.seconds_to_plan() && self.stake(spent) > *sweep_seconds
        })
    }

    fn sat(&self, is_outdone: impl Fn(f64) -> bool) -> Option<Searched> {
        let referee = |spent| {
            if is_outdone(spent) { Err(Halt::Enough) } else { self.referee.hear(self.stake(spent)) }
        };
        let search = || {
            self.strategy.attempt_search(Engine::Sat, self.case, self.task, Aid::Referee(&referee))
        };
        (self.referee.is_open() && self.admits_sat()).then(search).filter(Attempt::stands)
    }
}

impl Strategy<'_> {
    /// An outside solver cannot be refereed.
    fn admits_sat(&self, case: Case, task: Task) -> bool {
        self.solver.settings.sat_command.is_none() && auto::suits_sat(case, task, &self.budget)
    }
}
