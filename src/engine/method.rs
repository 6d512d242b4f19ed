//! The trait that every engine implements, and what a call hands to it.

use num_bigint::BigUint;

use super::{Mission, SatCommand, tree};
use crate::{
    budget::{Budget, Flow},
    case::{BoardCase, Case, Solution},
    cnf::Amo,
    problem::{Placement, Problem},
    stats::Tally,
};

/// What is wanted of an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Count,
    List,
    FindOne,
    /// Unless the engine has a method of its own, it is asked to find ever better placements.
    Max,
    Min,
}

/// Why an engine does not take a task. It follows "the … engine".
pub(crate) type Misfit = &'static str;

/// Receives solutions in an order that does not depend on the number of threads.
pub(crate) type Visitor<'a> = dyn FnMut(Solution) -> Flow + 'a;

/// Moves about in a search tree as it likes, and leaves the cursor at the root.
pub(crate) type Explorer<'a> = dyn FnMut(&mut dyn tree::Tree) -> Flow + 'a;

/// Choices that change how an engine works, but never its answer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub amo: Amo,
    pub sat_command: Option<SatCommand>,
    /// A program that `sat` has count the models, where it would list them.
    pub model_counter: Option<SatCommand>,
    /// Use no processor features.
    pub portable: bool,
    /// Shrink every threshold, so that small problems take the paths of large ones. For tests.
    pub stress: bool,
}

/// What `auto` adds to a call, to learn whether it has picked the right engine.
#[derive(Clone, Copy, Default)]
pub(crate) enum Aid<'a> {
    #[default]
    None,
    /// An engine that searches a tree only scouts it.
    Scout(&'a Mission),
    /// `sweep` and `sat` keep telling this the least that they now expect to cost, in seconds
    /// reckoned from their work. It may call them off.
    Referee(&'a dyn Fn(f64) -> Flow),
}

impl Aid<'_> {
    pub fn expect(self, seconds: f64) -> Flow {
        if let Self::Referee(referee) = self { referee(seconds) } else { Ok(()) }
    }
}

/// One call of an engine.
pub(crate) struct Run<'a> {
    pub budget: &'a Budget,
    pub settings: &'a Settings,
    /// With no visitor, solutions are only counted.
    pub visitor: Option<&'a mut Visitor<'a>>,
    /// If set, an engine that searches a tree hands that tree over instead.
    pub explorer: Option<&'a mut Explorer<'a>>,
    pub aid: Aid<'a>,
    /// Kept up to date when the search stops early, so the count is a proved lower bound.
    pub tally: Tally,
}

impl<'a> Run<'a> {
    pub fn counting(budget: &'a Budget, settings: &'a Settings) -> Self {
        let (visitor, explorer, aid, tally) = Default::default();
        Self { budget, settings, visitor, explorer, aid, tally }
    }

    pub(super) fn absorb(&mut self, tally: Tally) {
        self.tally.solutions += tally.solutions;
        self.tally.stats.absorb(tally.stats);
    }
}

pub(crate) trait Method: Sync {
    /// Says what the engine cannot do, before it starts.
    fn fits(&self, case: Case, task: Task) -> Result<(), Misfit>;

    /// Counts or lists the solutions of a case that fits.
    fn search(&self, case: Case, run: &mut Run) -> Flow;

    /// The count for each number of pieces from 0, if the engine gets them all in one search.
    fn count_by_size(&self, _: BoardCase, _: &mut Run) -> Option<Flow<Vec<BigUint>>> {
        None
    }

    /// A best placement for [`Task::Max`] or [`Task::Min`], if the engine has a direct way to one.
    fn optimum(&self, _: &Problem, _: Task, _: &mut Run) -> Option<Flow<Option<Placement>>> {
        None
    }

    /// Whether the engine gains from having the independent parts of a board one at a time.
    fn splits(&self) -> bool {
        true
    }

    /// Whether the engine itself leans on the board's symmetry.
    fn uses_symmetry(&self) -> bool {
        false
    }
}
