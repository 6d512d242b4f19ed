//! Layers that store no keys, for a count along a line that is regular enough.
//!
//! On a board, the states of a layer are the paths of a small decision `diagram`. Each state's count lies at the rank of
//! its path, so a layer is one array of `numbers`.
//!
//! A few steps in a row mention only the facts in one `window` of the diagram's `levels`. They do the same to all the
//! states that differ only outside it. So a `pass` follows those steps just once, on the window's few states, and writes
//! down their additions as a `program`. The `kernel` runs that on many lanes at a time, within the cache, and `tasks`
//! divides the lanes among threads. The layer is thus read and written once for every ten steps or so.

mod diagram;
mod kernel;
mod levels;
mod numbers;
mod pass;
mod program;
mod tasks;
mod window;

pub(crate) use self::{
    diagram::{Diagram, NodeId},
    numbers::Numbers,
    pass::Pass,
};
use self::{levels::Facts, window::Room};
pub(crate) use super::decisions::FactId;
use crate::{
    base::{
        budget::{Flow, Stop},
        fork_join::ForkJoin,
        index::Lists,
        memory::Memory,
        primes,
        stats::Stats,
    },
    engine::{
        Run,
        tuning::{SECONDS_PER_PASS, SECONDS_PER_RANKED_WORD, SECONDS_PER_ROW},
    },
};

/// A window has a row for this many words of its layer, so that the planning takes a small part of the time.
const WORDS_PER_ROW: f64 = 1000.0;
/// Ranking is given up once it has taken too many rows. It is allowed a fixed number, one per some states that it has
/// passed, and one per some that the whole sweep is expected to have.
const ROWS_TO_TRY: f64 = 4000.0;
const STATES_PER_ROW: f64 = 50.0;
const EXPECTED_STATES_PER_ROW: f64 = 10_000.0;
/// A sweep with no direction gives up sooner: once a window has this many rows, and about as many as its layer has states.
const UNSHARED_ROWS: usize = 500;
/// A step adds about this many bits to a count, as far as the planning needs to know.
const BITS_PER_STEP: f64 = 0.5;
/// Roughly what the planning takes for each fact of each step.
const BYTES_PER_MENTION: u64 = 24;
/// No machine holds a larger layer, and the sizes in a diagram stay far from overflowing.
const MOST_STATES: u64 = 1 << 40;

/// A move on the keys of a window.
pub(crate) struct WindowMove {
    pub weight: usize,
    /// Gives the new key, if the move applies.
    pub apply: Box<dyn Fn(u64) -> Option<u64>>,
}

/// Makes the moves of a step, given how far up a key each fact lies. They leave a forgotten fact at 0.
type Moves<'a> = dyn Fn(usize, &dyn Fn(FactId) -> u32) -> Vec<WindowMove> + 'a;

/// A sweep with no joins. A fact starts at 0, and is forgotten by the last step that mentions it.
pub(crate) struct Line<'a> {
    /// For each step, the facts that it mentions.
    pub mentions: Lists<FactId>,
    /// For each fact, the bits of its value.
    pub bits: Vec<u32>,
    /// Where each step lies across the direction of the sweep, if it has a direction.
    pub across: Option<&'a [i64]>,
    pub moves: &'a Moves<'a>,
    /// The greatest weight that is wanted, if weights are told apart.
    pub most_weight: Option<usize>,
    /// An estimate of the states in all the layers.
    pub expected_states: f64,
}

impl Line<'_> {
    /// For each fact its height, which is from 0 up to their number. Facts that are mentioned together are near in height.
    pub fn heights(&self) -> Vec<u32> {
        Facts::of(self).heights
    }
}

/// All the passes of a sweep. They do not depend on its numbers, and so serve for every prime.
pub(crate) struct Schedule {
    pub passes: Vec<Pass>,
    pub most_weight: Option<usize>,
    /// What the passes take.
    pub bytes: u64,
}

