//! Maximum matching in a bipartite graph by Hopcroft and Karp's method, and König's vertex cover.
//!
//! A matching and a cover of the same size prove each other optimal: every matched edge needs a
//! vertex of its own in any cover.

use crate::base::{
    budget::{Budget, Stop},
    index::{Lists, index_type},
};

index_type! {
    /// A vertex on the left side.
    pub(crate) struct Left
}
index_type! {
    /// A vertex on the right side.
    pub(crate) struct Right
}

/// The layer of a left vertex that no alternating path reaches.
const UNREACHED: u32 = u32::MAX;

/// A matching, and the alternating paths that could enlarge it.
pub(crate) struct Matching<'a> {
    neighbours: &'a Lists<Right>,
    of_left: Vec<Option<Right>>,
    of_right: Vec<Option<Left>>,
    /// How many matched edges lie between an unmatched left vertex and each left vertex.
    layer: Vec<u32>,
}

impl<'a> Matching<'a> {
    /// Matches as many edges as possible.
    pub fn maximum(
        neighbours: &'a Lists<Right>,
        right_vertices: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut matching = Self {
            neighbours,
            of_left: vec![None; neighbours.len()],
            of_right: vec![None; right_vertices],
            layer: Vec::new(),
        };
        matching.match_greedily(budget)?;
        while matching.build_layers(budget)? {
            matching.augment_along_layers(budget)?;
        }
        Ok(matching)
    }

    pub fn partner(&self, left: Left) -> Option<Right> {
        self.of_left[left]
    }

    /// Whether `left` is in the cover. An edge whose left end is not has its right end there.
    pub fn covers_left(&self, left: Left) -> bool {
        self.layer[left] == UNREACHED
    }

    /// A start that leaves few phases: vertices with few neighbours are served first, on both
    /// sides.
    fn match_greedily(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut degrees = vec![0u32; self.of_right.len()];
        budget.watch(self.neighbours.entries().iter()).for_each(|&right| degrees[right] += 1);
        let mut lefts = self.unmatched();
        lefts.sort_by_key(|&left| self.neighbours[left].len());
        for left in budget.watch(lefts.into_iter()) {
            let free =
                self.neighbours[left].iter().filter(|&&right| self.of_right[right].is_none());
            if let Some(&right) = free.min_by_key(|&&right| degrees[right]) {
                (self.of_left[left], self.of_right[right]) = (Some(right), Some(left));
            }
        }
        budget.check()
    }

    fn unmatched(&self) -> Vec<Left> {
        (0..self.of_left.len()).map(Left::new).filter(|&it| self.of_left[it].is_none()).collect()
    }

    /// Searches breadth first from the unmatched left vertices, and says whether it met an
    /// unmatched right one. Going on past the shortest paths saves many phases on sparse graphs.
    fn build_layers(&mut self, budget: &Budget) -> Result<bool, Stop> {
        self.layer.clear();
        self.layer.resize(self.of_left.len(), UNREACHED);
        let mut queue = self.unmatched();
        queue.iter().for_each(|&left| self.layer[left] = 0);
        let (mut can_grow, mut head) = (false, 0);
        while let Some(&left) = queue.get(head) {
            budget.check()?;
            head += 1;
            for &right in &self.neighbours[left] {
                match self.of_right[right] {
                    None => can_grow = true,
                    Some(next) if self.layer[next] == UNREACHED => {
                        self.layer[next] = self.layer[left] + 1;
                        queue.push(next);
                    }
                    Some(_) => {}
                }
            }
        }
        Ok(can_grow)
    }

    /// Searches depth first down the layers, trying each edge once, and flips every path found.
    fn augment_along_layers(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut tried = vec![0u32; self.of_left.len()];
        let mut path = Vec::new();
        for start in self.unmatched() {
            path.push(start);
            while let Some(&left) = path.last() {
                budget.check()?;
                let Some(&right) = self.neighbours[left].get(tried[left] as usize) else {
                    path.pop();
                    continue;
                };
                tried[left] += 1;
                match self.of_right[right] {
                    Some(next) if self.layer[next] == self.layer[left] + 1 => path.push(next),
                    Some(_) => {}
                    None => {
                        for left in path.drain(..) {
                            let right = self.neighbours[left][tried[left] as usize - 1];
                            self.of_left[left] = Some(right);
                            self.of_right[right] = Some(left);
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
