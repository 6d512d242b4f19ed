//! A board or a graph with its rules: the squares, who attacks whom, and what else a placement must keep to.
//!
//! A graph's vertices are its squares. A *site* is a square that can hold a piece. Attack is mutual within a kind:
//! the squares that a kind attacks from a square are also those from which it attacks that square.

use itertools::{Either, Itertools};

use super::{Grid, Moves, rules::Rules};
use crate::{
    base::{
        budget::{Budget, Flow},
        error::Result,
        limits,
    },
    format::stated::{StatedBoard, StatedGraph},
    proof::check::{syntax::number, wrong},
};

/// A piece of one kind, on the square that has this number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Piece {
    pub kind: usize,
    pub square: usize,
}

impl Piece {
    /// No board has this many squares.
    const NUMBERS_PER_KIND: u64 = 1_000_000_000_000_000;

    /// Numbers are in the same order as pieces.
    pub fn number(self) -> u64 {
        self.kind as u64 * Self::NUMBERS_PER_KIND + self.square as u64
    }

    pub fn from_number(number: u64) -> Self {
        Self {
            kind: (number / Self::NUMBERS_PER_KIND) as usize,
            square: (number % Self::NUMBERS_PER_KIND) as usize,
        }
    }
}

enum Ground {
    /// With the moves of each kind.
    Board(Grid, Vec<Moves>),
    /// Each vertex's neighbours.
    Graph(Vec<Vec<usize>>),
}

pub(crate) struct Arena {
    ground: Ground,
    pub rules: Rules,
    pub kinds: usize,
    /// The squares that hold a piece of kind 0 in every placement.
    pub placed: Vec<usize>,
    /// How many pieces there are of each kind after the first. The black army is not listed.
    pub further_counts: Vec<usize>,
    /// How many pieces each *zone* has: each row, each column and each region.
    pub quota: Option<usize>,
    /// Each square's region, if there are any.
    pub regions: Vec<usize>,
}

impl Arena {
    /// The symbols that a board's grid may have.
    pub const SYMBOLS: &str = ".*#@+?";

    pub fn of_graph(stated: &StatedGraph, budget: &Budget) -> Flow<Self> {
        let rules = Rules::new(&stated.rule, &stated.piece_attackers, &stated.empty_attackers)?;
        Ok(Self {
            ground: Ground::Graph(read_neighbours(stated, budget)?),
            rules,
            kinds: if rules.is_peaceable { 2 } else { 1 },
            placed: Vec::new(),
            further_counts: Vec::new(),
            quota: None,
            regions: Vec::new(),
        })
    }

    /// The caller reads the `grid`, since formats differ on whether an open one is spelled out.
    pub fn of_board(stated: &StatedBoard, grid: Grid) -> Result<Self> {
        let rules = Rules::new(&stated.rule, &stated.piece_attackers, &stated.empty_attackers)?;
        if !is_quota_allowed(stated, rules) {
            return Err(wrong("quota", "it does not go with the rest of the board"));
        }

        let mut moves = vec![Moves::new(&stated.leaps, &stated.rides)?];
        if rules.is_peaceable {
            moves.push(Moves::new(&stated.leaps, &stated.rides)?);
        }
        let mut further_counts = Vec::new();
        for kind in stated.with.iter().flatten() {
            moves.push(Moves::new(&kind.leaps, &kind.rides)?);
            further_counts.push(kind.count as usize);
        }
        limits::KINDS.check("the problem", moves.len() as u64)?;

        let regions = match &stated.regions {
            Some(text) => read_regions(text, stated.rows as usize)?,
            None => Vec::new(),
        };
        Ok(Self {
            rules,
            kinds: moves.len(),
            placed: grid.placed(),
            further_counts,
            quota: stated.quota.map(|quota| quota as usize),
            regions,
            ground: Ground::Board(grid, moves),
        })
    }

    /// A board's grid, and the moves of each kind. A graph has neither.
    pub fn board(&self) -> Option<(&Grid, &[Moves])> {
        match &self.ground {
            Ground::Board(grid, moves) => Some((grid, moves)),
            Ground::Graph(_) => None,
        }
    }

    pub fn square_count(&self) -> usize {
        match &self.ground {
            Ground::Board(grid, _) => grid.area(),
            Ground::Graph(neighbours) => neighbours.len(),
        }
    }

    /// Where the rules ignore empty squares, a target (`+`) is only a hole, and an exempt square (`?`) is only open.
    pub fn symbol(&self, square: usize) -> u8 {
        let Ground::Board(grid, _) = &self.ground else { return b'.' };
        match grid.symbol_at(square) {
            b'+' if !self.rules.watches_empty_squares() => b'*',
            b'?' if !self.rules.watches_empty_squares() => b'.',
            symbol => symbol,
        }
    }

    pub fn is_site(&self, square: usize) -> bool {
        matches!(self.symbol(square), b'.' | b'@' | b'?')
    }

