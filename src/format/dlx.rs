//! Knuth's text format for exact cover, as his programs DLX1, DLX2 and DLX3 read it.

use std::io::{self, Write};

use itertools::Itertools;

use super::{
    Reading,
    text::{self, Line, is_space},
};
use crate::{
    cover::{Bounds, Cover, CoverBuilder, Entry, OptionId},
    error::{Error, Result, quoted},
};

/// Knuth's programs take no longer names.
const LONGEST_NAME: usize = 8;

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
    let mut builder = read_items(items)?;
    let mut dropped = Vec::new();
    for line in lines {
        let at_word = |(at, error): (usize, Error)| {
            line.error(line.words().nth(at).expect("the word was just read"), error.to_string())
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

/// Writes a cover within the limits of Knuth's programs. `comments` go first, and `label` may
/// give a comment for each option.
pub(crate) fn write_dlx(
    cover: &Cover,
    comments: &[String],
    label: impl Fn(OptionId) -> Option<String>,
    out: &mut dyn Write,
) -> Result<()> {
    comments.iter().try_for_each(|comment| writeln!(out, "| {comment}"))?;
    if cover.bounds.is_empty() {
        // His format has no empty line of items.
        return Ok(out.write_all(
            b"| Nothing is left to choose, which is one solution.\nsettled\nsettled\n",
        )?);
    }
    let names = item_names(cover, out)?;
    let colours = ColourNames::new(cover, &names, out)?;
    let mut declarations = cover.items().map(|item| match cover.bounds.get(item.index()) {
        None if item.index() == cover.bounds.len() => format!("| {}", names[item]),
        None | Some(&Bounds::ONCE) => names[item].clone(),
        Some(Bounds { least, most }) if least == most => format!("{most}|{}", names[item]),
        Some(Bounds { least, most }) => format!("{least}:{most}|{}", names[item]),
    });
    writeln!(out, "{}", declarations.join(" "))?;
    let word = |entry: &Entry| match colours.of(entry) {
        Some(colour) => format!("{}:{colour}", names[entry.item]),
        None => names[entry.item].clone(),
    };
    for (at, entries) in cover.options.iter().enumerate() {
        if let Some(label) = label(OptionId::new(at)) {
            writeln!(out, "| {label}")?;
        }
        // A dropped option is written as one that readers drop again, so later numbers stay.
        let placeholder = names.last().filter(|_| entries.is_empty()).cloned();
        writeln!(out, "{}", entries.iter().map(word).chain(placeholder).format(" "))?;
    }
    Ok(())
}

/// The items' own names where his programs can read them, and others noted in comments.
fn item_names(cover: &Cover, out: &mut dyn Write) -> io::Result<Vec<String>> {
    let fits =
        |name: &str| name.len() <= LONGEST_NAME && name.bytes().all(|byte| byte.is_ascii_graphic());
    let taken: rustc_hash::FxHashSet<&str> = cover.names.iter().map(String::as_str).collect();
    let mut spare =
        (1u32..).map(|number| format!("_{number:x}")).filter(|name| !taken.contains(name.as_str()));
    let mut rename = |name: &String| {
        if fits(name) {
            return Ok(name.clone());
        }
        let short = spare.next().expect("there are more numbers than items");
        writeln!(out, "| {short} stands for the item {}", name.escape_debug())?;
        Ok(short)
    };
    cover.names.iter().map(&mut rename).collect()
}

/// A colour of one character for each colour of each item, unless all have one already.
struct ColourNames<'a> {
    cover: &'a Cover,
    renamed: Option<rustc_hash::FxHashMap<Entry, char>>,
}

impl<'a> ColourNames<'a> {
    fn new(cover: &'a Cover, names: &[String], out: &mut dyn Write) -> Result<Self> {
        if cover
            .colours
            .iter()
            .all(|name| matches!(name.as_bytes(), [byte] if byte.is_ascii_graphic()))
        {
            return Ok(Self { cover, renamed: None });
        }
        let signs =
            ('!'..='~').filter(|sign| !sign.is_ascii_alphanumeric() && !":|".contains(*sign));
        let alphabet =
            ('1'..='9').chain('a'..='z').chain('A'..='Z').chain(['0']).chain(signs).collect_vec();
        let mut renamed = rustc_hash::FxHashMap::default();
        let mut used = vec![0; cover.item_count()];
        for &entry in cover.options.entries().iter().unique() {
            let (item, Some(colour)) = (entry.item, entry.colour) else { continue };
            let &short = alphabet.get(used[item]).ok_or_else(|| {
                let (name, most) = (quoted(&cover.names[item]), alphabet.len());
                Error::Limit(format!(
                    "item {name} is past the limit of {most} colours in Knuth's format"
                ))
            })?;
            used[item] += 1;
            writeln!(
                out,
                "| {}:{short} stands for the colour {}",
                names[item.index()],
                cover.colours[colour].escape_debug()
            )?;
            renamed.insert(entry, short);
        }
        Ok(Self { cover, renamed: Some(renamed) })
    }

    fn of(&self, entry: &Entry) -> Option<char> {
        match &self.renamed {
            Some(renamed) => renamed.get(entry).copied(),
            None => self.cover.colours[entry.colour?].chars().next(),
        }
    }
}
