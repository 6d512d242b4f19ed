//! Finds sets of rows that should give a deep zero-half cut, by Gaussian elimination modulo 2.
//!
//! A cut gains 1 by rounding an odd bound. It loses the slack of its rows, and for each odd coefficient that variable's
//! distance from 0 or 1. So the rows with little slack are added to each other until the odd coefficients cancel,
//! those of the most fractional variables first.
//!
//! Source: Koster, Zymolka and Kutschka, "Algorithms to separate {0, 1/2}-Chvátal-Gomory cuts", 2009.

use std::cmp::Reverse;

use fastrand::Rng;
use itertools::Itertools;

use crate::{
    base::budget::{Budget, Flow},
    engine::{
        general::linear_program::{LinearProgram, RowId, Var},
        search::{
            bits::{contains, members},
            tickets::Worker,
        },
        tuning::SECONDS_PER_WORD,
    },
    model::Goal,
};

/// Cuts are sought in a matrix of at most so many words, and in so many orders.
const MOST_WORDS_TO_ELIMINATE: u64 = 1 << 20;
const ELIMINATIONS: usize = 4;
/// A value that is nearer than this to 0 or 1 counts as whole.
const LEAST_DISTANCE: f32 = 0.003;
/// The most that one row may lose, and that a whole set may.
const MOST_SLACK: f32 = 0.3;
const MOST_LOSS: f32 = 0.9;
/// The best sets are returned, up to this many for each row.
const SETS_PER_ROW: usize = 2;

/// A sum of rows, modulo 2.
struct Sum {
    /// A bit for each column whose coefficient is odd, and one for each row that is in the sum.
    odd: Vec<u64>,
    sources: Vec<u64>,
    has_odd_bound: bool,
    /// How many rows it has, and a guess at their slack that only breaks ties.
    rows: usize,
    slack: f32,
}

impl Sum {
    fn add(&mut self, other: &Self) {
        self.odd.iter_mut().zip(&other.odd).for_each(|(word, other)| *word ^= other);
        self.sources.iter_mut().zip(&other.sources).for_each(|(word, other)| *word ^= other);
        self.has_odd_bound ^= other.has_odd_bound;
        self.rows = self.sources.iter().map(|word| word.count_ones() as usize).sum();
        self.slack = (self.slack + other.slack).min(1.0);
    }
}

struct Elimination<'a> {
    program: &'a LinearProgram,
    values: &'a [f32],
    /// The rows that may be used, each with its slack.
    rows: Vec<(RowId, f32)>,
    /// The fractional variables, in the order in which they are to cancel.
    columns: Vec<Var>,
    /// The sets so far, each with a guess at its cut's depth.
    found: Vec<(f32, Vec<RowId>)>,
}

/// How far a variable is from being whole.
fn distance(variable: Var, values: &[f32]) -> f32 {
    values[variable.index()].min(1.0 - values[variable.index()])
}

/// The sets for some `values`, among the rows that work against the `goal`. A linear program that is too large gets none.
pub(super) fn promising_sets(
    program: &LinearProgram,
    goal: Goal,
    values: &[f32],
    random: &mut Rng,
    budget: &Budget,
    worker: &mut Worker,
) -> Flow<Vec<Vec<RowId>>> {
    let is_fractional = |&variable: &Var| distance(variable, values) > LEAST_DISTANCE;
    let with_slack = |id: RowId| {
        let members = &program.members[id];
        let total: f32 = members.iter().map(|member| values[member.index()]).sum();
        let slack = goal.sign() as f32 * (total - program.rows[id].bound() as f32);
        let is_usable = program.rows[id].sign() == goal.sign() && members.iter().any(is_fractional);
        (is_usable && slack < MOST_SLACK).then_some((id, slack.max(0.0)))
    };
    let rows = program.row_ids().filter_map(with_slack).collect_vec();
    let columns = program.variables().filter(is_fractional).collect_vec();
    let words = rows.len() as u64 * ((rows.len() + columns.len()) as u64 / 64 + 2);
    if words > MOST_WORDS_TO_ELIMINATE.min(budget.memory / 64) {
        return Ok(Vec::new());
    }

    // Each order of the rows and the columns finds other sets.
    let mut elimination = Elimination { program, values, rows, columns, found: Vec::new() };
    for _ in 0..ELIMINATIONS {
        let mut urgency = |variable| distance(variable, values) * (1.0 + random.f32());
        elimination.columns.sort_by_cached_key(|&variable| Reverse(urgency(variable).to_bits()));
        random.shuffle(&mut elimination.rows);
        elimination.run(worker)?;
    }
    elimination.keep_best();
    Ok(elimination.found.into_iter().map(|(_, set)| set).collect())
}

