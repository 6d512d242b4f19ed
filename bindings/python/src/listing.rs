//! A lazy listing: a search on a thread of its own, which goes on only while Python waits for a solution.
//!
//! Many callers only ask whether a solution is unique. So an *opening* first seeks just two, on the calling thread. If more
//! are read, the search starts again, and leaves those out.

use std::{
    io::{self, Write},
    num::NonZeroU64,
    ops::ControlFlow,
    process,
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel},
    },
    thread::JoinHandle,
};

use boardcover::{
    CancelToken,
    api::{AnyProblem, Listener, Note, Options, Pace, Request, Runner, Solution},
};
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::{
    reply::Reply,
    search::{TICK, bug, quick_try, search_thread},
};

/// A search whose solutions come quickly may be this many ahead of its reader.
const MOST_AHEAD: usize = 1024;
const OPENING: NonZeroU64 = NonZeroU64::new(2).unwrap();

/// A search that is still to start.
struct Search {
    problem: Arc<AnyProblem>,
    request: Request,
    options: Options,
    /// The solutions of the opening.
    shown: Vec<Solution>,
}

impl Search {
    /// Whether it can start again and leave out just what it has shown. A class could come as another of its members.
    fn can_resume(&self) -> bool {
        let has_no_classes = match &*self.problem {
            AnyProblem::Board(problem) => !problem.is_up_to_symmetry(),
            AnyProblem::Tiling(_) => false,
            AnyProblem::Graph(_) | AnyProblem::Sudoku(_) | AnyProblem::Cover(_) => true,
        };
        let takes_all = matches!(self.request, Request::Solve { limit: None, random: false });
        has_no_classes && takes_all && self.options.time_limit.is_none()
    }

    fn open(mut self) -> PyResult<State> {
        if !self.can_resume() {
            return self.start();
        }
        let opening = Request::Solve { limit: Some(OPENING), random: false };
        let problem = Arc::clone(&self.problem);
        match quick_try(&problem, &opening, &self.options) {
            None => Ok(State::Searching(Consumer::start(self)?)),
            Some(run) if (run.transcript.solutions.len() as u64) < OPENING.get() => {
                Ok(State::Ready(Box::new(run.reply(&self.problem, &opening)?), None))
            }
            // The notes would come twice.
            Some(run) if !run.transcript.notes.is_empty() => self.start(),
            Some(run) => {
                let reply = Box::new(run.news(&self.problem));
                self.shown = run.transcript.solutions;
                Ok(State::Ready(reply, Some(Box::new(self))))
            }
        }
    }

    fn start(self) -> PyResult<State> {
        let problem = Arc::clone(&self.problem);
        let Some(mut run) = quick_try(&problem, &self.request, &self.options) else {
            return Ok(State::Searching(Consumer::start(self)?));
        };
        run.transcript.solutions.retain(|solution| !self.shown.contains(solution));
        Ok(State::Ready(Box::new(run.reply(&self.problem, &self.request)?), None))
    }
}

enum News {
    Note(Note),
    Solution(Solution),
    /// The search does nothing more until it is told to go on.
    Pause,
}

/// The search's end of the channels.
struct Producer {
    news: SyncSender<News>,
    go_on: Receiver<()>,
    pace: Pace,
    shown: Vec<Solution>,
    no_output: io::Sink,
}

impl Listener for Producer {
    fn hear_note(&mut self, note: Note) {
        let _ = self.news.send(News::Note(note));
    }

