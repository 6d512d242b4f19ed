//! The boards of a range or an array: their order, and what each is called in the output.

use std::fmt;

use itertools::{Either, Itertools, iproduct};

use super::{Sizes, Spec};
use crate::{
    base::{
        error::{Error, Result},
        limits,
        message::{Setting, message},
    },
    problem::board::Varies,
};

/// What stands before a board's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The n of a b-file: the side that varies, unless the boards are numbered.
    Index(u64),
    /// The rows and the columns, in an array.
    Sides(u32, u32),
}

impl Label {
    pub(crate) fn index(self) -> Option<u64> {
        match self {
            Self::Index(index) => Some(index),
            Self::Sides(..) => None,
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "{index}"),
            Self::Sides(rows, columns) => write!(f, "{rows} {columns}"),
        }
    }
}

/// An open board's place among those that differ from it only in the side that `varies`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progression {
    pub varies: Varies,
    pub side: u32,
    /// How many of them are still to come, and the longest side that any has.
    pub later: u64,
    pub longest: u32,
}

/// One board of a range or an array.
pub(super) struct Member {
    pub rows: u32,
    pub columns: u32,
    pub label: Label,
    pub place: Progression,
}

impl Spec {
    /// The boards in their order, if the size is a range or an array. Their labels are not numbered yet.
    pub(super) fn members(&self) -> Option<impl Iterator<Item = Member> + use<>> {
        match self.size.as_ref()? {
            &Sizes::Range { rows, columns, ref values } => {
                let varies = match (rows, columns) {
                    (Some(_), _) => Varies::Columns,
                    (_, Some(_)) => Varies::Rows,
                    (None, None) => Varies::Both,
                };
                let longest = values.longest();
                let member = move |(side, later): (u32, u64)| Member {
                    rows: rows.unwrap_or(side),
                    columns: columns.unwrap_or(side),
                    label: Label::Index(side.into()),
                    place: Progression { varies, side, later, longest },
                };
                Some(Either::Left(values.sides().zip((0..values.len()).rev()).map(member)))
            }
            Sizes::Array { rows, columns } => {
                let rows = rows.sides().collect_vec();
                let columns = columns.sides().collect_vec();
                Some(Either::Right(array(&rows, &columns, self.antidiagonals).into_iter()))
            }
            Sizes::Side(_) | Sizes::Sides(..) | Sizes::Piped => None,
        }
    }

    /// The number of the first board, if the boards are numbered in turn.
    pub(crate) fn first_number(&self) -> Option<u64> {
        self.offset.or(self.antidiagonals.then_some(1)).map(u64::from)
    }

    /// The n that a b-file has for each board. One square board has its side. There are none for other sizes.
    pub(crate) fn indices(&self) -> Result<Vec<u64>> {
        self.require_fitting_sizes()?;
        Ok(match (&self.size, self.members(), self.first_number()) {
            (_, Some(members), Some(first)) => (first..).take(members.count()).collect(),
            (_, Some(members), None) => members.filter_map(|member| member.label.index()).collect(),
            (&Some(Sizes::Side(side)), ..) => vec![side.into()],
            (&Some(Sizes::Sides(rows, columns)), ..) if rows == columns => vec![rows.into()],
            _ => Vec::new(),
        })
    }

    /// The first side and the step of a range that a formula can be about.
    pub(crate) fn progression(&self) -> Result<(u32, u32)> {
        let progression = match &self.size {
            Some(Sizes::Range { values, .. }) => values.progression(),
            _ => None,
        };
        let why = match progression {
            None => "a formula is for the boards of one range; give a size such as 0.., 3x0.. or 10x0..:5".into(),
            Some((_, 2..)) if self.offset.is_none() => message![
                "in a range with steps, n could be the side or the board's number; a formula needs the number, so give \
                 that of the first board, as in ",
                Setting::Offset.set_to(0)
            ],
            Some(progression) => return Ok(progression),
        };
        Err(Error::Usage(why))
    }

    /// Refuses sizes that the request, or one of the options, cannot take.
    pub(super) fn require_fitting_sizes(&self) -> Result<()> {
        let (is_open, is_square) = match &self.size {
            None => (false, false),
            Some(Sizes::Side(_) | Sizes::Piped) => (false, true),
            Some(Sizes::Sides(rows, columns)) => (false, rows == columns),
            Some(Sizes::Range { rows, columns, values }) => {
                (values.is_open(), rows.or(*columns).is_none())
            }
            Some(Sizes::Array { rows, columns }) => (rows.is_open() || columns.is_open(), false),
        };
        let is_array = matches!(self.size, Some(Sizes::Array { .. }));
        let is_one_board = !self.is_several() && !matches!(self.size, Some(Sizes::Piped));

        let why = if is_open && !self.implied.may_be_endless {
            "a range with no end is only for a formula; give the last size, as in 1..20".into()
        } else if self.shape.is_some() && !is_square {
            message![
                Setting::Shape,
                " is cut from a square; give ",
                Setting::Size,
                " as in 8 or 1..8"
            ]
        } else if self.antidiagonals && !is_array {
            message![
                Setting::Antidiagonals,
                " reads an array; give ",
                Setting::Size,
                " as in 1..8x1..8"
            ]
        } else if self.offset.is_some() && is_array && !self.antidiagonals {
            message![Setting::Offset, " numbers an array only with ", Setting::Antidiagonals]
        } else if self.offset.is_some() && is_one_board {
            message![
                Setting::Offset,
                " numbers several boards; give ",
                Setting::Size,
                " as in 1..8"
            ]
        } else if let Some(Sizes::Array { rows, columns }) = &self.size {
            return limits::ARRAY.check("the array", rows.len().saturating_mul(columns.len()));
        } else {
            return Ok(());
        };
        Err(Error::Usage(why))
    }
}

/// The boards of an array row by row, or else its complete antidiagonals. Each of its rows is a strip.
fn array(rows: &[u32], columns: &[u32], by_antidiagonals: bool) -> Vec<Member> {
    let complete = rows.len().min(columns.len());
    let positions = if by_antidiagonals {
        let antidiagonal = |sum: usize| (0..=sum).map(move |row| (row, sum - row));
        Either::Left((0..complete).flat_map(antidiagonal))
    } else {
        Either::Right(iproduct!(0..rows.len(), 0..columns.len()))
    };

    let longest = columns.iter().copied().fold(0, u32::max);
    let member = |(row, column): (usize, usize)| {
        let in_its_row = if by_antidiagonals { complete - row } else { columns.len() };
        let later = (in_its_row - column - 1) as u64;
        Member {
            rows: rows[row],
            columns: columns[column],
            label: Label::Sides(rows[row], columns[column]),
            place: Progression { varies: Varies::Columns, side: columns[column], later, longest },
        }
    };
    positions.map(member).collect()
}
