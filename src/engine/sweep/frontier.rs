//! Moves the sorted list of states past each decision.
//!
//! A move that changes nothing but what is forgotten keeps its states in order, so those are read
//! straight from the list. The states of the other moves are nearly in order, and a stable sort,
//! which merges the runs that it finds, is quicker with them than a hash table. One pass then
//! merges these streams into the next list.

use std::array;

use super::{
    edge::Edge,
    key::{Key, Masks, Transition},
    plan::{MOST_WORDS, Plan},
    prune::Pruner,
    states::Forecast,
};
use crate::{
    budget::{Flow, Stop},
    engine::{
        Run,
        tuning::{
            SECONDS_A_STEP, SECONDS_A_TERM, SECONDS_AN_EDGE, SECONDS_TO_SORT_AN_EDGE,
            STATES_TO_SLOW,
        },
    },
    memory::Memory,
    stats::Stats,
};

/// What is kept for each state, in the order of the keys.
pub(super) trait Values {
    /// Whether a move of this weight leaves the state with any solution that is still of interest.
    fn has_room(&self, _state: usize, _weight: usize) -> bool {
        true
    }

    /// How many words each state has.
    fn words(&self) -> usize {
        1
    }

    /// Makes the values of `states` new states: one for each run of `edges`.
    /// `weights` has the weight of each move.
    fn gather(
        &mut self,
        edges: &[Edge],
        states: usize,
        weights: &[usize],
        memory: &mut Memory,
    ) -> Flow;
}

/// For a sweep that only asks whether there is a solution.
impl Values for () {
    fn words(&self) -> usize {
        0
    }

    fn gather(&mut self, _: &[Edge], _: usize, _: &[usize], _: &mut Memory) -> Flow {
        Ok(())
    }
}

/// Takes `values` from the first state to the last, and says whether any solution gets there.
pub(super) fn sweep(
    plan: &Plan,
    values: &mut impl Values,
    pruner: Option<Pruner>,
    run: &mut Run,
) -> Flow<bool> {
    match plan.words.max(run.settings.thresholds.least_words) {
        1 => sweep_keys::<1>(plan, values, pruner, run),
        2 => sweep_keys::<2>(plan, values, pruner, run),
        3 => sweep_keys::<3>(plan, values, pruner, run),
        4 => sweep_keys::<4>(plan, values, pruner, run),
        5..=8 => sweep_keys::<8>(plan, values, pruner, run),
        _ => sweep_keys::<MOST_WORDS>(plan, values, pruner, run),
    }
}

