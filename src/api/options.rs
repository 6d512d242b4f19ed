//! How to search, as a user states it.

use std::{num::NonZeroUsize, time::Duration};

use bytesize::ByteSize;

use crate::{
    base::{
        budget::{CancelToken, Progress},
        error::{Error, Result},
        message::{Setting, message},
        process::SatCommand,
    },
    encode::{
        CardinalityOrder,
        cnf::{Amo, Cardinality},
    },
    engine::{Branching, Engine},
    format::spec::{parse, switch},
    solve::Solver,
};

/// The options of a search. Unlike a [`Solver`], they tell what was given from what was not.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// By default all cores, but one where engines are timed.
    pub threads: Option<NonZeroUsize>,
    /// For all the requests of a runner together. In a cross-check or a comparison it is for each run.
    pub time_limit: Option<Duration>,
    /// Stops the search.
    pub cancel: CancelToken,
    /// Shows how far it has come.
    pub progress: Progress,
    pub(crate) engine: Engine,
    pub(crate) memory_limit: Option<ByteSize>,
    pub(crate) seed: Option<u64>,
    pub(crate) branching: Option<Branching>,
    pub(crate) amo: Amo,
    pub(crate) cardinality: Cardinality,
    pub(crate) cardinality_order: CardinalityOrder,
    pub(crate) break_symmetry: bool,
    pub(crate) sat_solver: Option<SatCommand>,
    /// Whether replies give the figures of each search, such as its nodes at each depth.
    pub(crate) stats: bool,
}

impl Options {
    /// Sets an option from its value as text. A switch is `yes` or `no`, and a time is in seconds.
    pub fn set(&mut self, setting: Setting, text: &str) -> Result<()> {
        match setting {
            Setting::Engine => self.engine = parse(setting, text)?,
            Setting::Threads => self.threads = Some(parse(setting, text)?),
            Setting::TimeLimit => self.time_limit = Some(seconds(text)?),
            Setting::MemoryLimit => self.memory_limit = Some(parse(setting, text)?),
            Setting::Seed => self.seed = Some(parse(setting, text)?),
            Setting::Branching => self.branching = Some(parse(setting, text)?),
            Setting::Amo => self.amo = parse(setting, text)?,
            Setting::Cardinality => self.cardinality = parse(setting, text)?,
            Setting::CardinalityOrder => self.cardinality_order = parse(setting, text)?,
            Setting::BreakSymmetry => self.break_symmetry = switch(setting, text)?,
            Setting::SatSolver => self.sat_solver = Some(parse(setting, text)?),
            _ => return Err(Error::Usage(message![setting, " is no option of a search"])),
        }
        Ok(())
    }

    /// Whether a search may start a program of the user's.
    pub fn names_a_program(&self) -> bool {
        self.sat_solver.is_some()
    }

    /// The engine of a single search. Unless one was named, a SAT solver asks for `sat`, and a branching rule for `dlx`.
    pub(crate) fn chosen_engine(&self) -> Engine {
        match self.engine {
            Engine::Auto if self.sat_solver.is_some() => Engine::Sat,
            Engine::Auto if self.branching.is_some() => Engine::Dlx,
            engine => engine,
        }
    }

    /// A solver whose time limit applies to each of its calls.
    pub(crate) fn solver_for_each_call(&self) -> Solver {
        let mut solver = self
            .limited_solver()
            .engine(self.engine)
            .branching(self.branching.unwrap_or_default())
            .amo(self.amo)
            .cardinality(self.cardinality)
            .cardinality_order(self.cardinality_order)
            .break_symmetry(self.break_symmetry);
        if let Some(command) = &self.sat_solver {
            solver = solver.sat_solver(command.clone());
        }
        solver
    }

    /// A solver for a single search, with the time that is left after `spent`.
    pub(crate) fn solver(&self, spent: Duration) -> Solver {
        let time_limit = self.time_limit.map(|limit| limit.saturating_sub(spent));
        Solver { time_limit, ..self.solver_for_each_call().engine(self.chosen_engine()) }
    }

    /// A solver for many runs that are timed. It has only the limits, which by default are one thread and ten seconds.
    pub(crate) fn solver_for_timing(&self) -> Solver {
        self.limited_solver()
            .threads(self.threads.map_or(1, NonZeroUsize::get))
            .time_limit(self.time_limit.unwrap_or(Duration::from_secs(10)))
    }

    fn limited_solver(&self) -> Solver {
        let unlimited = match self.threads {
            Some(threads) => Solver::on_threads(threads.get()),
            None => Solver::new(),
        };
        let mut solver = unlimited
            .seed(self.seed.unwrap_or_default())
            .cancel_token(self.cancel.clone())
            .progress(self.progress.clone());
        if let Some(ByteSize(bytes)) = self.memory_limit {
            solver = solver.memory_limit(bytes);
        }
        Solver { time_limit: self.time_limit, ..solver }
    }
}

fn seconds(text: &str) -> Result<Duration> {
    Duration::try_from_secs_f64(parse(Setting::TimeLimit, text)?)
        .map_err(|_| Error::Usage(message![Setting::TimeLimit, " is a number of seconds, from 0"]))
}
