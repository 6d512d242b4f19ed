//! The SIZE argument: one board, or several square ones.

use std::{ops::RangeInclusive, str::FromStr};

use crate::{
    error::{Error, Result},
    format::text,
    limits,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Sizes {
    One(u32, u32),
    Range(RangeInclusive<u32>),
    /// The sides come on standard input, as in a programming contest.
    Piped,
}

impl FromStr for Sizes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |word: &str| {
            let usage = "write a size as 8, 6x10 or 4..12; give a file with --board";
            let side = text::number(word.trim()).ok_or_else(|| Error::Invalid(usage.into()))?;
            limits::SIDE.check("the board", side).map(|()| side as u32)
        };
        if text == "-" {
            return Ok(Self::Piped);
        }
        if let Some((first, last)) = text.split_once("..") {
            let (first, last) = (side(first)?, side(last.strip_prefix('=').unwrap_or(last))?);
            let backwards =
                || Error::Invalid(format!("the range runs backwards; write {last}..{first}"));
            return (first <= last).then_some(Self::Range(first..=last)).ok_or_else(backwards);
        }
        let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        Ok(Self::One(side(rows)?, side(columns)?))
    }
}
