//! Bailleux and Boufkhad's totalizer: a tree that adds literals up in unary.
//!
//! Each sum is defined in both directions, so the inputs determine every auxiliary variable.
//! Sums are cut off just past the bound k, which leaves about 2nk clauses.

use itertools::Itertools;

use super::{Clauses, Lit};
use crate::budget::Flow;

/// Makes from `least` to `most` of `lits` true, where `least <= most <= lits.len()`, or else
/// the `escape`.
pub(super) fn between(
    lits: &[Lit],
    least: usize,
    most: usize,
    escape: Option<Lit>,
    out: &mut Clauses,
) -> Flow {
    let n = lits.len();
    let cut_off = |least, most| if most < n { most + 1 } else { least };
    if cut_off(n - most, n - least) < cut_off(least, most) {
        // The false literals are fewer, and so cheaper to count.
        return between(
            &lits.iter().map(|&lit| !lit).collect_vec(),
            n - most,
            n - least,
            escape,
            out,
        );
    }
    let more_than = sum(lits, cut_off(least, most), out)?;
    if least > 0 {
        out.add(&[&[more_than[least - 1]], escape.as_slice()].concat())?;
    }
    if most < n {
        out.add(&[&[!more_than[most]], escape.as_slice()].concat())?;
    }
    Ok(())
}

/// Up to `cut_off` literals, of which number i says that more than i of `lits` are true.
fn sum(lits: &[Lit], cut_off: usize, out: &mut Clauses) -> Flow<Vec<Lit>> {
    if lits.len() <= 1 {
        return Ok(lits.to_vec());
    }
    let (left, right) = lits.split_at(lits.len() / 2);
    let (left, right) = (sum(left, cut_off, out)?, sum(right, cut_off, out)?);
    let total = (0..lits.len().min(cut_off)).map(|_| out.fresh()).collect_vec();
    // `None` stands for a literal that is false, and so drops out of its clause.
    let fewer_than = |sum: &[Lit], count: usize| count.checked_sub(1).map(|at| !sum[at]);
    let more_than = |sum: &[Lit], count: usize| sum.get(count).copied();
    let mut clause = Vec::new();
    let mut add = |lits: [Option<Lit>; 3]| {
        clause.clear();
        clause.extend(lits.into_iter().flatten());
        out.add(&clause)
    };
    for i in 0..=left.len() {
        for j in (0..=right.len()).take_while(|j| i + j <= total.len()) {
            if i + j > 0 {
                add([fewer_than(&left, i), fewer_than(&right, j), Some(total[i + j - 1])])?;
            }
            if i + j < total.len() {
                add([more_than(&left, i), more_than(&right, j), Some(!total[i + j])])?;
            }
        }
    }
    Ok(total)
}
