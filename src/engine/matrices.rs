//! Hands a case to an exact-cover engine as one matrix or several.

use std::time::Instant;

use super::Run;
use crate::{
    budget::Flow,
    case::{Case, Solution},
    cover::{Cover, OptionId},
    encode::{BoardCover, Geometry},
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
    let budget = run.budget;
    budget.check()?;
    let mut measured = |cover: &Cover, decode: &Decode, since: Instant| {
        run.tally.stats.absorb(Stats { encoding_time: Some(since.elapsed()), ..cover.stats() });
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
            let geometry = Geometry::new(case, budget)?;
            for way in geometry.ways() {
                let board = BoardCover::in_way(&geometry, way, budget)?;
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
