//! The refusals at the door: options that the problem cannot honour, and defaults that would be a guess.

use itertools::Itertools;

use super::{Sizes, Spec};
use crate::{
    base::{
        error::{Error, Result},
        message::{Message, Setting, message},
    },
    model::{Pieces, Question},
    problem::{
        board::{Piece, SymmetryMode},
        rules::Rule,
    },
};

/// The options that one family of problems takes.
pub(super) struct Accepted {
    settings: &'static [&'static [Setting]],
    /// Why it takes no others. The names of those follow.
    reason: &'static str,
}

const ON_A_BOARD: &[Setting] = &[
    Setting::Piece,
    Setting::Size,
    Setting::Shape,
    Setting::Offset,
    Setting::Antidiagonals,
    Setting::Board,
    Setting::Cases,
    Setting::Pieces,
    Setting::Topology,
    Setting::Legend,
    Setting::PieceFile,
    Setting::Unique,
    Setting::Shifts,
    Setting::Invariant,
];
const OF_ATTACKS: &[Setting] = &[Setting::Rule, Setting::PieceAttackers, Setting::EmptyAttackers];

pub(super) const FOR_PIECES: Accepted = Accepted {
    settings: &[
        ON_A_BOARD,
        OF_ATTACKS,
        &[Setting::Blocking, Setting::With, Setting::Quota, Setting::Regions],
    ],
    reason: "these are pieces and not tiles, such as pentominoes, so they take no ",
};
pub(super) const FOR_TILES: Accepted = Accepted {
    settings: &[ON_A_BOARD, &[Setting::Copies, Setting::Packing, Setting::Given]],
    reason: "tiles attack nothing, so they take no ",
};
pub(super) const FOR_A_GRAPH: Accepted = Accepted {
    settings: &[
        OF_ATTACKS,
        &[Setting::Graph, Setting::GraphFormat, Setting::Cases, Setting::Offset, Setting::Pieces],
    ],
    reason: "a graph's edges are its attacks, and it has no rows, columns, rotations or reflections; so it takes no ",
};
pub(super) const FOR_A_SUDOKU: Accepted = Accepted {
    settings: &[&[
        Setting::Sudoku,
        Setting::Regions,
        Setting::Diagonals,
        Setting::Cases,
        Setting::Offset,
    ]],
    reason: "a Sudoku takes no ",
};
pub(super) const FOR_A_COVER: Accepted = Accepted {
    settings: &[&[Setting::Cover, Setting::CoverFormat]],
    reason: "an exact cover is stated by its file alone, so it takes no ",
};

impl Spec {
    /// The options that were given. Every field is named here, so that a new one is refused wherever it is not accepted.
    fn given(&self) -> impl Iterator<Item = Setting> {
        let Self {
            piece,
            tiles,
            size,
            shape,
            offset,
            antidiagonals,
            board,
            cases,
            graph,
            graph_format,
            sudoku,
            diagonals,
            cover,
            cover_format,
            copies,
            packing,
            given,
            pieces,
            rule,
            piece_attackers,
            empty_attackers,
            blocking,
            with,
            quota,
            regions,
            topology,
            legend,
            piece_file,
            symmetry,
            implied: _,
        } = self;
        let (unique, shifts, invariant) = symmetry.as_options();
        let all = [
            (Setting::Piece, piece.is_some() || tiles.is_some()),
            (Setting::Size, size.is_some()),
            (Setting::Shape, shape.is_some()),
            (Setting::Offset, offset.is_some()),
            (Setting::Antidiagonals, *antidiagonals),
            (Setting::Board, board.is_some()),
            (Setting::Cases, *cases),
            (Setting::Graph, graph.is_some()),
            (Setting::Sudoku, sudoku.is_some()),
            (Setting::Cover, cover.is_some()),
            (Setting::CoverFormat, cover_format.is_some()),
            (Setting::GraphFormat, graph_format.is_some()),
            (Setting::Diagonals, *diagonals),
            (Setting::Copies, !copies.is_empty()),
            (Setting::Packing, *packing),
            (Setting::Given, given.is_some()),
            (Setting::Pieces, pieces.is_some()),
            (Setting::Rule, rule.is_some()),
            (Setting::PieceAttackers, piece_attackers.is_some()),
            (Setting::EmptyAttackers, empty_attackers.is_some()),
            (Setting::Blocking, blocking.is_some()),
            (Setting::With, !with.is_empty()),
            (Setting::Quota, quota.is_some()),
            (Setting::Regions, regions.is_some()),
            (Setting::Topology, topology.is_some()),
            (Setting::Legend, legend.is_some()),
            (Setting::PieceFile, piece_file.is_some()),
            (Setting::Unique, unique),
            (Setting::Shifts, shifts),
            (Setting::Invariant, invariant.is_some()),
        ];
        all.into_iter().filter(|&(_, is_given)| is_given).map(|(setting, _)| setting)
    }

