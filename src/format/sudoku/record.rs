//! A line of a collection, which has a Sudoku among other fields: a key, its solution, a rating or a remark.

use itertools::Itertools;

use super::line::{MOST_CELLS, Syntax, is_plain};
use crate::{
    base::{error::Result, text::Line},
    format::cells::{is_separator, symbols},
};

fn fields(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|symbol| is_separator(symbol) || [':', '|'].contains(&symbol))
        .filter(|field| !field.is_empty())
}

impl Syntax<'_> {
    /// Whether a field is a whole Sudoku.
    fn is_grid(self, field: &str) -> bool {
        let side = field.len().isqrt();
        let has_only_cells = || {
            side >= 9 && is_plain(field) || symbols(field).all(|symbol| self.is_cell(symbol, side))
        };
        side * side == field.len() && side >= 4 && self.sides.contains(&side) && has_only_cells()
    }

    /// A field that could be a whole Sudoku of this side, even with some mistakes in it.
    pub fn field_like_a_grid(self, line: &str, side: usize) -> impl Iterator<Item = &str> {
        fields(line).filter(move |field| {
            let is_as_long = field.len().abs_diff(side * side) <= side * side / 4;
            is_as_long
                && 4 * symbols(field).filter(|symbol| self.is_cell(symbol, side)).count()
                    > 3 * field.len()
        })
    }

    /// The puzzle's field, if a line has a whole Sudoku among others. Of those that are grids, it is the one with blanks.
    pub fn puzzle_in(self, line: Line<'_>) -> Result<Option<&str>> {
        let is_comment =
            ["#", "%", "//"].iter().any(|mark| line.text.trim_start().starts_with(mark));
        if is_plain(line.text) || is_comment {
            return Ok(None);
        }
        let all = fields(line.text).take(MOST_CELLS).collect_vec();
        let is_in_groups = all.len() > 2
            && all.iter().map(|field| field.len()).all_equal()
            && self.is_complete(all.len() * all[0].len());
        let grids = all.iter().copied().filter(|field| self.is_grid(field)).collect_vec();
        let has_one_field = all.len() < 2 && !line.text.contains([',', ';']);
        if has_one_field || is_in_groups || grids.is_empty() {
            return Ok(None);
        }

        // In side 16, a 0 may be a value.
        let has_zero_blanks =
            |grid: &str| grid.matches('0').count() != grid.len().isqrt() || grid.len() != 256;
        let is_blank = |grid: &str, symbol: &str| {
            self.is_blank(symbol) || symbol == "0" && has_zero_blanks(grid)
        };
        let mut puzzles =
            grids.iter().copied().filter(|grid| symbols(grid).any(|symbol| is_blank(grid, symbol)));
        let Some(puzzle) = puzzles.next() else {
            let why = "no field has blanks, so this may be a solution whose puzzle is lost; mend the puzzle, or put \
                       this grid alone on its line";
            return Err(line.error(grids[0], why));
        };
        if let Some(second) = puzzles.next() {
            return Err(line.error(
                second,
                "this field has blanks too, so either could be the puzzle; remove the other",
            ));
        }

        // A damaged puzzle must not give way to its solution, and a field of regions must not pass for one.
        let agrees = |(given, value): (u8, u8)| {
            given == value || !given.is_ascii_alphanumeric() || b"0xX".contains(&given)
        };
        let solves_it = |grid: &&str| {
            grid.len() == puzzle.len() && puzzle.bytes().zip(grid.bytes()).all(agrees)
        };
        let stranger = grids.iter().copied().find(|grid| !solves_it(grid));
        let damaged = || {
            all.iter()
                .filter(|field| !grids.contains(field))
                .find_map(|field| self.field_like_a_grid(field, puzzle.len().isqrt()).next())
        };
        match stranger.or_else(damaged) {
            Some(field) => Err(line.error(field, "this field is like a grid, but is neither a whole puzzle nor its solution; mend it or remove it")),
            None => Ok(Some(puzzle)),
        }
    }
}
