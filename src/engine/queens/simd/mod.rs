//! Vectorised backtracking for n queens on an n by n board, with holes and placed queens.
//!
//! The queens of the four border lines are placed first. The board's symmetries map such
//! `borders` to each other, so one of each orbit is searched, and weighted by the orbit's size. `batches` then
//! fills the other rows. None of this code is shared with `join`, so the two check each other.

mod batches;
mod borders;

use num_bigint::BigUint;
use web_time::{Duration, Instant};

pub(crate) use self::borders::{Border, borders};
use self::{batches::Batches, borders::allowed_columns};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Engine, Method, Misfit, Properties, Reach, Run, Settings, Task,
        search::{cpu::with_widest_isa, fit},
    },
    model::Case,
    problem::board::{Cell, Problem},
};

pub(crate) struct Simd;

/// The case's board, with what the case takes as placed queens and what it refuses as holes. There is
/// none if it refuses a placed queen.
fn marked(case: Case) -> Option<Problem> {
    let problem = fit::board_of(case);
    let mut board = problem.board().clone();
    for (choices, cell) in [(case.taken, Cell::Placed), (case.refused, Cell::Hole)] {
        for square in choices.iter().map(|&choice| problem.board().square_of(choice)) {
            if cell == Cell::Hole && board.cell(square) == Cell::Placed {
                return None;
            }
            board.set(square, cell).expect("the board is small, and has that square");
        }
    }
    Some(problem.on(board))
}

impl Method for Simd {
    fn fits(&self, case: Case, task: Task, _: &Budget) -> Result<(), Misfit> {
        fit::counting_n_queens(case, task, true)
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let Some(problem) = marked(case) else { return Ok(()) };
        let allowed = allowed_columns(problem.board());
        let borders = borders(&problem);
        let is_small = allowed.len() < run.settings.thresholds.simd_rows_for_threads;
        let threads = if is_small { 1 } else { run.budget.threads };
        with_widest_isa!(run.settings.cpu, |isa| run.deal_tickets(threads, |worker| {
            let mut batches = Batches::new(isa, allowed.len(), worker.signal);
            for border in &borders {
                if worker.takes_next_ticket()? {
                    let (columns, rows) = border.rest(&allowed);
                    let (count, ending) = batches.count(columns, &rows);
                    // What a stopped search has found still counts towards a lower bound.
                    worker.count_many(&(BigUint::from(count) * border.weight));
                    ending?;
                    worker.advance(1.0 / borders.len() as f64);
                }
            }
            Ok(())
        }))
    }

    /// Taking the rows in order is a poor plan once many squares are gone.
    fn is_clear_choice(&self, case: Case, _: Task, _: &Budget, _: &Settings) -> bool {
        marked(case).is_none_or(|Problem { board, .. }| {
            let taken_by_queens = 2 * u64::from(board.rows()) * board.count(Cell::Placed);
            let gone = board.count(Cell::Hole) + taken_by_queens;
            4 * gone <= board.area()
        })
    }

    fn reach(&self, _: Task) -> Option<Reach> {
        Some(Reach { quick: 100_000_000, hopeless: u64::MAX })
    }

    fn properties(&self) -> Properties {
        Properties {
            gains_from_parts: false,
            uses_symmetry: true,
            // `simd` and `join` check each other, so their fallbacks share no encoder either.
            fallback: Engine::Backtrack,
            ..Properties::default()
        }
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
    let allowed = allowed_columns(problem.board());
    let threads = run.budget.threads;
    with_widest_isa!(run.settings.cpu, |isa| run.deal_tickets(threads, |worker| {
        let mut batches = Batches::new(isa, allowed.len(), worker.signal);
        for group in 0..groups {
            if worker.takes_next_ticket()? {
                let started = Instant::now();
                let mut total = BigUint::ZERO;
                for border in borders(group) {
                    let (columns, rows) = border.rest(&allowed);
                    let (count, ending) = batches.count(columns, &rows);
                    ending?;
                    total += BigUint::from(count) * border.weight;
                }
                report(group, total, started.elapsed())?;
            }
        }
        Ok(())
    }))
}
