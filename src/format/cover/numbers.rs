//! Reads the form that is modelled on DIMACS: `p xc PRIMARY SECONDARY`, and then options as the numbers of
//! their items, each ending in 0. A negative number is the colour of the item before it.

use itertools::Itertools;

use super::options::{Options, Word, error_at, require_room};
use crate::{
    base::{
        error::{Error, Result, quoted},
        limits,
        text::{self, Line},
    },
    format::Reading,
    problem::cover::Cover,
};

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    text::lines(text).filter(|line| line.words().next() != Some("c"))
}

pub(super) fn is_likely(text: &str) -> bool {
    let first = lines(text).take(1).flat_map(Line::words).next_tuple();
    matches!(first, Some(("p", "xc" | "xcc")))
}

pub(super) fn read(text: &str) -> Result<Reading<Cover>> {
    let (mut lines, usage) = (lines(text), "expected `p xc PRIMARY SECONDARY`, as in `p xc 7 0`");
    let header = lines.next().ok_or_else(|| Error::input(usage))?;
    let counts = match header.words().collect_tuple() {
        Some(("p", "xc" | "xcc", primary, secondary)) => {
            text::number(primary).zip(text::number(secondary))
        }
        _ => None,
    };
    let (primary, secondary) = counts.ok_or_else(|| header.error_at_start(usage))?;
    let items = primary.saturating_add(secondary);
    limits::ENTRIES.check("the matrix", items)?;
    let words = lines.flat_map(|line| line.words().map(move |word| (line, word)));
    require_room(
        text,
        items as usize + text.matches('-').count(),
        [words.clone().count()].into_iter(),
    )?;

    let mut builder = Cover::builder();
    (1..=primary).try_for_each(|item| builder.primary(item.to_string()).map(drop))?;
    (primary + 1..=items).try_for_each(|item| builder.secondary(item.to_string()).map(drop))?;
    let (mut options, mut option) = (Options::new(builder), Vec::<(Word, String)>::new());
    for word @ (line, digits) in words {
        match (digits.parse::<i64>(), option.last_mut()) {
            (Ok(0), _) => {
                let start = option.first().map_or(line, |(word, _)| word.0);
                options
                    .add(start.number, option.iter().map(|(word, item)| (*word, item.as_str())))?;
                option.clear();
            }
            (Ok(colour @ ..0), Some((_, item))) => *item += &format!(":{}", colour.unsigned_abs()),
            (Ok(item @ 1..), _) if item as u64 <= items => option.push((word, item.to_string())),
            _ => {
                let why =
                    format!("{} is no item; they are numbered from 1 to {items}", quoted(digits));
                return Err(error_at(word, why));
            }
        }
    }
    match option.pop() {
        Some((last, _)) => {
            Err(error_at(last, "the last option must end with 0; is the file cut short?"))
        }
        None => Ok(options.finish()),
    }
}
