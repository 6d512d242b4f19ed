//! The inner loop, for a matrix with few items that are each covered exactly once.
//!
//! Once few options are live, every set is repacked into a table that has only those. The width of
//! a table's sets is a constant, so the compiler unrolls each loop over them, and the search moves
//! to a narrower table whenever the live options fit in one.

use std::{array, mem};

use super::tables::{SetId, Tables};
use crate::{
    base::budget::Flow,
    encode::Matrix,
    engine::{
        search::{
            bits::{self, Ones, low_bits},
            cpu::{AnyIsa, Isa, Level, with_isa},
            meter::Work,
            tickets::Worker,
            tree::Profile,
        },
        tuning::SECONDS_PER_KERNEL_WORD,
    },
    problem::cover::{ItemId, OptionId},
};

const MOST_WORDS: usize = 8;
const MOST_PRIMARY_ITEMS: usize = 128;
/// A set's number fits in a byte, so no lookup needs a bounds check.
const MOST_SETS: usize = 256;

/// What a node costs besides its looks at sets, in looks at one word.
const WORDS_PER_NODE: u32 = 16;
/// Work is reported in batches of this size.
const WORDS_PER_REPORT: u64 = 1 << 16;

/// A set of primary items.
type Items = [u64; MOST_PRIMARY_ITEMS / 64];

/// Where the kernel's findings go.
pub(super) struct Report<'a, 'w> {
    pub worker: &'a mut Worker<'w>,
    pub matrix: &'a Matrix<'a>,
    pub profile: &'a mut Profile,
    /// The depth at which the kernel takes over.
    pub depth: usize,
}

/// What choosing an option does.
struct Effect {
    covers: Items,
    /// The sets of options that it rules out.
    conflicts: Box<[u8]>,
}

impl Effect {
    /// The options that are still live afterwards.
    #[inline(always)]
    fn apply<const W: usize>(&self, sets: &[[u64; W]; MOST_SETS], mut live: [u64; W]) -> [u64; W] {
        for &set in &self.conflicts {
            bits::remove_all(&mut live, &sets[usize::from(set)]);
        }
        live
    }
}

/// The matrix's sets, cut down to some options that are numbered afresh.
#[derive(Default)]
struct Table {
    sets: Vec<u64>,
    /// What each option is in the matrix.
    ids: Vec<OptionId>,
}

/// A table whose sets have `W` words.
struct View<'a, const W: usize> {
    sets: &'a [[u64; W]; MOST_SETS],
    ids: &'a [OptionId],
    /// Only in a table of one word: for each option, those that can go with it.
    compatible: [u64; 64],
}

/// The kernel's memory, which is kept from one subproblem to the next.
pub(super) struct Kernel<'a> {
    isa: AnyIsa,
    tables: &'a Tables<'a>,
    effects: Vec<Effect>,
    /// The least width of the first table.
    least_words: usize,
    spare_tables: Vec<Table>,
}

fn items(words: &[u64]) -> Items {
    array::from_fn(|word| words.get(word).copied().unwrap_or(0))
}

/// The needy item with the fewest live options, the first among equals.
#[derive(Clone, Copy)]
struct BestItem {
    /// The number of options above the item's byte, so that one comparison finds the minimum.
    packed: u32,
}

impl BestItem {
    /// If a needy item has no live option, that item is the error.
    #[inline(always)]
    fn of(needy: Items, live_options: impl Fn(u8) -> u32) -> Result<Self, u8> {
        let mut best = u32::MAX;
        for (word, needy) in needy.into_iter().enumerate() {
            for bit in Ones(needy) {
                let item = (64 * word + bit) as u8;
                let options = live_options(item);
                if options == 0 {
                    return Err(item);
                }
                best = best.min(options << 8 | u32::from(item));
            }
        }
        Ok(Self { packed: best })
    }

    #[inline(always)]
    fn options(self) -> u32 {
        self.packed >> 8
    }

