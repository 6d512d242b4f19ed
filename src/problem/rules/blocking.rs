//! Whether a piece ends the ride of another.

use super::Rules;
use crate::{base::named::named, model::Size};

/// Whether a ride ends on the first piece that it meets.
///
/// In chess it does, and in the queen graph it does not. Results are published for both, so a problem must
/// [say which it means](crate::Problem::with_blocking) wherever they can differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blocking {
    /// A ride passes over pieces, so that every piece on a line attacks all of it.
    No,
    /// A ride ends on the first piece that it meets, and attacks that piece.
    Yes,
}
named!(Blocking, "rule for blocking": No = "no", Yes = "yes");

impl Rules {
    /// Whether blocking can change which placements keep these rules, if some piece rides.
    ///
    /// A piece that blocks a ride is itself attacked by it, so nothing changes where no piece may be attacked, or none
    /// by the other army. With one kind, the blocker attacks along the rest of the ride. So a square then keeps an
    /// attacker if it had one, and three pieces on a line give the middle one two attackers either way.
    pub fn depend_on_blocking(self, has_one_kind: bool) -> bool {
        let piece = self.piece();
        let empty = self.empty();
        let allows_anything = piece == Size::ANY && empty == Size::ANY;
        if self.is_peaceable() || self.forbids_attacks() || allows_anything {
            return false;
        }

        let safe_for_pieces = [Size::ANY, Size::at_least(1), Size::at_most(1), Size::exactly(1)];
        let safe_for_empty_squares = [Size::ANY, Size::at_least(1), Size::exactly(0)];
        let is_safe = has_one_kind
            && safe_for_pieces.contains(&piece)
            && safe_for_empty_squares.contains(&empty);
        !is_safe
    }
}
