//! Finds the shortest recurrence with whole coefficients that some terms keep.
//!
//! Fractions would grow far longer than the answer, so the search is modulo a prime. Once it has a recurrence of length
//! L, the first 2L terms give its coefficients modulo further primes, and those give them whole. What is found is then
//! checked against every term in exact arithmetic. No shorter one can exist, since it would hold modulo the prime too.
//!
//! If whole numbers keep a recurrence for ever, the shortest has whole coefficients (Fatou's lemma), so none is missed.

use itertools::Itertools;
use num_bigint::BigInt;

use super::{Recurrence, massey::Massey, polynomial};
use crate::base::{
    budget::{Budget, Flow},
    limits,
    primes::{self, Congruence},
};

pub(crate) struct Finder {
    terms: Vec<BigInt>,
    massey: Massey,
    /// It gives all the terms.
    found: Option<Recurrence>,
    /// The length of the last recurrence whose whole coefficients were sought.
    sought: Option<usize>,
}

impl Default for Finder {
    fn default() -> Self {
        let massey = Massey::new(primes::primes().next().expect("there are primes"));
        Self { terms: Vec::new(), massey, found: None, sought: None }
    }
}

impl Finder {
    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    /// The recurrence, with the number of terms that it has predicted: those that had no part in finding it.
    pub fn found(&self) -> Option<(&Recurrence, usize)> {
        let recurrence = self.found.as_ref()?;
        Some((recurrence, self.terms.len() - 2 * recurrence.length()))
    }

    /// The recurrence, if it must hold for ever because the sequence has one of at most this `length`.
    ///
    /// What it misses each term by is then a sequence that has a recurrence of that length too, so as many zeros in a
    /// row make all the rest 0.
    pub fn proved(&self, length: usize) -> Option<&Recurrence> {
        self.found.as_ref().filter(|found| self.terms.len() >= found.length() + length)
    }

    /// No recurrence of the terms is shorter.
    pub fn least_length(&self) -> usize {
        self.massey.length()
    }

    /// Takes the next term. It fails once every recurrence of the terms would be past the limit.
    pub fn push(&mut self, term: BigInt, budget: &Budget) -> Flow {
        limits::TERMS.check("the sequence", self.terms.len() as u64 + 1)?;
        self.found.take_if(|found| found.after(self.terms.iter()) != term);
        self.massey.push(&term);
        budget.hold(self.terms.len() as u64 * (50 + term.bits() / 16))?;
        self.terms.push(term);

        let length = self.massey.length();
        limits::ORDER.check("any recurrence of these terms", length as u64)?;
        if self.terms.len() > 2 * length && self.sought.replace(length) != Some(length) {
            self.found = self.lift(length, budget)?;
        }
        Ok(())
    }

    /// The recurrence of this `length` with whole coefficients, if there is one.
    fn lift(&self, length: usize, budget: &Budget) -> Flow<Option<Recurrence>> {
        let used = &self.terms[..2 * length];
        // By Cramer's rule and Hadamard's bound, no coefficient is longer.
        let bits = length as u64 * (used.iter().map(BigInt::bits).fold(0, u64::max) + 10);
        let most_primes = (primes::needed_for(bits as f64) + 2).min(limits::PRIMES.most as usize);

        let mut known = (0..length).map(|_| Congruence::any()).collect_vec();
        let mut latest = None;
        for prime in primes::primes().take(most_primes) {
            budget.check()?;
            let mut massey = Massey::new(prime);
            used.iter().for_each(|term| massey.push(term));
            if massey.length() != length {
                continue;
            }
            let with_residue = |(known, residue): (Congruence, u64)| {
                known.and(Congruence::new(&residue.into(), prime.0))
            };
            known = known.into_iter().zip(massey.signature()).map(with_residue).collect();

            // Coefficients that a further prime leaves as they are will hardly change again.
            let signature = known.iter().map(nearest_to_zero).collect_vec();
            if latest.replace(signature.clone()).as_ref() == Some(&signature) {
                let signature = polynomial::trimmed(signature);
                let recurrence = Recurrence { signature, first_terms: used[..length].to_vec() };
                let mut pairs = budget.watch(recurrence.terms().zip(&self.terms));
                let gives_all = pairs.all(|(given, term)| given == *term);
                budget.check()?;
                return Ok(gives_all.then_some(recurrence));
            }
        }
        Ok(None)
    }
}

fn nearest_to_zero(Congruence { residue, modulus }: &Congruence) -> BigInt {
    if residue * 2u8 > *modulus { -BigInt::from(modulus - residue) } else { residue.clone().into() }
}
