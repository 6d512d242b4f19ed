//! Reading the files that arguments name, and saying how they were read.

use std::path::Path;

use itertools::Itertools;

use super::console::Console;
use crate::{
    base::error::{Result, quoted},
    format::{self, CoverFormat, Legend, Purpose, Reading},
    model::Solution,
    problem::{
        board::{Board, Cell, Piece, PieceSet, Regions, Violation},
        cover::Cover,
        graph::Graph,
        instance::Instance,
        sudoku::Sudoku,
    },
    report,
};

/// A file, or standard input.
pub(super) struct Input {
    /// What messages call it.
    pub name: String,
    bytes: Vec<u8>,
}

impl Input {
    pub fn open(path: &Path, console: &Console) -> Result<Self> {
        console.host.read(path).map(|(name, bytes)| Self { name, bytes })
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
        let Reading { value, notes, skipped } = self.read(reader)?;
        for note in &notes {
            match skipped.contains(note) {
                true => console.omission(format_args!("{}: {note}", self.name)),
                false => self.note(console, note),
            }
        }
        Ok(value)
    }

    /// Reads a solution of any family. The inner error says why the text can be none.
    pub fn solution(
        &self,
        instance: Instance,
        legend: &Legend,
        console: &Console,
    ) -> Result<Result<Solution, String>> {
        Ok(Ok(match instance {
            Instance::Board(problem) => {
                let read = |bytes: &[u8]| format::read_placement_with(bytes, problem, legend);
                let placement = self.read_noted(console, read)?;
                match placement.squares().iter().find(|&&it| problem.board().get(it).is_none()) {
                    Some(&stray) => return Ok(Err(Violation::OffBoard(stray).to_string())),
                    None => placement.solution(problem.board()),
                }
            }
            Instance::Graph(graph) => {
                self.read_noted(console, |it| format::graph::read_solution(it, graph))?
            }
            Instance::Tiling(tiling) => {
                return self.read_noted(console, |it| format::mosaic::read_solution(it, tiling));
            }
            Instance::Sudoku(sudoku) => {
                self.read_noted(console, |it| format::sudoku::read_solution(it, sudoku))?
            }
            Instance::Cover(cover) => {
                self.read_noted(console, |it| format::read_selection(it, cover))?
            }
        }))
    }

    fn note(&self, console: &Console, note: &str) {
        console.note(format_args!("{}: {note}", self.name));
    }
}

pub(super) fn pieces(path: Option<&Path>, console: &Console) -> Result<PieceSet> {
    match path {
        Some(path) => Input::open(path, console)?.read(|bytes| format::read_pieces(bytes)),
        None => Ok(PieceSet::built_in().clone()),
    }
}

/// The sides of square boards, from standard input.
pub(super) fn sides(console: &Console) -> Result<Vec<u32>> {
    Input::open(Path::new("-"), console)?.read(format::read_sides)
}

pub(super) fn board(
    path: &Path,
    purpose: Purpose,
    piece: &Piece,
    legend: &Legend,
    console: &Console,
) -> Result<Board> {
    let input = Input::open(path, console)?;
    let board =
        input.read_noted(console, |bytes| format::read_board_for(purpose, bytes, piece, legend))?;
    let is_usual = |cell| !matches!(cell, Cell::Target | Cell::Exempt);
    let nouns = format::NOUNS.into_iter().filter(|it| is_usual(it.0) || board.has_marks());
    let mut tally = nouns.map(|(cell, noun)| report::counted(board.count(cell), noun));
    input.note(console, &format!("a board of {} with {}", board.size(), tally.join(", ")));
    Ok(board)
}

pub(super) fn boards(
    path: &Path,
    purpose: Purpose,
    piece: &Piece,
    legend: &Legend,
    console: &Console,
) -> Result<Vec<Board>> {
    let input = Input::open(path, console)?;
    let boards = input
        .read_noted(console, |bytes| format::read_boards_for(purpose, bytes, piece, legend))?;
    input.note(console, &report::counted(boards.len() as u64, "board"));
    Ok(boards)
}

pub(super) fn regions(path: &Path, console: &Console) -> Result<Regions> {
    Input::open(path, console)?.read_noted(console, |bytes| format::read_regions(bytes))
}

pub(super) fn graph(path: &Path, console: &Console) -> Result<Graph> {
    Input::open(path, console)?.read_noted(console, |bytes| format::read_graph(bytes))
}

pub(super) fn sudokus(path: &Path, has_several: bool, console: &Console) -> Result<Vec<Sudoku>> {
    let input = Input::open(path, console)?;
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
    let input = Input::open(path, console)?;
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
