//! Takes the terms of a range one by one, until their recurrence is proved or has predicted enough of them.

use num_bigint::BigInt;
use web_time::Instant;

use super::{Finder, Recurrence, Terms, Theorem, theorem::span};
use crate::{
    base::{
        budget::{Budget, Flow, Halt},
        count::Count,
        error::{Error, Result},
        limits,
    },
    engine::Engine,
    format::spec::{NumberedProblem, Progression},
    model::Question,
    problem::instance::AnyProblem,
    solve::{Answer, Solver},
};

/// A recurrence that no theorem covers must predict this many terms.
const PREDICTIONS: usize = 10;

/// The shortest recurrence of a sequence, and how far it can be trusted.
pub(crate) struct Finding {
    pub recurrence: Recurrence,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Proved(Theorem),
    /// With the number of terms that it has predicted.
    Conjectured(usize),
}

impl Finding {
    /// The finder's recurrence, if it has predicted enough.
    pub fn conjectured(finder: &Finder) -> Option<Self> {
        let (recurrence, predicted) = finder.found().filter(|&(_, terms)| terms >= PREDICTIONS)?;
        Some(Self { recurrence: recurrence.clone(), standing: Standing::Conjectured(predicted) })
    }

    /// Whether it says that all further terms are 0. Of boards that is no conjecture to make, since they may only have
    /// been too small for their pieces.
    pub fn ends_in_zeros(&self) -> bool {
        self.recurrence.signature.is_empty()
    }
}

/// What has come of a search for a formula.
pub(crate) struct Search {
    pub finding: Option<Finding>,
    pub term_count: usize,
    /// Why there were no more terms, if more were wanted.
    pub cut_short: Option<String>,
}

/// `problems` are those of a range whose sides start at `first`, and rise by `step`. The solver has one deadline.
pub(crate) fn search(
    mut problems: impl Iterator<Item = Result<NumberedProblem>>,
    (first, step): (u32, u32),
    question: Question,
    solver: &Solver,
) -> Result<Search> {
    let leading = problems.next().expect("a range has a first side")?;
    let place = leading.place.filter(|_| question == Question::Count);
    let mut searcher = Searcher {
        terms: place.map(|place| Terms::new(&leading.problem, place.varies)),
        finder: Finder::default(),
        theorem: None,
        least_terms: (horizon(&leading).saturating_sub(first.into()) / u64::from(step)) as usize,
        question,
        solver,
    };
    let problems = [Ok(leading)].into_iter().chain(problems);
    let cut_short = match searcher.run(problems, (first, step), &solver.budget()) {
        Ok(()) => Some("the range has ended".to_owned()),
        Err(Halt::Enough) => None,
        Err(Halt::Stopped(reason)) => Some(format!("the search {reason}")),
        // A board that is past a limit only ends the terms.
        Err(Halt::Failed(error)) => match *error {
            Error::Limit(why) if searcher.is_within_limits() => Some(why),
            error => return Err(error),
        },
    };
    Ok(Search { finding: searcher.finding(), term_count: searcher.finder.term_count(), cut_short })
}

/// A side up to which a sequence may well look more regular than it is: until then a strip is wider than it is long,
/// or some step or tile has not fitted twice.
fn horizon(leading: &NumberedProblem) -> u64 {
    let longest = match &leading.problem {
        AnyProblem::Board(problem) => {
            let kinds = problem.pieces_of_kinds();
            let steps = kinds.flat_map(|piece| piece.leaps().iter().chain(piece.rides()));
            steps.map(|&step| span(step)).max()
        }
        AnyProblem::Tiling(tiling) => {
            let steps = tiling.tiles.shapes.iter().flat_map(|(_, shape)| shape.steps());
            steps.map(|&step| span(step) + 1).max()
        }
        AnyProblem::Graph(_) | AnyProblem::Sudoku(_) | AnyProblem::Cover(_) => None,
    };
    let board = leading.problem.as_instance().board();
    let width = leading.place.zip(board).and_then(|(place, board)| place.varies.width(board));
    u64::from(width.unwrap_or(0)) + 2 * longest.unwrap_or(0) + PREDICTIONS as u64
}

struct Searcher<'a> {
    /// There are none unless the answers are counts on open boards.
    terms: Option<Terms>,
    finder: Finder,
    /// With its bound on the recurrence's length.
    theorem: Option<(Theorem, usize)>,
    /// A conjecture needs this many, to pass the [`horizon`].
    least_terms: usize,
    question: Question,
    solver: &'a Solver,
}

impl Searcher<'_> {
    /// Ends with [`Halt::Enough`] unless the terms run out.
    fn run(
        &mut self,
        problems: impl Iterator<Item = Result<NumberedProblem>>,
        (first, step): (u32, u32),
        budget: &Budget,
    ) -> Flow {
        if let Some(terms) = &mut self.terms {
            let theorem = terms.theorem(budget)?;
            self.theorem = theorem.map(|theorem| (theorem, theorem.most_length(first, step)));
        }

        let started = Instant::now();
        for numbered in problems {
            let term = self.term(&numbered?)?;
            self.finder.push(term, budget)?;
            let Some(finding) = self.finding() else { continue };
            let (Standing::Conjectured(_), Some((_, bound))) = (finding.standing, self.theorem)
            else {
                return Err(Halt::Enough);
            };

            // Later terms take no less time, so this is the earliest that a proof could be had.
            let needed = bound + finding.recurrence.length();
            let time = started.elapsed().mul_f64(needed as f64 / self.finder.term_count() as f64);
            let is_too_late = self.solver.deadline.is_some_and(|end| time > end - started);
            if is_too_late || needed as u64 > limits::TERMS.most {
                return Err(Halt::Enough);
            }
        }
        Ok(())
    }

    fn term(&mut self, numbered: &NumberedProblem) -> Flow<BigInt> {
        let NumberedProblem { problem, label, place } = numbered;
        let outcome = match (&mut self.terms, place) {
            (Some(terms), &Some(place)) if self.solver.engine == Engine::Auto => {
                // The sweep has started already if it can, and it needs no recurrence of its own.
                let place = Progression { later: u64::MAX, longest: 0, ..place };
                terms.count(problem, place, self.solver)?.outcome
            }
            _ => self.solver.ask(problem.as_instance().family(), self.question)?,
        };
        match outcome.answer {
            Answer::Exact(Some(Count(term))) => Ok(term.into()),
            Answer::Exact(None) => {
                let n = label.expect("a range has labels");
                let why = format!(
                    "there is no solution for n = {n}, and so no term; start the range later"
                );
                Err(Error::Invalid(why).into())
            }
            Answer::Stopped(stopped) => Err(stopped.reason.into()),
        }
    }

    /// Whether there has been a term, and a recurrence of the terms may still be within the limit.
    fn is_within_limits(&self) -> bool {
        self.finder.term_count() > 0 && self.finder.least_length() as u64 <= limits::ORDER.most
    }

    fn finding(&self) -> Option<Finding> {
        if let Some((theorem, bound)) = self.theorem
            && let Some(recurrence) = self.finder.proved(bound)
        {
            let standing = Standing::Proved(theorem);
            return Some(Finding { recurrence: recurrence.clone(), standing });
        }
        let has_passed_horizon = self.finder.term_count() > self.least_terms;
        Finding::conjectured(&self.finder)
            .filter(|found| has_passed_horizon && !found.ends_in_zeros())
    }
}
