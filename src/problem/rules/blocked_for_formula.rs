//! The attackers of each square where pieces block, for a formula. It shares no code with `blocked_for_matrix`.
//!
//! A piece attacks along a ray if it is there, and no nearer site is occupied. All of that is said by *gates*: auxiliary
//! choices that are each made exactly when none of their inputs is.

use itertools::Itertools;

use super::{Arena, Moves};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
        limits,
    },
    model::{Block, ChoiceId, Constraint, Model, Size},
};

/// Adds the gates to a model. Returns a set for each site and then each target, in which as many members are chosen as
/// the square has attackers.
pub(super) fn add_gates(
    arena: &Arena,
    moves: &[Moves],
    model: &mut Model,
    budget: &Budget,
) -> Flow<Lists<ChoiceId>> {
    let mut gates = Gates { model, outputs_and_inputs: Lists::default() };
    let pieces = (0..arena.kinds()).flat_map(|kind| arena.of_kind(kind));
    let is_absent = pieces.map(|piece| gates.none_of(&[piece])).collect_vec();

    let mut attackers = Lists::default();
    for square in 0..arena.sites.len() + arena.targets.len() {
        let mut counted = Vec::new();
        for (kind, of_kind) in moves.iter().enumerate() {
            let rays = &of_kind.rays[square];
            let times_reached = rays.entries().iter().counts();
            // A piece that has several rays to the square is one attacker.
            let mut of_repeated_sites = Vec::new();
            for ray in rays.iter() {
                let mut of_this_ray = Vec::new();
                for (distance, site) in ray.iter().enumerate() {
                    let piece = arena.id(kind, *site);
                    let attack = gates.attack(piece, is_absent[piece], &ray[..distance], arena);
                    match times_reached[site] {
                        1 => of_this_ray.push(attack),
                        _ => of_repeated_sites.push((piece, attack)),
                    }
                }
                // At most one piece attacks along a ray, so one choice does for them all.
                counted.extend(gates.any_of(&of_this_ray));
            }
            of_repeated_sites.sort();
            for of_one_piece in of_repeated_sites.chunk_by(|(one, _), (other, _)| one == other) {
                let attacks = of_one_piece.iter().map(|&(_, attack)| attack).dedup();
                counted.extend(gates.any_of(&attacks.collect_vec()));
            }
        }
        attackers.push(counted);

        let entries = gates.outputs_and_inputs.entries().len() as u64;
        limits::ENTRIES.check("the formula", entries)?;
        budget.require_memory("the formula", 40 * entries)?;
        budget.check()?;
    }

    let constraint = Constraint::Either { with: Size::exactly(0), without: Size::at_least(1) };
    let block = Block::new("a piece ends a ride", constraint, gates.outputs_and_inputs);
    model.blocks.push(block);
    Ok(attackers)
}

struct Gates<'m, 'a> {
    model: &'m mut Model<'a>,
    outputs_and_inputs: Lists<ChoiceId>,
}

impl Gates<'_, '_> {
    fn none_of(&mut self, inputs: &[ChoiceId]) -> ChoiceId {
        let output = self.model.add_auxiliary(inputs[0]);
        self.outputs_and_inputs.push([output]);
        self.outputs_and_inputs.push(inputs.iter().copied());
        output
    }

    /// There is no such choice for no inputs.
    fn any_of(&mut self, inputs: &[ChoiceId]) -> Option<ChoiceId> {
        if inputs.len() < 2 {
            return inputs.first().copied();
        }
        let none = self.none_of(inputs);
        Some(self.none_of(&[none]))
    }

    /// The choice that says that a `piece` is there, and that the sites `between` are empty.
    fn attack(
        &mut self,
        piece: ChoiceId,
        is_absent: ChoiceId,
        between: &[ChoiceId],
        arena: &Arena,
    ) -> ChoiceId {
        if between.is_empty() {
            return piece;
        }
        let blockers = between.iter().flat_map(|&site| arena.on(site));
        self.none_of(&blockers.chain([is_absent]).collect_vec())
    }
}
