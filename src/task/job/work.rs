//! Counts units. Each thread takes whole units, so a stop loses only those in flight.

use std::{ops::Range, sync::Mutex};

use itertools::Itertools;
use num_bigint::BigUint;
use web_time::{Duration, Instant};

use super::{UnitId, dealt_to, halves, lines, plan::Plan, prefix::Splitter, stored::Scheme, trees};
use crate::{
    base::{
        budget::{Budget, Flow, Halt, Progress},
        count::Count,
        error::Error,
        primes::Congruence,
    },
    engine::{
        Engine, Reliance, Reliances, Run, Task, Visitor,
        queens::{
            join::{self, Division, Phase},
            simd::{self, Border},
        },
    },
    model::{Case, Size, Solution},
    problem::board::{Placement, Problem},
    solve::{Solver, Strategy},
};

/// A finished unit.
pub(crate) struct CountedUnit {
    pub unit: UnitId,
    /// Its solutions, each with the weight that the plan gives it.
    pub count: Count,
    pub engine: Engine,
    pub relied: Reliances,
    pub time: Duration,
}

/// Takes finished units, from any thread.
pub(crate) type Report<'a> = dyn Fn(CountedUnit) -> Flow + Sync + 'a;

/// Counts some of a plan's units, which are in order, by the solver's engine.
pub(crate) fn count(
    plan: &Plan,
    units: &[UnitId],
    solver: &Solver,
    budget: &Budget,
    report: &Report,
) -> Flow {
    let report = |mut done: CountedUnit| {
        done.relied.extend(plan.relied_for(done.unit));
        report(done).inspect(|()| budget.progress.advance(1.0 / units.len() as f64))
    };
    solver.engine.require(|engine| engine.fits(plan.case(), Task::Count))?;

    let counter = Counter { solver, budget, report: &report };
    let (split, symmetric) =
        units.split_at(units.partition_point(|unit| unit.index() < plan.split_units));
    let case = plan.case();
    let queens = || plan.instance().as_board_problem().expect("the scheme fits the problem");
    match plan.scheme {
        _ if split.is_empty() => {}
        Scheme::Halves => counter.count_halves(queens(), plan.split_units, split)?,
        Scheme::Borders => counter.count_borders(queens(), plan.split_units, split)?,
        Scheme::Trees => counter.count_trees(plan, split)?,
        Scheme::Residues => counter.count_residues(plan, split)?,
        Scheme::Lines => counter.count_lines(plan, split)?,
        Scheme::Prefix => counter.count_prefix(plan, split)?,
    }

    // The other terms of Burnside's lemma. A specialist may not take a symmetry, and `auto` then stands in.
    let term =
        |unit: UnitId| Case { symmetry: plan.group[unit.index() - plan.split_units + 1], ..case };
    let fits = symmetric.iter().all(|&unit| solver.engine.fits(term(unit), Task::Count).is_ok());
    let general = solver.clone().engine(if fits { solver.engine } else { Engine::Auto });
    let counter = Counter { solver: &general, ..counter };
    counter.count_each(symmetric, |unit, strategy| strategy.count_unsplit(term(unit)))
}

/// Counts units with one solver, and reports each as it finishes.
#[derive(Clone, Copy)]
struct Counter<'a> {
    solver: &'a Solver,
    budget: &'a Budget,
    report: &'a Report<'a>,
}

