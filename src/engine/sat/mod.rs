//! Counting and listing with a SAT solver.
//!
//! The solver finds a model, a new clause blocks it, and so on until none is left. Those clauses
//! slow a solver down, so a formula with many models is split into *cubes*: in each, some groups of
//! variables are fixed (two rows of queens, say), and each gets a fresh solver.

mod embedded;
mod outside;
mod process;

use std::time::Instant;

use itertools::Itertools;

pub(crate) use self::embedded::refute;
pub use self::process::SatCommand;
use self::{embedded::Embedded, outside::Outside};
use super::{Aid, Method, Misfit, Run, Settings, Task, pool::Worker};
use crate::{
    budget::Flow,
    case::Case,
    cnf::{Cnf, CnfSize, Lit, Var},
    encode::Formula,
    stats::Stats,
};

/// A cube with this many models is split.
const MODELS_A_CUBE: usize = 100;
/// The formula is first split into at least this many cubes, which threads share.
const SHARED_CUBES: usize = 64;

pub(super) struct Sat;

/// A solver that holds a formula.
trait Backend {
    fn add_clause(&mut self, clause: &[Lit]);

    /// The value of every variable in some model, or `None` if there is no model.
    fn solve(&mut self) -> Flow<Option<Vec<bool>>>;
}

impl Method for Sat {
    fn fits(&self, _: Case, _: Task) -> Result<(), Misfit> {
        Ok(())
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        run.budget.check()?;
        let started = Instant::now();
        let formula = Formula::of(case, run.budget)?;
        let size = CnfSize::of(&formula.constraints, run.settings.amo, run.budget)?;
        let threads =
            run.budget.threads_within("the formula", size.bytes(), Embedded::bytes(size))?;
        let cnf = Cnf::of(&formula.constraints, run.settings.amo, run.budget)?;
        run.tally.stats.absorb(Stats { encoding_time: Some(started.elapsed()), ..size.stats() });

        if let (Some(counter), None) = (&run.settings.model_counter, &run.visitor) {
            run.tally.solutions += outside::count_models(counter, &cnf, run.budget)?;
            return Ok(());
        }
        let search = Search { formula: &formula, cnf: &cnf, settings: run.settings };
        let mut whole = Cube::default();
        let (mut is_exhausted, aid) = (false, run.aid);
        run.alone(|worker| {
            search.enumerate(&mut whole, aid, worker).map(|done| is_exhausted = done)
        })?;
        if is_exhausted {
            return Ok(());
        }
        // With many models there is no end in sight.
        aid.expect(f64::INFINITY)?;
        let mut cubes = vec![whole];
        while cubes.len() < SHARED_CUBES && search.can_split(&cubes[0]) {
            cubes = cubes.iter().flat_map(|cube| search.split(cube)).collect();
        }
        run.spread(threads, |worker| {
            for cube in &cubes {
                if worker.takes_next_ticket()? {
                    search.exhaust(cube.clone(), worker)?;
                    worker.advance(1.0 / cubes.len() as f64);
                }
            }
            Ok(())
        })
    }
}

/// The models in which the first few groups of inputs have given values.
#[derive(Clone, Default)]
struct Cube {
    /// For each of those groups, its true literal if it has one.
    choices: Vec<Option<Lit>>,
    /// The models of the cube that have been reported already, by their true inputs.
    known: Vec<Vec<Var>>,
}

struct Search<'a> {
    formula: &'a Formula,
    cnf: &'a Cnf,
    settings: &'a Settings,
}

impl Search<'_> {
    fn exhaust(&self, cube: Cube, worker: &mut Worker) -> Flow {
        let mut pending = vec![cube];
        while let Some(mut cube) = pending.pop() {
            if !self.enumerate(&mut cube, Aid::None, worker)? {
                pending.extend(self.split(&cube).into_iter().rev());
            }
        }
        Ok(())
    }

    fn can_split(&self, cube: &Cube) -> bool {
        cube.choices.len() < self.formula.constraints.groups.len()
    }

    /// One cube for each value of the next group.
    fn split(&self, cube: &Cube) -> Vec<Cube> {
        let group = self.formula.constraints.groups.get(cube.choices.len());
        let choice_in =
            |model: &[Var]| group.iter().copied().find(|it| model.binary_search(&it.var()).is_ok());
        let part = |choice: Option<Lit>| Cube {
            choices: [&cube.choices[..], &[choice]].concat(),
            known: cube.known.iter().filter(|model| choice_in(model) == choice).cloned().collect(),
        };
        group.iter().copied().map(Some).chain([None]).map(part).collect()
    }

    /// Reports new models of a cube until it should be split, and says whether they were all.
    fn enumerate(&self, cube: &mut Cube, aid: Aid, worker: &mut Worker) -> Flow<bool> {
        let enough = if self.settings.stress { 2 } else { MODELS_A_CUBE };
        let should_split = |cube: &Cube| cube.known.len() >= enough && self.can_split(cube);
        if should_split(cube) {
            return Ok(false);
        }
        let constraints = &self.formula.constraints;
        let mut units = Vec::new();
        for (group, &choice) in constraints.groups.iter().zip(&cube.choices) {
            units.extend(group.iter().map(|&lit| if Some(lit) == choice { lit } else { !lit }));
        }
        let mut solver: Box<dyn Backend> = match &self.settings.sat_command {
            Some(command) => Box::new(Outside::new(command, self.cnf, &units, worker.signal)?),
            None => Box::new(Embedded::new(self.cnf, &units, worker.signal, aid)?),
        };
        cube.known.iter().for_each(|model| solver.add_clause(&constraints.blocking_clause(model)));
        while !should_split(cube) {
            worker.signal.check()?;
            let Some(model) = solver.solve()? else { return Ok(true) };
            let chosen =
                model[..constraints.inputs].iter().positions(|&it| it).map(Var::new).collect_vec();
            worker.found(|| self.formula.inputs.solution(&chosen))?;
            solver.add_clause(&constraints.blocking_clause(&chosen));
            cube.known.push(chosen);
        }
        Ok(false)
    }
}
