//! Long counts, split into units whose results are kept in a folder.
//!
//! The `planner` writes a `plan`, which names the problem and a frozen scheme that splits it:
//! `trees`, `lines`, `halves`, `residues`, the borders of `simd`, or in old plans `prefix`. `work` counts units, `run`
//! records them in a `journal`, and the `ledger` adds them up. `docs/long-runs.md` defines the
//! folder's format.

pub(crate) mod audit;
mod frozen;
mod halves;
mod journal;
pub(crate) mod ledger;
mod lines;
pub(crate) mod plan;
pub(crate) mod planner;
mod prefix;
mod residues;
mod run;
mod stored;
mod trees;
pub(crate) mod work;

use std::str::FromStr;

use itertools::Itertools;

pub(crate) use self::run::{RunOutcome, checkpoint, run};
use crate::base::{
    error::{Error, quoted},
    index::index_type,
};

index_type! {
    /// A unit of work, numbered from 0.
    pub(crate) struct UnitId
}

/// A part of a job that one machine takes: every `count`th unit, from unit `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const ALL: Self = Self { index: 0, count: 1 };

    pub fn has(self, unit: UnitId) -> bool {
        unit.index() % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split('/').map(str::parse).collect_tuple() {
            Some((Ok(index), Ok(count))) if index < count => Ok(Self { index, count }),
            _ => Err(Error::Invalid(format!(
                "{} is no shard; write I/K with I from 0 to K-1, as in 0/4",
                quoted(text)
            ))),
        }
    }
}

/// The things, numbered from 0, that one `hand` gets when they are dealt to `hands` in rounds. The
/// schemes deal leaves to units in this way. Each round starts at another hand, by a hash of its
/// number, so that no pattern in their order keeps falling to one. **It is frozen**, as they are.
fn dealt_to(hand: usize, hands: usize, things: usize) -> impl Iterator<Item = usize> {
    let start = move |round: usize| {
        let mixed = (round as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as usize % hands
    };
    (0..things.div_ceil(hands))
        .map(move |round| round * hands + (hand + start(round)) % hands)
        .filter(move |&thing| thing < things)
}
