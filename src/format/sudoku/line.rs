//! The cells on one line of a Sudoku's text.

use itertools::Itertools;

use crate::{
    base::{
        error::Result,
        text::{self, Line},
    },
    format::cells::{DELIMITERS, fields, is_separator, symbols},
    problem::sudoku::LONGEST_SIDE,
};

/// No line of a Sudoku has more cells, so no more are looked at.
pub(super) const MOST_CELLS: usize = LONGEST_SIDE * LONGEST_SIDE;

const DASHES: [char; 3] = ['-', '–', '—'];
/// The blanks besides `0`, a dash and an empty field.
const BLANKS: [&str; 6] = [".", "_", "X", "x", "*", "?"];

/// What one reading of a text takes for granted.
#[derive(Clone, Copy)]
pub(super) struct Syntax<'a> {
    pub sides: &'a [usize],
    /// Whether `-` is the blank, and so is no rule beside cells.
    pub has_dash_blanks: bool,
}

impl Syntax<'_> {
    /// Whether a symbol draws the border of a box.
    pub fn is_rule(self, symbol: char) -> bool {
        DASHES.contains(&symbol) && !self.has_dash_blanks
            || matches!(symbol, '|' | '+' | '[' | ']' | '\u{2500}'..='\u{257f}')
    }

    /// Whether a symbol stands between cells.
    fn is_gap(self, symbol: char) -> bool {
        is_separator(symbol) || self.is_rule(symbol)
    }

    /// Whether this number of cells makes a row or a whole Sudoku.
    pub fn is_complete(self, cells: usize) -> bool {
        self.sides.iter().any(|&side| cells == side || cells == side * side)
    }

    /// Whether a line is a rule across the grid, which may have `*` at its corners.
    fn is_across(self, line: &str) -> bool {
        let is_drawn = |symbol: char| self.is_gap(symbol) || ['*', '-'].contains(&symbol);
        let is_row_of_blanks = || {
            self.has_dash_blanks
                && !line.contains(['+', '*'])
                && self.is_complete(line.matches('-').count())
        };
        line.chars().all(is_drawn) && line.contains(DASHES) && !is_row_of_blanks()
    }

    /// The number of cells on a line.
    pub fn width(self, line: &str) -> usize {
        if is_plain(line) { line.len().min(MOST_CELLS + 1) } else { self.cells(line).len() }
    }

    /// The text of each cell of a line.
    pub fn cells(self, line: &str) -> Vec<&str> {
        let is_ruler =
            line.contains('=') && line.chars().all(|symbol| symbol == '=' || self.is_gap(symbol));
        if is_ruler || self.is_across(line) && (self.has_dash_blanks || line.contains('*')) {
            return Vec::new();
        }
        let is_gap = |symbol| self.is_gap(symbol);
        let are_short = |words: &[&str]| words.iter().all(|word| word.len() <= 2);

        // A spreadsheet leaves a blank cell empty. The comma after a list starts no such cell.
        let row = line.trim_end().strip_suffix("],").unwrap_or(line);
        for delimiter in DELIMITERS.into_iter().filter(|&delimiter| row.contains(delimiter)) {
            let fields = row.split(delimiter).map(|field| field.trim_matches(is_gap));
            let fields = fields.take(LONGEST_SIDE + 1).collect_vec();
            if self.sides.contains(&fields.len()) && are_short(&fields) {
                return fields;
            }
        }

        // Only a long row can have values of two digits. A short one may have its cells in groups.
        let words =
            line.split(is_gap).filter(|word| !word.is_empty()).take(MOST_CELLS + 1).collect_vec();
        if words.len() > 9 && are_short(&words) {
            return words;
        }
        words
            .into_iter()
            .flat_map(|word| word.split_inclusive(|_| true))
            .take(MOST_CELLS + 1)
            .collect()
    }

    /// Refuses a dash that would pass for a rule or a blank, but may be a minus sign; or that would pass for a rule, but may be
    /// a blank. The `row` is a part of the line, with this number of `cells`.
    pub fn require_plain_dashes(self, line: Line, row: &str, cells: usize) -> Result<()> {
        let is_negative = |word: &&str| {
            word.strip_prefix(DASHES)
                .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
        };
        let mut words = row.split(|symbol| is_separator(symbol) || ['[', '|'].contains(&symbol));
        let has_blanks_in_groups = self.has_dash_blanks && words.clone().any(|word| word.len() > 2);
        if let Some(word) = words.find(is_negative).filter(|_| !has_blanks_in_groups) {
            return Err(line.error(word, "no value is negative; write . or 0 for a blank"));
        }

        let mut dashes = row.matches(DASHES).filter(|_| !self.has_dash_blanks);
        let Some(first) = dashes.next() else { return Ok(()) };
        let cells_with_dashes = cells + 1 + dashes.count();
        if self.is_complete(cells_with_dashes) {
            let why = "a dash could be a blank or a rule between boxes; write . or 0 for a blank";
            return Err(line.error(first, why));
        }
        Ok(())
    }

    /// Refuses groups of different sizes in a `whole` Sudoku, which is a part of one line. The groups show its rows, so if
    /// one is short and another long, the cells between have moved.
    pub fn require_even_groups(self, line: Line, whole: &str) -> Result<()> {
        let is_gap = |symbol| self.is_gap(symbol);
        let has_rules = whole.trim_matches(is_gap).contains(|symbol| self.is_rule(symbol));
        let words = whole.split(is_gap).filter(|word| !word.is_empty());
        let is_spaced_out = words.count() == self.width(whole);
        if !has_rules && is_spaced_out {
            return Ok(());
        }

        let size_of = |group: &str| {
            if is_spaced_out { fields(group).count() } else { symbols(group).count() }
        };
        let groups = whole
            .split(|symbol| if has_rules { self.is_rule(symbol) } else { is_separator(symbol) });
        let groups = groups.filter(|group| size_of(group) > 0);
        if let Some(uneven) = groups.dedup_by(|a, b| size_of(a) == size_of(b)).nth(1) {
            let why = "this group has another number of cells than the one before; make them agree";
            return Err(line.error(uneven, why));
        }
        Ok(())
    }

    pub fn is_blank(self, cell: &str) -> bool {
        if self.has_dash_blanks { cell == "-" } else { cell.is_empty() || BLANKS.contains(&cell) }
    }

    /// Whether a word can be a cell in a Sudoku of this side.
    pub fn is_cell(self, word: &str, side: usize) -> bool {
        let is_late_letter = side == 16 && matches!(word.as_bytes(), [b'H'..=b'P']);
        self.is_blank(word)
            || is_late_letter
            || number(word).is_some_and(|number| usize::from(number) <= side)
    }
}

/// Whether a line is digits and dots alone, as most in a long file are.
pub(super) fn is_plain(line: &str) -> bool {
    line.bytes().fold(true, |is_plain, byte| is_plain & (byte.is_ascii_digit() | (byte == b'.')))
}

/// The number that a cell shows, as one digit or letter, or in two digits.
pub(super) fn number(cell: &str) -> Option<u8> {
    match cell.as_bytes() {
        [_] => u8::from_str_radix(cell, 36).ok(),
        _ => text::number(cell)?.try_into().ok(),
    }
}
