//! The squares of a board and the moves on it, from its text alone.

use std::{collections::BTreeSet, iter::successors};

use itertools::{Itertools, iproduct};

use super::wrong;
use crate::base::{error::Result, limits};

/// In the position of a name, 4 transposes, then 2 flips the rows and 1 the columns.
pub(crate) const SYMMETRIES: [&str; 8] = [
    "identity",
    "mirror-columns",
    "mirror-rows",
    "half-turn",
    "diagonal",
    "quarter-turn",
    "three-quarter-turn",
    "antidiagonal",
];

/// A square as row and column, or a move as rows down and columns to the right.
pub(super) type Point = (i64, i64);

fn opposite((down, right): Point) -> Point {
    (-down, -right)
}

/// Applies a symmetry. A flip takes a coordinate x to `last` - x, so a move has `last` = (0, 0).
pub(super) fn map(symmetry: &str, (row, column): Point, last: Point) -> Point {
    let bits = SYMMETRIES.iter().position(|&name| name == symmetry).expect("it is in the group");
    let (row, column) = if bits & 4 == 0 { (row, column) } else { (column, row) };
    (
        if bits & 2 == 0 { row } else { last.0 - row },
        if bits & 1 == 0 { column } else { last.1 - column },
    )
}

/// The moves of one kind of piece: the greater of each pair of opposite ones.
pub(super) struct Moves {
    pub leaps: BTreeSet<Point>,
    pub rides: BTreeSet<Point>,
}

fn moves(field: &str, stated: &[(i32, i32)]) -> Result<BTreeSet<Point>> {
    let moves = stated.iter().map(|&(down, right)| (i64::from(down), i64::from(right)));
    let is_sound = |it: Point| it > (0, 0) && it.0.max(it.1.abs()) <= limits::SIDE.most as i64;
    if moves.clone().all(is_sound) && moves.clone().is_sorted_by(|a, b| a < b) {
        return Ok(moves.collect());
    }
    Err(wrong(field, "the moves must lead forwards, in ascending order"))
}

impl Moves {
    pub fn new(leaps: &[(i32, i32)], rides: &[(i32, i32)]) -> Result<Self> {
        let (leaps, rides) = (moves("leaps", leaps)?, moves("rides", rides)?);
        if !leaps.is_disjoint(&rides) || 2 * (leaps.len() + rides.len()) as u64 > limits::STEPS.most
        {
            return Err(wrong("leaps", "a leap is also a ride, or there are too many moves"));
        }
        Ok(Self { leaps, rides })
    }

    pub fn are_kept_by(&self, symmetry: &str) -> bool {
        [&self.leaps, &self.rides].into_iter().all(|moves| {
            let mut images = moves.iter().map(|&it| map(symmetry, it, (0, 0)));
            images.all(|image| moves.contains(&image.max(opposite(image))))
        })
    }
}

pub(super) struct Grid<'a> {
    pub rows: i64,
    pub columns: i64,
    symbols: Vec<&'a [u8]>,
    pub joins_rows: bool,
    pub joins_columns: bool,
}

impl<'a> Grid<'a> {
    /// A square may have any of the `known` symbols.
    pub fn new(size: (u32, u32), topology: &str, text: &'a str, known: &str) -> Result<Self> {
        let (rows, columns) = (i64::from(size.0), i64::from(size.1));
        let symbols = text.split_terminator('\n').map(str::as_bytes).collect_vec();
        let is_row = |row: &&[u8]| {
            row.len() as i64 == columns && row.iter().all(|it| known.as_bytes().contains(it))
        };
        if symbols.len() as i64 != rows || !symbols.iter().all(is_row) {
            return Err(wrong(
                "grid",
                format!("expected `rows` lines of `columns` symbols from {known}"),
            ));
        }
        let (joins_rows, joins_columns) = match topology {
            "plane" => (false, false),
            "cylinder" => (false, true),
            "torus" => (true, true),
            _ => return Err(wrong("topology", "no such topology")),
        };
        Ok(Self { rows, columns, symbols, joins_rows, joins_columns })
    }

    pub fn squares(&self) -> impl Iterator<Item = Point> + use<> {
        iproduct!(0..self.rows, 0..self.columns)
    }

    /// Squares are numbered from 0 in reading order.
    pub fn square(&self, number: usize) -> Point {
        (number as i64 / self.columns, number as i64 % self.columns)
    }

    pub fn number(&self, (row, column): Point) -> usize {
        (row * self.columns + column) as usize
    }

    pub fn symbol(&self, (row, column): Point) -> u8 {
        self.symbols[row as usize][column as usize]
    }

    pub fn image(&self, symmetry: &str, square: Point) -> Point {
        map(symmetry, square, (self.rows - 1, self.columns - 1))
    }

    /// The image under a symmetry and then one of the [`shifts`](Self::shifts).
    pub fn moved(&self, symmetry: &str, shift: Point, square: Point) -> Point {
        self.landing(self.image(symmetry, square), shift).expect("only joined edges have shifts")
    }

    /// The translations along the joined edges if they `are_wanted`, and otherwise only the one by nothing.
    pub fn shifts(&self, are_wanted: bool) -> Result<impl Iterator<Item = Point> + use<>> {
        if are_wanted && !self.joins_columns {
            return Err(wrong("symmetry", "a plane has no shifts"));
        }
        let area = (self.rows * self.columns) as u64;
        limits::SHIFTED_AREA.check("a board with shifts", area * u64::from(are_wanted))?;
        let steps = |side: i64, is_joined: bool| {
            0..if are_wanted && is_joined && area > 0 { side } else { 1 }
        };
        Ok(iproduct!(steps(self.rows, self.joins_rows), steps(self.columns, self.joins_columns)))
    }

    /// The symmetries of the rectangle with its joined edges.
    pub fn symmetries(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        let can_transpose = self.rows == self.columns && self.joins_rows == self.joins_columns;
        SYMMETRIES.into_iter().take(if can_transpose { 8 } else { 4 })
    }

    /// Where one move leads, or `None` past an edge that is not joined.
    pub fn landing(&self, from: Point, by: Point) -> Option<Point> {
        let within = |end: i64, side: i64, is_joined: bool| {
            (is_joined || (0..side).contains(&end)).then(|| end.rem_euclid(side))
        };
        let row = within(from.0 + by.0, self.rows, self.joins_rows)?;
        Some((row, within(from.1 + by.1, self.columns, self.joins_columns)?))
    }

    /// The other squares that are one leap away.
    pub fn leapt_to(&self, from: Point, moves: &Moves) -> impl Iterator<Item = Point> {
        let leaps = moves.leaps.iter().flat_map(|&leap| [leap, opposite(leap)]);
        leaps.filter_map(move |leap| self.landing(from, leap)).filter(move |&to| to != from)
    }

    /// Rides both ways from a square, until a wall, an edge or the square itself.
    pub fn ridden_to(&self, from: Point, ride: Point) -> impl Iterator<Item = Point> {
        [ride, opposite(ride)].into_iter().flat_map(move |by| {
            successors(self.landing(from, by), move |&square| self.landing(square, by))
                .take_while(move |&square| square != from && self.symbol(square) != b'#')
        })
    }
}
