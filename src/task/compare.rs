//! Times engines, and users' own programs, side by side.
//!
//! The answer of every run is kept, warm-ups included, so a comparison also shows a candidate that is wrong only some
//! of the time.

use std::time::Duration;

use itertools::Itertools;

use crate::{
    base::{
        budget::Stop,
        count::{Count, show_answer},
        error::{Error, Result},
        process::SatCommand,
        stats::Stats,
    },
    model::Question,
    problem::instance::Instance,
    solve::{Answer, Outcome, Solver},
    task::program::{self, Response},
};

/// How often each engine is run.
#[derive(Clone, Copy)]
pub(crate) struct Repeats {
    /// Runs that are not measured.
    pub warmup: Option<u32>,
    pub runs: Option<u32>,
    /// More runs are measured until they have taken this long.
    pub least_time: Duration,
}

impl Repeats {
    const WARMUP: u32 = 1;
    const RUNS: u32 = 5;
    /// Unless the numbers of runs were given, an engine gets no more of them after this long.
    const ENOUGH: Duration = Duration::from_secs(1);
}

/// An engine with its settings, or a user's program, which takes only the limits from the solver.
pub(crate) struct Candidate {
    pub label: String,
    pub solver: Solver,
    pub program: Option<SatCommand>,
    /// Whether its engine was asked for by name, so that a problem which it does not take is an error.
    pub is_required: bool,
    /// Set once it has hit a limit, since larger sizes would hit it too.
    pub is_dropped: bool,
}

/// A question about one problem.
#[derive(Clone, Copy)]
pub(crate) struct Contest<'a> {
    pub instance: Instance<'a>,
    pub question: Question,
    /// The problem as a program reads it.
    pub input: &'a [u8],
    pub repeats: Repeats,
}

/// One run of a candidate.
pub(crate) enum Run {
    Engine(Box<Outcome<Option<Count>>>),
    Program(Response, Box<Stats>),
}

impl Run {
    pub fn stats(&self) -> &Stats {
        match self {
            Self::Engine(outcome) => &outcome.stats,
            Self::Program(_, stats) => stats,
        }
    }

    /// The whole answer as text, with its counts by size if it has them.
    pub fn answer(&self) -> Option<String> {
        match self {
            Self::Engine(outcome) => {
                let table = outcome.by_size.as_ref().map(|counts| counts.iter().join(" "));
                outcome.exact_answer().map(|answer| table.unwrap_or_else(|| show_answer(answer)))
            }
            Self::Program(response, _) => response.answer().map(String::from),
        }
    }

    pub fn stop(&self) -> Option<Stop> {
        match self {
            Self::Engine(outcome) => match &outcome.answer {
                Answer::Stopped(stopped) => Some(stopped.reason),
                Answer::Exact(_) => None,
            },
            Self::Program(Response::Stopped(reason), _) => Some(*reason),
            Self::Program(..) => None,
        }
    }

    /// How the run ended, in a word or two.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Engine(_) => self.stop().map_or("finished", Stop::status),
            Self::Program(response, _) => response.status(),
        }
    }
}

/// One candidate on one problem.
pub(crate) struct Entry {
    pub label: String,
    pub last: Run,
    /// `None` if the last run gave no answer.
    pub timing: Option<Timing>,
}

/// The times of the runs that were measured.
pub(crate) struct Timing {
    pub runs: usize,
    pub encoding: Option<Spread>,
    pub search: Spread,
    pub total: Spread,
    /// Of the totals, in seconds.
    pub mean: f64,
}

/// The times of one run.
struct Sample {
    encoding: Option<Duration>,
    total: Duration,
}

impl Timing {
    /// `None` if there are no samples.
    fn of(samples: &[Sample]) -> Option<Self> {
        let search_time =
            |sample: &Sample| sample.total.saturating_sub(sample.encoding.unwrap_or_default());
        let totals = samples.iter().map(|sample| sample.total);
        Some(Self {
            runs: samples.len(),
            encoding: Spread::of(samples.iter().filter_map(|sample| sample.encoding)),
            search: Spread::of(samples.iter().map(search_time))?,
            total: Spread::of(totals.clone())?,
            mean: totals.sum::<Duration>().as_secs_f64() / samples.len() as f64,
        })
    }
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
        let least = *times.first()?;
        let most = *times.last()?;
        let median = f64::midpoint(times[(times.len() - 1) / 2], times[times.len() / 2]);
        Some(Self { median, least, most })
    }
}

