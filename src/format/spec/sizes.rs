//! The SIZE argument: one board, a range of them in which one side varies or both do, or an array.

use std::str::FromStr;

use itertools::Itertools;

use crate::base::{
    error::{Error, Result},
    limits, text,
};

const USAGE: &str = "write a size as 8, 6x10, 4..12, 4..20:2, 10,20,40, 3x1..10 or 1..8x1..8; a file is given as the board";

#[derive(Clone, Debug)]
pub(crate) enum Sizes {
    Side(u32),
    Sides(u32, u32),
    /// The side that is not given takes each of the `values`.
    Range {
        rows: Option<u32>,
        columns: Option<u32>,
        values: SideList,
    },
    /// Each number of rows goes with each number of columns.
    Array {
        rows: SideList,
        columns: SideList,
    },
    /// The sides come on standard input, as in a programming contest.
    Piped,
}

/// The values of a side, as in `4..12,20`. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct SideList(Vec<SideRange>);

#[derive(Clone, Copy, Debug)]
struct SideRange {
    first: u32,
    /// `None` if the range is open.
    last: Option<u32>,
    step: u32,
}

impl SideRange {
    fn len(self) -> u64 {
        let last = self.last.unwrap_or(limits::SIDE.most as u32);
        u64::from((last - self.first) / self.step) + 1
    }

    fn side(self, position: u64) -> u32 {
        self.first + position as u32 * self.step
    }
}

impl SideList {
    pub fn of(side: u32) -> Self {
        Self(vec![SideRange { first: side, last: Some(side), step: 1 }])
    }

    /// An open range goes up to the limit for a side.
    pub fn sides(&self) -> impl Iterator<Item = u32> + Clone + use<> {
        let sides_of =
            |range: SideRange| (0..range.len()).map(move |position| range.side(position));
        self.0.clone().into_iter().flat_map(sides_of)
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(|range| range.len()).sum()
    }

    pub fn longest(&self) -> u32 {
        self.0.iter().map(|range| range.side(range.len() - 1)).fold(0, u32::max)
    }

    pub fn is_open(&self) -> bool {
        self.0.iter().any(|range| range.last.is_none())
    }

    /// The first side and the step, if the list is one range.
    pub fn progression(&self) -> Option<(u32, u32)> {
        self.0.iter().exactly_one().ok().map(|range| (range.first, range.step))
    }
}

fn side(word: &str) -> Result<u32> {
    let side = text::number(word.trim()).ok_or_else(|| Error::Invalid(USAGE.into()))?;
    limits::SIDE.check("the board", side).map(|()| side as u32)
}

/// One entry of a list: `8`, `4..12`, `4..20:2`, `4..` or `4..:2`.
fn range(text: &str) -> Result<SideRange> {
    let Some((first, rest)) = text.split_once("..") else {
        return side(text).map(|side| SideRange { first: side, last: Some(side), step: 1 });
    };
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let last = (!last.trim().is_empty()).then(|| side(last.strip_prefix('=').unwrap_or(last)));
    match (side(first)?, last.transpose()?, side(step)?) {
        (_, _, 0) => Err(Error::Invalid("a step of 0 goes nowhere; make it 1 or more".into())),
        (first, Some(last), _) if first > last => {
            Err(Error::Invalid(format!("the range runs backwards; write {last}..{first}")))
        }
        (first, last, step) => Ok(SideRange { first, last, step }),
    }
}

impl FromStr for SideList {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self> {
        if let Some(padded) =
            list.split(',').skip(1).find(|entry| entry.len() == 3 && entry.starts_with('0'))
        {
            return Err(Error::Invalid(format!(
                "a comma starts another size, which here is {padded}; write thousands without one"
            )));
        }
        list.split(',').map(range).try_collect().map(Self)
    }
}

impl FromStr for Sizes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text == "-" {
            return Ok(Self::Piped);
        }
        let varies = |text: &str| text.contains("..") || text.contains(',');
        let (rows, columns, list) = match text.split_once(['x', 'X', '×']) {
            None if varies(text) => (None, None, text),
            None => return side(text).map(Self::Side),
            Some((rows, columns)) => match (varies(rows), varies(columns)) {
                (false, false) => return Ok(Self::Sides(side(rows)?, side(columns)?)),
                (false, true) => (Some(side(rows)?), None, columns),
                (true, false) => (None, Some(side(columns)?), rows),
                (true, true) => {
                    return Ok(Self::Array { rows: rows.parse()?, columns: columns.parse()? });
                }
            },
        };
        Ok(Self::Range { rows, columns, values: list.parse()? })
    }
}
