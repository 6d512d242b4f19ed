//! Matrix Market: a header, `ROWS COLUMNS ENTRIES`, and then the row and the column of each entry.

use itertools::Itertools;

use super::common::{NO_DIRECTION, NO_WEIGHTS, first_arc, graph_of, read_vertex, require_room};
use crate::{
    base::{
        error::{Error, Result},
        text::{self, Line},
    },
    format::{
        Reading,
        cells::{self, fields},
    },
    problem::graph::Graph,
};

const HEADER: &str = "expected the header `%%MatrixMarket matrix coordinate pattern symmetric`";

fn is_header(line: &Line) -> bool {
    let is_name = |word: &str| {
        word.starts_with('%') && word.trim_start_matches('%').eq_ignore_ascii_case("MatrixMarket")
    };
    fields(line.text).take(1).any(is_name)
}

pub(super) fn has_header(text: &str) -> bool {
    cells::lines(text).take(1).any(|line| is_header(&line))
}

/// Whether each entry has a value, and whether it stands for its mirror image too.
fn read_header(line: Line) -> Result<(bool, bool)> {
    let lower = line.text.to_ascii_lowercase();
    match fields(&lower).skip(1).take(5).collect_vec()[..] {
        _ if !is_header(&line) => Err(line.error_at_start(HEADER)),
        [
            "matrix",
            "coordinate",
            values @ ("pattern" | "integer" | "real"),
            symmetry @ ("symmetric" | "general"),
        ] => Ok((values != "pattern", symmetry == "symmetric")),
        _ => {
            Err(line
                .error_at_start(format!("{HEADER}; {NO_WEIGHTS}, and only its entries are listed")))
        }
    }
}

pub(super) fn read(text: &str) -> Result<Reading<Graph>> {
    let mut lines = cells::lines(text);
    let header = lines.next().ok_or_else(|| Error::input(HEADER))?;
    let (has_values, is_symmetric) = read_header(header)?;

    let mut lines =
        lines.filter(|line| !fields(line.text).take(1).any(|word| word.starts_with('%')));
    let size = lines.next().unwrap_or(header);
    let Some((Some(rows), Some(columns), Some(promised))) =
        fields(size.text).map(text::number).collect_tuple()
    else {
        return Err(size
            .error_at_start("expected `ROWS COLUMNS ENTRIES` after the header, as in `10 10 15`"));
    };
    if rows != columns {
        return Err(size.error_at_start(
            "a graph's matrix has a row and a column for each vertex; make it square",
        ));
    }
    require_room(size, rows, promised)?;

    let entry = |line: Line| match fields(line.text).take(4).collect_vec()[..] {
        [_, _, value] if value.parse() != Ok(1.0) => Err(line.error(
            value,
            format!("this is a weight, but {NO_WEIGHTS}; write a pattern, with no values"),
        )),
        [row, column, ref value @ ..] if value.len() == usize::from(has_values) => {
            Ok((read_vertex(line, row, rows)?, read_vertex(line, column, rows)?))
        }
        _ => Err(line
            .error_at_start("expected a row and a column, and a value only if the header says so")),
    };
    let listed = lines.clone().count() as u64;
    if listed != promised {
        let why = format!(
            "this promises {promised} entries, but {listed} follow; add the rest, or correct the number"
        );
        return Err(size.error_at_start(why));
    }
    let entries: Vec<_> = lines.clone().map(entry).try_collect()?;
    if !is_symmetric && let Some(position) = first_arc(&entries) {
        let line = lines.nth(position).expect("it has the entry");
        return Err(line.error_at_start(format!(
            "{NO_DIRECTION}; add the mirror image of each entry, or call the matrix symmetric"
        )));
    }
    graph_of(rows, entries, if is_symmetric { 1 } else { 2 })
}
