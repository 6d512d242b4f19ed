//! What a manifest and its list claim, and the obligations that remain before that is proved.

use rustc_hash::FxHashSet;

use super::{
    Files, Manifest, Reader,
    constraint::{Constraint, Literal, Sum, Term, Variable},
    database::Database,
    proof::{Checker, Conclusion},
    rows::{Rows, Test},
    symmetry::{count_classes, group_of},
    words::Words,
};
use crate::{
    base::{
        budget::{Budget, Flow, Halt},
        count::Count,
        error::Error,
        limits,
    },
    format::stated::StatedCover,
    proof::check::{
        definition::Range,
        listed::{self, Family, List, PLACEMENTS, Pieces, Problem},
        wrong,
    },
};

/// Roughly what a term of an exclusion takes.
const BYTES_PER_TERM: u64 = 32;
/// What a variable's image under a symmetry takes, with the prover's copies.
const BYTES_PER_IMAGE: u64 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obligation {
    /// No solution is better than the listed ones, or there is none at all.
    Optimum,
    /// No solution is missing from the list.
    Count,
}

impl Obligation {
    pub fn formula_file(self) -> &'static str {
        if self == Self::Optimum { "optimum.opb" } else { "count.opb" }
    }

    pub fn proof_file(self) -> &'static str {
        if self == Self::Optimum { "optimum.pbp" } else { "count.pbp" }
    }
}

pub(crate) struct Claim {
    problem: Problem,
    pub rows: Rows,
    /// Each listed solution, which has been judged, as its variables in ascending order.
    pub listed: Vec<Vec<Variable>>,
    /// The sizes that a complete list has.
    pub sizes: Range,
    /// Of each variable in the objective: 1 for a minimum, -1 for a maximum, and otherwise 0.
    pub cost: i64,
    is_count: bool,
    answer: Option<Count>,
}

impl Claim {
    /// Checks all that needs no proof. The `list` is the text of `placements.txt`.
    pub fn new(
        manifest: &Manifest,
        cover: Option<&StatedCover>,
        list: &str,
        budget: &Budget,
    ) -> Flow<Self> {
        let problem = problem_of(manifest, cover, budget)?;
        let List { solutions, optimum } = List::read(list, &problem, budget)?;
        let rows = Rows::of(&problem, budget)?;
        let variable = |&choice: &u64| rows.variable_of(choice).expect("the judge has passed it");
        let listed =
            solutions.iter().map(|solution| solution.iter().map(variable).collect()).collect();

        let is_count = manifest.question == "count";
        let answer = match is_count {
            true => Some(count_classes(&solutions, &problem, &manifest.symmetry, budget)?),
            false => optimum,
        };
        let answer = answer.map(|answer| Count::from(answer as u64));
        listed::require_answer(&manifest.answer, &answer)?;

        let cost = match problem.pieces {
            Pieces::Min => 1,
            Pieces::Max => -1,
            Pieces::Exactly(_) | Pieces::Any => 0,
        };
        let sizes = problem.pieces.sizes(optimum);
        Ok(Self { problem, rows, listed, sizes, cost, is_count, answer })
    }

    /// Where each of the problem's symmetries takes each variable. The identity comes first.
    pub fn permutations(&self, with_shifts: bool, budget: &Budget) -> Flow<Vec<Vec<Variable>>> {
        let group = group_of(&self.problem, with_shifts, budget)?;
        budget.hold(
            self.rows.bytes() + BYTES_PER_IMAGE * (group.len() * self.rows.choices.len()) as u64,
        )?;
        let mut permutations = Vec::new();
        for (_, image) in group {
            let variable =
                |&choice: &u64| self.rows.variable_of(image(choice)).expect("it is a symmetry");
            permutations.push(budget.watch(self.rows.choices.iter()).map(variable).collect());
            budget.check()?;
        }
        Ok(permutations)
    }

    /// Returns the answer, in which `None` is "no solution", if the `files` prove it.
    pub fn check(&self, files: &mut dyn Files, budget: &Budget) -> Flow<Option<Count>> {
        if self.cost != 0 {
            let conclusion = self
                .listed
                .first()
                .map_or(Conclusion::Infeasible, |best| Conclusion::Optimal(best));
            self.check_obligation(Obligation::Optimum, self.cost, conclusion, files, budget)?;
        }
        if self.is_count {
            self.check_obligation(Obligation::Count, 0, Conclusion::Unsatisfiable, files, budget)?;
        }
        Ok(self.answer.clone())
    }

    fn check_obligation(
        &self,
        obligation: Obligation,
        cost: i64,
        conclusion: Conclusion,
        files: &mut dyn Files,
        budget: &Budget,
    ) -> Flow {
        let database = self.read_formula(obligation, files, budget)?;
        let mut checker = Checker::new(database, self.rows.choices.len(), cost, conclusion, budget);
        let name = obligation.proof_file();
        let lines = self.read_lines(
            name,
            |reader| files.proof(obligation, reader),
            |words| checker.read(words),
            budget,
        )?;
        if !checker.is_finished() {
            return Err(Error::Rejected(format!(
                "{name}, line {lines}: the proof breaks off here"
            ))
            .into());
        }
        Ok(())
    }

