//! A placement problem: a board, a piece, a rule and a number of pieces.

use std::fmt;

use super::{Board, Cell, Motion, Piece, Regions, Square, Step, SymmetryMode, Topology, Turn};
use crate::{
    base::{
        error::{Error, Result},
        limits,
    },
    model::Pieces,
    problem::rules::{BasicRule, Blocking, Rule, Rules},
};

/// The placements of pieces on a board that keep a rule.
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
    pub(crate) rules: Rules,
    /// `None` if the problem does not say.
    pub(crate) blocking: Option<Blocking>,
    pub(crate) variants: Variants,
    /// `None` leaves the number of pieces to the rule.
    pub(crate) pieces: Option<Pieces>,
    pub(crate) symmetry: SymmetryMode,
}

/// Further kinds of piece, and quotas. The default adds nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Variants {
    /// Each kind after the first, and how many there are of it.
    pub others: Vec<(Piece, u32)>,
    pub quota: Option<u32>,
    /// A problem has regions only if it has a quota.
    pub regions: Option<Regions>,
}

impl Problem {
    /// Non-attacking pieces, as many as the board's shorter side is long.
    pub fn new(piece: Piece, board: Board) -> Self {
        Self {
            piece,
            board,
            rules: Rules::default(),
            blocking: None,
            variants: Variants::default(),
            pieces: None,
            symmetry: SymmetryMode::None,
        }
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

    /// The same problem under another rule. The number of pieces defaults to [`Pieces::Min`] under the
    /// dominating rules, and to [`Pieces::Max`] for peaceable armies. Under those, the board may have up to
    /// 100 million squares.
    pub fn with_rule(mut self, rule: Rule) -> Result<Self> {
        self.rules.rule = rule;
        self.checked()
    }

    /// The same problem, with placements that are rotations or reflections of each other taken
    /// as one. Only the symmetries that the board, the pieces and the regions have are used. Peaceable
    /// armies may also change colours, unless a piece is placed.
    ///
    /// ```
    /// use boardcover::{Problem, Solver};
    ///
    /// let classes = Problem::queens(8)?.up_to_symmetry()?;
    /// assert_eq!(Solver::new().count(&classes)?.exact()?, 12);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn up_to_symmetry(self) -> Result<Self> {
        self.with_symmetry(SymmetryMode::Classes { shifts: false })
    }

    /// Like [`up_to_symmetry`](Self::up_to_symmetry), and translations along the joined edges are
    /// symmetries too. The board must be a cylinder or a torus, of up to 2500 squares.
    pub fn up_to_symmetry_and_shifts(self) -> Result<Self> {
        self.with_symmetry(SymmetryMode::Classes { shifts: true })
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
        self.with_symmetry(SymmetryMode::Invariant(turn))
    }

    fn with_symmetry(self, mode: SymmetryMode) -> Result<Self> {
        let symmetry = self.symmetry.and(mode)?;
        Self { symmetry, ..self }.checked()
    }

    /// Refuses a combination that has no meaning, in whatever order it was put together.
    pub(crate) fn checked(self) -> Result<Self> {
        self.rules.checked()?;
        self.check_variants()?;
        match self.basic_rule() {
            Some(BasicRule::Nonattacking) => {}
            Some(_) => limits::AREA.check("a board to dominate", self.board.area())?,
            None => limits::AREA.check("the board of this problem", self.board.area())?,
        }

        if let Some(turn) = self.symmetry.invariant()
            && !Motion::from(turn).keeps(&self)
        {
            let regions = if self.variants.regions.is_some() { ", the regions" } else { "" };
            return Err(Error::Invalid(format!(
                "{} is no symmetry of this problem: it changes the board{regions} or the piece's steps",
                turn.in_words()
            )));
        }
        self.symmetry.require_fit(&self.board)?;
        Ok(self)
    }

