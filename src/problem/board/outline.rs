//! Boards that are no rectangle: square ones with holes.

use super::{Board, Cell, Square};
use crate::base::{error::Result, limits, named::named};

/// What users call a board's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outline {
    /// Row r has its first r squares.
    Triangle,
    /// The squares of the colour of a1.
    Dark,
    Light,
    /// The Aztec diamond. That of order n lies on a side of 2n.
    Aztec,
}
named!(Outline, "shape": Triangle = "triangle", Dark = "dark", Light = "light", Aztec = "aztec");

impl Outline {
    pub fn board(self, order: u32) -> Result<Board> {
        let side = if self == Self::Aztec { 2 * order } else { order };
        let whole = Board::square(side)?;
        limits::AREA.check("a board with a shape", whole.area())?;

        let is_open = |Square { row, column }: Square| {
            let is_dark = (side - 1 - row + column).is_multiple_of(2);
            // Twice the distance from a square's centre to the board's.
            let distance = |coordinate: u32| (2 * coordinate + 1).abs_diff(side);
            match self {
                Self::Triangle => column <= row,
                Self::Dark => is_dark,
                Self::Light => !is_dark,
                Self::Aztec => distance(row) + distance(column) <= side,
            }
        };
        let cell = |square| if is_open(square) { Cell::Open } else { Cell::Hole };
        Board::from_cells(side, side, whole.squares().map(cell).collect())
    }
}
