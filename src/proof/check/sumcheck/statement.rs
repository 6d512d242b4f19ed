//! What a proof is about, as `certificate.toml` has it: the problem, the answer and the claims.

use std::fmt;

use itertools::Itertools;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{EXTENDED_FORMAT, FORMAT_VERSION, GENERAL_FORMAT};
use crate::{
    base::{
        error::{Error, Result, quoted},
        limits,
    },
    format::stated::{StatedBoard, StatedCover, StatedGraph, StatedPuzzle},
    proof::check::{
        MANIFEST,
        syntax::{self, number},
        wrong,
    },
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Statement {
    pub format: u32,
    /// `count`, `by-size`, `max` or `min`.
    pub question: String,
    pub answer: String,
    /// Exactly one of `board`, `graph`, `puzzle` and `cover` is given.
    pub board: Option<StatedBoard>,
    pub graph: Option<StatedGraph>,
    pub puzzle: Option<StatedPuzzle>,
    #[serde(skip_serializing)]
    pub cover: Option<StatedCover>,
    pub claims: Vec<Claim>,
}

/// How many solutions one symmetry leaves unchanged. Each claim has a sum-check of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Claim {
    pub symmetry: String,
    /// The text of [`Sizes`].
    pub sizes: String,
    pub counts: String,
    /// The numbers of the steps, in the order of the sweep.
    pub order: String,
}

/// What the counts of a claim are for. The size of a solution is its number of pieces or options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sizes {
    /// One count, of all sizes together.
    All,
    /// A count for each size from 0. Larger sizes have no solution.
    Each,
    /// A count for each size from the first to the second. Nothing is said of the others.
    Between(usize, usize),
}

impl Sizes {
    /// The size that the first count is for.
    pub fn first(self) -> usize {
        match self {
            Self::All | Self::Each => 0,
            Self::Between(least, _) => least,
        }
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all"),
            Self::Each => f.write_str("each"),
            Self::Between(least, most) => write!(f, "{least}..{most}"),
        }
    }
}

impl Statement {
    pub(super) fn read(text: &str) -> Result<Self> {
        let parsed = syntax::require_plain_toml(text).and_then(|()| syntax::read_toml(text));
        let statement: Self =
            parsed.map_err(|error| Error::Rejected(error.in_file(MANIFEST).to_string()))?;

        let format = statement.format;
        if ![FORMAT_VERSION, GENERAL_FORMAT, EXTENDED_FORMAT].contains(&format) {
            let why = format!(
                "this is {format}, not {FORMAT_VERSION}, {GENERAL_FORMAT} or {EXTENDED_FORMAT}"
            );
            return Err(wrong("format", why));
        }

        // A graph's vertices are not spelled out, so a short file could ask for the memory of millions.
        let first_order = statement.claims.first().map_or("", |claim| &claim.order);
        let vertices = statement.graph.as_ref().map_or(0, |graph| graph.vertices);
        if vertices as usize > first_order.split_ascii_whitespace().count() {
            return Err(wrong("order", "it must name each step of the problem once"));
        }
        Ok(statement)
    }

    /// The text of the file, with a line for each item and option of a cover.
    pub fn text(&self) -> String {
        const PLAIN: &str = "a statement has only strings, numbers and lists";
        fn list<T: Serialize>(name: &str, entries: &[T]) -> String {
            let line = |entry| format!("    {},\n", toml::Value::try_from(entry).expect(PLAIN));
            format!("{name} = [\n{}]\n", entries.iter().map(line).join(""))
        }

        let mut text = toml::to_string(self).expect(PLAIN);
        if let Some(StatedCover { primary, secondary, options }) = &self.cover {
            text += "\n[cover]\n";
            text.extend([
                list("primary", primary),
                list("secondary", secondary),
                list("options", options),
            ]);
        }
        text
    }
}

impl Claim {
    pub fn sizes(&self) -> Result<Sizes> {
        match self.sizes.as_str() {
            "all" => return Ok(Sizes::All),
            "each" => return Ok(Sizes::Each),
            _ => {}
        }
        let ends =
            self.sizes.split_once("..").and_then(|(least, most)| number(least).zip(number(most)));
        let Some((least, most)) = ends.filter(|(least, most)| least <= most) else {
            return Err(wrong("sizes", "expected all, each, or a range such as 0..8"));
        };
        let largest_size = limits::FACT_VALUES.most as usize - 1;
        if most > largest_size {
            return Err(wrong("sizes", format!("a range ends at {largest_size} or before")));
        }
        Ok(Sizes::Between(least, most))
    }

    pub fn order(&self) -> Result<Vec<u64>> {
        let step = |word| number(word).ok_or_else(|| no_number("order", word));
        self.order.split_ascii_whitespace().map(step).collect()
    }

    /// None can be above 2 to the number of steps.
    pub fn counts(&self) -> Result<Vec<BigUint>> {
        let steps = self.order.split_ascii_whitespace().count();
        limits::PROOF_STEPS.check("the proof", steps as u64)?;
        let most = BigUint::from(1u8) << steps;
        let most_digits = steps / 3 + 1;
        let too_large = || wrong("counts", format!("{steps} steps cannot give so many solutions"));

        let mut counts = Vec::new();
        for word in self.counts.split_ascii_whitespace() {
            // Parsing takes quadratic time, so a long word is refused unread.
            if word.len() > most_digits {
                return Err(too_large());
            }
            let count: BigUint = number(word).ok_or_else(|| no_number("counts", word))?;
            if count > most {
                return Err(too_large());
            }
            counts.push(count);
        }

        let go_with_sizes = match self.sizes()? {
            Sizes::All => counts.len() == 1,
            Sizes::Each => counts.last() != Some(&BigUint::ZERO),
            Sizes::Between(least, most) => counts.len() == most - least + 1,
        };
        if !go_with_sizes {
            return Err(wrong("counts", "they do not go with `sizes`"));
        }
        Ok(counts)
    }
}

fn no_number(field: &str, word: &str) -> Error {
    wrong(field, format!("{} is not a plain decimal number", quoted(word)))
}
