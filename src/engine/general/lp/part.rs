//! The search of one component: a tree proves bounds, while a local search looks for good solutions beside it.

use itertools::Itertools;

use super::{
    branch::Linear,
    cliques,
    colouring::Colouring,
    local::LocalSearch,
    narrow::{self, Swept},
    rounds::{Crew, Errand, Purpose, Tree},
    symmetry::Permutation,
};
use crate::{
    base::budget::Flow,
    engine::{
        general::linear_program::{LinearProgram, Row, Var},
        search::tickets::Worker,
        tuning,
    },
    model::{Goal, Size},
};

/// The local search gets this multiple of the time that it took to find its best solution.
const LOCAL_PATIENCE: f64 = 2.0;
/// Besides, it gets as much as the tree until `EARLY_TREE_FRACTION` of that is finished, and then this fraction of it.
const LOCAL_SEARCH_FRACTION: f64 = 0.25;
const EARLY_TREE_FRACTION: f64 = 0.02;
/// Under `auto`, a component that has less than this fraction of the problem's variables is given to a sweep too. That
/// may take this multiple of the work on the component so far.
const REDUCTION_TO_SWEEP: f64 = 0.9;
const SWEEP_PATIENCE: f64 = 4.0;

enum Prover<'a> {
    Linear(Box<Tree<Linear<'a>>>),
    Colouring(Tree<Colouring>),
    /// A sweep has found the optimum.
    Swept,
}

/// A local search, and what it has found.
struct Seeker<'a> {
    local: LocalSearch<'a>,
    /// The seconds so far, and when it last found something.
    seconds: f64,
    last_found: f64,
    found: Option<Vec<Var>>,
}

/// What the solutions that are still of interest may cost.
#[derive(Clone, Copy)]
struct Wanted {
    goal: Goal,
    least: i64,
    cutoff: i64,
    /// Whether some solution is known. Until then, any will do.
    is_improving: bool,
}

impl Seeker<'_> {
    /// Searches for about the given `seconds`, or until the bound is met.
    fn search(&mut self, seconds: f64, mut wanted: Wanted, worker: &mut Worker) -> Flow {
        let end = self.seconds + seconds;
        while self.seconds < end && wanted.least <= wanted.cutoff {
            let size = wanted.is_improving.then(|| wanted.cutoff.unsigned_abs() as usize);
            self.seconds += self.local.step(size, worker)?;
            let Some(solution) = self.local.solution() else { continue };
            let cost = wanted.goal.sign() * solution.len() as i64;
            if cost <= wanted.cutoff || !wanted.is_improving {
                wanted.cutoff = wanted.cutoff.min(cost - 1);
                wanted.is_improving = true;
                self.last_found = self.seconds;
                self.found = Some(solution.collect_vec());
            }
        }
        Ok(())
    }
}

pub(super) struct Part<'a> {
    program: &'a LinearProgram,
    goal: Goal,
    prover: Prover<'a>,
    seeker: Seeker<'a>,
    pub best: Option<Vec<Var>>,
    /// The highest cost that is still of interest. It only falls.
    pub cutoff: i64,
    /// The work on this part after which a sweep gets its next turn.
    seconds_to_sweep: f64,
}

impl<'a> Part<'a> {
    /// A part with a first solution, if the local search soon finds one. A packing is coloured, or else has cliques put
    /// in place of its pairs.
    pub fn new(
        program: &'a mut LinearProgram,
        goal: Goal,
        group: &'a [Permutation],
        crew: &Crew,
        worker: &mut Worker,
    ) -> Flow<Self> {
        let mut colouring = None;
        if goal == Goal::Max && program.has_only(Row::AtMost(1)) && program.is_sparse() {
            let graph = cliques::graph(program, worker)?;
            if cliques::suits_colouring(&graph, worker)? {
                colouring = Some(Colouring::tree(&graph));
            } else if cliques::has_only_pairs(program) {
                *program = LinearProgram::packing(
                    graph.len(),
                    cliques::covering(program, &graph, worker)?,
                );
            }
        }
        let prover = match colouring {
            Some(tree) => Prover::Colouring(tree),
            None => Prover::Linear(Box::new(Linear::tree(program, goal, Purpose::Best, group))),
        };
        let local = LocalSearch::new(program, crew.settings.seed);
        let mut part = Self {
            program,
            goal,
            prover,
            seeker: Seeker { local, seconds: 0.0, last_found: 0.0, found: None },
            best: None,
            cutoff: goal.most_cost(Size::at_most(program.variable_count() as u64)),
            seconds_to_sweep: f64::INFINITY,
        };
        let seconds = part.seconds_per_turn() * crew.settings.thresholds.first_local_turns;
        part.seeker.search(seconds, part.wanted(), worker)?;
        part.keep(Vec::new());
        Ok(part)
    }

    /// Gives a sweep turns from now on, if the part has far fewer variables than the `whole` problem. Otherwise the sweep
    /// that `auto` has for that will do.
    pub fn allow_sweeps(&mut self, whole: &LinearProgram, crew: &Crew) {
        let size = |program: &LinearProgram| program.variable_count() as f64;
        if size(self.program) < REDUCTION_TO_SWEEP * size(whole) {
            let per_entry = crew.settings.thresholds.seconds_per_entry_to_sweep;
            self.seconds_to_sweep = per_entry * self.program.entries() as f64;
        }
    }

