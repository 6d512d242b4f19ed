//! The two kinds of problem, as one.

use crate::{
    case::{BoardCase, Case, Size, Solution},
    cover::{Cover, Selection},
    problem::{Board, Pieces, Placement, Problem, Symmetry},
};

/// A [`Problem`] or a [`Cover`]. No other crate can implement this.
pub trait Solvable: Sealed<Self::Solution> {
    /// [`Placement`] or [`Selection`].
    type Solution;
}

/// The half of [`Solvable`] that users cannot name.
pub trait Sealed<S> {
    #[doc(hidden)]
    fn instance(&self) -> Instance<'_>;

    /// Takes a solution of this instance out of its enum.
    #[doc(hidden)]
    fn unwrap(solution: Solution) -> S;
}

#[derive(Clone, Copy, Debug)]
pub enum Instance<'a> {
    Board(&'a Problem),
    Cover(&'a Cover),
}

pub(crate) enum OwnedInstance {
    Board(Problem),
    Cover(Cover),
}

impl OwnedInstance {
    pub fn borrowed(&self) -> Instance<'_> {
        match self {
            Self::Board(problem) => Instance::Board(problem),
            Self::Cover(cover) => Instance::Cover(cover),
        }
    }
}

impl<'a> Instance<'a> {
    pub(crate) fn problem(self) -> Option<&'a Problem> {
        match self {
            Self::Board(problem) => Some(problem),
            Self::Cover(_) => None,
        }
    }

    pub(crate) fn board(self) -> Option<&'a Board> {
        self.problem().map(Problem::board)
    }

    /// Whether it is a board whose placements are taken up to symmetry, or must be invariant.
    pub(crate) fn uses_symmetry(self) -> bool {
        self.problem().is_some_and(|it| it.is_up_to_symmetry() || it.invariant().is_some())
    }

    /// The case that engines would be handed, with any size standing in for an unknown optimum.
    pub(crate) fn rough_case(self) -> Case<'a> {
        match self {
            Self::Cover(cover) => Case::Cover(cover),
            Self::Board(problem) => Case::Board(case_of(
                problem,
                match problem.pieces() {
                    Pieces::Exactly(pieces) => Size::exactly(pieces),
                    _ => Size::ANY,
                },
            )),
        }
    }

    /// Judges a solution from the definition of the problem.
    pub(crate) fn check(self, solution: &Solution) -> Result<(), String> {
        match (self, solution) {
            (Self::Board(problem), Solution::Placement(placement)) => {
                problem.check(placement).map_err(|violation| violation.to_string())
            }
            (Self::Cover(cover), Solution::Selection(selection)) => cover.check(selection),
            _ => Err("it is a solution of another kind of problem".into()),
        }
    }
}

/// The placements of this size that have the invariance that the problem asks for.
pub(super) fn case_of(problem: &Problem, size: Size) -> BoardCase<'_> {
    let symmetry = problem.invariant().map_or(Symmetry::IDENTITY, Symmetry::from);
    BoardCase { symmetry, ..BoardCase::new(problem, size) }
}

impl Solvable for Problem {
    type Solution = Placement;
}

impl Sealed<Placement> for Problem {
    fn instance(&self) -> Instance<'_> {
        Instance::Board(self)
    }

    fn unwrap(solution: Solution) -> Placement {
        solution.into_placement()
    }
}

impl Solvable for Cover {
    type Solution = Selection;
}

impl Sealed<Selection> for Cover {
    fn instance(&self) -> Instance<'_> {
        Instance::Cover(self)
    }

    fn unwrap(solution: Solution) -> Selection {
        match solution {
            Solution::Selection(selection) => selection,
            Solution::Placement(_) => unreachable!("a cover has only selections"),
        }
    }
}

impl Solvable for Instance<'_> {
    type Solution = Solution;
}

impl Sealed<Solution> for Instance<'_> {
    fn instance(&self) -> Instance<'_> {
        *self
    }

    fn unwrap(solution: Solution) -> Solution {
        solution
    }
}
