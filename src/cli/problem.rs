//! The arguments that describe a problem, and reading the files that they name.

use std::{
    io,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    str::FromStr,
};

use clap::Args;
use itertools::Itertools;

use super::{Status, console::Console, options::one_of};
use crate::{
    cover::Cover,
    error::{Error, Result, quoted},
    format::{self, Legend, Reading, file},
    limits,
    problem::{Board, Cell, Piece, PieceSet, Pieces, Problem, Rule, Topology, Turn},
    solve::{Goal, Instance},
};

#[derive(Args, Default)]
#[command(next_help_heading = "Problem")]
pub(super) struct ProblemOptions {
    /// A name such as queens or bishops, or a piece composed as in queen+knight, leaper:1,3 or
    /// rider:1,2
    piece: Option<String>,
    /// 8, 6x10 (rows by columns), or a range of square boards such as 4..12
    #[arg(conflicts_with = "board")]
    size: Option<Sizes>,
    /// Read the board from a grid or a CSPLib file; - is standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// Take an exact-cover problem in Knuth's format instead of a board
    #[arg(long, value_name = "FILE", conflicts_with_all = ["piece", "board", "pieces", "rule", "topology", "legend", "piece_file"])]
    cover: Option<PathBuf>,
    /// How many pieces: a number, max, min or any [default: the board's shorter side, or min under
    /// a dominating rule]
    #[arg(long, short = 'k', value_name = "K")]
    pub pieces: Option<Pieces>,
    /// What the pieces must do [default: nonattacking, but dominating for a minimum]
    #[arg(long, ignore_case = true, value_parser = one_of(Rule::ALL, Rule::name))]
    rule: Option<Rule>,
    /// Which edges are joined [default: plane]
    #[arg(long, ignore_case = true, value_parser = one_of(Topology::ALL, Topology::name))]
    topology: Option<Topology>,
    /// What the board file's symbols mean, as in '0=open,1=hole,2=wall'
    #[arg(long, requires = "board", conflicts_with = "size")]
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
    #[arg(long, value_name = "TURN", conflicts_with = "cover", value_parser = one_of(Turn::ALL, Turn::name))]
    invariant: Option<Turn>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Sizes {
    One(u32, u32),
    Range(RangeInclusive<u32>),
}

impl FromStr for Sizes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |word: &str| {
            let word = word.trim();
            if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(Error::Invalid(
                    "write a size as 8, 6x10 or 4..12; give a file with --board".into(),
                ));
            }
            let side = word.parse().unwrap_or(u32::MAX);
            limits::SIDE.check("the board", side.into()).map(|()| side)
        };
        if let Some((first, last)) = text.split_once("..") {
            let (first, last) = (side(first)?, side(last.strip_prefix('=').unwrap_or(last))?);
            let backwards =
                || Error::Invalid(format!("the range runs backwards; write {last}..{first}"));
            return (first <= last).then_some(Self::Range(first..=last)).ok_or_else(backwards);
        }
        let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        Ok(Self::One(side(rows)?, side(columns)?))
    }
}

/// One problem of those that the arguments describe.
pub(super) struct Subject {
    kind: Kind,
    /// The board's side, if it is one of a range.
    pub index: Option<u32>,
}

enum Kind {
    Board(Problem),
    Cover(Cover),
}

impl Subject {
    pub fn instance(&self) -> Instance<'_> {
        match &self.kind {
            Kind::Board(problem) => Instance::Board(problem),
            Kind::Cover(cover) => Instance::Cover(cover),
        }
    }

    /// The problem, for `what` needs a board.
    pub fn problem(&self, what: &str) -> Result<&Problem> {
        match &self.kind {
            Kind::Board(problem) => Ok(problem),
            Kind::Cover(_) => {
                Err(Error::Invalid(format!("{what} needs a piece and a board, not --cover")))
            }
        }
    }
}

/// A file's bytes, and its name for messages.
pub(super) fn read_input(path: &Path) -> Result<(Vec<u8>, String)> {
    if path == Path::new("-") {
        let name = "standard input";
        return Ok((file::read_from(io::stdin(), Path::new(name))?, name.into()));
    }
    Ok((file::read(path)?, path.display().to_string()))
}

/// Reads a file, and passes on what the reader has to say about it.
fn read_noted<T>(
    path: &Path,
    console: &Console,
    read: impl FnOnce(&[u8]) -> Result<Reading<T>>,
) -> Result<(T, String)> {
    let (bytes, name) = read_input(path)?;
    let Reading { value, notes } = read(&bytes).map_err(|error| error.in_file(&name))?;
    notes.iter().for_each(|note| console.note(format_args!("{name}: {note}")));
    Ok((value, name))
}

