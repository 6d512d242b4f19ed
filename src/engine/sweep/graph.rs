//! Non-attacking placements as decisions: each square in turn is left empty or, unless it is ruled
//! out, takes a piece and rules out the later squares that it attacks.
//!
//! Remembering what is ruled out, rather than where the pieces are, merges far more states.

use itertools::Itertools;

use super::{
    order::{self, Graph, Vertex},
    plan::{BYTES_A_DECISION, Decisions, Fact, FactId, Move},
};
use crate::{
    budget::{Budget, Flow},
    case::BoardCase,
    index::Lists,
    limits,
    problem::{Cell, Square},
};

/// The decisions, and the squares that each choice fills: one, or under a symmetry an orbit.
pub(super) fn decisions(case: BoardCase, budget: &Budget) -> Flow<(Decisions, Lists<Square>)> {
    let (problem, board) = (case.problem, case.problem.board());
    limits::FORMULATED_AREA.check("the board of a sweep", board.area())?;
    budget.require_memory("the plan of the sweep", BYTES_A_DECISION * board.site_count())?;
    let is_first = |&site: &Square| case.symmetry.orbit(board, site).all(|other| site <= other);
    let orbits: Lists<Square> =
        board.sites().filter(is_first).map(|site| case.symmetry.orbit(board, site)).collect();
    let mut vertex_of = vec![Vertex::default(); board.area() as usize];
    for (vertex, orbit) in (0..).map(Vertex::new).zip(orbits.iter()) {
        orbit.iter().for_each(|&square| vertex_of[board.index(square)] = vertex);
    }

    let (mut graph, mut attacks_itself) = (Graph::default(), Vec::new());
    for (vertex, orbit) in (0..).map(Vertex::new).zip(orbits.iter()) {
        budget.check()?;
        let attacked = problem
            .attacks(orbit[0])
            .map(|square| vertex_of[board.index(square)])
            .sorted()
            .dedup()
            .collect_vec();
        attacks_itself.push(attacked.contains(&vertex));
        graph.push(attacked.into_iter().filter(|&other| other != vertex));
        limits::ENTRIES.check("the table of attacks", graph.entries().len() as u64)?;
    }
    budget.require_memory("the table of attacks", 12 * graph.entries().len() as u64)?;

    // By rows, by columns, and along each diagonal.
    let by_position = [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(down, right): (i64, i64)| {
        let key = |&vertex: &Vertex| {
            down * i64::from(orbits[vertex][0].row) + right * i64::from(orbits[vertex][0].column)
        };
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
        // Leaving the square empty is two moves, so that each keeps its states in order.
        let skips = [Move { needs_raised: vec![ruled_out(vertex)], ..Move::default() }, if_free];
        let may_skip = board.cell(orbits[vertex][0]) != Cell::Placed;
        Ok(skips
            .into_iter()
            .filter(|_| may_skip)
            .chain((!attacks_itself[vertex]).then_some(take))
            .collect())
    };
    let decisions = order.into_iter().map(decide).try_collect()?;
    Ok((Decisions { facts: vec![Fact::Flag; graph.len()], decisions, states }, orbits))
}
