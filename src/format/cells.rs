//! How the cells of a row are set apart.

use super::text::{Line, is_space};

#[inline]
pub(super) fn is_separator(symbol: char) -> bool {
    matches!(symbol, ',' | ';' | '"') || is_space(symbol)
}

pub(super) fn fields(line: Line<'_>) -> impl Iterator<Item = &str> + Clone {
    line.text.split(is_separator).filter(|field| !field.is_empty())
}
