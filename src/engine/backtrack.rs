//! The baseline, as textbooks teach it, and kept plain on purpose.
//!
//! Every square has a counter of the pieces that attack it. The search takes one line of the board
//! at a time (a row for queens, a diagonal for bishops) and tries each square of it whose counter
//! is 0, then leaves the line empty if enough lines remain. Where pieces do not ride, or may attack
//! each other, each square is a line of its own.

use itertools::Itertools;

use super::{
    Method, Misfit, Run, Task, fit,
    scout::Pace,
    tree::{self, Glimpse, Node, Tree},
};
use crate::{
    budget::Flow,
    case::{BoardCase, Case, Solution},
    index::{Lists, index_type},
    limits,
    problem::{Cell, Square},
};

pub(super) struct Backtrack;

impl Method for Backtrack {
    fn fits(&self, case: Case, _: Task) -> Result<(), Misfit> {
        fit::on_a_board(case).map(drop)
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let tables = Tables::new(fit::board_of(case), run)?;
        let size = |entries: usize| 4 * entries as u64;
        let (shared, each) = (size(tables.attacks.entries().len()), size(8 * tables.squares.len()));
        let threads = run.budget.threads_within("the table of attacks", shared, each)?;
        tree::search(run, threads, tables.squares.len(), || Search::new(&tables))
    }
}

index_type! {
    /// A square that can hold a piece.
    struct Site
}

struct Tables<'a> {
    case: BoardCase<'a>,
    squares: Vec<Square>,
    attacks: Lists<Site>,
    placed: Vec<Site>,
    /// The lines that have no placed piece. No line can hold two pieces.
    lines: Lists<Site>,
    /// For each site, the sites that the case's symmetry ties to it, itself first. It is empty
    /// if one of them is on an earlier line, which then makes the choice for all, or if it is
    /// refused.
    orbits: Lists<Site>,
    /// For each number of lines, the sites that nothing can dominate once so many are decided.
    deadlines: Lists<Site>,
}

impl<'a> Tables<'a> {
    fn new(case: BoardCase<'a>, run: &Run) -> Flow<Self> {
        let (problem, board) = (case.problem, case.problem.board());
        limits::FORMULATED_AREA.check("the board of a backtracking search", board.area())?;
        let squares = board.sites().collect_vec();
        let mut sites = vec![Site::default(); board.area() as usize];
        squares.iter().enumerate().for_each(|(at, &it)| sites[board.index(it)] = Site::new(at));
        let site = |square: Square| sites[board.index(square)];

        let mut attacks = Lists::default();
        for &from in &squares {
            attacks.push(problem.attacks(from).map(site));
            limits::ENTRIES.check("the table of attacks", attacks.entries().len() as u64)?;
            run.budget.check()?;
        }
        let ride = problem.piece().rides().first().filter(|_| problem.rule().forbids_attacks());
        let mut lines = Lists::default();
        let mut line_of = vec![None; squares.len()];
        let mut is_seen = vec![false; squares.len()];
        for &first in &squares {
            if is_seen[site(first)] {
                continue;
            }
            let others = ride
                .into_iter()
                .flat_map(|&it| board.ride(first, it).chain(board.ride(first, -it)));
            let line =
                others.chain([first]).filter(|&it| board.cell(it).is_site()).sorted().dedup();
            let line = line.collect_vec();
            line.iter().for_each(|&square| is_seen[site(square)] = true);
            if line.iter().all(|&square| board.cell(square) != Cell::Placed) {
                line.iter().for_each(|&square| line_of[site(square)] = Some(lines.len()));
                lines.push(line.into_iter().map(site));
            }
        }
        let orbit = |&start: &Square| {
            let orbit = case.symmetry.orbit(board, start).map(site).collect_vec();
            let leads = orbit.iter().all(|&other| line_of[other] >= line_of[site(start)]);
            if leads && !case.refuses(start) { orbit } else { Vec::new() }
        };
        let to_dominate = if problem.rule().needs_domination() { squares.len() } else { 0 };
        let deadlines = Lists::grouped(lines.len() + 1, || {
            (0..to_dominate).map(Site::new).map(|site| {
                let dominators = attacks[site].iter().copied().chain([site]);
                (dominators.filter_map(|it| line_of[it]).max().map_or(0, |line| line + 1), site)
            })
        });
        let (placed, orbits) =
            (board.placed().map(site).collect(), squares.iter().map(orbit).collect());
        Ok(Self { case, squares, attacks, placed, lines, orbits, deadlines })
    }
}

