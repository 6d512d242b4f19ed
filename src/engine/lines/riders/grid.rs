//! A board as sites on lines. It walks its own lines, and so shares no encoder with another engine.

use std::{
    array,
    ops::{BitAnd, BitOr, Not},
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
pub(super) const MOST_LINES: usize = 64;
/// The search for pieces recurses once for each.
const MOST_SQUARES: u64 = 64 * 64;

/// A set of lines, with a word for each direction.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct LineSet(pub [u64; 4]);

impl LineSet {
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }
}

impl BitAnd for LineSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|it| self.0[it] & other.0[it]))
    }
}

impl BitOr for LineSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|it| self.0[it] | other.0[it]))
    }
}

impl Not for LineSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub lines: LineSet,
    pub choice: Choice,
    /// Whether a further piece may stand here.
    pub is_free: bool,
}

/// A symmetry that takes rows and columns to rows and columns. A set of those is one number, with the
/// rows in its high half, and this has the image of each row and each column.
pub(super) struct LineImages {
    pub symmetry: Symmetry,
    pub of: [[u128; MOST_LINES]; 2],
}

pub(super) struct Grid<'a> {
    pub case: Case<'a>,
    pub is_independent: bool,
    pub sites: Vec<Site>,
    pub all: LineSet,
    /// The pieces that are there from the start, and their lines.
    pub placed: Vec<Choice>,
    pub occupied: LineSet,
    /// They form a group, since they are those of the problem's group that keep the rows and columns. The
    /// identity is the first.
    pub images: Vec<LineImages>,
}

/// The line of each square that is a site, unless there are too many lines.
fn lines(board: &Board, ride: Step) -> Option<FxHashMap<Square, usize>> {
    let (mut line_of, mut unused) = (FxHashMap::default(), 0..MOST_LINES);
    for start in board.sites() {
        if !line_of.contains_key(&start) {
            let (line, others) =
                (unused.next()?, board.ride(start, ride).chain(board.ride(start, -ride)));
            line_of.extend(others.chain([start]).map(|square| (square, line)));
        }
    }
    Some(line_of)
}

pub(super) fn has_few_lines(problem: &Problem) -> bool {
    let board = problem.board();
    board.area() <= MOST_SQUARES
        && problem.piece().rides().iter().all(|&it| lines(board, it).is_some())
}

impl<'a> Grid<'a> {
    /// `None` if the pieces that are there from the start leave no solution.
    pub fn new(case: Case<'a>) -> Option<Self> {
        let problem = fit::board_of(case);
        let (board, is_independent) = (problem.board(), problem.rules.forbids_attacks());
        let directions =
            problem.piece().rides().iter().map(|&it| lines(board, it).expect("the case fits"));
        let directions = directions.sorted_by_key(|it| it.values().max().copied()).collect_vec();
        let site = |square: Square| {
            let (choice, mut lines) = (board.choice(square), LineSet::default());
            lines
                .0
                .iter_mut()
                .rev()
                .zip(directions.iter().rev())
                .for_each(|(word, it)| *word = 1 << it[&square]);
            Site { lines, choice, is_free: case.refused.binary_search(&choice).is_err() }
        };
        let mut sites = board.sites().map(site).collect_vec();
        let (mut placed, mut occupied) = (Vec::new(), LineSet::default());
        for site in &mut sites {
            if board.cell(board.square_of(site.choice)) == Cell::Placed
                || case.taken.contains(&site.choice)
            {
                let is_legal =
                    site.is_free && (!is_independent || (site.lines & occupied).is_empty());
                is_legal.then(|| placed.push(site.choice))?;
                (site.is_free, occupied) = (false, occupied | site.lines);
            }
        }
        sites
            .iter_mut()
            .for_each(|it| it.is_free &= !is_independent || (it.lines & occupied).is_empty());
        let all = sites.iter().fold(LineSet::default(), |all, site| all | site.lines);
        let group = if directions.len() == 4 && case.is_unrestricted() {
            case.problem.group()
        } else {
            Vec::new()
        };
        let mut grid =
            Self { case, is_independent, sites, all, placed, occupied, images: Vec::new() };
        grid.images = group
            .into_iter()
            .filter_map(|it| grid.images_under(it, false).or_else(|| grid.images_under(it, true)))
            .collect();
        Some(grid).filter(|it| it.placed.len() as u64 <= case.size.most && !case.size.is_empty())
    }

    /// The most pieces that a solution may have.
    pub fn most(&self) -> u32 {
        self.case.size.most.min(self.sites.len() as u64) as u32
    }

    /// `None` unless the sites of each row go to one row and those of each column to one column, or with
    /// `transposes` the other way round.
    fn images_under(&self, symmetry: Symmetry, transposes: bool) -> Option<LineImages> {
        let mut of = [[0; MOST_LINES]; 2];
        for site in &self.sites {
            let image = self.case.problem.image(symmetry, site.choice);
            let image = self.sites[self.sites.binary_search_by_key(&image, |it| it.choice).ok()?];
            for from in [ROWS, COLUMNS] {
                let to = from ^ usize::from(transposes);
                of[from][site.lines.0[from].trailing_zeros() as usize] |=
                    u128::from(image.lines.0[to]) << (64 * (1 - to));
            }
        }
        let lines = of.iter().flatten().filter(|&&it| it != 0);
        (lines.clone().all(|it| it.is_power_of_two()) && lines.clone().all_unique())
            .then_some(LineImages { symmetry, of })
    }
}
