//! A set of occupied squares.

use super::Square;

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
}

impl FromIterator<Square> for Placement {
    /// A square given twice stays twice, for [`Problem::check`](super::Problem::check) to reject.
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        let mut squares: Vec<Square> = squares.into_iter().collect();
        squares.sort_unstable();
        Self(squares)
    }
}
