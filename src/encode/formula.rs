//! A model as constraints on Boolean variables.
//!
//! The *inputs* are one variable for each choice, true if the choice is made. Every further variable is defined in both
//! directions, so the formula has exactly one model for each solution.

use itertools::Itertools;

use super::{CardinalityOrder, groups::fewest_groups, leaders};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
    },
    encode::cnf::{
        Amo, Cardinality, Constraints, Lit,
        Requirement::{AtLeastOne, AtMostOne, Total, Unless},
        Var,
    },
    model::{Block, Case, Choice, ChoiceId, Constraint, Lowering, Model, Size, Solution},
};

/// Settings that change a formula's clauses, but not what its models stand for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Recipe {
    pub amo: Amo,
    pub cardinality: Cardinality,
    pub order: CardinalityOrder,
    /// The seed of a random `order`.
    pub seed: u64,
}

/// A case as constraints.
#[derive(Clone)]
pub(crate) struct Formula {
    pub constraints: Constraints,
    /// What each input variable stands for.
    pub choices: Vec<Choice>,
}

fn lit(id: &ChoiceId) -> Lit {
    Var::new(id.index()).lit()
}

fn lits(sets: &Lists<ChoiceId>) -> Lists<Lit> {
    sets.iter().map(|set| set.iter().map(lit)).collect()
}

impl Formula {
    pub fn of(case: Case, recipe: Recipe, budget: &Budget) -> Flow<Self> {
        let model = case.lower(Lowering::Formula, budget)?;
        let mut constraints = Constraints::new(model.choices.len());
        constraints.variables += model.auxiliaries.len();
        for block in &model.blocks {
            budget.check()?;
            add_block(block, &model, &mut constraints);
        }
        add_invariance(&model, &mut constraints);

        let groups = lits(&fewest_groups(&model, budget)?);
        add_size(&model, &groups, &mut constraints);
        if case.leaders_only {
            leaders::add(case, &model.choices, &mut constraints, budget)?;
        }

        let of_auxiliaries = model.auxiliaries.iter().map(|&about| model.choices[about]);
        let of_variables = model.choices.iter().copied().chain(of_auxiliaries).collect_vec();
        recipe.order.sort(&mut constraints, case.problem, &of_variables, recipe.seed);
        constraints.amo = recipe.amo;
        constraints.cardinality = recipe.cardinality;
        constraints.groups = groups;
        constraints.is_antichain = model.size.least == model.size.most || model.is_exact();
        Ok(Self { constraints, choices: model.choices })
    }

    /// The solution in which these inputs are true.
    pub fn solution(&self, chosen: &[Var]) -> Solution {
        chosen.iter().map(|&var| self.choices[var]).collect()
    }
}

/// Requires that the model's symmetry leaves a solution unchanged. Implications round an orbit make all its
/// variables equal.
fn add_invariance(model: &Model, constraints: &mut Constraints) {
    let moved = model.ids().zip(&model.images).filter(|&(id, image)| id != *image);
    let implications = moved.map(|(id, image)| [!lit(&id), lit(image)]).collect();
    let meaning = format!("the symmetry maps {0} to {0}", model.noun);
    constraints.add(meaning, AtLeastOne, implications);
}

/// Bounds the size of a solution. The `groups` partition the inputs, and at most one in each is true.
fn add_size(model: &Model, groups: &Lists<Lit>, constraints: &mut Constraints) {
    let size = model.size;
    let total = Total { least: size.least, most: size.most };

    // A partition with just enough sets has a choice in each, and that gives the size.
    let mut is_sized = model.is_sized;
    for block in &model.blocks {
        if let Constraint::Partition { when_full } = &block.constraint
            && block.sets.len() as u64 == size.least
        {
            constraints.add(when_full, total, lits(&block.sets));
            is_sized = true;
        }
    }

    // Too few groups are stated even where the blocks give the size, since that refutes the formula at once.
    let has_too_few_groups = (groups.len() as u64) < size.least;
    if size.is_empty() {
        constraints.add("no size is possible", AtLeastOne, Lists::from_iter([[]]));
    } else if size != Size::ANY && (!is_sized || has_too_few_groups) {
        let is_counted = |lit: &Lit| model.choices[lit.var()].is_counted();
        let counted_groups = groups.iter().filter(|group| group.iter().any(is_counted));
        let lists = counted_groups.map(|group| group.iter().copied().filter(is_counted)).collect();
        constraints.add(format!("the number of {}", model.noun), total, lists);
    }
}

/// A literal that is true exactly when a member of a set is, by clauses that go to `definitions`.
fn any_of(set: &[ChoiceId], definitions: &mut Lists<Lit>, constraints: &mut Constraints) -> Lit {
    if let [only] = set {
        return lit(only);
    }
    let any = constraints.fresh();
    for member in set {
        definitions.push([!lit(member), any]);
    }
    definitions.push(set.iter().map(lit).chain([!any]));
    any
}

