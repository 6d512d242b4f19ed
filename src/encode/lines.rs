//! The lines of a board in one direction: the runs of squares between walls and edges.

use crate::{
    budget::{Budget, Flow},
    index::index_type,
    problem::{Board, Cell, Square, Step, Topology},
};

index_type! {
    /// A line. Lines are numbered in the reading order of their first sites.
    pub(crate) struct LineId
}

/// A partition of the sites: two are on one line exactly when a ride joins them.
pub(crate) struct Lines<'a> {
    board: &'a Board,
    of_square: Vec<LineId>,
    count: usize,
}

const NO_LINE: LineId = LineId(u32::MAX);

impl<'a> Lines<'a> {
    /// `step` leads forwards. The board's area has been checked against a limit.
    pub fn new(board: &'a Board, step: Step, budget: &Budget) -> Flow<Self> {
        let mut lines = Self { board, of_square: vec![NO_LINE; board.area() as usize], count: 0 };
        match board.topology() {
            Topology::Plane => lines.scan(step, budget),
            _ => lines.walk(step, budget),
        }
        Ok(budget.check().map(|()| lines)?)
    }

    /// On a plane the square one step back has been seen already, so one pass in memory order
    /// does. Holes hand their line on, and walls do not.
    fn scan(&mut self, step: Step, budget: &Budget) {
        let board = self.board;
        budget.watch(board.squares()).for_each(|square| {
            let cell = board.cell(square);
            let behind = board.step(square, -step).filter(|_| cell != Cell::Wall);
            let line = behind.map_or(NO_LINE, |behind| self.of(behind));
            let starts_line = line == NO_LINE && cell.is_site();
            self.of_square[board.index(square)] = if starts_line { self.start() } else { line };
        });
    }

    fn walk(&mut self, step: Step, budget: &Budget) {
        let board = self.board;
        for site in budget.watch(board.sites()) {
            if self.of(site) == NO_LINE {
                let line = self.start();
                for square in board.ride(site, step).chain(board.ride(site, -step)).chain([site]) {
                    self.of_square[board.index(square)] = line;
                }
            }
        }
    }

    fn start(&mut self) -> LineId {
        self.count += 1;
        LineId::new(self.count - 1)
    }

    /// The line through a site.
    #[inline]
    pub fn of(&self, site: Square) -> LineId {
        self.of_square[self.board.index(site)]
    }

    /// How many lines have a site.
    pub fn count(&self) -> usize {
        self.count
    }
}
