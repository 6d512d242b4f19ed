//! What a cross-check runs when nobody has named the engines, and for how long.

use itertools::Itertools;
use web_time::{Duration, Instant};

use super::{
    cross_check::CrossCheck,
    effort::{self, Effort},
    verdict::Way,
};
use crate::{
    base::{
        budget::Stop,
        count::Count,
        error::{Error, Result},
    },
    engine::{Engine, Reliance},
    proof::check::Proof,
    solve::{Answer, Outcome},
};

/// A sum-check takes less than this many times as long as the sweep that it proves.
const SWEEPS_PER_PROOF: u32 = 50;
/// The same for a proof by linear bounds, and the run of `lp` that found its optimum.
const SEARCHES_PER_PROOF: u32 = 20;

/// That proof is not tried for a larger count, since the time to check it grows with the square of its list.
const MOST_TO_LIST: u64 = 10_000;

impl CrossCheck<'_> {
    /// Nobody knows which way is quick, so they take turns until the answer is confirmed. The time
    /// of a turn starts at `allowance`, and grows up to the time limit.
    pub fn confirm(&mut self, mut allowance: Duration) -> Result<()> {
        let limit = self.solver.time_limit.unwrap_or(Duration::MAX);
        while !self.solver.is_called_off() {
            let mut ways = self.ways();
            ways.retain(|&way| self.could_confirm(way, limit));
            if ways.is_empty() {
                break;
            }
            ways.sort_by_cached_key(|&way| {
                let effort = self.effort(way);
                let is_promising = self.time_for_proof(way).is_some()
                    && (effort == Effort::Small || way == Way::Veripb);
                // A second sweep confirms less than the others do. So it waits for those whose turns are short.
                let waits = (way == Way::SecondSweep) == self.question.goal().is_some();
                (!is_promising, !self.is_independent(way), effort, waits)
            });

            for &way in &ways {
                let turn = if ways.len() == 1 {
                    limit
                } else {
                    allowance.max(self.time_for_proof(way).unwrap_or_default())
                };
                if self.could_confirm(way, limit) {
                    self.try_to_run(way, turn.min(limit))?;
                }
            }

            if allowance >= limit {
                break;
            }
            allowance = allowance.saturating_mul(4);
        }
        Ok(())
    }

    /// Runs further ways once the answer is confirmed. It does not depend on them, so together they get only the
    /// `spare` time. First come those that could leave less in common: a proof, and a run without shortcuts.
    pub fn add_opinions(&mut self, spare: Duration) -> Result<()> {
        let deadline = Instant::now().checked_add(spare);
        let time_left =
            || deadline.map_or(spare, |end| end.saturating_duration_since(Instant::now()));

        let ways = self.ways();
        let has_overlap = self.shared().is_some_and(|shared| !shared.is_empty());
        let is_wanted = |&way: &Way| {
            (has_overlap || way.proof().is_none())
                && !self.has_run(way)
                && self.effort(way) == Effort::Small
        };
        let mut wanted = ways.iter().copied().filter(is_wanted).collect_vec();
        wanted.sort_by_key(|&way| way.proof().is_none());

        for (index, &way) in wanted.iter().enumerate() {
            // One portion of the time is kept back for a plain run.
            let portions = wanted.len() - index + 1;
            if way.proof().is_none() || !self.has_proof() {
                self.try_within(way, time_left() / portions as u32)?;
            }
        }
        self.add_plain_run(time_left())?;

        for way in ways.into_iter().filter(|way| matches!(way, Way::Engine(_))) {
            if !self.has_run(way) {
                self.left_out.push((way, "the problem is too large for it".into()));
            }
        }
        Ok(())
    }

    /// Runs a way that has not run yet, if the problem is small for it.
    pub fn add_if_small(&mut self, way: Way, allowance: Duration) -> Result<()> {
        if self.ways().contains(&way) && !self.has_run(way) && self.effort(way) == Effort::Small {
            self.try_to_run(way, self.solver.time_limit.unwrap_or(allowance))?;
        }
        Ok(())
    }

    /// If every finished engine took a shortcut, runs one again without, where that is feasible.
    pub fn add_plain_run(&mut self, time: Duration) -> Result<()> {
        if self.shared().is_none() || self.finished().any(|trial| trial.is_plain) {
            return Ok(());
        }
        let is_feasible = |&engine: &Engine| {
            self.finished().any(|trial| trial.stands_for(engine))
                && !engine.properties().uses_symmetry
                && self.effort(Way::Engine(engine)) == Effort::Small
        };
        match effort::fastest_first(self.instance, self.question).into_iter().find(is_feasible) {
            Some(engine) => self.try_within(Way::Plain(engine), time),
            None => Ok(()),
        }
    }

    /// Every way that takes the question.
    fn ways(&self) -> Vec<Way> {
        let mut ways = Vec::new();
        for engine in effort::fastest_first(self.instance, self.question) {
            // The proof takes what `lp` does, and is not much slower.
            ways.extend((engine == Engine::Lp).then_some(Way::Veripb));
            ways.push(Way::Engine(engine));
        }
        ways.push(Way::Sumcheck);
        let has_swept_frequencies = self.has_frequencies && self.time_of(Engine::Sweep).is_some();
        ways.extend((self.has_joined() || has_swept_frequencies).then_some(Way::SecondSweep));
        if self.has_frequencies {
            ways.retain(|&way| match way {
                Way::Engine(engine) => engine.require_frequencies(self.instance.family()).is_ok(),
                _ => way == Way::SecondSweep,
            });
        }
        ways.retain(|way| {
            way.proof().is_none_or(|form| form.require_suited(self.instance, self.question).is_ok())
        });
        ways
    }

    fn has_joined(&self) -> bool {
        self.finished().any(|trial| trial.relied.contains(Reliance::Joins))
    }

    /// Runs a way that nobody asked for by name, so it may refuse the problem.
    pub fn try_to_run(&mut self, way: Way, time_limit: Duration) -> Result<()> {
        match self.run(way, Some(time_limit)) {
            Err(Error::Limit(reason)) => self.left_out.push((way, reason)),
            other => other?,
        }
        Ok(())
    }

    /// Tries to run a way, with the listing of the solutions inside the `time` as well.
    fn try_within(&mut self, way: Way, time: Duration) -> Result<()> {
        let overall = self.solver.deadline;
        self.solver.deadline = overall.into_iter().chain(Instant::now().checked_add(time)).min();
        let ran = self.try_to_run(way, self.solver.time_limit.unwrap_or(time));
        self.solver.deadline = overall;
        ran
    }

    /// How hard the question is for a way, by the largest answer or lower bound that is known so far.
    fn effort(&self, way: Way) -> Effort {
        let known = self.trials.iter().filter_map(|trial| match &trial.outcome.answer {
            Answer::Exact(answer) => answer.as_ref(),
            Answer::Stopped(stopped) => stopped.lower.as_ref(),
        });
        let engine = match way {
            // The prover has no joins, so the sweep's time says nothing of its own.
            Way::Sumcheck if self.has_joined() => {
                return self.forecasts.effort_to_prove(self.instance, &self.solver);
            }
            Way::SecondSweep => return Effort::Large,
            Way::Sumcheck if self.time_of(Engine::Sweep).is_some() => return Effort::Small,
            Way::Veripb
                if self.question.counts() && known.clone().max() > Some(&MOST_TO_LIST.into()) =>
            {
                return Effort::Hopeless;
            }
            Way::Veripb => Engine::Lp,
            Way::Sumcheck => Engine::Sweep,
            Way::ModelCounter => Engine::Sat,
            Way::Engine(engine) | Way::Plain(engine) => engine,
        };
        let Self { instance, question, solver, forecasts, .. } = self;
        effort::effort(engine, *instance, *question, known.max(), solver, forecasts)
    }

    /// The time of a finished run that was mostly this engine's work, if there is one.
    fn time_of(&self, engine: Engine) -> Option<Duration> {
        let mut outcomes = self.finished().map(|trial| &trial.outcome);
        outcomes.find(|outcome| outcome.engine == engine).map(|outcome| outcome.stats.time)
    }

    /// Time enough for a proof, if the engine whose method it follows has found the answer.
    fn time_for_proof(&self, way: Way) -> Option<Duration> {
        match way.proof()? {
            Proof::Sumcheck => Some(self.time_of(Engine::Sweep)? * SWEEPS_PER_PROOF),
            _ => Some(self.time_of(Engine::Lp)? * SEARCHES_PER_PROOF),
        }
    }

    /// The run that stands for this way, if there was one.
    fn outcome_of(&self, way: Way) -> Option<&Outcome<Option<Count>>> {
        match way {
            Way::Sumcheck | Way::Veripb => {
                let form = way.proof()?.name();
                self.proofs.iter().find(|proof| proof.form == form).map(|proof| &proof.outcome)
            }
            Way::Engine(engine) => self
                .trials
                .iter()
                .find(|trial| trial.stands_for(engine))
                .map(|trial| &trial.outcome),
            Way::SecondSweep => {
                self.trials.iter().find(|trial| trial.way == way).map(|trial| &trial.outcome)
            }
            Way::Plain(_) | Way::ModelCounter => None,
        }
    }

    fn was_refused(&self, way: Way) -> bool {
        self.left_out.iter().any(|&(known, _)| known == way)
    }

    /// Whether a way has run or has refused. For an engine it is enough to have done most of `auto`'s work.
    fn has_run(&self, way: Way) -> bool {
        let has_led = |outcome: &Outcome<_>| way == Way::Engine(outcome.engine);
        self.outcome_of(way).is_some()
            || self.was_refused(way)
            || self
                .trials
                .iter()
                .any(|trial| trial.way != Way::ModelCounter && has_led(&trial.outcome))
    }

    /// Whether a way's answer would confirm one that is there already.
    fn is_independent(&self, way: Way) -> bool {
        let Way::Engine(engine) = way else { return true };
        let own = engine.expected_with_fallback(self.instance.case(), self.question.task());
        self.finished().any(|trial| trial.relied.overlap(&own).is_minor())
    }

    /// Whether running this way, or running it for longer, could bring a confirmation.
    fn could_confirm(&self, way: Way, limit: Duration) -> bool {
        let needs_longer = |outcome: &Outcome<_>| {
            matches!(&outcome.answer, Answer::Stopped(stopped) if stopped.reason == Stop::TimeLimit)
                && outcome.stats.time < limit
        };
        // If `auto` has mixed its engines, it may take two other runs to confirm the answer.
        let needs_two = self.finished().all(|trial| trial.relied.engines().nth(1).is_some());
        let sweep = self.outcome_of(Way::Engine(Engine::Sweep));
        let sweep_has_failed =
            sweep.is_some_and(|outcome| outcome.exact_answer().is_none() && !needs_longer(outcome));

        self.shared().is_none()
            && self.fault.is_none()
            && (needs_two || self.is_independent(way))
            && !self.was_refused(way)
            && !(way == Way::Sumcheck && sweep_has_failed)
            && (way != Way::Veripb || self.finished().next().is_some())
            && self.outcome_of(way).is_none_or(needs_longer)
            && self.effort(way) != Effort::Hopeless
    }
}
