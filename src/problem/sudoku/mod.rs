//! The family of Sudokus: each *unit* has each value once. The units are the rows, the columns, the boxes, and perhaps
//! the two diagonals.
//!
//! A choice is a value in a cell. With a side of N, value v in the cell at reading position c has the number
//! c·N + v - 1.

mod boxes;
mod family;

use std::fmt;

use itertools::Itertools;

pub(crate) use self::boxes::Boxes;
use crate::{
    base::error::{Error, Result},
    model::{Choice, Solution},
    problem::board::{RegionNames, Regions, Square},
};

/// The sides that need no regions.
pub(crate) const SIDES: [usize; 8] = [4, 6, 8, 9, 10, 12, 16, 25];
pub(crate) const LONGEST_SIDE: usize = 25;

/// A Sudoku. A solution is the same with no blanks.
///
/// It is displayed as a grid, with `.` for a blank and letters from `A` for the values past 9. One that was
/// [read](crate::format::read_sudoku) in the symbols `0` to `F`, or `A` to `P`, is displayed in those, and so are its solutions.
///
/// ```
/// use boardcover::{Solver, Square, Sudoku};
///
/// let puzzle = Sudoku::new([[1, 0, 0, 0], [0, 0, 2, 0], [0, 3, 0, 0], [0, 0, 0, 4]])?;
/// let solved = Solver::new().solve(&puzzle)?.exact()?.unwrap();
/// assert_eq!(solved.get(Square::new(0, 1)), Some(2));
/// assert_eq!(solved.to_string(), "1243\n3421\n4312\n2134");
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sudoku {
    side: usize,
    /// The value of each cell in reading order, with 0 for a blank.
    cells: Vec<u8>,
    pub(crate) symbols: Symbols,
    pub(crate) boxes: Boxes,
    pub(crate) box_names: RegionNames,
    pub(crate) has_diagonals: bool,
}

/// How the values are written. The values themselves always count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Symbols {
    FromOne,
    FromZero,
    Letters,
}

impl Symbols {
    /// The value of a cell that shows this `number`, or the letter with this place in the alphabet. The value 0 is a blank.
    pub fn value(self, number: u8) -> u8 {
        number.saturating_add(u8::from(self == Self::FromZero))
    }

    /// The inverse of that.
    pub fn number(self, value: u8) -> u8 {
        value.saturating_sub(u8::from(self == Self::FromZero))
    }

    /// How a value is written. The value 0 is a blank.
    pub fn symbol(self, value: u8) -> char {
        if value == 0 {
            return '.';
        }
        let number = match self {
            Self::FromOne => value,
            Self::FromZero => value - 1,
            Self::Letters => value + 9,
        };
        char::from_digit(number.into(), 36).map_or('.', |digit| digit.to_ascii_uppercase())
    }
}

