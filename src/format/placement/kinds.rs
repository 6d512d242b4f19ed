//! Placements of several kinds, in which each piece says what it is and the case of a letter matters.

use itertools::Itertools;

use super::{
    drawn,
    notation::{read_square, require_one_placement, split_name},
};
use crate::{
    board::{Cell, NOTHING, Piece, Placement, Problem, Square},
    error::{Error, Result, quoted},
    format::{Legend, Reading, cells::fields, grid, text::Line},
};

/// Reads a grid, or squares such as `N:b4`.
pub(super) fn read(text: &str, problem: &Problem, legend: &Legend) -> Result<Reading<Placement>> {
    let mut lines = grid::lines(text);
    let empty = || Error::input("the placement is empty; write - for one with no pieces");
    let Some(first) = lines.clone().next() else {
        let nothing = Reading { value: Placement::default(), notes: Vec::new() };
        return (problem.board().area() == 0).then_some(nothing).ok_or_else(empty);
    };
    // A row of a grid may look like a square's name, but only if a kind is drawn as a digit.
    let has_digits = problem.symbols().iter().any(char::is_ascii_digit);
    let is_square = |word: &str| split_name(word).is_some() && !has_digits;
    let is_piece =
        |word: &str| word == NOTHING || split(word, problem).is_some() || is_square(word);
    let is_list = |line: &Line| fields(*line).next().is_some_and(is_piece);
    if !lines.clone().last().is_some_and(|line| is_list(&line)) {
        return read_grid(text, first, problem, legend);
    }
    let notes = grid::title_notes(lines.take_while_ref(|line| !is_list(line)));
    require_one_placement(lines.clone())?;
    let pieces: Vec<_> =
        lines.map(|line| read_pieces_on(line, problem)).flatten_ok().try_collect()?;
    Ok(Reading { value: Placement::with_kinds(pieces), notes })
}

/// The kind and the square's name.
fn split<'w>(word: &'w str, problem: &Problem) -> Option<(usize, &'w str)> {
    let (symbol, name) = word.split_once(':')?;
    Some((problem.symbols().iter().position(|&it| symbol.parse() == Ok(it))?, name))
}

/// The pieces on one line, of a problem with any number of kinds.
pub(crate) fn read_pieces_on(line: Line, problem: &Problem) -> Result<Vec<(Square, usize)>> {
    let (board, symbols) = (problem.board(), problem.symbols());
    let piece = |word: &str| match symbols.len() {
        1 => Ok((read_square(line, word, board)?, 0)),
        _ => {
            let (kind, name) = split(word, problem).ok_or_else(|| {
                let forms = symbols.iter().map(|symbol| format!("{symbol}:a1")).join(" or ");
                line.error(
                    word,
                    format!("{} does not say which kind it is; write it as {forms}", quoted(word)),
                )
            })?;
            Ok((read_square(line, name, board)?, kind))
        }
    };
    fields(line).filter(|&word| word != NOTHING).map(piece).collect()
}

/// Reads the grid once for each kind, with the others taken for open squares.
fn read_grid(
    text: &str,
    first: Line,
    problem: &Problem,
    legend: &Legend,
) -> Result<Reading<Placement>> {
    let (symbols, mut pieces, mut notes) = (problem.symbols(), Vec::new(), Vec::new());
    // With no letter, the piece leaves every letter to the legend, where case matters.
    let letterless = Piece::new("piece", [], [])?;
    for kind in 0..symbols.len() {
        let cell = |is_own: bool| if is_own { Cell::Placed } else { Cell::Open };
        let own = symbols.iter().enumerate().map(|(other, &symbol)| (symbol, cell(other == kind)));
        let legend = legend.overridden(own.chain([('@', cell(kind == 0))]));
        let reader = grid::Reader {
            piece: &letterless,
            legend: &legend,
            shown: symbols.iter().join(" or "),
        };
        let reading = drawn::read_marks(text, first, problem, &reader)?;
        pieces.extend(reading.value.placed().map(|square| (square, kind)));
        notes = reading.notes;
    }
    Ok(Reading { value: Placement::with_kinds(pieces), notes })
}
