//! A set of occupied squares.

use itertools::Itertools;

use super::{Board, Square};
use crate::model::Solution;

/// How a list of no squares is written.
pub(crate) const NOTHING: &str = "-";

/// The squares that hold a piece, placed pieces included. Collect one from an iterator of squares.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement(Vec<Square>);

impl Placement {
    /// The occupied squares, in reading order.
    pub fn squares(&self) -> &[Square] {
        &self.0
    }

    /// The number of pieces.
    pub fn pieces(&self) -> u64 {
        self.0.len() as u64
    }

    /// Whether `square` holds a piece.
    pub fn contains(&self, square: Square) -> bool {
        self.0.binary_search(&square).is_ok()
    }

    pub(crate) fn of(solution: &Solution, board: &Board) -> Self {
        Self(solution.choices().iter().map(|&choice| board.square_of(choice)).collect())
    }

    /// The squares must be on the board.
    pub(crate) fn solution(&self, board: &Board) -> Solution {
        self.0.iter().map(|&square| board.choice(square)).collect()
    }

    /// The squares in chess notation, on one line.
    pub(crate) fn line(&self, board: &Board) -> String {
        match self.squares() {
            [] => NOTHING.to_owned(),
            squares => squares.iter().map(|&square| board.name_of(square)).join(" "),
        }
    }
}

impl FromIterator<Square> for Placement {
    /// A square given twice stays twice, for [`Problem::check`](super::Problem::check) to reject.
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        let mut squares: Vec<Square> = squares.into_iter().collect();
        squares.sort_unstable();
        Self(squares)
    }
}
