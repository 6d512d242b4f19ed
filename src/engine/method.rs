//! The trait that every engine implements, and what a call hands to it.
//!
//! [`Method`] is all that an engine needs in order to answer every question that it fits: the strategy builds optima,
//! tables and samples from searches. The small traits that [`Capabilities`] lists are for doing those directly.

use num_bigint::BigUint;

use super::{
    Bracket, Cpu, Division, Engine, FirstLines, Meter, Reliances,
    search::tree,
    tuning::{SECONDS_PER_CALL, Share, Thresholds},
};
use crate::{
    base::{
        budget::{Budget, Flow},
        named::named,
        primes::Prime,
        process::SatCommand,
        stats::Tally,
    },
    encode::{
        CardinalityOrder, Recipe,
        cnf::{Amo, Cardinality},
    },
    model::{Case, FrequencyTable, Goal, Lowering, Solution},
};

/// What is wanted of an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Count,
    List,
    FindOne,
    /// Unless the engine is a [`Tabulator`], it is asked to count each size in turn.
    BySize,
    /// Unless the engine is an [`Optimiser`], it is asked to find ever better solutions.
    Optimum(Goal),
}

impl Task {
    /// Whether one call of [`Method::search`] does the task.
    pub fn is_search(self) -> bool {
        matches!(self, Self::Count | Self::List | Self::FindOne)
    }
}

/// Why an engine does not take a task, in words that follow "the … engine". They name no flag of the command.
pub(crate) type Misfit = &'static str;

/// Receives solutions in an order that does not depend on the number of threads.
pub(crate) type Visitor<'a> = dyn FnMut(Solution) -> Flow + 'a;

/// Moves about in a search tree as it likes, and leaves the cursor at the root.
pub(crate) type Explorer<'a> = dyn FnMut(&mut dyn tree::Tree) -> Flow + 'a;

/// Which item `dlx` branches on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Branching {
    /// The one with the fewest ways forward, which is Knuth's rule.
    #[default]
    Fewest,
    /// The first that is left, to show what that rule saves.
    First,
}
named!(Branching, "branching rule": Fewest = "fewest", First = "first");

/// Settings that change how an engine works, but never its answer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub branching: Branching,
    pub amo: Amo,
    pub cardinality: Cardinality,
    pub order: CardinalityOrder,
    /// Whether a formula keeps one model of each class, where that changes no answer.
    pub breaks_symmetry: bool,
    pub sat_command: Option<SatCommand>,
    /// A program that `sat` has count the models, where it would list them.
    pub model_counter: Option<SatCommand>,
    /// The random seed of the local searches and the samples.
    pub seed: u64,
    /// Whether `sweep` is to check an earlier sweep, and so takes another lowering and another tree.
    pub is_second_sweep: bool,
    pub cpu: Cpu,
    pub thresholds: Thresholds,
}

impl Settings {
    pub fn recipe(&self) -> Recipe {
        let Self { amo, cardinality, order, seed, .. } = *self;
        Recipe { amo, cardinality, order, seed }
    }
}

/// What an engine tells `auto` of its cost, before it starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    /// The seconds that pass before its first report.
    pub setup: f64,
    pub share: Share,
    /// Whether it may need all the memory that there is, and not just that of its tables.
    pub grows: bool,
}

impl Cost {
    pub fn new(setup: f64, share: Share) -> Self {
        Self { setup: SECONDS_PER_CALL + setup, share, grows: false }
    }
}

/// How many solutions an engine gets through, for `verify` to plan by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// The solutions that it gets through in about a second.
    pub quick: u64,
    /// A number that it would not get through within days.
    pub hopeless: u64,
}

