//! The symmetries of the colours of lines, for a search that wants only one placement.
//!
//! Turning the board, or swapping the armies, takes a colouring of the lines to one that is as good. So it is enough to
//! try the *leader* of each class: the colouring that has a white line at the first place where it differs from an image.

use itertools::Itertools;

use super::field::{Army, Field, LineId, SiteId};
use crate::{
    base::budget::{Budget, Flow},
    model::Family,
};

/// With more images of sites than this, the board's symmetries are left alone. Such a search never ends anyway.
const MOST_IMAGES: usize = 1 << 20;

pub(super) struct Symmetries {
    /// The lines of the first directions, in the order in which they are compared. Those of an orbit are together.
    pub order: Vec<LineId>,
    /// For each symmetry of the board, the images of those lines.
    images: Vec<Vec<LineId>>,
    /// Whether the armies may be swapped.
    may_swap: bool,
}

impl Symmetries {
    pub fn new(problem: &dyn Family, field: &Field, budget: &Budget) -> Flow<Self> {
        let lines = (0..field.first_lines()).map(LineId::new).collect_vec();
        let group = problem.every_symmetry();
        let usable =
            if group.len() * field.sites.len() <= MOST_IMAGES { &group[..] } else { &group[..1] };

        let images_under = |&symmetry| {
            let image = |&site: &SiteId| field.site_of(problem.image(symmetry, field.sites[site]));
            let line_image = |&line: &LineId| {
                let sites = field.members[line].iter().map(image).sorted_unstable().collect_vec();
                let through_first = sites.first().map_or(&[][..], |&site| &field.lines[site]);
                let is_image = |&other: &LineId| field.members[other] == sites;
                // A line with no site can have either colour, and so serves as its own image.
                through_first.iter().copied().find(is_image).or(sites.is_empty().then_some(line))
            };
            lines.iter().map(line_image).collect::<Option<Vec<_>>>()
        };
        let images = budget.watch(usable.iter()).filter_map(images_under).collect_vec();
        budget.check()?;

        // The longest lines decide the most.
        let orbit = |line: LineId| images.iter().map(|images| images[line]).min();
        let key = |&line: &LineId| (usize::MAX - field.members[line].len(), orbit(line));
        let order = lines.into_iter().sorted_by_cached_key(key).collect_vec();
        let in_order = |images: &Vec<LineId>| order.iter().map(|&line| images[line]).collect();
        let images = images.iter().map(in_order).collect();
        Ok(Self { order, images, may_swap: field.placed.is_empty() })
    }

    /// How many symmetries the board has.
    pub fn len(&self) -> usize {
        self.images.len()
    }

    /// Whether a leader can have these `colours`, of which some are not known yet.
    pub fn may_lead(&self, colours: &[Option<Army>]) -> bool {
        let loses_to = |images: &[LineId], swaps: bool| {
            let pairs = self.order.iter().zip(images);
            let mut known =
                pairs.map_while(|(line, image)| colours[line.index()].zip(colours[image.index()]));
            let difference = known.find(|(own, of_image)| (own == of_image) == swaps);
            difference.is_some_and(|(own, _)| own == Army::Black)
        };
        !self
            .images
            .iter()
            .any(|images| loses_to(images, false) || self.may_swap && loses_to(images, true))
    }
}
