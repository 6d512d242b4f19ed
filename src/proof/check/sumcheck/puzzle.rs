//! A tiling or a Sudoku as items and options, from its text alone. Formats 4 and 5 both rest on this.
//!
//! A tiling has an item for each square, and then one for each tile; an option is a tile in a place. A Sudoku has
//! an item for each cell, and then for each value in each row, column and box; an option is a value in a cell.

use std::{
    collections::{BTreeMap, BTreeSet},
    iter::successors,
};

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::{
    Change, Fact, SYMMETRIES, Step,
    facts::{Facts, Visitor},
    geometry::{Grid, Point, map},
    statement::number,
    symmetry_name, wrong,
};
use crate::{
    base::{budget::Flow, error::Result, limits},
    format::stated::{StatedPuzzle, StatedTiling},
};

/// The steps from a tile's first square to each of its squares, ascending.
type Pose = Vec<Point>;

pub(crate) struct Puzzle<'a> {
    /// How often each item is covered, unless any number of times will do.
    pub wanted: Vec<Option<usize>>,
    /// The items of each option, ascending, by its number.
    pub options: BTreeMap<usize, Vec<usize>>,
    numbers: FxHashMap<Vec<usize>, usize>,
    /// A Sudoku has none, and only the identity.
    grid: Option<Grid<'a>>,
    group: Vec<Motion>,
}

struct Motion {
    name: String,
    symmetry: &'static str,
    shift: Point,
    /// The item that each tile's item goes to.
    tiles: Vec<usize>,
}

fn posed(symmetry: &str, squares: &[Point]) -> Pose {
    let images = squares.iter().map(|&square| map(symmetry, square, (0, 0))).sorted().collect_vec();
    images.iter().map(|it| (it.0 - images[0].0, it.1 - images[0].1)).collect()
}

fn is_connected(pose: &[Point]) -> bool {
    let mut unreached: BTreeSet<Point> = pose[1..].iter().copied().collect();
    let mut frontier = vec![pose[0]];
    while let Some((row, column)) = frontier.pop() {
        let beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
        frontier.extend(beside.into_iter().filter(|square| unreached.remove(square)));
    }
    unreached.is_empty()
}

impl<'a> Puzzle<'a> {
    pub fn new(stated: &'a StatedPuzzle) -> Result<Self> {
        let (wanted, options, numbers, grid, group) = Default::default();
        let mut puzzle = Self { wanted, options, numbers, grid, group };
        match stated {
            StatedPuzzle::Tiling(tiling) => puzzle.add_tiling(tiling)?,
            StatedPuzzle::Sudoku { grid } => puzzle.add_sudoku(grid)?,
        }
        Ok(puzzle)
    }

    /// Of the options that have the same items, only the first is kept.
    fn add(&mut self, number: usize, items: Vec<usize>) {
        if *self.numbers.entry(items.clone()).or_insert(number) == number {
            self.options.insert(number, items);
        }
    }

    /// A value is an option if it is given, or if no given has any of its items.
    fn add_sudoku(&mut self, grid: &str) -> Result<()> {
        let rows = grid.split_terminator('\n').collect_vec();
        let (side, cells) = (rows.len(), rows.concat());
        let symbols = &"123456789ABCDEFGHIJKLMNOP"[..side.min(25)];
        if ![4, 9, 16, 25].contains(&side)
            || rows.iter().any(|row| row.len() != side)
            || !cells.chars().all(|it| it == '.' || symbols.contains(it))
        {
            return Err(wrong("grid", "expected 4, 9, 16 or 25 rows of as many values or dots"));
        }
        let (area, width) = (side * side, side.isqrt());
        let items = |number: usize| {
            let (cell, value) = (number / side, number % side);
            let units =
                [cell / side, cell % side, cell / side / width * width + cell % side / width];
            let of_units = (1..).zip(units).map(|(sort, unit)| sort * area + unit * side + value);
            [cell].into_iter().chain(of_units).collect_vec()
        };
        let is_given =
            |number: &usize| cells.as_bytes()[number / side] == symbols.as_bytes()[number % side];
        let taken: BTreeSet<usize> = (0..area * side).filter(is_given).flat_map(items).collect();
        for number in 0..area * side {
            if is_given(&number) || !items(number).iter().any(|item| taken.contains(item)) {
                self.add(number, items(number));
            }
        }
        self.wanted = vec![Some(1); 4 * area];
        let (symmetry, tiles) = (SYMMETRIES[0], Vec::new());
        self.group.push(Motion { name: symmetry.into(), symmetry, shift: (0, 0), tiles });
        Ok(())
    }

    fn add_tiling(&mut self, stated: &'a StatedTiling) -> Result<()> {
        let grid = Grid::new((stated.rows, stated.columns), &stated.topology, &stated.grid, ".*")?;
        self.wanted = grid.squares().map(|it| (grid.symbol(it) == b'.').then_some(1)).collect();
        let (area, poses) = (self.wanted.len(), self.add_tiles(stated)?);
        let squares: usize = poses.keys().map(Vec::len).sum();
        limits::ENTRIES.check("the matrix of the tiling", area as u64 * squares as u64)?;
        for (number, (first, (pose, &tile))) in iproduct!(grid.squares(), &poses).enumerate() {
            let landings = pose.iter().filter_map(|&step| grid.landing(first, step));
            let open = landings.filter(|&it| grid.symbol(it) == b'.').map(|it| grid.number(it));
            let items = open.chain([tile]).sorted().dedup().collect_vec();
            if items.len() == pose.len() + 1 {
                self.add(number, items);
            }
        }

        let shifts = grid.shifts(stated.symmetry == "unique-shifts")?;
        for (shift, (position, symmetry)) in iproduct!(shifts, grid.symmetries().enumerate()) {
            let image = |(pose, tile): (&Pose, &usize)| {
                let image = *poses.get(&posed(symmetry, pose))?;
                (self.wanted[image] == self.wanted[*tile]).then_some((*tile, image))
            };
            let images: Option<BTreeMap<usize, usize>> = poses.iter().map(image).collect();
            let keeps = |it: Point| grid.symbol(it) == grid.symbol(grid.moved(symmetry, shift, it));
            if let Some(images) = images.filter(|_| grid.squares().all(keeps)) {
                let (name, tiles) =
                    (symmetry_name(position, false, shift), images.into_values().collect());
                self.group.push(Motion { name, symmetry, shift, tiles });
            }
        }
        self.grid = Some(grid);
        Ok(())
    }

