//! Counting and listing with a SAT solver, by blocking clauses.
//!
//! The solver finds a model, a new clause blocks it, and so on until none is left. Those clauses
//! slow a solver down, so a formula with many models is split into *cubes*: in each, some groups of
//! variables are fixed (two rows of queens, say), and each gets a fresh solver. The cubes partition the models, and
//! each knows which of its own were found before the split, so no model is reported twice.

mod conflicts;
mod embedded;
mod outside;

use std::io::Write;

use itertools::Itertools;
use web_time::Instant;

use self::{embedded::Embedded, outside::Outside};
use crate::{
    base::{
        budget::{Budget, Flow},
        stats::Stats,
    },
    encode::{
        Formula,
        cnf::{Cnf, CnfSize, Lit, Var},
    },
    engine::{
        Cost, Meter, Method, Properties, Reach, Run, Settings, Task,
        search::{meter::Work, tickets::Worker},
        tuning,
    },
    model::{Case, Goal, Lowering},
};

/// The formula is first split into at least this many cubes, each of which is a ticket for some thread.
const LEAST_TICKETS: usize = 64;

pub(crate) struct Sat;

/// A solver that holds a formula.
trait Backend {
    fn add_clause(&mut self, clause: &[Lit]);

    /// The value of every variable in some model, or `None` if there is no model. The work goes into `stats`.
    fn solve(&mut self, stats: &mut Stats) -> Flow<Option<Vec<bool>>>;
}

/// Says whether a formula has no model, and if so writes the proof: LRAT `with_hints`, and otherwise DRAT.
/// An outside solver writes only DRAT.
pub(crate) fn refute(
    cnf: &Cnf,
    with_hints: bool,
    settings: &Settings,
    out: &mut dyn Write,
    budget: &Budget,
) -> Flow<bool> {
    match &settings.sat_command {
        Some(command) if !with_hints => outside::refute(command, cnf, out, budget),
        _ => embedded::refute(cnf, with_hints, out, budget),
    }
}

impl Method for Sat {
    fn expected_lowering(&self, _: Case) -> Option<Lowering> {
        Some(Lowering::Formula)
    }

    /// A solver often settles conflicts where a search is lost in a barren subtree. It is slow to
    /// list many solutions, which there are if the size is easy to reach. An outside solver cannot
    /// report its work.
    fn cost(&self, case: Case, task: Task, budget: &Budget, settings: &Settings) -> Option<Cost> {
        if !task.is_search() || settings.sat_command.is_some() {
            return None;
        }
        let greedy = || case.problem.presolve().quick_solution(Goal::Max, budget).ok().flatten();
        let is_suited = case.problem.properties().suits_sat
            && (task != Task::Count
                || greedy().is_some_and(|solution| solution.size() <= case.size.least));

        // The cardinality constraint grows with the square of its bound.
        let extent = case.problem.extent();
        let bound = (if case.size.least > 0 { case.size.least } else { case.size.most }) as f64;
        let bound = if bound < extent.choices { bound } else { 0.0 };
        let setup = tuning::SECONDS_PER_SOLVER
            + tuning::SECONDS_PER_LITERAL * (extent.members + bound * bound);

        let share = if is_suited || task != Task::Count {
            tuning::SUITED_SAT_SHARE
        } else {
            tuning::SAT_SHARE
        };
        Some(Cost::new(setup, share))
    }

    /// It is slow to list, but quick to refute.
    fn reach(&self, task: Task) -> Option<Reach> {
        let quick = if matches!(task, Task::Count | Task::BySize) { 30_000 } else { 390_000 };
        Some(Reach { quick, hopeless: 10u64.pow(9) })
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        run.budget.check()?;
        let started = Instant::now();
        let formula = Formula::of(case, run.settings.recipe(), run.budget)?;
        let size = CnfSize::of(&formula.constraints, run.budget)?;
        let threads =
            run.budget.threads_within("the formula", size.bytes(), Embedded::bytes(size))?;
        let cnf = Cnf::of(&formula.constraints, run.budget)?;
        run.tally.stats.absorb(Stats { encoding_time: Some(started.elapsed()), ..size.stats() });

        if let (Some(counter), None) = (&run.settings.model_counter, &run.visitor) {
            run.tally.solutions += outside::count_models(counter, &cnf, run.budget)?;
            return Ok(());
        }

        let search = Search { formula: &formula, cnf: &cnf, settings: run.settings };
        let mut whole = Cube::default();
        let mut is_exhausted = false;
        let meter = run.meter.inspect(|meter| meter.restart());
        run.alone(|worker| {
            is_exhausted = search.enumerate(&mut whole, meter, worker)?;
            Ok(())
        })?;
        if is_exhausted {
            return Ok(());
        }

        // With many models there is no end in sight.
        if let Some(meter) = meter {
            meter.advance(Work { seconds: 0.0, finished: Work::NEXT_TO_NOTHING })?;
        }
        let mut cubes = vec![whole];
        while cubes.len() < LEAST_TICKETS && search.can_split(&cubes[0]) {
            cubes = cubes.iter().flat_map(|cube| search.split(cube)).collect();
        }
        match meter {
            // A meter belongs to the calling thread.
            Some(_) => run.alone(|worker| search.exhaust(&cubes, meter, worker)),
            None => run.deal_tickets(threads, |worker| search.exhaust(&cubes, None, worker)),
        }
    }

