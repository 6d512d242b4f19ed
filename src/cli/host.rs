//! Where a command runs: on a terminal, or inside another program.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::{
    base::{error::Result, file::NewFile},
    solve::Solver,
};

/// What a line beside the answer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Remark {
    Note,
    /// A note that something the user gave was not used.
    Omission,
    Warning,
    Error,
}

/// All that a command needs from outside, apart from a place for its answers.
pub(super) trait Host {
    /// What messages call an input file, and its bytes.
    fn read(&self, path: &Path) -> Result<(String, Vec<u8>)>;

    /// Starts an output file. `None` means that its text goes where the answers do.
    fn create(&self, path: &Path) -> Result<Option<NewFile>>;

    fn say(&self, kind: Remark, line: &dyn Display);

    /// Lets the user stop `solver` and see its progress.
    fn attach(&mut self, solver: Solver) -> Solver;

    /// The exit status that tells of an interruption, if there was one.
    fn interruption(&self) -> Option<u8>;

    /// The path by which a script can run the command.
    fn program(&self) -> PathBuf {
        "boardcover".into()
    }

    /// Is called before each piece of an answer is written.
    fn make_way(&mut self) {}

    fn has_colours(&self) -> bool {
        false
    }
}
