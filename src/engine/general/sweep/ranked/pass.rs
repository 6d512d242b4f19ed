//! Plans a few steps that are made in one pass over a layer.
//!
//! A state is a *prefix* down to the window, a row through it, and a *suffix* below. The states with one prefix are a
//! *block* of the layer, and within it those with one row are a *run*. A group's program takes the runs of its old rows
//! to those of its new ones, in every block whose prefix ends at the group's top.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    Line,
    diagram::{Child, Diagram, Level, LevelBuilder, NodeId},
    levels::Facts,
    program::{Builder, Operation, Program},
    window::{Bottom, Room, Slot, Window},
};

/// A pass ends once a count may have grown by this factor, since the numbers get room for that beforehand.
const MOST_GROWTH: f64 = 65536.0;
/// It also ends once its rows are this many times those that it had room for, which happens if steps have many moves.
const MOST_NEW_ROWS_PER_ROW: usize = 8;

/// The states that have one prefix.
#[derive(Clone, Copy)]
pub(super) struct Block {
    /// Where the prefix ends.
    pub node: NodeId,
    /// Where they start in the old layer, and in the new one.
    pub old: usize,
    pub new: usize,
}

/// Where a run lies in its block.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    /// In states.
    pub offset: usize,
    /// Among the block's runs.
    pub position: usize,
}

/// Rows that differ only in what the steps mention.
pub(super) struct Group {
    bottom: Bottom,
    /// The states in each run, which is the number of suffixes.
    pub length: usize,
    /// The key of each old row, and the offset of its run.
    pub keys: Vec<u64>,
    pub offsets: Vec<usize>,
    pub program: usize,
    /// For each result of the program.
    pub new_runs: Vec<Run>,
}

/// A path from the top of the window, as far as the new diagram has not been made yet.
#[derive(Clone, Copy)]
struct NewRow {
    top: NodeId,
    key: u64,
    bottom: Bottom,
}

pub struct Pass {
    pub steps: Range<usize>,
    pub before: Diagram,
    /// The level at the top of the window.
    pub top: usize,
    /// For each node at the top of the window.
    pub(super) groups: Vec<Vec<Group>>,
    pub(super) programs: Vec<Program>,
    /// For each level down to the window and each old node there, the number of new states that it has.
    pub(super) new_sizes: Vec<Vec<u64>>,
    pub(super) states_after: u64,
    /// How many times the largest old count a new one can be, and how much heavier.
    pub(super) growth: f64,
    pub(super) heaviest: usize,
    /// What the planning took: the rows before the steps, and after them.
    pub(super) rows: usize,
    pub(super) new_rows: usize,
    /// Whether it was tried with more steps first, in vain.
    pub(super) is_cut: bool,
    /// The states before each of the steps, added up.
    pub(super) states_in_all_steps: u64,
}

impl Pass {
    /// The pass that starts at a `step`, and the diagram after it. `None` if the step's window is too large.
    pub(super) fn plan(
        line: &Line,
        facts: &Facts,
        before: Diagram,
        step: usize,
        room: Room,
    ) -> Option<(Self, Diagram)> {
        let reached = before.paths_from_root(before.levels.len());
        let window = Window::open(line, facts, (&before, &reached), step, room)?;
        let mut pass = Self {
            steps: step..step,
            top: window.levels.start,
            groups: (0..before.nodes(window.levels.start)).map(|_| Vec::new()).collect(),
            before,
            programs: Vec::new(),
            new_sizes: Vec::new(),
            states_after: 0,
            growth: 1.0,
            heaviest: 0,
            rows: window.rows.len(),
            new_rows: 0,
            is_cut: window.is_cut,
            states_in_all_steps: 0,
        };
        let mut builders = pass.form_groups(&window);
        let most_rows = MOST_NEW_ROWS_PER_ROW * pass.rows.max(room.rows as usize);
        pass.make_steps(line, &window, &mut builders, &reached[window.levels.start], most_rows);
        let rows = pass.place_new_rows(&window, &builders);
        pass.programs = builders.into_iter().map(Builder::finish).collect();

        let after = pass.diagram_of(rows, &window, facts, &reached);
        pass.states_after = after.states();
        Some((pass, after))
    }

