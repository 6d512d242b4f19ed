//! A board as an exact cover: each site is an option, and each line is an item.
//!
//! `encodings/README.md` explains the formulation beside worked examples.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Lines, cliques::covering_cliques};
use crate::{
    case::{BoardCase, Size},
    cover::{Bounds, Cover, Entry, ItemId, OptionId},
    error::Result,
    index::{Lists, index_type},
    limits,
    problem::{Cell, Placement, Square, Step, Symmetry},
};

index_type! {
    /// A square that can hold a piece, in reading order.
    pub(crate) struct SiteId
}
index_type! {
    /// A set of sites that all attack each other.
    struct CliqueId
}

/// A matrix, and the squares that each of its options stands for.
pub(crate) struct BoardCover {
    pub cover: Cover,
    pub squares: Lists<Square>,
}

impl BoardCover {
    pub fn placement(&self, options: &[OptionId]) -> Placement {
        options.iter().flat_map(|&option| &self.squares[option]).copied().collect()
    }
}

/// Who attacks whom in a case, as cliques: the lines of the rides, then groups of leaps.
pub(crate) struct Geometry<'a> {
    case: BoardCase<'a>,
    sites: Vec<Square>,
    cliques: Lists<SiteId>,
    labels: Vec<Label>,
    cliques_of_site: Lists<CliqueId>,
}

struct Label {
    name: String,
    /// For a line that must hold a piece: its rank in the order from the centre outwards.
    forced: Option<(usize, usize)>,
}

/// One way to make up the number of pieces. Under a symmetry an option holds a whole orbit of
/// squares, or one square that stays where it is, so there can be several ways.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    /// How many options are chosen, unless forced lines see to that.
    options: Option<Size>,
    /// How many of them are squares that the symmetry leaves in place, if that matters.
    fixed: Option<u64>,
}

impl<'a> Geometry<'a> {
    pub fn new(case: BoardCase<'a>) -> Result<Self> {
        let (board, piece) = (case.problem.board(), case.problem.piece());
        limits::FORMULATED_AREA.check("the board of an exact cover", board.area())?;
        let steps = piece.rides().len() + 2 * piece.leaps().len();
        limits::ENTRIES.check("the matrix", board.area() * steps as u64)?;
        let mut geometry = Self {
            case,
            sites: board.sites().collect(),
            cliques: Lists::default(),
            labels: Vec::new(),
            cliques_of_site: Lists::default(),
        };
        geometry.add_lines();
        geometry.add_leaps();
        let Self { cliques, sites, .. } = &geometry;
        if case.problem.rule().needs_domination() {
            let pairs = cliques.iter().map(|clique| (clique.len() as u64).pow(2)).sum();
            limits::ENTRIES.check("the matrix", pairs)?;
        }
        geometry.cliques_of_site = Lists::grouped(sites.len(), || {
            cliques.iter().enumerate().flat_map(|(id, clique)| {
                clique.iter().map(move |site| (site.index(), CliqueId::new(id)))
            })
        });
        Ok(geometry)
    }

    fn site_ids(&self) -> impl Iterator<Item = SiteId> + use<> {
        (0..self.sites.len()).map(SiteId::new)
    }

    fn site_id(&self, square: Square) -> Option<SiteId> {
        self.sites.binary_search(&square).ok().map(SiteId::new)
    }