impl Sudoku {
    /// A puzzle from its rows, with 0 for a blank. Givens that clash are no error: there is no solution.
    ///
    /// The side is 4, 9, 16 or 25, with square boxes; or 6, 8, 10 or 12, whose boxes have 2, 2, 2 and 3 rows.
    pub fn new(rows: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<Self> {
        let sudoku = Self::of_any_side(rows).filter(|(side, _)| SIDES.contains(side));
        let why =
            "a Sudoku is a square of side 4, 6, 8, 9, 10, 12, 16 or 25, unless it has regions";
        let (side, cells) = sudoku.ok_or_else(|| Error::Invalid(why.into()))?;
        Self::of_cells(side, cells)
    }

    /// The same with `regions` for its boxes, on any side up to 25.
    ///
    /// ```
    /// use boardcover::{Regions, Solver, Sudoku};
    ///
    /// let regions = Regions::new(["AAB", "ABB", "CCC"].map(str::chars))?;
    /// let puzzle = Sudoku::jigsaw([[1, 2, 0], [0; 3], [0; 3]], regions)?;
    /// assert_eq!(Solver::new().solve(&puzzle)?.exact()?.unwrap().to_string(), "123\n312\n231");
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn jigsaw(
        rows: impl IntoIterator<Item = impl AsRef<[u8]>>,
        regions: Regions,
    ) -> Result<Self> {
        Self::of_rows(rows)?.with_boxes(regions.side(), Boxes::of(regions)?)
    }

    /// The same puzzle, in which each of the two long diagonals also has each value once.
    #[must_use]
    pub fn with_diagonals(self) -> Self {
        Self { has_diagonals: true, ..self }
    }

    /// A grid of any side up to 25.
    pub(crate) fn of_rows(rows: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<Self> {
        let why = "a Sudoku is a square with a side from 1 to 25";
        let (side, cells) = Self::of_any_side(rows).ok_or_else(|| Error::Invalid(why.into()))?;
        Self::of_cells(side, cells)
    }

    /// The side and the cells of some rows, if they are a square that is not too large.
    fn of_any_side(rows: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Option<(usize, Vec<u8>)> {
        // One row more than the longest side is enough to refuse rows that never end.
        let rows = rows.into_iter().take(LONGEST_SIDE + 1).collect_vec();
        let side = rows.len();
        let is_square = rows.iter().all(|row| row.as_ref().len() == side);
        let cells = || rows.iter().flat_map(|row| row.as_ref()).copied().collect();
        (is_square && (1..=LONGEST_SIDE).contains(&side)).then(|| (side, cells()))
    }

    /// There must be as many `cells` as a square of this side has.
    pub(crate) fn of_cells(side: usize, cells: Vec<u8>) -> Result<Self> {
        if let Some(value) = cells.iter().find(|&&value| usize::from(value) > side) {
            return Err(Error::Invalid(format!("a Sudoku of side {side} has no value {value}")));
        }
        let boxes = Boxes::usual(side as u32);
        Ok(Self {
            side,
            cells,
            symbols: Symbols::FromOne,
            boxes,
            box_names: RegionNames::default(),
            has_diagonals: false,
        })
    }

    /// The same values in `boxes` that divide a grid of this `side`.
    pub(crate) fn with_boxes(self, side: u32, boxes: Boxes) -> Result<Self> {
        if side != self.side() {
            return Err(Error::Invalid(format!(
                "the Sudoku has the side {}, but its regions have {side}",
                self.side
            )));
        }
        Ok(Self { boxes, ..self })
    }

    fn has_square_boxes(&self) -> bool {
        matches!(self.boxes, Boxes::Rectangles { rows, columns } if rows == columns && rows > 1)
    }

    /// Whether it has more than rows, columns and square boxes.
    pub(crate) fn is_extended(&self) -> bool {
        self.has_diagonals || !self.has_square_boxes()
    }

    /// Rows with a letter from `A` for each square's box, unless the boxes are squares.
    pub(crate) fn unusual_boxes(&self) -> Option<Vec<String>> {
        let letter = |square| char::from(b'A' + self.boxes.at(square) as u8);
        let row = |row| (0..self.side()).map(|column| letter(Square::new(row, column))).collect();
        (!self.has_square_boxes()).then(|| (0..self.side()).map(row).collect())
    }

    /// The units that a cell is in. The rows come first, then the columns, the boxes, and the diagonals from the top left
    /// and from the top right.
    pub(crate) fn units_of(&self, cell: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let side = self.side;
        let square = self.square(cell);
        let row = square.row as usize;
        let column = square.column as usize;
        let units = [
            Some(row),
            Some(side + column),
            Some(2 * side + self.boxes.at(square)),
            (self.has_diagonals && row == column).then_some(3 * side),
            (self.has_diagonals && row + column + 1 == side).then_some(3 * side + 1),
        ];
        units.into_iter().flatten()
    }

    /// The number of rows, of columns and of values.
    pub fn side(&self) -> u32 {
        self.side as u32
    }

    /// The value in a square, from 1, or `None` if it is blank or off the grid.
    pub fn get(&self, Square { row, column }: Square) -> Option<u8> {
        let row = self.cells.chunks(self.side).nth(row as usize)?;
        row.get(column as usize).copied().filter(|&value| value > 0)
    }

    pub(crate) fn written_in(self, symbols: Symbols) -> Self {
        Self { symbols, ..self }
    }

    /// The same Sudoku in the usual symbols, which are those of jobs and certificates.
    pub(crate) fn counted_from_one(&self) -> Self {
        self.clone().written_in(Symbols::FromOne)
    }

    pub(crate) fn rows(&self) -> Vec<String> {
        self.cells
            .chunks(self.side)
            .map(|row| row.iter().map(|&value| self.symbols.symbol(value)).collect())
            .collect()
    }

    /// The rows of a filled grid, in the numbers that it is written in.
    pub(crate) fn numbers(&self) -> Vec<Vec<u8>> {
        let number = |&value: &u8| self.symbols.number(value);
        self.cells.chunks(self.side).map(|row| row.iter().map(number).collect()).collect()
    }

    /// Each cell that is not blank, with its value.
    fn givens(&self) -> impl Iterator<Item = (usize, u8)> + Clone {
        self.cells.iter().copied().enumerate().filter(|&(_, value)| value > 0)
    }

    pub(crate) fn square(&self, cell: usize) -> Square {
        Square::new(cell as u32 / self.side(), cell as u32 % self.side())
    }

    fn choice(&self, cell: usize, value: u8) -> Choice {
        Choice::new(cell * self.side + usize::from(value) - 1)
    }

    pub(crate) fn cell_and_value(&self, choice: Choice) -> (usize, u8) {
        (choice.index() / self.side, (choice.index() % self.side) as u8 + 1)
    }

    /// The grid that has just these choices.
    pub(crate) fn filled(&self, solution: &Solution) -> Self {
        let mut cells = vec![0; self.cells.len()];
        for &choice in solution.choices() {
            let (cell, value) = self.cell_and_value(choice);
            cells[cell] = value;
        }
        Self { cells, boxes: self.boxes.clone(), box_names: self.box_names.clone(), ..*self }
    }

    /// The values of this grid, as choices.
    pub(crate) fn as_solution(&self) -> Solution {
        self.givens().map(|(cell, value)| self.choice(cell, value)).collect()
    }

    /// Names two squares that have the same value, and are in one unit.
    pub(crate) fn clash(&self) -> Option<String> {
        // For each unit, a bit for each value that it has so far.
        let mut values_in = [0u32; 3 * LONGEST_SIDE + 2];
        for (cell, value) in self.givens() {
            for unit in self.units_of(cell) {
                if values_in[unit] >> value & 1 == 1 {
                    let is_earlier = |&(other, its_value): &(usize, u8)| {
                        its_value == value && self.units_of(other).contains(&unit)
                    };
                    let (earlier, _) = self.givens().find(is_earlier).expect("it has set the bit");
                    let symbol = self.symbols.symbol(value);
                    let first = self.square(earlier);
                    let second = self.square(cell);
                    return Some(format!(
                        "the {symbol} at {first} clashes with the one at {second}"
                    ));
                }
                values_in[unit] |= 1 << value;
            }
        }
        None
    }
}

impl fmt::Display for Sudoku {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().join("\n"))
    }
}