pub(super) fn read_pieces(path: Option<&Path>) -> Result<PieceSet> {
    let Some(path) = path else { return Ok(PieceSet::built_in().clone()) };
    let (bytes, name) = read_input(path)?;
    format::read_pieces(bytes).map_err(|error| error.in_file(&name))
}

impl ProblemOptions {
    pub fn with_symmetry(self, symmetry: SymmetryOptions) -> Self {
        Self { symmetry, ..self }
    }

    /// The options for a question that itself asks for the most or the fewest pieces.
    pub fn for_goal(mut self, goal: Goal) -> Result<Self> {
        let pieces = goal.pieces();
        if self.pieces.is_some()
            || self.cover.is_some()
            || self.symmetry.unique
            || self.symmetry.invariant.is_some()
        {
            return Err(Error::Invalid(format!(
                "{pieces} finds the number of pieces on a board, so it takes no --pieces, --cover, --unique or --invariant"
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

    pub fn reads_stdin(&self) -> bool {
        [&self.board, &self.cover, &self.piece_file]
            .iter()
            .any(|path| path.as_deref() == Some(Path::new("-")))
    }

    /// The one problem of a command that takes no range.
    pub fn single(&self, console: &Console) -> Result<Subject> {
        if let Some(Sizes::Range(_)) = self.size {
            return Err(Error::Invalid("this command takes one size, not a range".into()));
        }
        self.subjects(console)?.next().expect("there is one")
    }

    /// Runs a command on each problem, until one is not answered.
    pub fn for_each(
        &self,
        console: &mut Console,
        mut run: impl FnMut(&Subject, &mut Console) -> Result<Status>,
    ) -> Result<Status> {
        for subject in self.subjects(console)? {
            match run(&subject?, console)? {
                Status::Answered if console.interruption().is_none() => {}
                status => return Ok(status),
            }
        }
        Ok(Status::Answered)
    }

    pub fn subjects(
        &self,
        console: &Console,
    ) -> Result<Box<dyn Iterator<Item = Result<Subject>> + '_>> {
        let one = |kind| Box::new(std::iter::once(Ok(Subject { kind, index: None })));
        if let Some(path) = &self.cover {
            return Ok(one(Kind::Cover(read_cover(path, console)?)));
        }
        let usage = || {
            Error::Invalid("name a problem: PIECE SIZE, PIECE --board FILE, or --cover FILE".into())
        };
        let piece =
            read_pieces(self.piece_file.as_deref())?.get(self.piece.as_ref().ok_or_else(usage)?)?;
        let board = match (&self.size, &self.board) {
            (&Some(Sizes::One(rows, columns)), _) => Board::new(rows, columns)?,
            (Some(Sizes::Range(sides)), _) => {
                self.note_default("as many pieces as a board has rows", console);
                return Ok(Box::new(sides.clone().map(move |side| {
                    let problem = self.problem(piece.clone(), Board::square(side)?)?;
                    Ok(Subject { kind: Kind::Board(problem), index: Some(side) })
                })));
            }
            (None, Some(path)) => self.read_board(path, &piece, console)?,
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
        Ok(one(Kind::Board(problem)))
    }

    fn note_default(&self, nonattacking: &str, console: &Console) {
        let default = match self.rule.unwrap_or_default() {
            Rule::Nonattacking => nonattacking,
            _ => "the fewest pieces that dominate",
        };
        if self.pieces.is_none() {
            console.note(format_args!(
                "by default {default}; see --pieces K, --pieces max and --pieces any"
            ));
        }
    }

    fn read_board(&self, path: &Path, piece: &Piece, console: &Console) -> Result<Board> {
        let legend = self.legend.clone().unwrap_or_default();
        let (board, name) =
            read_noted(path, console, |bytes| format::read_board(bytes, piece, &legend))?;
        let tally = [(Cell::Hole, "hole"), (Cell::Wall, "wall"), (Cell::Placed, "placed piece")]
            .map(|(cell, word)| (board.count(cell), word))
            .map(|(count, word)| format!("{count} {word}{}", if count == 1 { "" } else { "s" }));
        console.note(format_args!("{name}: a {} board with {}", board.size(), tally.join(", ")));
        Ok(board)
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

fn read_cover(path: &Path, console: &Console) -> Result<Cover> {
    const NAMED: usize = 10;
    let (cover, name) = read_noted(path, console, |bytes| format::read_cover(bytes))?;
    let stranded = cover.uncoverable_items();
    if !stranded.is_empty() {
        let names = stranded.iter().take(NAMED).map(|item| quoted(item)).join(", ");
        let more = if stranded.len() > NAMED { " and more" } else { "" };
        console
            .note(format_args!("{name}: no option covers {names}{more}, so there is no solution"));
    }
    Ok(cover)
}
