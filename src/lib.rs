//! Counts, solves and verifies chessboard placement problems, and exact covers in general.
//!
//! Describe a [`Problem`] (or a [`Cover`]), and put questions about it to a [`Solver`].
//!
//! ```
//! use boardcover::{Board, Cell, Piece, Problem, Solver, Square};
//!
//! // How many ways do 8 queens fit on a chessboard?
//! let count = Solver::new().count(&Problem::queens(8)?)?.exact();
//! assert_eq!(count.unwrap(), 92);
//!
//! // How many bishops fit on a 5 by 5 board whose centre is a wall?
//! let mut board = Board::square(5)?;
//! board.set(Square::new(2, 2), Cell::Wall)?;
//! let best = Solver::new().max(&Problem::new(Piece::bishop(), board))?.exact().flatten();
//! assert_eq!(best.unwrap().pieces(), 10);
//! # Ok::<(), boardcover::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Count, find, list or optimise | [`Solver::count`], [`solve`](Solver::solve), [`for_each`](Solver::for_each), [`max`](Solver::max), [`min`](Solver::min) |
//! | Judge a placement | [`Problem::check`] |
//! | Cross-check or prove an answer | [`Solver::verify`], [`Solver::certify`], [`check_certificate`] |
//! | Hand a problem to another solver | [`Solver::export`], [`Solver::encode`] |
//! | Read and write files | [`format`](mod@format) |
//!
//! Every question gives an [`Outcome`], which is either exact or visibly [`Stopped`]. An enum that
//! the command takes by name, such as [`Engine`], has `ALL`, `name`, `Display` and `FromStr`.
//!
//! The default feature `cli` builds the command. A library needs only `default-features = false`.

// Some internals serve only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod bipartite;
mod budget;
mod case;
mod catalogue;
mod certificate;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cnf;
#[cfg(feature = "cli")]
mod compare;
mod count;
mod cover;
mod encode;
mod engine;
mod error;
#[cfg(feature = "cli")]
mod estimate;
#[cfg(feature = "cli")]
mod explain;
mod export;
pub mod format;
mod index;
#[cfg(feature = "cli")]
mod job;
mod limits;
mod named;
mod problem;
#[cfg(feature = "cli")]
mod report;
mod solve;
mod stats;
#[cfg(test)]
mod tests;
mod verify;

pub use crate::{
    budget::{CancelToken, Stop},
    catalogue::{Published, published},
    certificate::{Certified, Proof, check_certificate},
    cnf::{Amo, Cnf},
    count::Count,
    cover::{Cover, CoverBuilder, OptionId, Selection},
    encode::Encoding,
    engine::{Engine, SatCommand},
    error::{Error, InputError, Result},
    export::Export,
    problem::{
        Board, Cell, Piece, PieceSet, Pieces, Placement, Problem, Rule, Square, Topology, Turn,
        Violation,
    },
    solve::{Answer, Outcome, Question, Solvable, Solver, Stopped},
    stats::Stats,
    verify::{Trial, Verdict, Verification},
};

/// The README's example runs as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
