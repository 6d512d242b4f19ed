//! The rules as a model for a matrix. `encodings/README.md` explains the formulation.
//!
//! Each set becomes an item, and so has a name. The blocks come in this order: quotas, what pairs of pieces may not
//! do, placed pieces, and numbers of attackers. A search breaks ties by the order of the items, so its node counts
//! depend on that. This module shares no code with `for_formula`.

use itertools::Itertools;

use super::{Arena, Direction, Moves, blocked_for_matrix};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
    },
    model::{Block, Choice, ChoiceId, Constraint, Model, Size},
};

/// The model of an arena, given the `moves` of each kind.
pub(crate) fn lower<'a>(arena: &Arena<'a>, moves: Vec<Moves>, budget: &Budget) -> Flow<Model<'a>> {
    let mut model = arena.empty_model();
    model.blocks = quota_blocks(arena);
    // These blocks come last, but are made before `moves` is taken apart.
    let attackers = if arena.has_blocking {
        let sets = blocked_for_matrix::add_rays(arena, &moves, &mut model, budget)?;
        attacker_blocks(arena, &|square| sets.get(square).to_vec(), u64::MAX)
    } else {
        let sets = |square| attackers_of(arena, &moves, square).collect();
        attacker_blocks(arena, &sets, most_attackers(arena, &moves))
    };
    budget.check()?;

    model.blocks.extend(match <[Moves; 1]>::try_from(moves) {
        Ok([moves]) => blocks_of_one_kind(arena, moves),
        Err(moves) => blocks_of_several_kinds(arena, &moves),
    });
    model.blocks.push(placed_block(arena));
    model.blocks.extend(attackers);
    budget.check()?;
    Ok(model)
}

fn placed_block<'a>(arena: &Arena<'a>) -> Block<'a> {
    let sets = arena.placed.iter().map(|&site| [site]).collect();
    let squares = arena.placed.iter().map(|&site| arena.sites[site]).collect();
    Block::new("a placed piece stays", Constraint::Between(Size::at_least(1)), sets)
        .named(by_square(arena, 'P', squares))
}

/// Names sets that are each about one square.
fn by_square<'a>(
    arena: &Arena<'a>,
    letter: char,
    squares: Vec<Choice>,
) -> impl Fn(usize) -> String + use<'a> {
    let label = arena.label.clone();
    move |set| format!("{letter}{}", label(squares[set]))
}

/// Names sets by their numbers, from 1.
fn numbered(prefix: String) -> impl Fn(usize) -> String {
    move |set| format!("{prefix}{}", set + 1)
}

fn quota_blocks<'a>(arena: &Arena) -> Vec<Block<'a>> {
    let Some(quota) = &arena.quota else { return Vec::new() };
    let block = |(_, letter, zones): &(_, char, Lists<ChoiceId>)| {
        let sets = zones.iter().map(|zone| zone.iter().flat_map(|&site| arena.on(site))).collect();
        Block::new("a quota is met", Constraint::Between(Size::exactly(quota.pieces)), sets)
            .named(numbered(format!("Q{letter}")))
    };
    quota.zones.iter().map(block).collect()
}

/// The blocks of the lines and the leaps.
fn blocks_of_one_kind<'a>(arena: &Arena, Moves { directions, leaps, .. }: Moves) -> Vec<Block<'a>> {
    let attackers = arena.rules.piece();
    let has_only_rides = !directions.is_empty() && leaps.entries().is_empty();
    let mut blocks = Vec::new();

    // All the pieces on a line attack each other, so a bound on their attackers is one on the line.
    if !attackers.is_endless() && !arena.has_blocking {
        for Direction { name, lines } in directions {
            let constraint = match attackers.most {
                0 => Constraint::Partition { when_full: String::new() },
                most => Constraint::Between(Size::at_most(most + 1)),
            };
            blocks
                .push(Block::new("a line has few pieces", constraint, lines).named(numbered(name)));
        }
    }
    if arena.rules.forbids_attacks() && !has_only_rides {
        let block = Block::new("no two pieces a leap apart", Constraint::Conflicts, leaps);
        blocks.push(block.named(numbered("K".into())));
    }
    blocks
}

fn blocks_of_several_kinds<'a>(arena: &Arena<'a>, moves: &[Moves]) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    let added_kinds = arena.others.iter().map(|&count| Constraint::Between(Size::exactly(count)));
    let black_army = arena.rules.is_peaceable().then_some(Constraint::AsMany);
    for (kind, number) in (1..).zip(added_kinds.chain(black_army)) {
        let block =
            Block::new("a kind has its number", number, Lists::from_iter([arena.of_kind(kind)]));
        blocks.push(block.named(move |_| format!("kind{kind}")));
    }

    let squares = arena.site_ids().map(|site| arena.on(site)).collect();
    let block =
        Block::new("a square holds one piece", Constraint::Between(Size::at_most(1)), squares);
    blocks.push(block.named(by_square(arena, 'O', arena.sites.clone())));

    if arena.rules.forbids_attacks() || arena.rules.is_peaceable() {
        blocks.extend(shared_lines(arena, moves));
        blocks.push(leaps_between_kinds(arena, moves));
    }
    blocks
}

