//! Polynomials with whole coefficients, as lists by ascending powers.

use num_bigint::BigInt;
use num_traits::Zero;

pub(super) fn product(first: &[BigInt], second: &[BigInt]) -> Vec<BigInt> {
    let mut product = vec![BigInt::ZERO; (first.len() + second.len()).saturating_sub(1)];
    for (power, factor) in first.iter().enumerate() {
        product[power..].iter_mut().zip(second).for_each(|(sum, other)| *sum += factor * other);
    }
    product
}

/// The quotient, if there is no remainder. The `divisor` must start with 1.
pub(super) fn quotient(dividend: &[BigInt], divisor: &[BigInt]) -> Option<Vec<BigInt>> {
    let length = (dividend.len() + 1).checked_sub(divisor.len())?;
    let mut rest = dividend.to_vec();
    for power in 0..length {
        let (done, later) = rest.split_at_mut(power + 1);
        for (coefficient, other) in later.iter_mut().zip(&divisor[1..]) {
            *coefficient -= &done[power] * other;
        }
    }
    rest.split_off(length).iter().all(Zero::is_zero).then_some(rest)
}

/// Without the zeros at its end.
pub(super) fn trimmed(mut polynomial: Vec<BigInt>) -> Vec<BigInt> {
    while polynomial.pop_if(|coefficient| coefficient.is_zero()).is_some() {}
    polynomial
}
