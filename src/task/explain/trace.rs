//! Records the start of a real engine's search.
//!
//! The recorder steers the engine's own tree, through the same calls as a search does. So the
//! engines hold no recording code, and a search that is not recorded pays nothing.

use itertools::Itertools;

use super::{
    recording::{MoveId, NodeId},
    stage::Stage,
};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Branching, Engine, Settings,
        search::tree::{Glimpse, Node, Tree},
    },
    model::{Case, Choice, Size},
};

/// A longer search is cut after this many nodes.
const MOST_NODES: usize = 2500;

/// One node of the search tree.
pub(super) struct Visit {
    pub parent: Option<NodeId>,
    /// The moves that lead here, and the givens, in ascending order.
    pub chosen: Vec<MoveId>,
    /// The moves that may follow, in ascending order.
    pub available: Vec<MoveId>,
    pub node: Node,
    /// What the engine's own tables said on arriving.
    pub glimpse: Glimpse,
}

/// The nodes of a search, in the order of their visits.
pub(super) struct Trace<'a> {
    pub stage: Stage<'a>,
    pub engine: Engine,
    pub branching: Branching,
    pub visits: Vec<Visit>,
    /// Whether the search goes on after the last visit.
    pub is_cut: bool,
}

impl<'a> Trace<'a> {
    /// Records the search of an `engine`, which is `dlx` or `backtrack`.
    pub fn record(
        mut stage: Stage<'a>,
        case: Case,
        engine: Engine,
        settings: &Settings,
        budget: &Budget,
    ) -> Flow<Self> {
        if engine == Engine::Dlx {
            stage.put_givens_first();
        }
        // The links are those of the matrix alone, whose solutions name its helpers too.
        let cover = stage.matrix.cover.clone();
        let case = if engine == Engine::Dlx { Case::new(&cover, Size::ANY) } else { case };

        let mut trace = Self {
            stage,
            engine,
            branching: settings.branching,
            visits: Vec::new(),
            is_cut: false,
        };
        engine.explore(case, budget, settings, &mut |tree| trace.visit(tree, None, budget))?;
        if trace.visits.is_empty() {
            // The engine saw at once that no size is possible.
            trace.visits.push(Visit {
                parent: None,
                chosen: trace.stage.givens().collect(),
                available: Vec::new(),
                node: Node::Dead,
                glimpse: Glimpse::Nothing,
            });
        }
        Ok(trace)
    }

    /// The moves that lead to the tree's current node, and the givens, in ascending order.
    fn chosen(&self, tree: &dyn Tree) -> Vec<MoveId> {
        let move_of = |&choice: &Choice| match self.engine {
            Engine::Dlx => MoveId::new(choice.index()),
            _ => self.stage.move_of(choice),
        };
        let solution = tree.solution();
        let made = solution.choices().iter().map(move_of);
        made.chain(self.stage.givens()).sorted().dedup().collect()
    }

    /// Records the tree's current node and its subtree. The recursion is no deeper than the trace is long, and one more
    /// for each given.
    fn visit(&mut self, tree: &mut dyn Tree, parent: Option<NodeId>, budget: &Budget) -> Flow {
        budget.check()?;
        let index = NodeId::new(self.visits.len());
        let chosen = self.chosen(tree);
        let glimpse = tree.glimpse();
        let made = tree.solution().choices().len();
        let node = tree.open();

        let available = match &glimpse {
            _ if node == Node::Solution => Vec::new(),
            Glimpse::Links { options, .. } => options.iter().map(|&option| option.into()).collect(),
            Glimpse::Sites { available, .. } => {
                available.iter().map(|&choice| self.stage.move_of(choice)).collect()
            }
            Glimpse::Nothing => Vec::new(),
        };

        let is_new = |id: &MoveId| chosen.binary_search(id).is_err();
        let available = available.into_iter().filter(is_new).sorted().dedup().collect();
        self.visits.push(Visit { parent, chosen, available, node, glimpse });

        let Node::Branch(children) = node else { return Ok(()) };
        for child in 0..children {
            self.is_cut |= self.visits.len() == MOST_NODES;
            if self.is_cut {
                break;
            }
            tree.enter(child);
            // The givens stand from the start, so the move that makes one is no step of the story.
            let makes_given = children == 1
                && tree.solution().choices().len() > made
                && self.chosen(tree) == self.visits[index].chosen;
            if makes_given {
                self.visits.pop();
                self.visit(tree, parent, budget)?;
            } else {
                self.visit(tree, Some(index), budget)?;
            }
            tree.leave();
        }
        tree.close();
        Ok(())
    }
}
