//! Small problems that share a frame, such as Sudokus of one side.
//!
//! Building a matrix takes far longer than solving such a problem. So each thread keeps the tables of the last frame, and
//! a problem starts by choosing its givens in those. Nearly every step after that is forced. So each item's live options
//! are counted as they die, and an item that is down to one is queued, where `search` would look at every item again.

use std::cell::Cell;

use itertools::Itertools;

use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
        stats::Stats,
    },
    encode::Matrix,
    engine::{
        Run,
        search::bits::{self, Ones, Sets},
    },
    model::{Case, Choice, Family, Framed, Lowering, Size, Solution},
    problem::cover::{Bounds, OptionId},
};

/// An item's number fits in this many places, so no lookup needs a bounds check. It also bounds the depth of the search.
const MOST_ITEMS: usize = 512;
/// What is added to the count of a covered item. No item has half as many options.
const COVERED: u8 = 128;
/// A search that has shown nothing after this many guesses is left to the general one, which has threads.
const MOST_GUESSES: u64 = 20_000;

/// The matrix of a frame. Each item is covered exactly once, and option i is choice i.
struct Frame {
    problem: Box<dyn Family>,
    options_of: Sets,
    items_of: Lists<u16>,
    item_count: usize,
    all_options: Vec<u64>,
}

impl Frame {
    /// `None` if the matrix is of another sort.
    fn new(problem: Box<dyn Family>, budget: &Budget) -> Flow<Option<Self>> {
        let matrix = Matrix::of(Case::new(&*problem, Size::ANY), budget)?;
        let cover = &matrix.cover;
        let item_count = cover.item_count();
        let options = cover.option_count();
        let suits = item_count <= MOST_ITEMS
            && cover.items().all(|item| cover.bounds_of(item) == Bounds::ONCE)
            && cover.item_sizes().iter().all(|&size| size < u32::from(COVERED / 2))
            && (0..options)
                .all(|option| matrix.choices_of(OptionId::new(option)).eq([Choice::new(option)]));
        if !suits {
            return Ok(None);
        }

        let items_of: Lists<u16> = cover
            .options
            .iter()
            .map(|entries| entries.iter().map(|entry| entry.item.index() as u16))
            .collect();
        let mut options_of = Sets::new(item_count, options);
        let mut all_options = vec![0; options.div_ceil(64)];
        for (option, items) in items_of.iter().enumerate() {
            bits::insert(&mut all_options, option);
            items.iter().for_each(|&item| bits::insert(options_of.get_mut(item.into()), option));
        }
        Ok(Some(Self { problem, options_of, items_of, item_count, all_options }))
    }
}

/// Searches an unrestricted case of any size, and says whether it has. If not, it has shown and counted nothing.
pub(super) fn search(problem: &dyn Framed, run: &mut Run) -> Flow<bool> {
    thread_local!(static LAST: Cell<Option<Frame>> = const { Cell::new(None) });
    // The frame is taken out, since a visitor may solve other problems.
    let frame = match LAST.take().filter(|last| problem.has_frame(&*last.problem)) {
        Some(last) => Some(last),
        None => Frame::new(problem.frame(), run.budget)?,
    };
    let Some(frame) = frame else { return Ok(false) };
    Lowering::Matrix.record(run.budget);

    let isa = run.settings.cpu.best();
    let mut search = Search {
        frame: &frame,
        run,
        queue: [0; 2 * MOST_ITEMS],
        queued: 0,
        nodes: 0,
        guesses: 0,
        solutions: 0,
    };
    let given = problem.given();
    let ending = isa.run(
        #[inline(always)]
        || search.start(&given),
    );
    let Search { nodes, solutions, .. } = search;
    if !matches!(ending, Ok(false)) {
        run.tally.solutions += solutions;
        let items = Some(frame.item_count as u64);
        let options = Some(frame.items_of.len() as u64);
        run.tally.stats.absorb(Stats { nodes: Some(nodes), items, options, ..Stats::default() });
    }
    LAST.set(Some(frame));
    ending
}

/// A node of the search.
#[derive(Clone)]
struct State {
    /// The options that are chosen, and those that still can be.
    live: Vec<u64>,
    /// For each item, how many of those it has.
    counts: [u8; MOST_ITEMS],
}

struct Search<'a, 'run> {
    frame: &'a Frame,
    run: &'a mut Run<'run>,
    /// The items that are down to one option, or to none. Each comes here at most twice.
    queue: [u16; 2 * MOST_ITEMS],
    queued: usize,
    nodes: u64,
    guesses: u64,
    solutions: u64,
}

