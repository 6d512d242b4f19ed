//! A division of a square board into regions.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Square;
use crate::base::{
    error::{Error, Result},
    limits,
};

/// A square board, divided into as many regions as it has rows. A region need not be connected.
///
/// ```
/// use boardcover::{Board, Piece, Problem, Regions, Solver};
///
/// let regions = Regions::new(["AABB", "AABB", "CCDD", "CCDD"].map(str::chars))?;
/// let stars = Problem::new(Piece::king(), Board::square(regions.side())?).with_regions(regions)?;
/// assert_eq!(Solver::new().count(&stars)?.exact()?, 2);
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Regions {
    side: u32,
    /// For each square in reading order. Regions are numbered from 0 as they first come.
    numbers: Vec<u16>,
}

impl Regions {
    /// From a label for each square, row by row. There is a region for each label, and up to 2000.
    pub fn new<L: Hash + Eq>(
        rows: impl IntoIterator<Item = impl IntoIterator<Item = L>>,
    ) -> Result<Self> {
        let (mut known, mut numbers, mut widths) = (FxHashMap::default(), Vec::new(), Vec::new());
        for row in rows {
            let before = numbers.len();
            for label in row {
                let fresh = known.len() as u16;
                numbers.push(*known.entry(label).or_insert(fresh));
                let longest = known.len().max(numbers.len() - before);
                limits::REGIONS.check("the grid", longest as u64)?;
            }
            widths.push(numbers.len() - before);
            limits::REGIONS.check("the grid", widths.len() as u64)?;
        }
        let (side, regions) = (widths.len(), known.len());
        if let Some((row, width)) = (1..).zip(widths).find(|&(_, width)| width != side) {
            return Err(Error::Invalid(format!(
                "regions need a square board, but there are {side} rows and row {row} has {width} cells"
            )));
        }
        if regions != side {
            return Err(Error::Invalid(format!(
                "a board of {side}x{side} needs {side} regions, but this has {regions}; check the labels"
            )));
        }
        Ok(Self { side: side as u32, numbers })
    }

    /// The number of rows, of columns and of regions.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// The number of a square's region.
    pub(crate) fn of(&self, square: Square) -> usize {
        self.numbers[(square.row * self.side + square.column) as usize].into()
    }

    /// A line for each row, with the numbers of its squares' regions from 1.
    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        let words = |row: &[u16]| row.iter().map(|it| (it + 1).to_string()).collect::<Vec<_>>();
        self.numbers.chunks(self.side.max(1) as usize).map(move |row| words(row).join(" "))
    }
}