    #[inline(always)]
    fn item(self) -> usize {
        (self.packed & 255) as usize
    }
}

/// A node that has children.
#[derive(Clone, Copy)]
struct Branch {
    needy: Items,
    best: BestItem,
    /// Counted from where the kernel took over.
    depth: u32,
}

impl<'a> Kernel<'a> {
    /// `None` if the matrix does not suit the kernel.
    pub fn new(isa: AnyIsa, tables: &'a Tables<'a>, least_words: usize) -> Option<Self> {
        let is_small =
            tables.set_count <= MOST_SETS && tables.cover.bounds.len() <= MOST_PRIMARY_ITEMS;
        if !tables.is_exact || !is_small {
            return None;
        }
        let effect = |option: OptionId| Effect {
            covers: items(tables.satisfied_by(option)),
            conflicts: tables.conflicts[option].iter().map(|set| set.index() as u8).collect(),
        };
        let effects = (0..tables.cover.option_count()).map(OptionId::new).map(effect).collect();
        Some(Self { isa, tables, effects, least_words, spare_tables: Vec::new() })
    }

    /// Searches for the ways to cover the `needy` items with `live` options. `None` if the options are too many, or if
    /// the node does not branch and so is not worth a table.
    #[inline]
    pub fn search(
        &mut self,
        live: &[u64],
        needy: &[u64],
        chosen: &[OptionId],
        report: Report,
    ) -> Option<Flow> {
        with_isa!(self.isa, |isa| self.search_with(isa, live, needy, chosen, report))
    }

    #[inline(never)]
    fn search_with(
        &mut self,
        isa: Isa<impl Level>,
        live: &[u64],
        needy: &[u64],
        chosen: &[OptionId],
        report: Report,
    ) -> Option<Flow> {
        isa.run(
            #[inline(always)]
            || {
                let tables = self.tables;
                let needy = items(needy);
                let words = bits::size(live).div_ceil(64) as usize;
                if words > MOST_WORDS || needy == Items::default() {
                    return None;
                }
                let live_options =
                    |item: u8| bits::common(tables.options_of(ItemId::new(item.into())), live);
                let Ok(best) = BestItem::of(needy, live_options) else { return Some(Ok(())) };
                if best.options() == 1 {
                    return None;
                }

                let node = Branch { needy, best, depth: 0 };
                let mut descent = Descent {
                    keeps_path: report.worker.lists() || report.worker.sums.is_some(),
                    isa,
                    tables,
                    effects: &self.effects,
                    spare_tables: &mut self.spare_tables,
                    report,
                    path: chosen.to_vec(),
                    solutions_before: Vec::new(),
                    nodes: [0; MOST_PRIMARY_ITEMS],
                    solutions: 0,
                    last_dead: 0,
                    unreported: 0,
                };
                let set = |set| tables.set(SetId::new(set));
                let ending = match words.max(self.least_words) {
                    1 => descent.narrow::<1>(set, OptionId::new, live, node),
                    2 => descent.narrow::<2>(set, OptionId::new, live, node),
                    3 | 4 => descent.narrow::<4>(set, OptionId::new, live, node),
                    _ => descent.narrow::<MOST_WORDS>(set, OptionId::new, live, node),
                };
                let ending = ending.and_then(|()| descent.report_work());
                descent.finish();
                Some(ending)
            },
        )
    }
}

/// One call of the kernel.
struct Descent<'a, 'w, S: Level> {
    isa: Isa<S>,
    tables: &'a Tables<'a>,
    effects: &'a [Effect],
    spare_tables: &'a mut Vec<Table>,
    report: Report<'a, 'w>,
    /// Whether the solutions are listed, or credited to their options.
    keeps_path: bool,
    /// The options chosen, if that is so.
    path: Vec<OptionId>,
    /// The solutions so far when each of those was chosen here.
    solutions_before: Vec<u64>,
    /// The children made at each depth.
    nodes: [u64; MOST_PRIMARY_ITEMS],
    /// Each one is a node, so this cannot overflow in any run that ends.
    solutions: u64,
    /// The item that last ran out of options.
    last_dead: u8,
    /// The work since the last report, in looks at one word of an item's set.
    unreported: u64,
}

