//! The symmetries of a problem, and which of them an answer refers to.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::{
    Arena, IDENTITY, Piece, Point, Puzzle, SYMMETRIES, Tiling, puzzle::pose_of, symmetry_name,
};
use crate::{
    base::{
        budget::{Budget, Flow},
        error::Result,
    },
    proof::check::wrong,
};

/// The symmetries whose counts have the answer as their mean, by Burnside's lemma. `symmetry` is the field of that
/// name, and `group` has the names of all the problem's symmetries.
pub(crate) fn terms_for(symmetry: &str, group: Vec<String>) -> Result<Vec<String>> {
    // A three-quarter turn leaves the same solutions unchanged as a quarter turn, so it is never asked for.
    let is_single = SYMMETRIES[1..].contains(&symmetry) && symmetry != "three-quarter-turn";
    match symmetry {
        "none" => Ok(vec![IDENTITY.into()]),
        "unique" | "unique-shifts" => Ok(group),
        _ if is_single && group.iter().any(|name| name == symmetry) => Ok(vec![symmetry.into()]),
        _ => Err(wrong("symmetry", "the problem has no such symmetry")),
    }
}

/// A rotation or reflection, then a shift, and perhaps a swap of the two armies.
pub(crate) struct Motion {
    pub name: String,
    symmetry: &'static str,
    swaps: bool,
    shift: Point,
}

impl Motion {
    /// The motions that keep each kind's moves, each square's symbol and the regions, with the identity first.
    pub fn group_of(arena: &Arena, with_shifts: bool, budget: &Budget) -> Flow<Vec<Self>> {
        let Some((grid, moves)) = arena.board() else {
            return Ok(vec![Self {
                name: IDENTITY.into(),
                symmetry: IDENTITY,
                swaps: false,
                shift: (0, 0),
            }]);
        };
        // Placed pieces are white, so they tell the armies apart.
        let can_swap = arena.rules.is_peaceable && arena.placed.is_empty();
        let swaps: &[bool] = if can_swap { &[false, true] } else { &[false] };
        let keeps_moves = |symmetry| moves.iter().all(|of_kind| of_kind.are_kept_by(symmetry));
        let symmetries =
            grid.symmetries().enumerate().filter(|&(_, symmetry)| keeps_moves(symmetry));
        let symmetries = symmetries.collect_vec();

        let mut group = Vec::new();
        for (shift, &swaps, &(position, symmetry)) in
            iproduct!(grid.shifts(with_shifts)?, swaps, &symmetries)
        {
            budget.check()?;
            let motion =
                Self { name: symmetry_name(position, swaps, shift), symmetry, swaps, shift };
            if motion.keeps_squares_of(arena) {
                group.push(motion);
            }
        }
        Ok(group)
    }

    /// Whether each square keeps its symbol, and each region goes to one region.
    fn keeps_squares_of(&self, arena: &Arena) -> bool {
        let image = |square: usize| self.image(Piece { kind: 0, square }, arena).square;
        let keeps_symbol = |square: usize| arena.symbol(square) == arena.symbol(image(square));
        let regions = &arena.regions;
        let region_pairs =
            (0..regions.len()).map(|square| (regions[square], regions[image(square)]));
        (0..arena.square_count()).all(keeps_symbol)
            && region_pairs.unique().map(|(region, _)| region).all_unique()
    }

    pub fn image(&self, piece: Piece, arena: &Arena) -> Piece {
        let Some((grid, _)) = arena.board() else { return piece };
        let square = grid.shifted_image(self.symmetry, self.shift, grid.square(piece.square));
        Piece { kind: piece.kind ^ usize::from(self.swaps), square: grid.number(square) }
    }
}

/// A rotation or reflection of a tiling, and then a shift.
pub(crate) struct PuzzleMotion {
    pub name: String,
    symmetry: &'static str,
    shift: Point,
    /// The item that each tile's item goes to.
    tile_images: Vec<usize>,
}

impl PuzzleMotion {
    /// The motions that keep the grid and the given options, and take each pose to one whose tile is wanted as often. The identity comes
    /// first, and a Sudoku has no other.
    pub fn group_of(puzzle: &Puzzle, with_shifts: bool, budget: &Budget) -> Flow<Vec<Self>> {
        let Puzzle { wanted, tiling: Some(Tiling { grid, poses, .. }), .. } = puzzle else {
            let name = IDENTITY.into();
            return Ok(vec![Self {
                name,
                symmetry: IDENTITY,
                shift: (0, 0),
                tile_images: Vec::new(),
            }]);
        };
        let tile_images_under = |symmetry: &str| {
            let mut images = BTreeMap::new();
            for (pose, &tile) in poses {
                let image = poses
                    .get(&pose_of(symmetry, pose))
                    .filter(|&&image| wanted[image] == wanted[tile])?;
                images.insert(tile, *image);
            }
            Some(images.into_values().collect_vec())
        };
        let tile_images = grid.symmetries().map(tile_images_under).collect_vec();

        let mut group = Vec::new();
        for (shift, (position, symmetry)) in
            iproduct!(grid.shifts(with_shifts)?, grid.symmetries().enumerate())
        {
            budget.check()?;
            let keeps_symbol = |square| {
                grid.symbol(square) == grid.symbol(grid.shifted_image(symmetry, shift, square))
            };
            if let Some(tile_images) = &tile_images[position]
                && grid.squares().all(keeps_symbol)
            {
                let name = symmetry_name(position, false, shift);
                let motion = Self { name, symmetry, shift, tile_images: tile_images.clone() };
                if puzzle
                    .given
                    .iter()
                    .all(|&option| puzzle.given.contains(&motion.image(option, puzzle)))
                {
                    group.push(motion);
                }
            }
        }
        Ok(group)
    }

    /// The number of the option that the one with this number goes to.
    pub fn image(&self, option: usize, puzzle: &Puzzle) -> usize {
        let Some(Tiling { grid, .. }) = &puzzle.tiling else { return option };
        let item_image = |&item: &usize| match item.checked_sub(grid.area()) {
            Some(tile) => self.tile_images[tile],
            None => grid.number(grid.shifted_image(self.symmetry, self.shift, grid.square(item))),
        };
        puzzle.numbers[&puzzle.options[&option].iter().map(item_image).sorted().collect_vec()]
    }
}
