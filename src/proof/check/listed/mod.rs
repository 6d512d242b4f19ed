//! Certificates of formats 1, 3, 4 and 7, which list solutions and prove that there is no other, or no better one.
//!
//! `problem` takes the problem from the `manifest`. `notation` reads each solution of the `list`, and `judge` finds it legal.
//! For the other half of the proof, `encoding` rebuilds the formula whose models are the solutions that must not exist,
//! and `lrat` checks its refutation. A maximum may instead be proved by lines or by pairs, which `bounds` checks.

mod bounds;
mod encoder;
mod encoding;
mod judge;
mod list;
mod lrat;
mod lrat_file;
mod manifest;
pub(crate) mod notation;
mod problem;

use std::{fs::File, io::BufReader, path::Path};

use itertools::Itertools;

pub(crate) use self::{
    encoder::Formula,
    encoding::formula,
    list::List,
    manifest::{Grouping, Manifest, Obligation},
    problem::{Family, Pieces, Problem, Solution, Tables},
};
use super::{MANIFEST, Proof, UncheckedProof, read_file};
use crate::{
    base::{
        budget::{Budget, Flow, Halt},
        count::{Count, show_answer},
        error::{Error, quoted},
        text,
    },
    format::stated::StatedCover,
};

pub(crate) const FORMAT_VERSION: u32 = 1;
pub(crate) const FORMAT_WITH_PAIRS: u32 = 3;
/// For the problems that format 1 cannot state.
pub(crate) const GENERAL_FORMAT: u32 = 4;
/// For the problems that format 4 cannot state.
pub(crate) const EXTENDED_FORMAT: u32 = 7;

pub(crate) const COVER: &str = "cover.dlx";
pub(crate) const PLACEMENTS: &str = "placements.txt";
pub(crate) const LINES: &str = "lines.txt";
pub(crate) const PAIRS: &str = "pairs.txt";

/// The cover in the folder, unless one of the `tables` states a problem.
pub(super) fn read_cover(
    folder: &Path,
    tables: Tables,
    budget: &Budget,
) -> Flow<Option<StatedCover>> {
    if !matches!(tables, (None, None, None)) {
        return Ok(None);
    }
    with_text(folder, COVER, budget, |text| notation::read_cover(text, budget)).map(Some)
}

/// Returns the answer, in which `None` is "no solution", and the proofs that it still depends on.
pub(super) fn check(
    folder: &Path,
    manifest: &Manifest,
    cover: Option<&StatedCover>,
    budget: &Budget,
) -> Flow<(Option<Count>, Vec<UncheckedProof>)> {
    let problem = Problem::new(manifest.tables(), cover, budget)?;
    let proof = manifest.proof.parse()?;
    let mut checker = Checker { folder, manifest, problem, proof, budget, unchecked: Vec::new() };
    checker.require_consistent_manifest()?;

    let answer = checker.prove_answer()?.map(|answer| Count::from(answer as u64));
    require_answer(&manifest.answer, &answer)?;
    Ok((answer, checker.unchecked))
}

/// Rejects a manifest that has `stated` another answer than the `proved` one.
pub(super) fn require_answer(stated: &str, proved: &Option<Count>) -> Flow {
    let proved = show_answer(proved);
    if proved == stated {
        return Ok(());
    }
    let stated = quoted(stated);
    reject(format!("{MANIFEST} states the answer {stated}, but the folder supports {proved}"))
}

fn reject<T>(why: impl Into<String>) -> Flow<T> {
    Err(Error::Rejected(why.into()).into())
}

/// Hands the text of a file to `read`, and adds the file's `name` to any error in that text.
pub(super) fn with_text<T>(
    folder: &Path,
    name: &str,
    budget: &Budget,
    read: impl FnOnce(&str) -> Flow<T>,
) -> Flow<T> {
    let bytes = read_file(&folder.join(name), budget)?;
    let text = text::decode(&bytes).map_err(|error| error.in_file(name))?;
    // All damaged characters look alike once decoded, so two names could become one.
    if str::from_utf8(&bytes).is_err() {
        text::require_intact(&text, &text).map_err(|error| error.in_file(name))?;
    }
    read(&text).map_err(|halt| match halt {
        Halt::Failed(error) => error.in_file(name).into(),
        other => other,
    })
}

struct Checker<'a> {
    folder: &'a Path,
    manifest: &'a Manifest,
    problem: Problem,
    proof: Proof,
    budget: &'a Budget,
    unchecked: Vec<UncheckedProof>,
}

