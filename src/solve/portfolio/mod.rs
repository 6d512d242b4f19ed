//! The portfolio: several engines, the *entrants*, take turns at one task until one of them finishes it. Its threads do
//! no work side by side; that is for the tickets within an engine.
//!
//! One engine runs at a time, and after each of its reports `standing` says which goes on. No work is
//! repeated while the engines fit in the memory limit together.
//!
//! Time is estimated from work, so an engine that lists solutions gets the same turns on every run and
//! any number of threads. The first engine runs on the calling thread. Each other one gets a thread of
//! its own when its first turn comes, which only serves to keep its place while it waits.
//!
//! An engine that is crowded out of the memory starts again, and from then on *runs alone*. So does every
//! engine where there are no threads to wait on, as in a browser. Before and after such a turn, those that are
//! under way *give way*: they end, and start afresh when their turn comes again. Each attempt is at least twice as
//! long as the last, which bounds the waste.

use std::{
    cell::RefCell,
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel, sync_channel},
    },
    thread::{self, Scope, ScopedJoinHandle},
    time::Duration,
};

use rustc_hash::FxHashSet;

use super::{Solver, Strategy, standing::Standing, strategy::Accounts};
use crate::{
    base::{
        alarm::Alarm,
        budget::{Budget, Flow, Halt, Holding, Progress, Stop},
        system,
    },
    engine::{Cost, Engine, Meter, Report, Visitor, tuning},
    model::Solution,
};

/// A longer forecast is of a search that does not end, however wrong the forecast is.
const ENDLESS_SECONDS: f64 = 1e15;
/// No engine is dropped as hopeless before it has done this much work, since its first forecasts can be wildly high.
const SECONDS_TO_BE_HOPELESS: f64 = 0.1;
/// What it takes to remember a solution besides its choices, in choices.
const SOLUTION_OVERHEAD: u64 = 8;
/// How many solutions an entrant on another thread may send before the calling thread has read them.
const WAITING_NEWS: usize = 256;

/// Does the task with a strategy that has one engine, and shows the solutions, if it lists any.
/// The value is what it has found, even if it ends early.
pub(super) type Attempt<'a, T> = dyn Fn(&mut Strategy, &mut Visitor) -> (Flow, T) + Sync + 'a;

/// What an attempt leaves behind.
struct Ended<T> {
    ending: Flow,
    value: T,
    accounts: Accounts,
}

/// What an engine on another thread sends. After a report it waits for its next turn.
enum News {
    Report(Report),
    Solution(Solution),
}

/// Where an entrant's attempt is.
enum State<'scope, T> {
    Unstarted,
    OnThisThread,
    /// It has been told to end so that another can start.
    GivingWay,
    /// It has a thread of its own, which takes one turn for each message on `turns`.
    Waiting {
        turns: Sender<()>,
        news: Receiver<News>,
        thread: ScopedJoinHandle<'scope, Ended<T>>,
    },
    Over,
}

struct Entrant<'scope, T> {
    engine: Engine,
    standing: Standing,
    /// The weight of the solutions that it has listed, in choices.
    listed: u64,
    progress: Progress,
    holding: Arc<Holding>,
    /// No other entrant may be under way while it is, for want of memory or of a thread.
    runs_alone: bool,
    state: State<'scope, T>,
    ended: Option<Ended<T>>,
}

impl<T> Entrant<'_, T> {
    fn is_running(&self) -> bool {
        matches!(self.state, State::OnThisThread | State::Waiting { .. })
    }

    /// For an entrant that has ended, and is to have another attempt.
    fn start_over(&mut self) {
        self.standing.give_up();
        self.state = State::Unstarted;
    }

    /// Keeps what its latest attempt has left, and what the answer may still owe to an earlier one.
    fn keep(&mut self, mut ended: Ended<T>) {
        self.holding.release();
        if let Some(earlier) = self.ended.take().filter(|earlier| earlier.accounts.has_contributed)
        {
            ended.accounts.has_contributed = true;
            ended.accounts.relied.extend(earlier.accounts.relied);
        }
        self.ended = Some(ended);
    }
}

