//! Several boards in one file, as programming contests give them: each after its size line.

use itertools::Itertools;

use super::{
    Legend, Reading,
    grid::{self, Reader},
    text::{self, Line},
};
use crate::{
    board::{Board, Piece},
    error::{Error, Result},
    limits,
};

/// Reads several boards, each after its size line, perhaps with a size of 0 last. A first number is the number
/// of boards only if the text cannot be read otherwise. Symbols are as for [`read_board`](super::read_board).
///
/// ```
/// use boardcover::{Piece, format::{Legend, read_boards}};
///
/// let boards = read_boards("1\n.\n2\n.*\n..\n0", &Piece::rook(), &Legend::default())?.value;
/// assert_eq!(boards.len(), 2);
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_boards(
    bytes: impl AsRef<[u8]>,
    piece: &Piece,
    legend: &Legend,
) -> Result<Reading<Vec<Board>>> {
    let (reader, text) = (Reader::new(piece, legend), text::decode(bytes.as_ref())?);
    let text = reader.without_ellipses(&text);
    let mut lines = grid::lines(&text);
    lines.clone().try_for_each(|line| grid::require_narrow(line.text))?;
    let notes = grid::title_notes(lines.take_while_ref(|&line| reader.is_title(line)));
    let empty = || Error::input("there is no board; write a size line, and then the rows");
    let first = lines.clone().next().ok_or_else(empty)?;

    let (mut plain, mut counted) = (Vec::new(), Vec::new());
    let Err(fault) = read_each(&reader, lines.clone(), &mut plain) else {
        return Ok(Reading { value: plain, notes });
    };
    let count = super::cells::fields(first).exactly_one().ok().and_then(text::number);
    let second = lines.clone().nth(1).filter(|&line| grid::as_size(line).is_some());
    let Some((count, second)) = count.zip(second) else { return Err(fault) };
    match read_each(&reader, lines.skip(1), &mut counted) {
        Ok(()) if counted.len() as u64 == count => Ok(Reading { value: counted, notes }),
        // The reading that gets further is the one that was meant.
        _ if plain.len() > counted.len() || counted.is_empty() && reader.could_be_row(second) => {
            Err(fault)
        }
        Ok(()) => Err(first.error_at_start(format!(
            "this promises {count} boards, but {} follow; add the rest, or correct the number",
            counted.len()
        ))),
        Err(fault) => Err(fault),
    }
}

fn read_each<'t>(
    reader: &Reader,
    mut lines: impl Iterator<Item = Line<'t>> + Clone,
    boards: &mut Vec<Board>,
) -> Result<()> {
    while let Some(line) = lines.next() {
        let expected =
            || line.error_at_start("expected the size of the next board, as in 8 or 6 10");
        let (rows, columns) = grid::as_size(line).ok_or_else(expected)?;
        if (rows, columns) == (0, 0) && lines.clone().next().is_none() {
            break;
        }
        let listed = if columns == 0 { 0 } else { rows };
        boards.push(reader.board(line, Some((rows, columns)), lines.clone().take(listed))?);
        limits::SIZES.check("the file of boards", boards.len() as u64)?;
        lines.by_ref().take(listed).for_each(drop);
    }
    Ok(())
}
