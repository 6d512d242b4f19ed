//! Certificates: folders that prove an answer to someone who does not trust our search.
//!
//! Format 1 lists the solutions and refutes a formula: `write` makes it, and `listed` checks it. That
//! checker rests on the judge of a placement, `encoding`, `lines` and `lrat`, and on no engine.
//! Format 2 is a sum-check, which `folder` only stores. Format 3 is format 1 with its maximum proved by
//! `pairs`. Formats 4 and 5 are 1 and 2 for the problems that those cannot state, with the formula of `general`.
//! `docs/certificates.md` defines them all.

mod encoding;
mod folder;
pub(crate) mod frozen;
mod general;
mod lines;
mod listed;
mod lrat;
mod lrat_file;
mod pairs;
pub(crate) mod sumcheck;
mod write;

use serde::{Deserialize, Serialize};

pub use self::folder::{Certified, check_certificate};
#[cfg(feature = "cli")]
pub(crate) use self::folder::{check, require_certifiable, write_sumcheck};
use crate::{
    base::named::named,
    format::stored::{StoredGraph, StoredProblem},
    model::{Goal, Size},
    proof::check::sumcheck::StatedPuzzle,
};

const FORMAT_VERSION: u32 = 1;
const FORMAT_WITH_PAIRS: u32 = 3;
const GENERAL_FORMAT: u32 = 4;
const MANIFEST: &str = "certificate.toml";
const COVER: &str = "cover.dlx";
const PLACEMENTS: &str = "placements.txt";
const LINES: &str = "lines.txt";
const PAIRS: &str = "pairs.txt";

/// The form of a certificate's proofs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Proof {
    /// Each step names the clauses that it follows from. [`check_certificate`] checks this.
    #[default]
    Lrat,
    /// The SAT Competition's form, for outside checkers such as `rate` and `drat-trim`.
    Drat,
    /// A polynomial for each square or option, however many solutions there are. It takes whatever
    /// [`Engine::Sweep`](crate::Engine::Sweep) can count. The proof is probabilistic: forging one
    /// takes about 2^100 hashes. The folder also has a checker in Python.
    Sumcheck,
}
named!(Proof, "proof format": Lrat = "lrat", Drat = "drat", Sumcheck = "sumcheck");

/// A partition of the variables, numbered from 1, into groups that have at most one true each.
type Grouping = Vec<Vec<u32>>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    format: u32,
    /// `count`, `max` or `min`.
    question: String,
    answer: String,
    proof: String,
    /// Whether a maximum is proved by lines rather than by a formula.
    lines: bool,
    groupings: Vec<Grouping>,
    /// A cover has none of these, but a file of its own.
    problem: Option<StoredProblem>,
    graph: Option<StoredGraph>,
    puzzle: Option<StatedPuzzle>,
}

/// A formula that must have no model, and the name of its files.
#[derive(Clone, Copy)]
struct Claim {
    name: &'static str,
    size: Size,
    /// Whether the listed solutions are exempt.
    excludes_listed: bool,
}

impl Claim {
    /// No solution of this size is missing from the list.
    fn list_is_complete(size: Size) -> Self {
        Self { name: "count", size, excludes_listed: true }
    }

    /// No placement is better than one of so many pieces. Nothing is fewer than none.
    fn nothing_is_better(goal: Goal, pieces: u64) -> Option<Self> {
        let size = match goal {
            Goal::Max => Size::at_least(pieces + 1),
            Goal::Min => Size::at_most(pieces.checked_sub(1)?),
        };
        Some(Self { name: "optimum", size, excludes_listed: false })
    }

    fn cnf_file(self) -> String {
        format!("{}.cnf", self.name)
    }

    fn proof_file(self, proof: Proof) -> String {
        format!("{}.{proof}", self.name)
    }
}

/// The formula of a count, before any solution is ruled out.
#[cfg(test)]
pub(crate) fn formula_with_nothing_listed(
    instance: crate::problem::instance::Instance,
) -> crate::encode::cnf::Cnf {
    let (claim, budget) =
        (Claim::list_is_complete(instance.case().size), crate::solve::Solver::new().budget());
    general::formula(instance, claim, &[], &[], &budget).unwrap()
}
