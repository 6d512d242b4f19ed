//! Covers conflicts with cliques, each of which has at most one chosen member.

use std::cmp;

use itertools::Itertools;

use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
    },
    model::ChoiceId,
};

/// Cliques that between them contain every edge of a graph, whose lists of `neighbours` are
/// sorted. Each edge not yet covered grows greedily; for kings that gives the 2 by 2 blocks.
///
/// `with_loners` adds a clique for each vertex that has no edge. With every choice in some clique, a
/// search can bound the size by the cliques that are left.
pub(crate) fn covering_cliques(
    neighbours: &Lists<ChoiceId>,
    with_loners: bool,
    budget: &Budget,
) -> Flow<Lists<ChoiceId>> {
    let place = |from: ChoiceId, to: ChoiceId| neighbours[from].binary_search(&to).ok();
    let mut covered = neighbours.iter().map(|list| vec![false; list.len()]).collect_vec();
    let mut cliques = Lists::default();
    for first in (0..neighbours.len()).map(ChoiceId::new) {
        budget.check()?;
        for (at, &second) in neighbours[first].iter().enumerate() {
            if covered[first][at] {
                continue;
            }
            // A further member is next to both ends. Looking among the fewer neighbours spares a hub
            // a pass over all of its own for each of its edges.
            let candidates =
                cmp::min_by_key(&neighbours[first], &neighbours[second], |list| list.len());
            let mut clique = vec![first, second];
            for &other in candidates {
                if clique.iter().all(|&member| place(member, other).is_some()) {
                    budget.check()?;
                    clique.push(other);
                }
            }
            for &from in &clique {
                budget.check()?;
                for at in clique.iter().filter_map(|&to| place(from, to)) {
                    covered[from][at] = true;
                }
            }
            cliques.push(clique.into_iter().sorted());
        }
    }
    let loners = neighbours.iter().positions(|list| with_loners && list.is_empty());
    loners.for_each(|loner| cliques.push([ChoiceId::new(loner)]));
    Ok(cliques)
}
