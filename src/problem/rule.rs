//! What makes a placement legal: the rule, and the number of pieces.

use std::{fmt, str::FromStr};

use crate::{
    error::{Error, quoted},
    named::named,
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
}
named!(Rule, "rule":
    Nonattacking = "nonattacking",
    Dominating = "dominating",
    IndependentDominating = "independent-dominating",
);

impl Rule {
    pub(crate) fn forbids_attacks(self) -> bool {
        self != Self::Dominating
    }

    pub(crate) fn needs_domination(self) -> bool {
        self != Self::Nonattacking
    }
}

/// How many pieces a placement has, placed pieces included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pieces {
    /// This many.
    Exactly(u64),
    /// As many as the rule allows.
    Max,
    /// As few as the rule allows.
    Min,
    /// Any number, none included.
    Any,
}

impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(count) => count.fmt(f),
            Self::Max => f.pad("max"),
            Self::Min => f.pad("min"),
            Self::Any => f.pad("any"),
        }
    }
}

impl FromStr for Pieces {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_lowercase().as_str() {
            "max" => Ok(Self::Max),
            "min" => Ok(Self::Min),
            "any" => Ok(Self::Any),
            number => number.parse().map(Self::Exactly).map_err(|_| {
                let text = quoted(text);
                Error::Invalid(format!(
                    "{text} is no number of pieces; give 0 or more, max, min or any"
                ))
            }),
        }
    }
}
