//! A problem as a user states it, before anything is read or checked.
//!
//! The command, Python, the page and the catalogue each fill a [`Spec`], and [`Spec::build`] is the one door from there to
//! a problem. So all four have the same defaults and the same refusals. `checks` has the refusals, `source` reads the
//! files, `members` has the boards of a range, and `build` puts the problem together.

mod build;
mod checks;
mod members;
mod sizes;
mod source;

use std::{fmt::Display, str::FromStr};

pub use self::{build::NumberedProblem, members::Label, source::Source};
pub(crate) use self::{
    members::Progression,
    sizes::{SideList, Sizes},
};
use super::{CoverFormat, GraphFormat, Legend};
use crate::{
    base::{
        error::{Error, Result, quoted},
        message::{Setting, message},
    },
    model::{Pieces, Question},
    problem::{
        board::{Copies, Outline, SymmetryMode, Tiles, Topology, Turn, Turns},
        rules::{Attackers, Blocking, Rule},
    },
};

/// The options of a problem, as `docs/commands.md` describes them. What was not given is `None`, or empty.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    /// The name of a piece, or of some tiles.
    pub(crate) piece: Option<String>,
    /// Tiles that are drawn, and not named.
    pub(crate) tiles: Option<Tiles>,
    pub(crate) size: Option<Sizes>,
    pub(crate) shape: Option<Outline>,
    pub(crate) offset: Option<u32>,
    pub(crate) antidiagonals: bool,
    pub(crate) board: Option<Source>,
    /// Whether the file holds several boards, Sudokus, graphs or grids of regions.
    pub(crate) cases: bool,
    pub(crate) graph: Option<Source>,
    pub(crate) graph_format: Option<GraphFormat>,
    pub(crate) sudoku: Option<Source>,
    pub(crate) diagonals: bool,
    pub(crate) cover: Option<Source>,
    pub(crate) cover_format: Option<CoverFormat>,
    pub(crate) copies: Vec<Supply>,
    pub(crate) packing: bool,
    pub(crate) given: Option<Source>,
    pub(crate) pieces: Option<Pieces>,
    pub(crate) rule: Option<Rule>,
    pub(crate) piece_attackers: Option<Attackers>,
    pub(crate) empty_attackers: Option<Attackers>,
    pub(crate) blocking: Option<Blocking>,
    pub(crate) with: Vec<FurtherKind>,
    pub(crate) quota: Option<u32>,
    pub(crate) regions: Option<Source>,
    pub(crate) topology: Option<Topology>,
    pub(crate) legend: Option<Legend>,
    pub(crate) piece_file: Option<Source>,
    pub(crate) symmetry: SymmetryMode,
    pub(crate) implied: Implied,
}

/// The defaults that a question brings with it. `min`, for one, asks for the fewest pieces that dominate.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Implied {
    pub rule: Rule,
    pub pieces: Option<Pieces>,
    /// Whether a range may be open.
    pub may_be_endless: bool,
}

/// Pieces of a kind after the first, as in `knights=4`.
#[derive(Clone, Debug)]
pub(crate) struct FurtherKind {
    piece: String,
    count: u32,
}

impl FromStr for FurtherKind {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const USAGE: &str = "give a piece and how many there are of it, as in knights=4";
        let (piece, count) = text.rsplit_once('=').ok_or(USAGE)?;
        Ok(Self { piece: piece.into(), count: count.trim().parse().map_err(|_| USAGE)? })
    }
}

/// The copies of one tile, as in `X=1`, or of all the others.
#[derive(Clone, Debug)]
pub(crate) struct Supply {
    tile: Option<String>,
    copies: Copies,
}

impl FromStr for Supply {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // The range `1..=2` has the sign too.
        Ok(match text.split_once('=').filter(|(tile, _)| !tile.contains('.')) {
            Some((tile, copies)) => {
                Self { tile: Some(tile.trim().into()), copies: copies.parse()? }
            }
            None => Self { tile: None, copies: text.parse()? },
        })
    }
}

impl Spec {
    /// Sets an option from its value as text. A switch is `yes` or `no`, and `Unique` must come before `Shifts`.
    pub fn set(&mut self, setting: Setting, text: &str) -> Result<()> {
        let (unique, shifts, invariant) = self.symmetry.as_options();
        match setting {
            Setting::Piece => self.piece = Some(text.into()),
            Setting::Size => match parse(setting, text)? {
                Sizes::Piped => {
                    return Err(Error::Usage(message![setting, " is `-` only on a command line"]));
                }
                size => self.size = Some(size),
            },
            Setting::Shape => self.shape = Some(parse(setting, text)?),
            Setting::Offset => self.offset = Some(parse(setting, text)?),
            Setting::Antidiagonals => self.antidiagonals = switch(setting, text)?,
            Setting::CoverFormat => self.cover_format = Some(parse(setting, text)?),
            Setting::GraphFormat => self.graph_format = Some(parse(setting, text)?),
            Setting::Diagonals => self.diagonals = switch(setting, text)?,
            Setting::Copies => self.copies.push(parse(setting, text)?),
            Setting::Packing => self.packing = switch(setting, text)?,
            Setting::Pieces => self.pieces = Some(parse(setting, text)?),
            Setting::Rule => self.rule = Some(parse(setting, text)?),
            Setting::PieceAttackers => self.piece_attackers = Some(parse(setting, text)?),
            Setting::EmptyAttackers => self.empty_attackers = Some(parse(setting, text)?),
            Setting::Blocking => self.blocking = Some(parse(setting, text)?),
            Setting::With => self.with.push(parse(setting, text)?),
            Setting::Quota => self.quota = Some(parse(setting, text)?),
            Setting::Topology => self.topology = Some(parse(setting, text)?),
            Setting::Legend => self.legend = Some(parse(setting, text)?),
            Setting::Unique => self.set_symmetry(switch(setting, text)?, shifts, invariant)?,
            Setting::Shifts => self.set_symmetry(unique, switch(setting, text)?, invariant)?,
            Setting::Invariant => self.set_symmetry(unique, shifts, Some(parse(setting, text)?))?,
            _ => return Err(Error::Usage(message![setting, " is no value of a problem"])),
        }
        Ok(())
    }

