//! The arguments that describe a problem. `subject` builds the problems that they describe.

use std::path::PathBuf;

use clap::Args;

use super::{options::one_of, sizes::Sizes};
use crate::{
    base::error::{Error, Result},
    format::{CoverFormat, Legend},
    model::{Goal, Pieces, Question},
    problem::{
        board::{Copies, Piece, Topology, Turn},
        rules::{Attackers, Blocking, Rule, Rules},
    },
};

const BOARD_ARGUMENTS: [&str; 15] = [
    "piece",
    "board",
    "graph",
    "copies",
    "pieces",
    "rule",
    "piece_attackers",
    "empty_attackers",
    "blocking",
    "with",
    "quota",
    "regions",
    "topology",
    "legend",
    "piece_file",
];

#[derive(Args, Default)]
#[command(next_help_heading = "Problem")]
pub(super) struct ProblemOptions {
    /// A name such as queens or bishops, or a piece composed as in queen+knight, leaper:1,3 or
    /// rider:1,2; or tiles, such as dominoes or pentominoes
    pub piece: Option<String>,
    /// 8, 6x10 (rows by columns), or several boards: 4..12, 4..20:2, 10,20,40 or 3x1..10; - reads sides from
    /// standard input
    #[arg(conflicts_with = "board")]
    pub size: Option<Sizes>,
    /// Read the board from a grid or a CSPLib file; - is standard input
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    /// The board file holds several boards, each after its size line; or the Sudoku file has one on each line
    #[arg(long)]
    pub cases: bool,
    /// Take a graph in the form of DIMACS or PACE instead of a board: its edges are the attacks
    #[arg(long, value_name = "FILE")]
    pub graph: Option<PathBuf>,
    /// Take a Sudoku of side 4, 9, 16 or 25 instead of a board
    #[arg(long, value_name = "FILE", conflicts_with_all = BOARD_ARGUMENTS)]
    pub sudoku: Option<PathBuf>,
    /// Take an exact-cover problem instead of a board
    #[arg(long, value_name = "FILE", conflicts_with_all = BOARD_ARGUMENTS, conflicts_with_all = ["cases", "sudoku"])]
    pub cover: Option<PathBuf>,
    /// The form of the cover's file [default: as its text suggests]
    #[arg(long, value_name = "FORM", ignore_case = true, value_parser = one_of(CoverFormat::ALL, CoverFormat::name))]
    pub cover_format: Option<CoverFormat>,
    /// How often each tile is used: a number, or any [default: as the tiles say]
    #[arg(long, value_name = "K")]
    pub copies: Option<Copies>,
    /// How many pieces: a number, max, min or any [default: the board's shorter side, but min under
    /// a dominating rule, and otherwise max for peaceable armies and on a graph, and any for tiles]
    #[arg(long, short = 'k', value_name = "K")]
    pub pieces: Option<Pieces>,
    /// What the pieces must do [default: nonattacking, but dominating for the question min]
    #[arg(long, ignore_case = true, value_parser = one_of(Rule::ALL, Rule::name))]
    pub rule: Option<Rule>,
    /// How many other pieces may attack a piece, as in 2, 1..3 or 1.. [default: as the rule says]
    #[arg(long, value_name = "RANGE")]
    piece_attackers: Option<Attackers>,
    /// How many pieces may attack an empty square [default: as the rule says]
    #[arg(long, value_name = "RANGE")]
    empty_attackers: Option<Attackers>,
    /// Whether a piece ends the ride of another. It must be given where that can change the answer
    #[arg(long, value_name = "WHETHER", ignore_case = true, value_parser = one_of(Blocking::ALL, Blocking::name))]
    pub blocking: Option<Blocking>,
    /// So many more pieces of another kind, as in knights=4; it may be repeated
    #[arg(long, value_name = "PIECE=K", value_parser = parse_kind)]
    pub with: Vec<(String, u32)>,
    /// Exactly this many pieces in each row, each column and each region
    #[arg(long, value_name = "K")]
    pub quota: Option<u32>,
    /// A grid of labels, with one region for each; the quota is then 1 unless it is given
    #[arg(long, value_name = "FILE")]
    pub regions: Option<PathBuf>,
    /// Which edges are joined [default: plane]
    #[arg(long, ignore_case = true, value_parser = one_of(Topology::ALL, Topology::name))]
    pub topology: Option<Topology>,
    /// What the symbols of a board file, or of a placement, mean, as in '0=open,1=hole,2=wall'. The other
    /// meanings are placed, target and exempt
    #[arg(long)]
    pub legend: Option<Legend>,
    /// A TOML file that defines more pieces or tiles
    #[arg(long, value_name = "FILE")]
    pub piece_file: Option<PathBuf>,
    #[arg(skip)]
    pub symmetry: SymmetryOptions,
    /// The rule that the question suggests.
    #[arg(skip)]
    usual_rule: Rule,
}

#[derive(Args, Clone, Copy, Default, PartialEq)]
#[command(next_help_heading = "Problem")]
pub(super) struct SymmetryOptions {
    /// Take rotations and reflections of a placement as one
    #[arg(long, conflicts_with_all = ["cover", "invariant"])]
    pub unique: bool,
    /// With --unique, take its translations along joined edges as the same too
    #[arg(long, conflicts_with = "cover")]
    pub shifts: bool,
    /// Take only the placements that this rotation or reflection leaves unchanged
    #[arg(long, value_name = "TURN", conflicts_with = "cover")]
    #[arg(ignore_case = true, value_parser = one_of(Turn::ALL, Turn::name))]
    pub invariant: Option<Turn>,
}

