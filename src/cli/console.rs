//! The terminal: answers on stdout, and notes and errors on stderr.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write},
    sync::LazyLock,
    time::{Duration, Instant},
};

use clap::ValueEnum;
use itertools::Itertools;
use serde::Serialize;

use super::{
    output::{Format, OutputOptions},
    reading_limit::ReadingLimit,
    watch::Watch,
};
use crate::{
    error::{Error, Result},
    report::json,
    solve::Solver,
};

pub(super) struct Console {
    pub options: OutputOptions,
    /// It holds until a solver takes over, or something is printed.
    pub reading_limit: Option<ReadingLimit>,
    out: BufWriter<Stdout>,
    /// Whether the reader of stdout has gone.
    is_closed: bool,
    started: Instant,
    watch: Option<Watch>,
}

impl Console {
    pub fn new(options: OutputOptions) -> Self {
        let out = BufWriter::with_capacity(1 << 16, io::stdout());
        let started = Instant::now();
        Self { options, reading_limit: None, out, is_closed: false, started, watch: None }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Lets signals stop `solver`, and shows its progress. Until the first call a signal simply
    /// ends the process, which is what a user who is typing a board expects.
    pub fn attach(&mut self, solver: Solver) -> Solver {
        self.reading_limit = None;
        self.watch.get_or_insert_with(|| Watch::start(self.options.quiet)).attach(solver)
    }

    /// The exit status that tells of a signal, if one arrived.
    pub fn interruption(&self) -> Option<u8> {
        self.watch.as_ref()?.interruption()
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Whether anyone still waits for more output.
    pub fn is_wanted(&self) -> bool {
        !self.is_closed && self.interruption().is_none()
    }

    fn clear_bar(&self) {
        self.watch.iter().for_each(Watch::clear_bar);
    }

    /// Stdout, for long answers. A closed pipe is an error here, which ends the command quietly.
    pub fn out(&mut self) -> &mut impl Write {
        self.reading_limit = None;
        self.clear_bar();
        &mut self.out
    }

    pub fn print(&mut self, line: impl Display) -> Result<()> {
        let written = writeln!(self.out(), "{line}");
        self.forgive_closed_pipe(written)
    }

    pub fn print_json(&mut self, record: &impl Serialize) -> Result<()> {
        self.print(json::line(record))
    }

    pub fn flush(&mut self) -> Result<()> {
        let written = self.out().flush();
        self.forgive_closed_pipe(written)
    }

    /// The command goes on to its verdict, since a failed check must fail even if nobody reads it.
    fn forgive_closed_pipe(&mut self, written: io::Result<()>) -> Result<()> {
        self.is_closed |= written.as_ref().is_err_and(|it| it.kind() == ErrorKind::BrokenPipe);
        if self.is_closed { Ok(()) } else { Ok(written?) }
    }

    pub fn note(&self, line: impl Display) {
        if !self.options.quiet && !self.is_closed {
            self.clear_bar();
            // With stderr gone there is nowhere left to complain.
            let _ = writeln!(io::stderr(), "{line}");
        }
    }

    /// Says that an input or an argument may not mean what its author thinks, even under `--quiet`.
    pub fn warn(&self, warning: impl Display) {
        self.clear_bar();
        let _ = writeln!(io::stderr(), "warning: {warning}");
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
        self.accept(&[&[Format::Text, Format::Json], others].concat())
    }

    pub fn accept_text_only(&self) -> Result<()> {
        self.accept(&[Format::Text])
    }

    fn accept(&self, accepted: &[Format]) -> Result<()> {
        if accepted.contains(&self.options.format) {
            return Ok(());
        }
        let names = accepted
            .iter()
            .filter_map(Format::to_possible_value)
            .map(|it| it.get_name().to_owned());
        Err(Error::Invalid(format!("this command's formats are {}", names.format(", "))))
    }
}
