//! A placement problem: a board, a piece, a rule and a number of pieces.

use std::fmt;

use super::{Board, Isometry, Piece, Rule, Square, Step, Topology, Turn};
use crate::{
    error::{Error, Result},
    limits,
    model::Pieces,
};

/// The placements of one kind of piece on a board that keep a rule.
///
/// ```
/// use boardcover::{Board, Piece, Pieces, Problem};
///
/// let bishops = Problem::new(Piece::bishop(), Board::square(8)?).with_pieces(Pieces::Max);
/// assert_eq!(bishops.to_string(), "the most non-attacking bishops on 8x8");
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    // Whatever must understand the whole problem names every field, with no `..`. So a new field
    // does not compile until each specialist, the catalogue and each stored format has its say.
    pub(crate) piece: Piece,
    pub(crate) board: Board,
    pub(crate) rule: Rule,
    /// `None` leaves it to the rule.
    pub(crate) pieces: Option<Pieces>,
    pub(crate) unique: bool,
    pub(crate) invariant: Option<Turn>,
}

impl Problem {
    /// Non-attacking pieces, as many as the board's shorter side is long.
    pub fn new(piece: Piece, board: Board) -> Self {
        Self { piece, board, rule: Rule::default(), pieces: None, unique: false, invariant: None }
    }

    /// The N-queens problem.
    pub fn queens(n: u32) -> Result<Self> {
        Ok(Self::new(Piece::queen(), Board::square(n)?))
    }

    /// The same problem with this number of pieces.
    #[must_use]
    pub fn with_pieces(self, pieces: Pieces) -> Self {
        Self { pieces: Some(pieces), ..self }
    }

    /// The same problem under another rule. Under the dominating rules the number of pieces
    /// defaults to [`Pieces::Min`], and the board may have up to 100 million squares.
    pub fn with_rule(self, rule: Rule) -> Result<Self> {
        if rule.needs_domination() {
            limits::AREA.check("a board to dominate", self.board.area())?;
        }
        Ok(Self { rule, ..self })
    }

    /// The same problem, with placements that are rotations or reflections of each other taken
    /// as one. Only the symmetries that the board and the piece have are used.
    ///
    /// ```
    /// use boardcover::{Problem, Solver};
    ///
    /// let classes = Problem::queens(8)?.up_to_symmetry()?;
    /// assert_eq!(Solver::new().count(&classes)?.exact()?, 12);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn up_to_symmetry(self) -> Result<Self> {
        Self { unique: true, ..self }.with_one_use_of_symmetry()
    }

    /// Only those placements that `turn` leaves unchanged. The turn must be a symmetry of the
    /// board and the piece. [`Pieces::Max`] and [`Pieces::Min`] still refer to all placements.
    ///
    /// ```
    /// use boardcover::{Problem, Solver, Turn};
    ///
    /// let symmetric = Problem::queens(8)?.invariant_under(Turn::Half)?;
    /// assert_eq!(Solver::new().count(&symmetric)?.exact()?, 4);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn invariant_under(self, turn: Turn) -> Result<Self> {
        if !Isometry::from(turn).keeps(&self.board, &self.piece) {
            return Err(Error::Invalid(format!(
                "a {turn} is no symmetry of this problem: it changes the board or the piece's steps"
            )));
        }
        Self { invariant: Some(turn), ..self }.with_one_use_of_symmetry()
    }

    fn with_one_use_of_symmetry(self) -> Result<Self> {
        if self.unique && self.invariant.is_some() {
            return Err(Error::Invalid(
                "ask for unique or for invariant placements, not both".into(),
            ));
        }
        Ok(self)
    }

    /// The kind of piece.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The number of pieces, as given or by default.
    pub fn pieces(&self) -> Pieces {
        self.pieces.unwrap_or(match self.rule {
            Rule::Nonattacking => {
                Pieces::Exactly(self.board.rows().min(self.board.columns()).into())
            }
            Rule::Dominating | Rule::IndependentDominating => Pieces::Min,
        })
    }

    /// Whether placements are taken [up to symmetry](Self::up_to_symmetry).
    pub fn is_up_to_symmetry(&self) -> bool {
        self.unique
    }

    /// The turn that placements must be [invariant under](Self::invariant_under), if any.
    pub fn invariant(&self) -> Option<Turn> {
        self.invariant
    }

    /// Whether the two ask for the same placements, whatever their pieces are called.
    pub(crate) fn has_placements_of(&self, other: &Self) -> bool {
        let Self { piece, board, rule, pieces: _, unique, invariant } = self;
        piece.moves_like(&other.piece)
            && (board, *rule, self.pieces()) == (&other.board, other.rule, other.pieces())
            && (*unique, *invariant) == (other.unique, other.invariant)
    }

    /// The same piece and rule on another board, with no question asked.
    pub(crate) fn on(&self, board: Board) -> Self {
        let Self { piece, board: _, rule, pieces: _, unique: _, invariant: _ } = self;
        Self { rule: *rule, ..Self::new(piece.clone(), board) }
    }

    /// The group of symmetries, the identity first.
    pub(crate) fn symmetries(&self) -> Vec<Isometry> {
        Isometry::ALL.into_iter().filter(|it| it.keeps(&self.board, &self.piece)).collect()
    }

    /// The sites that a piece on `from` attacks. One that is reached in two ways comes twice.
    pub(crate) fn attacks(&self, from: Square) -> impl Iterator<Item = Square> {
        let both_ways = |&step: &Step| [step, -step];
        let leaps = self.piece.leaps().iter().flat_map(both_ways);
        let rides = self.piece.rides().iter().flat_map(both_ways);
        leaps
            .filter_map(move |leap| self.board.step(from, leap))
            .chain(rides.flat_map(move |ride| self.board.ride(from, ride)))
            .filter(move |&to| to != from && self.board.cell(to).is_site())
    }

    /// The problem in words, with `pieces` for its own number of pieces.
    pub(super) fn in_words(&self, pieces: Pieces) -> String {
        let kind = match self.rule {
            Rule::Nonattacking => "non-attacking",
            Rule::Dominating => "dominating",
            Rule::IndependentDominating => "non-attacking dominating",
        };
        let plural = self.piece.plural();
        let mut text = match pieces {
            Pieces::Exactly(1) => format!("1 {kind} {}", self.piece.name()),
            Pieces::Exactly(count) => format!("{count} {kind} {plural}"),
            Pieces::Max => format!("the most {kind} {plural}"),
            Pieces::Min => format!("the fewest {kind} {plural}"),
            Pieces::Any => format!("any number of {kind} {plural}"),
        };
        text += &match self.board.topology() {
            Topology::Plane => format!(" on {}", self.board.size()),
            joined => format!(" on the {} {joined}", self.board.size()),
        };
        if self.unique {
            text += ", up to symmetry";
        }
        if let Some(turn) = self.invariant {
            text += &format!(", unchanged by a {turn}");
        }
        text
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_words(self.pieces()))
    }
}
