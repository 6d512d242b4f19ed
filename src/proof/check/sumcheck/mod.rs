//! Sum-check proofs, which are certificate formats 2, 5 and 8, and their checker. **The formats are frozen.**
//!
//! A problem is restated as *facts*, each of which has a few values and starts at 0, and *steps*.
//! A step is skipped, which changes nothing, or taken, which changes some facts. A solution is a
//! set of steps that leaves every fact with an accepted value. The proof has one short polynomial
//! for each step, however many solutions there are. `docs/certificates.md` defines it in full.
//!
//! `board`, `cover`, `general_rules` and `puzzle` derive the facts from the `statement`. `rounds` checks the
//! polynomials, with random numbers from the `transcript`, and `conclusion` works out the answer. `check.py` does
//! the same again.
//!
//! The protocol is the sum-check of Lund, Fortnow, Karloff and Nisan, "Algebraic Methods for Interactive Proof
//! Systems" (1992), in a form that is related to the one in Couillard, Czerner, Esparza and Majumdar, "Making
//! IP = PSPACE Practical" (2023).

mod board;
mod conclusion;
mod cover;
mod facts;
mod general_rules;
mod group;
mod puzzle;
mod rounds;
mod statement;
mod system;
mod transcript;

pub(crate) use self::{
    conclusion::Conclusion,
    facts::{Change, Fact, FactId, Step},
    statement::{Claim, Sizes, Statement},
    system::System,
    transcript::Transcript,
};
use super::{MANIFEST, syntax};
use crate::base::{
    budget::{Budget, Flow},
    error::Result,
};

pub(crate) const FORMAT_VERSION: u32 = 2;
/// For the problems that format 2 cannot state.
pub(crate) const GENERAL_FORMAT: u32 = 5;
/// For the puzzles that format 5 cannot state.
pub(crate) const EXTENDED_FORMAT: u32 = 8;

pub(crate) const ROUNDS: &str = "rounds.txt";
pub(crate) const SCRIPT: &str = "check.py";
/// The checker that goes into each folder. Nothing in this crate runs it.
pub(crate) const SCRIPT_TEXT: &str = include_str!("check.py");

/// The text of a proof's two files, with line feeds as line ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sumcheck {
    pub statement: String,
    pub rounds: String,
}

impl Sumcheck {
    /// From the bytes of the two files.
    pub fn decode(statement: &[u8], rounds: &[u8]) -> Result<Self> {
        Ok(Self {
            statement: syntax::decode(statement).map_err(|error| error.in_file(MANIFEST))?,
            rounds: syntax::decode(rounds).map_err(|error| error.in_file(ROUNDS))?,
        })
    }

    /// Returns what is proved. A false or damaged proof gives [`Error::Rejected`](crate::Error::Rejected).
    pub fn check(&self, budget: &Budget) -> Flow<(Statement, Conclusion)> {
        let statement = Statement::read(&self.statement)?;
        let system = System::of(&statement, budget)?;
        // What the claims would establish is quick to work out, so that comes first.
        let conclusion = Conclusion::of(&statement, &system)?;

        let mut checker = rounds::Checker::new(self, budget);
        for claim in &statement.claims {
            checker.check(&system, claim)?;
        }
        checker.finish()?;
        Ok((statement, conclusion))
    }
}
