//! Recounts finished units, by engines that have as little as possible in common with the first.

use std::{collections::BTreeMap, sync::Mutex};

use itertools::Itertools;
use web_time::{Duration, Instant};

use super::{
    UnitId,
    ledger::Ledger,
    plan::Plan,
    stored::Scheme,
    work::{self, CountedUnit},
};
use crate::{
    base::{
        budget::{Flow, Halt},
        error::Error,
    },
    engine::{Engine, Reliances, Task},
    solve::Solver,
};

/// A more independent engine may take this many times as long as the quick one, or a second.
const PATIENCE: u32 = 10;

pub(crate) struct Audit<'a> {
    pub plan: &'a Plan,
    pub ledger: &'a Ledger,
    /// For each unit, the recount that disagrees, or else the most independent one.
    pub recounts: BTreeMap<UnitId, CountedUnit>,
}

impl Audit<'_> {
    /// Recounts by the solver's engine. Under `auto` the quickest other engine goes first, and those that have less in
    /// common with the record then get a turn, which the verdict does not wait for.
    pub fn run(&mut self, units: &[UnitId], solver: &Solver) -> Flow {
        let started = Instant::now();
        let solver = solver.clone().with_one_deadline();
        let engines =
            if solver.engine == Engine::Auto { self.auditors() } else { vec![solver.engine] };

        let recorded = |unit: &UnitId| &self.ledger.done[unit].record.engine;
        let first_other =
            |unit: &UnitId| engines.iter().copied().find(|engine| engine.name() != recorded(unit));
        for (engine, units) in units.iter().copied().sorted().into_group_map_by(first_other) {
            let mut auditor = solver.clone().engine(engine.unwrap_or(solver.engine));
            // With no other engine to go to, a sweep is checked by one on another lowering.
            auditor.settings.is_second_sweep = engine.is_none();
            self.recount(&units, &auditor)?;
        }

        let allowance = (started.elapsed() * PATIENCE).max(Duration::from_secs(1));
        for engine in engines {
            let units = self.units_to_gain_from(engine);
            // A further recount may stop or be past a limit, since the unit has one already.
            if let Err(Halt::Failed(error)) =
                self.recount(&units, &solver.clone().engine(engine).time_limit(allowance))
                && !matches!(*error, Error::Limit(_))
            {
                return Err(Halt::Failed(error));
            }
        }
        Ok(())
    }

    /// The units for which this engine would have less in common with the record than their best recount has.
    fn units_to_gain_from(&self, engine: Engine) -> Vec<UnitId> {
        let of_engine = engine.expected_reliances(self.plan.case());
        let would_gain = |done: &&CountedUnit| {
            let mut expected = of_engine.clone();
            expected.extend(self.plan.relied_for(done.unit));
            self.relied(done.unit).overlap(&expected).rank() < self.shared(done).rank()
        };
        self.recounts.values().filter(would_gain).map(|done| done.unit).collect()
    }

    /// What a recount has in common with the record.
    pub fn shared(&self, done: &CountedUnit) -> Reliances {
        self.relied(done.unit).overlap(&done.relied)
    }

    pub fn agrees(&self, done: &CountedUnit) -> bool {
        self.ledger.done[&done.unit].count == done.count
    }

    /// What the record of a unit relied on. An old one names only its engine.
    fn relied(&self, unit: UnitId) -> Reliances {
        let record = &self.ledger.done[&unit].record;
        let mut relied = Reliances::named(&record.relied);
        if let Ok(engine) = record.engine.parse::<Engine>() {
            relied.extend(engine.expected_reliances(self.plan.case()));
        }
        relied.extend(self.plan.relied_for(unit));
        relied
    }

    /// The engines that can recount a unit, the quickest first.
    fn auditors(&self) -> Vec<Engine> {
        if self.plan.scheme == Scheme::Residues {
            // A search would have to list the solutions, and there are far too many.
            return vec![Engine::Sweep];
        }
        let suits_simd = matches!(self.plan.scheme, Scheme::Prefix | Scheme::Borders)
            && self.plan.divisor() == 1;
        let general = [Engine::Bitset, Engine::Dlx, Engine::Backtrack, Engine::Sweep, Engine::Sat];
        let engines = suits_simd.then_some(Engine::Simd).into_iter().chain(general);
        // These schemes weigh each solution, so the solutions must be listed.
        let task = if matches!(self.plan.scheme, Scheme::Halves | Scheme::Lines) {
            Task::List
        } else {
            Task::Count
        };
        engines.filter(|engine| engine.fits(self.plan.case(), task).is_ok()).collect()
    }

    /// Counts some units again. Those that finish are kept, even if the run stops.
    fn recount(&mut self, units: &[UnitId], solver: &Solver) -> Flow {
        let finished = Mutex::new(Vec::new());
        let keep = |done| {
            finished.lock().expect("nothing panics with the lock").push(done);
            Ok(())
        };
        let ending = work::count(self.plan, units, solver, &solver.budget(), &keep);

        for done in finished.into_inner().expect("nothing panics with the lock") {
            // The lower rank is kept: a disagreement, and then the least overlap.
            let rank = |done: &CountedUnit| (self.agrees(done), self.shared(done).rank());
            if self.recounts.get(&done.unit).is_none_or(|known| rank(&done) < rank(known)) {
                self.recounts.insert(done.unit, done);
            }
        }
        ending
    }
}
