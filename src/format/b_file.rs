//! Reads an OEIS b-file: a table with a line `INDEX VALUE` for each term.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Reading, text};
use crate::{
    count::Count,
    error::{Error, Result},
    limits,
};

/// For each index its value, and the number of its line.
pub(crate) type BFile = BTreeMap<u64, (Count, usize)>;

/// A spreadsheet's copy reads the same: with commas, semicolons, quotes and a line of titles.
pub(crate) fn read_b_file(bytes: &[u8]) -> Result<Reading<BFile>> {
    limits::B_FILE_BYTES.check("the b-file", bytes.len() as u64)?;
    let (mut terms, mut notes) = (BFile::new(), Vec::new());
    for line in text::lines(&text::decode(bytes)?) {
        let uncommented = line.text.split('#').next().unwrap_or_default();
        let words = uncommented.split(|it| text::is_space(it) || ",;\"".contains(it));
        let words = words.filter(|word| !word.is_empty()).take(3).collect_vec();
        let Some(&first) = words.first() else { continue };
        if terms.is_empty() && first.starts_with(char::is_alphabetic) {
            notes.push(format!("line {} is taken as a title, and skipped", line.number));
            continue;
        }
        let (Some(index), &[_, value]) = (text::number(first), &words[..]) else {
            return Err(line.error_at_start("expected a size and its value, as in `8 92`"));
        };
        let value = text::count(line, value)?;
        let (known, number) = terms.entry(index).or_insert((value.clone(), line.number));
        if *known != value {
            return Err(line.error(first, format!("line {number} gives this size another value")));
        }
    }
    let empty = || Error::input("there is no term; write a line such as `8 92` for each size");
    (!terms.is_empty()).then_some(Reading { value: terms, notes }).ok_or_else(empty)
}
