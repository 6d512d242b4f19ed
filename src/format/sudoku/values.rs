//! From the cells of one Sudoku to its values.

use itertools::Itertools;

use super::line::{self, Syntax, is_plain};
use crate::{
    base::{
        error::{Result, quoted},
        text::Line,
    },
    problem::sudoku::{Sudoku, Symbols},
};

/// The text of a cell, and the line that it is on.
pub(super) type Cell<'a> = (Line<'a>, &'a str);

/// The Sudoku of a text that has nothing but digits and one sort of blank, if it is one. That is a quick way for most.
pub(super) fn plain_sudoku(whole: &str, side: usize) -> Option<Sudoku> {
    let is_plain = side <= 9 && whole.len() == side * side && is_plain(whole);
    if !is_plain || whole.contains('0') && whole.contains('.') {
        return None;
    }
    Sudoku::of_cells(side, whole.bytes().map(|byte| byte.saturating_sub(b'0')).collect()).ok()
}

impl Syntax<'_> {
    /// The cells must be as many as the side asks for. Unless their `symbols` are known, they decide them.
    pub fn sudoku(self, cells: &[Cell], side: usize, symbols: Option<Symbols>) -> Result<Sudoku> {
        let symbols = symbols.map_or_else(|| self.symbols_of(cells, side), Ok)?;
        self.require_one_blank(cells, symbols)?;
        require_no_padding(cells, side)?;
        let value = |&(line, cell): &Cell| {
            let value = match (line::number(cell), symbols) {
                _ if self.is_blank(cell) => Some(0),
                (Some(number), Symbols::Letters) => {
                    number.checked_sub(9).filter(|&value| value > 0 && cell.len() == 1)
                }
                (number, _) => number.map(|number| symbols.value(number)),
            };
            let value = value.filter(|&value| usize::from(value) <= side);
            value.ok_or_else(|| line.error(cell, no_value(cell, side, symbols)))
        };
        Ok(Sudoku::of_cells(side, cells.iter().map(value).try_collect()?)?.written_in(symbols))
    }

    /// Decides whether 0 is a blank or a value, and whether A is the first value or the tenth.
    fn symbols_of(self, cells: &[Cell], side: usize) -> Result<Symbols> {
        let mut numbers = cells
            .iter()
            .filter(|(_, cell)| !self.is_blank(cell))
            .filter_map(|(_, cell)| line::number(cell));
        if side == 16
            && numbers.clone().any(|number| number > 16)
            && numbers.all(|number| number > 9)
        {
            return Ok(Symbols::Letters);
        }

        let shows = |cell: &str, number: usize| line::number(cell).map(usize::from) == Some(number);
        let zeros = cells.iter().filter(|(_, cell)| shows(cell, 0));
        let Some(&(line, zero)) = zeros.clone().next() else { return Ok(Symbols::FromOne) };
        let has_other_blank = cells.iter().any(|(_, cell)| self.is_blank(cell));
        if side == 16 && has_other_blank {
            return Ok(Symbols::FromZero);
        }

        let has_last_value = cells.iter().any(|(_, cell)| shows(cell, side));
        // A filled grid in the symbols from 0 has one 0 in each row.
        let could_be_filled = side >= 10 && zeros.count() == side;
        if !has_last_value && (has_other_blank || could_be_filled) {
            let why = "0 could be a blank or the first value; write . for each blank, and count the values from 1";
            return Err(line.error(zero, why));
        }
        Ok(Symbols::FromOne)
    }

    /// Refuses a symbol such as `X` beside another blank, since it may then be a value or a mark; or with no value beside
    /// it, since it may be what is left of damaged text.
    fn require_one_blank(self, cells: &[Cell], symbols: Symbols) -> Result<()> {
        let is_blank =
            |(_, cell): &&Cell| self.is_blank(cell) || *cell == "0" && symbols == Symbols::FromOne;
        let mut blanks = cells.iter().filter(is_blank);
        let is_mixed = !blanks.clone().map(|(_, cell)| cell).all_equal();
        match blanks.find(|(_, cell)| !["", ".", "0"].contains(cell)) {
            Some(&(line, cell)) if is_mixed => {
                let why = format!(
                    "{} could be a blank or something else, since another symbol is a blank too; write . for each",
                    quoted(cell)
                );
                Err(line.error(cell, why))
            }
            Some(&(line, cell)) if cells.iter().all(|(_, other)| *other == cell) => {
                let why =
                    format!("every cell is {}; for an empty grid, write . in each", quoted(cell));
                Err(line.error(cell, why))
            }
            _ => Ok(()),
        }
    }
}

/// Refuses a spreadsheet's empty row and column at the edge, if the grid has a likely side without them.
fn require_no_padding(cells: &[Cell], side: usize) -> Result<()> {
    let is_empty = |first: usize, step: usize| {
        cells[first..].iter().step_by(step).take(side).all(|(_, cell)| cell.is_empty())
    };
    let is_padded = (is_empty(0, 1) || is_empty(side * (side - 1), 1))
        && (is_empty(0, side) || is_empty(side - 1, side));
    if is_padded && [6, 8, 10, 12].contains(&side) {
        let (line, _) = cells[0];
        return Err(line.error_at_start("an empty row and column could be padding or blanks; remove them, or write . for each blank"));
    }
    Ok(())
}

/// Says that a cell shows no value of a Sudoku, and which values there are.
fn no_value(cell: &str, side: usize, symbols: Symbols) -> String {
    let first = symbols.symbol(1);
    let last = symbols.symbol(side as u8);
    let blanks = if symbols == Symbols::FromOne { ". or 0" } else { "." };
    format!(
        "{} is not in this Sudoku of side {side}; write {first} to {last}, or {blanks} for a blank",
        quoted(cell)
    )
}
