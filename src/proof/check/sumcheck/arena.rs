//! The squares, attacks and symmetries of a board or a graph in format 5, from its text alone.
//!
//! A graph's vertices are its squares. A *piece* is a kind and a square that can hold one.

use std::iter::successors;

use itertools::{Itertools, iproduct};

use super::{
    SYMMETRIES,
    geometry::{Grid, Moves, Point},
    statement::number,
    wrong,
};
use crate::{
    base::{error::Result, limits},
    format::stated::{StatedBoard, StatedGraph},
};

/// A kind, and the number of a square.
pub(super) type Piece = (usize, usize);

/// A rotation or reflection, then a shift, and perhaps a swap of the two armies.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    symmetry: &'static str,
    swaps: bool,
    shift: Point,
}

/// What a claim calls a symmetry, such as `diagonal swapped shifted 0,3`.
pub(crate) fn symmetry_name(position: usize, swaps: bool, (down, right): Point) -> String {
    let shift = ((down, right) != (0, 0)).then(|| format!(" shifted {down},{right}"));
    [SYMMETRIES[position], if swaps { " swapped" } else { "" }, &shift.unwrap_or_default()].concat()
}

enum Attacks<'a> {
    /// With the moves of each kind.
    Board(Grid<'a>, Vec<Moves>),
    /// Each vertex's neighbours.
    Graph(Vec<Vec<usize>>),
}

pub(super) struct Arena<'a> {
    attacks: Attacks<'a>,
    pub kinds: usize,
    /// Each square's symbol. Where the rule ignores empty squares, `+` has become `*`, and `?` has become `.`.
    pub symbols: Vec<u8>,
    /// Each square's region, if there are any.
    regions: Vec<usize>,
    pub group: Vec<(String, Motion)>,
}

impl<'a> Arena<'a> {
    pub fn of_graph(stated: &StatedGraph, is_peaceable: bool) -> Result<Self> {
        limits::VERTICES.check("the graph", stated.vertices.into())?;
        let mut neighbours = vec![Vec::new(); stated.vertices as usize];
        for line in stated.edges.split_terminator('\n') {
            let Some((Some(a), Some(b))) = line.split(' ').map(number::<usize>).collect_tuple()
            else {
                return Err(wrong(
                    "edges",
                    "each line must have two numbers, with one space between",
                ));
            };
            if !(0 < a && a < b && b <= neighbours.len()) {
                return Err(wrong(
                    "edges",
                    format!("{a} {b} are not two vertices in ascending order"),
                ));
            }
            neighbours[a - 1].push(b - 1);
            neighbours[b - 1].push(a - 1);
        }
        let (kinds, symbols) = (1 + usize::from(is_peaceable), vec![b'.'; neighbours.len()]);
        let identity = Motion { symmetry: SYMMETRIES[0], swaps: false, shift: (0, 0) };
        let group = vec![(SYMMETRIES[0].into(), identity)];
        Ok(Self { attacks: Attacks::Graph(neighbours), kinds, symbols, regions: Vec::new(), group })
    }

    pub fn of_board(
        stated: &'a StatedBoard,
        is_peaceable: bool,
        ignores_empty: bool,
    ) -> Result<Self> {
        let grid =
            Grid::new((stated.rows, stated.columns), &stated.topology, &stated.grid, ".*#@+?")?;
        let own = (0..=usize::from(is_peaceable)).map(|_| Moves::new(&stated.leaps, &stated.rides));
        let others = stated.with.iter().flatten().map(|it| Moves::new(&it.leaps, &it.rides));
        let moves: Vec<Moves> = own.chain(others).try_collect()?;
        limits::KINDS.check("the problem", moves.len() as u64)?;
        let symbol = |square| match grid.symbol(square) {
            b'+' if ignores_empty => b'*',
            b'?' if ignores_empty => b'.',
            symbol => symbol,
        };
        let (kinds, symbols) = (moves.len(), grid.squares().map(symbol).collect());
        let regions =
            stated.regions.as_ref().map_or(Ok(Vec::new()), |text| regions(text, &grid))?;

        let all_shifts = grid.shifts(stated.symmetry == "unique-shifts")?;
        let swaps = 0..=u8::from(is_peaceable && !stated.grid.contains('@'));
        let symmetries = grid
            .symmetries()
            .enumerate()
            .filter(|it| moves.iter().all(|own| own.are_kept_by(it.1)));
        let candidates =
            iproduct!(all_shifts, swaps, symmetries).map(|(shift, swaps, (position, symmetry))| {
                (
                    symmetry_name(position, swaps == 1, shift),
                    Motion { symmetry, swaps: swaps == 1, shift },
                )
            });
        let candidates = candidates.collect_vec();
        let mut this = Self {
            attacks: Attacks::Board(grid, moves),
            kinds,
            symbols,
            regions,
            group: Vec::new(),
        };
        this.group = candidates.into_iter().filter(|it| this.is_kept_by(it.1)).collect();
        Ok(this)
    }

