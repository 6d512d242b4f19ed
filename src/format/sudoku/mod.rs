//! Sudokus as people type and save them: as a grid, on one line, or as a field of a collection.
//!
//! A row of ten fields may be one of nine with a label or a last comma, and a dash may be a rule or a blank. No single line
//! settles that, but only one reading fits a whole text. So the readings are tried in turn, from the most usual.

mod boxes;
mod coordinates;
mod line;
mod reader;
mod record;
mod values;

use itertools::{Itertools, iproduct};

use self::{
    line::Syntax,
    reader::{Reader, Wanted},
};
use super::{Reading, placement::records, regions::require_regions_for};
use crate::{
    base::{
        error::{Error, Result},
        text,
    },
    model::Solution,
    problem::{
        board::Regions,
        sudoku::{Boxes, LONGEST_SIDE, SIDES, Sudoku, Symbols},
    },
};

/// The sides whose boxes are squares, and the others.
const SQUARE: &[usize] = &[4, 9, 16, 25];
const OBLONG: &[usize] = &[6, 8, 10, 12];

/// Reads a Sudoku of side 4, 6, 8, 9, 10, 12, 16 or 25, as a grid or on one line. A blank is `.` or `0`, or else one of
/// `_ X - * ?`, and the values past 9 are letters from `A`. Side 16 may also have the symbols `0` to `F`, or `A` to `P`.
/// Rules between the boxes show their shape where it is no square, and a title or a size line may come first.
///
/// ```
/// use boardcover::format::read_sudoku;
///
/// let grid = read_sudoku("1 . | . .\n. . | 2 .\n----+----\n. 3 | . .\n. . | . 4")?.value;
/// assert_eq!(grid, read_sudoku("1000002003000004")?.value);
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_sudoku(bytes: impl AsRef<[u8]>) -> Result<Reading<Sudoku>> {
    Ok(read_in(bytes.as_ref(), &[], false)?.map(|mut all| all.remove(0)))
}

/// Reads several Sudokus, each as [`read_sudoku`] does, perhaps after their number or a header. Here a line of 16 cells
/// is a whole Sudoku of side 4. A line may have further fields, such as a key, the solution or a rating.
pub fn read_sudokus(bytes: impl AsRef<[u8]>) -> Result<Reading<Vec<Sudoku>>> {
    read_in(bytes.as_ref(), &[], true)
}

/// Reads a Sudoku whose boxes are these `regions`, as [`read_sudoku`] does.
pub fn read_jigsaw(bytes: impl AsRef<[u8]>, regions: Regions) -> Result<Reading<Sudoku>> {
    Ok(read_in(bytes.as_ref(), &[regions], false)?.map(|mut all| all.remove(0)))
}

/// Reads one Sudoku or several. Unless there are no `regions`, those are the boxes of all, or of each in turn.
pub(crate) fn read_in(
    bytes: &[u8],
    regions: &[Regions],
    has_several: bool,
) -> Result<Reading<Vec<Sudoku>>> {
    let text = text::decode(bytes)?;
    let wanted = if has_several { Wanted::Several } else { Wanted::One };
    if regions.is_empty() {
        return read(&text, &[SQUARE, OBLONG, &SIDES], wanted);
    }

    let sides =
        regions.iter().map(|regions| regions.side() as usize).sorted().dedup().collect_vec();
    if sides.iter().any(|side| !(1..=LONGEST_SIDE).contains(side)) {
        return Err(Error::Limit(format!(
            "the regions are past the limit of {LONGEST_SIDE} for a Sudoku's side"
        )));
    }
    let boxes = |regions: &Regions| Ok((regions.side(), Boxes::of(regions.clone())?));
    let boxes: Vec<_> = regions.iter().map(boxes).collect::<Result<_>>()?;
    let mut reading = read(&text, &[&sides], wanted)?;
    require_regions_for(reading.value.len(), regions)?;
    let in_boxes = reading.value.drain(..).zip(boxes.into_iter().cycle());
    reading.value =
        in_boxes.map(|(sudoku, (side, boxes))| sudoku.with_boxes(side, boxes)).try_collect()?;
    for (sudoku, regions) in reading.value.iter_mut().zip(regions.iter().cycle()) {
        sudoku.box_names = regions.names.clone();
    }
    Ok(reading)
}

