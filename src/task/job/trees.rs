//! The scheme `trees-1`, which splits any problem. **It is frozen**: stored journals depend on it.
//!
//! The plan lists *terms*. Each is the count of one size on one independent part of the problem,
//! and has a binary tree of choices whose leaves are dealt to the term's units. Any such tree gives
//! each solution to exactly one leaf, so the planner is free to pick it.
//!
//! From format 4 on a leaf may have a *weight*, by which it stands for others that a symmetry takes it to. Then a term
//! may also have several trees, and a divisor.

use std::{collections::BTreeMap, num::NonZeroU32, ops::Range};

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    base::{
        budget::{Budget, Flow},
        error::{Error, Result},
    },
    engine::Division,
    model::{Case, Choice, Size},
    solve::{self, Part},
};

/// How a tree's text shows a leaf.
pub(super) const LEAF: &str = "-";
/// What comes before the weight of a leaf whose weight is not 1.
const TIMES: char = 'x';

/// The count of one size on one part. Its fields are a stored format.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Term {
    /// The number of the part's first choice. `None` is all that no other term names.
    pub part: Option<u32>,
    /// `None` is any size.
    pub size: Option<u64>,
    pub units: u32,
    /// What the sum of its units is divided by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub divisor: Option<NonZeroU32>,
    /// The tree in preorder: a leaf; or a choice, the tree of the solutions that have it, and that of the others.
    pub tree: String,
}

/// Each term with the numbers of its units.
pub(super) fn with_units(terms: &[Term]) -> impl Iterator<Item = (&Term, Range<usize>)> {
    terms.iter().scan(0, |start, term| {
        let units = *start..*start + term.units as usize;
        *start = units.end;
        Some((term, units))
    })
}

/// The sum, over all ways to pick a term of each part so that their sizes add up to `size`, of the
/// product of their counts.
pub(super) fn total(
    terms: &[Term],
    size: Option<u64>,
    count: impl Fn(&Term, Range<usize>) -> Result<BigUint>,
) -> Result<BigUint> {
    // Each part is a polynomial, with the count of each size as a coefficient. The answer is one of their product's.
    let mut product = BTreeMap::from([(0u64, BigUint::from(1u8))]);
    for of_one_part in with_units(terms).into_group_map_by(|(term, _)| term.part).into_values() {
        let mut next = BTreeMap::new();
        for (term, units) in of_one_part {
            let coefficient = count(term, units)?;
            for (size_so_far, ways) in &product {
                let size = size_so_far.saturating_add(term.size.unwrap_or(0));
                *next.entry(size).or_default() += ways * &coefficient;
            }
        }
        product = next;
    }
    Ok(product.remove(&size.unwrap_or(0)).unwrap_or_default())
}

/// The text of a division, and how many leaves it has to count. `numbers` turns a part's numbers for its choices into
/// the whole problem's.
pub(super) fn text_of(division: &Division, numbers: &FxHashMap<Choice, Choice>) -> (String, usize) {
    let mut words = Vec::new();
    let mut leaves = 0;
    let mut pending = division.roots.iter().rev().map(|&root| (root, 0)).collect_vec();
    while let Some((node, weight_above)) = pending.pop() {
        let weight = division.weights.get(&node).copied().unwrap_or(weight_above);
        if let Some(split) = division.nodes[node] {
            let Choice(number) = numbers.get(&split.choice).unwrap_or(&split.choice);
            words.push(number.to_string());
            pending.extend([(split.taken + 1, weight), (split.taken, weight)]);
        } else {
            words.push(if weight == 1 { LEAF.to_owned() } else { format!("{TIMES}{weight}") });
            leaves += usize::from(weight > 0);
        }
    }
    (words.join(" "), leaves)
}

impl Term {
    /// Whether the term counts by symmetry.
    pub fn has_weights(&self) -> bool {
        self.tree.contains(TIMES) || self.divisor.is_some()
    }

