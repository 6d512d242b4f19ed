//! Cross-checks: the same question put to independent engines, or proved.
//!
//! A *way* is one means to get the answer, and a *trial* is one run of it. An answer is confirmed by a checked proof,
//! or by two finished trials that relied on no central code in common. Only a second sweep may have the engine in
//! common with the first. `schedule` picks the ways and their time,
//! `cross_check` runs them, and `verdict` says what they add up to.

#[cfg(feature = "api")]
mod certificate;
mod cross_check;
mod effort;
mod listing;
mod schedule;
#[cfg(feature = "cli")]
pub(crate) mod sequence;
mod verdict;

use std::{path::Path, time::Duration};

use itertools::Itertools;

#[cfg(feature = "api")]
pub(crate) use self::certificate::Certificate;
pub(crate) use self::verdict::ProofAttempt;
pub use self::verdict::{Trial, Verdict, Verification};
use self::{cross_check::CrossCheck, verdict::Way};
use crate::{
    base::error::Result,
    engine::Engine,
    model::Question,
    problem::instance::{Instance, Solvable},
    proof::check::Proof,
    solve::Solver,
    task::catalogue::{self, Published},
};

/// The first turn of an engine that is to confirm an answer, and the time for listing solutions.
const ALLOWANCE: Duration = Duration::from_secs(10);
/// The first turn for an optimum, where it is harder to tell which engine is quick.
const SHORT_ALLOWANCE: Duration = Duration::from_millis(625);

/// What a cross-check is to run, besides the solver's model counter.
#[derive(Clone, Copy)]
pub(crate) struct Agenda<'a> {
    /// The engines that the user named. If there are none, they are picked by the problem.
    pub engines: &'a [Engine],
    /// A proof to make even if engines confirm the answer. One in LRAT or DRAT is left to the certificate.
    pub proof: Option<Proof>,
    /// Whether that proof is left out if it is past a limit. Otherwise that is an error.
    pub is_proof_optional: bool,
    /// Where the files of a proof for VeriPB go, if they are wanted.
    pub folder: Option<&'a Path>,
    /// The time that the engines that nobody named get together, once the answer is confirmed.
    pub spare_time: Duration,
    /// Whether a count's frequencies are wanted too. No proof has those.
    pub has_frequencies: bool,
}

impl<'a> Agenda<'a> {
    pub fn of(engines: &'a [Engine]) -> Self {
        Self {
            engines,
            proof: None,
            is_proof_optional: false,
            folder: None,
            spare_time: Duration::from_secs(1),
            has_frequencies: false,
        }
    }
}

impl Solver {
    /// Puts a question to several engines and compares what they say.
    ///
    /// With no `engines` given, they are picked by the problem's size, and a sum-check proof
    /// ([`Proof::Sumcheck`]) confirms what only a sweep can count. A proof by linear bounds
    /// ([`Proof::Veripb`]) does the same for an optimum. The
    /// time limit applies to each engine. Where there are at most 10,000 solutions and they take
    /// little memory, engines also list them, each one is judged, and the lists are compared.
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
        let instance = self.admit(problem)?;
        if question.goal().is_some() {
            instance.require_no_invariant()?;
        }
        self.cross_check(instance, question, Agenda::of(engines))
    }

    pub(crate) fn cross_check(
        &self,
        instance: Instance,
        question: Question,
        Agenda { engines, proof, is_proof_optional, folder, spare_time, has_frequencies }: Agenda,
    ) -> Result<Verification> {
        for &engine in engines {
            question.require(engine, instance.family())?;
            if has_frequencies {
                engine.require_frequencies(instance.family())?;
            }
        }
        match proof {
            _ if is_proof_optional => {}
            Some(Proof::Sumcheck) => self.require_provable(instance, question)?,
            Some(form) => form.require_suited(instance, question)?,
            None => {}
        }

        let first = engines.is_empty().then_some(&self.engine);
        let named = first.into_iter().chain(engines).unique().map(|&engine| Way::Engine(engine));
        let counter = self.settings.model_counter.as_ref().map(|_| Way::ModelCounter);
        let mut check =
            CrossCheck { folder, has_frequencies, ..CrossCheck::new(self, instance, question) };
        for way in named.chain(counter) {
            check.run(way, self.time_limit)?;
        }
        match [Way::Sumcheck, Way::Veripb].into_iter().find(|way| way.proof() == proof) {
            Some(way) if is_proof_optional => {
                check.try_to_run(way, self.time_limit.unwrap_or(Duration::MAX))?
            }
            Some(way) => check.run(way, self.time_limit)?,
            None => {}
        }

        if engines.is_empty() {
            check.confirm(if question.goal().is_some() { SHORT_ALLOWANCE } else { ALLOWANCE })?;
            // Whoever names a SAT solver wants to hear from it.
            if self.settings.sat_command.is_some() {
                check.add_if_small(Way::Engine(Engine::Sat), ALLOWANCE)?;
            }
        }
        // A proof by linear bounds is certain, so no run that nobody asked for could add to it.
        let is_certain = proof == Some(Proof::Veripb) && check.has_proof();
        if !is_certain && engines.is_empty() {
            check.add_opinions(spare_time)?;
        } else if !is_certain {
            check.add_plain_run(self.time_limit.unwrap_or(ALLOWANCE))?;
        }

        let mut verification = check.conclude();
        if let Instance::Board(problem) = instance {
            verification.published = catalogue::published(problem, question);
        }
        if let Some(Published { sequence, value }) = verification.published.clone() {
            verification.compare_with(&value, &format!("the value in OEIS {sequence}"));
        }
        Ok(verification)
    }
}
