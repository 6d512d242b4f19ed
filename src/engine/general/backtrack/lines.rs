//! The textbook's search, for one kind of piece under a basic rule.
//!
//! Every square has a counter of the pieces that attack it. The search takes one line of the board
//! at a time (a row for queens, a diagonal for bishops) and tries each square of it whose counter
//! is 0, then leaves the line empty if enough lines remain. Where pieces do not ride, or may attack
//! each other, each square is a line of its own.

use itertools::Itertools;

use crate::{
    base::{
        budget::{Budget, Flow},
        index::{Lists, index_type},
        limits,
    },
    engine::{
        Run,
        search::{
            fit,
            tree::{Glimpse, Node, Tree},
            walk,
        },
        tuning::{SECONDS_PER_ITEM, SECONDS_PER_NODE},
    },
    model::{Case, Choice, Size, Solution},
    problem::board::{Cell, Problem, Square, Step},
};

pub(super) fn search(case: Case, run: &mut Run) -> Flow {
    let tables = Tables::new(case, run.budget)?;
    let shared_bytes = 4 * tables.attacks.entries().len() as u64;
    let bytes_per_thread = 32 * tables.squares.len() as u64;
    let threads =
        run.budget.threads_within("the table of attacks", shared_bytes, bytes_per_thread)?;
    walk::search(run, threads, tables.squares.len(), || Search::new(&tables))
}

index_type! {
    /// A square that can hold a piece.
    struct Site
}

struct Tables<'a> {
    case: Case<'a>,
    problem: &'a Problem,
    squares: Vec<Square>,
    attacks: Lists<Site>,
    placed: Vec<Site>,
    /// The lines that have no placed piece. No line can hold two pieces.
    lines: Lists<Site>,
    /// For each site, the sites that the case's symmetry ties to it, itself first. It is empty
    /// if one of them is on an earlier line, which then makes the choice for all, or if it is
    /// refused.
    orbits: Lists<Site>,
    /// For each number of lines, the sites that nothing can dominate once that many are decided.
    deadlines: Lists<Site>,
}

impl<'a> Tables<'a> {
    fn new(case: Case<'a>, budget: &Budget) -> Flow<Self> {
        let problem = fit::board_of(case);
        let board = problem.board();
        board.require_searchable("the board of a backtracking search")?;
        let is_in = |list: &[Choice], square| list.binary_search(&board.choice(square)).is_ok();
        let is_placed =
            |square: Square| board.cell(square) == Cell::Placed || is_in(case.taken, square);

        let squares = board.sites().collect_vec();
        let mut sites = vec![Site::default(); board.area() as usize];
        for (number, &square) in squares.iter().enumerate() {
            sites[board.index(square)] = Site::new(number);
        }
        let site_of = |square: Square| sites[board.index(square)];

        let attacks = table_of_attacks(problem, &squares, site_of, budget)?;
        let lines = free_lines(problem, &squares, site_of, is_placed, budget)?;
        let mut line_of = vec![None; squares.len()];
        for (line, members) in lines.iter().enumerate() {
            members.iter().for_each(|&site| line_of[site] = Some(line));
        }

        let to_dominate = if problem.rules.watches_empty_squares() { squares.len() } else { 0 };
        let deadline = |site: Site| {
            let dominators = attacks[site].iter().copied().chain([site]);
            dominators.filter_map(|dominator| line_of[dominator]).max().map_or(0, |line| line + 1)
        };
        let deadlines = Lists::grouped(lines.len() + 1, || {
            (0..to_dominate).map(Site::new).map(|site| (deadline(site), site))
        });

        let placed =
            squares.iter().copied().filter(|&square| is_placed(square)).map(site_of).collect_vec();
        let is_impossible = placed.iter().any(|&site| is_in(case.refused, squares[site]));
        let case = if is_impossible { case.with_size(Size::exactly(0)) } else { case };

        let orbit = |&start: &Square| {
            let choices = case.orbit(board.choice(start));
            let orbit = choices.map(|choice| site_of(board.square_of(choice))).collect_vec();
            let leads = orbit.iter().all(|&other| line_of[other] >= line_of[site_of(start)]);
            if leads && !is_in(case.refused, start) { orbit } else { Vec::new() }
        };
        let orbits = budget.watch(squares.iter()).map(orbit).collect();
        budget.check()?;
        Ok(Self { case, problem, squares, attacks, placed, lines, orbits, deadlines })
    }
}

