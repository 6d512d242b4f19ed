//! One sweep for every length of a strip.
//!
//! Each cross-section of a strip has the same decisions, so the states after one, and the ways between those and the
//! next, are found once. That is a *transfer matrix* T, here as a product of one sparse factor for each square. The
//! count for length n is u·Tⁿ·v, where u is the state at the start, and v has the states in which the strip may end.
//!
//! Source: Stanley, "Enumerative Combinatorics", volume 1, section 4.7.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use crate::{
    base::{
        budget::{Budget, Flow},
        index::{Lists, index_type},
    },
    model::{Size, Strip, StripChoice},
};

index_type! {
    /// A state, among those before one square of the cross-section.
    struct StateId
}

/// A sweep that has come some way along a strip.
pub(crate) struct Transfer {
    /// For each square of the cross-section and each state before it, the states that its moves lead to.
    moves: Vec<Lists<StateId>>,
    /// The states between two cross-sections in which the strip may end.
    endings: Vec<StateId>,
    /// The partial solutions in each of the states between two cross-sections.
    counts: Vec<BigUint>,
    spare_counts: Vec<BigUint>,
}

impl Transfer {
    /// Finds every state that a sweep can reach, unless they are more than the `most`, or do not fit in memory.
    pub fn new(strip: &Strip, most: usize, budget: &Budget) -> Flow<Option<Self>> {
        let rule = Rule::of(strip);
        let start = rule.start();
        let most = most.min((budget.memory / start.bytes()).try_into().unwrap_or(usize::MAX));
        let width = strip.width();

        let mut ids = vec![FxHashMap::default(); width];
        let mut moves = vec![Lists::default(); width];
        let mut endings = Vec::new();
        let mut found = 1;
        ids[0].insert(start.clone(), StateId::new(0));

        // A breadth-first search, which takes the states of each square in the order of their ids.
        let mut pending = vec![start];
        for across in (0..width).cycle() {
            if pending.is_empty() {
                break;
            }
            let later_ids = &mut ids[(across + 1) % width];
            for state in std::mem::take(&mut pending) {
                budget.check()?;
                if across == 0 && rule.may_end(&state) {
                    endings.push(StateId::new(moves[0].len()));
                }
                let choices = strip.choices[across].iter().map(Some).chain([None]);
                let successors = choices.filter_map(|choice| rule.after(&state, across, choice));
                moves[across].push(successors.map(|successor| {
                    let unused = StateId::new(later_ids.len());
                    *later_ids.entry(successor).or_insert_with_key(|new| {
                        pending.push(new.clone());
                        unused
                    })
                }));
                if found + pending.len() > most {
                    return Ok(None);
                }
            }
            found += pending.len();
        }

        let mut transfer = Self { moves, endings, counts: Vec::new(), spare_counts: Vec::new() };
        transfer.restart();
        Ok(Some(transfer))
    }

    /// The size of the matrix.
    pub fn states(&self) -> usize {
        self.moves[0].len()
    }

    /// Goes back to the length 0.
    pub fn restart(&mut self) {
        self.counts = vec![BigUint::ZERO; self.states()];
        self.counts[0] = BigUint::one();
    }

    /// The solutions on the strip if it ends here.
    pub fn count(&self) -> BigUint {
        self.endings.iter().map(|&state| &self.counts[state]).sum()
    }

    /// Adds a cross-section. After a stop the sweep must be restarted.
    pub fn advance(&mut self, budget: &Budget) -> Flow {
        let Self { moves, counts, spare_counts: later_counts, endings: _ } = self;
        for (across, of_square) in moves.iter().enumerate() {
            later_counts.iter_mut().for_each(BigUint::set_zero);
            later_counts.resize(moves[(across + 1) % moves.len()].len(), BigUint::ZERO);
            for (count, successors) in budget.watch(counts.iter().zip(of_square.iter())) {
                successors.iter().for_each(|&successor| later_counts[successor] += count);
            }
            budget.check()?;
            std::mem::swap(counts, later_counts);
        }
        Ok(budget.hold(counts.iter().map(|count| 100 + count.bits() / 2).sum())?)
    }
}

/// All that the rest of the strip needs to know of the squares that are decided.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// The touches that each of the latest squares may still get, from the last one backwards.
    behind: Vec<Touches>,
    /// How often the next square has been touched, and each one after it.
    ahead: Vec<u16>,
    /// Only those counters are kept that have a bound.
    counters: Vec<u32>,
}

impl State {
    /// Roughly its memory in a search: in the table, in the queue, and for its moves.
    fn bytes(&self) -> u64 {
        (400 + 8 * (self.behind.len() + self.counters.len()) + 4 * self.ahead.len()) as u64
    }
}

/// A range of numbers of touches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Touches {
    least: u16,
    most: u16,
}