impl Elimination<'_> {
    /// Each row by itself.
    fn first_sums(&self) -> Vec<Sum> {
        let Self { program, values, rows, columns, .. } = self;
        let mut column_of = vec![None; values.len()];
        columns
            .iter()
            .enumerate()
            .for_each(|(column, &variable)| column_of[variable] = Some(column));

        let sum_of = |(at, &(id, slack)): (usize, &(RowId, f32))| {
            let members = &program.members[id];
            let mut odd = vec![0; columns.len().div_ceil(64)];
            for column in members.iter().filter_map(|&member| column_of[member]) {
                odd[column / 64] ^= 1 << (column % 64);
            }
            let mut sources = vec![0; rows.len().div_ceil(64)];
            sources[at / 64] = 1 << (at % 64);
            // Such a member is rounded by x ≤ 1, which changes the bound.
            let near_one = members.iter().filter(|member| values[member.index()] > 0.5).count();
            let has_odd_bound = (program.rows[id].bound() as usize + near_one) % 2 == 1;
            Sum { odd, sources, has_odd_bound, rows: 1, slack }
        };
        rows.iter().enumerate().map(sum_of).collect()
    }

    /// Clears one column after another, and notes each sum on the way that promises a cut.
    fn run(&mut self, worker: &mut Worker) -> Flow {
        let mut sums = self.first_sums();
        let mut pivots = 0;
        for column in 0..self.columns.len() {
            // A pivot of few rows keeps the cuts short.
            let unused = sums.iter().enumerate().skip(pivots);
            let having = unused.filter(|(_, sum)| contains(&sum.odd, column));
            let best = having.min_by_key(|(_, sum)| (sum.rows as f32 + sum.slack).to_bits());
            let Some((at, _)) = best else { continue };
            sums.swap(at, pivots);

            let mut effort = 2 * sums.len();
            let (earlier, later) = sums.split_at_mut(pivots);
            let (pivot, later) = later.split_first_mut().expect("it has the pivot");
            for sum in earlier.iter_mut().chain(later).filter(|sum| contains(&sum.odd, column)) {
                sum.add(pivot);
                self.note(sum);
                effort += 40 + 3 * (sum.odd.len() + sum.sources.len());
            }
            pivots += 1;
            worker.report_work(SECONDS_PER_WORD * effort as f64)?;
        }
        Ok(())
    }

    /// Keeps a sum's rows, if it loses little enough.
    fn note(&mut self, sum: &Sum) {
        let of_columns =
            members(&sum.odd).map(|column| distance(self.columns[column], self.values));
        let mut losses = of_columns.chain(members(&sum.sources).map(|at| self.rows[at].1));
        let add = |total: f32, loss: f32| Some(total + loss).filter(|&total| total < MOST_LOSS);
        if let Some(loss) = sum.has_odd_bound.then(|| losses.try_fold(0.0, add)).flatten() {
            let set = members(&sum.sources).map(|at| self.rows[at].0).sorted_unstable().collect();
            self.found.push(((1.0 - loss) / (sum.rows as f32).sqrt(), set));
            if self.found.len() > 4 * SETS_PER_ROW * self.rows.len() {
                self.keep_best();
            }
        }
    }

    fn keep_best(&mut self) {
        self.found.sort_by(|(a, of_a), (b, of_b)| b.total_cmp(a).then_with(|| of_a.cmp(of_b)));
        self.found.dedup_by(|(_, a), (_, b)| a == b);
        self.found.truncate(SETS_PER_ROW * self.rows.len());
    }
}
