//! Ordered tickets: divides one search among threads, without changing what it finds or in which order.
//!
//! The work is a sequence of numbered *tickets* that every worker can enumerate for itself. A
//! worker claims the next free number, skips ahead to it and does that part. When solutions are
//! listed, each ticket gets a channel of its own, and the calling thread empties the channels in
//! the order of their tickets. Work that is measured for `auto` travels the same way, so its reports
//! too are the same on any number of threads.
//!
//! Tickets are for one long search. The fork-join in `base` is for work that comes in short rounds, each of which must
//! end before the next starts.

use std::sync::{
    Mutex, RwLock,
    atomic::{AtomicBool, Ordering::Relaxed},
    mpsc::{Receiver, SyncSender, sync_channel},
};

use num_bigint::BigUint;

use super::meter::{self, Work};
use crate::{
    base::{
        budget::{Budget, Flow, Halt},
        stats::{Stats, Tally},
    },
    model::Solution,
};

/// How many solutions of one ticket may wait for their turn.
pub(crate) const WAITING_SOLUTIONS: usize = 256;

/// Tells a worker when to give up.
#[derive(Clone, Copy)]
pub(crate) struct Signal<'a> {
    budget: &'a Budget,
    /// Set once the other workers' results no longer matter.
    dismissed: &'a AtomicBool,
}

impl<'a> Signal<'a> {
    /// For work that has no fellow workers.
    pub fn solitary(budget: &'a Budget) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { budget, dismissed: &NEVER }
    }

    #[inline]
    pub fn check(self) -> Flow {
        self.budget.check()?;
        if self.dismissed.load(Relaxed) { Err(Halt::Enough) } else { Ok(()) }
    }
}

/// What a worker sends to the calling thread.
pub(crate) enum Message {
    Solution(Solution),
    Work(Work),
}

/// Where a worker's messages go.
pub(crate) enum Outlet<'a> {
    /// The worker runs on the calling thread.
    Direct(&'a mut dyn FnMut(Message) -> Flow),
    /// The order does not matter, so all workers have one channel.
    Shared(SyncSender<Message>),
    /// Each ticket has a channel, and those are queued in the order of the tickets.
    Tickets { queue: SyncSender<Receiver<Message>>, current: Option<SyncSender<Message>> },
}

/// What the workers of one search have in common.
#[derive(Default)]
pub(crate) struct SharedState {
    /// Whether the solutions are listed, and not only counted.
    pub lists: bool,
    /// The least work that is worth a message, if work is measured.
    pub seconds_per_report: Option<f64>,
    pub next_ticket: Mutex<u64>,
    pub dismissed: AtomicBool,
    /// Set once other threads take the tickets, in place of a worker on the calling one.
    pub is_handed_over: AtomicBool,
    /// Locked for writing while the calling thread passes on a report.
    pub pause: RwLock<()>,
}

impl SharedState {
    /// A report of work can take long, since another engine may get a turn. The workers wait meanwhile.
    pub fn pause_for(&self, message: &Message) -> Option<impl Sized + use<'_>> {
        matches!(message, Message::Work(_)).then(|| self.pause.write())
    }
}

