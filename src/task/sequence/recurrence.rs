//! A linear recurrence with constant coefficients, and the sequence that it gives.

use std::collections::VecDeque;

use num_bigint::BigInt;
use num_traits::One;

use super::polynomial;

/// After its first terms, each term is c₁ times the last, plus c₂ times the one before that, and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Recurrence {
    /// Those coefficients, of which the last is not 0. Their number is the *order*.
    pub signature: Vec<BigInt>,
    /// The terms that it does not give. Their number is the *length*, which is the order or more.
    pub first_terms: Vec<BigInt>,
}

impl Recurrence {
    /// That of the polynomial which has these values at consecutive numbers, and the least degree.
    pub fn of_polynomial(values: Vec<BigInt>) -> Self {
        let difference = [BigInt::one(), -BigInt::one()];
        let raise = |power: Vec<BigInt>, _| polynomial::product(&power, &difference);
        let denominator = values.iter().fold(vec![BigInt::one()], raise);
        let signature = denominator[1..].iter().map(|coefficient| -coefficient).collect();
        Self { signature, first_terms: values }
    }

    pub fn length(&self) -> usize {
        self.first_terms.len()
    }

    /// The term that follows some `terms`, which are as many as the order or more.
    pub fn after<'t>(&self, terms: impl DoubleEndedIterator<Item = &'t BigInt>) -> BigInt {
        self.signature.iter().zip(terms.rev()).map(|(coefficient, term)| coefficient * term).sum()
    }

    /// The whole sequence, which never ends.
    pub fn terms(&self) -> impl Iterator<Item = BigInt> + Send + use<> {
        let recurrence = self.clone();
        let mut window = VecDeque::from(self.first_terms.clone());
        std::iter::from_fn(move || {
            window.push_back(recurrence.after(window.iter()));
            window.pop_front()
        })
    }

    /// That of the generating function, in which the first term goes with x⁰.
    pub fn denominator(&self) -> Vec<BigInt> {
        let negated = self.signature.iter().map(|coefficient| -coefficient);
        [BigInt::one()].into_iter().chain(negated).collect()
    }

    /// If no shorter recurrence gives the sequence, it has no factor in common with the denominator.
    pub fn numerator(&self) -> Vec<BigInt> {
        let mut product = polynomial::product(&self.first_terms, &self.denominator());
        product.truncate(self.length());
        polynomial::trimmed(product)
    }
}
