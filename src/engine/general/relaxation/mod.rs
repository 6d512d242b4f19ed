//! Dual prices for the rows of a linear program, from its relaxation to values between 0 and 1.
//!
//! Give each row a price of 0 or more, which counts as negative for an "at most". A variable's *reduced
//! cost* is its cost less the prices of its rows. Then every solution costs at least
//!
//! ```text
//! the sum of each row's price times its bound  +  the sum of the negative reduced costs.
//! ```
//!
//! That holds for any prices, and the best ones solve the dual of the relaxation. So the floating point
//! here can only make a bound weak, never wrong: it hands out whole numbers, and whoever prunes by them
//! adds them up exactly.
//!
//! The method is the primal-dual hybrid gradient with Halpern's anchoring and restarts (Lu and Yang,
//! "Restarted Halpern PDHG for linear programming", 2024). It needs nothing but sums over rows and
//! variables, and gains from starting at the answer to a similar linear program.

mod sums;

use itertools::{Itertools, izip};

use self::sums::Sums;
use super::linear_program::{LinearProgram, Subprogram, Var};
use crate::{
    base::{budget::Flow, index::Lists},
    engine::{search::tickets::Worker, tuning},
};

/// A cost of 1, in the units of a price.
pub(crate) const UNIT: i64 = 1 << 20;

/// A primal and dual iterate: a value from 0 to 1 for each variable, and a signed price for each row.
#[derive(Clone)]
pub(crate) struct Point {
    pub values: Vec<f32>,
    pub prices: Vec<f32>,
}

impl Point {
    pub fn origin(program: &LinearProgram) -> Self {
        Self { values: vec![0.0; program.variable_count()], prices: vec![0.0; program.rows.len()] }
    }

    /// The same point for a `part` of its linear program.
    pub fn within(&self, part: &Subprogram) -> Self {
        Self {
            values: part.variables.iter().map(|&variable| self.values[variable]).collect(),
            prices: part.rows.iter().map(|&row| self.prices[row]).collect(),
        }
    }

    /// Takes over a `point` of such a part.
    pub fn update(&mut self, part: &Subprogram, point: &Self) {
        part.variables
            .iter()
            .zip(&point.values)
            .for_each(|(&variable, &value)| self.values[variable] = value);
        part.rows.iter().zip(&point.prices).for_each(|(&row, &price)| self.prices[row] = price);
    }

    /// The prices without their signs, in [`UNIT`]s.
    pub fn whole_prices(&self) -> Vec<u32> {
        self.prices.iter().map(|price| (price.abs() * UNIT as f32) as u32).collect()
    }
}

/// The variables, or the rows. Each number moves by its step times its target less the sum that the other
/// side gives it, and stays within its range.
struct Side {
    sums: Sums,
    targets: Vec<f32>,
    steps: Vec<f32>,
    lowest: Vec<f32>,
    highest: Vec<f32>,
}

pub(crate) struct Relaxation {
    variables: Side,
    rows: Side,
    seconds_per_step: f64,
}

impl Relaxation {
    /// For the least total of the `costs`. A `stride` above 1 moves the values faster than the prices.
    pub fn new(program: &LinearProgram, costs: Vec<f32>, stride: f32) -> Self {
        let LinearProgram { rows, members, rows_of } = program;
        // Diagonal preconditioning: a number that is in more sums takes shorter steps.
        let weights = weights_of_rows(members);
        let step = |total: f32| if total > 0.0 { 1.0 / total } else { 1.0 };
        let limit = |is_open: bool, end: f32| if is_open { end } else { 0.0 };
        Self {
            variables: Side {
                sums: Sums::new(rows_of, rows.len(), |row| row.index()),
                targets: costs,
                steps: rows_of
                    .iter()
                    .map(|rows| -stride * step(rows.iter().map(|&row| weights[row]).sum()))
                    .collect(),
                lowest: vec![0.0; rows_of.len()],
                highest: vec![1.0; rows_of.len()],
            },
            rows: Side {
                sums: Sums::new(members, rows_of.len(), |variable| variable.index()),
                targets: rows.iter().map(|row| row.bound() as f32).collect(),
                steps: members
                    .iter()
                    .zip(&weights)
                    .map(|(members, weight)| weight * step(members.len() as f32) / stride)
                    .collect(),
                lowest: rows.iter().map(|row| limit(!row.is_lower_bound(), f32::MIN)).collect(),
                highest: rows.iter().map(|row| limit(row.is_lower_bound(), f32::MAX)).collect(),
            },
            seconds_per_step: tuning::SECONDS_PER_RELAXED_ENTRY * program.entries() as f64,
        }
    }

    /// Takes some `steps` from a point, which is their anchor: each is drawn back towards it a little less.
    /// Calling this again is a restart.
    pub fn improve(&self, point: &mut Point, steps: u32, worker: &mut Worker) -> Flow {
        let padded = |numbers: &[f32]| numbers.iter().copied().chain([0.0]).collect_vec();
        let start = point.clone();
        let mut values = padded(&start.values);
        let mut prices = padded(&start.prices);
        let mut value_sums = values.clone();
        let mut price_sums = prices.clone();
        let mut reflected = values.clone();
        for step in 1..=steps {
            let pull = 1.0 / (step + 1) as f32;

            // The primal step.
            self.variables.sums.add_up(&prices, &mut value_sums);
            self.variables.project(&values, &value_sums, &mut point.values);
            for (reflected, new, old) in izip!(&mut reflected, &point.values, &values) {
                *reflected = 2.0 * new - old;
            }
            anchor(&mut values, &point.values, &start.values, pull);

            // The dual step, from the reflected values.
            self.rows.sums.add_up(&reflected, &mut price_sums);
            self.rows.project(&prices, &price_sums, &mut point.prices);
            anchor(&mut prices, &point.prices, &start.prices, pull);
            worker.report_work(self.seconds_per_step)?;
        }
        Ok(())
    }
}

/// A row that is far longer than most, as a cut is, gets less weight. Otherwise it would slow all its members down.
fn weights_of_rows(members: &Lists<Var>) -> Vec<f32> {
    let mut lengths = members.iter().map(<[_]>::len).chain([1]).collect_vec();
    let (_, &mut median, _) = lengths.select_nth_unstable(members.len() / 2);
    let weight = |length: usize| ((2 * median.max(1)) as f32 / length as f32).min(1.0).sqrt();
    members.iter().map(|members| weight(members.len())).collect()
}

impl Side {
    #[inline(always)]
    fn project(&self, old: &[f32], sums: &[f32], new: &mut [f32]) {
        let Self { targets, steps, lowest, highest, .. } = self;
        for (new, old, sum, target, step, &lowest, &highest) in
            izip!(new, old, sums, targets, steps, lowest, highest)
        {
            let moved = old + step * (target - sum);
            let moved = if moved > lowest { moved } else { lowest };
            *new = if moved < highest { moved } else { highest };
        }
    }
}

/// Reflects each number in its `new` value, and pulls it towards the `start`.
#[inline(always)]
fn anchor(numbers: &mut [f32], new: &[f32], start: &[f32], pull: f32) {
    for (number, new, start) in izip!(numbers, new, start) {
        *number = (1.0 - pull) * (2.0 * new - *number) + pull * start;
    }
}
