//! A tiling or a Sudoku as items and numbered options.
//!
//! A tiling has an item for each square, and then one for each tile; an option is a tile in a place. A Sudoku has
//! an item for each cell, and then for each value in each row, column, box and diagonal; an option is a value in a cell.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::{Cover, Entry, Grid, IDENTITY, Point, Range, SYMMETRIES, geometry::image_of_move};
use crate::{
    base::{
        budget::{Budget, Flow},
        error::Result,
        limits,
    },
    format::stated::{StatedPuzzle, StatedTiling},
    proof::check::{syntax::number, wrong},
};

/// The symbols of a Sudoku's values, of which one with a side of N has the first N.
pub(crate) const SUDOKU_VALUES: &str = "123456789ABCDEFGHIJKLMNOP";
/// Roughly what an option takes in the two maps, besides its items.
const BYTES_PER_OPTION: u64 = 128;

/// A drawing under one turn: the moves from its first square to each of its squares, ascending.
type Pose = Vec<Point>;

#[derive(Default)]
pub(crate) struct Puzzle {
    /// How often each item is covered, unless any number of times will do.
    pub wanted: Vec<Option<Range>>,
    /// The numbers of the options that a tiling must have.
    pub given: BTreeSet<usize>,
    /// Whether it uses anything that formats 4 and 5 lack.
    pub is_extended: bool,
    /// That of a Sudoku.
    pub side: usize,
    /// The items of each option, ascending, by the option's number.
    pub options: BTreeMap<usize, Vec<usize>>,
    /// The number of the option that has just these items.
    pub numbers: FxHashMap<Vec<usize>, usize>,
    /// A Sudoku has none.
    pub tiling: Option<Tiling>,
}

pub(crate) struct Tiling {
    pub grid: Grid,
    /// Every pose, with its tile's item.
    pub poses: BTreeMap<Pose, usize>,
    /// The item of the tile that has each name.
    pub items_by_name: FxHashMap<String, usize>,
}

impl Puzzle {
    pub fn new(stated: &StatedPuzzle, budget: &Budget) -> Flow<Self> {
        let mut puzzle = Self::default();
        match stated {
            StatedPuzzle::Tiling(stated) => {
                let tiling = puzzle.add_items_of_tiling(stated)?;
                puzzle.add_places(&tiling, budget)?;
                puzzle.add_given(stated, &tiling)?;
                puzzle.tiling = Some(tiling);
            }
            StatedPuzzle::Sudoku { grid, regions, diagonals } => {
                if diagonals.as_ref().is_some_and(|word| word != "yes") {
                    return Err(wrong("diagonals", "it is `yes`, or is left out").into());
                }
                puzzle.add_sudoku(grid, regions.as_deref(), diagonals.is_some())?;
            }
        }
        Ok(puzzle)
    }

    /// The cover of the items that are counted, and of one more for each given option. Its options are the puzzle's, in
    /// the order of their numbers.
    pub fn cover(&self) -> Cover {
        let counted = self.wanted.iter().positions(Option::is_some).collect_vec();
        let given = self.given.iter().copied().collect_vec();
        let entries = |(number, items): (&usize, &Vec<usize>)| {
            let own = given.binary_search(number).ok().map(|position| counted.len() + position);
            let others = items.iter().filter_map(|item| counted.binary_search(item).ok());
            others.chain(own).map(|item| Entry { item, colour: None }).collect_vec()
        };
        let with_an_end = |&times: &Range| match times.is_endless() {
            true => Range { most: times.least.max(self.options.len()), ..times },
            false => times,
        };
        let of_given = given.iter().map(|_| Range::exactly(1));
        Cover {
            bounds: self.wanted.iter().flatten().map(with_an_end).chain(of_given).collect(),
            colour_counts: Vec::new(),
            options: self.options.iter().map(entries).collect(),
        }
    }

    /// Whether each option has an item that is covered an exact number of times, so that no solution is part of another.
    pub fn is_exact(&self) -> bool {
        let is_exact =
            |&item: &usize| self.wanted[item].is_some_and(|times| times.least == times.most);
        self.options.values().all(|items| items.iter().any(is_exact))
    }

    /// Of the options that have the same items, only the first is kept.
    fn add_option(&mut self, number: usize, items: Vec<usize>) {
        let first = *self.numbers.entry(items.clone()).or_insert(number);
        if first == number {
            self.options.insert(number, items);
        }
    }

