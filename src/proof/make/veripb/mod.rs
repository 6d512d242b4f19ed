//! Makes the proofs of certificate format 6. Nothing here has to be trusted, since the checker reads each line as it is made.
//!
//! The engines find the solutions, and the checker's own code turns their list into a claim. `formula` strengthens that
//! claim's rows, and writes them. `argument` is the outline of each proof. It has `plan` drop the dominated variables and
//! find the independent parts, and `symmetry` choose each part's first branches. After any `cuts`, `search` goes through a part by branch
//! and bound, with the prices that `node` finds, and `log` writes the lines. `product` combines the parts of a count.

mod argument;
mod cuts;
mod formula;
mod log;
mod node;
mod plan;
mod product;
mod search;
mod symmetry;

use std::{io::Write, path::Path};

use self::formula::Formula;
use super::listed;
use crate::{
    base::{
        budget::{Budget, Flow},
        count::{Count, show_answer},
        error::{Error, Result},
        file::NewFile,
        limits,
    },
    engine::{Run, Settings, search::tickets::Worker},
    format::{self, tables},
    model::{Case, Family, Goal, Pieces, Question, Size, Solution, SymmetryUse},
    problem::{
        board::{SymmetryMode, Topology},
        instance::{AnyProblem, Instance},
    },
    proof::check::{
        MANIFEST,
        listed::{COVER, PLACEMENTS},
        veripb::{Claim, FORMAT_VERSION, Files, Manifest, Obligation, Reader},
    },
    solve::{Outcome, Solver, Strategy},
};

/// On joined edges the proof uses the shifts too, if there are no more squares and variables than this.
const MOST_TO_SHIFT: u64 = 625;

impl Solver {
    /// Proves the answer to a question for VeriPB, and checks that proof. The files go into a `folder` if there is one,
    /// and otherwise nowhere.
    ///
    /// What an engine has `found` saves seeking the optimum again. If that is false, it gives [`Error::Rejected`].
    pub(crate) fn prove_by_bounds(
        &self,
        instance: Instance,
        question: Question,
        found: Option<&Outcome<Option<Count>>>,
        folder: Option<&Path>,
    ) -> Result<Outcome<Option<Count>>> {
        let mut strategy = Strategy::new(self);
        let ending = prove(instance, question, found, folder, &mut strategy);
        strategy.finish(ending, None, None)
    }
}

fn prove(
    instance: Instance,
    question: Question,
    found: Option<&Outcome<Option<Count>>>,
    folder: Option<&Path>,
    strategy: &mut Strategy,
) -> Flow<Option<Count>> {
    let budget = &strategy.budget.clone();
    let (mut problem, cover) = listed::as_stated(instance, question, budget)?;
    let solutions = solutions(problem.as_instance().family(), question, found, strategy)?;
    let placements = listed::placements_text(problem.as_instance(), &solutions);
    let manifest = manifest_text(&mut problem, question, &solutions, budget)?;

    let (cover_text, cover) = cover.unzip();
    let claim = Claim::new(&Manifest::read(&manifest)?, cover.as_ref(), &placements, budget)?;
    let has_shifts = instance.board().is_some_and(|board| {
        board.topology() != Topology::Plane
            && board.area().max(claim.rows.choices.len() as u64) <= MOST_TO_SHIFT
    });
    let context =
        Context { claim: &claim, has_shifts, settings: &strategy.solver.settings, budget };
    let answer = claim.check(&mut Prover { context, folder, formula: None }, budget)?;

    let files = [
        (MANIFEST, Some(manifest.into())),
        (PLACEMENTS, Some(placements.into())),
        (COVER, cover_text),
    ];
    for (name, bytes) in files {
        if let Some((folder, bytes)) = folder.zip(bytes) {
            limits::FILE_BYTES.check(name, bytes.len() as u64)?;
            NewFile::create(&folder.join(name))?.save(bytes)?;
        }
    }
    Ok(answer)
}

