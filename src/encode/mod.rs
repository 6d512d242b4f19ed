//! Translations of a problem into a matrix or a formula, and of their solutions back.
//!
//! A cross-check is only worth its independence, so a board's formula is built from the problem,
//! never from its matrix: `board_cnf` finds its own lines, and shares no code with `geometry`.

mod board_cnf;
mod board_cover;
mod cliques;
mod cover_cnf;
mod encoding;
mod geometry;
mod lines;

pub use self::encoding::Encoding;
pub(crate) use self::{board_cover::BoardCover, geometry::Geometry, lines::Lines};
use crate::{
    budget::{Budget, Flow},
    case::{Case, Solution},
    cnf::{Constraints, Var},
    cover::OptionId,
    problem::Square,
};

/// A case as constraints, and what their input variables stand for.
pub(crate) struct Formula {
    pub constraints: Constraints,
    pub inputs: Inputs,
}

/// What each input variable stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Inputs {
    /// A piece on this square.
    Squares(Vec<Square>),
    /// The option with the same number.
    Options,
}

impl Formula {
    pub fn of(case: Case, budget: &Budget) -> Flow<Self> {
        match case {
            Case::Board(case) => board_cnf::formula(case, budget),
            Case::Cover(cover) => {
                let size =
                    cover.item_count() + cover.option_count() + cover.options.entries().len();
                budget.require_memory("the formula", 40 * size as u64)?;
                Ok(Self { constraints: cover_cnf::constraints(cover), inputs: Inputs::Options })
            }
        }
    }
}

impl Inputs {
    /// The solution in which these inputs are true.
    pub fn solution(&self, chosen: &[Var]) -> Solution {
        match self {
            Self::Squares(squares) => {
                Solution::Placement(chosen.iter().map(|&var| squares[var]).collect())
            }
            Self::Options => {
                Solution::Selection(chosen.iter().map(|var| OptionId::new(var.index())).collect())
            }
        }
    }
}
