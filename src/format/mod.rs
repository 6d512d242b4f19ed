//! Readers and writers. `docs/formats.md` describes each format.
//!
//! Every reader takes bytes as they were saved: UTF-8 or what a byte-order mark says, with any sort of
//! line end. No reader guesses. A mistake, or a text with two likely readings, gives an
//! [`Error::Input`] that shows the line. The writers of placements neither buffer nor flush.

mod annotated_formula;
mod b_file;
mod board;
mod cases;
mod cells;
mod cover;
mod csplib;
mod description;
mod dimacs;
pub(crate) mod graph;
mod grid;
mod labels;
mod legend;
mod linear;
pub(crate) mod mosaic;
pub(crate) mod note;
mod placement;
pub(crate) mod puzzle;
mod reading;
mod regions;
pub(crate) mod spec;
pub(crate) mod stated;
pub(crate) mod stored;
pub(crate) mod sudoku;
pub(crate) mod tables;
mod title;
pub(crate) mod version;
mod word;

#[cfg(test)]
pub(crate) use self::dimacs::read::read_clauses;
pub(crate) use self::{
    annotated_formula::AnnotatedFormula,
    b_file::{BFile, Term, read_b_file},
    board::{Purpose, read_board_for},
    cases::read_boards_for,
    cover::{
        read_own_cover,
        selection::read_selection,
        write::{cover_text, write_dlx},
    },
    description::{NOUNS, fingerprint, full_subject},
    dimacs::{
        read::Exported,
        write::{write_dimacs, write_rearranged, write_wcnf},
    },
    linear::{lp::write_lp, opb::write_opb},
    placement::{read::read_placement_with, write::symbol_at},
    reading::Remark,
    regions::{read_several_regions, require_regions_for},
};
pub use self::{
    board::read_board,
    cases::read_boards,
    cover::{CoverFormat, read_cover, read_cover_as},
    graph::{GraphFormat, read_graph, read_graph_as},
    legend::Legend,
    placement::{
        read::read_placement,
        write::{write_columns, write_grid, write_squares},
    },
    reading::Reading,
    regions::read_regions,
    sudoku::{read_jigsaw, read_sudoku, read_sudokus},
};
use crate::{
    base::{
        error::{Error, Result},
        limits,
        message::{Setting, message},
        text,
    },
    problem::board::PieceSet,
};

/// Reads the sides of square boards: whole numbers, with white space or commas between them.
pub(crate) fn read_sides(bytes: &[u8]) -> Result<Vec<u32>> {
    let text = text::decode(bytes)?;
    let mut sides = Vec::new();
    for line in text::lines(&text) {
        for word in cells::fields(line.text) {
            if word.len() > 1 && word.starts_with('0') {
                let why = "a comma or a space starts another size; write thousands without one";
                return Err(line.error(word, why));
            }
            let usage = || {
                message![
                    "expected the side of a board, as in 8; give a grid with ",
                    Setting::Board.set_to("-")
                ]
            };
            let side = text::number(word).ok_or_else(|| line.error(word, usage()))?;
            limits::SIDE.check(&format!("the board on line {}", line.number), side)?;
            sides.push(side as u32);
            limits::SIZES.check("the list", sides.len() as u64)?;
        }
    }
    if sides.is_empty() {
        return Err(Error::input("there is no size; write a number such as 8"));
    }
    Ok(sides)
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
