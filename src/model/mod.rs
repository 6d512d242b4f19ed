//! What every problem comes down to: choices, constraints on them, and a group of symmetries.
//!
//! A *choice* is one thing that a solution has or has not, such as a piece on a square. A *family*
//! is a type of problem, and implements [`Family`]. The strategy turns a problem into [`Case`]s, and
//! an engine has its case *lowered* to a [`Model`], which is plain data.

mod case;
mod constraints;
mod family;
mod frequencies;
mod question;
mod size;
mod strip;
mod symmetry;

pub(crate) use self::{
    case::Case,
    constraints::{Block, ChoiceId, Constraint, Model},
    family::{
        Capabilities, Divisible, Extent, Family, Framed, Lowering, Planar, Position, Presolve,
        Properties, Symmetric, Words,
    },
    frequencies::FrequencyTable,
    size::{Goal, Size},
    strip::{Strip, StripChoice},
    symmetry::{Symmetry, SymmetryUse},
};
pub use self::{question::Question, size::Pieces};

/// A choice, by its *kind* and its family's number for it. The numbers may have gaps. Stored jobs and
/// proofs have them, so a family never changes its numbering.
///
/// Most problems have only kind 0. The *size* of a solution is its number of choices of that kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Choice(pub u64);

impl Choice {
    /// More than any board has squares.
    const NUMBERS_PER_KIND: u64 = 1_000_000_000_000_000;

    /// A choice of kind 0.
    pub fn new(number: usize) -> Self {
        Self(number as u64)
    }

    /// The choice that has the same number and the given kind.
    pub fn of_kind(self, kind: usize) -> Self {
        Self(kind as u64 * Self::NUMBERS_PER_KIND + self.0 % Self::NUMBERS_PER_KIND)
    }

    pub fn kind(self) -> usize {
        (self.0 / Self::NUMBERS_PER_KIND) as usize
    }

    /// The number, whatever the kind.
    pub fn index(self) -> usize {
        (self.0 % Self::NUMBERS_PER_KIND) as usize
    }

    /// Whether the choice adds to the size of a solution.
    pub fn is_counted(self) -> bool {
        self.0 < Self::NUMBERS_PER_KIND
    }
}

/// A set of choices.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution(Vec<Choice>);

impl Solution {
    /// In ascending order.
    pub(crate) fn choices(&self) -> &[Choice] {
        &self.0
    }

    pub(crate) fn size(&self) -> u64 {
        self.0.partition_point(|choice| choice.is_counted()) as u64
    }

    pub(crate) fn has(&self, choice: Choice) -> bool {
        self.0.binary_search(&choice).is_ok()
    }
}

impl FromIterator<Choice> for Solution {
    /// A choice given twice stays twice, for a judge to reject.
    fn from_iter<I: IntoIterator<Item = Choice>>(choices: I) -> Self {
        let mut choices: Vec<Choice> = choices.into_iter().collect();
        choices.sort_unstable();
        Self(choices)
    }
}
