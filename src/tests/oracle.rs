//! Random small problems, and their placements by brute force. Nothing here calls the crate's own
//! geometry, judge or symmetry.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::pick;
use crate::{
    Board, Cell, Piece, PieceSet, Pieces, Placement, Problem, Rule, Square, Topology, Turn,
};

pub type Point = (i64, i64);
pub type Points = BTreeSet<Point>;

pub fn points(placement: &Placement) -> Points {
    placement.squares().iter().map(|square| (square.row().into(), square.column().into())).collect()
}

#[derive(Debug)]
pub struct Sample {
    rows: i64,
    columns: i64,
    cells: Vec<Cell>,
    topology: Topology,
    /// With every opposite step spelled out.
    leaps: Points,
    rides: Points,
    rule: Rule,
    pub pieces: Pieces,
    pub unique: bool,
    pub invariant: Option<Turn>,
}

/// A symmetry as a matrix.
pub type Matrix = [Point; 2];
const HALF_TURN: Matrix = [(-1, 0), (0, -1)];

pub fn matrix_of(turn: Turn) -> Matrix {
    match turn {
        Turn::Half => HALF_TURN,
        Turn::Quarter => [(0, 1), (-1, 0)],
        Turn::MirrorRows => [(-1, 0), (0, 1)],
        Turn::MirrorColumns => [(1, 0), (0, -1)],
        Turn::Diagonal => [(0, 1), (1, 0)],
        Turn::Antidiagonal => [(0, -1), (-1, 0)],
    }
}

pub fn piece_of(leaps: &Points, rides: &Points) -> Piece {
    let list =
        |steps: &Points| steps.iter().map(|(down, right)| format!("[{down}, {right}]")).join(", ");
    let toml =
        format!("[odd]\noriented-leaps = [{}]\noriented-rides = [{}]", list(leaps), list(rides));
    PieceSet::built_in().with_toml(&toml).unwrap().get("odd").unwrap()
}

pub fn apply([a, b]: Matrix, (x, y): Point) -> Point {
    (a.0 * x + a.1 * y, b.0 * x + b.1 * y)
}

pub fn all_matrices() -> impl Iterator<Item = Matrix> {
    iproduct!([1, -1], [1, -1]).flat_map(|(p, q)| [[(p, 0), (0, q)], [(0, p), (q, 0)]])
}

pub fn random_steps(random: &mut Rng) -> Points {
    let step = *pick(
        &[(0, 1), (0, 1), (1, 1), (1, 1), (1, 2), (0, 2), (2, 2), (1, -1), (1, 0), (1, 5)],
        random,
    );
    match random.u8(..6) {
        0 | 1 => Points::new(),
        2 => [step, apply(HALF_TURN, step)].into(),
        _ => all_matrices().map(|matrix| apply(matrix, step)).collect(),
    }
}

impl Sample {
    pub fn random(random: &mut Rng) -> Self {
        let (rows, columns) = *pick(
            &[
                (0, 0),
                (0, 2),
                (1, 1),
                (1, 6),
                (2, 2),
                (2, 5),
                (3, 3),
                (3, 3),
                (3, 4),
                (4, 3),
                (4, 4),
                (4, 4),
                (5, 5),
            ],
            random,
        );
        let rule = *pick(
            &[
                Rule::Nonattacking,
                Rule::Nonattacking,
                Rule::Dominating,
                Rule::IndependentDominating,
            ],
            random,
        );
        let mut sample = Self {
            rows,
            columns,
            cells: vec![Cell::Open; (rows * columns) as usize],
            topology: *pick(
                &[Topology::Plane, Topology::Plane, Topology::Cylinder, Topology::Torus],
                random,
            ),
            leaps: if random.bool() { random_steps(random) } else { Points::new() },
            rides: &random_steps(random)
                | &if random.bool() { random_steps(random) } else { Points::new() },
            rule,
            pieces: *pick(
                &[
                    Pieces::Max,
                    Pieces::Min,
                    Pieces::Any,
                    Pieces::Exactly(rows.min(columns) as u64),
                    Pieces::Exactly(random.u64(..7)),
                ],
                random,
            ),
            unique: random.u8(..4) == 0,
            invariant: None,
        };
        if sample.leaps.is_empty() && sample.rides.is_empty() {
            sample.rides = [(1, 1), (1, -1), (-1, 1), (-1, -1)].into();
        }
        sample.mark_squares(random);
        if !sample.unique && random.u8(..3) == 0 {
            let turn = *pick(Turn::ALL, random);
            sample.invariant = sample.group().contains(&matrix_of(turn)).then_some(turn);
        }
        sample
    }

    /// Marks whole orbits of some symmetry, so that many boards keep one.
    fn mark_squares(&mut self, random: &mut Rng) {
        let matrix = *pick(
            &all_matrices().filter(|it| self.rows == self.columns || it[0].1 == 0).collect_vec(),
            random,
        );
        let most_sites = if self.rule == Rule::Dominating { 10 } else { 14 };
        let mut marks = random.usize(..3).min(self.cells.len());
        while marks > 0 || self.sites().len() > most_sites {
            marks = marks.saturating_sub(1);
            let cell = *pick(
                &[Cell::Hole, Cell::Hole, Cell::Hole, Cell::Wall, Cell::Wall, Cell::Placed],
                random,
            );
            let mut point =
                (random.i64(..).rem_euclid(self.rows), random.i64(..).rem_euclid(self.columns));
            for _ in 0..4 {
                self.cells[(point.0 * self.columns + point.1) as usize] = cell;
                point = self.image(matrix, point);
            }
        }
    }

