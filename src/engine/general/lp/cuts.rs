//! Cutting planes: further rows that every solution keeps, but the relaxation's best point does not.
//!
//! Add up some rows of one direction, and halve the sum. If its bound was odd, that can be rounded, since the rest is a
//! whole number. A coefficient that was odd is first made even, by 0 ≤ x or x ≤ 1. Those are the *zero-half cuts* of
//! Caprara and Fischetti, "{0, 1/2}-Chvátal-Gomory cuts", 1996.
//!
//! Any set of rows gives a valid cut, which [`Cut::from_rows`] makes in whole numbers. Floating point only helps
//! `parity` to pick the sets. A coefficient above 1 is a member that comes several times.

use std::{iter::repeat_n, ops::Range};

use fastrand::Rng;
use itertools::Itertools;

use super::{bound::Bound, parity};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        general::{
            linear_program::{LinearProgram, Row, RowId, Var},
            relaxation::{Point, Relaxation, UNIT},
        },
        search::tickets::Worker,
        tuning::{self, ROOT_EFFORT},
    },
    model::Goal,
};

/// Cuts are sought for as long as each round closes this fraction of the gap.
const LEAST_GAIN_PER_ROUND: f64 = 0.05;
/// A shallower cut is within the error of the point.
const LEAST_DEPTH: f32 = 0.01;
/// The entries may grow by this factor in all, and in one round by the old ones over this.
const MOST_GROWTH: usize = 4;
/// How many cuts of one round may have a member, on average.
const MOST_USES: f32 = 2.0;
/// A cut that is shorter than so many mean rows may lead to better ones, and so stays for some rounds with no price.
const SHORT_CUT: usize = 7;
const ROUNDS_FOR_SHORT_CUTS: usize = 8;
/// How far the bound gets depends on luck in the first rounds, so it starts afresh after this many, or once it is stuck.
const ROUNDS_PER_ATTEMPT: usize = 48;

pub(crate) struct Cut {
    pub row: Row,
    pub members: Vec<Var>,
    /// The rows that were added up.
    pub sources: Vec<RowId>,
}

impl Cut {
    /// Half the sum of some rows, which have one direction. An odd coefficient is rounded as loses least at these
    /// `values`. `None` if that leaves nothing to round in the bound.
    pub fn from_rows(program: &LinearProgram, sources: Vec<RowId>, values: &[f32]) -> Option<Self> {
        let sign = program.rows[*sources.first()?].sign();
        let mut bound: i64 = sources.iter().map(|&row| i64::from(program.rows[row].bound())).sum();
        let mut members = Vec::new();
        let all = sources.iter().flat_map(|&row| &program.members[row]);
        for (count, &variable) in all.sorted_unstable().dedup_with_count() {
            let mut coefficient = count as i64;
            if count % 2 == 1 && values[variable.index()] > 0.5 {
                coefficient -= sign;
                bound -= sign;
            } else if count % 2 == 1 {
                coefficient += sign;
            }
            members.extend(repeat_n(variable, coefficient as usize / 2));
        }

        let half = u32::try_from((bound + sign) / 2).ok()?;
        let row = if sign > 0 { Row::AtLeast(half) } else { Row::AtMost(half) };
        (bound % 2 == 1 && half > 0).then_some(Self { row, members, sources })
    }

    /// How far the `values` are from keeping the cut.
    fn depth(&self, values: &[f32]) -> f32 {
        let total: f32 = self.members.iter().map(|member| values[member.index()]).sum();
        let coefficients = self.members.iter().dedup_with_count().map(|(count, _)| count * count);
        let violation = self.row.sign() as f32 * (self.row.bound() as f32 - total);
        violation / (coefficients.sum::<usize>().max(1) as f32).sqrt()
    }
}

/// A linear program with cuts, and the bound that its point proves.
#[derive(Clone)]
pub(crate) struct Tightened {
    /// The old rows, and then the cuts that are in use.
    pub program: LinearProgram,
    /// The number of each of those, where the old rows come first and then every cut that was ever made.
    pub numbers: Vec<RowId>,
    pub point: Point,
    /// In [`UNIT`]s.
    pub least: i64,
}

impl Tightened {
    /// The same with only some of its rows.
    fn with_rows(&self, is_kept: impl Fn(RowId) -> bool) -> Self {
        let Self { program, numbers, point, least } = self;
        let kept = program.row_ids().filter(|&row| is_kept(row)).collect_vec();
        let rows = kept.iter().map(|&row| program.rows[row]).collect();
        let members = kept.iter().map(|&row| program.members[row].iter().copied()).collect();
        let prices = kept.iter().map(|&row| point.prices[row]).collect();
        Self {
            program: LinearProgram::new(program.variable_count(), rows, members),
            numbers: kept.iter().map(|&row| numbers[row]).collect(),
            point: Point { values: point.values.clone(), prices },
            least: *least,
        }
    }
}

/// Adds cuts in rounds, each for the point that the last has left.
pub(crate) struct Cutter {
    goal: Goal,
    old_rows: usize,
    old_entries: usize,
    /// Every cut so far. Their sources are [numbers](Tightened::numbers).
    pub cuts: Vec<Cut>,
    /// The state of the current attempt, and its rounds so far.
    current: Tightened,
    age: usize,
    /// The state with the best bound so far, without its cuts that have no price.
    pub best: Tightened,
    /// The best bound before the first round, and after each.
    bounds: Vec<i64>,
    random: Rng,
}

