//! Covers the attacks of leapers with cliques, each of which holds at most one piece.

use itertools::Itertools;

use super::geometry::SiteId;
use crate::{
    budget::{Budget, Flow},
    index::Lists,
};

/// Cliques that between them contain every edge of a graph, whose lists of `neighbours` are
/// sorted. Each edge not yet covered grows greedily; for kings that gives the 2 by 2 blocks.
pub(super) fn covering_cliques(neighbours: &Lists<SiteId>, budget: &Budget) -> Flow<Lists<SiteId>> {
    let place = |from: SiteId, to: SiteId| neighbours[from].binary_search(&to).ok();
    let mut covered = neighbours.iter().map(|list| vec![false; list.len()]).collect_vec();
    let mut cliques = Lists::default();
    for first in (0..neighbours.len()).map(SiteId::new) {
        budget.check()?;
        for (at, &second) in neighbours[first].iter().enumerate() {
            if covered[first][at] {
                continue;
            }
            let mut clique = vec![first, second];
            for &other in &neighbours[first] {
                if clique.iter().all(|&member| place(member, other).is_some()) {
                    clique.push(other);
                }
            }
            for (&from, &to) in clique.iter().cartesian_product(&clique) {
                if let Some(at) = place(from, to) {
                    covered[from][at] = true;
                }
            }
            cliques.push(clique.into_iter().sorted());
        }
    }
    Ok(cliques)
}
