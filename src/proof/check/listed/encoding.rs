//! The formula of a proof obligation, whose models are the solutions that must not exist. **It is frozen**, as the
//! clauses of `encoder` are.
//!
//! A cover or a puzzle has an input for each option. A board or a graph has one for each site, and then the same
//! again for each further kind.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::{
    FORMAT_VERSION, Grouping, Obligation,
    encoder::{Encoder, Formula, Literal, input},
    problem::{Family, Problem, Solution},
};
use crate::{
    base::{
        budget::{Budget, Flow},
        limits,
    },
    proof::check::definition::{Arena, Cover, Entry, Piece, Range},
};

/// The `listed` solutions must be legal.
pub(crate) fn formula(
    problem: &Problem,
    obligation: Obligation,
    groupings: &[Grouping],
    listed: &[Solution],
    budget: &Budget,
) -> Flow<Formula> {
    let sizes = obligation.sizes;
    let excluded = if obligation.excludes_listed { listed } else { &[] };
    match &problem.family {
        Family::Board { arena, .. } | Family::Graph(arena) => {
            let inputs = PieceInputs::new(arena, problem.has_blocking)?;
            let mut encoder = Encoder::new(arena.kinds * inputs.sites.len(), groupings, budget);
            if problem.format == FORMAT_VERSION {
                inputs.encode_basic_rule(sizes, &mut encoder)?;
            } else {
                inputs.encode_any_rules(sizes, &mut encoder)?;
            }

            // Every further kind has a fixed number of pieces, or as many as kind 0.
            let is_maximal = sizes.least == sizes.most;
            for solution in excluded {
                let chosen = solution.iter().map(|&number| inputs.of(Piece::from_number(number)));
                encoder.exclude(&chosen.collect_vec(), is_maximal)?;
            }
            Ok(encoder.formula)
        }
        Family::Cover(cover) | Family::Puzzle { cover, .. } => {
            let mut encoder = Encoder::new(cover.options.len(), groupings, budget);
            encode_cover(cover, &mut encoder)?;
            if sizes != Range::ANY {
                encoder.count_inputs(&encoder.inputs(), sizes)?;
            }

            let is_maximal =
                matches!(&problem.family, Family::Puzzle { puzzle, .. } if puzzle.is_exact());
            for solution in excluded {
                let chosen = solution.iter().map(|&option| input(option as usize));
                encoder.exclude(&chosen.collect_vec(), is_maximal)?;
            }
            Ok(encoder.formula)
        }
    }
}

fn encode_cover(cover: &Cover, encoder: &mut Encoder) -> Flow {
    // For each item, the input of each option that has it, with the colour that the option gives it.
    let mut uses = vec![Vec::new(); cover.item_count()];
    for (option, entries) in cover.options.iter().enumerate() {
        for &Entry { item, colour } in entries {
            uses[item].push((input(option), colour));
        }
    }

    for (option, entries) in cover.options.iter().enumerate() {
        if entries.is_empty() {
            encoder.add([-input(option)])?;
        }
        let mut rivals = Vec::new();
        for &Entry { item, colour } in entries {
            let is_exclusive = cover.bounds.get(item).is_none_or(|bounds| bounds.most == 1);
            if is_exclusive {
                let clashing =
                    uses[item].iter().filter(|&&(_, other)| other.is_none() || other != colour);
                rivals.extend(clashing.map(|&(rival, _)| rival));
            }
        }
        encoder.add_conflicts(rivals)?;
    }

    // An item that is in every option limits the size of a solution, and so every other item too.
    let in_every_option =
        (0..cover.bounds.len()).filter(|&item| uses[item].len() == cover.options.len());
    let tightest = in_every_option.min_by_key(|&item| (cover.bounds[item].most, item));
    for (item, &bounds) in cover.bounds.iter().enumerate() {
        let is_most_implied = bounds.most == 1
            || tightest
                .is_some_and(|other| other != item && cover.bounds[other].most <= bounds.most);
        let allowed = if is_most_implied { Range::at_least(bounds.least) } else { bounds };
        let options = uses[item].iter().map(|&(option, _)| option).collect_vec();
        encoder.count_inputs(&options, allowed)?;
    }
    Ok(())
}

/// The inputs of a board or a graph.
struct PieceInputs<'a> {
    arena: &'a Arena,
    has_blocking: bool,
    /// In ascending order.
    sites: Vec<usize>,
}

impl<'a> PieceInputs<'a> {
    fn new(arena: &'a Arena, has_blocking: bool) -> Flow<Self> {
        limits::FORMULATED_AREA.check("the board of a certificate", arena.square_count() as u64)?;
        Ok(Self { arena, has_blocking, sites: arena.sites().collect() })
    }

    fn of(&self, Piece { kind, square }: Piece) -> Literal {
        let site = self.sites.binary_search(&square).expect("a piece stands on a site");
        input(kind * self.sites.len() + site)
    }

    fn of_kind(&self, kind: usize) -> Vec<Literal> {
        (0..self.sites.len()).map(|site| input(kind * self.sites.len() + site)).collect()
    }

    /// Those of all kinds on some sites.
    fn on(&self, sites: &[usize]) -> Vec<Literal> {
        iproduct!(0..self.arena.kinds, sites)
            .map(|(kind, &square)| self.of(Piece { kind, square }))
            .collect()
    }

