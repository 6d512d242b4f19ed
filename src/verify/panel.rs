//! Runs engines until two independent ones have finished, and compares what they say.

use std::time::Duration;

use itertools::Itertools;

use super::{
    Trial, Verdict, Verification,
    listing::Listings,
    roster::{self, ALLOWANCE, Effort},
    show,
};
use crate::{
    budget::Stop,
    engine::{Encoder, Engine},
    error::{Error, Result},
    solve::{Answer, Instance, Question, Solver},
};

/// A cross-check under way.
pub(super) struct Panel<'a> {
    solver: &'a Solver,
    instance: Instance<'a>,
    question: Question,
    pub trials: Vec<Trial>,
    left_out: Vec<(Engine, String)>,
    pub listings: Listings<'a>,
    /// The first thing that an engine got wrong on its own, such as an illegal placement.
    pub fault: Option<String>,
}

impl<'a> Panel<'a> {
    pub fn new(solver: &'a Solver, instance: Instance<'a>, question: Question) -> Self {
        let (trials, left_out, fault) = Default::default();
        Self {
            solver,
            instance,
            question,
            trials,
            left_out,
            listings: Listings::new(instance),
            fault,
        }
    }

    /// Runs one engine, and has it list the solutions if they are few.
    pub fn hear(
        &mut self,
        engine: Engine,
        plain: bool,
        time_limit: Option<Duration>,
    ) -> Result<()> {
        if self.solver.is_called_off() && !self.trials.is_empty() {
            return Ok(());
        }
        let solver = Solver { engine, plain, time_limit, ..self.solver.clone() };
        let outcome = match solver.ask(self.instance, self.question) {
            Err(Error::Rejected(fault)) => {
                self.fault.get_or_insert(format!("{engine}: {fault}"));
                return Ok(());
            }
            outcome => outcome?,
        };
        let stands_for = match engine {
            Engine::Auto => (outcome.engines.len() <= 1).then_some(outcome.engine),
            _ => Some(engine),
        };
        let is_plain = !outcome.took_shortcut;
        let mut trial = Trial { outcome, is_plain, judged: None, stands_for };
        if let (Question::Count, Some(Some(count))) = (self.question, trial.exact()) {
            trial.judged = self.listings.add(&solver.engine(trial.outcome.engine), count)?;
            trial.is_plain |= trial.judged.is_some();
        }
        self.trials.push(trial);
        Ok(())
    }

    /// Like `hear`, for an engine that nobody asked for by name: it may decline.
    fn invite(&mut self, engine: Engine, plain: bool, allowance: Duration) -> Result<()> {
        match self.hear(engine, plain, self.solver.time_limit.or(Some(allowance))) {
            Err(Error::Limit(reason)) => self.left_out.push((engine, reason)),
            other => other?,
        }
        Ok(())
    }

    fn effort(&self, engine: Engine) -> Effort {
        let known = self.trials.iter().filter_map(|trial| match &trial.outcome.answer {
            Answer::Exact(answer) => answer.as_ref(),
            Answer::Stopped(stopped) => stopped.lower.as_ref(),
        });
        roster::effort(engine, self.instance, self.question, known.max(), &self.solver.budget())
    }

    /// Hears every engine that the problem is small for, and as many others as it takes.
    pub fn hear_others(&mut self) -> Result<()> {
        let others = roster::fastest_first(self.instance, self.question);
        for &engine in &others {
            if !self.has_run(engine) && self.effort(engine) == Effort::Small {
                self.invite(engine, false, ALLOWANCE)?;
            }
        }
        self.seek_confirmation(ALLOWANCE)?;
        for engine in others {
            if !self.has_run(engine) {
                self.left_out.push((engine, "the problem is too large for it".into()));
            }
        }
        Ok(())
    }

    /// Nobody knows which engine is quick, so they take turns with a growing `allowance`.
    pub fn seek_confirmation(&mut self, mut allowance: Duration) -> Result<()> {
        loop {
            let mut hopeful = roster::fastest_first(self.instance, self.question);
            hopeful.retain(|&engine| self.could_confirm(engine));
            hopeful.sort_by_key(|&engine| !self.finished().any(|it| self.confirms(engine, it)));
            if hopeful.is_empty() || self.solver.is_called_off() {
                return Ok(());
            }
            for &engine in &hopeful {
                if self.could_confirm(engine) {
                    self.trials.retain(|trial| trial.stands_for != Some(engine));
                    self.invite(
                        engine,
                        false,
                        if hopeful.len() == 1 { Duration::MAX } else { allowance },
                    )?;
                }
            }
            allowance = allowance.saturating_mul(4);
        }
    }

