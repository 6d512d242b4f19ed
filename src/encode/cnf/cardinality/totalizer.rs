//! Bailleux and Boufkhad's totalizer: a balanced tree that adds literals up in unary.

use itertools::Itertools;

use super::{Clauses, Lit, fewer_than, more_than};
use crate::base::budget::Flow;

pub(super) fn sum(lits: &[Lit], cut_off: usize, out: &mut Clauses) -> Flow<Vec<Lit>> {
    if lits.len() <= 1 {
        return Ok(lits.to_vec());
    }
    let (left, right) = lits.split_at(lits.len() / 2);
    add(&sum(left, cut_off, out)?, &sum(right, cut_off, out)?, cut_off, out)
}

/// The sum of two numbers in unary.
pub(super) fn add(
    left: &[Lit],
    right: &[Lit],
    cut_off: usize,
    out: &mut Clauses,
) -> Flow<Vec<Lit>> {
    if left.is_empty() || right.is_empty() {
        return Ok(left.iter().chain(right).copied().take(cut_off).collect());
    }
    let total = (0..cut_off.min(left.len() + right.len())).map(|_| out.fresh()).collect_vec();
    for i in 0..=left.len() {
        for j in (0..=right.len()).take_while(|j| i + j <= total.len()) {
            if i + j > 0 {
                out.add_present([
                    fewer_than(left, i),
                    fewer_than(right, j),
                    Some(total[i + j - 1]),
                ])?;
            }
            if i + j < total.len() {
                out.add_present([more_than(left, i), more_than(right, j), Some(!total[i + j])])?;
            }
        }
    }
    Ok(total)
}