    /// A value in a cell is an option if it is given, or if no given has any of its items.
    fn add_sudoku(&mut self, grid: &str, regions: Option<&str>, has_diagonals: bool) -> Result<()> {
        let rows = grid.split_terminator('\n').collect_vec();
        let side = rows.len();
        let cells = rows.concat().into_bytes();
        let values = &SUDOKU_VALUES.as_bytes()[..side.min(SUDOKU_VALUES.len())];
        let is_side = if regions.is_some() {
            (1..=25).contains(&side)
        } else {
            [4, 9, 16, 25].contains(&side)
        };
        if !is_side
            || rows.iter().any(|row| row.len() != side)
            || !cells.iter().all(|symbol| *symbol == b'.' || values.contains(symbol))
        {
            return Err(wrong(
                "grid",
                "expected 4, 9, 16 or 25 rows of as many values or dots, or with regions up to 25",
            ));
        }

        let area = side * side;
        let boxes = read_boxes(regions, side)?;
        let items_of = |number: usize| {
            let cell = number / side;
            let value = number % side;
            let row = cell / side;
            let column = cell % side;
            let units = [
                Some(row),
                Some(side + column),
                Some(2 * side + boxes[cell]),
                (has_diagonals && row == column).then_some(3 * side),
                (has_diagonals && row + column == side - 1).then_some(3 * side + 1),
            ];
            let of_units = units.into_iter().flatten().map(|unit| area + unit * side + value);
            [cell].into_iter().chain(of_units).collect_vec()
        };
        let is_given = |number: &usize| cells[number / side] == values[number % side];

        let taken: BTreeSet<usize> = (0..area * side).filter(is_given).flat_map(items_of).collect();
        for number in 0..area * side {
            let items = items_of(number);
            if is_given(&number) || !items.iter().any(|item| taken.contains(item)) {
                self.add_option(number, items);
            }
        }
        let of_diagonals = if has_diagonals { 2 * side } else { 0 };
        self.wanted = vec![Some(Range::exactly(1)); 4 * area + of_diagonals];
        self.side = side;
        self.is_extended = regions.is_some() || has_diagonals;
        Ok(())
    }

    /// Adds an item for each square, and one for each tile. Drawings that have the same poses are one tile.
    fn add_items_of_tiling(&mut self, stated: &StatedTiling) -> Result<Tiling> {
        let grid = Grid::new(stated.rows, stated.columns, &stated.topology, &stated.grid, ".*?")?;
        let of_square = |square| match grid.symbol(square) {
            b'.' => Some(Range::exactly(1)),
            b'?' => Some(Range { least: 0, most: 1 }),
            _ => None,
        };
        self.wanted = grid.squares().map(of_square).collect();

        let turns = match stated.turns.as_str() {
            "free" => &SYMMETRIES[..],
            "one-sided" => &[IDENTITY, "quarter-turn", "half-turn", "three-quarter-turn"],
            "fixed" => &[IDENTITY],
            _ => return Err(wrong("turns", "expected free, one-sided or fixed")),
        };
        let copies = read_copies(&stated.copies)?;
        let mut own_copies = FxHashMap::default();
        for (name, copies) in stated.copies_of.iter().flatten() {
            if own_copies.insert(name, read_copies(copies)?).is_some() {
                return Err(wrong("copies_of", "a tile is named twice"));
            }
        }
        let is_plain = stated.copies == "any"
            || number::<u32>(&stated.copies).is_some_and(|copies| copies > 0);
        let names_tiles = stated.copies_of.is_some() || stated.given.is_some();
        self.is_extended = !is_plain || names_tiles || stated.grid.contains('?');

        limits::TILES.check("the set of tiles", stated.tiles.len() as u64)?;
        if stated.tiles.is_empty() {
            return Err(wrong("tiles", "there is no tile"));
        }

        let mut poses = BTreeMap::new();
        let mut items_by_name = FxHashMap::default();
        for (name, drawing) in &stated.tiles {
            let squares = read_drawing(drawing)?;
            let item =
                poses.get(&pose_of(IDENTITY, &squares)).copied().unwrap_or(self.wanted.len());
            if item == self.wanted.len() {
                self.wanted.push(Some(Range::exactly(0)));
            }
            let more = own_copies.get(name).unwrap_or(&copies);
            self.wanted[item] = self.wanted[item].map(|earlier| Range {
                least: earlier.least.saturating_add(more.least),
                most: earlier.most.saturating_add(more.most),
            });
            poses.extend(turns.iter().map(|turn| (pose_of(turn, &squares), item)));
            if items_by_name.insert(name.clone(), item).is_some() && names_tiles {
                return Err(wrong("tiles", "two have the same name"));
            }
        }
        if !own_copies.keys().all(|&name| items_by_name.contains_key(name)) {
            return Err(wrong("copies_of", "there is no such tile"));
        }
        self.wanted
            .iter_mut()
            .for_each(|times| *times = times.filter(|&times| times != Range::ANY));
        Ok(Tiling { grid, poses, items_by_name })
    }

