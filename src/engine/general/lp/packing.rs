//! Reductions for set packing: the most variables of which no row has two. That is a maximum independent set in the
//! graph that joins the members of each row. They keep one optimum, but not all.
//!
//! One drops *unconfined* vertices (Xiao and Nagamochi, "Confining sets and avoiding bottleneck cases: A simple maximum
//! independent set algorithm in degree-3 graphs", 2013). One takes a *crown* (Nemhauser and Trotter, "Vertex packings:
//! structural properties and algorithms", 1975). The third is the *struction* (Ebenegger, Hammer and de Werra,
//! "Pseudo-Boolean functions and stability of graphs", 1984), of which the *fold* is the simplest case.
//!
//! A test that would look at more entries than its *limit* is put off, and the limit rises only once the cheaper tests
//! find nothing. By then most hubs are gone.

use std::mem;

use itertools::Itertools;

use super::{
    cliques,
    reduced::{Reduced, Reduction, Struction, allowance_for},
    shrinking::Shrinking,
};
use crate::{
    base::{
        bipartite::{Left, Matching, Right},
        budget::{Budget, Flow},
        index::Lists,
    },
    engine::{
        general::linear_program::{LinearProgram, Var},
        search::tickets::Worker,
        tuning::SECONDS_PER_REDUCED_ENTRY,
    },
};

/// The most neighbours of a struction's centre, and of one of those.
const MOST_STRUCTION_DEGREE: usize = 24;
const MOST_DEGREE_BESIDE_STRUCTION: usize = 100;
/// How many vertices a struction may add, in one round after another.
const STRUCTION_GROWTHS: [isize; 5] = [-2, -1, 0, 1, 2];
/// The mark of a member of the set that `is_unconfined` grows. Any other vertex is marked with its number of
/// neighbours in that set.
const INSIDE: u32 = u32::MAX;
/// The first limit of a test, and the factor by which that rises.
const FIRST_LIMIT: usize = 1 << 11;
const LIMIT_FACTOR: usize = 16;
/// The set that `is_unconfined` grows has at most this many members. Every vertex of a ring would walk round it in vain.
const MOST_INSIDE: usize = 64;
/// Roughly the effort of a matching.
const LOOKS_PER_MATCHED_ENTRY: usize = 10;

struct Graph<'a> {
    rules: &'a [Reduction],
    neighbours: Vec<Shrinking<Var>>,
    is_gone: Vec<bool>,
    marks: Vec<u32>,
    /// Room for the list of the vertices that have a mark.
    touched: Vec<Var>,
    /// The vertices whose neighbours have changed, as a list and as a flag on each.
    pending: Vec<Var>,
    is_pending: Vec<bool>,
    taken: Vec<Var>,
    structions: Vec<Struction>,
    /// The entries that the current test has looked at, the most that it may, and what is left for all tests.
    effort: usize,
    limit: usize,
    allowance: usize,
    /// What the current test may look at beyond the limit.
    bonus: usize,
    has_put_off: bool,
}

/// Long rows, such as a rider's lines, bound far better than the cliques that structions leave. So only
/// a linear program that has none gets structions.
pub(super) fn reduce(
    program: &LinearProgram,
    rules: &[Reduction],
    budget: &Budget,
    worker: &mut Worker,
) -> Flow<Reduced> {
    let may_change = cliques::has_only_pairs(program);
    let rules = rules.iter().copied().filter(|&rule| may_change || rule == Reduction::Unconfined);
    let count = program.variable_count();
    let mut graph = Graph {
        rules: &rules.collect_vec(),
        neighbours: cliques::graph(program, worker)?.into_iter().map(Shrinking::from).collect(),
        is_gone: vec![false; count],
        marks: vec![0; count],
        touched: Vec::new(),
        pending: Vec::new(),
        is_pending: vec![false; count],
        taken: Vec::new(),
        structions: Vec::new(),
        effort: 0,
        limit: FIRST_LIMIT,
        allowance: allowance_for(program),
        bonus: 0,
        has_put_off: false,
    };

    graph.exhaust(budget, worker)?;
    if graph.rules.contains(&Reduction::Struction) {
        for growth in STRUCTION_GROWTHS {
            let before = graph.structions.len();
            graph.exhaust_structions(growth, worker)?;
            if graph.structions.len() > before {
                graph.exhaust(budget, worker)?;
            }
        }
    }

    let Graph { neighbours, is_gone, taken, structions, .. } = graph;
    let sorted = |list: Shrinking<Var>| list.iter(&is_gone).sorted_unstable().collect();
    let neighbours = neighbours.into_iter().map(sorted).collect();
    // Each component gets its own cliques, unless it is coloured.
    let members = match may_change {
        true => cliques::edges(&neighbours).collect(),
        false => cliques::covering(program, &neighbours, worker)?,
    };
    Ok(Reduced { program: LinearProgram::packing(neighbours.len(), members), taken, structions })
}

