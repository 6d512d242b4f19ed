//! Depth-first search, written once for `backtrack`, `dlx` and `bitset`.
//!
//! The walk keeps its own stack, so depth is limited by memory and not by the call stack. To share
//! a tree, every thread walks its top. The root has a share of 1, a node divides its share equally
//! among its children, and a subtree whose share is small enough is one ticket of the pool.

use super::{
    Aid, Run,
    pool::Worker,
    scout::{self, Pace},
};
use crate::{
    budget::Flow,
    case::Solution,
    cover::{ItemId, OptionId},
};

/// How many tickets a thread should get if the tree is even.
const TICKETS_A_THREAD: f64 = 128.0;
/// A search with fewer choices than this is over before a second thread could start.
const FEW_CHOICES: usize = 40;

/// What a search finds at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    /// No solution lies below.
    Dead,
    Solution,
    /// There are this many children, at least one.
    Branch(u32),
}

/// What an engine's own tables say at a node that is not yet open, for a page that shows them.
pub(crate) enum Glimpse {
    Nothing,
    /// The item that Dancing Links picks, and the options that are still in the matrix.
    Links {
        best: Option<ItemId>,
        options: Vec<OptionId>,
    },
    /// The backtracker's counter for each site.
    Attackers(Vec<u32>),
}

/// A search tree with a cursor, which starts at the root.
///
/// The calls nest: after `open` returns a branch come `enter` and `leave` for any of its children,
/// in increasing order, and then `close`.
pub(crate) trait Tree {
    fn open(&mut self) -> Node;
    fn enter(&mut self, child: u32);
    fn leave(&mut self);
    fn close(&mut self);

    /// The choices that lead to the cursor.
    fn solution(&self) -> Solution;

    fn pace(&self) -> Pace;

    /// If the last child of the branch just opened chooses nothing, and so is unlike the others: a
    /// guess at its share of the branch.
    fn skipping_share(&self, _children: u32) -> Option<f64> {
        None
    }

    /// Counts the solutions below the cursor by a formula, if one applies, and says whether it did.
    fn count_in_bulk(&mut self, _: &mut Worker) -> bool {
        false
    }

    /// Searches all below the cursor in some faster way, if there is one. The nodes under it are
    /// added to the profile, in which the cursor is at `depth`.
    fn shortcut(&mut self, worker: &mut Worker, _: &mut Profile, _depth: usize) -> Option<Flow> {
        self.count_in_bulk(worker).then_some(Ok(()))
    }

    fn glimpse(&self) -> Glimpse {
        Glimpse::Nothing
    }

    /// How many links have been changed, for a tree that has links.
    fn updates(&self) -> Option<u64> {
        None
    }
}

/// The nodes visited at each depth.
#[derive(Default)]
pub(crate) struct Profile(Vec<u64>);

impl Profile {
    #[inline]
    pub fn add(&mut self, depth: usize, nodes: u64) {
        if depth >= self.0.len() {
            self.0.resize(depth + 1, 0);
        }
        self.0[depth] += nodes;
    }
}

/// A branch node on the way from the root to the cursor.
struct Level {
    next_child: u32,
    children: u32,
    /// The share of each child.
    share: f64,
}

/// Searches a tree that has `choices` options or squares. `plant` makes each thread's copy.
pub(super) fn search<T: Tree>(
    run: &mut Run,
    threads: usize,
    choices: usize,
    plant: impl Fn() -> T + Sync,
) -> Flow {
    if let Some(explore) = &mut run.explorer {
        return explore(&mut plant());
    }
    if let Aid::Scout(mission) = run.aid {
        return run.alone(|worker| scout::scout(&mut plant(), mission, worker));
    }
    let threads = if choices < FEW_CHOICES && !run.settings.stress { 1 } else { threads };
    let tickets = if run.settings.stress { 3.0 } else { TICKETS_A_THREAD * threads as f64 };
    run.spread(threads, |worker| {
        let mut walk =
            Walk { tree: plant(), worker, profile: Profile::default(), levels: Vec::new() };
        let ending = walk.top(1.0 / tickets);
        let Walk { tree, profile: Profile(mut profile), .. } = walk;
        while profile.pop_if(|nodes| *nodes == 0).is_some() {}
        worker.stats.nodes = Some(profile.iter().sum());
        worker.stats.profile = Some(profile);
        worker.stats.updates = tree.updates();
        ending
    })
}

struct Walk<'a, 'w, T> {
    tree: T,
    worker: &'a mut Worker<'w>,
    profile: Profile,
    levels: Vec<Level>,
}

impl<T: Tree> Walk<'_, '_, T> {
    /// Walks the nodes whose share is above `grain`, and the subtrees that this worker claims.
    fn top(&mut self, grain: f64) -> Flow {
        self.visit_shared(1.0)?;
        while let Some(level) = self.levels.last_mut() {
            let Level { next_child: child, children, share } = *level;
            level.next_child += 1;
            if child == children {
                self.ascend();
            } else if share > grain {
                self.tree.enter(child);
                self.visit_shared(share)?;
            } else if self.worker.takes_next_ticket()? {
                self.tree.enter(child);
                self.subtree()?;
                self.worker.advance(share);
            }
        }
        Ok(())
    }

    /// Opens a node that every worker visits, and leaves it again unless it is a branch.
    fn visit_shared(&mut self, share: f64) -> Flow {
        self.worker.signal.check()?;
        self.profile.add(self.levels.len(), self.worker.is_first.into());
        match self.tree.open() {
            Node::Branch(children) => {
                self.levels.push(Level {
                    next_child: 0,
                    children,
                    share: share / f64::from(children),
                });
                return Ok(());
            }
            Node::Solution if self.worker.takes_next_ticket()? => {
                self.worker.found(|| self.tree.solution())?;
            }
            Node::Solution | Node::Dead => {}
        }
        if self.worker.is_first {
            self.worker.advance(share);
        }
        if !self.levels.is_empty() {
            self.tree.leave();
        }
        Ok(())
    }

    /// Walks everything from the node just entered down, and leaves that node.
    fn subtree(&mut self) -> Flow {
        let floor = self.levels.len();
        self.visit()?;
        while let [_, ..] = &self.levels[floor..] {
            let level = self.levels.last_mut().expect("there is a level above the floor");
            let child = level.next_child;
            level.next_child += 1;
            if child == level.children {
                self.ascend();
            } else {
                self.tree.enter(child);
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
        match self.tree.shortcut(self.worker, &mut self.profile, depth) {
            Some(ending) => ending?,
            None => match self.tree.open() {
                Node::Branch(children) => {
                    self.levels.push(Level { next_child: 0, children, share: 0.0 });
                    return Ok(());
                }
                Node::Solution => self.worker.found(|| self.tree.solution())?,
                Node::Dead => {}
            },
        }
        self.tree.leave();
        Ok(())
    }

    /// Closes and leaves the deepest branch.
    fn ascend(&mut self) {
        self.levels.pop();
        self.tree.close();
        if !self.levels.is_empty() {
            self.tree.leave();
        }
    }
}
