//! Runs the command for Python, on a thread of its own, so that Ctrl-C and other Python threads go on working.

use std::{
    collections::HashMap,
    ffi::OsString,
    io::{self, Write},
    path::PathBuf,
    process,
    sync::{
        Mutex,
        mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use boardcover::{CancelToken, cli};
use pyo3::{exceptions::PyRuntimeError, prelude::*};

/// How often a waiting caller looks for Ctrl-C.
const TICK: Duration = Duration::from_millis(20);
/// The command may be so many writes ahead of its reader.
const WAITING_WRITES: usize = 1024;
/// The stack that the command has as a program.
const STACK_BYTES: usize = 8 << 20;

enum Output {
    Bytes(Vec<u8>),
    /// The command does nothing more until it is told to go on.
    Pause,
}

/// The command's stdout. It pauses at each flush, which is what makes a listing lazy.
struct Pipe {
    output: SyncSender<Output>,
    go_on: Receiver<()>,
}

fn closed<E>(_: E) -> io::Error {
    io::ErrorKind::BrokenPipe.into()
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.send(Output::Bytes(bytes.into())).map(|()| bytes.len()).map_err(closed)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.send(Output::Pause).map_err(closed)?;
        self.go_on.recv().map_err(closed)
    }
}

/// The other end of the pipe.
struct Reader {
    output: Receiver<Output>,
    go_on: Sender<()>,
    is_paused: bool,
}

impl Reader {
    /// What has been written, which is empty at the end. `None` if nothing came in a tick.
    fn read(&mut self) -> Option<Vec<u8>> {
        if std::mem::take(&mut self.is_paused) {
            let _ = self.go_on.send(());
        }
        let first = match self.output.recv_timeout(TICK) {
            Err(RecvTimeoutError::Disconnected) => return Some(Vec::new()),
            first => first.ok()?,
        };
        let mut all = Vec::new();
        for output in [first].into_iter().chain(self.output.try_iter().take(WAITING_WRITES)) {
            match output {
                Output::Bytes(bytes) => all.extend(bytes),
                Output::Pause => self.is_paused = true,
            }
        }
        Some(all).filter(|all| !all.is_empty())
    }
}

/// A command that is running.
#[pyclass(frozen)]
struct Run {
    cancel: CancelToken,
    running: Mutex<Option<(Reader, JoinHandle<String>)>>,
    /// The process that has the command's threads.
    process_id: u32,
}

impl Run {
    /// A child of `fork` has this value, but none of the threads. It must not wait for them, or for any lock
    /// that one of them held.
    fn is_inherited(&self) -> bool {
        self.process_id != process::id()
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if self.is_inherited() {
            std::mem::forget(std::mem::take(&mut self.running));
        }
    }
}

#[pymethods]
impl Run {
    #[new]
    fn start(arguments: Vec<String>, files: HashMap<String, Vec<u8>>) -> PyResult<Self> {
        let call = cli::Call { arguments, files, ..cli::Call::default() };
        let ((sender, output), (go_on, receiver)) = (sync_channel(WAITING_WRITES), channel());
        let (cancel, pipe) = (call.cancel.clone(), Pipe { output: sender, go_on: receiver });
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| call.run(pipe))?;
        let reader = Reader { output, go_on, is_paused: false };
        Ok(Self { cancel, running: Mutex::new(Some((reader, thread))), process_id: process::id() })
    }

    /// Waits for more of what it prints, which is empty once it has ended.
    fn read(&self, python: Python) -> PyResult<Vec<u8>> {
        loop {
            if self.is_inherited() {
                return Err(PyRuntimeError::new_err(
                    "this search was started before a fork, and goes on only in the parent; \
                     start another in this process",
                ));
            }
            let read = || match &mut *self.running.lock().expect("nothing panics with the lock") {
                Some((reader, _)) => reader.read(),
                None => Some(Vec::new()),
            };
            if let Some(bytes) = python.detach(read) {
                return Ok(bytes);
            }
            python.check_signals()?;
        }
    }

    /// Stops it if it has not ended, waits for its threads, and returns its status and remarks as JSON.
    fn close(&self, python: Python) -> PyResult<String> {
        if self.is_inherited() {
            return Ok(r#"{"status": 0, "remarks": []}"#.into());
        }
        self.cancel.cancel();
        let ending = python.detach(|| {
            let (reader, thread) = self.running.lock().ok()?.take()?;
            drop(reader);
            thread.join().ok()
        });
        ending.ok_or_else(|| PyRuntimeError::new_err("boardcover has a bug; stderr says where"))
    }
}

/// Runs the command on this process's terminal, and returns its exit status.
#[pyfunction]
fn main(python: Python, program: PathBuf, arguments: Vec<OsString>) -> u8 {
    python.detach(|| cli::run(program, arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Run, main};
}
