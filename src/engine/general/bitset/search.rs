//! The search on bitsets of any width, with colours and multiplicities.
//!
//! Each depth has its own copy of two sets: the *live* options, which can still be chosen, and the *needy* items,
//! which are primary and need another option. Only the counts of the counted items are undone on the way back.

use std::mem;

use super::{
    filling::Filling,
    kernel::{Kernel, Report},
    tables::Tables,
};
use crate::{
    base::budget::Flow,
    encode::Matrix,
    engine::{
        search::{
            bits::{self, Sets},
            cpu::AnyIsa,
            tickets::Worker,
            tree::{Node, Profile, Tree},
        },
        tuning::{SECONDS_PER_ITEM, SECONDS_PER_NODE, SECONDS_PER_WORD},
    },
    model::Solution,
    problem::cover::{ItemId, OptionId},
};

pub(super) struct Search<'a> {
    isa: AnyIsa,
    pub tables: &'a Tables<'a>,
    matrix: &'a Matrix<'a>,
    /// For each depth, the live options.
    pub live: Sets,
    /// For each depth, the needy items.
    pub needy: Sets,
    /// For each counted item, how many chosen options have it.
    used: Vec<u32>,
    chosen: Vec<OptionId>,
    /// From the root down to the cursor's parent.
    open_nodes: Vec<OpenNode<'a>>,
    kernel: Option<Kernel<'a>>,
    /// For the count of a small tiling.
    pub filling: Option<&'a Filling>,
    pub effort: u64,
    /// Scratch space for the covering bound.
    gains: Vec<(u32, OptionId)>,
    options_with_gain: Vec<u32>,
    /// Scratch space for counting in bulk.
    pub last_options: Vec<u64>,
}

/// A way to branch. The children choose the live options of a set in turn, and perhaps then none of them.
#[derive(Clone, Copy)]
struct Branching<'a> {
    options: &'a [u64],
    children: u32,
}

struct OpenNode<'a> {
    /// The set that it branches on.
    options: &'a [u64],
    /// How many children have been entered or skipped.
    children_passed: u32,
    chosen_above: usize,
}

impl<'a> Search<'a> {
    /// The kernel's first table will have at least `least_words`, which lets a test reach the wide ones.
    pub fn new(
        isa: AnyIsa,
        tables: &'a Tables<'a>,
        matrix: &'a Matrix<'a>,
        least_words: usize,
    ) -> Self {
        let cover = tables.cover;
        let mut search = Self {
            isa,
            tables,
            matrix,
            live: Sets::new(1, cover.option_count()),
            needy: Sets::new(1, cover.bounds.len()),
            used: vec![0; cover.bounds.len()],
            chosen: Vec::new(),
            open_nodes: Vec::new(),
            kernel: Kernel::new(isa, tables, least_words),
            filling: None,
            effort: 0,
            gains: Vec::new(),
            options_with_gain: Vec::new(),
            last_options: Vec::new(),
        };
        search.start_at(&[], &tables.usable);
        search
    }

    /// Makes the root a node where some options are `taken`, and at most these are `live`.
    pub fn start_at(&mut self, taken: &[OptionId], live: &[u64]) {
        self.open_nodes.clear();
        self.chosen.clear();
        self.used.fill(0);
        self.live.get_mut(0).copy_from_slice(live);
        self.needy.get_mut(0).copy_from_slice(&self.tables.needs_any);
        taken.iter().for_each(|&option| self.take(option, 0));
    }

