//! Dancing Links: Algorithms X, C and M in one search (Knuth, *The Art of Computer Programming*, Volume 4B, 2022,
//! section 7.2.2.1). That is exact cover, with colours and with multiplicities.
//!
//! At each node the search picks the item with the fewest ways forward, the first among equals: the heuristic of
//! minimum remaining values. Child i chooses the item's option i and rules out the options before it. If the item needs
//! no more options, a last child chooses none of them. `links` does the dancing.
//!
//! Under [`Branching::First`] it takes the first item instead.

mod links;

use std::cell::Cell;

use self::links::{Link, Links};
use crate::{
    base::budget::{Budget, Flow},
    encode::Matrix,
    engine::{
        Branching, Cost, Method, Properties, Reach, Run, Settings, Task,
        search::{
            tree::{Glimpse, Node, Tree},
            walk,
        },
        tuning::{
            MAIN_TREE_SHARE, OTHER_TREE_SHARE, SECONDS_PER_ITEM, SECONDS_PER_MEMBER,
            SECONDS_PER_NODE, prefers_links,
        },
    },
    model::{Case, Lowering, Solution},
    problem::cover::{ItemId, OptionId, Packings},
};

/// A link of Dancing Links costs as much as this many looks at an item.
const ITEMS_PER_UPDATE: u64 = 3;

pub(crate) struct Dlx;

impl Method for Dlx {
    fn search(&self, case: Case, run: &mut Run) -> Flow {
        walk::for_each_matrix(case, run, |matrix, run| {
            let cover = &matrix.cover;
            let threads = run.budget.threads_within(
                "the linked matrix",
                cover.bytes(),
                Links::bytes(cover),
            )?;
            let shape = Packings::of(cover, run.budget)?;
            let branching = run.settings.branching;
            walk::search(run, threads, cover.option_count(), || {
                Dance::new(matrix, &shape, branching)
            })
        })
    }

    fn expected_lowering(&self, _: Case) -> Option<Lowering> {
        Some(Lowering::Matrix)
    }

    fn cost(&self, case: Case, task: Task, _: &Budget, _: &Settings) -> Option<Cost> {
        let setup = SECONDS_PER_MEMBER * case.problem.extent().members;
        let share = if prefers_links(case, task == Task::Count) {
            MAIN_TREE_SHARE
        } else {
            OTHER_TREE_SHARE
        };
        task.is_search().then_some(Cost::new(setup, share.for_tree(task == Task::Count)))
    }

    fn reach(&self, _: Task) -> Option<Reach> {
        Some(Reach { quick: 400_000, hopeless: 10u64.pow(12) })
    }

    fn properties(&self) -> Properties {
        Properties { has_tree: true, ..Properties::default() }
    }
}

/// With more primary items than this, a forced item is taken without looking for a dead one.
const MANY_ITEMS: usize = 1000;
/// The hunt for a better item ends after this many, or a deep search would take quadratic time.
const MOST_COMPARED: usize = 4096;

struct Dance<'a> {
    links: Links,
    shape: &'a Packings,
    matrix: &'a Matrix<'a>,
    branching: Branching,
    /// An item with this few ways forward ends the hunt for a better one.
    few_enough_children: i32,
    levels: Vec<Level>,
    /// The options that open nodes have ruled out one by one.
    ruled_out: Vec<Link>,
    /// The updates that went into skipping other threads' children, which are not effort.
    skipped_updates: u64,
    /// How many items have been looked at, to choose among them.
    compared: Cell<u64>,
}

/// An open node.
struct Level {
    item: ItemId,
    /// Whether the item had room for just one option, and so was covered on opening.
    is_covered: bool,
    /// The option of the last child entered. The item's own header stands for "none".
    cursor: Link,
    /// How many children the cursor has reached.
    passed: u32,
}

impl<'a> Dance<'a> {
    fn new(matrix: &'a Matrix, shape: &'a Packings, branching: Branching) -> Self {
        let cover = &matrix.cover;
        let links = Links::new(cover, shape.packings.iter().flatten().copied());
        let few_enough_children = match branching {
            Branching::Fewest => i32::from(cover.bounds.len() > MANY_ITEMS),
            Branching::First => i32::MAX,
        };
        Self {
            links,
            shape,
            matrix,
            branching,
            few_enough_children,
            levels: Vec::new(),
            ruled_out: Vec::new(),
            skipped_updates: 0,
            compared: Cell::new(0),
        }
    }