impl<S: Level> Descent<'_, '_, S> {
    fn report_work(&mut self) -> Flow {
        let seconds = SECONDS_PER_KERNEL_WORD * mem::take(&mut self.unreported) as f64;
        self.report.worker.signal.check()?;
        self.report.worker.spend(Work { seconds, finished: Work::NEXT_TO_NOTHING })
    }

    fn push(&mut self, option: OptionId) {
        self.path.push(option);
        self.solutions_before.push(self.solutions);
    }

    fn pop(&mut self) {
        let (option, before) =
            self.path.pop().zip(self.solutions_before.pop()).expect("it was pushed");
        self.report.worker.credit(option.index(), self.solutions - before);
    }

    fn finish(self) {
        self.report.worker.count(self.solutions);
        for (depth, &nodes) in self.nodes.iter().take_while(|&&nodes| nodes > 0).enumerate() {
            self.report.profile.add(self.report.depth + depth + 1, nodes);
        }
    }

    /// Goes on in a table of `W` words that has only the `live` options of a wider one. `wide_set` and `wide_id` give
    /// the sets and the options of the wider table.
    fn narrow<'s, const W: usize>(
        &mut self,
        wide_set: impl Fn(usize) -> &'s [u64],
        wide_id: impl Fn(usize) -> OptionId,
        live: &(impl AsRef<[u64]> + ?Sized),
        node: Branch,
    ) -> Flow {
        let isa = self.isa;
        isa.run(
            #[inline(always)]
            || {
                let live = live.as_ref();
                let mut table = self.spare_tables.pop().unwrap_or_default();
                table.sets.resize(MOST_SETS * MOST_WORDS, 0);
                let sets: &mut [[u64; W]; MOST_SETS] = table
                    .sets
                    .as_chunks_mut()
                    .0
                    .first_chunk_mut()
                    .expect("the table is wide enough");

                // No live option has a primary item that is covered already.
                for (word, needy) in node.needy.into_iter().enumerate() {
                    for set in Ones(needy).map(|bit| 64 * word + bit) {
                        sets[set] = pack(isa, wide_set(set), live);
                    }
                }
                let secondary = self.tables.cover.bounds.len()..self.tables.set_count;
                for (packed, set) in sets[secondary.clone()].iter_mut().zip(secondary) {
                    *packed = pack(isa, wide_set(set), live);
                }
                self.unreported += (2 * live.len() * self.tables.set_count) as u64;

                table.ids.clear();
                for (word, &live) in live.iter().enumerate() {
                    let mut bits = Ones(live);
                    let next = |_| wide_id(64 * word + bits.next().unwrap_or(0));
                    table.ids.extend((0..live.count_ones()).map(next));
                }

                let all =
                    array::from_fn(|word| low_bits(table.ids.len().saturating_sub(64 * word)));
                let mut view = View { sets, ids: &table.ids, compatible: [0; 64] };
                if W == 1 {
                    for (compatible, option) in view.compatible.iter_mut().zip(view.ids) {
                        *compatible = self.effects[option.index()].apply(view.sets, all)[0];
                    }
                }
                self.branch(&view, &all, node)?;
                self.spare_tables.push(table);
                Ok(())
            },
        )
    }

    /// Tries each live option of the best item.
    fn branch<const W: usize>(&mut self, view: &View<W>, live: &[u64; W], node: Branch) -> Flow {
        self.isa.run(
            #[inline(always)]
            || {
                let children = node.best.options();
                // The remainder changes no depth, but spares a bounds check.
                self.nodes[node.depth as usize % MOST_PRIMARY_ITEMS] += u64::from(children);
                let words_per_child = WORDS_PER_NODE + bits::size(&node.needy) * W as u32;
                self.unreported += u64::from(children * words_per_child);
                if self.unreported > WORDS_PER_REPORT {
                    self.report_work()?;
                }

                for word in 0..W {
                    for bit in Ones(view.sets[node.best.item()][word] & live[word]) {
                        let option = view.ids[64 * word + bit];
                        let effect = &self.effects[option.index()];
                        let live = if W == 1 {
                            live.map(|live| live & view.compatible[bit])
                        } else {
                            effect.apply(view.sets, *live)
                        };
                        if self.keeps_path {
                            self.push(option);
                        }
                        let needy = array::from_fn(|word| node.needy[word] & !effect.covers[word]);
                        self.visit(view, &live, needy, node.depth + 1)?;
                        if self.keeps_path {
                            self.pop();
                        }
                    }
                }
                Ok(())
            },
        )
    }

    /// Searches a node that may be a solution or a dead end.
    #[inline(always)]
    fn visit<const W: usize>(
        &mut self,
        view: &View<W>,
        live: &[u64; W],
        needy: Items,
        depth: u32,
    ) -> Flow {
        if needy == Items::default() {
            if self.keeps_path && self.report.worker.lists() {
                return self.report.worker.found(|| self.report.matrix.solution(&self.path));
            }
            self.solutions += 1;
            return Ok(());
        }

        let live_options = |item: u8| bits::common(&view.sets[usize::from(item)], live);
        // Neighbouring nodes often die of the same item, and on wide sets a look at it saves much.
        let suspect = usize::from(self.last_dead) % MOST_PRIMARY_ITEMS;
        let is_needy = needy[suspect / 64] >> (suspect % 64) & 1 == 1;
        if W > 1 && is_needy & (live_options(self.last_dead) == 0) {
            return Ok(());
        }
        let best = match BestItem::of(needy, live_options) {
            Ok(best) => best,
            Err(dead) => {
                self.last_dead = dead;
                return Ok(());
            }
        };
        // Each option of the last item completes a solution.
        if !self.keeps_path && bits::size(&needy) == 1 {
            self.nodes[depth as usize % MOST_PRIMARY_ITEMS] += u64::from(best.options());
            self.solutions += u64::from(best.options());
            return Ok(());
        }

        let node = Branch { needy, best, depth };
        // A narrower table pays only if enough of the search is still to come. With `const`, no code is generated
        // for a table that would not be narrower.
        if const { W > 1 } && best.options() > 2 {
            let set = |set: usize| &view.sets[set][..];
            let id = |option: usize| view.ids[option];
            match bits::size(live) {
                ..=64 => return self.narrow::<1>(set, id, live, node),
                ..=128 if const { W > 2 } => return self.narrow::<2>(set, id, live, node),
                ..=256 if const { W > 4 } => return self.narrow::<4>(set, id, live, node),
                _ => {}
            }
        }
        self.branch(view, live, node)
    }
}

/// The bits of `set` that are in `live`, moved together. There are at most `64 * W` of them.
#[inline(always)]
fn pack<const W: usize>(isa: Isa<impl Level>, set: &[u64], live: &[u64]) -> [u64; W] {
    // Each step also writes the word after the one that it fills.
    let mut packed = [0; MOST_WORDS + 2];
    let mut filled = 0;
    for (&set, &live) in set.iter().zip(live) {
        if W > 1 && live == 0 {
            continue;
        }
        let bits = isa.extract_bits(set, live);
        if W == 1 {
            packed[0] |= bits.wrapping_shl(filled);
        } else {
            let spread = u128::from(bits) << (filled % 64);
            packed[filled as usize / 64] |= spread as u64;
            packed[filled as usize / 64 + 1] = (spread >> 64) as u64;
        }
        filled += live.count_ones();
    }
    array::from_fn(|word| packed[word])
}