    fn add_lines(&mut self) {
        let problem = self.case.problem;
        let is_diagonal = |step: &&Step| step.down != 0 && step.right != 0;
        let mut seen = FxHashSet::default();
        for (direction, &step) in
            problem.piece().rides().iter().sorted_by_key(is_diagonal).enumerate()
        {
            let lines = Lines::new(problem.board(), step);
            let members = Lists::grouped(lines.count(), || {
                self.site_ids().map(|site| (lines.of(self.sites[site]).index(), site))
            });
            // With as many pieces as lines, and at most one piece a line, every line has one.
            let all_used =
                problem.rule().forbids_attacks() && self.case.size.least == lines.count() as u64;
            let prefix = match (step.down, step.right) {
                (0, 1) => "R".to_owned(),
                (1, 0) => "C".to_owned(),
                (1, -1) => "U".to_owned(),
                (1, 1) => "D".to_owned(),
                _ => format!("L{}_", direction + 1),
            };
            for (line, sites) in members.iter().enumerate() {
                // Where edges are joined, two directions can make the same line.
                if sites.len() == 1 || seen.insert((all_used, sites.to_vec())) {
                    let forced = all_used.then_some(((2 * line).abs_diff(lines.count()), line));
                    self.labels.push(Label { name: format!("{prefix}{}", line + 1), forced });
                    self.cliques.push(sites.iter().copied());
                }
            }
        }
    }

    fn add_leaps(&mut self) {
        let (board, piece) = (self.case.problem.board(), self.case.problem.piece());
        if piece.leaps().is_empty() {
            return;
        }
        let reached = |&from: &Square| {
            let leaps = piece.leaps().iter().flat_map(|&leap| [leap, -leap]);
            let landings = leaps.filter_map(|leap| board.step(from, leap)).filter(|&to| to != from);
            landings.filter_map(|to| self.site_id(to)).sorted().dedup()
        };
        let mut cliques = covering_cliques(&self.sites.iter().map(reached).collect());
        if piece.rides().is_empty() {
            // A clique for every site lets a search bound the pieces by the cliques that are left.
            let in_clique: FxHashSet<SiteId> = cliques.entries().iter().copied().collect();
            self.site_ids().filter(|it| !in_clique.contains(it)).for_each(|it| cliques.push([it]));
        }
        for (number, clique) in (1..).zip(cliques.iter()) {
            self.labels.push(Label { name: format!("K{number}"), forced: None });
            self.cliques.push(clique.iter().copied());
        }
    }

    /// The orbit of each site that comes first in its own.
    fn orbits(&self) -> impl Iterator<Item = Vec<SiteId>> {
        self.sites.iter().filter_map(|&start| {
            let orbit = self.case.symmetry.orbit(self.case.problem.board(), start);
            let is_first = orbit.clone().all(|square| start <= square);
            is_first.then(|| orbit.filter_map(|square| self.site_id(square)).collect())
        })
    }

    /// The case's placements are shared out among the matrices of these ways. Without a symmetry
    /// there is just one.
    pub fn ways(&self) -> Vec<Way> {
        let size = self.case.size;
        if self.labels.iter().any(|label| label.forced.is_some()) {
            return vec![Way { options: None, fixed: None }];
        }
        if self.case.symmetry == Symmetry::IDENTITY || size == Size::ANY {
            return vec![Way { options: Some(size), fixed: None }];
        }
        let order = self.orbits().map(|orbit| orbit.len() as u64).max().unwrap_or(1);
        let fixed_sites = self.orbits().filter(|orbit| orbit.len() == 1).count() as u64;
        (size.least..=size.most.min(self.sites.len() as u64))
            .flat_map(|pieces| {
                (0..=pieces.min(fixed_sites)).map(move |fixed| (fixed, pieces - fixed))
            })
            .filter(|&(_, moving)| moving % order == 0 && (order > 1 || moving == 0))
            .map(|(fixed, moving)| Way {
                options: Some(Size::exactly(fixed + moving / order)),
                fixed: Some(fixed),
            })
            .collect()
    }

    /// The sites that the pieces of an orbit occupy or attack.
    fn dominated_by(&self, orbit: &[SiteId]) -> impl Iterator<Item = SiteId> {
        let cliques = orbit.iter().flat_map(|&site| &self.cliques_of_site[site]);
        cliques.flat_map(|&clique| &self.cliques[clique]).chain(orbit).copied().sorted().dedup()
    }

