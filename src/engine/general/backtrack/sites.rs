//! The search for any rules, kinds and quotas. It takes one site at a time, and tries each kind that fits
//! there and then none.
//!
//! Upper bounds are kept as pieces go down. A piece that can have no more attackers *blocks* the sites from
//! which it would get one. Lower bounds are checked at a *deadline*, when the last site that could help has
//! been decided.

use itertools::{Itertools, iproduct};

use super::sight::Sight;
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
    },
    engine::{
        Run,
        search::{
            tree::{Glimpse, Node, Tree},
            walk,
        },
        tuning::{SECONDS_PER_ITEM, SECONDS_PER_NODE},
    },
    model::{Case, Choice, ChoiceId, Size, Solution},
    problem::rules::Arena,
};

/// A kind, and a site.
type Piece = (usize, usize);

/// `attackers` has, for each kind and each site or target, the sites from which that kind attacks it.
pub(super) fn search(
    case: Case,
    arena: &Arena,
    attackers: &[Lists<ChoiceId>],
    sight: Option<&Sight>,
    run: &mut Run,
) -> Flow {
    let entries: usize =
        attackers.iter().map(|table| table.entries().len() + 4 * table.len()).sum();
    let choices = attackers.len() * arena.sites.len();
    let threads = run.budget.threads_within(
        "the table of attacks",
        8 * entries as u64,
        60 * choices as u64,
    )?;
    let tables = Tables::new(case, arena, attackers, run.budget)?;
    walk::search(run, threads, choices, || Search::new(&tables, sight))
}

/// A *tally* is a number that each piece adds to: the attackers of a site or a target, which come first and in
/// that order, or the pieces of a zone.
struct Tables<'a> {
    sites: &'a [Choice],
    attackers: &'a [Lists<ChoiceId>],
    is_peaceable: bool,
    /// For each kind and site, the tallies that it adds to.
    adds_to: Vec<Lists<u32>>,
    /// The bounds on the tally of a site that holds a piece.
    with_piece: Size,
    /// The bounds on each tally otherwise.
    without_piece: Vec<Size>,
    /// For each number of decided sites, the tallies that are final from then on.
    deadlines: Lists<u32>,
    /// For each kind, how many pieces there are to be.
    numbers: Vec<Size>,
    placed: Vec<Piece>,
    /// For each kind and site, the pieces that the symmetry ties to it. It is empty if one of them comes
    /// earlier, and so makes the choice for all, or if it is refused.
    orbits: Vec<Lists<Piece>>,
}

impl<'a> Tables<'a> {
    fn new(
        case: Case,
        arena: &'a Arena,
        attackers: &'a [Lists<ChoiceId>],
        budget: &Budget,
    ) -> Flow<Self> {
        let sites = &arena.sites[..];
        let rules = arena.rules;
        let kinds = 0..attackers.len();
        let zone_lists = arena.quota.iter().flat_map(|quota| &quota.zones);
        let zones = zone_lists.flat_map(|(_, _, zones)| zones.iter());

        // For each tally, the sites on which a piece of this kind adds to it.
        let sources = |kind: usize| attackers[kind].iter().chain(zones.clone());
        let adds_to = |kind| {
            Lists::grouped(sites.len(), || {
                let tallies = budget.watch(sources(kind)).zip(0..);
                tallies.flat_map(|(from, tally)| from.iter().map(move |site| (site.index(), tally)))
            })
        };
        let adds_to = kinds.clone().map(adds_to).collect();

        let mut without_piece = vec![rules.empty(); sites.len() + arena.targets.len()];
        arena.exempt.iter().for_each(|&site| without_piece[site] = Size::ANY);
        let quota = Size::exactly(arena.quota.as_ref().map_or(0, |quota| quota.pieces));
        without_piece.extend(zones.clone().map(|_| quota));

        // A tally is final once its own site, if it has one, and its last source are decided.
        let own_deadline = |tally| if tally < sites.len() { tally + 1 } else { 0 };
        let mut deadline_of = (0..without_piece.len()).map(own_deadline).collect_vec();
        for (tally, from) in kinds.clone().flat_map(|kind| sources(kind).enumerate()) {
            let after_last_source = from.last().map_or(0, |site| site.index() + 1);
            deadline_of[tally] = deadline_of[tally].max(after_last_source);
        }
        let deadlines = Lists::grouped(sites.len() + 1, || deadline_of.iter().copied().zip(0..));

        let is_refused = |choice: &Choice| case.refused.binary_search(choice).is_ok();
        let placed = arena.placed.iter().map(|&site| arena.sites[site]);
        let placed = placed.chain(case.taken.iter().copied()).sorted().dedup().collect_vec();
        let size = if placed.iter().any(is_refused) { Size::NONE } else { case.size };
        let mut numbers = vec![size];
        if rules.is_peaceable() {
            numbers.push(size);
        }
        numbers.extend(arena.others.iter().map(|&count| Size::exactly(count)));

        let piece_of = |choice: Choice| {
            (choice.kind(), sites.partition_point(|&site| site < choice.of_kind(0)))
        };
        let orbit = |start: Choice| {
            let orbit = case.orbit(start).map(piece_of).collect_vec();
            let (first_kind, first_site) = orbit[0];
            let leads = orbit.iter().all(|&(kind, site)| (site, kind) >= (first_site, first_kind));
            if leads && !is_refused(&start) { orbit } else { Vec::new() }
        };
        let orbits_of_kind =
            |kind| budget.watch(sites.iter()).map(|site| orbit(site.of_kind(kind))).collect();
        let orbits = kinds.map(orbits_of_kind).collect();
        budget.check()?;

        Ok(Self {
            sites,
            attackers,
            is_peaceable: rules.is_peaceable(),
            adds_to,
            with_piece: rules.piece(),
            without_piece,
            deadlines,
            numbers,
            placed: placed.into_iter().map(piece_of).collect(),
            orbits,
        })
    }
}

