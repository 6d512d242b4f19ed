//! The layers of a sweep modulo the prime, handed out from the last to the first.
//!
//! Keeping them all would take too much memory, so a few are kept and the others are computed
//! again from those (Griewank's binomial checkpoints).

use super::{
    field::{Field, Residue},
    layout::{Key, Layout},
    transition::Transition,
};
use crate::{
    budget::{Budget, Flow, Stop},
    memory::Memory,
};

/// The states after some steps, in the order of their keys.
#[derive(Default)]
pub(super) struct Layer<const W: usize> {
    /// How many steps have been made.
    pub steps: usize,
    pub keys: Vec<Key<W>>,
    /// For each state, [`Layout::terms`] sums over the partial solutions that lead to it.
    pub sums: Vec<Residue>,
}

/// A state, and one way to get there from the layer before.
#[derive(Clone, Copy)]
struct Edge<const W: usize> {
    key: Key<W>,
    from: u32,
    is_taken: bool,
}

pub(super) struct Layers<'a, const W: usize> {
    layout: &'a Layout,
    field: Field,
    /// Without a counter, each unit of size multiplies a partial solution's weight by this.
    size_weight: Residue,
    memory: Memory<'a>,
    /// The checkpoints, in the order of their steps.
    kept: Vec<Layer<W>>,
    most_kept: usize,
    /// Layers whose memory can be used again.
    spare: Vec<Layer<W>>,
    edges: Vec<Edge<W>>,
}

impl<'a, const W: usize> Layers<'a, W> {
    pub fn new(
        layout: &'a Layout,
        field: Field,
        size_weight: Residue,
        most_kept: usize,
        budget: &'a Budget,
    ) -> Self {
        let mut start = Layer::default();
        if !layout.is_void {
            start.keys.push([0; W]);
            start.sums.push(field.one);
            start.sums.resize(layout.terms(), Residue::ZERO);
        }
        let (kept, spare, edges, memory) = (vec![start], vec![], vec![], Memory::new(budget));
        Self { layout, field, size_weight, memory, kept, most_kept, spare, edges }
    }

    /// The layer after so many steps. Each call must ask for an earlier one than the last.
    pub fn after(&mut self, steps: usize) -> Flow<&Layer<W>> {
        self.spare.extend(self.kept.pop_if(|layer| layer.steps > steps));
        while let Some(last) = self.kept.pop_if(|layer| layer.steps < steps) {
            let stride = stride(steps + 1 - last.steps, self.most_kept - 1 - self.kept.len());
            let mut layer = self.advance(&last)?;
            for _ in 1..stride {
                let next = self.advance(&layer)?;
                self.spare.push(std::mem::replace(&mut layer, next));
            }
            self.kept.extend([last, layer]);
        }
        Ok(self.kept.last().expect("the first layer is always kept"))
    }

    fn advance(&mut self, layer: &Layer<W>) -> Flow<Layer<W>> {
        self.find_edges(layer)?;
        let Self { layout, field, ref mut memory, ref edges, .. } = *self;
        let (terms, size) = (layout.terms(), layout.steps[layer.steps].size);
        let factor = field.powers(self.size_weight).nth(size).filter(|&it| it != field.one);

        let Layer { mut keys, mut sums, .. } = self.spare.pop().unwrap_or_default();
        let states = edges.chunk_by(|a, b| a.key == b.key);
        let count = states.clone().count();
        memory.renew(&mut keys, count)?;
        memory.renew(&mut sums, count * terms)?;
        for edges in states {
            memory.budget.check()?;
            keys.push(edges[0].key);
            if terms == 1 {
                let weight = |edge: &Edge<W>| match (layer.sums[edge.from as usize], factor) {
                    (sum, Some(factor)) if edge.is_taken => field.mul(sum, factor),
                    (sum, _) => sum,
                };
                sums.extend(edges.iter().map(weight).reduce(|a, b| field.add(a, b)));
                continue;
            }
            // Taking the step moves each sum up to a higher value of the counter.
            let moved = |edge: &Edge<W>| {
                let shift = if edge.is_taken { size } else { 0 };
                (shift, &layer.sums[edge.from as usize * terms..][..terms - shift])
            };
            let (start, (shift, first)) = (sums.len(), moved(&edges[0]));
            sums.resize(start + shift, Residue::ZERO);
            sums.extend_from_slice(first);
            for (shift, more) in edges[1..].iter().map(moved) {
                let pairs = sums[start + shift..].iter_mut().zip(more);
                pairs.for_each(|(sum, &term)| *sum = field.add(*sum, term));
            }
        }
        Ok(Layer { steps: layer.steps + 1, keys, sums })
    }

    /// Fills `edges` with those that leave a layer, in the order of their new keys.
    fn find_edges(&mut self, layer: &Layer<W>) -> Flow {
        let (step, terms) = (&self.layout.steps[layer.steps], self.layout.terms());
        u32::try_from(layer.keys.len()).map_err(|_| Stop::MemoryLimit)?;
        let has_room = |from: u32| {
            let sums = &layer.sums[from as usize * terms..][..terms.saturating_sub(step.size)];
            terms == 1 || sums.iter().rev().any(|&sum| sum != Residue::ZERO)
        };
        let Self { edges, memory, .. } = self;
        edges.clear();
        if !step.is_forced {
            // Skipping leaves most keys as they are. Those come first, so that the sort finds
            // two long runs.
            let skip = Transition::new(self.layout, layer.steps, false);
            for is_unchanged in [true, false] {
                for (from, old) in (0..).zip(&layer.keys) {
                    if let Some(key) = skip.apply(old).filter(|key| (key == old) == is_unchanged) {
                        memory.push(edges, Edge { key, from, is_taken: false })?;
                    }
                }
            }
        }
        let take = Transition::new(self.layout, layer.steps, true);
        for (from, old) in (0..).zip(&layer.keys) {
            if let Some(key) = take.apply(old).filter(|_| has_room(from)) {
                memory.push(edges, Edge { key, from, is_taken: true })?;
            }
        }
        memory.budget.sort_by(edges, &|a, b| a.key.cmp(&b.key))
    }
}

/// How far to go to the next checkpoint, if so many `layers` are wanted from the last checkpoint
/// on, and `free` more can be kept.
///
/// With f free places and r passes over each step, C(f + r, f) layers can be handed out. So take
/// the least r that is enough, and leave as many layers as f - 1 places can deal with.
fn stride(layers: usize, free: usize) -> usize {
    let (mut reach, mut passes) = (1, 0);
    while reach < layers {
        passes += 1;
        reach = reach * (free + passes) / passes;
    }
    layers.saturating_sub(reach * free / (free + passes)).max(1)
}

#[cfg(test)]
mod tests {
    use super::stride;

    /// The steps that it takes to hand out so many layers.
    fn work(layers: usize, free: usize) -> usize {
        if layers == 1 {
            return 0;
        }
        let stride = stride(layers, free);
        stride + work(layers - stride, free - 1) + work(stride, free)
    }

    #[test]
    fn a_few_checkpoints_cost_a_few_sweeps() {
        assert_eq!(work(400, 400), 399);
        assert!(work(400, 28) < 2 * 400);
        assert!(work(400, 12) < 3 * 400);
        assert_eq!(work(10, 1), 45);
    }
}
