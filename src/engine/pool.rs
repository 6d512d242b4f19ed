//! Shares a search among threads, without changing what it finds or in which order.
//!
//! The work is a sequence of numbered *tickets* that every worker can enumerate for itself. A
//! worker claims the next free number, skips ahead to it and does that part. When solutions are
//! listed, each ticket gets a channel of its own, and the calling thread empties the channels in
//! the order of their tickets. Work that is measured for `auto` travels the same way, so its reports
//! too are the same on any number of threads.

use std::{
    sync::{
        Mutex, RwLock,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    thread,
};

use num_bigint::BigUint;

use super::{
    Meter, Run, Visitor,
    meter::{self, Work},
};
use crate::{
    budget::{Budget, Flow, Halt},
    model::Solution,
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

/// What a worker sends to the calling thread.
enum Message {
    Solution(Solution),
    Work(Work),
}

enum Outlet<'a> {
    /// This is the only worker, and it runs on the calling thread.
    Direct(&'a mut dyn FnMut(Message) -> Flow),
    /// The order does not matter, so all workers have one channel.
    Shared(SyncSender<Message>),
    Tickets {
        queue: SyncSender<Receiver<Message>>,
        current: Option<SyncSender<Message>>,
    },
}

/// What the workers of one search have in common.
struct Team {
    lists: bool,
    /// The least work that is sent, if any is.
    seconds_a_report: Option<f64>,
    next_ticket: Mutex<u64>,
    dismissed: AtomicBool,
    /// The calling thread holds this while it reports work. If that takes long, because another
    /// engine has its turn, then the workers wait.
    pause: RwLock<()>,
}

/// One thread's view of a search.
pub(crate) struct Worker<'a> {
    pub signal: Signal<'a>,
    /// Whether this worker accounts for whatever all of them repeat.
    pub is_first: bool,
    pub stats: Stats,
    team: &'a Team,
    /// Wide enough for 2^64 additions of 64 bits, which no run lives to make.
    found: u128,
    found_in_bulk: BigUint,
    tickets_seen: u64,
    claimed: Option<u64>,
    outlet: Outlet<'a>,
    /// The work that has not been sent yet, and the seconds that have been.
    unsent: Work,
    sent: f64,
}

impl<'a> Worker<'a> {
    fn new(budget: &'a Budget, team: &'a Team, is_first: bool, outlet: Outlet<'a>) -> Self {
        Self {
            signal: Signal { budget, dismissed: &team.dismissed },
            is_first,
            stats: Stats::default(),
            team,
            found: 0,
            found_in_bulk: BigUint::ZERO,
            tickets_seen: 0,
            claimed: None,
            outlet,
            unsent: Work::default(),
            sent: 0.0,
        }
    }

    /// Whether the next ticket of the sequence is this worker's to do. Every worker calls this
    /// once for each ticket, in the same order.
    pub fn takes_next_ticket(&mut self) -> Flow<bool> {
        self.signal.check()?;
        if self.team.lists && self.unsent.seconds > 0.0 {
            self.send_work()?;
        }
        if self.team.lists {
            self.sent = 0.0;
        }
        let ticket = self.tickets_seen;
        self.tickets_seen += 1;
        if self.claimed.is_none_or(|claimed| claimed < ticket) {
            self.claim()?;
        }
        Ok(self.claimed == Some(ticket))
    }

    fn claim(&mut self) -> Flow {
        if let Outlet::Tickets { current, .. } = &mut self.outlet {
            // Closed before waiting for the lock, since its holder may be waiting for the reader.
            *current = None;
        }
        let mut next = self.team.next_ticket.lock().expect("no worker panics with the lock");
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
        self.team.lists
    }

    /// Reports one solution of the current ticket.
    #[inline]
    pub fn found(&mut self, solution: impl FnOnce() -> Solution) -> Flow {
        self.found += 1;
        if self.team.lists { self.send(Message::Solution(solution())) } else { Ok(()) }
    }

    /// Whether anyone wants to hear of the work that is done.
    pub fn is_measured(&self) -> bool {
        self.team.seconds_a_report.is_some()
    }

    /// Reports work on the current ticket.
    #[inline]
    pub fn spend(&mut self, work: Work) -> Flow {
        let Some(least) = self.team.seconds_a_report else { return Ok(()) };
        self.unsent = self.unsent + work;
        if meter::is_due(self.unsent.seconds, self.sent, least) { self.send_work() } else { Ok(()) }
    }

    #[cold]
    fn send_work(&mut self) -> Flow {
        let work = std::mem::take(&mut self.unsent);
        self.sent += work.seconds;
        drop(self.team.pause.read());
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
        let before = (!self.is_first).then(|| (self.found, self.found_in_bulk.clone()));
        let result = count(self);
        before.into_iter().for_each(|it| (self.found, self.found_in_bulk) = it);
        result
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

/// Passes on a message from one of so many `workers`.
fn deliver(
    message: Message,
    visitor: &mut Option<&mut Visitor>,
    meter: Option<&Meter>,
    workers: usize,
) -> Flow {
    match (message, visitor, meter) {
        (Message::Solution(solution), Some(visit), _) => visit(solution),
        (Message::Work(work), Some(_), Some(meter)) => meter.advance(work),
        // Which engine finishes a count cannot show in the answer, so threads may make a difference.
        (Message::Work(work), None, Some(meter)) => {
            meter.advance(Work { seconds: work.seconds / workers as f64, ..work })
        }
        _ => unreachable!("workers send only what is wanted"),
    }
}

impl Run<'_> {
    fn team(&self) -> Team {
        let (next_ticket, dismissed, pause) = Default::default();
        let seconds_a_report = self.meter.map(|_| self.settings.thresholds.seconds_a_report);
        Team { lists: self.visitor.is_some(), seconds_a_report, next_ticket, dismissed, pause }
    }

    /// Does `work` on the calling thread.
    pub(super) fn alone(&mut self, work: impl FnOnce(&mut Worker) -> Flow) -> Flow {
        let team = self.team();
        let mut receive = |message| deliver(message, &mut self.visitor, self.meter, 1);
        let worker = Worker::new(self.budget, &team, true, Outlet::Direct(&mut receive));
        let (tally, ending) = worker.perform(work);
        self.absorb(tally);
        ending
    }

    /// Runs `work` on each of `threads` threads, and adds up what they find, even if they stop.
    pub fn spread(&mut self, threads: usize, work: impl Fn(&mut Worker) -> Flow + Sync) -> Flow {
        if threads <= 1 {
            return self.alone(work);
        }
        let (team, budget) = (self.team(), self.budget);
        let (queue, channels) = sync_channel(WAITING_TICKETS);
        let (shared, shared_channel) = sync_channel(WAITING_SOLUTIONS);
        thread::scope(|scope| {
            let start = |number: usize| {
                let (queue, shared, team, work) = (queue.clone(), shared.clone(), &team, &work);
                thread::Builder::new().spawn_scoped(scope, move || {
                    let outlet = match team.lists {
                        true => Outlet::Tickets { queue, current: None },
                        false => Outlet::Shared(shared),
                    };
                    Worker::new(budget, team, number == 0, outlet).perform(work)
                })
            };
            // Any number of workers finishes the search, so it can do without those refused.
            let workers: Vec<_> = (0..threads).map_while(|number| start(number).ok()).collect();
            drop((queue, shared));
            if workers.is_empty() {
                return self.alone(&work);
            }
            let messages: Box<dyn Iterator<Item = Message>> = match team.lists {
                true => Box::new(channels.into_iter().flatten()),
                false => Box::new(shared_channel.into_iter()),
            };
            let mut ending = { messages }.try_for_each(|message| {
                let _pause = matches!(message, Message::Work(_)).then(|| team.pause.write());
                deliver(message, &mut self.visitor, self.meter, workers.len())
            });
            let visitor_ended_it = ending.is_err();
            team.dismissed.fetch_or(visitor_ended_it, Relaxed);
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
