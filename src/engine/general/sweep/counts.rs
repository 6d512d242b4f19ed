//! The number of partial solutions in each state, in all or for each weight.
//!
//! Numbers lie flat in one array, each with the same number of 64-bit limbs. When a sum overflows
//! they all get one limb more, and the step is done again.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use num_bigint::BigUint;

use super::{
    edge::Edge,
    values::{Inflow, Values},
};
use crate::base::{budget::Flow, memory::Memory};

/// How many edges are gathered between two looks at the clock.
const EDGES_AT_ONCE: usize = 1 << 14;

pub(super) struct Counts {
    /// How many weights are told apart, from 0. `None` if they are not.
    terms: Option<usize>,
    limbs: usize,
    current: Vec<u64>,
    next: Vec<u64>,
}

impl Counts {
    /// Counts each weight up to `most` apart, if that is given.
    pub fn new(most: Option<usize>) -> Self {
        let terms = most.map(|most| most + 1);
        let mut current = vec![0; terms.unwrap_or(1)];
        current[0] = 1;
        Self { terms, limbs: 1, current, next: Vec::new() }
    }

    fn stride(&self) -> usize {
        self.terms.unwrap_or(1) * self.limbs
    }

    /// The count of one state, for one weight. That is 0 if weights are not told apart.
    pub fn get(&self, state: usize, weight: usize) -> BigUint {
        let limbs = &self.current[state * self.stride() + weight * self.limbs..][..self.limbs];
        limbs.iter().rev().fold(BigUint::ZERO, |high, &limb| (high << 64) + limb)
    }

    /// The counts of the first state.
    pub fn into_first(self) -> Vec<BigUint> {
        (0..self.terms.unwrap_or(1)).map(|weight| self.get(0, weight)).collect()
    }

    /// A copy that is only good for reading.
    pub fn snapshot(&self) -> Self {
        Self { current: self.current.clone(), next: Vec::new(), ..*self }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.current[..])
    }

    /// Fills one shard of the new states, and says whether every sum fitted. Callers pass constants where they can.
    #[inline(always)]
    fn add_up(
        current: &[u64],
        (next, edges): (&mut [u64], &[Edge]),
        &Inflow { weights, memory, .. }: &Inflow,
        terms: Option<usize>,
        limbs: usize,
    ) -> Flow<bool> {
        let stride = terms.unwrap_or(1) * limbs;
        let (mut end, mut overflows) = (0, false);
        for edges in edges.chunks(EDGES_AT_ONCE) {
            memory.budget.check()?;
            for edge in edges {
                let shift = terms.map_or(0, |_| weights[edge.by()] * limbs);
                let source = &current[edge.from as usize * stride..][..stride - shift];
                let is_new = edge.is_first();
                end += usize::from(is_new) * stride;
                let (low, target) = next[end - stride..end].split_at_mut(shift);
                if terms.is_some() && is_new {
                    low.fill(0);
                    target.copy_from_slice(source);
                    continue;
                }
                // A single number is too short to be worth a branch: a new one is masked to 0.
                let keep = if terms.is_none() && is_new { 0 } else { !0 };
                for (sum, term) in target.chunks_exact_mut(limbs).zip(source.chunks_exact(limbs)) {
                    let mut carry = false;
                    for limb in 0..limbs {
                        (sum[limb], carry) = (sum[limb] & keep).carrying_add(term[limb], carry);
                    }
                    overflows |= carry;
                }
            }
        }
        Ok(!overflows)
    }

    fn widen(&mut self, memory: &Memory) -> Flow {
        memory.renew(&mut self.next, self.current.len() / self.limbs * (self.limbs + 1))?;
        for number in self.current.chunks(self.limbs) {
            self.next.extend(number.iter().chain(&[0]));
        }
        std::mem::swap(&mut self.current, &mut self.next);
        self.limbs += 1;
        Ok(())
    }
}

impl Values for Counts {
    const IS_COUNT: bool = true;

    fn words(&self) -> usize {
        self.stride()
    }

    #[inline(always)]
    fn has_room(&self, state: usize, weight: usize) -> bool {
        self.terms.is_none_or(|terms| {
            let light_enough = terms.saturating_sub(weight) * self.limbs;
            self.current[state * self.stride()..][..light_enough]
                .iter()
                .rev()
                .any(|&limb| limb != 0)
        })
    }

    fn gather(&mut self, inflow: &Inflow) -> Flow {
        loop {
            let (stride, old, all_fit) = (self.stride(), &self.current, AtomicBool::new(true));
            inflow.fill(&mut self.next, stride, |next, edges| {
                let shard = (next, edges);
                let fits = match (self.terms, self.limbs) {
                    (None, 1) => Self::add_up(old, shard, inflow, None, 1),
                    (None, 2) => Self::add_up(old, shard, inflow, None, 2),
                    (None, 3) => Self::add_up(old, shard, inflow, None, 3),
                    (None, 4) => Self::add_up(old, shard, inflow, None, 4),
                    (Some(terms), 1) => Self::add_up(old, shard, inflow, Some(terms), 1),
                    (Some(terms), 2) => Self::add_up(old, shard, inflow, Some(terms), 2),
                    (Some(terms), 3) => Self::add_up(old, shard, inflow, Some(terms), 3),
                    (terms, limbs) => Self::add_up(old, shard, inflow, terms, limbs),
                }?;
                all_fit.fetch_and(fits, Relaxed);
                Ok(())
            })?;
            if all_fit.into_inner() {
                std::mem::swap(&mut self.current, &mut self.next);
                return Ok(());
            }
            self.widen(inflow.memory)?;
        }
    }
}
