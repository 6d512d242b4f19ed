//! What `auto` goes by: the engines' shares, the cost of their work, and the sizes at which they change their ways. A
//! constant that only one method uses stands beside that. None can change a count or an optimum, but they decide which
//! solution comes first.
//!
//! *Seconds* here are estimated from work done and never read off a clock, so that they are the same
//! on every run. Each was fitted by comparing an engine's estimated seconds with the clock, on the
//! problems that `cargo bench --bench auto` draws with the seeds 1 to 6; most agree within a factor
//! of two. The shares were then fitted to problems of the same kinds. The manual's figures use seed 8.
//! `docs/performance.md` says which boards the constants of the methods for optima were fitted to.

use crate::model::{Case, Extent};

/// An engine's ration of time. With a share of 1/6, it gets a turn whenever it has spent less than a
/// sixth of the leader's expected cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    /// What an engine's forecast is divided by. Below 1, it must look that much faster to take the lead.
    pub trust: f64,
    /// An engine's remaining work is taken to be at least this multiple of the work that it has done.
    pub least_left: f64,
    /// The share of an engine that has no forecast.
    pub usual: f64,
    /// The share of an engine that expects never to finish.
    pub least: f64,
    /// Below the usual one, the share falls as this power of the forecast. The power is small for an engine
    /// whose forecasts can be far too high.
    pub decay: f64,
}

/// A usual share of 1/`usual`, which decays to 1/`least`.
const fn one_in(usual: f64, least: f64, decay: f64) -> Share {
    Share { trust: 1.0, least_left: 1.0, usual: 1.0 / usual, least: 1.0 / least, decay }
}

impl Share {
    /// A search for one solution may be lucky however large its tree is, but a count cannot. Nor
    /// can one tree then be far ahead of another without its forecast showing it.
    pub(super) fn for_tree(self, is_count: bool) -> Self {
        let usual = self.usual * if self.trust < 1.0 { 0.35 } else { 1.0 };
        if is_count { Self { usual, least: self.least / 25.0, decay: 0.25, ..self } } else { self }
    }
}

/// `bitset` and `dlx` search much the same tree. These are for the one whose nodes are cheaper on the
/// matrix at hand, and for the other.
pub(crate) const MAIN_TREE_SHARE: Share = one_in(15.0, 72.0, 0.1);
pub(crate) const OTHER_TREE_SHARE: Share = Share { trust: 0.6, ..one_in(55.0, 200.0, 0.07) };
pub(crate) const BACKTRACK_SHARE: Share = Share { trust: 0.3, ..one_in(100.0, 400.0, 0.07) };
pub(crate) const SWEEP_SHARE: Share = one_in(12.0, 500.0, 0.6);
/// With no plane to follow, a sweep's forecasts run far too low for as long as its layers grow.
pub(crate) const IRREGULAR_SWEEP_SHARE: Share = Share { trust: 0.2, ..one_in(16.0, 500.0, 0.6) };
pub(crate) const OPTIMAL_SWEEP_SHARE: Share = one_in(7.5, 500.0, 0.6);
/// For a search that suits a solver, and for any other count.
pub(crate) const SUITED_SAT_SHARE: Share = one_in(15.0, 4000.0, 0.3);
pub(crate) const SAT_SHARE: Share = one_in(140.0, 4000.0, 0.3);
/// `lp` for an optimum, and for the solutions there.
pub(crate) const LP_SHARE: Share = one_in(2.0, 18.0, 0.3);
pub(crate) const LISTING_LP_SHARE: Share = one_in(8.0, 100.0, 0.2);
/// An engine for one kind of problem, on that kind; and one that wins only now and then.
pub(crate) const SPECIALIST_SHARE: Share = one_in(2.0, 80.0, 0.3);
pub(crate) const OUTSIDER_SHARE: Share = one_in(24.0, 400.0, 0.3);
/// For an optimum, and for a table by size, by one search after another. Their forecast is only that
/// of the current search.
pub(crate) const OPTIMUM_SHARE: Share =
    Share { trust: 0.5, least_left: 2.0, ..one_in(20.0, 120.0, 1.0) };
/// The same where it is hard to find any solution, which the searches are best at.
pub(crate) const FIRST_SOLUTION_SHARE: Share = one_in(3.75, 10.0, 0.3);
pub(crate) const TABLE_SHARE: Share =
    Share { trust: 0.2, least_left: 4.0, ..one_in(35.0, 200.0, 1.0) };
/// The least share of the engine that has listed the most solutions.
pub(crate) const LISTER_SHARE: f64 = 0.3;

/// An engine that fills the memory is dropped if it expects to need more than this, which is a day or so.
pub(crate) const HOPELESS_SECONDS: f64 = 1e5;
/// How long a count runs to show which engine is likely to finish it.
pub(crate) const SECONDS_PER_SAMPLE: f64 = 0.03;

