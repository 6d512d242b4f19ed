//! Moves the sorted list of states past each decision.
//!
//! Each move sends states along *edges* to new keys. The edges of one move are nearly in order, so a
//! stable sort, which merges the runs that it finds, groups them faster than a hash table would.

use std::array;

use super::plan::{Fact, FactId, Field, MOST_WORDS, Move, Plan};
use crate::{
    budget::{Budget, Flow, Stop},
    cover::Bounds,
    engine::Run,
    stats::Stats,
};

/// A state goes to a new key by some move.
#[derive(Clone, Copy)]
pub(super) struct Edge<const W: usize> {
    pub key: [u64; W],
    pub from: u32,
    /// The move's position in its decision.
    pub by: u32,
}

/// What is kept for each state, in the order of the keys.
pub(super) trait Values {
    /// Whether a move of this weight leaves the state with any solution that is still of interest.
    fn has_room(&self, _state: usize, _weight: usize) -> bool {
        true
    }

    /// Makes the values of `states` new states: one for each run of `edges` with equal keys.
    /// `weights` has the weight of each move.
    fn gather<const W: usize>(
        &mut self,
        edges: &[Edge<W>],
        states: usize,
        weights: &[usize],
        memory: &mut Memory,
    ) -> Flow;
}

/// The bytes that a sweep may still take.
pub(super) struct Memory<'a> {
    left: u64,
    pub budget: &'a Budget,
}

impl Memory<'_> {
    /// Empties a vector and makes room for `len` elements in it.
    pub fn renew<T>(&mut self, vector: &mut Vec<T>, len: usize) -> Result<(), Stop> {
        vector.clear();
        self.reserve(vector, len)
    }

    /// Makes room for `len` elements in all.
    pub fn reserve<T>(&mut self, vector: &mut Vec<T>, len: usize) -> Result<(), Stop> {
        if let Some(lacking @ 1..) = len.checked_sub(vector.capacity()) {
            self.left = self
                .left
                .checked_sub((lacking * size_of::<T>()) as u64)
                .ok_or(Stop::MemoryLimit)?;
            vector.try_reserve_exact(len - vector.len()).map_err(|_| Stop::MemoryLimit)?;
        }
        self.budget.check()
    }
}

/// Takes `values` from the first state to the last, and says whether any solution gets there.
pub(super) fn sweep(plan: &Plan, values: &mut impl Values, run: &mut Run) -> Flow<bool> {
    match plan.words {
        _ if run.settings.stress => sweep_keys::<MOST_WORDS>(plan, values, run),
        1 => sweep_keys::<1>(plan, values, run),
        2 => sweep_keys::<2>(plan, values, run),
        3 => sweep_keys::<3>(plan, values, run),
        4 => sweep_keys::<4>(plan, values, run),
        5..=8 => sweep_keys::<8>(plan, values, run),
        _ => sweep_keys::<MOST_WORDS>(plan, values, run),
    }
}

