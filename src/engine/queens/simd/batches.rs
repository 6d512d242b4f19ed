//! Row-by-row backtracking with bit masks, on a vector of partial placements at once.
//!
//! Each row has a batch of partial placements. A pass over a block of them gives each its lowest
//! untried column, keeps those that have more to try, and appends the children to the next row's
//! batch, all without a branch. A child is dropped at once if one of its next three rows is fully
//! attacked. The search goes down whenever a block is full, so memory stays small.

use std::mem;

use crate::{
    base::budget::Flow,
    engine::search::{
        bits::Ones,
        cpu::{Isa, Level, Vector},
        tickets::Signal,
    },
};

const MOST_LANES: usize = 16;
/// How many placements one pass takes.
const BLOCK: usize = 256;
/// A batch is short of a block when a block's children arrive, so it never holds this many. Taking
/// positions modulo this changes none, but shows the compiler that they need no bounds check.
const POSITIONS: usize = 2 * BLOCK;
/// A vector is read and written whole, even at the last position.
const CAPACITY: usize = POSITIONS + 2 * MOST_LANES;

/// A row that needs a queen.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub number: u32,
    /// The columns where its queen may stand.
    pub allowed: u32,
}

/// Sets of columns that describe partial placements, as seen from the row to be filled next.
#[derive(Clone, Copy)]
struct State<T> {
    /// The columns with no queen.
    free: T,
    /// The columns attacked along each direction of diagonal.
    rightwards: T,
    leftwards: T,
    /// The columns of this row that are still to be tried.
    untried: T,
}

/// The partial placements that wait for a queen in one row, as a structure of arrays.
#[derive(Clone)]
struct Batch {
    states: State<[u32; CAPACITY]>,
    len: usize,
}

impl Batch {
    #[inline(always)]
    fn load<S: Level>(&self, isa: Isa<S>, at: usize) -> State<Vector<S>> {
        let State { free, rightwards, leftwards, untried } = &self.states;
        State {
            free: load(isa, free, at),
            rightwards: load(isa, rightwards, at),
            leftwards: load(isa, leftwards, at),
            untried: load(isa, untried, at),
        }
    }

    /// Writes the states whose lane of `alive` is not 0, and returns where the next would go.
    #[inline(always)]
    fn store<S: Level>(&mut self, at: usize, state: State<Vector<S>>, alive: Vector<S>) -> usize {
        #[cfg(test)]
        assert!(at < POSITIONS);
        let dead = alive.zero_lanes();
        let to = &mut self.states;
        state.free.drop_lanes(dead, lanes_at(&mut to.free, at));
        state.rightwards.drop_lanes(dead, lanes_at(&mut to.rightwards, at));
        state.leftwards.drop_lanes(dead, lanes_at(&mut to.leftwards, at));
        state.untried.drop_lanes(dead, lanes_at(&mut to.untried, at));
        at + S::LANES - dead.count_ones() as usize
    }
}

#[inline(always)]
fn load<S: Level>(isa: Isa<S>, sets: &[u32; CAPACITY], at: usize) -> Vector<S> {
    isa.lanes(&sets[at % POSITIONS..])
}

#[inline(always)]
fn lanes_at(sets: &mut [u32; CAPACITY], at: usize) -> &mut [u32] {
    &mut sets[at % POSITIONS..]
}

/// A row further down, in every lane.
#[derive(Clone, Copy)]
struct Ahead<S: Level> {
    distance: u32,
    allowed: Vector<S>,
}

impl<S: Level> Ahead<S> {
    #[inline(always)]
    fn new(isa: Isa<S>, from: Row, to: Row) -> Self {
        Self { distance: (to.number - from.number) % 32, allowed: isa.in_each_lane(to.allowed) }
    }

    /// The same placements, as seen from this row.
    #[inline(always)]
    fn view(self, state: State<Vector<S>>) -> State<Vector<S>> {
        let rightwards = state.rightwards.shift_lanes_left(self.distance);
        let leftwards = state.leftwards.shift_lanes_right(self.distance);
        let untried = (state.free & self.allowed).and_not(rightwards | leftwards);
        State { rightwards, leftwards, untried, ..state }
    }
}

impl<S: Level> State<Vector<S>> {
    /// Takes the lowest untried column out, and returns the placements with a queen there. A lane
    /// with nothing to try gets no free column, so that it has no future.
    #[inline(always)]
    fn try_next(&mut self) -> Self {
        // In two's complement, x & -x is the lowest bit of x.
        let queen = self.untried & self.untried.negate_lanes();
        self.untried = self.untried ^ queen;
        State {
            free: (self.free ^ queen).and_not(queen.mark_zero_lanes()),
            rightwards: self.rightwards | queen,
            leftwards: self.leftwards | queen,
            untried: queen,
        }
    }
}

/// One thread's search, with a batch for each row.
pub(super) struct Batches<'a, S: Level> {
    isa: Isa<S>,
    signal: Signal<'a>,
    batches: Vec<Batch>,
    /// A pass adds at most a few hundred, so no run lives to overflow this.
    found: u128,
}

