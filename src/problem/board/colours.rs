//! Whether a board's sites have two colours, so that a piece only ever attacks the other one.

use super::{Problem, Step, Topology};
use crate::base::budget::{Budget, Flow};

pub(super) fn has_two(problem: &Problem, budget: &Budget) -> Flow<bool> {
    let (board, piece) = (problem.board(), problem.piece());
    // The chessboard's own colours, or stripes, do for most leapers.
    let changes = |(by_row, by_column): (i32, i32)| {
        piece
            .leaps()
            .iter()
            .all(|Step { down, right }| (by_row * down + by_column * right) % 2 != 0)
    };
    let wraps_evenly = |(by_row, by_column): (i32, i32)| {
        let [down, across] = [(by_row, board.rows()), (by_column, board.columns())]
            .map(|(by, side)| by == 0 || side % 2 == 0);
        match board.topology() {
            Topology::Plane => true,
            Topology::Cylinder => across,
            Topology::Torus => across && down,
        }
    };
    let is_striped = [(1, 1), (1, 0), (0, 1)].into_iter().any(|it| changes(it) && wraps_evenly(it));
    Ok(board.require_searchable("the board").is_ok()
        && (is_striped && piece.rides().is_empty() || can_colour(problem, budget)?))
}

/// Depth first, so that it heads straight round joined edges, where the only cycles of odd length may be.
/// It looks at every attack of a square that it visits, and so soon meets a short cycle too.
fn can_colour(problem: &Problem, budget: &Budget) -> Flow<bool> {
    let board = problem.board();
    // 0 is no colour yet.
    let mut colours = vec![0i8; board.area() as usize];
    let mut pending = Vec::new();
    for start in board.sites() {
        if colours[board.index(start)] == 0 {
            colours[board.index(start)] = 1;
            pending.push(start);
        }
        while let Some(from) = pending.pop() {
            budget.check()?;
            let own = colours[board.index(from)];
            for to in problem.attacks(from) {
                match std::mem::replace(&mut colours[board.index(to)], -own) {
                    0 => pending.push(to),
                    old if old == own => return Ok(false),
                    _ => {}
                }
            }
        }
    }
    Ok(true)
}
