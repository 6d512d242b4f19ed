//! Restates what a matrix cannot say, by auxiliary choices that are called *helpers*.
//!
//! An item only counts options, so it knows no "not" and no "if". A *tie* is an item that is to be covered exactly
//! once, and that a helper has in common with some choices. The helper is then chosen just when none of them is. That
//! gives a "not", and twice over it gives a copy. The choices always determine the helpers, so each solution of the
//! model is exactly one of the matrix.

use itertools::Itertools;

use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
        limits,
    },
    model::{Block, Choice, ChoiceId, Constraint, Model, Size},
};

/// The kind of every helper. A helper has the number of the choice that it is about.
const HELPER: usize = 1000;

pub(super) fn is_helper(choice: Choice) -> bool {
    choice.kind() == HELPER
}

/// Leaves a model with no `Either` or `AsMany`, and with a symmetry only if an option can be a whole orbit.
/// Returns the choices that each option is to hold, in an order that keeps those about one square together.
pub(super) fn restate(model: &mut Model, budget: &Budget) -> Flow<Lists<ChoiceId>> {
    let orbits = model.orbits();
    let has_only_pieces_of_one_kind = model.has_one_kind() && model.auxiliaries.is_empty();
    if has_only_pieces_of_one_kind && model.blocks.iter().all(is_plain) && can_merge(model, &orbits)
    {
        return Ok(orbits);
    }

    let mut sort_keys = vec![0; model.choices.len()];
    for orbit in orbits.iter() {
        budget.check()?;
        let least_number = orbit.iter().map(|&id| model.choices[id].index()).min().unwrap_or(0);
        for &id in orbit {
            sort_keys[id] = least_number;
        }
    }

    let (plain, to_restate): (Vec<_>, Vec<_>) = model.blocks.drain(..).partition(is_plain);
    let of_first_kind = model.counted().collect_vec();
    let mut helpers =
        Helpers { model, sort_keys, ties: Vec::new(), counts: Vec::new(), entries: 0 };
    // The model's auxiliary choices are the first helpers, so they keep their ids.
    for about in std::mem::take(&mut helpers.model.auxiliaries) {
        helpers.add(about);
    }
    for block in &to_restate {
        helpers.restate_block(block, &of_first_kind, budget)?;
    }
    // The members of an orbit are all chosen or none is, since each is the negation of one helper.
    for orbit in orbits.iter().filter(|orbit| orbit.len() > 1) {
        budget.check()?;
        let is_left_out = helpers.add(orbit[0]);
        helpers.ties.extend(orbit.iter().map(|&id| vec![id, is_left_out]));
    }

    let Helpers { model, sort_keys, ties, counts, entries: _ } = helpers;
    let ties = ties.into_iter().sorted_by_key(|tie| sort_keys[tie[0]]).collect();
    let ties = Block::new("a helper follows a choice", Constraint::Between(Size::exactly(1)), ties);
    model.blocks = plain;
    model.blocks.push(ties.named(|tie| format!("T{}", tie + 1)));
    model.blocks.extend(counts);
    model.images.clear();
    budget.check()?;
    Ok(model.ids().sorted_by_key(|&id| sort_keys[id]).map(|id| [id]).collect())
}

/// Whether a matrix can say what the block does with no helpers.
fn is_plain(block: &Block) -> bool {
    !matches!(block.constraint, Constraint::Either { .. } | Constraint::AsMany)
}

/// Whether each orbit can become one option.
fn can_merge(model: &Model, orbits: &Lists<ChoiceId>) -> bool {
    if model.images.is_empty() {
        return true;
    }
    // To make up the size, the orbits that move must have one length.
    let have_one_length = orbits.iter().map(<[_]>::len).filter(|&length| length > 1).all_equal();

    // An option covers an item only once. So an orbit may have two members in a set only where that makes no
    // difference, or rules the orbit out.
    let counts_past_one = |block: &&Block| match block.constraint {
        Constraint::Between(size) => size.most > 1 && size != Size::at_least(1),
        _ => false,
    };
    let mut counted_sets =
        model.blocks.iter().filter(counts_past_one).flat_map(|block| block.sets.iter());
    have_one_length
        && counted_sets.all(|set| set.iter().map(|&id| model.orbit(id).min()).all_unique())
}

