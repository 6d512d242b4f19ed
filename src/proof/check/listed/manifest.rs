//! The `certificate.toml` of formats 1, 3, 4 and 7, and the proofs that it calls for. **The fields are frozen.**

use serde::{Deserialize, Serialize};

use super::Tables;
use crate::{
    base::error::Result,
    format::stated::{StatedGraph, StatedPuzzle, StoredProblem},
    proof::check::{MANIFEST, Proof, definition::Range, syntax},
};

/// A partition of the input variables, numbered from 1, into groups that have at most one true each.
pub(crate) type Grouping = Vec<Vec<u32>>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    pub format: u32,
    /// `count`, `max` or `min`.
    pub question: String,
    pub answer: String,
    pub proof: String,
    /// Whether a maximum is proved by lines rather than by a formula.
    pub lines: bool,
    pub groupings: Vec<Grouping>,
    /// A cover has none of these three, but a file of its own.
    pub problem: Option<StoredProblem>,
    pub graph: Option<StatedGraph>,
    pub puzzle: Option<StatedPuzzle>,
}

impl Manifest {
    pub fn read(text: &str) -> Result<Self> {
        syntax::read_toml(text).map_err(|error| error.in_file(MANIFEST))
    }

    pub fn tables(&self) -> Tables<'_> {
        (&self.problem, &self.graph, &self.puzzle)
    }
}

/// A proof obligation: a formula that must have no model.
#[derive(Clone, Copy)]
pub(crate) struct Obligation {
    /// What its two files are called.
    pub name: &'static str,
    /// The formula's models are the solutions of these sizes.
    pub sizes: Range,
    /// Whether the listed solutions are no models.
    pub excludes_listed: bool,
}

impl Obligation {
    /// No solution of these sizes is missing from the list.
    pub fn list_is_complete(sizes: Range) -> Self {
        Self { name: "count", sizes, excludes_listed: true }
    }

    /// No solution has one of these sizes, which are those that would be better than the optimum.
    pub fn nothing_is_better(sizes: Range) -> Self {
        Self { name: "optimum", sizes, excludes_listed: false }
    }

    pub fn cnf_file(self) -> String {
        format!("{}.cnf", self.name)
    }

    pub fn proof_file(self, proof: Proof) -> String {
        format!("{}.{proof}", self.name)
    }
}
