//! Open boards of which one side varies, or both do; and pieces on every length of a strip at once.

use itertools::Itertools;

use super::{Board, Piece, Problem, Square, Step, SymmetryMode, Topology, Variants};
use crate::{
    base::error::Result,
    model::{Pieces, Size, Strip, StripChoice},
};

/// The sides that differ among the boards of a sequence. If that is only one, they are the lengths of a *strip*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Varies {
    Rows,
    Columns,
    Both,
}

impl Varies {
    /// The open board that is like `other`, but has this `side`.
    pub fn board(self, other: &Board, side: u32) -> Result<Board> {
        let board = match self {
            Self::Rows => Board::new(side, other.columns()),
            Self::Columns => Board::new(other.rows(), side),
            Self::Both => Board::square(side),
        };
        board?.with_topology(other.topology())
    }

    /// The side that stays the same.
    pub fn width(self, board: &Board) -> Option<u32> {
        match self {
            Self::Rows => Some(board.columns()),
            Self::Columns => Some(board.rows()),
            Self::Both => None,
        }
    }

    /// The same, if the boards have squares and their ends are not joined.
    pub fn width_of_strip(self, board: &Board) -> Option<u32> {
        let has_ends = match board.topology() {
            Topology::Plane => true,
            Topology::Cylinder => self == Self::Rows,
            Topology::Torus => false,
        };
        self.width(board).filter(|&width| has_ends && width > 0)
    }

    /// A square's place in the order of a [`Strip`] that has this `width`.
    pub fn position(self, square: Square, width: u32) -> isize {
        let (along, across) = self.along_and_across(square.row, square.column);
        along as isize * width as isize + across as isize
    }

    /// It is its own inverse.
    fn along_and_across<T>(self, row: T, column: T) -> (T, T) {
        if self == Self::Rows { (row, column) } else { (column, row) }
    }
}

impl Problem {
    /// The problem on every length of a strip, if it is a plain count whose pieces each reach only so far. A ride along
    /// the strip is allowed too if it only means that a line holds one piece. The board must be open.
    pub(crate) fn strip(&self, varies: Varies) -> Option<Strip> {
        let Self { piece: _, board, rules, blocking: _, variants, pieces, symmetry } = self;
        let Variants { others, quota: None, regions: None } = variants else { return None };
        if *symmetry != SymmetryMode::None || rules.is_peaceable() || self.has_blocking() {
            return None;
        }
        let width = varies.width_of_strip(board)?;
        let has_only_conflicts = rules.has_only_conflicts() && others.is_empty();

        let mut reach = 0;
        let mut has_long_lines = false;
        for piece in self.pieces_of_kinds() {
            let distances =
                |step: &Step| varies.along_and_across(step.down.abs(), step.right.abs());
            for (along, _) in piece.leaps().iter().map(distances) {
                reach = reach.max(along as u64);
            }
            for (along, across) in piece.rides().iter().map(distances) {
                let leaves_the_strip = across > 0 && board.topology() == Topology::Plane;
                match (along, across) {
                    (0, _) => {}
                    (1, 0) if has_only_conflicts => has_long_lines = true,
                    _ if leaves_the_strip => {
                        reach = reach.max(along as u64 * u64::from((width - 1) / across as u32));
                    }
                    _ => return None,
                }
            }
        }
        if (reach + 1).saturating_mul(width.into()) > Strip::MOST_REACH {
            return None;
        }

        // The pieces in the middle of this board meet neither of its ends.
        let middle = reach as u32;
        let board = varies.board(board, width.max(2 * middle + 1)).ok()?;
        let long = Self { board, ..self.clone() };
        let number = match long.pieces() {
            Pieces::Exactly(number) => Size::exactly(number),
            Pieces::Any => Size::ANY,
            Pieces::Max | Pieces::Min => return None,
        };

        // There is a counter for each kind, and then one for each long line.
        let mut counters = vec![number];
        counters.extend(others.iter().map(|&(_, count)| Size::exactly(count.into())));
        let first_line = counters.len();
        counters.extend((0..width).filter(|_| has_long_lines).map(|_| Size::at_most(1)));

        let choice = |across: u32, kind: usize, piece: &Piece| {
            let (row, column) = varies.along_and_across(middle, across);
            let from = Square::new(row, column);
            let distance = |to| varies.position(to, width) - varies.position(from, width);
            let mut touches = long.reach(piece, from).map(distance).sorted().dedup().collect_vec();
            // A conflict is mutual, so it need be seen only from its earlier square.
            touches.retain(|&distance| {
                let is_on_long_line = has_long_lines && distance % width as isize == 0;
                !is_on_long_line && (distance > 0 || !has_only_conflicts)
            });
            let line = has_long_lines.then_some(first_line + across as usize);
            StripChoice { touches, counters: [kind].into_iter().chain(line).collect() }
        };
        let choices_of = |across| {
            let kinds = self.pieces_of_kinds().enumerate();
            kinds.map(|(kind, piece)| choice(across, kind, piece)).collect()
        };
        Some(Strip {
            choices: (0..width).map(choices_of).collect(),
            with_choice: rules.piece(),
            without_choice: rules.empty(),
            past_the_end: Size::ANY,
            counters,
            least_length: if pieces.is_none() { width } else { 0 },
        })
    }
}
