//! A tiling or a Sudoku as every stored format states it.

use itertools::Itertools;

use super::{stored, sudoku};
use crate::{
    base::error::Result,
    format::stated::{StatedPuzzle, StatedTiling},
    problem::{
        board::{Tiles, Turn},
        instance::{Instance, OwnedInstance},
        tiling::Tiling,
    },
};

/// How a statement names a use of symmetry.
pub(crate) fn symmetry_word(unique: bool, shifts: bool, invariant: Option<Turn>) -> &'static str {
    match invariant {
        Some(turn) => turn.name(),
        None if shifts => "unique-shifts",
        None if unique => "unique",
        None => "none",
    }
}

/// The three arguments of [`symmetry_word`].
pub(crate) fn symmetry_of(word: &str) -> Result<(bool, bool, Option<Turn>)> {
    Ok(match word {
        "none" | "unique" | "unique-shifts" => (word != "none", word == "unique-shifts", None),
        turn => (false, false, Some(turn.parse()?)),
    })
}

/// `None` for any other family.
pub(crate) fn stated(instance: Instance) -> Option<StatedPuzzle> {
    match instance {
        Instance::Tiling(tiling) => Some(StatedPuzzle::Tiling(stated_tiling(tiling))),
        Instance::Sudoku(sudoku) => {
            Some(StatedPuzzle::Sudoku { grid: format!("{}\n", sudoku.counted_from_one()) })
        }
        Instance::Board(_) | Instance::Graph(_) | Instance::Cover(_) => None,
    }
}

pub(crate) fn stated_tiling(tiling: &Tiling) -> StatedTiling {
    let Tiling { tiles, board, pieces, unique, shifts, invariant, stock: _ } = tiling;
    let Tiles { name, shapes, turns, copies } = tiles;
    StatedTiling {
        name: name.clone(),
        tiles: shapes.iter().map(|(name, shape)| (name.clone(), shape.to_string())).collect(),
        turns: turns.to_string(),
        copies: copies.to_string(),
        pieces: pieces.to_string(),
        symmetry: symmetry_word(*unique, *shifts, *invariant).into(),
        topology: board.topology().to_string(),
        rows: board.rows(),
        columns: board.columns(),
        grid: stored::grid_of(board),
    }
}

pub(crate) fn instance_of(stated: &StatedPuzzle) -> Result<OwnedInstance> {
    let it = match stated {
        StatedPuzzle::Sudoku { grid } => {
            return Ok(OwnedInstance::Sudoku(sudoku::read_stored(grid)?));
        }
        StatedPuzzle::Tiling(it) => it,
    };
    let shapes =
        it.tiles.iter().map(|(name, drawing)| drawing.parse().map(|it| (name.clone(), it)));
    let tiles = Tiles::new(&it.name, shapes.try_collect()?, it.turns.parse()?, it.copies.parse()?)?;
    let board =
        stored::board_of(it.rows, it.columns, &it.grid)?.with_topology(it.topology.parse()?)?;
    let (unique, shifts, invariant) = symmetry_of(&it.symmetry)?;
    let tiling = Tiling { unique, shifts, invariant, ..Tiling::new(tiles, board)? };
    Ok(OwnedInstance::Tiling(tiling.checked()?.with_pieces(it.pieces.parse()?)))
}