fn sweep_keys<const W: usize>(
    plan: &Plan,
    values: &mut impl Values,
    mut pruner: Option<Pruner>,
    run: &mut Run,
) -> Flow<bool> {
    let mut memory = Memory::new(run.budget);
    let (mut keys, mut next, mut moved, mut edges) =
        (vec![Key([0; W])], Vec::new(), Vec::new(), Vec::new());
    let (mut forecast, mut left) = (Forecast::default(), None);
    for (at, (moves, forgotten)) in plan.decisions.iter().zip(&plan.forgotten).enumerate() {
        let (mut tries, mut charged) = (0, 0.0);
        run.tally.stats.absorb(Stats { states: Some(keys.len() as u64), ..Stats::default() });
        let weights: Vec<usize> =
            moves.iter().map(|it| it.choice.map_or(0, |(_, weight)| weight)).collect();
        let (mut streams, mut tested) = (Vec::new(), 0);
        let test = pruner.as_mut().map(|it| it.test(plan, at));
        moved.clear();
        for ((tag, one), &weight) in (0..).step_by(2).zip(moves).zip(&weights) {
            memory.budget.check()?;
            let transition = Transition::<W>::new(plan, one, forgotten);
            tries += keys.len() * transition.effort();
            // A stream is not pruned. A move that only finds its matter settled costs nothing anyway.
            let may_stream = pruner.is_none() || !one.needs_raised.is_empty();
            if weight == 0 && transition.keeps_order() && streams.len() < 2 && may_stream {
                streams.push(Stream::new(&keys, &transition, tag));
                continue;
            }
            let start = moved.len();
            for (from, &key) in (0..).zip(&keys) {
                if let Some(key) =
                    transition.apply(key).filter(|_| values.has_room(from as usize, weight))
                {
                    memory.push(&mut moved, (key, Edge { from, tag }))?;
                }
            }
            if let Some((pruner, test)) = pruner.as_ref().zip(test.as_ref()) {
                tested += moved.len() - start;
                pruner.thin_out(test, &mut moved, start, weight);
            }
            // One decision can multiply the states many times, so its sorting is paid for beforehand.
            let seconds = SECONDS_TO_SORT_AN_EDGE * (moved.len() - start) as f64;
            charged += seconds;
            run.meter.map_or(Ok(()), |it| it.report(seconds, left))?;
        }
        tries += test.map_or(0, |test| test.effort(tested));
        run.budget.sort_by(&mut moved, &|a, b| b.0.is_before(a.0).cmp(&a.0.is_before(b.0)))?;
        memory.push(&mut moved, (Key::END, Edge { from: 0, tag: 0 }))?;
        let streams = [(); 2].map(|()| streams.pop().unwrap_or(Stream::EMPTY));
        merge(streams, &moved, &mut next, &mut edges, &mut memory)?;
        u32::try_from(next.len()).map_err(|_| Stop::MemoryLimit)?;
        std::mem::swap(&mut keys, &mut next);
        if keys.is_empty() {
            return Ok(false);
        }
        pruner
            .iter_mut()
            .try_for_each(|it| it.gather(&edges, keys.len(), &weights, &mut memory))?;
        values.gather(&edges, keys.len(), &weights, &mut memory)?;
        if let Some(meter) = run.meter {
            let on_states = SECONDS_A_TERM * (2 * tries + edges.len() * values.words()) as f64
                + SECONDS_AN_EDGE * edges.len() as f64
                + SECONDS_TO_SORT_AN_EDGE * moved.len() as f64;
            let on_states = on_states * (1.0 + (keys.len() as f64 / STATES_TO_SLOW).min(1.0));
            let own = forecast.step(plan.states, at, keys.len(), on_states);
            left = Some(match &pruner {
                Some(pruner) => pruner.sweeps_left() * own,
                None => own.max(forecast.least(plan.states)),
            });
            meter.report(SECONDS_A_STEP + on_states - charged, left)?;
        }
        run.budget.progress.advance(1.0 / plan.decisions.len() as f64);
    }
    Ok(pruner.is_none_or(|it| it.is_within_cutoff()))
}

/// Merges two streams and the sorted `moved` states, which end with [`Key::END`].
#[inline(never)]
fn merge<const W: usize>(
    [mut a, mut b]: [Stream<W>; 2],
    moved: &[(Key<W>, Edge)],
    keys: &mut Vec<Key<W>>,
    edges: &mut Vec<Edge>,
    memory: &mut Memory,
) -> Flow {
    // Owning the vectors here lets their lengths stay in registers.
    let (mut new_keys, mut new_edges, mut at) = (std::mem::take(keys), std::mem::take(edges), 0);
    new_keys.clear();
    new_edges.clear();
    loop {
        let key = a.head.min(b.head).min(moved[at].0);
        if key.is(Key::END) {
            (*keys, *edges) = (new_keys, new_edges);
            return Ok(());
        }
        memory.push(&mut new_keys, key)?;
        let mut first = 1;
        let mut add = |edge: Edge| {
            memory.push(&mut new_edges, Edge { tag: edge.tag | std::mem::take(&mut first), ..edge })
        };
        if a.head.is(key) {
            add(a.take())?;
        }
        if b.head.is(key) {
            add(b.take())?;
        }
        while moved[at].0.is(key) {
            add(moved[at].1)?;
            at += 1;
        }
    }
}

/// The states to which a move applies that keeps their order.
struct Stream<'a, const W: usize> {
    keys: &'a [Key<W>],
    masks: Masks<W>,
    tag: u32,
    /// The next state, and the position after the one that it comes from.
    head: Key<W>,
    read: usize,
}

impl<'a, const W: usize> Stream<'a, W> {
    const EMPTY: Self = Self { keys: &[], masks: Masks::NONE, tag: 0, head: Key::END, read: 0 };

    fn new(keys: &'a [Key<W>], transition: &Transition<W>, tag: u32) -> Self {
        let mut stream = Self { keys, masks: transition.masks, tag, ..Self::EMPTY };
        stream.take();
        stream
    }

    /// Returns the edge to the head, and moves on.
    #[inline(always)]
    fn take(&mut self) -> Edge {
        let edge = Edge { from: (self.read as u32).wrapping_sub(1), tag: self.tag };
        self.head = Key::END;
        while let Some(&key) = self.keys.get(self.read) {
            self.read += 1;
            if self.masks.admit(key) {
                self.head = Key(array::from_fn(|word| key.0[word] & self.masks.kept[word]));
                break;
            }
        }
        edge
    }
}
