//! Reads a matrix of 0s and 1s, with a row for each option: as a grid, or as JSON. The columns are named `c1`,
//! `c2` and so on, unless a line above them has a name for each, perhaps with a bar before the secondary ones.

use std::ops::Range;

use itertools::Itertools;
use serde::Deserialize;

use super::options::{Options, require_room};
use crate::{
    cover::{Cover, ItemId},
    error::{Error, Result, quoted},
    format::{
        Reading,
        blanks::{FIELD_SEPARATORS, empty_first_fields},
        cells::{fields, is_separator},
        grid,
        text::{self, Line, is_space},
    },
    limits,
};

/// So many lines show whether a text is a matrix.
const SAMPLED: usize = 40;

fn is_json(text: &str) -> bool {
    let mut symbols = text.chars().filter(|&it| !is_space(it));
    matches!(symbols.next_tuple(), Some(('[', '[' | ']') | ('{', '"')))
}

pub(super) fn is_likely(text: &str) -> bool {
    let sample = grid::lines(text).take(SAMPLED);
    is_json(text)
        || 2 * sample.clone().filter(|&line| is_row(line)).count() >= sample.count().max(1)
}

/// The text of each cell: a field, or a symbol if the row is one run of digits.
fn cells(line: Line<'_>) -> impl Iterator<Item = &str> + Clone {
    let is_packed = fields(line).nth(1).is_none() && !line.text.contains('.');
    fields(line).flat_map(move |field| field.split_inclusive(move |_| is_packed))
}

/// `explain` writes a dot for 0, and NumPy `1.000e+00` for 1.
fn bit(cell: &str) -> Option<bool> {
    match cell {
        "0" | "." | "1" => Some(cell == "1"),
        _ if cell.contains(['.', 'e', 'E']) => {
            cell.parse().ok().filter(|it| [0.0, 1.0].contains(it)).map(|it: f64| it > 0.0)
        }
        _ => None,
    }
}

fn is_row(line: Line) -> bool {
    cells(line).all(|cell| bit(cell).is_some())
}

pub(super) fn read(text: &str) -> Result<Reading<Cover>> {
    if is_json(text) { read_json(&text.replace(text::is_odd_space, " ")) } else { read_grid(text) }
}

/// Declares the columns, of which some are `secondary`.
fn columns(
    text: &str,
    names: impl ExactSizeIterator<Item = String>,
    secondary: Range<usize>,
) -> Result<Options> {
    limits::ENTRIES.check("the matrix", names.len() as u64)?;
    require_room(text, names.len(), [text.matches(['1', '\n']).count()].into_iter())?;
    let mut builder = Cover::builder();
    for (at, name) in names.enumerate() {
        if secondary.contains(&at) {
            builder.secondary(name)?
        } else {
            builder.primary(name)?
        };
    }
    Ok(Options::new(builder))
}

fn numbered(width: usize) -> impl ExactSizeIterator<Item = String> {
    (0..width).map(|column| format!("c{}", column + 1))
}

fn read_grid(text: &str) -> Result<Reading<Cover>> {
    let mut rows = grid::lines(text);
    let usage = "expected a row of 0s and 1s on each line";
    let sample = rows.clone().take(SAMPLED);
    let width = sample.clone().filter(|&line| is_row(line)).map(|line| cells(line).count()).max();
    let none = || sample.last().map_or(Error::input(usage), |line| line.error_at_start(usage));
    let width = width.ok_or_else(none)?;
    let is_heading = |&line: &Line| {
        let bits = cells(line).filter(|cell| bit(cell).is_some()).count();
        has_names(line, width) || 2 * bits <= cells(line).count() && grid::as_size(line).is_none()
    };
    let mut titles = rows.take_while_ref(is_heading).collect_vec();
    let first = rows.clone().next();
    let size = first
        .filter(|&it| !is_row(it) || cells(it).count() != width)
        .and_then(|it| Some((it, grid::as_size(it)?)));
    let secondary = match size.inspect(|_| _ = rows.next()) {
        None => 0,
        Some((line, size)) if size == (width, width) && fields(line).count() == 1 => 0,
        Some((_, size)) if size == (rows.clone().count(), width) => 0,
        Some((_, (columns, secondary))) if columns == width && secondary < width => secondary,
        Some((line, _)) => return Err(line.error_at_start(format!(
            "this is no row, and not the number of columns, which is {width}; correct it or remove it"
        ))),
    };
    let Some(top) = rows.clone().next() else {
        return Err(titles.last().map_or(Error::input(usage), |line| line.error_at_start(usage)));
    };
    let heading =
        titles.pop_if(|&mut line| has_names(line, width) && are_set_apart_alike(line, top));
    let mut notes = grid::title_notes(titles.into_iter());
    notes.extend(heading.map(|line| format!("line {} names the columns", line.number)));
    let mut options = match heading {
        Some(line) => {
            let bar = fields(line).position(|it| it == "|");
            let names = fields(line).filter(|&it| it != "|").map(String::from).collect_vec();
            columns(text, names.into_iter(), bar.map_or(0..secondary, |bar| bar..width))
                .map_err(|error| line.error_at_start(error.to_string()))?
        }
        None => columns(text, numbered(width), 0..secondary)?,
    };
    for line in rows {
        let ones = read_row(line, width, empty_first_fields(top))?;
        options.add_entries(
            line.number,
            ones.into_iter().map(|it| ItemId::new(it).into()).collect(),
        )?;
    }
    Ok(options.finish(notes))
}

