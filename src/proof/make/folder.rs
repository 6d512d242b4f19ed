//! What a solver does with a certificate's folder, in any format. One that it writes appears under its name only once
//! it has passed its own check.

use std::path::Path;

use super::listed;
use crate::{
    base::{
        budget::Flow,
        count::Count,
        error::{Error, Result},
        file::{NewFile, NewFolder},
        limits,
    },
    model::Question,
    problem::instance::{Instance, Solvable},
    proof::{
        certified::{self, Certified},
        check::{
            MANIFEST, Proof,
            sumcheck::{ROUNDS, SCRIPT, SCRIPT_TEXT, Sumcheck},
        },
    },
    solve::{Outcome, Solver, Strategy},
};

impl Proof {
    /// Whether a proof of this form can state the question.
    pub(crate) fn suits(self, instance: Instance, question: Question) -> bool {
        let family = instance.family();
        match (self, instance) {
            (Self::Sumcheck, _) => !family.properties().has_blocking,
            (_, _) if question == Question::BySize => false,
            (Self::Veripb, _) => !family.properties().is_nonlinear,
            (_, Instance::Board(_) | Instance::Graph(_) | Instance::Tiling(_)) => {
                !family.uses_symmetry()
            }
            (_, Instance::Sudoku(_) | Instance::Cover(_)) => question == Question::Count,
        }
    }

    /// Refuses a question that no proof of this form can state.
    pub(crate) fn require_suited(self, instance: Instance, question: Question) -> Result<()> {
        question.require_provable()?;
        let why = match self {
            _ if self.suits(instance, question) => return Ok(()),
            _ if instance.family().properties().has_blocking => {
                "cannot state this: where pieces block, the only proofs are lrat and drat, which take no symmetry and \
                 no count by size"
            }
            Self::Veripb if question == Question::BySize => {
                "takes no count by size; choose the proof format sumcheck"
            }
            Self::Veripb => {
                "is for a linear problem, which has one kind of piece, and bounds on attackers that are plain sums; \
                 choose the proof format lrat or sumcheck"
            }
            _ => {
                "lists every placement, so it takes no symmetry, no count by size, and no optimum of a cover or a \
                 Sudoku; choose the proof format sumcheck"
            }
        };
        Err(Error::Invalid(format!("a certificate in {self} {why}")))
    }
}

/// Stores a proof that has been checked.
pub(crate) fn write_sumcheck(proof: &Sumcheck, folder: NewFolder) -> Result<()> {
    let files = [(MANIFEST, &*proof.statement), (ROUNDS, &proof.rounds), (SCRIPT, SCRIPT_TEXT)];
    for (name, text) in files {
        limits::FILE_BYTES.check(name, text.len() as u64)?;
        NewFile::create(&folder.path().join(name))?.save(text)?;
    }
    folder.keep(MANIFEST)
}

/// Writes a certificate of format 1, 3, 4 or 7, checks it, and returns its answer.
fn write_and_check_listed(
    instance: Instance,
    question: Question,
    proof: Proof,
    folder: NewFolder,
    strategy: &mut Strategy,
) -> Flow<Option<Count>> {
    listed::write(instance, question, proof, folder.path(), strategy)?;
    let (certified, _) = certified::check(folder.path(), &strategy.budget)?;
    folder.keep(MANIFEST)?;
    Ok(certified.claimed)
}

impl Solver {
    /// Answers a question, and writes a folder that proves the answer. The folder must be new or
    /// empty, and is written whole or not at all. In the answer, `None` is "no solution".
    ///
    /// [`Proof::Sumcheck`] is always made by a sweep, whatever the solver's engine. Only that form takes
    /// [`Question::BySize`] or more than a million solutions. It and [`Proof::Veripb`] take symmetry, and the optimum
    /// of a cover. The latter reaches furthest for an optimum.
    ///
    /// ```
    /// use boardcover::{Problem, Proof, Question, Solver, check_certificate};
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// let folder = scratch.path().join("six-queens");
    /// let _ = Solver::new().certify(&Problem::queens(6)?, Question::Count, Proof::Lrat, &folder)?;
    /// assert_eq!(check_certificate(&folder)?.proved(), Some(&Some(4.into())));
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn certify(
        &self,
        problem: &impl Solvable,
        question: Question,
        proof: Proof,
        folder: impl AsRef<Path>,
    ) -> Result<Outcome<Option<Count>>> {
        let instance = self.admit(problem)?;
        proof.require_suited(instance, question)?;
        let folder = NewFolder::create(folder.as_ref())?;
        if question.goal().is_some() {
            instance.require_no_invariant()?;
        }

        if proof == Proof::Sumcheck {
            let (outcome, sumcheck) = self.prove(instance, question, None)?;
            if let Some(sumcheck) = sumcheck {
                write_sumcheck(&sumcheck, folder)?;
            }
            return Ok(outcome);
        }
        if proof == Proof::Veripb {
            let outcome = self.prove_by_bounds(instance, question, None, Some(folder.path()))?;
            if outcome.exact_answer().is_some() {
                folder.keep(MANIFEST)?;
            }
            return Ok(outcome);
        }
        let mut strategy = Strategy::new(self);
        let ending = write_and_check_listed(instance, question, proof, folder, &mut strategy);
        strategy.finish(ending, None, None)
    }

    /// Checks the certificate in `folder` as [`check_certificate`](crate::check_certificate) does, within this
    /// solver's time limit and memory limit, and until its [`CancelToken`](crate::CancelToken) is used. No engine is run.
    ///
    /// A check that stops says nothing about the certificate, which may be true or false.
    ///
    /// ```
    /// use std::time::Duration;
    /// use boardcover::{Problem, Proof, Question, Solver, Stop};
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// let folder = scratch.path().join("six-queens");
    /// let _ = Solver::new().certify(&Problem::queens(6)?, Question::Count, Proof::Lrat, &folder)?;
    ///
    /// let patient = Solver::new().time_limit(Duration::from_secs(60));
    /// assert_eq!(patient.check_certificate(&folder)?.exact()?.proved(), Some(&Some(4.into())));
    /// let hurried = Solver::new().time_limit(Duration::ZERO);
    /// assert_eq!(hurried.check_certificate(&folder)?.exact().unwrap_err().reason, Stop::TimeLimit);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn check_certificate(&self, folder: impl AsRef<Path>) -> Result<Outcome<Certified>> {
        let strategy = Strategy::new(self);
        let ending =
            certified::check(folder.as_ref(), &strategy.budget).map(|(certified, _)| certified);
        strategy.finish(ending, None, None)
    }
}
