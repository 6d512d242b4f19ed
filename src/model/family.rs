//! What a family of problems must say about itself. `docs/architecture.md` shows how to add one.
//!
//! [`Family`] is all that is needed for every general engine to answer every question. What a family can do
//! beyond that, to make the answers come sooner, is in the small traits that [`Capabilities`] lists.

use std::{any::Any, fmt::Debug, iter::Sum};

use super::{Choice, Goal, Model, Pieces, Size, Solution, Symmetry, SymmetryUse};
use crate::base::{
    budget::{Budget, Flow},
    index::Lists,
};

/// One problem of some family.
pub(crate) trait Family: Words + Any + Debug + Send + Sync {
    /// Every choice has a number below this limit.
    fn number_limit(&self) -> u64;

    /// How many kinds of choice there are. Each kind has the same numbers.
    fn kinds(&self) -> usize {
        1
    }

    /// Whether a number below the limit is that of a choice.
    fn is_choice(&self, choice: Choice) -> bool;

    /// Judges a set of choices straight from the definition, apart from its size and its symmetry.
    fn judge(&self, solution: &Solution) -> Result<(), String>;

    /// A model of the solutions of every size. Engines get it through `lower`, which records the lowering.
    fn build_model(&self, lowering: Lowering, budget: &Budget) -> Flow<Model<'_>>;

    /// Roughly how large that model is, without making it.
    fn extent(&self) -> Extent;

    /// Bounds on the size of every solution.
    fn size_bounds(&self, budget: &Budget) -> Flow<Size>;

    /// The size of the solutions that are asked for.
    fn wanted(&self) -> Pieces {
        Pieces::Any
    }

    fn properties(&self) -> Properties {
        Properties::default()
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities::default()
    }
}

/// How a problem and its solutions are written for people.
pub(crate) trait Words {
    /// The problem in a few words, as if it asked for the `wanted` size.
    fn describe(&self, wanted: Pieces) -> String;

    fn name_of(&self, choice: Choice) -> String;

    /// A solution on one line.
    fn line_of(&self, solution: &Solution) -> String;
}

/// What a model is wanted for. A cross-check is only worth its independence, so a family with any
/// geometry has separate code for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lowering {
    Matrix,
    Formula,
    /// One block of conflicts, and one of single choices that must be made. It is only asked of a
    /// problem that [has nothing else](Properties::has_only_conflicts).
    Conflicts,
}

impl Lowering {
    const ALL: [Self; 3] = [Self::Matrix, Self::Formula, Self::Conflicts];

    /// Notes that the run with this budget relies on the lowering's code. Every way into that code calls this.
    pub fn record(self, budget: &Budget) {
        budget.marks.insert(self as u32);
    }

    pub fn recorded(budget: &Budget) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&lowering| budget.marks.contains(lowering as u32))
    }
}

/// Facts about a problem that take no work to state. The default, with each one false, is right for a problem
/// of one kind whose constraints are bounds on sums.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Properties {
    /// The only constraints are that pairs conflict, and that some choices must be made.
    pub has_only_conflicts: bool,
    /// There are several kinds, or a model for a formula has an [`Either`](super::Constraint::Either).
    pub is_nonlinear: bool,
    /// A piece ends a ride, so that attacks depend on the placement. The models then have auxiliary choices.
    pub has_blocking: bool,
    /// A hint: a SAT solver is known to be good at such a problem.
    pub suits_sat: bool,
    /// A hint: any search is over before a second one could be set up.
    pub is_quick_to_search: bool,
}

/// Roughly how large a problem's models are, for engines to estimate their costs from.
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
    fn sum<I: Iterator<Item = Self>>(extents: I) -> Self {
        extents.fold(Self::default(), |total, more| Self {
            choices: total.choices + more.choices,
            sets: total.sets + more.sets,
            members: total.members + more.members,
            pairs: total.pairs + more.pairs,
        })
    }
}

/// What a family can do beyond [`Family`]. It sets the field of each trait that it implements to itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Capabilities<'a> {
    pub symmetric: Option<&'a dyn Symmetric>,
    pub divisible: Option<&'a dyn Divisible>,
    pub presolve: Option<&'a dyn Presolve>,
    pub planar: Option<&'a dyn Planar>,
    pub framed: Option<&'a dyn Framed>,
}

/// A problem that has a group of symmetries.
pub(crate) trait Symmetric {
    fn symmetry_use(&self) -> SymmetryUse;

    /// The group whose orbits are the classes of solutions. The identity comes first.
    fn group(&self) -> Vec<Symmetry>;

    /// A group for a search to save work by, whatever is asked. Its symmetries each keep a choice's kind.
    fn every_symmetry(&self) -> Vec<Symmetry>;

    fn image(&self, symmetry: Symmetry, choice: Choice) -> Choice;
}

/// A problem that may fall into independent parts.
pub(crate) trait Divisible {
    /// Calls `join` with pairs of choices, enough to connect all that constrain each other. Stored
    /// jobs name the connected components, so those never change. A problem that has several kinds
    /// is not asked.
    fn connect(&self, join: &mut dyn FnMut(Choice, Choice), budget: &Budget) -> Flow;