/// The setup of an engine: any call, a member of a model's set, a word of a new bitset, a pair of choices in a table
/// of attacks, a literal of a formula, a choice or an option in the plan of a sweep, and a SAT solver.
pub(crate) const SECONDS_PER_CALL: f64 = 20e-6;
pub(crate) const SECONDS_PER_MEMBER: f64 = 80e-9;
pub(crate) const SECONDS_PER_NEW_WORD: f64 = 12e-9;
pub(crate) const SECONDS_PER_PAIR: f64 = 16e-9;
pub(crate) const SECONDS_PER_LITERAL: f64 = 250e-9;
pub(crate) const SECONDS_PER_PLANNED_CHOICE: f64 = 1e-6;
pub(crate) const SECONDS_PER_PLANNED_OPTION: f64 = 3e-6;
pub(crate) const SECONDS_PER_SOLVER: f64 = 100e-6;
/// A node of any tree.
pub(crate) const SECONDS_PER_NODE: f64 = 50e-9;
/// A word of a bitset, outside the kernel and in it.
pub(crate) const SECONDS_PER_WORD: f64 = 0.6e-9;
pub(crate) const SECONDS_PER_KERNEL_WORD: f64 = 0.9e-9;
/// An item that a search looks at, or an attack that it counts.
pub(crate) const SECONDS_PER_ITEM: f64 = 3e-9;
/// A step of a sweep, a state, and an edge between two states.
pub(crate) const SECONDS_PER_STEP: f64 = 500e-9;
pub(crate) const SECONDS_PER_STATE: f64 = 14e-9;
pub(crate) const SECONDS_PER_EDGE: f64 = 6e-9;
/// An edge that is sorted, and a pair of states that are joined.
pub(crate) const SECONDS_PER_SORTED_EDGE: f64 = 25e-9;
pub(crate) const SECONDS_PER_JOINED_PAIR: f64 = 120e-9;
/// A state of a sum-check's lists, over all its sweeps.
pub(crate) const SECONDS_PER_PROVED_STATE: f64 = 100e-9;
/// A word of a state's counts.
pub(crate) const SECONDS_PER_TERM: f64 = 1e-9;
/// A byte of the solver's proof, or a variable of each model that it finds.
pub(crate) const SECONDS_PER_BYTE: f64 = 90e-9;

/// An entry of a linear program: in a step of its relaxation, in making a node, and in a reduction.
pub(crate) const SECONDS_PER_RELAXED_ENTRY: f64 = 1.1e-9;
pub(crate) const SECONDS_PER_RESTRICTED_ENTRY: f64 = 10e-9;
pub(crate) const SECONDS_PER_REDUCED_ENTRY: f64 = 20e-9;
/// A score that a local search reads or changes.
pub(crate) const SECONDS_PER_SCORE: f64 = 1.5e-9;
/// A turn of the local search or of the tree, for each entry.
pub(crate) const SECONDS_PER_TURN_AND_ENTRY: f64 = 200e-9;
/// A round of a tree is the work so far over this divisor, up to the most.
pub(crate) const ROUND_DIVISOR: f64 = 8.0;
pub(crate) const MOST_SECONDS_PER_ROUND: f64 = 0.2;

/// How long a relaxation is improved: in `rounds` that each have a number of `steps`. It is given up once it seems to
/// end more than the `margin` short of its goal.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub rounds: u32,
    pub steps: u32,
    /// The primal weight: above 1, the values move faster than the prices.
    pub stride: f32,
    pub margin: f64,
}

pub(crate) const ROOT_EFFORT: Effort =
    Effort { rounds: 8, steps: 150, stride: 1.0, margin: f64::INFINITY };
pub(crate) const NODE_EFFORT: Effort = Effort { rounds: 3, steps: 42, stride: 2.5, margin: 0.1 };

/// `armies`: what each line of the board adds to a node.
pub(crate) const SECONDS_PER_CONTESTED_LINE: f64 = 8e-9;
/// `census`: a move from a state.
pub(crate) const SECONDS_PER_CENSUS_MOVE: f64 = 250e-9;
/// `ferrers`: a factor of a product.
pub(crate) const SECONDS_PER_FACTOR: f64 = 40e-9;
/// `repair`: finding the lines of a square.
pub(crate) const SECONDS_PER_LINED_SQUARE: f64 = 20e-9;

/// Ranked layers: a word of a state at one step, planning a row of a window, and the rest of a pass.
pub(crate) const SECONDS_PER_RANKED_WORD: f64 = 0.35e-9;
pub(crate) const SECONDS_PER_ROW: f64 = 400e-9;
pub(crate) const SECONDS_PER_PASS: f64 = 40e-6;
/// The words of a register, and of all the registers together.
pub(crate) const LANES: usize = 128;
pub(crate) const WORDS_IN_CACHE: usize = 1 << 16;

/// A pruned sweep tries the next cutoff only if the last one multiplied its states by this factor.
pub(crate) const GROWTH_TO_DEEPEN: f64 = 2.0;

/// A random solution is picked from a list, at this cost per solution before it, unless unranking should be quicker.
pub(crate) const SECONDS_PER_LISTED_SOLUTION: f64 = 1e-6;

/// How many words of bitsets are read in the time that a link takes to remove and restore.
const WORDS_PER_LINK: f64 = 16.0;

