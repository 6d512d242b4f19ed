//! The empty fields of a grid that a spreadsheet saved.
//!
//! They may be padding, which changes nothing, or squares that were left blank, which must not
//! vanish. A size line settles it; these are the signs for a grid that has none.

use std::ops::RangeInclusive;

use super::{
    cells::{fields, is_separator},
    text::Line,
};
use crate::{
    board::{Board, Cell},
    error::Result,
};

/// Separators that a spreadsheet writes once between fields, so that two enclose an empty one.
pub(super) const FIELD_SEPARATORS: [char; 3] = [',', ';', '\t'];

/// How many empty fields start a row. Tabs before cells that stand otherwise only indent them.
pub(super) fn empty_first_fields(line: Line) -> usize {
    let cells = line.text.trim_start_matches(is_separator);
    let margin = &line.text[..line.text.len() - cells.len()];
    let cells = cells.trim_end_matches(is_separator);
    let is_used = |&separator: &char| cells.contains(separator) || cells.chars().nth(1).is_none();
    let separators = FIELD_SEPARATORS.into_iter().filter(|&it| margin.contains(it));
    separators.filter(is_used).map(|it| margin.matches(it).count()).sum()
}

/// Looks at the empty fields round a board that was read from some `rows` of a text. Returns a
/// note if a row of them was skipped.
pub(super) fn check(
    text: &str,
    rows: RangeInclusive<usize>,
    board: &Board,
) -> Result<Option<String>> {
    let mut lines = (1..).zip(text.lines()).map(|(number, text)| Line { number, text });
    let is_empty_row =
        |line: &Line| fields(*line).next().is_none() && line.text.contains(FIELD_SEPARATORS);
    if board.count(Cell::Open) == 0 {
        let is_padded = |line: &Line| {
            let row = line.text.trim_matches(' ');
            rows.contains(&line.number)
                && (row.starts_with(FIELD_SEPARATORS) || row.ends_with(FIELD_SEPARATORS))
        };
        if let Some(line) = lines.clone().find(|line| is_empty_row(line) || is_padded(line)) {
            let message = "some cells are empty and none is open; write . for an open square";
            return Err(line.error(line.text, message));
        }
    }
    let skipped = lines.find(|line| rows.contains(&line.number) && is_empty_row(line));
    Ok(skipped.map(|line| format!("skipped line {}, a row of empty cells", line.number)))
}
