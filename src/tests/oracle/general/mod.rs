//! The oracle for pieces under general rules, on a board or on a graph: ranges of attackers, several kinds, quotas,
//! peaceable armies, every mark and every symmetry. It tries every way to give each site a piece or none.
//!
//! A square is its position in reading order, and a set of squares is a mask. A graph's vertices are one row of
//! squares.

mod random;

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, iproduct};

use super::{Grid, Matrix, Motion, Moves, wanted_size};
use crate::{Cell, Pieces, Rule, Turn, model::Solution};

/// The kind of the piece on each square that has one.
pub type PieceMap = BTreeMap<usize, usize>;

/// One of the crate's solutions in the form used here.
pub fn piece_map_of(solution: &Solution) -> PieceMap {
    solution.choices().iter().map(|choice| (choice.index(), choice.kind())).collect()
}

/// The number of pieces of the first kind.
pub fn size(pieces: &PieceMap) -> usize {
    pieces.values().filter(|&&kind| kind == 0).count()
}

const MOST_KINDS: usize = 3;

/// For each kind, the squares that hold a piece of that kind.
type SquaresByKind = [u32; MOST_KINDS];

/// How many attackers a square may have.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Range {
    least: u32,
    most: u32,
}

const ENDLESS: u32 = u32::MAX;

impl Range {
    const NONE: Self = Self { least: 0, most: 0 };
    const ANY: Self = Self { least: 0, most: ENDLESS };
    const SOME: Self = Self { least: 1, most: ENDLESS };

    fn contains(self, attackers: u32) -> bool {
        (self.least..=self.most).contains(&attackers)
    }
}

#[derive(Clone, Debug)]
struct Kind {
    moves: Moves,
    /// How many pieces there must be, unless this is the first kind or an army.
    count: u32,
}

/// A motion of the board, with which two armies may also change colours.
#[derive(Clone, Copy)]
struct Symmetry {
    motion: Motion,
    swaps_armies: bool,
}

impl From<Turn> for Symmetry {
    fn from(turn: Turn) -> Self {
        Self { motion: turn.into(), swaps_armies: false }
    }
}

/// A random small problem with general rules.
#[derive(Debug)]
pub struct GeneralOracle {
    grid: Grid,
    cells: Vec<Cell>,
    /// Only a graph has these. They take the place of the pieces' moves.
    pub edges: Option<Vec<(u32, u32)>>,
    /// Two peaceable armies are two kinds that move alike.
    kinds: Vec<Kind>,
    pub rule: Rule,
    /// The attackers that a piece may have, in place of what the rule says.
    piece_attackers: Option<Range>,
    /// The same for an empty square.
    empty_attackers: Option<Range>,
    /// Whether a ride ends on the first piece that it meets.
    pieces_block: bool,
    /// How many pieces each row, column and region has, of all kinds together.
    quota: Option<u32>,
    /// The region of each square.
    regions: Option<Vec<usize>>,
    pub pieces: Pieces,
    /// Whether only one solution of each symmetry class is wanted.
    pub unique: bool,
    /// Whether shifts round the joined edges count as symmetries too.
    pub shifts: bool,
    /// A turn that must leave each wanted solution unchanged.
    pub invariant: Option<Turn>,
}

/// What the rules mean.
impl GeneralOracle {
    pub fn square_count(&self) -> usize {
        self.cells.len()
    }

    pub fn kind_count(&self) -> usize {
        self.kinds.len()
    }

    /// The squares that may hold a piece.
    pub fn sites(&self) -> Vec<usize> {
        let is_site = |cell: &Cell| matches!(cell, Cell::Open | Cell::Placed | Cell::Exempt);
        self.cells.iter().positions(is_site).collect()
    }

    fn squares(&self) -> std::ops::Range<usize> {
        0..self.cells.len()
    }

    fn squares_where(&self, test: impl Fn(usize) -> bool) -> u32 {
        self.squares().filter(|&square| test(square)).map(|square| 1u32 << square).sum()
    }

    /// A ride ends at a wall, and on any of the `blockers`.
    fn attacks(&self, kind: usize, from: usize, to: usize, blockers: u32) -> bool {
        if let Some(edges) = &self.edges {
            let has_edge = |a: usize, b: usize| edges.contains(&(a as u32, b as u32));
            return from != to && (has_edge(from, to) || has_edge(to, from));
        }
        let grid = self.grid;
        let is_wall = |point| {
            let square = grid.index(point);
            self.cells[square] == Cell::Wall || square != to && blockers >> square & 1 == 1
        };
        self.kinds[kind].moves.attacks(grid, is_wall, grid.point(from), grid.point(to))
    }

