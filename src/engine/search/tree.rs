//! A search tree, as `backtrack`, `dlx` and `bitset` show it to whoever walks it.

use super::tickets::Worker;
use crate::{
    base::budget::Flow,
    model::{Choice, Solution},
    problem::cover::{ItemId, OptionId},
};

/// What a search finds at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    /// No solution lies below.
    Dead,
    Solution,
    /// The number of children, which is at least one.
    Branch(u32),
}

/// What an engine's own tables say at a node that is not yet open, for a page that shows them.
pub(crate) enum Glimpse {
    Nothing,
    /// The item that is picked, and the options that are still in the matrix.
    Links {
        best: Option<ItemId>,
        options: Vec<OptionId>,
        /// The usable items of a packing, if they are too few for the counter, which is then `best`.
        shortfall: Option<Vec<ItemId>>,
    },
    /// The sites that the backtracker decides next, and the choices that it may still make.
    Sites {
        next: Vec<Choice>,
        available: Vec<Choice>,
    },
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

    /// Shows `visit` the *moves* that entering the cursor has made. A move is an option or a piece, by a small number.
    fn last_moves(&self, _visit: &mut dyn FnMut(usize)) {
        unreachable!("only an engine that shows its tree is asked for frequencies in this way")
    }

    /// The choices that a move stands for.
    fn choices_of(&self, _move: usize) -> Solution {
        unreachable!("it has shown no move")
    }

    /// How many times each solution below the cursor counts. It is settled by the child of the root.
    fn weight(&self) -> u64 {
        1
    }

    /// Roughly what a node costs, besides its `effort` and its shortcuts.
    fn seconds_per_node(&self) -> f64;

    /// The work so far that differs from node to node, in looks at an item.
    fn effort(&self) -> u64 {
        0
    }

    /// If the last child of the branch just opened chooses nothing, and so is unlike the others: a
    /// guess at its fraction of the branch.
    fn skipping_fraction(&self, _children: u32) -> Option<f64> {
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
pub(crate) struct Profile(pub Vec<u64>);

impl Profile {
    #[inline]
    pub fn add(&mut self, depth: usize, nodes: u64) {
        let Self(nodes_by_depth) = self;
        if depth >= nodes_by_depth.len() {
            nodes_by_depth.resize(depth + 1, 0);
        }
        nodes_by_depth[depth] += nodes;
    }
}
