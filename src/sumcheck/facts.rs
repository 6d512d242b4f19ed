//! Facts and steps: the form that every kind of problem takes in a proof.

use crate::{budget::Flow, index::index_type};

index_type! {
    /// A fact, such as "this line holds a piece" or "how often this item is covered".
    pub(crate) struct FactId
}

/// A fact has one of the values `0..values`, and starts at 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fact {
    pub values: usize,
    /// A solution leaves the fact with this value or a higher one.
    pub least: usize,
}

impl Fact {
    /// Two values, of which a solution may leave either.
    pub(super) const FLAG: Self = Self { values: 2, least: 0 };

    pub fn accepts(self, value: usize) -> bool {
        value >= self.least
    }

    /// The value after a change, or `None` if the change is forbidden at this `value`.
    pub fn after(self, change: Change, value: usize) -> Option<usize> {
        match change {
            Change::Add(amount) => Some(value + amount).filter(|&sum| sum < self.values),
            Change::Raise => Some((value + 1).min(self.values - 1)),
            Change::Seize => (value == 0).then_some(1),
            Change::Share(shared) => (value == 0 || value == shared).then_some(shared),
        }
    }
}

/// What taking a step does to one fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// Adds to the value. Going past the highest is forbidden.
    Add(usize),
    /// Adds 1, but leaves the highest value as it is.
    Raise,
    /// Turns 0 into 1, and is forbidden at any other value.
    Seize,
    /// Turns 0 into this value, leaves this value as it is, and is forbidden at any other.
    Share(usize),
}

/// A square, an orbit of squares or an option, which a solution takes or skips.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// No fact comes twice.
    pub changes: Vec<(FactId, Change)>,
    /// What it adds to the size of a solution.
    pub size: usize,
    /// Whether every solution takes it.
    pub is_forced: bool,
}

/// The facts that have been declared so far.
#[derive(Default)]
pub(super) struct Facts(pub Vec<Fact>);

impl Facts {
    pub fn declare(&mut self, fact: Fact) -> FactId {
        self.0.push(fact);
        FactId::new(self.0.len() - 1)
    }
}

/// Receives the steps from the last to the first, each with the facts declared by then.
pub(super) type Visitor<'a> = dyn FnMut(&Facts, Step) -> Flow + 'a;
