//! A matrix as bitsets, which all threads read.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{
    base::{
        budget::{Budget, Flow},
        index::{Lists, index_type},
    },
    engine::search::bits::{self, Sets},
    problem::cover::{Bounds, ColourId, Cover, Entry, ItemId, OptionId, Packings},
};

/// A larger table of pairs would be far from any cache.
const MOST_BYTES_OF_PAIRS: u64 = 256 << 20;

index_type! {
    /// A set of options: those of an item (which has the same number), or those that conflict with
    /// giving one item one colour.
    pub(super) struct SetId
}

pub(super) struct Tables<'a> {
    pub cover: &'a Cover,
    pub shape: Packings,
    sets: Sets,
    pub set_count: usize,
    /// The options that can be chosen at all.
    pub usable: Vec<u64>,
    /// For each option, the sets of options that choosing it rules out.
    pub conflicts: Lists<SetId>,
    /// For each option, its *counted* items: those whose multiplicity is more than a bit can keep track of.
    pub counted: Lists<ItemId>,
    /// The items that need at least one option.
    pub needs_any: Vec<u64>,
    /// The items that need just one option.
    pub needs_one: Vec<u64>,
    /// For each option, its items that need just one.
    satisfies: Sets,
    /// Whether every primary item is covered exactly once.
    pub is_exact: bool,
    /// Whether only the counter can keep options from being chosen together.
    pub is_free: bool,
    /// Whether options can be chosen together if each two of them can and the counter has room, and if a table of
    /// those pairs is small enough.
    pub has_pairs: bool,
    later_partners: OnceLock<Sets>,
    all_partners: OnceLock<Sets>,
}

/// The memory that a search needs.
pub(super) struct Bytes {
    pub of_tables: u64,
    /// For the stack of sets.
    pub per_thread: u64,
}

pub(super) fn bytes_needed(cover: &Cover) -> Bytes {
    let bytes_of_set = |universe: usize| 8 * universe.div_ceil(64) as u64;
    let options = cover.option_count() as u64;
    let set_of_options = bytes_of_set(cover.option_count());
    let set_of_items = bytes_of_set(cover.bounds.len());
    let colours = coloured_entries(cover).map(|entry| (entry.item, entry.colour)).unique().count();
    let sets = (cover.item_count() + colours) as u64;
    let conflicts = (size_of::<SetId>() * cover.options.entries().len()) as u64;

    // Each level of the search uses up an option.
    let multiplicities: u64 = cover.bounds.iter().map(|bounds| u64::from(bounds.most)).sum();
    let depth = (multiplicities + sets).min(options);
    Bytes {
        of_tables: sets * set_of_options + options * set_of_items + conflicts,
        per_thread: depth * (set_of_options + set_of_items),
    }
}

fn coloured_entries(cover: &Cover) -> impl Iterator<Item = &Entry> {
    cover.options.entries().iter().filter(|entry| entry.colour.is_some())
}

/// A set for each colour of each item. They are numbered after the items' own sets.
fn number_colours(cover: &Cover) -> FxHashMap<(ItemId, Option<ColourId>), SetId> {
    let mut colour_sets = FxHashMap::default();
    for entry in coloured_entries(cover) {
        let fresh = SetId::new(cover.item_count() + colour_sets.len());
        colour_sets.entry((entry.item, entry.colour)).or_insert(fresh);
    }
    colour_sets
}

/// The set of the primary items whose lower bound passes a test.
fn items_needing(cover: &Cover, is_wanted: fn(u32) -> bool) -> Vec<u64> {
    let mut items = vec![0; cover.bounds.len().div_ceil(64)];
    for item in cover.bounds.iter().positions(|bounds| is_wanted(bounds.least)) {
        bits::insert(&mut items, item);
    }
    items
}