    /// The set of options that the root would branch on, if it has children.
    pub fn branching_set(&mut self) -> Option<&'a [u64]> {
        self.open();
        self.open_nodes.pop().map(|node| node.options)
    }

    /// The depth of the cursor, before it is opened.
    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.open_nodes.len()
    }

    /// How many more options an item must have.
    #[inline(always)]
    pub fn need(&self, item: ItemId) -> u32 {
        self.tables.cover.bounds[item].least.saturating_sub(self.used[item])
    }

    /// How many more options a counted item may have.
    #[inline(always)]
    pub fn room(&self, item: ItemId) -> u32 {
        self.tables.cover.bounds[item].most - self.used[item]
    }

    /// The branching with the fewest children, or else which leaf the node is.
    #[inline(always)]
    fn choose_branching(&self) -> Result<Branching<'a>, Node> {
        let tables = self.tables;
        let live = self.live.get(self.depth());
        let needy = self.needy.get(self.depth());

        let mut best = Branching { options: &tables.usable, children: u32::MAX };
        for item in bits::members(needy).map(ItemId::new) {
            let options = tables.options_of(item);
            // A child chooses the first of the item's options, and must leave enough for the rest of its need.
            let children = (bits::common(options, live) + 1).saturating_sub(self.need(item));
            if children == 0 {
                return Err(Node::Dead);
            }
            if children < best.children {
                best = Branching { options, children };
            }
            // A dead end that this misses is met before the search branches again.
            if children == 1 && tables.is_exact {
                break;
            }
        }

        if best.children == u32::MAX {
            // Nothing is needed, so each live option is one more that may be added.
            return match bits::size(live) {
                0 => Err(Node::Solution),
                optional => Ok(Branching { children: optional + 1, ..best }),
            };
        }
        self.improve_by_packings(best, live)
    }

    /// The packing bound: each option that the counter needs takes an item of each packing, so a packing must have
    /// that many items with a live option. One of those may also be a better branching than the `best` so far.
    #[inline(always)]
    fn improve_by_packings(
        &self,
        best: Branching<'a>,
        live: &[u64],
    ) -> Result<Branching<'a>, Node> {
        let tables = self.tables;
        let need = tables.shape.counter.map_or(0, |counter| self.need(counter));
        // Leaving an item unused gains most in the packing that has the fewest to spare.
        let mut tightest = Branching { children: u32::MAX, ..best };
        let mut fewest_usable = u32::MAX;
        for packing in tables.shape.packings.iter().filter(|_| need > 0) {
            let mut usable = 0;
            let mut smallest = Branching { children: u32::MAX - 1, ..best };
            for &item in packing {
                let options = tables.options_of(item);
                let children = bits::common(options, live);
                usable += u32::from(children > 0);
                if children > 0 && children < smallest.children {
                    smallest = Branching { options, children };
                }
            }
            if usable < need {
                return Err(Node::Dead);
            }
            // Only with items to spare may one of them go unused.
            smallest.children += u32::from(usable > need);
            if (usable, smallest.children) < (fewest_usable, tightest.children) {
                fewest_usable = usable;
                tightest = smallest;
            }
        }
        Ok(if tightest.children < best.children { tightest } else { best })
    }

    /// The covering bound. An option's *gain* is the number of needy items that it satisfies. If
    /// the counter has room for k more options, the k largest gains must reach the number of such
    /// items. Says whether they do, and drops the options too weak to be among k that would.
    #[inline(always)]
    fn can_satisfy_all(&mut self, counter: ItemId) -> bool {
        let tables = self.tables;
        let depth = self.depth();
        let room = self.room(counter);
        let needy = self.needy.get(depth);
        let wanted = bits::common(needy, &tables.needs_one);
        if wanted <= room {
            return true;
        }

        // A counting sort finds the largest gains.
        self.gains.clear();
        self.options_with_gain.clear();
        self.options_with_gain.resize(wanted as usize + 1, 0);
        for option in bits::members(self.live.get(depth)).map(OptionId::new) {
            let gain = bits::common(tables.satisfied_by(option), needy);
            self.gains.push((gain, option));
            self.options_with_gain[gain as usize] += 1;
        }
        self.effort += effort(self.gains.len() + wanted as usize / 2, needy.len());

        let mut room_left = room;
        let mut total_gain = 0;
        let mut weakest_gain = 0;
        for (gain, &options) in self.options_with_gain.iter().enumerate().rev() {
            let taken = options.min(room_left);
            room_left -= taken;
            total_gain += u64::from(taken) * gain as u64;
            weakest_gain = gain as u64;
            if room_left == 0 {
                break;
            }
        }

        let Some(slack) = total_gain.checked_sub(wanted.into()) else { return false };
        if slack < weakest_gain {
            let live = self.live.get_mut(depth);
            for &(gain, option) in &self.gains {
                let is_too_weak = u64::from(gain) + slack < weakest_gain;
                live[option.index() / 64] &= !(u64::from(is_too_weak) << (option.index() % 64));
            }
        }
        true
    }

    /// Takes the next option of the deepest open node out of that node's live set, so that no later child has it.
    #[inline(always)]
    fn pass_option(&mut self) -> Option<OptionId> {
        let depth = self.open_nodes.len() - 1;
        let words = self.live.get_mut(depth).iter_mut().zip(self.open_nodes[depth].options);
        for (word, (live, options)) in words.enumerate() {
            if *live & options != 0 {
                let bit = (*live & options).trailing_zeros() as usize;
                *live &= !(1 << bit);
                return Some(OptionId::new(64 * word + bit));
            }
        }
        None
    }

    /// Makes the sets of a child, which chooses an option or none.
    #[inline(always)]
    fn descend(&mut self, option: Option<OptionId>) {
        let depth = self.depth();
        self.live.copy_to_next(depth - 1);
        self.needy.copy_to_next(depth - 1);
        if let Some(option) = option {
            self.take(option, depth);
        }
    }

    #[inline(always)]
    fn take(&mut self, option: OptionId, depth: usize) {
        let tables = self.tables;
        let live = self.live.get_mut(depth);
        let needy = self.needy.get_mut(depth);
        self.chosen.push(option);
        bits::remove_all(needy, tables.satisfied_by(option));
        for &set in &tables.conflicts[option] {
            bits::remove_all(live, tables.set(set));
        }
        for &item in &tables.counted[option] {
            self.used[item] += 1;
            if self.used[item] == tables.cover.bounds[item].least {
                bits::remove(needy, item.index());
            }
            if self.used[item] == tables.cover.bounds[item].most {
                bits::remove_all(live, tables.options_of(item));
            }
        }
    }
}

