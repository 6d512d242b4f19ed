//! Layers as sorted lists of keys, which suits any problem and any values.
//!
//! A move that changes nothing but forgotten facts keeps its states in order, so its new states are *streamed*
//! straight from the old list. Those of the other moves are nearly in order, and a stable sort, which merges the runs
//! that it finds, is quicker with them than a hash table. One pass then merges the streams and the sorted states into
//! the next list. Each thread takes a bucket of the new keys, and the result is the same on any number of threads.

mod frontier;
mod join;
mod merge;
pub(super) mod prune;

use itertools::Itertools;

use self::{
    frontier::{Frontier, Transitions},
    join::Join,
    prune::Pruner,
};
use super::{
    decisions::{Decisions, Move, Step},
    plan::{MOST_WORDS, Plan},
    states::Forecast,
    values::{Inflow, Values},
};
use crate::{
    base::{budget::Flow, fork_join::ForkJoin, memory::Memory, stats::Stats},
    engine::{
        Run,
        tuning::{
            SECONDS_PER_EDGE, SECONDS_PER_JOINED_PAIR, SECONDS_PER_SORTED_EDGE, SECONDS_PER_STEP,
            SECONDS_PER_TERM,
        },
    },
};

/// With this many states, each takes twice as long, because it is not in the cache.
const STATES_TO_SLOW: f64 = 1e6;

/// Takes `values` from the first state to the last, and says whether any solution gets there.
pub(super) fn sweep(
    plan: &Plan,
    values: &mut dyn Values,
    pruner: Option<Pruner>,
    run: &mut Run,
) -> Flow<bool> {
    match plan.words.max(run.settings.thresholds.least_words) {
        1 => sweep_keys::<1>(plan, values, pruner, run),
        2 => sweep_keys::<2>(plan, values, pruner, run),
        3 => sweep_keys::<3>(plan, values, pruner, run),
        4 => sweep_keys::<4>(plan, values, pruner, run),
        5..=8 => sweep_keys::<8>(plan, values, pruner, run),
        _ => sweep_keys::<MOST_WORDS>(plan, values, pruner, run),
    }
}

/// The sweep, on keys of `W` words.
fn sweep_keys<const W: usize>(
    plan: &Plan,
    values: &mut dyn Values,
    mut pruner: Option<Pruner>,
    run: &mut Run,
) -> Flow<bool> {
    let workers = &ForkJoin::new(run.budget.threads, run.settings.thresholds.states_per_piece);
    let memory = &Memory::new(run.budget);
    memory.take(plan.bytes())?;
    let mut frontier = Frontier::<W>::new(workers, memory);
    let mut forecast = Forecast::default();
    let mut seconds_left = None;
    let Decisions { steps, states: estimate, .. } = plan.decisions;

    for (at, step) in steps.iter().enumerate() {
        let old_states = frontier.keys().len();
        run.tally.stats.absorb(Stats { states: Some(old_states as u64), ..Stats::default() });
        run.budget.progress.advance(1.0 / steps.len() as f64);
        let threads = if values.is_count() { workers.busy_with(old_states) as f64 } else { 1.0 };
        // One step can multiply the states many times, so its sorting is paid for beforehand.
        let mut sorting = 0.0;
        let mut pay_for_sorting = |seconds: f64| {
            sorting += seconds / threads;
            run.meter.map_or(Ok(()), |meter| meter.report(seconds / threads, seconds_left))
        };

        let weights = step.moves().iter().map(Move::weight).collect_vec();
        let (buckets, effort) = match step {
            Step::Branch => {
                frontier.branch()?;
                values.branch(memory)?;
                continue;
            }
            Step::Join => {
                let branch = frontier.end_branch();
                let join = Join::new(plan, at, frontier.keys(), &branch, memory)?;
                pay_for_sorting(4.0 * SECONDS_PER_TERM * join.tests_with(frontier.keys().len()))?;
                pay_for_sorting(SECONDS_PER_JOINED_PAIR * frontier.count_pairs(&join)? as f64)?;
                frontier.list_pairs(&join)?;
                join.free(memory);
                memory.free(branch);
                (frontier.merge(&[])?, 0)
            }
            Step::Decide(_) => {
                let transitions = Transitions::new(plan, at, &weights, pruner.is_some());
                let test = pruner.as_mut().map(|pruner| pruner.test_after(plan, at));
                let moved =
                    frontier.list_moved(&transitions, values.counts_by_weight(), test.as_ref())?;
                pay_for_sorting(SECONDS_PER_SORTED_EDGE * moved as f64)?;
                let effort =
                    old_states * transitions.effort() + test.map_or(0, |test| test.effort());
                (frontier.merge(&transitions.streamed)?, effort)
            }
        };
        let states: usize = buckets.iter().map(|bucket| bucket.states).sum();
        let edges: usize = buckets.iter().map(|bucket| bucket.edges.len()).sum();
        if states == 0 {
            return Ok(false);
        }

        let inflow = Inflow { buckets, weights: &weights, workers, memory };
        if let Some(pruner) = &mut pruner {
            pruner.gather(&inflow)?;
        }
        match step {
            Step::Join => values.join(&inflow)?,
            _ => values.gather(&inflow)?,
        }

        if let Some(meter) = run.meter {
            let words = 2 * effort + edges * values.words_per_state();
            let merging = SECONDS_PER_TERM * words as f64 + SECONDS_PER_EDGE * edges as f64;
            let cache_penalty = 1.0 + (states as f64 / STATES_TO_SLOW).min(1.0);
            let seconds = (merging / threads + sorting) * cache_penalty;
            let rest_of_sweep = forecast.step(estimate, at, states, seconds);
            seconds_left = Some(match &pruner {
                Some(pruner) => pruner.sweeps_left() * rest_of_sweep,
                None => rest_of_sweep.max(forecast.least_seconds_left(estimate) / threads),
            });
            meter.report(SECONDS_PER_STEP + seconds - sorting, seconds_left)?;
        }
    }
    Ok(pruner.is_none_or(|pruner| pruner.is_within_cutoff()))
}
