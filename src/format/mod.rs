//! Readers and writers. `docs/formats.md` describes each format.
//!
//! Every reader takes bytes as they were saved: UTF-8, UTF-16 or Windows-1252, with or without a
//! byte-order mark, and with any kind of line end. A mistake gives an
//! [`Error::Input`] that shows the line. The writers of placements neither
//! buffer nor flush.

mod b_file;
mod blanks;
mod cases;
mod cells;
mod cover;
mod csplib;
mod description;
mod dimacs;
pub(crate) mod file;
pub(crate) mod graph;
mod grid;
mod legend;
mod linear;
pub(crate) mod mosaic;
mod placement;
pub(crate) mod puzzle;
mod regions;
mod sheet;
pub(crate) mod stored;
pub(crate) mod sudoku;
pub(crate) mod tables;
pub(crate) mod text;

pub(crate) use self::{
    b_file::{BFile, read_b_file},
    cover::{
        read_own_cover,
        selection::read_selection,
        write::{cover_text, write_dlx},
    },
    description::{NOUNS, details, fingerprint},
    dimacs::{
        figures::read_figures,
        model_count::read_model_count,
        read::{Exported, read_clauses},
        solver_output::{SolverOutput, values_of},
        write::{write_dimacs, write_plain_dimacs, write_rearranged, write_wcnf},
    },
    linear::{lp::write_lp, opb::write_opb},
    placement::{
        kinds::read_pieces_on, notation::parse_square, read::read_placement_with, write::symbol_at,
    },
    sheet::Sheet,
};
pub use self::{
    cases::read_boards,
    cover::{CoverFormat, read_cover, read_cover_as},
    graph::read_graph,
    legend::Legend,
    placement::{
        read::read_placement,
        write::{write_columns, write_grid, write_squares},
    },
    regions::read_regions,
    sudoku::{read_sudoku, read_sudokus},
};
use crate::{
    board::{Board, Piece, PieceSet},
    error::{Error, Result},
    limits,
};

/// How a note starts if the text has a second likely reading.
pub(crate) const WARNING: &str = "warning: ";

/// What was read from a text, and what a user should be told about how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<T> {
    /// What the text holds.
    pub value: T,
    /// One sentence for each thing that was skipped, such as a title.
    pub notes: Vec<String>,
}

/// Reads a board from a grid, or from one of CSPLib's blocked-queens and completion files.
///
/// The piece's letter marks a placed piece.
///
/// ```
/// use boardcover::{Cell, Piece, format::{Legend, read_board}};
///
/// let board = read_board("2\n1 0\n1 1\n", &Piece::bishop(), &Legend::default())?.value;
/// assert_eq!(board.count(Cell::Hole), 1);
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_board(
    bytes: impl AsRef<[u8]>,
    piece: &Piece,
    legend: &Legend,
) -> Result<Reading<Board>> {
    let text = text::decode(bytes.as_ref())?;
    if csplib::is_csplib(&text) {
        return Ok(Reading { value: csplib::read(&text)?, notes: Vec::new() });
    }
    grid::read(&text, &grid::Reader::new(piece, legend))
}

/// Reads the sides of square boards: whole numbers, with white space or commas between them.
pub(crate) fn read_sides(bytes: &[u8]) -> Result<Vec<u32>> {
    let (text, mut sides) = (text::decode(bytes)?, Vec::new());
    for line in text::lines(&text) {
        for word in cells::fields(line) {
            let usage = "expected the side of a board, as in 8; give a grid with --board -";
            let side = text::number(word).ok_or_else(|| line.error(word, usage))?;
            limits::SIDE.check(&format!("the board on line {}", line.number), side)?;
            sides.push(side as u32);
            limits::SIZES.check("the list", sides.len() as u64)?;
        }
    }
    let empty = || Error::input("there is no size; write a number such as 8");
    (!sides.is_empty()).then_some(sides).ok_or_else(empty)
}

/// Reads a piece file, and returns its pieces and tiles together with the built-in ones. The file's names
/// take precedence.
///
/// ```
/// let pieces = boardcover::format::read_pieces("[camel]\nleaps = [[1, 3]]")?;
/// assert!(pieces.get("camels")?.moves_like(&pieces.get("leaper:3,1")?));
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_pieces(bytes: impl AsRef<[u8]>) -> Result<PieceSet> {
    limits::PIECE_FILE_BYTES.check("the piece file", bytes.as_ref().len() as u64)?;
    PieceSet::built_in().with_toml(&text::decode(bytes.as_ref())?.replace(text::is_odd_space, " "))
}
