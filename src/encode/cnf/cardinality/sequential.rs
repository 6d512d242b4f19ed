//! Sinz's sequential counter: after each literal, the count so far in unary.

use itertools::Itertools;

use super::{Clauses, Lit, fewer_than, more_than};
use crate::base::budget::Flow;

pub(super) fn sum(lits: &[Lit], cut_off: usize, out: &mut Clauses) -> Flow<Vec<Lit>> {
    let (first, rest) = lits.split_at(lits.len().min(1));
    let mut before = first.to_vec();
    for &lit in rest {
        let after = (0..cut_off.min(before.len() + 1)).map(|_| out.fresh()).collect_vec();
        for (i, &is_more) in after.iter().enumerate() {
            // The count is more than i if it was already, or if it was i and this literal is true.
            more_than(&before, i).map_or(Ok(()), |was_more| out.add(&[!was_more, is_more]))?;
            out.add_present([fewer_than(&before, i), Some(!lit), Some(is_more)])?;
            // And only then.
            out.add_present([Some(!is_more), more_than(&before, i), Some(lit)])?;
            fewer_than(&before, i).map_or(Ok(()), |was_fewer| out.add(&[!is_more, !was_fewer]))?;
        }
        before = after;
    }
    Ok(before)
}
