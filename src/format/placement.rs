//! Placements as a grid, as squares in chess notation, or as a column for each row.

use std::io::Write;

use itertools::Itertools;

use super::{
    Legend, grid,
    text::{self, Line},
};
use crate::{
    case::Solution,
    error::{Error, Result, quoted},
    limits,
    problem::{Board, Cell, Placement, Problem, Square},
};

/// How a list of no squares is written.
pub(crate) const NOTHING: &str = "-";

/// A square in chess notation. Ranks count from the bottom, and the files after `z` are `aa`, `ab`…
pub(crate) fn square_name(board: &Board, square: Square) -> String {
    let mut letters = Vec::new();
    let mut rest = square.column + 1;
    while rest > 0 {
        letters.push(char::from(b'a' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    let rank = i64::from(board.rows()) - i64::from(square.row);
    format!("{}{rank}", letters.iter().rev().format(""))
}

/// The file's letters and the rank's digits, if the word has that form.
fn split_name(word: &str) -> Option<(&str, &str)> {
    let (file, rank) = word.split_at(word.find(|symbol: char| !symbol.is_ascii_alphabetic())?);
    (!file.is_empty() && rank.bytes().all(|byte| byte.is_ascii_digit())).then_some((file, rank))
}

pub(crate) fn parse_square(board: &Board, word: &str) -> Option<Square> {
    let (file, rank) = split_name(word)?;
    let digit = |letter: u8| u32::from(letter.to_ascii_lowercase() - b'a') + 1;
    let file = file
        .bytes()
        .try_fold(0u32, |file, letter| file.checked_mul(26)?.checked_add(digit(letter)))?;
    let square = Square::new(board.rows().checked_sub(rank.parse().ok()?)?, file - 1);
    board.get(square).map(|_| square)
}

fn squares_line(board: &Board, placement: &Placement) -> String {
    match placement.squares() {
        [] => NOTHING.to_owned(),
        squares => squares.iter().map(|&square| square_name(board, square)).join(" "),
    }
}

/// A solution on one line: the squares of a placement on `board`, or the options' numbers from 1.
pub(crate) fn line_of(board: Option<&Board>, solution: &Solution) -> String {
    match solution {
        Solution::Placement(placement) => {
            squares_line(board.expect("a placement has a board"), placement)
        }
        Solution::Selection(selection) => {
            selection.options().iter().map(|it| it.index() + 1).join(" ")
        }
    }
}

/// Writes a placement on one line, as in `b4 d3 a2 c1`, or `-` if it has no piece.
pub fn write_squares(problem: &Problem, placement: &Placement, mut out: impl Write) -> Result<()> {
    Ok(writeln!(out, "{}", squares_line(problem.board(), placement))?)
}

/// How a grid shows a square.
pub(crate) fn symbol_at(problem: &Problem, is_occupied: bool, square: Square) -> char {
    match problem.board().cell(square) {
        _ if is_occupied => problem.piece().symbol(),
        Cell::Hole => '*',
        Cell::Wall => '#',
        Cell::Open | Cell::Placed => '.',
    }
}

/// Writes a placement as a grid of `.`, `*`, `#` and the piece's symbol.
pub fn write_grid(problem: &Problem, placement: &Placement, mut out: impl Write) -> Result<()> {
    let board = problem.board();
    limits::AREA.check("a grid (try --format columns or squares)", board.area())?;
    let mut pieces =
        placement.squares().iter().filter(|&&it| board.get(it).is_some()).dedup().peekable();
    let mut line = Vec::new();
    for row in 0..board.rows() {
        line.clear();
        let squares = (0..board.columns()).map(|column| Square::new(row, column));
        line.extend(
            squares.map(|it| symbol_at(problem, pieces.next_if_eq(&&it).is_some(), it) as u8),
        );
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}

/// Writes the column, from 1, of each row's piece on a line of its own. Every row must have one.
pub fn write_columns(problem: &Problem, placement: &Placement, mut out: impl Write) -> Result<()> {
    if !placement.squares().iter().map(|square| square.row).eq(0..problem.board().rows()) {
        return Err(Error::Invalid(
            "the columns format needs one piece in each row; use --format squares".into(),
        ));
    }
    Ok(placement
        .squares()
        .iter()
        .try_for_each(|square| writeln!(out, "{}", u64::from(square.column) + 1))?)
}

/// Reads one placement in any of the three forms that this module writes. A text of numbers alone
/// is a list of columns. The placement is not judged: see [`Problem::check`].
pub fn read_placement(bytes: impl AsRef<[u8]>, problem: &Problem) -> Result<Placement> {
    let text = text::decode(bytes.as_ref())?;
    let board = problem.board();
    let lines = text::lines(&text);
    let mut words = lines.clone().flat_map(grid::fields);
    let Some(first) = lines.clone().find(|&line| grid::fields(line).next().is_some()) else {
        let empty = || Error::input("the placement is empty; write - for one with no pieces");
        return (board.area() == 0).then(Placement::default).ok_or_else(empty);
    };
    if first.words().eq(["no", "solution"]) {
        Err(first.error_at_start("this says that there is no placement, so there is none to check"))
    } else if words.clone().all(|word| word.bytes().all(|byte| byte.is_ascii_digit())) {
        read_columns(lines, board)
    } else if words.all(|word| word == NOTHING || split_name(word).is_some()) {
        let squares: Vec<Vec<Square>> =
            lines.map(|line| read_squares(line, board)).try_collect()?;
        Ok(squares.into_iter().flatten().collect())
    } else {
        let drawn = grid::read(&text, problem.piece(), &Legend::default())?.value;
        if drawn.size() != board.size() {
            let (drawn, board) = (drawn.size(), board.size());
            return Err(first.error_at_start(format!(
                "this grid is {drawn}, but the board is {board}; give one placement"
            )));
        }
        Ok(drawn.placed().collect())
    }
}

/// The squares on one line.
pub(crate) fn read_squares(line: Line, board: &Board) -> Result<Vec<Square>> {
    let square = |word: &str| {
        parse_square(board, word).ok_or_else(|| {
            let last = square_name(board, Square::new(0, board.columns().saturating_sub(1)));
            line.error(
                word,
                format!("square {} is off the {} board (a1 to {last})", quoted(word), board.size()),
            )
        })
    };
    grid::fields(line).filter(|&word| word != NOTHING).map(square).collect()
}

fn read_columns<'a>(lines: impl Iterator<Item = Line<'a>>, board: &Board) -> Result<Placement> {
    let words = lines.flat_map(|line| grid::fields(line).map(move |word| (line, word)));
    let square =
        |(row, (line, word)): (u32, (Line, &str))| match word.parse::<u32>() {
            _ if row >= board.rows() => Err(line
                .error(word, format!("one column too many: the board has {} rows", board.rows()))),
            Ok(column @ 1..) if column <= board.columns() => Ok(Square::new(row, column - 1)),
            _ => Err(line.error(
                word,
                format!("column {} is off the board (1 to {})", quoted(word), board.columns()),
            )),
        };
    (0..).zip(words).map(square).collect()
}
