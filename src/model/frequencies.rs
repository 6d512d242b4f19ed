//! In how many solutions each choice occurs.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::Choice;

/// The number of solutions, and how many of them have each choice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FrequencyTable {
    pub total: BigUint,
    /// A choice that is in no solution is left out.
    counts: BTreeMap<Choice, BigUint>,
}

impl FrequencyTable {
    pub fn add(&mut self, choice: Choice, solutions: impl Into<BigUint>) {
        let solutions = solutions.into();
        if solutions != BigUint::ZERO {
            *self.counts.entry(choice).or_default() += solutions;
        }
    }

    pub fn get(&self, choice: Choice) -> &BigUint {
        static NONE: BigUint = BigUint::ZERO;
        self.counts.get(&choice).unwrap_or(&NONE)
    }

    /// The choices that some solution has, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = (Choice, &BigUint)> {
        self.counts.iter().map(|(&choice, count)| (choice, count))
    }
}