/// The sites that a piece attacks from each of the `squares`.
fn table_of_attacks(
    problem: &Problem,
    squares: &[Square],
    site_of: impl Fn(Square) -> Site,
    budget: &Budget,
) -> Flow<Lists<Site>> {
    let mut attacks = Lists::default();
    for &from in squares {
        attacks.push(problem.attacks_in_run(from, budget).map(&site_of));
        let entries = attacks.entries().len() as u64;
        limits::ENTRIES.check("the table of attacks", entries)?;
        budget.require_memory("the table of attacks", 8 * entries)?;
        budget.check()?;
    }
    Ok(attacks)
}

/// The lines of the piece's first ride that have no placed piece, in the order of their first sites.
fn free_lines(
    problem: &Problem,
    squares: &[Square],
    site_of: impl Fn(Square) -> Site,
    is_placed: impl Fn(Square) -> bool,
    budget: &Budget,
) -> Flow<Lists<Site>> {
    let board = problem.board();
    let ride = problem.piece().rides().first().filter(|_| problem.rules.forbids_attacks());
    let mut lines = Lists::default();
    let mut is_seen = vec![false; squares.len()];
    for &first in squares {
        budget.check()?;
        if is_seen[site_of(first)] {
            continue;
        }
        let both_ways = |&step: &Step| board.ride(first, step).chain(board.ride(first, -step));
        let passed = ride.into_iter().flat_map(both_ways).chain([first]);
        let line =
            passed.filter(|&square| board.cell(square).is_site()).sorted().dedup().collect_vec();
        line.iter().for_each(|&square| is_seen[site_of(square)] = true);
        if !line.iter().copied().any(&is_placed) {
            lines.push(line.into_iter().map(&site_of));
        }
    }
    Ok(lines)
}

struct Search<'a> {
    tables: &'a Tables<'a>,
    /// For each site, how many pieces attack it or stand on it.
    attackers: Vec<u32>,
    is_occupied: Vec<bool>,
    pieces: Vec<Site>,
    /// The children of the open nodes, end to end. `None` leaves a line empty.
    children: Vec<Option<Site>>,
    levels: Vec<Level>,
}

/// An open node.
#[derive(Clone, Copy)]
struct Level {
    /// Where its children start.
    first_child: usize,
    /// How many pieces were down before.
    pieces: usize,
}

impl<'a> Search<'a> {
    fn new(tables: &'a Tables<'a>) -> Self {
        let sites = tables.squares.len();
        let mut search = Self {
            tables,
            attackers: vec![0; sites],
            is_occupied: vec![false; sites],
            pieces: Vec::new(),
            children: Vec::new(),
            levels: Vec::new(),
        };
        tables.placed.iter().for_each(|&site| search.put(site));
        search
    }

    fn put(&mut self, site: Site) {
        self.pieces.push(site);
        self.is_occupied[site] = true;
        self.attackers[site] += 1;
        self.tables.attacks[site].iter().for_each(|&target| self.attackers[target] += 1);
    }

    fn lift(&mut self) {
        let site = self.pieces.pop().expect("a piece was put");
        self.is_occupied[site] = false;
        self.attackers[site] -= 1;
        self.tables.attacks[site].iter().for_each(|&target| self.attackers[target] -= 1);
    }

    /// Whether the pieces that the last choice put down, or the placed ones, attack any other.
    fn has_clash(&self) -> bool {
        let newest = &self.pieces[self.levels.last().map_or(0, |level| level.pieces)..];
        let forbidden = self.tables.problem.rules.forbids_attacks();
        forbidden && newest.iter().any(|&site| self.attackers[site] > 1)
    }