/// Whether a case's matrix is so large and sparse that following links beats reading bitsets. A node
/// on bitsets is a pass over every word of about a third of the sets. Dancing Links looks at each of
/// those once, and unlinks the options that conflict.
pub(super) fn prefers_links(case: Case, is_count: bool) -> bool {
    let Extent { choices, sets, members, pairs: _ } = case.problem.extent();
    let links = (members / choices.max(1.0)).powi(2) * members / sets.max(1.0);
    // `bitset` counts the last of a few choices in bulk, which outweighs any cost of a node.
    let is_shallow = is_count && case.size.most <= 5;
    !is_shallow && sets * choices / 64.0 / 3.0 > 2.0 * sets + WORDS_PER_LINK * links
}

/// The sizes at which engines change their ways. Tests lower them, so that small problems take the
/// paths of large ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    /// With no more choices than this, a search is over before a portfolio could start.
    pub tiny_problem: f64,
    /// A tree with fewer choices is searched before a second thread could start.
    pub choices_for_threads: usize,
    /// A measured search starts more threads after this much work.
    pub seconds_for_threads: f64,
    /// How many tickets a thread should get if the tree is even.
    pub tickets_per_thread: f64,
    /// The same in all, for a tree whose work is measured. That must not depend on the threads.
    pub measured_tickets: f64,
    /// Less work than this is not worth a report to `auto`.
    pub seconds_per_report: f64,
    /// What `auto` multiplies the cost of starting an engine by.
    pub setup_factor: f64,
    /// Whether an engine that waits for its turn keeps its place, which takes a thread.
    pub keeps_places: bool,
    /// When one engine has listed solutions with this many choices in all, `auto` drops the others.
    pub choices_to_lead: u64,
    /// `sat` splits a cube that has this many models.
    pub models_per_cube: usize,
    /// `lp` looks for the symmetry of a component that has at least this many variables.
    pub variables_for_symmetry: usize,
    /// The turns of local search that `lp` starts with.
    pub first_local_turns: f64,
    /// After this much work for each entry of a linear program, `lp` tries cuts, and under `auto` a sweep.
    pub seconds_per_entry_to_cut: f64,
    pub seconds_per_entry_to_sweep: f64,
    /// `sweep` prunes by prices if it expects a decision to have this many states.
    pub states_to_prune: f64,
    /// It tries ranked layers if it expects the widest to have this many states. At 0 it keeps to them if it can.
    pub states_to_rank: f64,
    /// A window of several steps may have this many rows, however small its layer is.
    pub least_rows: u64,
    /// A tree must have fewer states than a line by this factor. At 0 any tree is taken.
    pub gain_to_join: f64,
    /// A count is planned by residues if it should take this many times as long as one of them.
    pub gain_by_residues: f64,
    /// A thread takes at least this many states of a layer, in a sweep or a proof.
    pub states_per_piece: usize,
    /// `bitset` uses symmetry, and its loop for tilings, from this many options on.
    pub options_for_shortcuts: usize,
    /// The most that a sweep keeps of its layers, to walk back through them.
    pub bytes_of_layers: u64,
    /// From this many choices on, the choices that forced ones rule out are removed beforehand.
    pub choices_to_propagate: u64,
    /// `sweep` and the kernel of `bitset` start with at least this many words.
    pub least_words: usize,
    pub simd_rows_for_threads: usize,
    /// The join: the bits of a narrow mask, the fraction of a rank that it keeps, the halves in a leaf,
    /// and the most groups that have an inner loop of their own.
    pub narrow_mask_bits: usize,
    pub rank_divisor: usize,
    pub halves_per_leaf: usize,
    pub unrolled_groups: usize,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            tiny_problem: 16.0,
            choices_for_threads: 40,
            seconds_for_threads: 0.002,
            tickets_per_thread: 128.0,
            measured_tickets: 512.0,
            seconds_per_report: 100e-6,
            setup_factor: 1.0,
            keeps_places: cfg!(not(target_family = "wasm")),
            choices_to_lead: 30_000,
            models_per_cube: 100,
            variables_for_symmetry: 40,
            first_local_turns: 4.0,
            seconds_per_entry_to_cut: 10e-6,
            seconds_per_entry_to_sweep: 20e-6,
            states_to_prune: 4000.0,
            states_to_rank: 3000.0,
            least_rows: 64,
            gain_to_join: 30.0,
            gain_by_residues: 2.0,
            states_per_piece: 4000,
            options_for_shortcuts: 80,
            bytes_of_layers: 2 << 30,
            choices_to_propagate: 10_000,
            least_words: 1,
            simd_rows_for_threads: 11,
            narrow_mask_bits: 64,
            rank_divisor: 1,
            halves_per_leaf: usize::MAX,
            unrolled_groups: 8,
        }
    }
}

/// What one state of a strip costs, to be found and then to be swept as far as this `length`.
pub(crate) fn seconds_per_strip_state(length: u32) -> f64 {
    500e-9 + 20e-9 * f64::from(length)
}
