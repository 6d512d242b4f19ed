//! One node of a proof's search: its linear bound, as a sum of rows.
//!
//! The prices are rounded to as few bits as will do, since they are most of a proof's text.

use std::fmt::Write;

use itertools::Itertools;

use super::log::Id;
use crate::{
    base::budget::Flow,
    engine::{
        linear_program::{Fixed, RowId, Subprogram, Var},
        lp::{Bound, Branch, PseudoCosts},
        relaxation::{Point, Relaxation, UNIT},
        search::tickets::Worker,
        tuning::{NODE_EFFORT, ROOT_EFFORT},
    },
    model::Goal,
};

/// A proof repeats the root's effort up to this often, while that raises the bound by this much.
const MOST_ROOT_EFFORTS: usize = 30;
const LEAST_ROOT_GAIN: f64 = 0.02;
/// A proof may round its prices so far that a bound which only fixes variables loses this much.
const LOSS_BY_ROUNDING: f64 = 0.03;
/// The bits after the binary point that prices may be rounded to. The last are all that they have.
const PRECISIONS: [u32; 7] = [3, 5, 7, 9, 12, 16, UNIT.ilog2()];

/// The solutions of a part that are wanted: those that cost no more than a cutoff, or with no `goal` all of them.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub part: &'a Subprogram,
    pub goal: Option<Goal>,
    pub cutoff: i64,
}

impl Target<'_> {
    /// Of each variable.
    fn cost(self) -> i64 {
        self.goal.map_or(0, Goal::sign)
    }
}

/// Its variables and rows are those of the part.
#[derive(Clone)]
pub(super) struct Node {
    pub fixed: Fixed,
    /// The rows that have not been propagated.
    pub pending: Vec<RowId>,
    pub point: Point,
    /// How the parent made this node, and the parent's [slack](Relaxed::slack).
    pub origin: Option<(Branch, i64)>,
}

/// A node that has been propagated and priced.
pub(super) struct Relaxed {
    pub rest: Subprogram,
    /// The cutoff less the cost of what is fixed, and the best bound on the rest. Both are in [`UNIT`]s.
    allowance: i64,
    bound: Bound,
    prices: Vec<u32>,
}

impl Node {
    pub fn root(part: &Subprogram) -> Self {
        let program = &part.program;
        let fixed = vec![None; program.variable_count()];
        Self { fixed, pending: Vec::new(), point: Point::origin(program), origin: None }
    }

    pub fn fix(&mut self, variable: Var, value: bool, target: Target) {
        target.part.program.fix(&mut self.fixed, variable, value, &mut self.pending);
    }

    /// Returns `false` if a row cannot be kept.
    pub fn propagate(&mut self, target: Target) -> bool {
        target.part.program.propagate(&mut self.fixed, std::mem::take(&mut self.pending))
    }

    pub fn taken(&self) -> impl Iterator<Item = Var> {
        self.fixed.iter().positions(|&value| value == Some(true)).map(Var::new)
    }

    /// Prices the rest of a node that has been propagated. That gets far more effort if it `is_root`.
    pub fn relax(&mut self, target: Target, is_root: bool, worker: &mut Worker) -> Flow<Relaxed> {
        let rest = target.part.program.rest(&self.fixed);
        let program = &rest.program;
        let cutoff = target.cutoff - target.cost() * self.taken().count() as i64;
        let effort = if is_root { ROOT_EFFORT } else { NODE_EFFORT };

        let mut point = self.point.within(&rest);
        let mut bound = Bound::proved_by(&point.whole_prices(), program, target.cost());
        for _ in 0..if is_root { MOST_ROOT_EFFORTS } else { 1 } {
            let before = bound.least;
            if before > cutoff * UNIT {
                break;
            }
            let Some(goal) = target.goal else {
                // With no costs, the prices grow without end just if the relaxation has no solution.
                let total = |point: &Point| {
                    point.prices.iter().map(|price| f64::from(price.abs())).sum::<f64>()
                };
                let total_before = total(&point);
                let costs = vec![0.0; program.variable_count()];
                Relaxation::new(program, costs, effort.stride).improve(
                    &mut point,
                    effort.steps,
                    worker,
                )?;
                bound = Bound::proved_by(&point.whole_prices(), program, 0);
                if total(&point) - total_before < LEAST_ROOT_GAIN {
                    break;
                }
                continue;
            };
            bound = Bound::seek(program, goal, cutoff, &mut point, effort, worker)?;
            if ((bound.least - before) as f64) < LEAST_ROOT_GAIN * UNIT as f64 {
                break;
            }
        }
        self.point.update(&rest, &point);
        Ok(Relaxed { allowance: cutoff * UNIT, bound, prices: point.whole_prices(), rest })
    }

