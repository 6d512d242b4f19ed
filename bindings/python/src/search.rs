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
    AnyProblem, Ending, LONGEST_WITHOUT_THREAD, Options, Request, Runner, Transcript,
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
    match quick_try(python, problem, request, &options)? {
        Some(reply) => Ok(reply),
        None => on_a_thread(python, options, |options| run(problem, request, options)),
    }
}

/// The reply, if it comes at once.
pub(crate) fn quick_try(
    python: Python,
    problem: &AnyProblem,
    request: &Request,
    options: &Options,
) -> PyResult<Option<Reply>> {
    let can_start_again = match request {
        // To keep only the draws that were quick would favour some solutions.
        Request::Solve { random, .. } => !random,
        // These write files or measure times, and their time limit is for each of many runs.
        Request::Verify(_) | Request::Compare(_) => false,
        _ => true,
    };
    if !can_start_again || options.names_a_program() {
        return Ok(None);
    }

    let mut hurried = options.clone();
    hurried.threads = Some(NonZeroUsize::MIN);
    hurried.time_limit = Some(options.time_limit.map_or(QUICK_TRY, |limit| limit.min(QUICK_TRY)));
    let reply = python.detach(|| run(problem, request, hurried))?;
    Ok(Some(reply).filter(|reply| reply.ending != Some(Ending::Incomplete as u8)))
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

fn run(problem: &AnyProblem, request: &Request, options: Options) -> PyResult<Reply> {
    let mut transcript = Transcript::<Vec<u8>>::default();
    let ran = Runner::new(options).run(problem, request, &mut transcript);
    let mut reply = Reply::default();
    transcript.notes.iter().for_each(|note| reply.add_note(note));
    transcript.solutions.iter().for_each(|solution| reply.add_solution(problem, solution));
    reply.ended(request, ran)
}
