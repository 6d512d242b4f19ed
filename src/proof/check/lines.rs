//! A maximum proved by lines: no line holds two pieces, so if some lines cover every square that
//! could take a piece, there are no more pieces than lines.
//!
//! The file has a line of text for each: a square on it, and the ride that it follows, as `c3
//! 1,-1`.

use itertools::Itertools;

use super::frozen;
use crate::{
    base::{
        error::{Error, Result},
        limits, text,
    },
    format,
    problem::board::{Cell, Problem},
};

/// Checks that the lines in a file leave room for no more than so many `pieces`.
pub(super) fn check(problem: &Problem, bytes: &[u8], pieces: u64) -> Result<()> {
    let board = problem.board();
    limits::AREA.check("the board of a certificate", board.area())?;
    let mut is_covered = vec![false; board.area() as usize];
    for placed in board.placed() {
        frozen::attacks(problem, placed)
            .chain([placed])
            .for_each(|square| is_covered[board.index(square)] = true);
    }
    let text = text::decode(bytes)?;
    let most = board.count(Cell::Placed) + text::lines(&text).count() as u64;
    if most > pieces || !frozen::forbids_attacks(problem) {
        return Err(Error::Rejected(format!("the lines leave room for more than {pieces} pieces")));
    }
    for line in text::lines(&text) {
        let named = |(square, ride): (&str, &str)| {
            let square =
                format::parse_square(board, square).filter(|&it| frozen::is_site(board, it))?;
            Some((
                square,
                *problem
                    .piece()
                    .rides()
                    .iter()
                    .find(|it| format!("{},{}", it.down, it.right) == ride)?,
            ))
        };
        let (start, ride) = line.words().collect_tuple().and_then(named).ok_or_else(|| {
            line.error_at_start(
                "expected an open square and one of the piece's rides, as in c3 1,-1",
            )
        })?;
        frozen::line(board, start, ride)
            .chain([start])
            .for_each(|it| is_covered[board.index(it)] = true);
    }
    match frozen::sites(board).find(|&site| !is_covered[board.index(site)]) {
        Some(site) => Err(Error::Rejected(format!("no line covers {site}"))),
        None => Ok(()),
    }
}
