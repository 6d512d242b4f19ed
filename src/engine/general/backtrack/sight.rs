//! Numbers of attackers where pieces block. A new piece can then lower a number as well as raise it, so no counter is
//! kept: the search looks along a square's rays whenever one of their sites is decided.

use itertools::Itertools;

use crate::{
    base::index::Lists,
    model::{ChoiceId, Size},
    problem::rules::Arena,
};

/// The squares are the sites, and then the targets.
pub(super) struct Sight {
    /// For each kind and square, its rays.
    rays: Vec<Vec<Lists<ChoiceId>>>,
    with_piece: Size,
    /// For each square, the attackers that it may have while it is empty.
    without_piece: Vec<Size>,
    /// For each number of decided sites, the squares that the last of them matters to. With none decided, that is all.
    affected: Lists<u32>,
}

impl Sight {
    pub fn new(arena: &Arena, rays: Vec<Vec<Lists<ChoiceId>>>) -> Self {
        let sites = arena.sites.len();
        let squares = 0..sites + arena.targets.len();
        let mut without_piece = vec![arena.rules.empty(); squares.len()];
        arena.exempt.iter().for_each(|&site| without_piece[site] = Size::ANY);

        let affected = Lists::grouped(sites + 1, || {
            squares.clone().flat_map(|square| {
                let on_its_rays = rays.iter().flat_map(move |of_kind| of_kind[square].entries());
                let own = (square < sites).then_some(square);
                let watched = on_its_rays.map(|site| site.index()).chain(own).sorted().dedup();
                watched.map(|site| site + 1).chain([0]).map(move |at| (at, square as u32))
            })
        });
        Self { rays, with_piece: arena.rules.piece(), without_piece, affected }
    }

    /// Roughly the steps of one call of [`allows`](Self::allows).
    pub fn effort(&self) -> usize {
        (self.affected.entries().len() / self.affected.len()).pow(2)
    }

    /// Whether the squares that the last of the `decided` sites matters to can still keep the rule. `kind_on` has the
    /// piece on each square, which may be one that is not decided yet.
    pub fn allows(&self, kind_on: &[Option<u8>], decided: usize) -> bool {
        let mut certain = Vec::new();
        self.affected.get(decided).iter().map(|&square| square as usize).all(|square| {
            let attackers = self.attackers_of(square, kind_on, decided, &mut certain);
            let is_possible = |allowed: Size| !allowed.within(attackers).is_empty();
            let is_undecided = (decided..self.affected.len() - 1).contains(&square);
            match kind_on[square] {
                Some(_) => is_possible(self.with_piece),
                None if is_undecided && is_possible(self.with_piece) => true,
                None => is_possible(self.without_piece[square]),
            }
        })
    }

    /// Bounds on the attackers that a square will have. They meet once all the sites on its rays are decided.
    fn attackers_of(
        &self,
        square: usize,
        kind_on: &[Option<u8>],
        decided: usize,
        certain: &mut Vec<ChoiceId>,
    ) -> Size {
        certain.clear();
        let mut open_rays = 0;
        for (kind, of_kind) in (0..).zip(&self.rays) {
            for ray in of_kind[square].iter() {
                let may_hold_piece =
                    |site: &&ChoiceId| kind_on[site.index()].is_some() || site.index() >= decided;
                let Some(&nearest) = ray.iter().find(may_hold_piece) else { continue };
                match kind_on[nearest.index()] {
                    None => open_rays += 1,
                    Some(found) if found == kind && !certain.contains(&nearest) => {
                        certain.push(nearest);
                    }
                    Some(_) => {}
                }
            }
        }
        Size { least: certain.len() as u64, most: certain.len() as u64 + open_rays }
    }
}
