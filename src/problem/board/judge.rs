//! The judge of a placement. It works from coordinates and shares no table with any encoder.

use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Cell, Motion, Piece, Placement, Problem, Square, Step, Topology, Turn, Variants};
use crate::{model::Pieces, problem::rules::BasicRule};

/// The first thing found wrong with a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Violation {
    /// A piece stands outside the board.
    OffBoard(Square),
    /// A square is listed twice.
    Repeated(Square),
    /// A piece stands on a hole or a wall.
    Forbidden(Square, Cell),
    /// A placed piece is left out.
    Missing(Square),
    /// Two pieces attack each other.
    Attack(Square, Square),
    /// An open square is neither occupied nor attacked.
    Undominated(Square),
    /// The turn changes the placement.
    NotInvariant(Turn),
    /// There are too many pieces or too few.
    #[non_exhaustive]
    WrongNumber {
        /// What the problem asks for.
        wanted: u64,
        /// What the placement has.
        found: u64,
    },
    /// The piece on the first square is attacked from the second, and need not attack back.
    Attacked(Square, Square),
    /// A piece or an empty square has this many attackers, which are too many or too few.
    Attackers(Square, u64),
    /// There are too many pieces of a further kind, or too few.
    #[non_exhaustive]
    WrongNumberOfKind {
        /// The kind's number.
        kind: usize,
        /// What the problem asks for.
        wanted: u64,
        /// What the placement has.
        found: u64,
    },
    /// A row, a column or a region has too many pieces or too few.
    #[non_exhaustive]
    Quota {
        /// `row`, `column` or `region`.
        zone: &'static str,
        /// Its first square.
        square: Square,
        /// What the placement has there.
        found: u64,
    },
    /// What is wrong with a solution of a graph, a tiling, a Sudoku or a cover, in words.
    Other(String),
}

impl Violation {
    /// The violation in words, in which each square has the `name` that the caller gives it.
    pub(crate) fn in_words(&self, name: impl Fn(Square) -> String) -> String {
        match *self {
            Self::OffBoard(square) => format!("{} is off the board", name(square)),
            Self::Repeated(square) => format!("{} holds two pieces", name(square)),
            Self::Forbidden(square, cell) => {
                format!("{} is a {cell}, where no piece may stand", name(square))
            }
            Self::Missing(square) => format!("the placed piece at {} is missing", name(square)),
            Self::Attack(first, second) => {
                format!("the pieces at {} and at {} attack each other", name(first), name(second))
            }
            Self::Undominated(square) => {
                format!("{} is neither occupied nor attacked", name(square))
            }
            Self::NotInvariant(turn) => format!("{} changes the placement", turn.in_words()),
            Self::WrongNumber { wanted, found } => {
                format!("the number of pieces is {found}, not {wanted}")
            }
            Self::Attacked(victim, attacker) => {
                format!("the piece at {} is attacked from {}", name(victim), name(attacker))
            }
            Self::Attackers(square, attackers) => format!(
                "the number of attackers of {} is {attackers}, which the rule does not allow",
                name(square)
            ),
            Self::WrongNumberOfKind { kind, wanted, found } => {
                format!("the number of pieces of kind {kind} is {found}, not {wanted}")
            }
            Self::Quota { zone, square, found } => format!(
                "the number of pieces in the {zone} of {} is {found}, which is not the quota",
                name(square)
            ),
            Self::Other(ref why) => why.clone(),
        }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_words(|square| square.to_string()))
    }
}

impl std::error::Error for Violation {}

impl Problem {
    /// Judges a placement, with no search and no table of an open board.
    ///
    /// Under [`Pieces::Max`] and [`Pieces::Min`] any number of pieces passes: only a
    /// [`Solver`](crate::Solver) can tell whether it is the best.
    ///
    /// ```
    /// use boardcover::{Placement, Problem, Square};
    ///
    /// let in_columns = |columns: [u32; 4]| -> Placement {
    ///     (0..).zip(columns).map(|(row, column)| Square::new(row, column)).collect()
    /// };
    /// let problem = Problem::queens(4)?;
    /// assert!(problem.check(&in_columns([1, 3, 0, 2])).is_ok());
    /// assert!(problem.check(&in_columns([0, 3, 1, 2])).is_err());
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn check(&self, placement: &Placement) -> Result<(), Violation> {
        self.check_rule(placement)?;
        if let Some(turn) = self.invariant() {
            let image = |square| Motion::from(turn).map(self.board(), square);
            if placement.iter().any(|(square, kind)| placement.kind_at(image(square)) != Some(kind))
            {
                return Err(Violation::NotInvariant(turn));
            }
        }
        match (self.pieces(), placement.pieces_of_kind(0)) {
            (Pieces::Exactly(wanted), found) if wanted != found => {
                Err(Violation::WrongNumber { wanted, found })
            }
            _ => Ok(()),
        }
    }