    /// Sorts the rows into groups. Those that are alike but for their spectators share a program.
    fn form_groups(&mut self, window: &Window) -> Vec<Builder> {
        let mut position_of = FxHashMap::default();
        for of_top in window.rows.chunk_by(|a, b| a.top == b.top) {
            let mut offset = 0;
            for row in of_top {
                let groups = &mut self.groups[row.top];
                let position = *position_of.entry(window.group_of(row)).or_insert_with(|| {
                    let length = self.before.size(row.bottom.level, row.bottom.node) as usize;
                    groups.push(Group::new(row.bottom, length));
                    groups.len() - 1
                });
                groups[position].keys.push(row.key);
                groups[position].offsets.push(offset);
                offset += groups[position].length;
            }
        }

        self.groups.iter_mut().for_each(Vec::shrink_to_fit);

        let mut builders = Vec::new();
        let mut program_of = FxHashMap::default();
        for group in self.groups.iter_mut().flatten() {
            let keys = group.keys.iter().map(|key| key & window.mentioned).collect_vec();
            group.program = *program_of.entry(keys).or_insert_with_key(|keys| {
                builders.push(Builder::new(keys));
                builders.len() - 1
            });
        }
        builders
    }

    /// Takes all the programs through the window's steps, or until their counts or their rows have grown much. There are
    /// this many `prefixes` to each top.
    fn make_steps(
        &mut self,
        line: &Line,
        window: &Window,
        builders: &mut [Builder],
        prefixes: &[u64],
        most_rows: usize,
    ) {
        let mut lanes = vec![0; builders.len()];
        for (groups, prefixes) in self.groups.iter().zip(prefixes) {
            groups.iter().for_each(|group| lanes[group.program] += prefixes * group.length as u64);
        }

        for step in window.steps.clone() {
            let moves = (line.moves)(step, &|fact| window.shift_of(fact));
            for (builder, lanes) in builders.iter_mut().zip(&lanes) {
                self.states_in_all_steps += lanes * builder.states.len() as u64;
                builder.step(&moves);
                self.growth = self.growth.max(builder.growth());
                self.heaviest = builder.heaviest;
            }
            self.steps.end += 1;
            let groups = self.groups.iter().flatten();
            self.new_rows = groups.map(|group| builders[group.program].states.len()).sum();
            if self.growth > MOST_GROWTH || self.new_rows > most_rows {
                break;
            }
        }
    }

    /// Ranks the new rows, and returns them in that order.
    fn place_new_rows(&mut self, window: &Window, builders: &[Builder]) -> Vec<NewRow> {
        let mut rows = Vec::new();
        for (top, groups) in (0..).map(NodeId::new).zip(&mut self.groups) {
            let mut of_top = Vec::new();
            for (position, group) in groups.iter().enumerate() {
                let spectators = group.keys[0] & !window.mentioned;
                let states = &builders[group.program].states;
                of_top.extend(states.iter().map(|(key, _)| (key | spectators, position)));
            }
            of_top.sort();

            let mut offset = 0;
            for (position, (key, group)) in of_top.into_iter().enumerate() {
                let group = &mut groups[group];
                group.new_runs.push(Run { offset, position });
                offset += group.length;
                rows.push(NewRow { top, key, bottom: group.bottom });
            }
        }
        rows
    }

