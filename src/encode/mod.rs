//! Translations of a problem into a matrix or a formula, and of their solutions back.
//!
//! A cross-check is only worth its independence, so a board's formula is built from the problem,
//! never from its matrix: `board_cnf` finds its own lines, and shares no code with `board_cover`.

mod board_cnf;
mod board_cover;
mod cliques;
mod cover_cnf;
mod lines;

pub(crate) use self::{board_cover::Geometry, lines::Lines};
use crate::{
    case::{Case, Solution},
    cnf::{Constraints, Var},
    cover::OptionId,
    error::Result,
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
    pub fn of(case: Case) -> Result<Self> {
        match case {
            Case::Board(case) => board_cnf::formula(case),
            Case::Cover(cover) => {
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
