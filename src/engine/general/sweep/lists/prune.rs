//! Drops the states whose LP bound exceeds the cutoff. That takes a sweep along a line.
//!
//! `relaxation` finds a dual price for each row of the linear program, and explains why any prices bound the cost
//! from below. Here the same sum is taken over the variables that are still undecided, and the rows that a state has
//! not finished. The prices are only a hint: the rows and the arithmetic are the sweep's own.
//!
//! The cost of a solution is its size, negated for a maximum. Prices and bounds are in multiples of 1 / [`UNIT`].

use std::{
    mem,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use itertools::Itertools;

use crate::{
    base::{budget::Flow, index::Lists},
    engine::{
        Bracket, Run,
        general::{
            linear_program::{LinearProgram, RowId},
            relaxation::{Point, Relaxation, UNIT},
            sweep::{
                decisions::{Decisions, FactId, rows::Rows},
                key::Key,
                plan::Plan,
                values::{Edge, Inflow},
            },
        },
        tuning::{GROWTH_TO_DEEPEN, ROOT_EFFORT},
    },
    model::Goal,
};

/// The sweeps with later cutoffs are expected to take at most this many times as long as the current one.
const LATER_SWEEPS: f64 = 8.0;

/// The dual prices of a problem's rows, arranged for a sweep.
pub struct Prices {
    pub goal: Goal,
    relaxed: LinearProgram,
    /// For each member of each row, the flag that finishes the row as far as that member goes.
    flags: Lists<Option<FactId>>,
    /// For each row. The price of an "at most" is negative.
    of_row: Vec<i64>,
    /// For each variable, the decision that can take it.
    decided_at: Vec<usize>,
    /// For each fact, the first decision that mentions it.
    known_at: Vec<usize>,
    /// For each decision, the rows that a state can finish from then on.
    opening: Lists<RowId>,
    /// For each decision, the bound on the cost of that one and all later ones, for a state that has finished no row.
    bound_from: Vec<i64>,
}

impl Prices {
    pub fn new(decisions: &Decisions, rows: Rows, goal: Goal, run: &mut Run) -> Flow<Self> {
        let steps = decisions.steps.len();
        let Rows { rows, members, flags, variables } = rows;
        let relaxed = LinearProgram::new(variables, rows, members);

        let mut costs = vec![0; variables];
        let mut decided_at = vec![0; variables];
        let mut known_at = vec![steps; decisions.facts.len()];
        for (decision, change) in decisions.frontier_changes().into_iter().enumerate() {
            for taken in decisions.steps[decision].moves().iter().filter_map(|step| step.takes) {
                costs[taken.index] = goal.sign() * taken.weight as i64;
                decided_at[taken.index] = decision;
            }
            for fact in change.entering {
                known_at[fact] = decision;
            }
        }
        let of_row = solve_dual(&relaxed, &costs, run)?;

        // A variable adds its reduced cost, if that is negative. A row adds its price until its last member is decided.
        let mut bound_from = vec![0; steps + 1];
        for variable in relaxed.variables() {
            let prices: i64 = relaxed.rows_of[variable].iter().map(|&row| of_row[row]).sum();
            bound_from[decided_at[variable]] += (costs[variable] * UNIT - prices).min(0);
        }
        for row in relaxed.row_ids() {
            if let Some(last) = relaxed.members[row].iter().map(|&member| decided_at[member]).max()
            {
                bound_from[last] += of_row[row];
            }
        }
        for decision in (0..steps).rev() {
            bound_from[decision] += bound_from[decision + 1];
        }

        let mut openings = Vec::new();
        for row in relaxed.row_ids().filter(|&row| of_row[row] != 0) {
            if let Some(first) = flags[row].iter().flatten().map(|&flag| known_at[flag]).min() {
                openings.push((first, row));
            }
        }
        let opening = Lists::grouped(steps + 1, || openings.iter().copied());
        Ok(Self { goal, relaxed, flags, of_row, decided_at, known_at, opening, bound_from })
    }

    /// No solution costs less.
    pub fn least_cost(&self) -> i64 {
        (self.bound_from[0] + UNIT - 1).div_euclid(UNIT)
    }

    /// The flags of the members of a row that are still undecided after a decision.
    fn flags_after(&self, row: RowId, decision: usize) -> impl Iterator<Item = Option<FactId>> {
        let members = self.relaxed.members[row].iter().zip(&self.flags[row]);
        let undecided = members.filter(move |&(&member, _)| self.decided_at[member] > decision);
        undecided.map(|(_, &flag)| flag)
    }

    /// Sets the bits of `mask` that a key must have, after a decision, for a row to be finished. Says whether any key
    /// can show that.
    fn mark_flags(&self, row: RowId, plan: &Plan, decision: usize, mask: &mut [u64]) -> bool {
        for flag in self.flags_after(row, decision) {
            let known = flag.filter(|&flag| self.known_at[flag] <= decision);
            let Some(field) = known.and_then(|flag| plan.fields[flag]) else { return false };
            mask[field.word] |= field.mask;
        }
        true
    }
}

/// A good price for each row, with its sign.
fn solve_dual(relaxed: &LinearProgram, costs: &[i64], run: &mut Run) -> Flow<Vec<i64>> {
    let costs = costs.iter().map(|&cost| cost as f32).collect();
    let relaxation = Relaxation::new(relaxed, costs, ROOT_EFFORT.stride);
    let mut point = Point::origin(relaxed);
    run.alone(|worker| {
        for _ in 0..ROOT_EFFORT.rounds {
            relaxation.improve(&mut point, ROOT_EFFORT.steps, worker)?;
        }
        Ok(())
    })?;
    let prices = point.whole_prices().into_iter().zip(&relaxed.rows);
    Ok(prices.map(|(price, row)| i64::from(price) * row.sign()).collect())
}

/// The rows whose flags all lie within one byte of a key.
struct ByteTable {
    /// The byte's position in the key.
    byte: usize,
    /// For each value of the byte, the sum of the prices of the rows that it finishes.
    prices: [i64; 256],
}

/// Enters a row's price in the table of a byte, if the row's `mask` lies within one. Says whether it does.
fn tabulate(tables: &mut Vec<ByteTable>, mask: &[u64], price: i64) -> bool {
    let bytes = mask.iter().flat_map(|word| word.to_le_bytes()).enumerate();
    let Ok((byte, flags)) = bytes.filter(|&(_, flags)| flags != 0).exactly_one() else {
        return false;
    };
    let position = tables.iter().position(|table| table.byte == byte).unwrap_or_else(|| {
        tables.push(ByteTable { byte, prices: [0; 256] });
        tables.len() - 1
    });

    // Go through the values that have all the flags, in increasing order.
    let prices = &mut tables[position].prices;
    let flags = usize::from(flags);
    let mut value = flags;
    while value < prices.len() {
        prices[value] += price;
        value = (value + 1) | flags;
    }
    true
}

/// Compares the bound of each state after one decision with the cutoff.
pub struct BoundTest<'a, const W: usize> {
    byte_tables: Vec<ByteTable>,
    /// The flags and the price of each row that is in no table.
    wide_rows: Vec<(Key<W>, i64)>,
    /// The most that a state may have cost so far, if it has finished no row.
    slack: i64,
    sign: i64,
    /// The least cost of reaching each old state.
    costs: &'a [i32],
    states_tested: AtomicUsize,
}

