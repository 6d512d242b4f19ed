//! What a board problem can have besides one piece and a rule: ranges of attackers, further kinds of piece,
//! and quotas.

use std::ops::RangeBounds;

use super::{Piece, Problem, Regions, Variants};
use crate::{
    base::{
        error::{Error, Result},
        limits,
        message::{Message, message},
    },
    model::Pieces,
    problem::rules::{Attackers, Blocking},
};

impl Problem {
    /// The same problem, in which a piece's number of attackers is in `range`, whatever the rule says. The default
    /// number of pieces stays that of the rule.
    ///
    /// ```
    /// use boardcover::{Problem, Solver};
    ///
    /// // The most queens that each attack exactly one other.
    /// let in_pairs = Problem::queens(6)?.with_piece_attackers(1..=1)?;
    /// assert_eq!(Solver::new().max(&in_pairs)?.exact()?.unwrap().pieces(), 8);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn with_piece_attackers(mut self, range: impl RangeBounds<u32>) -> Result<Self> {
        self.rules.piece_attackers = Some(Attackers::of(range)?);
        self.checked()
    }

    /// The same problem, in which an empty square's number of attackers is in `range`, whatever the rule says.
    pub fn with_empty_attackers(mut self, range: impl RangeBounds<u32>) -> Result<Self> {
        self.rules.empty_attackers = Some(Attackers::of(range)?);
        self.checked()
    }

    /// The same problem, which says whether a piece ends the ride of another. A [`Solver`](crate::Solver) refuses a
    /// problem that does not say, unless its pieces and its ranges of attackers are such that it cannot matter.
    ///
    /// ```
    /// use boardcover::{Blocking, Problem, Solver};
    ///
    /// let problem = Problem::queens(4)?.with_piece_attackers(3..=3)?;
    /// assert!(Solver::new().max(&problem).is_err());
    /// let most = Solver::new().max(&problem.with_blocking(Blocking::Yes))?.exact()?;
    /// assert_eq!(most.unwrap().pieces(), 8);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    #[must_use]
    pub fn with_blocking(self, blocking: Blocking) -> Self {
        Self { blocking: Some(blocking), ..self }
    }

    /// Whether blocking can change the placements, on some board and for some number of pieces.
    pub(crate) fn depends_on_blocking(&self) -> bool {
        let has_rider = self.pieces_of_kinds().any(|piece| !piece.rides().is_empty());
        has_rider && self.rules.depend_on_blocking(self.variants.others.is_empty())
    }

    /// Whether a piece ends a ride, and that can change the placements. Otherwise everything takes rides to pass.
    pub(crate) fn has_blocking(&self) -> bool {
        self.blocking == Some(Blocking::Yes) && self.depends_on_blocking()
    }

    /// A stored problem that says nothing of blocking has none.
    pub(crate) fn without_blocking(self) -> Self {
        Self { blocking: self.depends_on_blocking().then_some(Blocking::No), ..self }
    }

    /// Refuses a problem that depends on blocking and does not say which it means.
    pub(crate) fn require_blocking_stated(&self) -> Result<()> {
        match self.doubt_about_blocking(|blocking| {
            format!("with_blocking(Blocking::{blocking:?})").into()
        }) {
            Some(why) => Err(Error::Invalid(why.to_string())),
            None => Ok(()),
        }
    }

    /// Why the problem is refused, if it depends on blocking and does not say which it means. `say` gives the way in
    /// which its author would say either.
    pub(crate) fn doubt_about_blocking(&self, say: fn(Blocking) -> Message) -> Option<Message> {
        if self.blocking.is_some() || !self.depends_on_blocking() {
            return None;
        }
        Some(message![
            "this problem depends on whether a piece ends a ride, as in chess, or rides pass over pieces, as in the \
             queen graph; for the first say ",
            say(Blocking::Yes),
            ", and for the second ",
            say(Blocking::No)
        ])
    }

    /// The same problem with `count` more pieces of a new kind, which is told apart even if it moves like
    /// another. Kinds are numbered from 0 as they are added, and there may be ten. The problem's
    /// [`Pieces`] and its placed pieces are of kind 0.
    ///
    /// ```
    /// use boardcover::{Board, Piece, Pieces, Problem, Solver};
    ///
    /// let rooks = Problem::new(Piece::rook(), Board::square(4)?).with_pieces(Pieces::Exactly(2));
    /// assert_eq!(Solver::new().count(&rooks.with_kind(Piece::knight(), 4)?)?.exact()?, 8);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn with_kind(mut self, piece: Piece, count: u32) -> Result<Self> {
        self.variants.others.push((piece, count));
        self.checked()
    }

    /// The same problem with exactly `quota` pieces, of all kinds together, in each row, each column and
    /// each region. The board must be square. The quota sets the number of pieces.
    pub fn with_quota(mut self, quota: u32) -> Result<Self> {
        self.variants.quota = Some(quota);
        self.checked()
    }

    /// The same problem with a [quota](Self::with_quota) for each of these regions too. It is 1 unless it
    /// is given.
    pub fn with_regions(mut self, regions: Regions) -> Result<Self> {
        self.variants.quota.get_or_insert(1);
        self.variants.regions = Some(regions);
        self.checked()
    }

    /// The piece of each kind. Both of two peaceable armies have the same.
    pub(crate) fn pieces_of_kinds(&self) -> impl Iterator<Item = &Piece> + Clone {
        let black = self.rules.is_peaceable().then_some(&self.piece);
        let added = self.variants.others.iter().map(|(piece, _)| piece);
        [&self.piece].into_iter().chain(black).chain(added)
    }

    /// How a grid shows each kind: by its capital letter, else by its small letter, else by its number.
    pub(crate) fn symbols(&self) -> Vec<char> {
        if self.pieces_of_kinds().nth(1).is_none() {
            return vec![self.piece.symbol()];
        }
        let mut symbols = Vec::new();
        for (piece, digit) in self.pieces_of_kinds().zip('0'..='9') {
            let letters = [piece.symbol(), piece.symbol().to_ascii_lowercase()];
            let free = letters
                .into_iter()
                .find(|letter| letter.is_alphabetic() && !symbols.contains(letter));
            symbols.push(free.unwrap_or(digit));
        }
        symbols
    }

    /// The pieces of the kinds that were added, in all.
    pub(crate) fn other_pieces(&self) -> u64 {
        self.variants.others.iter().map(|&(_, count)| u64::from(count)).sum()
    }

    /// The number of pieces of kind 0 that a quota leaves.
    pub(crate) fn pieces_by_quota(&self) -> Option<u64> {
        let total = u64::from(self.variants.quota?) * u64::from(self.board.rows());
        total.checked_sub(self.other_pieces())
    }

    /// Refuses variants that have no meaning with the rest of the problem.
    pub(super) fn check_variants(&self) -> Result<()> {
        let Variants { others, quota, regions } = &self.variants;
        let size = self.board.size();
        let side = self.board.rows();
        let refuse = |why: String| Err(Error::Invalid(why));

        limits::KINDS.check("the problem", 1 + others.len() as u64)?;
        if self.rules.is_peaceable() && self.variants != Variants::default() {
            return refuse(
                "peaceable armies are two kinds of one size, so they take no further kinds, quota or regions"
                    .into(),
            );
        }
        if let Some(other) = regions.as_ref().map(Regions::side)
            && (other, other) != (side, self.board.columns())
        {
            return refuse(format!("the regions are {other}x{other}, but the board is {size}"));
        }

        let Some(quota) = quota else { return Ok(()) };
        if side != self.board.columns() {
            return refuse(format!(
                "a quota for each row and each column needs a square board, not {size}"
            ));
        }
        let total = u64::from(*quota) * u64::from(side);
        match (self.pieces_by_quota(), self.pieces) {
            (None, _) => refuse(format!(
                "a quota of {quota} on {size} is {total} pieces in all, and the further kinds are more"
            )),
            (Some(left), Some(Pieces::Exactly(asked))) if asked != left => refuse(format!(
                "a quota of {quota} on {size} takes {}, not {asked}; leave the number of pieces out",
                self.piece.counted(left)
            )),
            _ => Ok(()),
        }
    }
}
