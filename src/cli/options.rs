//! The arguments that say how to search, and the [`Options`] that they fill.

use std::{num::NonZeroUsize, time::Duration};

use bytesize::ByteSize;
use clap::Args;

use super::{console::Console, problem::one_of};
use crate::{
    api::Options,
    base::process::SatCommand,
    encode::{
        CardinalityOrder,
        cnf::{Amo, Cardinality},
    },
    engine::{Branching, Engine},
};

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(super) struct LimitOptions {
    /// How many threads to use [default: all cores, but 1 in compare and stress]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Stop after this long, as in 30s or 2h, and print what is proved. In verify it is for each
    /// engine, and in compare and stress for each run, where it is 10s unless set
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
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
    pub fn options(self, console: &Console) -> Options {
        let Self { threads, time_limit, memory_limit } = self;
        Options { threads, time_limit, memory_limit, ..console.search_options() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchOptions {
    /// The method of search
    #[arg(long, value_name = "NAME", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Engine,
    /// Which item dlx branches on: that with the fewest options, or the first [default: fewest]
    #[arg(long, value_name = "RULE")]
    #[arg(ignore_case = true, value_parser = one_of(Branching::ALL, Branching::name))]
    branching: Option<Branching>,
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
    limits: LimitOptions,
}

impl SearchOptions {
    pub fn options(self, console: &Console) -> Options {
        Options {
            engine: self.engine,
            branching: self.branching,
            amo: self.amo,
            cardinality: self.cardinality,
            cardinality_order: self.cardinality_order,
            break_symmetry: self.break_symmetry,
            sat_solver: self.sat_solver,
            ..self.limits.options(console)
        }
    }
}
