//! The runs of one cross-check, and what they add up to.

use std::{path::Path, time::Duration};

use itertools::Itertools;

use super::{
    ProofAttempt, Trial, Verdict, Verification, Way,
    effort::Forecasts,
    listing::Listings,
    verdict::{contradiction, runs},
};
use crate::{
    base::error::{Error, Result},
    engine::{Engine, Reliance, Reliances},
    model::Question,
    problem::instance::Instance,
    proof::check::Proof,
    solve::Solver,
};

/// A cross-check under way. `schedule` decides what it runs.
pub(super) struct CrossCheck<'a> {
    pub solver: Solver,
    pub instance: Instance<'a>,
    pub question: Question,
    pub has_frequencies: bool,
    pub trials: Vec<Trial>,
    /// The latest attempt at each form of proof.
    pub proofs: Vec<ProofAttempt>,
    /// Where the files of a proof for VeriPB go, if they are wanted.
    pub folder: Option<&'a Path>,
    /// What was not run, or refused, each with the reason.
    pub left_out: Vec<(Way, String)>,
    pub listings: Listings<'a>,
    /// The first thing that an engine got wrong on its own, such as an illegal placement.
    pub fault: Option<String>,
    pub forecasts: Forecasts,
}

impl<'a> CrossCheck<'a> {
    pub fn new(solver: &Solver, instance: Instance<'a>, question: Question) -> Self {
        Self {
            solver: solver.clone(),
            instance,
            question,
            has_frequencies: false,
            trials: Vec::new(),
            proofs: Vec::new(),
            folder: None,
            left_out: Vec::new(),
            listings: Listings::new(instance),
            fault: None,
            forecasts: Forecasts::default(),
        }
    }

    /// Gets the answer in one way. That replaces an earlier run of the same way.
    pub fn run(&mut self, way: Way, time_limit: Option<Duration>) -> Result<()> {
        if self.solver.is_called_off() && !self.trials.is_empty() {
            return Ok(());
        }

        // An engine that has run out of time once need only refute what would beat the best solution. That
        // solution rests on the judge alone.
        let is_again = self.trials.iter().any(|trial| trial.way == way);
        let head_start =
            self.trials.iter().find_map(|trial| trial.outcome.optimal.clone()).filter(|_| is_again);
        self.trials.retain(|trial| trial.way != way);

        let mut solver = Solver { time_limit, head_start, ..self.solver.clone() };
        let counter = solver.settings.model_counter.take();
        let ran = match way {
            Way::Engine(engine) => self.run_engine(way, solver.engine(engine)),
            Way::Plain(engine) => self.run_engine(way, Solver { engine, plain: true, ..solver }),
            Way::SecondSweep => {
                solver.settings.is_second_sweep = true;
                self.run_engine(way, solver.engine(Engine::Sweep))
            }
            Way::ModelCounter => {
                solver.settings.model_counter = counter;
                self.run_engine(way, solver.engine(Engine::Sat))
            }
            Way::Sumcheck | Way::Veripb => self.run_proof(way, &solver),
        };
        if let Err(Error::Rejected(fault)) = ran {
            self.fault.get_or_insert(format!("{}: {fault}", self.name_of(way)));
            return Ok(());
        }
        ran
    }

    /// Runs one engine, and has it list the solutions if they are few.
    fn run_engine(&mut self, way: Way, solver: Solver) -> Result<()> {
        let outcome = match self.has_frequencies {
            true => solver.count_with_frequencies(self.instance.family())?,
            false => solver.ask(self.instance.family(), self.question)?,
        };
        let is_plain = !outcome.took_shortcut();
        let relied = outcome.relied.clone();
        let name = match way {
            _ if outcome.obstacle.is_some() => ProofAttempt::COLOURING.into(),
            Way::ModelCounter | Way::SecondSweep => self.name_of(way),
            _ => outcome.engine.to_string(),
        };
        let mut trial = Trial { outcome, is_plain, judged: None, way, name, relied };

        if let (Question::Count, Some(Some(count))) = (self.question, trial.exact())
            && way != Way::ModelCounter
            && !self.has_frequencies
            && trial.outcome.obstacle.is_none()
            && let Some((listed, relied)) =
                self.listings.add(&solver.engine(trial.outcome.engine), count)?
        {
            // The list has given the count again, without the shortcuts.
            trial.judged = Some(listed);
            trial.is_plain = true;
            trial.relied = relied;
        }
        self.trials.push(trial);
        Ok(())
    }

