//! What a front end hears while a request runs.

use std::{io::Write, ops::ControlFlow};

use web_time::{Duration, Instant};

use super::Timed;
use crate::{base::error::Result, format::note::Note, model::Solution};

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
