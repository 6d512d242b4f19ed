//! Vectorised backtracking for n queens on an n by n board, with holes and placed queens.
//!
//! A unit places the queens of the four border lines. The board's symmetries map such borders to
//! each other, so one of each orbit is searched, and weighted by the orbit's size. `batches` then
//! fills the other rows. None of this is shared with `join`, so the two check each other.

mod batches;
mod borders;

use std::time::{Duration, Instant};

use num_bigint::BigUint;

pub(crate) use self::borders::{Border, borders};
use self::{batches::Batches, borders::allowed_columns};
use super::{Method, Misfit, Run, Task, cpu::with_best_isa, fit};
use crate::{budget::Flow, case::Case, problem::Problem};

pub(super) struct Simd;

impl Method for Simd {
    fn fits(&self, case: Case, task: Task) -> Result<(), Misfit> {
        fit::counting_n_queens(case, task).map(drop)
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let problem = fit::board_of(case).problem;
        let allowed = allowed_columns(problem.board());
        let borders = borders(problem);
        let (threads, stress) = (run.budget.threads, run.settings.stress);
        let threads = if allowed.len() < 11 && !stress { 1 } else { threads };
        with_best_isa!(run.settings, |isa| run.spread(threads, |worker| {
            let mut batches = Batches::new(isa, allowed.len(), worker.signal);
            for border in &borders {
                if worker.takes_next_ticket()? {
                    let (columns, rows) = border.rest(&allowed);
                    let (count, ending) = batches.count(columns, &rows);
                    worker.count_many(&(BigUint::from(count) * border.weight));
                    ending?;
                    worker.advance(1.0 / borders.len() as f64);
                }
            }
            Ok(())
        }))
    }

    fn splits(&self) -> bool {
        false
    }

    fn uses_symmetry(&self) -> bool {
        true
    }
}

/// Counts some numbered groups of a problem's borders, and reports each with its time.
pub(crate) fn count_groups<'a>(
    problem: &Problem,
    groups: usize,
    borders: &(dyn Fn(usize) -> Vec<&'a Border> + Sync),
    report: &(dyn Fn(usize, BigUint, Duration) -> Flow + Sync),
    run: &mut Run,
) -> Flow {
    let (allowed, threads) = (allowed_columns(problem.board()), run.budget.threads);
    with_best_isa!(run.settings, |isa| run.spread(threads, |worker| {
        let mut batches = Batches::new(isa, allowed.len(), worker.signal);
        for group in 0..groups {
            if worker.takes_next_ticket()? {
                let (started, mut total) = (Instant::now(), BigUint::ZERO);
                for border in borders(group) {
                    let (columns, rows) = border.rest(&allowed);
                    let (count, ending) = batches.count(columns, &rows);
                    total += ending.map(|()| BigUint::from(count) * border.weight)?;
                }
                report(group, total, started.elapsed())?;
            }
        }
        Ok(())
    }))
}