/// An open node.
struct Level {
    site: usize,
    /// The kinds that fit there, a bit for each.
    kinds: u32,
    /// How many pieces were down before.
    pieces: usize,
}

struct Search<'a> {
    tables: &'a Tables<'a>,
    sight: Option<&'a Sight>,
    tallies: Vec<u32>,
    /// For each tally, the kind of the piece on its site.
    kind_on: Vec<Option<u8>>,
    /// For each kind and site, how many pieces block it.
    blockers: Vec<Vec<u32>>,
    /// For each kind, how many pieces are down.
    numbers: Vec<u64>,
    pieces: Vec<Piece>,
    levels: Vec<Level>,
    /// Whether the last choice, or the placed pieces, went past an upper bound.
    is_dead: bool,
    effort: u64,
}

impl<'a> Search<'a> {
    fn new(tables: &'a Tables<'a>, sight: Option<&'a Sight>) -> Self {
        let kinds = tables.numbers.len();
        let tallies = tables.without_piece.len();
        let mut search = Self {
            tables,
            sight,
            tallies: vec![0; tallies],
            kind_on: vec![None; tallies],
            blockers: vec![vec![0; tables.sites.len()]; kinds],
            numbers: vec![0; kinds],
            pieces: Vec::new(),
            levels: Vec::new(),
            is_dead: false,
            effort: 0,
        };
        search.put_all(&tables.placed, 0);
        search
    }

    fn fits(&self, (kind, site): Piece) -> bool {
        self.blockers[kind][site] == 0
            && self.kind_on[site].is_none()
            && u64::from(self.tallies[site]) <= self.tables.with_piece.most
            && self.numbers[kind] < self.tables.numbers[kind].most
    }

    /// The sites before `undecided` that hold no piece stay empty.
    fn put_all(&mut self, pieces: &[Piece], undecided: usize) {
        for &piece in pieces {
            self.is_dead |= !self.fits(piece);
            if !self.is_dead {
                self.put(piece, undecided);
            }
        }
    }

    fn put(&mut self, (kind, site): Piece, undecided: usize) {
        let Tables { sites, adds_to, without_piece, .. } = self.tables;
        self.pieces.push((kind, site));
        self.numbers[kind] += 1;
        self.kind_on[site] = Some(kind as u8);
        self.block(site, kind, 1);
        for tally in adds_to[kind].get(site).iter().map(|&tally| tally as usize) {
            self.tallies[tally] += 1;
            if self.kind_on[tally].is_some() {
                self.block_if_full(tally, 1);
            } else if tally < undecided || tally >= sites.len() {
                self.is_dead |= u64::from(self.tallies[tally]) > without_piece[tally].most;
            }
        }
    }

    fn lift(&mut self) {
        let (kind, site) = self.pieces.pop().expect("a piece was put");
        for tally in self.tables.adds_to[kind].get(site).iter().map(|&tally| tally as usize) {
            if self.kind_on[tally].is_some() {
                self.block_if_full(tally, -1);
            }
            self.tallies[tally] -= 1;
        }
        self.block(site, kind, -1);
        self.kind_on[site] = None;
        self.numbers[kind] -= 1;
    }

    /// What a piece blocks as it goes down: the other army, or all kinds if it is full already.
    fn block(&mut self, site: usize, kind: usize, change: i32) {
        match self.tables.is_peaceable {
            true => self.block_kind(site, 1 - kind, change),
            false => self.block_if_full(site, change),
        }
    }

    fn block_if_full(&mut self, site: usize, change: i32) {
        if u64::from(self.tallies[site]) == self.tables.with_piece.most {
            (0..self.numbers.len()).for_each(|kind| self.block_kind(site, kind, change));
        }
    }

    fn block_kind(&mut self, site: usize, kind: usize, change: i32) {
        let blockers = &mut self.blockers[kind];
        let attackers = self.tables.attackers[kind].get(site);
        attackers
            .iter()
            .for_each(|&from| blockers[from] = blockers[from].wrapping_add_signed(change));
        self.effort += attackers.len() as u64 / 2;
    }

