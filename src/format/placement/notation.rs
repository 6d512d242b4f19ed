//! Squares in chess notation. Ranks count from the bottom, and the files after `z` are `aa`, `ab`…

use itertools::Itertools;

use crate::{
    format::text,
    problem::{Board, Square},
};

/// How a list of no squares is written.
pub(crate) const NOTHING: &str = "-";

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
