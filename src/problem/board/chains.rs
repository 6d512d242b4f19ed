//! The attacks for a formula. It finds its own lines, as chains of sites that one ride links, and
//! shares no code with `lines`.

use itertools::Itertools;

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

pub(super) fn moves(problem: &Problem, piece: &Piece, budget: &Budget) -> Flow<Moves> {
    let (board, kinds) = (problem.board(), problem.pieces_of_kinds().count() as u64);
    board.require_searchable("the board of a formula")?;
    let (choices, steps) =
        (board.site_count() * kinds, piece.rides().len() + 2 * piece.leaps().len());
    limits::ENTRIES.check("the formula", choices * steps as u64)?;
    budget.require_memory("the formula", 8 * board.area() + choices * (50 + 16 * steps as u64))?;

    let (sites, mut moves, mut lines_of) = (Sites::new(board), Moves::default(), Vec::new());
    for &ride in piece.rides() {
        budget.check()?;
        let (lines, line_of) = sites.chains(ride);
        moves.directions.push(Direction { name: line_name(ride), lines });
        lines_of.push(line_of);
    }
    let a_leap_away = |from: Square| {
        let landings = move |&leap: &Step| [board.step(from, leap), board.step(from, -leap)];
        let others =
            piece.leaps().iter().flat_map(landings).flatten().filter(move |&to| to != from);
        others.filter_map(|to| sites.id(to))
    };
    let leaps = |&from: &Square| budget.check().map(|()| a_leap_away(from).sorted().dedup());
    moves.leaps = sites.squares.iter().map(leaps).try_collect()?;

    if problem.rules.counts_attackers() || kinds > 1 && problem.rules.forbids_attacks() {
        let lines = moves.directions.iter().flat_map(|it| it.lines.iter());
        let pairs = kinds * lines.map(|line| (line.len() as u64).pow(2)).sum::<u64>();
        limits::ENTRIES.check("the formula", pairs)?;
        budget.require_memory("the formula", 12 * kinds * pairs)?;
        for square in sites.squares.iter().copied().chain(board.all(Cell::Target)) {
            budget.check()?;
            let (own, mut attackers) = (sites.id(square), a_leap_away(square).collect_vec());
            for ((&ride, direction), line_of) in
                piece.rides().iter().zip(&moves.directions).zip(&lines_of)
            {
                // A target is on the chain of the nearest site either way.
                let member = own.or_else(|| sites.next(square, ride).or(sites.next(square, -ride)));
                attackers.extend(member.iter().flat_map(|&it| direction.lines.get(line_of[it])));
            }
            moves
                .attackers
                .push(attackers.into_iter().filter(|&it| Some(it) != own).sorted().dedup());
            limits::ENTRIES.check("the formula", moves.attackers.entries().len() as u64)?;
        }
    }
    Ok(moves)
}

fn line_name(ride: Step) -> String {
    match (ride.down, ride.right) {
        (0, 1) => "row".into(),
        (1, 0) => "column".into(),
        (1, -1) => "rising diagonal".into(),
        (1, 1) => "falling diagonal".into(),
        (down, right) => format!("line of steps {down},{right}"),
    }
}

struct Sites<'a> {
    board: &'a Board,
    squares: Vec<Square>,
    /// For each row, its squares' choices.
    ids: Lists<Option<ChoiceId>>,
}

impl<'a> Sites<'a> {
    fn new(board: &'a Board) -> Self {
        let (mut unused, mut ids) = ((0..).map(ChoiceId::new), Lists::default());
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

    /// Links each site to the next, and reads the lines off those chains. Also gives each site's line.
    fn chains(&self, ride: Step) -> (Lists<ChoiceId>, Vec<usize>) {
        let next = self.squares.iter().map(|&from| self.next(from, ride)).collect_vec();
        let mut is_head = vec![true; next.len()];
        next.iter().flatten().for_each(|follower| is_head[*follower] = false);

        let mut members = Lists::default();
        let mut line_of = vec![None; next.len()];
        // A site that no chain from a head reaches is on a loop, which may start anywhere.
        for start in is_head.iter().positions(|&is_head| is_head).chain(0..next.len()) {
            let (mut line, mut site) = (Vec::new(), Some(ChoiceId::new(start)));
            while let Some(id) = site.filter(|&id| line_of[id].is_none()) {
                line_of[id] = Some(members.len());
                line.push(id);
                site = next[id];
            }
            if !line.is_empty() {
                members.push(line);
            }
        }
        (members, line_of.into_iter().flatten().collect())
    }
}
