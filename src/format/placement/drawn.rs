//! Placements that are drawn as grids.

use itertools::Itertools;

use crate::{
    board::{Board, Cell, Placement, Problem, Square},
    error::Result,
    format::{Legend, Reading, cells, grid, text::Line},
};

/// Reads a grid of the board's size. `first` is its first line.
pub(super) fn read(
    text: &str,
    first: Line,
    problem: &Problem,
    legend: &Legend,
) -> Result<Reading<Placement>> {
    let legend = &legend.for_placement_on(problem.board());
    let Reading { value: drawn, mut notes } =
        read_marks(text, first, problem, &grid::Reader::new(problem.piece(), legend))?;
    // People also draw attacked squares as x. That would only mislead where there is no piece.
    let is_stray = |&(square, cell): &(Square, Cell)| {
        !cell.is_site() && problem.board().cell(square).is_site()
    };
    let stray = drawn.exceptions().find(is_stray);
    let mixes_open_symbols =
        grid::lines(text).any(|line| line.text.contains('.') && line.text.contains('1'));
    if drawn.count(Cell::Placed) == 0 && (stray.is_some() || mixes_open_symbols) {
        let symbol = problem.piece().symbol();
        let message = format!(
            "this grid has marks but no piece; write {symbol} for each piece, or give a --legend"
        );
        return Err(first.error_at_start(message));
    }
    notes.extend(
        stray.map(|(square, cell)| format!("{square} is drawn as a {cell}, and is taken as empty")),
    );
    Ok(Reading { value: drawn.placed().collect(), notes })
}

/// The same grid as a board, whose placed pieces are those that the `reader` knows.
pub(super) fn read_marks(
    text: &str,
    first: Line,
    problem: &Problem,
    reader: &grid::Reader,
) -> Result<Reading<Board>> {
    let reading = grid::read(text, reader)?;
    let (size, wanted) = (reading.value.size(), problem.board().size());
    if size != wanted {
        let message = format!("this grid is {size}, but the board is {wanted}; give one placement");
        return Err(first.error_at_start(message));
    }
    Ok(reading)
}

/// Reads a grid whose pieces are all one other letter, or all 1, if it is one.
pub(super) fn read_with_other_mark(
    text: &str,
    first: Line,
    problem: &Problem,
) -> Option<Reading<Placement>> {
    let (rows, columns) = (problem.board().rows() as usize, problem.board().columns() as usize);
    let lines = grid::lines(text).skip(grid::lines(text).count().saturating_sub(rows));
    let symbols = lines.flat_map(cells::fields).flat_map(str::chars);
    let marks = symbols
        .clone()
        .filter(|&it| it != '0' && (it.is_alphanumeric() || ('♔'..='♟').contains(&it)));
    let mark = marks.dedup().exactly_one().ok().filter(|it| *it == '1' || !it.is_numeric())?;
    // Without a 0 or a dot, a column of 1s is a list of columns.
    symbols.clone().find(|it| "0.".contains(*it)).filter(|_| symbols.count() == rows * columns)?;
    let legend = Legend::default().with('0', Cell::Open).and_then(|it| it.with(mark, Cell::Placed));
    let mut reading = read(text, first, problem, &legend.ok()?).ok()?;
    reading.notes.push(format!("took each `{mark}` for a piece"));
    Some(reading)
}