    pub fn problem(&self) -> Problem {
        let piece = piece_of(&self.leaps, &self.rides);
        let mut board = Board::new(self.rows as u32, self.columns as u32)
            .unwrap()
            .with_topology(self.topology)
            .unwrap();
        for point in self.points() {
            board.set(Square::new(point.0 as u32, point.1 as u32), self.cell(point)).unwrap();
        }
        let problem =
            Problem::new(piece, board).with_rule(self.rule).unwrap().with_pieces(self.pieces);
        match self.invariant {
            Some(turn) => problem.invariant_under(turn).unwrap(),
            None if self.unique => problem.up_to_symmetry().unwrap(),
            None => problem,
        }
    }

    fn points(&self) -> impl Iterator<Item = Point> + use<> {
        iproduct!(0..self.rows, 0..self.columns)
    }

    fn cell(&self, (row, column): Point) -> Cell {
        self.cells[(row * self.columns + column) as usize]
    }

    pub fn sites(&self) -> Vec<Point> {
        self.points()
            .filter(|&point| matches!(self.cell(point), Cell::Open | Cell::Placed))
            .collect()
    }

    fn landing(&self, from: Point, step: Point, times: i64) -> Option<Point> {
        let (mut row, mut column) = (from.0 + times * step.0, from.1 + times * step.1);
        if self.topology != Topology::Plane {
            column = column.rem_euclid(self.columns);
        }
        if self.topology == Topology::Torus {
            row = row.rem_euclid(self.rows);
        }
        ((0..self.rows).contains(&row) && (0..self.columns).contains(&column))
            .then_some((row, column))
    }

    fn attacks(&self, from: Point, to: Point) -> bool {
        let rides_to = |&step: &Point| {
            let way =
                (1..=self.rows * self.columns).map_while(|times| self.landing(from, step, times));
            way.take_while(|&point| self.cell(point) != Cell::Wall).contains(&to)
        };
        from != to
            && (self.leaps.iter().any(|&step| self.landing(from, step, 1) == Some(to))
                || self.rides.iter().any(rides_to))
    }

    /// Every set of sites that keeps the rule.
    pub fn legal(&self) -> Vec<Points> {
        let sites = self.sites();
        let mask = |test: &dyn Fn(Point) -> bool| {
            sites.iter().positions(|&site| test(site)).map(|at| 1u32 << at).sum::<u32>()
        };
        let attacked = sites.iter().map(|&from| mask(&|to| self.attacks(from, to))).collect_vec();
        let (placed, all) = (mask(&|site| self.cell(site) == Cell::Placed), mask(&|_| true));
        let members = |set: u32| (0..sites.len()).filter(move |at| set >> at & 1 == 1);
        let is_legal = |&set: &u32| {
            let reach = members(set).fold(0, |reach, at| reach | attacked[at]);
            set & placed == placed
                && (self.rule == Rule::Dominating || set & reach == 0)
                && (self.rule == Rule::Nonattacking || set | reach == all)
        };
        (0..=all).filter(is_legal).map(|set| members(set).map(|at| sites[at]).collect()).collect()
    }

    fn image(&self, matrix: Matrix, (row, column): Point) -> Point {
        let (x, y) = apply(matrix, (2 * row - self.rows + 1, 2 * column - self.columns + 1));
        ((x + self.rows - 1) / 2, (y + self.columns - 1) / 2)
    }

    fn group(&self) -> Vec<Matrix> {
        let keeps = |&matrix: &Matrix| {
            // A leap that is also a ride adds nothing to the piece.
            let keeps_steps =
                |steps: &Points| steps.iter().all(|&step| steps.contains(&apply(matrix, step)));
            (matrix[0].1 == 0 || self.rows == self.columns && self.topology != Topology::Cylinder)
                && keeps_steps(&(&self.leaps - &self.rides))
                && keeps_steps(&self.rides)
                && self
                    .points()
                    .all(|point| self.cell(point) == self.cell(self.image(matrix, point)))
        };
        all_matrices().filter(keeps).collect()
    }

    /// Those of the `legal` sets that the problem asks for, with this number of `pieces`.
    pub fn wanted(&self, legal: &[Points], pieces: Pieces) -> BTreeSet<Points> {
        let size = match pieces {
            Pieces::Exactly(size) => Some(size as usize),
            Pieces::Max => legal.iter().map(Points::len).max(),
            Pieces::Min => legal.iter().map(Points::len).min(),
            Pieces::Any => None,
        };
        let image = |matrix, set: &Points| {
            set.iter().map(|&point| self.image(matrix, point)).collect::<Points>()
        };
        let group = if self.unique { self.group() } else { Vec::new() };
        let is_wanted = |set: &&Points| {
            size.is_none_or(|size| set.len() == size)
                && self.invariant.is_none_or(|turn| image(matrix_of(turn), set) == **set)
                && group.iter().all(|&matrix| image(matrix, set) >= **set)
        };
        legal.iter().filter(is_wanted).cloned().collect()
    }
}