impl<const W: usize> BoundTest<'_, W> {
    /// Drops those of the `moved` states from `start` on that cannot lead to a solution within the cutoff. They have
    /// all made a move of this `weight`.
    pub fn prune(&self, moved: &mut Vec<(Key<W>, Edge)>, start: usize, weight: usize) {
        self.states_tested.fetch_add(moved.len() - start, Relaxed);
        let slack = self.slack - self.sign * weight as i64 * UNIT;
        let mut kept = start;
        for at in start..moved.len() {
            let (key, edge) = moved[at];
            let by_bytes = self.byte_tables.iter().map(|ByteTable { byte, prices }| {
                prices[usize::from((key.words[byte / 8 % W] >> (byte % 8 * 8)) as u8)]
            });
            let by_masks =
                self.wide_rows.iter().map(|(mask, price)| price * i64::from(key.contains(*mask)));
            let cost = i64::from(self.costs[edge.from as usize]) * UNIT;
            // Every state is written, and the next overwrites one that fails, which spares a branch.
            moved[kept] = (key, edge);
            kept += usize::from(cost - by_bytes.sum::<i64>() - by_masks.sum::<i64>() <= slack);
        }
        moved.truncate(kept);
    }

    /// Roughly the work of making the test and of applying it so far, in words.
    pub fn effort(&self) -> usize {
        let per_state = 1 + self.byte_tables.len() + W * self.wide_rows.len();
        256 * self.byte_tables.len() + self.states_tested.load(Relaxed) * per_state / 2
    }
}

