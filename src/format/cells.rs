//! Splits a row into cells, and knows how spreadsheets and libraries such as NumPy spell a cell.
//!
//! A *spaced* row has separators between its cells, which are then its *fields*. In any other row each character is
//! a cell.

use itertools::Either;

use crate::base::text::{self, Line, is_space};

/// The separators that a spreadsheet writes once between fields, so that two of them enclose an empty field.
pub(super) const DELIMITERS: [char; 3] = [',', ';', '\t'];

#[inline]
pub(super) fn is_separator(symbol: char) -> bool {
    matches!(symbol, ',' | ';' | '"') || is_space(symbol)
}

/// The lines that hold more than separators.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    text::lines(text).filter(|line| !line.text.chars().all(is_separator))
}

/// What stands between the separators.
pub(super) fn fields(row: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    row.split(is_separator).filter(|field| !field.is_empty())
}

/// Splits a row at the symbols that divide it, unless they stand in double quotes. The parts keep their quotes.
pub(super) fn split_outside_quotes(row: &str, divides: impl Fn(char) -> bool) -> Vec<&str> {
    let mut is_quoted = false;
    let is_end = |symbol: char| {
        is_quoted ^= symbol == '"';
        symbol != '"' && !is_quoted && divides(symbol)
    };
    row.split(is_end).collect()
}

/// Each character that is no separator.
pub(super) fn symbols(row: &str) -> impl Iterator<Item = &str> + Clone {
    let others = row.char_indices().filter(|&(_, symbol)| !is_separator(symbol));
    others.map(|(at, symbol)| &row[at..at + symbol.len_utf8()])
}

/// Whether separators stand between the cells.
pub(super) fn is_spaced(row: &str) -> bool {
    fields(row).nth(1).is_some()
}

/// The fields of a row that `is_spaced`, and the symbols of one that is not.
pub(super) fn split(row: &str, is_spaced: bool) -> impl Iterator<Item = &str> + Clone {
    if is_spaced { Either::Left(fields(row)) } else { Either::Right(symbols(row)) }
}

/// The delimiter between the cells of a row, if it has one.
pub(super) fn delimiter(row: &str) -> Option<char> {
    let inside = row.trim_matches(is_separator);
    DELIMITERS.into_iter().find(|&delimiter| inside.contains(delimiter))
}

/// The separators before the first cell.
pub(super) fn margin(row: &str) -> &str {
    &row[..row.len() - row.trim_start_matches(is_separator).len()]
}

/// Whether R, pandas or a spreadsheet writes this word for a missing value.
pub(super) fn is_missing(word: &str) -> bool {
    const WORDS: [&str; 12] = [
        "NA", "<NA>", "N/A", "NaN", "nan", "None", "null", "#N/A", "#VALUE!", "#REF!", "#NAME?",
        "#DIV/0!",
    ];
    WORDS.contains(&word)
}

/// The symbol that a cell stands for. NumPy and pandas also write `'#'`, `True`, `1.` or `1.000e+00`.
pub(super) fn symbol_of(cell: &str) -> Option<char> {
    let unquoted = cell.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    match unquoted.unwrap_or(cell) {
        symbol if symbol.chars().nth(1).is_none() => symbol.chars().next(),
        "True" | "true" | "TRUE" => Some('1'),
        "False" | "false" | "FALSE" => Some('0'),
        number => {
            let is_decimal = number.get(1..).is_some_and(|rest| rest.starts_with(['.', 'e', 'E']));
            let value: f64 = number.parse().ok().filter(|_| is_decimal)?;
            let mut digits = ('0'..='9').zip(0..);
            digits.find(|&(_, digit)| value == f64::from(digit)).map(|(symbol, _)| symbol)
        }
    }
}
