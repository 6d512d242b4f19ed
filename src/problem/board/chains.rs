//! The attacks for a formula.
//!
//! Each site is linked to the next one that a ride reaches, and the *chains* of those links are the lines of the
//! ride. The module `lines` finds the same lines for a matrix. The two share no code, so that each checks the other.

use itertools::{Itertools, izip};

use super::{Board, Cell, Piece, Problem, Square, Step};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
        limits,
    },
    model::ChoiceId,
    problem::rules::{Direction, Moves},
};

/// What a `piece` attacks from each site of the problem's board.
pub(super) fn moves(problem: &Problem, piece: &Piece, budget: &Budget) -> Flow<Moves> {
    let board = problem.board();
    let kinds = problem.pieces_of_kinds().count() as u64;
    board.require_searchable("the board of a formula")?;
    let choices = board.site_count() * kinds;
    let steps = (piece.rides().len() + 2 * piece.leaps().len()) as u64;
    limits::ENTRIES.check("the formula", choices * steps)?;
    budget.require_memory("the formula", 8 * board.area() + choices * (50 + 16 * steps))?;

    let sites = Sites::new(board);
    let mut moves = Moves::default();
    // For each ride, the line of each site.
    let mut lines_of_sites = Vec::new();
    for &ride in piece.rides() {
        budget.check()?;
        let (lines, line_of_site) = sites.chains(ride);
        moves.directions.push(Direction { name: line_name(ride), lines });
        lines_of_sites.push(line_of_site);
    }
    for &from in &sites.squares {
        budget.check()?;
        moves.leaps.push(sites.a_leap_away(from, piece).sorted().dedup());
    }

    let needs_attackers =
        problem.rules.counts_attackers() || kinds > 1 && problem.rules.forbids_attacks();
    if !needs_attackers {
        return Ok(moves);
    }
    let lines = moves.directions.iter().flat_map(|direction| direction.lines.iter());
    let pairs = kinds * lines.map(|line| (line.len() as u64).pow(2)).sum::<u64>();
    limits::ENTRIES.check("the formula", pairs)?;
    budget.require_memory("the formula", 12 * kinds * pairs)?;

    for square in sites.squares.iter().copied().chain(board.all(Cell::Target)) {
        budget.check()?;
        if problem.has_blocking() {
            moves.rays.push(sites.rays(square, piece));
            continue;
        }
        let own_site = sites.id(square);
        let mut attackers = sites.a_leap_away(square, piece).collect_vec();
        for (&ride, direction, line_of_site) in
            izip!(piece.rides(), &moves.directions, &lines_of_sites)
        {
            // A target is on the chain of the nearest site either way.
            let nearest = || sites.next(square, ride).or(sites.next(square, -ride));
            if let Some(member) = own_site.or_else(nearest) {
                attackers.extend(direction.lines.get(line_of_site[member]));
            }
        }
        attackers.retain(|&site| Some(site) != own_site);
        moves.attackers.push(attackers.into_iter().sorted().dedup());
        limits::ENTRIES.check("the formula", moves.attackers.entries().len() as u64)?;
    }
    Ok(moves)
}

/// What the comments of a formula call a line of this ride.
fn line_name(ride: Step) -> String {
    match (ride.down, ride.right) {
        (0, 1) => "row".into(),
        (1, 0) => "column".into(),
        (1, -1) => "rising diagonal".into(),
        (1, 1) => "falling diagonal".into(),
        (down, right) => format!("line of steps {down},{right}"),
    }
}

/// The sites of a board, numbered in reading order.
struct Sites<'a> {
    board: &'a Board,
    squares: Vec<Square>,
    /// For each row, the number of each square that is a site.
    ids: Lists<Option<ChoiceId>>,
}

impl<'a> Sites<'a> {
    fn new(board: &'a Board) -> Self {
        let mut unused = (0..).map(ChoiceId::new);
        let mut ids = Lists::default();
        for row in 0..board.rows() {
            let cells = (0..board.columns()).map(|column| board.cell(Square::new(row, column)));
            ids.push(cells.map(|cell| if cell.is_site() { unused.next() } else { None }));
        }
        Self { board, squares: board.sites().collect(), ids }
    }

    fn id(&self, square: Square) -> Option<ChoiceId> {
        self.ids.get(square.row as usize)[square.column as usize]
    }

    /// The first site that a ride reaches.
    fn next(&self, from: Square, ride: Step) -> Option<ChoiceId> {
        self.board.ride(from, ride).find_map(|to| self.id(to))
    }

    /// The other sites that a leap reaches. A site that two leaps reach comes twice.
    fn a_leap_away(&self, from: Square, piece: &Piece) -> impl Iterator<Item = ChoiceId> {
        let both_ways =
            move |&leap: &Step| [self.board.step(from, leap), self.board.step(from, -leap)];
        let landings = piece.leaps().iter().flat_map(both_ways).flatten();
        landings.filter(move |&to| to != from).filter_map(|to| self.id(to))
    }

    /// Follows the links from a square each way, until they end or come round. A leap is a ray of one site.
    fn rays(&self, from: Square, piece: &Piece) -> Lists<ChoiceId> {
        let mut rays = Lists::default();
        for step in piece.rides().iter().flat_map(|&ride| [-ride, ride]) {
            let mut ray = Vec::new();
            let mut link = self.next(from, step);
            while let Some(site) = link
                && link != self.id(from)
                && ray.first() != Some(&site)
            {
                ray.push(site);
                link = self.next(self.squares[site], step);
            }
            rays.push(ray);
        }
        self.a_leap_away(from, piece).for_each(|site| rays.push([site]));
        rays
    }

    /// Links each site to the next, and reads the lines off those chains. Also gives each site's line.
    fn chains(&self, ride: Step) -> (Lists<ChoiceId>, Vec<usize>) {
        let next = self.squares.iter().map(|&from| self.next(from, ride)).collect_vec();
        let mut is_head = vec![true; next.len()];
        for &follower in next.iter().flatten() {
            is_head[follower] = false;
        }

        let mut lines = Lists::default();
        let mut line_of_site = vec![None; next.len()];
        let heads = is_head.iter().positions(|&is_head| is_head);
        // A site that no chain from a head reaches is on a loop, which may start anywhere.
        for start in heads.chain(0..next.len()) {
            let mut line = Vec::new();
            let mut link = Some(ChoiceId::new(start));
            while let Some(site) = link
                && line_of_site[site].is_none()
            {
                line_of_site[site] = Some(lines.len());
                line.push(site);
                link = next[site];
            }
            if !line.is_empty() {
                lines.push(line);
            }
        }
        (lines, line_of_site.into_iter().flatten().collect())
    }
}
