//! Counts units. Each thread takes whole units, so a stop loses only those in flight.

use std::time::{Duration, Instant};

use itertools::Itertools;
use num_bigint::BigUint;

use super::{
    UnitId, dealt_to, halves,
    plan::{Plan, Scheme},
    prefix::Splitter,
};
use crate::{
    budget::{Budget, Flow, Progress},
    case::{BoardCase, Case, Solution},
    count::Count,
    engine::{
        Engine, Reliance, Reliances, Run, Task, Visitor,
        join::{self, Division, Phase},
    },
    error::Error,
    problem::Problem,
    solve::{Instance, Solver, Strategy},
};

/// A finished unit.
pub(crate) struct Done {
    pub unit: UnitId,
    /// Its solutions, each with the weight that the plan gives it.
    pub count: Count,
    pub engine: Engine,
    pub relied: Reliances,
    pub time: Duration,
}

/// Takes finished units, from any thread.
pub(crate) type Report<'a> = dyn Fn(Done) -> Flow + Sync + 'a;

/// Counts some of a plan's units, which are in order, by the solver's engine.
pub(crate) fn count(
    plan: &Plan,
    units: &[UnitId],
    solver: &Solver,
    budget: &Budget,
    report: &Report,
) -> Flow {
    let report = |mut done: Done| {
        done.relied.extend(plan.relied_for(done.unit));
        report(done).inspect(|()| budget.progress.advance(1.0 / units.len() as f64))
    };
    let crew = Crew { solver, budget, report: &report };
    let (split, symmetric) =
        units.split_at(units.partition_point(|unit| unit.index() < plan.split_units));
    match (plan.scheme, plan.case()) {
        _ if split.is_empty() => {}
        (Scheme::Halves, Case::Board(case)) => {
            crew.count_halves(case.problem, plan.split_units, split)?
        }
        (_, case) => {
            let splitter = Splitter::new(case)?;
            let (leaves, _) = splitter.leaves(plan.steps, |_| false, budget)?;
            crew.share(split, |unit, strategy| {
                let own = dealt_to(unit.index(), plan.split_units, leaves.len());
                own.map(|leaf| {
                    splitter.with_case(&leaves[leaf], |case| strategy.count_exactly(case))
                })
                .sum()
            })?;
        }
    }
    let Case::Board(case) = plan.case() else { return Ok(()) };
    let term = |unit: UnitId| {
        Case::Board(BoardCase { symmetry: plan.group[unit.index() - plan.split_units + 1], ..case })
    };
    let fits = symmetric.iter().all(|&unit| solver.engine.fits(term(unit), Task::Count).is_ok());
    let general = solver.clone().engine(if fits { solver.engine } else { Engine::Auto });
    Crew { solver: &general, ..crew }
        .share(symmetric, |unit, strategy| strategy.count_exactly(term(unit)))
}

#[derive(Clone, Copy)]
struct Crew<'a> {
    solver: &'a Solver,
    budget: &'a Budget,
    report: &'a Report<'a>,
}

impl Crew<'_> {
    fn share(
        self,
        units: &[UnitId],
        count: impl Fn(UnitId, &mut Strategy) -> Flow<BigUint> + Sync,
    ) -> Flow {
        let workers = self.budget.threads.min(units.len()).max(1);
        let mut own = self.budget.clone();
        (own.threads, own.memory, own.progress) =
            (own.threads / workers, own.memory / workers as u64, Progress::default());
        Run::counting(self.budget, &self.solver.settings).spread(workers, |worker| {
            for &unit in units {
                if worker.takes_next_ticket()? {
                    let (started, mut strategy) =
                        (Instant::now(), Strategy::within(self.solver, own.clone()));
                    let count = Count(count(unit, &mut strategy)?);
                    (self.report)(Done {
                        unit,
                        count,
                        engine: strategy.main_engine(),
                        relied: strategy.relied,
                        time: started.elapsed(),
                    })?;
                }
            }
            Ok(())
        })
    }

    fn count_halves(self, queens: &Problem, planned: usize, units: &[UnitId]) -> Flow {
        let n = queens.board().rows() as usize;
        let phases = halves::phases(n, planned);
        if phases.last().is_none_or(|(_, range)| range.end != planned) {
            return Err(Error::input(
                "the plan has too few units for its scheme; plan the job again",
            )
            .into());
        }
        for (phase, range) in phases {
            let own =
                units.iter().copied().filter(|unit| range.contains(&unit.index())).collect_vec();
            if own.is_empty() {
                continue;
            }
            let all = phase.divisions().collect_vec();
            let leaves = |unit: UnitId| halves::leaves_of(unit.index(), &range, &all);
            if matches!(self.solver.engine, Engine::Auto | Engine::Join) {
                let report = |at: usize, count: u128, time| {
                    (self.report)(Done {
                        unit: own[at],
                        count: Count(count.into()),
                        engine: Engine::Join,
                        relied: [Reliance::Search(Engine::Join)].into_iter().collect(),
                        time,
                    })
                };
                let mut run = Run::counting(self.budget, &self.solver.settings);
                join::count_batches(phase, own.len(), &|at| leaves(own[at]), &report, &mut run)?;
            } else {
                self.share(&own, |unit, strategy| {
                    leaves(unit).into_iter().map(|it| recount(queens, phase, it, strategy)).sum()
                })?;
            }
        }
        Ok(())
    }
}

/// Counts one of the join's leaves by another engine.
fn recount(
    queens: &Problem,
    phase: Phase,
    division: Division,
    strategy: &mut Strategy,
) -> Flow<BigUint> {
    let problem = halves::as_problem(queens, phase, division)?;
    let case = Instance::Board(&problem).rough_case();
    if division.rank.is_none() {
        return Ok(strategy.count_exactly(case)? * division.weight);
    }
    // The weight of a solution depends on where its queens are, so each must be seen.
    let mut total = 0u128;
    let weigh: &mut Visitor = &mut |solution: Solution| {
        total += u128::from(phase.weight_of(division, &solution.into_placement()));
        Ok(())
    };
    strategy.list_case(case, weigh)?;
    Ok(total.into())
}
