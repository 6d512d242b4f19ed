//! Runs another program on a formula, and stops it when the search stops.

use std::{
    fmt,
    fs::File,
    io::{BufWriter, Write},
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    str::FromStr,
    thread,
    time::Duration,
};

use itertools::Itertools;
use tempfile::TempDir;

use crate::{
    budget::Flow,
    cnf::Cnf,
    engine::pool::Signal,
    error::{Error, Result, quoted},
    format::{file, write_plain_dimacs},
};

/// A command that runs a SAT solver, such as `cadical` or `kissat -q`.
///
/// It is split into words as a shell would, but no shell runs it. The path of a DIMACS file is
/// added as the last argument, and for MiniSat or Glucose a result file after that.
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
    /// The solver may be behind another program, as in `timeout 10 minisat`.
    fn takes_result_file(&self) -> bool {
        self.0.iter().filter(|word| !word.starts_with('-') && !word.contains(' ')).any(|word| {
            let name =
                Path::new(word).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            name.starts_with("minisat")
                || name.starts_with("glucose") && !self.0.contains(&"-model".into())
        })
    }
}

/// A command, and a folder for its files.
pub(super) struct Program<'a> {
    /// What errors call it, such as "SAT solver".
    role: &'static str,
    pub command: &'a SatCommand,
    folder: TempDir,
}

/// What a program left behind.
pub(super) struct Ended {
    pub status: ExitStatus,
    pub answer: Vec<u8>,
    errors: Vec<u8>,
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

impl<'a> Program<'a> {
    pub fn new(role: &'static str, command: &'a SatCommand) -> Result<Self> {
        let folder =
            TempDir::with_prefix("boardcover-").map_err(Error::file(std::env::temp_dir()))?;
        Ok(Self { role, command, folder })
    }

    /// Runs the program on a file that has these `comments` and then the formula.
    pub fn run(&self, comments: &str, cnf: &Cnf, signal: Signal) -> Flow<Ended> {
        let [input, printed, result, errors] =
            ["input.cnf", "printed", "result", "errors"].map(|it| self.folder.path().join(it));
        let create = |path: &Path| File::create(path).map_err(Error::file(path));
        let mut file = BufWriter::new(create(&input)?);
        file.write_all(comments.as_bytes())
            .and_then(|()| write_plain_dimacs(cnf, &mut file))
            .and_then(|()| file.flush())
            .map_err(Error::file(&input))?;

        let (program, arguments) = self.command.0.split_first().expect("it has a word");
        let mut command = Command::new(program);
        command.args(arguments).arg(&input).stdin(Stdio::null());
        command.stdout(create(&printed)?).stderr(create(&errors)?);
        create(&result)?;
        if self.command.takes_result_file() {
            command.arg(&result);
        }
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let cannot_run = |error| self.failure(format!("cannot be run: {error}; is it installed?"));
        let mut child = Running(command.spawn().map_err(cannot_run)?);

        let mut pause = Duration::from_micros(100);
        let status = loop {
            signal.check()?;
            if let Some(status) = child.0.try_wait().map_err(cannot_run)? {
                break status;
            }
            thread::sleep(pause);
            pause = pause.mul_f32(1.2).min(Duration::from_millis(10));
        };

        let answer = Some(file::read(&result)?).filter(|it| !it.is_empty());
        Ok(Ended {
            status,
            answer: answer.map_or_else(|| file::read(&printed), Ok)?,
            errors: file::read(&errors)?,
        })
    }

    /// The error for a run whose answer is of no use.
    pub fn no_answer(&self, ended: &Ended, why: impl fmt::Display) -> Error {
        let errors = String::from_utf8_lossy(&ended.errors);
        let said = errors.lines().next().map(|line| format!(", saying {}", quoted(line)));
        self.failure(format!("ended with {}{}: {why}", ended.status, said.unwrap_or_default()))
    }

    fn failure(&self, what: String) -> Error {
        Error::Solver(format!("the {} `{}` {what}", self.role, self.command))
    }
}
