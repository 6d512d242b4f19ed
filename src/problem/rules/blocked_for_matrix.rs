//! The attackers of each square where pieces block, for a matrix. It shares no code with `blocked_for_formula`.
//!
//! Each site is an item with colours, one for every kind and one for "empty". Whether a square is attacked along a ray
//! is an item too. Its options are the leaves of a decision tree, which looks at the ray's sites until it knows, and
//! each gives those sites the colours that it has seen. So exactly one option of each such item agrees with a placement.

use itertools::Itertools;

use super::{Arena, Moves};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
        limits,
    },
    model::{Block, ChoiceId, Constraint, Model, Size},
};

/// Adds the rays to a model. Returns a set for each site and then each target, in which as many members are chosen as
/// the square has attackers.
pub(super) fn add_rays<'a>(
    arena: &Arena<'a>,
    moves: &[Moves],
    model: &mut Model<'a>,
    budget: &Budget,
) -> Flow<Lists<ChoiceId>> {
    let mut of_sites = Lists::default();
    for site in arena.site_ids() {
        of_sites.push(arena.on(site).chain([model.add_auxiliary(site)]));
    }
    let one_of_each = |options: &[ChoiceId]| options.iter().map(|&id| vec![id]).collect();
    let mut trees = Trees {
        model,
        budget,
        empty: arena.kinds(),
        colours: of_sites.iter().map(one_of_each).collect(),
        leaves: Vec::new(),
        seen: vec![None; arena.sites.len()],
        path: Vec::new(),
        entries: 0,
    };

    let mut attackers = Lists::default();
    for square in 0..arena.sites.len() + arena.targets.len() {
        let mut attacks = Vec::new();
        for (kind, of_kind) in moves.iter().enumerate() {
            let rays = &of_kind.rays[square];
            // Nothing can block the nearest site of a ray.
            let nearest = rays.iter().filter_map(<[_]>::first).copied().unique().collect_vec();
            attacks.extend(nearest.iter().map(|&site| arena.id(kind, site)));
            trees.add_square(rays, &nearest, kind, &mut attacks)?;
        }
        attackers.push(attacks.into_iter().sorted());
    }

    let Trees { model, colours, leaves, .. } = trees;
    let once = || Constraint::Between(Size::exactly(1));
    let runs = Constraint::Colours(vec![arena.kinds() + 1; colours.len()]);
    let blocks = [
        ("a square is empty or holds a piece", "content", once(), of_sites),
        ("a ray has one outlook", "ray", once(), leaves.into_iter().collect()),
        ("the rays agree on a square", "view", runs, colours.into_iter().flatten().collect()),
    ];
    for (meaning, name, constraint, sets) in blocks {
        let block = Block::new(meaning, constraint, sets);
        model.blocks.push(block.named(move |set| format!("{name}{}", set + 1)));
    }
    Ok(attackers)
}

/// What a decision tree does next.
enum Step {
    LookAt(ChoiceId),
    /// It knows whether there is an attack.
    Answer(bool),
}

/// Gives the next step, from the colour of each site that has been looked at.
type Tree<'f> = &'f dyn Fn(&[Option<usize>]) -> Step;

struct Trees<'m, 'a> {
    model: &'m mut Model<'a>,
    budget: &'m Budget,
    /// The colour of an empty site. Each of the others is a kind.
    empty: usize,
    /// For each site and colour, the choices that give it that colour.
    colours: Vec<Vec<Vec<ChoiceId>>>,
    /// The options of each tree.
    leaves: Vec<Vec<ChoiceId>>,
    /// The colour of each site on the way to the current node, and those sites.
    seen: Vec<Option<usize>>,
    path: Vec<ChoiceId>,
    entries: u64,
}

impl Trees<'_, '_> {
    /// Adds the options that are `attacks` on a square by pieces of one `kind`, apart from those on the `nearest` sites.
    fn add_square(
        &mut self,
        rays: &Lists<ChoiceId>,
        nearest: &[ChoiceId],
        kind: usize,
        attacks: &mut Vec<ChoiceId>,
    ) -> Flow {
        let empty = self.empty;
        let further = rays.entries().iter().copied().filter(|site| !nearest.contains(site));
        // A piece that has several rays to the square is one attacker, so it gets a tree of its own.
        let repeated = further.duplicates().sorted().collect_vec();
        let counts =
            |site: &ChoiceId| !nearest.contains(site) && repeated.binary_search(site).is_err();

        for ray in rays.iter().filter(|ray| ray.iter().any(counts)) {
            let first_piece = |seen: &[Option<usize>]| match ray
                .iter()
                .find(|site| seen[site.index()] != Some(empty))
            {
                Some(&site) if seen[site.index()].is_none() => Step::LookAt(site),
                Some(site) => Step::Answer(seen[site.index()] == Some(kind) && counts(site)),
                None => Step::Answer(false),
            };
            self.add_tree(&first_piece, attacks)?;
        }

        for &site in &repeated {
            let distance = |ray: &[ChoiceId]| ray.iter().position(|&other| other == site);
            let ways = rays.iter().filter_map(|ray| Some(&ray[..distance(ray)?])).collect_vec();
            let any_clear_way = |seen: &[Option<usize>]| {
                let may_be_empty =
                    |other: &ChoiceId| seen[other.index()].is_none_or(|colour| colour == empty);
                match (seen[site.index()], ways.iter().find(|way| way.iter().all(may_be_empty))) {
                    (None, _) => Step::LookAt(site),
                    (Some(colour), Some(way)) if colour == kind => {
                        let unseen = way.iter().find(|other| seen[other.index()].is_none());
                        unseen.map_or(Step::Answer(true), |&other| Step::LookAt(other))
                    }
                    _ => Step::Answer(false),
                }
            };
            self.add_tree(&any_clear_way, attacks)?;
        }
        Ok(())
    }

    fn add_tree(&mut self, tree: Tree, attacks: &mut Vec<ChoiceId>) -> Flow {
        self.leaves.push(Vec::new());
        self.add_leaves(tree, attacks)
    }

    /// Adds an option for each leaf below the current node.
    fn add_leaves(&mut self, tree: Tree, attacks: &mut Vec<ChoiceId>) -> Flow {
        match tree(&self.seen) {
            Step::LookAt(site) => {
                self.path.push(site);
                for colour in 0..=self.empty {
                    self.seen[site] = Some(colour);
                    self.add_leaves(tree, attacks)?;
                }
                self.seen[site] = None;
                self.path.pop();
            }
            Step::Answer(is_attack) => {
                let option = self.model.add_auxiliary(self.path[0]);
                for &site in &self.path {
                    self.colours[site][self.seen[site].expect("it is on the path")].push(option);
                }
                self.leaves.last_mut().expect("a tree has been started").push(option);
                attacks.extend(is_attack.then_some(option));

                self.entries += self.path.len() as u64 + 2;
                limits::ENTRIES.check("the matrix", self.entries)?;
                self.budget.require_memory("the matrix", 60 * self.entries)?;
                self.budget.check()?;
            }
        }
        Ok(())
    }
}
