//! Checks the rounds of a proof, one for each step, from the last step to the first.
//!
//! Give each value of each fact a *weight*, and let V(t, w) be the sum, over all ways to make the
//! first t steps, of the product of the weights of the values that they leave. With weight 1 on
//! the accepted values and 0 on the others, V after the last step is the count.
//!
//! Taking a step is the same as skipping it with other weights, so V(t, w) is V(t - 1, w) plus
//! V(t - 1, taken). A round gives the polynomial q(s) = V(t - 1, w + s (taken - w)). If q(0) + q(1)
//! is the claimed sum, q at a random s becomes the claim about one step fewer. A false claim stays
//! false unless s is one of the few points at which the false polynomial meets the true one.

use std::{iter::Zip, ops::RangeFrom, str::Lines};

use itertools::Itertools;
use num_bigint::BigUint;

use super::{
    Claim, Fact, ROUNDS, Sizes, Step, Sumcheck, System, Transcript, statement::number, wrong,
};
use crate::base::{
    budget::{Budget, Flow},
    error::{Error, Result, quoted},
};

/// The digits of the largest value.
const LONGEST_VALUE: usize = 38;

pub(super) struct Checker<'a> {
    lines: Zip<RangeFrom<usize>, Lines<'a>>,
    /// The number of the line that was read last.
    line: usize,
    transcript: Transcript,
    budget: &'a Budget,
}

/// The claim that V is `sum` at these weights.
struct Pending {
    sum: BigUint,
    /// For each fact. They are left empty while no step has changed the fact.
    weights: Vec<Vec<BigUint>>,
    /// Each piece or option multiplies a solution's weight by this.
    size_weight: BigUint,
}

impl<'a> Checker<'a> {
    pub fn new(proof: &'a Sumcheck, budget: &'a Budget) -> Self {
        let transcript = Transcript::new(&proof.statement);
        Self { lines: (1..).zip(proof.rounds.lines()), line: 0, transcript, budget }
    }

    pub fn check(&mut self, system: &System, claim: &Claim) -> Flow {
        let (prime, sizes) = (self.transcript.prime.clone(), claim.sizes()?);
        let size_weight =
            if sizes == Sizes::All { 1u8.into() } else { self.transcript.table_point.clone() };
        let table = (claim.counts()?.into_iter().rev())
            .fold(BigUint::ZERO, |sum, count| (sum * &size_weight + count) % &prime);
        let sum = table * size_weight.modpow(&sizes.first().into(), &prime) % &prime;

        let mut pending = Pending { sum, weights: Vec::new(), size_weight };
        let facts = system.derive(claim, |facts, step| {
            self.budget.check()?;
            Ok(self.round(facts, &step, &mut pending)?)
        })?;

        // Before the first step there is one way to be, in which every fact is 0.
        pending.weights.resize(facts.len(), Vec::new());
        let weights = facts.iter().zip(pending.weights).map(|(fact, weights)| {
            weights.into_iter().next().unwrap_or_else(|| fact.accepts(0).into())
        });
        if weights.fold(BigUint::from(1u8), |product, it| product * it % &prime) == pending.sum {
            return Ok(());
        }
        Err(match self.line {
            0 => wrong("counts", "a problem with no steps has another count"),
            _ => self.rejected("the last claim is not the weight of the empty solution"),
        }
        .into())
    }

    /// Requires that every line has been used.
    pub fn finish(mut self) -> Result<()> {
        self.next_line().map_or(Ok(()), |_| Err(self.rejected("there is no step for this round")))
    }

    fn round(&mut self, facts: &[Fact], step: &Step, pending: &mut Pending) -> Result<()> {
        // The polynomial has at most the degree of one factor for each fact that is changed.
        let values = self.read_values(step.changes.len() + 1)?;
        let prime = &self.transcript.prime.clone();
        let skipped = if step.is_forced { &BigUint::ZERO } else { &values[0] };
        let taken = &values[1] * pending.size_weight.modpow(&step.size.into(), prime);
        if (skipped + taken) % prime != pending.sum {
            return Err(self.rejected("skipping and taking the step do not add up to the claim"));
        }
        let point = self.transcript.challenge(&values);
        pending.sum = interpolate(&values, &point, prime);
        pending.weights.resize(facts.len(), Vec::new());
        for &(id, change) in &step.changes {
            let (fact, weights) = (facts[id.index()], &mut pending.weights[id]);
            if weights.is_empty() {
                weights.extend((0..fact.values).map(|value| fact.accepts(value).into()));
            }
            let moved = |(value, weight): (usize, &BigUint)| {
                let taken = fact.after(change, value).map_or(&BigUint::ZERO, |it| &weights[it]);
                (weight + &point * (taken + prime - weight)) % prime
            };
            *weights = weights.iter().enumerate().map(moved).collect();
        }
        Ok(())
    }

    fn next_line(&mut self) -> Option<&'a str> {
        let (number, line) = self.lines.find(|(_, line)| !line.trim_ascii().is_empty())?;
        self.line = number;
        Some(line)
    }

    fn read_values(&mut self, count: usize) -> Result<Vec<BigUint>> {
        let line = self.next_line().ok_or_else(|| self.rejected("the file ends too early"))?;
        let found = line.split_ascii_whitespace().count();
        if found != count {
            return Err(self.rejected(&format!("the step takes {count} values, not {found}")));
        }
        let value = |word: &str| {
            let value = (word.len() <= LONGEST_VALUE).then(|| number(word)).flatten();
            value.filter(|value| *value < self.transcript.prime).ok_or_else(|| {
                self.rejected(&format!("{} is not a plain number below the prime", quoted(word)))
            })
        };
        line.split_ascii_whitespace().map(value).try_collect()
    }

    fn rejected(&self, why: &str) -> Error {
        Error::Rejected(format!("{ROUNDS}, line {}: {why}", self.line.max(1)))
    }
}

/// The value at `point` of the polynomial that has these `values` at 0, 1, 2 and so on.
///
/// In Lagrange's formula, value i of degree d has the factor (-1)^(d - i) C(d, i) / d!, and
/// `point` - j for every other j. One pass builds the products over the earlier and the later j.
fn interpolate(values: &[BigUint], point: &BigUint, prime: &BigUint) -> BigUint {
    let (degree, inverse) =
        (values.len() - 1, |it: BigUint| it.modinv(prime).expect("it is not 0"));
    let (mut sum, mut earlier, mut divisor) = (BigUint::ZERO, BigUint::from(1u8), 1u8.into());
    for (at, value) in values.iter().enumerate() {
        let distance = point + prime - at;
        sum = (sum * &distance + value * &earlier) % prime;
        earlier = earlier * distance * (prime - (degree - at)) * inverse((at + 1).into()) % prime;
        if at > 0 {
            divisor = divisor * (prime - at) % prime;
        }
    }
    sum * inverse(divisor) % prime
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interpolation_recovers_a_polynomial_at_any_point() {
        let prime = BigUint::from(1009u32);
        for (degree, point) in itertools::iproduct!(1..8, [0u32, 1, 5, 700]) {
            let polynomial = |x: u32| (BigUint::from(x + 3).pow(degree) + 11u8) % &prime;
            let values = (0..=degree).map(polynomial).collect_vec();
            assert_eq!(interpolate(&values, &point.into(), &prime), polynomial(point));
        }
    }
}
