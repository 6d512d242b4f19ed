//! The counts of a list's states, flat in one array.

use num_bigint::BigUint;

use crate::base::{budget::Flow, memory::Memory};

/// For each state a polynomial, with a term for each weight from 0. Each term has the same number of 64-bit limbs.
#[derive(Clone)]
pub struct Table {
    pub terms: usize,
    /// The terms stop here however heavy the moves are. It is 1 if weights are not told apart.
    pub most_terms: usize,
    pub limbs: usize,
    pub words: Vec<u64>,
}

impl Table {
    /// The empty state, which has one partial solution of no weight.
    pub fn start(most_terms: usize) -> Self {
        Self { terms: 1, most_terms, limbs: 1, words: vec![1] }
    }

    /// The words per state.
    pub fn stride(&self) -> usize {
        self.terms * self.limbs
    }

    pub fn get(&self, state: usize, weight: usize) -> BigUint {
        let mut terms = self.terms_of(state);
        terms.nth(weight).map_or(BigUint::ZERO, number)
    }

    /// The limbs of one term.
    pub fn term(&self, state: usize, weight: usize) -> &[u64] {
        &self.words[(state * self.terms + weight) * self.limbs..][..self.limbs]
    }

    pub fn term_mut(&mut self, state: usize, weight: usize) -> &mut [u64] {
        &mut self.words[(state * self.terms + weight) * self.limbs..][..self.limbs]
    }

    fn terms_of(&self, state: usize) -> impl Iterator<Item = &[u64]> {
        self.words[state * self.stride()..][..self.stride()].chunks(self.limbs)
    }

    /// Each state's polynomial as one number, in which a term has more `limbs`. The product of two such numbers is that
    /// of the polynomials, which is known as Kronecker's substitution.
    pub fn packed(&self, limbs: usize) -> Vec<BigUint> {
        let mut padded = vec![0; self.stride_when_packed(limbs)];
        let pack = |state: &[u64]| {
            for (padded, term) in padded.chunks_mut(limbs).zip(state.chunks(self.limbs)) {
                padded[..self.limbs].copy_from_slice(term);
            }
            number(&padded)
        };
        self.words.chunks(self.stride()).map(pack).collect()
    }

    fn stride_when_packed(&self, limbs: usize) -> usize {
        (self.terms - 1) * limbs + self.limbs
    }

    pub fn bytes_when_packed(&self, limbs: usize) -> usize {
        self.words.len() / self.stride()
            * (2 * size_of::<BigUint>() + 8 * self.stride_when_packed(limbs))
    }

    /// Whether some partial solution of a state is light enough to make a move of this weight.
    #[inline(always)]
    pub fn has_room(&self, state: usize, weight: usize) -> bool {
        let light_enough = self.most_terms.saturating_sub(weight).min(self.terms) * self.limbs;
        self.words[state * self.stride()..][..light_enough].iter().rev().any(|&limb| limb != 0)
    }

    /// Changes the room for each state, by way of a `spare` array. Whatever does not fit must be 0.
    pub fn reshape(
        &mut self,
        terms: usize,
        limbs: usize,
        spare: &mut Vec<u64>,
        memory: &Memory,
    ) -> Flow {
        let states = self.words.len() / self.stride();
        memory.renew(spare, states * terms * limbs)?;
        spare.resize(states * terms * limbs, 0);
        let common = limbs.min(self.limbs);
        for (state, new) in spare.chunks_mut(terms * limbs).enumerate() {
            for (new, old) in new.chunks_mut(limbs).zip(self.terms_of(state)) {
                new[..common].copy_from_slice(&old[..common]);
            }
        }
        std::mem::swap(&mut self.words, spare);
        self.terms = terms;
        self.limbs = limbs;
        Ok(())
    }

    /// The terms and the limbs that are not 0 in every state.
    pub fn shape_in_use(&self) -> (usize, usize) {
        let mut terms = 1;
        let mut limbs = 1;
        for state in self.words.chunks(self.stride()) {
            for (weight, term) in state.chunks(self.limbs).enumerate() {
                if let Some(top) = term.iter().rposition(|&limb| limb != 0) {
                    terms = terms.max(weight + 1);
                    limbs = limbs.max(top + 1);
                }
            }
        }
        (terms, limbs)
    }
}

/// The number with these limbs, the lowest first.
pub fn number(limbs: &[u64]) -> BigUint {
    let halves: Vec<[u32; 2]> =
        limbs.iter().map(|&limb| [limb as u32, (limb >> 32) as u32]).collect();
    BigUint::from_slice(halves.as_flattened())
}
