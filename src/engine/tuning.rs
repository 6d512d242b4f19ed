//! Every tuned constant of `auto` and of the engines' thresholds. None can change a count or an
//! optimum, but they decide which solution comes first.
//!
//! *Seconds* here are estimated from work done and never read off a clock, so that they are the same
//! on every run. Each was fitted by comparing an engine's estimated seconds with the clock, on the
//! problems that `cargo bench --bench auto` draws with the seeds 1 to 6; most agree within a factor
//! of two. The shares were then fitted to the same problems. The manual's figures use seed 7.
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
pub(crate) const MAIN_TREE_SHARE: Share = one_in(6.0, 36.0, 0.1);
pub(crate) const OTHER_TREE_SHARE: Share = Share { trust: 0.6, ..one_in(22.0, 100.0, 0.07) };
pub(crate) const BACKTRACK_SHARE: Share = Share { trust: 0.3, ..one_in(40.0, 200.0, 0.07) };
/// `backtrack` counts attackers directly where a matrix needs helpers.
pub(crate) const COUNTING_BACKTRACK_SHARE: Share = one_in(6.0, 36.0, 0.1);
pub(crate) const SWEEP_SHARE: Share = one_in(5.0, 250.0, 0.6);
pub(crate) const OPTIMAL_SWEEP_SHARE: Share = one_in(3.0, 250.0, 0.6);
/// For few solutions of a problem that suits a solver, for one of any other, and for the rest.
pub(crate) const SUITED_SAT_SHARE: Share = one_in(6.0, 2000.0, 0.3);
pub(crate) const FINDING_SAT_SHARE: Share = one_in(6.5, 2000.0, 0.3);
pub(crate) const SAT_SHARE: Share = one_in(40.0, 2000.0, 0.3);
/// For an optimum, and for a table by size, by one search after another. Their forecast is only that
/// of the current search.
pub(crate) const OPTIMUM_SHARE: Share =
    Share { trust: 0.5, least_left: 2.0, ..one_in(8.0, 60.0, 1.0) };
/// The same where it is hard to find any solution, which the searches are best at.
pub(crate) const FIRST_SOLUTION_SHARE: Share = one_in(1.5, 5.0, 0.3);
pub(crate) const TABLE_SHARE: Share =
    Share { trust: 0.2, least_left: 4.0, ..one_in(14.0, 100.0, 1.0) };
/// The least share of the engine that has listed the most solutions.
pub(crate) const LISTER_SHARE: f64 = 0.3;
/// A forecast is held against an engine until it has done this many times as much work.
pub(crate) const FORECAST_MEMORY: f64 = 8.0;
/// A forecast is noted each time that the work has grown by this factor.
pub(crate) const FORECAST_SPACING: f64 = 1.5;
/// A forecast has proved too low once the work done is this multiple of the total that it gave.
pub(crate) const OVERRUN_FACTOR: f64 = 1.4;
/// A tree's forecast rests on its last two spans of work. A span is all the work so far over this divisor.
pub(crate) const SPAN_DIVISOR: f64 = 3.0;
/// An engine reports once its unreported work is its reported work over this divisor.
pub(crate) const REPORT_DIVISOR: f64 = 8.0;
/// Nodes above the split depth report their work in batches of this size, each on an empty ticket.
pub(crate) const NODES_PER_EMPTY_TICKET: u64 = 256;
/// A branch below this fraction of what its ticket has finished is taken to have children of equal size.
pub(crate) const NEGLIGIBLE_BRANCH: f64 = 1e-3;
/// Every engine's setup counts this many times, whatever its share.
pub(crate) const SETUP_WEIGHT: f64 = 8.0;

