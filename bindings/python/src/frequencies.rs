//! The frequencies of a reply.

use boardcover::api::{self, AnyChoice};
use num_bigint::BigUint;
use pyo3::prelude::*;

use crate::values::{RowAndColumn, pairs};

#[derive(IntoPyObject)]
enum Part {
    Square(RowAndColumn),
    /// A vertex, or an option.
    Number(u32),
    Tile((String, Vec<RowAndColumn>)),
    Value((u32, u32, u8)),
}

#[pyclass(frozen)]
pub(crate) struct Tallies(pub api::Tallies);

#[pymethods]
impl Tallies {
    /// Each part, with its kind if there are several, and its solutions.
    fn parts(&self) -> Vec<(Part, Option<usize>, BigUint)> {
        let entry = |(choice, count)| match choice {
            AnyChoice::Piece(square, kind) => {
                (Part::Square((square.row(), square.column())), kind, count)
            }
            AnyChoice::Vertex(vertex, kind) => (Part::Number(vertex), kind, count),
            AnyChoice::Tile(name, squares) => (Part::Tile((name, pairs(&squares))), None, count),
            AnyChoice::Value(cell, value) => {
                (Part::Value((cell.row(), cell.column(), value)), None, count)
            }
            AnyChoice::Option(option) => (Part::Number(option), None, count),
        };
        self.0.parts().into_iter().map(entry).collect()
    }

    fn lines(&self) -> Vec<String> {
        self.0.lines()
    }

    /// A graph or a cover has none, nor has a board that is past the limit for one.
    fn picture(&self) -> Option<String> {
        self.0.picture().ok()
    }
}
