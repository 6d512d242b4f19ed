//! From a question to calls of engines.
//!
//! A [`Solver`] is the user's choices, and has the public calls. Each call makes a [`Strategy`], which turns the question
//! into cases: `count` applies Burnside's lemma, `parts` splits a problem, `optimum` settles a size, and `list` and `sample`
//! give solutions. For each case `auto` picks an engine, or else `portfolio` runs several by turns.

mod auto;
mod count;
mod frequencies;
mod list;
mod optimum;
mod outcome;
mod parts;
mod portfolio;
mod question;
mod residues;
mod sample;
mod standing;
mod strategy;

use std::{num::NonZeroUsize, ops::ControlFlow, sync::Arc};

use web_time::{Duration, Instant};

pub use self::{
    frequencies::Frequencies,
    outcome::{Answer, Outcome, Stopped},
};
pub(crate) use self::{
    outcome::Unsettled,
    parts::{Part, components},
    strategy::Strategy,
};
use crate::{
    base::{
        budget::{Budget, CancelToken, MOST_THREADS, Progress},
        count::Count,
        error::{Error, Result},
        process::SatCommand,
        system,
    },
    encode::{
        CardinalityOrder,
        cnf::{Amo, Cardinality},
    },
    engine::{Branching, Cpu, Engine, Method, Settings},
    model::{Goal, Solution},
    problem::instance::{Instance, Solvable},
};

