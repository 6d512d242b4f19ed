//! Which engines get a task. Each says for itself whether it is a clear choice and what it costs, so none is
//! named here.

use std::cell::Cell;

use super::Strategy;
use crate::{
    base::budget::{Flow, Halt, Progress},
    engine::{
        Cost, Engine, Meter, Report, Task,
        tuning::{self, Share},
    },
    model::Case,
};

/// An engine that did not lead in that sample is the likely one if its forecast is lower by this factor.
const GAIN_TO_OVERRULE_A_SAMPLE: f64 = 100.0;

impl Strategy<'_> {
    /// The engine for a task, unless that takes a portfolio.
    pub(super) fn settled_engine(&self, case: Case, task: Task) -> Option<Engine> {
        let is_clear_choice = |engine: &Engine| {
            engine.fits_within(case, task, &self.budget).is_ok()
                && engine.method().is_clear_choice(case, task, &self.budget, &self.solver.settings)
        };
        match self.engine {
            // The later engines are the more specialised.
            Engine::Auto => Engine::real().rev().find(is_clear_choice),
            engine if engine.fits_within(case, task, &self.budget).is_ok() => Some(engine),
            engine => match engine.properties().fallback {
                Engine::Auto => None,
                fallback => Some(fallback),
            },
        }
    }

    /// The engine for a task, if it is one that takes the problem whole rather than in parts.
    pub fn whole_problem_engine(&self, case: Case, task: Task) -> Option<Engine> {
        let engine = if self.engine == Engine::Auto {
            self.settled_engine(case, task)
        } else {
            Some(self.engine)
        };
        engine.filter(|engine| !engine.properties().gains_from_parts)
    }

    /// The entrants of the portfolio for a task.
    pub(super) fn portfolio_for(&self, case: Case, task: Task) -> Vec<(Engine, Cost)> {
        let with_cost = |engine: Engine| {
            engine.fits_within(case, task, &self.budget).ok()?;
            Some((engine, engine.method().cost(case, task, &self.budget, &self.solver.settings)?))
        };
        Engine::real()
            .filter(|engine| !self.barred.contains(engine))
            .filter_map(with_cost)
            .collect()
    }

    /// Does a task that takes most engines many searches, and some only one call. Under `auto`, those
    /// that need one call take turns with an `auto` that makes the searches, and has this `share`.
    pub(super) fn directly_or_by_searches<T: Send>(
        &mut self,
        case: Case,
        task: Task,
        share: Share,
        attempt: impl Fn(&mut Strategy) -> (Flow, T) + Sync,
    ) -> (Flow, T) {
        if self.settled_engine(case, task).is_some() {
            return attempt(self);
        }
        let by_searches = (Engine::Auto, Cost { setup: 0.0, share, grows: false });
        let direct = self.portfolio_for(case, task);
        let barred: Vec<Engine> = direct.iter().map(|&(engine, _)| engine).collect();
        self.run_portfolio([vec![by_searches], direct].concat(), &mut |_| Ok(()), &|entrant, _| {
            entrant.barred.clone_from(&barred);
            attempt(entrant)
        })
    }

    /// The engine that was asked for, or the tree search that `auto` gives the largest share.
    pub fn tree_engine(&self, case: Case) -> Engine {
        if self.engine != Engine::Auto {
            return self.engine;
        }
        let entrants = self.portfolio_for(case, Task::Count).into_iter();
        let trees = entrants.filter(|(engine, _)| engine.properties().has_tree);
        let favourite = trees.max_by(|(_, a), (_, b)| a.share.usual.total_cmp(&b.share.usual));
        let (engine, _) = favourite.expect("one takes every case");
        engine
    }

    /// The engine for the leaves of a job's tree: the one that was asked for, one that `auto` prefers to the tree
    /// searches and that can count a leaf, or else the best of those.
    pub fn engine_for_leaves(&self, case: Case) -> Flow<Engine> {
        let likely = self.likely_engine(case)?;
        Ok(if likely.is_cut_its_own_way() { likely } else { self.tree_engine(case) })
    }

    /// Counts a case on one thread for about the given `seconds`. Returns the engine that finished or
    /// has the best forecast, and the seconds that it should take in all.
    pub fn try_out(&self, engine: Engine, case: Case, seconds: f64) -> Flow<(Engine, f64)> {
        let spent = Cell::new(0.0);
        let forecast = Cell::new(None);
        let hear = |report: Report| {
            spent.set(spent.get() + report.seconds);
            forecast.set(report.left);
            if spent.get() < seconds { Ok(()) } else { Err(Halt::Enough) }
        };
        let meter = Meter::new(self.solver.settings.thresholds.seconds_per_report, &hear);
        let mut sample = Strategy {
            engine,
            meter: Some(&meter),
            ..Strategy::within(self.solver, self.budget.clone())
        };
        sample.budget.threads = 1;
        sample.budget.progress = Progress::default();

        // An engine with no cost makes no reports, and so would run to the end.
        if let Some(settled) = sample.settled_engine(case, Task::Count)
            && !self.portfolio_for(case, Task::Count).iter().any(|&(entrant, _)| entrant == settled)
        {
            return Ok((settled, f64::INFINITY));
        }

        let left = match sample.count_unsplit(case) {
            Ok(_) => 0.0,
            Err(Halt::Enough) => forecast.get().unwrap_or(f64::INFINITY),
            Err(halt) => return Err(halt),
        };
        Ok((sample.main_engine(), spent.get() + left))
    }

    /// The engine that would count a case: the one that was asked for, or the one that `auto` is
    /// likely to end up with.
    pub fn likely_engine(&self, case: Case) -> Flow<Engine> {
        if self.engine != Engine::Auto {
            return Ok(self.engine);
        }
        let (sampled, seconds) = self.try_out(Engine::Auto, case, tuning::SECONDS_PER_SAMPLE)?;
        if !sampled.properties().can_be_cut || seconds < tuning::SECONDS_PER_SAMPLE {
            return Ok(sampled);
        }

        // An engine with a long setup has had no turn in the sample, but may know beforehand what it would take.
        let (_, seconds) = self.try_out(sampled, case, tuning::SECONDS_PER_SAMPLE)?;
        let to_beat = (seconds / GAIN_TO_OVERRULE_A_SAMPLE).min(tuning::HOPELESS_SECONDS);
        let mut entrants = self.portfolio_for(case, Task::Count).into_iter();
        let far_quicker = entrants.find(|(engine, _)| {
            engine.method().capabilities().tabulator.is_some()
                && engine.forecast(case, &self.budget) < to_beat
        });
        self.budget.check()?;
        Ok(far_quicker.map_or(sampled, |(engine, _)| engine))
    }
}
