//! A board as sites on lines. It walks its own lines, and so shares no encoder with another engine.

use std::{
    array,
    ops::{BitAnd, BitOr, Index, Not},
};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{
    engine::search::fit,
    model::{Case, Choice, Symmetry},
    problem::board::{Board, Cell, Problem, Square, Step},
};

pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 1;
pub(super) const RISING: usize = 2;
pub(super) const FALLING: usize = 3;
/// In each direction.
pub(super) const MOST_LINES: usize = 64;
/// The turns of a square. A larger group has shifts, and is not used.
pub(super) const MOST_SYMMETRIES: usize = 8;
/// The search for pieces recurses once for each piece, so this bounds its stack.
const MOST_SQUARES: u64 = 64 * 64;

/// A set of lines, with a word for each direction.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct LineSet {
    pub words: [u64; 4],
}

impl LineSet {
    #[inline(always)]
    pub fn straight(rows: u64, columns: u64) -> Self {
        Self { words: [rows, columns, 0, 0] }
    }

    #[inline(always)]
    pub fn diagonal(rising: u64, falling: u64) -> Self {
        Self { words: [0, 0, rising, falling] }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.words.iter().fold(0, |all, word| all | word) == 0
    }
}

/// The lines of one direction.
impl Index<usize> for LineSet {
    type Output = u64;

    #[inline(always)]
    fn index(&self, direction: usize) -> &u64 {
        &self.words[direction]
    }
}

impl BitAnd for LineSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self { words: array::from_fn(|direction| self[direction] & other[direction]) }
    }
}

impl BitOr for LineSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { words: array::from_fn(|direction| self[direction] | other[direction]) }
    }
}

impl Not for LineSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self { words: self.words.map(|word| !word) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub lines: LineSet,
    pub choice: Choice,
    /// Whether a further piece may stand here.
    pub is_free: bool,
}

/// A symmetry that takes rows and columns to rows and columns.
pub(super) struct LineImages {
    pub symmetry: Symmetry,
    /// The image of each row and each column, as a set of one line. Such a set has its rows in the high half.
    pub of: [[u128; MOST_LINES]; 2],
}

pub(super) struct Grid<'a> {
    pub case: Case<'a>,
    /// Whether pieces may not attack each other.
    pub is_independent: bool,
    pub sites: Vec<Site>,
    /// The lines that have a site.
    pub all: LineSet,
    /// The pieces that are there from the start.
    pub placed: Vec<Choice>,
    /// The lines of those pieces.
    pub occupied: LineSet,
    /// They form a group, since they are those of the problem's group that keep the rows and columns. The
    /// identity is the first.
    pub images: Vec<LineImages>,
}

/// The line of each square that is a site, unless there are too many lines.
fn lines(board: &Board, ride: Step) -> Option<FxHashMap<Square, usize>> {
    let mut line_of = FxHashMap::default();
    let mut unused = 0..MOST_LINES;
    for start in board.sites() {
        if !line_of.contains_key(&start) {
            let line = unused.next()?;
            let others = board.ride(start, ride).chain(board.ride(start, -ride));
            line_of.extend(others.chain([start]).map(|square| (square, line)));
        }
    }
    Some(line_of)
}

pub(super) fn has_few_lines(problem: &Problem) -> bool {
    let board = problem.board();
    board.area() <= MOST_SQUARES
        && problem.piece().rides().iter().all(|&ride| lines(board, ride).is_some())
}

/// The board's sites. The directions with the most lines play the diagonals, and a piece with fewer than four lacks
/// the first ones.
fn sites(problem: &Problem, refused: &[Choice]) -> Vec<Site> {
    let board = problem.board();
    let lines_along = |&ride: &Step| lines(board, ride).expect("the case fits");
    let mut directions = problem.piece().rides().iter().map(lines_along).collect_vec();
    directions.sort_by_key(|line_of| line_of.values().max().copied());

    let site = |square: Square| {
        let mut lines = LineSet::default();
        for (word, line_of) in lines.words.iter_mut().rev().zip(directions.iter().rev()) {
            *word = 1 << line_of[&square];
        }
        let choice = board.choice(square);
        Site { lines, choice, is_free: refused.binary_search(&choice).is_err() }
    };
    board.sites().map(site).collect()
}

impl<'a> Grid<'a> {
    /// `None` if the pieces that are there from the start leave no solution.
    pub fn new(case: Case<'a>) -> Option<Self> {
        let problem = fit::board_of(case);
        let board = problem.board();
        let is_independent = problem.rules.forbids_attacks();
        let mut sites = sites(problem, case.refused);
        let clashes =
            |site: &Site, occupied: LineSet| is_independent && !(site.lines & occupied).is_empty();

        let mut placed = Vec::new();
        let mut occupied = LineSet::default();
        for site in &mut sites {
            let is_placed = board.cell(board.square_of(site.choice)) == Cell::Placed;
            if is_placed || case.taken.contains(&site.choice) {
                if !site.is_free || clashes(site, occupied) {
                    return None;
                }
                placed.push(site.choice);
                site.is_free = false;
                occupied = occupied | site.lines;
            }
        }
        if placed.len() as u64 > case.size.most || case.size.is_empty() {
            return None;
        }
        for site in &mut sites {
            site.is_free &= !clashes(site, occupied);
        }

        let all = sites.iter().fold(LineSet::default(), |all, site| all | site.lines);
        let mut grid =
            Self { case, is_independent, sites, all, placed, occupied, images: Vec::new() };
        let is_queen = problem.piece().rides().len() == 4 && case.is_unrestricted();
        if let Some(group) =
            is_queen.then(|| case.problem.group()).filter(|group| group.len() <= MOST_SYMMETRIES)
        {
            let images = |symmetry| {
                grid.images_under(symmetry, false).or_else(|| grid.images_under(symmetry, true))
            };
            grid.images = group.into_iter().filter_map(images).collect();
        }
        Some(grid)
    }

    /// The most pieces that a solution may have.
    pub fn most_pieces(&self) -> u32 {
        self.case.size.most.min(self.sites.len() as u64) as u32
    }

    /// `None` unless the sites of each row go to one row and those of each column to one column, or with
    /// `transposes` the other way round.
    fn images_under(&self, symmetry: Symmetry, transposes: bool) -> Option<LineImages> {
        let mut of = [[0; MOST_LINES]; 2];
        for site in &self.sites {
            let choice = self.case.problem.image(symmetry, site.choice);
            let image =
                self.sites[self.sites.binary_search_by_key(&choice, |site| site.choice).ok()?];
            for from in [ROWS, COLUMNS] {
                let to = from ^ usize::from(transposes);
                let line = site.lines[from].trailing_zeros() as usize;
                let shift = if to == ROWS { 64 } else { 0 };
                of[from][line] |= u128::from(image.lines[to]) << shift;
            }
        }
        let mut images = of.iter().flatten().filter(|&&lines| lines != 0);
        let is_one_to_one =
            images.clone().all(|lines| lines.is_power_of_two()) && images.all_unique();
        is_one_to_one.then_some(LineImages { symmetry, of })
    }
}
