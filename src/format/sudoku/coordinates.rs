//! The labels that pandas, a spreadsheet or a book puts above and beside a Sudoku's grid.

use itertools::Itertools;

use super::line::Syntax;
use crate::{
    base::text,
    format::{
        cells::{DELIMITERS, fields},
        grid::ascends,
    },
    problem::sudoku::LONGEST_SIDE,
};

/// The text with spaces in place of the coordinates, if it ends in a grid that has some. A Sudoku is square, so a
/// further row or column cannot be cells.
pub(super) fn without_coordinates(text: &str, syntax: Syntax) -> Option<String> {
    let lines = last_lines(text, syntax);
    let mut of_each_side = syntax.sides.iter().map(|&side| labels(&lines, side, syntax));
    let labels = of_each_side.find(|labels| !labels.is_empty())?;

    let mut blanked = text.to_owned();
    for label in labels {
        let start = text::offset_of(text, label);
        blanked.replace_range(start..start + label.len(), &" ".repeat(label.len()));
    }
    Some(blanked)
}

/// Whether the text ends in a grid of this side whose rows and columns all have labels.
pub(super) fn has_both(text: &str, side: usize) -> bool {
    let syntax = Syntax { sides: &[side], has_dash_blanks: false };
    labels(&last_lines(text, syntax), side, syntax).len() > side
}

/// From the last upwards, as many lines as the largest grid and its labels have.
fn last_lines<'a>(text: &'a str, syntax: Syntax) -> Vec<&'a str> {
    text.lines().rev().filter(|line| syntax.width(line) > 0).take(LONGEST_SIDE + 1).collect()
}

/// The slices to blank out, if the `lines`, which run from the last upwards, are a grid of this side.
fn labels<'a>(lines: &[&'a str], side: usize, syntax: Syntax) -> Vec<&'a str> {
    let Some(rows) = lines.get(..side) else { return Vec::new() };
    let first_field = |row: &&'a str| fields(row).next().unwrap_or_default();
    let label_of = |row: &&'a str| {
        let end = text::offset_of(row, first_field(row)) + first_field(row).len();
        &row[..end + usize::from(row[end..].starts_with(DELIMITERS))]
    };
    let is_labelled = |row: &&'a str| {
        !syntax.is_complete(syntax.width(row)) && syntax.width(&row[label_of(row).len()..]) == side
    };
    let has_row_labels =
        ascends(rows.iter().rev().map(first_field)) && rows.iter().all(is_labelled);

    let names_columns = |line: &&&str| {
        let names = syntax.cells(line).into_iter().filter(|name| !name.is_empty()).collect_vec();
        // `1 2 3 4` is a likely first row, unless the rows have labels too.
        let is_sure = has_row_labels
            || (names.first() != Some(&"1") && rows.iter().all(|row| syntax.width(row) == side));
        names.len() == side && ascends(names.into_iter()) && is_sure
    };

    let row_labels = rows.iter().map(label_of).filter(|_| has_row_labels);
    let column_labels = lines.get(side).filter(names_columns).copied();
    column_labels.into_iter().chain(row_labels).collect()
}
