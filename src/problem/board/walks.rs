//! The attacks for a sweep or a backtracker, which are found by walking from each square.

use itertools::Itertools;

use super::{Cell, Piece, Problem, Square};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
        limits,
    },
    model::{ChoiceId, Lowering},
};

impl Problem {
    /// The sites that a piece of the first kind attacks, for an engine. The run is marked as relying on this
    /// lowering, since the table of attacks comes from the same code.
    pub(crate) fn attacks_in_run(
        &self,
        from: Square,
        budget: &Budget,
    ) -> impl Iterator<Item = Square> {
        Lowering::Conflicts.record(budget);
        self.attacks(from)
    }

    /// For each site and then each target, the [rays](crate::problem::rules::Moves::rays) of a `piece`.
    pub(crate) fn walk_rays(&self, piece: &Piece, budget: &Budget) -> Flow<Vec<Lists<ChoiceId>>> {
        let board = &self.board;
        let kinds = self.pieces_of_kinds().count() as u64;
        let ids = self.number_sites(budget)?;

        let mut all = Vec::new();
        let mut entries = 0;
        for from in board.sites().chain(board.all(Cell::Target)) {
            budget.check()?;
            let mut rays = Lists::default();
            for (steps, reach) in [(piece.leaps(), 1), (piece.rides(), usize::MAX)] {
                for step in steps.iter().flat_map(|&step| [step, -step]) {
                    let squares = board.ride(from, step).take(reach);
                    let sites = squares.filter(|&to| board.cell(to).is_site());
                    rays.push(sites.map(|site| ids[board.index(site)]));
                }
            }
            entries += kinds * (rays.entries().len() + rays.len() + 4) as u64;
            limits::ENTRIES.check("the table of attacks", entries)?;
            budget.require_memory("the table of attacks", 12 * entries)?;
            all.push(rays);
        }
        Ok(all)
    }

    /// The id of each square that is a site, by its reading position.
    fn number_sites(&self, budget: &Budget) -> Flow<Vec<ChoiceId>> {
        Lowering::Conflicts.record(budget);
        let board = &self.board;
        board.require_searchable("the board of a search")?;
        budget.require_memory("the table of attacks", 4 * board.area())?;

        let mut ids = vec![ChoiceId::default(); board.area() as usize];
        for (id, site) in board.sites().enumerate() {
            ids[board.index(site)] = ChoiceId::new(id);
        }
        Ok(ids)
    }

    /// For each site and then each target, the other sites from which a `piece` attacks it.
    pub(crate) fn walk_attacks(&self, piece: &Piece, budget: &Budget) -> Flow<Lists<ChoiceId>> {
        let board = &self.board;
        let kinds = self.pieces_of_kinds().count() as u64;
        let ids = self.number_sites(budget)?;

        let mut attacks = Lists::default();
        for square in board.sites().chain(board.all(Cell::Target)) {
            budget.check()?;
            let sites = self.reach(piece, square).filter(|&to| board.cell(to).is_site());
            attacks.push(sites.map(|site| ids[board.index(site)]).sorted().dedup());
            let entries = kinds * attacks.entries().len() as u64;
            limits::ENTRIES.check("the table of attacks", entries)?;
            budget.require_memory("the table of attacks", 12 * entries)?;
        }
        Ok(attacks)
    }
}