/// All the candidates on one problem.
#[derive(Default)]
pub(crate) struct Comparison {
    pub entries: Vec<Entry>,
    /// Each candidate that refused the problem as too large, and why.
    pub refusals: Vec<(String, String)>,
    /// How answers differ, and how programs have failed.
    pub faults: Vec<String>,
}

impl Comparison {
    /// Runs each candidate that is not dropped, and that takes the problem. Each entry is shown as it comes.
    pub fn run(
        candidates: &mut [Candidate],
        contest: Contest,
        show: &mut dyn FnMut(&Entry),
    ) -> Result<Self> {
        let family = contest.instance.family();
        for candidate in candidates.iter().filter(|candidate| candidate.is_required) {
            contest.question.require(candidate.solver.engine, family)?;
        }

        let mut comparison = Self::default();
        let mut answers = Vec::new();
        for candidate in candidates {
            if candidate.is_dropped
                || contest.question.suits(candidate.solver.engine, family).is_err()
            {
                continue;
            }
            let entry = match candidate.measure(contest, &mut answers) {
                Ok(entry) => entry,
                Err(Error::Limit(reason)) => {
                    candidate.is_dropped = true;
                    comparison.refusals.push((candidate.label.clone(), reason));
                    continue;
                }
                Err(error) => return Err(error),
            };

            let stop = entry.last.stop();
            candidate.is_dropped = stop.is_some();
            if let Run::Program(response, _) = &entry.last
                && entry.timing.is_none()
                && stop.is_none()
            {
                comparison.faults.push(format!("`{}` {response}", entry.label));
            }
            show(&entry);
            comparison.entries.push(entry);
            if stop == Some(Stop::Cancelled) {
                break;
            }
        }

        if !answers.iter().map(|(_, answer)| answer).all_equal() {
            let said =
                answers.iter().unique().map(|(label, answer)| format!("{label} says {answer}"));
            comparison.faults.push(format!("the answers differ: {}", said.format(", ")));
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
    fn run_once(&self, contest: Contest) -> Result<Run> {
        let Some(command) = &self.program else {
            let outcome = self.solver.ask(contest.instance.family(), contest.question)?;
            return Ok(Run::Engine(Box::new(outcome)));
        };
        let (response, time) = program::run(command, contest.input, &self.solver)?;
        Ok(Run::Program(response, Box::new(Stats { time, ..Stats::default() })))
    }

    /// Runs the candidate as often as the contest says, or until it gives no answer. The answer of every run is added
    /// to `answers`, with the candidate's label.
    fn measure(&self, contest: Contest, answers: &mut Vec<(String, String)>) -> Result<Entry> {
        let repeats = contest.repeats;
        let label = self.label.clone();
        let mut warmups_left = repeats.warmup.unwrap_or(Repeats::WARMUP);
        let mut samples = Vec::new();
        let mut spent = Duration::ZERO;
        let mut measured = Duration::ZERO;
        loop {
            let last = self.run_once(contest)?;
            let Some(answer) = last.answer() else {
                return Ok(Entry { label, last, timing: None });
            };
            answers.push((label.clone(), answer));

            spent += last.stats().time;
            let is_slow = spent > Repeats::ENOUGH;
            if warmups_left > 0 && (repeats.warmup.is_some() || !is_slow) {
                warmups_left -= 1;
                continue;
            }

            samples.push(Sample { encoding: last.stats().encoding_time, total: last.stats().time });
            let wanted = repeats.runs.unwrap_or(if is_slow { 1 } else { Repeats::RUNS });
            measured += last.stats().time;
            if samples.len() as u32 >= wanted && measured >= repeats.least_time {
                return Ok(Entry { label, last, timing: Timing::of(&samples) });
            }
        }
    }
}
