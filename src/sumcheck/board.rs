//! The facts and steps of a board, from its text alone.
//!
//! A *site* is a square that can hold a piece. There is a step for each orbit of sites under the
//! claim's symmetry. Where pieces may not attack each other, a fact for each line says that it
//! holds a piece, and one for each step that a leap has ruled it out. Where they must dominate, a
//! fact for each step says that its sites are occupied or attacked.

use std::{collections::BTreeSet, iter::successors, rc::Rc};

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::{
    Change, Fact, FactId, StatedBoard, Step,
    facts::{Facts, Visitor},
    wrong,
};
use crate::{budget::Flow, error::Result, limits};

/// In the position of a name, 4 transposes, then 2 flips the rows and 1 the columns.
pub(crate) const SYMMETRIES: [&str; 8] = [
    "identity",
    "mirror-columns",
    "mirror-rows",
    "half-turn",
    "diagonal",
    "quarter-turn",
    "three-quarter-turn",
    "antidiagonal",
];

/// A square as row and column, or a move as rows down and columns to the right.
type Point = (i64, i64);

/// The sites that one ride joins.
type Line = Rc<[Point]>;

pub(crate) struct Board<'a> {
    rows: i64,
    columns: i64,
    grid: Vec<&'a [u8]>,
    joins_rows: bool,
    joins_columns: bool,
    /// The greater of each pair of opposite moves.
    leaps: BTreeSet<Point>,
    rides: BTreeSet<Point>,
    forbids_attacks: bool,
    dominates: bool,
}

fn opposite((down, right): Point) -> Point {
    (-down, -right)
}

/// Applies a symmetry. A flip takes a coordinate x to `last` - x, so a move has `last` = (0, 0).
fn map(symmetry: &str, (row, column): Point, last: Point) -> Point {
    let bits = SYMMETRIES.iter().position(|&name| name == symmetry).expect("it is in the group");
    let (row, column) = if bits & 4 == 0 { (row, column) } else { (column, row) };
    (
        if bits & 2 == 0 { row } else { last.0 - row },
        if bits & 1 == 0 { column } else { last.1 - column },
    )
}

fn moves(field: &str, stated: &[(i32, i32)]) -> Result<BTreeSet<Point>> {
    let moves = stated.iter().map(|&(down, right)| (i64::from(down), i64::from(right)));
    let is_sound = |it: Point| it > (0, 0) && it.0.max(it.1.abs()) <= limits::SIDE.most as i64;
    if moves.clone().all(is_sound) && moves.clone().is_sorted_by(|a, b| a < b) {
        return Ok(moves.collect());
    }
    Err(wrong(field, "the moves must lead forwards, in ascending order"))
}

impl<'a> Board<'a> {
    pub(super) fn new(stated: &'a StatedBoard) -> Result<Self> {
        let (rows, columns) = (i64::from(stated.rows), i64::from(stated.columns));
        let grid = stated.grid.split_terminator('\n').map(str::as_bytes).collect_vec();
        let is_row =
            |row: &&[u8]| row.len() as i64 == columns && row.iter().all(|it| b".*#@".contains(it));
        if grid.len() as i64 != rows || !grid.iter().all(is_row) {
            return Err(wrong("grid", "expected `rows` lines of `columns` symbols from . * # @"));
        }
        let (joins_rows, joins_columns) = match stated.topology.as_str() {
            "plane" => (false, false),
            "cylinder" => (false, true),
            "torus" => (true, true),
            _ => return Err(wrong("topology", "no such topology")),
        };
        let (forbids_attacks, dominates) = match stated.rule.as_str() {
            "nonattacking" => (true, false),
            "dominating" => (false, true),
            "independent-dominating" => (true, true),
            _ => return Err(wrong("rule", "no such rule")),
        };
        let (leaps, rides) = (moves("leaps", &stated.leaps)?, moves("rides", &stated.rides)?);
        if !leaps.is_disjoint(&rides) || 2 * (leaps.len() + rides.len()) as u64 > limits::STEPS.most
        {
            return Err(wrong("leaps", "a leap is also a ride, or there are too many moves"));
        }
        Ok(Self {
            rows,
            columns,
            grid,
            joins_rows,
            joins_columns,
            leaps,
            rides,
            forbids_attacks,
            dominates,
        })
    }

    fn squares(&self) -> impl Iterator<Item = Point> + use<> {
        iproduct!(0..self.rows, 0..self.columns)
    }

    fn symbol(&self, (row, column): Point) -> u8 {
        self.grid[row as usize][column as usize]
    }

    fn is_site(&self, square: Point) -> bool {
        matches!(self.symbol(square), b'.' | b'@')
    }

    fn image(&self, symmetry: &str, square: Point) -> Point {
        map(symmetry, square, (self.rows - 1, self.columns - 1))
    }

