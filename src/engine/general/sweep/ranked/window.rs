//! The levels of a diagram that some steps work on, with their paths spelled out.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Line, WindowMove,
    diagram::{Child, Diagram, NodeId},
    levels::Facts,
};
use crate::base::index::UnionFind;
use crate::engine::{
    general::sweep::decisions::FactId,
    tuning::{LANES, WORDS_IN_CACHE},
};

/// The bits of a key that a pass of several steps may take, which leaves some for the levels that are added below.
const MOST_CHOSEN_BITS: u32 = 48;
/// A key leaves its top bit clear, so that it can be shifted by its whole length.
const MOST_BITS: u32 = 63;
const MOST_ROWS: usize = 1 << 17;
/// The guards of a window of several steps may multiply the rows that it has room for by this factor.
const GUARDED_ROWS_PER_ROW: usize = 16;
const MOST_STEPS: usize = 32;

/// How large a window of several steps may be.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// In all, which is what the planning costs.
    pub rows: u64,
    /// From one node, which is what the kernel has in its cache.
    rows_per_node: u64,
    steps: usize,
}

impl Room {
    /// The room for about this many `rows`, if a state has `stride` words, and for this many `steps` at most.
    pub fn new(rows: f64, stride: f64, steps: usize, least_rows: u64) -> Self {
        let rows = (rows as u64).clamp(least_rows, MOST_ROWS as u64 / 16);
        let in_cache = (WORDS_IN_CACHE as f64 / stride.max(LANES as f64)) as u64;
        Self { rows, rows_per_node: in_cache.clamp(least_rows, rows), steps: steps.min(MOST_STEPS) }
    }
}

/// A path through the window.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub top: NodeId,
    /// The values on the way, and then zeros. Rows that start at one node are ranked as their keys are ordered.
    pub key: u64,
    pub bottom: Bottom,
    /// The steps lead rows of different classes to different states.
    class: u32,
}

/// Where a row ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bottom {
    pub level: usize,
    pub node: NodeId,
}

/// The place of a fact in a key.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub fact: FactId,
    pub shift: u32,
    pub bits: u32,
}

/// Some levels, and the facts that enter between them.
#[derive(Clone, Default, PartialEq, Eq)]
struct Span {
    levels: Option<Range<usize>>,
    entering: Vec<FactId>,
}

/// A top, a class, and the values of the spectators.
type GroupName = (NodeId, u32, u64);

pub(super) struct Window {
    /// The steps that mention no other facts.
    pub steps: Range<usize>,
    pub levels: Range<usize>,
    /// The last few of those levels are *guards*, which only some rows go through.
    pub guards: usize,
    /// Whether the guards left no room for all the steps that were tried.
    pub is_cut: bool,
    /// From the top down. The facts that have yet to enter have one too.
    pub slots: Vec<Slot>,
    /// The bits of the facts that the steps mention. The others are *spectators*.
    pub mentioned: u64,
    /// In the order of their ranks. Those of one [group](Self::group_of) have the same bottom.
    pub rows: Vec<Row>,
}

impl Window {
    /// The window for as many steps from `start` on as there is `room` for, and one at least. `reached` has the paths
    /// from the root to each node. `None` if even that window is too large.
    pub fn open(
        line: &Line,
        facts: &Facts,
        (diagram, reached): (&Diagram, &[Vec<u64>]),
        start: usize,
        room: Room,
    ) -> Option<Self> {
        let mut span = Span::default().with(start, line, facts, diagram);
        let mut end = start + 1;
        while end < line.mentions.len().min(start + room.steps) {
            let wider = span.with(end, line, facts, diagram);
            if wider != span && !wider.fits(room, line, diagram, reached) {
                break;
            }
            span = wider;
            end += 1;
        }

        // The guards can take any number of rows, so a window that has no room for them tries again with fewer steps.
        let mut is_cut = false;
        loop {
            if let Some(window) = Self::of_steps(line, facts, (diagram, reached), start..end, room)
            {
                return Some(Self { is_cut, ..window });
            }
            end = (end > start + 1).then_some(start + (end - start) / 2)?;
            is_cut = true;
        }
    }

    fn of_steps(
        line: &Line,
        facts: &Facts,
        (diagram, reached): (&Diagram, &[Vec<u64>]),
        steps: Range<usize>,
        room: Room,
    ) -> Option<Self> {
        let span =
            steps.clone().fold(Span::default(), |span, step| span.with(step, line, facts, diagram));
        let levels = span.levels.unwrap_or(0..0);
        let tops = reached[levels.start].iter().positions(|&paths| paths > 0).map(NodeId::new);
        let row =
            |top| Row { top, key: 0, bottom: Bottom { level: levels.start, node: top }, class: 0 };
        let mut window = Self {
            steps: steps.clone(),
            levels: levels.start..levels.start,
            guards: 0,
            is_cut: false,
            slots: Vec::new(),
            mentioned: 0,
            rows: tops.map(row).collect(),
        };

        let old = diagram.levels[levels].iter().map(|level| (level.fact, true));
        let new = span.entering.iter().map(|&fact| (fact, false));
        for (fact, has_level) in old.chain(new).sorted_by_key(|&(fact, _)| facts.heights[fact]) {
            let is_mentioned = steps.clone().any(|step| line.mentions.get(step).contains(&fact));
            window.add_slot(fact, line.bits[fact], is_mentioned)?;
            if has_level {
                window.descend(diagram, |_| true)?;
            }
        }
        window.find_classes(line, room);

        // The facts just below depend on those in the window. Once they are spectators too, nothing further down does.
        let most_rows =
            if steps.len() > 1 { GUARDED_ROWS_PER_ROW * room.rows as usize } else { MOST_ROWS };
        while let Some(mixed) = window.mixed_groups() {
            let fact = diagram.levels[window.levels.end].fact;
            let is_mixed =
                window.rows.iter().map(|row| mixed.contains(&window.group_of(row))).collect_vec();
            window.add_slot(fact, line.bits[fact], false)?;
            window.descend(diagram, |position| is_mixed[position])?;
            window.guards += 1;
            if window.rows.len() > most_rows {
                return None;
            }
        }
        Some(window)
    }

