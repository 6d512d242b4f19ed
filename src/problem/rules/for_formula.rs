//! The rules as a model for a formula. `encodings/README.md` explains the formulation.
//!
//! The blocks come in this order: placed pieces, quotas, what pairs of pieces may not do, and numbers of attackers.
//! The order of an export's clauses follows from it. This module shares no code with `for_matrix`.

use itertools::{Itertools, iproduct};

use super::{Arena, Direction, Moves, Rules, blocked_for_formula};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
        limits,
    },
    model::{Block, ChoiceId, Constraint, Model, Size},
};

/// The model of an arena, given the `moves` of each kind.
pub(crate) fn lower<'a>(arena: &Arena<'a>, moves: Vec<Moves>, budget: &Budget) -> Flow<Model<'a>> {
    let mut model = arena.empty_model();
    let placed = arena.placed.iter().map(|&site| [site]).collect();
    let stays = Constraint::Between(Size::at_least(1));
    model.blocks.push(Block::new("a placed piece stays", stays, placed));
    add_quotas(arena, &mut model.blocks);

    // These blocks come last, but are made before `moves` is taken apart.
    let attackers = if arena.has_blocking {
        let sets = blocked_for_formula::add_gates(arena, &moves, &mut model, budget)?;
        attacker_blocks(arena, &|square| sets.get(square).to_vec())
    } else {
        attacker_blocks(arena, &|square| attackers_of(arena, &moves, square))
    };
    budget.check()?;

    let blocks = &mut model.blocks;
    if arena.kinds() > 1 {
        add_kinds(arena, blocks);
        if arena.rules.is_peaceable() {
            add_peace(arena, &moves[0], blocks);
        } else if arena.rules.forbids_attacks() {
            blocks.push(conflicts_between_kinds(arena, &moves)?);
        }
    } else if arena.rules.forbids_attacks()
        && let Some(moves) = moves.into_iter().next()
    {
        add_conflicts_of_one_kind(moves, blocks);
    }
    blocks.extend(attackers);
    budget.check()?;
    Ok(model)
}

fn add_quotas(arena: &Arena, blocks: &mut Vec<Block>) {
    let Some(quota) = &arena.quota else { return };
    let choices_in = |zone: &[ChoiceId]| {
        iproduct!(0..arena.kinds(), zone).map(|(kind, &site)| arena.id(kind, site)).collect_vec()
    };
    for &(word, _, ref zones) in &quota.zones {
        let constraint = Constraint::Between(Size::exactly(quota.pieces));
        let sets = zones.iter().map(choices_in).collect();
        let block = Block::new(format!("a {word} is used"), constraint, sets);
        blocks.push(block.named(move |zone| format!("{word} {}", zone + 1)));
    }
}

fn add_conflicts_of_one_kind(moves: Moves, blocks: &mut Vec<Block>) {
    for Direction { name, lines } in moves.directions {
        let constraint = Constraint::Partition { when_full: format!("a piece on each {name}") };
        blocks.push(Block::new(format!("at most one piece on each {name}"), constraint, lines));
    }
    blocks.push(Block::new("no two pieces a leap apart", Constraint::Conflicts, moves.leaps));
}

/// No two kinds are on one square, and each kind after the first has its number of pieces.
fn add_kinds(arena: &Arena, blocks: &mut Vec<Block>) {
    let squares = arena.site_ids().map(|site| arena.on(site)).collect();
    let at_most_one = Constraint::Between(Size::at_most(1));
    blocks.push(Block::new("a square holds one piece", at_most_one, squares));

    for kind in 1..arena.kinds() {
        let number = match arena.others.get(kind - 1) {
            Some(&count) => Constraint::Between(Size::exactly(count)),
            // The black army.
            None => Constraint::AsMany,
        };
        let block =
            Block::new("a further kind is used", number, Lists::from_iter([arena.of_kind(kind)]));
        blocks.push(block.named(move |_| format!("kind {kind}")));
    }
}

/// No piece attacks one of the other army. Both armies have the same `moves`.
fn add_peace(arena: &Arena, moves: &Moves, blocks: &mut Vec<Block>) {
    const WHITE: usize = 0;
    const BLACK: usize = 1;
    let army_on =
        |sites: &[ChoiceId], kind| sites.iter().map(|&site| arena.id(kind, site)).collect_vec();

    for Direction { name, lines } in &moves.directions {
        let sets =
            lines.iter().flat_map(|line| [army_on(line, WHITE), army_on(line, BLACK)]).collect();
        let constraint = Constraint::Colours(vec![2; lines.len()]);
        blocks.push(Block::new(format!("at most one army on each {name}"), constraint, sets));
    }

    // The white choices come first, and their enemies are black.
    let mut enemies = Lists::default();
    for enemy in [BLACK, WHITE] {
        for landings in moves.leaps.iter() {
            enemies.push(army_on(landings, enemy));
        }
    }
    blocks.push(Block::new("no enemies a leap apart", Constraint::Conflicts, enemies));
}