    /// An undecided variable to branch on. With no costs to go by, that is one of the row that has the fewest to spare.
    pub fn choose(
        &self,
        target: Target,
        rest: &Subprogram,
        pseudo_costs: &PseudoCosts,
    ) -> Option<Var> {
        let is_undecided = |&variable: &Var| self.fixed[variable].is_none();
        if target.goal.is_none() {
            let program = &rest.program;
            let needy = program.row_ids().filter(|&row| program.rows[row].is_lower_bound());
            let tightest = needy
                .min_by_key(|&row| program.members[row].len() - program.rows[row].bound() as usize);
            let members = tightest.into_iter().flat_map(|row| &program.members[row]);
            return members
                .map(|&member| rest.variables[member])
                .chain(rest.variables.iter().copied())
                .find(is_undecided);
        }
        pseudo_costs.choose(rest.variables.iter().copied().filter(is_undecided), &self.point.values)
    }
}

impl Relaxed {
    /// How far the bound is from the cutoff, in [`UNIT`]s. Below 0, the node has no solution that is wanted.
    pub fn slack(&self) -> i64 {
        self.allowance - self.bound.least
    }

    /// The variables that a bound fixes, since their other value would take it past the cutoff.
    fn fixed_by(&self, bound: &Bound) -> Vec<(Var, bool)> {
        let costs = self.rest.variables.iter().zip(&bound.reduced_costs);
        let too_high = costs.filter(|(_, cost)| cost.abs() > self.allowance - bound.least);
        too_high.map(|(&variable, &cost)| (variable, cost < 0)).collect()
    }

    /// The line that sums the rows, if that prunes the node or fixes any variable; and which it fixes. The constraint
    /// with the id `cutoff_row` says that the cost is within the cutoff.
    pub fn sum(&self, target: Target, cutoff_row: Id) -> Option<(String, Vec<(Var, bool)>)> {
        let prunes = self.slack() < 0;
        if !prunes && self.fixed_by(&self.bound).is_empty() {
            return None;
        }
        let enough = match prunes {
            true => self.allowance + 1,
            false => self.bound.least - (LOSS_BY_ROUNDING * UNIT as f64) as i64,
        };

        let rounded_to = |bits: u32| {
            let grain = (UNIT >> bits) as u32;
            let prices = self
                .prices
                .iter()
                .map(|price| price.saturating_add(grain / 2) / grain * grain)
                .collect_vec();
            let bound = Bound::proved_by(&prices, &self.rest.program, target.cost());
            // Rounding can raise a bound too, and a node that it prunes would have every variable fixed.
            (bound.least >= enough && (prunes || bound.least <= self.allowance))
                .then_some((grain, prices, bound))
        };
        let (grain, prices, bound) =
            PRECISIONS.into_iter().find_map(rounded_to).expect("the last changes no price");
        let fixed = if prunes { Vec::new() } else { self.fixed_by(&bound) };
        if !prunes && fixed.is_empty() {
            return None;
        }

        let ids = self.rest.rows.iter().map(|&row| target.part.rows[row].index() + 1);
        let of_cutoff = target.goal.map(|_| (UNIT as u32, cutoff_row));
        let multiples =
            prices.into_iter().zip(ids).chain(of_cutoff).filter(|&(price, _)| price > 0);
        Some((sum_text(multiples.map(|(price, id)| (price / grain, id))), fixed))
    }
}

/// A sum of constraints, each given as its factor and its id. Those with one factor are added up first.
fn sum_text(multiples: impl Iterator<Item = (u32, Id)>) -> String {
    let mut text = String::from("pol");
    let sorted = multiples.sorted_unstable().collect_vec();
    for (position, alike) in sorted.chunk_by(|(a, _), (b, _)| a == b).enumerate() {
        let (factor, first) = alike[0];
        let _ = write!(text, " {first}");
        for (_, id) in &alike[1..] {
            let _ = write!(text, " {id} +");
        }
        if factor > 1 {
            let _ = write!(text, " {factor} *");
        }
        if position > 0 {
            text += " +";
        }
    }
    text + ";"
}