/// An engine that fills the memory is dropped if it expects to need more than this, which is a day or so.
pub(crate) const HOPELESS_SECONDS: f64 = 1e5;
/// A longer forecast is of a search that does not end, however wrong the forecast is.
pub(crate) const ENDLESS_SECONDS: f64 = 1e15;
/// No engine is dropped as hopeless before it has done this much work, since its first forecasts can be wildly high.
pub(crate) const SECONDS_TO_BE_HOPELESS: f64 = 0.1;
/// How long a count runs to show which engine is likely to finish it.
pub(crate) const SECONDS_PER_SAMPLE: f64 = 0.03;
/// An engine that did not lead in that sample is the likely one if its forecast is lower by this factor.
pub(crate) const GAIN_TO_OVERRULE_A_SAMPLE: f64 = 100.0;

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
/// A node that is counted in bulk, or handed to the kernel, costs this fraction of another.
pub(crate) const SHORTCUT_COST_FACTOR: f64 = 0.6;
/// A word of a bitset, outside the kernel and in it.
pub(crate) const SECONDS_PER_WORD: f64 = 0.6e-9;
pub(crate) const SECONDS_PER_KERNEL_WORD: f64 = 0.9e-9;
/// A link of Dancing Links costs as much as this many looks at an item.
pub(crate) const ITEMS_PER_UPDATE: u64 = 3;
/// An item that a search looks at, or an attack that it counts.
pub(crate) const SECONDS_PER_ITEM: f64 = 3e-9;
/// A step of a sweep, a state, and an edge between two states.
pub(crate) const SECONDS_PER_STEP: f64 = 500e-9;
pub(crate) const SECONDS_PER_STATE: f64 = 14e-9;
pub(crate) const SECONDS_PER_EDGE: f64 = 6e-9;
/// With this many states, each takes twice as long, because it is not in the cache.
pub(crate) const STATES_TO_SLOW: f64 = 1e6;
pub(crate) const SECONDS_PER_SORTED_EDGE: f64 = 25e-9;
pub(crate) const SECONDS_PER_JOINED_PAIR: f64 = 120e-9;
/// A state of a sum-check's lists, over all its sweeps.
pub(crate) const SECONDS_PER_PROVED_STATE: f64 = 100e-9;
/// A word of a state's counts.
pub(crate) const SECONDS_PER_TERM: f64 = 1e-9;
/// A SAT solver slows down as it learns: after this many bytes of proof, each takes twice as long.
pub(crate) const BYTES_TO_SLOW: f64 = 8e6;
/// A byte of the solver's proof, and a variable of each model that it finds.
pub(crate) const SECONDS_PER_BYTE: f64 = 90e-9;
pub(crate) const SECONDS_PER_VARIABLE: f64 = 100e-9;

