//! The command inside another program, which is how the Python package and the page reach the library.
//!
//! They hand over a command line and its input files, and read what it prints. So they have the command's
//! options, defaults and messages, and nothing is written twice.

use std::{
    cell::RefCell,
    collections::HashMap,
    fmt::Display,
    io::{self, BufWriter, Write},
    path::Path,
    rc::Rc,
};

use clap::{Parser, Subcommand};
use serde::Serialize;

use super::{
    Command, Status,
    console::Console,
    host::{Host, Remark},
    output::OutputOptions,
    queries::Query,
};
use crate::{
    base::{
        budget::{CancelToken, Progress},
        error::{Error, Result},
        file::{self, NewFile},
    },
    report::json,
    solve::Solver,
};

/// The exit status of a command that Ctrl-C has stopped.
const INTERRUPTED: u8 = 130;

/// A command line, with all that it may read.
#[derive(Default)]
pub struct Call {
    /// Without the name of the program.
    pub arguments: Vec<String>,
    /// The bytes of each input file, by the name that the arguments give it.
    pub files: HashMap<String, Vec<u8>>,
    /// Stops the command, as Ctrl-C would.
    pub cancel: CancelToken,
    /// Shows how far its search has come.
    pub progress: Progress,
}

#[derive(Parser)]
#[command(name = "boardcover")]
struct Line {
    #[command(subcommand)]
    request: Request,
    #[command(flatten)]
    output: OutputOptions,
}

#[derive(Subcommand)]
enum Request {
    #[command(flatten)]
    Command(Box<Command>),
    #[command(flatten)]
    Query(Box<Query>),
}

type Remarks = Vec<(Remark, String)>;

#[derive(Serialize)]
struct Ending {
    status: u8,
    remarks: Remarks,
}

impl Call {
    /// Writes to `out` what the command prints, with no buffer. Returns JSON with its exit `status`, and its
    /// `remarks`: a pair for each `note`, `omission`, `warning` and `error`, of that word and the text.
    pub fn run(self, out: impl Write + 'static) -> String {
        let parsed = Line::try_parse_from(["boardcover".into()].iter().chain(&self.arguments));
        let ending = match parsed {
            Ok(Line { request, output }) => {
                let remarks = Rc::default();
                let host = Box::new(Embedded { call: self, remarks: Rc::clone(&remarks) });
                let console =
                    Console::new(output, host, BufWriter::with_capacity(0, Box::new(out)));
                let status = console.run(|console| match request {
                    Request::Command(command) => command.run(console),
                    Request::Query(query) => query.run(console).map(|()| Status::Answered),
                });
                Ending { status, remarks: remarks.take() }
            }
            Err(usage) => {
                let remarks = vec![(Remark::Error, without_usage(&usage.to_string()).into())];
                Ending { status: Status::BadInput as u8, remarks }
            }
        };
        json::line(&ending)
    }
}

/// A complaint about the arguments, without what serves only someone at a terminal.
fn without_usage(message: &str) -> &str {
    let endings = ["\n\nUsage:", "\n\nFor more information"];
    let end = endings.iter().find_map(|it| message.rfind(it)).unwrap_or(message.len());
    message[..end].trim_start_matches("error: ")
}

struct Embedded {
    call: Call,
    remarks: Rc<RefCell<Remarks>>,
}

impl Host for Embedded {
    fn read(&self, path: &Path) -> Result<(String, Vec<u8>)> {
        let name = path.display().to_string();
        let missing = || Error::file(path)(io::ErrorKind::NotFound.into());
        let bytes = self.call.files.get(&name).ok_or_else(missing)?;
        Ok((name, file::read_from(&bytes[..], path)?))
    }

    fn create(&self, _: &Path) -> Result<Option<NewFile>> {
        Ok(None)
    }

    fn say(&self, kind: Remark, line: &dyn Display) {
        self.remarks.borrow_mut().push((kind, line.to_string()));
    }

    fn attach(&mut self, solver: Solver) -> Solver {
        let Call { cancel, progress, .. } = &self.call;
        Solver { progress: progress.clone(), ..solver.cancel_token(cancel.clone()) }
    }

    fn interruption(&self) -> Option<u8> {
        self.call.cancel.is_cancelled().then_some(INTERRUPTED)
    }
}
