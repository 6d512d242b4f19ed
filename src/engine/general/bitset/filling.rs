//! The inner loop for a small tiling: it always fills the first empty square, going along the board's short side.
//!
//! That visits more nodes than choosing the square with the fewest options, but each is far cheaper. The state is one
//! number, with a bit for each item that is used. For each square and each byte of that number, a table has the options
//! that start on the square and avoid the byte's items. So a few lookups give all that fit, and none is tried in vain.
//!
//! The [areas](super::areas) are looked at only for each option alone and before the loop starts. Within it they cost
//! more than they save.

use std::mem;

use itertools::Itertools;

use super::{
    areas::{Areas, Items},
    kernel::Report,
    tables::Tables,
};
use crate::{
    base::budget::Flow,
    encode::Matrix,
    engine::{
        search::{
            bits::{self, Ones},
            meter::Work,
        },
        tuning::SECONDS_PER_NODE,
    },
    model::{Planar, Position},
    problem::cover::{Entry, OptionId},
};

/// With more empty squares than these, choosing the square with the fewest options is worth its cost. On a board with a
/// short side of at most `NARROW`, a bad tile soon shows itself anyway.
const MOST_EMPTY: u32 = 40;
const MOST_EMPTY_IF_NARROW: u32 = 64;
const NARROW: usize = 6;
/// Work is reported in batches of this size.
const NODES_PER_REPORT: u64 = 1 << 13;

/// Up to 64 of the options that start on one square.
struct Block {
    options: Vec<(Items, OptionId)>,
    /// For each byte of the items that any of them has: its position, and for each value the options that avoid it.
    lookups: Vec<(usize, [u64; 256])>,
}

impl Block {
    fn new(options: &[(Items, OptionId)]) -> Self {
        let lookup = |byte: usize| {
            let having = |bit: usize| -> u64 {
                let has_it = |(items, _): &(Items, OptionId)| items >> (8 * byte + bit) & 1 == 1;
                options.iter().positions(has_it).map(|at| 1 << at).sum()
            };
            let having: [u64; 8] = std::array::from_fn(having);
            let mut avoiding = [!0; 256];
            for value in 1..256usize {
                avoiding[value] =
                    avoiding[value & (value - 1)] & !having[value.trailing_zeros() as usize];
            }
            (having != [0; 8]).then_some((byte, avoiding))
        };
        Self {
            options: options.to_vec(),
            lookups: (0..size_of::<Items>()).filter_map(lookup).collect(),
        }
    }
}

/// What all threads share.
pub(super) struct Filling {
    /// The items of each option.
    items: Vec<Items>,
    /// The items that must be used, and those that are squares.
    needed: Items,
    squares: Items,
    /// The blocks of each square, which are numbered one square after another.
    blocks: Vec<Block>,
    first_blocks: Vec<usize>,
    areas: Areas,
    /// The loop takes over once this few squares are empty.
    most_empty: u32,
}

/// Where each item lies, if all its options have one square in common. That is only a hint: any order fills rightly.
fn positions_of_items(
    tables: &Tables,
    matrix: &Matrix,
    planar: &dyn Planar,
) -> Vec<Option<Position>> {
    let mut common: Vec<Option<Vec<Position>>> = vec![None; tables.set_count];
    let mut squares = Vec::new();
    for (option, entries) in tables.cover.usable_options() {
        squares.clear();
        matrix.choices_of(option).for_each(|choice| planar.add_squares(choice, &mut squares));
        for entry in entries {
            let own = common[entry.item].get_or_insert_with(|| squares.clone());
            own.retain(|square| squares.contains(square));
        }
    }
    let is_primary = |item: usize| item < tables.cover.bounds.len();
    let mut taken = Vec::new();
    let position = |(item, squares): (usize, Option<Vec<Position>>)| {
        let position =
            squares?.into_iter().find(|square| is_primary(item) && !taken.contains(square))?;
        taken.push(position);
        Some(position)
    };
    common.into_iter().enumerate().map(position).collect()
}

