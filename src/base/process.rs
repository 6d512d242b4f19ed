//! Runs another program, within limits, and leaves none of its processes behind.

use std::{
    fmt,
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    str::FromStr,
    thread,
};

use itertools::Itertools;
use tempfile::TempDir;
use web_time::{Duration, Instant};

use crate::base::{
    budget::{Flow, Stop},
    error::{Error, Result, quoted},
    limits,
};

/// A command that runs a SAT solver, such as `cadical` or `kissat -q`.
///
/// It is split into words as a POSIX shell would, but no shell runs it, and on Windows a backslash is an
/// ordinary character. The path of a DIMACS file is added as the last argument, and for MiniSat or Glucose a
/// result file after that.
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
        let words = if cfg!(windows) { split_on_windows(text) } else { shlex::split(text) };
        words.filter(|words| !words.is_empty()).map(Self).ok_or_else(|| {
            let text = quoted(text);
            Error::Invalid(format!("{text} is no command; name a program and close every quote"))
        })
    }
}

impl fmt::Display for SatCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.0.iter().map(|word| match cfg!(windows) {
            true => quote_on_windows(word).into(),
            false => shlex::try_quote(word).unwrap_or(word.into()),
        });
        write!(f, "{}", words.format(" "))
    }
}

/// Backslashes separate folders on Windows, so they escape nothing. While the text is split they are
/// hidden as NUL, which no argument can have.
fn split_on_windows(text: &str) -> Option<Vec<String>> {
    let words = shlex::split(&text.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

fn quote_on_windows(word: &str) -> String {
    let is_plain = !word.is_empty() && !word.contains([' ', '\t', '\n', '"', '\'', '#']);
    if is_plain { word.into() } else { format!("\"{}\"", word.replace('"', r#""'"'""#)) }
}

impl SatCommand {
    pub(crate) fn words(&self) -> &[String] {
        &self.0
    }
}

/// A command, and a folder for its files.
pub(crate) struct Process<'a> {
    /// What errors call it, such as "SAT solver".
    role: &'static str,
    pub command: &'a SatCommand,
    /// The bytes that it may print, and those that it may hold in memory.
    pub most_output: u64,
    pub most_memory: Option<u64>,
    folder: TempDir,
}

/// What a program left behind.
pub(crate) struct Ended {
    /// `None` if it printed too much.
    pub status: Option<ExitStatus>,
    pub printed: Vec<u8>,
    errors: Vec<u8>,
    /// From its start to its end, to within about a hundredth.
    pub time: Duration,
}

impl Ended {
    pub fn code(&self) -> Option<i32> {
        self.status?.code()
    }

    /// How it ended, with its `last` words on stderr or else its first.
    pub fn describe(&self, last: bool) -> String {
        let Some(status) = self.status else { return "was stopped for a flood of output".into() };
        let errors = String::from_utf8_lossy(&self.errors);
        let mut lines = errors.lines().map(str::trim).filter(|line| !line.is_empty());
        let said = if last { lines.next_back() } else { lines.next() };
        format!(
            "ended with {status}{}",
            said.map(|it| format!(", saying {}", quoted(it))).unwrap_or_default()
        )
    }
}

/// A child that does not outlive this value, and neither does anything else in its process group.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // An error here means that the processes have ended already.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl<'a> Process<'a> {
    pub fn new(role: &'static str, command: &'a SatCommand) -> Result<Self> {
        let folder =
            TempDir::with_prefix("boardcover-").map_err(Error::file(std::env::temp_dir()))?;
        Ok(Self { role, command, most_output: limits::FILE_BYTES.most, most_memory: None, folder })
    }

    /// Where to put a file for the program. It goes when this value does.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs the program with these `files` as its last arguments, until it ends or `check` fails.
    pub fn run(&self, files: &[&Path], input: Stdio, check: &dyn Fn() -> Flow) -> Flow<Ended> {
        let outputs = ["printed", "errors"].map(|name| self.path(name));
        let create = |path: &Path| File::create(path).map_err(Error::file(path));
        let (program, arguments) = self.command.0.split_first().expect("it has a word");
        let mut command = Command::new(program);
        command.args(arguments).args(files).stdin(input);
        command.stdout(create(&outputs[0])?).stderr(create(&outputs[1])?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let cannot_run = |error| self.failure(format!("cannot be run: {error}; is it installed?"));
        let (started, mut child) = (Instant::now(), Running(command.spawn().map_err(cannot_run)?));

        let floods = || {
            let lengths = outputs.iter().flat_map(fs::metadata).map(|it| it.len());
            lengths.sum::<u64>() > self.most_output
        };
        let status = loop {
            check()?;
            let status = child.0.try_wait().map_err(cannot_run)?;
            if status.is_some() || floods() {
                break status;
            }
            if self.most_memory.is_some_and(|most| limits::resident_memory(child.0.id()) > most) {
                return Err(Stop::MemoryLimit.into());
            }
            let (shortest, longest) = (Duration::from_micros(50), Duration::from_millis(10));
            thread::sleep((started.elapsed() / 100).clamp(shortest, longest));
        };
        let time = started.elapsed();
        drop(child);

        let status = status.filter(|_| !floods());
        let read = |path: &Path| {
            status.map_or(Ok(Vec::new()), |_| fs::read(path).map_err(Error::file(path)))
        };
        Ok(Ended { status, printed: read(&outputs[0])?, errors: read(&outputs[1])?, time })
    }

    /// The error for a run whose answer is of no use.
    pub fn no_answer(&self, ended: &Ended, why: impl fmt::Display) -> Error {
        self.failure(format!("{}: {why}", ended.describe(false)))
    }

    fn failure(&self, what: String) -> Error {
        Error::Solver(format!("the {} `{}` {what}", self.role, self.command))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_on_windows_keeps_its_backslashes() {
        for (text, words) in [
            (r"C:\tools\cadical.exe -q", [r"C:\tools\cadical.exe", "-q"]),
            (r#""C:\Program Files\z3.exe" "D:\""#, [r"C:\Program Files\z3.exe", r"D:\"]),
            (r#""\\host\O'Neil\a.exe" '"b" \c'"#, [r"\\host\O'Neil\a.exe", r#""b" \c"#]),
        ] {
            assert_eq!(split_on_windows(text).unwrap(), words);
            let shown = words.map(quote_on_windows).join(" ");
            assert_eq!(split_on_windows(&shown).unwrap(), words, "{shown}");
        }
        assert_eq!(split_on_windows(r#""C:\Program Files\z3.exe"#), None);
    }
}
