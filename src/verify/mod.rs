//! Cross-checks: the same question put to independent engines.

mod listing;
mod roster;
#[cfg(feature = "cli")]
pub(crate) mod sequence;

use std::time::Duration;

use itertools::Itertools;

use self::{listing::Listings, roster::Effort};
use crate::{
    budget::Stop,
    catalogue::{self, Published},
    count::Count,
    engine::{Encoder, Engine},
    error::{Error, Result},
    solve::{Answer, Instance, Outcome, Question, Solvable, Solver},
};

/// How long an engine may take when the answer does not depend on it, unless a limit was set.
const ALLOWANCE: Duration = Duration::from_secs(10);

/// What a cross-check found.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Verification {
    /// The conclusion.
    pub verdict: Verdict,
    /// Each engine's run.
    pub trials: Vec<Trial>,
    /// The engines that could have answered but were not run or refused, each with the reason.
    pub left_out: Vec<(Engine, String)>,
    /// The published value, if there is one. An answer that differs from it is a disagreement.
    pub published: Option<Published>,
}

impl Verification {
    /// Turns the verdict into a disagreement if any engine contradicts `value`, which has a `name`
    /// such as "the expected value".
    pub fn compare_with(&mut self, value: &Count, name: &str) {
        let claim = self.trials.iter().find_map(|trial| trial.contradicts(&Some(value.clone())));
        if let (Some(claim), Verdict::Agreed(_) | Verdict::Unconfirmed) = (claim, &self.verdict) {
            self.verdict = Verdict::Disagreed(format!("{name} is {value}, but {claim}"));
        }
    }
}

/// The conclusion of a cross-check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Two engines that share no encoder finished, and every engine is consistent with this
    /// answer. `None` is "no solution".
    Agreed(Option<Count>),
    /// Something is wrong, as the text explains.
    Disagreed(String),
    /// Nothing is known to be wrong, but two independent engines did not finish.
    Unconfirmed,
}

impl Verdict {
    /// `agreed`, `disagreed` or `unconfirmed`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Agreed(_) => "agreed",
            Self::Disagreed(_) => "disagreed",
            Self::Unconfirmed => "unconfirmed",
        }
    }
}

/// One engine's part in a cross-check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The engine and its answer, in which `None` is "no solution".
    pub outcome: Outcome<Option<Count>>,
    /// Whether the engine searched the whole problem, without symmetry or independent parts.
    pub is_plain: bool,
    /// How many solutions it also listed, each of which was judged.
    pub judged: Option<u64>,
}

impl Trial {
    pub(crate) fn exact(&self) -> Option<&Option<Count>> {
        match &self.outcome.answer {
            Answer::Exact(answer) => Some(answer),
            Answer::Stopped(_) => None,
        }
    }

    /// What this trial says, if that cannot be true along with `answer`.
    fn contradicts(&self, answer: &Option<Count>) -> Option<String> {
        let claim = match &self.outcome.answer {
            Answer::Exact(own) => (own != answer).then(|| show(own))?,
            Answer::Stopped(stopped) => match (&stopped.lower, &stopped.upper) {
                (lower @ Some(_), _) if lower > answer => format!("at least {}", show(lower)),
                (_, upper @ Some(_)) if upper < answer => format!("at most {}", show(upper)),
                _ => return None,
            },
        };
        Some(format!("{} says {claim}", self.outcome.engine))
    }
}

/// An answer as the command prints it.
pub(crate) fn show(answer: &Option<Count>) -> String {
    answer.as_ref().map_or("no solution".into(), Count::to_string)
}

impl Solver {
    /// Puts a question to several engines and compares what they say.
    ///
    /// With no `engines` given, they are picked by the problem's size. The time limit applies to
    /// each engine. Where there are at most 10,000 solutions, engines also list them, each one is
    /// judged, and the lists are compared.
    ///
    /// ```
    /// use boardcover::{Problem, Question, Solver, Verdict};
    ///
    /// let verification = Solver::new().verify(&Problem::queens(8)?, Question::Count, &[])?;
    /// assert_eq!(verification.verdict, Verdict::Agreed(Some(92.into())));
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn verify(
        &self,
        problem: &impl Solvable,
        question: Question,
        engines: &[Engine],
    ) -> Result<Verification> {
        let instance = problem.instance();
        engines.iter().try_for_each(|&engine| question.require(engine, instance))?;
        let mut panel = Panel::new(self, instance, question);
        if engines.is_empty() {
            panel.hear(self.engine, false, self.time_limit)?;
            panel.hear_others()?;
        }
        for &engine in engines.iter().unique() {
            panel.hear(engine, false, self.time_limit)?;
        }
        panel.hear_one_plainly()?;
        let mut verification = panel.conclude();
        if let Instance::Board(problem) = instance {
            verification.published = catalogue::published(problem, question);
        }
        if let Some(Published { sequence, value }) = verification.published.clone() {
            verification.compare_with(&value, &format!("the value in OEIS {sequence}"));
        }
        Ok(verification)
    }
}

