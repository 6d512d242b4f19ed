//! Runs a request without the interpreter's lock, so that other Python threads go on working.
//!
//! Only the calling thread can notice Ctrl-C, so a long search needs a thread of its own. A small one would be over
//! before that had started. So a request first gets a *quick try* on the calling thread, and starts again on another
//! only if that runs out of time. No answer depends on the number of threads, so the two ways give the same.

use std::{
    num::NonZeroUsize,
    sync::{
        Mutex,
        mpsc::{RecvTimeoutError, channel},
    },
    thread,
    time::Duration,
};

use boardcover::api::{
    self, AnyProblem, Ending, LONGEST_WITHOUT_THREAD, Options, Request, Runner, Transcript,
};
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::reply::Reply;

/// How often a waiting caller looks for Ctrl-C.
pub(crate) const TICK: Duration = Duration::from_millis(20);
/// How long a quick try lasts. A longer time limit would itself take a thread.
const QUICK_TRY: Duration = LONGEST_WITHOUT_THREAD;
/// The stack that the command has as a program.
const STACK_BYTES: usize = 8 << 20;

pub(crate) fn search_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// The error for a search whose thread has panicked.
pub(crate) fn bug<T>(_: T) -> PyErr {
    PyRuntimeError::new_err("boardcover has a bug; stderr says where")
}

pub(crate) fn answer(
    python: Python,
    problem: &AnyProblem,
    request: &Request,
    options: Options,
) -> PyResult<Reply> {
    match python.detach(|| quick_try(problem, request, &options)) {
        Some(run) => run.reply(problem, request),
        None => on_a_thread(python, options, |options| {
            Run::of(problem, request, options).reply(problem, request)
        }),
    }
}

/// The run, if it ends at once.
pub(crate) fn quick_try<'a>(
    problem: &'a AnyProblem,
    request: &Request,
    options: &Options,
) -> Option<Run<'a>> {
    let can_start_again = match request {
        // To keep only the draws that were quick would favour some solutions.
        Request::Solve { random, .. } => !random,
        // These write files or measure times, and their time limit is for each of many runs.
        Request::Verify(_) | Request::Compare(_) => false,
        _ => true,
    };
    if !can_start_again || options.names_a_program() {
        return None;
    }

    let mut hurried = options.clone();
    hurried.threads = Some(NonZeroUsize::MIN);
    hurried.time_limit = Some(options.time_limit.map_or(QUICK_TRY, |limit| limit.min(QUICK_TRY)));
    Some(Run::of(problem, request, hurried)).filter(|run| !run.is_incomplete())
}

/// Does some `work` with the `options`, and cancels it at Ctrl-C.
pub(crate) fn on_a_thread<T: Send>(
    python: Python,
    options: Options,
    work: impl FnOnce(Options) -> PyResult<T> + Send,
) -> PyResult<T> {
    let cancel = options.cancel.clone();
    // Nothing is sent. The channel closes when the search is over.
    let (is_running, has_ended) = channel::<()>();
    let has_ended = Mutex::new(has_ended);
    let is_over_within_a_tick = || {
        let has_ended = has_ended.lock().expect("only this thread has the lock");
        has_ended.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout)
    };
    thread::scope(|scope| {
        let search = search_thread().spawn_scoped(scope, move || {
            let _is_running = is_running;
            work(options)
        })?;
        let mut signalled = Ok(());
        while signalled.is_ok() && !python.detach(is_over_within_a_tick) {
            signalled = python.check_signals().inspect_err(|_| cancel.cancel());
        }
        let reply = python.detach(|| search.join()).map_err(bug)?;
        signalled.and(reply)
    })
}

/// What a request has given, in the library's values.
pub(crate) struct Run<'a> {
    pub transcript: Transcript<Vec<u8>>,
    ending: boardcover::Result<api::Reply<'a>>,
}

impl<'a> Run<'a> {
    fn of(problem: &'a AnyProblem, request: &Request, options: Options) -> Self {
        let mut transcript = Transcript::default();
        let ending = Runner::new(options).run(problem, request, &mut transcript);
        Self { transcript, ending }
    }

    fn is_incomplete(&self) -> bool {
        self.ending.as_ref().is_ok_and(|reply| reply.ending() == Ending::Incomplete)
    }

    /// A reply with the notes and the solutions, but no ending.
    pub fn news(&self, problem: &AnyProblem) -> Reply {
        let mut reply = Reply::default();
        self.transcript.notes.iter().for_each(|note| reply.add_note(note));
        self.transcript.solutions.iter().for_each(|solution| reply.add_solution(problem, solution));
        reply
    }

    pub fn reply(self, problem: &AnyProblem, request: &Request) -> PyResult<Reply> {
        self.news(problem).ended(request, self.ending)
    }
}
