//! Counting without listing, by frontier dynamic programming.
//!
//! The squares (or items) are decided one by one. All that the future needs to know of the past is
//! a *state*: which undecided squares are ruled out already, or which open items are used. Partial
//! solutions with one state are merged and only counted, so the work grows with the number of
//! states and not with the answer.
//!
//! `graph` and `matrix` turn a problem into decisions in a good order, `plan` gives their flags
//! places in a key, `frontier` moves the keys along, and `counts` and `best` carry their values.

mod best;
mod counts;
mod frontier;
mod graph;
mod key;
mod matrix;
mod order;
mod plan;
mod states;

use num_bigint::BigUint;

use self::plan::{Decisions, Plan};
use super::{Method, Misfit, Run, Task};
use crate::{
    budget::{Budget, Flow},
    case::{BoardCase, Case, Size},
    encode::BoardCover,
    index::Lists,
    problem::{Placement, Problem, Rule, Square},
};

const SECONDS_A_STATE: f64 = 20e-9;
const SECONDS_A_TERM: f64 = 4e-9;

pub(super) struct Sweep;

impl Method for Sweep {
    fn fits(&self, _: Case, task: Task) -> Result<(), Misfit> {
        match task {
            Task::Count | Task::Max | Task::Min => Ok(()),
            Task::List | Task::FindOne => {
                Err("gives counts and optima, and does not list solutions")
            }
        }
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let Prepared { decisions, size, .. } = start(case, run)?;
        let counts = count(&decisions, size, size != Size::ANY, run)?;
        run.tally.solutions += counts.iter().sum::<BigUint>();
        Ok(())
    }

    fn count_by_size(&self, case: BoardCase, run: &mut Run) -> Option<Flow<Vec<BigUint>>> {
        let prepared = start(Case::Board(case), run);
        Some(prepared.and_then(|it| count(&it.decisions, it.size, true, run)))
    }

    fn optimum(
        &self,
        problem: &Problem,
        task: Task,
        run: &mut Run,
    ) -> Option<Flow<Option<Placement>>> {
        let find = |run: &mut Run| {
            let prepared = start(Case::Board(BoardCase::new(problem, Size::ANY)), run)?;
            let mut best = best::Best::new(task == Task::Max);
            let plan = Plan::compile(&prepared.decisions, run.budget)?;
            let choices = frontier::sweep(&plan, &mut best, run)?.then(|| best.choices(&plan));
            Ok(choices
                .map(|choices| choices.flat_map(|it| prepared.squares.get(it)).copied().collect()))
        };
        Some(find(run))
    }
}

/// A case as decisions.
struct Prepared {
    decisions: Decisions,
    /// The total weight that a solution's moves must have.
    size: Size,
    /// For a board, the squares of each choice.
    squares: Lists<Square>,
}

/// Prepares a case, and gives a referee the chance to call off a hopeless one.
fn start(case: Case, run: &Run) -> Flow<Prepared> {
    let prepared = prepare(case, run.budget)?;
    run.aid.expect(prepared.decisions.states.fewest * SECONDS_A_STATE)?;
    Ok(prepared)
}

fn prepare(case: Case, budget: &Budget) -> Flow<Prepared> {
    Ok(match case {
        Case::Board(case) if case.problem.rule() == Rule::Nonattacking => {
            let (decisions, squares) = graph::decisions(case, budget)?;
            Prepared { decisions, size: case.size, squares }
        }
        Case::Board(case) => {
            // Weights take care of the number of pieces, so one matrix does for every size.
            let matrix = BoardCover::of(BoardCase { size: Size::ANY, ..case }, budget)?;
            let decisions =
                matrix::decisions(&matrix.cover, |option| matrix.squares[option].len(), budget)?.0;
            Prepared { decisions, size: case.size, squares: matrix.squares }
        }
        Case::Cover(cover) => {
            let (decisions, size) = matrix::decisions(cover, |_| 1, budget)?;
            Prepared { decisions, size, squares: Lists::default() }
        }
    })
}

/// The solutions of each size within `size`, and 0 for those below; or only their total.
fn count(decisions: &Decisions, size: Size, by_size: bool, run: &mut Run) -> Flow<Vec<BigUint>> {
    let most = size.most.min(decisions.most_weight());
    if size.least > most {
        return Ok(Vec::new());
    }
    let mut counts = counts::Counts::new(by_size.then_some(most as usize));
    let is_alive = frontier::sweep(&Plan::compile(decisions, run.budget)?, &mut counts, run)?;
    let mut counts = if is_alive { counts.into_first() } else { Vec::new() };
    counts.iter_mut().take(size.least as usize).for_each(|count| *count = BigUint::ZERO);
    Ok(counts)
}

/// A guess at a sweep's cost.
pub(crate) struct Forecast {
    pub seconds: f64,
    pub bytes: f64,
}

/// `None` if the case is too large to plan.
pub(crate) fn forecast(case: Case, budget: &Budget) -> Option<Forecast> {
    let Prepared { decisions, size, .. } = prepare(case, budget).ok()?;
    Plan::compile(&decisions, budget).ok()?;
    let terms =
        if size == Size::ANY { 1.0 } else { size.most.min(decisions.most_weight()) as f64 + 1.0 };
    Some(Forecast {
        seconds: decisions.states.total * (SECONDS_A_STATE + terms * SECONDS_A_TERM),
        bytes: decisions.states.peak * (64.0 + 32.0 * terms),
    })
}

/// The order in which a sweep makes its choices.
#[derive(Default)]
pub(crate) struct Order {
    /// Each is the number of an option, or the reading position of an orbit's first square.
    pub choices: Vec<usize>,
    /// Its widest frontier is very unlikely to have fewer states.
    pub fewest_states: f64,
}

pub(crate) fn order(case: Case, budget: &Budget) -> Flow<Order> {
    let Prepared { decisions, squares, .. } = prepare(case, budget)?;
    let number = |choice: usize| match case {
        Case::Board(case) => {
            squares.get(choice).iter().map(|&it| case.problem.board().index(it)).min()
        }
        Case::Cover(_) => Some(choice),
    };
    Ok(Order {
        choices: decisions
            .decisions
            .iter()
            .flatten()
            .filter_map(|it| number(it.choice?.0))
            .collect(),
        fewest_states: decisions.states.fewest / decisions.decisions.len().max(1) as f64,
    })
}
