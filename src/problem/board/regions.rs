//! A division of a square board into regions.

use std::{
    cmp::Ordering,
    hash::{Hash, Hasher},
    sync::Arc,
};

use itertools::Itertools;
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
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Regions {
    side: u32,
    /// The region of each square, in reading order. Regions are numbered from 0 as they first come.
    numbers: Vec<u16>,
    pub(crate) names: RegionNames,
}

/// What a file calls each region. Names are no part of a problem, so any two lists of them count as equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct RegionNames(Option<Arc<Vec<String>>>);

impl RegionNames {
    /// From each square's label, in reading order.
    pub fn from_labels<'a>(labels: impl Iterator<Item = &'a str>) -> Self {
        Self(Some(Arc::new(labels.unique().map(String::from).collect())))
    }

    pub fn are_given(&self) -> bool {
        self.0.is_some()
    }

    /// A region that no file has named goes by its number from 1.
    pub fn of(&self, region: usize) -> String {
        self.0.as_ref().map_or_else(|| (region + 1).to_string(), |names| names[region].clone())
    }
}

impl PartialEq for RegionNames {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for RegionNames {}

impl PartialOrd for RegionNames {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for RegionNames {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for RegionNames {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Regions {
    /// From a label for each square, row by row. There is a region for each label, and up to 2000.
    pub fn new<L: Hash + Eq>(
        rows: impl IntoIterator<Item = impl IntoIterator<Item = L>>,
    ) -> Result<Self> {
        let mut number_of_label = FxHashMap::default();
        let mut numbers = Vec::new();
        let mut widths = Vec::new();
        for row in rows {
            let row_start = numbers.len();
            for label in row {
                let fresh = number_of_label.len() as u16;
                numbers.push(*number_of_label.entry(label).or_insert(fresh));
                // The limit is checked as the labels come, since they may never end.
                let longest = number_of_label.len().max(numbers.len() - row_start);
                limits::REGIONS.check("the grid", longest as u64)?;
            }
            widths.push(numbers.len() - row_start);
            limits::REGIONS.check("the grid", widths.len() as u64)?;
        }

        let side = widths.len();
        let regions = number_of_label.len();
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
        Ok(Self { side: side as u32, numbers, names: RegionNames::default() })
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
        let rows = self.numbers.chunks(self.side.max(1) as usize);
        rows.map(|row| row.iter().map(|region| region + 1).join(" "))
    }
}
