//! The attacks for a sweep or a backtracker, which are found by walking from each square.

use itertools::Itertools;

use super::{Cell, Piece, Problem, Square};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
        limits,
    },
    model::ChoiceId,
};

impl Problem {
    /// For each site and then each target, the other sites from which a `piece` attacks it.
    pub(crate) fn walk_attacks(&self, piece: &Piece, budget: &Budget) -> Flow<Lists<ChoiceId>> {
        let (board, kinds) = (&self.board, self.pieces_of_kinds().count() as u64);
        board.require_searchable("the board of a search")?;
        budget.require_memory("the table of attacks", 4 * board.area())?;
        let mut ids = vec![ChoiceId::default(); board.area() as usize];
        board.sites().enumerate().for_each(|(id, site)| ids[board.index(site)] = ChoiceId::new(id));
        let (mut attacks, is_site) = (Lists::default(), |&it: &Square| board.cell(it).is_site());
        for square in board.sites().chain(board.all(Cell::Target)) {
            budget.check()?;
            let sites = self.reach(piece, square).filter(is_site);
            attacks.push(sites.map(|site| ids[board.index(site)]).sorted().dedup());
            let entries = kinds * attacks.entries().len() as u64;
            limits::ENTRIES.check("the table of attacks", entries)?;
            budget.require_memory("the table of attacks", 12 * entries)?;
        }
        Ok(attacks)
    }
}
