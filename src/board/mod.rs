//! The family of chessboard problems: a board, a piece, a rule and a number of pieces.
//!
//! A choice is a piece on a square, and has the square's reading position for its number. There are
//! three lowerings, which share nothing but the meaning of a step: by `lines` for a matrix, by
//! `chains` for a formula, and by walking each piece's attacks for a sweep. The `judge` works from
//! coordinates.

mod chains;
mod colours;
mod family;
mod greedy;
mod grid;
mod judge;
mod lines;
mod parts;
mod piece;
mod piece_set;
mod placement;
mod problem;
mod rule;
mod symmetry;

pub use self::{
    grid::{Board, Cell, Square, Topology},
    judge::Violation,
    piece::Piece,
    piece_set::PieceSet,
    placement::Placement,
    problem::Problem,
    rule::Rule,
    symmetry::Turn,
};
pub(crate) use self::{lines::Lines, piece::Step, placement::NOTHING, symmetry::Isometry};