impl Filling {
    /// `None` unless the matrix has few items, which are used at most once, and each option has several squares.
    pub fn new(tables: &Tables, matrix: &Matrix, planar: &dyn Planar) -> Option<Self> {
        let cover = tables.cover;
        let has_no_colours = tables.set_count == cover.item_count();
        if !tables.is_exact || !has_no_colours || cover.item_count() > Items::BITS as usize {
            return None;
        }
        let positions = positions_of_items(tables, matrix, planar);
        let lines =
            |axis: fn(&Position) -> i64| positions.iter().flatten().map(axis).unique().count();
        let rows = lines(|&(row, _)| row);
        let columns = lines(|&(_, column)| column);
        let is_wide = rows < columns;
        let most_empty =
            if rows.min(columns) <= NARROW { MOST_EMPTY_IF_NARROW } else { MOST_EMPTY };
        let key = |&item: &usize| {
            let along = positions[item]
                .map(|(row, column)| if is_wide { (column, row) } else { (row, column) });
            (along.is_none(), along)
        };
        let order = (0..positions.len()).sorted_by_key(key).collect_vec();
        let mut bits: Vec<Items> = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &item)| bits[item] = 1 << place);

        let positions = order.iter().map_while(|&item| positions[item]).collect_vec();
        let squares = order[..positions.len()].iter().map(|&item| bits[item]).sum();
        let items_of = |entries: &[Entry]| entries.iter().map(|entry| bits[entry.item]).sum();
        let items: Vec<Items> = cover.options.iter().map(items_of).collect();
        let areas = Areas::new(&positions, items.iter().map(|items| items & squares))?;

        let needed = bits[..cover.bounds.len()].iter().sum();
        let mut filling = Self {
            items,
            needed,
            squares,
            blocks: Vec::new(),
            first_blocks: vec![0],
            areas,
            most_empty,
        };
        let options = filling.items.iter().copied().zip(cover.option_ids());
        let hopeful = options.filter(|(items, _)| filling.areas.may_fill(squares & !items));
        let by_first_square =
            hopeful.into_group_map_by(|(items, _)| items.trailing_zeros() as usize);
        for square in 0..positions.len() {
            let own = by_first_square.get(&square).map_or(&[][..], Vec::as_slice);
            filling.blocks.extend(own.chunks(64).map(Block::new));
            filling.first_blocks.push(filling.blocks.len());
        }
        Some(filling)
    }

    /// Counts the ways to go on from some `chosen` options with `live` ones. `None` if too many squares are empty.
    pub fn count(&self, live: &[u64], chosen: &[OptionId], report: Report) -> Option<Flow> {
        let used = chosen.iter().fold(0, |used, &option| used | self.items[option]);
        let empty = self.squares & !used;
        if !self.areas.may_fill(empty) {
            return Some(Ok(()));
        }
        if empty.count_ones() > self.most_empty {
            return None;
        }
        let live_in = |block: &Block| -> u64 {
            let is_live = |(_, option): &(Items, OptionId)| bits::contains(live, option.index());
            block.options.iter().positions(is_live).map(|at| 1 << at).sum()
        };
        let live = self.blocks.iter().map(live_in).collect();
        let mut descent = Descent { filling: self, live, report, nodes: [0; _], unreported: 0 };
        let ending = descent.fill(used, 0).and_then(|count| {
            descent.report.worker.count(count);
            descent.report_work()
        });
        let Descent { report, nodes, .. } = descent;
        for (depth, &nodes) in nodes.iter().take_while(|&&nodes| nodes > 0).enumerate() {
            report.profile.add(report.depth + depth + 1, nodes);
        }
        Some(ending)
    }
}

/// One call of the inner loop.
struct Descent<'a, 'r, 'w> {
    filling: &'a Filling,
    /// For each block, the options that may be chosen.
    live: Vec<u64>,
    report: Report<'r, 'w>,
    /// The nodes at each depth. A tile has two squares or more.
    nodes: [u64; Items::BITS as usize / 2],
    unreported: u64,
}

impl Descent<'_, '_, '_> {
    fn report_work(&mut self) -> Flow {
        let seconds = SECONDS_PER_NODE / 3.0 * mem::take(&mut self.unreported) as f64;
        self.report.worker.signal.check()?;
        self.report.worker.spend(Work { seconds, finished: Work::NEXT_TO_NOTHING })
    }

    /// The solutions that have the `used` items already. Each is a node, so their number cannot overflow in a run that ends.
    /// Most nodes have no child, and take no call.
    #[inline(always)]
    fn fill(&mut self, used: Items, depth: usize) -> Flow<u64> {
        let filling = self.filling;
        let empty = filling.squares & !used;
        if empty == 0 {
            return Ok((filling.needed & !used == 0).into());
        }
        let square = empty.trailing_zeros() as usize;
        let bytes = used.to_le_bytes();
        let mut count = 0;
        for at in filling.first_blocks[square]..filling.first_blocks[square + 1] {
            let block = &filling.blocks[at];
            let avoiding = |fitting: u64, (byte, table): &(usize, [u64; 256])| {
                fitting & table[usize::from(bytes[byte % bytes.len()])]
            };
            let fitting = block.lookups.iter().fold(self.live[at], avoiding);
            if fitting != 0 {
                count += self.try_each(block, fitting, used, depth)?;
            }
        }
        Ok(count)
    }

    /// The solutions that go on with one of the `fitting` options of a block.
    #[inline(never)]
    fn try_each(&mut self, block: &Block, fitting: u64, used: Items, depth: usize) -> Flow<u64> {
        if self.unreported > NODES_PER_REPORT {
            self.report_work()?;
        }
        let mut count = 0;
        let mut children = 0;
        for bit in Ones(fitting) {
            let (items, option) = block.options[bit];
            let below = self.fill(used | items, depth + 1)?;
            children += 1;
            if below > 0 {
                count += below;
                self.report.worker.credit(option.index(), below);
            }
        }
        self.nodes[depth] += children;
        self.unreported += children;
        Ok(count)
    }
}
