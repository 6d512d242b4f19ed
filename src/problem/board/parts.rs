//! The independent parts of a board, such as a bishop's two colours.
//!
//! No piece in one part attacks a square of another, so each is a problem of its own: its bounding
//! box, with the sites of other parts turned into holes.

use itertools::Itertools;

use super::{Board, Cell, Problem, Square, Topology, Variants};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
        limits,
    },
    model::{Choice, Family},
};

/// A board is not split if the parts' boxes would take more squares than this.
const MOST_SQUARES: u64 = 4 * limits::FORMULATED_AREA.most;

/// Joins each site to those a leap ahead, and to the next one along each ride.
pub(super) fn connect(
    problem: &Problem,
    join: &mut dyn FnMut(Choice, Choice),
    budget: &Budget,
) -> Flow {
    let (piece, board) = (problem.piece(), problem.board());
    let is_site = |&square: &Square| board.cell(square).is_site();
    for from in board.sites() {
        budget.check()?;
        let leaps = piece.leaps().iter().filter_map(|&leap| board.step(from, leap)).filter(is_site);
        let rides = piece.rides().iter().filter_map(|&ride| board.ride(from, ride).find(is_site));
        leaps.chain(rides).for_each(|to| join(board.choice(from), board.choice(to)));
    }
    Ok(())
}

pub(super) fn split(
    problem: &Problem,
    parts: &Lists<Choice>,
    budget: &Budget,
) -> Flow<Option<Vec<Box<dyn Family>>>> {
    let board = problem.board();
    // A quota ties all the squares together, and a target can be attacked from two parts.
    if problem.variants != Variants::default() || board.all(Cell::Target).next().is_some() {
        return Ok(None);
    }
    let boxes = parts.iter().map(|sites| bounding_box(board, sites)).collect_vec();
    if boxes.iter().map(|(_, size)| size.area()).sum::<u64>() > MOST_SQUARES {
        return Ok(None);
    }
    let part = |(sites, (corner, size)): (&[Choice], (Square, Board))| -> Flow<Box<dyn Family>> {
        budget.check()?;
        let cell = |at: Square| {
            let square = Square::new(corner.row + at.row, corner.column + at.column);
            let is_foreign =
                board.cell(square).is_site() && sites.binary_search(&board.choice(square)).is_err();
            if is_foreign { Cell::Hole } else { board.cell(square) }
        };
        let own =
            Board::from_cells(size.rows(), size.columns(), size.squares().map(cell).collect())?;
        Ok(Box::new(problem.on(own.with_topology(board.topology())?)))
    };
    parts.iter().zip(boxes).map(part).try_collect().map(Some)
}

/// The top left corner of a box round some sites, and an open board of its size.
fn bounding_box(board: &Board, sites: &[Choice]) -> (Square, Board) {
    let span = |side: u32, coordinate: fn(Square) -> u32| {
        let ends = sites.iter().map(|&it| coordinate(board.square_of(it))).minmax().into_option();
        // Across joined edges a ride can leave any box and come back.
        ends.filter(|_| board.topology() == Topology::Plane)
            .map_or((0, side), |(low, high)| (low, high - low + 1))
    };
    let ((top, rows), (left, columns)) =
        (span(board.rows(), Square::row), span(board.columns(), Square::column));
    (Square::new(top, left), Board::new(rows, columns).expect("it is within a valid board"))
}