    /// The attackers that a piece may have.
    fn piece_range(&self) -> Range {
        self.piece_attackers.unwrap_or(match self.rule {
            Rule::Nonattacking | Rule::IndependentDominating => Range::NONE,
            Rule::TotalDominating => Range::SOME,
            Rule::Dominating | Rule::Peaceable => Range::ANY,
        })
    }

    /// The attackers that an empty square may have, if it is open or a target.
    fn empty_range(&self) -> Range {
        self.empty_attackers.unwrap_or(match self.rule {
            Rule::Nonattacking | Rule::Peaceable => Range::ANY,
            Rule::Dominating | Rule::IndependentDominating | Rule::TotalDominating => Range::SOME,
        })
    }

    /// The rows, columns and regions that must meet the quota. A board that has a quota is square.
    fn quota_zones(&self) -> Vec<u32> {
        if self.quota.is_none() {
            return Vec::new();
        }
        let side = self.grid.rows as usize;
        let mut zones = Vec::new();
        for number in 0..side {
            zones.push(self.squares_where(|square| square / side == number));
            zones.push(self.squares_where(|square| square % side == number));
            if let Some(regions) = &self.regions {
                zones.push(self.squares_where(|square| regions[square] == number));
            }
        }
        zones
    }

    /// Whether each kind after the first has its number of pieces.
    fn has_right_counts(&self, placed: &SquaresByKind) -> bool {
        if self.rule == Rule::Peaceable {
            return placed[0].count_ones() == placed[1].count_ones();
        }
        (1..self.kinds.len()).all(|kind| placed[kind].count_ones() == self.kinds[kind].count)
    }

    /// Whether a square keeps the rule. `threats` has the squares from which each kind would attack it on an
    /// empty board.
    fn keeps_rule(&self, square: usize, threats: &[u32], placed: &SquaresByKind) -> bool {
        let kinds = 0..self.kinds.len();
        let attackers_of_kind = |kind: usize| {
            let pieces = threats[kind] & placed[kind];
            if !self.pieces_block {
                return pieces.count_ones();
            }
            let occupied = placed[0] | placed[1] | placed[2];
            let attacks =
                |from| pieces >> from & 1 == 1 && self.attacks(kind, from, square, occupied);
            self.squares_where(attacks).count_ones()
        };
        let attackers: u32 = kinds.clone().map(attackers_of_kind).sum();

        match kinds.into_iter().find(|&kind| placed[kind] >> square & 1 == 1) {
            Some(army) if self.rule == Rule::Peaceable => attackers_of_kind(1 - army) == 0,
            Some(_) => self.piece_range().contains(attackers),
            None => {
                let is_watched = matches!(self.cells[square], Cell::Open | Cell::Target);
                !is_watched || self.empty_range().contains(attackers)
            }
        }
    }

    /// Every way to give each site one piece or none.
    fn candidates(&self) -> Vec<SquaresByKind> {
        let mut candidates = vec![[0; MOST_KINDS]];
        for site in self.sites() {
            for (earlier, kind) in iproduct!(0..candidates.len(), 0..self.kinds.len()) {
                let mut extended = candidates[earlier];
                extended[kind] |= 1 << site;
                candidates.push(extended);
            }
        }
        candidates
    }

    /// Every solution that keeps the rules, of any size.
    pub fn legal(&self) -> Vec<PieceMap> {
        let kinds = 0..self.kinds.len();
        let givens = self.squares_where(|square| self.cells[square] == Cell::Placed);
        let zones = self.quota_zones();
        let threats_to = |to: usize| {
            let of_kind = |kind| self.squares_where(|from| self.attacks(kind, from, to, 0));
            kinds.clone().map(of_kind).collect_vec()
        };
        let threats = self.squares().map(threats_to).collect_vec();

        let is_legal = |placed: &SquaresByKind| {
            let occupied = placed[0] | placed[1] | placed[2];
            placed[0] & givens == givens
                && zones.iter().all(|zone| Some((zone & occupied).count_ones()) == self.quota)
                && self.has_right_counts(placed)
                && self.squares().all(|square| self.keeps_rule(square, &threats[square], placed))
        };
        let piece_map = |placed: SquaresByKind| {
            iproduct!(self.squares(), kinds.clone())
                .filter(|&(square, kind)| placed[kind] >> square & 1 == 1)
                .collect()
        };
        self.candidates().into_iter().filter(is_legal).map(piece_map).collect()
    }

