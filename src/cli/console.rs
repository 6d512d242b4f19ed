//! Where a command's answers, notes and errors go.

use std::{
    fmt::Display,
    io::{self, BufWriter, ErrorKind, Write},
};

use clap::ValueEnum;
use itertools::Itertools;
use serde::Serialize;
use web_time::{Duration, Instant};

use super::{
    Status,
    host::{Host, Remark},
    output::{Format, OutputOptions},
};
use crate::{
    base::error::{Error, Result},
    report::json,
};

pub(super) struct Console {
    pub options: OutputOptions,
    pub host: Box<dyn Host>,
    out: BufWriter<Box<dyn Write>>,
    /// Whether the reader of the answers has gone.
    is_closed: bool,
    started: Instant,
}

impl Console {
    pub fn new(
        options: OutputOptions,
        host: Box<dyn Host>,
        out: BufWriter<Box<dyn Write>>,
    ) -> Self {
        Self { options, host, out, is_closed: false, started: Instant::now() }
    }

    /// Runs a command, tells of its error if it has one, and returns the exit status.
    pub fn run(mut self, command: impl FnOnce(&mut Self) -> Result<Status>) -> u8 {
        let ending = command(&mut self);
        let flushed = self.flush();
        let status = match ending.and_then(|status| flushed.map(|()| status)) {
            Ok(status) => status,
            Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => Status::Answered,
            Err(Error::Io(error)) => {
                self.error(format_args!("cannot write the output: {error}"));
                Status::BadInput
            }
            Err(error) => {
                self.error(&error);
                if matches!(error, Error::Rejected(_)) {
                    Status::CheckFailed
                } else {
                    Status::BadInput
                }
            }
        };
        self.host.interruption().unwrap_or(status as u8)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Whether anyone still waits for more output.
    pub fn is_wanted(&self) -> bool {
        !self.is_closed && self.host.interruption().is_none()
    }

    /// Stdout, for long answers. A closed pipe is an error here, which ends the command quietly.
    pub fn out(&mut self) -> &mut impl Write {
        self.host.make_way();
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
        self.say_unless_quiet(Remark::Note, &line);
    }

    /// Says that a line of a file or an option was not used.
    pub fn omission(&self, line: impl Display) {
        self.say_unless_quiet(Remark::Omission, &line);
    }

    fn say_unless_quiet(&self, kind: Remark, line: &dyn Display) {
        if !self.options.quiet && !self.is_closed {
            self.host.say(kind, line);
        }
    }

    /// Says that an output will not be what its name suggests, even under `--quiet`.
    pub fn warn(&self, warning: impl Display) {
        self.host.say(Remark::Warning, &warning);
    }

    pub fn error(&self, error: impl Display) {
        self.host.say(Remark::Error, &error);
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
