//! What a run ends with. A stopped run has a type of its own, so it cannot pass for an answer.

use std::sync::Arc;

use crate::{
    base::{budget::Stop, count::Count, error::Error, stats::Stats},
    engine::{Engine, Reliance, Reliances},
    model::{FrequencyTable, Solution},
    problem::instance::Solvable,
};

/// An answer, and how it was reached.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Outcome<T> {
    /// The answer, unless the run stopped.
    pub answer: Answer<T>,
    /// The engine that was asked for, or the one that did the most of [`Engine::Auto`]'s work. It
    /// is `Auto` itself only if none had started.
    pub engine: Engine,
    /// The number of pieces, if the placements asked about all have one that is known.
    pub pieces: Option<u64>,
    /// Figures about the search.
    pub stats: Stats,
    /// The count for each size, if the question was [`Question::BySize`](crate::Question::BySize).
    pub(crate) by_size: Option<Vec<Count>>,
    /// Those of a count that was asked for them, and is exact.
    pub(crate) frequencies: Option<Arc<FrequencyTable>>,
    /// All that the answer rests on.
    pub(crate) relied: Reliances,
    /// An optimal solution, if the question needed one and it was found.
    pub(crate) optimal: Option<Arc<Solution>>,
    /// The argument that showed, with no search, that there is no solution.
    pub(crate) obstacle: Option<String>,
}

/// An exact answer, or what was proved before the run stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer<T> {
    /// The run finished.
    Exact(T),
    /// It did not.
    Stopped(Stopped),
}

/// A run that did not finish.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the run {reason}")]
#[non_exhaustive]
pub struct Stopped {
    /// Why it stopped.
    pub reason: Stop,
    /// The count, or the optimal number of pieces, is at least this.
    pub lower: Option<Count>,
    /// It is at most this.
    pub upper: Option<Count>,
    pub(crate) optimum: Option<Box<Unsettled>>,
}

impl Stopped {
    /// The best solution that was found, if the run stopped on its way to an optimum. `problem` is the
    /// one that was asked about.
    pub fn best<P: Solvable>(&self, problem: &P) -> Option<P::Solution> {
        let best = self.optimum.as_ref()?.best.clone()?;
        let instance = problem.instance();
        let fits = best.choices().iter().all(|&choice| instance.family().has_choice(choice));
        fits.then(|| P::typed_solution(instance, best))
    }
}

/// What a stopped run knows of an optimum that it needed, for whatever question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unsettled {
    /// The least and the most. One of them is the size of `best`.
    pub bounds: [Option<u64>; 2],
    pub best: Option<Solution>,
    /// The same on one line.
    pub line: Option<String>,
}

impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped.to_string())
    }
}

impl<T> Outcome<T> {
    /// The exact answer, or else how the run stopped, which `?` can pass on.
    ///
    /// ```
    /// use std::time::Duration;
    /// use boardcover::{Problem, Solver, Stop};
    ///
    /// let problem = Problem::queens(8)?;
    /// let solver = Solver::new();
    /// assert_eq!(solver.count(&problem)?.exact()?, 92);
    /// let hurried = solver.time_limit(Duration::ZERO).count(&problem)?;
    /// assert_eq!(hurried.exact().unwrap_err().reason, Stop::TimeLimit);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn exact(self) -> Result<T, Stopped> {
        match self.answer {
            Answer::Exact(answer) => Ok(answer),
            Answer::Stopped(stopped) => Err(stopped),
        }
    }

    pub(crate) fn exact_answer(&self) -> Option<&T> {
        match &self.answer {
            Answer::Exact(answer) => Some(answer),
            Answer::Stopped(_) => None,
        }
    }

    /// Whether the answer leans on symmetry or on independent parts.
    pub(crate) fn took_shortcut(&self) -> bool {
        [Reliance::Parts, Reliance::Burnside, Reliance::Symmetry]
            .into_iter()
            .any(|shortcut| self.relied.contains(shortcut))
            || self.relied.engines().any(|engine| engine.properties().uses_symmetry)
    }

    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        let Self { answer, engine, pieces, stats, by_size, frequencies, relied, optimal, obstacle } =
            self;
        let answer = match answer {
            Answer::Exact(answer) => Answer::Exact(change(answer)),
            Answer::Stopped(stopped) => Answer::Stopped(stopped),
        };
        Outcome { answer, engine, pieces, stats, by_size, frequencies, relied, optimal, obstacle }
    }
}
