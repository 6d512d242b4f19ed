//! How a problem with general rules is drawn, and handed to the crate.

use std::ops::Bound;

use fastrand::Rng;
use itertools::Itertools;

use super::{ENDLESS, GeneralOracle, Kind, Range};
use crate::{
    Blocking, Cell, Graph, Pieces, Problem, Regions, Rule, Topology, Turn,
    problem::instance::AnyProblem,
    tests::{
        oracle::{Grid, Moves, random_steps, square_at},
        pick,
    },
};

impl Range {
    fn random(random: &mut Rng) -> Self {
        let least = *pick(&[0, 0, 0, 1, 1, 2, 3, 40], random);
        let most = *pick(&[least, least + 1, least + 2, least + 50, ENDLESS, ENDLESS], random);
        Self { least, most }
    }

    fn bounds(self) -> (Bound<u32>, Bound<u32>) {
        let end = if self.most == ENDLESS { Bound::Unbounded } else { Bound::Included(self.most) };
        (Bound::Included(self.least), end)
    }
}

impl Kind {
    fn random(random: &mut Rng) -> Self {
        let mut leaps = random_steps(random);
        let mut rides = random_steps(random);
        let count = *pick(&[0, 1, 1, 1, 2], random);
        let prefers_leaps = random.bool();
        if leaps.is_empty() && rides.is_empty() {
            leaps = [(0, 1), (0, -1)].into();
        } else if prefers_leaps && !leaps.is_empty() {
            rides.clear();
        }
        Self { moves: Moves { leaps, rides }, count }
    }
}

impl GeneralOracle {
    pub fn random(random: &mut Rng) -> Self {
        let rule = if random.bool() { *pick(Rule::ALL, random) } else { Rule::Nonattacking };
        let is_graph = random.u8(..5) == 0;

        // Peaceable armies take none of these extras, and a graph takes only the ranges.
        let mut one_in = |odds: u8| rule != Rule::Peaceable && random.u8(..odds) == 0;
        let has_piece_range = one_in(3);
        let has_empty_range = one_in(4);
        let has_quota = one_in(4) && !is_graph;
        let other_kinds =
            if is_graph { 0 } else { usize::from(one_in(3)) + usize::from(one_in(8)) };

        let (rows, columns) =
            if is_graph { (1, random.i64(0..=9)) } else { random_size(has_quota, random) };
        let mut kinds = (0..=other_kinds).map(|_| Kind::random(random)).collect_vec();
        if rule == Rule::Peaceable {
            kinds.push(kinds[0].clone());
        }
        let is_plane = is_graph || random.bool();
        let topology = if is_plane { Topology::Plane } else { *pick(Topology::ALL, random) };
        let grid = Grid { rows, columns, topology };

        let edges = is_graph.then(|| random_edges(columns, random));
        let piece_attackers = has_piece_range.then(|| Range::random(random));
        let empty_attackers = has_empty_range.then(|| Range::random(random));
        let a_few = Pieces::Exactly(random.u64(..4));
        let pieces = *pick(&[Pieces::Max, Pieces::Min, Pieces::Any, a_few], random);

        let mut oracle = Self {
            grid,
            cells: vec![Cell::Open; grid.area()],
            edges,
            kinds,
            rule,
            piece_attackers,
            empty_attackers,
            pieces_block: false,
            quota: None,
            regions: None,
            pieces,
            unique: false,
            shifts: false,
            invariant: None,
        };
        if has_quota {
            oracle.add_quota(random);
        }
        if !is_graph {
            oracle.mark_squares(random);
            oracle.choose_symmetry(random);
        }
        oracle
    }

    /// A board on which pieces block, and some ride. Most have ranges under which that matters.
    pub fn random_with_blocking(random: &mut Rng) -> Self {
        loop {
            let mut oracle = Self::random(random);
            let has_rider = oracle.kinds.iter().any(|kind| !kind.moves.rides.is_empty());
            if oracle.edges.is_some() || !has_rider || oracle.sites().len() < 5 {
                continue;
            }
            // A range for empty squares could take the symmetry away, by giving marks a meaning.
            if oracle.rule != Rule::Peaceable && random.u8(..5) > 0 {
                let least = random.u32(..3);
                let most = *pick(&[least.max(1), least + 1, least + 2, ENDLESS], random);
                oracle.piece_attackers = Some(Range { least, most });
            }
            return Self { pieces_block: true, ..oracle };
        }
    }

    /// The legal solutions if rides passed over pieces.
    pub fn legal_without_blocking(self) -> Vec<super::PieceMap> {
        Self { pieces_block: false, ..self }.legal()
    }

    /// Adds a quota and perhaps regions, unless the other kinds alone would exceed the quota.
    fn add_quota(&mut self, random: &mut Rng) {
        let side = self.grid.rows as usize;
        let quota = *pick(&[1, 1, 1, 2, 2, 0], random);
        let of_other_kinds: u32 = self.kinds[1..].iter().map(|kind| kind.count).sum();
        let Some(of_first_kind) = (quota * side as u32).checked_sub(of_other_kinds) else { return };

        self.quota = Some(quota);
        if let Pieces::Exactly(_) = self.pieces {
            self.pieces = Pieces::Exactly(of_first_kind.into());
        }
        // Few placements that keep a quota keep a rule as well, so the rule is often eased.
        if random.bool() {
            self.piece_attackers = Some(Range { least: 0, most: *pick(&[2, ENDLESS], random) });
            self.empty_attackers = Some(Range::ANY);
        }

        let box_of = |square: usize| square / 8 * 2 + square % 4 / 2;
        let broken_diagonal_of = |square: usize| (square + square / side) % side;
        let mut regions = match random.u8(..4) {
            0 => return,
            1 if side == 4 => self.squares().map(box_of).collect_vec(),
            _ => self.squares().map(broken_diagonal_of).collect_vec(),
        };
        if random.bool() {
            random.shuffle(&mut regions);
        }
        self.regions = Some(regions);
    }

