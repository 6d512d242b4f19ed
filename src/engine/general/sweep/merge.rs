//! Merges the states that the moves of one decision lead to, within one shard of the new keys.

use std::{array, ops::Range};

use super::{
    edge::Edge,
    key::{Key, Masks},
};
use crate::base::{budget::Flow, memory::Memory};

/// Some of the new states, in order, and the edges into them.
#[derive(Default)]
pub(super) struct Merged<const W: usize> {
    pub keys: Vec<Key<W>>,
    pub edges: Vec<Edge>,
}

impl<const W: usize> Merged<W> {
    /// Merges two streams and the sorted `moved` states, which end with [`Key::END`].
    #[inline(never)]
    pub fn fill(
        &mut self,
        [mut a, mut b]: [Stream<W>; 2],
        moved: &[(Key<W>, Edge)],
        memory: &Memory,
    ) -> Flow {
        // Owning the vectors here lets their lengths stay in registers.
        let (Self { mut keys, mut edges }, mut at) = (std::mem::take(self), 0);
        keys.clear();
        edges.clear();
        loop {
            let key = a.head.min(b.head).min(moved[at].0);
            if key.is(Key::END) {
                *self = Self { keys, edges };
                return Ok(());
            }
            memory.push(&mut keys, key)?;
            let mut first = 1;
            let mut add = |edge: Edge| {
                memory.push(&mut edges, Edge { tag: edge.tag | std::mem::take(&mut first), ..edge })
            };
            if a.head.is(key) {
                add(a.take())?;
            }
            if b.head.is(key) {
                add(b.take())?;
            }
            while moved[at].0.is(key) {
                add(moved[at].1)?;
                at += 1;
            }
        }
    }
}

/// The states to which a move applies that keeps their order.
pub(super) struct Stream<'a, const W: usize> {
    keys: &'a [Key<W>],
    masks: Masks<W>,
    tag: u32,
    /// The next state, and the position after the one that it comes from.
    head: Key<W>,
    read: usize,
}

impl<'a, const W: usize> Stream<'a, W> {
    pub const EMPTY: Self = Self { keys: &[], masks: Masks::NONE, tag: 0, head: Key::END, read: 0 };

    /// Those whose new keys lie within a `shard`, which may be open at either end.
    pub fn new(
        keys: &'a [Key<W>],
        masks: Masks<W>,
        tag: u32,
        shard: Range<Option<Key<W>>>,
    ) -> Self {
        let place = |border| keys.partition_point(|key| key.is_before(masks.undo(border)));
        let (read, end) = (shard.start.map_or(0, place), shard.end.map_or(keys.len(), place));
        let mut stream = Self { keys: &keys[..end], masks, tag, read, head: Key::END };
        stream.take();
        stream
    }

    /// Returns the edge to the head, and moves on.
    #[inline(always)]
    fn take(&mut self) -> Edge {
        let edge = Edge { from: (self.read as u32).wrapping_sub(1), tag: self.tag };
        self.head = Key::END;
        while let Some(&key) = self.keys.get(self.read) {
            self.read += 1;
            if self.masks.admit(key) {
                self.head = Key(array::from_fn(|word| key.0[word] & self.masks.kept[word]));
                break;
            }
        }
        edge
    }
}
