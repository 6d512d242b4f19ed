//! Goes through a plan's decisions, and counts the ways to each state.

use std::mem;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::plan::{ClassId, Crossed, FINISHED, Plan};
use crate::{
    budget::{Flow, Stop},
    engine::{Run, tuning::SECONDS_A_CENSUS_MOVE},
    model::Size,
    stats::Stats,
};

/// What a state takes in its table, besides its classes and its count.
const BYTES_A_STATE: u64 = 160;

/// How many lines of each class are taken, in the order of the classes and without the zeros.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State(Vec<(ClassId, u32)>);

impl State {
    fn taken(&self, class: ClassId) -> u32 {
        self.0.binary_search_by_key(&class, |it| it.0).map_or(0, |at| self.0[at].1)
    }

    fn pieces(&self) -> u64 {
        self.0.iter().map(|it| u64::from(it.1)).sum()
    }

    /// The finished lines matter only for the number of pieces.
    fn with(mut self, class: ClassId, taken: u32, plan: &Plan) -> Self {
        match self.0.binary_search_by_key(&class, |it| it.0) {
            Ok(at) => self.0[at].1 += taken,
            Err(_) if class == FINISHED && plan.sizes.is_none() => {}
            Err(at) => self.0.insert(at, (class, taken)),
        }
        self
    }

    /// The same lines, by their classes after a decision.
    fn after(&self, decision: &[Crossed], plan: &Plan) -> Self {
        self.0.iter().fold(Self::default(), |state, &(class, taken)| {
            let crossed = decision.binary_search_by_key(&class, |it| it.class);
            state.with(crossed.map_or(class, |at| decision[at].next), taken, plan)
        })
    }
}

/// The solutions of each size that the plan wants, and 0 for those below; or only their total.
pub(super) fn by_size(plan: &Plan, run: &mut Run) -> Flow<Vec<BigUint>> {
    let Size { least, most } = plan.sizes.unwrap_or(Size::ANY);
    let mut states = FxHashMap::from_iter([(State::default(), BigUint::from(1u8))]);
    let mut old_bytes = 0;
    for (later, decision) in (0..plan.decisions.len() as u64).rev().zip(&plan.decisions) {
        run.tally.stats.absorb(Stats { states: Some(states.len() as u64), ..Stats::default() });
        let (seconds, mut bytes) = (SECONDS_A_CENSUS_MOVE * (1 + decision.len()) as f64, 0);
        // The plan's bound can be far too high, but seldom by more than its own square root.
        let left = (seconds * (states.len() as u64 * (later + 1)) as f64)
            .max(SECONDS_A_CENSUS_MOVE * plan.moves.sqrt());
        for (state, count) in mem::take(&mut states) {
            let mut add = |state: State, ways: BigUint| {
                let size = BYTES_A_STATE + size_of_val(&state.0[..]) as u64 + ways.bits() / 8;
                *states.entry(state).or_insert_with(|| {
                    bytes += size;
                    BigUint::ZERO
                }) += ways;
            };
            let (pieces, next) = (state.pieces(), state.after(decision, plan));
            for crossed in decision.iter().filter(|_| pieces < most) {
                let squares = u64::from(crossed.lines - state.taken(crossed.class))
                    * u64::from(crossed.times);
                if squares > 0 {
                    add(next.clone().with(crossed.next, 1, plan), &count * squares);
                }
            }
            if pieces + later >= least {
                add(next, count);
            }
            if old_bytes + bytes > run.budget.memory {
                return Err(Stop::MemoryLimit.into());
            }
            run.budget.check()?;
            run.meter.map_or(Ok(()), |meter| meter.report(seconds, Some(left)))?;
        }
        old_bytes = bytes;
        run.budget.progress.advance(1.0 / plan.decisions.len() as f64);
    }
    let mut counts = Vec::new();
    for (state, count) in states.into_iter().filter(|(state, _)| state.pieces() >= least) {
        counts.resize(counts.len().max(state.pieces() as usize + 1), BigUint::ZERO);
        counts[state.pieces() as usize] = count;
    }
    Ok(counts)
}
