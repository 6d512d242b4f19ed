//! Checks a certificate, without running any engine.

use std::{
    fs::File,
    io::BufReader,
    path::{Path, PathBuf},
};

use itertools::Itertools;

use super::{
    COVER, Claim, FORMAT_VERSION, LINES, MANIFEST, Manifest, PLACEMENTS, Proof, encoding, lines,
    lrat,
};
use crate::{
    budget::{Budget, Flow, Halt},
    case::{Size, Solution},
    count::Count,
    cover::OptionId,
    error::{Error, Result, quoted},
    format::{
        self, file, stored,
        text::{self, Line},
    },
    problem::Pieces,
    solve::{Goal, Instance, Question, Solver},
    verify,
};

/// What a certificate establishes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Certified {
    /// The question that it answers.
    pub question: Question,
    /// The problem, in words.
    pub subject: String,
    /// The answer that it claims, in which `None` is "no solution". See [`proved`](Self::proved).
    pub claimed: Option<Count>,
    /// Each formula whose DRAT proof is left to an outside checker, with that proof.
    pub unchecked: Vec<(PathBuf, PathBuf)>,
}

impl Certified {
    /// The claimed answer if all of its proof was checked, and `None` if any is `unchecked`.
    pub fn proved(&self) -> Option<&Option<Count>> {
        self.unchecked.is_empty().then_some(&self.claimed)
    }
}

/// Checks the certificate in `folder`: it rebuilds the formulas from the problem, judges the
/// placements and checks the LRAT proofs. A false or damaged one gives [`Error::Rejected`].
///
/// [`Solver::certify`] writes such a folder, and has an example.
pub fn check_certificate(folder: impl AsRef<Path>) -> Result<Certified> {
    match check(folder.as_ref(), &Solver::new().budget()) {
        Ok(certified) => Ok(certified),
        Err(Halt::Failed(error)) => Err(*error),
        Err(_) => unreachable!("nothing stops this budget"),
    }
}

pub(crate) fn check(folder: &Path, budget: &Budget) -> Flow<Certified> {
    let manifest = file::read(&folder.join(MANIFEST))?;
    let damaged = |error: Error| match error {
        Error::Input(_) | Error::File { .. } => Error::Rejected(error.to_string()),
        other => other,
    };
    let manifest: Manifest = stored::read_versioned(&manifest, FORMAT_VERSION)
        .map_err(|it| damaged(it.in_file(MANIFEST)))?;
    Checker { folder, manifest: &manifest, budget, unchecked: Vec::new() }.run().map_err(|halt| {
        match halt {
            Halt::Failed(error) => damaged(*error).into(),
            other => other,
        }
    })
}

struct Checker<'a> {
    folder: &'a Path,
    manifest: &'a Manifest,
    budget: &'a Budget,
    unchecked: Vec<(PathBuf, PathBuf)>,
}