/// One call of an engine.
pub(crate) struct Run<'a> {
    pub budget: &'a Budget,
    pub settings: &'a Settings,
    /// With no visitor, solutions are only counted.
    pub visitor: Option<&'a mut Visitor<'a>>,
    /// If set, an engine that searches a tree hands that tree over instead.
    pub explorer: Option<&'a mut Explorer<'a>>,
    /// If set, an engine that searches a tree adds to this the solutions that have each choice. It leaves the total alone.
    pub frequencies: Option<FrequencyTable>,
    /// Whether `auto` expects the search to be over at once.
    pub is_short: bool,
    /// An engine that has a [`Cost`] reports all its work to the meter. If it lists solutions, its reports
    /// are the same on any number of threads.
    pub meter: Option<&'a Meter<'a>>,
    /// An engine that can do without the problem's symmetry uses it only if allowed, and then says so.
    pub may_use_symmetry: bool,
    pub has_used_symmetry: bool,
    /// The parts of the engine that only some runs use, and that this one has.
    pub parts_used: Reliances,
    /// If set, a count need be right only modulo this prime. Only a [`Modular`] engine gains by that.
    pub modulus: Option<Prime>,
    /// The engine that the search was [handed over](Engine::take_over) to, if it was.
    pub taken_over_by: Option<Engine>,
    /// Kept up to date when the search stops early, so the count is a proved lower bound.
    pub tally: Tally,
}

impl<'a> Run<'a> {
    /// A run that only counts: it has no visitor and no meter, and does without symmetry.
    pub fn counting(budget: &'a Budget, settings: &'a Settings) -> Self {
        Self {
            budget,
            settings,
            visitor: None,
            explorer: None,
            frequencies: None,
            is_short: false,
            meter: None,
            may_use_symmetry: false,
            has_used_symmetry: false,
            parts_used: Reliances::default(),
            modulus: None,
            taken_over_by: None,
            tally: Tally::default(),
        }
    }

    pub(super) fn absorb(&mut self, tally: Tally) {
        self.tally.solutions += tally.solutions;
        self.tally.stats.absorb(tally.stats);
    }
}

/// An engine. Only [`search`](Self::search) is required.
pub(crate) trait Method: Sync {
    /// Says what the engine cannot do, before it starts. An engine that must look at the whole problem to tell
    /// watches the budget. If the run is to stop it takes the task, and stops as soon as it starts.
    fn fits(&self, _: Case, _: Task, _: &Budget) -> Result<(), Misfit> {
        Ok(())
    }

    /// Counts or lists the solutions of a case that fits.
    fn search(&self, case: Case, run: &mut Run) -> Flow;

    fn properties(&self) -> Properties {
        Properties::default()
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities::default()
    }

    /// For `auto`: whether the engine is made for just such a case, so that no other need be tried.
    fn is_clear_choice(&self, _: Case, _: Task, _: &Budget, _: &Settings) -> bool {
        false
    }

    /// For `auto`: the terms on which the engine enters the portfolio. `None` keeps it out.
    fn cost(&self, _: Case, _: Task, _: &Budget, _: &Settings) -> Option<Cost> {
        None
    }

    /// For `verify`: how many solutions the engine gets through. `None` if its work does not depend on their number.
    fn reach(&self, _: Task) -> Option<Reach> {
        None
    }

    /// For `verify`: the lowering whose code the engine may use for a case. It serves only to plan by, since a run's
    /// record has what was really used.
    fn expected_lowering(&self, _: Case) -> Option<Lowering> {
        None
    }
}

/// Facts about an engine that hold for every case.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Properties {
    /// It searches a tree, which it can hand to an [`Explorer`].
    pub has_tree: bool,
    /// It gains from having the independent parts of a problem one at a time.
    pub gains_from_parts: bool,
    /// A job can cut its count into the leaves of a tree of choices, at little cost.
    pub can_be_cut: bool,
    /// It always leans on the problem's symmetry.
    pub uses_symmetry: bool,
    /// It takes a case that wants [only the leaders](Case::leaders_only) of the classes.
    pub takes_leaders: bool,
    /// The engine for what this one leaves: the terms of Burnside's lemma that it does not take, or a search that
    /// it gives up.
    pub fallback: Engine,
}

