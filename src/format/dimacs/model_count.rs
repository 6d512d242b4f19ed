//! Reads what a model counter prints.

use itertools::Itertools;
use num_bigint::BigUint;

use crate::{
    error::{Error, Result},
    format::text,
};

/// The Model Counting Competition's `c s exact arb int N`, or the older `s mc N` and `s N`.
pub(crate) fn read_model_count(bytes: &[u8]) -> Result<BigUint> {
    let mut found = None;
    for line in text::lines(&text::decode(bytes)?) {
        let word = match line.words().take(7).collect_vec()[..] {
            ["c", "s", "approx", ..] => return Err(line.error_at_start("this count is not exact")),
            ["s", "UNSATISFIABLE"] => "0",
            ["c", "s", "exact", "arb", "int", word] | ["s", "mc" | "pmc", word] => word,
            ["s", word] if text::number(word).is_some() => word,
            _ => continue,
        };
        let count = text::count(line, word)?.0;
        if *found.get_or_insert_with(|| count.clone()) != count {
            return Err(line.error_at_start("an earlier line gives another count"));
        }
    }
    found.ok_or_else(|| Error::input("it printed no line `c s exact arb int N`, `s mc N` or `s N`"))
}