impl<'a, S: Level> Batches<'a, S> {
    pub fn new(isa: Isa<S>, rows: usize, signal: Signal<'a>) -> Self {
        let none = [0; CAPACITY];
        let states = State { free: none, rightwards: none, leftwards: none, untried: none };
        Self { isa, signal, batches: vec![Batch { states, len: 0 }; rows], found: 0 }
    }

    /// Counts the ways to give each of the `rows` one of the `free` columns. If the search is
    /// stopped, the count is of those found.
    pub fn count(&mut self, free: u32, rows: &[Row]) -> (u128, Flow) {
        if rows.len() < 3 {
            return (count_few(free, rows).into(), Ok(()));
        }
        let Batch { states, len } = &mut self.batches[0];
        states.free[0] = free;
        states.rightwards[0] = 0;
        states.leftwards[0] = 0;
        states.untried[0] = free & rows[0].allowed;
        *len = 1;

        // What each row is left with, short of a block, is finished from the top down.
        let ending = (0..=rows.len() - 3).try_for_each(|depth| self.drain(rows, depth, 1));
        (mem::take(&mut self.found), ending)
    }

    /// Makes passes over one batch while it has at least `least` placements.
    fn drain(&mut self, rows: &[Row], depth: usize, least: usize) -> Flow {
        self.isa.run(
            #[inline(always)]
            || {
                while self.batches[depth].len >= least {
                    self.signal.check()?;
                    let (above, below) = self.batches.split_at_mut(depth + 1);
                    match rows[depth..] {
                        [a, b, c] => {
                            self.found += last_pass(self.isa, &mut above[depth], [a, b, c])
                        }
                        [a, b, c, d, ..] => {
                            pass(self.isa, &mut above[depth], &mut below[0], [a, b, c, d])
                        }
                        _ => unreachable!("the last three rows are finished together"),
                    }
                    if below[0].len >= BLOCK {
                        self.drain(rows, depth + 1, BLOCK)?;
                    }
                }
                Ok(())
            },
        )
    }
}

/// Gives each placement in a batch's last block its next queen, and shows the children to `visit`.
#[inline(always)]
fn for_each_child<S: Level>(
    isa: Isa<S>,
    batch: &mut Batch,
    mut visit: impl FnMut(State<Vector<S>>),
) {
    let start = batch.len.saturating_sub(BLOCK);
    let end = batch.len;
    // The lanes of the last vector that lie past the end must have nothing to try.
    batch.states.untried[end..end + S::LANES].fill(0);

    let mut read = start;
    let mut written = start;
    while read < end {
        let mut parents = batch.load(isa, read);
        let children = parents.try_next();
        written = batch.store(written, parents, parents.untried);
        visit(children);
        read += S::LANES;
    }
    batch.len = written;
}

/// Appends the children of a block to the batch `below`. The `rows` are the block's own and the next three.
#[inline(always)]
fn pass<S: Level>(isa: Isa<S>, batch: &mut Batch, below: &mut Batch, rows: [Row; 4]) {
    let next = Ahead::new(isa, rows[0], rows[1]);
    let second = Ahead::new(isa, rows[1], rows[2]);
    let third = Ahead::new(isa, rows[1], rows[3]);
    let mut len = below.len;
    for_each_child(
        isa,
        batch,
        #[inline(always)]
        |children| {
            let children = next.view(children);
            // The minimum is 0 if any of the three rows has no column left.
            let later = second.view(children).untried.min_lanes(third.view(children).untried);
            len = below.store(len, children, children.untried.min_lanes(later));
        },
    );
    below.len = len;
}

/// Counts the solutions below a block that has two rows left after its own. Each child has two free columns to try in both orders.
#[inline(always)]
fn last_pass<S: Level>(isa: Isa<S>, batch: &mut Batch, rows: [Row; 3]) -> u128 {
    let next = Ahead::new(isa, rows[0], rows[1]);
    let last = Ahead::new(isa, rows[1], rows[2]);
    let one = isa.in_each_lane(1);
    let mut found = isa.in_each_lane(0);
    for_each_child(
        isa,
        batch,
        #[inline(always)]
        |children| {
            let mut children = next.view(children);
            for _ in 0..2 {
                let last_column = last.view(children.try_next()).untried;
                found = found.add_lanes(last_column.min_lanes(one));
            }
        },
    );
    found.sum_of_lanes().into()
}

/// [`Batches::count`] for fewer than three rows.
fn count_few(free: u32, rows: &[Row]) -> u32 {
    match rows {
        [] => 1,
        [only] => (free & only.allowed).count_ones(),
        [first, second, ..] => {
            let distance = second.number - first.number;
            let left_by = |queen: u32| {
                free & second.allowed & !(queen | queen << distance | queen >> distance)
            };
            Ones((free & first.allowed).into())
                .map(|column| left_by(1 << column).count_ones())
                .sum()
        }
    }
}
