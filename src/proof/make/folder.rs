//! Writes a certificate's folder, in any format. It appears under its name only once it has passed its own check.

use std::path::Path;

use super::listing;
use crate::{
    base::{
        count::Count,
        error::{Error, Result},
        file::{NewFile, NewFolder},
        limits,
    },
    model::Question,
    problem::instance::{Instance, Solvable},
    proof::check::{
        MANIFEST, Proof, check,
        sumcheck::{self, Sumcheck},
    },
    solve::{Outcome, Solver, Strategy},
};

impl Proof {
    /// Whether a proof of this form can state the question.
    pub(crate) fn suits(self, instance: Instance, question: Question) -> bool {
        let is_listable = match instance {
            Instance::Board(_) | Instance::Graph(_) | Instance::Tiling(_) => {
                !instance.family().uses_symmetry() && question != Question::BySize
            }
            Instance::Sudoku(_) | Instance::Cover(_) => question == Question::Count,
        };
        self == Self::Sumcheck || is_listable
    }
}

/// Refuses what no certificate of this form can state, and a folder that is in use.
pub(crate) fn require_certifiable(
    instance: Instance,
    question: Question,
    proof: Proof,
    folder: &Path,
) -> Result<NewFolder> {
    question.require_provable()?;
    if !proof.suits(instance, question) {
        return Err(Error::Invalid(format!(
            "a certificate in {proof} lists every placement, so it cannot be made with --unique, \
             --invariant or --by-size, or for an optimum of a cover or a Sudoku; use --proof sumcheck"
        )));
    }
    NewFolder::create(folder)
}

/// Stores a proof that has been checked.
pub(crate) fn write_sumcheck(proof: &Sumcheck, folder: NewFolder) -> Result<()> {
    let files =
        [(MANIFEST, &*proof.statement), (sumcheck::ROUNDS, &proof.rounds), sumcheck::SCRIPT];
    for (name, text) in files {
        limits::FILE_BYTES.check(name, text.len() as u64)?;
        NewFile::create(&folder.path().join(name))?.save(text)?;
    }
    folder.keep(MANIFEST)
}

impl Solver {
    /// Answers a question, and writes a folder that proves the answer. The folder must be new or
    /// empty, and is written whole or not at all. In the answer, `None` is "no solution".
    ///
    /// [`Proof::Sumcheck`] is always made by a sweep, whatever the solver's engine. Only that form
    /// takes symmetry, [`Question::BySize`], the optimum of a cover, or more than a million solutions.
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
        let folder = require_certifiable(instance, question, proof, folder.as_ref())?;
        question.goal().map_or(Ok(()), |_| instance.require_no_invariant())?;
        if proof == Proof::Sumcheck {
            let (outcome, sumcheck) = self.prove(instance, question, None)?;
            return sumcheck.map_or(Ok(()), |it| write_sumcheck(&it, folder)).map(|()| outcome);
        }
        let mut strategy = Strategy::new(self);
        let written = listing::write(instance, question, proof, folder.path(), &mut strategy);
        let ending = written.and_then(|()| check(folder.path(), &strategy.budget));
        let ending = ending
            .and_then(|(certified, _)| Ok(folder.keep(MANIFEST).map(|()| certified.claimed)?));
        strategy.finish(ending, None, None)
    }
}