impl Checker<'_> {
    fn read<T>(&self, name: &str, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        parse(&file::read(&self.folder.join(name))?).map_err(|error| error.in_file(name))
    }

    fn run(self) -> Flow<Certified> {
        match &self.manifest.problem {
            Some(stored) => self.check_instance(Instance::Board(&stored.problem()?)),
            None => {
                let cover = self.read(COVER, |bytes| format::read_cover(bytes))?.value;
                self.check_instance(Instance::Cover(&cover))
            }
        }
    }

    fn check_instance(mut self, instance: Instance) -> Flow<Certified> {
        let question: Question = self.manifest.question.parse()?;
        let pieces = match instance {
            Instance::Board(problem) => problem.pieces(),
            Instance::Cover(_) => Pieces::Any,
        };
        if question != Question::Count
            && (question.goal().is_none() || question.goal() != Goal::of(pieces))
        {
            return Err(Error::Rejected(format!(
                "the question `{question}` does not go with `pieces = {pieces}`"
            ))
            .into());
        }
        let listed = self.read(PLACEMENTS, |bytes| read_solutions(bytes, instance))?;
        let sizes = listed.iter().map(Solution::size).dedup().collect_vec();
        let size = match (Goal::of(pieces), pieces, &sizes[..]) {
            (None, Pieces::Exactly(pieces), _) => Size::exactly(pieces),
            // With nothing listed, the claim is that there is no placement of any size.
            (None, ..) | (_, _, []) => Size::ANY,
            (Some(goal), _, &[best]) => {
                self.check_optimum(instance, goal, best)?;
                Size::exactly(best)
            }
            _ => return Err(Error::Rejected("the optimal placements differ in size".into()).into()),
        };
        if question == Question::Count || listed.is_empty() {
            self.check_claim(instance, Claim::list_is_complete(size), &listed)?;
        }
        let answer = if question == Question::Count {
            Some(listed.len() as u64)
        } else {
            sizes.first().copied()
        };
        let answer = answer.map(Count::from);
        if verify::show(&answer) != self.manifest.answer {
            let (stated, proved) = (quoted(&self.manifest.answer), verify::show(&answer));
            return Err(Error::Rejected(format!(
                "{MANIFEST} states the answer {stated}, but the folder supports {proved}"
            ))
            .into());
        }
        Ok(Certified {
            question,
            subject: question.subject(instance),
            claimed: answer,
            unchecked: self.unchecked,
        })
    }

    fn check_optimum(&mut self, instance: Instance, goal: Goal, best: u64) -> Flow {
        match (instance, goal) {
            (Instance::Board(problem), Goal::Max) if self.manifest.lines => {
                Ok(self.read(LINES, |bytes| lines::check(problem, bytes, best))?)
            }
            _ => Claim::nothing_is_better(goal, best)
                .map_or(Ok(()), |claim| self.check_claim(instance, claim, &[])),
        }
    }

    fn check_claim(&mut self, instance: Instance, claim: Claim, listed: &[Solution]) -> Flow {
        let cnf =
            encoding::formula(instance, claim, &self.manifest.groupings, listed, self.budget)?;
        let (name, proof) = (claim.cnf_file(), self.manifest.proof.parse()?);
        if self.read(&name, |bytes| format::read_clauses(&text::decode(bytes)?))? != cnf {
            return Err(Error::Rejected(format!(
                "{name} is not the formula that the problem and {PLACEMENTS} give"
            ))
            .into());
        }
        let path = self.folder.join(claim.proof_file(proof));
        let file = File::open(&path).map_err(Error::file(&path))?;
        match proof {
            Proof::Lrat => {
                lrat::check(&cnf, BufReader::new(file), &claim.proof_file(proof), self.budget)?
            }
            Proof::Drat => self.unchecked.push((self.folder.join(name), path)),
        }
        Ok(())
    }
}

/// Reads solutions, one a line, each of which must be legal and new.
fn read_solutions(bytes: &[u8], instance: Instance) -> Result<Vec<Solution>> {
    let mut seen = rustc_hash::FxHashSet::default();
    let read = |line: Line| {
        let solution = match instance {
            Instance::Board(problem) => Solution::Placement(
                format::read_squares(line, problem.board())?.into_iter().collect(),
            ),
            Instance::Cover(_) => {
                let option = |word: &str| match word.parse::<u32>() {
                    Ok(number @ 1..) => Ok(OptionId::new(number as usize - 1)),
                    _ => Err(line.error(word, "expected the number of an option")),
                };
                Solution::Selection(
                    line.words()
                        .filter(|&word| word != format::NOTHING)
                        .map(option)
                        .try_collect()?,
                )
            }
        };
        instance
            .check(&solution)
            .map_err(|why| line.error_at_start(format!("this is illegal: {why}")))?;
        seen.insert(solution.clone())
            .then_some(solution)
            .ok_or_else(|| line.error_at_start("this is listed twice"))
    };
    text::lines(&text::decode(bytes)?).map(read).collect()
}
