//! A whole problem as TOML, for the folders that users keep.
//!
//! It spells everything out, the piece's steps included, so that it means the same in every later
//! release whatever becomes of names and defaults.

use itertools::Itertools;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::{
    board::{Board, Cell, Piece, Problem, Square, Step},
    error::{Error, Result},
    limits,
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
    leaps: Vec<(i32, i32)>,
    rides: Vec<(i32, i32)>,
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
        let Problem { piece, board, rule, pieces: _, unique: _, invariant: _ } = problem;
        let steps = |steps: &[Step]| steps.iter().map(|step| (step.down, step.right)).collect();
        Self {
            piece: piece.name().into(),
            plural: piece.plural().into(),
            symbol: piece.symbol(),
            leaps: steps(piece.leaps()),
            rides: steps(piece.rides()),
            rule: rule.to_string(),
            pieces: problem.pieces().to_string(),
            topology: board.topology().to_string(),
            rows: board.rows(),
            columns: board.columns(),
            grid: (!board.is_open()).then(|| grid_of(board)),
        }
    }

    pub fn problem(&self) -> Result<Problem> {
        let piece =
            piece_of(&self.piece, &self.plural, Some(self.symbol), &self.leaps, &self.rides)?;
        let board = match &self.grid {
            Some(grid) => board_of(self.rows, self.columns, grid),
            None => Board::new(self.rows, self.columns),
        };
        Ok(Problem::new(piece, board?.with_topology(self.topology.parse()?)?)
            .with_rule(self.rule.parse()?)?
            .with_pieces(self.pieces.parse()?))
    }
}

pub(crate) fn piece_of(
    name: &str,
    plural: &str,
    symbol: Option<char>,
    leaps: &[(i32, i32)],
    rides: &[(i32, i32)],
) -> Result<Piece> {
    let steps = |steps: &[(i32, i32)]| -> Result<Vec<Step>> {
        steps.iter().map(|&(down, right)| Step::new(down.into(), right.into())).collect()
    };
    let printable = |name: &str| name.replace(char::is_control, " ");
    let piece = Piece::new(&printable(name), steps(leaps)?, steps(rides)?)?;
    Ok(piece.called(printable(plural), symbol.filter(char::is_ascii_uppercase)))
}

/// A line for each row, with a symbol for each square.
pub(crate) fn grid_of(board: &Board) -> String {
    let symbol = |square| {
        SYMBOLS.iter().find(|&&(_, cell)| cell == board.cell(square)).map_or('?', |it| it.0)
    };
    let row = |row| {
        (0..board.columns()).map(move |column| symbol(Square::new(row, column))).chain(['\n'])
    };
    (0..board.rows()).flat_map(row).collect()
}

pub(crate) fn board_of(rows: u32, columns: u32, grid: &str) -> Result<Board> {
    let lines = grid.split_whitespace().collect_vec();
    let fits = (lines.len() == rows as usize || columns == 0)
        && lines.iter().all(|line| line.len() == columns as usize);
    let cell = |symbol| SYMBOLS.iter().find(|&&(known, _)| known == symbol).map(|&(_, cell)| cell);
    let cells = lines.iter().flat_map(|line| line.chars()).map(cell).collect::<Option<_>>();
    let damaged =
        || Error::input("the grid must be `rows` lines of `columns` symbols, each one of . * # @");
    Board::from_cells(rows, columns, cells.filter(|_| fits).ok_or_else(damaged)?)
}

/// The `format` key of a TOML file, which must be from 1 to `newest`.
pub(crate) fn version(text: &str, newest: u32) -> Result<u32> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    // The parser sets room aside by the text's length, and makes a tree node of every number.
    let values = text.matches([',', '[', '=']).count();
    limits::require_memory("reading this file", (8 * text.len() + 400 * values) as u64)?;
    match read::<Versioned>(text)?.format {
        found if (1..=newest).contains(&found) => Ok(found),
        0 => Err(Error::input("there is no format 0")),
        found => Err(Error::Invalid(format!(
            "format {found} is unknown to this release, which reads up to format {newest}; \
             upgrade boardcover"
        ))),
    }
}

/// Reads a TOML file whose [`version`] is known.
pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| Error::in_toml(text, &error))
}

/// The first 64 bits of a text's SHA-256, in hexadecimal.
pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