    /// Refuses a piece that is off the board, or of a kind that the problem does not have.
    pub(crate) fn require_known_pieces(&self, placement: &Placement) -> Result<(), Violation> {
        let kinds = self.pieces_of_kinds().count();
        for (square, kind) in placement.iter() {
            if self.board().get(square).is_none() {
                return Err(Violation::OffBoard(square));
            } else if kind >= kinds {
                let found = placement.pieces_of_kind(kind);
                return Err(Violation::WrongNumberOfKind { kind, wanted: 0, found });
            }
        }
        Ok(())
    }

    /// Judges everything but the number of pieces and the symmetry.
    pub(crate) fn check_rule(&self, placement: &Placement) -> Result<(), Violation> {
        // A new variant must have its check here.
        let Variants { others: _, quota: _, regions: _ } = self.variants;
        self.check_squares(placement)?;
        self.check_kinds(placement)?;
        self.check_quota(placement)?;

        // A basic rule has quicker checks, and a non-attacking one needs no table of the board.
        let Some(rule) = self.basic_rule() else { return self.check_attackers(placement) };
        if let Some((first, second)) = self.forbidden_attack(placement) {
            return Err(Violation::Attack(first, second));
        }
        if rule != BasicRule::Nonattacking
            && let Some(square) = self.undominated(placement)
        {
            return Err(Violation::Undominated(square));
        }
        Ok(())
    }

    /// Each piece has a site to itself, and the placed pieces are among them.
    fn check_squares(&self, placement: &Placement) -> Result<(), Violation> {
        let board = self.board();
        for &square in placement.squares() {
            match board.get(square) {
                None => return Err(Violation::OffBoard(square)),
                Some(cell) if !cell.is_site() => return Err(Violation::Forbidden(square, cell)),
                Some(_) => {}
            }
        }
        for (&square, &next) in placement.squares().iter().tuple_windows() {
            if square == next {
                return Err(Violation::Repeated(square));
            }
        }
        match board.placed().find(|&square| placement.kind_at(square) != Some(0)) {
            Some(missing) => Err(Violation::Missing(missing)),
            None => Ok(()),
        }
    }

    /// Each kind after the first has its number of pieces, and there are no other kinds.
    fn check_kinds(&self, placement: &Placement) -> Result<(), Violation> {
        let check = |kind: usize, wanted: u64| {
            let found = placement.pieces_of_kind(kind);
            if found != wanted {
                return Err(Violation::WrongNumberOfKind { kind, wanted, found });
            }
            Ok(())
        };

        let kinds = self.pieces_of_kinds().count();
        if let Some((_, unknown_kind)) = placement.iter().find(|&(_, kind)| kind >= kinds) {
            check(unknown_kind, 0)?;
        }

        let black_army = self.rules.is_peaceable().then(|| placement.pieces_of_kind(0));
        let added_kinds = self.variants.others.iter().map(|&(_, count)| u64::from(count));
        for (kind, wanted) in (1..).zip(black_army.into_iter().chain(added_kinds)) {
            check(kind, wanted)?;
        }
        Ok(())
    }

    fn check_quota(&self, placement: &Placement) -> Result<(), Violation> {
        let Some(quota) = self.variants.quota else { return Ok(()) };
        let check = |zone: &'static str, zone_of: &dyn Fn(Square) -> usize| {
            let mut pieces_in_zone = vec![0; self.board().rows() as usize];
            for &square in placement.squares() {
                pieces_in_zone[zone_of(square)] += 1;
            }
            for square in self.board().squares() {
                let found = pieces_in_zone[zone_of(square)];
                if found != u64::from(quota) {
                    return Err(Violation::Quota { zone, square, found });
                }
            }
            Ok(())
        };

