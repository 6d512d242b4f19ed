//! Placements as pictures: for a terminal, in FEN and for LaTeX.

use anstyle::{Ansi256Color, Style};
use itertools::Itertools;

use crate::{
    board::{Board, Cell, Placement, Problem, Square},
    error::{Error, Result},
    format::symbol_at,
    limits,
};

pub(super) fn is_light(square: Square) -> bool {
    (square.row + square.column).is_multiple_of(2)
}

fn rows(board: &Board) -> impl Iterator<Item = impl Iterator<Item = Square>> {
    (0..board.rows()).map(|row| (0..board.columns()).map(move |column| Square::new(row, column)))
}

/// The symbols of the plain grid, on chequered colours.
pub(crate) fn coloured(problem: &Problem, placement: &Placement) -> String {
    let cell = |square: Square| {
        let symbol = symbol_at(problem, placement.contains(square), square);
        let (ink, paper) = match (symbol, is_light(square)) {
            ('#', _) => (250, 238),
            ('*', _) => (240, 252),
            (_, true) => (16, 223),
            (_, false) => (16, 137),
        };
        let style = Style::new()
            .bold()
            .fg_color(Some(Ansi256Color(ink).into()))
            .bg_color(Some(Ansi256Color(paper).into()));
        format!("{style} {symbol} {style:#}")
    };
    rows(problem.board()).map(|row| row.map(cell).join("")).join("\n")
}

/// The first field of a FEN record, with `*` for a hole and `#` for a wall.
pub(crate) fn fen(problem: &Problem, placement: &Placement) -> Result<String> {
    limits::AREA.check("a board in FEN", problem.board().area())?;
    let run = |(count, symbol): (usize, char)| {
        if symbol == '.' { count.to_string() } else { symbol.to_string().repeat(count) }
    };
    let symbol = |square| symbol_at(problem, placement.contains(square), square);
    Ok(rows(problem.board())
        .map(|row| row.map(symbol).dedup_with_count().map(run).join(""))
        .join("/"))
}

/// A command of the `chessboard` package. A piece that it lacks is drawn as a circle.
pub(crate) fn latex(problem: &Problem, placement: &Placement) -> Result<String> {
    let board = problem.board();
    if board.area() == 0 || board.rows().max(board.columns()) > 26 {
        return Err(Error::Limit(
            "LaTeX's chessboard has a limit of 1 to 26 squares on a side; use --format svg".into(),
        ));
    }
    let name = |&square: &Square| board.name_of(square);
    let of_kind =
        |cell| board.exceptions().filter(|it| it.1 == cell).map(|it| name(&it.0)).join(",");
    let symbol = problem.piece().symbol();
    let pieces = match "KQRBN".contains(symbol) {
        true => (
            "setpieces",
            placement.squares().iter().map(|it| format!("{symbol}{}", name(it))).join(","),
        ),
        false => ("pgfstyle=circle,markfields", placement.squares().iter().map(name).join(",")),
    };
    let keys = [
        pieces,
        ("pgfstyle=cross,markfields", of_kind(Cell::Hole)),
        ("pgfstyle=color,color=black,backfields", of_kind(Cell::Wall)),
    ];
    let keys = keys
        .iter()
        .filter(|(_, fields)| !fields.is_empty())
        .map(|(key, fields)| format!(",{key}={{{fields}}}"));
    Ok(format!(
        "\\chessboard[maxfield={},showmover=false{}]",
        name(&Square::new(0, board.columns() - 1)),
        keys.format("")
    ))
}
