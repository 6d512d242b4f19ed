//! Sudokus as people type and save them: as a grid, or on one line.

use itertools::Itertools;

use super::{
    Reading, WARNING,
    blanks::FIELD_SEPARATORS,
    cells::is_separator,
    grid,
    placement::records,
    text::{self, Line},
};
use crate::{
    error::{Error, Result, quoted},
    limits,
    model::Solution,
    sudoku::{SIDES, Sudoku},
};

/// No line of a Sudoku has more cells, so no more are looked at.
const MOST_CELLS: usize = 25 * 25;

/// Reads a Sudoku of side 4, 9, 16 or 25, as a grid or on one line. A blank is `.` or `0`, and the values past 9
/// are letters from `A`. Rules between the boxes are ignored, and a title or a size line may come first.
///
/// ```
/// use boardcover::format::read_sudoku;
///
/// let grid = read_sudoku("1 . | . .\n. . | 2 .\n----+----\n. 3 | . .\n. . | . 4")?.value;
/// assert_eq!(grid, read_sudoku("1000002003000004")?.value);
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_sudoku(bytes: impl AsRef<[u8]>) -> Result<Reading<Sudoku>> {
    let Reading { mut value, notes } = read(&text::decode(bytes.as_ref())?, false)?;
    Ok(Reading { value: value.remove(0), notes })
}

/// Reads several Sudokus, each as [`read_sudoku`] does, perhaps after their number. Here a line of 16 cells
/// is a whole Sudoku of side 4.
pub fn read_sudokus(bytes: impl AsRef<[u8]>) -> Result<Reading<Vec<Sudoku>>> {
    read(&text::decode(bytes.as_ref())?, true)
}

fn is_rule(symbol: char) -> bool {
    matches!(symbol, '|' | '-' | '+' | '[' | ']' | '–' | '—' | '\u{2500}'..='\u{257f}')
}

/// The text of each cell of a line.
fn cells(line: Line<'_>) -> Vec<&str> {
    let is_gap = |it: char| is_separator(it) || is_rule(it);
    // A spreadsheet leaves a blank cell empty.
    for separator in FIELD_SEPARATORS {
        let all =
            line.text.split(separator).map(|it| it.trim_matches(is_gap)).take(26).collect_vec();
        if SIDES.contains(&all.len()) && all.iter().all(|it| it.len() <= 2) {
            return all;
        }
    }
    let words = line.text.split(is_gap).filter(|word| !word.is_empty());
    let apart = words.clone().take(MOST_CELLS + 1).collect_vec();
    match [16, 25, 256, 625].contains(&apart.len()) && apart.iter().all(|it| it.len() <= 2) {
        true => apart,
        false => {
            words.flat_map(|word| word.split_inclusive(|_| true)).take(MOST_CELLS + 1).collect()
        }
    }
}

/// A number such as -1, whose sign would pass for a rule between boxes.
fn negative(line: Line<'_>) -> Option<&str> {
    let is_digit = |it: char| it.is_ascii_digit();
    let mut words = line.text.split(|it| is_separator(it) || ['[', '|'].contains(&it));
    words.find(|word| word.strip_prefix(['-', '–']).is_some_and(|rest| rest.starts_with(is_digit)))
}

/// 0 for a blank.
fn value(cell: &str, side: usize) -> Option<u8> {
    let value = match cell.as_bytes() {
        [] | [b'.'] => 0,
        [_] => u8::from_str_radix(cell, 36).ok()?,
        _ => text::number(cell)?.try_into().ok()?,
    };
    Some(value).filter(|&value| usize::from(value) <= side)
}

/// A line with letters is a title, unless it would be a row or a whole Sudoku but for a slip, or for another
/// symbol for blanks.
fn is_title(line: Line) -> bool {
    let cells = cells(line);
    let is_near = |&side: &usize| {
        let mut strangers = cells.iter().filter(|it| value(it, side).is_none());
        [side, side * side].contains(&cells.len())
            && (strangers.clone().count() <= cells.len().div_ceil(12) || strangers.all_equal())
    };
    let is_numeric = |cell: &&&str| value(cell, 9).is_some();
    let letters = line.text.chars().filter(|it| it.is_alphabetic()).take(2).count();
    (letters == 2 || line.text.trim_start().starts_with('#'))
        && !SIDES.iter().any(is_near)
        && (cells.len() < 60 || 2 * cells.iter().filter(is_numeric).count() < cells.len())
}

