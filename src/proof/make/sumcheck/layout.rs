//! Gives the facts of a claim their places in a key.
//!
//! A fact has a place only from the first step that changes it to the last. Before, it is 0.
//! After, the states in which it is not accepted are dropped, and the others forget it.

use itertools::{Itertools, iproduct};

use crate::{
    base::{
        budget::{Budget, Flow},
        error::{Error, Result},
        limits,
    },
    proof::check::sumcheck::{Change, Claim, Fact, FactId, Step, System},
};

/// The longest key, in words.
pub(super) const MOST_WORDS: usize = 16;
/// Roughly what a step, or a change of a fact, takes in the plan and in the proof's text.
const BYTES_AN_ENTRY: u64 = 200;

/// The values of the facts that a state remembers. The first word is the most significant.
pub(super) type Key<const W: usize> = [u64; W];

/// Some bits within one word of a key.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
}

impl Place {
    #[inline(always)]
    pub fn mask(self) -> u64 {
        ((1 << self.bits) - 1) << self.shift
    }

    #[inline(always)]
    pub fn read<const W: usize>(self, key: &Key<W>) -> usize {
        ((key[self.word] & self.mask()) >> self.shift) as usize
    }
}

pub(super) struct Layout {
    pub facts: Vec<Fact>,
    /// From the first to the last, and without their changes of the `counter`.
    pub steps: Vec<Step>,
    /// A fact that every step adds its size to. It has no place: each state has a number for each
    /// of its values instead, which is far quicker than so many more states.
    pub counter: Option<Fact>,
    pub places: Vec<Place>,
    /// For each fact, the first and the last step that change it.
    spans: Vec<Option<[usize; 2]>>,
    pub words: usize,
    /// Whether some fact is never accepted, so that there is no solution.
    pub is_void: bool,
}

impl Layout {
    pub fn new(system: &System, claim: &Claim, budget: &Budget) -> Flow<Self> {
        let (mut steps, mut entries) = (Vec::new(), 0);
        let facts = system.derive(claim, |_, step| {
            budget.check()?;
            entries += 1 + step.changes.len() as u64;
            limits::PROOF_VALUES.check("the sum-check", entries)?;
            budget.require_memory("the sum-check", BYTES_AN_ENTRY * entries)?;
            steps.push(step);
            Ok(())
        })?;
        steps.reverse();

        let mut spans = vec![None; facts.len()];
        for (at, step) in steps.iter().enumerate() {
            step.changes.iter().for_each(|&(id, _)| spans[id].get_or_insert([at; 2])[1] = at);
        }
        let is_void = (facts.iter().zip(&spans)).any(|(fact, span)| {
            !(0..span.map_or(1, |_| fact.values)).rev().any(|it| fact.accepts(it))
        });

        let counts_size = |id, step: &Step| step.changes.contains(&(id, Change::Add(step.size)));
        let counter = (steps.first().into_iter().flat_map(|step| &step.changes))
            .map(|&(id, _)| id)
            .filter(|&id| facts[id].values > 2 && steps.iter().all(|it| counts_size(id, it)))
            .min_by_key(|&id| facts[id].values);
        steps.iter_mut().for_each(|step| step.changes.retain(|&(id, _)| Some(id) != counter));

        let (counter, places) = (counter.map(|id| facts[id]), vec![Place::default(); facts.len()]);
        let mut layout = Self { facts, steps, counter, places, spans, words: 1, is_void };
        layout.place_facts()?;
        Ok(layout)
    }

    /// The facts that no step before this one changes.
    pub fn new_at(&self, step: usize) -> impl Iterator<Item = FactId> {
        self.ends_at(step, 0)
    }

    /// The facts that no step after this one changes.
    pub fn forgotten_at(&self, step: usize) -> impl Iterator<Item = FactId> {
        self.ends_at(step, 1)
    }

    fn ends_at(&self, step: usize, end: usize) -> impl Iterator<Item = FactId> {
        let changed = self.steps[step].changes.iter().map(|&(id, _)| id);
        changed.filter(move |&id| self.spans[id].is_some_and(|span| span[end] == step))
    }

    /// How many numbers each state has.
    pub fn terms(&self) -> usize {
        self.counter.map_or(1, |counter| counter.values)
    }

    fn place_facts(&mut self) -> Result<()> {
        let too_wide = || {
            let most = 64 * MOST_WORDS;
            Error::Limit(format!(
                "the sum-check is too wide: its states are past the limit of {most} bits"
            ))
        };
        let mut taken = [0u64; MOST_WORDS];
        for step in 0..self.steps.len() {
            for id in self.new_at(step).collect_vec() {
                let bits = self.facts[id].values.next_power_of_two().ilog2().max(1);
                let place = iproduct!(0..MOST_WORDS, 0..=64 - bits)
                    .map(|(word, shift)| Place { word, shift, bits })
                    .find(|place| taken[place.word] & place.mask() == 0)
                    .ok_or_else(too_wide)?;
                taken[place.word] |= place.mask();
                (self.places[id], self.words) = (place, self.words.max(place.word + 1));
            }
            for place in self.forgotten_at(step).map(|id| self.places[id]) {
                taken[place.word] &= !place.mask();
            }
        }
        Ok(())
    }
}