    /// Marks whole orbits of some symmetry, so that many boards keep one. It goes on until few enough sites are
    /// left for brute force.
    fn mark_squares(&mut self, random: &mut Rng) {
        use Cell::{Exempt, Hole, Placed, Target, Wall};
        let symmetry = self.grid.random_outline_symmetry(random);
        let most_sites = match self.kinds.len() {
            1 if self.quota.is_some() => 16,
            1 => 11,
            2 => 9,
            _ => 7,
        };

        let mut orbits_left = random.usize(..5).saturating_sub(2).min(self.cells.len());
        while orbits_left > 0 || self.sites().len() > most_sites {
            orbits_left = orbits_left.saturating_sub(1);
            let cell = *pick(&[Hole, Wall, Placed, Target, Target, Exempt, Exempt], random);

            // No orbit has more than four squares.
            let mut square = random.usize(..self.cells.len());
            for _ in 0..4 {
                self.cells[square] = cell;
                square = self.image_of_square(symmetry.into(), square);
            }
        }
    }

    fn choose_symmetry(&mut self, random: &mut Rng) {
        let turn = *pick(Turn::ALL, random);
        match random.u8(..4) {
            0 => {
                self.unique = true;
                self.shifts = self.grid.topology != Topology::Plane;
            }
            1 if random.bool() => self.unique = true,
            1 | 2 if self.has_symmetry(turn.into()) => self.invariant = Some(turn),
            _ => {}
        }
    }

    /// The same problem, made through the public API.
    pub fn instance(&self) -> AnyProblem {
        match &self.edges {
            Some(edges) => AnyProblem::Graph(self.graph(edges)),
            None => AnyProblem::Board(self.board_problem()),
        }
    }

    fn graph(&self, edges: &[(u32, u32)]) -> Graph {
        let graph = Graph::new(self.square_count() as u32, edges.iter().copied()).unwrap();
        let mut graph = graph.with_rule(self.rule).unwrap().with_pieces(self.pieces);
        if let Some(range) = self.piece_attackers {
            graph = graph.with_piece_attackers(range.bounds()).unwrap();
        }
        if let Some(range) = self.empty_attackers {
            graph = graph.with_empty_attackers(range.bounds()).unwrap();
        }
        graph
    }

    fn board_problem(&self) -> Problem {
        let mut board = self.grid.board();
        for (point, &cell) in self.grid.points().zip(&self.cells) {
            board.set(square_at(point), cell).unwrap();
        }
        // Some kinds share a letter, and some have none.
        let piece_of = |kind: &Kind| {
            let letter = [None, Some('Q'), Some('N')][kind.count as usize];
            kind.moves.piece().called("odds".into(), letter)
        };

        let problem = Problem::new(piece_of(&self.kinds[0]), board);
        let mut problem = problem.with_rule(self.rule).unwrap().with_pieces(self.pieces);
        if let Some(range) = self.piece_attackers {
            problem = problem.with_piece_attackers(range.bounds()).unwrap();
        }
        if let Some(range) = self.empty_attackers {
            problem = problem.with_empty_attackers(range.bounds()).unwrap();
        }
        if self.rule != Rule::Peaceable {
            for kind in &self.kinds[1..] {
                problem = problem.with_kind(piece_of(kind), kind.count).unwrap();
            }
        }
        if let Some(quota) = self.quota {
            problem = problem.with_quota(quota).unwrap();
        }
        if let Some(regions) = &self.regions {
            let rows = regions.chunks(self.grid.columns.max(1) as usize);
            problem = problem.with_regions(Regions::new(rows).unwrap()).unwrap();
        }

        let problem = match self.pieces_block {
            true => problem.with_blocking(Blocking::Yes),
            false => problem.without_blocking(),
        };
        match self.invariant {
            Some(turn) => problem.invariant_under(turn).unwrap(),
            None if self.shifts => problem.up_to_symmetry_and_shifts().unwrap(),
            None if self.unique => problem.up_to_symmetry().unwrap(),
            None => problem,
        }
    }
}

/// The rows and the columns of a board.
fn random_size(must_be_square: bool, random: &mut Rng) -> (i64, i64) {
    let mut sizes = vec![(2, 2), (3, 3), (3, 3), (4, 4), (4, 4), (1, 1), (0, 0)];
    if !must_be_square {
        sizes.extend([(1, 5), (2, 4), (3, 2)]);
    }
    *pick(&sizes, random)
}

/// They may include loops and repeats.
fn random_edges(vertices: i64, random: &mut Rng) -> Vec<(u32, u32)> {
    let count = random.i64(0..=2 * vertices);
    (0..count).map(|_| (random.u32(..vertices as u32), random.u32(..vertices as u32))).collect()
}
