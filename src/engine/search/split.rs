//! Cuts a search into leaves where the engine itself would branch, so that searching the leaves
//! one by one is about as much work as searching the whole.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::tree::{Node, Tree};
use crate::{
    base::budget::{Budget, Flow},
    model::Choice,
};

/// Roughly what a leaf takes while it waits to be split.
const BYTES_PER_LEAF: u64 = 200;

/// An inner node of a binary tree. The solutions that have the choice are below the node `taken`, and the others below
/// the next.
#[derive(Clone, Copy)]
pub(crate) struct Split {
    pub choice: Choice,
    pub taken: usize,
}

/// Binary trees of choices. The counts of their leaves, each times its weight, add up to the count times the `divisor`.
#[derive(Default)]
pub(crate) struct Division {
    /// A leaf is `None`.
    pub nodes: Vec<Option<Split>>,
    pub roots: Vec<usize>,
    /// The weight of all the leaves below some nodes. Any other leaf is left out, since a symmetry repeats it.
    pub weights: FxHashMap<usize, u64>,
    pub divisor: u32,
}

/// A leaf, as a part of the engine's tree: the children of one node, from `first` on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Leaf {
    /// Its likely part of the work, as the bits of a float, which have the same order.
    size_bits: u64,
    /// Its place in the binary tree.
    node: usize,
    /// The children that lead to the engine's node.
    path: Vec<u32>,
    first: u32,
}

impl Leaf {
    pub fn new(node: usize, path: Vec<u32>, size: f64) -> Self {
        Self { size_bits: size.to_bits(), node, path, first: 0 }
    }
}

impl Division {
    /// One leaf, which has every solution.
    pub fn whole() -> Self {
        Self {
            nodes: vec![None],
            roots: vec![0],
            weights: FxHashMap::from_iter([(0, 1)]),
            divisor: 1,
        }
    }

    /// Up to this number of `leaves` of an engine's tree.
    pub fn of(tree: &mut dyn Tree, leaves: usize, budget: &Budget) -> Flow<Self> {
        let mut division = Self::whole();
        division.extend(tree, vec![Leaf::new(0, Vec::new(), 1.0)], leaves, budget)?;
        Ok(division)
    }

    /// Adds a tree of one leaf, and returns its node.
    pub fn add_tree(&mut self) -> usize {
        self.roots.push(self.nodes.len());
        self.nodes.push(None);
        self.nodes.len() - 1
    }

    /// Splits a leaf by a choice, and returns the child that takes it.
    pub fn branch(&mut self, leaf: usize, choice: Choice) -> usize {
        let taken = self.nodes.len();
        self.nodes[leaf] = Some(Split { choice, taken });
        self.nodes.extend([None, None]);
        taken
    }

    /// Keeps splitting the largest leaf that comes from the `starts`, until their number is that of `leaves` or none
    /// can be split.
    pub fn extend(
        &mut self,
        tree: &mut dyn Tree,
        starts: Vec<Leaf>,
        leaves: usize,
        budget: &Budget,
    ) -> Flow {
        budget.require_memory("the plan", BYTES_PER_LEAF * leaves as u64)?;
        let mut count = starts.len();
        let mut waiting = BinaryHeap::from(starts);
        while count < leaves
            && let Some(mut leaf) = waiting.pop()
        {
            let Some((choice, fraction)) = next_choice(tree, &mut leaf, budget)? else { continue };
            let Leaf { size_bits, node, path, first } = leaf;
            let size = f64::from_bits(size_bits);
            let taken = self.branch(node, choice);
            waiting.push(Leaf::new(taken, [&path[..], &[first]].concat(), size * fraction));
            waiting.push(Leaf {
                first: first + 1,
                ..Leaf::new(taken + 1, path, size * (1.0 - fraction))
            });
            count += 1;
        }
        Ok(())
    }
}

/// The choice that a leaf's first child makes, and that child's fraction of the leaf. A leaf that has
/// only one child left moves down into it.
fn next_choice(
    tree: &mut dyn Tree,
    leaf: &mut Leaf,
    budget: &Budget,
) -> Flow<Option<(Choice, f64)>> {
    for &child in &leaf.path {
        budget.check()?;
        tree.open();
        tree.enter(child);
    }

    let mut found = None;
    while let Node::Branch(children) = tree.open() {
        budget.check()?;
        if leaf.first + 1 == children {
            tree.enter(leaf.first);
            leaf.path.push(std::mem::take(&mut leaf.first));
            continue;
        }
        let last_fraction = tree.skipping_fraction(children).unwrap_or(1.0 / f64::from(children));
        let other_fraction = (1.0 - last_fraction) / f64::from(children - 1);
        let leaf_fraction = 1.0 - other_fraction * f64::from(leaf.first);

        let before = tree.solution();
        tree.enter(leaf.first);
        let choice = tree.solution().choices().iter().copied().find(|&choice| !before.has(choice));
        found = choice.map(|choice| (choice, other_fraction / leaf_fraction));
        tree.leave();
        tree.close();
        break;
    }

    for _ in &leaf.path {
        tree.leave();
        tree.close();
    }
    Ok(found)
}
