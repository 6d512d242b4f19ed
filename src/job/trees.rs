//! The scheme `trees-1`, which splits any problem. **It is frozen**: stored journals depend on it.
//!
//! The plan lists *terms*. Each is the count of one size on one independent part of the problem,
//! and has a binary tree of choices whose leaves are dealt to the term's units. Any such tree gives
//! each solution to exactly one leaf, so the planner is free to pick it.

use std::{collections::BTreeMap, ops::Range};

use itertools::Itertools;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::narrow;
use crate::{
    budget::{Budget, Flow},
    case::{BoardCase, Case, Size},
    error::{Error, Result},
    problem::{Cell, Problem, Square},
    solve,
};

/// How a tree's text shows a leaf.
pub(super) const LEAF: &str = "-";

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Term {
    /// The reading position of the part's first site. `None` is all that no other term names.
    pub part: Option<u32>,
    /// `None` is any number of pieces.
    pub size: Option<u64>,
    pub units: u32,
    /// A leaf; or a choice, the tree of the solutions that have it, and that of the others.
    pub tree: String,
}

/// Each term with the numbers of its units.
pub(super) fn with_units(terms: &[Term]) -> impl Iterator<Item = (&Term, Range<usize>)> {
    terms.iter().scan(0, |start, term| {
        let end = *start + term.units as usize;
        Some((term, std::mem::replace(start, end)..end))
    })
}

/// The sum, over all ways to pick a term of each part so that their sizes add up to `size`, of the
/// product of their counts.
pub(super) fn total(
    terms: &[Term],
    size: Option<u64>,
    count: impl Fn(Range<usize>) -> BigUint,
) -> BigUint {
    let mut product = BTreeMap::from([(0u64, BigUint::from(1u8))]);
    for own in with_units(terms).into_group_map_by(|(term, _)| term.part).into_values() {
        let factor = own
            .into_iter()
            .map(|(term, units)| (term.size.unwrap_or(0), count(units)))
            .collect_vec();
        for ((so_far, a), (size, b)) in
            std::mem::take(&mut product).iter().cartesian_product(&factor)
        {
            *product.entry(so_far.saturating_add(*size)).or_default() += a * b;
        }
    }
    product.remove(&size.unwrap_or(0)).unwrap_or_default()
}

/// A problem on some of its parts: the sites of the others are holes.
pub(super) fn on_sites(
    problem: &Problem,
    mut others: impl Iterator<Item = Square>,
) -> Result<Problem> {
    let mut board = problem.board().clone();
    others.try_for_each(|square| board.set(square, Cell::Hole))?;
    Ok(problem.on(board).with_pieces(problem.pieces()))
}

impl Term {
    /// Shows `count` the case that this term, which is one of `all`, is the count of.
    pub fn with_case<T>(
        &self,
        whole: Case,
        all: &[Self],
        budget: &Budget,
        count: impl FnOnce(Case) -> Flow<T>,
    ) -> Flow<T> {
        let Case::Board(whole) = whole else { return count(whole) };
        let size = self.size.map_or(Size::ANY, Size::exactly);
        if all.iter().all(|term| term.part.is_none()) {
            return count(Case::Board(BoardCase { size, ..whole }));
        }
        let parts = solve::components(whole.problem, budget)?;
        let name = |sites: &[Square]| {
            let first = Some(whole.problem.board().index(sites[0]) as u32);
            first.filter(|_| all.iter().any(|term| term.part == first))
        };
        let others = parts.iter().filter(|sites| name(sites) != self.part).flatten().copied();
        count(Case::Board(BoardCase { problem: &on_sites(whole.problem, others)?, size, ..whole }))
    }
}

/// A tree that has been read.
pub(super) struct Leaves {
    /// Each way down: the one that it follows, its choice, and whether that is taken.
    ways: Vec<(Option<usize>, usize, bool)>,
    /// The last way down to each leaf.
    leaves: Vec<Option<usize>>,
}

impl Leaves {
    pub fn read(tree: &str) -> Result<Self> {
        let damaged = || Error::input("`tree` is damaged; plan the job again");
        let (mut ways, mut leaves, mut pending) = (Vec::new(), Vec::new(), vec![None]);
        for word in tree.split_whitespace() {
            let above = pending.pop().ok_or_else(damaged)?;
            if word == LEAF {
                leaves.push(above);
                continue;
            }
            let choice = word.parse().map_err(|_| damaged())?;
            pending.extend([Some(ways.len() + 1), Some(ways.len())]);
            ways.extend([(above, choice, true), (above, choice, false)]);
        }
        pending.is_empty().then_some(Self { ways, leaves }).ok_or_else(damaged)
    }

    pub fn len(&self) -> usize {
        self.leaves.len()
    }

    /// Has `count` count the solutions of a case that belong to a leaf.
    pub fn count(
        &self,
        leaf: usize,
        case: Case,
        count: impl FnOnce(Case) -> Flow<BigUint>,
    ) -> Flow<BigUint> {
        let path = std::iter::successors(self.leaves[leaf], |&way| self.ways[way].0);
        let (taken, refused): (Vec<_>, Vec<_>) =
            path.map(|way| self.ways[way]).partition(|way| way.2);
        let [taken, refused] =
            [taken, refused].map(|ways| ways.iter().map(|way| way.1).collect_vec());
        narrow::count(case, &taken, &refused, count)
    }
}
