//! Reads a cover.

use crate::{
    cover::{Cover, CoverBuilder},
    error::{Error, Result, quoted},
    format::{
        Reading,
        text::{self, Line, is_space},
    },
    limits,
};

/// Reads an exact-cover problem in Knuth's format, with names and colours of any length.
///
/// ```
/// let cover = boardcover::format::read_cover("a 1:2|b | x\na x:1\nb x:1\nb x:2\n")?.value;
/// assert_eq!((cover.item_count(), cover.option_count()), (3, 3));
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_cover(bytes: impl AsRef<[u8]>) -> Result<Reading<Cover>> {
    let text = text::decode(bytes.as_ref())?;
    let mut lines =
        text::lines(&text).filter(|line| !line.text.trim_start_matches(is_space).starts_with('|'));
    let items = lines
        .next()
        .ok_or_else(|| Error::input("the cover is empty; its first line lists the items"))?;
    require_room(&text, items, lines.clone())?;
    let mut builder = read_items(items)?;
    let mut dropped = Vec::new();
    for (option, line) in lines.enumerate() {
        let at_word = |(at, error): (usize, Error)| {
            let word = line.words().nth(at).expect("the word was just read");
            if option > 0 {
                return line.error(word, error.to_string());
            }
            // A title, or commas between the names, first show here.
            let (number, hint) = (items.number, "spaces separate names, and | starts a comment");
            line.error(word, format!("{error} (line {number} is read as the items; {hint})"))
        };
        let mut entries = builder.entries(line.words()).map_err(at_word)?;
        if !builder.has_primary(&entries) {
            dropped.push(line.number);
            entries.clear();
        }
        builder.push(entries)?;
    }
    let notes = match dropped[..] {
        [] => Vec::new(),
        [line] => vec![format!("dropped the option on line {line}: it has no primary item")],
        [first, ..] => vec![format!(
            "dropped {} options with no primary item, the first on line {first}",
            dropped.len()
        )],
    };
    Ok(Reading { value: builder.build(), notes })
}

/// Refuses a cover that is too large, before anything is built.
fn require_room<'a>(
    text: &str,
    items: Line,
    options: impl Iterator<Item = Line<'a>>,
) -> Result<()> {
    let names = items.words().count() + text.matches(':').count();
    let (mut entries, mut bytes) = (0, 2 * text.len() as u64 + 250 * names as u64);
    for line in options {
        let more = 1 + line.words().count() as u64;
        (entries, bytes) = (entries + more, bytes + 32 * more);
        limits::ENTRIES.check("the matrix", entries)?;
    }
    limits::require_memory("reading this cover", bytes)
}

fn read_items(line: Line) -> Result<CoverBuilder> {
    let mut builder = Cover::builder();
    let mut is_secondary = false;
    for mut word in line.words() {
        if let Some(rest) = word.strip_prefix('|') {
            if std::mem::replace(&mut is_secondary, true) {
                return Err(line
                    .error(word, "a second bar; one alone divides primary from secondary items"));
            }
            word = rest;
        }
        let declared = match word.split_once('|') {
            _ if word.is_empty() => continue,
            None if is_secondary => builder.secondary(word),
            None => builder.primary(word),
            Some(_) if is_secondary => {
                return Err(line.error(word, "a secondary item takes no bounds"));
            }
            Some((bounds, name)) => {
                let (least, most) = bounds.split_once(':').unwrap_or((bounds, bounds));
                let (Ok(least), Ok(most)) = (least.parse(), most.parse()) else {
                    return Err(line.error(word, format!(
                        "{} are no bounds; write 2|name or 1:3|name, or put a space before the bar \
                         that starts the secondary items",
                        quoted(bounds)
                    )));
                };
                builder.primary_times(name, least..=most)
            }
        };
        declared.map_err(|error| line.error(word, error.to_string()))?;
    }
    Ok(builder)
}
