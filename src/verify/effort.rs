//! How hard a question is for each engine.

use itertools::Itertools;

use crate::{
    budget::Budget,
    count::Count,
    engine::{self, Engine},
    solve::{Instance, Question},
};

/// Every engine is tried on a problem with up to this many squares or options.
const SMALL: u64 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// The engine is run in any case.
    Small,
    /// It is run only if the answer is not confirmed otherwise.
    Large,
    /// It would not finish.
    Hopeless,
}

pub(super) fn fastest_first(instance: Instance, question: Question) -> Vec<Engine> {
    let rank = |&engine: &Engine| match engine {
        Engine::Simd => 1,
        Engine::Bitset => 2,
        Engine::Dlx => 3,
        // A SAT solver is slow to list, but quick to refute.
        Engine::Sat if !question.counts() => 4,
        Engine::Backtrack => 5,
        Engine::Sat => 6,
        _ => 0,
    };
    question.engines(instance).sorted_by_key(rank).collect()
}

/// How hard a question is for an engine, given that its answer is at least `known`.
pub(super) fn effort(
    engine: Engine,
    instance: Instance,
    question: Question,
    known: Option<&Count>,
    budget: &Budget,
) -> Effort {
    if engine == Engine::Sweep {
        let forecast = engine::sweep_forecast(instance.rough_case(), budget);
        return match forecast.map_or(f64::INFINITY, |forecast| forecast.seconds) {
            ..10.0 => Effort::Small,
            ..1e6 => Effort::Large,
            _ => Effort::Hopeless,
        };
    }
    // The counts that an engine reaches in about a second, and those beyond days of work.
    let (quick, hopeless): (u64, u64) = match engine {
        Engine::Sat => (30_000, 10u64.pow(9)),
        Engine::Backtrack | Engine::Dlx => (400_000, 10u64.pow(12)),
        Engine::Bitset => (3_000_000, 10u64.pow(14)),
        Engine::Simd => (100_000_000, u64::MAX),
        Engine::Join => (1_000_000_000, u64::MAX),
        _ => return Effort::Small,
    };
    let size = match instance {
        Instance::Board(problem) => problem.board().area(),
        Instance::Cover(cover) => cover.option_count() as u64,
    };
    match known.filter(|_| question.counts()).map_or(Some(0), Count::to_u64) {
        Some(count) if count <= quick && size <= SMALL => Effort::Small,
        Some(count) if count <= hopeless => Effort::Large,
        _ => Effort::Hopeless,
    }
}
