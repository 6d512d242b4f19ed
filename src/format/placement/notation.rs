//! Reads squares in chess notation, as [`Board::name_of`] writes them.

use crate::{
    board::{Board, Square},
    format::text,
};

/// The file's letters and the rank's digits, if the word has that form.
pub(super) fn split_name(word: &str) -> Option<(&str, &str)> {
    let (file, rank) = word.split_at(word.find(|symbol: char| !symbol.is_ascii_alphabetic())?);
    (!file.is_empty() && text::number(rank).is_some()).then_some((file, rank))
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