struct Portfolio<'scope, 'env, 'meter, 'visit, T> {
    scope: &'scope Scope<'scope, 'env>,
    owner: &'env Owner<'env, T>,
    meter: Option<&'meter Meter<'meter>>,
    visit: &'visit mut dyn FnMut(Solution) -> Flow,
    entrants: Vec<Entrant<'scope, T>>,
    /// The solutions that were shown while several engines were listing them.
    shown: FxHashSet<Solution>,
    finish: Option<Verdict>,
}

/// How the task ended.
struct Verdict {
    ending: Flow,
    /// The entrant that ended it, unless an outer portfolio did.
    entrant: Option<usize>,
}

/// What every thread needs in order to make an attempt.
struct Owner<'a, T> {
    solver: &'a Solver,
    budget: &'a Budget,
    attempt: &'a Attempt<'a, T>,
}

impl<T> Owner<'_, T> {
    fn run(
        &self,
        engine: Engine,
        budget: Budget,
        hear: &dyn Fn(Report) -> Flow,
        visit: &mut Visitor,
    ) -> Ended<T> {
        let meter = Meter::new(self.solver.settings.thresholds.seconds_per_report, hear);
        let within = Strategy::within(self.solver, budget);
        let mut strategy = Strategy { engine, meter: Some(&meter), ..within };
        let (ending, value) = (self.attempt)(&mut strategy, visit);
        Ended { ending, value, accounts: strategy.accounts }
    }
}

impl Strategy<'_> {
    /// Has some engines make an `attempt` by turns, and returns what the first to finish has found.
    pub(super) fn run_portfolio<T: Send>(
        &mut self,
        engines: Vec<(Engine, Cost)>,
        visit: &mut Visitor,
        attempt: &Attempt<T>,
    ) -> (Flow, T) {
        // Until an entrant reports, the fraction would otherwise be that of the search before.
        self.budget.progress.restart();
        let solver = self.solver;
        let owner = Owner { solver, budget: &self.budget, attempt };
        // If this strategy is itself an entrant, its engines share the limit with those of the outer portfolio.
        let outer_holding = self.budget.holding.clone().unwrap_or_default();
        outer_holding.release();
        let keeps_places =
            solver.settings.thresholds.keeps_places && system::threads_per_waiting_engine() > 0;
        let entrant = |(engine, cost): (Engine, Cost)| Entrant {
            engine,
            standing: Standing::new(cost, solver.settings.thresholds.setup_factor),
            listed: 0,
            progress: Progress::default(),
            holding: Arc::new(outer_holding.beside()),
            runs_alone: !keeps_places,
            state: State::Unstarted,
            ended: None,
        };

        let Ended { ending, value, accounts } = thread::scope(|scope| {
            let portfolio = RefCell::new(Portfolio {
                scope,
                owner: &owner,
                meter: self.meter,
                visit,
                entrants: engines.into_iter().map(entrant).collect(),
                shown: FxHashSet::default(),
                finish: None,
            });
            Portfolio::take_turns(&portfolio);
            portfolio.into_inner().conclude()
        });
        self.accounts.absorb(accounts);
        (ending, value)
    }
}

impl<T: Send> Portfolio<'_, '_, '_, '_, T> {
    /// Gives turns until the task has ended. An entrant that starts here runs on this thread, and the others get their
    /// turns from within its reports. That is why the portfolio is in a cell.
    fn take_turns(portfolio: &RefCell<Self>) {
        let owner = portfolio.borrow().owner;
        let next = || portfolio.borrow().next();
        while let Some(at) = next() {
            if portfolio.borrow().entrants[at].is_running() {
                portfolio.borrow_mut().give_turn(at);
                continue;
            }
            if !portfolio.borrow().has_room_for(at) {
                portfolio.borrow_mut().clear_the_way();
            }
            let (engine, budget) = portfolio.borrow_mut().prepare(at);
            portfolio.borrow_mut().entrants[at].state = State::OnThisThread;

            let hear = |report| portfolio.borrow_mut().hear_and_wait(at, report);
            let mut show = |solution| portfolio.borrow_mut().show(at, solution);
            let ended = owner.run(engine, budget, &hear, &mut show);
            portfolio.borrow_mut().end(at, ended);
        }
    }

