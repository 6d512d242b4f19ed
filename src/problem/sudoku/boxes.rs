//! The boxes of a Sudoku: rectangles, or the regions of a jigsaw.

use std::sync::Arc;

use itertools::{Itertools, iproduct};

use crate::{
    base::error::{Error, Result},
    problem::board::{Regions, Square},
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Boxes {
    Rectangles {
        rows: u32,
        columns: u32,
    },
    /// They are not all equal rectangles.
    Jigsaw(Arc<Regions>),
}

impl Boxes {
    /// The rectangles that are nearest to squares, and no higher than wide.
    pub fn usual(side: u32) -> Self {
        let rows = (1..=side.isqrt()).rfind(|&rows| side.is_multiple_of(rows));
        Self::with_rows(rows.unwrap_or(1), side)
    }

    pub fn with_rows(rows: u32, side: u32) -> Self {
        Self::Rectangles { rows, columns: side / rows }
    }

    /// Each region must have a cell for each value.
    pub fn of(regions: Regions) -> Result<Self> {
        let side = regions.side();
        let squares = || iproduct!(0..side, 0..side).map(|(row, column)| Square::new(row, column));
        let sizes = squares().map(|square| regions.of(square)).counts();
        let size_at = |square| sizes[&regions.of(square)];
        if let Some(square) = squares().find(|&square| size_at(square) != side as usize) {
            return Err(Error::Invalid(format!(
                "each region of this Sudoku needs {side} cells, but the one at {square} has {}",
                size_at(square)
            )));
        }

        let heights = (1..=side).filter(|&rows| side.is_multiple_of(rows));
        let is_same = |boxes: &Self| squares().all(|square| boxes.at(square) == regions.of(square));
        let rectangles = heights.map(|rows| Self::with_rows(rows, side)).find(is_same);
        Ok(rectangles.unwrap_or_else(|| Self::Jigsaw(Arc::new(regions))))
    }

    /// The number of a square's box. The boxes count from 0, in the reading order of their first squares.
    pub fn at(&self, square: Square) -> usize {
        match *self {
            // A band has as many boxes as each has rows.
            Self::Rectangles { rows, columns } => {
                (square.row / rows * rows + square.column / columns) as usize
            }
            Self::Jigsaw(ref regions) => regions.of(square),
        }
    }
}
