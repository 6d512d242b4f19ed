//! Solutions as Python's values, and back. Rows, columns, vertices and options count from 0.

use boardcover::{
    Placement, Square, Vertices,
    api::{AnyProblem, AnySolution},
};
use pyo3::{exceptions::PyValueError, prelude::*};

pub(crate) type RowAndColumn = (u32, u32);

/// What a solution is a sequence of.
#[derive(IntoPyObject)]
pub(crate) enum Parts {
    Squares(Vec<RowAndColumn>),
    /// Vertices, or options.
    Numbers(Vec<u32>),
    Tiles(Vec<(String, Vec<RowAndColumn>)>),
    Rows(Vec<Vec<u32>>),
}

/// The parts, and the kind of each if they are pieces.
pub(crate) type Values = (Parts, Vec<usize>);

pub(crate) fn pairs(squares: &[Square]) -> Vec<RowAndColumn> {
    squares.iter().map(|square| (square.row(), square.column())).collect()
}

fn squares(pairs: Vec<RowAndColumn>) -> impl Iterator<Item = Square> {
    pairs.into_iter().map(|(row, column)| Square::new(row, column))
}

pub(crate) fn to_python(solution: AnySolution) -> Values {
    match solution {
        AnySolution::Placement(placement) => {
            let kinds = placement.squares().iter().filter_map(|&square| placement.kind_at(square));
            (Parts::Squares(pairs(placement.squares())), kinds.collect())
        }
        AnySolution::Vertices(vertices) => {
            let army = |kind| vertices.of_kind(kind).map(move |vertex| (vertex, kind));
            let mut pieces: Vec<_> = army(0).chain(army(1)).collect();
            pieces.sort_unstable();
            let (numbers, kinds) = pieces.into_iter().unzip();
            (Parts::Numbers(numbers), kinds)
        }
        AnySolution::Tiles(tiles) => {
            let tiles = tiles.into_iter().map(|(name, squares)| (name, pairs(&squares)));
            (Parts::Tiles(tiles.collect()), Vec::new())
        }
        AnySolution::Rows(rows) => {
            let rows = rows.into_iter().map(|row| row.into_iter().map(u32::from).collect());
            (Parts::Rows(rows.collect()), Vec::new())
        }
        AnySolution::Options(options) => (Parts::Numbers(options), Vec::new()),
    }
}

/// The way back. The `parts` have the form that the problem's family gives them, and there is a kind for each.
pub(crate) fn from_python(
    problem: &AnyProblem,
    parts: &Bound<PyAny>,
    kinds: Vec<usize>,
) -> PyResult<AnySolution> {
    let last_kind = match problem {
        AnyProblem::Board(_) => usize::MAX,
        AnyProblem::Graph(_) => 1,
        _ => 0,
    };
    if let Some(kind) = kinds.iter().find(|&&kind| kind > last_kind) {
        return Err(PyValueError::new_err(format!("this problem has no kind {kind}")));
    }
    Ok(match problem {
        AnyProblem::Board(_) => {
            AnySolution::Placement(Placement::with_kinds(squares(parts.extract()?).zip(kinds)))
        }
        AnyProblem::Graph(_) => {
            let vertices: Vec<u32> = parts.extract()?;
            let army = |wanted| {
                let pieces = vertices.iter().zip(&kinds);
                pieces.filter_map(move |(&vertex, &kind)| (kind == wanted).then_some(vertex))
            };
            AnySolution::Vertices(Vertices::armies(army(0), army(1)))
        }
        AnyProblem::Tiling(_) => {
            let tiles: Vec<(String, Vec<RowAndColumn>)> = parts.extract()?;
            let tiles = tiles.into_iter().map(|(name, pairs)| (name, squares(pairs).collect()));
            AnySolution::Tiles(tiles.collect())
        }
        AnyProblem::Sudoku(_) => AnySolution::Rows(parts.extract()?),
        AnyProblem::Cover(_) => AnySolution::Options(parts.extract()?),
    })
}
