//! The command as a process of its own, with files, signals and a terminal.

use std::{
    env,
    ffi::OsString,
    fmt::Display,
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use clap::{CommandFactory, FromArgMatches};

use super::{
    Cli, Status,
    console::Console,
    host::{Host, Remark},
    output::{Format, OutputOptions},
    reading_limit::ReadingLimit,
    watch::Watch,
};
use crate::{
    base::{
        error::{Error, Result},
        file::{self, NewFile},
    },
    solve::Solver,
};

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    #[cfg(unix)]
    restart_with_fewer_arenas();
    run(env::current_exe().unwrap_or_else(|_| "boardcover".into()), env::args_os()).into()
}

/// Under `ulimit -v`, the allocator's arenas for a few threads can fill the address space. Only a new process
/// can be told to make fewer, so this one is replaced before it has read or written anything. If that
/// fails it goes on, and makes do with fewer threads and less memory.
#[cfg(unix)]
fn restart_with_fewer_arenas() {
    use std::{os::unix::process::CommandExt, process::Command};

    use crate::base::limits::{ARENA_VARIABLE, missing_arena_cap};

    let Some(cap) = missing_arena_cap() else { return };
    let mut arguments = env::args_os();
    // An executable of another name may be a loader, which would not take these arguments.
    if let Some(name) = arguments.next()
        && let Ok(program) = env::current_exe()
        && program.file_name() == Path::new(&name).file_name()
    {
        let mut again = Command::new(program);
        let _ = again.arg0(name).args(arguments).env(ARENA_VARIABLE, cap.to_string()).exec();
    }
}

/// Runs a command line, whose first word is skipped, and returns its exit status. `program` is the path of
/// the executable.
pub fn run(program: PathBuf, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let console = |options: OutputOptions, reading_limit| {
        let host = Terminal { program, is_quiet: options.quiet, reading_limit, watch: None };
        let out = BufWriter::with_capacity(1 << 16, Box::new(io::stdout()) as _);
        Console::new(options, Box::new(host), out)
    };
    let parsed = Cli::command().try_get_matches_from(arguments);
    match parsed.and_then(|it| Ok((Cli::from_arg_matches(&it)?, it))) {
        Ok((Cli { command, output }, arguments)) => {
            let reading_limit = ReadingLimit::start(&arguments, output.format == Format::Json);
            console(output, reading_limit).run(|console| command.run(console))
        }
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => console(OutputOptions::default(), None)
            .run(|_| help.print().map(|()| Status::Answered).map_err(Error::from)),
    }
}

struct Terminal {
    program: PathBuf,
    is_quiet: bool,
    /// It holds until a solver takes over, or something is printed.
    reading_limit: Option<ReadingLimit>,
    watch: Option<Watch>,
}

impl Host for Terminal {
    fn read(&self, path: &Path) -> Result<(String, Vec<u8>)> {
        static HAS_READ_STDIN: AtomicBool = AtomicBool::new(false);
        if path != Path::new("-") {
            return Ok((path.display().to_string(), file::read(path)?));
        }
        if HAS_READ_STDIN.swap(true, Relaxed) {
            return Err(Error::Invalid("only one file can be standard input".into()));
        }
        let name = "standard input";
        Ok((name.into(), file::read_from(io::stdin(), Path::new(name))?))
    }

    fn create(&self, path: &Path) -> Result<Option<NewFile>> {
        NewFile::create(path).map(Some)
    }

    fn say(&self, kind: Remark, line: &dyn Display) {
        let prefix = match kind {
            Remark::Note | Remark::Omission => "",
            Remark::Warning => "warning: ",
            Remark::Error => "error: ",
        };
        self.watch.iter().for_each(Watch::clear_bar);
        // With stderr gone there is nowhere left to complain.
        let _ = writeln!(io::stderr(), "{prefix}{line}");
    }

    /// Until the first call a signal simply ends the process, which is what a user who is typing a board expects.
    fn attach(&mut self, solver: Solver) -> Solver {
        self.reading_limit = None;
        self.watch.get_or_insert_with(|| Watch::start(self.is_quiet)).attach(solver)
    }

    fn interruption(&self) -> Option<u8> {
        self.watch.as_ref()?.interruption()
    }

    fn program(&self) -> PathBuf {
        self.program.clone()
    }

    fn make_way(&mut self) {
        self.reading_limit = None;
        self.watch.iter().for_each(Watch::clear_bar);
    }

    /// Whether stdout is a terminal whose user has not turned colours off.
    fn has_colours(&self) -> bool {
        static HAS_COLOURS: LazyLock<bool> = LazyLock::new(|| {
            let variable = |name| env::var_os(name).unwrap_or_default();
            io::stdout().is_terminal()
                && variable("NO_COLOR").is_empty()
                && variable("TERM") != "dumb"
        });
        *HAS_COLOURS
    }
}
