//! The limit superior of a(n)^(1/n), to nine exact decimals.
//!
//! It is the largest size of a root of the characteristic polynomial χ. If no term is negative, that size is itself a
//! root (Pringsheim's theorem). A number t is then above it exactly when χ(x + t) has only positive coefficients: above
//! it every root of χ(x + t) has a negative real part, and otherwise one is real and not negative. So bisection finds it.

use std::fmt;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};

use super::Recurrence;

const UNITS_PER_ONE: u32 = 1_000_000_000;

/// In units of 10⁻⁹, rounded down.
pub(crate) struct Growth(BigInt);

impl Growth {
    /// The growth, if it is above 1.
    pub fn of(recurrence: &Recurrence) -> Option<Self> {
        // By descending powers, the denominator is χ. This one has the same roots in units.
        let mut scale = BigInt::one();
        let mut scaled = recurrence.denominator();
        for coefficient in &mut scaled {
            *coefficient *= &scale;
            scale *= UNITS_PER_ONE;
        }

        let mut low = BigInt::from(UNITS_PER_ONE + 1);
        if is_above_roots(&low, &scaled) {
            return None;
        }
        let mut high = &low * 2;
        while !is_above_roots(&high, &scaled) {
            low = high;
            high = &low * 2;
        }
        while &low + 1 < high {
            let middle = (&low + &high) / 2;
            if is_above_roots(&middle, &scaled) { high = middle } else { low = middle }
        }
        Some(Self(low))
    }
}

/// Each pass of Horner's rule gives one coefficient of the shifted polynomial, from the constant one up.
fn is_above_roots(number: &BigInt, polynomial: &[BigInt]) -> bool {
    let mut rest = polynomial.to_vec();
    while !rest.is_empty() {
        for at in 1..rest.len() {
            let carried = &rest[at - 1] * number;
            rest[at] += carried;
        }
        if !rest.pop().is_some_and(|coefficient| coefficient.is_positive()) {
            return false;
        }
    }
    true
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, decimals) = self.0.div_rem(&UNITS_PER_ONE.into());
        write!(f, "{whole}.{decimals:09}")
    }
}
