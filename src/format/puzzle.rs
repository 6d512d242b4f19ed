//! A tiling or a Sudoku as every stored format states it.

use super::{stored, sudoku};
use crate::{
    base::error::{Error, Result},
    format::stated::{StatedPuzzle, StatedTiling},
    problem::{
        board::{Regions, Square, SymmetryMode, Tiles},
        instance::{AnyProblem, Instance},
        tiling::Tiling,
    },
};

/// The word by which a stored file names a use of symmetry.
pub(crate) fn symmetry_word(symmetry: SymmetryMode) -> &'static str {
    match symmetry {
        SymmetryMode::None => "none",
        SymmetryMode::Classes { shifts: false } => "unique",
        SymmetryMode::Classes { shifts: true } => "unique-shifts",
        SymmetryMode::Invariant(turn) => turn.name(),
    }
}

/// The inverse of [`symmetry_word`].
pub(crate) fn symmetry_of(word: &str) -> Result<SymmetryMode> {
    Ok(match word {
        "none" => SymmetryMode::None,
        "unique" => SymmetryMode::Classes { shifts: false },
        "unique-shifts" => SymmetryMode::Classes { shifts: true },
        turn => SymmetryMode::Invariant(turn.parse()?),
    })
}

/// A tiling or a Sudoku as a stored file states it. `None` for any other family.
pub(crate) fn stated(instance: Instance) -> Option<StatedPuzzle> {
    match instance {
        Instance::Tiling(tiling) => Some(StatedPuzzle::Tiling(stated_tiling(tiling))),
        Instance::Sudoku(sudoku) => Some(StatedPuzzle::Sudoku {
            grid: format!("{}\n", sudoku.counted_from_one()),
            regions: sudoku.unusual_boxes().map(|rows| rows.join("\n") + "\n"),
            diagonals: sudoku.has_diagonals.then(|| "yes".into()),
        }),
        Instance::Board(_) | Instance::Graph(_) | Instance::Cover(_) => None,
    }
}

pub(crate) fn stated_tiling(tiling: &Tiling) -> StatedTiling {
    let Tiling { tiles, board, is_packing, given, pieces, symmetry, stock: _ } = tiling;
    let Tiles { name, shapes, turns, copies, copies_of } = tiles;
    let own_copies = copies_of.iter().map(|(name, copies)| (name.clone(), copies.to_string()));
    let place = |(name, squares): (&str, Vec<Square>)| {
        (
            name.to_owned(),
            squares.iter().map(|square| (square.row + 1, square.column + 1)).collect(),
        )
    };
    let grid = stored::grid_of(board);
    StatedTiling {
        name: name.clone(),
        tiles: shapes.iter().map(|(name, shape)| (name.clone(), shape.to_string())).collect(),
        turns: turns.to_string(),
        copies: copies.to_string(),
        pieces: pieces.to_string(),
        symmetry: symmetry_word(*symmetry).into(),
        topology: board.topology().to_string(),
        rows: board.rows(),
        columns: board.columns(),
        grid: if *is_packing { grid.replace('.', "?") } else { grid },
        copies_of: (!copies_of.is_empty()).then(|| own_copies.collect()),
        given: (!given.is_empty()).then(|| tiling.given_tiles().map(place).collect()),
    }
}

/// The problem that a stored file states.
pub(crate) fn instance_of(stated: &StatedPuzzle) -> Result<AnyProblem> {
    Ok(match stated {
        StatedPuzzle::Sudoku { grid, regions, diagonals } => {
            let regions = regions.as_ref().map(|rows| Regions::new(rows.lines().map(str::chars)));
            let sudoku = sudoku::read_stored(grid, regions.transpose()?)?;
            AnyProblem::Sudoku(match diagonals.as_deref() {
                None => sudoku,
                Some("yes") => sudoku.with_diagonals(),
                Some(_) => return Err(Error::input("`diagonals` is `yes`, or is left out")),
            })
        }
        StatedPuzzle::Tiling(stated) => AnyProblem::Tiling(tiling_of(stated)?),
    })
}

fn tiling_of(stated: &StatedTiling) -> Result<Tiling> {
    let mut shapes = Vec::new();
    for (name, drawing) in &stated.tiles {
        shapes.push((name.clone(), drawing.parse()?));
    }
    let mut tiles =
        Tiles::new(&stated.name, shapes, stated.turns.parse()?, stated.copies.parse()?)?;
    for (name, copies) in stated.copies_of.iter().flatten() {
        tiles = tiles.with_copies_of(name, copies.parse()?)?;
    }
    let square =
        |&(row, column): &(u32, u32)| Square::new(row.wrapping_sub(1), column.wrapping_sub(1));
    let given = stated.given.iter().flatten();
    let given: Vec<(_, Vec<Square>)> =
        given.map(|(name, squares)| (name, squares.iter().map(square).collect())).collect();

    let board = stored::board_of(stated.rows, stated.columns, &stated.grid)?;
    let board = board.with_topology(stated.topology.parse()?)?;
    let symmetry = symmetry_of(&stated.symmetry)?;
    let tiling = Tiling { symmetry, ..Tiling::new(tiles, board)? };
    let tiling =
        tiling.with_given(given.iter().map(|(name, squares)| (name.as_str(), &squares[..])))?;
    Ok(tiling.with_pieces(stated.pieces.parse()?))
}
