//! A solution of any family in the form that users know, and the way between that and the choices that engines know.

use crate::{
    model::{Choice, Solution},
    problem::{
        board::{Placement, Square, Violation},
        graph::Vertices,
        instance::Instance,
        sudoku::Sudoku,
        tiling::Mosaic,
    },
};

/// A solution of some family, or what is offered as one.
#[derive(Clone, Debug)]
pub enum AnySolution {
    /// Pieces on a board.
    Placement(Placement),
    /// Pieces on a graph.
    Vertices(Vertices),
    /// The name and the squares of each tile.
    Tiles(Vec<(String, Vec<Square>)>),
    /// The rows of a Sudoku, in the numbers that it is written in.
    Rows(Vec<Vec<u8>>),
    /// The positions of a cover's options, from 0.
    Options(Vec<u32>),
}

/// One part of a solution of some family.
#[derive(Clone, Debug)]
pub enum AnyChoice {
    /// A piece's square, and its kind if there are several.
    Piece(Square, Option<usize>),
    /// The same on a graph.
    Vertex(u32, Option<usize>),
    /// A tile's name and its squares.
    Tile(String, Vec<Square>),
    /// A Sudoku's cell, and the number that it shows.
    Value(Square, u8),
    /// The position of a cover's option, from 0.
    Option(u32),
}

impl AnySolution {
    /// The number that a problem's [`Pieces`](crate::Pieces) refers to.
    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::Placement(placement) => placement.pieces_of_kind(0),
            Self::Vertices(vertices) => vertices.0.size(),
            Self::Tiles(tiles) => tiles.len() as u64,
            Self::Rows(rows) => rows.iter().map(|row| row.len() as u64).sum(),
            Self::Options(options) => options.len() as u64,
        }
    }
}

impl Instance<'_> {
    /// A solution of this problem, in the form that users know.
    pub(crate) fn values_of(self, solution: &Solution) -> AnySolution {
        match self {
            Self::Board(problem) => {
                AnySolution::Placement(Placement::of(solution, problem.board()))
            }
            Self::Graph(_) => AnySolution::Vertices(Vertices(solution.clone())),
            Self::Tiling(tiling) => {
                let tiles = Mosaic::of(tiling, solution).tiles.into_iter();
                AnySolution::Tiles(tiles.map(|tile| (tile.name, tile.squares)).collect())
            }
            Self::Sudoku(sudoku) => AnySolution::Rows(sudoku.filled(solution).numbers()),
            Self::Cover(_) => AnySolution::Options(
                solution.choices().iter().map(|choice| choice.index() as u32).collect(),
            ),
        }
    }

    /// The same for one choice.
    pub(crate) fn value_of(self, choice: Choice) -> AnyChoice {
        let kind = (self.family().kinds() > 1).then_some(choice.kind());
        match self {
            Self::Board(problem) => AnyChoice::Piece(problem.board().square_of(choice), kind),
            Self::Graph(_) => AnyChoice::Vertex(choice.index() as u32, kind),
            Self::Tiling(tiling) => {
                let name = &tiling.stock.tiles[tiling.tile_of(choice)].names[0];
                AnyChoice::Tile(name.clone(), tiling.squares_of(choice))
            }
            Self::Sudoku(sudoku) => {
                let (cell, value) = sudoku.cell_and_value(choice);
                AnyChoice::Value(sudoku.square(cell), sudoku.symbols.number(value))
            }
            Self::Cover(_) => AnyChoice::Option(choice.index() as u32),
        }
    }

    /// The way back from a solution's values, which refuses only what cannot be said in this problem's choices.
    pub(crate) fn choices_of(self, values: &AnySolution) -> Result<Solution, Violation> {
        match (self, values) {
            (Self::Board(problem), AnySolution::Placement(placement)) => {
                problem.require_known_pieces(placement)?;
                Ok(placement.solution(problem.board()))
            }
            (Self::Graph(_), AnySolution::Vertices(vertices)) => Ok(vertices.0.clone()),
            (Self::Tiling(tiling), AnySolution::Tiles(tiles)) => {
                tiling.places_of(tiles).map_err(Violation::Other)
            }
            (Self::Sudoku(puzzle), AnySolution::Rows(rows)) => {
                let values = |row: &Vec<u8>| {
                    row.iter().map(|&number| puzzle.symbols.value(number)).collect()
                };
                let filled = Sudoku::of_rows(rows.iter().map::<Vec<u8>, _>(values));
                puzzle.choices_of(&filled.map_err(|why| Violation::Other(why.to_string()))?)
            }
            (Self::Cover(_), AnySolution::Options(options)) => {
                Ok(options.iter().map(|&option| Choice(option.into())).collect())
            }
            _ => Err(Violation::Other("this is a solution of another family of problems".into())),
        }
    }
}

impl Sudoku {
    /// The values of a `filled` grid, as choices of this puzzle.
    pub(super) fn choices_of(&self, filled: &Self) -> Result<Solution, Violation> {
        if filled.side() != self.side() {
            let why = format!("the grid has the side {}, not {}", filled.side(), self.side());
            return Err(Violation::Other(why));
        }
        Ok(filled.as_solution())
    }
}
