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
use super::{Cost, Method, Misfit, Run, Settings, Task, tuning};
use crate::{
    budget::{Budget, Flow},
    cover::OptionId,
    encode::Matrix,
    index::Lists,
    limits,
    model::{Case, Choice, Goal, Lowering, Size, Solution},
};

pub(super) struct Sweep;

impl Method for Sweep {
    fn fits(&self, _: Case, task: Task) -> Result<(), Misfit> {
        match task {
            Task::Count | Task::BySize | Task::Optimum(_) => Ok(()),
            Task::List | Task::FindOne => {
                Err("gives counts and optima, and does not list solutions")
            }
        }
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let Prepared { decisions, size, .. } = prepare(case, true, run.budget)?;
        let counts = count(&decisions, size, size != Size::ANY, run)?;
        run.tally.solutions += counts.iter().sum::<BigUint>();
        Ok(())
    }

    fn count_by_size(&self, case: Case, run: &mut Run) -> Option<Flow<Vec<BigUint>>> {
        Some(
            prepare(case, true, run.budget).and_then(|it| count(&it.decisions, it.size, true, run)),
        )
    }

    fn optimum(&self, case: Case, goal: Goal, run: &mut Run) -> Option<Flow<Option<Solution>>> {
        let find = |run: &mut Run| {
            let Prepared { decisions, choices, .. } = prepare(case, false, run.budget)?;
            let (plan, mut best) =
                (Plan::compile(&decisions, run.budget)?, best::Best::new(goal == Goal::Max));
            let taken = frontier::sweep(&plan, &mut best, run)?.then(|| best.choices(&plan));
            Ok(taken.map(|taken| taken.flat_map(|it| choices.get(it)).copied().collect()))
        };
        Some(find(run))
    }

    fn lowering(&self, case: Case) -> Option<Lowering> {
        Some(if case.problem.has_only_conflicts() { Lowering::Conflicts } else { Lowering::Matrix })
    }

    fn cost(&self, case: Case, _: Task, _: &Budget, _: &Settings) -> Option<Cost> {
        let extent = case.problem.extent();
        let (entries, a_choice) = match case.problem.has_only_conflicts() {
            true => (extent.pairs, tuning::SECONDS_TO_PLAN_A_CHOICE),
            false => (extent.members, tuning::SECONDS_TO_PLAN_AN_OPTION),
        };
        // The greedy order, which takes longest, is tried only for the first few thousand choices.
        let greedy = 2.0 * tuning::SECONDS_TO_PLAN_A_CHOICE * extent.choices.min(3000.0);
        let setup = greedy + a_choice * extent.choices + 2.0 * tuning::SECONDS_A_MEMBER * entries;
        let cost = Cost { grows: true, ..Cost::new(setup, tuning::SWEEP_SHARE) };
        (entries <= limits::ENTRIES.most as f64).then_some(cost)
    }

    fn forecast(&self, case: Case, budget: &Budget) -> f64 {
        let seconds = |Prepared { decisions, size, .. }| -> Flow<f64> {
            Plan::compile(&decisions, budget)?;
            let terms =
                if size == Size::ANY { 1 } else { size.most.min(decisions.most_weight()) + 1 };
            let a_state = tuning::SECONDS_A_STATE + 4.0 * tuning::SECONDS_A_TERM * terms as f64;
            Ok(decisions.states.total * a_state)
        };
        prepare(case, true, budget).and_then(seconds).unwrap_or(f64::INFINITY)
    }
}

/// A case as decisions.
struct Prepared {
    decisions: Decisions,
    /// The total weight that a solution's moves must have.
    size: Size,
    /// What each move that takes something stands for.
    choices: Lists<Choice>,
}

/// Unless the caller `keeps_size`, the decisions themselves keep the problem's own bounds on it.
fn prepare(case: Case, keeps_size: bool, budget: &Budget) -> Flow<Prepared> {
    if case.problem.has_only_conflicts() {
        let (decisions, choices) = graph::decisions(case, budget)?;
        return Ok(Prepared { decisions, size: case.size, choices });
    }
    // Weights take care of the size, so one matrix does for all.
    let matrix = Matrix::of(case.with_size(Size::ANY), budget)?;
    let choices: Lists<Choice> =
        (0..matrix.cover.option_count()).map(|it| matrix.choices_of(OptionId::new(it))).collect();
    let (decisions, size) =
        matrix::decisions(&matrix.cover, |it| choices[it].len(), keeps_size, budget)?;
    Ok(Prepared { decisions, size: size.within(case.size), choices })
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

/// The order in which a sweep makes its choices.
#[derive(Default)]
pub(crate) struct Order {
    /// An orbit goes by its first member.
    pub choices: Vec<Choice>,
    /// Its widest frontier is very unlikely to have fewer states.
    pub fewest_states: f64,
}

pub(crate) fn order(case: Case, budget: &Budget) -> Flow<Order> {
    let Prepared { decisions, choices, .. } = prepare(case, true, budget)?;
    let moves = decisions.decisions.iter().flatten();
    Ok(Order {
        choices: moves.filter_map(|it| choices.get(it.choice?.0).iter().min()).copied().collect(),
        fewest_states: decisions.states.fewest / decisions.decisions.len().max(1) as f64,
    })
}
