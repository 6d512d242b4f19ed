//! A formula in the words of its problem: each variable has a name, and each clause the rule that it comes from.

use std::ops::Range;

use itertools::Itertools;

use super::items::zone_name;
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
        limits::{self, Limit},
    },
    encode::{
        Formula, Recipe,
        cnf::{Lit, Var},
    },
    model::{Case, Choice},
    problem::instance::Instance,
};

/// How many clauses of each rule a summary keeps.
const EXAMPLES: usize = 6;

pub(crate) struct NamedFormula {
    /// What the first variables stand for. The others are helpers.
    pub choices: Vec<Choice>,
    names: Vec<String>,
    pub variables: usize,
    /// The clauses that were kept.
    pub clauses: Lists<Lit>,
    pub rules: Vec<Rule>,
}

/// The clauses that have one meaning.
pub(crate) struct Rule {
    pub meaning: String,
    pub clauses: u64,
    /// Where those of them are that were kept.
    pub kept: Range<usize>,
}

impl NamedFormula {
    /// With the first few clauses of each rule.
    pub fn summary(instance: Instance, case: Case, recipe: Recipe, budget: &Budget) -> Flow<Self> {
        Self::of(instance, Formula::of(case, recipe, budget)?, EXAMPLES, limits::LITERALS, budget)
    }

    /// With every clause.
    pub fn whole(instance: Instance, case: Case, recipe: Recipe, budget: &Budget) -> Flow<Self> {
        let formula = Formula::of(case, recipe, budget)?;
        Self::of(instance, formula, usize::MAX, limits::WATCHED_LITERALS, budget)
    }

    fn of(
        instance: Instance,
        Formula { constraints, choices }: Formula,
        most_kept: usize,
        limit: Limit,
        budget: &Budget,
    ) -> Flow<Self> {
        let mut clauses = Lists::default();
        let mut rules = Vec::new();
        let mut variables = constraints.variables;
        let mut literals = 0;
        for block in &constraints.blocks {
            let first = clauses.len();
            let mut count = 0;
            variables = constraints.encode_block(block, variables, &mut |clause| {
                count += 1;
                literals += clause.len() as u64;
                if clauses.len() - first < most_kept {
                    clauses.push(clause.iter().copied());
                }
                limit.check("the formula", literals)?;
                Ok(budget.check()?)
            })?;
            if count > 0 {
                let meaning = as_on_the_board(instance, &block.meaning);
                rules.push(Rule { meaning, clauses: count, kept: first..clauses.len() });
            }
        }

        let name = |&choice: &Choice| {
            // A bare number would look like a variable's.
            let name = instance.family().name_of(choice);
            let is_number = name.starts_with(|first: char| first.is_ascii_digit());
            if is_number { format!("o{name}") } else { name }
        };
        let names = budget.watch(choices.iter()).map(name).collect_vec();
        budget.check()?;
        Ok(Self { choices, names, variables, clauses, rules })
    }

    pub fn clause_count(&self) -> u64 {
        self.rules.iter().map(|rule| rule.clauses).sum()
    }

    pub fn name_of(&self, var: Var) -> String {
        let helper = || format!("t{}'", var.index() - self.names.len() + 1);
        self.names.get(var.index()).cloned().unwrap_or_else(helper)
    }

    /// A clause as in `(¬a4 ∨ ¬b4)`, with no more than the `most` literals.
    pub fn written(&self, clause: &[Lit], most: usize) -> String {
        let literal = |lit: &Lit| {
            format!("{}{}", if lit.is_positive() { "" } else { "¬" }, self.name_of(lit.var()))
        };
        let more = (clause.len() > most).then(|| format!("… {} more", clause.len() - most));
        format!("({})", clause.iter().take(most).map(literal).chain(more).format(" ∨ "))
    }
}

/// The meaning of some clauses ends in a row, a column, a region or a kind, by number. This names that as the board does.
fn as_on_the_board(instance: Instance, meaning: &str) -> String {
    let renamed = || {
        let problem = instance.as_board_problem()?;
        let (rule, zone) = meaning.rsplit_once(": ")?;
        let (word, number) = zone.split_once(' ')?;
        if word == "kind" {
            let symbol = problem.symbols().get(number.parse::<usize>().ok()?)?.to_string();
            let kind = if problem.rules.is_peaceable() { "black" } else { &symbol };
            return Some(format!("the number of {kind} pieces"));
        }
        let letters = [("row", 'R'), ("column", 'C'), ("region", 'G')];
        let (_, letter) = letters.into_iter().find(|&(known, _)| known == word)?;
        let number = number.parse::<u32>().ok()?.checked_sub(1)?;
        Some(format!("{rule}: {}", zone_name(problem, letter, number)))
    };
    renamed().unwrap_or_else(|| meaning.into())
}