    fn properties(&self) -> Properties {
        Properties { takes_leaders: true, ..Properties::default() }
    }
}

/// The models in which the first few groups of inputs have given values.
#[derive(Clone, Default)]
struct Cube {
    /// For each of those groups, its true literal if it has one.
    true_lits: Vec<Option<Lit>>,
    /// The models of the cube that have been reported already, by their true inputs.
    known: Vec<Vec<Var>>,
}

struct Search<'a> {
    formula: &'a Formula,
    cnf: &'a Cnf,
    settings: &'a Settings,
}

impl Search<'_> {
    /// Reports every model of the cubes that are this worker's tickets.
    fn exhaust(&self, cubes: &[Cube], meter: Option<&Meter>, worker: &mut Worker) -> Flow {
        for cube in cubes {
            if !worker.takes_next_ticket()? {
                continue;
            }
            // Each cube has a fraction of the whole, which it divides among those that it is split into.
            let mut pending = vec![(cube.clone(), 1.0 / cubes.len() as f64)];
            while let Some((mut cube, fraction)) = pending.pop() {
                if self.enumerate(&mut cube, meter, worker)? {
                    worker.advance(fraction);
                    if let Some(meter) = meter {
                        meter.advance(Work { seconds: 0.0, finished: fraction })?;
                    }
                } else {
                    let smaller = self.split(&cube);
                    let smaller_fraction = fraction / smaller.len() as f64;
                    pending.extend(smaller.into_iter().rev().map(|cube| (cube, smaller_fraction)));
                }
            }
        }
        Ok(())
    }

    fn can_split(&self, cube: &Cube) -> bool {
        cube.true_lits.len() < self.formula.constraints.groups.len()
    }

    /// One cube for each value of the next group.
    fn split(&self, cube: &Cube) -> Vec<Cube> {
        let group = self.formula.constraints.groups.get(cube.true_lits.len());
        let true_lit_in = |model: &[Var]| {
            group.iter().copied().find(|lit| model.binary_search(&lit.var()).is_ok())
        };
        let part = |true_lit: Option<Lit>| Cube {
            true_lits: [&cube.true_lits[..], &[true_lit]].concat(),
            known: cube
                .known
                .iter()
                .filter(|model| true_lit_in(model) == true_lit)
                .cloned()
                .collect(),
        };
        group.iter().copied().map(Some).chain([None]).map(part).collect()
    }

    /// Reports new models of a cube until it should be split, and says whether they were all.
    fn enumerate(&self, cube: &mut Cube, meter: Option<&Meter>, worker: &mut Worker) -> Flow<bool> {
        let enough = self.settings.thresholds.models_per_cube;
        let should_split = |cube: &Cube| cube.known.len() >= enough && self.can_split(cube);
        if should_split(cube) {
            return Ok(false);
        }

        let constraints = &self.formula.constraints;
        let mut units = Vec::new();
        for (group, &true_lit) in constraints.groups.iter().zip(&cube.true_lits) {
            units.extend(group.iter().map(|&lit| if Some(lit) == true_lit { lit } else { !lit }));
        }
        let mut solver: Box<dyn Backend> = match &self.settings.sat_command {
            Some(command) => Box::new(Outside::new(command, self.cnf, &units, worker.signal)?),
            None => Box::new(Embedded::new(self.cnf, &units, worker.signal, meter)?),
        };
        cube.known.iter().for_each(|model| solver.add_clause(&constraints.blocking_clause(model)));

        while !should_split(cube) {
            worker.signal.check()?;
            let Some(model) = solver.solve(&mut worker.stats)? else { return Ok(true) };
            let chosen = model[..constraints.inputs]
                .iter()
                .positions(|&is_true| is_true)
                .map(Var::new)
                .collect_vec();
            worker.found(|| self.formula.solution(&chosen))?;
            solver.add_clause(&constraints.blocking_clause(&chosen));
            cube.known.push(chosen);
        }
        Ok(false)
    }
}
