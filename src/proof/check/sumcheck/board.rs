//! The facts and steps of a board in format 2, from its text alone.
//!
//! A *site* is a square that can hold a piece. There is a step for each orbit of sites under the
//! claim's symmetry. Where pieces may not attack each other, a fact for each line says that it
//! holds a piece, and one for each step that a leap has ruled it out. Where they must dominate, a
//! fact for each step says that its sites are occupied or attacked.

use std::{collections::BTreeSet, iter::successors, rc::Rc};

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::{
    Change, Fact, FactId, Step,
    facts::{Facts, Visitor},
    geometry::{Grid, Moves, Point},
    wrong,
};
use crate::{
    base::{budget::Flow, error::Result},
    format::stated::StatedBoard,
};

/// The sites that one ride joins.
type Line = Rc<[Point]>;

pub(crate) struct Board<'a> {
    grid: Grid<'a>,
    moves: Moves,
    forbids_attacks: bool,
    dominates: bool,
}

impl<'a> Board<'a> {
    pub(super) fn new(stated: &'a StatedBoard) -> Result<Self> {
        let (grid, moves) = (
            Grid::new((stated.rows, stated.columns), &stated.topology, &stated.grid, ".*#@")?,
            Moves::new(&stated.leaps, &stated.rides)?,
        );
        let (forbids_attacks, dominates) = match stated.rule.as_str() {
            "nonattacking" => (true, false),
            "dominating" => (false, true),
            "independent-dominating" => (true, true),
            _ => return Err(wrong("rule", "no such rule")),
        };
        let StatedBoard {
            piece_attackers: None,
            empty_attackers: None,
            quota: None,
            regions: None,
            with: None,
            ..
        } = stated
        else {
            return Err(wrong("format", "the board has a field that this format lacks"));
        };
        if !["none", "unique", "half-turn", "quarter-turn"].contains(&stated.symmetry.as_str()) {
            return Err(wrong("symmetry", "the problem has no such symmetry"));
        }
        Ok(Self { grid, moves, forbids_attacks, dominates })
    }

    fn is_site(&self, square: Point) -> bool {
        matches!(self.grid.symbol(square), b'.' | b'@')
    }

    /// The symmetries that keep the joined edges, the moves and every square's symbol.
    pub(super) fn group(&self) -> Vec<String> {
        let grid = &self.grid;
        let keeps = |symmetry: &&str| {
            self.moves.are_kept_by(symmetry)
                && grid.squares().all(|it| grid.symbol(it) == grid.symbol(grid.image(symmetry, it)))
        };
        grid.symmetries().filter(keeps).map(String::from).collect()
    }

    fn orbit(&self, symmetry: &str, start: Point) -> Vec<Point> {
        let next =
            |&square: &Point| Some(self.grid.image(symmetry, square)).filter(|&it| it != start);
        successors(Some(start), next).collect()
    }

    /// A step's number is that of its orbit's first square.
    pub(super) fn steps(&self, symmetry: &str) -> Vec<usize> {
        let is_first = |site: Point| self.orbit(symmetry, site).iter().all(|&it| site <= it);
        self.grid.squares().positions(|square| self.is_site(square) && is_first(square)).collect()
    }

    fn line(&self, from: Point, ride: Point) -> Line {
        let squares = self.grid.ridden_to(from, ride).chain([from]);
        squares.filter(|&square| self.is_site(square)).sorted().dedup().collect()
    }

    pub(super) fn derive(
        &self,
        symmetry: &str,
        order: &[usize],
        facts: &mut Facts,
        visit: &mut Visitor,
    ) -> Flow {
        let orbits =
            order.iter().map(|&it| self.orbit(symmetry, self.grid.square(it))).collect_vec();
        let position: FxHashMap<Point, usize> = (orbits.iter().enumerate())
            .flat_map(|(at, orbit)| orbit.iter().map(move |&site| (site, at)))
            .collect();
        let mut for_each_step = |is_needed: bool, fact: Fact| {
            order.iter().filter(|_| is_needed).map(|_| facts.declare(fact)).collect_vec()
        };
        let ruled_out = for_each_step(self.forbids_attacks, Fact::FLAG);
        let dominated = for_each_step(self.dominates, Fact::new(2, 1));
        let never = facts.declare(Fact::new(1, 0));
        let mut known_lines: FxHashMap<(Point, Point), (Line, FactId)> = FxHashMap::default();

        for (at, orbit) in orbits.iter().enumerate().rev() {
            let mut lines = Vec::new();
            for (&site, &ride) in iproduct!(orbit, &self.moves.rides) {
                if !known_lines.contains_key(&(site, ride)) {
                    let (line, fact) = (self.line(site, ride), facts.declare(Fact::FLAG));
                    known_lines.extend(line.iter().map(|&it| ((it, ride), (line.clone(), fact))));
                }
                lines.push(known_lines[&(site, ride)].clone());
            }
            let leapt_to: BTreeSet<usize> = orbit
                .iter()
                .flat_map(|&site| self.grid.leapt_to(site, &self.moves))
                .filter_map(|it| position.get(&it).copied())
                .collect();
            let attacks_itself =
                leapt_to.contains(&at) || !lines.iter().map(|it| it.1).all_unique();

            let mut changes = Vec::new();
            if self.forbids_attacks {
                changes.push((ruled_out[at], Change::Add(1)));
                changes
                    .extend(leapt_to.range(at + 1..).map(|&it| (ruled_out[it], Change::Raise(1))));
                changes.extend(lines.iter().map(|&(_, fact)| (fact, Change::Add(1))));
            }
            if self.forbids_attacks && attacks_itself {
                changes = vec![(never, Change::Add(1))];
            } else if self.dominates {
                let ridden_to = lines.iter().flat_map(|it| it.0.iter()).map(|it| position[it]);
                let reached = ridden_to.chain(leapt_to).chain([at]).unique();
                changes.extend(reached.map(|it| (dominated[it], Change::Raise(1))));
            }
            let is_forced = self.grid.symbol(orbit[0]) == b'@';
            visit(facts, Step { changes, size: orbit.len(), is_forced })?;
        }
        Ok(())
    }
}