impl Default for Properties {
    fn default() -> Self {
        Self {
            has_tree: false,
            gains_from_parts: true,
            can_be_cut: true,
            uses_symmetry: false,
            takes_leaders: false,
            fallback: Engine::Auto,
        }
    }
}

/// The tasks that an engine does directly, where the strategy would otherwise make many searches. An engine sets the
/// field of each trait that it implements to itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Capabilities<'a> {
    pub optimiser: Option<&'a dyn Optimiser>,
    pub tabulator: Option<&'a dyn Tabulator>,
    pub unranker: Option<&'a dyn Unranker>,
    pub modular: Option<&'a dyn Modular>,
    pub tallier: Option<&'a dyn Tallier>,
    pub splitter: Option<&'a dyn Splitter>,
    pub orbit_splitter: Option<&'a dyn OrbitSplitter>,
    pub line_counter: Option<&'a dyn LineCounter>,
}

/// An engine that has a method of its own for an optimum.
pub(crate) trait Optimiser {
    /// Closes the bracket. If it gives up and leaves the bracket open, the strategy goes on by searches.
    fn optimum(&self, bracket: Bracket, run: &mut Run) -> Flow;
}

/// An engine that counts without listing, and so gets every size at once.
pub(crate) trait Tabulator {
    /// The count for each size from 0.
    fn count_by_size(&self, case: Case, run: &mut Run) -> Flow<Vec<BigUint>>;

    /// The seconds that a count should take.
    fn forecast(&self, case: Case, budget: &Budget) -> f64;
}

/// An engine that can go straight to the solution of a given rank, in an order of its own.
pub(crate) trait Unranker {
    /// The solutions that have these `ranks`. The case must have `count` solutions in all.
    fn unrank(
        &self,
        case: Case,
        count: &BigUint,
        ranks: &[BigUint],
        run: &mut Run,
    ) -> Flow<Vec<Solution>>;
}

/// An engine that finds how many solutions have each choice, without a search.
pub(crate) trait Tallier {
    fn frequencies(&self, case: Case, run: &mut Run) -> Flow<FrequencyTable>;
}

/// An engine that shows no [tree](Properties::has_tree), but can say where a job should cut its count.
pub(crate) trait Splitter {
    /// One tree, with up to this number of `leaves`.
    fn split(&self, case: Case, leaves: usize, run: &mut Run) -> Flow<Division>;
}

/// An engine whose count skips what a symmetry repeats, and that can say how a job may do the same.
pub(crate) trait OrbitSplitter {
    /// `leaves_for` says how many leaves a search of some seconds is to have, but the symmetries may call for more.
    /// `None` if they are of no help.
    fn split(
        &self,
        case: Case,
        leaves_for: &dyn Fn(f64) -> usize,
        run: &mut Run,
    ) -> Flow<Option<Division>>;
}

/// An engine that starts by choosing which of some lines stay empty, so that each such set can be a leaf of a job.
pub(crate) trait LineCounter {
    /// `None` if it has no such lines for a case that fits.
    fn first_lines(&self, case: Case, budget: &Budget) -> Flow<Option<FirstLines>>;

    /// Counts the solutions whose [key](FirstLines) is one of these, by the lines that it has given.
    fn count_keys(&self, case: Case, keys: &[u64], run: &mut Run) -> Flow;
}

/// An engine that counts sooner [modulo a prime](Run::modulus), so that each prime can be a unit of a job.
pub(crate) trait Modular {
    fn forecast(&self, case: Case, run: &mut Run) -> Flow<Forecast>;
}

/// What a count would take, whole and by residues. The seconds are rough, and for one thread.
#[derive(Clone, Copy, Default)]
pub(crate) struct Forecast {
    /// The logarithm of an upper bound on the count.
    pub bits: f64,
    pub seconds_whole: f64,
    pub seconds_per_residue: f64,
}
