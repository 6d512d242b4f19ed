//! The arguments that describe a problem.

use std::{ops::RangeInclusive, path::PathBuf};

use clap::Args;
use itertools::Itertools;

use super::{Status, console::Console, input, options::one_of, sizes::Sizes, subject::Subject};
use crate::{
    board::{Board, Piece, Problem, Rule, Topology, Turn},
    error::{Error, Result},
    format::Legend,
    instance::OwnedInstance,
    model::Goal,
    model::Pieces,
    solve::Question,
};

const BOARD_ARGUMENTS: [&str; 7] =
    ["piece", "board", "pieces", "rule", "topology", "legend", "piece_file"];

#[derive(Args, Default)]
#[command(next_help_heading = "Problem")]
pub(super) struct ProblemOptions {
    /// A name such as queens or bishops, or a piece composed as in queen+knight, leaper:1,3 or
    /// rider:1,2
    piece: Option<String>,
    /// 8, 6x10 (rows by columns), or a range of square boards such as 4..12; - reads sides from
    /// standard input
    #[arg(conflicts_with = "board")]
    size: Option<Sizes>,
    /// Read the board from a grid or a CSPLib file; - is standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// Take an exact-cover problem in Knuth's format instead of a board
    #[arg(long, value_name = "FILE", conflicts_with_all = BOARD_ARGUMENTS)]
    cover: Option<PathBuf>,
    /// How many pieces: a number, max, min or any [default: the board's shorter side, or min under
    /// a dominating rule]
    #[arg(long, short = 'k', value_name = "K")]
    pub pieces: Option<Pieces>,
    /// What the pieces must do [default: nonattacking, but dominating for the question min]
    #[arg(long, ignore_case = true, value_parser = one_of(Rule::ALL, Rule::name))]
    rule: Option<Rule>,
    /// Which edges are joined [default: plane]
    #[arg(long, ignore_case = true, value_parser = one_of(Topology::ALL, Topology::name))]
    topology: Option<Topology>,
    /// What the symbols of a board file, or of a placement, mean, as in '0=open,1=hole,2=wall'
    #[arg(long)]
    legend: Option<Legend>,
    /// A TOML file that defines more pieces
    #[arg(long, value_name = "FILE")]
    piece_file: Option<PathBuf>,
    #[arg(skip)]
    symmetry: SymmetryOptions,
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Problem")]
pub(super) struct SymmetryOptions {
    /// Take rotations and reflections of a placement as one
    #[arg(long, conflicts_with_all = ["cover", "invariant"])]
    unique: bool,
    /// Take only the placements that this turn leaves unchanged
    #[arg(long, value_name = "TURN", conflicts_with = "cover")]
    #[arg(ignore_case = true, value_parser = one_of(Turn::ALL, Turn::name))]
    invariant: Option<Turn>,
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
        if self.pieces.is_some() || self.symmetry.unique || self.symmetry.invariant.is_some() {
            return Err(Error::Invalid(format!(
                "{pieces} finds the number of pieces itself, so it takes no --pieces, \
                 --unique or --invariant"
            )));
        }
        if goal == Goal::Min {
            self.rule.get_or_insert(Rule::Dominating);
        }
        Ok(Self { pieces: Some(pieces), ..self })
    }

    /// Unless a number of pieces was given, asks for the optimum that goes with the rule.
    pub fn optimal_by_default(mut self) -> Self {
        let is_dominating = self.rule.is_some_and(Rule::needs_domination);
        self.pieces.get_or_insert(if is_dominating { Pieces::Min } else { Pieces::Max });
        self
    }

    /// Takes the legend for use on a placement. A board file keeps it too.
    pub fn share_legend(&mut self) -> Legend {
        let legend = if self.board.is_some() { self.legend.clone() } else { self.legend.take() };
        legend.unwrap_or_default()
    }

    /// The sides of the boards, if they are square and given by their size.
    pub fn sides(&self) -> Option<RangeInclusive<u32>> {
        match self.size.clone()? {
            Sizes::One(rows, columns) => (rows == columns).then_some(rows..=rows),
            Sizes::Range(sides) => Some(sides),
            Sizes::Piped => None,
        }
    }

