//! The terminal: answers on stdout; notes, errors and progress on stderr; and Ctrl-C.

use std::{
    fmt::Display,
    io::{self, BufWriter, IsTerminal, StdoutLock, Write},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use itertools::Itertools;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::{
    Status,
    options::{Format, OutputOptions},
    problem::Subject,
};
use crate::{
    budget::{CancelToken, Progress},
    count::Count,
    error::{Error, Result},
    report::{self, json},
    solve::{Answer, Outcome, Question, Solver},
};

/// How often the progress bar and the signals are looked at.
const TICK: Duration = Duration::from_millis(100);
/// A search gets no bar until nothing has been printed for this many ticks.
const TICKS_BEFORE_BAR: usize = 5;
/// After a signal, the ticks that a command gets to print its partial result.
const TICKS_OF_GRACE: usize = 50;
const BAR_STEPS: u64 = 1_000_000;

pub(super) struct Console {
    pub options: OutputOptions,
    out: BufWriter<StdoutLock<'static>>,
    started: Instant,
    cancel: CancelToken,
    progress: Progress,
    bar: ProgressBar,
    /// The ticks since something was last written to the terminal.
    idle_ticks: Arc<AtomicUsize>,
    /// The number of the signal that arrived, or 0. `None` until signals are caught.
    signal: Option<Arc<AtomicUsize>>,
}

impl Console {
    pub fn new(options: OutputOptions) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {elapsed} gone, {msg}");
        let bar = ProgressBar::hidden().with_style(style.expect("the template is valid"));
        bar.set_length(BAR_STEPS);
        let (cancel, progress, idle_ticks, signal) = Default::default();
        let out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        Self { options, out, started: Instant::now(), cancel, progress, bar, idle_ticks, signal }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Lets signals stop `solver`, and shows its progress. Until the first call a signal simply
    /// ends the process, which is what a user who is typing a board expects.
    pub fn attach(&mut self, solver: Solver) -> Solver {
        if self.signal.is_none() {
            let signal = Arc::new(AtomicUsize::new(0));
            for number in [SIGINT, SIGTERM] {
                // If this fails the signal keeps its usual effect.
                let _ = signal_hook::flag::register_usize(number, signal.clone(), number as usize);
                let _ = signal_hook::flag::register(number, self.cancel.0.clone());
            }
            self.watch(signal.clone());
            self.signal = Some(signal);
        }
        Solver { progress: self.progress.clone(), ..solver.cancel_token(self.cancel.clone()) }
    }

    fn watch(&self, signal: Arc<AtomicUsize>) {
        let shows_bar = !self.options.quiet && io::stderr().is_terminal();
        let (bar, progress, idle_ticks) =
            (self.bar.clone(), self.progress.clone(), self.idle_ticks.clone());
        let watch = move || {
            let (mut last_share, mut since) = (0.0, Instant::now());
            while signal.load(Relaxed) == 0 {
                thread::sleep(TICK);
                let share = progress.share();
                if share < last_share {
                    since = Instant::now();
                }
                last_share = share;
                if shows_bar && idle_ticks.fetch_add(1, Relaxed) >= TICKS_BEFORE_BAR {
                    if bar.is_hidden() {
                        bar.set_draw_target(ProgressDrawTarget::stderr());
                    }
                    let left = since.elapsed().as_secs_f64() * (1.0 - share) / share;
                    let left =
                        left.is_finite().then(|| format!("about {} left", report::seconds(left)));
                    bar.set_message(left.unwrap_or("searching".into()));
                    bar.set_position((share * BAR_STEPS as f64) as u64);
                }
            }
            thread::sleep(TICK * TICKS_OF_GRACE as u32);
            std::process::exit(128 + signal.load(Relaxed) as i32);
        };
        // The command works without this thread, only with no bar.
        let _ = thread::Builder::new().spawn(watch);
    }

    /// The exit status that tells of a signal, if one arrived.
    pub fn interruption(&self) -> Option<u8> {
        self.signal
            .as_ref()
            .map(|signal| signal.load(Relaxed) as u8)
            .filter(|&it| it > 0)
            .map(|it| 128 + it)
    }

    fn clear_bar(&self) {
        if self.idle_ticks.swap(0, Relaxed) > TICKS_BEFORE_BAR {
            self.bar.finish_and_clear();
            self.bar.set_draw_target(ProgressDrawTarget::hidden());
            self.bar.reset();
        }
    }

    /// Stdout, for answers alone.
    pub fn out(&mut self) -> &mut impl Write {
        self.clear_bar();
        &mut self.out
    }

    pub fn print(&mut self, line: impl Display) -> Result<()> {
        Ok(writeln!(self.out(), "{line}")?)
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.out().flush()?)
    }

    pub fn note(&self, line: impl Display) {
        if !self.options.quiet {
            self.clear_bar();
            // With stderr gone there is nowhere left to complain.
            let _ = writeln!(io::stderr(), "{line}");
        }
    }

    pub fn error(&self, error: impl Display) {
        self.clear_bar();
        let _ = writeln!(io::stderr(), "error: {error}");
    }

    /// Whether stdout is a terminal whose user has not turned colours off.
    pub fn has_colours(&self) -> bool {
        static HAS_COLOURS: LazyLock<bool> = LazyLock::new(|| {
            let variable = |name| std::env::var_os(name).unwrap_or_default();
            io::stdout().is_terminal()
                && variable("NO_COLOR").is_empty()
                && variable("TERM") != "dumb"
        });
        *HAS_COLOURS
    }

    pub fn is_json(&self) -> bool {
        self.options.format == Format::Json
    }

    /// Refuses any format but text, JSON and `others`.
    pub fn accept_formats(&self, others: &[Format]) -> Result<()> {
        let accepted = [&[Format::Text, Format::Json], others].concat();
        if accepted.contains(&self.options.format) {
            return Ok(());
        }
        let names = accepted
            .iter()
            .filter_map(Format::to_possible_value)
            .map(|it| it.get_name().to_owned());
        Err(Error::Invalid(format!("this command's formats are {}", names.format(", "))))
    }

    /// Prints the answer to a question, and says how it was reached.
    pub fn answer(
        &mut self,
        subject: &Subject,
        question: Question,
        outcome: &Outcome<Option<Count>>,
    ) -> Result<Status> {
        if self.is_json() {
            self.print(self.record(subject, question, outcome))?;
        } else {
            let answer = report::answer(&outcome.answer, question);
            match (subject.index, &outcome.answer) {
                (None, _) => self.print(answer)?,
                (Some(index), Answer::Exact(_)) => self.print(format_args!("{index} {answer}"))?,
                // A range is a b-file, which has exact lines only.
                (Some(index), Answer::Stopped(_)) => {
                    self.note(format_args!("size {index}: {answer}"))
                }
            }
        }
        self.conclude(&question.subject(subject.instance()), outcome)
    }

    /// An answer as JSON.
    pub fn record(
        &self,
        subject: &Subject,
        question: Question,
        outcome: &Outcome<Option<Count>>,
    ) -> serde_json::Value {
        let mut record = json::result(subject.instance(), question, outcome);
        if self.options.stats {
            record["profile"] = outcome.stats.profile.clone().into();
        }
        record
    }

    /// Says what was done, by which engine and how fast.
    pub fn conclude<T>(&mut self, what: &str, outcome: &Outcome<T>) -> Result<Status> {
        self.flush()?;
        let (engine, time) = (outcome.engine, report::seconds(outcome.stats.time.as_secs_f64()));
        let status = match &outcome.answer {
            Answer::Exact(_) => {
                self.note(format_args!("{what}: {engine} took {time}"));
                Status::Answered
            }
            Answer::Stopped(stopped) => {
                self.note(format_args!(
                    "{what}: {engine} {} after {time}, with no full answer",
                    stopped.reason
                ));
                Status::Incomplete
            }
        };
        if self.options.stats {
            self.show_figures(outcome);
        }
        Ok(status)
    }

    pub fn show_figures<T>(&self, outcome: &Outcome<T>) {
        report::stats(&outcome.stats).iter().for_each(|line| self.note(format_args!("  {line}")));
    }
}
