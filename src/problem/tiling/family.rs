//! A tiling as the strategy and the general engines see it.

use itertools::Itertools;

use super::{TileId, Tiling};
use crate::{
    base::{
        budget::{Budget, Flow},
        error::Result,
        index::Lists,
    },
    model::{
        Capabilities, Choice, Divisible, Extent, Family, Lowering, Model, Pieces, Planar, Position,
        Presolve, Size, Solution, Symmetric, Symmetry, SymmetryUse, Words,
    },
    problem::board::{Board, Cell, Motion, NOTHING, Square, Topology},
};

impl Family for Tiling {
    fn number_limit(&self) -> u64 {
        self.board.area() * self.stock.poses.len() as u64
    }

    fn is_choice(&self, choice: Choice) -> bool {
        let Some(squares) = self.laid(choice) else { return false };
        // Only across joined edges can several numbers put one tile on the same squares.
        self.board.topology() == Topology::Plane
            || self.place_of(self.tile_of(choice), &squares) == Some(choice)
    }

    fn extent(&self) -> Extent {
        let board = &self.board;
        let sets = board.site_count() as f64;
        let open_fraction = sets / (board.area() as f64).max(1.0);
        // A pose fits wherever the rectangle round it does, if no hole is in the way.
        let positions_along = |side: u32, offsets: Vec<i32>, is_joined: bool| {
            let (least, most) = offsets.into_iter().minmax().into_option().unwrap_or_default();
            f64::from(if is_joined { side } else { side.saturating_sub(most.abs_diff(least)) })
        };

        let mut choices = 0.0;
        let mut members = 0.0;
        for pose in &self.stock.poses {
            let steps = pose.shape.steps();
            let (downs, rights) = steps.iter().map(|step| (step.down, step.right)).unzip();
            let rows = positions_along(board.rows(), downs, board.topology() == Topology::Torus);
            let columns =
                positions_along(board.columns(), rights, board.topology() != Topology::Plane);
            let places = rows * columns * open_fraction;
            choices += places;
            members += places * steps.len() as f64;
        }
        Extent { choices, sets, members, pairs: members * members / sets.max(1.0) }
    }

    fn judge(&self, solution: &Solution) -> Result<(), String> {
        let mut laid = Vec::new();
        for &choice in solution.choices() {
            if !(self as &dyn Family).has_choice(choice) {
                let Choice(number) = choice;
                return Err(format!("no tile has a place with the number {number}"));
            }
            laid.push((self.tile_of(choice), self.squares_of(choice)));
        }
        self.judge_tiles(&laid)
    }

    fn build_model(&self, lowering: Lowering, budget: &Budget) -> Flow<Model<'_>> {
        let Extent { choices, members, .. } = self.extent();
        let bytes = (100.0 * choices + 24.0 * members) as u64;
        budget.require_memory("the places of the tiles", bytes)?;
        match lowering {
            Lowering::Matrix => self.model_for_matrix(budget),
            Lowering::Formula => self.model_for_formula(budget),
            Lowering::Conflicts => unreachable!("squares must also be covered"),
        }
    }

    fn wanted(&self) -> Pieces {
        self.pieces
    }

    fn size_bounds(&self, _: &Budget) -> Flow<Size> {
        let tiles = &self.stock.tiles;
        let area = self.board.site_count();
        let sizes = tiles.iter().map(|tile| tile.shape.steps().len() as u64);
        let (smallest, largest) = sizes.minmax().into_option().expect("there is a tile");
        let required = if self.is_packing { 0 } else { self.board.count(Cell::Open) };
        let by_area = Size { least: required.div_ceil(largest), most: area / smallest };
        Ok(by_area.within(self.stock.supply()))
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities {
            symmetric: Some(self),
            divisible: Some(self),
            presolve: Some(self),
            planar: Some(self),
            framed: None,
        }
    }
}

impl Symmetric for Tiling {
    fn symmetry_use(&self) -> SymmetryUse {
        self.symmetry.numbered(&self.board)
    }

    fn group(&self) -> Vec<Symmetry> {
        let motions = Motion::all(&self.board, self.symmetry.has_shifts(), false);
        let kept = motions.filter(|&motion| self.is_kept_by(motion));
        kept.map(|motion| motion.numbered(&self.board)).collect()
    }

    fn every_symmetry(&self) -> Vec<Symmetry> {
        let motions =
            Motion::all_for_a_search(&self.board).filter(|&motion| self.is_kept_by(motion));
        motions.map(|motion| motion.numbered(&self.board)).collect()
    }