/// Tries each list of sides, of which the last has all.
fn read(text: &str, lists_of_sides: &[&[usize]], wanted: Wanted) -> Result<Reading<Vec<Sudoku>>> {
    let text = &text.replace('…', "...");
    let all_sides = lists_of_sides[lists_of_sides.len() - 1];
    let shows_boxes = lists_of_sides.len() > 1 && !matches!(wanted, Wanted::Solution(_));
    // With labels on two sides, a grid of side 8 has nine rows of nine fields.
    let is_labelled_8 = all_sides.contains(&8) && coordinates::has_both(text, 8);
    let lists_of_sides = lists_of_sides.iter().filter(|sides| !is_labelled_8 || sides.contains(&8));
    let dashes = [false, true].into_iter().filter(|&are_blanks| !are_blanks || text.contains('-'));

    let mut failures = Vec::new();
    for (has_dash_blanks, sides) in iproduct!(dashes, lists_of_sides) {
        let syntax = Syntax { sides, has_dash_blanks };
        let bare = (wanted != Wanted::Several)
            .then(|| coordinates::without_coordinates(text, syntax))
            .flatten();
        let reader =
            Reader { text: bare.as_ref().unwrap_or(text), syntax, wanted, all_sides, shows_boxes };
        match reader.read() {
            Err(error @ Error::Input(_)) => failures.push((reader.likelihood(), error)),
            settled => return settled,
        }
    }
    let (_, error) = failures
        .into_iter()
        .rev()
        .max_by_key(|&(likelihood, _)| likelihood)
        .expect("there is a reading");
    Err(error)
}

/// The grid of a job, a certificate or an export. It is never in doubt, whatever its values.
pub(crate) fn read_stored(grid: &str, regions: Option<Regions>) -> Result<Sudoku> {
    let rows = text::lines(grid).take(LONGEST_SIDE + 1).collect_vec();
    let side = rows.len();
    if !(SQUARE.contains(&side) || regions.is_some() && (1..=LONGEST_SIDE).contains(&side)) {
        return Err(Error::input(format!("the grid of the Sudoku cannot have {side} rows")));
    }
    let syntax = Syntax { sides: &[side], has_dash_blanks: false };
    let wanted = Wanted::Solution(Symbols::FromOne);
    let reader = Reader { text: grid, syntax, wanted, all_sides: syntax.sides, shows_boxes: false };
    let sudoku = reader.in_rows(&rows, side, true)?;
    match regions {
        Some(regions) => sudoku.with_boxes(regions.side(), Boxes::of(regions)?),
        None => Ok(sudoku),
    }
}

/// Reads one solution, as a Sudoku or in any form that `solve` writes.
pub(crate) fn read_solution(bytes: &[u8], puzzle: &Sudoku) -> Result<Reading<Solution>> {
    let text = text::decode(bytes)?;
    let grid = match records::squares_in_svg(&text).transpose()? {
        Some((_, cells)) => Some(cells.to_owned()),
        None => records::read_json_grid(&text).transpose()?,
    };
    let own_side = [puzzle.side() as usize];
    let sides = if SQUARE.contains(&own_side[0]) { SQUARE } else { &own_side };
    let reading =
        read(grid.as_deref().unwrap_or(&text), &[sides], Wanted::Solution(puzzle.symbols))?;
    match &reading.value[0] {
        filled if filled.side() == puzzle.side() => {
            let solution = filled.as_solution();
            Ok(reading.map(|_| solution))
        }
        filled => Err(Error::input(format!(
            "this grid has the side {}, not {}",
            filled.side(),
            puzzle.side()
        ))),
    }
}