    /// The one problem of a command that takes no range.
    pub fn single(&self, console: &Console) -> Result<Subject> {
        let refusal = || Error::Invalid("this command takes one size, not a range".into());
        if let Some(Sizes::Range(_)) = self.size {
            return Err(refusal());
        }
        self.subjects(console)?.exactly_one().map_err(|_| refusal())?
    }

    /// Runs a command on each problem, until one is not answered.
    pub fn for_each(
        &self,
        console: &mut Console,
        mut run: impl FnMut(&Subject, &mut Console) -> Result<Status>,
    ) -> Result<Status> {
        for subject in self.subjects(console)? {
            match run(&subject?, console)? {
                Status::Answered if console.is_wanted() => {}
                status => return Ok(status),
            }
        }
        Ok(Status::Answered)
    }

    pub fn subjects(
        &self,
        console: &Console,
    ) -> Result<Box<dyn Iterator<Item = Result<Subject>> + '_>> {
        if self.legend.is_some() && self.board.is_none() {
            return Err(Error::Invalid(
                "--legend says what a file's symbols mean; give --board FILE".into(),
            ));
        }
        let one = |owned| Box::new(std::iter::once(Ok(Subject { owned, index: None })));
        if let Some(path) = &self.cover {
            return Ok(one(OwnedInstance::Cover(input::cover(path, console)?)));
        }
        let usage = || {
            Error::Invalid("name a problem: PIECE SIZE, PIECE --board FILE, or --cover FILE".into())
        };
        let piece = input::pieces(self.piece_file.as_deref())?
            .get(self.piece.as_ref().ok_or_else(usage)?)?;
        let board = match (&self.size, &self.board) {
            (&Some(Sizes::One(rows, columns)), _) => Board::new(rows, columns)?,
            (Some(Sizes::Range(sides)), _) => {
                self.note_default("as many pieces as a board has rows", console);
                return Ok(Box::new(sides.clone().map(move |side| {
                    let problem = self.problem(piece.clone(), Board::square(side)?)?;
                    Ok(Subject { owned: OwnedInstance::Board(problem), index: Some(side) })
                })));
            }
            (Some(Sizes::Piped), _) => {
                let sides = input::sides()?;
                self.note_default("as many pieces as a board has rows", console);
                return Ok(Box::new(sides.into_iter().map(move |side| {
                    let problem = self.problem(piece.clone(), Board::square(side)?)?;
                    Ok(Subject { owned: OwnedInstance::Board(problem), index: None })
                })));
            }
            (None, Some(path)) => {
                input::board(path, &piece, &self.legend.clone().unwrap_or_default(), console)?
            }
            (None, None) => return Err(usage()),
        };
        let problem = self.problem(piece, board)?;
        let side = problem.board().rows().min(problem.board().columns());
        self.note_default(
            &format!("{}, the board's shorter side", problem.piece().counted(side.into())),
            console,
        );
        if let Some((a, b)) = problem.clash() {
            console.note(format_args!(
                "the placed pieces at {a} and at {b} attack each other, so there is no placement"
            ));
        }
        Ok(one(OwnedInstance::Board(problem)))
    }

    fn note_default(&self, nonattacking: &str, console: &Console) {
        let default = match self.rule.unwrap_or_default() {
            Rule::Nonattacking => nonattacking,
            _ => "the fewest pieces that dominate",
        };
        if self.pieces == Some(Pieces::Min) && self.rule.is_none() {
            console.note("no piece is needed to be non-attacking; see --rule dominating");
        }
        if self.pieces.is_none() {
            console.note(format_args!(
                "by default {default}; see --pieces K, --pieces max and --pieces any"
            ));
        }
    }

    fn problem(&self, piece: Piece, board: Board) -> Result<Problem> {
        let board = board.with_topology(self.topology.unwrap_or_default())?;
        let problem = Problem::new(piece, board).with_rule(self.rule.unwrap_or_default())?;
        let problem = self.pieces.into_iter().fold(problem, Problem::with_pieces);
        match self.symmetry {
            SymmetryOptions { unique: true, .. } => problem.up_to_symmetry(),
            SymmetryOptions { invariant: Some(turn), .. } => problem.invariant_under(turn),
            _ => Ok(problem),
        }
    }
}