impl Counter<'_> {
    /// Gives each worker whole units, and an equal portion of the memory. If that is too little,
    /// half as many workers carry on.
    fn count_each(
        self,
        units: &[UnitId],
        count: impl Fn(UnitId, &mut Strategy) -> Flow<BigUint> + Sync,
    ) -> Flow {
        let mut left = units.to_vec();
        let mut workers = self.budget.threads.min(units.len()).max(1);
        loop {
            let mut per_worker = self.budget.clone();
            per_worker.threads /= workers;
            per_worker.memory /= workers as u64;
            per_worker.progress = Progress::default();

            let finished = Mutex::new(Vec::new());
            let mut run = Run::counting(self.budget, &self.solver.settings);
            let ending = run.deal_tickets(workers, |worker| {
                for &unit in &left {
                    if worker.takes_next_ticket()? {
                        (self.report)(self.count_one(unit, &count, per_worker.clone())?)?;
                        finished.lock().expect("nothing panics with the lock").push(unit);
                    }
                }
                Ok(())
            });
            if workers == 1 || !ending.as_ref().is_err_and(Halt::is_out_of_room) {
                return ending;
            }

            let finished = finished.into_inner().expect("nothing panics with the lock");
            let finished = finished.into_iter().sorted().collect_vec();
            left.retain(|unit| finished.binary_search(unit).is_err());
            workers /= 2;
        }
    }

    /// Counts a unit within a `budget`, and notes its time and what it relied on.
    fn count_one(
        self,
        unit: UnitId,
        count: impl Fn(UnitId, &mut Strategy) -> Flow<BigUint>,
        budget: Budget,
    ) -> Flow<CountedUnit> {
        let started = Instant::now();
        let mut strategy = Strategy::within(self.solver, budget);
        let count = Count(count(unit, &mut strategy)?);
        let engine = strategy.main_engine();
        let time = started.elapsed();
        Ok(CountedUnit { unit, count, engine, relied: strategy.accounts.relied, time })
    }

    /// Reports a unit that a specialist has counted in its own way.
    fn report_own(self, engine: Engine, unit: UnitId, count: BigUint, time: Duration) -> Flow {
        let relied = [Reliance::Search(engine)].into_iter().collect();
        (self.report)(CountedUnit { unit, count: Count(count), engine, relied, time })
    }

    fn count_prefix(self, plan: &Plan, units: &[UnitId]) -> Flow {
        let splitter = Splitter::new(plan.instance(), plan.case(), self.budget)?;
        let leaves = splitter.leaves(plan.steps, self.budget)?;
        self.count_each(units, |unit, strategy| {
            dealt_to(unit.index(), plan.split_units, leaves.len())
                .map(|leaf| splitter.count(&leaves[leaf], |case| strategy.count_unsplit(case)))
                .sum()
        })
    }

    fn count_trees(self, plan: &Plan, units: &[UnitId]) -> Flow {
        for (term, range) in trees::with_units(&plan.terms) {
            let own = within(units, &range);
            if own.is_empty() {
                continue;
            }
            term.with_case(plan.case(), &plan.terms, self.budget, |case, leaves| {
                let dealt =
                    |unit: UnitId| dealt_to(unit.index() - range.start, range.len(), leaves.len());

                // The engine that `auto` settles on for the whole takes every leaf.
                let engine = match self.solver.engine {
                    engine if engine.fits(case, Task::Count).is_err() => Engine::Auto,
                    _ if !leaves.is_whole() => Strategy::within(self.solver, self.budget.clone())
                        .engine_for_leaves(case)?,
                    engine => engine,
                };
                let counter = Counter { solver: &self.solver.clone().engine(engine), ..self };
                let count = |unit, strategy: &mut Strategy| {
                    let leaf = |leaf| match leaves.is_whole() {
                        true => strategy.count_term(case),
                        false => leaves.count(leaf, case, |case| strategy.count_unsplit(case)),
                    };
                    dealt(unit).map(leaf).sum()
                };

                // An empty unit must not take threads and memory from one that has work.
                let (empty, full): (Vec<_>, Vec<_>) =
                    own.iter().partition(|&&unit| dealt(unit).next().is_none());
                counter.count_each(&empty, count)?;
                counter.count_each(&full, count)
            })?;
        }
        Ok(())
    }

    /// An engine that starts with the plan's own lines goes straight to each key, and any other lists solutions.
    fn count_lines(self, plan: &Plan, units: &[UnitId]) -> Flow {
        let case = plan.case();
        let mut direct = None;
        for engine in
            Engine::real().filter(|&engine| [engine, Engine::Auto].contains(&self.solver.engine))
        {
            if engine.first_lines(case, self.budget)?.as_ref() == Some(&plan.lines) {
                direct = Some(engine);
            }
        }
        let can_list = self.solver.engine.fits(case, Task::List).is_ok();
        let lister = if can_list { self.solver.engine } else { Engine::Auto };
        let solver = &self.solver.clone().engine(direct.unwrap_or(lister));
        Counter { solver, ..self }.count_each(units, |unit, strategy| {
            let keys = lines::keys_of(unit, plan.split_units, &plan.lines, case);
            match direct {
                Some(engine) => strategy.count_keys(engine, case, &keys),
                None => keys
                    .iter()
                    .map(|&key| lines::count_by_listing(key, &plan.lines, case, strategy))
                    .sum(),
            }
        })
    }

    /// The plan was made for a sweep, so that stands for `auto`. Any other engine counts the whole, and reduces it.
    fn count_residues(self, plan: &Plan, units: &[UnitId]) -> Flow {
        let engine =
            if self.solver.engine == Engine::Auto { Engine::Sweep } else { self.solver.engine };
        let is_modular = engine.method().capabilities().modular.is_some();
        let count = |unit: UnitId, strategy: &mut Strategy| {
            let mut primes = plan.residues.primes_of(unit).peekable();
            if !is_modular && primes.peek().is_some() {
                return Ok(plan
                    .residues
                    .congruence(unit, &strategy.count_term(plan.case())?)
                    .residue);
            }
            let mut known = Congruence::any();
            for prime in primes {
                known = known
                    .and(Congruence::new(&strategy.count_modulo(plan.case(), prime)?, prime.0));
            }
            Ok(known.residue)
        };

        // An empty unit must not take threads and memory from one that has work.
        let counter = Counter { solver: &self.solver.clone().engine(engine), ..self };
        let full = units.partition_point(|&unit| plan.residues.primes_of(unit).next().is_some());
        counter.count_each(&units[full..], count)?;
        counter.count_each(&units[..full], count)
    }

    /// Counts `units` of the scheme `borders-1`, out of the `planned` number.
    fn count_borders(self, queens: &Problem, planned: usize, units: &[UnitId]) -> Flow {
        let all = simd::borders(queens);
        let leaves =
            |unit: UnitId| dealt_to(unit.index(), planned, all.len()).map(|leaf| &all[leaf]);
        if matches!(self.solver.engine, Engine::Auto | Engine::Simd) {
            let group = |index: usize| leaves(units[index]).collect();
            let report = |index: usize, count, time| {
                self.report_own(Engine::Simd, units[index], count, time)
            };
            let mut run = Run::counting(self.budget, &self.solver.settings);
            return simd::count_groups(queens, units.len(), &group, &report, &mut run);
        }
        self.count_each(units, |unit, strategy| {
            leaves(unit).map(|border| count_border(queens, border, strategy)).sum()
        })
    }

    /// Counts `units` of the scheme `halves-1`, out of the `planned` number.
    fn count_halves(self, queens: &Problem, planned: usize, units: &[UnitId]) -> Flow {
        let n = queens.board().rows() as usize;
        let phases = halves::phases(n, planned);
        if phases.last().is_none_or(|(_, range)| range.end != planned) {
            let why = "the plan has too few units for its scheme; plan the job again";
            return Err(Error::input(why).into());
        }

        for (phase, range) in phases {
            let own = within(units, &range);
            if own.is_empty() {
                continue;
            }
            let all = phase.divisions().collect_vec();
            let leaves = |unit: UnitId| halves::leaves_of(unit.index(), &range, &all);
            if matches!(self.solver.engine, Engine::Auto | Engine::Join) {
                let report = |index: usize, count: u128, time| {
                    self.report_own(Engine::Join, own[index], count.into(), time)
                };
                let mut run = Run::counting(self.budget, &self.solver.settings);
                join::count_batches(
                    phase,
                    own.len(),
                    &|index| leaves(own[index]),
                    &report,
                    &mut run,
                )?;
            } else {
                self.count_each(own, |unit, strategy| {
                    let count = |division| count_division(queens, phase, division, strategy);
                    leaves(unit).into_iter().map(count).sum()
                })?;
            }
        }
        Ok(())
    }
}