    /// Whether each square keeps its symbol, and each region goes to one region.
    fn is_kept_by(&self, motion: Motion) -> bool {
        let image = |square: usize| self.image(motion, (0, square)).1;
        let region_pairs =
            (0..self.regions.len()).map(|it| (self.regions[it], self.regions[image(it)]));
        (0..self.symbols.len()).all(|square| self.symbols[square] == self.symbols[image(square)])
            && region_pairs.unique().map(|pair| pair.0).all_unique()
    }

    fn image(&self, Motion { symmetry, swaps, shift }: Motion, (kind, square): Piece) -> Piece {
        let Attacks::Board(grid, _) = &self.attacks else { return (kind, square) };
        (kind ^ usize::from(swaps), grid.number(grid.moved(symmetry, shift, grid.square(square))))
    }

    pub fn orbit(&self, motion: Motion, start: Piece) -> Vec<Piece> {
        successors(Some(start), |&it| Some(self.image(motion, it)).filter(|&it| it != start))
            .collect()
    }

    pub fn is_site(&self, square: usize) -> bool {
        b".@?".contains(&self.symbols[square])
    }

    /// The other squares that a piece attacks, each once.
    pub fn attacked_by(&self, (kind, square): Piece) -> impl Iterator<Item = usize> {
        let all = match &self.attacks {
            Attacks::Graph(neighbours) => neighbours[square].clone(),
            Attacks::Board(grid, moves) => {
                let (from, moves) = (grid.square(square), &moves[kind]);
                let ridden = moves.rides.iter().flat_map(|&ride| grid.ridden_to(from, ride));
                grid.leapt_to(from, moves).chain(ridden).map(|it| grid.number(it)).collect()
            }
        };
        all.into_iter().sorted_unstable().dedup()
    }

    /// The rows, then the columns, then the regions, of a square board.
    pub fn zone_count(&self) -> usize {
        self.symbols.len().isqrt() * (2 + usize::from(!self.regions.is_empty()))
    }

    pub fn zones_of(&self, square: usize) -> impl Iterator<Item = usize> {
        let side = self.symbols.len().isqrt();
        let region = self.regions.get(square).map(|region| 2 * side + region);
        [square / side, side + square % side].into_iter().chain(region)
    }
}

/// Each square's region, from 0.
fn regions(text: &str, grid: &Grid) -> Result<Vec<usize>> {
    let side = grid.rows as usize;
    let region = |word| number::<usize>(word)?.checked_sub(1).filter(|&it| it < side);
    let rows: Option<Vec<Vec<usize>>> =
        text.split_terminator('\n').map(|line| line.split(' ').map(region).collect()).collect();
    let is_sound = |rows: &Vec<Vec<usize>>| {
        rows.len() == side
            && rows.iter().all(|it| it.len() == side)
            && rows.iter().flatten().unique().count() == side
    };
    let unsound =
        || wrong("regions", "expected a number for each square, and each number from 1 to `rows`");
    rows.filter(|it| grid.rows == grid.columns && is_sound(it))
        .map(|it| it.concat())
        .ok_or_else(unsound)
}
