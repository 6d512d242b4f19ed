//! The oracle for tilings and Sudokus. In both, a solution covers each open square by one *place*, unless it is optional: a tile on
//! some squares, or a value in one cell. It lists every place, and backtracks over them.

mod random;

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, iproduct};

use super::{Grid, Matrix, Motion, Point, Points, point_of, square_at, wanted_size};
use crate::{
    Cell, Mosaic, Pieces, Regions, Square, Sudoku, Tiling, Topology, Turn, format,
    model::Solution,
    problem::instance::{AnyProblem, Instance},
};

/// A tile on its squares, or a value in its cell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The position of the first drawing that is equal to the tile, or the value.
    pub label: usize,
    pub squares: Points,
}

/// A solution, or part of one.
pub type Places = BTreeSet<Place>;

/// The least, and the most.
type Times = (usize, usize);
const ANY: Times = (0, usize::MAX);

fn in_words((least, most): Times) -> String {
    if most == usize::MAX { format!("{least}..") } else { format!("{least}..{most}") }
}

/// A random small tiling or Sudoku.
#[derive(Debug)]
pub struct PuzzleOracle {
    grid: Grid,
    /// The squares to cover.
    open: Points,
    /// Those of them that may stay uncovered.
    optional: Points,
    /// The tiles, each of which is named by its position here. A Sudoku has none.
    drawings: Vec<&'static str>,
    /// How a tile may be turned, in the word of a file of tiles.
    turns: &'static str,
    /// How many copies of each drawing must be used, and of those that have a number of their own.
    copies: Times,
    own_copies: BTreeMap<usize, Times>,
    /// The places that every tiling has.
    laid: Places,
    /// The rows of a Sudoku, with 0 for a blank. A tiling has none.
    givens: Vec<Vec<u8>>,
    /// A label for each cell's box, and whether the crate is to be told of those.
    boxes: Vec<Vec<i64>>,
    has_regions: bool,
    has_diagonals: bool,
    pub pieces: Pieces,
    /// Whether only one tiling of each symmetry class is wanted.
    pub unique: bool,
    /// Whether shifts round the joined edges count as symmetries too.
    pub shifts: bool,
    /// A turn that must leave each wanted tiling unchanged.
    pub invariant: Option<Turn>,
}

fn squares_in(drawing: &str) -> Points {
    let mut squares = Points::new();
    for (row, text) in (0..).zip(drawing.split('/')) {
        squares.extend(text.match_indices('#').map(|(column, _)| (row, column as i64)));
    }
    squares
}

/// The image of a shape, with its first square at the origin.
fn turned(matrix: Matrix, shape: &Points) -> Points {
    let image: Points = shape.iter().map(|&point| matrix.apply(point)).collect();
    let (first_row, first_column) = *image.first().unwrap();
    image.iter().map(|(row, column)| (row - first_row, column - first_column)).collect()
}

/// What the puzzle means.
impl PuzzleOracle {
    pub fn is_sudoku(&self) -> bool {
        self.drawings.is_empty()
    }

    fn shape(&self, tile: usize) -> Points {
        squares_in(self.drawings[tile])
    }

    /// The orientations in which a shape may be laid.
    fn poses(&self, shape: &Points) -> BTreeSet<Points> {
        let is_allowed = |&matrix: &Matrix| match self.turns {
            "free" => true,
            "one-sided" => matrix.is_rotation(),
            _ => matrix == Matrix::IDENTITY,
        };
        Matrix::all().filter(is_allowed).map(|matrix| turned(matrix, shape)).collect()
    }

    /// The first drawing that can be laid as this shape. Drawings that have the same poses are one tile.
    fn tile_like(&self, shape: &Points) -> Option<usize> {
        let poses = self.poses(shape);
        self.drawings.iter().position(|drawing| self.poses(&squares_in(drawing)) == poses)
    }

    /// The label of the tile that has this name, if there is one.
    pub fn tile_named(&self, name: &str) -> Option<usize> {
        let drawing = self.drawings.get(name.parse::<usize>().ok()?)?;
        self.tile_like(&squares_in(drawing))
    }

    /// How often each tile is used, over all its drawings.
    fn stock(&self) -> BTreeMap<usize, Times> {
        let mut stock = BTreeMap::new();
        for drawing in 0..self.drawings.len() {
            let (least, most) = self.own_copies.get(&drawing).unwrap_or(&self.copies);
            let sum: &mut Times =
                stock.entry(self.tile_like(&self.shape(drawing)).unwrap()).or_default();
            *sum = (sum.0 + least, sum.1.saturating_add(*most));
        }
        stock
    }

