//! A tree of branch and bound on all threads, with the same result on any number of them.
//!
//! The search goes in *rounds*. Each deals the open nodes to some *hands*, and each hand searches depth first for a
//! fixed amount of work. Only then do they share what they have found and learnt. Neither the number of hands nor their
//! work depends on the threads.

use std::mem;

use itertools::Itertools;

use crate::{
    base::{
        budget::{Budget, Flow},
        fork_join::ForkJoin,
    },
    engine::{
        Run, Settings,
        general::linear_program::Var,
        search::{meter::Work, tickets::Worker},
        tuning,
    },
    model::Goal,
};

const MOST_HANDS: usize = 32;
/// The open nodes are dealt to several hands only while they take less than the memory over this divisor.
const MEMORY_DIVISOR: u64 = 8;

/// Work for one thread.
pub(super) type Errand<'a> = Box<dyn FnOnce(&mut Worker) -> Flow + Send + 'a>;

/// The threads that do the errands.
pub(super) struct Crew<'a> {
    pub budget: &'a Budget,
    pub settings: &'a Settings,
    threads: ForkJoin,
}

impl<'a> Crew<'a> {
    pub fn new(budget: &'a Budget, settings: &'a Settings) -> Self {
        Self { budget, settings, threads: ForkJoin::new(budget.threads, 1) }
    }

    /// For work that is itself an errand.
    pub fn alone(budget: &'a Budget, settings: &'a Settings) -> Self {
        Self { budget, settings, threads: ForkJoin::new(1, 1) }
    }

    /// Does some `errands`, and reports their work as the `worker`'s.
    pub fn run(&self, mut errands: Vec<Errand>, worker: &mut Worker) -> Flow {
        if errands.len() == 1 {
            return errands.remove(0)(worker);
        }
        let mut runs = errands.iter().map(|_| (0.0, 0)).collect_vec();
        let alone = ForkJoin::new(1, 1);
        let is_short = worker.spent() < self.settings.thresholds.seconds_for_threads;
        let threads = if is_short { &alone } else { &self.threads };
        let ending = threads.each(errands.into_iter().zip(&mut runs), |(errand, done)| {
            Run::counting(self.budget, self.settings).alone(|helper| {
                let ending = errand(helper);
                *done = (helper.spent(), helper.stats.nodes.unwrap_or(0));
                ending
            })
        });

        *worker.stats.nodes.get_or_insert(0) += runs.iter().map(|&(_, nodes)| nodes).sum::<u64>();
        ending?;
        worker.report_work(runs.iter().map(|&(seconds, _)| seconds).sum())
    }
}

/// What a tree is searched for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Every solution within the cutoff, once.
    All,
    /// A solution of the least cost.
    Best,
}

/// How the nodes of a tree are bounded and split.
pub(super) trait Branching: Sized + Sync {
    type Node: Send;
    /// What a visit teaches about the next branches.
    type Lesson: Send;

    /// Prunes a node, or gives the `hand` its children. The last of those is visited first.
    fn visit(&self, open: Open<Self::Node>, hand: &mut Hand<Self>, worker: &mut Worker) -> Flow;

    fn learn(&mut self, lesson: Self::Lesson);

    fn bytes_per_node(&self) -> u64;
}

/// A node that has not been visited.
pub(super) struct Open<N> {
    pub node: N,
    /// No solution below it costs less.
    pub least: i64,
    pub depth: u32,
    /// A guess at its fraction of the tree.
    pub fraction: f64,
}

/// One thread's piece of a round.
pub(super) struct Hand<B: Branching> {
    pub stack: Vec<Open<B::Node>>,
    /// All that costs more is pruned.
    pub cutoff: i64,
    pub lessons: Vec<B::Lesson>,
    goal: Goal,
    purpose: Purpose,
    found: Vec<Vec<Var>>,
    finished: f64,
    nodes: u64,
}

impl<B: Branching> Hand<B> {
    pub fn new(goal: Goal, purpose: Purpose, cutoff: i64) -> Self {
        Self {
            stack: Vec::new(),
            cutoff,
            lessons: Vec::new(),
            goal,
            purpose,
            found: Vec::new(),
            finished: 0.0,
            nodes: 0,
        }
    }

    /// Keeps a solution if it is within the cutoff.
    pub fn find(&mut self, taken: Vec<Var>) {
        let cost = self.goal.sign() * taken.len() as i64;
        if cost <= self.cutoff {
            self.found.push(taken);
            if self.purpose == Purpose::Best {
                self.cutoff = cost - 1;
            }
        }
    }