    /// Hands `count` the case that this term counts, and its leaves. `all` is every term of the plan.
    pub fn with_case<T>(
        &self,
        whole: Case,
        all: &[Self],
        budget: &Budget,
        count: impl FnOnce(Case, &Leaves) -> Flow<T>,
    ) -> Flow<T> {
        let size = self.size.map_or(Size::ANY, Size::exactly);
        let mut leaves = Leaves::read(&self.tree)?;
        if all.iter().all(|term| term.part.is_none()) {
            return count(whole.with_size(size), &leaves);
        }

        // A component that no term names belongs to the part `None`.
        let name = |choices: &[Choice]| {
            let first = Some(choices[0].0 as u32);
            first.filter(|_| all.iter().any(|term| term.part == first))
        };
        let components = solve::components(whole.problem, budget)?;
        let own_components = components.iter().filter(|choices| name(choices) == self.part);
        let own_choices = own_components.flatten().copied().sorted();
        let parts = Part::all(whole.problem, &[own_choices].into_iter().collect(), budget)?;
        let Some(part) = parts.and_then(|mut parts| parts.pop()) else {
            return Err(Error::input("`part` is no part of the problem; plan the job again").into());
        };

        // The tree has the whole problem's numbers. A choice of another part is one that no solution of this part has.
        let numbers: FxHashMap<Choice, Choice> =
            part.numbers().map(|(own, whole)| (whole, own)).collect();
        for edge in &mut leaves.edges {
            edge.choice = numbers.get(&edge.choice).copied().unwrap_or(Choice(u64::MAX));
        }
        count(Case { optimal: whole.optimal, ..Case::new(&*part.problem, size) }, &leaves)
    }
}

/// A tree that has been read, with links from each leaf up to the root.
pub(super) struct Leaves {
    edges: Vec<Edge>,
    /// The edge that ends at each leaf, and its weight, which is not 0. A tree that is one leaf has no edge.
    leaves: Vec<(Option<usize>, u64)>,
}

/// An edge of a tree, which takes a choice or refuses it.
struct Edge {
    /// The edge that this one follows, unless it starts at the root.
    above: Option<usize>,
    choice: Choice,
    is_taken: bool,
}

impl Leaves {
    pub fn read(tree: &str) -> Result<Self> {
        let damaged = || Error::input("`tree` is damaged; plan the job again");
        let has_weights = tree.contains(TIMES);
        let mut edges = Vec::new();
        let mut leaves = Vec::new();
        // The edges whose subtrees are still to be read, the next one last.
        let mut pending = vec![None];
        for word in tree.split_whitespace() {
            let above = pending.pop().or(has_weights.then_some(None)).ok_or_else(damaged)?;
            if let Some(weight) = word.strip_prefix(TIMES).or((word == LEAF).then_some("1")) {
                let weight = weight.parse().map_err(|_| damaged())?;
                leaves.extend((weight > 0).then_some((above, weight)));
                continue;
            }
            let choice = Choice(word.parse().map_err(|_| damaged())?);
            pending.extend([Some(edges.len() + 1), Some(edges.len())]);
            edges.push(Edge { above, choice, is_taken: true });
            edges.push(Edge { above, choice, is_taken: false });
        }
        if !pending.is_empty() {
            return Err(damaged());
        }
        Ok(Self { edges, leaves })
    }

    pub fn len(&self) -> usize {
        self.leaves.len()
    }

    /// Whether the only leaf is the whole case.
    pub fn is_whole(&self) -> bool {
        self.leaves == [(None, 1)]
    }

    /// Has `count` count the solutions of a case that belong to a leaf, and multiplies them by its weight.
    pub fn count(
        &self,
        leaf: usize,
        case: Case,
        count: impl FnOnce(Case) -> Flow<BigUint>,
    ) -> Flow<BigUint> {
        let (last_edge, weight) = self.leaves[leaf];
        let mut taken = Vec::new();
        let mut refused = Vec::new();
        for index in std::iter::successors(last_edge, |&edge| self.edges[edge].above) {
            let Edge { choice, is_taken, .. } = self.edges[index];
            if is_taken {
                taken.push(choice);
            } else {
                refused.push(choice);
            }
        }
        Ok(case.count_narrowed(&taken, &refused, count)? * weight)
    }
}
