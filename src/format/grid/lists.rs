//! A grid as nested lists, as JSON and JavaScript have it, and as Python and NumPy print it.

use crate::{
    base::{
        error::Result,
        limits,
        text::{self, is_space},
    },
    format::cells::{is_separator, split_outside_quotes},
};

/// How NumPy starts an array's `repr`.
const ARRAY: &str = "array(";

/// What follows the outer bracket, if the text starts with nested lists.
pub(super) fn opened(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(is_space);
    let inside = text.strip_prefix(ARRAY).unwrap_or(text).strip_prefix('[')?;
    inside.trim_start_matches(is_space).starts_with('[').then_some(inside)
}

/// The inside of each inner list, if the text is nested lists, perhaps as the one value that a program's line or an object names.
pub(in crate::format) fn of_labels(text: &str) -> Result<Option<Vec<&str>>> {
    let Some((start, end)) = text.find('[').zip(text.rfind(']')).filter(|(start, end)| start < end)
    else {
        return Ok(None);
    };
    let name = text[..start].trim_matches(is_space);
    let is_named = name.ends_with(['=', ':']) && !name.contains([',', ';']);
    let is_closed = text[end + 1..].chars().all(|symbol| is_separator(symbol) || symbol == '}');
    if (name.is_empty() || is_named) && is_closed {
        opened(&text[start..=end]).map(|inside| rows(text, inside)).transpose()
    } else {
        Ok(None)
    }
}

/// The labels in one of those, without their quotes.
pub(in crate::format) fn labels_in<'a>(text: &str, row: &'a str) -> Result<Vec<&'a str>> {
    // NumPy writes no commas, and JavaScript may have one after the last label.
    let row = row.trim_matches(is_space);
    let mut labels =
        split_outside_quotes(row.strip_suffix(',').unwrap_or(row), |symbol| symbol == ',');
    if labels.len() == 1 {
        labels = split_outside_quotes(labels[0], is_space);
        labels.retain(|label| !label.is_empty());
    }
    let bare = |label: &'a str| match label.trim_matches(is_space).trim_matches(['"', '\'']) {
        "" => Err(text::error_at(text, label, "this label is empty; fill it in")),
        bare => Ok(bare),
    };
    labels.into_iter().map(bare).collect()
}

/// The inside of each inner list. `rest` is what [`opened`] gave, and reaches to the end of the text.
pub(super) fn rows<'a>(text: &str, mut rest: &'a str) -> Result<Vec<&'a str>> {
    let lists = rest.matches('[').count() as u64;
    limits::ENTRIES.check("the grid", lists)?;
    limits::require_memory("reading this grid", lists * size_of::<&str>() as u64)?;

    let mut rows = Vec::with_capacity(lists as usize);
    loop {
        rest = rest.trim_start_matches(is_separator);
        if let Some(after) = rest.strip_prefix(']') {
            require_end(text, after)?;
            return Ok(rows);
        }

        let row = rest.strip_prefix('[').and_then(|inside| inside.split_once(']'));
        let Some((row, after)) = row.filter(|(row, _)| !row.contains('[')) else {
            let usage = "expected a row in brackets, or the last bracket, as in [[1, 0], [0, 1]]";
            return Err(text::error_at(text, rest, usage));
        };
        rows.push(row);
        rest = after;
    }
}

/// Refuses any text after the last bracket, but for the end of an array's `repr`: `)`, or `, dtype=int8)`.
fn require_end(text: &str, after: &str) -> Result<()> {
    let after = after.trim_matches(is_separator);
    let names_type = after.starts_with("dtype=") && !after.contains(['\n', '[']);
    if after.is_empty() || after == ")" || names_type {
        return Ok(());
    }
    Err(text::error_at(text, after, "the lists have ended; remove what follows them"))
}