    /// Refuses the options that a family does not take.
    pub(super) fn require_only(&self, accepted: &Accepted) -> Result<()> {
        let is_accepted = |setting| accepted.settings.iter().any(|list| list.contains(&setting));
        let others: Vec<Setting> = self.given().filter(|&setting| !is_accepted(setting)).collect();
        if others.is_empty() {
            return Ok(());
        }
        Err(Error::Usage(message![accepted.reason, Message::list(&others, "or")]))
    }

    /// Refuses an option that needs another, or that rules another out.
    pub(super) fn require_companions(&self) -> Result<()> {
        let file = |setting: Setting| setting.set_to("FILE");
        let why = if self.size.is_some() && self.board.is_some() {
            message![
                "a board has a size of its own; give ",
                Setting::Size,
                " or ",
                Setting::Board,
                ", not both"
            ]
        } else if self.cover_format.is_some() && self.cover.is_none() {
            message![
                Setting::CoverFormat,
                " names the form of a cover's file; give ",
                file(Setting::Cover)
            ]
        } else if self.legend.is_some() && self.board.is_none() {
            message![
                Setting::Legend,
                " says what a file's symbols mean; give ",
                file(Setting::Board)
            ]
        } else if self.graph_format.is_some() && self.graph.is_none() {
            message![
                Setting::GraphFormat,
                " names the form of a graph's file; give ",
                file(Setting::Graph)
            ]
        } else if self.diagonals && self.sudoku.is_none() {
            message![Setting::Diagonals, " is a rule of a Sudoku; give ", file(Setting::Sudoku)]
        } else if self.cases
            && [&self.board, &self.sudoku, &self.graph, &self.regions]
                .into_iter()
                .all(Option::is_none)
        {
            message![
                Setting::Cases,
                " says that a file holds several boards; give ",
                message![file(Setting::Board), ", ", file(Setting::Sudoku), ", "],
                message![file(Setting::Graph), " or ", file(Setting::Regions)]
            ]
        } else if self.cases && self.size.is_some() {
            message![
                "each grid of regions has a size of its own; give ",
                Setting::Size,
                " or ",
                Setting::Cases,
                ", not both"
            ]
        } else if self.given.is_some()
            && (self.is_several() || matches!(self.size, Some(Sizes::Piped)))
        {
            message![
                Setting::Given,
                " draws tiles on one board, so it takes no range or several boards"
            ]
        } else if !self.copies.iter().map(|supply| &supply.tile).all_unique() {
            message![Setting::Copies, " is given twice for the same tiles; leave one out"]
        } else if self.tiles.is_some() && self.piece_file.is_some() {
            message!["these tiles are drawn, so they take no ", Setting::PieceFile]
        } else {
            return Ok(());
        };
        Err(Error::Usage(why))
    }

    /// Refuses what a question cannot honour, because it sets the number of pieces itself.
    pub(super) fn require_room_for(&self, question: Question) -> Result<()> {
        let why = match (question, self.pieces, self.symmetry) {
            (Question::BySize, Some(pieces), _) if pieces != Pieces::Any => message![
                Setting::BySize,
                " counts every number of pieces; leave ",
                Setting::Pieces,
                " out"
            ],
            (Question::Max | Question::Min, Some(pieces), _) => message![
                format!("{question} finds the number of pieces itself, so it cannot keep "),
                Setting::Pieces.set_to(pieces),
                "; leave that out, or use solve"
            ],
            (Question::Max | Question::Min, _, SymmetryMode::Classes { .. }) => message![
                format!("{question} is the same up to symmetry, so it takes no "),
                Setting::Unique
            ],
            (Question::Max | Question::Min, _, SymmetryMode::Invariant(_)) => message![
                format!("{question} is taken over all solutions, so it cannot keep "),
                Setting::Invariant,
                "; leave that out, or see which sizes have an invariant solution by a count with ",
                Setting::BySize
            ],
            _ => return Ok(()),
        };
        Err(Error::Usage(why))
    }

    /// Refuses to choose a rule where the default is unlikely to be the one that is meant. A graph has no `piece`.
    pub(super) fn require_rule_where_in_doubt(&self, piece: Option<&Piece>) -> Result<()> {
        let has_both_ranges = self.piece_attackers.is_some() && self.empty_attackers.is_some();
        if self.rule.is_some() || has_both_ranges {
            return Ok(());
        }
        let is_queen = |piece: &Piece| piece.moves_like(&Piece::queen());
        let why = if self.pieces == Some(Pieces::Min) && self.rule() == Rule::Nonattacking {
            message![
                Setting::Pieces.set_to(Pieces::Min),
                " could mean the fewest that dominate, or the fewest under the default rule, which needs no piece; give ",
                Setting::Rule.set_to(Rule::Dominating),
                " or ",
                Setting::Rule.set_to(Rule::Nonattacking)
            ]
        } else if self.regions.is_some() && piece.is_some_and(is_queen) {
            message![
                "queens with regions could be those of Star Battle and LinkedIn's Queens, which only may not touch, or \
                 chess queens, which attack along whole diagonals; ask for kings, or for chess queens give ",
                Setting::Rule.set_to(Rule::Nonattacking)
            ]
        } else {
            return Ok(());
        };
        Err(Error::Usage(why))
    }
}
