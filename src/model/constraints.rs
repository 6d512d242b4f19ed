//! A problem as plain data: choices, and blocks of constraints that each bound how many of a set are chosen.

use super::{Choice, Size};
use crate::base::index::{Lists, index_type};

index_type! {
    /// A choice, by its position in a model.
    pub(crate) struct ChoiceId
}

/// What a [`Block`] asks of its sets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Constraint {
    /// The number of chosen members of each set is within these bounds.
    Between(Size),
    /// The sets come in pairs that have no member in common, and the first of each has at most one chosen
    /// member. The number in the second is within `with` if the first has one, and otherwise within `without`.
    Either { with: Size, without: Size },
    /// Each set has as many chosen members as the size of the solution. None is of kind 0.
    AsMany,
    /// Each set has at most one, and every choice is in exactly one set. So a solution is no larger
    /// than the number of sets, and if it is as large, it has what `when_full` says.
    Partition { when_full: String },
    /// There is a set for each choice, with the others that it conflicts with, in ascending order.
    /// Conflict is mutual.
    Conflicts,
    /// The sets come in runs of these lengths. In each run, at most one set has chosen members.
    Colours(Vec<usize>),
}

/// Sets that have one constraint and one meaning.
pub(crate) struct Block<'a> {
    /// The meaning in words, for a reader of the formula.
    pub meaning: String,
    pub constraint: Constraint,
    pub sets: Lists<ChoiceId>,
    /// What a matrix calls each set, pair or run.
    pub name: Box<dyn Fn(usize) -> String + 'a>,
}

impl<'a> Block<'a> {
    pub fn new(meaning: impl Into<String>, constraint: Constraint, sets: Lists<ChoiceId>) -> Self {
        Self { meaning: meaning.into(), constraint, sets, name: Box::new(|_| String::new()) }
    }

    pub fn named(self, name: impl Fn(usize) -> String + 'a) -> Self {
        Self { name: Box::new(name), ..self }
    }
}

/// Choices and constraints. A solution is a set of the choices that keeps every block, has a size
/// within `size`, and is unchanged by `images`.
pub(crate) struct Model<'a> {
    /// In ascending order.
    pub choices: Vec<Choice>,
    /// Further choices that the others determine, and that are no part of a solution. Their ids follow the others', and
    /// each is listed by the choice that it is about.
    pub auxiliaries: Vec<ChoiceId>,
    /// What several choices are called, such as "pieces".
    pub noun: &'static str,
    pub blocks: Vec<Block<'a>>,
    pub size: Size,
    /// Whether the blocks alone give every solution that size, so that nothing need count it.
    pub is_sized: bool,
    /// Where a symmetry takes each choice. It is empty for the identity.
    pub images: Vec<ChoiceId>,
    /// A partition that follows from the blocks, if the family knows one that helps a formula.
    pub implied_partition: Option<Lists<ChoiceId>>,
}

impl<'a> Model<'a> {
    pub fn new(choices: Vec<Choice>, noun: &'static str, blocks: Vec<Block<'a>>) -> Self {
        Self {
            choices,
            auxiliaries: Vec::new(),
            noun,
            blocks,
            size: Size::ANY,
            is_sized: false,
            images: Vec::new(),
            implied_partition: None,
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = ChoiceId> + Clone + use<> {
        (0..self.choices.len()).map(ChoiceId::new)
    }

    /// A new auxiliary choice, which some block must define. It lies where the choice does that it is `about`.
    pub fn add_auxiliary(&mut self, about: ChoiceId) -> ChoiceId {
        let earlier = about.index().checked_sub(self.choices.len());
        self.auxiliaries.push(earlier.map_or(about, |position| self.auxiliaries[position]));
        ChoiceId::new(self.choices.len() + self.auxiliaries.len() - 1)
    }

    /// The choices that add to the size.
    pub fn counted(&self) -> impl Iterator<Item = ChoiceId> + Clone + use<> {
        let count = self.choices.iter().take_while(|choice| choice.is_counted()).count();
        (0..count).map(ChoiceId::new)
    }

    pub fn has_one_kind(&self) -> bool {
        self.choices.last().is_none_or(|choice| choice.is_counted())
    }

    /// The conflict graph as adjacency lists, in a model that was lowered to conflicts.
    pub fn conflicts(&self) -> &Lists<ChoiceId> {
        let block = self.blocks.iter().find(|block| block.constraint == Constraint::Conflicts);
        &block.expect("that is what the lowering is for").sets
    }

    /// The choices that `start` visits as the symmetry is repeated.
    pub fn orbit(&self, start: ChoiceId) -> impl Iterator<Item = ChoiceId> + Clone {
        let next = move |id: &ChoiceId| {
            self.images.get(id.index()).copied().filter(|&image| image != start)
        };
        std::iter::successors(Some(start), next)
    }

    /// Each orbit, from its first member.
    pub fn orbits(&self) -> Lists<ChoiceId> {
        let is_first = |&id: &ChoiceId| self.orbit(id).all(|other| id <= other);
        self.ids().filter(is_first).map(|id| self.orbit(id)).collect()
    }

    /// For each choice, whether it is in a set whose bounds pass a test. There must be no auxiliary ones.
    pub fn is_in_set(&self, test: impl Fn(Size) -> bool) -> Vec<bool> {
        let mut is_in = vec![false; self.choices.len()];
        for block in &self.blocks {
            if matches!(block.constraint, Constraint::Between(bounds) if test(bounds)) {
                block.sets.entries().iter().for_each(|&id| is_in[id] = true);
            }
        }
        is_in
    }

    /// Whether every choice is in a set with one exact number. Then no solution is part of another.
    pub fn is_exact(&self) -> bool {
        self.auxiliaries.is_empty()
            && !self.is_in_set(|bounds| bounds.least == bounds.most).contains(&false)
    }
}
