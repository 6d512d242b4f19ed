//! What a front end hears while a request runs.

use std::{io::Write, ops::ControlFlow};

use serde::Serialize;
use web_time::{Duration, Instant};

use crate::{base::error::Result, format::note::Note, model::Solution, task::compare::Entry};

/// Receives all that cannot wait for the reply. Its methods are called on the thread that runs the request.
pub trait Listener {
    /// Takes a note.
    fn hear_note(&mut self, note: Note);

    /// Takes a solution, and says whether more are wanted.
    fn hear_solution(&mut self, solution: Solution) -> Result<ControlFlow<()>>;

    /// Where an export or an explanation is written.
    fn output(&mut self) -> &mut dyn Write;

    /// Takes a candidate's result in a comparison, as soon as it is known.
    fn hear_timing(&mut self, _: Timed) {}

    /// Hears that all input has been read. From here on, the request keeps its time limit and can be cancelled.
    fn search_starts(&mut self) {}
}

/// One candidate's result in brief, which is known before the comparison has ended.
#[derive(Clone, Debug, Serialize)]
pub struct Timed {
    label: String,
    /// How its last run ended.
    status: &'static str,
    answer: Option<String>,
    nodes: Option<u64>,
    /// The mean of its runs. Unlike the median, that can be less than a tick of the clock.
    seconds: Option<f64>,
}

impl Timed {
    pub(super) fn of(Entry { label, last, timing }: &Entry) -> Self {
        Self {
            label: label.clone(),
            status: last.status(),
            answer: last.answer(),
            nodes: timing.as_ref().and(last.stats().nodes),
            seconds: timing.as_ref().map(|timing| timing.mean),
        }
    }
}

/// A listener that keeps everything.
#[derive(Default)]
pub struct Transcript<W = Vec<u8>> {
    /// The notes, in their order.
    pub notes: Vec<Note>,
    /// The solutions, in theirs.
    pub solutions: Vec<Solution>,
    /// What was written.
    pub output: W,
}

impl<W: Write> Listener for Transcript<W> {
    fn hear_note(&mut self, note: Note) {
        self.notes.push(note);
    }

    fn hear_solution(&mut self, solution: Solution) -> Result<ControlFlow<()>> {
        self.solutions.push(solution);
        Ok(ControlFlow::Continue(()))
    }

    fn output(&mut self) -> &mut dyn Write {
        &mut self.output
    }
}

/// Tells the solutions that someone is waiting for from those that come so fast that they are better passed on in bulk.
pub struct Pace {
    solutions: u64,
    resumed: Instant,
}

impl Pace {
    /// The first solutions are always awaited, since a user often wants only a few.
    const FIRST: u64 = 100;
    /// So is one that has taken this long to come.
    const NOTICEABLE: Duration = Duration::from_micros(200);

    /// For a listing that starts now.
    pub fn start() -> Self {
        Self { solutions: 0, resumed: Instant::now() }
    }

    /// Whether the solution that has just come should be passed on at once.
    pub fn is_awaited(&mut self) -> bool {
        self.solutions += 1;
        self.solutions <= Self::FIRST || self.resumed.elapsed() > Self::NOTICEABLE
    }

    /// Says that the search for the next one goes on from now.
    pub fn resume(&mut self) {
        self.resumed = Instant::now();
    }
}
