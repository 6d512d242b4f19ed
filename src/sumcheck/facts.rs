//! Facts and steps: the form that every kind of problem takes in a proof.

use itertools::Itertools;

use super::{Claim, Sizes, Statement, board::Board, cover::Cover, wrong};
use crate::{budget::Flow, error::Result, index::index_type};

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
pub(super) struct Facts(Vec<Fact>);

impl Facts {
    pub fn declare(&mut self, fact: Fact) -> FactId {
        self.0.push(fact);
        FactId::new(self.0.len() - 1)
    }
}

/// Receives the steps from the last to the first, each with the facts declared by then.
pub(super) type Visitor<'a> = dyn FnMut(&Facts, Step) -> Flow + 'a;

/// A problem that can be restated as facts and steps.
pub(crate) enum System<'a> {
    Board(Board<'a>),
    Cover(Cover),
}

impl<'a> System<'a> {
    pub fn of(statement: &'a Statement) -> Result<Self> {
        match (&statement.board, &statement.cover) {
            (Some(board), None) => Board::new(board).map(Self::Board),
            (None, Some(cover)) => Cover::new(cover).map(Self::Cover),
            _ => Err(wrong("board", "give either a board or a cover")),
        }
    }

    /// The names of the problem's symmetries, the identity first.
    pub fn group(&self) -> Vec<&'static str> {
        match self {
            Self::Board(board) => board.group(),
            Self::Cover(_) => vec![super::SYMMETRIES[0]],
        }
    }

    /// The numbers of the steps under one of the symmetries, ascending.
    pub fn steps(&self, symmetry: &str) -> Vec<usize> {
        match self {
            Self::Board(board) => board.steps(symmetry),
            Self::Cover(cover) => cover.steps(),
        }
    }

    /// Shows `visit` the steps of a claim from the last to the first, and returns all the facts.
    ///
    /// Each step is derived only when the one before it has been dealt with, so that a checker
    /// does no more work than the certificate has paid for with values.
    pub fn derive(
        &self,
        claim: &Claim,
        mut visit: impl FnMut(&[Fact], Step) -> Flow,
    ) -> Flow<Vec<Fact>> {
        let order = claim.order()?;
        if !order.iter().copied().sorted().eq(self.steps(&claim.symmetry)) {
            return Err(wrong("order", "it must name each step of the problem once").into());
        }
        let mut facts = Facts::default();
        let size = match claim.sizes()? {
            Sizes::Between(least, most) => Some(facts.declare(Fact { values: most + 1, least })),
            Sizes::All | Sizes::Each => None,
        };
        let mut with_size = |facts: &Facts, mut step: Step| {
            step.changes.extend(size.map(|fact| (fact, Change::Add(step.size))));
            visit(&facts.0, step)
        };
        match self {
            Self::Board(it) => it.derive(&claim.symmetry, &order, &mut facts, &mut with_size),
            Self::Cover(it) => it.derive(&order, &mut facts, &mut with_size),
        }?;
        Ok(facts.0)
    }
}
