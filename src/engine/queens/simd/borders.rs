//! The placements of the queens on the four border lines, one of each orbit of the symmetries.
//!
//! **Their order and their weights are frozen**, since they are the leaves of the job scheme
//! `borders-1`.

use itertools::{Itertools, iproduct};

use super::batches::Row;
use crate::problem::board::{Board, Cell, Problem, Square};

/// The columns of another `row` that a queen attacks.
fn attacked_columns(queen: Square, row: u32) -> u32 {
    let (column, distance) = (1u32 << queen.column, queen.row.abs_diff(row));
    column | column << distance | column >> distance
}

fn attacks(a: Square, b: Square) -> bool {
    a != b && (a.row == b.row || attacked_columns(a, b.row) >> b.column & 1 == 1)
}

/// For each row, the columns where its queen may stand.
pub(super) fn allowed_columns(board: &Board) -> Vec<u32> {
    let placed = board.placed().collect_vec();
    let mut allowed = vec![0; board.rows() as usize];
    for square in board.squares().filter(|&square| board.cell(square) != Cell::Hole) {
        if placed.iter().all(|&queen| !attacks(queen, square)) {
            allowed[square.row as usize] |= 1 << square.column;
        }
    }
    allowed
}

/// The queens of the first and last rows and columns. A queen in a corner is there twice.
pub(crate) struct Border {
    pub queens: Vec<Square>,
    /// How many borders the symmetries make of this one.
    pub weight: usize,
}

pub(crate) fn borders(problem: &Problem) -> Vec<Border> {
    let allowed = allowed_columns(problem.board());
    let (board, group) = (problem.board(), problem.symmetries());
    let Some(last) = board.rows().checked_sub(1) else {
        return vec![Border { queens: Vec::new(), weight: 1 }];
    };
    let is_allowed = |queen: &Square| allowed[queen.row as usize] >> queen.column & 1 == 1;
    let is_legal = |queens: &[Square; 4]| {
        queens.iter().all(is_allowed)
            && queens.iter().tuple_combinations().all(|(&a, &b)| !attacks(a, b))
    };
    // Any order of borders picks one of each orbit. This one measured fastest: it prefers a central
    // queen in the first row, an outlying one in the last, and side queens that are low down.
    let key = |mut queens: [Square; 4]| {
        queens.sort_by_key(|queen| (queen.column != 0, queen.column != last, queen.row));
        let [left, right, top, bottom] = queens;
        let off_centre = |queen: Square| i64::from((2 * queen.column).abs_diff(last));
        (off_centre(top) - off_centre(bottom) - 2 * i64::from(left.row.min(right.row)), queens)
    };
    let border = |queens: [Square; 4]| {
        let (own, mut unchanged) = (key(queens), 0);
        for symmetry in &group {
            let image = key(queens.map(|queen| symmetry.map(board, queen)));
            if image < own {
                return None;
            }
            unchanged += usize::from(image == own);
        }
        Some(Border { queens: queens.to_vec(), weight: group.len() / unchanged })
    };
    let line = 0..=last;
    iproduct!(line.clone(), line.clone(), line.clone(), line)
        .map(|(a, b, c, d)| {
            [(a, 0), (b, last), (0, c), (last, d)].map(|(row, column)| Square::new(row, column))
        })
        .filter(is_legal)
        .filter_map(border)
        .collect()
}

impl Border {
    /// The columns and the rows that are still to be filled.
    pub(super) fn rest(&self, allowed: &[u32]) -> (u32, Vec<Row>) {
        let free =
            |line: &u32, of: fn(Square) -> u32| self.queens.iter().all(|&queen| of(queen) != *line);
        let lines = 0..allowed.len() as u32;
        let row = |number: u32| {
            let attacked =
                self.queens.iter().fold(0, |all, &queen| all | attacked_columns(queen, number));
            Row { number, allowed: allowed[number as usize] & !attacked }
        };
        let columns =
            lines.clone().filter(|line| free(line, Square::column)).map(|column| 1 << column).sum();
        (columns, lines.filter(|line| free(line, Square::row)).map(row).collect())
    }
}