    fn places_of_tiles(&self) -> Places {
        let mut places = Places::new();
        for tile in self.stock().into_keys() {
            for (pose, &(row, column)) in iproduct!(self.poses(&self.shape(tile)), &self.open) {
                let square_of =
                    |(down, right): &Point| self.grid.wrap((row + down, column + right));
                let squares: Points = pose.iter().map(square_of).collect();
                // On a narrow cylinder or torus a tile could overlap itself.
                if squares.len() == pose.len() && squares.is_subset(&self.open) {
                    places.insert(Place { label: tile, squares });
                }
            }
        }
        places
    }

    fn places_of_values(&self) -> Places {
        let mut places = Places::new();
        for (value, &(row, column)) in iproduct!(1..=self.givens.len(), &self.open) {
            let given = usize::from(self.givens[row as usize][column as usize]);
            if given == 0 || given == value {
                places.insert(Place { label: value, squares: [(row, column)].into() });
            }
        }
        places
    }

    /// Whether two places overlap, or put one value twice in a row, a column, a box or a diagonal of a Sudoku.
    fn clash(&self, a: &Place, b: &Place) -> bool {
        let units = |place: &Place| {
            let (row, column) = *place.squares.first().unwrap();
            let on_diagonal = |is_on: bool| (self.has_diagonals && is_on).then_some(0);
            let own_box = self.boxes[row as usize][column as usize];
            [
                Some(row),
                Some(column),
                Some(own_box),
                on_diagonal(row == column),
                on_diagonal(row + column + 1 == self.grid.rows),
            ]
        };
        let share_a_unit =
            || std::iter::zip(units(a), units(b)).any(|(a, b)| a.is_some() && a == b);
        !a.squares.is_disjoint(&b.squares)
            || self.is_sudoku() && a.label == b.label && share_a_unit()
    }

    /// Every way to cover the open squares. Each step branches on the square with the fewest places left.
    fn exact_covers(&self) -> Vec<Places> {
        let places =
            if self.is_sudoku() { self.places_of_values() } else { self.places_of_tiles() };
        let mut finished = Vec::new();
        let mut unfinished = vec![(Places::new(), self.open.clone(), places)];

        while let Some((chosen, uncovered, available)) = unfinished.pop() {
            let covering =
                |square| available.iter().filter(move |place| place.squares.contains(square));
            let Some(square) = uncovered.iter().min_by_key(|&square| covering(square).count())
            else {
                finished.push(chosen);
                continue;
            };
            if self.optional.contains(square) {
                let elsewhere = available.iter().filter(|place| !place.squares.contains(square));
                unfinished.push((
                    chosen.clone(),
                    &uncovered - &[*square].into(),
                    elsewhere.cloned().collect(),
                ));
            }
            for place in covering(square) {
                let chosen = chosen.iter().chain([place]).cloned().collect();
                let compatible = available.iter().filter(|other| !self.clash(other, place));
                unfinished.push((
                    chosen,
                    &uncovered - &place.squares,
                    compatible.cloned().collect(),
                ));
            }
        }
        finished
    }

    /// Every solution, of any size.
    pub fn legal(&self) -> Vec<Places> {
        let mut solutions = self.exact_covers();
        for (tile, (least, most)) in self.stock() {
            solutions.retain(|solution| {
                (least..=most)
                    .contains(&solution.iter().filter(|place| place.label == tile).count())
            });
        }
        solutions.retain(|solution| solution.is_superset(&self.laid));
        solutions
    }

    /// The representatives of the `legal` solutions that the puzzle asks for, with this number of `pieces`.
    pub fn wanted(&self, legal: &[Places], pieces: Pieces) -> BTreeSet<Places> {
        let size = wanted_size(pieces, legal.iter().map(Places::len));
        let turn = self.invariant.map(|turn| self.action_of(turn.into()));
        let is_wanted = |&solution: &&Places| {
            size.is_none_or(|size| solution.len() == size)
                && turn.as_ref().is_none_or(|turn| turn(solution) == *solution)
        };
        legal.iter().filter(is_wanted).map(self.representative()).collect()
    }
}

/// What symmetry means. Only a tiling uses any.
impl PuzzleOracle {
    pub fn uses_symmetry(&self) -> bool {
        self.unique || self.invariant.is_some()
    }

    /// A tile that may not be flipped or turned can become another tile, or none.
    fn image_of_tile(&self, matrix: Matrix, tile: usize) -> Option<usize> {
        self.tile_like(&turned(matrix, &self.shape(tile)))
    }

