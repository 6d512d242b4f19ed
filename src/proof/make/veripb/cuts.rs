//! The lines that derive a part's cutting planes.
//!
//! A cut is half a sum of rows, rounded. To prove it, assume that it fails, and add twice that to the rows. Each
//! coefficient is then 0, or 1 on a literal that was rounded away, and no values can meet the degree.

use itertools::Itertools;

use super::{
    formula::weighted_inequality,
    log::{Id, Log},
};
use crate::{
    base::budget::Flow,
    engine::{
        linear_program::{RowId, Subprogram},
        lp::{Cutter, Tightened},
    },
};

/// Derives the cuts of a `part` that are in use, and those that they rest on. Returns the part with them as further rows.
pub(super) fn write(part: &Subprogram, cutter: Cutter, log: &mut Log) -> Flow<Subprogram> {
    let Cutter { cuts, best: Tightened { program, numbers, .. }, .. } = cutter;
    let old_rows = part.rows.len();
    let mut is_needed = vec![false; old_rows + cuts.len()];
    numbers.iter().for_each(|&number| is_needed[number] = true);
    for (at, cut) in cuts.iter().enumerate().rev() {
        if is_needed[old_rows + at] {
            cut.sources.iter().for_each(|&source| is_needed[source] = true);
        }
    }

    let mut ids: Vec<Id> = part.rows.iter().map(|row| row.index() + 1).collect();
    for (cut, &is_needed) in cuts.iter().zip(&is_needed[old_rows..]) {
        if is_needed {
            let sign = cut.row.sign();
            let counted = cut.members.iter().dedup_with_count();
            let terms =
                counted.map(|(count, &member)| (sign * count as i64, part.variables[member]));
            let negation =
                log.open(&weighted_inequality(terms, sign * i64::from(cut.row.bound())))?;
            let others = cut.sources.iter().map(|&source| ids[source]).chain([negation]);
            log.add_up(negation, &others.collect_vec())?;
            log.close()?;
        }
        ids.push(log.last_id);
    }

    let rows = numbers.iter().map(|&number| RowId::new(ids[number] - 1)).collect();
    Ok(Subprogram { program, variables: part.variables.clone(), rows })
}
