//! Five ways to say that at most one of some literals is true.
//!
//! The textbook forms leave their auxiliary variables free when no literal is true, which
//! multiplies the models. Here each one is defined as a disjunction, so model counts are kept.

use itertools::Itertools;

use super::{Clauses, Lit};
use crate::base::{budget::Flow, named::named};

/// How a formula says "at most one of these n". Every choice has one model for each solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Amo {
    /// Pairwise for short lists, sequential for long ones.
    #[default]
    Auto,
    /// Forbids each pair: n(n-1)/2 clauses and no variables.
    Pairwise,
    /// Sinz's running "seen one": about 4n clauses and n variables.
    Sequential,
    /// Frisch's binary position: about n log n clauses and log n variables.
    Bitwise,
    /// Klieber and Kwon's tree of small groups: about 3.5n clauses and n/2 variables.
    Commander,
    /// Chen's grid, with one row and one column in use: about 2n clauses and 2√n variables.
    Product,
}
named!(Amo, "at-most-one encoding":
    Auto = "auto",
    Pairwise = "pairwise",
    Sequential = "sequential",
    Bitwise = "bitwise",
    Commander = "commander",
    Product = "product",
);

/// The longest list that [`Amo::Auto`] encodes pairwise.
const SHORT: usize = 50;
/// How many literals report to one commander.
const SQUAD: usize = 3;

impl Amo {
    pub(crate) fn encode(self, lits: &[Lit], out: &mut Clauses) -> Flow {
        match self {
            _ if lits.len() < 2 => Ok(()),
            Self::Auto if lits.len() > SHORT => sequential(lits, out),
            Self::Auto | Self::Pairwise => pairwise(lits, out),
            Self::Sequential => sequential(lits, out),
            Self::Bitwise => bitwise(lits, out),
            Self::Commander => commander(lits, out),
            Self::Product => product(lits, out),
        }
    }
}

fn pairwise(lits: &[Lit], out: &mut Clauses) -> Flow {
    lits.iter().tuple_combinations().try_for_each(|(&a, &b)| out.add(&[!a, !b]))
}

fn sequential(lits: &[Lit], out: &mut Clauses) -> Flow {
    let mut seen = lits[0];
    for (at, &lit) in lits.iter().enumerate().skip(1) {
        out.add(&[!seen, !lit])?;
        if at + 1 < lits.len() {
            seen = out.any_of(&[seen, lit])?;
        }
    }
    Ok(())
}

/// Two positions differ in some bit, and that bit cannot be both set and clear.
fn bitwise(lits: &[Lit], out: &mut Clauses) -> Flow {
    for bit in 0..lits.len().next_power_of_two().ilog2() {
        let having = |value| (0..lits.len()).filter(move |at| at >> bit & 1 == value);
        let is_set = out.any_of(&having(1).map(|at| lits[at]).collect_vec())?;
        having(0).try_for_each(|at| out.add(&[!lits[at], !is_set]))?;
    }
    Ok(())
}

fn commander(lits: &[Lit], out: &mut Clauses) -> Flow {
    if lits.len() <= SQUAD + 1 {
        return pairwise(lits, out);
    }
    let mut commanders = Vec::new();
    for squad in lits.chunks(SQUAD) {
        pairwise(squad, out)?;
        commanders.push(out.any_of(squad)?);
    }
    commander(&commanders, out)
}

fn product(lits: &[Lit], out: &mut Clauses) -> Flow {
    if lits.len() <= 4 {
        return pairwise(lits, out);
    }
    let width = (lits.len() - 1).isqrt() + 1;
    let rows: Vec<Lit> = lits.chunks(width).map(|row| out.any_of(row)).try_collect()?;
    let column = |first: usize| lits[first..].iter().step_by(width).copied().collect_vec();
    let columns: Vec<Lit> = (0..width).map(|first| out.any_of(&column(first))).try_collect()?;
    product(&rows, out)?;
    product(&columns, out)
}
