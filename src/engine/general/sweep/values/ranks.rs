//! Unranking: finds the solution that has a given rank, by walking the sweep's layers backwards.
//!
//! A state's count is the sum of the counts of the states that lead to it. So a rank below that count falls to one
//! of those states, with a rank of its own there.

use std::mem;

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use num_integer::Integer;

use super::{
    Edge,
    record::{Layer, Recorder},
};
use crate::{
    base::{budget::Flow, error::Error},
    engine::{
        Run,
        general::sweep::decisions::{Move, Step},
    },
};

/// One of the partial solutions that a table counts.
struct Partial {
    state: usize,
    /// Its weight, if weights are told apart, and otherwise 0.
    weight: usize,
    /// Among those of that state and weight.
    rank: BigUint,
}

/// One path back from the last state.
struct Walk {
    at: Partial,
    /// Where it goes on in the tables that were set aside.
    waiting: Vec<Partial>,
    /// The indices of what the moves so far take.
    taken: Vec<usize>,
}

impl Walk {
    /// Starts at the last state, which has a total count for each weight. The lighter solutions rank first.
    fn start(rank: &BigUint, totals: &[(usize, BigUint)]) -> Self {
        let mut at = Partial { state: 0, weight: 0, rank: rank.clone() };
        for (weight, total) in totals {
            at.weight = *weight;
            if at.rank < *total {
                break;
            }
            at.rank -= total;
        }
        Self { at, waiting: Vec::new(), taken: Vec::new() }
    }

    /// `starts` has the position of each state's first edge.
    fn step_back(&mut self, layer: &Layer, starts: &[usize], step: &Step, has_weights: bool) {
        // The edges into the walk's state, and then those into the later ones.
        let edges = || &layer.edges[starts[self.at.state]..];
        match step {
            Step::Decide(moves) => self.undo_move(layer, edges(), moves, has_weights),
            Step::Join => self.undo_join(layer, edges()),
            Step::Branch => self.at = self.waiting.pop().expect("the walk has passed the join"),
        }
    }

    fn undo_move(&mut self, layer: &Layer, edges: &[Edge], moves: &[Move], has_weights: bool) {
        let at = &mut self.at;
        for edge in edges {
            let step = &moves[edge.move_index()];
            let weight_of_move = if has_weights { step.weight() } else { 0 };
            let Some(weight) = at.weight.checked_sub(weight_of_move) else { continue };
            let count = layer.counts_before[0].get(edge.from as usize, weight);
            if at.rank < count {
                at.state = edge.from as usize;
                at.weight = weight;
                self.taken.extend(step.takes.map(|taken| taken.index));
                return;
            }
            at.rank -= count;
        }
        unreachable!("a rank is below the sum of the counts");
    }

    /// A rank below a product of two counts is a rank below each, as its quotient and its remainder.
    fn undo_join(&mut self, layer: &Layer, edges: &[Edge]) {
        let [set_aside, branch] = &layer.counts_before[..] else {
            unreachable!("a join has two tables")
        };
        let Partial { state: _, weight, ref mut rank } = self.at;
        for (edge, in_branch) in iproduct!(edges, 0..branch.terms.min(weight + 1)) {
            let of_branch = branch.get(edge.move_index(), in_branch);
            let count = set_aside.get(edge.from as usize, weight - in_branch) * &of_branch;
            if *rank < count {
                let (quotient, remainder) = mem::take(rank).div_rem(&of_branch);
                let state = edge.from as usize;
                self.waiting.push(Partial { state, weight: weight - in_branch, rank: quotient });
                self.at = Partial { state: edge.move_index(), weight: in_branch, rank: remainder };
                return;
            }
            *rank -= count;
        }
        unreachable!("a rank is below the sum of the products");
    }
}

/// For each of some `ranks` below `count`, the indices of what its solution's moves take.
pub fn unrank(
    recorder: Recorder,
    count: &BigUint,
    ranks: &[BigUint],
    run: &mut Run,
) -> Flow<Vec<Vec<usize>>> {
    let has_weights = recorder.size.is_some();
    let mismatch = || Error::Rejected("the sweep does not find the count again".into());
    let record = recorder.record(run)?.ok_or_else(mismatch)?;
    let totals = record.totals();
    if totals.iter().map(|(_, total)| total).sum::<BigUint>() != *count {
        return Err(mismatch().into());
    }

    let mut walks = ranks.iter().map(|rank| Walk::start(rank, &totals)).collect_vec();
    record.walk_back(run, |step, layer| {
        let starts = layer.edges.iter().positions(|edge| edge.is_first()).collect_vec();
        walks.iter_mut().for_each(|walk| walk.step_back(layer, &starts, step, has_weights));
        Ok(())
    })?;
    Ok(walks.into_iter().map(|walk| walk.taken).collect())
}