    /// In ascending order.
    pub fn sites(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.square_count()).filter(|&square| self.is_site(square))
    }

    /// A square as a message names it.
    pub fn name_of(&self, square: usize) -> String {
        let Ground::Board(grid, _) = &self.ground else { return format!("vertex {}", square + 1) };
        let (row, column) = grid.square(square);
        format!("row {}, column {}", row + 1, column + 1)
    }

    /// The other squares that a piece attacks, in any order. One may come twice.
    pub fn attacks(&self, Piece { kind, square }: Piece) -> impl Iterator<Item = usize> {
        match &self.ground {
            Ground::Graph(neighbours) => Either::Left(neighbours[square].iter().copied()),
            Ground::Board(grid, moves) => {
                let from = grid.square(square);
                let leapt_to = grid.leapt_to(from, &moves[kind]);
                let ridden_to =
                    moves[kind].rides.iter().flat_map(move |&ride| grid.ridden_to(from, ride));
                Either::Right(leapt_to.chain(ridden_to).map(|to| grid.number(to)))
            }
        }
    }

    /// The same squares, each once and in ascending order.
    pub fn attacked_by(&self, piece: Piece) -> impl Iterator<Item = usize> + use<> {
        self.attacks(piece).sorted_unstable().dedup()
    }

    /// The same squares on a board, as the *rays* that a piece can block: those of each ride each way, and each leap's
    /// alone.
    pub fn rays(&self, piece: Piece) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        let (grid, moves) = self.board().expect("only a board has blocking");
        let from = grid.square(piece.square);
        let moves = &moves[piece.kind];
        let leaps = grid.leapt_to(from, moves).map(|to| Either::Left([to].into_iter()));
        let rides = moves.rides.iter().flat_map(move |&ride| grid.rays(from, ride));
        leaps.chain(rides.map(Either::Right)).map(|ray| ray.map(|to| grid.number(to)))
    }

    /// The other pieces that cannot be there with a `piece`. One may come twice.
    pub fn rivals(&self, piece: Piece) -> Vec<Piece> {
        let mut rivals = Vec::new();
        for kind in 0..self.kinds {
            let on_same_square = Piece { kind, square: piece.square };
            if kind != piece.kind {
                rivals.push(on_same_square);
            }
            if self.rules.forbids_attack_between(piece.kind, kind) {
                // Either piece may be the attacker, and attack is mutual within a kind.
                let attackers = [piece, on_same_square].into_iter().dedup();
                let squares = attackers.flat_map(|attacker| self.attacks(attacker));
                let sites = squares.filter(|&square| self.is_site(square));
                rivals.extend(sites.map(|square| Piece { kind, square }));
            }
        }
        rivals
    }

    /// The zones are numbered with the rows first, then the columns, and then the regions. Only a quota has any.
    pub fn zone_count(&self) -> usize {
        let side = self.square_count().isqrt();
        match self.quota {
            None => 0,
            Some(_) if self.regions.is_empty() => 2 * side,
            Some(_) => 3 * side,
        }
    }

    pub fn zones_of(&self, square: usize) -> Vec<usize> {
        if self.quota.is_none() {
            return Vec::new();
        }
        let side = self.square_count().isqrt();
        let mut zones = vec![square / side, side + square % side];
        zones.extend(self.regions.get(square).map(|region| 2 * side + region));
        zones
    }
}

/// A quota needs a square board with room for the further kinds, and regions need a quota. Peaceable armies take none
/// of these.
fn is_quota_allowed(stated: &StatedBoard, rules: Rules) -> bool {
    if rules.is_peaceable && (stated.quota.is_some() || stated.with.is_some()) {
        return false;
    }
    let Some(quota) = stated.quota else { return stated.regions.is_none() };
    let further_pieces: u64 = stated.with.iter().flatten().map(|kind| u64::from(kind.count)).sum();
    stated.rows == stated.columns && further_pieces <= u64::from(quota) * u64::from(stated.rows)
}

fn read_neighbours(stated: &StatedGraph, budget: &Budget) -> Flow<Vec<Vec<usize>>> {
    limits::VERTICES.check("the graph", stated.vertices.into())?;
    // An edge takes at least 4 bytes of text, and 16 in the lists.
    let list_bytes = size_of::<Vec<usize>>() as u64;
    budget.hold(list_bytes * u64::from(stated.vertices) + 4 * stated.edges.len() as u64)?;

    let mut neighbours = vec![Vec::new(); stated.vertices as usize];
    for line in stated.edges.split_terminator('\n') {
        budget.check()?;
        let Some((Some(a), Some(b))) = line.split(' ').map(number::<usize>).collect_tuple() else {
            let why = "each line must have two numbers, with one space between";
            return Err(wrong("edges", why).into());
        };
        if !(0 < a && a < b && b <= neighbours.len()) {
            let why = format!("{a} {b} are not two vertices in ascending order");
            return Err(wrong("edges", why).into());
        }
        neighbours[a - 1].push(b - 1);
        neighbours[b - 1].push(a - 1);
    }
    Ok(neighbours)
}

/// Each square's region, from 0, on a square board of this `side`.
fn read_regions(text: &str, side: usize) -> Result<Vec<usize>> {
    let refusal =
        || wrong("regions", "expected a number for each square, and each number from 1 to `rows`");
    let region = |word: &str| number::<usize>(word)?.checked_sub(1).filter(|&region| region < side);
    let read_row = |line: &str| line.split(' ').map(region).collect::<Option<Vec<_>>>();

    let rows: Option<Vec<_>> = text.split_terminator('\n').map(read_row).collect();
    let rows = rows.ok_or_else(refusal)?;
    let is_square = rows.len() == side && rows.iter().all(|row| row.len() == side);
    if !is_square || rows.iter().flatten().unique().count() != side {
        return Err(refusal());
    }
    Ok(rows.concat())
}