    /// The entrant whose turn it is.
    fn next(&self) -> Option<usize> {
        // After a fresh start an entrant would show its solutions again.
        let mut running = self.entrants.iter().filter(|entrant| entrant.is_running());
        let leader = self.cheapest(|at| self.entrants[at].is_running());
        let may_clear_the_way = running.all(|entrant| entrant.listed == 0)
            && leader.is_some_and(|leader| self.entrants[leader].standing.is_worth_giving_up());
        let may_run = |at: usize| {
            !matches!(self.entrants[at].state, State::Over)
                && (may_clear_the_way || self.has_room_for(at))
        };
        self.cheapest(may_run).filter(|_| self.finish.is_none())
    }

    /// The entrant with the lowest expected cost, among the candidates.
    fn cheapest(&self, is_candidate: impl Fn(usize) -> bool) -> Option<usize> {
        // Whoever asks for solutions may want only some, so the forecast for all of them is not held
        // against the entrant that has listed most.
        let listed = self.entrants.iter().map(|entrant| entrant.listed);
        let most_listed = listed.max().filter(|&most| most > 0);
        let cost = |at: usize| {
            let Entrant { listed, standing, .. } = &self.entrants[at];
            if Some(*listed) == most_listed {
                standing.hopeful_cost()
            } else {
                standing.expected_cost()
            }
        };
        let candidates = (0..self.entrants.len()).filter(|&at| is_candidate(at));
        candidates.min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
    }

    /// Whether an entrant can take a turn while the others keep their places.
    fn has_room_for(&self, at: usize) -> bool {
        let own = &self.entrants[at];
        let mut running = self.entrants.iter().filter(|other| other.is_running());
        own.is_running() || running.all(|other| !own.runs_alone && !other.runs_alone)
    }

    /// The budget of an entrant that is about to start.
    fn prepare(&mut self, at: usize) -> (Engine, Budget) {
        let entrant = &self.entrants[at];
        let mut budget = self.owner.budget.clone();
        budget.progress = entrant.progress.clone();
        budget.holding = Some(entrant.holding.clone());
        if !entrant.runs_alone {
            budget.threads = budget.threads.min(system::threads_per_waiting_engine());
        }
        let engine = entrant.engine;
        self.pass_on(entrant.standing.cost.setup);
        if self.finish.is_some() {
            // An outer portfolio has ended the task meanwhile, so the engine need not even set up.
            budget.alarm = Alarm::after(Some(Duration::ZERO));
        }
        (engine, budget)
    }

    /// Takes a report from the entrant on this thread, and returns when it is its turn again.
    fn hear_and_wait(&mut self, own: usize, report: Report) -> Flow {
        self.hear(own, report);
        while let Some(other) = self.next().filter(|_| self.entrants[own].is_running()) {
            if other == own {
                return Ok(());
            }
            if !self.has_room_for(other) {
                self.clear_the_way();
                break;
            }
            self.give_turn(other);
        }
        Err(Halt::Enough)
    }

    fn hear(&mut self, at: usize, report @ Report { seconds, left }: Report) {
        let entrant = &mut self.entrants[at];
        entrant.standing.note(report);
        // An engine that grows and will not finish would only fill the memory.
        let has_tried = entrant.standing.spent > SECONDS_TO_BE_HOPELESS;
        if entrant.standing.cost.grows && has_tried && left > Some(tuning::HOPELESS_SECONDS) {
            self.call_off(at);
        }
        let furthest =
            self.entrants.iter().map(|entrant| entrant.progress.fraction()).fold(0.0, f64::max);
        self.owner.budget.progress.set(furthest);
        self.pass_on(seconds);
    }

