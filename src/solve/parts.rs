//! The independent parts of a board, such as a bishop's two colours.
//!
//! No piece in one part attacks a square of another, so each is a problem of its own: its bounding
//! box, with the sites of other parts turned into holes. They are found on the problem, since in
//! the matrix a counter item joins every option.

use itertools::Itertools;

use crate::{
    budget::{Budget, Flow},
    encode::Lines,
    index::Lists,
    limits,
    problem::{Board, Cell, Placement, Problem, Square, Topology},
};

/// Splitting is skipped if the parts' boxes would take more squares than this.
const MOST_SQUARES: u64 = 4 * limits::FORMULATED_AREA.most;
/// Nor is it done if the parts, at about this much each, would pass the memory limit.
const BYTES_A_PART: u64 = 600;

pub(super) struct Part {
    pub problem: Problem,
    /// Where the part's top left square lies on the whole board.
    corner: Square,
}

impl Part {
    pub fn whole(problem: &Problem) -> Self {
        Self { problem: problem.on(problem.board().clone()), corner: Square::default() }
    }

    /// Where a square of this part lies on the whole board.
    pub fn on_whole(&self, square: Square) -> Square {
        Square::new(self.corner.row + square.row, self.corner.column + square.column)
    }

    /// The squares of a placement of this part, on the whole board.
    pub fn lift(&self, placement: &Placement) -> impl Iterator<Item = Square> {
        placement.squares().iter().map(|&square| self.on_whole(square))
    }
}

/// A bound on the number of pieces that takes no search: no line holds two.
pub(crate) fn capacity(problem: &Problem, budget: &Budget) -> Flow<u64> {
    let (board, rule) = (problem.board(), problem.rule());
    let can_count_lines = rule.forbids_attacks() && board.area() <= limits::FORMULATED_AREA.most;
    let mut rides = problem.piece().rides().iter().filter(|_| can_count_lines);
    rides.try_fold(board.site_count(), |most, &ride| {
        Ok(most.min(Lines::new(board, ride, budget)?.count() as u64))
    })
}

/// The parts of a problem, if it has more than one.
pub(super) fn split(problem: &Problem, budget: &Budget) -> Flow<Option<Vec<Part>>> {
    let board = problem.board();
    if board.area() > limits::FORMULATED_AREA.most {
        return Ok(None);
    }
    let members = components(problem, budget)?;
    if members.len() < 2 || BYTES_A_PART * members.len() as u64 > budget.memory {
        return Ok(None);
    }
    let boxes = members.iter().map(|sites| bounding_box(board, sites)).collect_vec();
    if boxes.iter().map(|(_, size)| size.area()).sum::<u64>() > MOST_SQUARES {
        return Ok(None);
    }
    let part = |(sites, (corner, size)): (&[Square], (Square, Board))| {
        let cell = |at: Square| {
            let square = Square::new(corner.row + at.row, corner.column + at.column);
            let is_foreign = board.cell(square).is_site() && sites.binary_search(&square).is_err();
            if is_foreign { Cell::Hole } else { board.cell(square) }
        };
        let own =
            Board::from_cells(size.rows(), size.columns(), size.squares().map(cell).collect());
        Some(Part { problem: problem.on(own.ok()?.with_topology(board.topology()).ok()?), corner })
    };
    let parts = budget.watch(members.iter().zip(boxes)).map(part).collect();
    Ok(budget.check().map(|()| parts)?)
}

/// The top left corner of a box round some sites, and an open board of its size.
fn bounding_box(board: &Board, sites: &[Square]) -> (Square, Board) {
    let span = |side: u32, coordinate: fn(Square) -> u32| {
        let ends = sites.iter().copied().map(coordinate).minmax().into_option();
        // Across joined edges a ride can leave any box and come back.
        ends.filter(|_| board.topology() == Topology::Plane)
            .map_or((0, side), |(low, high)| (low, high - low + 1))
    };
    let ((top, rows), (left, columns)) =
        (span(board.rows(), Square::row), span(board.columns(), Square::column));
    (Square::new(top, left), Board::new(rows, columns).expect("it is within a valid board"))
}

/// The connected components of the graph of attacks, by union and find. Each is in reading order.
pub(crate) fn components(problem: &Problem, budget: &Budget) -> Flow<Lists<Square>> {
    let (board, piece) = (problem.board(), problem.piece());
    let is_site = |&square: &Square| board.cell(square).is_site();
    // A square's parent never comes after it, so a root is the first square of its component.
    let mut parent = (0..board.area() as usize).collect_vec();
    let root = |parent: &mut [usize], square: Square| {
        let mut at = board.index(square);
        while parent[at] != at {
            parent[at] = parent[parent[at]];
            at = parent[at];
        }
        at
    };
    for from in board.sites() {
        budget.check()?;
        let leaps = piece.leaps().iter().filter_map(|&leap| board.step(from, leap)).filter(is_site);
        for to in leaps
            .chain(piece.rides().iter().filter_map(|&ride| board.ride(from, ride).find(is_site)))
        {
            let (a, b) = (root(&mut parent, from), root(&mut parent, to));
            parent[a.max(b)] = a.min(b);
        }
    }
    let (mut number, mut count) = (vec![0; parent.len()], 0);
    for at in board.sites().map(|site| board.index(site)) {
        number[at] = if parent[at] == at { count } else { number[parent[at]] };
        count += usize::from(parent[at] == at);
    }
    Ok(Lists::grouped(count, || board.sites().map(|site| (number[board.index(site)], site))))
}
