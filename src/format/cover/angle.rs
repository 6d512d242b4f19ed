//! Reads miniexact's form: `< primary >`, perhaps `[ secondary ]`, and options that end in `;`. Line ends
//! mean nothing.

use std::iter::Peekable;

use itertools::Itertools;

use super::options::{Options, Word, error_at, require_room};
use crate::{
    base::{
        error::{Error, Result},
        text::{self, is_space},
    },
    format::Reading,
    problem::cover::{Cover, CoverBuilder},
};

const MARKS: [char; 5] = ['<', '>', '[', ']', ';'];

pub(super) fn is_likely(text: &str) -> bool {
    text.trim_start_matches(is_space).starts_with('<')
}

/// A mark is a word of its own, with or without spaces round it.
fn words(text: &str) -> impl Iterator<Item = Word<'_>> + Clone {
    text::lines(text).flat_map(|line| {
        let runs = line.words().flat_map(|word| word.split_inclusive(MARKS));
        let parts = runs.flat_map(|run| <[_; 2]>::from(run.split_at(run.find(MARKS).unwrap_or(0))));
        parts.filter(|part| !part.is_empty()).map(move |part| (line, part))
    })
}

pub(super) fn read(text: &str) -> Result<Reading<Cover>> {
    let names = words(text).take_while(|it| it.1 != ";").count() + 2 * text.matches(':').count();
    require_room(text, names, [words(text).count()].into_iter())?;
    let (mut words, mut builder) = (words(text).peekable(), Cover::builder());
    let start = "expected the primary items, as in < a b c >";
    match words.next() {
        Some(open @ (_, "<")) => read_items(open, &mut words, &mut builder)?,
        other => return Err(other.map_or(Error::input(start), |word| error_at(word, start))),
    }
    if let Some(open) = words.next_if(|word| word.1 == "[") {
        read_items(open, &mut words, &mut builder)?;
    }
    let mut options = Options::new(builder);
    while let Some(&(line, _)) = words.peek() {
        let option = words.by_ref().take_while(|word| word.1 != ";").collect_vec();
        options.add(line.number, option.iter().map(|&word| (word, word.1)))?;
    }
    Ok(options.finish())
}

/// Reads up to the mark that closes `open`.
fn read_items<'a>(
    open: Word,
    words: &mut Peekable<impl Iterator<Item = Word<'a>>>,
    builder: &mut CoverBuilder,
) -> Result<()> {
    let close = if open.1 == "<" { ">" } else { "]" };
    loop {
        let word = match words.next() {
            Some((_, word)) if word == close => return Ok(()),
            Some(word) if !word.1.starts_with(MARKS) => word,
            other => {
                return Err(error_at(
                    other.unwrap_or(open),
                    format!("this list of items must end with {close}"),
                ));
            }
        };
        let declared = match word.1.split_once(':') {
            None if close == ">" => builder.primary(word.1),
            None => builder.secondary(word.1),
            Some(_) if close == "]" => {
                return Err(error_at(word, "a secondary item takes no bounds"));
            }
            Some((name, bounds)) => {
                let after = words.next_if(|it| it.1 == ";").and_then(|_| words.next());
                let (least, most) =
                    bounds.split_once(':').unwrap_or((bounds, after.map_or(bounds, |it| it.1)));
                let (Ok(least), Ok(most)) = (least.parse(), most.parse()) else {
                    return Err(error_at(word, "these are no bounds; write name:2 or name:1;3"));
                };
                builder.primary_times(name, least..=most)
            }
        };
        declared.map_err(|error| error_at(word, error.to_string()))?;
    }
}
