//! Counting: part by part, size by size, and up to symmetry.

use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::{
    Goal, Instance, Outcome, Strategy,
    contest::Contest,
    parts::{Part, capacity},
    solvable::case_of,
};
use crate::{
    budget::Flow,
    case::{BoardCase, Case, Size},
    count::Count,
    engine::{Aid, Engine, Method, Reliance, Run, Task},
    error::{Error, Result},
    problem::{Cell, Problem, Rule, Symmetry},
};

/// A number of placements for each number of pieces, from 0.
type Polynomial = Vec<BigUint>;

/// On so few squares, one sweep is always quicker than a search for each number of pieces.
const FEW_SITES: u64 = 12;

/// Polynomials of so few terms are multiplied in no time.
const QUICK_TERMS: usize = 100;

fn trimmed(mut counts: Polynomial) -> Polynomial {
    while counts.pop_if(|count| count.is_zero()).is_some() {}
    counts
}

impl Strategy<'_> {
    pub fn count(mut self, instance: Instance) -> Result<Outcome<Count>> {
        self.require(instance.rough_case(), Task::Count)?;
        let count = match instance {
            Instance::Cover(cover) => Ok(self.count_case(Case::Cover(cover))),
            Instance::Board(problem) => self.count_placements(problem),
        };
        let count = count.map(Count);
        let lower = count.as_ref().ok().cloned();
        self.finish(count, lower, None)
    }

    pub fn count_by_size(mut self, problem: &Problem) -> Result<Outcome<Vec<Count>>> {
        let case = case_of(problem, Size::ANY);
        self.require(Case::Board(case), Task::Count)?;
        let counts = self.burnside(case, Self::count_each_size);
        let counts = counts.map(|counts| trimmed(counts).into_iter().map(Count).collect_vec());
        let lower = counts.as_ref().ok().map(|counts| Count::total(counts));
        self.finish(counts, lower, None)
    }

    /// One term of Burnside's lemma: the count of a case that has one size, or any.
    pub fn count_term(&mut self, case: BoardCase) -> Flow<BigUint> {
        let count = self.count_in_parts(case);
        self.cut_short.take().map_or(count, Err)
    }

    /// The same for each size, up to the largest that has a placement.
    pub fn count_terms(&mut self, case: BoardCase) -> Flow<Polynomial> {
        let counts = self.count_each_size(case).map(trimmed);
        self.cut_short.take().map_or(counts, Err)
    }

    fn count_placements(&mut self, problem: &Problem) -> Flow<BigUint> {
        if problem.is_up_to_symmetry() && self.solver.plain {
            let (ending, classes) =
                self.visit_each(Instance::Board(problem), &mut |_| ControlFlow::Continue(()));
            self.cut_short = ending.err();
            return Ok(classes.into());
        }
        let uses_symmetry = Instance::Board(problem).uses_symmetry();
        if let Some(goal) = Goal::of(problem.pieces()).filter(|_| !uses_symmetry) {
            return self.count_optima(problem, goal);
        }
        let case = case_of(problem, self.resolve_size(problem)?);
        let mut total = self.burnside(case, |this, case| Ok(vec![this.count_in_parts(case)?]))?;
        Ok(total.pop().unwrap_or_default())
    }

    /// The count of a case whose size is the one that its problem asks for.
    pub fn count_resolved(&mut self, case: Case) -> Flow<BigUint> {
        let Case::Board(case) = case else { return self.count_exactly(case) };
        let count = match Goal::of(case.problem.pieces()) {
            Some(goal) if self.parts_to_count(case)?.is_some() => {
                self.count_optima(case.problem, goal)
            }
            _ => self.count_in_parts(case),
        };
        self.cut_short.take().map_or(count, Err)
    }

    /// A placement is optimal exactly when it is optimal on every part.
    fn count_optima(&mut self, problem: &Problem, goal: Goal) -> Flow<BigUint> {
        let Some(optima) = self.optimal_parts(problem, goal)? else { return Ok(BigUint::ZERO) };
        let cases = optima
            .iter()
            .map(|it| BoardCase::new(&it.part.problem, Size::exactly(it.best.pieces())));
        cases.map(|case| self.count_in_parts(case)).product()
    }

    /// If the problem is up to symmetry, applies Burnside's lemma to `count`: the number of
    /// classes is the mean number of placements that a symmetry leaves unchanged.
    fn burnside(
        &mut self,
        case: BoardCase,
        count: impl Fn(&mut Self, BoardCase) -> Flow<Polynomial>,
    ) -> Flow<Polynomial> {
        if !case.problem.is_up_to_symmetry() {
            return count(self, case);
        }
        self.relied.extend([Reliance::Burnside]);
        let group = case.problem.symmetries();
        let mut sums = Polynomial::new();
        for &symmetry in &group {
            let term = count(self, BoardCase { symmetry, ..case })?;
            sums.resize(sums.len().max(term.len()), BigUint::ZERO);
            sums.iter_mut().zip(term).for_each(|(sum, count)| *sum += count);
        }
        if self.cut_short.is_none() && sums.iter().any(|sum| !(sum % group.len()).is_zero()) {
            return Err(Error::Rejected(
                "the terms of Burnside's lemma do not divide evenly".into(),
            )
            .into());
        }
        Ok(sums.into_iter().map(|sum| sum / group.len()).collect())
    }

    /// A symmetry can tie parts together, so only cases without one are split.
    pub(super) fn parts_to_count(&mut self, case: BoardCase) -> Flow<Option<Vec<Part>>> {
        let is_whole = case.symmetry != Symmetry::IDENTITY
            || self.whole_board_engine(Case::Board(case), Task::Count).is_some();
        if is_whole { Ok(None) } else { self.parts(case.problem) }
    }

    /// Counts a case that has one size, or any.
    fn count_in_parts(&mut self, case: BoardCase) -> Flow<BigUint> {
        let Some(parts) = self.parts_to_count(case)? else {
            return Ok(self.count_case(Case::Board(case)));
        };
        if case.size == Size::ANY {
            let cases =
                parts.iter().map(|part| Case::Board(BoardCase::new(&part.problem, Size::ANY)));
            return Ok(cases.map(|case| self.count_case(case)).product());
        }
        let mut counts = self.multiply_parts(&parts, case.size)?;
        Ok(usize::try_from(case.size.least)
            .ok()
            .and_then(|at| counts.get_mut(at))
            .map_or(BigUint::ZERO, std::mem::take))
    }

    fn count_each_size(&mut self, case: BoardCase) -> Flow<Polynomial> {
        self.relied.extend([Reliance::Capacity]);
        Ok(match self.parts_to_count(case)? {
            Some(parts) => self.multiply_parts(&parts, case.size)?,
            None => self.polynomial(BoardCase {
                size: Size::at_most(capacity(case.problem, &self.budget)?),
                ..case
            }),
        })
    }

    /// The product of the parts' polynomials. Only its terms within `size` are right.
    fn multiply_parts(&mut self, parts: &[Part], size: Size) -> Flow<Polynomial> {
        self.relied.extend([Reliance::Capacity]);
        let capacities: Vec<_> =
            parts.iter().map(|it| capacity(&it.problem, &self.budget)).try_collect()?;
        let total: u64 = capacities.iter().sum();
        let mut product = vec![BigUint::one()];
        for (part, capacity) in parts.iter().zip(capacities) {
            // The part must hold whatever the others cannot.
            let own = Size {
                least: size.least.saturating_sub(total - capacity),
                most: size.most.min(capacity),
            };
            let factor = self.polynomial(BoardCase::new(&part.problem, own));
            let terms = (product.len() + factor.len()).min(size.most.min(total) as usize + 1);
            let mut next = vec![BigUint::ZERO; terms];
            for (i, a) in product.iter().enumerate().filter(|(_, a)| !a.is_zero()) {
                // After a stop the product is still a lower bound, if it is quick to finish.
                if next.len() > QUICK_TERMS || parts.len() > QUICK_TERMS {
                    self.budget.check()?;
                }
                next.iter_mut().skip(i).zip(&factor).for_each(|(term, b)| *term += a * b);
            }
            product = next;
        }
        Ok(product)
    }

    /// Counts each size of a case, and leaves 0 for the sizes below.
    fn polynomial(&mut self, case: BoardCase) -> Polynomial {
        if self.cut_short.is_some() || case.size.least > case.size.most {
            return Polynomial::new();
        }
        let at_once =
            |method: &dyn Method, run: &mut Run| method.count_by_size(case, run).transpose();
        let attempt = match self.settled_engine(Case::Board(case), Task::Count) {
            Some(engine) => self.attempt(engine, None, Aid::None, at_once),
            None if case.problem.board().site_count() <= FEW_SITES => {
                self.attempt(Engine::Sweep, None, Aid::None, at_once)
            }
            None => Contest::open(self, Case::Board(case), Task::Count).sweep_or_search(at_once),
        };
        let engine = attempt.engine;
        if let Some(counts) = self.accept(Case::Board(case), attempt).0.transpose() {
            return counts.map_err(|halt| self.cut_short = Some(halt)).unwrap_or_default();
        }
        let placed = case.problem.board().count(Cell::Placed);
        // Taking a non-attacking piece away leaves a placement, so those sizes have no gaps.
        let is_gapless =
            case.problem.rule() == Rule::Nonattacking && case.symmetry == Symmetry::IDENTITY;
        let mut counts = Polynomial::new();
        for pieces in case.size.least.max(placed)..=case.size.most {
            let case = Case::Board(BoardCase { size: Size::exactly(pieces), ..case });
            let (ending, count) =
                self.accept(case, self.attempt_search(engine, case, Task::Count, Aid::None));
            self.cut_short = ending.err();
            let is_last = self.cut_short.is_some() || is_gapless && count.is_zero();
            counts.resize(pieces as usize, BigUint::ZERO);
            counts.push(count);
            if is_last {
                break;
            }
        }
        counts
    }

    fn count_case(&mut self, case: Case) -> BigUint {
        if self.cut_short.is_some() {
            return BigUint::ZERO;
        }
        let (ending, count) = self.search(case, Task::Count);
        self.cut_short = ending.err();
        count
    }
}
