//! A certificate as a folder, in any format. It appears under its name only once it has passed
//! its own check.

use std::path::{Path, PathBuf};

use super::{
    MANIFEST, Proof, listed,
    sumcheck::{self, StatedPuzzle, Statement, Sumcheck},
    write,
};
use crate::{
    base::{
        budget::{Budget, Flow, Halt},
        count::Count,
        error::{Error, Result},
        file::{self, NewFile, NewFolder},
        limits, text,
    },
    format::stored,
    problem::instance::{Instance, OwnedInstance, Solvable},
    proof::make::sumcheck as prove,
    solve::{Outcome, Question, Solver, Strategy},
};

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

/// Checks the certificate in `folder`, starting from the problem that it states. No engine is run.
/// A false or damaged one gives [`Error::Rejected`].
///
/// [`Solver::certify`] writes such a folder, and has an example.
pub fn check_certificate(folder: impl AsRef<Path>) -> Result<Certified> {
    match check(folder.as_ref(), &Solver::new().budget()) {
        Ok((certified, _)) => Ok(certified),
        Err(Halt::Failed(error)) => Err(*error),
        Err(_) => unreachable!("nothing stops this budget"),
    }
}

/// Returns what is proved, and the problem that it is about.
pub(crate) fn check(folder: &Path, budget: &Budget) -> Flow<(Certified, OwnedInstance)> {
    let bytes = file::read(&folder.join(MANIFEST))?;
    let any_format = || {
        let manifest = text::decode(&bytes).map_err(|error| error.in_file(MANIFEST))?;
        match stored::version(&manifest, sumcheck::GENERAL_FORMAT)
            .map_err(|it| it.in_file(MANIFEST))?
        {
            sumcheck::FORMAT_VERSION | sumcheck::GENERAL_FORMAT => {
                check_sumcheck(folder, &bytes, budget)
            }
            _ => listed::check(folder, &manifest, budget),
        }
    };
    any_format().map_err(|halt| match halt {
        Halt::Failed(error) if matches!(*error, Error::Input(_) | Error::File { .. }) => {
            Error::Rejected(error.to_string()).into()
        }
        other => other,
    })
}

fn check_sumcheck(
    folder: &Path,
    statement: &[u8],
    budget: &Budget,
) -> Flow<(Certified, OwnedInstance)> {
    let rounds = file::read(&folder.join(sumcheck::ROUNDS))?;
    limits::require_memory("reading this proof", 3 * (statement.len() + rounds.len()) as u64)?;
    let (statement, conclusion) = Sumcheck::decode(statement, &rounds)?.check(budget)?;
    let question: Question = statement.question.parse()?;
    let owned = instance_of(statement)?;
    let certified = Certified {
        question,
        subject: question.full_subject(owned.borrowed()),
        claimed: conclusion.answer(),
        by_size: conclusion.by_size(),
        unchecked: Vec::new(),
    };
    Ok((certified, owned))
}

/// The problem of a statement that has passed its check.
fn instance_of(mut statement: Statement) -> Result<OwnedInstance> {
    let as_stated = prove::stated_instance(&statement);
    let (Err(_), Some(StatedPuzzle::Tiling(tiling))) = (&as_stated, &mut statement.puzzle) else {
        return as_stated;
    };
    // Names mean nothing to a proof, so they may be any text. Those that we cannot show give way to numbers.
    tiling.name = "tiles".into();
    for (number, (name, _)) in (1..).zip(&mut tiling.tiles) {
        *name = format!("{number}");
    }
    prove::stated_instance(&statement)
}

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
        let written = write::write(instance, question, proof, folder.path(), &mut strategy);
        let ending = written.and_then(|()| check(folder.path(), &strategy.budget));
        let ending = ending
            .and_then(|(certified, _)| Ok(folder.keep(MANIFEST).map(|()| certified.claimed)?));
        strategy.finish(ending, None, None)
    }
}
