//! A maximum independent set, for a problem whose conflicts form a bipartite graph.
//!
//! A solution has at most one choice of each matched pair. König's theorem gives a vertex cover of the
//! conflicts with just one choice of each pair, and all the other choices are then a solution.

use crate::{
    base::{
        bipartite::{Left, Matching, Right},
        budget::{Budget, Flow},
        index::Lists,
    },
    model::{Choice, ChoiceId, Family, Lowering, Solution},
};

/// A largest solution, with the pairs that prove it.
pub(crate) struct Pairing {
    pub solution: Solution,
    pub forced: Solution,
    /// No two overlap, and none has a choice that is forced or that a forced one rules out.
    pub pairs: Vec<[Choice; 2]>,
}

impl Pairing {
    /// `None` if forced choices conflict. The conflicts must have two [`sides`].
    pub fn find(problem: &dyn Family, budget: &Budget) -> Flow<Option<Self>> {
        let model = problem.lower(Lowering::Conflicts, budget)?;
        let conflicts = model.conflicts();
        let is_forced = model.is_in_set(|size| size.least > 0);
        let forced = || model.ids().filter(|&id| is_forced[id]);
        let mut is_free: Vec<bool> = is_forced.iter().map(|is_forced| !is_forced).collect();
        for &rival in forced().flat_map(|id| &conflicts[id]) {
            if is_forced[rival] {
                return Ok(None);
            }
            is_free[rival] = false;
        }

        // Both sides keep the choices' own numbers, and so have vertices that are of no use.
        let is_left = sides(conflicts, budget)?.expect("the problem has two sides");
        let edges = |id: ChoiceId| {
            let rivals = if is_free[id] && is_left[id] { &conflicts[id] } else { &[] };
            rivals.iter().filter(|&&rival| is_free[rival]).map(|rival| Right::new(rival.index()))
        };
        let graph: Lists<Right> = model.ids().map(edges).collect();
        let matching = Matching::maximum(&graph, model.choices.len(), budget)?;

        let mut is_taken = is_free;
        let mut pairs = Vec::new();
        for left in model.ids().map(|id| Left::new(id.index())) {
            if let Some(right) = matching.partner(left) {
                pairs.push([model.choices[left], model.choices[right]]);
                let in_cover =
                    if matching.covers_left(left) { left.index() } else { right.index() };
                is_taken[in_cover] = false;
            }
        }
        let taken = model.ids().filter(|&id| is_taken[id] || is_forced[id]);
        let solution = taken.map(|id| model.choices[id]).collect();
        let forced = forced().map(|id| model.choices[id]).collect();
        Ok(Some(Self { solution, forced, pairs }))
    }
}

/// A two-colouring by depth-first search, or `None` if there is a cycle of odd length.
pub(super) fn sides(conflicts: &Lists<ChoiceId>, budget: &Budget) -> Flow<Option<Vec<bool>>> {
    let mut sides = vec![None; conflicts.len()];
    let mut pending = Vec::new();
    for start in (0..conflicts.len()).map(ChoiceId::new) {
        if sides[start].is_none() {
            sides[start] = Some(true);
            pending.push((start, true));
        }
        while let Some((id, side)) = pending.pop() {
            budget.check()?;
            for &rival in &conflicts[id] {
                match sides[rival].replace(!side) {
                    None => pending.push((rival, !side)),
                    Some(other) if other == side => return Ok(None),
                    Some(_) => {}
                }
            }
        }
    }
    Ok(sides.into_iter().collect())
}