    fn hear_solution(&mut self, solution: Solution) -> boardcover::Result<ControlFlow<()>> {
        if self.shown.contains(&solution) {
            return Ok(ControlFlow::Continue(()));
        }
        let is_awaited = self.pace.is_awaited();
        let mut has_reader = self.news.send(News::Solution(solution)).is_ok();
        if is_awaited {
            has_reader = self.news.send(News::Pause).is_ok() && self.go_on.recv().is_ok();
        }
        self.pace.resume();
        Ok(if has_reader { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    }

    fn output(&mut self) -> &mut dyn Write {
        &mut self.no_output
    }
}

/// Python's end of them.
struct Consumer {
    problem: Arc<AnyProblem>,
    news: Receiver<News>,
    go_on: Sender<()>,
    is_paused: bool,
    search: JoinHandle<PyResult<Reply>>,
}

impl Consumer {
    fn start(Search { problem, request, options, shown }: Search) -> io::Result<Self> {
        let (news_sender, news) = sync_channel(MOST_AHEAD);
        let (go_on, go_on_receiver) = channel();
        let searched = Arc::clone(&problem);
        let search = search_thread().spawn(move || {
            let mut producer = Producer {
                news: news_sender,
                go_on: go_on_receiver,
                pace: Pace::start(),
                shown,
                no_output: io::sink(),
            };
            Reply::default()
                .ended(&request, Runner::new(options).run(&searched, &request, &mut producer))
        })?;
        Ok(Self { problem, news, go_on, is_paused: false, search })
    }

    /// What has come within a tick, which may be nothing. `None` once the search is over.
    fn read(&mut self) -> Option<Reply> {
        if std::mem::take(&mut self.is_paused) {
            let _ = self.go_on.send(());
        }
        let first = match self.news.recv_timeout(TICK) {
            Err(RecvTimeoutError::Disconnected) => return None,
            first => first.ok(),
        };
        let mut reply = Reply::default();
        for news in first.into_iter().chain(self.news.try_iter().take(MOST_AHEAD)) {
            match news {
                News::Note(note) => reply.add_note(&note),
                News::Solution(solution) => reply.add_solution(&self.problem, &solution),
                News::Pause => self.is_paused = true,
            }
        }
        Some(reply)
    }

    /// Closes the channels, which ends a search that is waiting on them, and returns its last reply.
    fn join(self) -> PyResult<Reply> {
        drop((self.news, self.go_on));
        self.search.join().map_err(bug)?
    }
}

#[derive(Default)]
enum State {
    /// A quick try has found some solutions, and any others take this search.
    Ready(Box<Reply>, Option<Box<Search>>),
    /// The opening has been read.
    Opened(Box<Search>),
    Searching(Consumer),
    #[default]
    Closed,
}

#[pyclass(frozen)]
pub(crate) struct Listing {
    cancel: CancelToken,
    state: Mutex<State>,
    /// The process that has the search's threads.
    process_id: u32,
}

impl Listing {
    pub fn start(
        python: Python,
        problem: &Arc<AnyProblem>,
        request: Request,
        options: Options,
    ) -> PyResult<Self> {
        let cancel = options.cancel.clone();
        let search = Search { problem: Arc::clone(problem), request, options, shown: Vec::new() };
        let state = python.detach(|| search.open())?;
        Ok(Self { cancel, state: Mutex::new(state), process_id: process::id() })
    }

    /// A child of `fork` has this value, but none of the threads. It must not wait for them, or for any lock
    /// that one of them held.
    fn is_inherited(&self) -> bool {
        self.process_id != process::id()
    }

    fn next_reply(&self) -> PyResult<Reply> {
        let mut state = self.state.lock().map_err(bug)?;
        if let State::Searching(consumer) = &mut *state
            && let Some(reply) = consumer.read()
        {
            return Ok(reply);
        }
        match std::mem::take(&mut *state) {
            State::Ready(reply, rest) => {
                *state = rest.map_or(State::Closed, State::Opened);
                Ok(*reply)
            }
            State::Opened(search) => {
                *state = search.start()?;
                Ok(Reply::default())
            }
            State::Searching(consumer) => consumer.join(),
            State::Closed => Err(PyRuntimeError::new_err("this listing has ended")),
        }
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        if self.is_inherited() {
            std::mem::forget(std::mem::take(&mut self.state));
        }
    }
}

#[pymethods]
impl Listing {
    /// The solutions that come within a tick, if any do. The last reply has an ending.
    fn read(&self, python: Python) -> PyResult<Reply> {
        if self.is_inherited() {
            return Err(PyRuntimeError::new_err(
                "this search was started before a fork, and goes on only in the parent; start another in this process",
            ));
        }
        python.detach(|| self.next_reply())
    }

    /// Stops the search if it has not ended, and waits for its threads.
    fn close(&self, python: Python) {
        if self.is_inherited() {
            return;
        }
        self.cancel.cancel();
        python.detach(|| {
            if let Ok(State::Searching(consumer)) =
                self.state.lock().map(|mut state| std::mem::take(&mut *state))
            {
                // Nobody is left to hear how it has ended.
                let _ = consumer.join();
            }
        });
    }
}