        check("row", &|square| square.row as usize)?;
        check("column", &|square| square.column as usize)?;
        if let Some(regions) = &self.variants.regions {
            check("region", &|square| regions.of(square))?;
        }
        Ok(())
    }

    /// Counts each square's attackers, which serves any rule.
    fn check_attackers(&self, placement: &Placement) -> Result<(), Violation> {
        let board = self.board();
        let rules = self.rules;
        let pieces = self.pieces_of_kinds().collect_vec();

        let mut attackers = vec![0u32; board.area() as usize];
        for (from, kind) in placement.iter() {
            for to in self.attacked_among(placement, pieces[kind], from) {
                let is_forbidden = |victim_kind| {
                    rules.forbids_attacks() || rules.is_peaceable() && victim_kind != kind
                };
                if placement.kind_at(to).is_some_and(is_forbidden) {
                    return Err(Violation::Attacked(to, from));
                }
                attackers[board.index(to)] += 1;
            }
        }

        for (square, found) in board.squares().zip(attackers.into_iter().map(u64::from)) {
            let allowed = match board.cell(square) {
                _ if placement.contains(square) => rules.piece(),
                Cell::Open | Cell::Target => rules.empty(),
                Cell::Hole | Cell::Wall | Cell::Exempt | Cell::Placed => continue,
            };
            if !allowed.contains(found) {
                return Err(Violation::Attackers(square, found));
            }
        }
        Ok(())
    }

    /// The squares that a `piece` on `from` attacks while the others of a `placement` stand there, each once.
    fn attacked_among(&self, placement: &Placement, piece: &Piece, from: Square) -> Vec<Square> {
        if !self.has_blocking() {
            return self.reach(piece, from).sorted_unstable().dedup().collect();
        }
        let board = self.board();
        let both_ways = |&step: &Step| [step, -step];
        let leaps = piece.leaps().iter().flat_map(both_ways);
        let mut squares = leaps.filter_map(|leap| board.step(from, leap)).collect_vec();
        for ride in piece.rides().iter().flat_map(both_ways) {
            squares
                .extend(board.ride(from, ride).take_while_inclusive(|&to| !placement.contains(to)));
        }
        squares.into_iter().filter(|&to| to != from).sorted_unstable().dedup().collect()
    }

    /// Two placed pieces that break the rule, and so leave the problem with no placement.
    pub fn clash(&self) -> Option<(Square, Square)> {
        self.forbidden_attack(&self.board().placed().collect())
    }

    /// Two pieces of which one attacks the other, if the rule forbids that. All are taken to be of the first kind.
    fn forbidden_attack(&self, placement: &Placement) -> Option<(Square, Square)> {
        if !self.rules.forbids_attacks() {
            return None;
        }
        let board = self.board();
        let pieces = || placement.squares().iter().copied();
        let has_straight_lines =
            board.topology() == Topology::Plane && board.count(Cell::Wall) == 0;

        // Attack is mutual, so it is enough to look forwards from each piece.
        let by_leap = |&leap: &Step| {
            let landings = pieces().filter_map(|from| Some((from, board.step(from, leap)?)));
            landings.filter(|(from, to)| from != to).find(|&(_, to)| placement.contains(to))
        };
        let by_ride = |&ride: &Step| {
            if has_straight_lines {
                return on_one_line(placement, ride);
            }
            let first_hit = |from| board.ride(from, ride).find(|&to| placement.contains(to));
            pieces().find_map(|from| Some((from, first_hit(from)?)))
        };

        let piece = self.piece();
        piece.rides().iter().find_map(by_ride).or_else(|| piece.leaps().iter().find_map(by_leap))
    }

    fn undominated(&self, placement: &Placement) -> Option<Square> {
        let board = self.board();
        let mut dominated = vec![false; board.area() as usize];
        for &from in placement.squares() {
            dominated[board.index(from)] = true;
            self.attacks(from).for_each(|to| dominated[board.index(to)] = true);
        }
        board.sites().find(|&square| !dominated[board.index(square)])
    }
}

/// Two pieces that are a whole number of steps apart, on a plane with no walls. The `step` must lead forwards.
fn on_one_line(placement: &Placement, step: Step) -> Option<(Square, Square)> {
    let down = i64::from(step.down);
    let right = i64::from(step.right);
    // A line is numbered by where it starts, on stepping back to the top rows (or the left columns).
    let line_of = |square: Square| {
        let row = i64::from(square.row);
        let column = i64::from(square.column);
        match down {
            0 => row * right + column % right,
            _ => (column - row / down * right) * down + row % down,
        }
    };

    let squares = placement.squares();
    let (low, high) = squares.iter().map(|&square| line_of(square)).minmax().into_option()?;
    let mut pieces = squares.iter().copied();
    // Where the numbers lie close together, a table of them is far quicker than hashing.
    let second = if high.abs_diff(low) <= 4 * placement.pieces() {
        let mut is_seen = vec![false; high.abs_diff(low) as usize + 1];
        pieces.find(|&square| {
            std::mem::replace(&mut is_seen[(line_of(square) - low) as usize], true)
        })?
    } else {
        let mut seen = FxHashSet::default();
        pieces.find(|&square| !seen.insert(line_of(square)))?
    };
    let first = *squares.iter().find(|&&square| line_of(square) == line_of(second))?;
    Some((first, second))
}