    /// The symmetries that keep the joined edges, the moves and every square's symbol.
    pub(super) fn group(&self) -> Vec<&'static str> {
        let can_transpose = self.rows == self.columns && self.joins_rows == self.joins_columns;
        let keeps = |symmetry: &&str| {
            let keeps_moves = |moves: &BTreeSet<Point>| {
                let mut images = moves.iter().map(|&it| map(symmetry, it, (0, 0)));
                images.all(|image| moves.contains(&image.max(opposite(image))))
            };
            keeps_moves(&self.leaps)
                && keeps_moves(&self.rides)
                && self.squares().all(|it| self.symbol(it) == self.symbol(self.image(symmetry, it)))
        };
        SYMMETRIES.into_iter().take(if can_transpose { 8 } else { 4 }).filter(keeps).collect()
    }

    fn orbit(&self, symmetry: &str, start: Point) -> Vec<Point> {
        let next = |&square: &Point| Some(self.image(symmetry, square)).filter(|&it| it != start);
        successors(Some(start), next).collect()
    }

    /// A step's number is that of its orbit's first square, from 0 in reading order.
    pub(super) fn steps(&self, symmetry: &str) -> Vec<usize> {
        let is_first = |site: Point| self.orbit(symmetry, site).iter().all(|&it| site <= it);
        self.squares().positions(|square| self.is_site(square) && is_first(square)).collect()
    }

    /// Where one move leads, or `None` past an edge that is not joined.
    fn landing(&self, from: Point, by: Point) -> Option<Point> {
        let within = |end: i64, side: i64, is_joined: bool| {
            (is_joined || (0..side).contains(&end)).then(|| end.rem_euclid(side))
        };
        let row = within(from.0 + by.0, self.rows, self.joins_rows)?;
        Some((row, within(from.1 + by.1, self.columns, self.joins_columns)?))
    }

    /// The other sites that are one leap away.
    fn leapt_to(&self, from: Point) -> impl Iterator<Item = Point> {
        let leaps = self.leaps.iter().flat_map(|&leap| [leap, opposite(leap)]);
        let landings = leaps.filter_map(move |leap| self.landing(from, leap));
        landings.filter(move |&to| to != from && self.is_site(to))
    }

    /// Rides both ways from a site, until a wall, an edge or the site itself.
    fn line(&self, from: Point, ride: Point) -> Line {
        let one_way = |by: Point| {
            successors(self.landing(from, by), move |&square| self.landing(square, by))
                .take_while(move |&square| square != from && self.symbol(square) != b'#')
        };
        let squares = one_way(ride).chain(one_way(opposite(ride))).chain([from]);
        squares.filter(|&square| self.is_site(square)).sorted().dedup().collect()
    }

    pub(super) fn derive(
        &self,
        symmetry: &str,
        order: &[usize],
        facts: &mut Facts,
        visit: &mut Visitor,
    ) -> Flow {
        let square = |number: usize| (number as i64 / self.columns, number as i64 % self.columns);
        let orbits = order.iter().map(|&it| self.orbit(symmetry, square(it))).collect_vec();
        let position: FxHashMap<Point, usize> = (orbits.iter().enumerate())
            .flat_map(|(at, orbit)| orbit.iter().map(move |&site| (site, at)))
            .collect();
        let mut for_each_step = |is_needed: bool, fact: Fact| {
            order.iter().filter(|_| is_needed).map(|_| facts.declare(fact)).collect_vec()
        };
        let ruled_out = for_each_step(self.forbids_attacks, Fact::FLAG);
        let dominated = for_each_step(self.dominates, Fact { values: 2, least: 1 });
        let never = facts.declare(Fact { values: 1, least: 0 });
        let mut known_lines: FxHashMap<(Point, Point), (Line, FactId)> = FxHashMap::default();

        for (at, orbit) in orbits.iter().enumerate().rev() {
            let mut lines = Vec::new();
            for (&site, &ride) in iproduct!(orbit, &self.rides) {
                if !known_lines.contains_key(&(site, ride)) {
                    let (line, fact) = (self.line(site, ride), facts.declare(Fact::FLAG));
                    known_lines.extend(line.iter().map(|&it| ((it, ride), (line.clone(), fact))));
                }
                lines.push(known_lines[&(site, ride)].clone());
            }
            let leapt_to: BTreeSet<usize> = orbit
                .iter()
                .flat_map(|&site| self.leapt_to(site))
                .map(|it| position[&it])
                .collect();
            let attacks_itself =
                leapt_to.contains(&at) || !lines.iter().map(|it| it.1).all_unique();

            let mut changes = Vec::new();
            if self.forbids_attacks {
                changes.push((ruled_out[at], Change::Add(1)));
                changes.extend(leapt_to.range(at + 1..).map(|&it| (ruled_out[it], Change::Raise)));
                changes.extend(lines.iter().map(|&(_, fact)| (fact, Change::Add(1))));
            }
            if self.forbids_attacks && attacks_itself {
                changes = vec![(never, Change::Add(1))];
            } else if self.dominates {
                let ridden_to = lines.iter().flat_map(|it| it.0.iter()).map(|it| position[it]);
                let reached = ridden_to.chain(leapt_to).chain([at]).unique();
                changes.extend(reached.map(|it| (dominated[it], Change::Raise)));
            }
            let is_forced = self.symbol(orbit[0]) == b'@';
            visit(facts, Step { changes, size: orbit.len(), is_forced })?;
        }
        Ok(())
    }
}
