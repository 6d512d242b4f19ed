//! Counts the units that no journal has yet, and records them.

use super::{UnitId, journal::Writer, plan::Plan, stored, work};
use crate::{
    budget::Flow,
    engine::Engine,
    solve::{Goal, Solver, Strategy},
};

/// The `units` are in order. The plan's engine counts them, unless the solver names another.
pub(crate) fn run(plan: &Plan, units: &[UnitId], solver: &Solver) -> Flow {
    let engine = if solver.engine == Engine::Auto { plan.engine } else { solver.engine };
    let (solver, budget) = (solver.clone().engine(engine), solver.budget());

    // Nothing in format 1 vouches for an optimum. No job ends without its first unit, so whoever
    // counts that one checks it.
    if let Some(problem) = plan.instance().problem()
        && let Some(goal) = Goal::of(problem.pieces())
        && plan.format == 1
        && units.first() == Some(&UnitId::new(0))
    {
        let best = Strategy::within(&solver.clone().engine(Engine::Auto), budget.clone())
            .optimum(problem, goal)?;
        if best.map(|best| best.pieces()) != plan.size {
            return Err(stored::disagreeing("size", "`pieces`").into());
        }
    }

    let writer = Writer::new(plan);
    let ending = work::count(plan, units, &solver, &budget, &|done| Ok(writer.append(&done)?));
    writer.close()?;
    ending
}