    /// Visits nodes for some `seconds`, and at least one.
    fn search(&mut self, branching: &B, seconds: f64, worker: &mut Worker) -> Flow {
        let end = worker.spent() + seconds;
        while let Some(open) = self.stack.pop() {
            let fraction = open.fraction;
            let waiting = self.stack.len();
            if open.least <= self.cutoff {
                self.nodes += 1;
                *worker.stats.nodes.get_or_insert(0) += 1;
                branching.visit(open, self, worker)?;
            }
            if self.stack.len() == waiting {
                self.finished += fraction;
            }
            if worker.spent() > end {
                break;
            }
        }
        Ok(())
    }
}

pub(super) struct Tree<B: Branching> {
    pub branching: B,
    /// The deepest come last.
    pub open: Vec<Open<B::Node>>,
    goal: Goal,
    purpose: Purpose,
    /// A guess at the fraction of the tree that has been searched.
    pub finished: f64,
    /// The work so far.
    pub seconds: f64,
    nodes: u64,
}

impl<B: Branching> Tree<B> {
    /// For a linear program that has this number of `variables`.
    pub fn new(
        branching: B,
        root: B::Node,
        variables: usize,
        goal: Goal,
        purpose: Purpose,
    ) -> Self {
        let least = goal.sign().min(0) * variables as i64;
        let open = vec![Open { node: root, least, depth: 0, fraction: 1.0 }];
        Self { branching, open, goal, purpose, finished: 0.0, seconds: 0.0, nodes: 0 }
    }

    /// No solution in the rest of the tree costs less. `None` once there is no rest.
    pub fn least_cost(&self) -> Option<i64> {
        self.open.iter().map(|open| open.least).min()
    }

    /// A guess at the work that is left.
    pub fn seconds_left(&self) -> f64 {
        self.seconds * (1.0 - self.finished).max(0.0) / self.finished
    }

    /// The work of the next round. Rounds grow with the work so far, so that a short search hears of each find soon.
    pub fn seconds_per_round(&self) -> f64 {
        (self.seconds / tuning::ROUND_DIVISOR).min(tuning::MOST_SECONDS_PER_ROUND)
    }

    /// Searches for one round, beside any `other` errand, and returns the solutions that it finds. All that costs
    /// more than the `cutoff` is pruned, so the cutoff may never rise.
    pub fn round(
        &mut self,
        cutoff: i64,
        other: Option<Errand>,
        crew: &Crew,
        worker: &mut Worker,
    ) -> Flow<Vec<Vec<Var>>> {
        let count = self.hands(crew);
        let mut hands =
            (0..count).map(|_| Hand::new(self.goal, self.purpose, cutoff)).collect_vec();
        for (at, open) in self.open.drain(..).enumerate() {
            hands[at % count].stack.push(open);
        }

        let seconds = self.seconds_per_round() / count as f64;
        let branching = &self.branching;
        let mut spent = vec![0.0; count];
        let errands = hands.iter_mut().zip(&mut spent).map(|(hand, spent)| -> Errand {
            Box::new(move |worker| {
                let start = worker.spent();
                hand.search(branching, seconds, worker)?;
                *spent = worker.spent() - start;
                Ok(())
            })
        });
        // The cast shortens the other errand's lifetime to that of these.
        crew.run(other.into_iter().map(|other| other as Errand).chain(errands).collect(), worker)?;

        let mut found = Vec::new();
        let mut finished = 0.0;
        for mut hand in hands {
            self.open.append(&mut hand.stack);
            self.nodes += hand.nodes;
            finished += hand.finished;
            found.append(&mut hand.found);
            mem::take(&mut hand.lessons)
                .into_iter()
                .for_each(|lesson| self.branching.learn(lesson));
        }
        self.open.sort_by_key(|open| open.depth);
        self.finished += finished;
        self.seconds += spent.iter().sum::<f64>();
        crew.budget.hold(self.bytes())?;
        worker.spend(Work { seconds: 0.0, finished })?;
        Ok(found)
    }

    fn bytes(&self) -> u64 {
        (self.open.len() + MOST_HANDS) as u64 * self.branching.bytes_per_node()
    }

    /// As many as have a node, and the time to visit it.
    fn hands(&self, crew: &Crew) -> usize {
        let least_seconds = crew.settings.thresholds.seconds_per_report;
        let per_hand = (self.seconds / self.nodes.max(1) as f64).max(least_seconds);
        let has_room = self.bytes() < crew.budget.memory / MEMORY_DIVISOR;
        let most = if has_room { MOST_HANDS.min(self.open.len()) } else { 1 };
        ((self.seconds_per_round() / per_hand) as usize).min(most).max(1)
    }
}