    /// The representatives of the `legal` solutions that the problem asks for, with this number of `pieces`.
    pub fn wanted(&self, legal: &[PieceMap], pieces: Pieces) -> BTreeSet<PieceMap> {
        let wanted_size = wanted_size(pieces, legal.iter().map(size));
        let is_wanted = |&solution: &&PieceMap| {
            wanted_size.is_none_or(|wanted| size(solution) == wanted)
                && self.invariant.is_none_or(|turn| self.image(turn.into(), solution) == *solution)
        };
        legal.iter().filter(is_wanted).map(self.representative()).collect()
    }
}

/// What symmetry means.
impl GeneralOracle {
    pub fn uses_symmetry(&self) -> bool {
        self.unique || self.invariant.is_some()
    }

    fn image_of_square(&self, motion: Motion, square: usize) -> usize {
        self.grid.index(self.grid.image(motion, self.grid.point(square)))
    }

    fn image(&self, symmetry: Symmetry, solution: &PieceMap) -> PieceMap {
        let image_of_piece = |(&square, &kind): (&usize, &usize)| {
            let kind = if symmetry.swaps_armies { 1 - kind } else { kind };
            (self.image_of_square(symmetry.motion, square), kind)
        };
        solution.iter().map(image_of_piece).collect()
    }

    /// What a square's mark comes to. Targets and exemptions mean nothing if no rule is about empty squares.
    fn role(&self, square: usize) -> Cell {
        match self.cells[square] {
            Cell::Target if self.empty_range() == Range::ANY => Cell::Hole,
            Cell::Exempt if self.empty_range() == Range::ANY => Cell::Open,
            cell => cell,
        }
    }

    /// Whether a symmetry leaves the whole problem as it is.
    fn has_symmetry(&self, Symmetry { motion, swaps_armies }: Symmetry) -> bool {
        let image = |square| self.image_of_square(motion, square);
        // Regions may change places with each other.
        let keeps_regions = |regions: &Vec<usize>| {
            let share_region = |a: usize, b: usize| regions[a] == regions[b];
            iproduct!(self.squares(), self.squares())
                .all(|(a, b)| share_region(a, b) == share_region(image(a), image(b)))
        };
        // A given piece belongs to the first army.
        let can_swap_armies = self.rule == Rule::Peaceable && !self.cells.contains(&Cell::Placed);

        self.grid.has_symmetry(motion.matrix)
            && (!swaps_armies || can_swap_armies)
            && self.kinds.iter().all(|kind| kind.moves.has_symmetry(motion.matrix))
            && self.squares().all(|square| self.role(square) == self.role(image(square)))
            && self.regions.iter().all(keeps_regions)
    }

    fn group(&self) -> Vec<Symmetry> {
        iproduct!(self.grid.motions(self.shifts), [false, true])
            .map(|(motion, swaps_armies)| Symmetry { motion, swaps_armies })
            .filter(|&symmetry| self.has_symmetry(symmetry))
            .collect()
    }

    /// The map from a solution to the least of its symmetry class. Unless classes are wanted, it changes nothing.
    pub fn representative(&self) -> impl Fn(&PieceMap) -> PieceMap {
        let group = if self.unique { self.group() } else { Vec::new() };
        move |solution| {
            let images = group.iter().map(|&symmetry| self.image(symmetry, solution));
            images.min().unwrap_or(solution.clone())
        }
    }

    /// The name of a solution's stabiliser: the group of rotations and reflections that leave it unchanged.
    pub fn stabiliser_name(&self, solution: &PieceMap) -> &'static str {
        let mut stabiliser = self.group();
        stabiliser.retain(|&symmetry| self.image(symmetry, solution) == *solution);
        let has =
            |turn| stabiliser.iter().any(|symmetry| symmetry.motion.matrix == Matrix::of(turn));

        match stabiliser.len() {
            1 => "none",
            2 if has(Turn::Half) => "half-turn",
            2 if has(Turn::MirrorRows) || has(Turn::MirrorColumns) => "mirror",
            2 => "diagonal",
            4 if has(Turn::Quarter) => "quarter-turn",
            4 if has(Turn::MirrorRows) => "two-mirrors",
            4 => "two-diagonals",
            _ => "all",
        }
    }
}
