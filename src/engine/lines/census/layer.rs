//! The states between two decisions, each with its count.
//!
//! They lie in a few flat lists. With an allocation for each, freeing millions of them would keep a run that
//! has been told to stop going for seconds, and so would the growth of a single table.

use std::{collections::hash_map::Entry, hash::BuildHasher};

use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::plan::ClassId;
use crate::base::index::Lists;

/// How many lines of a class are taken.
pub(super) type Taken = (ClassId, u32);

/// A layer is cut into a table for about so many states of the layer before, up to the most tables.
const STATES_PER_TABLE: usize = 1 << 14;
const MOST_TABLES: usize = 256;
/// What a state takes in its table, besides its classes and its count.
const BYTES_PER_STATE: usize = 32;

pub(super) struct Layer {
    tables: Vec<Table>,
    /// The words of each count, of which the lowest comes first.
    words: usize,
    /// The length of the largest count.
    most_bits: usize,
    pub states: usize,
    /// An estimate, in which each list has half as much again to spare.
    pub bytes: u64,
}

#[derive(Default)]
struct Table {
    /// The position of each state, by its hash or else by the next number that was free.
    positions: FxHashMap<u64, usize>,
    states: Lists<Taken>,
    counts: Vec<u64>,
}

impl Layer {
    /// The one way to take no line.
    pub fn first() -> Self {
        let mut layer =
            Self { tables: vec![Table::default()], words: 1, most_bits: 0, states: 0, bytes: 0 };
        layer.add(&[], &[1], 1);
        layer
    }

    /// An empty layer for what follows this one, if a state has at most so many `moves`.
    pub fn next(&self, moves: u64) -> Self {
        let growth = (self.states as u128 * u128::from(moves)).max(1).ilog2() + 1;
        let tables = (self.states / STATES_PER_TABLE).clamp(1, MOST_TABLES);
        Self {
            tables: std::iter::repeat_with(Table::default).take(tables).collect(),
            words: (self.most_bits + growth as usize).div_ceil(64),
            most_bits: 0,
            states: 0,
            bytes: 0,
        }
    }

    /// Adds `count` times `factor` to the count of a state.
    pub fn add(&mut self, state: &[Taken], count: &[u64], factor: u64) {
        let mut hash = FxBuildHasher.hash_one(state);
        let tables = self.tables.len();
        let table = &mut self.tables[(hash >> 32) as usize % tables];
        let position = loop {
            match table.positions.entry(hash) {
                Entry::Occupied(known) if table.states.get(*known.get()) == state => {
                    break *known.get();
                }
                Entry::Occupied(_) => hash = hash.wrapping_add(1),
                Entry::Vacant(free) => {
                    let position = *free.insert(table.states.len());
                    table.states.push(state.iter().copied());
                    table.counts.resize((position + 1) * self.words, 0);
                    let bytes = BYTES_PER_STATE + size_of_val(state) + 8 * self.words;
                    self.bytes += (bytes + bytes / 2) as u64;
                    self.states += 1;
                    break position;
                }
            }
        };
        let own = &mut table.counts[position * self.words..][..self.words];
        let mut carry = 0;
        for (at, word) in own.iter_mut().enumerate() {
            let product = u128::from(count.get(at).copied().unwrap_or(0)) * u128::from(factor);
            let sum = product + u128::from(*word) + carry;
            *word = sum as u64;
            carry = sum >> 64;
        }
        assert_eq!(carry, 0, "a layer has words enough for its counts");
        if let Some(top) = own.iter().rposition(|&word| word > 0) {
            self.most_bits = self.most_bits.max(64 * top + own[top].ilog2() as usize + 1);
        }
    }

    /// Each state with the words of its count.
    pub fn iter(&self) -> impl Iterator<Item = (&[Taken], &[u64])> {
        let tables = self.tables.iter();
        tables.flat_map(|table| table.states.iter().zip(table.counts.chunks_exact(self.words)))
    }
}

/// The number that has these words.
pub(super) fn number_of(words: &[u64]) -> BigUint {
    BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
}
