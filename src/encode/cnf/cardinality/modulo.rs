//! The modulo totalizer of Ogawa, Liu, Hasegawa, Koshimura and Fujita.
//!
//! It is the totalizer's tree, but a sum is a quotient and a remainder by about √k, each in unary.

use itertools::{Itertools, iproduct};

use super::{Clauses, Lit, fewer_than, more_than, totalizer};
use crate::base::budget::Flow;

struct Sum {
    quotient: Vec<Lit>,
    remainder: Vec<Lit>,
}

/// Makes at least `least` of `lits` true and at most `most`, which is fewer than all; or else the `escape`.
pub(super) fn between(
    lits: &[Lit],
    least: usize,
    most: Option<usize>,
    escape: Option<Lit>,
    out: &mut Clauses,
) -> Flow {
    let bound = most.unwrap_or(least);
    let modulus = (bound + 1).isqrt().max(2);
    let Sum { quotient, remainder } = sum(lits, modulus, bound / modulus + 1, out)?;

    let (high, low) = (least / modulus, least % modulus);
    if high > 0 {
        out.add_present([more_than(&quotient, high - 1), escape])?;
    }
    if low > 0 {
        out.add_present([more_than(&quotient, high), more_than(&remainder, low - 1), escape])?;
    }
    let Some((high, low)) = most.map(|most| (most / modulus, most % modulus)) else {
        return Ok(());
    };
    if let Some(too_high) = more_than(&quotient, high) {
        out.add_present([Some(!too_high), escape])?;
    }
    if let Some(too_high) = more_than(&remainder, low) {
        out.add_present([fewer_than(&quotient, high), Some(!too_high), escape])?;
    }
    Ok(())
}

/// The `cut_off` is that of the quotient.
fn sum(lits: &[Lit], modulus: usize, cut_off: usize, out: &mut Clauses) -> Flow<Sum> {
    if lits.len() <= 1 {
        return Ok(Sum { quotient: Vec::new(), remainder: lits.to_vec() });
    }
    let (left, right) = lits.split_at(lits.len() / 2);
    let (left, right) = (sum(left, modulus, cut_off, out)?, sum(right, modulus, cut_off, out)?);
    let (carry, remainder) = add_remainders(&left.remainder, &right.remainder, modulus, out)?;
    let cut_off = cut_off.min(lits.len() / modulus);
    let quotient = totalizer::add(&left.quotient, &right.quotient, cut_off, out)?;
    Ok(Sum { quotient: totalizer::add(&quotient, carry.as_slice(), cut_off, out)?, remainder })
}

/// The carry, if there can be one, and the new remainder.
fn add_remainders(
    left: &[Lit],
    right: &[Lit],
    modulus: usize,
    out: &mut Clauses,
) -> Flow<(Option<Lit>, Vec<Lit>)> {
    let most = left.len() + right.len();
    if most < modulus {
        return Ok((None, totalizer::add(left, right, most, out)?));
    }
    let (carry, rest) = (out.fresh(), (1..modulus).map(|_| out.fresh()).collect_vec());
    for (i, j) in iproduct!(0..=left.len(), 0..=right.len()) {
        // What follows if the two make at least i + j, and what if they make at most that.
        let (total, mut add) = (i + j, |given: [Option<Lit>; 2], then: [Option<Lit>; 2]| {
            out.add_present([given[0], given[1], then[0], then[1]])
        });
        let at_least = [fewer_than(left, i), fewer_than(right, j)];
        match total.checked_sub(modulus) {
            None if total == 0 => {}
            None => add(at_least, [Some(carry), Some(rest[total - 1])])?,
            Some(0) => add(at_least, [Some(carry), None])?,
            Some(over) => add(at_least, [Some(rest[over - 1]), None])?,
        }
        let at_most = [more_than(left, i), more_than(right, j)];
        match total.checked_sub(modulus) {
            None if total == modulus - 1 => add(at_most, [Some(!carry), None])?,
            None => add(at_most, [Some(!rest[total]), None])?,
            Some(over) => add(at_most, [Some(!carry), Some(!rest[over])])?,
        }
    }
    // After a carry, these are out of reach.
    rest[most - modulus + 1..].iter().try_for_each(|&lit| out.add(&[!carry, !lit]))?;
    Ok((Some(carry), rest))
}
