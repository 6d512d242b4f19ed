//! What makes a placement legal.
//!
//! Every rule but that of peaceable armies comes down to two ranges: how many attackers a piece may have, and how
//! many an empty square may have. A named [`Rule`] is a pair of such ranges, and a user may replace either.

use super::Attackers;
use crate::{
    base::{
        error::{Error, Result},
        named::named,
    },
    model::{Extent, Pieces, Size},
};

/// What the pieces of a placement must do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// No piece attacks another.
    #[default]
    Nonattacking,
    /// Every open square is occupied or attacked. Pieces may attack each other.
    Dominating,
    /// Both at once.
    IndependentDominating,
    /// Every open square is attacked, even if it is occupied.
    TotalDominating,
    /// There is a white army and a black one of the same size, and no piece attacks one of the other
    /// army. White is kind 0, and placed pieces are white. The number of pieces is that of one army.
    Peaceable,
}
named!(Rule, "rule":
    Nonattacking = "nonattacking",
    Dominating = "dominating",
    IndependentDominating = "independent-dominating",
    TotalDominating = "total-dominating",
    Peaceable = "peaceable",
);

impl Rule {
    /// The optimum that goes with the rule.
    pub(crate) fn optimum(self) -> Pieces {
        match self {
            Self::Nonattacking | Self::Peaceable => Pieces::Max,
            Self::Dominating | Self::IndependentDominating | Self::TotalDominating => Pieces::Min,
        }
    }
}

/// The three rules that the specialists and the first stored formats know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BasicRule {
    Nonattacking,
    Dominating,
    IndependentDominating,
}

/// A rule, and the ranges that replace its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rules {
    pub rule: Rule,
    pub piece_attackers: Option<Attackers>,
    pub empty_attackers: Option<Attackers>,
}

impl Rules {
    /// Those that every placement keeps.
    pub const ANYTHING: Self = Self {
        rule: Rule::Nonattacking,
        piece_attackers: Some(Attackers(Size::ANY)),
        empty_attackers: None,
    };

    /// Refuses a combination that has no meaning.
    pub fn checked(self) -> Result<Self> {
        if self.is_peaceable() && self.has_replaced_range() {
            let why = "peaceable armies may attack their own side freely, so they take no ranges of attackers";
            return Err(Error::Invalid(why.into()));
        }
        Ok(self)
    }

    /// How many attackers a piece may have.
    pub fn piece(self) -> Size {
        let usual = match self.rule {
            Rule::Nonattacking | Rule::IndependentDominating => Size::exactly(0),
            Rule::Dominating | Rule::Peaceable => Size::ANY,
            Rule::TotalDominating => Size::at_least(1),
        };
        self.piece_attackers.map_or(usual, |Attackers(range)| range)
    }

    /// How many attackers an empty square may have.
    pub fn empty(self) -> Size {
        let usual = match self.rule {
            Rule::Nonattacking | Rule::Peaceable => Size::ANY,
            Rule::Dominating | Rule::IndependentDominating | Rule::TotalDominating => {
                Size::at_least(1)
            }
        };
        self.empty_attackers.map_or(usual, |Attackers(range)| range)
    }

    /// The rule, if it is a basic one and keeps its own ranges.
    pub fn basic(self) -> Option<BasicRule> {
        let Self { rule, piece_attackers: None, empty_attackers: None } = self else { return None };
        match rule {
            Rule::Nonattacking => Some(BasicRule::Nonattacking),
            Rule::Dominating => Some(BasicRule::Dominating),
            Rule::IndependentDominating => Some(BasicRule::IndependentDominating),
            Rule::TotalDominating | Rule::Peaceable => None,
        }
    }

    /// Whether the two allow the same placements, however they are spelled.
    pub fn is_like(self, other: Self) -> bool {
        let essence = |rules: Self| (rules.piece(), rules.empty(), rules.is_peaceable());
        essence(self) == essence(other)
    }

    pub fn is_peaceable(self) -> bool {
        self.rule == Rule::Peaceable
    }

    pub fn forbids_attacks(self) -> bool {
        self.piece().most == 0
    }

    /// Whether an empty square can break the rule.
    pub fn watches_empty_squares(self) -> bool {
        self.empty() != Size::ANY
    }

    /// Whether it takes more than pairs of pieces to see that the rule is kept.
    pub fn counts_attackers(self) -> bool {
        self.watches_empty_squares() || !self.forbids_attacks() && self.piece() != Size::ANY
    }

    /// Whether the legal placements are the independent sets of the graph of attacks.
    pub fn has_only_conflicts(self) -> bool {
        self.forbids_attacks() && !self.watches_empty_squares()
    }

    /// Two armies stay at peace if each loses a piece that was not `placed`, so only the least size need be tried.
    pub fn sizes_to_try(self, sizes: Size, placed: impl Fn() -> u64) -> Size {
        if self.is_peaceable() {
            Size::exactly(sizes.least.max(placed())).within(sizes)
        } else {
            sizes
        }
    }

    /// The extent of a model for one kind. The arguments count its `sites`, the ordered `pairs` of them that attack
    /// each other, the `cliques` that cover those pairs, and the `members` of all the cliques together.
    pub fn extent(self, sites: f64, pairs: f64, cliques: f64, members: f64) -> Extent {
        let mut extent = Extent { choices: sites, sets: 0.0, members: 0.0, pairs };
        if self.forbids_attacks() || self.is_peaceable() {
            extent.sets = cliques;
            extent.members = members;
        }
        if self.counts_attackers() {
            extent.sets += sites;
            extent.members += sites + pairs;
        }
        extent
    }

    fn has_replaced_range(self) -> bool {
        self.piece_attackers.or(self.empty_attackers).is_some()
    }

    /// The wanted `pieces` in words, given their name in the singular and the plural.
    pub fn in_words(self, pieces: Pieces, [one, many]: [&str; 2]) -> String {
        let adjective = match self.rule {
            _ if self.has_replaced_range() => "",
            Rule::Nonattacking => "non-attacking ",
            Rule::Dominating => "dominating ",
            Rule::IndependentDominating => "non-attacking dominating ",
            Rule::TotalDominating => "totally dominating ",
            Rule::Peaceable => "peaceable ",
        };
        let each = if self.is_peaceable() { " of each colour" } else { "" };
        match pieces {
            Pieces::Exactly(1) => format!("1 {adjective}{one}{each}"),
            Pieces::Exactly(count) => format!("{count} {adjective}{many}{each}"),
            Pieces::Max => format!("the most {adjective}{many}{each}"),
            Pieces::Min => format!("the fewest {adjective}{many}{each}"),
            Pieces::Any => format!("any number of {adjective}{many}{each}"),
        }
    }

    /// The ranges, where [`in_words`](Self::in_words) does not give them.
    pub fn ranges_in_words(self) -> String {
        if !self.has_replaced_range() {
            return String::new();
        }
        let in_words = |range: Size| match range {
            Size::ANY => "any number of attackers".to_owned(),
            Size { least: 1, most: 1 } => "1 attacker".to_owned(),
            Size { least, most: u64::MAX } => format!("{least} or more attackers"),
            _ => range.to_string().replace("..", " to ") + " attackers",
        };
        let piece = in_words(self.piece());
        let empty = in_words(self.empty());
        format!(", where a piece has {piece} and an empty square {empty}")
    }
}
