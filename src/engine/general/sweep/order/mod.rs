//! The order of a sweep's decisions, which matters more than anything else: a bad one can cost a million times as much.
//!
//! A few orders are made, each in time near linear, and the one with the fewest estimated states wins. Those in
//! `plane` follow a direction. Those in `greedy` need only the graph of what has to do with what, and so does `tree`,
//! which has branches. The directions are the same for a board and its transpose, and the other orders break their
//! ties by the best direction, so the two cost the same.

mod elimination;
mod greedy;
pub(super) mod independent;
pub(super) mod plane;
pub(super) mod tree;

use std::borrow::Cow;

use itertools::Itertools;

use self::plane::{Direction, Place};
use super::states::StateEstimate;
use crate::base::{
    budget::{Budget, Flow},
    index::{Lists, index_type},
    limits,
};

/// A sweep looks for better orders than the rows and the columns if those have this many states at each step.
const STATES_TO_SEEK_ORDERS: f64 = 30.0;
/// An order with no direction must have fewer states by this factor.
const GAIN_TO_LEAVE_A_DIRECTION: f64 = 1.3;

index_type! {
    /// Something to decide: a square, an orbit of squares, an option or an item.
    pub(super) struct Vertex
}

/// For each vertex its neighbours, in order.
pub(super) type Graph = Lists<Vertex>;

pub(super) fn vertices(count: usize) -> impl DoubleEndedIterator<Item = Vertex> + Clone {
    (0..count).map(Vertex::new)
}

/// For each vertex, its position in an order that has them all.
pub(super) fn positions(order: &[Vertex]) -> Vec<u32> {
    let mut positions = vec![0; order.len()];
    for (position, &vertex) in (0..).zip(order) {
        positions[vertex] = position;
    }
    positions
}

/// What is to be put in order.
pub(super) trait Subjects {
    /// Where each one lies, seen in a direction. `None` if they lie in no plane.
    fn places(&self, direction: Direction) -> Option<Vec<Place>>;

    /// The orders that the problem comes in. If it lies in no plane, there is one at least.
    fn as_given(&self) -> Vec<Vec<Vertex>>;

    /// Which ones have to do with each other. `None` if that is too many pairs.
    fn graph(&self, budget: &Budget) -> Flow<Option<Cow<'_, Graph>>>;

    fn estimate(&self, order: &[Vertex], budget: &Budget) -> Flow<StateEstimate>;

    /// The same for an order that follows a direction.
    fn estimate_along(&self, order: &[Vertex], budget: &Budget) -> Flow<StateEstimate> {
        self.estimate(order, budget)
    }

    /// How far off the estimates can be. An order must beat the rows and the columns by this factor.
    fn doubt(&self) -> f64;
}

/// An order with no branches.
pub(super) struct Line {
    pub order: Vec<Vertex>,
    /// Where each of those lies across the order's direction, if it has one.
    pub across: Option<Vec<i64>>,
    pub states: StateEstimate,
}

impl Line {
    pub fn new(subjects: &dyn Subjects, order: Vec<Vertex>, budget: &Budget) -> Flow<Self> {
        Ok(Self { states: subjects.estimate(&order, budget)?, order, across: None })
    }

    /// The best of the orders that are worth a look.
    pub fn best(subjects: &dyn Subjects, budget: &Budget) -> Flow<Self> {
        let mut contest = Contest { best: None, cost: f64::INFINITY };
        for direction in Direction::STRAIGHT {
            contest.enter(Self::along(subjects, direction, budget)?, 1.0);
        }
        // Layers are ranked most easily along a direction, so that has an edge.
        let doubt = if contest.best.is_some() { subjects.doubt() } else { 1.0 };
        let with_no_direction = doubt * GAIN_TO_LEAVE_A_DIRECTION;

        if contest.best.as_ref().is_none_or(Self::is_worth_improving) {
            for direction in Direction::DIAGONAL {
                contest.enter(Self::along(subjects, direction, budget)?, doubt);
            }
            for order in subjects.as_given() {
                contest.enter(Some(Self::new(subjects, order, budget)?), with_no_direction);
            }
        }
        if let Some(best) = contest.best.as_ref().filter(|best| best.is_worth_improving())
            && let Some(graph) = subjects.graph(budget)?
        {
            let ties = positions(&best.order);
            let by_layers = greedy::breadth_first(&graph, &ties, budget)?;
            let from_one_end = greedy::least_growth(&graph, &positions(&by_layers), budget)?;
            for order in [greedy::least_growth(&graph, &ties, budget)?, from_one_end, by_layers] {
                contest.enter(Some(Self::new(subjects, order, budget)?), with_no_direction);
            }
        }
        Ok(contest.best.expect("the problem comes in some order"))
    }

    fn along(subjects: &dyn Subjects, direction: Direction, budget: &Budget) -> Flow<Option<Self>> {
        let Some(places) = subjects.places(direction) else { return Ok(None) };
        let order = vertices(places.len()).sorted_by_key(|&vertex| places[vertex]).collect_vec();
        let across = Some(order.iter().map(|&vertex| places[vertex].across).collect());
        Ok(Some(Self { states: subjects.estimate_along(&order, budget)?, across, order }))
    }

    /// Whether the sweep would take longer than a search for another order.
    pub fn is_worth_improving(&self) -> bool {
        self.states.total > STATES_TO_SEEK_ORDERS * self.order.len() as f64
    }
}

/// The best line so far, and its states times its handicap.
struct Contest {
    best: Option<Line>,
    cost: f64,
}

impl Contest {
    fn enter(&mut self, line: Option<Line>, handicap: f64) {
        if let Some(line) = line.filter(|line| handicap * line.states.total < self.cost) {
            self.cost = handicap * line.states.total;
            self.best = Some(line);
        }
    }
}

/// The graph on a number of `vertices` in which the members of each clique are neighbours. A very large clique ties
/// together what is otherwise far apart, and would take quadratic time, so it is left out. `None` if the others are
/// still too many pairs.
pub(super) fn graph_of_cliques(
    vertices: usize,
    cliques: &Lists<Vertex>,
    budget: &Budget,
) -> Flow<Option<Graph>> {
    const LARGEST_CLIQUE: usize = 64;
    const BYTES_PER_PAIR: u64 = 16;
    let small = || cliques.iter().enumerate().filter(|(_, clique)| clique.len() <= LARGEST_CLIQUE);
    let pairs: u64 = small().map(|(_, clique)| clique.len().pow(2) as u64).sum();
    if pairs > limits::ENTRIES.most || BYTES_PER_PAIR * pairs > budget.memory {
        return Ok(None);
    }

    let cliques_of = Lists::grouped(vertices, || {
        small()
            .flat_map(|(number, clique)| clique.iter().map(move |member| (member.index(), number)))
    });
    let mut graph = Graph::default();
    for (vertex, numbers) in cliques_of.iter().enumerate() {
        budget.check()?;
        let members = numbers.iter().flat_map(|&number| cliques.get(number)).copied();
        graph.push(members.filter(|other| other.index() != vertex).sorted_unstable().dedup());
    }
    Ok(Some(graph))
}
