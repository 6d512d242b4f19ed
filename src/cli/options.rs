//! The options that set up a solver.

use std::{num::NonZeroUsize, str::FromStr, time::Duration};

use bytesize::ByteSize;
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};

use super::{console::Console, unused::Uses};
use crate::{
    base::{error::Error, process::SatCommand},
    encode::{
        CardinalityOrder,
        cnf::{Amo, Cardinality},
    },
    engine::Engine,
    model::Question,
    solve::Solver,
};

/// Parses one of the library's named enums, and lists the names in the help.
pub(super) fn one_of<T>(
    all: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Copy + FromStr<Err = Error> + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).try_map(|text| text.parse())
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(super) struct LimitOptions {
    /// How many threads to use [default: all cores, but 1 in compare and stress]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Stop after this long, as in 30s or 2h, and print what is proved. In verify it is for each
    /// engine, and in compare and stress for each run, where it is 10s unless set
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// Keep the engine's tables within this, as in 4GiB [default: half of the memory]
    #[arg(long, value_name = "BYTES")]
    memory_limit: Option<ByteSize>,
}

/// A bare number is in seconds.
fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(text).ok());
    time.ok_or_else(|| "give a time such as 500ms, 30s, 5min or 2h".into())
}

impl LimitOptions {
    /// A solver that Ctrl-C stops, and that shows its progress. Call this after reading the input.
    pub fn solver(&self, console: &mut Console) -> Solver {
        let mut solver = console.host.attach(Solver::new().seed(console.options.seed()));
        if let Some(threads) = self.threads {
            solver = solver.threads(threads.get());
        }
        if let Some(ByteSize(bytes)) = self.memory_limit {
            solver = solver.memory_limit(bytes);
        }
        Solver { time_limit: self.time_limit, ..solver }
    }

    /// The same, but by default on one thread and with ten seconds for each call.
    pub fn solver_for_many_runs(&self, console: &mut Console) -> Solver {
        let solver = self.solver(console).threads(self.threads.map_or(1, NonZeroUsize::get));
        solver.time_limit(self.time_limit.unwrap_or(Duration::from_secs(10)))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchOptions {
    /// The method of search
    #[arg(long, value_name = "NAME", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(Engine::ALL, Engine::name))]
    pub engine: Engine,
    /// How a formula says "at most one"
    #[arg(long, value_name = "NAME", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(Amo::ALL, Amo::name))]
    amo: Amo,
    /// How a formula says how many pieces there are
    #[arg(long, value_name = "NAME", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(Cardinality::ALL, Cardinality::name))]
    cardinality: Cardinality,
    /// The order of the pieces in that count
    #[arg(long, value_name = "NAME", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(CardinalityOrder::ALL, CardinalityOrder::name))]
    cardinality_order: CardinalityOrder,
    /// Keep one model of each class under symmetry in a formula: for one solution, an optimum or --unique
    #[arg(long)]
    break_symmetry: bool,
    /// A program that the sat engine runs in place of varisat, such as cadical
    #[arg(long, value_name = "COMMAND")]
    sat_solver: Option<SatCommand>,
    #[command(flatten)]
    pub limits: LimitOptions,
}

impl SearchOptions {
    /// Refuses to break symmetry, unless one solution of each class `is_enough` for the answer.
    pub fn check_breaking(&self, is_enough: bool) -> Result<(), Error> {
        check_breaking(self.break_symmetry, is_enough)
    }

    /// A solver whose time limit applies to each call.
    pub fn solver_for_each_call(&self, console: &mut Console) -> Solver {
        let solver = self.limits.solver(console).engine(self.engine).amo(self.amo);
        let solver = solver.cardinality(self.cardinality).cardinality_order(self.cardinality_order);
        let solver = solver.break_symmetry(self.break_symmetry);
        self.sat_solver.iter().cloned().fold(solver, Solver::sat_solver)
    }

    /// A solver with the time that the command has left. Naming a SAT solver asks for the sat
    /// engine, unless another was named too.
    pub fn solver(&self, console: &mut Console) -> Solver {
        let mut solver = self.solver_for_each_call(console);
        solver.time_limit = solver.time_limit.map(|limit| limit.saturating_sub(console.elapsed()));
        solver.engine(self.chosen_engine())
    }

    fn chosen_engine(&self) -> Engine {
        match (&self.sat_solver, self.engine) {
            (Some(_), Engine::Auto) => Engine::Sat,
            (_, engine) => engine,
        }
    }

    /// What a search by [`solver`](Self::solver) uses.
    pub fn uses(&self) -> Uses {
        self.uses_of(&[self.chosen_engine()])
    }

    /// What searches by these engines use.
    pub fn uses_of(&self, engines: &[Engine]) -> Uses {
        let may_run = |engine| engines.contains(&engine) || engines.contains(&Engine::Auto);
        let formula = may_run(Engine::Sat);
        let seed = may_run(Engine::Lp) || may_run(Engine::Repair);
        Uses { search: true, formula, symmetry_breaking: formula, sat_solver: formula, seed }
    }

    fn shuffles_counts(&self) -> bool {
        self.cardinality_order == CardinalityOrder::Random
    }

    /// Names each of these options that was given, but is for something that the command does not use.
    pub fn note_unused(&self, uses: Uses, console: &Console) {
        if !uses.search {
            console.note_unused(
                [("--engine", self.engine != Engine::Auto)],
                "nothing is searched for",
            );
        }
        if !uses.formula {
            let encodings = [
                ("--amo", self.amo != Amo::Auto),
                ("--cardinality", self.cardinality != Cardinality::Auto),
                ("--cardinality-order", self.cardinality_order != CardinalityOrder::Auto),
            ];
            console.note_unused(encodings, NO_FORMULA);
        }
        if !uses.symmetry_breaking {
            console.note_unused([("--break-symmetry", self.break_symmetry)], NO_FORMULA);
        }
        if !uses.sat_solver {
            console.note_unused([("--sat-solver", self.sat_solver.is_some())], NO_SAT);
        }
        if !(uses.seed || uses.formula && self.shuffles_counts()) {
            console.note_unused(
                [("--seed", console.options.seed.is_some())],
                "nothing is drawn at random",
            );
        }
    }
}

const NO_FORMULA: &str = "no formula is built with it; see --engine sat";
pub(super) const NO_SAT: &str = "the sat engine does not run";

/// Refuses a question that a model counter cannot answer.
pub(super) fn require_counting(question: Question) -> Result<(), Error> {
    let refusal =
        || Error::Invalid(format!("--model-counter counts, so it cannot go with --ask {question}"));
    question.counts().then_some(()).ok_or_else(refusal)
}

pub(super) fn check_breaking(is_asked: bool, is_enough: bool) -> Result<(), Error> {
    let why = "--break-symmetry keeps one solution of each class, so it is for one solution, an optimum, or a \
               count or a list with --unique that is not cut into a job";
    (is_enough || !is_asked).then_some(()).ok_or_else(|| Error::Invalid(why.into()))
}