/// One solution for an optimum, and for a count all of them, whatever their symmetry. They are sorted, so that the
/// folder does not depend on the engine.
fn solutions(
    problem: &dyn Family,
    question: Question,
    found: Option<&Outcome<Option<Count>>>,
    strategy: &mut Strategy,
) -> Flow<Vec<Solution>> {
    let pieces = question.pieces(problem);
    let case = match (Goal::of(pieces), pieces) {
        (Some(goal), _) => {
            let best = match found {
                Some(Outcome { optimal: Some(best), .. }) => Some(Solution::clone(best)),
                Some(outcome) if outcome.exact_answer() == Some(&None) => None,
                _ => strategy.optimum(problem, goal)?,
            };
            match best {
                Some(best) if question.counts() => Case::at_optimum(problem, goal, best.size()),
                _ => return Ok(best.into_iter().collect()),
            }
        }
        (None, Pieces::Exactly(size)) => Case::new(problem, Size::exactly(size)),
        (None, _) => Case::new(problem, Size::ANY),
    };

    // If a count of classes is past the limit, so is the list.
    let count = found.and_then(|outcome| outcome.exact_answer()?.as_ref());
    let subject = "a certificate for this count";
    limits::CERTIFIED
        .check(subject, count.map_or(0, |count| count.to_u64().unwrap_or(u64::MAX)))?;
    if count.is_some_and(Count::is_zero) && !problem.uses_symmetry() {
        return Ok(Vec::new());
    }
    let mut solutions = Vec::new();
    strategy.list_case(case, &mut |solution| {
        solutions.push(solution);
        Ok(limits::CERTIFIED.check(subject, solutions.len() as u64)?)
    })?;
    solutions.sort_unstable();
    Ok(solutions)
}

/// The manifest has the symmetry in a field of its own, so this takes it from the `problem`.
fn manifest_text(
    problem: &mut AnyProblem,
    question: Question,
    solutions: &[Solution],
    budget: &Budget,
) -> Flow<String> {
    let instance = problem.as_instance();
    let (answer, symmetry) = match question.goal() {
        Some(_) => (solutions.first().map(Solution::size), SymmetryMode::None),
        None => (Some(count_of(solutions, instance.family(), budget)?), instance.symmetry()),
    };
    if let AnyProblem::Tiling(tiling) = problem {
        tiling.symmetry = SymmetryMode::None;
    }
    let (problem, graph, puzzle) = tables::of(problem.as_instance());
    let manifest = Manifest {
        format: FORMAT_VERSION,
        question: question.to_string(),
        answer: show_answer(&answer.map(Count::from)),
        symmetry: format::puzzle::symmetry_word(symmetry).into(),
        problem,
        graph,
        puzzle,
    };
    Ok(toml::to_string(&manifest).expect("a manifest has only strings, numbers and lists"))
}

/// How many of all its `solutions` a problem counts: the least of each class, or those that its turn leaves unchanged.
fn count_of(solutions: &[Solution], problem: &dyn Family, budget: &Budget) -> Flow<u64> {
    let group = problem.group();
    let is_counted = |solution: &&Solution| match problem.symmetry_use() {
        SymmetryUse::None => true,
        SymmetryUse::Invariant(turn) => problem.image_of(turn, solution) == **solution,
        SymmetryUse::Classes => {
            group.iter().all(|&symmetry| problem.image_of(symmetry, solution) >= **solution)
        }
    };
    let count = budget.watch(solutions.iter()).filter(is_counted).count();
    budget.check()?;
    Ok(count as u64)
}

/// What every part of the prover needs.
#[derive(Clone, Copy)]
struct Context<'a> {
    claim: &'a Claim,
    has_shifts: bool,
    settings: &'a Settings,
    budget: &'a Budget,
}

impl Context<'_> {
    /// Does some `work` with the parts of the `lp` engine, which report to a worker.
    fn with_worker<T>(self, work: impl FnOnce(&mut Worker) -> Flow<T>) -> Flow<T> {
        let mut result = None;
        Run::counting(self.budget, self.settings).alone(|worker| {
            result = Some(work(worker)?);
            Ok(())
        })?;
        Ok(result.expect("the work has been done"))
    }
}

/// Makes each file when the checker asks for it.
struct Prover<'a> {
    context: Context<'a>,
    folder: Option<&'a Path>,
    formula: Option<Formula>,
}

impl Prover<'_> {
    /// Shows the checker's `reader` each line that `make` makes, and keeps a copy if there is a folder.
    fn write(
        &self,
        name: &str,
        reader: &mut Reader,
        make: impl FnOnce(&mut Reader) -> Flow,
    ) -> Flow {
        let Some(folder) = self.folder else { return make(reader) };
        NewFile::create(&folder.join(name))?.fill(|out: &mut dyn Write| {
            make(&mut |line| {
                writeln!(out, "{line}").map_err(Error::from)?;
                reader(line)
            })
        })
    }
}

impl Files for Prover<'_> {
    fn formula(&mut self, obligation: Obligation, reader: &mut Reader) -> Flow {
        let formula = match self.formula.take() {
            Some(formula) => formula,
            None => Formula::new(self.context)?,
        };
        self.write(obligation.formula_file(), reader, |out| {
            formula.write(obligation, self.context.claim, out)
        })?;
        self.formula = Some(formula);
        Ok(())
    }

    fn proof(&mut self, obligation: Obligation, reader: &mut Reader) -> Flow {
        let formula = self.formula.as_ref().expect("the formula comes first");
        self.write(obligation.proof_file(), reader, |out| {
            argument::write(obligation, formula, self.context, out)
        })
    }
}
