//! Hands a case to an exact-cover engine as one matrix or several.

use std::time::Instant;

use super::Run;
use crate::{
    budget::Flow,
    case::{Case, Solution},
    cover::{Cover, OptionId},
    encode::Geometry,
    stats::Stats,
};

/// Turns chosen options back into a solution of the case.
pub(super) type Decode<'a> = dyn Fn(&[OptionId]) -> Solution + Sync + 'a;

/// Calls `search` for each matrix of a case. Between them they have each solution once.
pub(super) fn for_each_matrix(
    case: Case,
    run: &mut Run,
    mut search: impl FnMut(&Cover, &Decode, &mut Run) -> Flow,
) -> Flow {
    run.budget.check()?;
    let mut measured = |cover: &Cover, decode: &Decode, since: Instant| {
        run.tally.stats.absorb(Stats {
            items: Some(cover.item_count() as u64),
            options: Some(cover.option_count() as u64),
            encoding_time: Some(since.elapsed()),
            ..Stats::default()
        });
        run.budget.check()?;
        search(cover, decode, run)
    };
    let mut since = Instant::now();
    match case {
        Case::Cover(cover) => measured(
            cover,
            &|options| Solution::Selection(options.iter().copied().collect()),
            since,
        ),
        Case::Board(case) => {
            let geometry = Geometry::new(case)?;
            for way in geometry.ways() {
                let board = geometry.cover(way);
                measured(
                    &board.cover,
                    &|options| Solution::Placement(board.placement(options)),
                    since,
                )?;
                since = Instant::now();
            }
            Ok(())
        }
    }
}