fn sweep_keys<const W: usize>(plan: &Plan, values: &mut impl Values, run: &mut Run) -> Flow<bool> {
    let mut memory = Memory { left: run.budget.memory, budget: run.budget };
    let (mut keys, mut edges, mut sorting) = (vec![[0; W]], Vec::<Edge<W>>::new(), 0);
    for (moves, forgotten) in plan.decisions.iter().zip(&plan.forgotten) {
        run.tally.stats.absorb(Stats { states: Some(keys.len() as u64), ..Stats::default() });
        let weights: Vec<usize> =
            moves.iter().map(|it| it.choice.map_or(0, |(_, weight)| weight)).collect();
        let mut len = 0;
        for ((by, one), &weight) in (0..).zip(moves).zip(&weights) {
            memory.budget.check()?;
            let transition = Transition::<W>::new(plan, one, forgotten);
            // Every state is written, and kept only if the move applies: that needs no branch.
            for (start, block) in (0..).step_by(BLOCK).zip(keys.chunks(BLOCK)) {
                if edges.len() < len + BLOCK {
                    memory.reserve(&mut edges, len + len / 8 + BLOCK)?;
                    edges.resize(len + len / 8 + BLOCK, Edge { key: [0; W], from: 0, by: 0 });
                }
                for (from, key) in (start..).zip(block) {
                    let (key, applies) = transition.apply(key);
                    edges[len] = Edge { key, from, by };
                    len += usize::from(
                        applies & (weight == 0 || values.has_room(from as usize, weight)),
                    );
                }
            }
        }
        // The sort takes scratch space for half of the edges.
        let scratch = (len / 2 * size_of::<Edge<W>>()) as u64;
        memory.left =
            memory.left.checked_sub(scratch.saturating_sub(sorting)).ok_or(Stop::MemoryLimit)?;
        sorting = sorting.max(scratch);
        let edges = &mut edges[..len];
        edges.sort_by(|a, b| a.key.iter().rev().cmp(b.key.iter().rev()));

        let states =
            len.min(1) + edges.windows(2).filter(|pair| pair[0].key != pair[1].key).count();
        u32::try_from(states + BLOCK).map_err(|_| Stop::MemoryLimit)?;
        memory.renew(&mut keys, states + 1)?;
        keys.resize(states + 1, [0; W]);
        let mut next = 0;
        for (at, edge) in edges.iter().enumerate() {
            keys[next] = edge.key;
            next +=
                usize::from(edges.get(at + 1).is_none_or(|following| following.key != edge.key));
        }
        keys.truncate(states);
        values.gather(edges, states, &weights, &mut memory)?;
        run.budget.progress.advance(1.0 / plan.decisions.len() as f64);
    }
    Ok(!keys.is_empty())
}

/// How many states are moved between two looks at the room for edges.
const BLOCK: usize = 256;

/// A move, as masks.
struct Transition<const W: usize> {
    /// The move applies if the `tested` bits are as `expected`.
    tested: [u64; W],
    expected: [u64; W],
    raised: [u64; W],
    kept: [u64; W],
    /// Each counter that the move changes or forgets, what it adds, and the bounds on the sum.
    counters: Vec<(Field, u32, Bounds)>,
}

impl<const W: usize> Transition<W> {
    fn new(plan: &Plan, one: &Move, forgotten: &[FactId]) -> Self {
        let field = |&fact: &FactId| plan.fields[fact].expect("the move mentions it");
        let mask = |facts: &[FactId], kind: fn(Fact) -> bool| {
            let mut mask = [0; W];
            facts
                .iter()
                .map(field)
                .filter(|it| kind(it.fact))
                .for_each(|it| mask[it.word] |= it.mask);
            mask
        };
        let raised = mask(&one.raises, |fact| !matches!(fact, Fact::Counter(_)));
        let (high, low) = (mask(&one.needs_raised, |_| true), mask(&one.needs_lowered, |_| true));
        let (required, dropped) =
            (mask(forgotten, |fact| fact == Fact::RequiredFlag), mask(forgotten, |_| true));
        let expected: [u64; W] = array::from_fn(|word| high[word] | required[word] & !raised[word]);
        let only_forgotten = forgotten.iter().filter(|fact| !one.raises.contains(fact));
        let counter = |fact: &FactId| {
            let Fact::Counter(Bounds { least, most }) = field(fact).fact else { return None };
            let least = if forgotten.contains(fact) { least } else { 0 };
            Some((field(fact), u32::from(one.raises.contains(fact)), Bounds { least, most }))
        };
        Self {
            tested: array::from_fn(|word| expected[word] | low[word]),
            expected,
            raised,
            kept: dropped.map(|word| !word),
            counters: one.raises.iter().chain(only_forgotten).filter_map(counter).collect(),
        }
    }

    /// The new key, and whether the move applies.
    #[inline(always)]
    fn apply(&self, key: &[u64; W]) -> ([u64; W], bool) {
        let mut applies = (0..W)
            .fold(0, |wrong, word| wrong | key[word] & self.tested[word] ^ self.expected[word])
            == 0;
        let mut key = *key;
        for &(Field { word, shift, mask, .. }, added, bounds) in &self.counters {
            applies &= bounds.range().contains(&(((key[word] & mask) >> shift) as u32 + added));
            key[word] = key[word].wrapping_add(u64::from(added) << shift);
        }
        (array::from_fn(|word| (key[word] | self.raised[word]) & self.kept[word]), applies)
    }
}
