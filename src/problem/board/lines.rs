//! The attacks for a matrix.
//!
//! A *line* is a run of squares between walls and edges, in the direction of a ride. Each square is labelled with its
//! line. The module `chains` finds the same lines for a formula. The two share no code, so that each checks the other.

use itertools::Itertools;

use super::{Board, Cell, Piece, Problem, Square, Step, Topology};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::{Lists, index_type},
        limits,
    },
    model::{ChoiceId, Lowering},
    problem::rules::{Direction, Moves},
};

/// What a `piece` attacks from each site of the problem's board.
pub(super) fn moves(problem: &Problem, piece: &Piece, budget: &Budget) -> Flow<Moves> {
    let board = problem.board();
    let kinds = problem.pieces_of_kinds().count() as u64;
    require_room(board, piece, kinds, budget)?;

    let sites = board.sites().collect_vec();
    let numbered_sites = || (0..).map(ChoiceId::new).zip(sites.iter().copied());
    let mut id_of_square = vec![None; board.area() as usize];
    for (id, site) in numbered_sites() {
        id_of_square[board.index(site)] = Some(id);
    }

    let mut moves = Moves::default();
    let mut lines_of_rides = Vec::new();
    let mut line_count = 0;
    // Rows and columns come before the diagonals.
    let rides = piece.rides().iter().sorted_by_key(|step| step.down != 0 && step.right != 0);
    for (direction, &ride) in rides.enumerate() {
        let lines = Lines::new(board, ride, budget)?;
        line_count += lines.count() as u64;
        budget.require_memory("the matrix", 200 * line_count)?;
        let members = Lists::grouped(lines.count(), || {
            numbered_sites().map(|(id, site)| (lines.of(site).index(), id))
        });
        moves.directions.push(Direction { name: prefix(ride, direction), lines: members });
        lines_of_rides.push(lines);
    }

    let a_leap_away = |from: Square| {
        let leaps = piece.leaps().iter().flat_map(|&leap| [leap, -leap]);
        let landings = leaps.filter_map(move |leap| board.step(from, leap));
        landings.filter(move |&to| to != from).filter_map(|to| id_of_square[board.index(to)])
    };
    for &from in &sites {
        budget.check()?;
        moves.leaps.push(a_leap_away(from).sorted().dedup());
    }

    if !problem.rules.counts_attackers() {
        return Ok(moves);
    }
    let lines = moves.directions.iter().flat_map(|direction| direction.lines.iter());
    let pairs = lines.map(|line| line.len().pow(2)).sum::<usize>() + moves.leaps.entries().len();
    limits::ENTRIES.check("the matrix", kinds * pairs as u64)?;
    budget.require_memory("the matrix", 24 * kinds * pairs as u64)?;

    for square in sites.iter().copied().chain(board.all(Cell::Target)) {
        budget.check()?;
        if problem.has_blocking() {
            let mut rays: Lists<ChoiceId> = a_leap_away(square).map(|site| [site]).collect();
            for step in piece.rides().iter().flat_map(|&ride| [ride, -ride]) {
                rays.push(board.ride(square, step).filter_map(|to| id_of_square[board.index(to)]));
            }
            moves.rays.push(rays);
            continue;
        }
        let directions = moves.directions.iter().zip(&lines_of_rides);
        let on_its_lines =
            directions.flat_map(|(direction, lines)| &direction.lines[lines.of(square)]);
        let riders =
            on_its_lines.copied().filter(|&site| Some(site) != id_of_square[board.index(square)]);
        moves.attackers.push(riders.chain(a_leap_away(square)).sorted().dedup());
        limits::ENTRIES.check("the matrix", moves.attackers.entries().len() as u64)?;
    }
    Ok(moves)
}

/// Refuses a matrix whose lines and leaps alone would pass a limit.
fn require_room(board: &Board, piece: &Piece, kinds: u64, budget: &Budget) -> Flow {
    board.require_searchable("the board of an exact cover")?;
    let rides = piece.rides().len() as u64;
    let leaps = piece.leaps().len() as u64;

    // Each piece of one kind is in the sets of every other.
    let choices = board.site_count() * kinds * kinds;
    limits::ENTRIES.check("the matrix", choices * (rides + 2 * leaps))?;

    // A leap can make a clique, and so a named item, for every site.
    let bytes_per_choice = 100 + 30 * rides + 120 * leaps;
    let bytes_per_square = 8 + 4 * rides;
    budget.require_memory(
        "the matrix",
        bytes_per_square * board.area() + bytes_per_choice * choices,
    )?;
    Ok(())
}

/// How the names of one direction's lines start.
fn prefix(ride: Step, direction: usize) -> String {
    match (ride.down, ride.right) {
        (0, 1) => "R".to_owned(),
        (1, 0) => "C".to_owned(),
        (1, -1) => "U".to_owned(),
        (1, 1) => "D".to_owned(),
        _ => format!("L{}_", direction + 1),
    }
}

index_type! {
    /// A line. Lines are numbered in the reading order of their first sites.
    pub(crate) struct LineId
}

/// A partition of the sites and targets: two are on one line exactly when a ride joins them.
pub(crate) struct Lines<'a> {
    board: &'a Board,
    of_square: Vec<LineId>,
    count: usize,
}

const NO_LINE: LineId = LineId(u32::MAX);

impl<'a> Lines<'a> {
    /// The lines of one ride. Its `step` must lead forwards, and the board's area must have been checked against a
    /// limit.
    pub fn new(board: &'a Board, step: Step, budget: &Budget) -> Flow<Self> {
        Lowering::Matrix.record(budget);
        let mut lines = Self { board, of_square: vec![NO_LINE; board.area() as usize], count: 0 };
        match board.topology() {
            Topology::Plane => lines.scan(step, budget),
            _ => lines.walk(step, budget),
        }
        budget.check()?;
        Ok(lines)
    }

    /// On a plane the square one step back has been seen already, so one pass in memory order
    /// does. Holes hand their line on, and walls do not.
    fn scan(&mut self, step: Step, budget: &Budget) {
        let board = self.board;
        budget.watch(board.squares()).for_each(|square| {
            let cell = board.cell(square);
            let behind = board.step(square, -step).filter(|_| cell != Cell::Wall);
            let line = behind.map_or(NO_LINE, |behind| self.of(behind));
            let starts_line = line == NO_LINE && (cell.is_site() || cell == Cell::Target);
            self.of_square[board.index(square)] = if starts_line { self.new_line() } else { line };
        });
    }

    /// With joined edges a line can wrap round, so each is walked both ways from its first site.
    fn walk(&mut self, step: Step, budget: &Budget) {
        let board = self.board;
        for site in budget.watch(board.sites().chain(board.all(Cell::Target))) {
            if self.of(site) == NO_LINE {
                let line = self.new_line();
                for square in board.ride(site, step).chain(board.ride(site, -step)).chain([site]) {
                    self.of_square[board.index(square)] = line;
                }
            }
        }
    }

    fn new_line(&mut self) -> LineId {
        self.count += 1;
        LineId::new(self.count - 1)
    }

    /// The line through a site or a target.
    #[inline]
    pub fn of(&self, site: Square) -> LineId {
        self.of_square[self.board.index(site)]
    }

    /// How many lines have a site or a target.
    pub fn count(&self) -> usize {
        self.count
    }
}
