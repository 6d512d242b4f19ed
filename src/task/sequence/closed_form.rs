//! A sequence as a polynomial in n, or as one for each residue of n.
//!
//! It has such a form exactly when the denominator of its generating function is a product of cyclotomic polynomials.
//! The least common multiple of their indices is the *period*, and the degree is below their highest multiplicity.
//!
//! Source: Stanley, "Enumerative Combinatorics", volume 1, section 4.4.

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;

use super::{Recurrence, polynomial};
use crate::base::limits;

pub(crate) struct ClosedForm {
    /// It holds from this n on.
    pub from: u64,
    /// One for each residue of n modulo their number.
    pub polynomials: Vec<Fraction>,
}

/// A polynomial with whole coefficients, by ascending powers, over a positive number. It is in lowest terms.
pub(crate) struct Fraction {
    pub numerator: Vec<BigInt>,
    pub denominator: BigInt,
}

impl ClosedForm {
    /// That of a recurrence whose first term is for n = `first`, if it has one and its period is within the limit.
    pub fn of(recurrence: &Recurrence, first: u64) -> Option<Self> {
        let (period, multiplicity) = period_and_multiplicity(recurrence.denominator())?;
        let exceptions = recurrence.length() - recurrence.signature.len();
        let from = first + exceptions as u64;
        let terms = recurrence.terms().skip(exceptions).take(period * multiplicity).collect_vec();

        let of_class = |skipped: usize| {
            let values = terms.iter().skip(skipped).step_by(period).cloned().collect();
            interpolate(from + skipped as u64, period, values)
        };
        let mut polynomials = (0..period).map(of_class).collect_vec();
        polynomials.rotate_right((from % period as u64) as usize);
        Some(Self { from, polynomials })
    }
}

/// Divides each cyclotomic polynomial out as often as it goes. `None` if that leaves something.
fn period_and_multiplicity(mut rest: Vec<BigInt>) -> Option<(usize, usize)> {
    let most_period = limits::PERIOD as usize;
    let mut period = 1;
    let mut most_times = 0;
    let mut cyclotomics: Vec<Vec<BigInt>> = Vec::new();
    while rest.len() > 1 {
        let index = cyclotomics.len() + 1;
        if index > most_period {
            return None;
        }
        // Those of all the divisors of j multiply to 1 - xʲ.
        let mut cyclotomic = vec![BigInt::ZERO; index + 1];
        cyclotomic[0] = BigInt::one();
        cyclotomic[index] = -BigInt::one();
        for divisor in (1..index).rev().filter(|&divisor| index.is_multiple_of(divisor)) {
            cyclotomic = polynomial::quotient(&cyclotomic, &cyclotomics[divisor - 1])?;
        }

        let mut times = 0;
        while let Some(quotient) = polynomial::quotient(&rest, &cyclotomic) {
            rest = quotient;
            times += 1;
            period = period.lcm(&index);
        }
        if period > most_period {
            return None;
        }
        most_times = most_times.max(times);
        cyclotomics.push(cyclotomic);
    }
    Some((period, most_times))
}

/// The polynomial that has these `values` at `start`, a `step` later, and so on, by Newton's forward differences.
fn interpolate(start: u64, step: usize, mut values: Vec<BigInt>) -> Fraction {
    // Each place ends up with the first difference of its own order.
    for order in 1..values.len() {
        for at in (order..values.len()).rev() {
            values[at] = &values[at] - &values[at - 1];
        }
    }

    // From the innermost bracket of d₀ + (n - n₀)/step·(d₁ + (n - n₁)/(2·step)·(d₂ + …)) outwards.
    let mut numerator = values.pop().into_iter().collect_vec();
    let mut denominator = BigInt::one();
    for (order, difference) in values.iter().enumerate().rev() {
        let node = BigInt::from(start) + order * step;
        numerator = polynomial::product(&numerator, &[-node, BigInt::one()]);
        denominator *= (order + 1) * step;
        numerator[0] += difference * &denominator;
    }

    let common = numerator.iter().fold(denominator.clone(), |common, other| common.gcd(other));
    let numerator = numerator.into_iter().map(|coefficient| coefficient / &common).collect();
    Fraction { numerator: polynomial::trimmed(numerator), denominator: denominator / common }
}
