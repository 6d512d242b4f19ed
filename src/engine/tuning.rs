//! Every tuned constant of `auto` and of the engines' thresholds. None can change an answer.
//!
//! *Seconds* here are reckoned from work done and never read off a clock, so that they are the same
//! on every run. Each was fitted by comparing an engine's reckoned seconds with the clock, on the
//! problems that `cargo bench --bench auto -- --seed 1` draws; most agree within a factor of two.
//! The shares were then fitted to the same problems. The manual's figures use another seed.

/// How much of what `auto` still expects to need an engine may have spent, and yet get a turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    /// For an engine that expects to finish at once, that has no forecast, and that expects never to.
    pub most: f64,
    pub usual: f64,
    pub least: f64,
}

const fn one_in(usual: f64, least: f64) -> Share {
    Share { most: 1.0, usual: 1.0 / usual, least: 1.0 / least }
}

impl Share {
    /// The share of an engine that has `spent` so much, and expects to have so much `left`.
    pub fn given(self, spent: f64, left: Option<f64>) -> f64 {
        let Some(left) = left else { return self.usual };
        let earned = spent / left.max(f64::MIN_POSITIVE);
        let softened = self.usual * (earned / self.usual).powf(SHARE_DECAY);
        earned.max(softened.min(self.usual)).clamp(self.least, self.most)
    }

    pub fn times(self, gain: f64) -> Self {
        Self {
            usual: (gain * self.usual).min(self.most),
            least: (gain * self.least).min(self.most),
            ..self
        }
    }
}

pub(crate) const BITSET_SHARE: Share = one_in(12.0, 64.0);
/// Where the matrix is so large and sparse that following links should be faster.
pub(crate) const SPARSE_BITSET_SHARE: Share = one_in(48.0, 192.0);
pub(crate) const DLX_SHARE: Share = one_in(32.0, 160.0);
pub(crate) const BACKTRACK_SHARE: Share = one_in(40.0, 160.0);
pub(crate) const SWEEP_SHARE: Share = one_in(8.0, 1000.0);
/// For few solutions of a problem that has only conflicts, which a solver is good at.
pub(crate) const SUITED_SAT_SHARE: Share = one_in(10.0, 200.0);
pub(crate) const SAT_SHARE: Share = one_in(100.0, 400.0);
/// For an optimum or a table by one search after another. The forecast is only that of the current one.
pub(crate) const SEARCHES_SHARE: Share = Share { most: 0.25, usual: 1e-3, least: 1e-3 };
/// Below the usual one, a share falls only as this power of the engine's forecast.
const SHARE_DECAY: f64 = 0.25;
/// The engine that finished the last task of its kind gets this many times its share.
pub(crate) const LAST_WINNER_GAIN: f64 = 2.0;

/// An engine that fills the memory is dropped if it expects to need more than a day or so. A forecast
/// past the second number is of a search that does not end, however wrong it is.
pub(crate) const HOPELESS_SECONDS: f64 = 1e5;
pub(crate) const ENDLESS_SECONDS: f64 = 1e15;
/// An engine with tables of a fixed size gets this part of the memory if another is running already.
pub(crate) const MEMORY_DIVISOR: u64 = 8;
/// How long a count runs to show which engine is likely to finish it.
pub(crate) const SECONDS_A_SAMPLE: f64 = 0.03;

/// Before an engine starts: any call, each member of a set of a model, and each choice of a sweep.
pub(crate) const SECONDS_A_CALL: f64 = 20e-6;
pub(crate) const SECONDS_A_MEMBER: f64 = 60e-9;
pub(crate) const SECONDS_A_PAIR: f64 = 10e-9;
pub(crate) const SECONDS_A_LITERAL: f64 = 500e-9;
pub(crate) const SECONDS_TO_PLAN_A_CHOICE: f64 = 3e-6;
/// A node of any tree, a word of a bitset, and a link of Dancing Links.
pub(crate) const SECONDS_A_NODE: f64 = 30e-9;
pub(crate) const SECONDS_A_WORD: f64 = 0.4e-9;
pub(crate) const SECONDS_A_KERNEL_WORD: f64 = 0.7e-9;
pub(crate) const SECONDS_AN_UPDATE: f64 = 5e-9;
/// An item that a search looks at, or an attack that it counts.
pub(crate) const SECONDS_AN_ITEM: f64 = 1.5e-9;
/// A step of a sweep, a state, and a word of a state's counts.
pub(crate) const SECONDS_A_STEP: f64 = 500e-9;
pub(crate) const SECONDS_A_STATE: f64 = 20e-9;
pub(crate) const SECONDS_A_TERM: f64 = 1e-9;
/// A byte of a SAT solver's proof, and a variable of each model that it finds.
pub(crate) const SECONDS_A_BYTE: f64 = 150e-9;
pub(crate) const SECONDS_A_VARIABLE: f64 = 100e-9;

/// From this many queens on, the join's tables pay for themselves.
pub(crate) const JOIN_FROM: u32 = 12;
/// How many words of bitsets are read in the time that a link takes to remove and restore.
pub(crate) const WORDS_A_LINK: f64 = 16.0;

/// The sizes at which engines change their ways. Tests lower them, so that small problems take the
/// paths of large ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    /// A tree with fewer choices is searched before a second thread could start.
    pub choices_for_threads: usize,
    /// How many tickets a thread should get if the tree is even.
    pub tickets_a_thread: f64,
    /// The same in all, for a tree whose work is measured. That must not depend on the threads.
    pub measured_tickets: f64,
    /// Less work than this is not worth a report to `auto`.
    pub seconds_a_report: f64,
    /// What `auto` multiplies the cost of starting an engine by.
    pub setup_factor: f64,
    /// When one engine has listed so many solutions, `auto` drops the others.
    pub solutions_to_lead: usize,
    /// `sat` splits a cube that has so many models.
    pub models_a_cube: usize,
    /// `sweep` and the kernel of `bitset` start with at least so many words.
    pub least_words: usize,
    pub simd_rows_for_threads: usize,
    /// The join: the bits of a narrow mask, the share of a rank that it keeps, the halves in a leaf,
    /// and the most groups that have an inner loop of their own.
    pub narrow_mask_bits: usize,
    pub rank_divisor: usize,
    pub halves_a_leaf: usize,
    pub unrolled_groups: usize,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            choices_for_threads: 40,
            tickets_a_thread: 128.0,
            measured_tickets: 512.0,
            seconds_a_report: 100e-6,
            setup_factor: 1.0,
            solutions_to_lead: 100,
            models_a_cube: 100,
            least_words: 1,
            simd_rows_for_threads: 11,
            narrow_mask_bits: 64,
            rank_divisor: 1,
            halves_a_leaf: usize::MAX,
            unrolled_groups: 8,
        }
    }
}