/// A choice conflicts with those that it attacks, and with those that attack it.
fn conflicts_between_kinds<'a>(arena: &Arena, moves: &[Moves]) -> Flow<Block<'a>> {
    let attacks: usize = moves.iter().map(|of_kind| of_kind.attackers.entries().len()).sum();
    limits::ENTRIES.check("the formula", (2 * moves.len() * attacks) as u64)?;
    let conflicts = iproduct!(moves, arena.site_ids()).map(|(of_kind, site)| {
        let attacked = of_kind.attackers[site].iter().flat_map(|&to| arena.on(to));
        attacked.chain(attackers_of(arena, moves, site.index())).sorted().dedup()
    });
    Ok(Block::new("no piece attacks another", Constraint::Conflicts, conflicts.collect()))
}

/// Gives the choices that attack a square. The squares are numbered with the sites first, and then the targets.
type AttackersOf<'f> = &'f dyn Fn(usize) -> Vec<ChoiceId>;

/// The choices that attack a square if no piece blocks.
fn attackers_of(arena: &Arena, moves: &[Moves], square: usize) -> Vec<ChoiceId> {
    let mut attackers = Vec::new();
    for (kind, of_kind) in moves.iter().enumerate() {
        attackers.extend(of_kind.attackers.get(square).iter().map(|&site| arena.id(kind, site)));
    }
    attackers
}

/// One way to say how many attackers a site has.
#[derive(Clone, Copy)]
enum Bound {
    /// A bound on the attackers alone, whether or not the site is occupied.
    Always(Size),
    /// A bound on the attackers and the site's own piece together.
    WithOwn(Size),
    /// One bound on the attackers `with` a piece on the site, and another `without`.
    Either { with: Size, without: Size },
}

impl Bound {
    /// The simplest form for one end of the ranges, which is at `with` for a piece and at `without` for an empty
    /// square. `range` makes a range with that end. There is none if it would allow anything.
    fn of_end(range: fn(u64) -> Size, with: u64, without: u64) -> Option<Self> {
        match without.checked_sub(with) {
            Some(0) if range(with) == Size::ANY => None,
            Some(0) => Some(Self::Always(range(with))),
            Some(1) => Some(Self::WithOwn(range(without))),
            _ => Some(Self::Either { with: range(with), without: range(without) }),
        }
    }
}

/// The lower bounds and the upper ones are stated apart, since often one of them needs no condition.
fn bounds(rules: Rules, is_exempt: bool) -> impl Iterator<Item = Bound> {
    let empty = if is_exempt { Size::ANY } else { rules.empty() };
    // Conflicts already keep every attacker away from such a piece.
    let piece = if rules.forbids_attacks() { Size::at_most(empty.most) } else { rules.piece() };
    let lower = Bound::of_end(Size::at_least, piece.least, empty.least);
    let upper = Bound::of_end(Size::at_most, piece.most, empty.most);
    lower.into_iter().chain(upper)
}

/// Whether no bound on the attackers of a site needs a condition.
pub(crate) fn is_linear(rules: Rules, has_exempt: bool) -> bool {
    let mut all = bounds(rules, false).chain(bounds(rules, has_exempt));
    !all.any(|bound| matches!(bound, Bound::Either { .. }))
}

/// The bounds on the attackers of the ordinary sites, of the exempt ones, and of the targets.
fn attacker_blocks<'a>(arena: &Arena<'a>, attackers_of: AttackersOf) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    let ordinary_sites =
        || arena.site_ids().filter(|site| arena.exempt.binary_search(site).is_err());
    for bound in bounds(arena.rules, false) {
        blocks.push(block_of_sites(arena, attackers_of, ordinary_sites().collect(), bound));
    }
    if !arena.exempt.is_empty() {
        for bound in bounds(arena.rules, true) {
            blocks.push(block_of_sites(arena, attackers_of, arena.exempt.clone(), bound));
        }
    }

    if arena.rules.watches_empty_squares() {
        let targets = arena.targets.clone();
        let label = arena.label.clone();
        let sets = (0..targets.len()).map(|target| attackers_of(arena.sites.len() + target));
        let constraint = Constraint::Between(arena.rules.empty());
        let block = Block::new("each target is attacked", constraint, sets.collect());
        blocks.push(block.named(move |set| label(targets[set])));
    }
    blocks
}

fn block_of_sites<'a>(
    arena: &Arena<'a>,
    attackers_of: AttackersOf,
    sites: Vec<ChoiceId>,
    bound: Bound,
) -> Block<'a> {
    let mut sets = Lists::default();
    let mut squares = Vec::new();
    for site in sites {
        let mut counted = attackers_of(site.index());
        match bound {
            Bound::Always(_) => {}
            Bound::WithOwn(_) => counted.extend(arena.on(site)),
            // The first set of the pair is the condition.
            Bound::Either { .. } => sets.push(arena.on(site)),
        }
        counted.sort();
        sets.push(counted);
        squares.push(arena.sites[site]);
    }

    let (meaning, constraint) = match bound {
        Bound::Always(size) => ("each square is attacked", Constraint::Between(size)),
        Bound::WithOwn(size) => ("each square is occupied or attacked", Constraint::Between(size)),
        Bound::Either { with, without } => {
            ("each square has the attackers that go with it", Constraint::Either { with, without })
        }
    };
    let label = arena.label.clone();
    Block::new(meaning, constraint, sets).named(move |set| label(squares[set]))
}