    fn image(&self, symmetry: Symmetry, choice: Choice) -> Choice {
        Motion::of(symmetry, &self.board).apply(choice, |motion, choice| self.moved(motion, choice))
    }
}

impl Divisible for Tiling {
    /// Joins each place to the first on each of its squares, and to the first of its tile if that is counted.
    fn connect(&self, join: &mut dyn FnMut(Choice, Choice), budget: &Budget) -> Flow {
        let mut first_on_square = vec![None; self.board.area() as usize];
        let mut first_of_tile = vec![None; self.stock.tiles.len()];
        for choice in budget.watch((self as &dyn Family).choices()) {
            for square in self.squares_of(choice) {
                join(*first_on_square[self.board.index(square)].get_or_insert(choice), choice);
            }
            if self.stock.tiles[self.tile_of(choice)].wanted != Size::ANY {
                join(*first_of_tile[self.tile_of(choice)].get_or_insert(choice), choice);
            }
        }
        Ok(budget.check()?)
    }

    /// A part is the tiling of the rectangle round its squares.
    fn split(&self, parts: &Lists<Choice>, budget: &Budget) -> Flow<Option<Vec<Box<dyn Family>>>> {
        let is_counted = self.stock.tiles.iter().any(|tile| tile.wanted != Size::ANY);
        if is_counted || !self.given.is_empty() || self.board.topology() != Topology::Plane {
            return Ok(None);
        }
        // A square that nothing covers would be in no part, and so be forgotten.
        let places = budget.watch((self as &dyn Family).choices());
        let coverable = places.flat_map(|place| self.squares_of(place)).unique().count();
        if coverable as u64 != self.board.site_count() {
            budget.check()?;
            return Ok(None);
        }

        let bytes = 100 * self.stock.squares() * parts.len() as u64;
        let mut tilings: Vec<Box<dyn Family>> = Vec::new();
        for places in parts.iter() {
            budget.check()?;
            let squares = places.iter().flat_map(|&place| self.squares_of(place));
            let board = cropped(&self.board, &squares.sorted().dedup().collect_vec())?;
            budget.require_memory("the parts of the tiling", bytes)?;
            let part = Self::new(self.tiles.clone(), board)?;
            tilings.push(Box::new(if self.is_packing { part.packing() } else { part }));
        }
        Ok(Some(tilings))
    }
}

impl Presolve for Tiling {
    fn obstacle(&self, budget: &Budget) -> Flow<Option<String>> {
        super::obstacle::find(self, budget)
    }
}

impl Planar for Tiling {
    fn add_squares(&self, choice: Choice, squares: &mut Vec<Position>) {
        let covered = self.squares_of(choice).into_iter();
        squares.extend(covered.map(|Square { row, column }| (row.into(), column.into())));
    }
}

impl Words for Tiling {
    fn describe(&self, wanted: Pieces) -> String {
        self.in_words(wanted)
    }

    fn name_of(&self, choice: Choice) -> String {
        self.word_for(self.tile_of(choice), &self.squares_of(choice))
    }

    fn line_of(&self, solution: &Solution) -> String {
        if solution.size() == 0 && self.has_optional_squares() {
            return NOTHING.into();
        }
        solution.choices().iter().map(|&choice| self.name_of(choice)).join(" ")
    }
}

impl Tiling {
    /// A tile in a place, as in `D:a2,b2`.
    pub(super) fn word_for(&self, tile: TileId, squares: &[Square]) -> String {
        let names = squares.iter().map(|&square| self.board.name_of(square));
        format!("{}:{}", self.stock.tiles[tile].names[0], names.format(","))
    }
}

/// The least rectangle round some squares of the `whole`, in which all others are holes.
fn cropped(whole: &Board, squares: &[Square]) -> Result<Board> {
    // The first coordinate of the rectangle along one axis, and its length.
    let span = |coordinate: fn(Square) -> u32| {
        let coordinates = squares.iter().copied().map(coordinate);
        let (least, most) = coordinates.minmax().into_option().unwrap_or_default();
        (least, most - least + 1)
    };
    let (top, rows) = span(Square::row);
    let (left, columns) = span(Square::column);

    let holes = vec![Cell::Hole; rows as usize * columns as usize];
    let mut board = Board::from_cells(rows, columns, holes)?;
    for square in squares {
        board.set(Square::new(square.row - top, square.column - left), whole.cell(*square))?;
    }
    Ok(board)
}
