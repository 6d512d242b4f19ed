//! Depth-first search, written once for `backtrack`, `dlx` and `bitset`.
//!
//! The walk keeps its own stack, so depth is limited by memory and not by the call stack. To divide
//! a tree among threads, every thread walks its *top*. The root has a fraction of 1, a node divides its fraction
//! equally among its children, and a subtree whose fraction is small enough is one [ticket](super::tickets).
//!
//! For frequencies, the solutions of each subtree are credited to the moves that lead into it.

use std::sync::Mutex;

use web_time::Instant;

use super::{
    gauge::Gauge,
    meter::Work,
    tickets::Worker,
    tree::{Node, Profile, Tree},
};
use crate::{
    base::{budget::Flow, stats::Stats},
    encode::Matrix,
    engine::Run,
    model::{Case, Solution},
};

/// Nodes above the split depth report their work in batches of this size, each on an empty ticket.
const NODES_PER_EMPTY_TICKET: u64 = 256;
/// A node that is counted in bulk, or handed to the kernel, costs this fraction of another.
const SHORTCUT_COST_FACTOR: f64 = 0.6;

/// A branch node on the way from the root to the cursor.
struct Level {
    next_child: u32,
    children: u32,
    /// The fraction of each child.
    fraction: f64,
}

/// Searches a tree that has `choices` options or squares. `new_tree` makes each thread's copy.
pub(crate) fn search<T: Tree>(
    run: &mut Run,
    threads: usize,
    choices: usize,
    new_tree: impl Fn() -> T + Sync,
) -> Flow {
    if let Some(explore) = &mut run.explorer {
        return explore(&mut new_tree());
    }
    let thresholds = run.settings.thresholds;
    let threads = if choices < thresholds.choices_for_threads { 1 } else { threads };
    let tickets = match run.meter {
        Some(meter) => {
            meter.restart();
            thresholds.measured_tickets
        }
        None => thresholds.tickets_per_thread * threads as f64,
    };
    let frequencies = run.frequencies.take().map(Mutex::new);
    let ending = run.deal_tickets(threads, |worker| {
        worker.sums = frequencies.as_ref().map(|_| Vec::new());
        let tree = new_tree();
        // A tree may start with some choices made.
        let at_the_root = frequencies.as_ref().map(|_| tree.solution());
        let gauge = worker.is_measured().then(|| Gauge::new(&tree));
        let mut walk = Walk {
            tree,
            worker,
            profile: Profile::default(),
            levels: Vec::new(),
            gauge,
            top_work: Work::default(),
            top_nodes: 0,
            found_above: Vec::new(),
        };
        let ending = walk.top(1.0 / tickets);

        let Walk { tree, profile: Profile(mut profile), .. } = walk;
        while profile.pop_if(|nodes| *nodes == 0).is_some() {}
        worker.stats.nodes = Some(profile.iter().sum());
        worker.stats.profile = Some(profile);
        worker.stats.updates = tree.updates();
        if let Some((table, sums)) = frequencies.as_ref().zip(worker.sums.take()) {
            let mut table = table.lock().expect("no worker panics with the lock");
            at_the_root
                .iter()
                .flat_map(Solution::choices)
                .for_each(|&choice| table.add(choice, worker.found_so_far()));
            for (a_move, sum) in sums.into_iter().enumerate().filter(|&(_, sum)| sum > 0) {
                tree.choices_of(a_move).choices().iter().for_each(|&choice| table.add(choice, sum));
            }
        }
        ending
    });
    run.frequencies =
        frequencies.map(|table| table.into_inner().expect("no worker panics with the lock"));
    ending
}

struct Walk<'a, 'w, T> {
    tree: T,
    worker: &'a mut Worker<'w>,
    profile: Profile,
    levels: Vec<Level>,
    gauge: Option<Gauge>,
    /// The work at the top since the last ticket, which every worker has repeated.
    /// Whoever takes the next one reports it.
    top_work: Work,
    top_nodes: u64,
    /// If frequencies are wanted, the solutions that were found before each node on the way to the cursor was entered.
    found_above: Vec<u128>,
}

impl<T: Tree> Walk<'_, '_, T> {
    /// Walks the nodes whose fraction is above `ticket_fraction`, and the subtrees that this worker claims.
    fn top(&mut self, ticket_fraction: f64) -> Flow {
        self.visit_top(1.0)?;
        while let Some(level) = self.levels.last_mut() {
            let Level { next_child: child, children, fraction } = *level;
            level.next_child += 1;
            if child == children {
                self.ascend();
            } else if fraction > ticket_fraction {
                self.enter_afresh(child);
                self.visit_top(fraction)?;
            } else if self.takes_next_ticket()? {
                self.enter_afresh(child);
                self.subtree()?;
                self.worker.advance(fraction);
            }
        }
        Ok(())
    }

    #[inline]
    fn enter(&mut self, child: u32) {
        if self.worker.sums.is_some() {
            self.found_above.push(self.worker.found_so_far());
        }
        self.tree.enter(child);
    }

