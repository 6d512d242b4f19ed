//! What an engine is handed: a problem with nothing left to resolve.

use crate::{
    cover::{Cover, Selection},
    problem::{Placement, Problem, Square, Symmetry},
};

/// How many pieces a placement may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub least: u64,
    pub most: u64,
}

impl Size {
    pub const ANY: Self = Self::at_least(0);

    pub const fn exactly(pieces: u64) -> Self {
        Self { least: pieces, most: pieces }
    }

    pub const fn at_least(least: u64) -> Self {
        Self { least, most: u64::MAX }
    }

    pub const fn at_most(most: u64) -> Self {
        Self { least: 0, most }
    }

    pub fn contains(self, pieces: u64) -> bool {
        (self.least..=self.most).contains(&pieces)
    }
}

/// The placements of a problem's piece, on its board and under its rule, that have a given size
/// and that a given symmetry leaves unchanged. The problem's own number of pieces and use of
/// symmetry play no part: the strategy has turned them into cases.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardCase<'a> {
    pub problem: &'a Problem,
    pub size: Size,
    /// One of the problem's symmetries.
    pub symmetry: Symmetry,
    /// Open squares that stay empty but, unlike holes, must be dominated. They are in order, in
    /// whole orbits, and only under the dominating rules.
    pub refused: &'a [Square],
}

impl<'a> BoardCase<'a> {
    pub fn new(problem: &'a Problem, size: Size) -> Self {
        Self { problem, size, symmetry: Symmetry::IDENTITY, refused: &[] }
    }

    pub fn refuses(&self, square: Square) -> bool {
        self.refused.binary_search(&square).is_ok()
    }
}

/// Either kind of problem, ready for an engine.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Case<'a> {
    Board(BoardCase<'a>),
    Cover(&'a Cover),
}

/// A solution of either kind of problem.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Solution {
    /// A solution of a [`Problem`].
    Placement(Placement),
    /// A solution of a [`Cover`].
    Selection(Selection),
}

impl Solution {
    /// The number of pieces or options.
    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::Placement(placement) => placement.pieces(),
            Self::Selection(selection) => selection.options().len() as u64,
        }
    }

    /// For callers that started from a board.
    pub(crate) fn into_placement(self) -> Placement {
        match self {
            Self::Placement(placement) => placement,
            Self::Selection(_) => unreachable!("a board has only placements"),
        }
    }
}
