//! States as keys of `W` words, and moves as masks on them.

use std::{array, cmp::Ordering};

use super::plan::{Fact, FactId, Field, Move, Plan};
use crate::problem::cover::Bounds;

/// A state. Keys are ordered as numbers whose lowest word comes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key<const W: usize>(pub [u64; W]);

impl<const W: usize> Key<W> {
    pub const END: Self = Self([!0; W]);

    #[inline(always)]
    pub fn is_before(self, other: Self) -> bool {
        (0..W).fold(false, |borrow, word| self.0[word].borrowing_sub(other.0[word], borrow).1)
    }

    #[inline(always)]
    pub fn order(self, other: Self) -> Ordering {
        other.is_before(self).cmp(&self.is_before(other))
    }

    #[inline(always)]
    pub fn is(self, other: Self) -> bool {
        (0..W).fold(0, |differing, word| differing | self.0[word] ^ other.0[word]) == 0
    }

    #[inline(always)]
    pub fn contains(self, bits: Self) -> bool {
        (0..W).fold(0, |lacking, word| lacking | bits.0[word] & !self.0[word]) == 0
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        if other.is_before(self) { other } else { self }
    }
}

/// What a move does with flags. It applies if the `tested` bits are as `expected`.
#[derive(Clone, Copy)]
pub(super) struct Masks<const W: usize> {
    tested: [u64; W],
    expected: [u64; W],
    raised: [u64; W],
    pub kept: [u64; W],
}

impl<const W: usize> Masks<W> {
    pub const NONE: Self = Self { tested: [0; W], expected: [0; W], raised: [0; W], kept: [!0; W] };

    #[inline(always)]
    pub fn admit(&self, key: Key<W>) -> bool {
        Key(array::from_fn(|word| key.0[word] & self.tested[word])).is(Key(self.expected))
    }

    /// For a move that [keeps the order](Transition::keeps_order): a new key with what was forgotten put back.
    pub fn undo(&self, key: Key<W>) -> Key<W> {
        Key(array::from_fn(|word| key.0[word] | self.expected[word] & !self.kept[word]))
    }
}

/// A move, in terms of a key's bits.
pub(super) struct Transition<const W: usize> {
    pub masks: Masks<W>,
    /// Each counter that the move changes or forgets, what it adds, and the bounds on the sum.
    counters: Vec<(Field, u32, Bounds)>,
}

impl<const W: usize> Transition<W> {
    pub fn new(plan: &Plan, one: &Move, forgotten: &[FactId]) -> Self {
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
        let raised = mask(&one.raises, |fact| matches!(fact, Fact::Flag | Fact::RequiredFlag));
        let (high, low) = (mask(&one.needs_raised, |_| true), mask(&one.needs_lowered, |_| true));
        let (required, dropped) =
            (mask(forgotten, |fact| fact == Fact::RequiredFlag), mask(forgotten, |_| true));
        let expected: [u64; W] = array::from_fn(|word| high[word] | required[word] & !raised[word]);
        let only_forgotten = forgotten.iter().filter(|fact| !one.raises.contains(fact));
        let counter = |fact: &FactId| {
            let Bounds { least, most } = match field(fact).fact {
                Fact::Counter(bounds) => bounds,
                Fact::Tally(least) => Bounds::exactly(least),
                Fact::Flag | Fact::RequiredFlag => return None,
            };
            let least = if forgotten.contains(fact) { least } else { 0 };
            Some((field(fact), u32::from(one.raises.contains(fact)), Bounds { least, most }))
        };
        let tested = array::from_fn(|word| expected[word] | low[word]);
        Self {
            masks: Masks { tested, expected, raised, kept: dropped.map(|word| !word) },
            counters: one.raises.iter().chain(only_forgotten).filter_map(counter).collect(),
        }
    }

    /// Whether all that the move changes is bits that are the same in every state it applies to.
    pub fn keeps_order(&self) -> bool {
        let Masks { tested, raised, kept, .. } = self.masks;
        self.counters.is_empty()
            && (0..W).all(|word| raised[word] == 0 && tested[word] | kept[word] == !0)
    }

    /// Roughly the work of applying the move once, in words.
    pub fn effort(&self) -> usize {
        W + 3 * self.counters.len()
    }

    /// The new key, if the move applies.
    #[inline(always)]
    pub fn apply(&self, Key(mut key): Key<W>) -> Option<Key<W>> {
        if !self.masks.admit(Key(key)) {
            return None;
        }
        for &(Field { word, shift, mask, fact }, added, bounds) in &self.counters {
            let value = ((key[word] & mask) >> shift) as u32;
            let added = if fact == Fact::Tally(value) { 0 } else { added };
            if !bounds.range().contains(&(value + added)) {
                return None;
            }
            key =
                array::from_fn(|at| key[at] + (u64::from(added * u32::from(at == word)) << shift));
        }
        Some(Key(array::from_fn(|word| {
            (key[word] | self.masks.raised[word]) & self.masks.kept[word]
        })))
    }
}
