//! Estimates how much of a search tree a walk has finished, and what that has cost.
//!
//! The root is the whole, and a node divides its *fraction* of the whole among its children. Each leaf finishes
//! its own fraction, so the finished fractions add up to 1 exactly when the walk ends.

use super::{
    meter::Work,
    tree::{Node, Tree},
};
use crate::engine::tuning::SECONDS_PER_ITEM;

/// A branch below this fraction of what its ticket has finished is taken to have children of equal size.
const NEGLIGIBLE_BRANCH: f64 = 1e-3;

/// How an open branch divides its fraction. The last child may choose nothing, and so be unlike the others.
#[derive(Clone, Copy)]
struct ChildFractions {
    each_other: f64,
    last: f64,
}

pub(crate) struct Gauge {
    seconds_per_node: f64,
    /// One for each open branch, from the root down.
    fractions: Vec<ChildFractions>,
    /// The fraction that the current ticket has finished.
    finished: f64,
    /// The tree's effort at the last node.
    effort: u64,
}

impl Gauge {
    pub fn new(tree: &impl Tree) -> Self {
        Self {
            seconds_per_node: tree.seconds_per_node(),
            fractions: Vec::new(),
            finished: 0.0,
            effort: 0,
        }
    }

    /// Forgets all that depends on which tickets this thread has had.
    pub fn start_afresh(&mut self, tree: &impl Tree) {
        self.finished = 0.0;
        self.effort = tree.effort();
    }

    /// Does not count some effort that only this thread has made.
    pub fn leave_out(&mut self, effort: u64) {
        self.effort += effort;
    }

    /// The work of a `node` that has just been opened at some `depth`.
    #[inline]
    pub fn note(
        &mut self,
        tree: &impl Tree,
        node: Node,
        depth: usize,
        is_last_child: bool,
    ) -> Work {
        self.fractions.truncate(depth);
        let fraction = match self.fractions.last() {
            None => 1.0,
            Some(parent) if is_last_child => parent.last,
            Some(parent) => parent.each_other,
        };
        let effort = tree.effort() - std::mem::replace(&mut self.effort, tree.effort());
        let seconds = self.seconds_per_node + SECONDS_PER_ITEM * effort as f64;

        let Node::Branch(children) = node else {
            self.finished += fraction;
            return Work { seconds, finished: fraction };
        };

        // Arithmetic on numbers that have underflowed is very slow.
        let fraction = fraction.max(1e-200);
        let matters = children > 1 && fraction > NEGLIGIBLE_BRANCH * self.finished;
        let skipping = if matters { tree.skipping_fraction(children) } else { None };
        self.fractions.push(match skipping {
            Some(last) => ChildFractions {
                each_other: fraction * (1.0 - last) / f64::from(children - 1),
                last: fraction * last,
            },
            None => {
                let even = fraction / f64::from(children);
                ChildFractions { each_other: even, last: even }
            }
        });
        Work { seconds, finished: 0.0 }
    }
}
