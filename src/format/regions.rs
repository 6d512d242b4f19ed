//! Regions as a grid of labels, as nested lists, or on one line.

use itertools::Itertools;

use super::{
    Reading, cells,
    grid::{Grid, lists},
    labels::{Labels, labels_of},
};
use crate::{
    base::{
        error::{Error, Result},
        limits,
        named::counted,
        text::{self, Line},
    },
    problem::board::{RegionNames, Regions},
};

/// Reads a square grid of labels, with one region for each. A label is one character, or any word if the
/// cells of a row stand apart. A title and a size line may come first. The rows may also be lists in a list, or from
/// the side 4 on, all stand on one line.
///
/// ```
/// use boardcover::format::read_regions;
///
/// assert_eq!(read_regions("AB\nAB")?.value, read_regions("red, blue\nred, blue")?.value);
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_regions(bytes: impl AsRef<[u8]>) -> Result<Reading<Regions>> {
    read(&text::decode(bytes.as_ref())?)
}

/// Reads the regions of several puzzles, with blank lines between. Those that take one line each need none.
pub(crate) fn read_several_regions(bytes: &[u8]) -> Result<Reading<Vec<Regions>>> {
    let text = &text::decode(bytes)?;
    let lines = cells::lines(text).collect_vec();
    let blocks = lines.chunk_by(|above, below| above.number + 1 == below.number).collect_vec();
    // One grid may have a blank line after each row.
    let is_spaced_out = blocks.len() == lines.len() && lines.len() > 1;
    match (read_blocks(text, &blocks), is_spaced_out.then(|| read(text).ok()).flatten()) {
        (Ok(_), Some(_)) => Err(lines[0].error_at_start("each line could be a row or a whole puzzle; write each puzzle as a grid with no blank line")),
        (Err(_), Some(whole)) => Ok(whole.map(|regions| vec![regions])),
        (several, None) => several,
    }
}

/// Refuses several grids of `regions`, unless there is one for each of a number of `puzzles`.
pub(crate) fn require_regions_for(puzzles: usize, regions: &[Regions]) -> Result<()> {
    let grids = regions.len();
    if grids <= 1 || grids == puzzles {
        return Ok(());
    }
    let why = format!(
        "there are {grids} grids of regions for {}; give one for each, or one for all",
        counted(puzzles as u64, "puzzle")
    );
    Err(Error::Invalid(why))
}

fn read_blocks(text: &str, blocks: &[&[Line]]) -> Result<Reading<Vec<Regions>>> {
    /// How many blocks get notes of their own.
    const NOTED: usize = 3;

    let mut all = Reading::of(Vec::new());
    let mut remarked = 0;
    for &block in blocks {
        let last = block[block.len() - 1].text;
        let part =
            &text[text::offset_of(text, block[0].text)..text::offset_of(text, last) + last.len()];
        // A message needs the numbers that the lines have in the file.
        let in_its_place = || read(&("\n".repeat(block[0].number - 1) + part));
        match read(part) {
            Ok(reading) => {
                remarked += usize::from(!reading.notes.is_empty());
                if !reading.notes.is_empty() && remarked <= NOTED {
                    all = all.with_remarks_of(in_its_place()?);
                }
                all.value.push(reading.value);
            }
            Err(_) if block.iter().all(|line| on_one_line(line.text).is_some()) => {
                for line in block {
                    let labels = on_one_line(line.text).expect("it was tried");
                    all.value.push(of_labels(text, &labels, line.text)?);
                }
            }
            Err(error) => return Err(in_its_place().err().unwrap_or(error)),
        }
        limits::SIZES.check("the file of regions", all.value.len() as u64)?;
    }
    if all.value.is_empty() {
        return Err(no_regions());
    }
    let more =
        (remarked > NOTED).then(|| format!("read {} more grids in such ways", remarked - NOTED));
    Ok(all.noting(more))
}