fn read(text: &str, takes_several: bool) -> Result<Reading<Vec<Sudoku>>> {
    let text = text.replace('…', "...");
    let mut lines = text::lines(&text).filter(|&line| !cells(line).is_empty());
    let (mut all, mut titles, mut promise, mut notes) = (Vec::new(), Vec::new(), None, Vec::new());
    while let Some(line) = lines.next() {
        let width = cells(line).len();
        let is_whole = [81, 256, 625].contains(&width)
            || width == 16 && (takes_several || lines.clone().all(is_title));
        if is_title(line) {
            titles.push(line);
        } else if !takes_several && !all.is_empty() {
            return Err(
                line.error_at_start("the Sudoku has ended; for a file of several, give --cases")
            );
        } else if promise.is_none() && all.is_empty() && is_promise(line, lines.clone()) {
            promise = grid::as_size(line).map(|size| (line, size));
        } else if is_whole || SIDES.contains(&width) {
            let rest = lines.by_ref().take(if is_whole { 0 } else { width - 1 });
            let rows = [line].into_iter().chain(rest).collect_vec();
            all.push(sudoku(
                &rows,
                if is_whole { width.isqrt() } else { width },
                is_whole,
                &mut notes,
            )?);
            limits::SIZES.check("the file of Sudokus", all.len() as u64)?;
        } else {
            let found =
                if width > MOST_CELLS { format!("over {MOST_CELLS}") } else { width.to_string() };
            return Err(line.error_at_start(format!(
                "a row of a Sudoku has 4, 9, 16 or 25 cells, and one on a line has 16, 81, 256 or 625, but \
                 this line has {found}; write . or 0 for each blank, and nothing beside the cells"
            )));
        }
    }
    let Some(side) = all.first().map(|it| it.side() as usize) else {
        let why = "there is no Sudoku; write its cells, with . or 0 for each blank";
        return Err(titles.last().map_or(Error::input(why), |line| line.error_at_start(why)));
    };
    if let Some((line, _)) =
        promise.filter(|&(_, it)| it != (side, side) && it != (all.len(), all.len()))
    {
        let why =
            format!("this is neither the side, {side}, nor the number of Sudokus, {}", all.len());
        return Err(line.error_at_start(why));
    }
    notes.dedup();
    notes.extend(grid::title_notes(titles.into_iter()));
    Ok(Reading { value: all, notes })
}

/// Whether a line gives the side, or the number of Sudokus. `1000` could be a row too, but not above longer lines.
fn is_promise<'a>(line: Line, mut below: impl Iterator<Item = Line<'a>>) -> bool {
    let (width, next) = (cells(line).len(), below.next().map_or(0, |it| cells(it).len()));
    grid::as_size(line).is_some() && (width < 4 || width < 8 && next >= 16)
}

/// The Sudoku on some lines, or `is_whole` on one.
fn sudoku(lines: &[Line], side: usize, is_whole: bool, notes: &mut Vec<String>) -> Result<Sudoku> {
    let (mut values, mut blanks) = (Vec::new(), [false; 2]);
    for &line in lines {
        if let Some(word) = negative(line) {
            return Err(line.error(word, "no value is negative; write . or 0 for a blank"));
        }
        let cells = cells(line);
        if !is_whole && cells.len() != side {
            let why = format!(
                "this row has {} cells, but the first has {side}; make them agree",
                cells.len()
            );
            return Err(line.error_at_start(why));
        }
        for cell in cells {
            let unknown = || {
                let (shown, last) = (quoted(cell), Sudoku::symbol(side as u8));
                line.error(cell, format!("{shown} is not in a Sudoku of side {side}; write 1 to {last}, or . or 0 for a blank"))
            };
            values.push(value(cell, side).ok_or_else(unknown)?);
            blanks = [blanks[0] || cell == "0", blanks[1] || cell == "."];
        }
    }
    if values.len() < side * side {
        let why = format!(
            "this starts a Sudoku of {side} rows, but there are {}; add the rest",
            lines.len()
        );
        return Err(lines[0].error_at_start(why));
    }
    if side > 9 && blanks == [true; 2] {
        notes.push(format!(
            "{WARNING}both . and 0 are read as blanks; the values run from 1, not from 0"
        ));
    }
    Sudoku::new(values.chunks(side))
}

fn as_solution(filled: &Sudoku, puzzle: &Sudoku) -> Result<Solution> {
    let why =
        || Error::input(format!("this grid has the side {}, not {}", filled.side(), puzzle.side()));
    (filled.side() == puzzle.side()).then(|| filled.as_solution()).ok_or_else(why)
}

/// A solution on one line, as a Sudoku writes it.
pub(crate) fn read_line(line: Line, puzzle: &Sudoku) -> Result<Solution> {
    as_solution(&sudoku(&[line], cells(line).len().isqrt(), true, &mut Vec::new())?, puzzle)
}

/// Reads one solution, as a Sudoku or in any form that `solve` writes.
pub(crate) fn read_solution(bytes: &[u8], puzzle: &Sudoku) -> Result<Reading<Solution>> {
    let text = text::decode(bytes)?;
    let grid = match records::squares_in_svg(&text) {
        Some(found) => Some(found?.1.to_owned()),
        None => records::read_json_grid(&text).transpose()?,
    };
    let Reading { value, notes } = read(grid.as_deref().unwrap_or(&text), false)?;
    Ok(Reading { value: as_solution(&value[0], puzzle)?, notes })
}
