//! Regions as a grid of labels, as people really save them.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Reading,
    cells::fields,
    grid,
    text::{self, Line},
};
use crate::{
    board::Regions,
    error::{Error, Result},
    limits,
};

/// Reads a square grid of labels, with one region for each. A label is one character, or any word if the
/// cells of a row stand apart. A title and a size line may come first.
///
/// ```
/// use boardcover::format::read_regions;
///
/// assert_eq!(read_regions("AB\nAB")?.value, read_regions("red, blue\nred, blue")?.value);
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_regions(bytes: impl AsRef<[u8]>) -> Result<Reading<Regions>> {
    let text = text::decode(bytes.as_ref())?;
    // A title has no more lines than a grid may have.
    let lines = grid::lines(&text).take(2 * limits::REGIONS.most as usize + 1).collect_vec();
    limits::REGIONS.check("the grid", lines.len().div_ceil(2) as u64)?;
    // The side is the usual width of a line, and the grid is at the end.
    let widths =
        lines.iter().map(|&line| labels(line).take(limits::REGIONS.most as usize + 1).count());
    let usual = widths.clone().counts();
    let empty =
        || Error::input("there are no regions; write a row of labels such as AABB on each line");
    let side = widths.clone().max_by_key(|width| usual[width]).ok_or_else(empty)?;
    limits::REGIONS.check("the grid", side as u64)?;
    let (above, rows) = lines.split_at(lines.len().saturating_sub(side));

    if let Some(row) = rows.iter().rev().find(|&&row| labels(row).count() != side) {
        return Err(row.error_at_start(format!(
            "expected {side} rows of {side} labels, but this line has {}; add what is missing",
            labels(*row).count()
        )));
    }
    let used: FxHashSet<&str> = rows.iter().flat_map(|&row| labels(row)).collect();
    let is_row = |&&line: &&Line| {
        labels(line).count() == side
            && (labels(line).any(|it| used.contains(it)) || labels(line).all_equal())
    };
    let (sizes, titles): (Vec<Line>, Vec<Line>) =
        above.iter().partition(|&&it| grid::as_size(it).is_some());
    let is_wrong = |&&line: &&Line| grid::as_size(line) != Some((side, side));
    if let Some(row) = titles.iter().find(is_row).or(sizes.iter().filter(is_wrong).find(is_row)) {
        return Err(row.error_at_start(format!(
            "a grid of {side} columns must have {side} rows, but this is one more"
        )));
    } else if let Some(size) = sizes.iter().find(is_wrong) {
        return Err(
            size.error_at_start(format!("the grid below is {side}x{side}; correct the size"))
        );
    }
    let regions = Regions::new(rows.iter().map(|&row| labels(row))).map_err(|error| {
        // A label that is used least is the likeliest slip.
        let uses = rows.iter().flat_map(|&row| labels(row)).counts();
        let all = rows.iter().flat_map(|&row| labels(row).map(move |label| (row, label)));
        let rarest =
            all.min_by_key(|it| uses[it.1]).filter(|_| rows.len() == side && uses.len() > side);
        let (row, label) = rarest.unwrap_or((rows[rows.len() - 1], rows[rows.len() - 1].text));
        row.error(label, error.to_string())
    })?;
    Ok(Reading { value: regions, notes: grid::title_notes(titles.into_iter()) })
}

fn labels(line: Line<'_>) -> impl Iterator<Item = &str> {
    let are_apart = fields(line).nth(1).is_some();
    fields(line).flat_map(move |field| field.split_inclusive(move |_| !are_apart))
}
