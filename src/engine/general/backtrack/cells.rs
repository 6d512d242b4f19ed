//! Fills the first empty cell in each way that fits, as anyone would first solve a tiling or a Sudoku.
//!
//! The cells are the matrix's items that are covered once, in order. Nothing is unlinked, and no cell is
//! preferred for having few ways left: that is what Dancing Links adds. In a packing some options fill no such cell.
//! Those come last, and each in turn is taken or left.

use crate::{
    base::{budget::Flow, index::Lists},
    encode::Matrix,
    engine::{
        Run,
        search::{
            tree::{Glimpse, Node, Tree},
            walk,
        },
        tuning::SECONDS_PER_MEMBER,
    },
    model::{Case, Solution},
    problem::cover::{Bounds, ColourId, Entry, ItemId, OptionId},
};

pub(super) fn search(case: Case, run: &mut Run) -> Flow {
    walk::for_each_matrix(case, run, |matrix, run| {
        let cover = &matrix.cover;
        let uses = cover.uses();
        let fills_cell = |entry: &Entry| cover.bounds_of(entry.item) == Bounds::ONCE;
        let extras = cover.usable_options().filter(|(_, entries)| !entries.iter().any(fills_cell));
        let extras: Vec<OptionId> = extras.map(|(option, _)| option).collect();
        let bytes_per_thread = 40 * extras.len() as u64 + 40 * cover.item_count() as u64;
        let threads =
            run.budget.threads_within("the matrix", 2 * cover.bytes(), bytes_per_thread)?;
        walk::search(run, threads, cover.option_count(), || Search {
            matrix,
            uses: &uses,
            extras: &extras,
            times_covered: vec![0; cover.item_count()],
            levels: Vec::new(),
            chosen: Vec::new(),
            fitting: Vec::new(),
        })
    })
}

/// An open node.
struct Level {
    /// How many of the items, and of the extra options, have had their turn.
    cells_passed: usize,
    extras_passed: usize,
    /// Where its children start in `fitting`.
    start: usize,
}

struct Search<'a> {
    matrix: &'a Matrix<'a>,
    uses: &'a Lists<(OptionId, Option<ColourId>)>,
    /// The options that fill no cell.
    extras: &'a [OptionId],
    /// How often each item is covered.
    times_covered: Vec<u32>,
    levels: Vec<Level>,
    /// The children of the open nodes, end to end. `None` leaves an extra option out.
    fitting: Vec<Option<OptionId>>,
    chosen: Vec<Option<OptionId>>,
}

impl Search<'_> {
    fn first_empty_cell(&self) -> Option<ItemId> {
        let cover = &self.matrix.cover;
        let after = self.levels.last().map_or(0, |level| level.cells_passed);
        let is_empty =
            |&item: &ItemId| cover.bounds[item] == Bounds::ONCE && self.times_covered[item] == 0;
        (after..cover.bounds.len()).map(ItemId::new).find(is_empty)
    }

    fn fits(&self, option: OptionId) -> bool {
        let cover = &self.matrix.cover;
        cover.options[option]
            .iter()
            .all(|entry| self.times_covered[entry.item] < cover.bounds_of(entry.item).most)
    }

    /// Opens a node at which every cell is filled.
    fn open_extras(&mut self) -> Node {
        let bounds = &self.matrix.cover.bounds;
        let passed = self.levels.last().map_or(0, |level| level.extras_passed);
        let Some(next) = (passed..self.extras.len()).find(|&extra| self.fits(self.extras[extra]))
        else {
            let has_enough = bounds
                .iter()
                .zip(&self.times_covered)
                .all(|(bounds, &times)| times >= bounds.least);
            return if has_enough { Node::Solution } else { Node::Dead };
        };
        self.levels.push(Level {
            cells_passed: bounds.len(),
            extras_passed: next + 1,
            start: self.fitting.len(),
        });
        self.fitting.extend([Some(self.extras[next]), None]);
        Node::Branch(2)
    }
}

impl Tree for Search<'_> {
    fn open(&mut self) -> Node {
        let Some(cell) = self.first_empty_cell() else { return self.open_extras() };
        let start = self.fitting.len();
        for &(option, _) in &self.uses[cell] {
            if self.fits(option) {
                self.fitting.push(Some(option));
            }
        }
        if self.fitting.len() == start {
            return Node::Dead;
        }
        self.levels.push(Level { cells_passed: cell.index() + 1, extras_passed: 0, start });
        Node::Branch((self.fitting.len() - start) as u32)
    }

    fn enter(&mut self, child: u32) {
        let Level { start, .. } = self.levels.last().expect("a node is open");
        let option = self.fitting[start + child as usize];
        for entry in option.iter().flat_map(|&option| &self.matrix.cover.options[option]) {
            self.times_covered[entry.item] += 1;
        }
        self.chosen.push(option);
    }

    fn leave(&mut self) {
        let option = self.chosen.pop().expect("a child was entered");
        for entry in option.iter().flat_map(|&option| &self.matrix.cover.options[option]) {
            self.times_covered[entry.item] -= 1;
        }
    }

    fn close(&mut self) {
        let Level { start, .. } = self.levels.pop().expect("a node is open");
        self.fitting.truncate(start);
    }

    fn solution(&self) -> Solution {
        self.chosen.iter().flatten().flat_map(|&option| self.matrix.choices_of(option)).collect()
    }

    fn last_moves(&self, visit: &mut dyn FnMut(usize)) {
        self.chosen.last().into_iter().flatten().for_each(|option| visit(option.index()));
    }

    fn choices_of(&self, option: usize) -> Solution {
        self.matrix.solution(&[OptionId::new(option)])
    }

    fn seconds_per_node(&self) -> f64 {
        SECONDS_PER_MEMBER * self.uses.entries().len() as f64 / self.uses.len().max(1) as f64
    }

    fn glimpse(&self) -> Glimpse {
        let options = self.matrix.cover.usable_options().map(|(option, _)| option);
        Glimpse::Links {
            best: self.first_empty_cell(),
            options: options.filter(|&option| self.fits(option)).collect(),
            shortfall: None,
        }
    }
}
