//! The squares of a board, its symmetries and the moves on it.

use std::{collections::BTreeSet, iter::successors};

use itertools::{Itertools, iproduct};

use crate::{
    base::{error::Result, limits},
    proof::check::wrong,
};

pub(crate) const IDENTITY: &str = "identity";

/// In the position of a name, the bit 4 transposes, and then the bit 2 flips the rows and the bit 1 the columns.
pub(crate) const SYMMETRIES: [&str; 8] = [
    IDENTITY,
    "mirror-columns",
    "mirror-rows",
    "half-turn",
    "diagonal",
    "quarter-turn",
    "three-quarter-turn",
    "antidiagonal",
];

/// A square as row and column, or a move as rows down and columns to the right.
pub(crate) type Point = (i64, i64);

/// What a claim calls the symmetry at a `position` of [`SYMMETRIES`], followed by a swap of the two armies and a
/// shift: for example `diagonal swapped shifted 0,3`.
pub(crate) fn symmetry_name(position: usize, swaps: bool, (down, right): Point) -> String {
    let mut name = SYMMETRIES[position].to_owned();
    if swaps {
        name += " swapped";
    }
    if (down, right) != (0, 0) {
        name += &format!(" shifted {down},{right}");
    }
    name
}

fn opposite((down, right): Point) -> Point {
    (-down, -right)
}

/// Applies a symmetry. A flip takes a coordinate x to the last one less x.
fn transform(symmetry: &str, (row, column): Point, (last_row, last_column): Point) -> Point {
    let bits = SYMMETRIES.iter().position(|&name| name == symmetry).expect("it is in the group");
    let (row, column) = if bits & 4 == 0 { (row, column) } else { (column, row) };
    let row = if bits & 2 == 0 { row } else { last_row - row };
    let column = if bits & 1 == 0 { column } else { last_column - column };
    (row, column)
}

/// Applies a symmetry to a move, for which a flip is a change of sign.
pub(super) fn image_of_move(symmetry: &str, step: Point) -> Point {
    transform(symmetry, step, (0, 0))
}

/// The moves of one kind of piece: the greater of each pair of opposite ones.
pub(crate) struct Moves {
    pub leaps: BTreeSet<Point>,
    pub rides: BTreeSet<Point>,
}

impl Moves {
    pub fn new(leaps: &[(i32, i32)], rides: &[(i32, i32)]) -> Result<Self> {
        let leaps = read_moves("leaps", leaps)?;
        let rides = read_moves("rides", rides)?;
        let with_opposites = 2 * (leaps.len() + rides.len()) as u64;
        if !leaps.is_disjoint(&rides) || with_opposites > limits::STEPS.most {
            return Err(wrong("leaps", "a leap is also a ride, or there are too many moves"));
        }
        Ok(Self { leaps, rides })
    }

    pub fn are_kept_by(&self, symmetry: &str) -> bool {
        [&self.leaps, &self.rides].into_iter().all(|moves| {
            let mut images = moves.iter().map(|&step| image_of_move(symmetry, step));
            images.all(|image| moves.contains(&image.max(opposite(image))))
        })
    }
}

fn read_moves(field: &str, stated: &[(i32, i32)]) -> Result<BTreeSet<Point>> {
    let moves = stated.iter().map(|&(down, right)| (i64::from(down), i64::from(right)));
    let is_allowed = |(down, right): Point| {
        (down, right) > (0, 0) && down.max(right.abs()) <= limits::SIDE.most as i64
    };
    if !moves.clone().all(is_allowed) || !moves.clone().is_sorted_by(|a, b| a < b) {
        return Err(wrong(field, "the moves must lead forwards, in ascending order"));
    }
    Ok(moves.collect())
}

/// A rectangle of squares, whose opposite edges may be joined. Squares are numbered from 0 in reading order.
pub(crate) struct Grid {
    pub rows: i64,
    pub columns: i64,
    /// Each square's symbol. It is empty if the grid is open and was not spelled out.
    symbols: Vec<u8>,
    joins_rows: bool,
    joins_columns: bool,
}

impl Grid {
    /// The `text` has a line for each row, in which a square may have any of the `known` symbols.
    pub fn new(rows: u32, columns: u32, topology: &str, text: &str, known: &str) -> Result<Self> {
        let lines = text.split_terminator('\n').map(str::as_bytes).collect_vec();
        let is_row = |line: &&[u8]| {
            line.len() == columns as usize
                && line.iter().all(|symbol| known.as_bytes().contains(symbol))
        };
        if lines.len() != rows as usize || !lines.iter().all(is_row) {
            let why = format!("expected `rows` lines of `columns` symbols from {known}");
            return Err(wrong("grid", why));
        }
        Ok(Self { symbols: lines.concat(), ..Self::open(rows, columns, topology)? })
    }