    /// The piece, which is the first kind if there are several.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rules.rule
    }

    /// The number of pieces, as given or by default.
    pub fn pieces(&self) -> Pieces {
        if let Some(given) = self.pieces {
            return given;
        }
        if let Some(count) = self.pieces_by_quota() {
            return Pieces::Exactly(count);
        }
        let shorter_side = self.board.rows().min(self.board.columns());
        match self.rule() {
            Rule::Nonattacking => Pieces::Exactly(shorter_side.into()),
            rule => rule.optimum(),
        }
    }

    /// Whether placements are taken [up to symmetry](Self::up_to_symmetry).
    pub fn is_up_to_symmetry(&self) -> bool {
        self.symmetry.is_up_to_symmetry()
    }

    /// The turn that placements must be [invariant under](Self::invariant_under), if any.
    pub fn invariant(&self) -> Option<Turn> {
        self.symmetry.invariant()
    }

    /// The rule, if the problem is one kind of piece under a basic rule, on a board with no target or exempt square.
    /// This is the allow-list of the specialists and of the first stored formats. No such problem depends on blocking.
    pub(crate) fn basic_rule(&self) -> Option<BasicRule> {
        let Self { piece: _, board, rules, blocking: _, variants, pieces: _, symmetry: _ } = self;
        rules.basic().filter(|_| *variants == Variants::default() && !board.has_marks())
    }

    /// Whether the two have the same legal placements, whatever their pieces are called.
    pub(crate) fn has_rules_of(&self, other: &Self) -> bool {
        let Self { piece, board, rules, blocking: _, variants, pieces: _, symmetry: _ } = self;
        let Variants { others, quota, regions } = variants;
        let theirs = &other.variants;
        let are_alike =
            |((own_piece, own_count), (their_piece, their_count)): (
                &(Piece, u32),
                &(Piece, u32),
            )| { own_piece.moves_like(their_piece) && own_count == their_count };

        piece.moves_like(&other.piece)
            && rules.is_like(other.rules)
            && self.has_blocking() == other.has_blocking()
            && (board, quota, regions) == (&other.board, &theirs.quota, &theirs.regions)
            && others.len() == theirs.others.len()
            && others.iter().zip(&theirs.others).all(are_alike)
    }

    /// Whether the two have the same legal placements, and ask for the same size and the same use of symmetry.
    pub(crate) fn has_placements_of(&self, other: &Self) -> bool {
        self.has_rules_of(other)
            && self.pieces() == other.pieces()
            && self.symmetry == other.symmetry
    }

    /// The same pieces and rules on another board, with no question asked.
    pub(crate) fn on(&self, board: Board) -> Self {
        let Self { piece, board: _, rules, blocking, variants, pieces: _, symmetry: _ } = self;
        Self {
            rules: *rules,
            blocking: *blocking,
            variants: variants.clone(),
            ..Self::new(piece.clone(), board)
        }
    }

    /// What a square is to the rule. A rule that ignores empty squares has no target and nothing exempt.
    pub(crate) fn role_of(&self, square: Square) -> Cell {
        match self.board.cell(square) {
            Cell::Target if !self.rules.watches_empty_squares() => Cell::Hole,
            Cell::Exempt if !self.rules.watches_empty_squares() => Cell::Open,
            cell => cell,
        }
    }

    /// The other squares that a `piece` on `from` reaches. A square that is reached in two ways comes twice.
    pub(crate) fn reach(&self, piece: &Piece, from: Square) -> impl Iterator<Item = Square> {
        let both_ways = |&step: &Step| [step, -step];
        let leaps = piece.leaps().iter().flat_map(both_ways);
        let rides = piece.rides().iter().flat_map(both_ways);
        leaps
            .filter_map(move |leap| self.board.step(from, leap))
            .chain(rides.flat_map(move |ride| self.board.ride(from, ride)))
            .filter(move |&to| to != from)
    }

    /// The sites that a piece of the first kind [reaches](Self::reach).
    pub(crate) fn attacks(&self, from: Square) -> impl Iterator<Item = Square> {
        self.reach(&self.piece, from).filter(|&to| self.board.cell(to).is_site())
    }

    /// The problem in words, with `pieces` for its own number of pieces.
    pub(super) fn in_words(&self, pieces: Pieces) -> String {
        let Self { piece, board, rules, blocking: _, variants, pieces: _, symmetry } = self;
        let mut text = rules.in_words(pieces, [piece.name(), piece.plural()]);
        for (other, count) in &variants.others {
            text += &format!(" and {}", other.counted((*count).into()));
        }
        text += &match board.topology() {
            Topology::Plane => format!(" on {}", board.size()),
            joined => format!(" on the {} {joined}", board.size()),
        };
        text += &rules.ranges_in_words();
        if self.has_blocking() {
            text += ", and pieces block";
        }
        if let Some(quota) = variants.quota {
            let zones =
                if variants.regions.is_some() { ", column and region" } else { " and column" };
            text += &format!(", with {quota} in each row{zones}");
        }
        text + &symmetry.in_words()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_words(self.pieces()))
    }
}
