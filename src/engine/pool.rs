//! Shares a search among threads, without changing what it finds or in which order.
//!
//! The work is a sequence of numbered *tickets* that every worker can enumerate for itself. A
//! worker claims the next free number, skips ahead to it and does that part. When solutions are
//! listed, each ticket gets a channel of its own, and the calling thread empties the channels in
//! the order of their tickets.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    thread,
};

use num_bigint::BigUint;

use super::{Run, Visitor};
use crate::{
    budget::{Budget, Flow, Halt},
    case::Solution,
    stats::{Stats, Tally},
};

/// How many solutions of one ticket may wait for their turn.
const WAITING_SOLUTIONS: usize = 256;
/// How many tickets may be claimed ahead of the one being listed.
const WAITING_TICKETS: usize = 1024;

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

enum Outlet<'a> {
    /// Solutions are only counted.
    None,
    /// This is the only worker, and it runs on the calling thread.
    Direct(&'a mut Visitor<'a>),
    Channels {
        queue: SyncSender<Receiver<Solution>>,
        current: Option<SyncSender<Solution>>,
    },
}

/// One thread's view of a search.
pub(crate) struct Worker<'a> {
    pub signal: Signal<'a>,
    /// Whether this worker accounts for whatever all of them repeat.
    pub is_first: bool,
    pub stats: Stats,
    /// Wide enough for 2^64 additions of 64 bits, which no run lives to make.
    found: u128,
    found_in_bulk: BigUint,
    next_ticket: &'a Mutex<u64>,
    tickets_seen: u64,
    claimed: Option<u64>,
    outlet: Outlet<'a>,
}

impl<'a> Worker<'a> {
    fn new(
        signal: Signal<'a>,
        is_first: bool,
        next_ticket: &'a Mutex<u64>,
        outlet: Outlet<'a>,
    ) -> Self {
        let (stats, found_in_bulk) = Default::default();
        let (found, tickets_seen, claimed) = (0, 0, None);
        Self {
            signal,
            is_first,
            stats,
            found,
            found_in_bulk,
            next_ticket,
            tickets_seen,
            claimed,
            outlet,
        }
    }

    /// Whether the next ticket of the sequence is this worker's to do. Every worker calls this
    /// once for each ticket, in the same order.
    pub fn takes_next_ticket(&mut self) -> Flow<bool> {
        self.signal.check()?;
        let ticket = self.tickets_seen;
        self.tickets_seen += 1;
        if self.claimed.is_none_or(|claimed| claimed < ticket) {
            self.claim()?;
        }
        Ok(self.claimed == Some(ticket))
    }

    fn claim(&mut self) -> Flow {
        if let Outlet::Channels { current, .. } = &mut self.outlet {
            // Closed before waiting for the lock, since its holder may be waiting for the reader.
            *current = None;
        }
        let mut next = self.next_ticket.lock().expect("no worker panics with the lock");
        self.claimed = Some(*next);
        *next += 1;
        if let Outlet::Channels { queue, current } = &mut self.outlet {
            let (sender, receiver) = sync_channel(WAITING_SOLUTIONS);
            queue.send(receiver).map_err(|_| Halt::Enough)?;
            *current = Some(sender);
        }
        Ok(())
    }

    /// Whether each solution must be spelled out, rather than only counted.
    #[inline]
    pub fn lists(&self) -> bool {
        !matches!(self.outlet, Outlet::None)
    }

    /// Reports one solution of the current ticket.
    #[inline]
    pub fn found(&mut self, solution: impl FnOnce() -> Solution) -> Flow {
        self.found += 1;
        match &mut self.outlet {
            Outlet::None => Ok(()),
            Outlet::Direct(visit) => visit(solution()),
            Outlet::Channels { current, .. } => {
                let channel = current.as_ref().expect("solutions belong to a ticket");
                channel.send(solution()).map_err(|_| Halt::Enough)
            }
        }
    }

    /// Counts solutions that are not being listed.
    #[inline]
    pub fn count(&mut self, solutions: u64) {
        self.found += u128::from(solutions);
    }

    pub fn count_many(&mut self, solutions: &BigUint) {
        self.found_in_bulk += solutions;
    }

    /// Says that this share of the whole search is done.
    pub fn advance(&self, share: f64) {
        self.signal.budget.progress.advance(share);
    }

    fn perform(mut self, work: impl FnOnce(&mut Worker) -> Flow) -> (Tally, Flow) {
        let ending = work(&mut self);
        if ending.is_err() {
            self.signal.dismissed.store(true, Relaxed);
        }
        (Tally { solutions: self.found_in_bulk + self.found, stats: self.stats }, ending)
    }
}

impl Run<'_> {
    /// Does `work` on the calling thread.
    pub(super) fn alone(&mut self, work: impl FnOnce(&mut Worker) -> Flow) -> Flow {
        let (dismissed, next_ticket) = Default::default();
        let signal = Signal { budget: self.budget, dismissed: &dismissed };
        let mut visit = self.visitor.as_mut().map(|visit| |solution| visit(solution));
        let outlet = visit.as_mut().map_or(Outlet::None, |visit| Outlet::Direct(visit));
        let (tally, ending) = Worker::new(signal, true, &next_ticket, outlet).perform(work);
        self.absorb(tally);
        ending
    }

    /// Runs `work` on each of `threads` threads, and adds up what they find, even if they stop.
    pub fn spread(&mut self, threads: usize, work: impl Fn(&mut Worker) -> Flow + Sync) -> Flow {
        if threads <= 1 {
            return self.alone(work);
        }
        let (dismissed, next_ticket) = Default::default();
        let signal = Signal { budget: self.budget, dismissed: &dismissed };
        let (queue, channels) = sync_channel(WAITING_TICKETS);
        let queue = self.visitor.is_some().then_some(queue);
        thread::scope(|scope| {
            let start = |number: usize| {
                let (queue, next_ticket, work) = (queue.clone(), &next_ticket, &work);
                thread::Builder::new().spawn_scoped(scope, move || {
                    let outlet = queue
                        .map_or(Outlet::None, |queue| Outlet::Channels { queue, current: None });
                    Worker::new(signal, number == 0, next_ticket, outlet).perform(work)
                })
            };
            // Any number of workers finishes the search, so it can do without those refused.
            let workers: Vec<_> = (0..threads).map_while(|number| start(number).ok()).collect();
            drop(queue);
            if workers.is_empty() {
                return self.alone(&work);
            }
            let mut ending = match &mut self.visitor {
                Some(visit) => channels.into_iter().flatten().try_for_each(visit),
                None => Ok(()),
            };
            let visitor_ended_it = ending.is_err();
            dismissed.fetch_or(visitor_ended_it, Relaxed);
            for worker in workers {
                let (tally, own) =
                    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                self.absorb(tally);
                // A dismissed worker ends with `Enough`; the one that dismissed it knows why.
                if !visitor_ended_it && own.is_err() && matches!(ending, Ok(()) | Err(Halt::Enough))
                {
                    ending = own;
                }
            }
            ending
        })
    }
}
