//! What the dynamic program computes for each state of a list: a count, a best weight, or nothing.

pub(super) mod best;
pub(super) mod completions;
pub(super) mod counts;
mod edge;
pub(super) mod ranks;
pub(super) mod record;
mod table;

pub(super) use self::{edge::Edge, table::Table};
use crate::base::{
    budget::Flow,
    fork_join::{self, ForkJoin},
    memory::Memory,
};

/// A value for each state of the current layer, in the order of the keys.
pub(super) trait Values {
    /// Whether the values give a count. Which engine finishes a count cannot show in the answer, so the work that is
    /// reported may then depend on the threads.
    fn is_count(&self) -> bool {
        false
    }

    /// The counts, if they are kept for each weight up to a limit. Moves past the limit can then be left out.
    fn counts_by_weight(&self) -> Option<&Table> {
        None
    }

    fn words_per_state(&self) -> usize {
        1
    }

    /// Replaces the values of the old states with those of the new ones.
    fn gather(&mut self, inflow: &Inflow) -> Flow;

    /// Sets the values aside, and starts again from that of the empty state.
    fn branch(&mut self, memory: &Memory) -> Flow;

    /// Ends a branch. The edges are from the states that were set aside, and their moves are the branch's states.
    fn join(&mut self, inflow: &Inflow) -> Flow;
}

/// For a sweep that only asks whether there is a solution.
impl Values for () {
    fn words_per_state(&self) -> usize {
        0
    }

    fn gather(&mut self, _: &Inflow) -> Flow {
        Ok(())
    }

    fn branch(&mut self, _: &Memory) -> Flow {
        Ok(())
    }

    fn join(&mut self, _: &Inflow) -> Flow {
        Ok(())
    }
}

/// The new states in one range of keys.
pub(super) struct Bucket<'a> {
    pub states: usize,
    /// A run of edges into each state.
    pub edges: &'a [Edge],
}

/// How the old states lead to the new ones.
pub(super) struct Inflow<'a> {
    pub buckets: Vec<Bucket<'a>>,
    /// The weight of each move.
    pub weights: &'a [usize],
    pub workers: &'a ForkJoin,
    pub memory: &'a Memory<'a>,
}

impl Inflow<'_> {
    /// Gives `values` room for `stride` elements per new state, and has `write` fill each bucket's part from its edges.
    pub fn fill<T: Clone + Default + Send>(
        &self,
        values: &mut Vec<T>,
        stride: usize,
        write: impl Fn(&mut [T], &[Edge]) -> Flow + Sync,
    ) -> Flow {
        let lengths = self.buckets.iter().map(|bucket| bucket.states * stride);
        self.memory.resize(values, lengths.clone().sum(), T::default())?;
        let parts = fork_join::cut(values, lengths).zip(&self.buckets);
        self.workers.each(parts, |(part, bucket)| write(part, bucket.edges))
    }
}