impl Checker<'_> {
    /// Requires that the question, the format and the form of proof go with the problem.
    fn require_consistent_manifest(&self) -> Flow {
        let Manifest { format, ref question, lines, .. } = *self.manifest;
        let pieces = self.problem.pieces;
        pieces.require_question(question)?;
        if !matches!(self.proof, Proof::Lrat | Proof::Drat) {
            return reject(format!(
                "a certificate of format {format} has no proof in {}",
                self.proof
            ));
        }

        let needed = self.problem.format;
        let has_pairs_in_place_of_formula = format == FORMAT_WITH_PAIRS && needed == FORMAT_VERSION;
        if format != needed && !has_pairs_in_place_of_formula {
            return reject(format!("this problem takes format {needed}, not {format}"));
        }
        if lines && needed != FORMAT_VERSION {
            return reject(format!("format {format} has no `lines`"));
        }
        if lines && pieces != Pieces::Max {
            return reject(format!("`lines` does not go with `pieces = {}`", pieces.text()));
        }
        if format == FORMAT_WITH_PAIRS && (pieces != Pieces::Max || lines) {
            return reject("format 3 is for `pieces = max`, without `lines`");
        }
        Ok(())
    }

    /// Checks the list and its proofs, and returns the count or the optimum that they establish.
    fn prove_answer(&mut self) -> Flow<Option<usize>> {
        let read_list = |text: &str| List::read(text, &self.problem, self.budget);
        let List { solutions: listed, optimum } =
            with_text(self.folder, PLACEMENTS, self.budget, read_list)?;
        let pieces = self.problem.pieces;
        if let Some(size) = optimum {
            self.check_optimum(size)?;
        }

        let is_count = self.manifest.question == "count";
        if is_count || listed.is_empty() {
            self.check_obligation(Obligation::list_is_complete(pieces.sizes(optimum)), &listed)?;
        }
        Ok(if is_count { Some(listed.len()) } else { optimum })
    }

    /// Checks that no solution is better than one of this `size`.
    fn check_optimum(&mut self, size: usize) -> Flow {
        let Self { folder, budget, .. } = *self;
        match &self.problem.family {
            Family::Board { arena, .. } if self.manifest.lines => {
                with_text(folder, LINES, budget, |text| {
                    bounds::check_lines(arena, text, size, budget)
                })
            }
            Family::Board { arena, .. } if self.manifest.format == FORMAT_WITH_PAIRS => {
                with_text(folder, PAIRS, budget, |text| {
                    bounds::check_pairs(arena, text, size, budget)
                })
            }
            _ => match self.problem.pieces.better_than(size) {
                Some(sizes) => self.check_obligation(Obligation::nothing_is_better(sizes), &[]),
                None => Ok(()),
            },
        }
    }

    fn check_obligation(&mut self, obligation: Obligation, listed: &[Solution]) -> Flow {
        let budget = self.budget;
        let formula = formula(&self.problem, obligation, &self.manifest.groupings, listed, budget)?;

        let cnf_name = obligation.cnf_file();
        let cnf_path = self.folder.join(&cnf_name);
        if let Some(line) = first_difference(&formula, &read_file(&cnf_path, budget)?, budget)? {
            return reject(format!(
                "{cnf_name}, line {line}: this is not the formula that the problem and {PLACEMENTS} \
                 give; it must be as it was written, with no comments"
            ));
        }

        let proof_name = obligation.proof_file(self.proof);
        let proof_path = self.folder.join(&proof_name);
        let proof_file = File::open(&proof_path).map_err(Error::file(&proof_path))?;
        match self.proof {
            Proof::Lrat => lrat::check(&formula, BufReader::new(proof_file), &proof_name, budget)?,
            Proof::Drat => self.unchecked.push((cnf_path, proof_path)),
            Proof::Sumcheck | Proof::Veripb => unreachable!("it was refused with the manifest"),
        }
        Ok(())
    }
}

/// The number of the first line at which a `stored` file is not the formula. Only its line ends are free,
/// since outside checkers differ on all else: drat-trim takes a header from inside a comment.
fn first_difference(formula: &Formula, stored: &[u8], budget: &Budget) -> Flow<Option<usize>> {
    let header = format!("p cnf {} {}", formula.variables, formula.clauses.len());
    let clauses = formula.clauses.iter().map(|clause| clause.iter().chain(&[0]).join(" "));
    let our_lines = [header].into_iter().chain(clauses);

    let stored = String::from_utf8_lossy(stored);
    for (number, pair) in (1..).zip(our_lines.zip_longest(stored.lines())) {
        budget.check()?;
        if pair.both().is_none_or(|(ours, theirs)| ours != theirs) {
            return Ok(Some(number));
        }
    }
    Ok(None)
}