/// Those of some units, which are in order, that lie in a range.
fn within<'a>(units: &'a [UnitId], range: &Range<usize>) -> &'a [UnitId] {
    let start = units.partition_point(|unit| unit.index() < range.start);
    let end = units.partition_point(|unit| unit.index() < range.end);
    &units[start..end]
}

/// Counts one of `simd`'s leaves by another engine.
fn count_border(queens: &Problem, border: &Border, strategy: &mut Strategy) -> Flow<BigUint> {
    let board = queens.board();
    let taken = border.queens.iter().map(|&square| board.choice(square)).collect_vec();
    let case = Case::new(queens, Size::exactly(board.rows().into()));
    Ok(case.count_narrowed(&taken, &[], |leaf| strategy.count_unsplit(leaf))? * border.weight)
}

/// Counts one of the join's leaves by another engine.
fn count_division(
    queens: &Problem,
    phase: Phase,
    division: Division,
    strategy: &mut Strategy,
) -> Flow<BigUint> {
    let problem = halves::as_problem(queens, phase, division)?;
    let case = Case::asked(&problem);
    if division.rank.is_none() {
        return Ok(strategy.count_unsplit(case)? * division.weight);
    }

    // The weight of a solution depends on where its queens are, so each must be seen.
    let mut total = 0u128;
    let weigh: &mut Visitor = &mut |solution: Solution| {
        total += u128::from(phase.weight_of(division, &Placement::of(&solution, problem.board())));
        Ok(())
    };
    strategy.list_case(case, weigh)?;
    Ok(total.into())
}