impl Search<'_, '_> {
    /// Says whether the search was finished.
    #[inline(always)]
    fn start(&mut self, given: &Solution) -> Flow<bool> {
        self.run.budget.check()?;
        let frame = self.frame;
        let mut state = State { live: frame.all_options.clone(), counts: [0; MOST_ITEMS] };
        state.counts[frame.item_count..].fill(COVERED);
        // Most options die of the givens, so only those that are left are counted.
        for option in given.choices().iter().map(|choice| choice.index()) {
            if !bits::contains(&state.live, option) {
                return Ok(true);
            }
            for &item in frame.items_of.get(option) {
                bits::remove_all(&mut state.live, frame.options_of.get(item.into()));
                state.counts[usize::from(item) % MOST_ITEMS] = COVERED;
            }
        }
        for option in bits::members(&state.live) {
            frame
                .items_of
                .get(option)
                .iter()
                .for_each(|&item| state.counts[usize::from(item) % MOST_ITEMS] += 1);
        }
        given.choices().iter().for_each(|choice| bits::insert(&mut state.live, choice.index()));
        (0..frame.item_count)
            .for_each(|item| self.queue_if_urgent(item as u16, state.counts[item]));
        self.explore(state)
    }

    #[inline(always)]
    fn queue_if_urgent(&mut self, item: u16, count: u8) {
        self.queue[self.queued % self.queue.len()] = item;
        self.queued += usize::from(count <= 1);
    }

    #[inline(always)]
    fn choose(&mut self, option: usize, state: &mut State) {
        let frame = self.frame;
        let items = frame.items_of.get(option);
        self.nodes += 1;
        items.iter().for_each(|&item| state.counts[usize::from(item) % MOST_ITEMS] += COVERED);
        bits::remove(&mut state.live, option);
        for &item in items {
            // An item that had only this option kills no other.
            if state.counts[usize::from(item) % MOST_ITEMS] == COVERED + 1 {
                continue;
            }
            for (word, (live, rivals)) in
                state.live.iter_mut().zip(frame.options_of.get(item.into())).enumerate()
            {
                let dying = *live & rivals;
                *live ^= dying;
                for bit in Ones(dying) {
                    for &item in frame.items_of.get(64 * word + bit) {
                        let count = &mut state.counts[usize::from(item) % MOST_ITEMS];
                        *count -= 1;
                        self.queue_if_urgent(item, *count);
                    }
                }
            }
        }
        bits::insert(&mut state.live, option);
    }

    #[inline(always)]
    fn live_options(&self, item: usize, live: &[u64]) -> impl Iterator<Item = usize> {
        let words = self.frame.options_of.get(item).iter().zip(live).enumerate();
        words.flat_map(|(word, (options, live))| {
            Ones(options & live).map(move |bit| 64 * word + bit)
        })
    }

    /// Chooses each option that is the last of its item, and says whether every item still has one.
    #[inline(always)]
    fn propagate(&mut self, state: &mut State) -> bool {
        while self.queued > 0 {
            self.queued -= 1;
            let item = usize::from(self.queue[self.queued % self.queue.len()]) % MOST_ITEMS;
            match state.counts[item] {
                0 => {
                    self.queued = 0;
                    return false;
                }
                1 => {
                    let only = self.live_options(item, &state.live).next().expect("it was counted");
                    self.choose(only, state);
                }
                _ => {}
            }
        }
        true
    }

    /// Searches below a node, and says whether that was finished.
    #[inline(always)]
    fn explore(&mut self, mut state: State) -> Flow<bool> {
        // The guesses that are still to be tried, the next one last.
        let mut untried: Vec<(State, usize)> = Vec::new();
        loop {
            if self.propagate(&mut state) {
                let fewest = state.counts.iter().copied().fold(COVERED, u8::min);
                if fewest == COVERED {
                    self.found(&state)?;
                } else {
                    let item = state
                        .counts
                        .iter()
                        .position(|&count| count == fewest)
                        .expect("it is there");
                    let options = self.live_options(item, &state.live).collect_vec();
                    untried.extend(options.into_iter().rev().map(|option| (state.clone(), option)));
                }
            }

            let Some((parent, option)) = untried.pop() else { return Ok(true) };
            self.run.budget.check()?;
            self.guesses += 1;
            if self.guesses > MOST_GUESSES && (self.run.visitor.is_none() || self.solutions == 0) {
                return Ok(false);
            }
            state = parent;
            self.choose(option, &mut state);
        }
    }

    fn found(&mut self, state: &State) -> Flow {
        self.solutions += 1;
        let Some(visit) = &mut self.run.visitor else { return Ok(()) };
        let mut chosen = Vec::with_capacity(bits::size(&state.live) as usize);
        chosen.extend(bits::members(&state.live).map(Choice::new));
        visit(chosen.into_iter().collect())
    }
}
