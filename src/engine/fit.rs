//! Tests that several engines make of a case.

use super::{Misfit, Task};
use crate::{
    case::{BoardCase, Case, Size},
    problem::{Cell, Piece, Rule, Symmetry, Topology},
};

pub(super) fn on_a_board(case: Case) -> Result<BoardCase, Misfit> {
    match case {
        Case::Board(case) => Ok(case),
        Case::Cover(_) => Err("takes only board problems"),
    }
}

/// For engines whose `fits` has called [`on_a_board`].
pub(super) fn board_of(case: Case) -> BoardCase {
    on_a_board(case).expect("the case fits")
}

/// For the engines of the N-queens problem: the case, if it is one of non-attacking queens on a
/// plain square board with no walls.
pub(super) fn queens_on_a_square(case: Case) -> Result<BoardCase, Misfit> {
    let case = on_a_board(case)?;
    let (problem, board) = (case.problem, case.problem.board());
    if !problem.piece().moves_like(&Piece::queen()) || problem.rule() != Rule::Nonattacking {
        Err("takes only non-attacking queens")
    } else if board.rows() != board.columns()
        || board.topology() != Topology::Plane
        || board.count(Cell::Wall) > 0
    {
        Err("takes only a square board with no walls or joined edges")
    } else if case.symmetry != Symmetry::IDENTITY {
        Err("does not take --invariant")
    } else {
        Ok(case)
    }
}

/// The same, for the engines that count n queens with one bit a column.
pub(super) fn counting_n_queens(case: Case, task: Task) -> Result<BoardCase, Misfit> {
    let case = queens_on_a_square(case)?;
    let n = case.problem.board().rows();
    if task != Task::Count || case.size != Size::exactly(n.into()) {
        Err("only counts, and only n queens on an n by n board")
    } else if n > u32::BITS {
        Err("has a limit of 32 queens")
    } else {
        Ok(case)
    }
}
