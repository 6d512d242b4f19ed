//! The list of the families, for whatever must tell them apart: stored formats and pictures.
//!
//! Everything else takes [`Instance::family`], and so works for a new family as it is.

use std::ops::Deref;

use itertools::Itertools;

use crate::{
    base::error::{Error, Result, quoted},
    model::{Case, Family, Solution},
    problem::{
        board::{Board, Placement, Problem, SymmetryMode, Turn},
        cover::{Cover, Selection},
        graph::{Graph, Vertices},
        sudoku::Sudoku,
        tiling::{Mosaic, Tiling},
    },
};

/// A [`Problem`], a [`Graph`], a [`Tiling`], a [`Sudoku`] or a [`Cover`], or a pointer to one. No other
/// crate can implement this.
pub trait Solvable: Sealed<Self::Solution> {
    /// [`Placement`], [`Vertices`], [`Mosaic`], [`Sudoku`] or [`Selection`].
    type Solution;
}

/// The half of [`Solvable`] that users cannot name.
pub trait Sealed<S> {
    /// The problem, as a reference that tells its family.
    #[doc(hidden)]
    fn instance(&self) -> Instance<'_>;

    /// Refuses a problem that has two likely meanings. An [`Instance`] was settled when it was read or stored.
    #[doc(hidden)]
    fn require_settled(&self) -> Result<()> {
        Ok(())
    }

    /// Converts a solution to the type that users know. The `instance` must be of the implementing family.
    #[doc(hidden)]
    fn typed_solution(instance: Instance, solution: Solution) -> S;
}

/// A borrowed problem of any family. [`AnyProblem`] is the owned form.
#[derive(Clone, Copy, Debug)]
pub enum Instance<'a> {
    Board(&'a Problem),
    Graph(&'a Graph),
    Tiling(&'a Tiling),
    Sudoku(&'a Sudoku),
    Cover(&'a Cover),
}

/// A problem of any family.
#[derive(Clone, Debug)]
pub enum AnyProblem {
    /// Pieces on a board.
    Board(Problem),
    /// Pieces on a graph.
    Graph(Graph),
    /// Tiles on a board.
    Tiling(Tiling),
    /// A Sudoku.
    Sudoku(Sudoku),
    /// An exact cover.
    Cover(Cover),
}

impl AnyProblem {
    pub(crate) fn as_instance(&self) -> Instance<'_> {
        match self {
            Self::Board(problem) => Instance::Board(problem),
            Self::Graph(graph) => Instance::Graph(graph),
            Self::Tiling(tiling) => Instance::Tiling(tiling),
            Self::Sudoku(sudoku) => Instance::Sudoku(sudoku),
            Self::Cover(cover) => Instance::Cover(cover),
        }
    }
}

impl<'a> Instance<'a> {
    pub(crate) fn family(self) -> &'a dyn Family {
        match self {
            Self::Board(problem) => problem,
            Self::Graph(graph) => graph,
            Self::Tiling(tiling) => tiling,
            Self::Sudoku(sudoku) => sudoku,
            Self::Cover(cover) => cover,
        }
    }

    pub(crate) fn owned(self) -> AnyProblem {
        match self {
            Self::Board(problem) => AnyProblem::Board(problem.clone()),
            Self::Graph(graph) => AnyProblem::Graph(graph.clone()),
            Self::Tiling(tiling) => AnyProblem::Tiling(tiling.clone()),
            Self::Sudoku(sudoku) => AnyProblem::Sudoku(sudoku.clone()),
            Self::Cover(cover) => AnyProblem::Cover(cover.clone()),
        }
    }

    /// The problem, if it is one of pieces on a board.
    pub(crate) fn as_board_problem(self) -> Option<&'a Problem> {
        self.family().as_a()
    }

    pub(crate) fn board(self) -> Option<&'a Board> {
        match self {
            Self::Board(problem) => Some(problem.board()),
            Self::Tiling(tiling) => Some(&tiling.board),
            Self::Graph(_) | Self::Sudoku(_) | Self::Cover(_) => None,
        }
    }

    /// What the problem does with its symmetries. Only the families that have a board have any.
    pub(crate) fn symmetry(self) -> SymmetryMode {
        match self {
            Self::Board(problem) => problem.symmetry,
            Self::Tiling(tiling) => tiling.symmetry,
            Self::Graph(_) | Self::Sudoku(_) | Self::Cover(_) => SymmetryMode::None,
        }
    }

    /// Whether the first version of each stored format can state the problem, apart from any use of symmetry.
    pub(crate) fn is_basic(self) -> bool {
        match self {
            Self::Board(problem) => problem.basic_rule().is_some(),
            Self::Graph(_) | Self::Tiling(_) | Self::Sudoku(_) => false,
            Self::Cover(_) => true,
        }
    }

    /// Whether it takes certificate format 7 or 8, or job format 4, to state the problem.
    pub(crate) fn is_extended(self) -> bool {
        match self {
            Self::Board(problem) => problem.has_blocking(),
            Self::Tiling(tiling) => tiling.is_extended(),
            Self::Sudoku(sudoku) => sudoku.is_extended(),
            Self::Graph(_) | Self::Cover(_) => false,
        }
    }

    /// Whether the first version of each stored format can state the problem and also its use of symmetry.
    pub(crate) fn has_basic_symmetry(self) -> bool {
        let symmetry = self.symmetry();
        self.is_basic()
            && !symmetry.has_shifts()
            && symmetry.invariant().is_none_or(Turn::is_rotation)
    }

    /// Refuses to optimise an invariant problem. An optimum is taken over all solutions, and a user would expect the
    /// best of the invariant ones.
    pub(crate) fn require_no_invariant(self) -> Result<()> {
        if self.symmetry().invariant().is_none() {
            return Ok(());
        }
        let why = "an optimum is taken over all solutions, and not only the invariant ones; leave the turn out, or \
                   see which sizes have an invariant solution by counting by size";
        Err(Error::Invalid(why.into()))
    }

    /// Why there is no solution, if a look at the problem shows that.
    pub(crate) fn plain_obstacle(self) -> Option<String> {
        const MOST_NAMED: usize = 10;
        match self {
            Self::Board(problem) => problem.clash().map(|(first, second)| {
                format!("the placed pieces at {first} and at {second} attack each other")
            }),
            Self::Sudoku(sudoku) => sudoku.clash(),
            Self::Cover(cover) => {
                let stranded = cover.uncoverable_items();
                let names = stranded.iter().take(MOST_NAMED).map(|item| quoted(item)).join(", ");
                let more = if stranded.len() > MOST_NAMED { " and more" } else { "" };
                (!stranded.is_empty()).then(|| format!("no option covers {names}{more}"))
            }
            Self::Graph(_) | Self::Tiling(_) => None,
        }
    }

    /// What the problem asks for, with any size standing in for an optimum.
    pub(crate) fn case(self) -> Case<'a> {
        Case::asked(self.family())
    }
}

