//! What several forms of graph have in common.

use crate::{
    base::{
        error::{Result, quoted},
        limits,
        text::{self, Line},
    },
    format::Reading,
    problem::graph::Graph,
};

pub(super) const NO_WEIGHTS: &str = "a graph has no weights here";
pub(super) const NO_DIRECTION: &str =
    "this is a directed graph, but two vertices attack each other or neither does";

/// A `word` of this line, as a vertex from 0.
pub(super) fn read_vertex(line: Line, word: &str, vertices: u64) -> Result<u32> {
    let vertex = text::number(word).filter(|vertex| (1..=vertices).contains(vertex));
    let fault = || format!("{} is no vertex; they are numbered from 1 to {vertices}", quoted(word));
    vertex.map(|vertex| vertex as u32 - 1).ok_or_else(|| line.error(word, fault()))
}

/// Refuses the numbers of vertices and of edges that a header promises, if they are past a limit.
pub(super) fn require_room(header: Line, vertices: u64, edges: u64) -> Result<()> {
    let subject = format!("the graph on line {}", header.number);
    limits::VERTICES.check(&subject, vertices)?;
    limits::EDGES.check(&subject, edges)?;
    limits::require_memory("reading this graph", 32 * edges + 12 * vertices)
}

/// The graph of some `edges`, each of which a file has `times` times as a rule.
pub(super) fn graph_of(
    vertices: u64,
    edges: Vec<(u32, u32)>,
    times: u64,
) -> Result<Reading<Graph>> {
    let listed = edges.len() as u64;
    let loops = edges.iter().filter(|(a, b)| a == b).count() as u64;
    let graph = Graph::new(vertices as u32, edges)?;
    let repeats = listed - loops - times * graph.edge_count() as u64;
    Ok(left_out(Reading::of(graph), loops, repeats))
}

/// Adds the notes on a number of `loops` and of `repeats`.
pub(super) fn left_out(reading: Reading<Graph>, loops: u64, repeats: u64) -> Reading<Graph> {
    let loops = (loops > 0).then(|| format!("left out each edge from a vertex to itself: {loops}"));
    let repeats = (repeats > 0).then(|| format!("left out each repeat of an edge: {repeats}"));
    reading.skipping(loops).noting(repeats)
}

/// The position of the first of some `edges` whose reverse is not among them.
pub(super) fn first_arc(edges: &[(u32, u32)]) -> Option<usize> {
    let mut sorted = edges.to_vec();
    sorted.sort_unstable();
    edges.iter().position(|&(from, to)| sorted.binary_search(&(to, from)).is_err())
}