impl Cutter {
    /// It starts by improving a `point`, unless that is past the `cutoff` already.
    pub fn new(
        program: &LinearProgram,
        goal: Goal,
        cutoff: i64,
        mut point: Point,
        worker: &mut Worker,
    ) -> Flow<Self> {
        let least = Bound::seek(program, goal, cutoff, &mut point, ROOT_EFFORT, worker)?.least;
        let current = Tightened {
            program: program.clone(),
            numbers: program.row_ids().collect(),
            point,
            least,
        };
        Ok(Self {
            goal,
            old_rows: program.rows.len(),
            old_entries: program.entries(),
            cuts: Vec::new(),
            best: current.clone(),
            current,
            age: 0,
            bounds: vec![least],
            random: Rng::with_seed(0),
        })
    }

    /// Makes rounds for as long as they bring the bound nearer to the `cutoff`, within a range of `seconds`.
    pub fn run(
        &mut self,
        cutoff: i64,
        seconds: Range<f64>,
        budget: &Budget,
        worker: &mut Worker,
    ) -> Flow {
        let start = worker.spent();
        let mut rounds = 0;
        while self.best.least <= cutoff * UNIT {
            let has_grown = self.add_cuts(budget, worker)?;
            if !has_grown && self.age == 0 {
                break;
            }
            self.age = if has_grown { (self.age + 1) % ROUNDS_PER_ATTEMPT } else { 0 };
            if self.age == 0 {
                self.current = self.current.with_rows(|row| row.index() < self.old_rows);
            }
            self.relax(worker)?;
            self.bounds.push(self.best.least);
            rounds = (rounds + 1).min(3);

            let earlier = self.bounds[self.bounds.len() - 1 - rounds];
            let expected =
                LEAST_GAIN_PER_ROUND * (rounds as i64 * (cutoff * UNIT - earlier)) as f64;
            let has_stalled = (self.best.least - earlier) as f64 <= expected;
            if worker.spent() - start >= if has_stalled { seconds.start } else { seconds.end } {
                break;
            }
        }
        Ok(())
    }

    /// Whether the cuts pass the `cutoff`, or at least raise the bound enough for what they add to the work of each node.
    pub fn are_worthwhile(&self, cutoff: i64) -> bool {
        let gain = (self.best.least - self.bounds[0]) as f64 / UNIT as f64;
        let growth = self.best.program.entries() as f64 / self.old_entries as f64;
        gain > 0.0 && (self.best.least > cutoff * UNIT || gain > growth.ln())
    }

    /// Adds the deepest cuts that there is room for, and says whether there were any.
    fn add_cuts(&mut self, budget: &Budget, worker: &mut Worker) -> Flow<bool> {
        let Tightened { program, point, numbers, .. } = &mut self.current;
        let values = &point.values;
        let mut found = Vec::new();
        for set in
            parity::promising_sets(program, self.goal, values, &mut self.random, budget, worker)?
        {
            let entries: usize = set.iter().map(|&row| program.members[row].len()).sum();
            worker.report_work(tuning::SECONDS_PER_RESTRICTED_ENTRY * entries as f64)?;
            found.extend(Cut::from_rows(program, set, values).map(|cut| (cut.depth(values), cut)));
        }
        found.retain(|&(depth, _)| depth > LEAST_DEPTH);
        found.sort_by(|(a, _), (b, _)| b.total_cmp(a));

        let mut rows = program.rows.clone();
        let mut members = program.members.clone();
        let in_all = (MOST_GROWTH * self.old_entries).saturating_sub(program.entries());
        let mut room = in_all.min(self.old_entries / MOST_GROWTH);
        let mut uses = vec![0.0; values.len()];
        for (_, mut cut) in found.into_iter().unique_by(|(_, cut)| cut.members.clone()) {
            // A cut adds little if those before it have its members already.
            let overuse = |&member: &Var| values[member] * (uses[member] - MOST_USES);
            if cut.members.len() > room || cut.members.iter().map(overuse).sum::<f32>() > 0.0 {
                continue;
            }
            room -= cut.members.len();
            cut.members.iter().for_each(|&member| uses[member] += 1.0);
            rows.push(cut.row);
            members.push(cut.members.iter().copied());
            cut.sources.iter_mut().for_each(|row| *row = numbers[*row]);
            numbers.push(RowId::new(self.old_rows + self.cuts.len()));
            self.cuts.push(cut);
        }

        let has_grown = rows.len() > program.rows.len();
        point.prices.resize(rows.len(), 0.0);
        *program = LinearProgram::new(program.variable_count(), rows, members);
        Ok(has_grown)
    }

    /// Improves the point, and then drops most cuts that have no price there.
    fn relax(&mut self, worker: &mut Worker) -> Flow {
        let Tightened { program, point, least, .. } = &mut self.current;
        let cost = self.goal.sign();
        let costs = vec![cost as f32; program.variable_count()];
        let relaxation = Relaxation::new(program, costs, ROOT_EFFORT.stride);
        // Later cuts are shallower, and need a more exact point.
        for _ in 0..2 + self.age / 16 {
            relaxation.improve(point, ROOT_EFFORT.steps, worker)?;
        }
        let prices = point.whole_prices();
        *least = Bound::proved_by(&prices, program, cost).least;

        let Self { ref current, old_rows, old_entries, .. } = *self;
        let is_priced = |row: RowId| row.index() < old_rows || prices[row] > 0;
        let is_short =
            |row: RowId| current.program.members[row].len() * old_rows < SHORT_CUT * old_entries;
        if current.least > self.best.least {
            self.best = current.with_rows(is_priced);
        }
        let keeps_short = !self.age.is_multiple_of(ROUNDS_FOR_SHORT_CUTS);
        self.current = current.with_rows(|row| is_priced(row) || keeps_short && is_short(row));
        Ok(())
    }
}