fn parse_kind(text: &str) -> Result<(String, u32), &'static str> {
    let kind = text
        .rsplit_once('=')
        .and_then(|(piece, count)| Some((piece.into(), count.trim().parse().ok()?)));
    kind.ok_or("give a piece and how many there are of it, as in knights=4")
}

impl ProblemOptions {
    pub fn with_symmetry(self, symmetry: SymmetryOptions) -> Self {
        Self { symmetry, ..self }
    }

    /// The options for a question, which may itself settle the number of pieces.
    pub fn for_question(mut self, question: Question) -> Result<Self> {
        if question == Question::BySize && *self.pieces.get_or_insert(Pieces::Any) != Pieces::Any {
            return Err(Error::Invalid(
                "--by-size counts every number of pieces; leave --pieces out".into(),
            ));
        }
        question.goal().into_iter().try_fold(self, Self::for_goal)
    }

    /// The options for a question that itself asks for the most or the fewest pieces.
    pub fn for_goal(mut self, goal: Goal) -> Result<Self> {
        let pieces = goal.pieces();
        if self.pieces.is_some() || self.symmetry != SymmetryOptions::default() {
            return Err(Error::Invalid(format!(
                "{pieces} finds the number of pieces itself, so it takes no --pieces, \
                 --unique or --invariant"
            )));
        }
        if goal == Goal::Min {
            self.usual_rule = Rule::Dominating;
        }
        Ok(Self { pieces: Some(pieces), ..self })
    }

    /// Unless a number of pieces was given, asks for the optimum that goes with the rule.
    pub fn optimal_by_default(mut self) -> Self {
        let optimum = self.rule().optimum();
        self.pieces.get_or_insert(optimum);
        self
    }

    /// Takes the legend for use on a placement. A board file keeps it too.
    pub fn share_legend(&mut self) -> Legend {
        let legend = if self.board.is_some() { self.legend.clone() } else { self.legend.take() };
        legend.unwrap_or_default()
    }

    /// Whether the arguments may stand for several problems, with a file or a line for each.
    pub fn is_family(&self) -> bool {
        self.cases || matches!(self.size, Some(Sizes::Family { .. }))
    }

    pub fn rule(&self) -> Rule {
        self.rule.unwrap_or(self.usual_rule)
    }

    /// Refuses an option that is only for pieces, or only for tiles.
    pub fn check_for(&self, has_tiles: bool) -> Result<()> {
        let has_rules = self.rule.is_some()
            || self.piece_attackers.or(self.empty_attackers).is_some()
            || self.blocking.is_some()
            || !self.with.is_empty()
            || self.quota.is_some()
            || self.regions.is_some();
        Err(Error::Invalid(match has_tiles {
            true if has_rules => "tiles attack nothing, so they take no --rule, attackers, --blocking, --with, --quota or --regions",
            false if self.copies.is_some() => "--copies is for tiles, such as pentominoes; for pieces, give --pieces",
            _ => return Ok(()),
        }.into()))
    }

    pub fn rules(&self) -> Result<Rules> {
        let Self { piece_attackers, empty_attackers, .. } = *self;
        Rules { rule: self.rule(), piece_attackers, empty_attackers }.checked()
    }

    /// Refuses to choose a rule where the default is unlikely to be the one that is meant. A graph has no `piece`.
    pub fn require_rule_where_in_doubt(&self, piece: Option<&Piece>) -> Result<()> {
        let has_both_ranges = self.piece_attackers.and(self.empty_attackers).is_some();
        let why = if self.rule.is_some() || has_both_ranges {
            return Ok(());
        } else if self.pieces == Some(Pieces::Min) && self.rule() == Rule::Nonattacking {
            "--pieces min could mean the fewest that dominate, or the fewest under the default rule, which needs no \
             piece; give --rule dominating or --rule nonattacking"
        } else if self.regions.is_some()
            && piece.is_some_and(|piece| piece.moves_like(&Piece::queen()))
        {
            "queens with regions could be those of Star Battle and LinkedIn's Queens, which only may not touch, or chess \
             queens, which attack along whole diagonals; ask for kings, or for chess queens give --rule nonattacking"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(why.into()))
    }

    /// Refuses an option that needs another, or that has no meaning for a graph.
    pub fn check(&self) -> Result<()> {
        let needs_a_board = self.piece.is_some()
            || self.board.is_some()
            || self.piece_file.is_some()
            || self.blocking.is_some()
            || !self.with.is_empty()
            || self.topology.is_some()
            || self.copies.is_some()
            || self.quota.is_some()
            || self.regions.is_some();
        let why = if self.graph.is_some() && needs_a_board {
            "a graph's edges are its attacks, and it has no rows or columns; so it takes no piece, board, \
             --blocking, --with, --topology, --quota or --regions"
        } else if self.graph.is_some() && self.symmetry != SymmetryOptions::default() {
            "a graph has no rotations or reflections, so it takes no --unique, --shifts or --invariant"
        } else if self.sudoku.is_some() && self.symmetry != SymmetryOptions::default() {
            "a Sudoku takes no --unique, --shifts or --invariant"
        } else if self.cover_format.is_some() && self.cover.is_none() {
            "--cover-format names the form of a cover's file; give --cover FILE"
        } else if self.legend.is_some() && self.board.is_none() {
            "--legend says what a file's symbols mean; give --board FILE"
        } else if self.cases && self.board.is_none() && self.sudoku.is_none() {
            "--cases says that a file holds several boards; give --board FILE or --sudoku FILE"
        } else if self.symmetry.shifts && !self.symmetry.unique {
            "--shifts adds to the symmetries of --unique, and goes with nothing else"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(why.into()))
    }
}