struct Helpers<'m, 'a> {
    model: &'m mut Model<'a>,
    /// For each choice, the key by which its option is sorted.
    sort_keys: Vec<usize>,
    /// Sets that have exactly one chosen member.
    ties: Vec<Vec<ChoiceId>>,
    /// Blocks of one set each, which replace those that a matrix cannot say.
    counts: Vec<Block<'a>>,
    /// The entries that the ties and the counts add to the matrix.
    entries: u64,
}

impl Helpers<'_, '_> {
    /// A new helper, whose option goes beside that of the choice that it is `about`.
    fn add(&mut self, about: ChoiceId) -> ChoiceId {
        self.model.choices.push(self.model.choices[about].of_kind(HELPER));
        self.sort_keys.push(self.sort_keys[about]);
        ChoiceId::new(self.sort_keys.len() - 1)
    }

    /// A helper that is chosen exactly when none of a set is. The set has at most one chosen member.
    fn not(&mut self, set: &[ChoiceId]) -> ChoiceId {
        let helper = self.add(set[0]);
        self.ties.push([set, &[helper]].concat());
        self.entries += set.len() as u64 + 1;
        helper
    }

    /// Requires that the number of chosen members of a set is within `size`.
    fn count(&mut self, name: String, set: Vec<ChoiceId>, size: Size) {
        self.entries += set.len() as u64;
        let sets = [set].into_iter().collect();
        let block = Block::new("a count with helpers", Constraint::Between(size), sets);
        self.counts.push(block.named(move |_| name.clone()));
    }

    /// Replaces an `Either` or an `AsMany` by ties and counts.
    fn restate_block(
        &mut self,
        block: &Block,
        of_first_kind: &[ChoiceId],
        budget: &Budget,
    ) -> Flow {
        let Constraint::Either { with, without } = block.constraint else {
            for set in block.sets.iter() {
                self.balance(of_first_kind, set);
            }
            return Ok(());
        };
        for (pair, (condition, counted)) in block.sets.iter().tuples().enumerate() {
            self.either(condition, counted, with, without, &(block.name)(pair));
            limits::ENTRIES.check("the matrix", self.entries)?;
            budget.require_memory("the matrix", 60 * self.entries)?;
            budget.check()?;
        }
        Ok(())
    }

    /// Requires that two sets have equally many chosen members. They do exactly when the chosen members of the first,
    /// and those that are left out of the second, are together as many as the whole second set.
    fn balance(&mut self, first: &[ChoiceId], second: &[ChoiceId]) {
        let left_out = second.iter().map(|&id| self.not(&[id])).collect_vec();
        self.count(
            "balance".into(),
            [first, &left_out].concat(),
            Size::exactly(second.len() as u64),
        );
    }

    /// Bounds the chosen members of `counted`: by `with` if a member of `condition` is chosen, and else by `without`.
    ///
    /// There is an item for the lower bounds and one for the upper. Each has the larger of its two bounds, and when the
    /// smaller one applies, padding makes up the difference.
    fn either(
        &mut self,
        condition: &[ChoiceId],
        counted: &[ChoiceId],
        with: Size,
        without: Size,
        name: &str,
    ) {
        let members = counted.len() as u64;
        let mut negation = None;

        let least_with = with.least.min(members + 1);
        let least_without = without.least.min(members + 1);
        let padding = self.padding(condition, least_with, least_without, &mut negation);
        let least = least_with.max(least_without);
        if least > 0 {
            self.count(format!("{name}+"), [counted, &padding].concat(), Size::at_least(least));
        }

        let most_with = with.most.min(members);
        let most_without = without.most.min(members);
        let padding = self.padding(condition, most_with, most_without, &mut negation);
        let most = most_with.max(most_without);
        if most < members + padding.len() as u64 {
            self.count(format!("{name}-"), [counted, &padding].concat(), Size::at_most(most));
        }
    }

    /// Choices of which none is made when the larger of two bounds applies, and as many as their difference when the
    /// smaller one does. `negation` keeps the helper that negates the `condition`, once there is one to copy it from.
    fn padding(
        &mut self,
        condition: &[ChoiceId],
        with: u64,
        without: u64,
        negation: &mut Option<ChoiceId>,
    ) -> Vec<ChoiceId> {
        if with >= without {
            return (without..with).map(|_| self.not(condition)).collect();
        }
        // The condition itself makes up one, and each copy of it another.
        let mut padding = condition.to_vec();
        for _ in with + 1..without {
            let negation = *negation.get_or_insert_with(|| self.not(condition));
            padding.push(self.not(&[negation]));
        }
        padding
    }
}