/// Answers questions about a [`Problem`](crate::Problem), or anything else that is [`Solvable`].
///
/// A solver is only a set of choices, so one can serve many problems and threads. A call that runs
/// out of time or is cancelled still succeeds, with [`Answer::Stopped`]. It fails if the engine
/// does not take the problem, or the problem is past a limit.
///
/// ```
/// use std::time::Duration;
/// use boardcover::{Answer, Engine, Problem, Solver};
///
/// let solver = Solver::new().engine(Engine::Dlx).time_limit(Duration::from_secs(60));
/// match solver.count(&Problem::queens(8)?)?.answer {
///     Answer::Exact(count) => assert_eq!(count, 92),
///     Answer::Stopped(stopped) => println!("the count {}", stopped.reason),
/// }
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solver {
    pub(crate) engine: Engine,
    pub(crate) threads: usize,
    pub(crate) time_limit: Option<Duration>,
    /// An end for all calls together.
    pub(crate) deadline: Option<Instant>,
    pub(crate) memory_limit: u64,
    pub(crate) cancel: CancelToken,
    pub(crate) progress: Progress,
    pub(crate) settings: Settings,
    /// Why every call is refused, if the environment names no known level of processor.
    pub(crate) cpu_refusal: Option<String>,
    /// Whether to do without independent parts and Burnside's lemma.
    pub(crate) plain: bool,
    /// A solution from which the search for an optimum starts. The judge sees it again.
    pub(crate) head_start: Option<Arc<Solution>>,
    /// A method that stands in for an engine, so that tests can have a wrong one.
    #[cfg(test)]
    pub(crate) impostor: Option<(Engine, crate::tests::Impostor)>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver that picks its own engine, uses every core and has no time limit.
    ///
    /// It reads the variable `BOARDCOVER_CPU`. If that names no known level of processor, each of the
    /// solver's calls gives [`Error::Invalid`].
    pub fn new() -> Self {
        Self::on_threads(std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    /// The same without asking the system for its cores, which takes longer than a small search.
    pub(crate) fn on_threads(threads: usize) -> Self {
        let cpu = Cpu::requested();
        Self {
            engine: Engine::Auto,
            threads: threads.clamp(1, MOST_THREADS),
            time_limit: None,
            deadline: None,
            memory_limit: system::default_memory(),
            cancel: CancelToken::new(),
            progress: Progress::default(),
            cpu_refusal: cpu.as_ref().err().map(Error::to_string),
            settings: Settings { cpu: cpu.unwrap_or_default(), ..Settings::default() },
            plain: false,
            head_start: None,
            #[cfg(test)]
            impostor: None,
        }
    }

    /// Uses this engine. A problem that it does not take gives
    /// [`Error::Unsuitable`].
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Uses at most this many threads, and at least one. No answer or order depends on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MOST_THREADS), ..self }
    }

    /// Stops each call after this long, with what it has proved so far.
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Keeps the engines' tables within about this many bytes. The default is half of what the process may use. Under
    /// `auto` the limit is for all the engines together, and one that does not fit beside the others takes its
    /// turns alone.
    #[must_use]
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Stops when this token is cancelled.
    #[must_use]
    pub fn cancel_token(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// Reports to this handle how far each call has come.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Uses this at-most-one encoding in formulas.
    #[must_use]
    pub fn amo(mut self, amo: Amo) -> Self {
        self.settings.amo = amo;
        self
    }

    /// Uses this encoding in formulas to say how many pieces there are.
    #[must_use]
    pub fn cardinality(mut self, cardinality: Cardinality) -> Self {
        self.settings.cardinality = cardinality;
        self
    }

    /// Has formulas add the pieces up in this order.
    #[must_use]
    pub fn cardinality_order(mut self, order: CardinalityOrder) -> Self {
        self.settings.order = order;
        self
    }

    /// Adds clauses that keep one model of each class under the problem's symmetries. [`Engine::Sat`] does
    /// so only where it changes no answer: for one solution, an optimum, or a problem up to symmetry. An
    /// [exported](Self::export) or [encoded](Self::encode) formula always gets them.
    #[must_use]
    pub fn break_symmetry(mut self, is_broken: bool) -> Self {
        self.settings.breaks_symmetry = is_broken;
        self
    }

    /// Starts the local searches and the samples from this seed, which is 0 by default. It may change which solution
    /// is found, and how soon, but never a count or an optimal size.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Makes [`Engine::Sat`] run this program in place of the built-in varisat. It does not select
    /// that engine. The program also writes the proofs of [`Proof::Drat`](crate::Proof::Drat).
    /// The command `varisat` alone stands for the built-in solver.
    #[must_use]
    pub fn sat_solver(mut self, command: SatCommand) -> Self {
        self.settings.sat_command =
            Some(command).filter(|command| command.to_string() != "varisat");
        self
    }

    /// Makes [`Engine::Dlx`] choose its items by this rule.
    pub(crate) fn branching(mut self, branching: Branching) -> Self {
        self.settings.branching = branching;
        self
    }

    /// Makes [`Engine::Sat`] count with this program. A cross-check runs it as well as `sat`.
    pub(crate) fn model_counter(mut self, command: SatCommand) -> Self {
        self.settings.model_counter = Some(command);
        self
    }

    /// Makes the time limit one for all calls together, from now.
    pub(crate) fn with_one_deadline(self) -> Self {
        let end = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { deadline: self.deadline.into_iter().chain(end).min(), ..self }
    }

    /// Whether any further call would stop at once.
    pub(crate) fn is_called_off(&self) -> bool {
        self.cancel.is_cancelled()
            || self.deadline.is_some_and(|deadline| deadline <= Instant::now())
    }

    fn method(&self, engine: Engine) -> &'static dyn Method {
        #[cfg(test)]
        if let Some((_, impostor)) = self.impostor.filter(|&(victim, _)| victim == engine) {
            return impostor.0;
        }
        engine.method()
    }

    /// Every public call that takes a problem starts here. It refuses what no question about a problem could get past.
    pub(crate) fn admit<'a>(&self, problem: &'a impl Solvable) -> Result<Instance<'a>> {
        match &self.cpu_refusal {
            Some(reason) => Err(Error::Invalid(reason.clone())),
            None => problem.require_settled().map(|()| problem.instance()),
        }
    }

    /// Starts the clock.
    pub(crate) fn budget(&self) -> Budget {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        Budget::start(
            self.time_limit.into_iter().chain(left).min(),
            self.memory_limit,
            self.threads,
            self.cancel.clone(),
            self.progress.clone(),
        )
    }

    /// Counts the solutions.
    pub fn count(&self, problem: &impl Solvable) -> Result<Outcome<Count>> {
        Strategy::new(self).after_presolve(self.admit(problem)?.family(), Strategy::count)
    }

    /// Counts the placements of each number of pieces, from 0 to the largest that has one. The
    /// problem's own number of pieces is ignored. For a cover, the sizes are numbers of options.
    ///
    /// ```
    /// use boardcover::{Board, Piece, Problem, Solver};
    ///
    /// let rooks = Problem::new(Piece::rook(), Board::square(3)?);
    /// assert_eq!(Solver::new().count_by_size(&rooks)?.exact()?, [1, 9, 18, 6]);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn count_by_size(&self, problem: &impl Solvable) -> Result<Outcome<Vec<Count>>> {
        Strategy::new(self).after_presolve(self.admit(problem)?.family(), Strategy::count_by_size)
    }

    /// Finds one solution, or shows that there is none.
    ///
    /// ```
    /// use boardcover::{Problem, Solver};
    ///
    /// let solver = Solver::new();
    /// let placement = solver.solve(&Problem::queens(1000)?)?.exact()?;
    /// assert_eq!(placement.unwrap().pieces(), 1000);
    /// assert_eq!(solver.solve(&Problem::queens(3)?)?.exact()?, None);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn solve<P: Solvable>(&self, problem: &P) -> Result<Outcome<Option<P::Solution>>> {
        let instance = self.admit(problem)?;
        Ok(Strategy::new(self)
            .after_presolve(instance.family(), Strategy::find_one)?
            .map(|found| found.map(|solution| P::typed_solution(instance, solution))))
    }

    /// Shows each solution to `visit` until it breaks, and answers with how many it was shown.
    /// After a break, that is not the number of solutions.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use boardcover::{Problem, Solver};
    ///
    /// let mut corners = 0;
    /// let outcome = Solver::new().for_each(&Problem::queens(8)?, |placement| {
    ///     corners += u32::from(placement.squares()[0].column() == 0);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(outcome.exact()?, 92);
    /// assert_eq!(corners, 4);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn for_each<P: Solvable>(
        &self,
        problem: &P,
        mut visit: impl FnMut(P::Solution) -> ControlFlow<()>,
    ) -> Result<Outcome<Count>> {
        let instance = self.admit(problem)?;
        let visit = &mut |solution| visit(P::typed_solution(instance, solution));
        Strategy::new(self)
            .after_presolve(instance.family(), |strategy, family| strategy.list(family, visit))
    }

    /// Draws up to a million solutions, each exactly uniformly and independently, or none if there is none.
    /// For a problem up to symmetry, each class has the same chance.
    ///
    /// The [seed](Self::seed) decides which, whatever the number of threads. The solutions must be counted first,
    /// so this reaches as far as a sweep can count, or any engine can list.
    ///
    /// ```
    /// use boardcover::{Board, Solver, Tiling};
    ///
    /// let dominoes = Tiling::new("dominoes".parse()?, Board::square(10)?)?;
    /// let drawn = Solver::new().seed(7).sample(&dominoes, 2)?.exact()?;
    /// assert_ne!(drawn[0], drawn[1]);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn sample<P: Solvable>(
        &self,
        problem: &P,
        draws: usize,
    ) -> Result<Outcome<Vec<P::Solution>>> {
        let instance = self.admit(problem)?;
        let outcome = Strategy::new(self)
            .after_presolve(instance.family(), |strategy, family| strategy.sample(family, draws))?;
        Ok(outcome.map(|drawn| {
            drawn.into_iter().map(|solution| P::typed_solution(instance, solution)).collect()
        }))
    }

    /// Why there is no solution, if that is known without a search: givens that clash, an item that no option covers, an
    /// area or a colouring. `None` does not mean that there is one.
    ///
    /// ```
    /// use boardcover::{Board, Solver, Tiling};
    ///
    /// let odd = Tiling::new("dominoes".parse()?, Board::square(3)?)?;
    /// assert!(Solver::new().obstacle(&odd)?.exact()?.unwrap().contains("area"));
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn obstacle(&self, problem: &impl Solvable) -> Result<Outcome<Option<String>>> {
        let instance = self.admit(problem)?;
        let strategy = Strategy::new(self);
        let reason = match instance.plain_obstacle() {
            Some(reason) => Ok(Some(reason)),
            None => instance.family().presolve().obstacle(&strategy.budget),
        };
        strategy.finish(reason, None, None)
    }

    /// Finds a placement with the most pieces, or `None` if there is no placement at all. The
    /// problem's own number of pieces is ignored, so [`Problem::check`](crate::Problem::check) accepts the result only
    /// under [`Pieces::Max`](crate::Pieces::Max) or the right number. A problem that is
    /// [invariant under a turn](crate::Problem::invariant_under) is refused. For a cover it finds the most options.
    pub fn max<P: Solvable>(&self, problem: &P) -> Result<Outcome<Option<P::Solution>>> {
        problem.instance().require_no_invariant()?;
        self.optimise(problem, Goal::Max)
    }

    /// Finds a placement with the fewest pieces, as [`max`](Self::max) does for the most. The
    /// problem keeps its rule, so give it a dominating one: no pieces at all are non-attacking.
    ///
    /// ```
    /// use boardcover::{Problem, Rule, Solver};
    ///
    /// let problem = Problem::queens(8)?.with_rule(Rule::Dominating)?;
    /// let fewest = Solver::new().min(&problem)?.exact()?;
    /// assert_eq!(fewest.unwrap().pieces(), 5);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn min<P: Solvable>(&self, problem: &P) -> Result<Outcome<Option<P::Solution>>> {
        problem.instance().require_no_invariant()?;
        self.optimise(problem, Goal::Min)
    }

    pub(crate) fn optimise<P: Solvable>(
        &self,
        problem: &P,
        goal: Goal,
    ) -> Result<Outcome<Option<P::Solution>>> {
        let instance = self.admit(problem)?;
        let outcome = Strategy::new(self)
            .after_presolve(instance.family(), |strategy, family| {
                strategy.optimise(family, goal)
            })?;
        Ok(outcome.map(|best| best.map(|solution| P::typed_solution(instance, solution))))
    }
}
