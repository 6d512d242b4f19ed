//! A maximum proved by pairs: two squares that attack each other hold at most one piece, so each pair of
//! a matching takes one off the number of squares that could hold a piece.
//!
//! The file has a line of text for each, as `a1 b3`.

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

/// Checks that the pairs in a file leave room for no more than so many `pieces`.
pub(super) fn check(problem: &Problem, bytes: &[u8], pieces: u64) -> Result<()> {
    let board = problem.board();
    limits::AREA.check("the board of a certificate", board.area())?;
    let mut is_spent = vec![false; board.area() as usize];
    for placed in board.placed() {
        frozen::attacks(problem, placed)
            .chain([placed])
            .for_each(|it| is_spent[board.index(it)] = true);
    }
    let free = frozen::sites(board).filter(|&it| !is_spent[board.index(it)]).count();
    let mut most = board.count(Cell::Placed) + free as u64;
    for line in text::lines(&text::decode(bytes)?) {
        let site =
            |word| format::parse_square(board, word).filter(|&it| frozen::is_site(board, it));
        let Some((Some(a), Some(b))) = line.words().map(site).collect_tuple() else {
            return Err(line.error_at_start("expected two open squares, as in a1 b3"));
        };
        if !frozen::attacks(problem, a).contains(&b) {
            return Err(line.error_at_start("these squares do not attack each other"));
        }
        if [a, b].iter().any(|&it| std::mem::replace(&mut is_spent[board.index(it)], true)) {
            return Err(line.error_at_start(
                "one of these squares is in an earlier pair, or a placed piece holds or attacks it",
            ));
        }
        most -= 1;
    }
    if most > pieces || !frozen::forbids_attacks(problem) {
        return Err(Error::Rejected(format!("the pairs leave room for more than {pieces} pieces")));
    }
    Ok(())
}
