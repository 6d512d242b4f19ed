//! The bound that some dual prices prove, in whole numbers. `relaxation` has the formula.

use crate::{
    base::budget::Flow,
    engine::{
        general::{
            linear_program::{LinearProgram, RowId},
            relaxation::{Point, Relaxation, UNIT},
        },
        search::tickets::Worker,
        tuning::Effort,
    },
    model::Goal,
};

/// A relaxation whose duality gap is this small has nothing more to give.
const SETTLED_GAP: f64 = 1e-3;

/// Both fields are in [`UNIT`]s. The limits on a linear program's size keep them far from overflow.
pub(crate) struct Bound {
    /// No solution costs less.
    pub least: i64,
    /// A solution that takes a variable whose reduced cost is positive, or leaves one whose reduced cost is
    /// negative, costs that much more.
    pub reduced_costs: Vec<i64>,
}

/// The least whole cost that a bound in [`UNIT`]s allows.
pub(super) fn whole_cost(bound: i64) -> i64 {
    (bound + UNIT - 1).div_euclid(UNIT)
}

impl Bound {
    /// Each variable has the same `cost`.
    pub fn proved_by(prices: &[u32], program: &LinearProgram, cost: i64) -> Self {
        let priced_rows = prices.iter().zip(&program.rows);
        let signed_prices: Vec<i64> =
            priced_rows.map(|(&price, row)| i64::from(price) * row.sign()).collect();
        let reduced_cost =
            |rows: &[RowId]| cost * UNIT - rows.iter().map(|&row| signed_prices[row]).sum::<i64>();
        let reduced_costs: Vec<i64> = program.rows_of.iter().map(reduced_cost).collect();

        let of_rows = signed_prices
            .iter()
            .zip(&program.rows)
            .map(|(price, row)| price * i64::from(row.bound()));
        let of_variables = reduced_costs.iter().map(|&cost| cost.min(0));
        Self { least: of_rows.chain(of_variables).sum(), reduced_costs }
    }

    /// The best bound that some `effort` brings. It stops once that is past the `cutoff`, or has no
    /// prospect of getting there. `point` is left with the prices that prove it.
    pub fn seek(
        program: &LinearProgram,
        goal: Goal,
        cutoff: i64,
        point: &mut Point,
        effort: Effort,
        worker: &mut Worker,
    ) -> Flow<Self> {
        let costs = vec![goal.sign() as f32; program.variable_count()];
        let relaxation = Relaxation::new(program, costs, effort.stride);
        let mut best = Self::proved_by(&point.whole_prices(), program, goal.sign());
        let mut best_prices = point.prices.clone();
        for _ in 0..effort.rounds {
            if best.least > cutoff * UNIT {
                break;
            }
            relaxation.improve(point, effort.steps, worker)?;
            let bound = Self::proved_by(&point.whole_prices(), program, goal.sign());
            if bound.least > best.least {
                best = bound;
                best_prices.clone_from(&point.prices);
            }

            // The primal cost is a guess at how far the bound can rise.
            let total_value: f64 = point.values.iter().copied().map(f64::from).sum();
            let primal_cost = goal.sign() as f64 * total_value;
            let gap = (primal_cost - best.least as f64 / UNIT as f64).abs();
            if gap < SETTLED_GAP || primal_cost + gap.max(effort.margin) < cutoff as f64 {
                break;
            }
        }
        point.prices = best_prices;
        Ok(best)
    }
}
