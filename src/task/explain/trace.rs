//! Records the start of a real engine's search.
//!
//! The recorder steers the engine's own tree, through the same calls as a search does. So the
//! engines hold no recording code, and a search that is not recorded pays nothing.

use itertools::Itertools;

use super::stage::{MoveId, Stage};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Engine, Settings,
        search::tree::{Glimpse, Node, Tree},
    },
    model::{Case, Choice, Size},
};

/// A longer search is cut after this many nodes.
const MOST_NODES: usize = 2500;

pub(crate) struct Visit {
    pub parent: Option<usize>,
    /// The moves that lead here, and the givens, in ascending order.
    pub chosen: Vec<MoveId>,
    /// The moves that may follow, in ascending order.
    pub available: Vec<MoveId>,
    pub node: Node,
    /// What the engine's own tables said on arriving.
    pub glimpse: Glimpse,
}

/// The nodes of a search, in the order of their visits.
pub(crate) struct Trace<'a> {
    pub stage: Stage<'a>,
    pub engine: Engine,
    pub visits: Vec<Visit>,
    pub is_cut: bool,
}

impl<'a> Trace<'a> {
    /// The engine is `dlx` or `backtrack`.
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
        let mut trace = Self { stage, engine, visits: Vec::new(), is_cut: false };
        engine.explore(case, budget, settings, &mut |tree| trace.visit(tree, None, budget))?;
        if trace.visits.is_empty() {
            // The engine saw at once that no size is possible.
            let (chosen, available) = (trace.stage.givens().collect(), Vec::new());
            let (node, glimpse) = (Node::Dead, Glimpse::Nothing);
            trace.visits.push(Visit { parent: None, chosen, available, node, glimpse });
        }
        Ok(trace)
    }

    fn chosen(&self, tree: &dyn Tree) -> Vec<MoveId> {
        let move_of = |&choice: &Choice| match self.engine {
            Engine::Dlx => MoveId::new(choice.index()),
            _ => self.stage.move_of(choice),
        };
        tree.solution()
            .choices()
            .iter()
            .map(move_of)
            .chain(self.stage.givens())
            .sorted()
            .dedup()
            .collect()
    }

    /// The recursion is no deeper than the trace is long, and one more for each given.
    fn visit(&mut self, tree: &mut dyn Tree, parent: Option<usize>, budget: &Budget) -> Flow {
        budget.check()?;
        let (own, chosen, glimpse) = (self.visits.len(), self.chosen(tree), tree.glimpse());
        let (made, node) = (tree.solution().choices().len(), tree.open());
        let available = match &glimpse {
            _ if node == Node::Solution => Vec::new(),
            Glimpse::Links { options, .. } => options.iter().map(|&it| it.into()).collect(),
            Glimpse::Sites { available, .. } => {
                available.iter().map(|&it| self.stage.move_of(it)).collect()
            }
            Glimpse::Nothing => Vec::new(),
        };
        let is_new = |it: &MoveId| chosen.binary_search(it).is_err();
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
                && self.chosen(tree) == self.visits[own].chosen;
            self.visits.pop_if(|_| makes_given);
            self.visit(tree, if makes_given { parent } else { Some(own) }, budget)?;
            tree.leave();
        }
        tree.close();
        Ok(())
    }
}