fn read(text: &str) -> Result<Reading<Regions>> {
    if let Some(rows) = lists::of_labels(text)? {
        let labels = |row: &&'_ str| cells::fields(row).count() as u64;
        limits::REGIONS
            .check("the grid", rows.iter().map(labels).fold(rows.len() as u64, u64::max))?;
        let labels: Vec<_> = rows.iter().map(|row| lists::labels_in(text, row)).try_collect()?;
        return Ok(Reading::of(of_labels(text, &labels, rows.first().ok_or_else(no_regions)?)?));
    }
    if let Ok(rows) = serde_json::from_str::<Vec<&str>>(text)
        && let Some(first) = rows.first().filter(|row| labels_of(row).count() == rows.len())
    {
        limits::REGIONS.check("the grid", rows.len() as u64)?;
        let labels =
            rows.iter().map(|row| labels_of(row).take(rows.len() + 1).collect()).collect_vec();
        return Ok(Reading::of(of_labels(text, &labels, first)?));
    }
    if let Ok(line) = cells::lines(text).exactly_one()
        && let Some(labels) = on_one_line(line.text)
    {
        return Ok(Reading::of(of_labels(text, &labels, line.text)?));
    }

    let side = usual_width(text)?;
    let labels = Labels::of(text, side, side);
    let grid = Grid::find(text, &labels)?;
    limits::REGIONS.check("the grid", grid.rows.len().max(grid.width()) as u64)?;

    let above = grid.titles.iter().copied().chain(grid.column_labels).collect_vec();
    if let Some(row) = first_row_of_a_square(&above) {
        return Err(grid.error(row, "this could start a title or another grid; give one grid"));
    }
    grid.require_stated_size()?;
    let reading = grid.check()?;

    let rows = grid.rows.iter().map(|row| grid.cells(row).collect_vec()).collect_vec();
    let Some(&first_row) = grid.rows.first() else { return Err(no_regions()) };
    if rows.len() != grid.width() {
        let found = rows.len();
        let side = grid.width();
        let why = format!(
            "a grid of {side} columns must have {side} rows, but this has {found}; make it square"
        );
        return Err(grid.error(first_row, why));
    }

    let regions = of_labels(text, &rows, first_row)?;
    Ok(reading.map(|()| regions))
}

/// The rows of labels, if a line has those of a whole grid. A shorter line is likelier to be a row that has lost the others.
fn on_one_line(line: &str) -> Option<Vec<Vec<&str>>> {
    const SHORTEST_SIDE: usize = 4;
    let labels = labels_of(line).take(limits::REGIONS.most.pow(2) as usize + 1).collect_vec();
    let side = labels.len().isqrt();
    let is_whole = side >= SHORTEST_SIDE
        && side * side == labels.len()
        && labels.iter().unique().count() == side;
    is_whole.then(|| labels.chunks(side).map(<[_]>::to_vec).collect())
}

/// The labels, and the `start` of them all, are slices of the text.
fn of_labels(text: &str, rows: &[Vec<&str>], start: &str) -> Result<Regions> {
    rows.iter().flatten().try_for_each(|label| Labels::require_usable(text, label))?;
    let mut regions = Regions::new(rows).map_err(|error| {
        // If there are too many regions, the label that is used least is the likeliest mistake.
        let uses = rows.iter().flatten().counts();
        let rarest = rows.iter().flatten().min_by_key(|label| uses[label]);
        let culprit = rarest.filter(|_| uses.len() > rows.len()).unwrap_or(&start);
        text::error_at(text, culprit, error.to_string())
    })?;
    regions.names = RegionNames::from_labels(rows.iter().flatten().copied());
    Ok(regions)
}

fn no_regions() -> Error {
    Error::input("there are no regions; write a row of labels such as AABB on each line")
}

/// The number of labels that most lines have.
fn usual_width(text: &str) -> Result<usize> {
    let most = limits::REGIONS.most as usize;
    // A title has no more lines than a grid may have.
    let lines = cells::lines(text).take(2 * most + 1);
    let widths = lines.map(|line| labels_of(line.text).take(most + 3).count()).collect_vec();
    limits::REGIONS.check("the grid", widths.len().div_ceil(2) as u64)?;

    let lines_of_width = widths.iter().counts();
    let usual = *widths.iter().max_by_key(|width| lines_of_width[width]).ok_or_else(no_regions)?;
    // Coordinates may stand on both sides.
    limits::REGIONS.check("the grid", usual.saturating_sub(2) as u64)?;
    Ok(usual)
}

/// The first of some lines that make a square grid of their own, as when two files were joined.
fn first_row_of_a_square<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let width = |line: &str| labels_of(line).count();
    let mut runs = lines.chunk_by(|above, below| width(above) == width(below));
    runs.find(|run| run.len() >= width(run[0])).map(|run| run[0])
}