    /// A portfolio can be one entrant of another, whose meter it then reports to.
    fn pass_on(&mut self, seconds: f64) {
        let Some(meter) = self.meter else { return };
        let left = self.next().map(|next| self.entrants[next].standing.expected_cost());
        if let Err(halt) = meter.report(seconds, left) {
            self.finish.get_or_insert(Verdict { ending: Err(halt), entrant: None });
        }
    }

    /// Lets an entrant on another thread run until its next report.
    fn give_turn(&mut self, at: usize) {
        match &self.entrants[at].state {
            State::Waiting { turns, .. } => drop(turns.send(())),
            _ => self.start_thread(at),
        }
        while let State::Waiting { news, .. } = &self.entrants[at].state {
            match news.recv() {
                Ok(News::Report(report)) => return self.hear(at, report),
                Ok(News::Solution(solution)) if self.finish.is_none() => {
                    drop(self.show(at, solution))
                }
                _ => {
                    if let Some(ended) = self.join(at) {
                        self.end(at, ended);
                    }
                }
            }
            if self.finish.is_some() {
                return;
            }
        }
    }

    fn start_thread(&mut self, at: usize) {
        let (engine, budget) = self.prepare(at);
        let owner = self.owner;
        let (turns, turn) = channel();
        let (sender, news) = sync_channel(WAITING_NEWS);
        let started = thread::Builder::new().spawn_scoped(self.scope, move || {
            let send = |news| sender.send(news).map_err(|_| Halt::Enough);
            let hear = |report| {
                send(News::Report(report))?;
                turn.recv().map_err(|_| Halt::Enough)
            };
            owner.run(engine, budget, &hear, &mut |solution| send(News::Solution(solution)))
        });
        // Where there are no threads, it must wait until the calling one is free.
        self.entrants[at].runs_alone |= started.is_err();
        if let Ok(thread) = started {
            self.entrants[at].state = State::Waiting { turns, news, thread };
        }
    }

    /// Shows a solution, unless another entrant has. One that has listed many is left to do the rest.
    fn show(&mut self, at: usize, solution: Solution) -> Flow {
        let to_lead = self.owner.solver.settings.thresholds.choices_to_lead;
        let was_leading = self.entrants[at].listed >= to_lead;
        self.entrants[at].listed += solution.size() + SOLUTION_OVERHEAD;
        let is_leading = self.entrants[at].listed >= to_lead;

        // The leader has no rivals left, so its solutions need not be remembered.
        let is_new = match is_leading {
            true => self.shown.is_empty() || !self.shown.contains(&solution),
            false => self.shown.insert(solution.clone()),
        };
        if is_leading && !was_leading {
            for other in (0..self.entrants.len()).filter(|&other| other != at) {
                self.call_off(other);
            }
        }

        if is_new && let Err(halt) = (self.visit)(solution) {
            self.finish = Some(Verdict { ending: Err(halt), entrant: Some(at) });
            return Err(Halt::Enough);
        }
        Ok(())
    }

