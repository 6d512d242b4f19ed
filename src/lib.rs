//! Counts, solves and verifies chessboard placement problems, and exact covers in general.
//!
//! Describe a [`Problem`] (or a [`Graph`], a [`Tiling`], a [`Sudoku`] or a [`Cover`]), and put questions
//! about it to a [`Solver`].
//!
//! ```
//! use boardcover::{Board, Cell, Piece, Problem, Solver, Square};
//!
//! // How many ways do 8 queens fit on a chessboard?
//! let count = Solver::new().count(&Problem::queens(8)?)?.exact()?;
//! assert_eq!(count, 92);
//!
//! // How many bishops fit on a 5 by 5 board whose centre is a wall?
//! let mut board = Board::square(5)?;
//! board.set(Square::new(2, 2), Cell::Wall)?;
//! let best = Solver::new().max(&Problem::new(Piece::bishop(), board))?.exact()?;
//! assert_eq!(best.unwrap().pieces(), 10);
//! # Ok::<(), boardcover::Error>(())
//! ```
//!
//! A solver can [`count`](Solver::count), [`solve`](Solver::solve), [list](Solver::for_each),
//! [`sample`](Solver::sample), and find the [`max`](Solver::max) or [`min`](Solver::min). It can [`verify`](Solver::verify) an
//! answer with independent engines, or [`certify`](Solver::certify) it. It can also hand a problem
//! to other solvers, [as a file](Solver::export) or [in memory](Solver::encode). The module
//! [`format`](mod@format) reads and writes users' files.
//!
//! Every question gives an [`Outcome`], which is either exact or visibly [`Stopped`]. An enum that
//! the command takes by name, such as [`Engine`], has `ALL`, `name`, `Display` and `FromStr`.
//!
//! The default feature `cli` builds the command. A library needs only `default-features = false`.

// Some internals serve only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "api")]
#[doc(hidden)]
pub mod api;
mod base;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod encode;
mod engine;
pub mod format;
mod model;
mod problem;
mod proof;
#[cfg(feature = "api")]
mod report;
mod solve;
mod task;
#[cfg(test)]
mod tests;

pub use crate::{
    base::{
        budget::{CancelToken, Progress, Stop},
        count::Count,
        error::{Error, InputError, Result},
        process::SatCommand,
        stats::Stats,
    },
    encode::{
        CardinalityOrder, Encoding,
        cnf::{Amo, Cardinality, Cnf},
    },
    engine::Engine,
    model::{Pieces, Question},
    problem::{
        board::{
            Board, Cell, Copies, Piece, PieceSet, Placement, Problem, Regions, Square, Tiles,
            Topology, Turn, Violation,
        },
        cover::{Cover, CoverBuilder, OptionId, Selection},
        graph::{Graph, Vertices},
        instance::Solvable,
        rules::{Blocking, Rule},
        sudoku::Sudoku,
        tiling::{Mosaic, Tiling},
    },
    proof::{
        certified::{Certified, check_certificate},
        check::Proof,
    },
    solve::{Answer, Frequencies, Outcome, Solver, Stopped},
    task::{
        catalogue::{Published, published},
        classes::SymmetryClass,
        export::Export,
        verify::{Trial, Verdict, Verification},
    },
};

/// The README's example runs as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