/// Numbers name the columns only if they count them. Otherwise the line is a mistyped row.
fn has_names(line: Line, width: usize) -> bool {
    let names = fields(line).filter(|&it| it != "|");
    let counts_from =
        |first: u64| names.clone().map(text::number).eq((first..).map(Some).take(width));
    names.clone().count() == width
        && !is_row(line)
        && (names.clone().all(|it| bit(it).is_none()) || counts_from(0) || counts_from(1))
}

/// A title may have as many words as there are columns, but it lacks their commas.
fn are_set_apart_alike(heading: Line, row: Line) -> bool {
    FIELD_SEPARATORS
        .iter()
        .all(|&it| heading.text.trim().contains(it) == row.text.trim().contains(it))
}

/// The columns that have a 1. A cell that a spreadsheet left empty must not vanish.
fn read_row(line: Line, width: usize, indent: usize) -> Result<Vec<usize>> {
    let inside = line.text.trim_matches(is_separator);
    let has_gap =
        |&separator: &char| inside.split(separator).any(|it| it.chars().all(is_separator));
    if FIELD_SEPARATORS.iter().any(has_gap) || empty_first_fields(line) != indent {
        return Err(line.error_at_start("a cell of this row is empty; write 0 there"));
    }
    let unknown = |cell| line.error(cell, format!("{} is neither 0 nor 1", quoted(cell)));
    let bits: Vec<bool> =
        cells(line).map(|cell| bit(cell).ok_or_else(|| unknown(cell))).try_collect()?;
    let ragged =
        || format!("this row has {} cells, but another has {width}; make them agree", bits.len());
    match bits.len() == width {
        true => Ok(bits.into_iter().positions(|it| it).collect()),
        false => Err(line.error_at_start(ragged())),
    }
}

/// `0`, `1`, `false` or `true`.
#[derive(Deserialize)]
#[serde(try_from = "serde_json::Value")]
struct Bit(bool);

impl TryFrom<serde_json::Value> for Bit {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        let number = value.as_f64().filter(|it| [0.0, 1.0].contains(it));
        value.as_bool().or(number.map(|it| it > 0.0)).map(Self).ok_or("neither 0 nor 1")
    }
}

fn read_json(text: &str) -> Result<Reading<Cover>> {
    limits::require_memory(
        "reading this cover",
        4 * text.len() as u64 + 64 * text.matches('[').count() as u64,
    )?;
    let usage = "expected a list of rows of 0s and 1s, as in [[1, 0], [0, 1]]";
    let rows: Vec<Vec<Bit>> =
        serde_json::from_str(text).map_err(|it| Error::in_json(text, &it, usage))?;
    let width = rows.first().ok_or_else(|| Error::input(usage))?.len();
    let (mut options, mut line, mut before) = (columns(text, numbered(width), 0..0)?, 1, 0);
    for (row, (start, _)) in rows.iter().zip(text.match_indices('[').skip(1)) {
        (line, before) = (line + text[before..start].matches('\n').count(), start);
        if row.len() != width {
            let why = format!(
                "this row has {} cells, but the first has {width}; make them agree",
                row.len()
            );
            return Err(Error::in_text(text, start, why));
        }
        options.add_entries(
            line,
            row.iter().positions(|it| it.0).map(|it| ItemId::new(it).into()).collect(),
        )?;
    }
    Ok(options.finish(Vec::new()))
}
