//! What a kind of problem must say about itself. `docs/architecture.md` shows how to add one.

use std::{any::Any, fmt::Debug, iter::Sum};

use super::{Choice, Goal, Model, Pieces, Size, Solution};
use crate::base::{
    budget::{Budget, Flow},
    index::Lists,
};

/// A permutation of the choices that keeps the constraints, by its family's number for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(pub usize);

impl Symmetry {
    pub const IDENTITY: Self = Self(0);
}

/// What a problem does with its symmetries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SymmetryUse {
    None,
    /// Solutions that a symmetry takes to each other count as one.
    Classes,
    /// Only the solutions that this one leaves unchanged are wanted.
    Invariant(Symmetry),
}

/// What a model is wanted for. A cross-check is only worth its independence, so a family with any
/// geometry has separate code for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lowering {
    Matrix,
    Formula,
    /// One block of conflicts, and one of single choices that must be made. It is only asked of a
    /// problem that [has nothing else](Family::has_only_conflicts).
    Conflicts,
}

/// Roughly how large a problem's models are, for engines to reckon their costs from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub choices: f64,
    /// The sets of a model for a matrix, and their members in all.
    pub sets: f64,
    pub members: f64,
    /// The ordered pairs of choices that constrain each other.
    pub pairs: f64,
}

impl Sum for Extent {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            choices: a.choices + b.choices,
            sets: a.sets + b.sets,
            members: a.members + b.members,
            pairs: a.pairs + b.pairs,
        })
    }
}

/// One problem of some family.
pub(crate) trait Family: Any + Debug + Send + Sync {
    // The choices.

    /// Every choice has a number below this.
    fn number_limit(&self) -> u64;

    /// How many kinds of choice there are. Each kind has the same numbers.
    fn kinds(&self) -> usize {
        1
    }

    /// Whether a number below the limit is that of a choice.
    fn is_choice(&self, choice: Choice) -> bool;

    fn extent(&self) -> Extent;

    // The constraints.

    /// Judges a set of choices straight from the definition, apart from its size and its symmetry.
    fn judge(&self, solution: &Solution) -> Result<(), String>;

    /// A model of the solutions of every size.
    fn lower(&self, lowering: Lowering, budget: &Budget) -> Flow<Model<'_>>;

    /// Whether the only constraints are that pairs conflict, and that some choices must be made.
    fn has_only_conflicts(&self) -> bool {
        false
    }

    /// Whether there is one kind, and a model for a formula has no [`Either`](super::Kind::Either).
    fn is_linear(&self) -> bool {
        true
    }

    /// Whether each choice fills some cells, each of which is filled once, and there are no colours.
    fn is_filling(&self) -> bool {
        false
    }

    /// Whether there are only conflicts, and each is between two sides.
    fn has_two_sides(&self, _: &Budget) -> Flow<bool> {
        Ok(false)
    }

    /// The same problem without the choices that its forced ones rule out, if it has any. The other
    /// choices keep their numbers, and the group stays as it is.
    fn shed(&self, _: &Budget) -> Flow<Option<Box<dyn Family>>> {
        Ok(None)
    }

    /// Calls `join` with pairs of choices, enough to connect all that constrain each other. Stored
    /// jobs name the parts that this gives, so they never change. A problem that has several kinds
    /// is not asked.
    fn connect(&self, join: &mut dyn FnMut(Choice, Choice), budget: &Budget) -> Flow;

    /// A problem for each list of choices, which nothing connects to any other list. It has those
    /// choices alone, in the same order but perhaps with other numbers. `None` declines to split.
    fn split(&self, parts: &Lists<Choice>, budget: &Budget) -> Flow<Option<Vec<Box<dyn Family>>>>;

    // The question, and the group.

    /// The size of the solutions that are asked for.
    fn wanted(&self) -> Pieces {
        Pieces::Any
    }

    fn symmetry_use(&self) -> SymmetryUse {
        SymmetryUse::None
    }

    /// The identity comes first.
    fn group(&self) -> Vec<Symmetry> {
        vec![Symmetry::IDENTITY]
    }

    /// A group for a search to save work by, whatever is asked. Its symmetries each keep a choice's kind.
    fn every_symmetry(&self) -> Vec<Symmetry> {
        vec![Symmetry::IDENTITY]
    }

    fn image(&self, _: Symmetry, choice: Choice) -> Choice {
        choice
    }

    // What is known without a search.

    /// Bounds on the size of every solution.
    fn size_bounds(&self, budget: &Budget) -> Flow<Size>;

    /// Some of these `sizes`, which have a solution if any of them has.
    fn telling_sizes(&self, sizes: Size) -> Size {
        sizes
    }

    /// Whether there is plainly no solution.
    fn is_unsolvable(&self) -> bool;

    /// Why there is no solution, if an argument shows that and has been checked against two lowerings.
    fn obstacle(&self, _: &Budget) -> Flow<Option<String>> {
        Ok(None)
    }

    /// A solution to start from on the way to an optimum, unless the problem is plainly unsolvable.
    fn quick_solution(&self, _: Goal, _: &Budget) -> Flow<Option<Solution>> {
        Ok(None)
    }

    /// Whether a SAT solver is known to be good at such a problem.
    fn suits_a_solver(&self) -> bool {
        self.has_only_conflicts()
    }

    /// Whether any search is known to be over before a second one could be set up.
    fn suits_a_short_search(&self) -> bool {
        false
    }

    /// Where a choice lies in a plane, so that a sweep can go across that.
    fn position(&self, choice: Choice) -> (i64, i64) {
        (choice.0 as i64, 0)
    }

    // Words.

    /// The problem in a few words, as if it asked for this size.
    fn describe(&self, wanted: Pieces) -> String;

    fn name_of(&self, choice: Choice) -> String;

    /// A solution on one line.
    fn line_of(&self, solution: &Solution) -> String;
}

impl dyn Family {
    /// In ascending order.
    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        let numbers = || (0..self.number_limit()).map(Choice).filter(|&it| self.is_choice(it));
        (0..self.kinds()).flat_map(move |kind| numbers().map(move |it| it.of_kind(kind)))
    }

    pub fn has_choice(&self, choice: Choice) -> bool {
        choice.kind() < self.kinds()
            && (choice.index() as u64) < self.number_limit()
            && self.is_choice(choice)
    }

    pub fn uses_symmetry(&self) -> bool {
        self.symmetry_use() != SymmetryUse::None
    }

    pub fn image_of(&self, symmetry: Symmetry, solution: &Solution) -> Solution {
        solution.choices().iter().map(|&choice| self.image(symmetry, choice)).collect()
    }

    /// The problem itself, for a specialist in its family.
    pub fn as_a<F: Family>(&self) -> Option<&F> {
        (self as &dyn Any).downcast_ref()
    }
}
