//! Squares and attacks as plain data, with no geometry left in them.
//!
//! A *site* is a square that can hold a piece. Sites are numbered as the choices of kind 0 are in a model.
//! With S sites, a piece of kind k on site s is the model's choice k·S + s.

use std::rc::Rc;

use super::Rules;
use crate::{
    base::index::Lists,
    model::{Block, Choice, ChoiceId, Constraint, Model, Size},
};

/// The squares of a problem, and all that is asked of them.
pub(crate) struct Arena<'a> {
    pub rules: Rules,
    /// Whether a piece ends a ride, and that can change the placements.
    pub has_blocking: bool,
    /// The family's number for each site, in ascending order.
    pub sites: Vec<Choice>,
    /// The sites that hold a piece of kind 0 in every solution.
    pub placed: Vec<ChoiceId>,
    /// The sites that the rule ignores while they are empty, in ascending order.
    pub exempt: Vec<ChoiceId>,
    /// The squares that hold no piece, but count as empty.
    pub targets: Vec<Choice>,
    /// How many pieces there are of each kind after the first. The black army is not listed.
    pub others: Vec<u64>,
    pub quota: Option<Quota>,
    /// What a square is called in the name of an item.
    pub label: Rc<dyn Fn(Choice) -> String + 'a>,
}

/// *Zones*, which are sets of sites that must each hold the same number of `pieces`.
pub(crate) struct Quota {
    pub pieces: u64,
    /// The rows, the columns and perhaps the regions. Each partition has the word for one of its zones, the letter
    /// that names them in a matrix, and the sites of each zone.
    pub zones: Vec<(&'static str, char, Lists<ChoiceId>)>,
}

/// What one kind of piece attacks. For one kind, attack is mutual.
#[derive(Clone, Default)]
pub(crate) struct Moves {
    /// One for each pair of opposite rides.
    pub directions: Vec<Direction>,
    /// For each site, the others that are one leap away, in ascending order.
    pub leaps: Lists<ChoiceId>,
    /// For each site and then each target, the other sites that attack it, in ascending order. It may be
    /// left empty if there is one kind, and the rules do not [count attackers](Rules::counts_attackers).
    pub attackers: Lists<ChoiceId>,
    /// Where pieces block, each square has its *rays* instead: the other sites that one ride from it lands on, in that
    /// order, or the one that a leap does. The first piece on a ray attacks the square, if it is of this kind.
    pub rays: Vec<Lists<ChoiceId>>,
}

/// A partition of the sites into the lines of one ride.
#[derive(Clone)]
pub(crate) struct Direction {
    /// What the lowering calls these lines.
    pub name: String,
    pub lines: Lists<ChoiceId>,
}

impl Arena<'_> {
    pub fn kinds(&self) -> usize {
        1 + self.others.len() + usize::from(self.rules.is_peaceable())
    }

    pub fn site_ids(&self) -> impl Iterator<Item = ChoiceId> + Clone + use<> {
        (0..self.sites.len()).map(ChoiceId::new)
    }

    /// The choice of a piece of some kind on a site.
    pub fn id(&self, kind: usize, site: ChoiceId) -> ChoiceId {
        ChoiceId::new(kind * self.sites.len() + site.index())
    }

    /// The choices of all kinds on a site.
    pub fn on(&self, site: ChoiceId) -> impl Iterator<Item = ChoiceId> + Clone {
        (0..self.kinds()).map(move |kind| self.id(kind, site))
    }

    /// The choices of one kind, on all the sites.
    pub fn of_kind(&self, kind: usize) -> impl Iterator<Item = ChoiceId> + Clone {
        self.site_ids().map(move |site| self.id(kind, site))
    }

    /// The lowering to conflicts, from the `attacks` of the one kind.
    pub fn conflicts<'m>(&self, mut attacks: Lists<ChoiceId>) -> Model<'m> {
        // The lists of the targets follow those of the sites, and a target conflicts with nothing.
        attacks.truncate(self.sites.len());
        let placed = self.placed.iter().map(|&site| [site]).collect();
        let blocks = vec![
            Block::new("no piece attacks another", Constraint::Conflicts, attacks),
            Block::new("a placed piece stays", Constraint::Between(Size::at_least(1)), placed),
        ];
        Model { blocks, ..self.empty_model() }
    }

    /// A model that has the choices, and the size that a quota sets, but no blocks yet.
    pub fn empty_model<'m>(&self) -> Model<'m> {
        let of_kind = |kind| self.sites.iter().map(move |site| site.of_kind(kind));
        let model = Model::new((0..self.kinds()).flat_map(of_kind).collect(), "pieces", Vec::new());
        let Some(Quota { pieces, zones }) = &self.quota else { return model };

        let (_, _, rows) = &zones[0];
        let size = pieces * rows.len() as u64 - self.others.iter().sum::<u64>();
        Model { size: Size::exactly(size), is_sized: true, ..model }
    }
}
