//! Scouts the tree search of a case, and so decides how long a challenger may go on.

use std::cell::{Cell, RefCell};

use super::{Strategy, attempt::Searched, auto};
use crate::{
    budget::{Flow, Halt},
    case::{BoardCase, Case},
    engine::{Aid, Engine, Mission, Task},
};

/// The first scout takes about what it costs to plan a sweep: so many seconds for each orbit or
/// option, and three times that for the first few thousand.
const SECONDS_TO_PLAN: f64 = 3e-6;
/// Each scout starts afresh, and goes this many times as far as the last.
const GROWTH: f64 = 4.0;
/// While a challenger is ahead, no scout costs more than this share of what it expects to.
const SCOUTING: f64 = 0.15;
/// A count that looks this many times dearer than its challenger is scouted no further.
const HOPELESS: f64 = 200.0;
/// Nobody notices a scout of so many seconds.
const MOMENT: f64 = 0.02;
/// A search is taken to have this many threads, and a challenger one.
const THREADS: f64 = 2.0;
/// A challenger that expects to cost more than a day is called off in any case.
const MOST_SECONDS: f64 = 86_400.0;
/// A search with this outlook does not end, however wrong the outlook is.
const NEVER: f64 = 1e20;

pub(super) struct Referee<'a> {
    strategy: &'a Strategy<'a>,
    case: Case<'a>,
    task: Task,
    /// The engine of the search.
    pub search: Engine,
    /// The seconds of the last scout, and those that it expects of the search.
    scouted: Cell<f64>,
    outlook: Cell<f64>,
    /// The outlook of the scout before.
    earlier: Cell<f64>,
    /// A scout that came to the end of the search.
    finished: RefCell<Option<Searched>>,
}

impl<'a> Referee<'a> {
    pub fn new(strategy: &'a Strategy<'a>, case: Case<'a>, task: Task) -> Self {
        let search = auto::search(case, task, &strategy.budget);
        let (scouted, outlook, earlier, finished) = Default::default();
        Self { strategy, case, task, search, scouted, outlook, earlier, finished }
    }

    /// Sends the first scout.
    pub fn start(&self) {
        // Where `sat` has won before, it is likely to win again.
        let doubt = if self.strategy.has_used(Engine::Sat) { GROWTH * GROWTH } else { 1.0 };
        self.scout(self.seconds_to_plan() / doubt);
    }

    /// The search's own result.
    pub fn conclude(&self) -> Searched {
        let search = || self.strategy.attempt_search(self.search, self.case, self.task, Aid::None);
        self.finished.take().unwrap_or_else(search)
    }

    /// Whether no scout has finished the search.
    pub fn is_open(&self) -> bool {
        self.finished.borrow().is_none()
    }

    pub fn is_endless(&self) -> bool {
        self.outlook.get() > NEVER
    }

    pub fn seconds_to_plan(&self) -> f64 {
        let size = match self.case {
            Case::Board(BoardCase { problem, symmetry, .. }) => {
                problem.board().site_count() as usize / symmetry.order()
            }
            Case::Cover(cover) => cover.option_count(),
        };
        let seconds = SECONDS_TO_PLAN * (size + 2 * size.min(3000)) as f64;
        if self.strategy.solver.settings.stress { seconds / 1000.0 } else { seconds }
    }

    /// Whether a challenger that costs this much beats the search.
    pub fn is_cheaper(&self, seconds: f64) -> bool {
        // On the way to a minimum, each search is followed by a harder one.
        let searches = if self.task == Task::Min { 3.0 } else { 1.0 };
        let searches = if self.strategy.solver.settings.stress { 30.0 } else { searches };
        seconds < MOST_SECONDS.min(searches * self.outlook.get() / THREADS)
    }

    fn scout(&self, seconds: f64) {
        let mission = Mission { seconds, outlook: Cell::new(None) };
        let aid = Aid::Scout(&mission);
        let attempt = self.strategy.attempt_search(self.search, self.case, self.task, aid);
        self.scouted.set(seconds);
        if attempt.stands() {
            self.finished.replace(Some(attempt));
        } else {
            // With no outlook, the search is past a limit.
            let outlook = mission.outlook.get().unwrap_or(f64::INFINITY);
            self.earlier.set(self.outlook.replace(outlook));
        }
    }

    /// Lets a challenger that expects to cost so many `seconds` go on, or calls it off.
    pub fn hear(&self, seconds: f64) -> Flow {
        while self.is_open() && self.needs_scouting(seconds) {
            self.scout(GROWTH * self.scouted.get());
        }
        if self.is_open() && self.is_cheaper(seconds) { Ok(()) } else { Err(Halt::Enough) }
    }

    fn needs_scouting(&self, seconds: f64) -> bool {
        let (next, outlook) = (GROWTH * self.scouted.get(), self.outlook.get());
        if !self.is_cheaper(seconds) {
            // A search can be far larger than its start suggests, and then scouts disagree.
            let earlier = self.earlier.get();
            let is_steady = (0.5 * earlier..=1.5 * earlier).contains(&outlook);
            let is_affordable = next < seconds.min(MOMENT.max(outlook.max(earlier) / GROWTH));
            return seconds < MOST_SECONDS && is_affordable && !is_steady;
        }
        let share = match self.task {
            Task::Count if outlook > HOPELESS * seconds => 0.0,
            // A search for one solution may be lucky, however large it is.
            _ if self.is_endless() => SCOUTING / GROWTH,
            _ => SCOUTING,
        };
        0.0 < next && next < share * seconds
    }
}
