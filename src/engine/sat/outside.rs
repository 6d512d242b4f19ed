//! A SAT solver in another process, which is run once for each model.
//!
//! Its models are checked against the clauses. Its word that there is no model is trusted.

use std::{
    fmt,
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    str::FromStr,
    thread,
    time::Duration,
};

use itertools::Itertools;
use tempfile::TempDir;

use super::Backend;
use crate::{
    budget::Flow,
    cnf::{Cnf, Lit},
    engine::pool::Signal,
    error::{Error, Result, quoted},
    format::{SolverOutput, write_plain_dimacs},
};

/// A command that runs a SAT solver, such as `cadical` or `kissat -q`.
///
/// It is split into words as a shell would, but no shell runs it. The path of a DIMACS file is
/// added as the last argument, and for MiniSat a result file after that.
///
/// ```
/// use boardcover::{Engine, Solver};
///
/// let solver = Solver::new().engine(Engine::Sat).sat_solver("cadical -q".parse()?);
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SatCommand(Vec<String>);

impl FromStr for SatCommand {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        shlex::split(text).filter(|words| !words.is_empty()).map(Self).ok_or_else(|| {
            let text = quoted(text);
            Error::Invalid(format!("{text} is no command; name a program and close every quote"))
        })
    }
}

impl fmt::Display for SatCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.0.iter().map(|word| shlex::try_quote(word).unwrap_or(word.into()));
        write!(f, "{}", words.format(" "))
    }
}

impl SatCommand {
    fn writes_result_file(&self) -> bool {
        let program = Path::new(&self.0[0]).file_name().unwrap_or_default();
        program.to_string_lossy().to_lowercase().starts_with("minisat")
    }

    fn failure(&self, what: impl fmt::Display) -> Error {
        Error::Solver(format!("the SAT solver `{self}` {what}"))
    }
}

pub(super) struct Outside<'a> {
    command: &'a SatCommand,
    cnf: Cnf,
    folder: TempDir,
    signal: Signal<'a>,
}

/// A child process that does not outlive this value, and neither do its own children.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // An error here means that the process has ended already.
        if matches!(self.0.try_wait(), Ok(None)) {
            #[cfg(unix)]
            let _ = rustix::process::kill_process_group(
                rustix::process::Pid::from_child(&self.0),
                rustix::process::Signal::KILL,
            );
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }
}

impl<'a> Outside<'a> {
    pub fn new(
        command: &'a SatCommand,
        cnf: &Cnf,
        units: &[Lit],
        signal: Signal<'a>,
    ) -> Flow<Self> {
        let folder =
            TempDir::with_prefix("boardcover-").map_err(Error::file(std::env::temp_dir()))?;
        let mut this = Self { command, cnf: cnf.clone(), folder, signal };
        units.chunks(1).for_each(|unit| this.add_clause(unit));
        Ok(this)
    }

    /// Runs the solver, and returns how it ended, its answer and its complaints.
    fn run(&self) -> Flow<(ExitStatus, Vec<u8>, Vec<u8>)> {
        let [input, answer, errors] =
            ["input.cnf", "answer", "errors"].map(|it| self.folder.path().join(it));
        let create = |path: &Path| File::create(path).map_err(Error::file(path));
        let mut file = BufWriter::new(create(&input)?);
        write_plain_dimacs(&self.cnf, &mut file)
            .and_then(|()| file.flush())
            .map_err(Error::file(&input))?;

        let mut command = Command::new(&self.command.0[0]);
        command.args(&self.command.0[1..]).arg(&input).stdin(Stdio::null());
        command.stdout(create(&answer)?).stderr(create(&errors)?);
        if self.command.writes_result_file() {
            command.arg(&answer).stdout(Stdio::null());
        }
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let cannot_run =
            |error| self.command.failure(format!("cannot be run: {error}; is it installed?"));
        let mut child = Running(command.spawn().map_err(cannot_run)?);

        let mut pause = Duration::from_micros(100);
        let status = loop {
            self.signal.check()?;
            if let Some(status) = child.0.try_wait().map_err(cannot_run)? {
                break status;
            }
            thread::sleep(pause);
            pause = pause.mul_f32(1.2).min(Duration::from_millis(10));
        };
        let read = |path: &Path| fs::read(path).map_err(Error::file(path));
        Ok((status, read(&answer)?, read(&errors)?))
    }
}

impl Backend for Outside<'_> {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.cnf.clauses.push(clause.iter().copied());
    }

    fn solve(&mut self) -> Flow<Option<Vec<bool>>> {
        if self.cnf.clauses.iter().any(<[Lit]>::is_empty) {
            return Ok(None);
        }
        let (status, answer, errors) = self.run()?;
        let no_answer = |why: &str| {
            let errors = String::from_utf8_lossy(&errors);
            let said = errors
                .lines()
                .next()
                .map_or(String::new(), |line| format!(", saying {}", quoted(line)));
            self.command.failure(format!("ended with {status}{said}: {why}"))
        };
        // Solvers exit with 10 for a model and 20 for none; some always exit with 0.
        match (SolverOutput::read(&answer, self.cnf.variables), status.code()) {
            (Ok(SolverOutput::Unsatisfiable), Some(0 | 20)) => Ok(None),
            (Ok(SolverOutput::Satisfiable(values)), Some(0 | 10)) => {
                let wrong = |clause| {
                    let command = self.command;
                    Error::Rejected(format!("the model from `{command}` falsifies clause {clause}"))
                };
                Ok(Some(self.cnf.complete(values, 0).map_err(wrong)?))
            }
            (Ok(SolverOutput::Unknown), _) => Err(no_answer("it gave no verdict").into()),
            (Ok(_), _) => Err(no_answer("that does not go with its verdict").into()),
            (Err(error), _) => Err(no_answer(&error.to_string()).into()),
        }
    }
}
