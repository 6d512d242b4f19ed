//! The result of a check.

use std::path::PathBuf;

use crate::{base::count::Count, model::Question};

/// What a certificate establishes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Certified {
    /// The question that it answers.
    pub question: Question,
    /// The problem in words, with its holes, walls and placed pieces, and a custom piece's steps.
    pub subject: String,
    /// The answer that it claims, in which `None` is "no solution". See [`proved`](Self::proved).
    pub claimed: Option<Count>,
    /// For [`Question::BySize`], the proved count of each size from 0. `claimed` is their sum.
    pub by_size: Option<Vec<Count>>,
    /// Each formula whose DRAT proof is left to an outside checker, with that proof.
    pub unchecked: Vec<(PathBuf, PathBuf)>,
}

impl Certified {
    /// The claimed answer if all of its proof was checked, and `None` if any is `unchecked`.
    pub fn proved(&self) -> Option<&Option<Count>> {
        self.unchecked.is_empty().then_some(&self.claimed)
    }
}
