//! How a problem looks to the engines: its matrix, its formula, and a recorded search.

pub(crate) mod trace;

use crate::{
    budget::{Budget, Flow},
    case::Case,
    cnf::{Amo, Lit, Var},
    cover::Cover,
    encode::{BoardCover, Formula, Inputs},
    format,
    index::Lists,
    limits,
    problem::Square,
};

/// How many clauses of each kind are kept as examples.
const EXAMPLES: usize = 6;

/// A case's exact-cover matrix.
pub(crate) struct Matrix {
    pub cover: Cover,
    /// For each option, its square in chess notation or its number from 1.
    pub labels: Vec<String>,
    /// For a board, the square of each option.
    pub squares: Lists<Square>,
}

impl Matrix {
    /// The case has no symmetry, so there is one matrix.
    pub fn of(case: Case, budget: &Budget) -> Flow<Self> {
        Ok(match case {
            Case::Cover(cover) => {
                let labels = (1..=cover.option_count()).map(|number| number.to_string()).collect();
                Self { cover: cover.clone(), labels, squares: Lists::default() }
            }
            Case::Board(case) => {
                let matrix = BoardCover::of(case, budget)?;
                let name = |&square: &Square| format::square_name(case.problem.board(), square);
                Self {
                    labels: matrix.squares.entries().iter().map(name).collect(),
                    cover: matrix.cover,
                    squares: matrix.squares,
                }
            }
        })
    }
}

/// The clauses that have one meaning.
pub(crate) struct ClauseGroup {
    pub meaning: String,
    pub clauses: u64,
    /// The first few, with named variables.
    pub examples: Vec<Vec<String>>,
}

/// A case's formula.
pub(crate) struct Clauses {
    pub inputs: usize,
    pub variables: usize,
    pub groups: Vec<ClauseGroup>,
}

impl Clauses {
    pub fn of(case: Case, amo: Amo, budget: &Budget) -> Flow<Self> {
        let Formula { constraints, inputs } = Formula::of(case, budget)?;
        let variable = |var: Var| match (case, &inputs, var.index().checked_sub(constraints.inputs))
        {
            (_, _, Some(helper)) => format!("t{}'", helper + 1),
            (Case::Board(case), Inputs::Squares(squares), _) => {
                format::square_name(case.problem.board(), squares[var])
            }
            _ => format!("o{}", var.index() + 1),
        };
        let literal = |lit: &Lit| {
            format!("{}{}", if lit.is_positive() { "" } else { "¬" }, variable(lit.var()))
        };
        let (inputs, variables) = (constraints.inputs, constraints.variables);
        let (mut all, mut literals) = (Self { inputs, variables, groups: Vec::new() }, 0);
        for block in &constraints.blocks {
            let mut group =
                ClauseGroup { meaning: block.meaning.clone(), clauses: 0, examples: Vec::new() };
            all.variables = block.encode(amo, all.variables, &mut |clause| {
                (group.clauses, literals) = (group.clauses + 1, literals + clause.len() as u64);
                if group.examples.len() < EXAMPLES {
                    group.examples.push(clause.iter().map(literal).collect());
                }
                limits::LITERALS.check("the formula", literals)?;
                Ok(budget.check()?)
            })?;
            all.groups.extend((group.clauses > 0).then_some(group));
        }
        Ok(all)
    }
}