impl Solvable for Problem {
    type Solution = Placement;
}

impl Sealed<Placement> for Problem {
    fn instance(&self) -> Instance<'_> {
        Instance::Board(self)
    }

    fn require_settled(&self) -> Result<()> {
        self.require_blocking_stated()
    }

    fn typed_solution(instance: Instance, solution: Solution) -> Placement {
        Placement::of(&solution, instance.board().expect("the instance is of this family"))
    }
}

impl Solvable for Graph {
    type Solution = Vertices;
}

impl Sealed<Vertices> for Graph {
    fn instance(&self) -> Instance<'_> {
        Instance::Graph(self)
    }

    fn typed_solution(_: Instance, solution: Solution) -> Vertices {
        Vertices(solution)
    }
}

impl Solvable for Tiling {
    type Solution = Mosaic;
}

impl Sealed<Mosaic> for Tiling {
    fn instance(&self) -> Instance<'_> {
        Instance::Tiling(self)
    }

    fn require_settled(&self) -> Result<()> {
        self.require_number_in_supply()
    }

    fn typed_solution(instance: Instance, solution: Solution) -> Mosaic {
        Mosaic::of(instance.family().as_a().expect("the instance is of this family"), &solution)
    }
}

impl Solvable for Sudoku {
    type Solution = Self;
}

impl Sealed<Self> for Sudoku {
    fn instance(&self) -> Instance<'_> {
        Instance::Sudoku(self)
    }

    fn typed_solution(instance: Instance, solution: Solution) -> Self {
        instance.family().as_a::<Self>().expect("the instance is of this family").filled(&solution)
    }
}

impl Solvable for Cover {
    type Solution = Selection;
}

impl Sealed<Selection> for Cover {
    fn instance(&self) -> Instance<'_> {
        Instance::Cover(self)
    }

    fn typed_solution(_: Instance, solution: Solution) -> Selection {
        Selection::of(&solution)
    }
}

impl Solvable for Instance<'_> {
    type Solution = Solution;
}

impl Sealed<Solution> for Instance<'_> {
    fn instance(&self) -> Instance<'_> {
        *self
    }

    fn typed_solution(_: Instance, solution: Solution) -> Solution {
        solution
    }
}

// With these impls, a solver takes a `&&Problem` or a `&Box<Problem>`, as a function of a `&Problem` would.
impl<P: Deref<Target: Solvable>> Solvable for P {
    type Solution = <P::Target as Solvable>::Solution;
}

impl<S, P: Deref<Target: Sealed<S>>> Sealed<S> for P {
    fn instance(&self) -> Instance<'_> {
        (**self).instance()
    }

    fn require_settled(&self) -> Result<()> {
        (**self).require_settled()
    }

    fn typed_solution(instance: Instance, solution: Solution) -> S {
        P::Target::typed_solution(instance, solution)
    }
}