impl Tree for Search<'_> {
    #[inline]
    fn open(&mut self) -> Node {
        self.isa.run(
            #[inline(always)]
            || {
                if let Some(counter) = self.tables.shape.counter
                    && !self.can_satisfy_all(counter)
                {
                    return Node::Dead;
                }
                let packed: usize = self.tables.shape.packings.iter().map(Vec::len).sum();
                let needy = bits::size(self.needy.get(self.depth())) as usize;
                self.effort += effort(needy + packed, self.tables.usable.len());
                match self.choose_branching() {
                    Ok(Branching { options, children }) => {
                        let chosen_above = self.chosen.len();
                        self.open_nodes.push(OpenNode {
                            options,
                            children_passed: 0,
                            chosen_above,
                        });
                        Node::Branch(children)
                    }
                    Err(leaf) => leaf,
                }
            },
        )
    }

    #[inline]
    fn enter(&mut self, child: u32) {
        self.isa.run(
            #[inline(always)]
            || {
                let parent = self.open_nodes.last_mut().expect("a node is open");
                let skipped = mem::replace(&mut parent.children_passed, child + 1)..child;
                for _ in skipped {
                    self.pass_option();
                }
                let option = self.pass_option();
                self.descend(option);
            },
        );
    }

    #[inline]
    fn leave(&mut self) {
        let above = self.open_nodes.last().expect("a node is open").chosen_above;
        while self.chosen.len() > above
            && let Some(option) = self.chosen.pop()
        {
            self.tables.counted[option].iter().for_each(|&item| self.used[item] -= 1);
        }
    }

    #[inline]
    fn close(&mut self) {
        self.open_nodes.pop();
        if self.open_nodes.is_empty() {
            // Children were struck out of the root's set. Other nodes get theirs anew on entering.
            self.live.get_mut(0).copy_from_slice(&self.tables.usable);
        }
    }

    fn solution(&self) -> Solution {
        self.matrix.solution(&self.chosen)
    }

    fn last_moves(&self, visit: &mut dyn FnMut(usize)) {
        let above = self.open_nodes.last().map_or(0, |node| node.chosen_above);
        self.chosen[above..].iter().for_each(|option| visit(option.index()));
    }

    fn choices_of(&self, option: usize) -> Solution {
        self.matrix.solution(&[OptionId::new(option)])
    }

    #[inline]
    fn shortcut(
        &mut self,
        worker: &mut Worker,
        profile: &mut Profile,
        depth: usize,
    ) -> Option<Flow> {
        if let Some(filling) = self.filling {
            let report = Report { worker, matrix: self.matrix, profile, depth };
            return filling.count(self.live.get(self.depth()), &self.chosen, report);
        }
        let Some(kernel) = &mut self.kernel else {
            return self.count_in_bulk(worker).then_some(Ok(()));
        };
        let live = self.live.get(self.open_nodes.len());
        let needy = self.needy.get(self.open_nodes.len());
        let report = Report { worker, matrix: self.matrix, profile, depth };
        kernel.search(live, needy, &self.chosen, report)
    }

    #[inline]
    fn count_in_bulk(&mut self, worker: &mut Worker) -> bool {
        match self.tables.shape.counter {
            Some(counter) if !worker.lists() => self.isa.run(
                #[inline(always)]
                || self.count_by_formula(counter, worker),
            ),
            _ => false,
        }
    }

    /// The options that the counter needs are taken to fall evenly on the live ones.
    fn skipping_fraction(&self, children: u32) -> Option<f64> {
        let need = self.need(self.tables.shape.counter?);
        let depth = self.open_nodes.len() - 1;
        let live = self.live.get(depth);
        let options = bits::common(self.open_nodes[depth].options, live);
        let chance_to_miss = 1.0 - f64::from(options) / f64::from(bits::size(live));
        (children > options && need > 0).then(|| chance_to_miss.powf(need.into()))
    }

    fn seconds_per_node(&self) -> f64 {
        let Tables { cover, usable, conflicts, .. } = self.tables;
        let passes = 3 + conflicts.entries().len() / cover.option_count().max(1);
        let seconds_per_pass = SECONDS_PER_ITEM + SECONDS_PER_WORD * usable.len() as f64;
        2.0 * SECONDS_PER_NODE + passes as f64 * seconds_per_pass
    }

    fn effort(&self) -> u64 {
        self.effort
    }
}

/// The [effort](Tree::effort) of some `passes` over sets of some `words` each.
pub(super) fn effort(passes: usize, words: usize) -> u64 {
    const WORDS_PER_ITEM: usize = (SECONDS_PER_ITEM / SECONDS_PER_WORD) as usize;
    (passes * (WORDS_PER_ITEM + words) / WORDS_PER_ITEM) as u64
}
