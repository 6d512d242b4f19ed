//! Grids in which any label is a cell: regions, and the drawing of a tiling.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    cells::{self, is_spaced},
    grid::{Grid, Notation, SizeLine},
};
use crate::base::{
    error::{Result, quoted},
    message::Message,
    text,
};

/// The labels that a grid uses. Any word could be a label, so only these tell a row from a title.
pub(super) struct Labels<'a> {
    used: FxHashSet<&'a str>,
    rows: usize,
    columns: usize,
}

/// A label is one symbol, or any word if the cells of a row stand apart.
pub(super) fn labels_of(line: &str) -> impl Iterator<Item = &str> + Clone {
    cells::split(line, is_spaced(line))
}

impl<'a> Labels<'a> {
    /// Collects the labels of a grid of this size, which ends the text.
    pub fn of(text: &'a str, rows: usize, columns: usize) -> Self {
        let lines =
            text.lines().rev().map(|line| cells::split(line, is_spaced(line) || columns == 1));
        // Coordinates beside the rows make them wider.
        let last_rows = lines.filter(|labels| labels.clone().count() >= columns.max(1)).take(rows);
        let used = last_rows.flatten().filter(|&label| label != "[").collect();
        Self { used, rows, columns }
    }

    /// The labels of each row of a grid that has been checked.
    pub fn read<'t>(text: &str, grid: &Grid<'t>) -> Result<Vec<Vec<&'t str>>> {
        let rows = grid.rows.iter().map(|row| grid.cells(row).collect_vec()).collect_vec();
        rows.iter().flatten().try_for_each(|label| Self::require_usable(text, label))?;
        Ok(rows)
    }

    /// Refuses a label that is damaged, or that may stand for none.
    pub fn require_usable(text: &str, label: &str) -> Result<()> {
        text::require_intact(text, label)?;
        if cells::is_missing(label) {
            let shown = quoted(label);
            let why = format!("{shown} could be a label or a missing value; write another label");
            return Err(text::error_at(text, label, why));
        }
        Ok(())
    }
}

impl Notation for Labels<'_> {
    fn is_cell(&self, word: &str) -> bool {
        self.used.contains(word)
    }

    fn unknown(&self, word: &str) -> Message {
        let Self { rows, columns, .. } = self;
        format!(
            "expected only {rows} rows of {columns} labels, and {} is in none of those",
            quoted(word)
        )
        .into()
    }

    fn takes_any_word(&self) -> bool {
        true
    }

    fn is_one_cell(&self, _row: &str) -> bool {
        self.columns == 1
    }

    fn allows(&self, size: SizeLine) -> bool {
        size.sides() == (self.rows, self.columns)
    }
}
