//! The problem of a statement, whichever family it is of, as a source of facts and steps.

use itertools::Itertools;

use super::{
    Change, Claim, EXTENDED_FORMAT, FORMAT_VERSION, Fact, GENERAL_FORMAT, Sizes, Statement, Step,
    board::BasicBoard,
    cover::CoverItems,
    facts::{Facts, Source},
    general_rules::GeneralRules,
    puzzle::PuzzleItems,
};
use crate::{
    base::budget::{Budget, Flow},
    proof::check::wrong,
};

/// Roughly what a step takes while a claim is derived: its number, its orbit and its own facts.
const BYTES_PER_STEP: u64 = 200;

/// A problem that can be restated as facts and steps.
pub(crate) struct System<'a> {
    source: Box<dyn Source>,
    budget: &'a Budget,
}

impl<'a> System<'a> {
    pub fn of(statement: &Statement, budget: &'a Budget) -> Flow<Self> {
        let Statement { format, board, graph, puzzle, cover, .. } = statement;
        let source: Box<dyn Source> = match (board, graph, puzzle, cover, *format) {
            (Some(board), None, None, None, FORMAT_VERSION) => Box::new(BasicBoard::new(board)?),
            (Some(board), None, None, None, GENERAL_FORMAT) => {
                Box::new(GeneralRules::on_board(board, budget)?)
            }
            (None, Some(graph), None, None, GENERAL_FORMAT) => {
                Box::new(GeneralRules::on_graph(graph, budget)?)
            }
            (None, None, Some(puzzle), None, GENERAL_FORMAT | EXTENDED_FORMAT) => {
                Box::new(PuzzleItems::new(puzzle, *format == EXTENDED_FORMAT, budget)?)
            }
            (None, None, None, Some(cover), FORMAT_VERSION) => {
                Box::new(CoverItems::new(cover, budget)?)
            }
            _ => {
                let why = "give a board or a cover in format 2; a board, a graph or a puzzle in format 5; or a puzzle in format 8";
                return Err(wrong("board", why).into());
            }
        };
        Ok(Self { source, budget })
    }

    /// The names of the problem's symmetries, the identity first.
    pub fn group(&self) -> Vec<String> {
        self.source.group()
    }

    /// The numbers of the steps under one of the symmetries, ascending.
    pub fn steps(&self, symmetry: &str) -> Flow<Vec<u64>> {
        let steps = self.source.steps(symmetry, self.budget);
        self.budget.check()?;
        Ok(steps)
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
        self.budget.hold(BYTES_PER_STEP * order.len() as u64)?;
        if !order.iter().copied().sorted().eq(self.steps(&claim.symmetry)?) {
            return Err(wrong("order", "it must name each step of the problem once").into());
        }

        let mut facts = Facts::default();
        let size_fact = match claim.sizes()? {
            Sizes::Between(least, most) => Some(facts.declare(Fact::new(most + 1, least))),
            Sizes::All | Sizes::Each => None,
        };
        let mut visit_with_size = |facts: &Facts, mut step: Step| {
            step.changes.extend(size_fact.map(|fact| (fact, Change::Add(step.size))));
            visit(&facts.declared, step)
        };
        self.source.derive(&claim.symmetry, &order, &mut facts, &mut visit_with_size)?;
        Ok(facts.declared)
    }
}
