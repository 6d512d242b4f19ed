//! Whether a board's sites have two colours, so that a piece only ever attacks the other one.

use std::collections::VecDeque;

use super::{Problem, Step, Topology};

pub(super) fn has_two(problem: &Problem) -> bool {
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
    board.require_searchable("the board").is_ok()
        && (is_striped && piece.rides().is_empty() || can_colour(problem))
}

/// Breadth first, so that it soon meets a short cycle of odd length if there is one.
fn can_colour(problem: &Problem) -> bool {
    let board = problem.board();
    // 0 is no colour yet.
    let (mut colours, mut queue) = (vec![0i8; board.area() as usize], VecDeque::new());
    for start in board.sites() {
        if colours[board.index(start)] == 0 {
            colours[board.index(start)] = 1;
            queue.push_back(start);
        }
        while let Some(from) = queue.pop_front() {
            let own = colours[board.index(from)];
            for to in problem.attacks(from) {
                match std::mem::replace(&mut colours[board.index(to)], -own) {
                    0 => queue.push_back(to),
                    old if old == own => return false,
                    _ => {}
                }
            }
        }
    }
    true
}