    /// The best item and its number of children, which is 0 or less at a dead end.
    fn choose(&self) -> Option<(ItemId, i32)> {
        let mut best = None;
        let mut looks = 0;
        let mut fewest = i32::MAX;
        for (compared, item) in self.links.active_items().enumerate() {
            if compared >= MOST_COMPARED && best.is_some() {
                break;
            }
            looks += 1;
            let options = self.links.len(item);
            let need = self.links.need(item);
            let children = options + 1 - need;
            if children < fewest && (options > 0 || need > 0) {
                best = Some(item);
                fewest = children;
                if children <= self.few_enough_children {
                    break;
                }
            }
        }
        self.compared.set(self.compared.get() + looks);

        // Each further option uses up an item of every packing.
        let need = self.shape.counter.map_or(0, |counter| self.links.need(counter));
        for packing in self.shape.packings.iter().filter(|_| need > 0) {
            let usable = packing.iter().copied().filter(|&item| self.links.is_usable(item));
            let spare = usable.clone().count() as i32 - need;
            if spare < 0 {
                return Some((packing[0], 0));
            }
            // With none to spare, no item of the packing may go unused.
            for item in usable.filter(|_| spare == 0 && self.branching == Branching::Fewest) {
                if self.links.len(item) < fewest {
                    best = Some(item);
                    fewest = self.links.len(item);
                }
            }
        }
        best.map(|item| (item, fewest))
    }
}

impl Tree for Dance<'_> {
    fn open(&mut self) -> Node {
        let Some((item, children)) = self.choose() else { return Node::Solution };
        if children <= 0 {
            // Knuth's programs cover the empty item before they see that it is empty.
            self.links.updates += 1;
            return Node::Dead;
        }
        let is_covered = self.links.room(item) == 1;
        if is_covered {
            self.links.use_item(item);
        }
        self.levels.push(Level { item, is_covered, cursor: Links::header(item), passed: 0 });
        Node::Branch(children as u32)
    }

    fn enter(&mut self, child: u32) {
        let level = self.levels.last_mut().expect("a node is open");
        let header = Links::header(level.item);
        let mut updates = self.links.updates;
        while level.passed <= child {
            self.skipped_updates += self.links.updates - updates;
            updates = self.links.updates;
            level.passed += 1;
            level.cursor = self.links.below(level.cursor);
            if !level.is_covered && level.cursor != header {
                self.links.rule_out(level.cursor);
                self.ruled_out.push(level.cursor);
            }
        }
        if level.cursor != header {
            if !level.is_covered {
                self.links.use_item(level.item);
            }
            self.links.commit_rest(level.cursor);
        }
    }

    fn leave(&mut self) {
        let level = self.levels.last().expect("a node is open");
        if level.cursor != Links::header(level.item) {
            self.links.uncommit_rest(level.cursor);
            if !level.is_covered {
                self.links.unuse_item(level.item);
            }
        }
    }

    fn close(&mut self) {
        let level = self.levels.pop().expect("a node is open");
        if level.is_covered {
            return self.links.unuse_item(level.item);
        }
        let chose_none = level.passed > 0 && level.cursor == Links::header(level.item);
        for _ in 0..level.passed - u32::from(chose_none) {
            self.links.rule_in(self.ruled_out.pop().expect("it was ruled out on entering"));
        }
    }

    fn solution(&self) -> Solution {
        let chosen = self.levels.iter().filter(|level| level.cursor != Links::header(level.item));
        let options: Vec<_> = chosen.map(|level| self.links.option_of(level.cursor)).collect();
        self.matrix.solution(&options)
    }

    fn last_moves(&self, visit: &mut dyn FnMut(usize)) {
        let level = self.levels.last().expect("a node is open");
        if level.cursor != Links::header(level.item) {
            visit(self.links.option_of(level.cursor).index());
        }
    }

    fn choices_of(&self, option: usize) -> Solution {
        self.matrix.solution(&[OptionId::new(option)])
    }

    fn seconds_per_node(&self) -> f64 {
        let counted: usize = self.shape.packings.iter().map(Vec::len).sum();
        SECONDS_PER_NODE + SECONDS_PER_ITEM * (3 * counted) as f64
    }

    fn effort(&self) -> u64 {
        self.compared.get() + ITEMS_PER_UPDATE * (self.links.updates - self.skipped_updates)
    }

    fn glimpse(&self) -> Glimpse {
        let options =
            self.links.active_items().flat_map(|item| self.links.options_of(item)).collect();
        let chosen = self.choose().map(|(item, _)| item);
        let usable = |packing: &Vec<ItemId>| {
            packing.iter().copied().filter(|&item| self.links.is_usable(item)).collect::<Vec<_>>()
        };
        let need = self.shape.counter.map_or(0, |counter| self.links.need(counter)) as usize;
        let shortfall = self.shape.packings.iter().map(usable).find(|items| items.len() < need);
        let best = if shortfall.is_some() { self.shape.counter } else { chosen };
        Glimpse::Links { best, options, shortfall }
    }

    fn updates(&self) -> Option<u64> {
        Some(self.links.updates)
    }
}