    pub fn cover(&self, way: Way) -> BoardCover {
        let items = Items::declare(self, way);
        let Items { mut cover, counter, fixed, placed, dominated, cliques } = items;
        let mut squares = Lists::default();
        for orbit in self.orbits() {
            let is_fixed = orbit.len() == 1;
            let own_cliques = orbit.iter().flat_map(|&site| &self.cliques_of_site[site]);
            let own_cliques = own_cliques.filter_map(|&clique| cliques[clique]).collect_vec();
            let none_wanted =
                way.options == Some(Size::exactly(0)) || is_fixed && way.fixed == Some(0);
            if none_wanted
                || self.case.refuses(self.sites[orbit[0]])
                || !is_fixed && !own_cliques.iter().all_unique()
            {
                continue;
            }
            let mut items = counter.into_iter().chain(own_cliques).collect_vec();
            items.extend(fixed.filter(|_| is_fixed));
            items.extend(orbit.iter().filter_map(|&site| placed[site]));
            if !dominated.is_empty() {
                items.extend(self.dominated_by(&orbit).map(|site| dominated[site]));
            }
            cover.options.push(items.into_iter().map(Entry::from));
            squares.push(orbit.iter().map(|&site| self.sites[site]));
        }
        BoardCover { cover, squares }
    }
}

/// A matrix that has its items but no options yet, and what each item is for.
#[derive(Default)]
struct Items {
    cover: Cover,
    counter: Option<ItemId>,
    fixed: Option<ItemId>,
    placed: Vec<Option<ItemId>>,
    dominated: Vec<ItemId>,
    cliques: Vec<Option<ItemId>>,
}

impl Items {
    fn declare(geometry: &Geometry, way: Way) -> Self {
        let Geometry { case, sites, cliques, labels, .. } = geometry;
        let (board, rule) = (case.problem.board(), case.problem.rule());
        let at = |site: Square| format!("{}_{}", site.row + 1, site.column + 1);
        let mut items = Self { cliques: vec![None; labels.len()], ..Self::default() };

        for &site in sites {
            let is_placed = board.cell(site) == Cell::Placed;
            let item = is_placed.then(|| items.add(format!("P{}", at(site)), Some(Bounds::ONCE)));
            items.placed.push(item);
        }
        let forced = labels.iter().enumerate().filter(|(_, label)| label.forced.is_some());
        for (clique, label) in forced.sorted_by_key(|(_, label)| label.forced) {
            items.cliques[clique] = Some(items.add(label.name.clone(), Some(Bounds::ONCE)));
        }
        if let Some(size) = way.options.filter(|size| size.most > 0) {
            // Asking for one more piece than there are sites is as impossible as any larger number.
            let least = size.least.min(sites.len() as u64 + 1) as u32;
            let most = (size.most.min(sites.len() as u64) as u32).max(least).max(1);
            items.counter = Some(items.add("pieces".into(), Some(Bounds { least, most })));
        }
        if let Some(fixed @ 1..) = way.fixed {
            items.fixed = Some(items.add("fixed".into(), Some(Bounds::exactly(fixed as u32))));
        }
        if rule.needs_domination() {
            for site in geometry.site_ids() {
                let bounds =
                    Bounds { least: 1, most: geometry.dominated_by(&[site]).count() as u32 };
                let item = items.add(format!("S{}", at(sites[site])), Some(bounds));
                items.dominated.push(item);
            }
        }
        if rule.forbids_attacks() {
            for (clique, label) in labels.iter().enumerate() {
                // A clique of one site forbids nothing, but helps to bound a counter.
                let is_useful = cliques.get(clique).len() > 1 || items.counter.is_some();
                if label.forced.is_none() && is_useful {
                    items.cliques[clique] = Some(items.add(label.name.clone(), None));
                }
            }
        }
        items
    }

    /// Adds a primary item with its bounds, or after all of those a secondary one.
    fn add(&mut self, name: String, bounds: Option<Bounds>) -> ItemId {
        self.cover.bounds.extend(bounds);
        self.cover.names.push(name);
        ItemId::new(self.cover.names.len() - 1)
    }
}
