//! The scheme `trees-1`, which splits any problem. **It is frozen**: stored journals depend on it.
//!
//! The plan lists *terms*. Each is the count of one size on one independent part of the problem,
//! and has a binary tree of choices whose leaves are dealt to the term's units. Any such tree gives
//! each solution to exactly one leaf, so the planner is free to pick it.

use std::{collections::BTreeMap, ops::Range};

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    base::{
        budget::{Budget, Flow},
        error::{Error, Result},
    },
    model::{Case, Choice, Size},
    solve::{self, Part},
};

/// How a tree's text shows a leaf.
pub(super) const LEAF: &str = "-";

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Term {
    /// The number of the part's first choice. `None` is all that no other term names.
    pub part: Option<u32>,
    /// `None` is any size.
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

impl Term {
    /// Shows `count` the case that this term, which is one of `all`, is the count of, with its leaves.
    pub fn with_case<T>(
        &self,
        whole: Case,
        all: &[Self],
        budget: &Budget,
        count: impl FnOnce(Case, &Leaves) -> Flow<T>,
    ) -> Flow<T> {
        let (size, mut leaves) =
            (self.size.map_or(Size::ANY, Size::exactly), Leaves::read(&self.tree)?);
        if all.iter().all(|term| term.part.is_none()) {
            return count(whole.with_size(size), &leaves);
        }
        let name = |choices: &[Choice]| {
            Some(choices[0].0 as u32)
                .filter(|&first| all.iter().any(|term| term.part == Some(first)))
        };
        let components = solve::components(whole.problem, budget)?;
        let own = components.iter().filter(|it| name(it) == self.part).flatten().copied().sorted();
        let part = Part::all(whole.problem, &[own].into_iter().collect(), budget)?
            .and_then(|mut it| it.pop());
        let part = part
            .ok_or_else(|| Error::input("`part` is no part of the problem; plan the job again"))?;
        // A choice of another part is one that no solution of this part has.
        let numbers: FxHashMap<Choice, Choice> =
            part.numbers().map(|(own, whole)| (whole, own)).collect();
        leaves
            .ways
            .iter_mut()
            .for_each(|way| way.1 = *numbers.get(&way.1).unwrap_or(&Choice(u64::MAX)));
        count(Case { optimal: whole.optimal, ..Case::new(&*part.problem, size) }, &leaves)
    }
}

/// A tree that has been read.
pub(super) struct Leaves {
    /// Each way down: the one that it follows, its choice, and whether that is taken.
    ways: Vec<(Option<usize>, Choice, bool)>,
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
            let choice = Choice(word.parse().map_err(|_| damaged())?);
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
        case.count_narrowed(&taken, &refused, count)
    }
}
