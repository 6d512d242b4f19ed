//! The terminal: where a command's answers, notes and errors go, and how the user stops it.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write},
    path::PathBuf,
    time::Instant,
};

use serde::Serialize;

use super::{BAD_INPUT, output::OutputOptions, reading_limit::ReadingLimit, watch::Watch};
use crate::{
    api::{Ending, Format, Note, Options},
    base::{
        budget::{CancelToken, Progress},
        error::{Error, Result},
    },
    report::json,
    solve::Solver,
};

pub(super) struct Console {
    pub options: OutputOptions,
    /// The path by which a script can run the command.
    pub program: PathBuf,
    /// Whether some frequencies have been printed.
    pub has_printed_table: bool,
    out: BufWriter<Stdout>,
    /// Whether the reader of the answers has gone.
    is_closed: bool,
    started: Instant,
    /// It holds until a search starts, or something is printed.
    reading_limit: Option<ReadingLimit>,
    /// There is none until a search starts. Until then a signal simply ends the process, which is what a user who
    /// is typing a board expects.
    watch: Option<Watch>,
    cancel: CancelToken,
    progress: Progress,
}

impl Console {
    pub fn new(
        options: OutputOptions,
        program: PathBuf,
        reading_limit: Option<ReadingLimit>,
    ) -> Self {
        Self {
            options,
            program,
            has_printed_table: false,
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            is_closed: false,
            started: Instant::now(),
            reading_limit,
            watch: None,
            cancel: CancelToken::new(),
            progress: Progress::new(),
        }
    }

    /// Runs a command, tells of its error if it has one, and returns the exit status.
    pub fn run(mut self, command: impl FnOnce(&mut Self) -> Result<Ending>) -> u8 {
        let ending = command(&mut self);
        let flushed = self.flush();
        let status = match ending.and_then(|ending| flushed.map(|()| ending)) {
            Ok(ending) => ending as u8,
            Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => {
                Ending::Answered as u8
            }
            Err(Error::Io(error)) => {
                self.error(format_args!("cannot write the output: {error}"));
                BAD_INPUT
            }
            Err(error) => {
                self.error(&error);
                if matches!(error, Error::Rejected(_)) {
                    Ending::CheckFailed as u8
                } else {
                    BAD_INPUT
                }
            }
        };
        self.interruption().unwrap_or(status)
    }

    /// The options of a search that every command has, and the means to stop it and to show its progress.
    pub fn search_options(&self) -> Options {
        Options {
            seed: self.options.seed,
            stats: self.options.stats,
            cancel: self.cancel.clone(),
            progress: self.progress.clone(),
            ..Options::default()
        }
    }

    /// From now on Ctrl-C cancels the search, and its progress is shown. Call this after reading the input.
    pub fn start_watching(&mut self) {
        self.reading_limit = None;
        if self.watch.is_none() {
            self.watch =
                Some(Watch::start(self.cancel.clone(), self.progress.clone(), self.options.quiet));
        }
    }

    /// The same, and returns a solver with the time that the command has left.
    pub fn solver(&mut self, options: &Options) -> Solver {
        self.start_watching();
        options.solver(self.started.elapsed())
    }

    /// The exit status that tells of a signal, if one has arrived.
    fn interruption(&self) -> Option<u8> {
        self.watch.as_ref()?.interruption()
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Whether anyone still waits for more output.
    pub fn is_wanted(&self) -> bool {
        !self.is_closed && self.interruption().is_none()
    }

    /// Whether stdout is a terminal whose user has not turned colours off.
    pub fn has_colours(&self) -> bool {
        io::stdout().is_terminal()
            && !anstyle_query::no_color()
            && anstyle_query::term_supports_color()
    }

    /// Stdout, for long answers. A closed pipe is an error here, which ends the command quietly.
    pub fn out(&mut self) -> &mut dyn Write {
        self.reading_limit = None;
        self.watch.iter().for_each(Watch::clear_bar);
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
        self.is_closed |=
            written.as_ref().is_err_and(|error| error.kind() == ErrorKind::BrokenPipe);
        if self.is_closed { Ok(()) } else { Ok(written?) }
    }

    /// Writes a line to stderr, unless the command is to be quiet.
    pub fn note(&self, line: impl Display) {
        if !self.options.quiet && !self.is_closed {
            self.say("", &line);
        }
    }

    pub fn show_notes(&self, notes: impl IntoIterator<Item = Note>) {
        notes.into_iter().for_each(|note| self.note(note.message()));
    }

    /// Says that an output will not be what its name suggests, even under `--quiet`.
    pub fn warn(&self, warning: impl Display) {
        self.say("warning: ", &warning);
    }

    pub fn error(&self, error: impl Display) {
        self.say("error: ", &error);
    }

    fn say(&self, prefix: &str, line: &dyn Display) {
        self.watch.iter().for_each(Watch::clear_bar);
        // With stderr gone there is nowhere left to complain.
        let _ = writeln!(io::stderr(), "{prefix}{line}");
    }

    pub fn is_json(&self) -> bool {
        self.options.format == Format::Json
    }

    /// Refuses any format but text, JSON and `others`.
    pub fn accept_formats(&self, others: &[Format]) -> Result<()> {
        self.options.format.require_among(others)
    }

    pub fn accept_text_only(&self) -> Result<()> {
        match self.options.format {
            Format::Text => Ok(()),
            _ => Err(Error::Invalid("this command's only format is text".into())),
        }
    }
}