    /// The diagram that has these `rows` in place of the window's. It is made from the bottom up.
    fn diagram_of(
        &mut self,
        mut rows: Vec<NewRow>,
        window: &Window,
        facts: &Facts,
        reached: &[Vec<u64>],
    ) -> Diagram {
        let mut levels: VecDeque<Arc<Level>> =
            self.before.levels[window.levels.end..].iter().cloned().collect();
        let mut children = Vec::new();
        let is_on_frontier = |slot: &&Slot| {
            let lifetime = facts.lifetime(slot.fact);
            *lifetime.start() < self.steps.end && self.steps.end <= *lifetime.end()
        };
        for (from_bottom, &Slot { fact, shift, bits }) in
            window.slots.iter().rev().filter(is_on_frontier).enumerate()
        {
            // A guard keeps its old nodes, for the rows that end above it.
            let guard = (from_bottom < window.guards).then(|| window.levels.end - 1 - from_bottom);
            let mut level = LevelBuilder::new(fact, levels.front());
            if let Some(guard) = guard {
                self.before.levels[guard]
                    .children
                    .iter()
                    .for_each(|children| _ = level.node(children));
            }

            let above = |row: &NewRow| (row.top, row.key >> (shift + bits));
            let value = |row: &NewRow| (row.key >> shift & ((1 << bits) - 1)) as u32;
            let parent = |siblings: &[NewRow]| {
                let first = siblings[0];
                if guard.is_some_and(|guard| first.bottom.level <= guard) {
                    return first;
                }
                children.clear();
                children.extend(
                    siblings.iter().map(|row| Child { value: value(row), node: row.bottom.node }),
                );
                NewRow { bottom: Bottom { node: level.node(&children), ..first.bottom }, ..first }
            };
            rows = rows.chunk_by(|a, b| above(a) == above(b)).map(parent).collect();
            levels.push_front(level.finish());
        }

        // For each old node of the level that has been come to, the new one, unless it has no states left.
        let mut successors = vec![None; self.groups.len()];
        rows.iter().for_each(|row| successors[row.top] = Some(row.bottom.node));
        for level in (0..=self.top).rev() {
            if level < self.top {
                let old = &self.before.levels[level];
                let mut new = LevelBuilder::new(old.fact, levels.front());
                let successor = |(old, &paths): (&[Child], &u64)| {
                    children.clear();
                    children.extend(old.iter().filter_map(|&child| {
                        Some(Child { node: successors[child.node]?, ..child })
                    }));
                    (paths > 0 && !children.is_empty()).then(|| new.node(&children))
                };
                successors = old.children.iter().zip(&reached[level]).map(successor).collect();
                levels.push_front(new.finish());
            }
            let size = |node: &Option<NodeId>| {
                node.map_or(0, |node| levels.front().map_or(1, |level| level.sizes[node]))
            };
            self.new_sizes.push(successors.iter().map(size).collect());
        }
        self.new_sizes.reverse();
        Diagram { levels: levels.into(), root: self.before.root.and_then(|root| successors[root]) }
    }

    /// Roughly what the pass takes to keep.
    pub(super) fn bytes(&self) -> u64 {
        // Each list has its spare room, and the allocator's own words.
        let of_list = |capacity: usize, size: usize| 24 + capacity * size;
        let of_group = |group: &Group| {
            2 * of_list(group.keys.capacity(), 8)
                + of_list(group.new_runs.capacity(), size_of::<Run>())
        };
        let of_top = |groups: &Vec<Group>| {
            of_list(groups.capacity(), size_of::<Group>())
                + groups.iter().map(of_group).sum::<usize>()
        };
        let of_program = |program: &Program| {
            size_of::<(u32, Operation)>() * program.operations.len() + 4 * program.results.len()
        };
        let of_level = |level: &Arc<Level>| 200 + 40 * level.children.len();
        let of_groups = self.groups.iter().map(of_top);
        let all = of_groups.chain(self.programs.iter().map(of_program));
        all.chain(self.before.levels.iter().map(of_level)).sum::<usize>() as u64
    }
}

impl Group {
    fn new(bottom: Bottom, length: usize) -> Self {
        Self {
            bottom,
            length,
            keys: Vec::new(),
            offsets: Vec::new(),
            program: 0,
            new_runs: Vec::new(),
        }
    }
}
