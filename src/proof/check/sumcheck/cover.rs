//! The facts and steps of an exact cover, from its text alone.
//!
//! There is a fact for each item, and a step for each option that has a primary item. A primary
//! item's fact counts its options. A secondary item's is 0 while it is unused, 1 once it is used
//! without a colour, and 2 or more for each of its colours.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    Change, Fact, Step,
    facts::{Facts, Visitor},
    wrong,
};
use crate::{
    base::{
        budget::Flow,
        error::{Result, quoted},
        limits,
    },
    format::stated::StatedCover,
};

/// An item's position, and the value of the colour that an option gives it.
type Entry = (usize, Option<usize>);

pub(crate) struct Cover {
    /// Each item's fact, and what an option that gives it no colour does to that.
    items: Vec<(Fact, Change)>,
    /// An option with no primary item is empty.
    options: Vec<Vec<Entry>>,
}

impl Cover {
    pub(super) fn new(stated: &StatedCover) -> Result<Self> {
        let names = stated.primary.iter().map(|it| &it.0).chain(&stated.secondary);
        let position: FxHashMap<&str, usize> = names.map(String::as_str).zip(0..).collect();
        let primaries = stated.primary.len();
        if position.len() != primaries + stated.secondary.len()
            || position.keys().any(|name| name.is_empty() || name.contains([':', '|']))
            || stated.primary.iter().any(|&(_, least, most)| most < least.max(1))
        {
            return Err(wrong("primary", "an item is declared twice, or has a bad name or bounds"));
        }

        let mut colours = vec![FxHashMap::<&str, usize>::default(); position.len()];
        let mut options = Vec::new();
        for (number, words) in (1..).zip(&stated.options) {
            let faulty = |why: &str| wrong("options", format!("option {number} {why}"));
            let mut entries: Vec<Entry> = Vec::new();
            for word in words {
                let (name, colour) =
                    word.split_once(':').map_or((word.as_str(), None), |it| (it.0, Some(it.1)));
                let is_sound = |&&item: &&usize| {
                    colour.is_none_or(|it| item >= primaries && !it.is_empty())
                        && colour.is_none_or(|it| !it.contains([':', '|']))
                };
                let &item = (position.get(name).filter(is_sound))
                    .ok_or_else(|| faulty(&format!("cannot have {}", quoted(word))))?;
                let fresh = 2 + colours[item].len();
                entries.push((item, colour.map(|it| *colours[item].entry(it).or_insert(fresh))));
            }
            if !entries.iter().map(|it| it.0).all_unique() {
                return Err(faulty("has an item twice"));
            }
            let is_step = entries.iter().any(|it| it.0 < primaries);
            options.push(if is_step { entries } else { Vec::new() });
        }

        let secondary = colours[primaries..].iter().map(|it| 2 + it.len());
        let secondary = secondary.map(|values| (Fact::new(values, 0), Change::Seize));
        let items = counters(stated, &options).into_iter().chain(secondary).collect_vec();
        let most_values = items.iter().map(|(fact, _)| fact.values).max().unwrap_or(0);
        limits::FACT_VALUES.check("an item's bound or colours", most_values as u64)?;
        Ok(Self { items, options })
    }

    /// A step's number is that of its option, from 0.
    pub(super) fn steps(&self) -> Vec<usize> {
        self.options.iter().positions(|entries| !entries.is_empty()).collect()
    }

    pub(super) fn derive(&self, order: &[usize], facts: &mut Facts, visit: &mut Visitor) -> Flow {
        let ids = self.items.iter().map(|&(fact, _)| facts.declare(fact)).collect_vec();
        let change =
            |&(item, colour): &Entry| (ids[item], colour.map_or(self.items[item].1, Change::Share));
        order.iter().rev().try_for_each(|&option| {
            let changes = self.options[option].iter().map(change).collect();
            visit(facts, Step { changes, size: 1, is_forced: false })
        })
    }
}

/// The facts of the primary items. One whose upper bound no solution can pass stops counting at
/// its lower bound, which leaves a prover far fewer states.
fn counters(stated: &StatedCover, options: &[Vec<Entry>]) -> Vec<(Fact, Change)> {
    let uses = options.iter().flatten().map(|it| it.0).counts();
    let steps = options.iter().filter(|entries| !entries.is_empty()).count();
    let items = stated.primary.iter().enumerate().map(|(item, &(_, least, most))| {
        (least as usize, most as usize, uses.get(&item).copied().unwrap_or(0))
    });
    // An item that is in every option limits the size of a solution, and so every other item.
    let largest = items.clone().filter(|it| it.2 == steps).map(|it| it.1).min().unwrap_or(steps);
    let counter = |(least, most, uses): (usize, usize, usize)| {
        if least > uses {
            (Fact::new(1, 1), Change::Raise(1))
        } else if most >= uses || uses < steps && most >= largest {
            (Fact::new(least + 1, least), Change::Raise(1))
        } else {
            (Fact::new(most + 1, least), Change::Add(1))
        }
    };
    items.map(counter).collect()
}
