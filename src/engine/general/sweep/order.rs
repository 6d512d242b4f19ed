//! Orders of a graph's vertices, and how many states a sweep in each would have.
//!
//! The order matters more than anything else: a bad one can cost hundreds of times as much.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::states::States;
use crate::base::{
    budget::{Budget, Flow},
    index::{Lists, index_type},
};

index_type! {
    /// Something to decide: a square, an orbit of squares, or an item.
    pub(super) struct Vertex
}

/// For each vertex its neighbours, in order.
pub(super) type Graph = Lists<Vertex>;

/// The greedy order takes quadratic time.
const MOST_FOR_GREEDY: usize = 3000;

/// Real frontiers have at most about this share of the bits that the bounds allow.
const TIGHTNESS: f64 = 0.8;
/// Hardly any has less than this share.
const LEAST_TIGHTNESS: f64 = 0.45;

pub(super) fn vertices(graph: &Graph) -> impl Iterator<Item = Vertex> + use<> {
    (0..graph.len()).map(Vertex::new)
}

/// Each next vertex adds the fewest to the frontier, and among equals has most decided neighbours.
pub(super) fn greedy(graph: &Graph) -> Option<Vec<Vertex>> {
    if graph.len() > MOST_FOR_GREEDY {
        return None;
    }
    // How many of a vertex and its neighbours are neither decided nor on the frontier.
    let mut unseen = graph.iter().map(|neighbours| neighbours.len() + 1).collect_vec();
    let (mut is_seen, mut decided_neighbours) = (vec![false; graph.len()], vec![0i32; graph.len()]);
    let (mut left, mut order) = (vertices(graph).collect_vec(), Vec::new());
    while let Some(at) =
        left.iter().position_min_by_key(|&&it| (unseen[it], -decided_neighbours[it]))
    {
        let vertex = left.remove(at);
        order.push(vertex);
        graph[vertex].iter().for_each(|&neighbour| decided_neighbours[neighbour] += 1);
        for &met in graph[vertex].iter().chain([&vertex]) {
            if !std::mem::replace(&mut is_seen[met], true) {
                graph[met].iter().chain([&met]).for_each(|&near| unseen[near] -= 1);
            }
        }
    }
    Some(order)
}

/// Estimates the states of a sweep for independent sets of at most `most` vertices. At each cut
/// it takes the smallest of three bounds.
pub(super) fn states(graph: &Graph, order: &[Vertex], most: u64, budget: &Budget) -> Flow<States> {
    let mut ahead = Neighbourhoods::new(graph.len());
    let mut behind = Cliques::new(graph);
    let (mut is_decided, mut states) = (vec![false; graph.len()], States::default());
    for &vertex in order {
        budget.check()?;
        is_decided[vertex] = true;
        ahead.decide(vertex, graph[vertex].iter().copied().filter(|&it| !is_decided[it]));
        behind.decide(vertex);
        let few_pieces = (1..=most.min(behind.members as u64 / 2))
            .map(|taken| ((behind.members as f64 + 2.0 - taken as f64) / taken as f64).log2());
        let few_pieces = if most < 16 && 2 * most <= behind.members as u64 {
            few_pieces.sum()
        } else {
            f64::INFINITY
        };
        let bits = (ahead.sharers.len() as f64).min(behind.bits).min(few_pieces);
        states.add_cut(TIGHTNESS * bits, LEAST_TIGHTNESS * bits);
    }
    Ok(states)
}

/// Undecided vertices with the same decided neighbours are always ruled out together, so each
/// distinct neighbourhood is worth at most one bit. They are told apart by a hash.
struct Neighbourhoods {
    hashes: Vec<u64>,
    /// How many undecided vertices have each hash but 0.
    sharers: FxHashMap<u64, u32>,
    random: fastrand::Rng,
}

impl Neighbourhoods {
    fn new(vertices: usize) -> Self {
        Self {
            hashes: vec![0; vertices],
            sharers: FxHashMap::default(),
            random: fastrand::Rng::with_seed(0),
        }
    }

    fn decide(&mut self, vertex: Vertex, undecided_neighbours: impl Iterator<Item = Vertex>) {
        self.change(vertex, 0);
        let own = self.random.u64(..);
        undecided_neighbours
            .for_each(|neighbour| self.change(neighbour, self.hashes[neighbour] ^ own));
    }

    fn change(&mut self, vertex: Vertex, hash: u64) {
        let old = std::mem::replace(&mut self.hashes[vertex], hash);
        match self.sharers.get_mut(&old) {
            Some(sharers @ 2..) => *sharers -= 1,
            _ => drop(self.sharers.remove(&old)),
        }
        if hash != 0 {
            *self.sharers.entry(hash).or_default() += 1;
        }
    }
}

/// The decided vertices that have undecided neighbours, gathered greedily into cliques. A clique
/// of m has only m + 1 fillings.
struct Cliques<'a> {
    graph: &'a Graph,
    undecided_neighbours: Vec<usize>,
    clique_of: Vec<Option<usize>>,
    sizes: Vec<usize>,
    members: usize,
    bits: f64,
}

impl<'a> Cliques<'a> {
    fn new(graph: &'a Graph) -> Self {
        let (undecided_neighbours, clique_of) =
            (graph.iter().map(<[_]>::len).collect(), vec![None; graph.len()]);
        Self { graph, undecided_neighbours, clique_of, sizes: Vec::new(), members: 0, bits: 0.0 }
    }

    fn decide(&mut self, vertex: Vertex) {
        for &neighbour in &self.graph[vertex] {
            self.undecided_neighbours[neighbour] -= 1;
            if let Some(clique) =
                self.clique_of[neighbour].take_if(|_| self.undecided_neighbours[neighbour] == 0)
            {
                self.resize(clique, self.sizes[clique] - 1);
            }
        }
        if self.undecided_neighbours[vertex] > 0 {
            let adjacent = self.graph[vertex]
                .iter()
                .filter_map(|&neighbour| self.clique_of[neighbour])
                .sorted();
            let joined = adjacent
                .dedup_with_count()
                .filter(|&(count, clique)| count == self.sizes[clique])
                .max();
            let clique = joined.map_or(self.sizes.len(), |(_, clique)| clique);
            self.sizes.resize(self.sizes.len().max(clique + 1), 0);
            self.clique_of[vertex] = Some(clique);
            self.resize(clique, self.sizes[clique] + 1);
        }
    }

    fn resize(&mut self, clique: usize, size: usize) {
        let old = std::mem::replace(&mut self.sizes[clique], size);
        self.members = self.members + size - old;
        self.bits += ((size + 1) as f64 / (old + 1) as f64).log2();
    }
}