    /// Proves the answer of the first finished run, or one of its own if none has finished.
    fn run_proof(&mut self, way: Way, solver: &Solver) -> Result<()> {
        let first = self.finished().next();
        let outcome = first.map(|trial| &trial.outcome);
        let Self { instance, question, folder, .. } = *self;
        let proved = match way {
            Way::Sumcheck => ProofAttempt::by_sumcheck(solver, instance, question, outcome),
            _ => ProofAttempt::by_bounds(solver, instance, question, outcome, folder),
        };
        let proved = proved.map_err(|error| match (error, first) {
            (Error::Rejected(why), Some(Trial { name, .. })) => {
                Error::Rejected(format!("what {name} says cannot be proved ({why})"))
            }
            (error, _) => error,
        })?;
        self.proofs.retain(|earlier| earlier.form != proved.form);
        self.proofs.push(proved);
        Ok(())
    }

    fn name_of(&self, way: Way) -> String {
        match way {
            Way::Engine(engine) | Way::Plain(engine) => engine.to_string(),
            Way::ModelCounter => self.solver.settings.model_counter.iter().join(""),
            Way::SecondSweep => "second sweep".into(),
            Way::Sumcheck => Proof::Sumcheck.to_string(),
            Way::Veripb => Proof::Veripb.to_string(),
        }
    }

    pub fn finished(&self) -> impl Iterator<Item = &Trial> + Clone {
        self.trials.iter().filter(|trial| trial.exact().is_some())
    }

    pub fn has_proof(&self) -> bool {
        self.proofs.iter().any(ProofAttempt::is_checked)
    }

    /// What the answer still rests on, if it is confirmed: nothing after a proof, and otherwise
    /// the least that two finished runs have in common.
    pub fn shared(&self) -> Option<Reliances> {
        let has_obstacle = self.finished().any(|trial| trial.outcome.obstacle.is_some());
        if has_obstacle || self.has_proof() {
            return Some(Reliances::default());
        }
        let if_confirming = |(first, second): (&Trial, &Trial)| {
            let overlap = first.relied.overlap(&second.relied);
            let is_excused = |reliance| {
                reliance == Reliance::Search(Engine::Sweep) && second.way == Way::SecondSweep
            };
            let mut all = overlap.clone().into_iter();
            all.all(|reliance| !reliance.is_central() || is_excused(reliance)).then_some(overlap)
        };
        self.finished().tuple_combinations().filter_map(if_confirming).min_by_key(Reliances::rank)
    }

    /// Names a choice on whose frequency two runs differ.
    fn other_frequency(&self) -> Option<String> {
        let tables = self
            .trials
            .iter()
            .filter_map(|trial| Some((&trial.name, trial.outcome.frequencies.as_ref()?)));
        tables.tuple_windows().find_map(|((name, table), (other_name, other))| {
            let (choice, _) = table
                .iter()
                .chain(other.iter())
                .find(|&(choice, _)| table.get(choice) != other.get(choice))?;
            let part = self.instance.family().name_of(choice);
            Some(format!(
                "for {part}, {name} says {}, but {other_name} says {}",
                table.get(choice),
                other.get(choice)
            ))
        })
    }

    pub fn conclude(self) -> Verification {
        let runs = runs(&self.trials, &self.proofs);
        let faults = [
            contradiction(runs.clone()),
            self.other_frequency(),
            self.fault.clone(),
            self.listings.fault(),
        ];
        let faults = faults.into_iter().flatten().join("; ");
        let shared = self.shared();
        let verdict = match runs.into_iter().find_map(|(_, outcome)| outcome.exact_answer()) {
            _ if !faults.is_empty() => Verdict::Disagreed(faults),
            Some(answer) if shared.is_some() => Verdict::Agreed(answer.clone()),
            _ => Verdict::Unconfirmed,
        };

        let mut left_out = Vec::new();
        let mut unproved = Vec::new();
        for (way, reason) in self.left_out {
            match way {
                Way::Engine(engine) | Way::Plain(engine) => left_out.push((engine, reason)),
                Way::SecondSweep => left_out.push((Engine::Sweep, reason)),
                Way::ModelCounter | Way::Sumcheck | Way::Veripb => {
                    unproved.extend(way.proof().zip(Some(reason)))
                }
            }
        }
        Verification {
            verdict,
            trials: self.trials,
            left_out,
            published: None,
            proof: self.proofs.into_iter().max_by_key(ProofAttempt::is_checked),
            unproved,
            shared: shared.unwrap_or_default(),
        }
    }
}