struct Search<'a> {
    tables: &'a Tables<'a>,
    /// For each site, how many pieces attack it or stand on it.
    attackers: Vec<u32>,
    is_occupied: Vec<bool>,
    pieces: Vec<Site>,
    /// The children of the open nodes, end to end. `None` leaves a line empty.
    choices: Vec<Option<Site>>,
    /// For each open node, where its choices start and how many pieces there were.
    levels: Vec<(usize, usize)>,
}

impl<'a> Search<'a> {
    fn new(tables: &'a Tables<'a>) -> Self {
        let sites = tables.squares.len();
        let (attackers, is_occupied) = (vec![0; sites], vec![false; sites]);
        let (pieces, choices, levels) = Default::default();
        let mut search = Self { tables, attackers, is_occupied, pieces, choices, levels };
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
        let newest = &self.pieces[self.levels.last().map_or(0, |&(_, pieces)| pieces)..];
        let forbidden = self.tables.case.problem.rule().forbids_attacks();
        forbidden && newest.iter().any(|&site| self.attackers[site] > 1)
    }

    fn dominates(&self, sites: &[Site]) -> bool {
        sites.iter().all(|&site| self.attackers[site] > 0)
    }
}

impl Tree for Search<'_> {
    fn open(&mut self) -> Node {
        let Tables { case, lines, orbits, deadlines, .. } = self.tables;
        let (decided, pieces) = (self.levels.len(), self.pieces.len() as u64);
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
        let first = self.choices.len();
        let may_be_attacked = !case.problem.rule().forbids_attacks();
        let mut may_pass = reachable > case.size.least;
        for &site in lines.get(decided) {
            if self.is_occupied[site] {
                // Under a symmetry, an earlier choice has filled this line.
                may_pass = true;
            } else if (may_be_attacked || self.attackers[site] == 0) && !orbits[site].is_empty() {
                self.choices.push(Some(site));
            }
        }
        if may_pass {
            self.choices.push(None);
        }
        if self.choices.len() == first {
            return Node::Dead;
        }
        self.levels.push((first, self.pieces.len()));
        Node::Branch((self.choices.len() - first) as u32)
    }

    fn enter(&mut self, child: u32) {
        let (first, _) = self.levels[self.levels.len() - 1];
        if let Some(site) = self.choices[first + child as usize] {
            self.tables.orbits[site].iter().for_each(|&site| self.put(site));
        }
    }

    fn leave(&mut self) {
        let (_, pieces) = self.levels[self.levels.len() - 1];
        (pieces..self.pieces.len()).for_each(|_| self.lift());
    }

    fn close(&mut self) {
        let (first, _) = self.levels.pop().expect("a node is open");
        self.choices.truncate(first);
    }

    fn pace(&self) -> Pace {
        let attacks = self.tables.attacks.entries().len() / self.tables.squares.len().max(1);
        Pace { seconds: 1e-9 * (20 + 2 * attacks) as f64, gain: 1.0 }
    }

    fn glimpse(&self) -> Glimpse {
        Glimpse::Attackers(self.attackers.clone())
    }

    fn solution(&self) -> Solution {
        Solution::Placement(self.pieces.iter().map(|&site| self.tables.squares[site]).collect())
    }
}
