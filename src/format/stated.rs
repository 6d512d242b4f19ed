//! Problems as the tables of a stored file: plain data, with no code. **The fields are frozen.**
//!
//! A sum-check states every family in this way, and derives all that it needs from these fields alone.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedBoard {
    pub piece: String,
    pub plural: String,
    /// Each step stands for itself and its opposite.
    pub leaps: Vec<(i32, i32)>,
    pub rides: Vec<(i32, i32)>,
    pub rule: String,
    pub pieces: String,
    /// `none`, `unique`, `unique-shifts`, or the turn that must leave a placement unchanged.
    pub symmetry: String,
    pub topology: String,
    pub rows: u32,
    pub columns: u32,
    /// Even an open board is spelled out, so that a short file cannot describe a huge one.
    pub grid: String,
    /// The fields from here on are of format 5 alone.
    pub piece_attackers: Option<String>,
    pub empty_attackers: Option<String>,
    pub quota: Option<u32>,
    /// A line for each row, with the number of each square's region.
    pub regions: Option<String>,
    pub with: Option<Vec<StatedKind>>,
}

/// A further kind of piece.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedKind {
    pub piece: String,
    pub plural: String,
    pub leaps: Vec<(i32, i32)>,
    pub rides: Vec<(i32, i32)>,
    pub count: u32,
}

/// Jobs and listed certificates state a graph in this way too.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedGraph {
    pub rule: String,
    pub piece_attackers: Option<String>,
    pub empty_attackers: Option<String>,
    pub pieces: String,
    pub vertices: u32,
    /// A line for each edge, with its two vertices from 1, the lower first.
    pub edges: String,
}

/// Jobs, exports and listed certificates state a tiling or a Sudoku in this way too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub(crate) enum StatedPuzzle {
    Tiling(StatedTiling),
    Sudoku {
        grid: String,
        /// A line for each row, with a letter from `A` for each square's box. It is left out if the boxes are squares.
        #[serde(skip_serializing_if = "Option::is_none")]
        regions: Option<String>,
        /// `yes`, or left out.
        #[serde(skip_serializing_if = "Option::is_none")]
        diagonals: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedTiling {
    pub name: String,
    /// Each tile's name and drawing.
    pub tiles: Vec<(String, String)>,
    pub turns: String,
    pub copies: String,
    /// The rest is as for a board, whose squares are `.`, `*` or `?`.
    pub pieces: String,
    pub symmetry: String,
    pub topology: String,
    pub rows: u32,
    pub columns: u32,
    pub grid: String,
    /// The name and the copies of each tile that has its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies_of: Option<Vec<(String, String)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<Vec<StatedPlace>>,
}

/// A tile's name, and the row and the column of each of its squares, from 1.
pub(crate) type StatedPlace = (String, Vec<(u32, u32)>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedCover {
    /// Each name, with the least and the most times that it is covered.
    pub primary: Vec<(String, u32, u32)>,
    pub secondary: Vec<String>,
    /// Each entry is `item` or `item:colour`.
    pub options: Vec<Vec<String>>,
}

/// A board as jobs and listed certificates state it.
///
/// Fingerprints depend on the names and the order of these fields, and on their being left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredProblem {
    pub piece: String,
    pub plural: String,
    pub symbol: char,
    /// Each step stands for itself and its opposite.
    pub leaps: Vec<(i32, i32)>,
    pub rides: Vec<(i32, i32)>,
    pub rule: String,
    pub pieces: String,
    pub topology: String,
    pub rows: u32,
    pub columns: u32,
    /// One line a row. It is left out if every square is open.
    pub grid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piece_attackers: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub empty_attackers: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quota: Option<u32>,
    /// One line a row, with a number for each square.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regions: Option<String>,
    /// `yes`. Only an [extended](crate::problem::instance::Instance::is_extended) problem has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocking: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<StoredKind>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredKind {
    pub piece: String,
    pub plural: String,
    pub symbol: char,
    pub leaps: Vec<(i32, i32)>,
    pub rides: Vec<(i32, i32)>,
    pub count: u32,
}