    /// Whether its next turn seeks cuts, which makes any forecast from the tree so far worthless.
    pub fn is_due_for_cuts(&self, crew: &Crew) -> bool {
        matches!(&self.prover, Prover::Linear(tree) if tree.is_due_for_cuts(crew))
    }

    pub fn is_swept(&self) -> bool {
        matches!(self.prover, Prover::Swept)
    }

    /// No solution costs less: it is either in what is left of the tree, or was dropped for being past the
    /// cutoff. So these bounds can be added up over the parts, settled or not.
    pub fn least_cost(&self) -> i64 {
        let of_tree = match &self.prover {
            Prover::Linear(tree) => tree.least_cost(),
            Prover::Colouring(tree) => tree.least_cost(),
            Prover::Swept => None,
        };
        of_tree.unwrap_or(i64::MAX).min(self.cutoff + 1)
    }

    pub fn is_settled(&self) -> bool {
        self.least_cost() > self.cutoff
    }

    /// The work on the tree, and the fraction of it that is finished.
    fn progress(&self) -> (f64, f64) {
        match &self.prover {
            Prover::Linear(tree) => (tree.seconds, tree.finished),
            Prover::Colouring(tree) => (tree.seconds, tree.finished),
            Prover::Swept => (0.0, 1.0),
        }
    }

    /// The work on this part so far.
    fn seconds(&self) -> f64 {
        let (of_tree, _) = self.progress();
        of_tree + self.seeker.seconds
    }

    fn wanted(&self) -> Wanted {
        let Self { goal, cutoff, .. } = *self;
        Wanted { goal, least: self.least_cost(), cutoff, is_improving: self.best.is_some() }
    }

    /// Keeps the best of some `solutions` and of what the local search has found, if that is the best so far.
    fn keep(&mut self, solutions: Vec<Vec<Var>>) {
        let cost = |taken: &Vec<Var>| self.goal.sign() * taken.len() as i64;
        let all = self.best.take().into_iter().chain(self.seeker.found.take()).chain(solutions);
        self.best = all.min_by_key(cost);
        self.cutoff = self.best.iter().map(|best| cost(best) - 1).fold(self.cutoff, i64::min);
    }

    /// A turn is as long as it takes to report on it, many times over.
    fn seconds_per_turn(&self) -> f64 {
        let entries = match self.prover {
            // Its nodes are far quicker than a pass over the rows.
            Prover::Colouring(_) => self.program.variable_count(),
            Prover::Linear(_) | Prover::Swept => self.program.entries(),
        };
        tuning::SECONDS_PER_TURN_AND_ENTRY * entries as f64
    }

    /// The local search is owed a multiple of the time that it took to find its best, and a fraction of the tree's.
    fn seconds_for_local_search(&self) -> f64 {
        let (of_tree, finished) = self.progress();
        let beside_tree = match finished < EARLY_TREE_FRACTION {
            true => of_tree,
            // It has one thread, which must not hold up the others for long.
            false => LOCAL_SEARCH_FRACTION * of_tree.min(of_tree.sqrt()),
        };
        let owed = LOCAL_PATIENCE * self.seeker.last_found + beside_tree - self.seeker.seconds;
        let round = (of_tree / tuning::ROUND_DIVISOR).min(tuning::MOST_SECONDS_PER_ROUND);
        owed.min((1.0 + LOCAL_PATIENCE) * round.max(self.seconds_per_turn()))
    }

    /// One round of the tree, with the local search beside it.
    pub fn take_turn(&mut self, crew: &Crew, worker: &mut Worker) -> Flow {
        if self.seconds() >= self.seconds_to_sweep {
            return self.try_sweep(crew, worker);
        }
        let seconds = self.seconds_for_local_search();
        let wanted = self.wanted();
        let Self { prover, seeker, cutoff, .. } = self;
        let locally = (seconds > 0.0).then(|| {
            Box::new(move |worker: &mut Worker| seeker.search(seconds, wanted, worker)) as Errand
        });
        let found = match prover {
            Prover::Linear(tree) => {
                tree.cut_if_due(*cutoff, crew, worker)?;
                tree.round(*cutoff, locally, crew, worker)?
            }
            Prover::Colouring(tree) => tree.round(*cutoff, locally, crew, worker)?,
            Prover::Swept => {
                drop(locally);
                Vec::new()
            }
        };
        self.keep(found);
        Ok(())
    }

    /// A sweep may take a few times as long as the part has had so far.
    fn try_sweep(&mut self, crew: &Crew, worker: &mut Worker) -> Flow {
        let patience = SWEEP_PATIENCE;
        let allowance = patience * self.seconds().max(tuning::SECONDS_PER_CALL);
        let best = self.best.as_deref();
        match narrow::sweep(self.program, self.goal, best, allowance, crew, worker)? {
            Swept::Finished(best) => {
                self.prover = Prover::Swept;
                self.keep(Vec::from_iter(best));
            }
            Swept::Needs(seconds) => self.seconds_to_sweep = allowance.max(seconds / patience),
        }
        Ok(())
    }
}
