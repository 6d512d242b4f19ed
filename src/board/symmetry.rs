//! The rotations and reflections of a rectangle, and which of them a problem keeps.

use itertools::Itertools;

use super::{Board, Piece, Placement, Square, Step, Topology};
use crate::{model::Symmetry, named::named};

/// A rotation of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turn {
    /// By 180 degrees.
    Half,
    /// By 90 degrees.
    Quarter,
}
named!(Turn, "turn": Half = "half-turn", Quarter = "quarter-turn");

/// One of the eight symmetries of a square: an optional transposition, then optional flips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Isometry {
    transpose: bool,
    flip_rows: bool,
    flip_columns: bool,
}

impl From<Turn> for Isometry {
    fn from(turn: Turn) -> Self {
        match turn {
            Turn::Half => Self::new(false, true, true),
            Turn::Quarter => Self::new(true, false, true),
        }
    }
}

impl Isometry {
    pub const IDENTITY: Self = Self::new(false, false, false);

    /// Stored jobs and proofs depend on this order.
    pub const ALL: [Self; 8] = [
        Self::IDENTITY,
        Self::new(false, false, true),
        Self::new(false, true, false),
        Self::new(false, true, true),
        Self::new(true, false, false),
        Self::new(true, false, true),
        Self::new(true, true, false),
        Self::new(true, true, true),
    ];

    const fn new(transpose: bool, flip_rows: bool, flip_columns: bool) -> Self {
        Self { transpose, flip_rows, flip_columns }
    }

    /// A board's number for a symmetry is its position in [`ALL`](Self::ALL).
    pub fn numbered(self) -> Symmetry {
        Symmetry(Self::ALL.iter().position(|&it| it == self).expect("there are only eight"))
    }

    pub fn of(symmetry: Symmetry) -> Self {
        Self::ALL[symmetry.0]
    }

    /// The image of a square. Only a square board can be transposed.
    pub fn map(self, board: &Board, Square { row, column }: Square) -> Square {
        let (row, column) = if self.transpose { (column, row) } else { (row, column) };
        Square {
            row: if self.flip_rows { board.rows() - 1 - row } else { row },
            column: if self.flip_columns { board.columns() - 1 - column } else { column },
        }
    }

    pub fn map_step(self, Step { down, right }: Step) -> Step {
        let (down, right) = if self.transpose { (right, down) } else { (down, right) };
        Step {
            down: if self.flip_rows { -down } else { down },
            right: if self.flip_columns { -right } else { right },
        }
    }

    pub fn map_placement(self, board: &Board, placement: &Placement) -> Placement {
        placement.squares().iter().map(|&square| self.map(board, square)).collect()
    }

    /// The one, two or four squares that `start` visits as this symmetry is repeated.
    pub fn orbit(self, board: &Board, start: Square) -> impl Iterator<Item = Square> + Clone {
        let next = move |&square: &Square| Some(self.map(board, square)).filter(|&it| it != start);
        std::iter::successors(Some(start), next)
    }

    /// Whether this maps the board with its joined edges, and the piece's steps, onto themselves.
    pub fn keeps(self, board: &Board, piece: &Piece) -> bool {
        let can_transpose =
            board.rows() == board.columns() && board.topology() != Topology::Cylinder;
        let keeps_steps = |steps: &[Step]| {
            let images = steps.iter().map(|&step| self.map_step(step).forward());
            images.sorted().eq(steps.iter().copied())
        };
        (can_transpose || !self.transpose)
            && keeps_steps(piece.leaps())
            && keeps_steps(piece.rides())
            && board.exceptions().all(|(square, cell)| board.cell(self.map(board, square)) == cell)
    }
}