fn add_block(block: &Block, model: &Model, constraints: &mut Constraints) {
    match block.constraint {
        Constraint::Between(size) => add_between(block, size, model, constraints),
        Constraint::Partition { .. } => {
            constraints.add(&block.meaning, AtMostOne, lits(&block.sets))
        }
        Constraint::Either { with, without } => add_either(block, with, without, constraints),
        Constraint::AsMany => add_as_many(block, model, constraints),
        Constraint::Conflicts => add_conflicts(block, constraints),
        Constraint::Colours(ref runs) => add_colours(block, runs, constraints),
    }
}

/// Only the bounds that plain clauses and at-most-one constraints cannot state become cardinality constraints.
fn add_between(block: &Block, size: Size, model: &Model, constraints: &mut Constraints) {
    let Block { meaning, sets, name, constraint: _ } = block;
    match size {
        Size { least: 0, most: 0 } => {
            let units = sets.entries().iter().map(|id| [!lit(id)]).collect();
            constraints.add(meaning, AtLeastOne, units);
        }
        Size { least: 1, most: u64::MAX } => constraints.add(meaning, AtLeastOne, lits(sets)),
        Size { least: 0, most: 1 } => constraints.add(meaning, AtMostOne, lits(sets)),
        Size { least: 1, most: 1 } => {
            constraints.add(meaning, AtLeastOne, lits(sets));
            constraints.add(format!("{meaning} at most once"), AtMostOne, lits(sets));
        }
        Size { least, most } => {
            let counts_only_pieces = model.has_one_kind() && model.auxiliaries.is_empty();
            let is_implied_by_size =
                counts_only_pieces && !model.is_sized && model.size.most <= most;
            let most = if is_implied_by_size { u64::MAX } else { most };
            for (number, set) in sets.iter().enumerate() {
                let meaning = format!("{meaning} the right number of times: {}", name(number));
                let members = set.iter().map(|id| [lit(id)]).collect();
                constraints.add(meaning, Total { least, most }, members);
            }
        }
    }
}

/// States both ranges for each square, each with an *escape*: a literal that is true when the other range applies.
fn add_either(block: &Block, with: Size, without: Size, constraints: &mut Constraints) {
    let mut definitions = Lists::default();
    let mut squares = Vec::new();
    for (own_choices, attackers) in block.sets.iter().tuples() {
        let is_occupied = any_of(own_choices, &mut definitions, constraints);
        squares.push((is_occupied, attackers));
    }
    constraints.add("a square is occupied exactly when a kind is on it", AtLeastOne, definitions);

    for (Size { least, most }, applies_if_occupied) in [(with, true), (without, false)] {
        let mut lists = Lists::default();
        for &(is_occupied, attackers) in &squares {
            let escape = if applies_if_occupied { !is_occupied } else { is_occupied };
            lists.push([escape].into_iter().chain(attackers.iter().map(lit)));
        }
        constraints.add(&block.meaning, Unless { least, most }, lists);
    }
}

/// A set has as many chosen members as there are choices of kind 0 exactly when those choices, and the members that are
/// left out, are together as many as the whole set.
fn add_as_many(block: &Block, model: &Model, constraints: &mut Constraints) {
    for set in block.sets.iter() {
        let of_first_kind = model.counted().map(|id| [lit(&id)]);
        let left_out = set.iter().map(|id| [!lit(id)]);
        let total = Total { least: set.len() as u64, most: set.len() as u64 };
        let meaning = format!("{} as often as the first", block.meaning);
        constraints.add(meaning, total, of_first_kind.chain(left_out).collect());
    }
}

/// A binary clause for each pair that conflicts.
fn add_conflicts(block: &Block, constraints: &mut Constraints) {
    let mut clauses = Lists::default();
    for (from, conflicting) in (0..).map(ChoiceId::new).zip(block.sets.iter()) {
        for to in conflicting.iter().filter(|&&to| from < to) {
            clauses.push([!lit(&from), !lit(to)]);
        }
    }
    constraints.add(&block.meaning, AtLeastOne, clauses);
}

/// Each set is a colour, with a literal that says that it is in use. At most one is in each run.
fn add_colours(block: &Block, runs: &[usize], constraints: &mut Constraints) {
    let mut definitions = Lists::default();
    let mut in_use = Lists::default();
    let mut sets = block.sets.iter();
    for &run in runs {
        let colours = sets.by_ref().take(run);
        in_use.push(colours.map(|set| any_of(set, &mut definitions, constraints)));
    }
    constraints.add("a colour is in use exactly when a choice gives it", AtLeastOne, definitions);
    constraints.add(&block.meaning, AtMostOne, in_use);
}
