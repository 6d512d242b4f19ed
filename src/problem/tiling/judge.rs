//! Judges tiles on a board, straight from the definition.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

use super::{Tile, TileId, Tiling};
use crate::{
    base::error::quoted,
    model::Solution,
    problem::board::{Cell, Isometry, Square, Step},
};

impl Tiling {
    /// Whether some allowed turn of a tile, as it is drawn, covers just these squares, each once.
    fn has_shape(&self, tile: TileId, squares: &[Square]) -> bool {
        let steps = self.stock.tiles[tile].shape.steps();
        let covers = |(isometry, &start): (Isometry, &Square)| {
            let reach = |step: &Step| self.board.step(start, isometry.map_step(*step));
            squares.iter().all(|&square| steps.iter().any(|step| reach(step) == Some(square)))
        };
        steps.len() == squares.len()
            && iproduct!(self.tiles.turns.isometries(), squares).any(covers)
    }

    /// The choices of some tiles, from the name and the squares of each. They need not be a whole tiling.
    pub(crate) fn places_of(&self, tiles: &[(String, Vec<Square>)]) -> Result<Solution, String> {
        let mut laid = Vec::new();
        for (name, squares) in tiles {
            let tile = self.stock.tile_named(name);
            let tile = tile.ok_or_else(|| format!("there is no tile {}", quoted(name)))?;
            laid.push((tile, squares.iter().copied().sorted().collect_vec()));
        }
        self.covered_by(&laid)?;

        let place = |(tile, squares): &(TileId, Vec<Square>)| {
            let fault = || format!("{} is no place of that tile", self.word_for(*tile, squares));
            self.place_of(*tile, squares).ok_or_else(fault)
        };
        laid.iter().map(place).collect()
    }

    /// For each square, whether one of some tiles lies on it. Each must have its shape, and lie on open squares of its own.
    fn covered_by(&self, laid: &[(TileId, Vec<Square>)]) -> Result<Vec<bool>, String> {
        let board = &self.board;
        let tiles = &self.stock.tiles;
        let mut is_covered = vec![false; board.area() as usize];
        for (tile, squares) in laid {
            let name = &tiles[*tile].names[0];
            for &square in squares {
                if !board.get(square).is_some_and(Cell::is_site) {
                    return Err(format!("tile {name} lies on {square}, which is not open"));
                }
                if std::mem::replace(&mut is_covered[board.index(square)], true) {
                    return Err(format!("{square} is covered twice"));
                }
            }
            if !self.has_shape(*tile, squares) {
                return Err(format!(
                    "{} is not the shape of that tile",
                    self.word_for(*tile, squares)
                ));
            }
        }
        Ok(is_covered)
    }

    /// Says what keeps some tiles, each with its squares in reading order, from being a tiling.
    pub(super) fn judge_tiles(&self, laid: &[(TileId, Vec<Square>)]) -> Result<(), String> {
        let is_covered = self.covered_by(laid)?;
        let is_lacking =
            |&square: &Square| !is_covered[self.board.index(square)] && !self.may_stay_bare(square);
        if let Some(square) = self.board.sites().find(is_lacking) {
            return Err(format!("{square} is not covered"));
        }

        let present: BTreeSet<_> = laid.iter().filter(|_| !self.given.is_empty()).collect();
        let mut given =
            self.given.iter().map(|&place| (self.tile_of(place), self.squares_of(place)));
        if let Some((tile, squares)) = given.find(|tile| !present.contains(tile)) {
            return Err(format!("the given tile {} is missing", self.word_for(tile, &squares)));
        }

        let mut copies_used = vec![0; self.stock.tiles.len()];
        laid.iter().for_each(|&(tile, _)| copies_used[tile] += 1);
        for (Tile { names, wanted, .. }, used) in self.stock.tiles.iter().zip(copies_used) {
            if !wanted.contains(used) {
                return Err(format!(
                    "the number of copies of tile {} is {used}, not {wanted}",
                    names[0]
                ));
            }
        }
        Ok(())
    }
}
