//! The checkers of certificates: all that decides a verdict, apart from a few files of plain data and plumbing.
//!
//! Nothing here knows our types of problem, their judges, the readers of users' files or any engine. Each checker
//! starts from the text of a certificate, and `definition` says what that text means. `listed` checks formats 1, 3,
//! 4 and 7, which list the solutions and prove that there is no other. `sumcheck` checks formats 2, 5 and 8.
//! `veripb` checks format 6, which has such a list and a proof by linear bounds.
//!
//! `docs/certificates.md` defines the formats, and names each file outside this folder that a referee must also
//! trust. A test holds that list.

pub(crate) mod definition;
mod folder;
pub(crate) mod listed;
pub(crate) mod sumcheck;
mod syntax;
pub(crate) mod veripb;

use std::{
    fmt::Display,
    fs,
    path::{Path, PathBuf},
};

pub(crate) use self::folder::{AsStated, Established, as_rejection, check};
use crate::base::{
    budget::{Budget, Flow},
    error::Error,
    file, limits,
    named::named,
};

/// The file that every format has, and that states the problem and the answer.
pub(crate) const MANIFEST: &str = "certificate.toml";

/// The form of a certificate's proofs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Proof {
    /// Each step names the clauses that it follows from. [`check_certificate`](crate::check_certificate) checks this.
    #[default]
    Lrat,
    /// The SAT Competition's form, for outside checkers such as `rate` and `drat-trim`.
    Drat,
    /// A polynomial for each square or option, however many solutions there are. It takes whatever
    /// [`Engine::Sweep`](crate::Engine::Sweep) can count with no joins. The proof is probabilistic: forging one
    /// takes about 2^100 hashes. The folder also has a checker in Python.
    Sumcheck,
    /// Branch and bound with linear bounds, in the form of the pseudo-Boolean checker VeriPB. It is for the optimum
    /// of a linear problem, and for up to a million solutions, also with symmetry. [`check_certificate`](crate::check_certificate) checks this too.
    Veripb,
}
named!(Proof, "proof format": Lrat = "lrat", Drat = "drat", Sumcheck = "sumcheck", Veripb = "veripb");

/// The paths of a formula and of its DRAT proof, which is left to an outside checker.
type UncheckedProof = (PathBuf, PathBuf);

/// Reads one of a certificate's files, unless it is past the memory limit.
fn read_file(path: &Path, budget: &Budget) -> Flow<Vec<u8>> {
    // A file that is missing or too long is left to `file::read`, which says so.
    let length = fs::metadata(path).map_or(0, |metadata| metadata.len());
    if length <= limits::FILE_BYTES.most {
        budget.hold(length)?;
    }
    Ok(file::read(path)?)
}

/// Refuses a `task` that the machine has no room for, and stops before one that the budget has no room or time for.
fn require_memory(task: &str, bytes: u64, budget: &Budget) -> Flow {
    limits::require_memory(task, bytes)?;
    budget.hold(bytes)?;
    Ok(budget.check()?)
}

/// Rejects a certificate for what one field of its manifest says.
fn wrong(field: &str, why: impl Display) -> Error {
    Error::Rejected(format!("{MANIFEST}, `{field}`: {why}"))
}
