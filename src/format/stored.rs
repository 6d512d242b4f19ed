//! A whole problem as TOML, for the folders that users keep.
//!
//! It spells everything out, the piece's steps included, so that it means the same in every later
//! release whatever becomes of names and defaults.

use itertools::Itertools;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::text;
use crate::{
    error::{Error, Result},
    limits,
    problem::{Board, Cell, Piece, Problem, Square, Step},
};

const SYMBOLS: [(char, Cell); 4] =
    [('.', Cell::Open), ('*', Cell::Hole), ('#', Cell::Wall), ('@', Cell::Placed)];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredProblem {
    piece: String,
    plural: String,
    symbol: char,
    /// Each step stands for itself and its opposite.
    leaps: Vec<[i32; 2]>,
    rides: Vec<[i32; 2]>,
    rule: String,
    pieces: String,
    topology: String,
    rows: u32,
    columns: u32,
    /// One line a row. It is left out if every square is open.
    grid: Option<String>,
}

impl StoredProblem {
    /// Any use of symmetry is left out.
    pub fn of(problem: &Problem) -> Self {
        let (piece, board) = (problem.piece(), problem.board());
        let steps = |steps: &[Step]| steps.iter().map(|step| [step.down, step.right]).collect();
        let symbol = |square| {
            SYMBOLS.iter().find(|&&(_, cell)| cell == board.cell(square)).map_or('?', |it| it.0)
        };
        let row = |row| {
            (0..board.columns()).map(move |column| symbol(Square::new(row, column))).chain(['\n'])
        };
        Self {
            piece: piece.name().into(),
            plural: piece.plural().into(),
            symbol: piece.symbol(),
            leaps: steps(piece.leaps()),
            rides: steps(piece.rides()),
            rule: problem.rule().to_string(),
            pieces: problem.pieces().to_string(),
            topology: board.topology().to_string(),
            rows: board.rows(),
            columns: board.columns(),
            grid: (!board.is_open()).then(|| (0..board.rows()).flat_map(row).collect()),
        }
    }

    pub fn problem(&self) -> Result<Problem> {
        let steps = |steps: &[[i32; 2]]| -> Result<Vec<Step>> {
            steps.iter().map(|&[down, right]| Step::new(down.into(), right.into())).collect()
        };
        let printable = |name: &str| name.replace(char::is_control, " ");
        let piece = Piece::new(&printable(&self.piece), steps(&self.leaps)?, steps(&self.rides)?)?;
        let piece = piece
            .called(printable(&self.plural), Some(self.symbol).filter(char::is_ascii_uppercase));
        let board = self.board()?.with_topology(self.topology.parse()?)?;
        Ok(Problem::new(piece, board)
            .with_rule(self.rule.parse()?)?
            .with_pieces(self.pieces.parse()?))
    }

    fn board(&self) -> Result<Board> {
        let Some(grid) = &self.grid else { return Board::new(self.rows, self.columns) };
        let rows = grid.split_whitespace().collect_vec();
        let fits = rows.len() == self.rows as usize
            && rows.iter().all(|row| row.len() == self.columns as usize);
        let cell =
            |symbol| SYMBOLS.iter().find(|&&(known, _)| known == symbol).map(|&(_, cell)| cell);
        let cells = rows
            .iter()
            .flat_map(|row| row.chars())
            .map(cell)
            .collect::<Option<_>>()
            .filter(|_| fits);
        let damaged = || {
            Error::input("the grid must be `rows` lines of `columns` symbols, each one of . * # @")
        };
        Board::from_cells(self.rows, self.columns, cells.ok_or_else(damaged)?)
    }
}

/// Reads a TOML file whose `format` key must be `version`.
pub(crate) fn read_versioned<T: DeserializeOwned>(bytes: &[u8], version: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let text = text::decode(bytes)?;
    // The parser sets room aside by the text's length, and makes a tree node of every number.
    let values = text.matches([',', '[', '=']).count();
    limits::require_memory("reading this file", (8 * text.len() + 400 * values) as u64)?;
    let place = |error| Error::in_toml(&text, &error);
    match toml::from_str::<Versioned>(&text).map_err(place)?.format {
        found if found == version => toml::from_str(&text).map_err(place),
        found => Err(Error::Invalid(format!(
            "format {found} is unknown to this release, which reads format {version}; \
             upgrade boardcover"
        ))),
    }
}