/// `lp` for an optimum, for the solutions there, and for one solution of any other size.
pub(crate) const LP_SHARE: Share = one_in(1.5, 9.0, 0.3);
pub(crate) const LISTING_LP_SHARE: Share = one_in(6.0, 50.0, 0.2);
pub(crate) const FINDING_LP_SHARE: Share = one_in(16.0, 200.0, 0.3);
/// An entry of a linear program: in a step of its relaxation, in making a node, and in a reduction.
pub(crate) const SECONDS_PER_RELAXED_ENTRY: f64 = 1.1e-9;
pub(crate) const SECONDS_PER_RESTRICTED_ENTRY: f64 = 10e-9;
pub(crate) const SECONDS_PER_REDUCED_ENTRY: f64 = 20e-9;
/// A score that the local search reads or changes.
pub(crate) const SECONDS_PER_SCORE: f64 = 1.5e-9;
/// A turn of the local search or of the tree, for each entry.
pub(crate) const SECONDS_PER_TURN_AND_ENTRY: f64 = 200e-9;
/// The local search gets this multiple of the time that it took to find its best solution.
pub(crate) const LOCAL_PATIENCE: f64 = 2.0;
/// Besides, it gets as much as the tree until `EARLY_TREE_FRACTION` of that is finished, and then this fraction of it.
pub(crate) const LOCAL_SEARCH_FRACTION: f64 = 0.25;
pub(crate) const EARLY_TREE_FRACTION: f64 = 0.02;
/// A round of a tree is the work so far over this divisor, up to the most.
pub(crate) const ROUND_DIVISOR: f64 = 8.0;
pub(crate) const MOST_SECONDS_PER_ROUND: f64 = 0.2;
/// Under `auto`, a component that has less than this fraction of the problem's variables is given to a sweep too. That
/// may take this multiple of the work on the component so far.
pub(crate) const REDUCTION_TO_SWEEP: f64 = 0.9;
pub(crate) const SWEEP_PATIENCE: f64 = 4.0;
/// Conflicts are bounded by a colouring if at least this fraction of all pairs conflict, among at most so many variables,
/// and their cliques are no more than so many times as large as by chance.
pub(crate) const LEAST_DENSITY: f64 = 0.08;
pub(crate) const MOST_COLOURED: usize = 8192;
pub(crate) const MOST_CLIQUE_EXCESS: f64 = 1.3;
/// Cuts are sought in a matrix of at most so many words, in so many orders, and for as long as each round closes this
/// fraction of the gap.
pub(crate) const MOST_WORDS_TO_ELIMINATE: u64 = 1 << 20;
pub(crate) const ELIMINATIONS: usize = 4;
pub(crate) const LEAST_GAIN_PER_ROUND: f64 = 0.05;
/// Even then, the tree goes on once they have had this multiple of its work.
pub(crate) const CUTTING_PATIENCE: f64 = 6.0;
/// They are sought again each time that the tree's work has grown by this factor. While less than `FRACTION_TO_RESTART` of
/// the tree is finished, they get half as much work in any case, and the tree starts again with them.
pub(crate) const GROWTH_TO_CUT_AGAIN: f64 = 3.0;
pub(crate) const FRACTION_TO_RESTART: f64 = 0.05;
/// A node drops a cut whose price is lower.
pub(crate) const LEAST_PRICE_OF_A_CUT: f32 = 0.02;
/// The local search scans up to this many variables for the best. Of more, it looks at a random sample.
pub(crate) const SCANNED_VARIABLES: usize = 400;
pub(crate) const SAMPLED_VARIABLES: usize = 64;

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
/// A relaxation whose duality gap is this small has nothing more to give.
pub(crate) const SETTLED_GAP: f64 = 1e-3;
/// A proof repeats the root's effort up to this often, while that raises the bound by this much.
pub(crate) const MOST_ROOT_EFFORTS: usize = 30;
pub(crate) const LEAST_ROOT_GAIN: f64 = 0.02;
/// A proof may round its prices so far that a bound which only fixes variables loses this much.
pub(crate) const LOSS_BY_ROUNDING: f64 = 0.03;
/// Pseudo-cost clamps: the largest gain of the bound, and the smallest change of a variable.
pub(crate) const MOST_BOUND_GAIN: f32 = 2.0;
pub(crate) const LEAST_VALUE_CHANGE: f32 = 0.05;
/// A linear program is reduced only if the pairs of variables within its rows are at most the first number, plus
/// the second per entry.
pub(crate) const PAIRS_TO_REDUCE: usize = 1_000_000;
pub(crate) const PAIRS_PER_ENTRY: usize = 16;
/// How many vertices a struction may add, in one round after another.
pub(crate) const STRUCTION_GROWTHS: [isize; 5] = [-2, -1, 0, 1, 2];
/// The most neighbours of a struction's centre, of one of those, and of the mean vertex of a graph whose maximal cliques
/// are listed.
pub(crate) const MOST_STRUCTION_DEGREE: usize = 24;
pub(crate) const MOST_DEGREE_BESIDE_STRUCTION: usize = 100;
pub(crate) const MOST_LOCAL_DEGREE: f64 = 24.0;
/// The most cliques that start at one vertex, and the most pairs that the search for them looks at.
pub(crate) const MOST_CLIQUES_PER_VERTEX: usize = 64;
pub(crate) const MOST_CLIQUE_EFFORT: usize = 1_000_000;

/// `riders`: a node, and the work of a ticket with one more empty row beside that of another.
pub(crate) const RIDERS_SHARE: Share = one_in(1.5, 60.0, 0.3);
pub(crate) const UNSUITED_RIDERS_SHARE: Share = one_in(8.0, 200.0, 0.3);
pub(crate) const SECONDS_PER_LINE_NODE: f64 = 45e-9;
pub(crate) const WORK_PER_FURTHER_ROW: f64 = 0.3;

/// `armies`: what each line of the board adds to a node.
pub(crate) const ARMIES_SHARE: Share = one_in(1.5, 20.0, 0.3);
pub(crate) const SECONDS_PER_CONTESTED_LINE: f64 = 8e-9;
/// Its annealing gets this fraction of the tree's time, or as much as the tree if that has more seconds left than these.
pub(crate) const ANNEALING_FRACTION: f64 = 0.1;
pub(crate) const SECONDS_TO_ANNEAL_MORE: f64 = 1000.0;

/// `census`: its share, a crossing in each of its plans, and a move from a state.
pub(crate) const CENSUS_SHARE: Share = one_in(3.0, 250.0, 0.6);
pub(crate) const SECONDS_PER_CROSSING: f64 = 100e-9;
pub(crate) const SECONDS_PER_CENSUS_MOVE: f64 = 250e-9;
/// `ferrers`: a factor of a product.
pub(crate) const SECONDS_PER_FACTOR: f64 = 40e-9;

