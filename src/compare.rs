//! Times engines side by side.

use std::time::Duration;

use itertools::Itertools;

use crate::{
    budget::Stop,
    count::Count,
    error::{Error, Result},
    instance::Instance,
    solve::{Answer, Outcome, Question, Solver},
    verify,
};

/// How often each engine is run.
#[derive(Clone, Copy)]
pub(crate) struct Repeats {
    /// Runs that are not measured.
    pub warmup: Option<u32>,
    pub runs: Option<u32>,
}

impl Repeats {
    const WARMUP: u32 = 1;
    const RUNS: u32 = 5;
    /// Unless the numbers of runs were given, an engine gets no more of them after this long.
    const ENOUGH: Duration = Duration::from_secs(1);
}

/// An engine with its settings.
pub(crate) struct Candidate {
    pub label: String,
    pub solver: Solver,
    /// Set once it has hit a limit, since larger sizes would hit it too.
    pub is_dropped: bool,
}

/// One candidate on one problem.
pub(crate) struct Entry {
    pub label: String,
    /// The last run.
    pub outcome: Outcome<Option<Count>>,
    /// `None` if the run stopped.
    pub timing: Option<Timing>,
}

pub(crate) struct Timing {
    pub runs: usize,
    pub encoding: Option<Spread>,
    pub search: Spread,
    pub total: Spread,
}

/// Some measured times, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spread {
    pub median: f64,
    pub least: f64,
    pub most: f64,
}

impl Spread {
    pub fn of(times: impl IntoIterator<Item = Duration>) -> Option<Self> {
        let times = times.into_iter().sorted().map(|time| time.as_secs_f64()).collect_vec();
        let (&least, &most) = times.first().zip(times.last())?;
        Some(Self {
            median: f64::midpoint(times[(times.len() - 1) / 2], times[times.len() / 2]),
            least,
            most,
        })
    }
}

/// All the candidates on one problem.
#[derive(Default)]
pub(crate) struct Comparison {
    pub entries: Vec<Entry>,
    /// Each candidate that refused the problem as too large, and why.
    pub refusals: Vec<(String, String)>,
    /// How answers differ, if they do.
    pub conflict: Option<String>,
}

impl Comparison {
    /// Runs each candidate that is not dropped, and that takes the problem.
    pub fn run(
        candidates: &mut [Candidate],
        instance: Instance,
        question: Question,
        repeats: Repeats,
    ) -> Result<Self> {
        let mut comparison = Self::default();
        let mut answers = Vec::new();
        for candidate in candidates.iter_mut().filter(|candidate| !candidate.is_dropped) {
            let measured = match question.suits(candidate.solver.engine, instance) {
                Ok(()) => candidate.measure(instance, question, repeats, &mut answers),
                Err(_) => continue,
            };
            match measured {
                Ok(entry) => {
                    candidate.is_dropped = entry.timing.is_none();
                    let was_interrupted = matches!(&entry.outcome.answer, Answer::Stopped(it) if it.reason == Stop::Cancelled);
                    comparison.entries.push(entry);
                    if was_interrupted {
                        break;
                    }
                }
                Err(Error::Limit(reason)) => {
                    candidate.is_dropped = true;
                    comparison.refusals.push((candidate.label.clone(), reason));
                }
                Err(error) => return Err(error),
            }
        }
        if !answers.iter().map(|(_, answer)| answer).all_equal() {
            let said =
                answers.iter().unique().map(|(label, answer)| format!("{label} says {answer}"));
            comparison.conflict = Some(said.format(", ").to_string());
        }
        Ok(comparison)
    }

    /// An entry's median time, divided by the smallest.
    pub fn relative_time(&self, entry: &Entry) -> Option<f64> {
        let median = |entry: &Entry| entry.timing.as_ref().map(|timing| timing.total.median);
        let fastest = self.entries.iter().filter_map(median).min_by(f64::total_cmp)?;
        Some(median(entry)? / fastest).filter(|ratio| ratio.is_finite())
    }
}

impl Candidate {
    /// Adds the answer of every run to `answers`.
    fn measure(
        &self,
        instance: Instance,
        question: Question,
        repeats: Repeats,
        answers: &mut Vec<(String, String)>,
    ) -> Result<Entry> {
        let mut warmups_left = repeats.warmup.unwrap_or(Repeats::WARMUP);
        let (mut samples, mut spent) = (Vec::new(), Duration::ZERO);
        loop {
            let outcome = self.solver.ask(instance, question)?;
            let Answer::Exact(answer) = &outcome.answer else {
                return Ok(Entry { label: self.label.clone(), outcome, timing: None });
            };
            let table = outcome.by_size.as_ref().map(|counts| counts.iter().join(" "));
            answers.push((self.label.clone(), table.unwrap_or_else(|| verify::show(answer))));
            spent += outcome.stats.time;
            let is_slow = spent > Repeats::ENOUGH;
            if warmups_left > 0 && (repeats.warmup.is_some() || !is_slow) {
                warmups_left -= 1;
                continue;
            }
            samples.push((outcome.stats.encoding_time, outcome.stats.time));
            if samples.len() as u32
                >= repeats.runs.unwrap_or(if is_slow { 1 } else { Repeats::RUNS })
            {
                let searches = samples
                    .iter()
                    .map(|&(encoding, total)| total.saturating_sub(encoding.unwrap_or_default()));
                let timing =
                    Spread::of(searches).zip(Spread::of(samples.iter().map(|&(_, total)| total)));
                let encoding = Spread::of(samples.iter().filter_map(|&(encoding, _)| encoding));
                let timing = timing.map(|(search, total)| Timing {
                    runs: samples.len(),
                    encoding,
                    search,
                    total,
                });
                return Ok(Entry { label: self.label.clone(), outcome, timing });
            }
        }
    }
}
