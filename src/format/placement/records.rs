//! Placements as programs write them: FEN, JSON, LaTeX and our own SVG.
//!
//! Each reader takes only a text that is plainly in its form, and gives `None` for any other.

use itertools::Itertools;
use serde::Deserialize;

use super::notation::parse_square;
use crate::{
    board::{Board, Placement, Problem, Square},
    error::{Error, Result, quoted},
    format::text::{self, Line},
};

const ONLY_ONE: &str = "this is a second placement; give one";

/// The first field of a FEN record: the rows, each with letters for pieces and numbers for runs of
/// empty squares. A board of one row has no slash, so there it must have a number and a symbol.
pub(super) fn read_fen(text: &str, problem: &Problem) -> Option<Result<Placement>> {
    let (line, board) = (text::lines(text).next()?, problem.board());
    let field = line.words().next()?.trim_matches('"');
    let is_piece = |it: char| it == '@' || it.eq_ignore_ascii_case(&problem.piece().symbol());
    let is_symbol = |it: char| it.is_ascii_digit() || "/*#".contains(it) || is_piece(it);
    let is_fen =
        field.contains('/') || board.rows() == 1 && field.contains(|it: char| it.is_ascii_digit());
    if !is_fen || !field.chars().all(is_symbol) {
        return None;
    }
    let wrong_size =
        |part: &str| line.error(part, format!("this FEN is not for a board of {}", board.size()));
    let mut squares = Vec::new();
    for (row, rank) in (0..).zip(field.split('/')) {
        let mut column = 0u64;
        for run in rank.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
            squares.extend(is_piece(run[0].into()).then(|| Square::new(row, column as u32)));
            let length = str::from_utf8(run).ok().and_then(text::number).unwrap_or(1);
            column = column.saturating_add(length);
        }
        if column != u64::from(board.columns()) {
            return Some(Err(wrong_size(rank)));
        }
    }
    Some(match text::lines(text).nth(1) {
        _ if field.split('/').count() != board.rows() as usize => Err(wrong_size(field)),
        Some(second) => Err(second.error_at_start(ONLY_ONE)),
        None => Ok(squares.into_iter().collect()),
    })
}

/// The records of `solve --format json`, as they are or laid out by another program.
pub(super) fn read_json(text: &str, board: &Board) -> Option<Result<Placement>> {
    #[derive(Deserialize)]
    struct Record {
        squares: Option<Vec<(u32, u32)>>,
    }
    let after_brace = text.trim_start_matches(text::is_space).strip_prefix('{')?;
    after_brace.trim_start().starts_with('"').then(|| {
        let text = text.replace(text::is_odd_space, " ");
        let damaged = |error: serde_json::Error| {
            let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
            let why = "this is not a record with \"squares\":[[ROW,COLUMN],...]";
            Error::at(error.line(), line, error.column().saturating_sub(1), why)
        };
        let records = serde_json::Deserializer::from_str(&text).into_iter::<Record>();
        let lists: Vec<_> = records
            .filter_map_ok(|record| record.squares)
            .take(2)
            .try_collect()
            .map_err(damaged)?;
        let square = |&(row, column): &(u32, u32)| {
            let square = Square::new(row.wrapping_sub(1), column.wrapping_sub(1));
            let off =
                || Error::input(format!("[{row},{column}] is off the board; both count from 1"));
            board.get(square).map(|_| square).ok_or_else(off)
        };
        match &lists[..] {
            [squares] => squares.iter().map(square).collect(),
            [] => Err(Error::input("no record has `squares`, so there is no placement to check")),
            _ => Err(Error::input("two records have `squares`; give one placement")),
        }
    })
}

/// A command of the `chessboard` package, with pieces or with the circles that stand for others.
pub(super) fn read_latex(text: &str, board: &Board) -> Option<Result<Placement>> {
    let mut commands = text::lines(text).filter(|line| line.text.contains("\\chessboard["));
    let line = commands.next()?;
    let listed = |key: &str| Some(line.text.split_once(key)?.1.split_once('}')?.0);
    let fields = |key| listed(key).into_iter().flat_map(|it| it.split(',')).map(str::trim);
    let pieces = fields("setpieces={").map(|it| it.get(1..).unwrap_or_default());
    let square = |name: &str| {
        parse_square(board, name)
            .ok_or_else(|| line.error(name, format!("{} is no square of this board", quoted(name))))
    };
    Some(match commands.next() {
        Some(second) => Err(second.error_at_start(ONLY_ONE)),
        None => pieces.chain(fields("circle,markfields={")).map(square).collect(),
    })
}

/// Our own picture, in which each board lists its squares in an attribute.
pub(super) fn squares_in_svg(text: &str) -> Option<Result<(Line<'_>, &str)>> {
    text::lines(text).take(3).any(|line| line.text.contains("<svg")).then(|| {
        let listed = |line: Line| line.text.contains("data-squares=\"");
        match text::lines(text).filter(|&line| listed(line)).take(2).collect_vec()[..] {
            [line] => Ok((
                line,
                line.text
                    .split("data-squares=")
                    .last()
                    .unwrap_or("")
                    .split('"')
                    .nth(1)
                    .unwrap_or(""),
            )),
            [_, second] => Err(second.error_at_start(ONLY_ONE)),
            _ => Err(Error::input(
                "this picture does not list its squares; give them with --format squares",
            )),
        }
    })
}
