//! The compiled half of the Python package, which wraps the types of `boardcover::api`.
//!
//! A [`Wrapped`] is built once. Each of its methods makes a request, which `search` runs without the interpreter's
//! lock, and `reply` turns into Python's values. `listing` keeps a search waiting between one solution and the next.
//! `sequence` has a problem on several boards.

mod formula;
mod frequencies;
mod listing;
mod problem;
mod reply;
mod search;
mod sequence;
mod values;
mod wording;

use std::{ffi::OsString, path::PathBuf};

use pyo3::prelude::*;

use crate::{
    formula::Formula,
    frequencies::Tallies,
    listing::Listing,
    problem::Wrapped,
    sequence::{Boards, Conjecturer},
};

/// Runs the command on this process's terminal, and returns its exit status.
#[pyfunction]
fn main(python: Python, program: PathBuf, arguments: Vec<OsString>) -> u8 {
    python.detach(|| boardcover::cli::run(program, arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Boards, Conjecturer, Formula, Listing, Tallies, Wrapped, main};
}
