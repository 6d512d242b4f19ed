//! Conflicts as decisions: each choice in turn is passed over or, unless it is ruled out, is taken
//! and rules out the later ones that it conflicts with.
//!
//! Remembering what is ruled out, rather than what was taken, merges far more states.

use itertools::Itertools;

use super::{
    order::{self, Graph, Vertex},
    plan::{BYTES_A_DECISION, Decisions, Fact, FactId, Move},
};
use crate::{
    budget::{Budget, Flow},
    index::Lists,
    model::{Case, Choice, Kind, Lowering},
};

/// The decisions, and the choices of each vertex: one, or under a symmetry an orbit.
pub(super) fn decisions(case: Case, budget: &Budget) -> Flow<(Decisions, Lists<Choice>)> {
    let model = case.lower(Lowering::Conflicts, budget)?;
    let (orbits, choices) = (model.orbits(), model.choices.len());
    budget.require_memory("the plan of the sweep", BYTES_A_DECISION * choices as u64)?;
    let (is_forced, is_refused) =
        (model.is_in_set(|it| it.least > 0), model.is_in_set(|it| it.most == 0));
    let conflicts = model.blocks.iter().find(|block| block.kind == Kind::Conflicts);
    let conflicts = &conflicts.expect("that is what the lowering is for").sets;

    let mut vertex_of = vec![Vertex::default(); choices];
    for (vertex, orbit) in (0..).map(Vertex::new).zip(orbits.iter()) {
        orbit.iter().for_each(|&id| vertex_of[id] = vertex);
    }
    let (mut graph, mut may_take) = (Graph::default(), Vec::new());
    for (vertex, orbit) in (0..).map(Vertex::new).zip(orbits.iter()) {
        budget.check()?;
        let rivals = conflicts[orbit[0]].iter().map(|&id| vertex_of[id]);
        may_take.push(!is_refused[orbit[0]] && !rivals.clone().contains(&vertex));
        graph.push(rivals.filter(|&other| other != vertex).sorted().dedup());
    }

    // By rows, by columns, and along each diagonal.
    let positions =
        orbits.iter().map(|it| case.problem.position(model.choices[it[0]])).collect_vec();
    let by_position = [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(down, right): (i64, i64)| {
        let key = |&vertex: &Vertex| down * positions[vertex].0 + right * positions[vertex].1;
        order::vertices(&graph).sorted_by_key(key).collect_vec()
    });
    let mut rated = Vec::new();
    for order in by_position.into_iter().chain(order::greedy(&graph)) {
        rated.push((order::states(&graph, &order, case.size.most, budget)?, order));
    }
    let (states, order) = rated
        .into_iter()
        .min_by(|a, b| a.0.total.total_cmp(&b.0.total))
        .expect("there are four or five");

    let ruled_out = |vertex: Vertex| FactId::new(vertex.index());
    let mut is_decided = vec![false; graph.len()];
    let decide = |vertex: Vertex| -> Flow<Vec<Move>> {
        budget.check()?;
        is_decided[vertex] = true;
        let if_free = Move { needs_lowered: vec![ruled_out(vertex)], ..Move::default() };
        let take = Move {
            raises: graph[vertex]
                .iter()
                .copied()
                .filter(|&it| !is_decided[it])
                .map(ruled_out)
                .collect(),
            choice: Some((vertex.index(), orbits[vertex].len())),
            ..if_free.clone()
        };
        // Passing it over is two moves, so that each keeps its states in order.
        let skips = [Move { needs_raised: vec![ruled_out(vertex)], ..Move::default() }, if_free];
        let may_skip = !is_forced[orbits[vertex][0]];
        Ok(skips.into_iter().filter(|_| may_skip).chain(may_take[vertex].then_some(take)).collect())
    };
    let decisions = order.into_iter().map(decide).try_collect()?;
    let choices = orbits.iter().map(|orbit| orbit.iter().map(|&id| model.choices[id])).collect();
    Ok((Decisions { facts: vec![Fact::Flag; graph.len()], decisions, states }, choices))
}