    /// Sets an option whose value is a file.
    pub fn set_source(&mut self, setting: Setting, source: Source) -> Result<()> {
        let field = match setting {
            Setting::Board => &mut self.board,
            Setting::Graph => &mut self.graph,
            Setting::Sudoku => &mut self.sudoku,
            Setting::Cover => &mut self.cover,
            Setting::Regions => &mut self.regions,
            Setting::Given => &mut self.given,
            Setting::PieceFile => &mut self.piece_file,
            _ => return Err(Error::Usage(message![setting, " is no file of a problem"])),
        };
        *field = Some(source);
        Ok(())
    }

    /// Sets the tiles from each one's name and drawing, with the meaning and the defaults that a piece file gives those.
    pub fn set_tiles(&mut self, drawings: &[(String, String)], turns: Option<&str>) -> Result<()> {
        let turns = turns.map_or(Ok(Turns::Free), str::parse)?;
        self.tiles = Some(Tiles::drawn(drawings, turns)?);
        Ok(())
    }

    /// Sets the use of symmetry from the three options that users have for it.
    pub(crate) fn set_symmetry(
        &mut self,
        unique: bool,
        shifts: bool,
        invariant: Option<Turn>,
    ) -> Result<()> {
        self.symmetry = match (unique, shifts, invariant) {
            (false, false, None) => SymmetryMode::None,
            (false, false, Some(turn)) => SymmetryMode::Invariant(turn),
            (true, shifts, None) => SymmetryMode::Classes { shifts },
            (true, _, Some(_)) => {
                let why =
                    message!["give ", Setting::Unique, " or ", Setting::Invariant, ", not both"];
                return Err(Error::Usage(why));
            }
            (false, true, _) => {
                let why = message![
                    Setting::Shifts,
                    " adds to the symmetries of ",
                    Setting::Unique,
                    ", and goes with nothing else"
                ];
                return Err(Error::Usage(why));
            }
        };
        Ok(())
    }

    /// The spec for a question, which may itself settle the number of pieces and the default rule.
    pub(crate) fn for_question(mut self, question: Question) -> Result<Self> {
        self.require_room_for(question)?;
        self.implied.pieces = question.own_pieces();
        if question == Question::Min {
            self.implied.rule = Rule::Dominating;
        }
        Ok(self)
    }

    /// The spec without those options that make no difference to the answer of `question`. An optimum is the same up to
    /// symmetry, for one. The command refuses such options, but in Python one problem serves many questions.
    pub(crate) fn without_options_idle_in(mut self, question: Question) -> Self {
        if question.goal().is_some() {
            self.pieces.take_if(|&mut pieces| {
                pieces == Pieces::Any || Some(pieces) == question.own_pieces()
            });
            if self.symmetry.is_up_to_symmetry() {
                self.symmetry = SymmetryMode::None;
            }
        }
        self
    }

    /// What the symbols of a placement's grid mean, which is what they mean in the board's file.
    pub fn legend_for_a_placement(&self) -> Legend {
        self.legend.clone().unwrap_or_default()
    }

    /// Whether the spec may stand for several problems.
    pub(crate) fn is_several(&self) -> bool {
        self.cases || matches!(self.size, Some(Sizes::Range { .. } | Sizes::Array { .. }))
    }

    /// Whether each board is given by its size alone.
    pub(crate) fn has_open_boards(&self) -> bool {
        self.size.is_some() && self.shape.is_none()
    }

    /// The rule, as given or by default.
    pub(crate) fn rule(&self) -> Rule {
        self.rule.unwrap_or(self.implied.rule)
    }

    /// The number of pieces, unless it is left to the problem's own default.
    fn pieces(&self) -> Option<Pieces> {
        self.pieces.or(self.implied.pieces)
    }
}

/// Reads the value of an option. An error names both.
pub fn parse<T: FromStr<Err: Display>>(setting: Setting, text: &str) -> Result<T> {
    text.parse().map_err(|why| {
        Error::Usage(message![
            format!("invalid value {} for ", quoted(text)),
            setting,
            format!(": {why}")
        ])
    })
}

/// Reads the value of an option that is on or off.
pub(crate) fn switch(setting: Setting, text: &str) -> Result<bool> {
    match text {
        "yes" => Ok(true),
        "no" => Ok(false),
        _ => Err(Error::Usage(message![setting, format!(" is yes or no, not {}", quoted(text))])),
    }
}