    /// Finds the option of each given tile.
    fn add_given(
        &mut self,
        stated: &StatedTiling,
        Tiling { grid, items_by_name, .. }: &Tiling,
    ) -> Result<()> {
        let item_of_square = |&(row, column): &(u32, u32)| {
            let (row, column) = (i64::from(row), i64::from(column));
            let is_on_board =
                (1..=grid.rows).contains(&row) && (1..=grid.columns).contains(&column);
            is_on_board.then(|| grid.number((row - 1, column - 1)))
        };
        for (name, squares) in stated.given.iter().flatten() {
            let items =
                squares.iter().map(item_of_square).chain([items_by_name.get(name).copied()]);
            let items: Option<Vec<usize>> = items.sorted().collect();
            let number = items.and_then(|items| self.numbers.get(&items));
            self.given.insert(*number.ok_or_else(|| wrong("given", "this is no place of a tile"))?);
        }
        Ok(())
    }

    /// Adds an option for each pose with its first square on each square, if it lands on distinct open squares.
    fn add_places(&mut self, Tiling { grid, poses, .. }: &Tiling, budget: &Budget) -> Flow {
        let squares_of_poses: usize = poses.keys().map(Vec::len).sum();
        limits::ENTRIES
            .check("the matrix of the tiling", grid.area() as u64 * squares_of_poses as u64)?;

        let mut bytes = 0;
        for (number, (first, (pose, &tile))) in iproduct!(grid.squares(), poses).enumerate() {
            budget.check()?;
            let landings = pose.iter().filter_map(|&step| grid.landing(first, step));
            let open = landings.filter(|&square| grid.symbol(square) != b'*');
            let items =
                open.map(|square| grid.number(square)).chain([tile]).sorted().dedup().collect_vec();
            if items.len() == pose.len() + 1 {
                bytes += BYTES_PER_OPTION + 2 * size_of_val(&items[..]) as u64;
                budget.hold(bytes)?;
                self.add_option(number, items);
            }
        }
        Ok(())
    }
}

fn read_copies(text: &str) -> Result<Range> {
    let range = if text == "any" { Some(Range::ANY) } else { Range::parse(text) };
    range.ok_or_else(|| wrong("copies", "expected a number, a range such as 0..1, or any"))
}

/// The box of each cell of a Sudoku, from 0. Without `regions` the boxes are squares.
fn read_boxes(regions: Option<&str>, side: usize) -> Result<Vec<usize>> {
    let Some(regions) = regions else {
        let width = side.isqrt();
        return Ok(iproduct!(0..side, 0..side)
            .map(|(row, column)| row / width * width + column / width)
            .collect());
    };
    let rows = regions.split_terminator('\n').collect_vec();
    let boxes =
        rows.concat().bytes().map(|letter| usize::from(letter.wrapping_sub(b'A'))).collect_vec();
    let is_full = |number| boxes.iter().filter(|&&other| other == number).count() == side;
    if rows.len() != side || rows.iter().any(|row| row.len() != side) || !(0..side).all(is_full) {
        return Err(wrong(
            "regions",
            "expected a letter from A for each cell, with each as often as there are rows",
        ));
    }
    Ok(boxes)
}

/// The squares of a tile's drawing.
fn read_drawing(drawing: &str) -> Result<Vec<Point>> {
    limits::TILE_SQUARES.check("the tile", drawing.matches('#').count() as u64)?;
    if !drawing.contains('#') || !drawing.chars().all(|symbol| "#./".contains(symbol)) {
        return Err(wrong("tiles", "a tile is drawn with # and perhaps . and /"));
    }

    let mut squares = Vec::new();
    for (row, line) in (0..).zip(drawing.split('/')) {
        squares.extend(line.match_indices('#').map(|(column, _)| (row, column as i64)));
    }
    if !is_connected(&squares) {
        return Err(wrong("tiles", "the squares of a tile must be joined edge to edge"));
    }
    Ok(squares)
}

/// The pose that a symmetry gives some squares, of which there is at least one.
pub(super) fn pose_of(symmetry: &str, squares: &[Point]) -> Pose {
    let images =
        squares.iter().map(|&square| image_of_move(symmetry, square)).sorted().collect_vec();
    let (first_row, first_column) = images[0];
    images.iter().map(|(row, column)| (row - first_row, column - first_column)).collect()
}

fn is_connected(squares: &[Point]) -> bool {
    let mut unreached: BTreeSet<Point> = squares[1..].iter().copied().collect();
    let mut frontier = vec![squares[0]];
    while let Some((row, column)) = frontier.pop() {
        let beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
        frontier.extend(beside.into_iter().filter(|square| unreached.remove(square)));
    }
    unreached.is_empty()
}
