//! Says whether a listed solution is legal, straight from the definition of its problem.
//!
//! A refutation shows that the list lacks nothing. This file shows that it has nothing too many.

use itertools::{Either, Itertools};
use rustc_hash::FxHashMap;

use super::problem::{Family, Pieces, Problem};
use crate::{
    base::{
        budget::{Budget, Flow},
        limits,
        text::Line,
    },
    proof::check::definition::{Arena, Cover, Entry, Piece, Range},
};

/// The number of a solution's options, or of its pieces of kind 0.
pub(super) fn solution_size(solution: &[u64]) -> usize {
    // The position of an option is far below the number of any piece of kind 1.
    solution.iter().filter(|&&number| Piece::from_number(number).kind == 0).count()
}

/// Rejects the `solution` that was read from a `line`, unless it is legal. Any size passes for an optimum.
pub(super) fn judge(solution: &[u64], line: Line, problem: &Problem, budget: &Budget) -> Flow {
    let judge = Judge { line, has_blocking: problem.has_blocking, budget };
    match &problem.family {
        Family::Board { arena, .. } | Family::Graph(arena) => judge.placement(solution, arena)?,
        Family::Cover(cover) | Family::Puzzle { cover, .. } => judge.selection(solution, cover)?,
    }

    let size = solution_size(solution);
    if matches!(problem.pieces, Pieces::Exactly(wanted) if wanted != size as u64) {
        return judge.illegal(format!("it has the wrong size, {size}"));
    }
    Ok(())
}

struct Judge<'a> {
    line: Line<'a>,
    has_blocking: bool,
    budget: &'a Budget,
}

/// The kind of the piece on each square that has one.
type Occupants = FxHashMap<usize, usize>;

impl Judge<'_> {
    fn illegal(&self, why: String) -> Flow {
        Err(self.line.error_at_start(format!("this is illegal: {why}")).into())
    }

    fn placement(&self, solution: &[u64], arena: &Arena) -> Flow {
        let pieces = solution.iter().map(|&number| Piece::from_number(number)).collect_vec();
        // A ride may visit each square. With no piece, as at a minimum, a board of any size is quick to judge.
        if !pieces.is_empty() {
            limits::AREA.check("the board of a certificate", arena.square_count() as u64)?;
        }
        let mut occupants = Occupants::default();
        for &Piece { kind, square } in &pieces {
            if !arena.is_site(square) {
                return self.illegal(format!("no piece may stand on {}", arena.name_of(square)));
            }
            if occupants.insert(square, kind).is_some() {
                return self.illegal(format!("there are two pieces on {}", arena.name_of(square)));
            }
        }
        if let Some(&square) = arena.placed.iter().find(|square| occupants.get(square) != Some(&0))
        {
            return self
                .illegal(format!("the placed piece on {} is missing", arena.name_of(square)));
        }

        self.attacks(&pieces, &occupants, arena)?;
        self.numbers_of_pieces(&pieces, arena)
    }

    /// Holds the number of each square's attackers to its range, and two armies to their peace.
    fn attacks(&self, pieces: &[Piece], occupants: &Occupants, arena: &Arena) -> Flow {
        let rules = arena.rules;
        let is_watched =
            |square: &usize| rules.watches_empty_squares() || occupants.contains_key(square);

        // Only the attacked squares are stored, so that a large board with few pieces is quick to judge.
        let mut attackers = FxHashMap::<usize, usize>::default();
        for &piece in pieces {
            let is_empty = |square: &usize| !occupants.contains_key(square);
            let reached = match self.has_blocking {
                true => Either::Left(
                    arena.rays(piece).flat_map(|ray| ray.take_while_inclusive(is_empty)),
                ),
                false => Either::Right(arena.attacks(piece)),
            };
            let attacked = self.budget.watch(reached).filter(is_watched);
            let attacked = attacked.sorted_unstable().dedup();
            self.budget.check()?;
            for square in attacked {
                let victim = occupants.get(&square);
                if victim.is_some_and(|&kind| rules.forbids_attack_between(piece.kind, kind)) {
                    let attacker = arena.name_of(piece.square);
                    return self.illegal(format!("{attacker} attacks {}", arena.name_of(square)));
                }
                *attackers.entry(square).or_default() += 1;
            }
        }

        let require = |square: usize, allowed: Range| {
            let count = attackers.get(&square).copied().unwrap_or(0);
            if allowed.contains(count) {
                return Ok(());
            }
            self.illegal(format!(
                "{} has the wrong number of attackers, {count}",
                arena.name_of(square)
            ))
        };
        for piece in pieces {
            require(piece.square, rules.piece)?;
        }
        if rules.watches_empty_squares() {
            for square in 0..arena.square_count() {
                self.budget.check()?;
                // The rules ignore holes, walls and exempt squares.
                if matches!(arena.symbol(square), b'.' | b'+') && !occupants.contains_key(&square) {
                    require(square, rules.empty)?;
                }
            }
        }
        Ok(())
    }

    /// Counts the pieces of each kind, and those in each zone.
    fn numbers_of_pieces(&self, pieces: &[Piece], arena: &Arena) -> Flow {
        let mut of_kind = vec![0; arena.kinds];
        let mut in_zone = vec![0; arena.zone_count()];
        for piece in pieces {
            of_kind[piece.kind] += 1;
            for zone in arena.zones_of(piece.square) {
                in_zone[zone] += 1;
            }
        }

        if arena.rules.is_peaceable {
            if of_kind[0] != of_kind[1] {
                return self.illegal("the two armies differ in size".into());
            }
        } else if of_kind[1..] != arena.further_counts {
            return self.illegal("a further kind has the wrong number of pieces".into());
        }
        if in_zone.iter().any(|&count| Some(count) != arena.quota) {
            return self.illegal("a row, a column or a region does not have its quota".into());
        }
        Ok(())
    }

    fn selection(&self, solution: &[u64], cover: &Cover) -> Flow {
        if let Some((option, _)) = solution.iter().tuple_windows().find(|(a, b)| a == b) {
            return self.illegal(format!("it has option {} twice", option + 1));
        }

        let mut times_covered = vec![0; cover.bounds.len()];
        // For each secondary item that is used, the colour that it was given, if any.
        let mut colours = FxHashMap::<usize, Option<usize>>::default();
        for &option in solution {
            let is_known = option < cover.options.len() as u64;
            let entries = if is_known { cover.options.get(option as usize) } else { &[] };
            if entries.is_empty() {
                return self
                    .illegal(format!("there is no option {} with a primary item", option + 1));
            }
            for &Entry { item, colour } in entries {
                if let Some(times) = times_covered.get_mut(item) {
                    *times += 1;
                } else if let Some(earlier) = colours.insert(item, colour)
                    && (colour.is_none() || colour != earlier)
                {
                    return self.illegal(format!("two options clash on item {}", item + 1));
                }
            }
        }

        for (item, (&times, bounds)) in times_covered.iter().zip(&cover.bounds).enumerate() {
            if !bounds.contains(times) {
                return self.illegal(format!("item {} is covered {times} times", item + 1));
            }
        }
        Ok(())
    }
}
