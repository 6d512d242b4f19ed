//! Four ways to say how many of some literals are true, one in each file.
//!
//! Each builds a circuit that adds the literals up, and then bounds its outputs. A sum is cut off just
//! past the bound k. Every gate is defined in both directions, so the inputs determine all the rest.
//!
//! A number in *unary* is a list of literals, of which literal i says that the number is more than i.

mod modulo;
mod sequential;
mod sorter;
mod totalizer;

use itertools::Itertools;

use super::{Clauses, Lit};
use crate::base::{budget::Flow, named::named};

/// How a formula says "about k of these n". Every choice has one model for each solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cardinality {
    /// The totalizer, but the modulo totalizer for a large k.
    #[default]
    Auto,
    /// Bailleux and Boufkhad's tree of sums in unary: about 2nk clauses.
    Totalizer,
    /// Sinz's running count: about 4nk clauses and nk variables.
    Sequential,
    /// Batcher's sorting network, as far as its first k outputs: of the order of n log² k clauses.
    Sorter,
    /// The tree of Ogawa and others, whose sums have two digits: of the order of n√k clauses.
    Modulo,
}
named!(Cardinality, "cardinality encoding":
    Auto = "auto",
    Totalizer = "totalizer",
    Sequential = "sequential",
    Sorter = "sorter",
    Modulo = "modulo",
);

/// The largest bound for which [`Cardinality::Auto`] is the totalizer.
const SMALL_BOUND: usize = 30;

impl Cardinality {
    /// Makes from `least` to `most` of `lits` true, where `least <= most <= lits.len()`, or else
    /// the `escape`.
    pub(super) fn between(
        self,
        lits: &[Lit],
        (least, most): (usize, usize),
        escape: Option<Lit>,
        out: &mut Clauses,
    ) -> Flow {
        let n = lits.len();
        let cut_off = |least, most| if most < n { most + 1 } else { least };
        if cut_off(n - most, n - least) < cut_off(least, most) {
            // The false literals are fewer, and so cheaper to count.
            let negated = lits.iter().map(|&lit| !lit).collect_vec();
            return self.between(&negated, (n - most, n - least), escape, out);
        }
        let (cut_off, most) = (cut_off(least, most), (most < n).then_some(most));
        let sum = match self {
            Self::Auto if cut_off <= SMALL_BOUND => totalizer::sum(lits, cut_off, out)?,
            Self::Totalizer => totalizer::sum(lits, cut_off, out)?,
            Self::Sequential => sequential::sum(lits, cut_off, out)?,
            Self::Sorter => sorter::sum(lits, cut_off, out)?,
            Self::Auto | Self::Modulo => return modulo::between(lits, least, most, escape, out),
        };
        if least > 0 {
            out.add_present([more_than(&sum, least - 1), escape])?;
        }
        most.map_or(Ok(()), |most| out.add_present([fewer_than(&sum, most + 1), escape]))
    }
}

/// The literal that says so of a number in unary. `None` stands for one that is false, and so drops out of
/// its clause.
fn more_than(number: &[Lit], count: usize) -> Option<Lit> {
    number.get(count).copied()
}

/// The same, for a `count` that the number can reach.
fn fewer_than(number: &[Lit], count: usize) -> Option<Lit> {
    count.checked_sub(1).map(|at| !number[at])
}