    /// Whether the tallies that are final once the first `decided` sites are decided are right.
    fn meets_deadline(&self, decided: usize) -> bool {
        let Tables { with_piece, without_piece, deadlines, .. } = self.tables;
        deadlines.get(decided).iter().map(|&tally| tally as usize).all(|tally| {
            let allowed =
                if self.kind_on[tally].is_some() { with_piece } else { &without_piece[tally] };
            allowed.contains(self.tallies[tally].into())
        }) && self.sight.is_none_or(|sight| sight.allows(&self.kind_on, decided))
    }

    /// Whether each kind still fits on as many of the sites from `first` on as it needs.
    fn has_room(&mut self, first: usize) -> bool {
        let Tables { sites, numbers, is_peaceable, .. } = self.tables;
        let least = if *is_peaceable { self.numbers[0].max(self.numbers[1]) } else { 0 };
        self.effort += (numbers.len() * (sites.len() - first)) as u64 / 2;
        numbers.iter().enumerate().all(|(kind, number)| {
            let needed = number.least.max(least).saturating_sub(self.numbers[kind]);
            let free = (first..sites.len()).filter(|&site| self.fits((kind, site)));
            !number.is_empty()
                && (needed == 0 || free.take(needed as usize).count() as u64 == needed)
        })
    }
}

impl Tree for Search<'_> {
    fn open(&mut self) -> Node {
        let Tables { sites, numbers, orbits, .. } = self.tables;
        let first = self.levels.last().map_or(0, |level| level.site + 1);
        if self.is_dead || !self.has_room(first) {
            return Node::Dead;
        }
        // A site where nothing fits stays empty, and needs no node.
        for site in first..sites.len() {
            if !self.meets_deadline(site) {
                return Node::Dead;
            }
            let fits =
                |&kind: &usize| self.fits((kind, site)) && !orbits[kind].get(site).is_empty();
            let kinds: u32 = (0..numbers.len()).filter(fits).map(|kind| 1 << kind).sum();
            self.effort += 1;
            if kinds != 0 {
                self.levels.push(Level { site, kinds, pieces: self.pieces.len() });
                return Node::Branch(kinds.count_ones() + 1);
            }
        }
        let is_legal = self.meets_deadline(sites.len()) && self.has_room(sites.len());
        if is_legal { Node::Solution } else { Node::Dead }
    }

    fn enter(&mut self, child: u32) {
        let &Level { site, kinds, .. } = self.levels.last().expect("a node is open");
        let mut fitting = (0..self.numbers.len()).filter(|kind| kinds >> kind & 1 == 1);
        if let Some(kind) = fitting.nth(child as usize) {
            self.put_all(self.tables.orbits[kind].get(site), site);
        }
    }

    fn leave(&mut self) {
        let pieces = self.levels.last().expect("a node is open").pieces;
        (pieces..self.pieces.len()).for_each(|_| self.lift());
        self.is_dead = false;
    }

    fn close(&mut self) {
        self.levels.pop();
    }

    /// The pieces that are still needed are taken to fall evenly on the sites that are left.
    fn skipping_fraction(&self, _: u32) -> Option<f64> {
        let numbers = self.tables.numbers.iter().zip(&self.numbers);
        let needed: f64 =
            numbers.map(|(wanted, &down)| wanted.least.saturating_sub(down) as f64).sum();
        let left = self.tables.sites.len() - self.levels.last()?.site;
        (needed > 0.0).then(|| (1.0 - needed / left as f64).max(0.0))
    }

    fn seconds_per_node(&self) -> f64 {
        let tallies = self.tables.adds_to[0].entries().len() / self.tables.sites.len().max(1);
        SECONDS_PER_NODE
            + SECONDS_PER_ITEM * (tallies / 2 + self.sight.map_or(0, Sight::effort)) as f64
    }

    fn effort(&self) -> u64 {
        self.effort
    }

    fn glimpse(&self) -> Glimpse {
        let sites = self.tables.sites;
        let first = self.levels.last().map_or(0, |level| level.site + 1);
        let pieces = iproduct!(first..sites.len(), 0..self.numbers.len());
        let fitting = pieces.filter(|&(site, kind)| self.fits((kind, site)));
        let available = fitting.map(|(site, kind)| sites[site].of_kind(kind)).collect_vec();
        Glimpse::Sites {
            next: available.iter().take(1).map(|choice| choice.of_kind(0)).collect(),
            available,
        }
    }

    fn last_moves(&self, visit: &mut dyn FnMut(usize)) {
        let pieces = self.levels.last().expect("a node is open").pieces;
        self.pieces[pieces..]
            .iter()
            .for_each(|&(kind, site)| visit(site * self.numbers.len() + kind));
    }

    fn choices_of(&self, piece: usize) -> Solution {
        let kinds = self.numbers.len();
        [self.tables.sites[piece / kinds].of_kind(piece % kinds)].into_iter().collect()
    }

    fn solution(&self) -> Solution {
        self.pieces.iter().map(|&(kind, site)| self.tables.sites[site].of_kind(kind)).collect()
    }
}