impl Graph<'_> {
    /// Reduces until nothing changes, or the allowance is spent. No vertex is added.
    fn exhaust(&mut self, budget: &Budget, worker: &mut Worker) -> Flow {
        while self.allowance > 0 {
            self.has_put_off = false;
            let mut has_changed = false;
            for start in (0..self.neighbours.len()).map(Var::new) {
                // Once in a pass, even a hub may read its own list.
                self.bonus = 2 * self.neighbours[start].len();
                self.wake(start);
                has_changed |= self.reduce_pending(worker)?;
            }
            if has_changed || self.take_crown(budget, worker)? {
                continue;
            }
            if !self.has_put_off {
                break;
            }
            self.limit = self.limit.saturating_mul(LIMIT_FACTOR);
        }
        self.limit = FIRST_LIMIT;
        Ok(())
    }

    /// Applies the structions that add up to `growth` vertices, until there are none. What one makes easy is done at
    /// once, but further structions wait for their turn, or they would pile up in one place.
    fn exhaust_structions(&mut self, growth: isize, worker: &mut Worker) -> Flow {
        let mut has_changed = true;
        while mem::take(&mut has_changed) && self.allowance > 0 {
            for centre in (0..self.neighbours.len()).map(Var::new) {
                if !self.is_gone[centre] {
                    has_changed |= self.apply_struction(centre, growth);
                    self.end_test(worker)?;
                    self.reduce_pending(worker)?;
                }
            }
        }
        Ok(())
    }

    /// Says whether anything has changed.
    fn reduce_pending(&mut self, worker: &mut Worker) -> Flow<bool> {
        let mut has_changed = false;
        while let Some(vertex) = self.pending.pop() {
            self.is_pending[vertex] = false;
            has_changed |= !self.is_gone[vertex] && self.reduce(vertex);
            self.end_test(worker)?;
        }
        Ok(has_changed)
    }

    /// Applies the first reduction that fits a vertex, and says whether any did.
    fn reduce(&mut self, vertex: Var) -> bool {
        let degree = self.neighbours[vertex].len();
        // A growth of minus the degree allows one new vertex.
        let folds = (1..=2).contains(&degree) && self.rules.contains(&Reduction::Fold);
        if folds && self.apply_struction(vertex, -(degree as isize)) {
            return true;
        }
        if degree == 0 {
            self.taken.push(vertex);
        } else if !(self.rules.contains(&Reduction::Unconfined) && self.is_unconfined(vertex)) {
            return false;
        }
        self.drop(vertex);
        true
    }

    /// Match the vertices to copies of their neighbours. Those that an alternating path from an unmatched vertex reaches,
    /// but whose copies it does not, are a *crown*: they do not conflict, and their neighbours are all matched to them. So
    /// some largest set has them all. Says whether there were any.
    fn take_crown(&mut self, budget: &Budget, worker: &mut Worker) -> Flow<bool> {
        if !self.rules.contains(&Reduction::Crown) {
            return Ok(false);
        }
        let vertices = (0..self.neighbours.len()).map(Var::new);
        let copy_of = |other: Var| Right::new(other.index());
        let copies: Lists<Right> =
            vertices.clone().map(|vertex| self.near(vertex).map(copy_of)).collect();
        let matching = Matching::maximum(&copies, copies.len(), budget)?;
        let is_reached = |vertex: Var| !matching.covers_left(Left::new(vertex.index()));
        let is_in_crown = |&vertex: &Var| is_reached(vertex) && !self.near(vertex).any(is_reached);
        let beside = vertices.filter(is_in_crown).flat_map(|vertex| self.near(vertex));
        let beside = beside.sorted_unstable().dedup().collect_vec();

        self.effort = LOOKS_PER_MATCHED_ENTRY * (copies.entries().len() + copies.len());
        self.end_test(worker)?;
        beside.iter().for_each(|&vertex| self.drop(vertex));
        self.reduce_pending(worker)?;
        Ok(!beside.is_empty())
    }

    fn end_test(&mut self, worker: &mut Worker) -> Flow {
        let effort = mem::take(&mut self.effort);
        self.bonus = 0;
        self.allowance = self.allowance.saturating_sub(effort);
        if self.allowance == 0 {
            self.limit = FIRST_LIMIT;
        }
        worker.report_work(SECONDS_PER_REDUCED_ENTRY * (2 + effort / 4) as f64)
    }

    /// Adds some `effort` to the test, unless that is too much. The test is then put off.
    fn affords(&mut self, effort: usize) -> bool {
        let affords = self.effort + effort <= self.limit.saturating_add(self.bonus);
        self.has_put_off |= !affords;
        self.effort += if affords { effort } else { 0 };
        affords
    }

    fn near(&self, vertex: Var) -> impl Iterator<Item = Var> + Clone {
        self.neighbours[vertex].iter(&self.is_gone)
    }

    /// It looks through the shorter list.
    fn conflict(&self, a: Var, b: Var) -> bool {
        match self.neighbours[a].len() <= self.neighbours[b].len() {
            true => self.neighbours[a].contains(b),
            false => self.neighbours[b].contains(a),
        }
    }

    fn wake(&mut self, vertex: Var) {
        if !self.is_gone[vertex] && !mem::replace(&mut self.is_pending[vertex], true) {
            self.pending.push(vertex);
        }
    }

    fn drop(&mut self, vertex: Var) {
        self.is_gone[vertex] = true;
        let others = mem::take(&mut self.neighbours[vertex]).iter(&self.is_gone).collect_vec();
        for other in others {
            self.neighbours[other].shrink(&self.is_gone);
            self.wake(other);
        }
    }

    fn connect(&mut self, a: Var, b: Var) {
        self.neighbours[a].push(b);
        self.neighbours[b].push(a);
    }

    /// Suppose that every largest set has the vertices that are *inside*, which at first is this one. Take a vertex
    /// next to just one of them. If all its other neighbours are next to the inside too, the two could be swapped,
    /// so the supposition is false. If all but one are, that one must be inside as well.
    fn is_unconfined(&mut self, vertex: Var) -> bool {
        let mut touched = mem::take(&mut self.touched);
        let mut has_grown = self.put_inside(vertex, &mut touched);
        let mut inside = 1;
        let mut is_refuted = false;
        while mem::take(&mut has_grown) && !is_refuted {
            let mut at = 0;
            while let Some(&near) = touched.get(at)
                && !is_refuted
                && self.affords(1)
            {
                at += 1;
                if self.marks[near] == 1 {
                    match self.two_far_neighbours(near) {
                        [None, _] => is_refuted = true,
                        [Some(only), None] if inside < MOST_INSIDE => {
                            has_grown |= self.put_inside(only, &mut touched);
                            inside += 1;
                        }
                        [Some(_), _] => {}
                    }
                }
            }
        }
        touched.drain(..).for_each(|other| self.marks[other] = 0);
        self.touched = touched;
        is_refuted
    }

    /// Marks a new `member` and its neighbours, unless that is past the limit.
    fn put_inside(&mut self, member: Var, touched: &mut Vec<Var>) -> bool {
        if !self.affords(self.neighbours[member].len()) {
            return false;
        }
        self.marks[member] = INSIDE;
        touched.push(member);
        for other in self.neighbours[member].iter(&self.is_gone) {
            if self.marks[other] == 0 {
                touched.push(other);
            }
            self.marks[other] += 1;
        }
        true
    }

    /// The first two neighbours of a vertex that are neither inside nor next to the inside.
    fn two_far_neighbours(&mut self, vertex: Var) -> [Option<Var>; 2] {
        let looked_at = self.neighbours[vertex].iter(&self.is_gone).inspect(|_| self.effort += 1);
        let mut far = looked_at.filter(|&other| self.marks[other] == 0);
        [far.next(), far.next()]
    }

    /// A largest set has the centre, or else two or more of its neighbours. The new vertex for a pair stands for
    /// "`a` is the first of those, and `b` is another", so two can be taken together only if they have one `a`, and
    /// their `b`s allow it.
    fn apply_struction(&mut self, centre: Var, growth: isize) -> bool {
        let degree = self.neighbours[centre].len();
        let Some(most) = (degree + 1).checked_add_signed(growth) else { return false };
        if degree > MOST_STRUCTION_DEGREE {
            return false;
        }
        // The longest list need not be read to find the pairs.
        let degrees = self.near(centre).map(|other| self.neighbours[other].len());
        let longest = degrees.clone().max().unwrap_or(0);
        if !self.affords(degrees.sum::<usize>() - longest) {
            return false;
        }

        let near = self.near(centre).sorted_unstable().collect_vec();
        let apart =
            near.iter().copied().tuple_combinations().filter(|&(a, b)| !self.conflict(a, b));
        let apart = apart.map(<[Var; 2]>::from).take(most + 1).collect_vec();
        let pairs = match apart[..] {
            _ if apart.len() > most => return false,
            [] => Vec::new(),
            [only] => vec![(self.fold(only), only)],
            // Each new vertex beside a hub would be another hub.
            _ if longest > MOST_DEGREE_BESIDE_STRUCTION => return false,
            _ => self.add_vertices(apart),
        };

        for old in near.into_iter().chain([centre]) {
            if pairs.iter().all(|&(new, _)| new != old) {
                self.drop(old);
            }
        }
        pairs.iter().for_each(|&(new, _)| self.wake(new));
        self.structions.push(Struction { centre, pairs });
        true
    }

    /// The vertex for a struction's only pair is whichever of the two has more neighbours. It gets the other's too.
    fn fold(&mut self, mut pair: [Var; 2]) -> Var {
        pair.sort_by_key(|&vertex| self.neighbours[vertex].len());
        let [absorbed, kept] = pair;
        for other in self.near(absorbed).collect_vec() {
            if !self.conflict(kept, other) {
                self.connect(kept, other);
            }
        }
        kept
    }

    /// Makes a struction's vertex for each of the pairs that are `apart`.
    fn add_vertices(&mut self, apart: Vec<[Var; 2]>) -> Vec<(Var, [Var; 2])> {
        let pairs = (self.neighbours.len()..).map(Var::new).zip(apart).collect_vec();
        let neighbours_of = |at: usize| {
            let (_, [a, b]) = pairs[at];
            let rivals = pairs[..at].iter().filter(|&&(_, [c, d])| c != a || self.conflict(b, d));
            let old = self.near(a).chain(self.near(b)).sorted_unstable().dedup();
            old.chain(rivals.map(|&(rival, _)| rival)).collect_vec()
        };
        let lists = (0..pairs.len()).map(neighbours_of).collect_vec();

        for (&(new, _), list) in pairs.iter().zip(lists) {
            self.neighbours.push(Shrinking::default());
            self.is_gone.push(false);
            self.is_pending.push(false);
            self.marks.push(0);
            list.into_iter().for_each(|other| self.connect(new, other));
        }
        pairs
    }
}
