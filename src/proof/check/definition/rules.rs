//! The rules of a board or a graph, as two ranges: the attackers of a piece, and those of an empty square.

use crate::{
    base::error::Result,
    proof::check::{syntax::number, wrong},
};

/// The numbers from `least` to `most`, with both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub least: usize,
    pub most: usize,
}

impl Range {
    /// The `most` of a range that has no upper end.
    pub const ENDLESS: usize = usize::MAX;
    pub const ANY: Self = Self::at_least(0);

    pub const fn exactly(number: usize) -> Self {
        Self { least: number, most: number }
    }

    pub const fn at_least(least: usize) -> Self {
        Self { least, most: Self::ENDLESS }
    }

    pub fn contains(self, number: usize) -> bool {
        (self.least..=self.most).contains(&number)
    }

    pub fn is_endless(self) -> bool {
        self.most == Self::ENDLESS
    }

    /// Reads `2`, `1..3` or `1..`, in numbers below 2^32.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        let least = number::<u32>(least)? as usize;
        let most = if most.is_empty() { Self::ENDLESS } else { number::<u32>(most)? as usize };
        (least <= most).then_some(Self { least, most })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Rules {
    /// How many attackers a piece may have.
    pub piece: Range,
    /// How many attackers an empty square may have.
    pub empty: Range,
    /// Whether there are two armies of one size, of which neither attacks the other.
    pub is_peaceable: bool,
}

impl Rules {
    /// The two ranges, where they are given, replace those of the `rule`.
    pub(super) fn new(
        rule: &str,
        piece_attackers: &Option<String>,
        empty_attackers: &Option<String>,
    ) -> Result<Self> {
        const NONE: Range = Range::exactly(0);
        const SOME: Range = Range::at_least(1);
        let has_own_ranges = piece_attackers.is_some() || empty_attackers.is_some();
        let (usual_for_piece, usual_for_empty) = match rule {
            "nonattacking" => (NONE, Range::ANY),
            "dominating" => (Range::ANY, SOME),
            "independent-dominating" => (NONE, SOME),
            "total-dominating" => (SOME, SOME),
            "peaceable" if !has_own_ranges => (Range::ANY, Range::ANY),
            _ => return Err(wrong("rule", "no such rule, or it takes no ranges")),
        };

        let range = |field: &str, text: &Option<String>, usual: Range| match text {
            Some(text) => Range::parse(text)
                .ok_or_else(|| wrong(field, "expected a range such as 2, 1..3 or 1..")),
            None => Ok(usual),
        };
        Ok(Self {
            piece: range("piece_attackers", piece_attackers, usual_for_piece)?,
            empty: range("empty_attackers", empty_attackers, usual_for_empty)?,
            is_peaceable: rule == "peaceable",
        })
    }

    pub fn forbids_attacks(self) -> bool {
        self.piece.most == 0
    }

    pub fn watches_empty_squares(self) -> bool {
        self.empty != Range::ANY
    }

    /// Whether two pieces of these kinds cannot both be there if one attacks the other.
    pub fn forbids_attack_between(self, kind: usize, other_kind: usize) -> bool {
        self.forbids_attacks() || self.is_peaceable && kind != other_kind
    }
}
