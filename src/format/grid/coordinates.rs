//! The labels round a grid: the files and ranks of a chess diagram, and the numbers that pandas writes.
//!
//! Labels are a plain run, such as `a b c`, `0 1 2` or `8 7 6`. A run that could be cells is cells.

use itertools::Itertools;

use super::Notation;
use crate::format::{
    cells::{self, fields, is_separator, is_spaced},
    text,
};

/// The sides of a grid that have labels.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Coordinates {
    pub above: bool,
    below: bool,
    left: bool,
    right: bool,
}

/// `a b c`, `A B C`, `0 1 2` or `1 2 3`.
fn ascends<'a>(labels: impl Iterator<Item = &'a str> + Clone) -> bool {
    let counts_from =
        |first: u64| labels.clone().zip(first..).all(|(label, n)| text::number(label) == Some(n));
    let spells = |letters: std::ops::RangeInclusive<char>| {
        let letters = letters.map(Some).chain([None]);
        labels
            .clone()
            .zip(letters)
            .all(|(label, letter)| letter.is_some() && label.parse().ok() == letter)
    };
    counts_from(0) || counts_from(1) || spells('a'..='z') || spells('A'..='Z')
}

fn labels_of(line: &str) -> impl Iterator<Item = &str> + Clone {
    cells::split(line, is_spaced(line))
}

/// Whether a line could name two or more columns.
pub(super) fn is_run(line: &str) -> bool {
    labels_of(line).nth(1).is_some() && ascends(labels_of(line))
}

fn first_field(row: &str) -> &str {
    fields(row).next().unwrap_or_default()
}

fn last_field(row: &str) -> &str {
    fields(row).next_back().unwrap_or_default()
}

impl Coordinates {
    /// Those of a grid on these lines, if it has any.
    pub fn of(lines: &[&str], notation: &dyn Notation) -> Option<Self> {
        let is_foreign = |label: &str| !notation.is_cell(label);
        let names_columns =
            |line: &str| ascends(labels_of(line)) && labels_of(line).any(is_foreign);
        let above = lines.len() > 1 && (names_columns(lines[0]) || is_header_of_pandas(lines));
        let rows = &lines[usize::from(above)..];
        let below = rows.len() > 1 && names_columns(rows[rows.len() - 1]);
        let rows = &rows[..rows.len() - usize::from(below)];
        let column_labels = [above.then(|| lines[0]), below.then(|| lines[lines.len() - 1])];
        let column_labels = column_labels.into_iter().flatten().collect_vec();

        let names_rows = |label: fn(&str) -> &str| {
            let labels = rows.iter().map(|row| label(row));
            let descends =
                || text::number(label(rows[0])).is_some() && ascends(labels.clone().rev());
            !rows.is_empty()
                && rows.iter().all(|row| is_spaced(row))
                && (ascends(labels.clone()) || descends())
        };
        let sides =
            Self { above, below, left: names_rows(first_field), right: names_rows(last_field) };
        if column_labels.is_empty() {
            let is_sure = |label: fn(&str) -> &str| {
                rows.len() > 1 && rows.iter().any(|row| is_foreign(label(row)))
            };
            let left = sides.left && is_sure(first_field);
            let right = sides.right && is_sure(last_field);
            let found = Self { left, right, ..sides };
            let is_doubtful = rows.len() == 2 && found.has_digits(rows);
            return Some(found).filter(|_| (left || right) && !is_doubtful);
        }

        // The labels of the columns tell how wide the grid is, and so which sides have labels too.
        let choices = [(false, false), (true, false), (false, true), (true, true)];
        let choices =
            choices.into_iter().filter(|&(left, right)| left <= sides.left && right <= sides.right);
        let found = choices.map(|(left, right)| Self { left, right, ..sides }).find(|choice| {
            let width = labels_of(choice.inside(rows[0])).count();
            column_labels.iter().all(|line| labels_of(line).count() == width)
        })?;
        // `1 2` could be a size, and `012` a row with a symbol that needs a legend.
        let is_doubtful = |line: &&str| {
            let is_short =
                labels_of(line).count() <= 2 || !is_spaced(line) && found.has_digits(rows);
            is_short && labels_of(line).all(|label| text::number(label).is_some())
        };
        let could_be_row = notation.takes_any_word() || column_labels.iter().any(is_doubtful);
        (found.left || found.right || !could_be_row).then_some(found)
    }

    fn has_digits(self, rows: &[&str]) -> bool {
        rows.iter().any(|row| self.inside(row).contains(|symbol: char| symbol.is_ascii_digit()))
    }

    /// A row without its labels.
    fn inside(self, mut row: &str) -> &str {
        if self.left {
            row = row
                .trim_start_matches(is_separator)
                .trim_start_matches(|symbol| !is_separator(symbol));
        }
        if self.right {
            row =
                row.trim_end_matches(is_separator).trim_end_matches(|symbol| !is_separator(symbol));
        }
        row
    }

    /// Leaves only the cells.
    pub fn remove_from(self, lines: &mut Vec<&str>) {
        lines.truncate(lines.len() - usize::from(self.below));
        lines.drain(..usize::from(self.above));
        lines.iter_mut().for_each(|row| *row = self.inside(row));
    }
}

/// Its numbers may all be cells, as in `,0,1`. But the line lacks the field above the numbers of the rows.
fn is_header_of_pandas(lines: &[&str]) -> bool {
    let (header, row) = (lines[0], lines[1]);
    [header, row].map(first_field) == ["0", "0"]
        && ascends(fields(header))
        && cells::margin(header).len() > cells::margin(row).len()
        && fields(header).count() + 1 == fields(row).count()
}
