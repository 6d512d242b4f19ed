//! Who attacks whom on a board, as cliques: sets of sites of which at most one can hold a piece.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Lines, cliques::covering_cliques};
use crate::{
    budget::{Budget, Flow},
    case::{BoardCase, Size},
    index::{Lists, index_type},
    limits,
    problem::{Square, Step, Symmetry},
};

index_type! {
    /// A square that can hold a piece, in reading order.
    pub(crate) struct SiteId
}
index_type! {
    /// A set of sites that all attack each other.
    pub(super) struct CliqueId
}

/// The cliques of a case: the lines of the rides, then groups of leaps.
pub(crate) struct Geometry<'a> {
    pub(super) case: BoardCase<'a>,
    pub(super) sites: Vec<Square>,
    /// For each square, in reading order.
    site_ids: Vec<Option<SiteId>>,
    pub(super) cliques: Lists<SiteId>,
    /// The first cliques are these.
    pub(super) lines: Vec<Line>,
    pub(super) cliques_of_site: Lists<CliqueId>,
}

pub(super) struct Line {
    name: String,
    /// For a line that must hold a piece: its rank in the order from the centre outwards.
    pub forced: Option<(usize, usize)>,
}

/// One way to make up the number of pieces. Under a symmetry an option holds a whole orbit of
/// squares, or one square that stays where it is, so there can be several ways.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    /// How many options are chosen, unless forced lines see to that.
    pub(super) options: Option<Size>,
    /// How many of them are squares that the symmetry leaves in place, if that matters.
    pub(super) fixed: Option<u64>,
}

impl<'a> Geometry<'a> {
    pub fn new(case: BoardCase<'a>, budget: &Budget) -> Flow<Self> {
        let (board, piece) = (case.problem.board(), case.problem.piece());
        limits::FORMULATED_AREA.check("the board of an exact cover", board.area())?;
        let steps = piece.rides().len() + 2 * piece.leaps().len();
        limits::ENTRIES.check("the matrix", board.area() * steps as u64)?;
        // A leap can make a clique, and so a named item, for every site.
        let bytes = 100 + 30 * piece.rides().len() + 120 * piece.leaps().len();
        budget
            .require_memory("the matrix", 8 * board.area() + board.site_count() * bytes as u64)?;
        let (site_ids, cliques, lines, cliques_of_site) = Default::default();
        let sites = board.sites().collect();
        let mut geometry = Self { case, sites, site_ids, cliques, lines, cliques_of_site };
        geometry.site_ids = vec![None; board.area() as usize];
        for site in geometry.site_ids() {
            geometry.site_ids[board.index(geometry.sites[site])] = Some(site);
        }
        geometry.add_lines(budget)?;
        geometry.add_leaps(budget)?;
        let Self { cliques, sites, .. } = &geometry;
        if case.problem.rule().needs_domination() {
            let pairs = cliques.iter().map(|clique| (clique.len() as u64).pow(2)).sum();
            limits::ENTRIES.check("the matrix", pairs)?;
            budget.require_memory("the matrix", 20 * pairs)?;
        }
        geometry.cliques_of_site = Lists::grouped(sites.len(), || {
            cliques.iter().enumerate().flat_map(|(id, clique)| {
                clique.iter().map(move |site| (site.index(), CliqueId::new(id)))
            })
        });
        Ok(geometry)
    }

    pub(super) fn site_ids(&self) -> impl Iterator<Item = SiteId> + use<> {
        (0..self.sites.len()).map(SiteId::new)
    }

    fn site_id(&self, square: Square) -> Option<SiteId> {
        self.site_ids[self.case.problem.board().index(square)]
    }

    pub(super) fn name_of(&self, clique: usize) -> String {
        let of_leaps = || format!("K{}", clique - self.lines.len() + 1);
        self.lines.get(clique).map_or_else(of_leaps, |line| line.name.clone())
    }

    fn add_lines(&mut self, budget: &Budget) -> Flow {
        let problem = self.case.problem;
        let is_diagonal = |step: &&Step| step.down != 0 && step.right != 0;
        let mut seen = FxHashSet::default();
        for (direction, &step) in
            problem.piece().rides().iter().sorted_by_key(is_diagonal).enumerate()
        {
            let lines = Lines::new(problem.board(), step, budget)?;
            let members = Lists::grouped(lines.count(), || {
                self.site_ids().map(|site| (lines.of(self.sites[site]).index(), site))
            });
            budget.require_memory("the matrix", 200 * (self.lines.len() + lines.count()) as u64)?;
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
                    self.lines.push(Line { name: format!("{prefix}{}", line + 1), forced });
                    self.cliques.push(sites.iter().copied());
                }
            }
        }
        Ok(())
    }

    fn add_leaps(&mut self, budget: &Budget) -> Flow {
        let (board, piece) = (self.case.problem.board(), self.case.problem.piece());
        if piece.leaps().is_empty() {
            return Ok(());
        }
        let reached = |&from: &Square| {
            let leaps = piece.leaps().iter().flat_map(|&leap| [leap, -leap]);
            let landings = leaps.filter_map(|leap| board.step(from, leap)).filter(|&to| to != from);
            budget.check().map(|()| landings.filter_map(|to| self.site_id(to)).sorted().dedup())
        };
        let cliques = covering_cliques(&self.sites.iter().map(reached).try_collect()?, budget)?;
        cliques.iter().for_each(|clique| self.cliques.push(clique.iter().copied()));
        if piece.rides().is_empty() {
            // A clique for every site lets a search bound the pieces by the cliques that are left.
            let mut is_alone = vec![true; self.sites.len()];
            cliques.entries().iter().for_each(|&site| is_alone[site] = false);
            self.site_ids().filter(|&site| is_alone[site]).for_each(|it| self.cliques.push([it]));
        }
        Ok(())
    }

    /// The orbit of each site that comes first in its own.
    pub(super) fn orbits(&self) -> impl Iterator<Item = Vec<SiteId>> {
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
        if self.lines.iter().any(|line| line.forced.is_some()) {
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
    pub(super) fn dominated_by(&self, orbit: &[SiteId]) -> impl Iterator<Item = SiteId> {
        let cliques = orbit.iter().flat_map(|&site| &self.cliques_of_site[site]);
        cliques.flat_map(|&clique| &self.cliques[clique]).chain(orbit).copied().sorted().dedup()
    }
}
