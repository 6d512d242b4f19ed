//! Batcher's odd-even merge sort. With the true literals first, they are their own count in unary.
//!
//! Gates that only feed outputs past the cut-off are left out, as in the cardinality networks of Asín,
//! Nieuwenhuis, Oliveras and Rodríguez-Carbonell.

use itertools::Itertools;

use super::{Clauses, Lit};
use crate::base::budget::Flow;

pub(super) fn sum(lits: &[Lit], cut_off: usize, out: &mut Clauses) -> Flow<Vec<Lit>> {
    if lits.len() <= 1 {
        return Ok(lits.to_vec());
    }
    let (left, right) = lits.split_at(lits.len() / 2);
    merge(&sum(left, cut_off, out)?, &sum(right, cut_off, out)?, cut_off, out)
}

/// The first so many `outputs` of two sorted lists together.
fn merge(left: &[Lit], right: &[Lit], outputs: usize, out: &mut Clauses) -> Flow<Vec<Lit>> {
    let [left, right] = [left, right].map(|list| &list[..list.len().min(outputs)]);
    let (mut merged, unsorted) = match (left, right) {
        ([], only) | (only, []) => return Ok(only.to_vec()),
        (&[a], &[b]) => (Vec::new(), vec![a, b]),
        _ => {
            let mut merge_from = |first: usize, outputs: usize| {
                let every_other =
                    |list: &[Lit]| list[first..].iter().step_by(2).copied().collect_vec();
                merge(&every_other(left), &every_other(right), outputs, out)
            };
            let (evens, odds) = (merge_from(0, outputs / 2 + 1)?, merge_from(1, outputs / 2)?);
            // Taken by turns they are in order, except within each pair after the first literal.
            (vec![evens[0]], odds.into_iter().interleave(evens[1..].iter().copied()).collect())
        }
    };
    for pair in unsorted.chunks(2) {
        if merged.len() < outputs {
            merged.push(out.any_of(pair)?);
        }
        if let (&[a, b], true) = (pair, merged.len() < outputs) {
            merged.push(!out.any_of(&[!a, !b])?);
        }
    }
    Ok(merged)
}
