//! The family of chessboard problems: a board, pieces, rules and a number of pieces.
//!
//! A *site* is a square that can hold a piece. A choice is a piece on a site, and has the square's reading position
//! for its number. A piece moves by *leaps*, which are single steps, and by *rides*, which repeat a step.
//!
//! Attacks are found in three ways, which share nothing but the meaning of a step: by `lines` for a matrix, by
//! `chains` for a formula, and by walking them in `walks` for a sweep or a backtracker. The `judge` works from
//! coordinates.

mod chains;
mod colours;
mod family;
mod greedy;
mod grid;
mod group;
mod judge;
mod lines;
mod outline;
mod parts;
mod piece;
mod piece_set;
mod placement;
mod problem;
mod regions;
mod strip;
mod symmetry;
mod symmetry_mode;
mod tiles;
mod variants;
mod walks;

pub use self::{
    grid::{Board, Cell, Square, Topology},
    judge::Violation,
    piece::Piece,
    piece_set::PieceSet,
    placement::Placement,
    problem::Problem,
    regions::Regions,
    symmetry::Turn,
    tiles::{Copies, Tiles},
};
pub(crate) use self::{
    lines::Lines,
    outline::Outline,
    piece::Step,
    placement::NOTHING,
    problem::Variants,
    regions::RegionNames,
    strip::Varies,
    symmetry::{Isometry, Motion},
    symmetry_mode::SymmetryMode,
    tiles::{Shape, Turns},
};