/// A line of a kind that rides is an item with colours. Pieces that can share it have the same colour:
/// those of one army, or all those of other kinds.
fn shared_lines<'a>(arena: &Arena, moves: &[Moves]) -> Vec<Block<'a>> {
    let is_peaceable = arena.rules.is_peaceable();
    // The black army has the white one's lines.
    let kinds_with_own_lines = if is_peaceable { &moves[..1] } else { moves };
    let mut blocks = Vec::new();
    for (kind, of_kind) in kinds_with_own_lines.iter().enumerate() {
        for Direction { name, lines } in &of_kind.directions {
            // Each line has a run of sets, and each set is a colour.
            let mut sets = Lists::default();
            let mut runs = Vec::new();
            for line in lines.iter() {
                let run_start = sets.len();
                let riders = line.iter().map(|&site| arena.id(kind, site));
                if is_peaceable {
                    sets.push(riders);
                } else {
                    riders.for_each(|rider| sets.push([rider]));
                }
                let other_kinds = (0..moves.len()).filter(|&other| other != kind);
                sets.push(
                    other_kinds.cartesian_product(line).map(|(other, &site)| arena.id(other, site)),
                );
                runs.push(sets.len() - run_start);
            }

            let prefix = if is_peaceable { name.clone() } else { format!("{kind}{name}") };
            let block =
                Block::new("no rider has an enemy on its line", Constraint::Colours(runs), sets);
            blocks.push(block.named(numbered(prefix)));
        }
    }
    blocks
}

/// Two pieces conflict if either can leap to the other, unless they are of one army.
fn leaps_between_kinds<'a>(arena: &Arena, moves: &[Moves]) -> Block<'a> {
    let conflicts_of = |(kind, site): (usize, ChoiceId)| {
        let enemies =
            (0..moves.len()).filter(|&other| other != kind || !arena.rules.is_peaceable());
        let of_kind = |other: usize| {
            let sites = moves[kind].leaps[site].iter().merge(&moves[other].leaps[site]).dedup();
            sites.map(move |&to| arena.id(other, to))
        };
        enemies.flat_map(of_kind).collect_vec()
    };
    let sets = (0..moves.len()).cartesian_product(arena.site_ids()).map(conflicts_of).collect();
    Block::new("no two pieces a leap apart", Constraint::Conflicts, sets)
        .named(numbered("K".into()))
}

/// Gives the choices that attack a square, in ascending order. The squares are the sites, and then the targets.
type AttackersOf<'f> = &'f dyn Fn(usize) -> Vec<ChoiceId>;

/// The bounds on the attackers of the ordinary sites, of the exempt ones, and of the targets, where conflicts do not
/// say it all. No site can have more than the `most` attackers.
fn attacker_blocks<'a>(arena: &Arena<'a>, attackers_of: AttackersOf, most: u64) -> Vec<Block<'a>> {
    let rules = arena.rules;
    if !rules.counts_attackers() {
        return Vec::new();
    }
    let (exempt, ordinary): (Vec<_>, Vec<_>) =
        arena.site_ids().partition(|site| arena.exempt.binary_search(site).is_ok());
    let mut blocks = Vec::new();
    blocks.extend(block_of_sites(arena, attackers_of, most, &ordinary, rules.empty()));
    blocks.extend(block_of_sites(arena, attackers_of, most, &exempt, Size::ANY));

    if rules.watches_empty_squares() {
        let targets = (arena.sites.len()..).take(arena.targets.len());
        let sets = targets.map(attackers_of).collect();
        let block =
            Block::new("a target has its attackers", Constraint::Between(rules.empty()), sets);
        blocks.push(block.named(by_square(arena, 'S', arena.targets.clone())));
    }
    blocks
}

/// Bounds the attackers of `sites`, which `without` a piece may have that many. There is no block if any number will
/// do.
fn block_of_sites<'a>(
    arena: &Arena<'a>,
    attackers_of: AttackersOf,
    most: u64,
    sites: &[ChoiceId],
    without: Size,
) -> Option<Block<'a>> {
    // Conflicts see to a piece that may have no attacker. Any range with 0 in it will then do, so take one that needs
    // no condition.
    let with = if !arena.rules.forbids_attacks() {
        arena.rules.piece()
    } else if without.least == 1 && !without.is_endless() {
        Size::at_most(without.most - 1)
    } else {
        Size::at_most(without.most)
    };
    if with == Size::ANY && without == Size::ANY {
        return None;
    }

    let attackers = |&site: &ChoiceId| attackers_of(site.index());
    let (constraint, sets) = if with == without {
        (Constraint::Between(without), sites.iter().map(attackers).collect())
    } else if with + Size::exactly(1) == without {
        // A piece makes up for one attacker of its own square.
        let sets = sites.iter().map(|site| attackers(site).into_iter().merge(arena.on(*site)));
        (Constraint::Between(without), sets.collect())
    } else {
        let without = without.within(Size::at_most(most));
        let pairs = sites.iter().flat_map(|site| [arena.on(*site).collect_vec(), attackers(site)]);
        (Constraint::Either { with, without }, pairs.collect())
    };
    let squares = sites.iter().map(|&site| arena.sites[site]).collect();
    Some(
        Block::new("a square has its attackers", constraint, sets)
            .named(by_square(arena, 'S', squares)),
    )
}

/// The choices that attack a square if no piece blocks.
fn attackers_of(arena: &Arena, moves: &[Moves], square: usize) -> impl Iterator<Item = ChoiceId> {
    (0..moves.len()).flat_map(move |kind| {
        moves[kind].attackers.get(square).iter().map(move |&from| arena.id(kind, from))
    })
}

/// The most attackers that the bound on each line leaves a site. The fewer they are, the fewer helpers a matrix needs.
fn most_attackers(arena: &Arena, moves: &[Moves]) -> u64 {
    let [Moves { directions, leaps, .. }] = moves else { return u64::MAX };
    let per_line = arena.rules.piece().most.saturating_add(1);
    let by_leaps = leaps.iter().map(<[_]>::len).max().unwrap_or(0) as u64;
    per_line.saturating_mul(directions.len() as u64).saturating_add(by_leaps)
}