impl Touches {
    /// No square has this many others within reach.
    const ENDLESS: u16 = u16::MAX;
    const ANY: Self = Self { least: 0, most: Self::ENDLESS };

    fn of(size: Size) -> Self {
        let clamped = |number: u64| number.try_into().unwrap_or(Self::ENDLESS);
        Self { least: clamped(size.least), most: clamped(size.most) }
    }

    /// What is left after some `touches`, unless those are too many.
    fn after(self, touches: u16) -> Option<Self> {
        let most = match self.most {
            Self::ENDLESS => Self::ENDLESS,
            most => most.checked_sub(touches)?,
        };
        Some(Self { least: self.least.saturating_sub(touches), most })
    }

    /// All numbers from this one on are alike to the range.
    fn saturation(self) -> u16 {
        if self.most == Self::ENDLESS { self.least } else { self.most + 1 }
    }
}

/// A strip's rule, as it applies to states.
struct Rule<'a> {
    strip: &'a Strip,
    /// The touches of a square ahead are counted up to this.
    saturation: u16,
    /// No square may have more.
    most_touches: u16,
    /// For each square of the cross-section, how many squares later the last one comes that can touch it.
    waits: Vec<usize>,
    /// The counters that have a bound, in ascending order.
    bounded: Vec<usize>,
}

impl<'a> Rule<'a> {
    fn of(strip: &'a Strip) -> Self {
        let ranges = [strip.with_choice, strip.without_choice, strip.past_the_end].map(Touches::of);
        let mut waits = vec![0; strip.width()];
        for (across, choices) in (0..).zip(&strip.choices) {
            for &distance in choices.iter().flat_map(|choice| &choice.touches) {
                let touched = (across + distance).rem_euclid(strip.width() as isize) as usize;
                waits[touched] = waits[touched].max(distance.min(0).unsigned_abs());
            }
        }
        Self {
            strip,
            saturation: ranges.iter().map(|range| range.saturation()).fold(0, u16::max),
            most_touches: ranges.iter().map(|range| range.most).fold(0, u16::max),
            waits,
            bounded: strip.counters.iter().positions(|&bounds| bounds != Size::ANY).collect(),
        }
    }

    /// Nothing is asked of the squares before the strip's start.
    fn start(&self) -> State {
        let touches = self.strip.choices.iter().flatten().flat_map(|choice| &choice.touches);
        State {
            behind: vec![Touches::ANY; self.waits.iter().copied().fold(0, usize::max)],
            ahead: vec![0; 1 + touches.copied().fold(0, isize::max) as usize],
            counters: vec![0; self.bounded.len()],
        }
    }

    /// The state once the next square, which is this far `across`, has taken a choice or none.
    fn after(&self, state: &State, across: usize, choice: Option<&StripChoice>) -> Option<State> {
        let strip = self.strip;
        let allowed = if choice.is_some() { strip.with_choice } else { strip.without_choice };
        let own = Touches::of(allowed).after(state.ahead[0])?;
        // In both lists, a square's position is now its distance.
        let mut behind = [&[own], &state.behind[..]].concat();
        let mut ahead = [&state.ahead[..], &[0]].concat();
        let mut counters = state.counters.clone();

        for &distance in choice.iter().flat_map(|choice| &choice.touches) {
            let at = distance.unsigned_abs();
            if distance < 0 {
                behind[at] = behind[at].after(1)?;
            } else if ahead[at] == self.most_touches {
                return None;
            } else {
                ahead[at] = self.saturation.min(ahead[at] + 1);
            }
        }
        for counter in choice.iter().flat_map(|choice| &choice.counters) {
            let Ok(at) = self.bounded.binary_search(counter) else { continue };
            let bounds = strip.counters[*counter];
            match u64::from(counters[at]) {
                count if count == bounds.most => return None,
                count if count == bounds.least && bounds.is_endless() => {}
                _ => counters[at] += 1,
            }
        }

        // A square that nothing more can touch is judged, and forgotten.
        let earlier_squares = (0..strip.width()).rev().cycle().skip(strip.width() - 1 - across);
        for (distance, (touches, square)) in behind.iter_mut().zip(earlier_squares).enumerate() {
            if distance >= self.waits[square] && std::mem::replace(touches, Touches::ANY).least > 0
            {
                return None;
            }
        }
        behind.pop();
        ahead.remove(0);
        Some(State { behind, ahead, counters })
    }

    fn may_end(&self, State { behind, ahead, counters }: &State) -> bool {
        let bounds = self.bounded.iter().map(|&counter| self.strip.counters[counter]);
        behind.iter().all(|touches| touches.least == 0)
            && ahead.iter().all(|&touches| self.strip.past_the_end.contains(touches.into()))
            && bounds.zip(counters).all(|(bounds, &count)| bounds.contains(count.into()))
    }
}
