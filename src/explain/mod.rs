//! How a problem looks to the engines: its matrix, its formula, and a recorded search.

pub(crate) mod trace;

use crate::{
    budget::{Budget, Flow},
    cnf::{Lit, Var},
    cover::{Cover, OptionId},
    encode::{self, Formula, Recipe},
    limits,
    model::{Case, Choice},
};

/// How many clauses of each kind are kept as examples.
const EXAMPLES: usize = 6;

/// A case's exact-cover matrix.
pub(crate) struct Matrix {
    pub cover: Cover,
    /// For each option its choice, unless it is a helper, and its name.
    pub choices: Vec<Option<Choice>>,
    pub labels: Vec<String>,
}

impl Matrix {
    /// The case has no symmetry, so there is one matrix, with at most one choice for each option.
    pub fn of(case: Case, budget: &Budget) -> Flow<Self> {
        let matrix = encode::Matrix::of(case, budget)?;
        let options = (0..matrix.cover.option_count()).map(OptionId::new);
        let choices = options.clone().map(|option| matrix.choices_of(option).next()).collect();
        let labels = options.map(|option| matrix.label_of(option, case.problem)).collect();
        Ok(Self { cover: matrix.cover.into_owned(), choices, labels })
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
    pub fn of(case: Case, recipe: Recipe, budget: &Budget) -> Flow<Self> {
        let Formula { constraints, choices } = Formula::of(case, recipe, budget)?;
        let variable = |var: Var| match choices.get(var.index()).map(|&it| case.problem.name_of(it))
        {
            // A bare number would look like a variable's.
            Some(name) if name.starts_with(|it: char| it.is_ascii_digit()) => format!("o{name}"),
            Some(name) => name,
            None => format!("t{}'", var.index() - choices.len() + 1),
        };
        let literal = |lit: &Lit| {
            format!("{}{}", if lit.is_positive() { "" } else { "¬" }, variable(lit.var()))
        };
        let (inputs, variables) = (constraints.inputs, constraints.variables);
        let (mut all, mut literals) = (Self { inputs, variables, groups: Vec::new() }, 0);
        for block in &constraints.blocks {
            let mut group =
                ClauseGroup { meaning: block.meaning.clone(), clauses: 0, examples: Vec::new() };
            all.variables = constraints.encode_block(block, all.variables, &mut |clause| {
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