    /// A grid in which every square has `.`. It takes no memory.
    pub fn open(rows: u32, columns: u32, topology: &str) -> Result<Self> {
        let (joins_rows, joins_columns) = match topology {
            "plane" => (false, false),
            "cylinder" => (false, true),
            "torus" => (true, true),
            _ => return Err(wrong("topology", "no such topology")),
        };
        limits::SIDE.check("the board", rows.max(columns).into())?;
        limits::NUMBERED.check("the board", u64::from(rows) * u64::from(columns))?;
        Ok(Self {
            rows: rows.into(),
            columns: columns.into(),
            symbols: Vec::new(),
            joins_rows,
            joins_columns,
        })
    }

    pub fn area(&self) -> usize {
        (self.rows * self.columns) as usize
    }

    pub fn squares(&self) -> impl Iterator<Item = Point> + use<> {
        iproduct!(0..self.rows, 0..self.columns)
    }

    pub fn square(&self, number: usize) -> Point {
        (number as i64 / self.columns, number as i64 % self.columns)
    }

    pub fn number(&self, (row, column): Point) -> usize {
        (row * self.columns + column) as usize
    }

    pub fn symbol(&self, square: Point) -> u8 {
        self.symbol_at(self.number(square))
    }

    pub(super) fn symbol_at(&self, number: usize) -> u8 {
        if self.symbols.is_empty() { b'.' } else { self.symbols[number] }
    }

    /// The numbers of the squares that hold a placed piece.
    pub(super) fn placed(&self) -> Vec<usize> {
        self.symbols.iter().positions(|&symbol| symbol == b'@').collect()
    }

    pub fn image(&self, symmetry: &str, square: Point) -> Point {
        transform(symmetry, square, (self.rows - 1, self.columns - 1))
    }

    /// The image under a symmetry and then one of the [`shifts`](Self::shifts).
    pub fn shifted_image(&self, symmetry: &str, shift: Point, square: Point) -> Point {
        self.landing(self.image(symmetry, square), shift).expect("only joined edges have shifts")
    }

    /// The translations along the joined edges if they `are_wanted`, and otherwise only the one by nothing.
    pub fn shifts(&self, are_wanted: bool) -> Result<impl Iterator<Item = Point> + use<>> {
        if are_wanted {
            if !self.joins_columns {
                return Err(wrong("symmetry", "a plane has no shifts"));
            }
            limits::SHIFTED_AREA.check("a board with shifts", self.area() as u64)?;
        }
        let has_shifts = are_wanted && self.area() > 0;
        let downs = if has_shifts && self.joins_rows { self.rows } else { 1 };
        let rights = if has_shifts { self.columns } else { 1 };
        Ok(iproduct!(0..downs, 0..rights))
    }

    /// The symmetries of the rectangle with its joined edges, whatever its symbols.
    pub fn symmetries(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        let can_transpose = self.rows == self.columns && self.joins_rows == self.joins_columns;
        SYMMETRIES.into_iter().take(if can_transpose { 8 } else { 4 })
    }

    /// Where one move leads, or `None` past an edge that is not joined.
    pub fn landing(&self, (row, column): Point, (down, right): Point) -> Option<Point> {
        let wrapped = |coordinate: i64, side: i64, is_joined: bool| {
            if (0..side).contains(&coordinate) {
                Some(coordinate)
            } else {
                is_joined.then(|| coordinate.rem_euclid(side))
            }
        };
        let row = wrapped(row + down, self.rows, self.joins_rows)?;
        let column = wrapped(column + right, self.columns, self.joins_columns)?;
        Some((row, column))
    }

    /// The other squares that are one leap away.
    pub fn leapt_to(&self, from: Point, moves: &Moves) -> impl Iterator<Item = Point> {
        let leaps = moves.leaps.iter().flat_map(|&leap| [leap, opposite(leap)]);
        leaps.filter_map(move |leap| self.landing(from, leap)).filter(move |&to| to != from)
    }

    /// Rides both ways from a square, until a wall, an edge or the square itself.
    pub fn ridden_to(&self, from: Point, ride: Point) -> impl Iterator<Item = Point> {
        self.rays(from, ride).flatten()
    }

    /// The same squares, with each of the two ways apart and in order.
    pub fn rays(
        &self,
        from: Point,
        ride: Point,
    ) -> impl Iterator<Item = impl Iterator<Item = Point>> {
        [ride, opposite(ride)].into_iter().map(move |step| {
            successors(self.landing(from, step), move |&square| self.landing(square, step))
                .take_while(move |&square| square != from && self.symbol(square) != b'#')
        })
    }
}
