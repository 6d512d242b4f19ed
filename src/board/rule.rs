//! What makes a placement legal.

use crate::named::named;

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
}
named!(Rule, "rule":
    Nonattacking = "nonattacking",
    Dominating = "dominating",
    IndependentDominating = "independent-dominating",
);

impl Rule {
    pub(crate) fn forbids_attacks(self) -> bool {
        match self {
            Self::Nonattacking | Self::IndependentDominating => true,
            Self::Dominating => false,
        }
    }

    pub(crate) fn needs_domination(self) -> bool {
        match self {
            Self::Dominating | Self::IndependentDominating => true,
            Self::Nonattacking => false,
        }
    }
}