    /// Whether a motion leaves the open squares and the stock of tiles as they are.
    fn has_symmetry(&self, motion: Motion) -> bool {
        let stock = self.stock();
        let keeps_tile = |(&tile, times): (&usize, &Times)| {
            let image = self.image_of_tile(motion.matrix, tile);
            image.is_some_and(|image| stock[&image] == *times)
        };
        self.grid.has_symmetry(motion.matrix)
            && [&self.open, &self.optional].iter().all(|points| {
                points.iter().all(|&point| points.contains(&self.grid.image(motion, point)))
            })
            && stock.iter().all(keeps_tile)
            && self.action_of(motion)(&self.laid) == self.laid
    }

    /// The map from a tiling to its image under one of the puzzle's symmetries.
    fn action_of(&self, motion: Motion) -> impl Fn(&Places) -> Places {
        let images_of_tiles = (0..self.drawings.len())
            .map(|tile| self.image_of_tile(motion.matrix, tile).unwrap())
            .collect_vec();
        let image_of_place = move |place: &Place| Place {
            label: images_of_tiles[place.label],
            squares: place.squares.iter().map(|&point| self.grid.image(motion, point)).collect(),
        };
        move |solution| solution.iter().map(&image_of_place).collect()
    }

    /// The map from a solution to the least of its symmetry class. Unless classes are wanted, it changes nothing.
    pub fn representative(&self) -> impl Fn(&Places) -> Places {
        let mut group = self.grid.motions(self.shifts);
        group.retain(|&motion| self.unique && self.has_symmetry(motion));
        let actions = group.into_iter().map(|motion| self.action_of(motion)).collect_vec();
        move |solution| {
            actions.iter().map(|action| action(solution)).min().unwrap_or(solution.clone())
        }
    }
}

/// How a puzzle is handed to the crate.
impl PuzzleOracle {
    /// The same puzzle, made through the public API.
    pub fn instance(&self) -> AnyProblem {
        if self.is_sudoku() {
            let sudoku = match self.has_regions {
                true => Sudoku::jigsaw(&self.givens, Regions::new(&self.boxes).unwrap()).unwrap(),
                false => Sudoku::new(&self.givens).unwrap(),
            };
            return AnyProblem::Sudoku(if self.has_diagonals {
                sudoku.with_diagonals()
            } else {
                sudoku
            });
        }

        let named = |(name, drawing): (usize, &&str)| format!("{name} = {drawing:?}");
        let tiles = self.drawings.iter().enumerate().map(named).join(", ");
        let copies = in_words(self.copies);
        let file =
            format!("[own]\ntiles = {{ {tiles} }}\nturns = {:?}\ncopies = '{copies}'", self.turns);
        let mut tiles = format::read_pieces(file).unwrap().tiles("own").unwrap();
        for (name, &times) in &self.own_copies {
            tiles =
                tiles.with_copies_of(&name.to_string(), in_words(times).parse().unwrap()).unwrap();
        }

        // To a tile, holes and walls are alike.
        let mut board = self.grid.board();
        for square in self.grid.points().filter(|point| !self.open.contains(point)).map(square_at) {
            board.set(square, [Cell::Hole, Cell::Wall][square.row() as usize % 2]).unwrap();
        }

        for &point in &self.optional {
            board.set(square_at(point), Cell::Exempt).unwrap();
        }

        let named = |place: &Place| {
            (place.label.to_string(), place.squares.iter().copied().map(square_at).collect_vec())
        };
        let laid = self.laid.iter().map(named).collect_vec();
        let laid = laid.iter().map(|(name, squares)| (name.as_str(), &squares[..]));
        let tiling = Tiling::new(tiles, board).unwrap().with_given(laid).unwrap();
        let tiling = match self.invariant {
            Some(turn) => tiling.invariant_under(turn),
            None if self.shifts => tiling.up_to_symmetry_and_shifts(),
            None if self.unique => tiling.up_to_symmetry(),
            None => Ok(tiling),
        };
        AnyProblem::Tiling(tiling.unwrap().with_pieces(self.pieces))
    }

    /// One of the crate's solutions in the form used here.
    pub fn places_of(&self, instance: Instance, solution: &Solution) -> Places {
        match instance {
            Instance::Tiling(tiling) => {
                let place_of = |(name, squares): (&str, &[Square])| Place {
                    label: self.tile_named(name).unwrap(),
                    squares: squares.iter().copied().map(point_of).collect(),
                };
                Mosaic::of(tiling, solution).tiles().map(place_of).collect()
            }
            Instance::Sudoku(sudoku) => {
                let filled = sudoku.filled(solution);
                let place_at = |&point: &Point| {
                    let value = filled.get(square_at(point))?;
                    Some(Place { label: value.into(), squares: [point].into() })
                };
                self.open.iter().filter_map(place_at).collect()
            }
            _ => unreachable!("a puzzle is a tiling or a Sudoku"),
        }
    }
}