    /// Like `has_heard`, but it is enough to have done most of `auto`'s work.
    fn has_run(&self, engine: Engine) -> bool {
        self.has_heard(engine) || self.trials.iter().any(|trial| trial.outcome.engine == engine)
    }

    fn has_heard(&self, engine: Engine) -> bool {
        self.trials.iter().any(|trial| trial.stands_for == Some(engine))
            || self.left_out.iter().any(|&(known, _)| known == engine)
    }

    /// Whether running this engine, or running it for longer, could bring a confirmation.
    fn could_confirm(&self, engine: Engine) -> bool {
        let ran_out_of_allowance = |trial: &Trial| {
            matches!(&trial.outcome.answer, Answer::Stopped(it) if it.reason == Stop::TimeLimit)
                && trial.stands_for == Some(engine)
                && self.solver.time_limit.is_none()
        };
        !self.is_confirmed()
            && self.fault.is_none()
            && self.finished().all(|done| done.stands_for.is_none() || self.confirms(engine, done))
            && (!self.has_heard(engine) || self.trials.iter().any(ran_out_of_allowance))
            && self.effort(engine) != Effort::Hopeless
    }

    /// If every finished engine took a shortcut, runs one again without, where that is feasible.
    pub fn hear_one_plainly(&mut self) -> Result<()> {
        if !self.is_confirmed() || self.finished().any(|trial| trial.is_plain) {
            return Ok(());
        }
        let is_general =
            |engine: Engine| engine.profile().is_some_and(|it| !it.method.uses_symmetry());
        let candidates = roster::fastest_first(self.instance, self.question).into_iter();
        let heard =
            |&engine: &Engine| self.finished().any(|trial| trial.stands_for == Some(engine));
        match candidates
            .filter(heard)
            .find(|&it| is_general(it) && self.effort(it) == Effort::Small)
        {
            Some(engine) => self.invite(engine, true, ALLOWANCE),
            None => Ok(()),
        }
    }

    pub fn finished(&self) -> impl Iterator<Item = &Trial> + Clone {
        self.trials.iter().filter(|trial| trial.exact().is_some())
    }

    /// A cover needs no encoder, so there it is enough that the searches differ.
    fn are_independent(&self, a: Engine, b: Engine) -> bool {
        let encoder = |engine: Engine| engine.encoder(self.instance.rough_case());
        let share_encoder = encoder(a) == encoder(b) && encoder(a) != Some(Encoder::Own);
        a != b && (matches!(self.instance, Instance::Cover(_)) || !share_encoder)
    }

    /// Whether an engine is independent of all that a trial rests on.
    fn confirms(&self, engine: Engine, trial: &Trial) -> bool {
        trial.outcome.engines.iter().all(|&used| self.are_independent(used, engine))
    }

    fn is_confirmed(&self) -> bool {
        self.finished().tuple_combinations().any(|(first, second)| {
            first.outcome.engines.iter().all(|&engine| self.confirms(engine, second))
        })
    }

    /// How some trial contradicts the first that finished.
    fn contradiction(&self) -> Option<String> {
        let first = self.finished().next()?;
        let answer = first.exact()?;
        let claim = self.trials.iter().find_map(|trial| trial.contradicts(answer))?;
        Some(format!("{} says {}, but {claim}", first.outcome.engine, show(answer)))
    }

    pub fn conclude(self) -> Verification {
        let faults = [self.contradiction(), self.fault.clone(), self.listings.fault()];
        let verdict = match (faults.into_iter().flatten().join("; "), self.finished().next()) {
            (faults, _) if !faults.is_empty() => Verdict::Disagreed(faults),
            (_, Some(first)) if self.is_confirmed() => {
                Verdict::Agreed(first.exact().cloned().flatten())
            }
            _ => Verdict::Unconfirmed,
        };
        Verification { verdict, trials: self.trials, left_out: self.left_out, published: None }
    }
}
