//! A board as an exact cover: each site is an option, and each line is an item.
//!
//! `encodings/README.md` explains the formulation beside worked examples.

use itertools::Itertools;

use super::geometry::{Geometry, Way};
use crate::{
    budget::{Budget, Flow},
    case::{BoardCase, Size},
    cover::{Bounds, Cover, Entry, ItemId, OptionId},
    index::Lists,
    problem::{Cell, Placement, Square},
};

/// A matrix, and the squares that each of its options stands for.
pub(crate) struct BoardCover {
    pub cover: Cover,
    pub squares: Lists<Square>,
}

impl BoardCover {
    /// The one matrix of a case that has no symmetry, or any number of pieces.
    pub fn of(case: BoardCase, budget: &Budget) -> Flow<Self> {
        let geometry = Geometry::new(case, budget)?;
        Self::in_way(&geometry, geometry.ways()[0], budget)
    }

    pub fn in_way(geometry: &Geometry, way: Way, budget: &Budget) -> Flow<Self> {
        let Geometry { case, sites, cliques_of_site, .. } = geometry;
        let items = Items::declare(geometry, way, budget)?;
        let Items { mut cover, counter, fixed, placed, dominated, cliques } = items;
        let mut squares = Lists::default();
        for orbit in geometry.orbits() {
            budget.check()?;
            let is_fixed = orbit.len() == 1;
            let own_cliques = orbit.iter().flat_map(|&site| &cliques_of_site[site]);
            let own_cliques = own_cliques.filter_map(|&clique| cliques[clique]).collect_vec();
            let none_wanted =
                way.options == Some(Size::exactly(0)) || is_fixed && way.fixed == Some(0);
            let attacks_itself = !is_fixed && !own_cliques.iter().all_unique();
            if none_wanted || attacks_itself || case.refuses(sites[orbit[0]]) {
                continue;
            }
            let mut items = counter.into_iter().chain(own_cliques).collect_vec();
            items.extend(fixed.filter(|_| is_fixed));
            items.extend(orbit.iter().filter_map(|&site| placed[site]));
            if !dominated.is_empty() {
                items.extend(geometry.dominated_by(&orbit).map(|site| dominated[site]));
            }
            cover.options.push(items.into_iter().map(Entry::from));
            squares.push(orbit.iter().map(|&site| sites[site]));
        }
        Ok(Self { cover, squares })
    }

    pub fn placement(&self, options: &[OptionId]) -> Placement {
        options.iter().flat_map(|&option| &self.squares[option]).copied().collect()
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
    fn declare(geometry: &Geometry, way: Way, budget: &Budget) -> Flow<Self> {
        let Geometry { case, sites, cliques, lines, .. } = geometry;
        let (board, rule) = (case.problem.board(), case.problem.rule());
        let at = |site: Square| format!("{}_{}", site.row + 1, site.column + 1);
        let mut items = Self { cliques: vec![None; cliques.len()], ..Self::default() };

        for &site in sites {
            let is_placed = board.cell(site) == Cell::Placed;
            let item = is_placed.then(|| items.add(format!("P{}", at(site)), Some(Bounds::ONCE)));
            items.placed.push(item);
        }
        let forced = lines.iter().positions(|line| line.forced.is_some());
        for line in forced.sorted_by_key(|&line| lines[line].forced) {
            items.cliques[line] = Some(items.add(geometry.name_of(line), Some(Bounds::ONCE)));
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
                budget.check()?;
                let bounds =
                    Bounds { least: 1, most: geometry.dominated_by(&[site]).count() as u32 };
                let item = items.add(format!("S{}", at(sites[site])), Some(bounds));
                items.dominated.push(item);
            }
        }
        if rule.forbids_attacks() {
            for (clique, members) in cliques.iter().enumerate() {
                budget.check()?;
                // A clique of one site forbids nothing, but helps to bound a counter.
                if items.cliques[clique].is_none() && (members.len() > 1 || items.counter.is_some())
                {
                    items.cliques[clique] = Some(items.add(geometry.name_of(clique), None));
                }
            }
        }
        Ok(items)
    }

    /// Adds a primary item with its bounds, or after all of those a secondary one.
    fn add(&mut self, name: String, bounds: Option<Bounds>) -> ItemId {
        self.cover.bounds.extend(bounds);
        self.cover.names.push(name);
        ItemId::new(self.cover.names.len() - 1)
    }
}