    /// Those of the pieces that would attack a square, in ascending order.
    fn attackers_of(&self, square: usize) -> Vec<Literal> {
        let mut attackers = Vec::new();
        for kind in 0..self.arena.kinds {
            let sites = self
                .arena
                .attacked_by(Piece { kind, square })
                .filter(|&from| self.arena.is_site(from));
            attackers.extend(sites.map(|from| self.of(Piece { kind, square: from })));
        }
        attackers
    }

    /// A literal for each of those pieces, in the same order, which is true if it is there and does attack.
    fn attacks_on(&self, square: usize, encoder: &mut Encoder) -> Flow<Vec<Literal>> {
        if !self.has_blocking {
            return Ok(self.attackers_of(square));
        }
        // For each piece, a literal for each of its ways to the square, which is true if it attacks along that way.
        let mut ways = BTreeMap::<Literal, Vec<Literal>>::new();
        for kind in 0..self.arena.kinds {
            for ray in self.arena.rays(Piece { kind, square }) {
                let sites = ray.filter(|&site| self.arena.is_site(site)).collect_vec();
                for (distance, &site) in sites.iter().enumerate() {
                    let piece = self.of(Piece { kind, square: site });
                    let mut obstacles = self.on(&sites[..distance]);
                    obstacles.push(-piece);
                    ways.entry(piece).or_default().push(-encoder.any_of(&obstacles)?);
                }
            }
        }
        ways.values().map(|of_piece| encoder.any_of(of_piece)).collect()
    }

    /// Forces a `piece` if it is a placed one, and forbids it to be there with any of its rivals.
    fn encode_piece(&self, piece: Piece, encoder: &mut Encoder) -> Flow {
        if piece.kind == 0 && self.arena.symbol(piece.square) == b'@' {
            encoder.add([self.of(piece)])?;
        }
        encoder.add_conflicts(self.arena.rivals(piece).into_iter().map(|rival| self.of(rival)))
    }

    /// Format 1: one kind of piece, which may not attack, or must dominate, or both.
    fn encode_basic_rule(&self, sizes: Range, encoder: &mut Encoder) -> Flow {
        for &square in &self.sites {
            let piece = Piece { kind: 0, square };
            self.encode_piece(piece, encoder)?;
            if self.arena.rules.watches_empty_squares() {
                let mut dominators = self.attackers_of(square);
                dominators.push(self.of(piece));
                dominators.sort_unstable();
                encoder.add(dominators)?;
            }
        }
        encoder.count_inputs(&self.of_kind(0), sizes)
    }

    /// Formats 4 and 7. A piece that blocks is attacked, so blocking changes no conflict.
    fn encode_any_rules(&self, sizes: Range, encoder: &mut Encoder) -> Flow {
        let arena = self.arena;
        for (kind, &square) in iproduct!(0..arena.kinds, &self.sites) {
            self.encode_piece(Piece { kind, square }, encoder)?;
        }
        self.encode_attackers(encoder)?;
        self.encode_quota(encoder)?;

        for (kind, &count) in (1..).zip(&arena.further_counts) {
            encoder.count(&self.of_kind(kind), Range::exactly(count), None)?;
        }
        encoder.count_inputs(&self.of_kind(0), sizes)?;
        if arena.rules.is_peaceable {
            self.encode_black_army(sizes, encoder)?;
        }
        Ok(())
    }

    /// Counts the attackers of each site, and then of each target, unless the conflicts say all that the rules do.
    fn encode_attackers(&self, encoder: &mut Encoder) -> Flow {
        let arena = self.arena;
        let rules = arena.rules;
        let limits_attackers_of_pieces = !rules.forbids_attacks() && rules.piece != Range::ANY;
        if !limits_attackers_of_pieces && !rules.watches_empty_squares() {
            return Ok(());
        }

        for &site in &self.sites {
            let attackers = self.attacks_on(site, encoder)?;
            let is_occupied = encoder.any_of(&self.on(&[site]))?;
            if !rules.forbids_attacks() {
                encoder.count(&attackers, rules.piece, Some(-is_occupied))?;
            }
            if arena.symbol(site) != b'?' {
                encoder.count(&attackers, rules.empty, Some(is_occupied))?;
            }
        }
        for target in (0..arena.square_count()).filter(|&square| arena.symbol(square) == b'+') {
            let attackers = self.attacks_on(target, encoder)?;
            encoder.count(&attackers, rules.empty, None)?;
        }
        Ok(())
    }

    fn encode_quota(&self, encoder: &mut Encoder) -> Flow {
        let Some(quota) = self.arena.quota else { return Ok(()) };
        let mut zones = vec![Vec::new(); self.arena.zone_count()];
        for &site in &self.sites {
            for zone in self.arena.zones_of(site) {
                zones[zone].push(site);
            }
        }
        zones
            .iter()
            .try_for_each(|sites| encoder.count(&self.on(sites), Range::exactly(quota), None))
    }

    /// The black army is as large as the white one.
    fn encode_black_army(&self, sizes: Range, encoder: &mut Encoder) -> Flow {
        let black = self.of_kind(1);
        encoder.count(&black, sizes, None)?;
        if sizes.least == sizes.most {
            return Ok(());
        }
        // The white pieces, and the sites with no black one, are as many as the sites.
        let mut white_or_not_black = self.of_kind(0);
        white_or_not_black.extend(black.iter().map(|&literal| -literal));
        encoder.count(&white_or_not_black, Range::exactly(self.sites.len()), None)
    }
}