impl<'a> Tables<'a> {
    pub fn new(cover: &'a Cover, budget: &Budget) -> Flow<Self> {
        let shape = Packings::of(cover, budget)?;
        let sizes = cover.item_sizes();
        let most_options = shape.counter.map_or(u32::MAX, |counter| cover.bounds[counter].most);
        // Otherwise no solution could pass the item's upper bound anyway.
        let can_fill_up = |item: ItemId| cover.bounds_of(item).most < sizes[item].min(most_options);
        let is_counted = |item: ItemId| {
            let Bounds { least, most } = cover.bounds_of(item);
            least > 1 || most > 1 && can_fill_up(item) || shape.counter == Some(item)
        };
        let is_exact = cover.bounds.iter().all(|&bounds| bounds == Bounds::ONCE);

        let colour_sets = number_colours(cover);
        let set_count = cover.item_count() + colour_sets.len();
        let mut sets = Sets::new(set_count, cover.option_count());
        let mut satisfies = Sets::new(cover.option_count(), cover.bounds.len());
        let mut usable = vec![0; cover.option_count().div_ceil(64)];
        let mut conflicts = Lists::default();
        let mut counted = Lists::default();
        for (option, entries) in cover.options.iter().enumerate() {
            budget.check()?;
            let mut ruled_out = Vec::new();
            for &Entry { item, colour } in entries {
                let Bounds { least, most } = cover.bounds_of(item);
                let colour_set = colour_sets.get(&(item, colour)).copied();
                bits::insert(&mut usable, option);
                bits::insert(sets.get_mut(item.index()), option);
                if let Some(agreeing) = colour_set {
                    bits::insert(sets.get_mut(agreeing.index()), option);
                }
                if least == 1 {
                    bits::insert(satisfies.get_mut(option), item.index());
                }
                if most == 1 && (is_exact || can_fill_up(item)) {
                    ruled_out.push(colour_set.unwrap_or(SetId::new(item.index())));
                }
            }
            conflicts.push(ruled_out);
            counted.push(entries.iter().map(|entry| entry.item).filter(|&item| is_counted(item)));
        }

        // So far a colour's set holds the options that agree with it. The item's other options conflict.
        for (&(item, _), &set) in &colour_sets {
            budget.check()?;
            let mut conflicting = sets.get(item.index()).to_vec();
            bits::remove_all(&mut conflicting, sets.get(set.index()));
            sets.get_mut(set.index()).copy_from_slice(&conflicting);
        }

        let is_free = !is_exact && !cover.items().any(can_fill_up);
        let bytes_of_pairs = (cover.option_count() as u64).pow(2) / 8;
        let has_pairs = cover.items().all(|item| !is_counted(item) || shape.counter == Some(item))
            && bytes_of_pairs <= MOST_BYTES_OF_PAIRS.min(budget.memory / 8);
        if has_pairs {
            budget.hold(bytes_of_pairs)?;
        }
        Ok(Self {
            cover,
            shape,
            sets,
            set_count,
            usable,
            conflicts,
            counted,
            needs_any: items_needing(cover, |least| least > 0),
            needs_one: items_needing(cover, |least| least == 1),
            satisfies,
            is_exact,
            is_free,
            has_pairs,
            later_partners: OnceLock::new(),
            all_partners: OnceLock::new(),
        })
    }

    /// The table of pairs: for each option, the later ones that it does not conflict with.
    pub fn later_partners(&self) -> &Sets {
        self.later_partners.get_or_init(|| self.table_of_pairs(false))
    }

    /// The same with the earlier ones too. A search uses only one of the two tables.
    pub fn all_partners(&self) -> &Sets {
        self.all_partners.get_or_init(|| self.table_of_pairs(true))
    }

    fn table_of_pairs(&self, has_earlier: bool) -> Sets {
        let options = self.cover.option_count();
        let mut table = Sets::new(options, options);
        let mut later = self.usable.clone();
        for (option, conflicts) in self.conflicts.iter().enumerate() {
            bits::remove(&mut later, option);
            let partners = table.get_mut(option);
            partners.copy_from_slice(if has_earlier { &self.usable } else { &later });
            bits::remove(partners, option);
            conflicts.iter().for_each(|&set| bits::remove_all(partners, self.set(set)));
        }
        table
    }

    #[inline(always)]
    pub fn set(&self, set: SetId) -> &[u64] {
        self.sets.get(set.index())
    }

    #[inline(always)]
    pub fn options_of(&self, item: ItemId) -> &[u64] {
        self.sets.get(item.index())
    }

    #[inline(always)]
    pub fn satisfied_by(&self, option: OptionId) -> &[u64] {
        self.satisfies.get(option.index())
    }
}