    /// Ends an entrant's thread, if it has one.
    fn join(&mut self, at: usize) -> Option<Ended<T>> {
        let State::Waiting { turns, news, thread } =
            std::mem::replace(&mut self.entrants[at].state, State::Over)
        else {
            return None;
        };
        drop((turns, news));
        Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    /// Takes an entrant out of the portfolio for good.
    fn call_off(&mut self, at: usize) {
        if let Some(ended) = self.join(at) {
            self.entrants[at].keep(ended);
        }
    }

    /// Has every entrant that is under way give way.
    fn clear_the_way(&mut self) {
        for at in 0..self.entrants.len() {
            if self.entrants[at].is_running() {
                let ended = self.join(at);
                self.entrants[at].state = State::GivingWay;
                // The one on this thread ends once its report has returned.
                if let Some(ended) = ended {
                    self.end(at, ended);
                }
            }
        }
    }

    /// An entrant that is past a limit of its own leaves the task to the others. But if those would
    /// never finish a count, the user had better hear that more memory could.
    fn end(&mut self, at: usize, mut ended: Ended<T>) {
        let is_endless = |entrant: &Entrant<T>| {
            matches!(entrant.state, State::Over)
                || entrant.standing.left.is_none_or(|left| left > ENDLESS_SECONDS)
        };
        let state = std::mem::replace(&mut self.entrants[at].state, State::Over);
        let is_last_hope = matches!(ended.ending, Err(Halt::Stopped(Stop::MemoryLimit)))
            && self.entrants[at].standing.cost.grows
            && self.entrants.iter().all(is_endless);

        let entrant = &mut self.entrants[at];
        let lacks_room = ended.ending.as_ref().is_err_and(Halt::is_out_of_room);
        let was_crowded = entrant.holding.take_crowded() && lacks_room;
        // What it has listed as the only one left is not remembered, and would be shown twice.
        let can_restart = entrant.listed < self.owner.solver.settings.thresholds.choices_to_lead;

        match &ended.ending {
            Err(Halt::Enough) if matches!(state, State::GivingWay) => entrant.start_over(),
            Err(Halt::Enough) => {}
            _ if was_crowded && !entrant.runs_alone && can_restart => {
                entrant.runs_alone = true;
                entrant.start_over();
            }
            _ if lacks_room && !was_crowded && !is_last_hope => {}
            _ => {
                // Alone here, it was crowded by an outer portfolio's entrants, so only that can make room.
                if let Some(outer_holding) = &self.owner.budget.holding
                    && was_crowded
                {
                    outer_holding.mark_crowded();
                }
                let ending = std::mem::replace(&mut ended.ending, Ok(()));
                self.finish.get_or_insert(Verdict { ending, entrant: Some(at) });
            }
        }
        entrant.keep(ended);
    }

    /// Ends every entrant, and returns one result, with the accounts of all that it rests on.
    fn conclude(mut self) -> Ended<T> {
        (0..self.entrants.len()).for_each(|at| self.call_off(at));
        let at = self.entrant_to_return().expect("at least one has started");
        let mut result = self.entrants[at].ended.take().expect("it has ended");
        if let Some(finish) = self.finish {
            result.ending = finish.ending;
        }

        for other in self.entrants {
            let Some(Ended { accounts, .. }) = other.ended else { continue };
            if accounts.has_contributed {
                result.accounts.absorb(accounts);
            } else if other.listed > 0 {
                result.accounts.relied.extend(accounts.relied);
            }
        }
        result
    }

    /// Chooses which engine's result and bounds to return.
    fn entrant_to_return(&self) -> Option<usize> {
        let entrants = self.entrants.iter().enumerate();
        let mut started = entrants
            .filter_map(|(at, entrant)| Some((at, &entrant.standing, entrant.ended.as_ref()?)));
        let (at, ..) = match self.finish {
            // The one that has come furthest has the best bound.
            Some(Verdict {
                ending: Err(Halt::Stopped(Stop::TimeLimit | Stop::Cancelled)), ..
            }) => started.max_by_key(|(_, standing, ended)| {
                (&ended.accounts.counted, standing.spent.to_bits())
            }),
            Some(Verdict { entrant: Some(winner), .. }) => started.find(|&(at, ..)| at == winner),
            // Whoever asked has heard enough, and may want to know which has the best forecast.
            Some(Verdict { entrant: None, .. }) => started
                .min_by_key(|(_, standing, _)| standing.left.unwrap_or(f64::INFINITY).to_bits()),
            // All have dropped out. The refusal of one that met a limit says the most, above all if it does not grow.
            None => started.min_by_key(|(_, standing, ended)| {
                (matches!(ended.ending, Err(Halt::Enough)), standing.cost.grows)
            }),
        }?;
        Some(at)
    }
}

#[cfg(test)]
mod tests;
