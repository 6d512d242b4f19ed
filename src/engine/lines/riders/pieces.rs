//! Places pieces so that each of some lines holds one, which is all that domination then asks.

use std::mem;

use super::grid::{Grid, LineSet, Site};
use crate::{
    base::budget::Flow,
    engine::{
        search::{
            cpu::{Isa, Level},
            meter::Work,
            tickets::Worker,
        },
        tuning,
    },
    model::{Choice, Solution, Symmetry},
};

/// Nodes are reported in batches of this size.
const NODES_PER_REPORT: usize = 1 << 11;

pub(super) struct Placer<'a, 'w, S: Level> {
    pub isa: Isa<S>,
    pub grid: &'a Grid<'a>,
    pub worker: &'a mut Worker<'w>,
    pub most_pieces: u32,
    /// Each placement stands for its images under these.
    pub symmetries: Vec<Symmetry>,
    /// The nodes of all three searches since the last report.
    pub effort: usize,
    /// The sites that each open node may use, end to end.
    candidates: Vec<(LineSet, Choice)>,
    pieces: Vec<Choice>,
}

impl<'a, 'w, S: Level> Placer<'a, 'w, S> {
    pub fn new(isa: Isa<S>, grid: &'a Grid<'a>, worker: &'a mut Worker<'w>) -> Self {
        Self {
            isa,
            grid,
            worker,
            most_pieces: grid.most_pieces(),
            symmetries: Vec::new(),
            effort: 0,
            candidates: Vec::new(),
            pieces: grid.placed.clone(),
        }
    }

    #[inline(always)]
    pub fn count_node(&mut self) -> Flow {
        self.effort += 1;
        if self.effort < NODES_PER_REPORT { Ok(()) } else { self.report(0.0) }
    }

    /// Reports the nodes so far, and that a further fraction of the whole search is `finished`.
    #[cold]
    pub fn report(&mut self, finished: f64) -> Flow {
        let nodes = mem::take(&mut self.effort);
        *self.worker.stats.nodes.get_or_insert(0) += nodes as u64;
        self.worker.signal.check()?;
        self.worker.advance(finished);
        self.worker.spend(Work { seconds: tuning::SECONDS_PER_NODE * nodes as f64, finished })
    }

    /// Sets the sites that pieces may take, and returns their lines.
    #[inline(always)]
    pub fn set_candidates<'s>(&mut self, sites: impl Iterator<Item = &'s Site>) -> LineSet {
        self.candidates.clear();
        self.candidates.extend(sites.map(|site| (site.lines, site.choice)));
        self.effort += 2;
        self.candidates.iter().fold(LineSet::default(), |all, &(lines, _)| all | lines)
    }

    /// Finds every placement that has a piece on each `needed` line, and no new one on a `barred` line.
    #[inline(always)]
    pub fn place(&mut self, needed: LineSet, barred: LineSet) -> Flow {
        self.extend(0, needed & !self.grid.occupied, barred)
    }

    /// [`place`](Self::place), with the candidates `from` a position on.
    fn extend(&mut self, from: usize, needed: LineSet, mut barred: LineSet) -> Flow {
        self.isa.run(
            #[inline(always)]
            || {
                self.count_node()?;
                let pieces_left = self.most_pieces - self.pieces.len() as u32;
                for (barred, needed) in barred.words.iter_mut().zip(needed.words) {
                    match needed.count_ones() {
                        lines if lines > pieces_left => return Ok(()),
                        // Every piece must then take one of these lines.
                        lines if lines == pieces_left => *barred |= !needed,
                        _ => {}
                    }
                }
                if needed.is_empty() && self.grid.case.size.contains(self.pieces.len() as u64) {
                    self.found()?;
                }

                // This node's candidates go after its parent's. Note the lines that they meet once, and twice or more.
                let start = self.candidates.len();
                let mut once = LineSet::default();
                let mut twice = LineSet::default();
                for at in from..start {
                    let candidate @ (lines, _) = self.candidates[at];
                    if (lines & barred).is_empty() {
                        twice = twice | once & lines;
                        once = once | lines;
                        self.candidates.push(candidate);
                    }
                }

                let reachable = (self.pieces.len() + self.candidates.len() - start) as u64;
                if (needed & !once).is_empty() && reachable >= self.grid.case.size.least {
                    // Branch on a needed line, if possible one with a single candidate. With none, any piece will do.
                    let scarce =
                        [needed & !twice, needed].into_iter().find(|lines| !lines.is_empty());
                    self.branch(start, needed, scarce.map_or(!LineSet::default(), first_of))?;
                }
                self.candidates.truncate(start);
                Ok(())
            },
        )
    }

    /// Tries each candidate on some `lines` as the first of those that holds a piece.
    #[inline(always)]
    fn branch(&mut self, start: usize, needed: LineSet, lines: LineSet) -> Flow {
        let mut first = start;
        for at in start..self.candidates.len() {
            let (occupied, choice) = self.candidates[at];
            if !(occupied & lines).is_empty() {
                // The candidates that have been tried go before `first`, where the children do not see them.
                self.candidates.swap(first, at);
                first += 1;
                self.pieces.push(choice);
                let barred = if self.grid.is_independent { occupied } else { LineSet::default() };
                self.extend(first, needed & !occupied, barred)?;
                self.pieces.pop();
            }
        }
        Ok(())
    }

    fn found(&mut self) -> Flow {
        for &symmetry in &self.symmetries {
            self.worker.found(|| image(self.grid, symmetry, &self.pieces))?;
        }
        Ok(())
    }
}

fn image(grid: &Grid, symmetry: Symmetry, pieces: &[Choice]) -> Solution {
    pieces.iter().map(|&piece| grid.case.problem.image(symmetry, piece)).collect()
}

/// The first of some lines, alone.
#[inline(always)]
fn first_of(lines: LineSet) -> LineSet {
    let mut is_first = true;
    let words = lines.words.map(|word| {
        if word != 0 && mem::take(&mut is_first) { word & word.wrapping_neg() } else { 0 }
    });
    LineSet { words }
}
