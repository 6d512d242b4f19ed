//! Records the start of a real engine's search.
//!
//! The recorder steers the engine's own tree, through the same calls as a search does. So the
//! engines hold no recording code, and a search that is not recorded pays nothing.

use crate::{
    budget::{Budget, Flow},
    engine::{
        Engine, Settings,
        tree::{Glimpse, Node, Tree},
    },
    model::{Case, Solution},
};

/// A longer search is cut after this many nodes.
pub(crate) const MOST_NODES: usize = 1100;

pub(crate) struct Visit {
    pub parent: Option<usize>,
    /// The choices that lead here.
    pub chosen: Solution,
    pub node: Node,
    /// What the engine's own tables said on arriving.
    pub glimpse: Glimpse,
}

/// The nodes of a search, in the order of their visits.
#[derive(Default)]
pub(crate) struct Trace {
    pub visits: Vec<Visit>,
    pub is_cut: bool,
}

impl Trace {
    pub fn record(engine: Engine, case: Case, settings: &Settings, budget: &Budget) -> Flow<Self> {
        let mut trace = Self::default();
        engine.explore(case, budget, settings, &mut |tree| trace.visit(tree, None, budget))?;
        Ok(trace)
    }

    /// The recursion is no deeper than the trace is long.
    fn visit(&mut self, tree: &mut dyn Tree, parent: Option<usize>, budget: &Budget) -> Flow {
        budget.check()?;
        let (own, chosen, glimpse) = (self.visits.len(), tree.solution(), tree.glimpse());
        let node = tree.open();
        self.visits.push(Visit { parent, chosen, node, glimpse });
        if let Node::Branch(children) = node {
            for child in 0..children {
                self.is_cut |= self.visits.len() == MOST_NODES;
                if !self.is_cut {
                    tree.enter(child);
                    self.visit(tree, Some(own), budget)?;
                    tree.leave();
                }
            }
            tree.close();
        }
        Ok(())
    }
}
