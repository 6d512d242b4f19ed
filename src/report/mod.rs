//! Tables and pictures. Everything here makes text; only `cli` prints.

pub(crate) mod comparison;
pub(crate) mod diagram;
pub(crate) mod explanation;
pub(crate) mod formula;
pub(crate) mod frequencies;
#[cfg(feature = "cli")]
pub(crate) mod job;
pub(crate) mod json;
pub(crate) mod picture;
pub(crate) mod plot;
pub(crate) mod position;
mod problem;
pub(crate) mod puzzles;
pub(crate) mod solutions;
mod svg;
pub(crate) mod table;
pub(crate) mod verdict;
pub(crate) mod viewer;

use itertools::Itertools;

pub(crate) use crate::base::named::counted;
use crate::{
    base::{
        count::{Count, show_answer},
        stats::Stats,
    },
    model::Question,
    solve::{Answer, Outcome, Stopped, Unsettled},
};

/// A time in seconds, with three figures and a fitting unit.
pub(crate) fn seconds(seconds: f64) -> String {
    const YEAR: f64 = 365.25 * 86_400.0;
    let (value, unit) = match seconds {
        ..0.9995e-3 => (seconds * 1e6, "µs"),
        ..0.9995 => (seconds * 1e3, "ms"),
        ..120.0 => (seconds, "s"),
        ..7200.0 => (seconds / 60.0, "min"),
        ..172_800.0 => (seconds / 3600.0, "h"),
        ..YEAR => (seconds / 86_400.0, "days"),
        _ => (seconds / YEAR, "years"),
    };
    format!("{} {unit}", three_figures(value))
}

pub(crate) fn three_figures(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        ..1e6 => format!("{value:.0}"),
        _ => format!("{value:.2e}"),
    }
}

/// The bound that a stopped run prints: `>=2150`, `<=6` for a minimum, or `unknown`.
pub(crate) fn bound(stopped: &Stopped, question: Question) -> String {
    match (question, &stopped.lower, &stopped.upper) {
        (Question::Min, _, Some(upper)) => format!("<={upper}"),
        (Question::Count | Question::BySize | Question::Max, Some(lower), _) => {
            format!(">={lower}")
        }
        _ => "unknown".into(),
    }
}

/// The bounds on an optimum, in words.
pub(crate) fn between(bounds: [Option<u64>; 2]) -> String {
    let ends = ["at least", "at most"].into_iter().zip(bounds);
    let ends = ends.filter_map(|(words, bound)| Some(format!("{words} {}", bound?)));
    format!("the optimum is {}", ends.format(" and "))
}

/// All that a stopped run knows of an optimum, indented.
fn unsettled(known: &Unsettled) -> String {
    let best = known.line.as_ref().map(|line| format!("\n  the best solution found: {line}"));
    format!("  {}{}", between(known.bounds), best.unwrap_or_default())
}

/// An answer or a bound, as stdout has it.
pub(crate) fn answer(answer: &Answer<Option<Count>>, question: Question) -> String {
    match answer {
        Answer::Exact(exact) => show_answer(exact),
        Answer::Stopped(stopped) => bound(stopped, question),
    }
}

/// The verdict on a solution, as stdout has it.
pub(crate) fn validity<E>(verdict: &Result<(), E>) -> &'static str {
    if verdict.is_ok() { "valid" } else { "invalid" }
}

/// A line for each size and its count, after `prefix`. With no solution of any size, there is a line for size 0.
pub(crate) fn by_size(counts: &[Count], prefix: &str) -> String {
    if counts.is_empty() {
        return format!("{prefix}0 0");
    }
    counts.iter().enumerate().map(|(size, count)| format!("{prefix}{size} {count}")).join("\n")
}

/// The size of the formulation, if the engine has one.
pub(crate) fn formulation(stats: &Stats) -> Option<String> {
    if let (Some(items), Some(options)) = (stats.items, stats.options) {
        return Some(format!("{items} items, {options} options"));
    }
    Some(format!("{} variables, {} clauses", stats.variables?, stats.clauses?))
}

/// An indented line for each figure that a run has.
pub(crate) fn figures(stats: &Stats) -> Vec<String> {
    let counts = [
        ("items", stats.items),
        ("options", stats.options),
        ("variables", stats.variables),
        ("clauses", stats.clauses),
        ("nodes", stats.nodes),
        ("updates", stats.updates),
        ("states", stats.states),
        ("conflicts", stats.conflicts),
        ("decisions", stats.decisions),
        ("propagations", stats.propagations),
    ];
    let others = [
        ("nodes at each depth", stats.profile.as_ref().map(|profile| profile.iter().join(" "))),
        ("encoding time", stats.encoding_time.map(|time| seconds(time.as_secs_f64()))),
    ];
    let counts = counts.map(|(name, count)| (name, count.map(|count| count.to_string())));
    let all = counts.into_iter().chain(others);
    all.filter_map(|(name, figure)| Some(format!("  {name}: {}", figure?))).collect()
}

/// Lines that say which engine worked on a `subject` and for how long, and what is known if it stopped.
pub(crate) fn account<T>(subject: &str, outcome: &Outcome<T>, has_stats: bool) -> Vec<String> {
    let engine = outcome.engine;
    let time = seconds(outcome.stats.time.as_secs_f64());
    let mut lines = Vec::new();
    match &outcome.answer {
        Answer::Exact(_) => {
            lines.push(format!("{subject}: {engine} took {time}"));
            lines.extend(outcome.obstacle.iter().map(|why| format!("there is none: {why}")));
        }
        Answer::Stopped(Stopped { reason, optimum, .. }) => {
            lines.push(format!("{subject}: {engine} {reason} after {time}, with no full answer"));
            lines.extend(optimum.as_deref().map(unsettled));
        }
    }
    if has_stats {
        lines.extend(figures(&outcome.stats));
    }
    lines
}
