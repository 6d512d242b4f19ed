//! The list of the families, for whatever must tell them apart: stored formats and pictures.
//!
//! Everything else takes [`Instance::family`], and so works for a new family as it is.

use std::ops::Deref;

use crate::{
    board::{Board, Placement, Problem},
    cover::{Cover, Selection},
    model::{Case, Family, Solution},
};

/// A [`Problem`] or a [`Cover`], or a pointer to one. No other crate can implement this.
pub trait Solvable: Sealed<Self::Solution> {
    /// [`Placement`] or [`Selection`].
    type Solution;
}

/// The half of [`Solvable`] that users cannot name.
pub trait Sealed<S> {
    #[doc(hidden)]
    fn instance(&self) -> Instance<'_>;

    /// Gives a solution of an instance of this type the form that users know.
    #[doc(hidden)]
    fn unwrap(instance: Instance, solution: Solution) -> S;
}

#[derive(Clone, Copy, Debug)]
pub enum Instance<'a> {
    Board(&'a Problem),
    Cover(&'a Cover),
}

#[derive(Clone, Debug)]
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
    pub(crate) fn family(self) -> &'a dyn Family {
        match self {
            Self::Board(problem) => problem,
            Self::Cover(cover) => cover,
        }
    }

    pub(crate) fn owned(self) -> OwnedInstance {
        match self {
            Self::Board(problem) => OwnedInstance::Board(problem.clone()),
            Self::Cover(cover) => OwnedInstance::Cover(cover.clone()),
        }
    }

    pub(crate) fn problem(self) -> Option<&'a Problem> {
        self.family().as_a()
    }

    pub(crate) fn board(self) -> Option<&'a Board> {
        self.problem().map(Problem::board)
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

    fn unwrap(instance: Instance, solution: Solution) -> Placement {
        Placement::of(&solution, instance.board().expect("it is of this type"))
    }
}

impl Solvable for Cover {
    type Solution = Selection;
}

impl Sealed<Selection> for Cover {
    fn instance(&self) -> Instance<'_> {
        Instance::Cover(self)
    }

    fn unwrap(_: Instance, solution: Solution) -> Selection {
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

    fn unwrap(_: Instance, solution: Solution) -> Solution {
        solution
    }
}

// With these, `solver.max(&boxed)` compiles as it would if `max` took a `&Problem`.
impl<P: Deref<Target: Solvable>> Solvable for P {
    type Solution = <P::Target as Solvable>::Solution;
}

impl<S, P: Deref<Target: Sealed<S>>> Sealed<S> for P {
    fn instance(&self) -> Instance<'_> {
        (**self).instance()
    }

    fn unwrap(instance: Instance, solution: Solution) -> S {
        P::Target::unwrap(instance, solution)
    }
}