    /// Adds an item for each tile that is not equal to an earlier one. Returns every pose, with its tile's item.
    fn add_tiles(&mut self, stated: &StatedTiling) -> Result<BTreeMap<Pose, usize>> {
        let turns = match stated.turns.as_str() {
            "free" => &SYMMETRIES[..],
            "one-sided" => &["identity", "quarter-turn", "half-turn", "three-quarter-turn"],
            "fixed" => &["identity"],
            _ => return Err(wrong("turns", "expected free, one-sided or fixed")),
        };
        let copies = number::<u32>(&stated.copies).filter(|&it| it > 0);
        if copies.is_none() && stated.copies != "any" {
            return Err(wrong("copies", "expected a number from 1, or any"));
        }
        limits::TILES.check("the set of tiles", stated.tiles.len() as u64)?;
        if stated.tiles.is_empty() {
            return Err(wrong("tiles", "there is no tile"));
        }
        let mut poses = BTreeMap::new();
        for (_, drawing) in &stated.tiles {
            limits::TILE_SQUARES.check("the tile", drawing.matches('#').count() as u64)?;
            if !drawing.contains('#') || !drawing.chars().all(|it| "#./".contains(it)) {
                return Err(wrong("tiles", "a tile is drawn with # and perhaps . and /"));
            }
            let rows = (0..).zip(drawing.split('/'));
            let squares =
                rows.flat_map(|(row, it)| it.match_indices('#').map(move |it| (row, it.0 as i64)));
            let own =
                turns.iter().map(|turn| posed(turn, &squares.clone().collect_vec())).collect_vec();
            if !is_connected(&own[0]) {
                return Err(wrong("tiles", "the squares of a tile must be joined edge to edge"));
            }
            let tile = poses.get(&own[0]).copied().unwrap_or(self.wanted.len());
            poses.extend(own.into_iter().map(|pose| (pose, tile)));
            self.wanted.resize(self.wanted.len().max(tile + 1), None);
            self.wanted[tile] = copies.map(|it| self.wanted[tile].unwrap_or(0) + it as usize);
        }
        Ok(poses)
    }

    pub(super) fn group(&self) -> Vec<String> {
        self.group.iter().map(|motion| motion.name.clone()).collect()
    }

    /// The options that one visits as a symmetry of the group is repeated.
    fn orbit(
        &self,
        Motion { name: _, symmetry, shift, tiles }: &Motion,
        start: usize,
    ) -> Vec<usize> {
        let Some(grid) = &self.grid else { return vec![start] };
        let area = self.wanted.len() - tiles.len();
        let item_image = |&item: &usize| match item.checked_sub(area) {
            Some(tile) => tiles[tile],
            None => grid.number(grid.moved(symmetry, *shift, grid.square(item))),
        };
        let image = |number| {
            self.numbers[&self.options[&number].iter().map(item_image).sorted().collect_vec()]
        };
        successors(Some(start), |&it| Some(image(it)).filter(|&it| it != start)).collect()
    }

    fn motion(&self, name: &str) -> &Motion {
        self.group.iter().find(|motion| motion.name == name).expect("it is in the group")
    }

    /// A step is an orbit of options, and has the least of their numbers.
    pub(super) fn steps(&self, symmetry: &str) -> Vec<usize> {
        let motion = self.motion(symmetry);
        let leads = |&number: &usize| self.orbit(motion, number).iter().all(|&it| it >= number);
        self.options.keys().copied().filter(leads).collect()
    }

    /// There is a fact for each item that is counted. A step that alone covers one too often changes only a
    /// fact that forbids it.
    pub(super) fn derive(
        &self,
        symmetry: &str,
        order: &[usize],
        facts: &mut Facts,
        visit: &mut Visitor,
    ) -> Flow {
        let most = self.wanted.iter().flatten().max().map_or(0, |&it| it as u64);
        limits::FACT_VALUES.check("the number of a tile's copies", most + 1)?;
        let never = facts.declare(Fact::new(1, 0));
        let declare =
            |wanted: &Option<usize>| wanted.map(|it| facts.declare(Fact::new(it + 1, it)));
        let (ids, motion) = (self.wanted.iter().map(declare).collect_vec(), self.motion(symmetry));
        order.iter().rev().try_for_each(|&step| {
            let orbit = self.orbit(motion, step);
            let times =
                orbit.iter().flat_map(|number| &self.options[number]).sorted().dedup_with_count();
            let changes = match times
                .clone()
                .any(|(times, &item)| self.wanted[item].is_some_and(|it| times > it))
            {
                true => vec![(never, Change::Add(1))],
                false => times
                    .filter_map(|(times, &item)| Some((ids[item]?, Change::Add(times))))
                    .collect(),
            };
            visit(facts, Step { changes, size: orbit.len(), is_forced: false })
        })
    }
}