    #[inline]
    fn leave(&mut self) {
        if let Some(before) = self.found_above.pop()
            && let below @ 1.. = self.worker.found_so_far() - before
        {
            self.tree.last_moves(&mut |a_move| self.worker.credit_weighted(a_move, below));
        }
        self.tree.leave();
    }

    /// Enters a child at the top of the tree. In a shallow tree, that is nearly all of the work.
    fn enter_afresh(&mut self, child: u32) {
        if let Some(gauge) = &mut self.gauge {
            gauge.start_afresh(&self.tree);
        }
        self.enter(child);
        self.worker.weight = self.tree.weight();
    }

    /// Whoever takes a ticket also reports the work at the top that has led to it.
    fn takes_next_ticket(&mut self) -> Flow<bool> {
        let top_work = std::mem::take(&mut self.top_work);
        let is_taken = self.worker.takes_next_ticket()?;
        if is_taken {
            self.worker.spend(top_work)?;
        }
        Ok(is_taken)
    }

    /// The work of the node at the cursor, if that is measured.
    #[inline]
    fn measure(&mut self, node: Node) -> Option<Work> {
        let is_last_child =
            self.levels.last().is_some_and(|level| level.next_child == level.children);
        Some(self.gauge.as_mut()?.note(&self.tree, node, self.levels.len(), is_last_child))
    }

    /// Opens a node that every worker visits, and leaves it again unless it is a branch.
    fn visit_top(&mut self, fraction: f64) -> Flow {
        self.worker.signal.check()?;
        self.profile.add(self.levels.len(), self.worker.is_first.into());
        let before = self.tree.effort();
        let is_counted = self.worker.count_once(|worker| self.tree.count_in_bulk(worker));
        if let Some(gauge) = &mut self.gauge {
            gauge.leave_out(self.tree.effort() - before);
        }

        let node = if is_counted { Node::Dead } else { self.tree.open() };
        self.top_work = self.measure(node).unwrap_or_default() + self.top_work;
        self.top_nodes += 1;
        // A long run of nodes with one child has no tickets of its own, so it gets some empty ones.
        if self.gauge.is_some() && self.top_nodes.is_multiple_of(NODES_PER_EMPTY_TICKET) {
            self.takes_next_ticket()?;
        }
        match node {
            Node::Branch(children) => {
                self.levels.push(Level {
                    next_child: 0,
                    children,
                    fraction: fraction / f64::from(children),
                });
                return Ok(());
            }
            Node::Solution if self.takes_next_ticket()? => {
                self.worker.found(|| self.tree.solution())?;
            }
            Node::Solution | Node::Dead => {}
        }
        if self.worker.is_first {
            self.worker.advance(fraction);
        }
        if !self.levels.is_empty() {
            self.leave();
        }
        Ok(())
    }

    /// Walks everything from the node just entered down, and leaves that node.
    fn subtree(&mut self) -> Flow {
        let floor = self.levels.len();
        self.visit()?;
        while self.levels.len() > floor {
            let level = self.levels.last_mut().expect("there is a level above the floor");
            let child = level.next_child;
            level.next_child += 1;
            if child == level.children {
                self.ascend();
            } else {
                self.enter(child);
                self.visit()?;
            }
        }
        Ok(())
    }

    /// Opens a node of this worker's own, and leaves it again unless it is a branch.
    #[inline]
    fn visit(&mut self) -> Flow {
        self.worker.signal.check()?;
        let depth = self.levels.len();
        self.profile.add(depth, 1);
        let (node, cost_factor) = match self.tree.shortcut(self.worker, &mut self.profile, depth) {
            Some(ending) => ending.map(|()| (Node::Dead, SHORTCUT_COST_FACTOR))?,
            None => (self.tree.open(), 1.0),
        };
        if let Some(work) = self.measure(node) {
            self.worker.spend(Work { seconds: cost_factor * work.seconds, ..work })?;
        }
        match node {
            Node::Branch(children) => {
                self.levels.push(Level { next_child: 0, children, fraction: 0.0 });
                return Ok(());
            }
            Node::Solution => self.worker.found(|| self.tree.solution())?,
            Node::Dead => {}
        }
        self.leave();
        Ok(())
    }

    /// Closes and leaves the deepest branch.
    fn ascend(&mut self) {
        self.levels.pop();
        self.tree.close();
        if !self.levels.is_empty() {
            self.leave();
        }
    }
}

/// Calls `search` for each matrix of a case, and enters its size in the run's figures.
pub(crate) fn for_each_matrix(
    case: Case,
    run: &mut Run,
    mut search: impl FnMut(&Matrix, &mut Run) -> Flow,
) -> Flow {
    let mut since = Instant::now();
    Matrix::for_each(case, run.budget, |matrix| {
        let encoding_time = Some(since.elapsed());
        run.tally.stats.absorb(Stats { encoding_time, ..matrix.cover.stats() });
        run.budget.check()?;
        search(&matrix, run)?;
        since = Instant::now();
        Ok(())
    })
}