    /// A problem for each list of choices, which nothing connects to any other list. It has those
    /// choices alone, in the same order but perhaps with other numbers. `None` declines to split.
    fn split(&self, parts: &Lists<Choice>, budget: &Budget) -> Flow<Option<Vec<Box<dyn Family>>>>;
}

/// What is known of a problem without a search. Each method defaults to knowing nothing.
pub(crate) trait Presolve {
    /// Whether there is plainly no solution.
    fn is_unsolvable(&self) -> bool {
        false
    }

    /// Why there is no solution, if an argument shows that and has been checked against two lowerings.
    fn obstacle(&self, _: &Budget) -> Flow<Option<String>> {
        Ok(None)
    }

    /// The same problem without the choices that its forced ones rule out, if it has any. The other
    /// choices keep their numbers, and the group stays as it is.
    fn propagate_forced(&self, _: &Budget) -> Flow<Option<Box<dyn Family>>> {
        Ok(None)
    }

    /// A solution to start from on the way to an optimum, unless the problem is plainly unsolvable.
    fn quick_solution(&self, _: Goal, _: &Budget) -> Flow<Option<Solution>> {
        Ok(None)
    }

    /// A range within `sizes` that has a solution if `sizes` has one.
    fn sizes_to_try(&self, sizes: Size) -> Size {
        sizes
    }
}

/// A problem whose choices lie in a plane, so that a sweep or a formula can take them in a good order.
pub(crate) trait Planar {
    /// Adds the squares of a choice to a list, in reading order.
    fn add_squares(&self, choice: Choice, squares: &mut Vec<Position>);
}

/// A problem that is another one, its *frame*, with some choices made. Whatever is built for the frame serves all the
/// problems that have it.
pub(crate) trait Framed {
    fn frame(&self) -> Box<dyn Family>;

    /// Whether this problem has a `frame` that some problem has given.
    fn has_frame(&self, frame: &dyn Family) -> bool;

    /// The problem's solutions are those of the frame that have these choices.
    fn given(&self) -> Solution;
}

/// A row and a column.
pub(crate) type Position = (i64, i64);

impl dyn Family {
    /// In ascending order.
    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        let of_kind = move |kind| {
            let numbers = (0..self.number_limit()).map(Choice);
            numbers.filter(|&number| self.is_choice(number)).map(move |number| number.of_kind(kind))
        };
        (0..self.kinds()).flat_map(of_kind)
    }

    pub fn has_choice(&self, choice: Choice) -> bool {
        choice.kind() < self.kinds()
            && (choice.index() as u64) < self.number_limit()
            && self.is_choice(choice)
    }

    /// A model of the solutions of every size, which the run relies on from now on.
    pub fn lower(&self, lowering: Lowering, budget: &Budget) -> Flow<Model<'_>> {
        lowering.record(budget);
        self.build_model(lowering, budget)
    }

    pub fn has_only_conflicts(&self) -> bool {
        self.properties().has_only_conflicts
    }

    /// The problem itself, for a specialist in its family.
    pub fn as_a<F: Family>(&self) -> Option<&F> {
        (self as &dyn Any).downcast_ref()
    }
}

/// The questions to a capability that have a trivial answer if the family lacks it.
impl dyn Family {
    fn symmetric(&self) -> Option<&dyn Symmetric> {
        self.capabilities().symmetric
    }

    pub fn symmetry_use(&self) -> SymmetryUse {
        self.symmetric().map_or(SymmetryUse::None, Symmetric::symmetry_use)
    }

    pub fn uses_symmetry(&self) -> bool {
        self.symmetry_use() != SymmetryUse::None
    }

    pub fn group(&self) -> Vec<Symmetry> {
        self.symmetric().map_or_else(|| vec![Symmetry::IDENTITY], Symmetric::group)
    }

    pub fn every_symmetry(&self) -> Vec<Symmetry> {
        self.symmetric().map_or_else(|| vec![Symmetry::IDENTITY], Symmetric::every_symmetry)
    }

    pub fn image(&self, symmetry: Symmetry, choice: Choice) -> Choice {
        self.symmetric().map_or(choice, |problem| problem.image(symmetry, choice))
    }

    pub fn image_of(&self, symmetry: Symmetry, solution: &Solution) -> Solution {
        match self.symmetric() {
            Some(problem) => {
                solution.choices().iter().map(|&choice| problem.image(symmetry, choice)).collect()
            }
            None => solution.clone(),
        }
    }

    /// A choice's first square. Choices that lie in no plane lie on a line, in the order of their numbers.
    pub fn position(&self, choice: Choice) -> Position {
        let Some(planar) = self.capabilities().planar else { return (choice.0 as i64, 0) };
        let mut squares = Vec::new();
        planar.add_squares(choice, &mut squares);
        squares[0]
    }

    pub fn presolve(&self) -> &dyn Presolve {
        struct NothingKnown;
        impl Presolve for NothingKnown {}
        self.capabilities().presolve.unwrap_or(&NothingKnown)
    }
}
