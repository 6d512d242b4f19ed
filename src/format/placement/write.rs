//! Writes placements.

use std::io::Write;

use itertools::Itertools;

use crate::{
    board::{Board, Cell, Placement, Problem, Square},
    error::{Error, Result},
    limits,
};

fn require_on_board(board: &Board, placement: &Placement) -> Result<()> {
    placement.squares().iter().try_for_each(|&square| board.require(square))
}

/// Writes a placement on one line, as in `b4 d3 a2 c1`, or `-` if it has no piece.
pub fn write_squares(problem: &Problem, placement: &Placement, mut out: impl Write) -> Result<()> {
    require_on_board(problem.board(), placement)?;
    Ok(writeln!(out, "{}", placement.line(problem.board()))?)
}

/// How a grid shows a square.
pub(crate) fn symbol_at(problem: &Problem, is_occupied: bool, square: Square) -> char {
    match problem.board().cell(square) {
        _ if is_occupied => problem.piece().symbol(),
        Cell::Hole => '*',
        Cell::Wall => '#',
        Cell::Open | Cell::Placed => '.',
    }
}

/// Writes a placement as a grid of `.`, `*`, `#` and the piece's symbol.
///
/// ```
/// use boardcover::{Placement, Problem, Square, format::write_grid};
///
/// let mut text = Vec::new();
/// write_grid(&Problem::queens(2)?, &Placement::from_iter([Square::new(0, 1)]), &mut text)?;
/// assert_eq!(text, b".Q\n..\n");
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn write_grid(problem: &Problem, placement: &Placement, mut out: impl Write) -> Result<()> {
    let board = problem.board();
    limits::AREA.check("a grid (try --format columns or squares)", board.area())?;
    require_on_board(board, placement)?;
    let mut pieces = placement.squares().iter().dedup().peekable();
    let mut line = Vec::new();
    for row in 0..board.rows() {
        line.clear();
        let squares = (0..board.columns()).map(|column| Square::new(row, column));
        line.extend(
            squares.map(|it| symbol_at(problem, pieces.next_if_eq(&&it).is_some(), it) as u8),
        );
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}

/// Writes the column, from 1, of each row's piece on a line of its own. Every row must have one.
pub fn write_columns(problem: &Problem, placement: &Placement, mut out: impl Write) -> Result<()> {
    require_on_board(problem.board(), placement)?;
    if !placement.squares().iter().map(|square| square.row).eq(0..problem.board().rows()) {
        return Err(Error::Invalid(
            "the columns format needs one piece in each row; use --format squares".into(),
        ));
    }
    Ok(placement.squares().iter().try_for_each(|square| writeln!(out, "{}", square.column + 1))?)
}