/// The pruning of one sweep.
pub struct Pruner<'a> {
    prices: &'a Prices,
    cutoff: i64,
    /// The cutoff falls if another engine finds a solution meanwhile.
    bracket: Option<Bracket<'a>>,
    /// The rows that a state of the current layer may have finished, and that have undecided members.
    open_rows: Vec<RowId>,
    /// The least cost of reaching each state.
    costs: Vec<i32>,
    next_costs: Vec<i32>,
}

impl<'a> Pruner<'a> {
    /// Keeps every solution that costs no more than the `cutoff`.
    pub fn new(prices: &'a Prices, cutoff: i64, bracket: Option<Bracket<'a>>) -> Self {
        Self {
            prices,
            cutoff,
            bracket,
            open_rows: Vec::new(),
            costs: vec![0],
            next_costs: Vec::new(),
        }
    }

    /// The highest cutoff that this sweep or a later one can need.
    fn highest_cutoff(&self) -> i64 {
        self.bracket.map_or(self.cutoff, |bracket| bracket.goal.most_cost(bracket.open()))
    }

    /// What the forecast of this sweep is multiplied by, to allow for the sweeps with higher cutoffs.
    pub fn sweeps_left(&self) -> f64 {
        let higher_cutoffs = (self.highest_cutoff() - self.cutoff).max(0);
        GROWTH_TO_DEEPEN.powf(higher_cutoffs as f64).min(LATER_SWEEPS)
    }

    /// Whether the one state that is left after the last decision is within the cutoff.
    pub fn is_within_cutoff(&self) -> bool {
        i64::from(self.costs[0]) <= self.cutoff
    }

    /// Notes the least cost of each new state.
    pub fn gather(&mut self, inflow: &Inflow) -> Flow {
        let costs = &self.costs;
        let sign = self.prices.goal.sign() as i32;
        inflow.fill(&mut self.next_costs, 1, |next_costs, edges| {
            next_costs.fill(i32::MAX);
            let mut states = 0;
            for edge in edges {
                states += usize::from(edge.is_first());
                let weight = inflow.weights[edge.move_index()] as i32;
                let cost = costs[edge.from as usize] + sign * weight;
                next_costs[states - 1] = next_costs[states - 1].min(cost);
            }
            Ok(())
        })?;
        mem::swap(&mut self.costs, &mut self.next_costs);
        Ok(())
    }

    /// The test for the states after a decision. This must be called for each decision, in order.
    pub fn test_after<const W: usize>(&mut self, plan: &Plan, decision: usize) -> BoundTest<'_, W> {
        let prices = self.prices;
        self.cutoff = self.cutoff.min(self.highest_cutoff());
        self.update_open_rows(decision);

        let mut byte_tables = Vec::new();
        let mut wide_rows = Vec::new();
        for &row in &self.open_rows {
            let mut mask = Key::ZERO;
            if !prices.mark_flags(row, plan, decision, &mut mask.words) {
                continue;
            }
            if !tabulate(&mut byte_tables, &mask.words, prices.of_row[row]) {
                wide_rows.push((mask, prices.of_row[row]));
            }
        }
        BoundTest {
            byte_tables,
            wide_rows,
            slack: self.cutoff * UNIT - prices.bound_from[decision + 1],
            sign: prices.goal.sign(),
            costs: &self.costs,
            states_tested: AtomicUsize::new(0),
        }
    }

    fn update_open_rows(&mut self, decision: usize) {
        self.open_rows.extend(self.prices.opening.get(decision));
        self.open_rows.retain(|&row| self.prices.flags_after(row, decision).next().is_some());
    }
}
