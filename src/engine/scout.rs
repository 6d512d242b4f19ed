//! The start of a search, made to learn how long all of it would take.
//!
//! Time is reckoned from the nodes visited and never read off the clock, so a scout always gets
//! equally far, and so does whatever is decided from its report.

use std::cell::Cell;

use super::{
    pool::Worker,
    tree::{Node, Tree},
};
use crate::budget::{Flow, Halt};

const SECONDS_AN_UPDATE: f64 = 5e-9;

/// What a node of a tree is reckoned to cost, in seconds, besides its updates.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub seconds: f64,
    /// How many times faster a real search is, with its shortcuts.
    pub gain: f64,
}

/// Orders for a scout, and its report.
pub(crate) struct Mission {
    pub seconds: f64,
    /// If the time runs out: how long a real search would take, on one thread.
    pub outlook: Cell<Option<f64>>,
}

struct Level {
    next_child: u32,
    children: u32,
    /// The share of the whole tree that the last child is taken to have, and each other one.
    last_share: f64,
    other_share: f64,
}

impl Level {
    fn new(children: u32, share: f64, skipping_share: Option<f64>) -> Self {
        let last_share = share * skipping_share.unwrap_or(1.0 / f64::from(children));
        let other_share = (share - last_share) / f64::from((children - 1).max(1));
        Self { next_child: 0, children, last_share, other_share }
    }

    /// The share of the child that was entered last.
    fn share(&self) -> f64 {
        if self.next_child == self.children { self.last_share } else { self.other_share }
    }
}

/// Searches as a lone worker would, but ends with [`Halt::Enough`] when the mission's time is up.
pub(super) fn scout(tree: &mut impl Tree, mission: &Mission, worker: &mut Worker) -> Flow {
    let pace = tree.pace();
    let mut levels: Vec<Level> = Vec::new();
    // The share that is finished, in the first half of the time and in the second.
    let (mut nodes, mut finished, mut spent) = (0u64, [0.0; 2], 0.0);
    while spent <= mission.seconds {
        worker.signal.check()?;
        nodes += 1;
        worker.stats.count_node(levels.len());
        worker.stats.updates = tree.updates();
        spent =
            nodes as f64 * pace.seconds + tree.updates().unwrap_or(0) as f64 * SECONDS_AN_UPDATE;
        let share = levels.last().map_or(1.0, Level::share);
        match if tree.count_in_bulk(worker) { Node::Dead } else { tree.open() } {
            Node::Branch(children) => {
                levels.push(Level::new(children, share, tree.skipping_share(children)))
            }
            leaf => {
                if leaf == Node::Solution && worker.takes_next_ticket()? {
                    worker.found(|| tree.solution())?;
                }
                finished[usize::from(2.0 * spent > mission.seconds)] += share;
                if !back_up(tree, &mut levels) {
                    return Ok(());
                }
            }
        }
        let level = levels.last_mut().expect("a branch is open");
        tree.enter(level.next_child);
        level.next_child += 1;
    }
    // Only the later speed counts, since early children may have died at once.
    let left = (1.0 - finished[0] - finished[1]).max(f64::MIN_POSITIVE);
    let outlook = spent * (1.0 + left / (2.0 * finished[1])) / pace.gain;
    mission.outlook.set(Some(outlook));
    Err(Halt::Enough)
}

/// Goes from a leaf up to the nearest branch that has another child, and says if there is one.
fn back_up(tree: &mut impl Tree, levels: &mut Vec<Level>) -> bool {
    while let Some(level) = levels.last() {
        tree.leave();
        if level.next_child < level.children {
            return true;
        }
        tree.close();
        levels.pop();
    }
    false
}