/// One thread's view of a search.
pub(crate) struct Worker<'a> {
    pub signal: Signal<'a>,
    /// Whether this worker accounts for whatever all of them repeat.
    pub is_first: bool,
    pub stats: Stats,
    /// How many times each solution counts from now on.
    pub weight: u64,
    /// If frequencies are wanted, the solutions that have made each of a tree's moves.
    pub sums: Option<Vec<u128>>,
    shared: &'a SharedState,
    /// The solutions so far. The number grows by less than 2^70 a second, so no run lives to overflow it.
    found: u128,
    found_in_bulk: BigUint,
    tickets_seen: u64,
    claimed: Option<u64>,
    outlet: Outlet<'a>,
    unsent_work: Work,
    /// In a listing, only those of the current ticket, so that the reports do not depend on who had the others.
    sent_seconds: f64,
    spent_seconds: f64,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(
        budget: &'a Budget,
        shared: &'a SharedState,
        is_first: bool,
        outlet: Outlet<'a>,
    ) -> Self {
        Self {
            signal: Signal { budget, dismissed: &shared.dismissed },
            is_first,
            stats: Stats::default(),
            weight: 1,
            sums: None,
            shared,
            found: 0,
            found_in_bulk: BigUint::ZERO,
            tickets_seen: 0,
            claimed: None,
            outlet,
            unsent_work: Work::default(),
            sent_seconds: 0.0,
            spent_seconds: 0.0,
        }
    }

    /// Whether the next ticket of the sequence is this worker's to do. Every worker calls this
    /// once for each ticket, in the same order.
    pub fn takes_next_ticket(&mut self) -> Flow<bool> {
        self.signal.check()?;
        if self.shared.lists {
            if self.unsent_work.seconds > 0.0 {
                self.send_work()?;
            }
            self.sent_seconds = 0.0;
        }

        let ticket = self.tickets_seen;
        self.tickets_seen += 1;
        if self.claimed.is_none_or(|claimed| claimed < ticket) {
            self.claim()?;
        }
        Ok(self.claimed == Some(ticket))
    }

    fn claim(&mut self) -> Flow {
        if matches!(self.outlet, Outlet::Direct(_)) && self.shared.is_handed_over.load(Relaxed) {
            // This worker takes no more tickets, but finishes the top of the tree, which it alone counts.
            self.claimed = Some(u64::MAX);
            return Ok(());
        }
        if let Outlet::Tickets { current, .. } = &mut self.outlet {
            // Closed before waiting for the lock, since its holder may be waiting for the reader.
            *current = None;
        }
        let mut next = self.shared.next_ticket.lock().expect("no worker panics with the lock");
        self.claimed = Some(*next);
        *next += 1;
        if let Outlet::Tickets { queue, current } = &mut self.outlet {
            let (sender, receiver) = sync_channel(WAITING_SOLUTIONS);
            queue.send(receiver).map_err(|_| Halt::Enough)?;
            *current = Some(sender);
        }
        Ok(())
    }

    /// Whether each solution must be spelled out, rather than only counted.
    #[inline]
    pub fn lists(&self) -> bool {
        self.shared.lists
    }

    /// Reports one solution of the current ticket.
    #[inline]
    pub fn found(&mut self, solution: impl FnOnce() -> Solution) -> Flow {
        self.found += u128::from(self.weight);
        if self.shared.lists { self.send(Message::Solution(solution())) } else { Ok(()) }
    }

    /// Whether anyone wants to hear of the work that is done.
    pub fn is_measured(&self) -> bool {
        self.shared.seconds_per_report.is_some()
    }

    /// Reports work on the current ticket.
    #[inline]
    pub fn spend(&mut self, work: Work) -> Flow {
        self.spent_seconds += work.seconds;
        let Some(least) = self.shared.seconds_per_report else { return Ok(()) };
        self.unsent_work = self.unsent_work + work;
        if meter::is_due(self.unsent_work.seconds, self.sent_seconds, least) {
            self.send_work()
        } else {
            Ok(())
        }
    }

    /// Reports work that finishes no known fraction, and looks for a reason to stop.
    #[inline]
    pub fn report_work(&mut self, seconds: f64) -> Flow {
        self.signal.check()?;
        self.spend(Work { seconds, finished: 0.0 })
    }

    /// The seconds of all the work that this worker has reported.
    pub fn spent(&self) -> f64 {
        self.spent_seconds
    }

    #[cold]
    fn send_work(&mut self) -> Flow {
        let work = std::mem::take(&mut self.unsent_work);
        self.sent_seconds += work.seconds;
        // Waits while another engine has its turn.
        drop(self.shared.pause.read());
        self.send(Message::Work(work))
    }

    fn send(&mut self, message: Message) -> Flow {
        let channel = match &mut self.outlet {
            Outlet::Direct(receive) => return receive(message),
            Outlet::Shared(channel) => channel,
            Outlet::Tickets { current, .. } => current.as_mut().expect("it belongs to a ticket"),
        };
        channel.send(message).map_err(|_| Halt::Enough)
    }

    /// Does something that every worker repeats, and keeps what it counts only in the first.
    pub fn count_once<T>(&mut self, count: impl FnOnce(&mut Self) -> T) -> T {
        let before = (!self.is_first).then(|| {
            (self.found, self.found_in_bulk.clone(), self.sums.as_mut().map(std::mem::take))
        });
        let result = count(self);
        if let Some((found, found_in_bulk, sums)) = before {
            self.sums = sums;
            self.found = found;
            self.found_in_bulk = found_in_bulk;
        }
        result
    }

    /// Counts solutions that are not being listed.
    #[inline]
    pub fn count(&mut self, solutions: u64) {
        self.found += u128::from(solutions) * u128::from(self.weight);
    }

    /// The solutions so far with their weights, apart from those of [`count_many`](Self::count_many).
    pub fn found_so_far(&self) -> u128 {
        self.found
    }

    /// Notes that a move is made in some `solutions`, which are counted already or will be.
    #[inline]
    pub fn credit(&mut self, a_move: usize, solutions: u64) {
        self.credit_weighted(a_move, u128::from(solutions) * u128::from(self.weight));
    }

    #[inline]
    pub fn credit_weighted(&mut self, a_move: usize, solutions: u128) {
        let Some(sums) = &mut self.sums else { return };
        if sums.len() <= a_move {
            sums.resize(a_move + 1, 0);
        }
        sums[a_move] += solutions;
    }

    pub fn count_many(&mut self, solutions: &BigUint) {
        self.found_in_bulk += solutions * self.weight;
    }

    /// Shows that a further `fraction` of the whole search is done.
    pub fn advance(&self, fraction: f64) {
        self.signal.budget.progress.advance(fraction);
    }

    /// Does the work, and dismisses the other workers if it ends early.
    pub(crate) fn perform(mut self, work: impl FnOnce(&mut Worker) -> Flow) -> (Tally, Flow) {
        let ending = work(&mut self);
        if ending.is_err() {
            self.signal.dismissed.store(true, Relaxed);
        }
        (Tally { solutions: self.found_in_bulk + self.found, stats: self.stats }, ending)
    }
}
