//! The representatives of a count by symmetry as one tree, so that threads and forecasts see them together.

use super::{
    orbits::{Representative, Split},
    search::Search,
};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Division,
        search::{
            probe, split,
            tickets::Worker,
            tree::{Node, Profile, Tree},
        },
        tuning::SECONDS_PER_NODE,
    },
    model::Solution,
};

/// The root has a child for each representative.
pub(super) struct Forest<'a> {
    search: Search<'a>,
    representatives: &'a [Representative],
    /// The representative that the cursor is in, unless it is at the root.
    current: Option<&'a Representative>,
}

impl<'a> Forest<'a> {
    pub fn new(search: Search<'a>, representatives: &'a [Representative]) -> Self {
        Self { search, representatives, current: None }
    }
}

/// Goes on cutting the representatives of a split, the largest first, until there are enough leaves for their time.
pub(super) fn divide(
    mut search: Search,
    split: Split,
    leaves_for: &dyn Fn(f64) -> usize,
    budget: &Budget,
) -> Flow<Division> {
    const WALKS: usize = 16;
    let Split { representatives, mut division } = split;
    let mut random = fastrand::Rng::with_seed(0);
    let mut starts = Vec::new();
    let mut nodes = 0.0;
    for (child, Representative { taken, live, node, .. }) in (0..).zip(&representatives) {
        let mut size = 0.0;
        for _ in 0..WALKS {
            search.start_at(taken, live);
            size += probe::walk(&mut search, 1.0, &mut random, budget)?.nodes / WALKS as f64;
        }
        nodes += size;
        starts.push(split::Leaf::new(*node, vec![child], size));
    }
    let leaves = leaves_for(SECONDS_PER_NODE * nodes);
    division.extend(&mut Forest::new(search, &representatives), starts, leaves, budget)?;
    Ok(division)
}

impl Tree for Forest<'_> {
    #[inline]
    fn open(&mut self) -> Node {
        match (self.current, self.representatives.len()) {
            (Some(_), _) => self.search.open(),
            (None, 0) => Node::Dead,
            (None, count) => Node::Branch(count as u32),
        }
    }

    #[inline]
    fn enter(&mut self, child: u32) {
        if self.current.is_some() {
            return self.search.enter(child);
        }
        let representative = self.current.insert(&self.representatives[child as usize]);
        self.search.start_at(&representative.taken, &representative.live);
    }

    #[inline]
    fn leave(&mut self) {
        if self.search.depth() == 0 { self.current = None } else { self.search.leave() }
    }

    fn close(&mut self) {
        self.search.close();
    }

    fn solution(&self) -> Solution {
        self.current.map(|_| self.search.solution()).unwrap_or_default()
    }

    /// With no node open, those are the options that the representative has taken.
    fn last_moves(&self, visit: &mut dyn FnMut(usize)) {
        self.search.last_moves(visit);
    }

    fn choices_of(&self, option: usize) -> Solution {
        self.search.choices_of(option)
    }

    fn weight(&self) -> u64 {
        self.current.map_or(1, |representative| representative.weight)
    }

    fn seconds_per_node(&self) -> f64 {
        self.search.seconds_per_node()
    }

    fn effort(&self) -> u64 {
        self.search.effort()
    }

    fn skipping_fraction(&self, children: u32) -> Option<f64> {
        self.current.and_then(|_| self.search.skipping_fraction(children))
    }

    fn count_in_bulk(&mut self, worker: &mut Worker) -> bool {
        self.current.is_some() && self.search.count_in_bulk(worker)
    }

    #[inline]
    fn shortcut(
        &mut self,
        worker: &mut Worker,
        profile: &mut Profile,
        depth: usize,
    ) -> Option<Flow> {
        self.current.and_then(|_| self.search.shortcut(worker, profile, depth))
    }
}
