//! Finds the solution that has a given rank, by walking the sweep's layers backwards.
//!
//! A state's count is the sum of those of the states that lead to it. So a rank below that count falls to one
//! of them, with a rank of its own there. Only the latest layers are kept, as many as fit; the sweep is made
//! again for those before.

use std::collections::VecDeque;

use itertools::Itertools;
use num_bigint::BigUint;

use super::{
    counts::Counts,
    edge::Edge,
    frontier,
    plan::{Move, Plan},
    prune::Pruner,
    values::{Inflow, Values},
};
use crate::{
    base::{
        budget::{Flow, Halt},
        error::Error,
    },
    engine::Run,
    model::Size,
};

/// One decision: the counts before it, and the edges into each state after it.
struct Layer {
    before: Counts,
    edges: Vec<Edge>,
    starts: Vec<u32>,
}

impl Layer {
    fn bytes(&self) -> u64 {
        (self.before.bytes() + size_of_val(&self.edges[..]) + size_of_val(&self.starts[..])) as u64
    }
}

struct Layers {
    counts: Counts,
    kept: VecDeque<Layer>,
    /// The bytes that may still be kept.
    room: i64,
    /// How many more decisions are wanted, if not all.
    left: Option<usize>,
}

impl Values for Layers {
    fn words(&self) -> usize {
        self.counts.words()
    }

    fn has_room(&self, state: usize, weight: usize) -> bool {
        self.counts.has_room(state, weight)
    }

    fn gather(&mut self, inflow: &Inflow) -> Flow {
        let edges = inflow.edges().collect_vec();
        let starts = edges.iter().positions(|edge| edge.is_first()).map(|at| at as u32).collect();
        let layer = Layer { before: self.counts.snapshot(), edges, starts };
        self.room -= layer.bytes() as i64;
        while self.room < 0
            && let Some(oldest) = self.kept.pop_front()
        {
            self.room += oldest.bytes() as i64;
        }
        self.kept.push_back(layer);
        self.left = self.left.map(|left| left - 1);
        if self.left == Some(0) { Err(Halt::Enough) } else { self.counts.gather(inflow) }
    }
}

/// One way back from the last state.
struct Walk {
    state: usize,
    /// The weight of the moves that are still to be found, if weights are told apart, and otherwise 0.
    weight: usize,
    rank: BigUint,
    choices: Vec<usize>,
}

impl Walk {
    fn step_back(&mut self, layer: &Layer, moves: &[Move], has_weights: bool) {
        for edge in &layer.edges[layer.starts[self.state] as usize..] {
            let choice = moves[edge.by()].choice;
            let own = choice.filter(|_| has_weights).map_or(0, |(_, weight)| weight);
            let Some(weight) = self.weight.checked_sub(own) else { continue };
            let count = layer.before.get(edge.from as usize, weight);
            if self.rank < count {
                (self.state, self.weight) = (edge.from as usize, weight);
                return self.choices.extend(choice.map(|(number, _)| number));
            }
            self.rank -= count;
        }
        unreachable!("a rank is below the sum of the counts");
    }
}

/// For each of some `ranks` below `count`, the choices of its moves. Their weights add up to a `size`, if
/// that is given.
pub(super) fn unrank<'a>(
    plan: &Plan,
    size: Option<Size>,
    pruner: impl Fn() -> Option<Pruner<'a>>,
    (count, ranks): (&BigUint, &[BigUint]),
    run: &mut Run,
) -> Flow<Vec<Vec<usize>>> {
    let room = (run.budget.memory / 4).min(run.settings.thresholds.bytes_of_layers) as i64;
    let budget = run.budget;
    let mut sweep = |left: Option<usize>| {
        let counts = Counts::new(size.map(|it| it.most as usize));
        let mut layers = Layers { counts, kept: VecDeque::new(), room, left };
        match frontier::sweep(plan, &mut layers, pruner(), run) {
            Ok(true) | Err(Halt::Enough) => Ok(layers),
            Ok(false) => {
                Err(Error::Rejected("the sweep finds none of the solutions".into()).into())
            }
            Err(halt) => Err(halt),
        }
    };
    let mut layers = sweep(None)?;
    let Size { least, most } = size.unwrap_or(Size::exactly(0));
    let totals =
        (least as usize..=most as usize).map(|it| (it, layers.counts.get(0, it))).collect_vec();
    if totals.iter().map(|(_, total)| total).sum::<BigUint>() != *count {
        return Err(Error::Rejected("the sweep does not find the count again".into()).into());
    }
    let start = |rank: &BigUint| {
        let mut walk = Walk { state: 0, weight: 0, rank: rank.clone(), choices: Vec::new() };
        for (weight, total) in &totals {
            walk.weight = *weight;
            if walk.rank < *total {
                break;
            }
            walk.rank -= total;
        }
        walk
    };
    let mut walks = ranks.iter().map(start).collect_vec();
    for (at, moves) in plan.decisions.iter().enumerate().rev() {
        budget.check()?;
        if layers.kept.is_empty() {
            layers = sweep(Some(at + 1))?;
        }
        let layer = layers.kept.pop_back().expect("the latest layer is always kept");
        walks.iter_mut().for_each(|walk| walk.step_back(&layer, moves, size.is_some()));
    }
    Ok(walks.into_iter().map(|walk| walk.choices).collect())
}