/// A cross-check under way.
struct Panel<'a> {
    solver: &'a Solver,
    instance: Instance<'a>,
    question: Question,
    trials: Vec<Trial>,
    left_out: Vec<(Engine, String)>,
    listings: Listings<'a>,
    /// The first thing that an engine got wrong on its own, such as an illegal placement.
    fault: Option<String>,
}

impl<'a> Panel<'a> {
    fn new(solver: &'a Solver, instance: Instance<'a>, question: Question) -> Self {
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
    fn hear(&mut self, engine: Engine, plain: bool, time_limit: Option<Duration>) -> Result<()> {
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
        let mut trial = Trial { is_plain: !outcome.took_shortcut, judged: None, outcome };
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
    fn hear_others(&mut self) -> Result<()> {
        let others = roster::fastest_first(self.instance, self.question);
        for &engine in &others {
            if !self.has_heard(engine) && self.effort(engine) == Effort::Small {
                self.invite(engine, false, ALLOWANCE)?;
            }
        }
        self.seek_confirmation(ALLOWANCE)?;
        for engine in others {
            if !self.has_heard(engine) {
                self.left_out.push((engine, "the problem is too large for it".into()));
            }
        }
        Ok(())
    }

    /// Nobody knows which engine is quick, so they take turns with a growing `allowance`.
    fn seek_confirmation(&mut self, mut allowance: Duration) -> Result<()> {
        loop {
            let mut hopeful = roster::fastest_first(self.instance, self.question);
            hopeful.retain(|&engine| self.could_confirm(engine));
            if hopeful.is_empty() || self.solver.is_called_off() {
                return Ok(());
            }
            for &engine in &hopeful {
                if self.could_confirm(engine) {
                    self.trials.retain(|trial| trial.outcome.engine != engine);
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

    fn has_heard(&self, engine: Engine) -> bool {
        self.trials.iter().any(|trial| trial.outcome.engine == engine)
            || self.left_out.iter().any(|&(known, _)| known == engine)
    }

    /// Whether running this engine, or running it for longer, could bring a confirmation.
    fn could_confirm(&self, engine: Engine) -> bool {
        let ran_out_of_allowance = |trial: &Trial| {
            matches!(&trial.outcome.answer, Answer::Stopped(it) if it.reason == Stop::TimeLimit)
                && trial.outcome.engine == engine
                && self.solver.time_limit.is_none()
        };
        !self.is_confirmed()
            && self.fault.is_none()
            && self.finished().all(|done| self.are_independent(done.outcome.engine, engine))
            && (!self.has_heard(engine) || self.trials.iter().any(ran_out_of_allowance))
            && self.effort(engine) != Effort::Hopeless
    }

    /// If every finished engine took a shortcut, runs one again without, where that is feasible.
    fn hear_one_plainly(&mut self) -> Result<()> {
        if !self.is_confirmed() || self.finished().any(|trial| trial.is_plain) {
            return Ok(());
        }
        let is_general =
            |engine: Engine| engine.profile().is_some_and(|it| !it.method.uses_symmetry());
        let candidates = roster::fastest_first(self.instance, self.question).into_iter();
        let heard = |&engine: &Engine| self.finished().any(|trial| trial.outcome.engine == engine);
        match candidates
            .filter(heard)
            .find(|&it| is_general(it) && self.effort(it) == Effort::Small)
        {
            Some(engine) => self.invite(engine, true, ALLOWANCE),
            None => Ok(()),
        }
    }

    fn finished(&self) -> impl Iterator<Item = &Trial> + Clone {
        self.trials.iter().filter(|trial| trial.exact().is_some())
    }

    /// A cover needs no encoder, so there it is enough that the searches differ.
    fn are_independent(&self, a: Engine, b: Engine) -> bool {
        let encoder = |engine: Engine| engine.encoder(self.instance.rough_case());
        let share_encoder = encoder(a) == encoder(b) && encoder(a) != Some(Encoder::Own);
        a != b && (matches!(self.instance, Instance::Cover(_)) || !share_encoder)
    }

    fn is_confirmed(&self) -> bool {
        let engines = self.finished().map(|trial| trial.outcome.engine);
        engines.tuple_combinations().any(|(a, b)| self.are_independent(a, b))
    }

    /// How some trial contradicts the first that finished.
    fn contradiction(&self) -> Option<String> {
        let first = self.finished().next()?;
        let answer = first.exact()?;
        let claim = self.trials.iter().find_map(|trial| trial.contradicts(answer))?;
        Some(format!("{} says {}, but {claim}", first.outcome.engine, show(answer)))
    }

    fn conclude(self) -> Verification {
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