impl Schedule {
    /// `None` if lists would do better. If some layer's counts cannot fit in memory, it stops at once. Some `other_bytes`
    /// are in use meanwhile.
    pub fn plan(line: &Line, other_bytes: u64, run: &Run) -> Flow<Option<Self>> {
        let thresholds = &run.settings.thresholds;
        let for_planning = other_bytes + BYTES_PER_MENTION * line.mentions.entries().len() as u64;
        let Some(free_bytes) = run.budget.memory.checked_sub(for_planning) else { return Ok(None) };
        let facts = Facts::of(line);
        let mut schedule = Self { passes: Vec::new(), most_weight: line.most_weight, bytes: 0 };
        let mut diagram = Diagram::start();
        let rows_to_try = ROWS_TO_TRY + line.expected_states / EXPECTED_STATES_PER_ROW;
        let mut rows_so_far = 0.0;
        let mut states_so_far = 0.0;

        let mut step = 0;
        let mut most_steps = usize::MAX;
        while step < line.mentions.len() && diagram.states() > 0 {
            run.budget.check()?;
            let states = diagram.states() as f64;
            let stride = schedule.likely_stride(step, None);
            let room = Room::new(
                states * stride / WORDS_PER_ROW,
                stride,
                most_steps,
                thresholds.least_rows,
            );
            let Some((pass, after)) = Pass::plan(line, &facts, diagram, step, room) else {
                return Ok(None);
            };

            rows_so_far +=
                pass.rows.max(pass.new_rows / 2) as f64 * if pass.is_cut { 2.0 } else { 1.0 };
            states_so_far += pass.states_in_all_steps as f64;
            if let Some(meter) = run.meter {
                let steps_left = (line.mentions.len() - step) as f64;
                let planning =
                    SECONDS_PER_PASS + SECONDS_PER_ROW * (pass.rows + pass.new_rows) as f64;
                let per_step =
                    planning / pass.steps.len() as f64 + states * stride * SECONDS_PER_RANKED_WORD;
                meter.report(planning, Some(steps_left * per_step))?;
            }
            let shares_no_rows =
                pass.new_rows > UNSHARED_ROWS && after.states() < 2 * pass.new_rows as u64;
            let is_irregular = rows_so_far > rows_to_try + states_so_far / STATES_PER_ROW
                || shares_no_rows && line.across.is_none();
            // A list leaves out the states that are too heavy, and most are if few pieces are wanted.
            let is_too_heavy =
                line.most_weight.is_some_and(|most| states.log2() > 2.0 * most as f64 + 2.0);
            if (is_irregular || is_too_heavy) && thresholds.states_to_rank > 0.0 {
                return Ok(None);
            }
            schedule.bytes += pass.bytes();
            if schedule.bytes > free_bytes {
                return Ok(None);
            }
            if after.states() > MOST_STATES
                || 8 * (pass.before.states() + after.states()) > run.budget.memory
            {
                return Err(Stop::MemoryLimit.into());
            }

            step = pass.steps.end;
            most_steps = if pass.is_cut { pass.steps.len() } else { most_steps.saturating_add(1) };
            schedule.passes.push(pass);
            diagram = after;
        }
        Ok(Some(schedule))
    }

    /// About how many words a state has at a `step`.
    fn likely_stride(&self, step: usize, modulus: Option<primes::Prime>) -> f64 {
        let terms = self.most_weight.map_or(1, |most| most.min(step / 2) + 1);
        // A few pieces have only so many ways to stand, however many steps there are.
        let most_bits = self
            .most_weight
            .map_or(f64::INFINITY, |most| most as f64 * (step as f64 + 1.0).log2() / 2.0);
        let bits =
            if modulus.is_some() { 0.0 } else { (BITS_PER_STEP * step as f64).min(most_bits) };
        terms as f64 * (1.0 + bits / f64::from(primes::BITS))
    }

    /// The seconds that each pass should take on one thread.
    pub fn seconds(&self, modulus: Option<primes::Prime>) -> impl Iterator<Item = f64> {
        self.passes.iter().map(move |pass| {
            let words =
                pass.states_in_all_steps as f64 * self.likely_stride(pass.steps.start, modulus);
            SECONDS_PER_PASS + SECONDS_PER_RANKED_WORD * words
        })
    }

    /// Takes the `numbers` of the first layer to the last, which has one state or none. Some `other_bytes` are in use meanwhile.
    pub fn sweep(&self, numbers: &mut Numbers, other_bytes: u64, run: &mut Run) -> Flow {
        let budget = run.budget;
        let workers = &ForkJoin::new(budget.threads, run.settings.thresholds.states_per_piece);
        let memory = &Memory::new(budget);
        memory.take(self.bytes + other_bytes)?;
        let mut spare = Vec::new();

        let whole: f64 = self.seconds(numbers.modulus).sum();
        let mut left = whole;
        for (pass, seconds) in self.passes.iter().zip(self.seconds(numbers.modulus)) {
            let threads = workers.busy_with(pass.before.states() as usize) as f64;
            if let Some(meter) = run.meter {
                meter.report(seconds / threads, Some(left.max(0.0) / threads))?;
            }
            let after = pass.advance(numbers, spare, run.settings.cpu, (workers, memory))?;
            spare = std::mem::replace(numbers, after).words;
            left -= seconds;
            run.tally
                .stats
                .absorb(Stats { states: Some(pass.states_in_all_steps), ..Stats::default() });
            budget.progress.advance(seconds / whole);
        }
        Ok(())
    }
}