    /// Reads the formula, whose every row must hold for all the solutions that the obligation denies.
    fn read_formula<'a>(
        &self,
        obligation: Obligation,
        files: &mut dyn Files,
        budget: &'a Budget,
    ) -> Flow<Database<'a>> {
        let variables = self.rows.choices.len();
        let (sizes, exclusions) = match obligation {
            Obligation::Optimum => (Range::ANY, FxHashSet::default()),
            Obligation::Count => (self.sizes, self.exclusions(budget)?),
        };
        let test = Test::new(&self.rows, sizes, budget)?;
        let excluded_terms: usize = exclusions.iter().map(|row| row.terms.len()).sum();
        let mut database = Database::new(
            variables,
            self.rows.bytes() + BYTES_PER_TERM * excluded_terms as u64,
            budget,
        )?;

        let mut sum = Sum::new(variables);
        let mut needs_objective = obligation == Obligation::Optimum;
        let read_line = |words: &mut Words| {
            if std::mem::take(&mut needs_objective) {
                return Ok(self.read_objective(words)?);
            }
            let row = words.constraint(&mut sum)?;
            words.end(true)?;
            if !exclusions.contains(&row) && !test.passes(&row, budget)? {
                let nor_listed = format!(", nor from a line of {PLACEMENTS}");
                let nor_listed = if obligation == Obligation::Count { &nor_listed } else { "" };
                return Err(Error::Rejected(format!(
                    "this row does not follow from the problem{nor_listed}"
                ))
                .into());
            }
            database.add(row)
        };
        let name = obligation.formula_file();
        self.read_lines(name, |reader| files.formula(obligation, reader), read_line, budget)?;
        if needs_objective {
            return Err(Error::Rejected(format!("{name}, line 1: there is no objective")).into());
        }
        Ok(database)
    }

    fn read_objective(&self, words: &mut Words) -> Result<(), Error> {
        words.expect("min:")?;
        for variable in (0..self.rows.choices.len()).map(Variable::new) {
            if words.integer()? != self.cost || words.literal()? != Literal::of(variable, true) {
                return Err(Error::Rejected(
                    "the objective is not the size that the problem asks for".into(),
                ));
            }
        }
        words.end(true)
    }

    /// For each listed solution, the clause that rules out it and no other. If all have one size, that need only say
    /// that one of its variables is not taken.
    fn exclusions(&self, budget: &Budget) -> Flow<FxHashSet<Constraint>> {
        let mut exclusions = FxHashSet::default();
        let mut entries = 0;
        for solution in &self.listed {
            let variables = match self.sizes == Range::ANY {
                true => (0..self.rows.choices.len()).map(Variable::new).collect(),
                false => solution.clone(),
            };
            entries += variables.len() as u64;
            limits::ENTRIES.check("the formula", entries)?;
            budget.hold(self.rows.bytes() + BYTES_PER_TERM * entries)?;
            budget.check()?;

            let differs =
                |variable| Literal::of(variable, solution.binary_search(&variable).is_err());
            let terms = variables
                .into_iter()
                .map(|variable| Term { coefficient: 1, literal: differs(variable) });
            exclusions.insert(Constraint { terms: terms.collect(), degree: 1 });
        }
        Ok(exclusions)
    }

    /// Shows `read` each line of a `file` that is not blank, and adds the place to its errors. Returns the last line's number.
    fn read_lines(
        &self,
        name: &str,
        file: impl FnOnce(&mut Reader) -> Flow,
        mut read: impl FnMut(&mut Words) -> Flow,
        budget: &Budget,
    ) -> Flow<u64> {
        let mut number = 0;
        file(&mut |line| {
            number += 1;
            budget.check()?;
            let words = Words::new(line, self.rows.choices.len()).map_err(Halt::from);
            let mut ending = words
                .and_then(|mut words| if words.is_blank() { Ok(()) } else { read(&mut words) });
            if let Err(Halt::Failed(error)) = &mut ending
                && let Error::Rejected(why) | Error::Invalid(why) | Error::Limit(why) = &mut **error
            {
                *why = format!("{name}, line {number}: {why}");
            }
            ending
        })?;
        Ok(number.max(1))
    }
}

/// The problem, if it goes with the rest of the manifest.
fn problem_of(manifest: &Manifest, cover: Option<&StatedCover>, budget: &Budget) -> Flow<Problem> {
    let mut problem = Problem::new(manifest.tables(), cover, budget)?;
    if problem.has_blocking {
        return Err(wrong("blocking", "format 6 is for rides that pass over pieces").into());
    }
    let has_board = match &problem.family {
        Family::Board { arena, .. } | Family::Graph(arena) if arena.kinds > 1 => {
            return Err(wrong("problem", "format 6 is for one kind of piece").into());
        }
        Family::Board { .. } => true,
        Family::Graph(_) => false,
        Family::Puzzle { puzzle, .. } if puzzle.tiling.is_some() => true,
        Family::Puzzle { .. } | Family::Cover(_) => {
            // These have no `pieces` of their own.
            problem.pieces = match &*manifest.question {
                "max" => Pieces::Max,
                "min" => Pieces::Min,
                _ => Pieces::Any,
            };
            false
        }
    };
    problem.pieces.require_question(&manifest.question)?;
    if manifest.symmetry != "none" && !(has_board && manifest.question == "count") {
        return Err(wrong("symmetry", "only a count on a board has one").into());
    }
    Ok(problem)
}