    /// Follows the steps from every row, and puts the rows that meet in one class. A law of conservation keeps many
    /// apart, as that of the two colours does for dominoes. It drops the steps that would leave too many states.
    fn find_classes(&mut self, line: &Line, room: Room) {
        let keys = self
            .rows
            .iter()
            .map(|row| row.key & self.mentioned)
            .sorted_unstable()
            .dedup()
            .collect_vec();
        let mut classes = UnionFind::new(keys.len());
        let mut states = keys.iter().copied().zip(0..).collect_vec();
        for step in self.steps.clone() {
            let moves = (line.moves)(step, &|fact| self.shift_of(fact));
            let mut next = Vec::with_capacity(2 * states.len());
            for WindowMove { apply, .. } in &moves {
                next.extend(states.iter().filter_map(|&(key, class)| Some((apply(key)?, class))));
            }
            next.sort_by_key(|&(key, _)| key);
            next.dedup_by(|(key, class), (first_key, first_class)| {
                if key == first_key {
                    classes.join(*class, *first_class);
                }
                key == first_key
            });
            states = next;
            if states.len() as u64 > 2 * room.rows_per_node.max(keys.len() as u64) {
                self.steps.end = step + 1;
                break;
            }
        }
        for row in &mut self.rows {
            let position =
                keys.binary_search(&(row.key & self.mentioned)).expect("each row's key is listed");
            row.class = classes.leader(position) as u32;
        }
    }

    /// Adds a slot at the low end of the keys.
    fn add_slot(&mut self, fact: FactId, bits: u32, is_mentioned: bool) -> Option<()> {
        self.slots.iter_mut().for_each(|slot| slot.shift += bits);
        self.slots.push(Slot { fact, shift: 0, bits });
        if self.slots[0].shift + self.slots[0].bits > MOST_BITS {
            return None;
        }
        self.rows.iter_mut().for_each(|row| row.key <<= bits);
        self.mentioned = (self.mentioned << bits) | (u64::from(is_mentioned) * ((1 << bits) - 1));
        Some(())
    }

    /// Fills the last slot from the next level, for the rows whose positions are wanted.
    fn descend(&mut self, diagram: &Diagram, is_wanted: impl Fn(usize) -> bool) -> Option<()> {
        let level = &diagram.levels[self.levels.end];
        self.levels.end += 1;
        let mut rows = Vec::with_capacity(2 * self.rows.len());
        for (position, &row) in self.rows.iter().enumerate() {
            if !is_wanted(position) {
                rows.push(row);
                continue;
            }
            rows.extend(level.children[row.bottom.node].iter().map(|&Child { value, node }| Row {
                key: row.key | u64::from(value),
                bottom: Bottom { level: self.levels.end, node },
                ..row
            }));
        }
        self.rows = rows;
        (self.rows.len() <= MOST_ROWS).then_some(())
    }

    /// The rows of a *group* are of one class, and differ only in what the steps mention. The steps mix them and no others.
    pub fn group_of(&self, row: &Row) -> GroupName {
        (row.top, row.class, row.key & !self.mentioned)
    }

    /// The groups whose rows have different bottoms, if there are any.
    fn mixed_groups(&self) -> Option<FxHashSet<GroupName>> {
        let mut bottoms = FxHashMap::default();
        let deepest = self.rows.iter().filter(|row| row.bottom.level == self.levels.end);
        let strays = deepest
            .filter(|row| *bottoms.entry(self.group_of(row)).or_insert(row.bottom) != row.bottom);
        let mixed: FxHashSet<_> = strays.map(|row| self.group_of(row)).collect();
        (!mixed.is_empty()).then_some(mixed)
    }

    pub fn shift_of(&self, fact: FactId) -> u32 {
        self.slots.iter().find(|slot| slot.fact == fact).expect("the window has the fact").shift
    }
}

impl Span {
    /// Widens the span to the facts of a further step.
    fn with(&self, step: usize, line: &Line, facts: &Facts, diagram: &Diagram) -> Self {
        let mut wider = self.clone();
        for &fact in line.mentions.get(step) {
            let found = diagram
                .levels
                .binary_search_by_key(&facts.heights[fact], |level| facts.heights[level.fact]);
            let own = found.map_or_else(|between| between..between, |level| level..level + 1);
            let others = wider.levels.unwrap_or(own.clone());
            wider.levels = Some(own.start.min(others.start)..own.end.max(others.end));
            if *facts.lifetime(fact).start() == step {
                wider.entering.push(fact);
            }
        }
        wider
    }

    fn fits(&self, room: Room, line: &Line, diagram: &Diagram, reached: &[Vec<u64>]) -> bool {
        let Some(Range { start, end }) = self.levels else { return true };
        let all_facts =
            diagram.levels[start..end].iter().map(|level| &level.fact).chain(&self.entering);
        if all_facts.map(|&fact| line.bits[fact]).sum::<u32>() > MOST_CHOSEN_BITS {
            return false;
        }
        let paths = diagram.paths_between(start, end);
        let rows = || {
            paths.iter().zip(&reached[start]).filter(|&(_, &ways)| ways > 0).map(|(&rows, _)| rows)
        };
        rows().sum::<u64>() <= room.rows && rows().all(|rows| rows <= room.rows_per_node)
    }
}
