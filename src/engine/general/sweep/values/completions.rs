//! How many solutions make each move, by a sweep forwards and one back.
//!
//! On the way forwards a state counts the ways to reach it. On the way back it counts its *completions*, the ways to go
//! on from it to a solution. So the solutions along an edge are the product of the first count at its start and the
//! second at its end. No result passes the number of all solutions, so the sums may wrap round at that number's length.

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;

use super::{
    Edge, Table,
    record::{Layer, Recorder},
    table,
};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Run,
        general::sweep::decisions::{Move, Step},
    },
};

/// The number of solutions, and for each of some `options` how many take it.
pub fn frequencies(
    recorder: Recorder,
    options: usize,
    run: &mut Run,
) -> Flow<(BigUint, Vec<BigUint>)> {
    let has_weights = recorder.size.is_some();
    let mut of_options = vec![BigUint::ZERO; options];
    let Some(record) = recorder.record(run)? else { return Ok((BigUint::ZERO, of_options)) };
    let totals = record.totals();
    let total: BigUint = totals.iter().map(|(_, total)| total).sum();

    let limbs = total.bits().div_ceil(64).max(1) as usize;
    let terms = totals.last().map_or(1, |(heaviest, _)| heaviest + 1);
    let mut completions = Table { terms, most_terms: terms, limbs, words: vec![0; terms * limbs] };
    totals.iter().for_each(|(weight, _)| completions.words[weight * limbs] = 1);

    let budget = run.budget;
    let mut set_aside = Vec::new();
    let mut spare = Vec::new();
    record.walk_back(run, |step, layer| {
        let earlier = match step {
            Step::Decide(moves) => {
                let mut earlier =
                    zeros_like(&layer.counts_before[0], limbs, std::mem::take(&mut spare), budget)?;
                let mut sums = vec![0; moves.len() * limbs];
                let back = Back { layer, moves, has_weights, later: &completions };
                // With constants, the compiler unrolls the loops over the limbs.
                match limbs {
                    1 => back.undo_moves(&mut earlier, &mut sums, 1),
                    2 => back.undo_moves(&mut earlier, &mut sums, 2),
                    3 => back.undo_moves(&mut earlier, &mut sums, 3),
                    4 => back.undo_moves(&mut earlier, &mut sums, 4),
                    _ => back.undo_moves(&mut earlier, &mut sums, limbs),
                }
                for (step, sum) in moves.iter().zip(sums.chunks(limbs)) {
                    step.takes.inspect(|taken| of_options[taken.index] += table::number(sum));
                }
                earlier
            }
            Step::Join => {
                let (of_first, of_branch) = undo_join(layer, &completions, budget)?;
                set_aside.push(of_first);
                of_branch
            }
            Step::Branch => set_aside.pop().expect("the walk has passed the join"),
        };
        spare = std::mem::replace(&mut completions, earlier).words;
        Ok(())
    })?;
    Ok((total, of_options))
}

/// A table with the states and the terms of `counts`, in the room of some `words`.
fn zeros_like(counts: &Table, limbs: usize, mut words: Vec<u64>, budget: &Budget) -> Flow<Table> {
    let length = counts.words.len() / counts.limbs * limbs;
    budget.hold(budget.memory / 4 + 24 * length as u64)?;
    words.clear();
    words.resize(length, 0);
    Ok(Table { limbs, words, ..*counts })
}

/// One decision, and the completions of the states after it.
struct Back<'a> {
    layer: &'a Layer,
    moves: &'a [Move],
    has_weights: bool,
    later: &'a Table,
}

impl Back<'_> {
    /// Adds up the completions of the `earlier` states, and in `sums` the solutions that make each move.
    #[inline(always)]
    fn undo_moves(&self, earlier: &mut Table, sums: &mut [u64], limbs: usize) {
        let Self { layer, moves, has_weights, later } = *self;
        let counts = &layer.counts_before[0];
        let terms = counts.terms;
        let of_move =
            |step: &Move| (if has_weights { step.weight() } else { 0 }, step.takes.is_some());
        let moves = moves.iter().map(of_move).collect_vec();

        let mut states_reached = 0;
        for edge in &layer.edges {
            states_reached += usize::from(edge.is_first());
            let (weight, takes) = moves[edge.move_index()];
            let from = edge.from as usize * terms;
            let to = (states_reached - 1) * later.terms + weight;
            for term in 0..terms.min(later.terms.saturating_sub(weight)) {
                let onwards = &later.words[(to + term) * limbs..][..limbs];
                add(&mut earlier.words[(from + term) * limbs..][..limbs], onwards);
                if takes {
                    let count = &counts.words[(from + term) * counts.limbs..][..counts.limbs];
                    add_product(&mut sums[edge.move_index() * limbs..][..limbs], count, onwards);
                }
            }
        }
    }
}

/// The completions of the states that were set aside, and of those of the branch. Each goes on through a state of the other.
fn undo_join(layer: &Layer, later: &Table, budget: &Budget) -> Flow<(Table, Table)> {
    let [first, branch] = &layer.counts_before[..] else { unreachable!("a join has two tables") };
    let mut of_first = zeros_like(first, later.limbs, Vec::new(), budget)?;
    let mut of_branch = zeros_like(branch, later.limbs, Vec::new(), budget)?;
    for (state, edges) in Edge::by_state(&layer.edges).enumerate() {
        budget.check()?;
        for (edge, weight, in_branch) in iproduct!(edges, 0..first.terms, 0..branch.terms) {
            if weight + in_branch < later.terms {
                let onwards = later.term(state, weight + in_branch);
                let from = edge.from as usize;
                add_product(
                    of_first.term_mut(from, weight),
                    branch.term(edge.move_index(), in_branch),
                    onwards,
                );
                add_product(
                    of_branch.term_mut(edge.move_index(), in_branch),
                    first.term(from, weight),
                    onwards,
                );
            }
        }
    }
    Ok((of_first, of_branch))
}

#[inline(always)]
fn add(sum: &mut [u64], term: &[u64]) {
    let mut carry = false;
    for (sum, &term) in sum.iter_mut().zip(term) {
        (*sum, carry) = sum.carrying_add(term, carry);
    }
}

/// The `second` factor has as many limbs as the sum.
#[inline(always)]
fn add_product(sum: &mut [u64], first: &[u64], second: &[u64]) {
    for shift in 0..sum.len() {
        let Some(&factor) = first.get(shift) else { return };
        let mut carry = 0;
        for (sum, &limb) in sum[shift..].iter_mut().zip(second) {
            (*sum, carry) = factor.carrying_mul_add(limb, carry, *sum);
        }
    }
}