/// `bitset` splits no further subproblem by symmetry once it has enough representatives. It stops splitting the
/// current one at the most, or when the rest seems to have a negligible fraction of that subproblem's solutions.
pub(crate) const ENOUGH_REPRESENTATIVES: usize = 512;
pub(crate) const MOST_REPRESENTATIVES: usize = 4096;
pub(crate) const NEGLIGIBLE_REST: f64 = 1.0 / 256.0;
/// The work of making a subproblem, besides its bitsets.
pub(crate) const SECONDS_PER_REPRESENTATIVE: f64 = 1e-6;

/// `repair`: finding the lines of a square, and looking at one of them.
pub(crate) const REPAIR_SHARE: Share = one_in(2.5, 60.0, 0.3);
pub(crate) const SECONDS_PER_LINED_SQUARE: f64 = 20e-9;
pub(crate) const SECONDS_PER_TRIED_LINE: f64 = 1.5e-9;
/// `repair` makes as many rounds as there are pieces, and its share falls after the hopeful ones.
pub(crate) const MOVES_PER_ROUND_AND_PIECE: usize = 100;
pub(crate) const HOPEFUL_ROUNDS: usize = 70;
/// A line's weight at the start. It gains 1 each time that pieces meet on the line.
pub(crate) const LEAST_WEIGHT: i32 = 30;

/// A sweep looks for better orders than the rows and the columns if those have this many states at each step.
pub(crate) const STATES_TO_SEEK_ORDERS: f64 = 30.0;
/// An order with no direction must have fewer states by this factor.
pub(crate) const GAIN_TO_LEAVE_A_DIRECTION: f64 = 1.3;
/// A sweep gets through this many states in the time that it takes to eliminate a vertex for a tree.
pub(crate) const STATES_PER_ELIMINATED_VERTEX: f64 = 100.0;
/// The search for a better tree may look at a pair of neighbours for each so many states of the best order so far.
pub(crate) const STATES_PER_RATED_PAIR: f64 = 1.0;
/// Beside a tree, a line that is pruned counts as if it had its states to this power.
pub(crate) const PRUNED_POWER: f64 = 0.85;

/// Ranked layers: a word of a state at one step, planning a row of a window, and the rest of a pass.
pub(crate) const SECONDS_PER_RANKED_WORD: f64 = 0.35e-9;
pub(crate) const SECONDS_PER_ROW: f64 = 250e-9;
pub(crate) const SECONDS_PER_PASS: f64 = 40e-6;
/// A window has a row for this many words of its layer, so that the planning takes a small part of the time.
pub(crate) const WORDS_PER_ROW: f64 = 1000.0;
/// Ranking is given up once it has taken too many rows. It is allowed a fixed number, one per some states that it has
/// passed, and one per some that the whole sweep is expected to have.
pub(crate) const ROWS_TO_TRY: f64 = 4000.0;
pub(crate) const STATES_PER_ROW: f64 = 50.0;
pub(crate) const EXPECTED_STATES_PER_ROW: f64 = 10_000.0;
/// The words of a register, and of all the registers together.
pub(crate) const LANES: usize = 128;
pub(crate) const WORDS_IN_CACHE: usize = 1 << 16;

/// A pruned sweep tries the next cutoff only if the last one multiplied its states by this factor.
pub(crate) const GROWTH_TO_DEEPEN: f64 = 2.0;
/// The sweeps with later cutoffs are expected to take at most this many times as long as the current one.
pub(crate) const LATER_SWEEPS: f64 = 8.0;

/// A random solution is picked from a list, at this cost per solution before it, unless unranking should be quicker.
pub(crate) const SECONDS_PER_LISTED_SOLUTION: f64 = 1e-6;
/// Unranking that should take less than this is done even if a list is quicker.
pub(crate) const SECONDS_TO_UNRANK_ANYWAY: f64 = 0.5;
/// If a list would take longer than this, unranking is tried whatever its forecast.
pub(crate) const SECONDS_TOO_LONG_TO_LIST: f64 = 100.0;

/// From this many queens on, the join's tables pay for themselves.
pub(crate) const JOIN_FROM: u32 = 12;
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
    /// `bitset` uses symmetry from this many options on.
    pub options_for_symmetry: usize,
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
            options_for_symmetry: 80,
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
