//! Reading the files that arguments name, and saying how they were read.

use std::{
    io,
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use itertools::Itertools;

use super::console::Console;
use crate::{
    board::{Board, Cell, Piece, PieceSet, Regions},
    cover::Cover,
    error::{Error, Result, quoted},
    format::{self, CoverFormat, Legend, Reading, file},
    graph::Graph,
    report,
    sudoku::Sudoku,
};

/// A file, or standard input.
pub(super) struct Input {
    /// What messages call it.
    pub name: String,
    bytes: Vec<u8>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        static HAS_READ_STDIN: AtomicBool = AtomicBool::new(false);
        if path != Path::new("-") {
            return Ok(Self { name: path.display().to_string(), bytes: file::read(path)? });
        }
        if HAS_READ_STDIN.swap(true, Relaxed) {
            return Err(Error::Invalid("only one file can be standard input".into()));
        }
        let name = "standard input";
        Ok(Self { name: name.into(), bytes: file::read_from(io::stdin(), Path::new(name))? })
    }

    /// Calls a reader, whose errors then name this file.
    pub fn read<T>(&self, reader: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        reader(&self.bytes).map_err(|error| error.in_file(&self.name))
    }

    /// The same, and passes on what the reader has to say.
    pub fn read_noted<T>(
        &self,
        console: &Console,
        reader: impl FnOnce(&[u8]) -> Result<Reading<T>>,
    ) -> Result<T> {
        let Reading { value, notes } = self.read(reader)?;
        notes.iter().for_each(|note| self.note(console, note));
        Ok(value)
    }

    fn note(&self, console: &Console, note: &str) {
        match note.strip_prefix(format::WARNING) {
            Some(warning) => console.warn(format_args!("{}: {warning}", self.name)),
            None => console.note(format_args!("{}: {note}", self.name)),
        }
    }
}

pub(super) fn pieces(path: Option<&Path>) -> Result<PieceSet> {
    match path {
        Some(path) => Input::open(path)?.read(|bytes| format::read_pieces(bytes)),
        None => Ok(PieceSet::built_in().clone()),
    }
}

/// The sides of square boards, from standard input.
pub(super) fn sides() -> Result<Vec<u32>> {
    Input::open(Path::new("-"))?.read(format::read_sides)
}

pub(super) fn board(
    path: &Path,
    piece: &Piece,
    legend: &Legend,
    console: &Console,
) -> Result<Board> {
    let input = Input::open(path)?;
    let board = input.read_noted(console, |bytes| format::read_board(bytes, piece, legend))?;
    let is_usual = |cell| !matches!(cell, Cell::Target | Cell::Exempt);
    let nouns = format::NOUNS.into_iter().filter(|it| is_usual(it.0) || board.has_marks());
    let mut tally = nouns.map(|(cell, noun)| report::counted(board.count(cell), noun));
    input.note(console, &format!("a board of {} with {}", board.size(), tally.join(", ")));
    Ok(board)
}

pub(super) fn boards(
    path: &Path,
    piece: &Piece,
    legend: &Legend,
    console: &Console,
) -> Result<Vec<Board>> {
    let input = Input::open(path)?;
    let boards = input.read_noted(console, |bytes| format::read_boards(bytes, piece, legend))?;
    input.note(console, &report::counted(boards.len() as u64, "board"));
    Ok(boards)
}

pub(super) fn regions(path: &Path, console: &Console) -> Result<Regions> {
    Input::open(path)?.read_noted(console, |bytes| format::read_regions(bytes))
}

pub(super) fn graph(path: &Path, console: &Console) -> Result<Graph> {
    Input::open(path)?.read_noted(console, |bytes| format::read_graph(bytes))
}

pub(super) fn sudokus(path: &Path, has_several: bool, console: &Console) -> Result<Vec<Sudoku>> {
    let input = Input::open(path)?;
    let all = match has_several {
        true => input.read_noted(console, |bytes| format::read_sudokus(bytes))?,
        false => vec![input.read_noted(console, |bytes| format::read_sudoku(bytes))?],
    };
    for (number, clash) in (1..).zip(&all).filter_map(|(number, it)| Some((number, it.clash()?))) {
        let which = if has_several { format!("in Sudoku {number}, ") } else { String::new() };
        input.note(console, &format!("{which}{clash}, so there is no solution"));
    }
    Ok(all)
}

pub(super) fn cover(path: &Path, form: Option<CoverFormat>, console: &Console) -> Result<Cover> {
    const NAMED: usize = 10;
    let input = Input::open(path)?;
    let cover = input.read_noted(console, |bytes| match form {
        Some(form) => format::read_cover_as(bytes, form),
        None => format::read_cover(bytes),
    })?;
    let stranded = cover.uncoverable_items();
    if !stranded.is_empty() {
        let names = stranded.iter().take(NAMED).map(|item| quoted(item)).join(", ");
        let more = if stranded.len() > NAMED { " and more" } else { "" };
        input.note(console, &format!("no option covers {names}{more}, so there is no solution"));
    }
    Ok(cover)
}
