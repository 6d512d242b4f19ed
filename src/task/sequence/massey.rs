//! The shortest recurrence of some terms modulo a prime, one term at a time.
//!
//! Source: Massey, "Shift-register synthesis and BCH decoding", 1969, section 3.

use num_bigint::BigInt;
use num_integer::Integer;

use crate::base::primes::Prime;

pub(super) struct Massey {
    prime: u64,
    residues: Vec<u64>,
    /// The denominator of the generating function, with a coefficient for each power up to the recurrence's length.
    denominator: Vec<u64>,
    /// The denominator from before the length last grew, divided by the discrepancy that it then had.
    earlier: Vec<u64>,
    /// The terms that have come since then.
    shift: usize,
}

impl Massey {
    pub fn new(Prime(prime): Prime) -> Self {
        Self { prime, residues: Vec::new(), denominator: vec![1], earlier: vec![1], shift: 0 }
    }

    pub fn length(&self) -> usize {
        self.denominator.len() - 1
    }

    /// The recurrence's coefficients. They are as many as its length, so the last may be 0.
    pub fn signature(&self) -> impl Iterator<Item = u64> {
        self.denominator[1..].iter().map(|coefficient| (self.prime - coefficient) % self.prime)
    }

    pub fn push(&mut self, term: &BigInt) {
        let prime = self.prime;
        let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(prime)) as u64;
        let residue = term.mod_floor(&prime.into()).try_into().expect("it is below the prime");
        self.residues.push(residue);
        self.shift += 1;

        // By how much the recurrence misses the new term.
        let pairs = self.denominator.iter().zip(self.residues.iter().rev());
        let discrepancy = pairs.fold(0, |sum, (&a, &b)| (sum + times(a, b)) % prime);
        if discrepancy == 0 {
            return;
        }

        // The earlier recurrence missed a term by 1, and none before it. A multiple of it cancels the discrepancy.
        let mut mended = self.denominator.clone();
        mended.resize(mended.len().max(self.shift + self.earlier.len()), 0);
        for (coefficient, &other) in mended[self.shift..].iter_mut().zip(&self.earlier) {
            *coefficient = (*coefficient + prime - times(discrepancy, other)) % prime;
        }
        let old = std::mem::replace(&mut self.denominator, mended);
        if old.len() < self.denominator.len() {
            let inverse = (discrepancy as i64).extended_gcd(&(prime as i64)).x;
            let inverse = inverse.rem_euclid(prime as i64) as u64;
            self.earlier = old.into_iter().map(|coefficient| times(coefficient, inverse)).collect();
            self.shift = 0;
        }
    }
}