    fn is_safe(&self, site: Site) -> bool {
        self.attackers[site] == 0 || !self.tables.problem.rules.forbids_attacks()
    }

    fn dominates(&self, sites: &[Site]) -> bool {
        sites.iter().all(|&site| self.attackers[site] > 0)
    }
}

impl Tree for Search<'_> {
    fn open(&mut self) -> Node {
        let Tables { case, lines, orbits, deadlines, .. } = self.tables;
        let decided = self.levels.len();
        let pieces = self.pieces.len() as u64;
        if self.has_clash() || !self.dominates(deadlines.get(decided)) {
            return Node::Dead;
        }
        if decided == lines.len() || pieces >= case.size.most {
            let is_legal = case.size.contains(pieces) && self.dominates(deadlines.entries());
            return if is_legal { Node::Solution } else { Node::Dead };
        }
        let reachable = pieces + (lines.len() - decided) as u64;
        if reachable < case.size.least {
            return Node::Dead;
        }

        let first_child = self.children.len();
        let mut may_pass = reachable > case.size.least;
        for &site in lines.get(decided) {
            if self.is_occupied[site] {
                // Under a symmetry, an earlier choice has filled this line.
                may_pass = true;
            } else if self.is_safe(site) && !orbits[site].is_empty() {
                self.children.push(Some(site));
            }
        }
        if may_pass {
            self.children.push(None);
        }
        if self.children.len() == first_child {
            return Node::Dead;
        }
        self.levels.push(Level { first_child, pieces: self.pieces.len() });
        Node::Branch((self.children.len() - first_child) as u32)
    }

    fn enter(&mut self, child: u32) {
        let Level { first_child, .. } = self.levels[self.levels.len() - 1];
        if let Some(site) = self.children[first_child + child as usize] {
            self.tables.orbits[site].iter().for_each(|&site| self.put(site));
        }
    }

    fn leave(&mut self) {
        let Level { pieces, .. } = self.levels[self.levels.len() - 1];
        (pieces..self.pieces.len()).for_each(|_| self.lift());
    }

    fn close(&mut self) {
        let Level { first_child, .. } = self.levels.pop().expect("a node is open");
        self.children.truncate(first_child);
    }

    /// The pieces that are still needed are taken to fall evenly on the lines that are left.
    fn skipping_fraction(&self, _: u32) -> Option<f64> {
        let needed = self.tables.case.size.least.saturating_sub(self.pieces.len() as u64);
        let lines = self.tables.lines.len() + 1 - self.levels.len();
        (needed > 0 && self.children.last() == Some(&None))
            .then(|| (1.0 - needed as f64 / lines as f64).max(0.0))
    }

    fn seconds_per_node(&self) -> f64 {
        let attacks = self.tables.attacks.entries().len() / self.tables.squares.len().max(1);
        SECONDS_PER_NODE + SECONDS_PER_ITEM * (attacks / 2) as f64
    }

    fn glimpse(&self) -> Glimpse {
        let Tables { case, problem, squares, lines, .. } = self.tables;
        let choice = |&site: &Site| problem.board().choice(squares[site]);
        let has_room = (self.pieces.len() as u64) < case.size.most;
        let mut undecided = lines.iter().skip(self.levels.len()).filter(|_| has_room);
        let available = undecided.clone().flatten().filter(|&&site| self.is_safe(site));
        Glimpse::Sites {
            available: available.map(choice).collect(),
            next: undecided.next().into_iter().flatten().map(choice).collect(),
        }
    }

    fn last_moves(&self, visit: &mut dyn FnMut(usize)) {
        let Level { pieces, .. } = self.levels[self.levels.len() - 1];
        self.pieces[pieces..].iter().for_each(|site| visit(site.index()));
    }

    fn choices_of(&self, site: usize) -> Solution {
        let Tables { problem, squares, .. } = self.tables;
        [problem.board().choice(squares[site])].into_iter().collect()
    }

    fn solution(&self) -> Solution {
        let Tables { problem, squares, .. } = self.tables;
        self.pieces.iter().map(|&site| problem.board().choice(squares[site])).collect()
    }
}
