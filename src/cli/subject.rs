//! The problems that a command's arguments describe.

use std::iter::once;

use itertools::Itertools;

use super::{
    Status,
    console::Console,
    input,
    problem::{ProblemOptions, SymmetryOptions},
    sizes::Sizes,
};
use crate::{
    base::error::{Error, Result},
    format::Purpose,
    model::Pieces,
    problem::{
        board::{Board, Piece, PieceSet, Problem, Tiles, Variants},
        graph::Graph,
        instance::{Instance, OwnedInstance},
        rules::Rule,
        tiling::Tiling,
    },
};

/// One of those problems.
pub(super) struct Subject {
    pub owned: OwnedInstance,
    /// The side that varies, if the board is one of a family.
    pub index: Option<u32>,
}

impl Subject {
    pub fn instance(&self) -> Instance<'_> {
        self.owned.borrowed()
    }

    /// What each line of an answer starts with: in a family, the side that varies.
    pub fn prefix(&self) -> String {
        self.index.map_or(String::new(), |index| format!("{index} "))
    }
}

/// Each is made only when its turn comes.
type Each<'a, T> = Box<dyn Iterator<Item = Result<T>> + 'a>;

fn usage() -> Error {
    Error::Invalid(
        "name a problem: PIECE SIZE, PIECE --board FILE, --graph FILE, --sudoku FILE or --cover FILE".into(),
    )
}

impl ProblemOptions {
    /// The one problem of a command that takes no range.
    pub fn single(&self, console: &Console) -> Result<Subject> {
        let refusal =
            || Error::Invalid("this command takes one size, not a range or several boards".into());
        if let Some(Sizes::Family { .. }) = self.size {
            return Err(refusal());
        }
        self.subjects(console)?.exactly_one().map_err(|_| refusal())?
    }

    /// The same, as the model for smaller boards that each have their own default number of pieces.
    pub fn largest(mut self, console: &Console) -> Result<Subject> {
        if let Some(Sizes::Side(rows) | Sizes::Sides(rows, _)) = self.size {
            let columns = if let Some(Sizes::Sides(_, it)) = self.size { Some(it) } else { None };
            self.size =
                Some(Sizes::Family { rows: None, columns, values: vec![(rows..=rows).step_by(1)] });
        }
        self.subjects(console)?.next().unwrap_or_else(|| Err(usage()))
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

    pub fn subjects(&self, console: &Console) -> Result<Each<'_, Subject>> {
        self.check()?;
        let (rules, one) =
            (self.rules()?, |owned| Box::new(once(Ok(Subject { owned, index: None }))));
        if let Some(path) = &self.cover {
            return Ok(one(OwnedInstance::Cover(input::cover(path, self.cover_format, console)?)));
        }
        if let Some(path) = &self.sudoku {
            let subject =
                |sudoku| Ok(Subject { owned: OwnedInstance::Sudoku(sudoku), index: None });
            return Ok(Box::new(
                input::sudokus(path, self.cases, console)?.into_iter().map(subject),
            ));
        }
        if let Some(path) = &self.graph {
            self.require_rule_where_in_doubt(None)?;
            let graph = Graph { rules, pieces: self.pieces, ..input::graph(path, console)? };
            self.note_default("the most pieces", console);
            return Ok(one(OwnedInstance::Graph(graph)));
        }
        let name = self.piece.as_ref().ok_or_else(usage)?;
        let known = input::pieces(self.piece_file.as_deref(), console)?;
        if let Ok(tiles) = known.tiles(name) {
            return self.tilings(tiles, console);
        }
        let piece = known.get(name)?;
        self.check_for(false)?;
        self.require_rule_where_in_doubt(Some(&piece))?;
        let variants = self.variants(&known, console)?;
        // The kinds and the rules are the same on every board.
        let unplaced = Problem {
            rules,
            blocking: self.blocking,
            variants: variants.clone(),
            ..Problem::new(piece.clone(), Board::square(0)?)
        };
        unplaced.require_blocking_stated()?;
        let purpose =
            Purpose::Pieces { kinds: &unplaced.symbols(), is_peaceable: rules.is_peaceable() };
        let boards = self.boards(purpose, &piece, &variants, console)?;
        let mut problems = boards.map(move |sized| {
            let (board, index) = sized?;
            Ok((self.problem(piece.clone(), board, variants.clone())?, index))
        });
        if self.cases || matches!(self.size, Some(Sizes::Family { .. } | Sizes::Piped)) {
            self.note_default("as many pieces as a board's shorter side is long", console);
            let subject =
                |(problem, index)| Subject { owned: OwnedInstance::Board(problem), index };
            return Ok(Box::new(problems.map_ok(subject)));
        }
        let (problem, _): (Problem, _) = problems.next().expect("there is one board")?;
        let side = problem.board().rows().min(problem.board().columns());
        self.note_default(
            &format!("{}, the board's shorter side", problem.piece().counted(side.into())),
            console,
        );
        if problem.board().has_marks() && !rules.watches_empty_squares() {
            console.omission(
                "targets and exempt squares have no effect, since the rule ignores empty squares",
            );
        }
        if let Some((a, b)) = problem.clash() {
            console.note(format_args!(
                "the placed pieces at {a} and at {b} attack each other, so there is no placement"
            ));
        }
        Ok(one(OwnedInstance::Board(problem)))
    }

    fn tilings(&self, tiles: Tiles, console: &Console) -> Result<Each<'_, Subject>> {
        self.check_for(true)?;
        let tiles = self.copies.into_iter().fold(tiles, Tiles::with_copies);
        // No letter of a board file stands for a tile.
        let boards = self.boards(
            Purpose::Tiles,
            &Piece::new("tile", [], [])?,
            &Variants::default(),
            console,
        )?;
        Ok(Box::new(boards.map(move |sized| {
            let (board, index) = sized?;
            let SymmetryOptions { unique, shifts, invariant } = self.symmetry;
            let tiling = Tiling::new(
                tiles.clone(),
                board.with_topology(self.topology.unwrap_or_default())?,
            )?;
            let tiling = Tiling {
                unique,
                shifts,
                invariant,
                ..tiling.with_pieces(self.pieces.unwrap_or(Pieces::Any))
            };
            tiling.require_number_in_supply()?;
            Ok(Subject { owned: OwnedInstance::Tiling(tiling.checked()?), index })
        })))
    }

    fn variants(&self, known: &PieceSet, console: &Console) -> Result<Variants> {
        let others = self
            .with
            .iter()
            .map(|(name, count)| known.get(name).map(|it| (it, *count)))
            .try_collect()?;
        let regions =
            self.regions.as_ref().map(|path| input::regions(path, console)).transpose()?;
        Ok(Variants { others, quota: self.quota.or(regions.as_ref().map(|_| 1)), regions })
    }

    /// Each board, with its index if it has one.
    fn boards(
        &self,
        purpose: Purpose,
        piece: &Piece,
        variants: &Variants,
        console: &Console,
    ) -> Result<Each<'static, (Board, Option<u32>)>> {
        let legend = self.legend.clone().unwrap_or_default();
        let boards = match (&self.size, &self.board, &variants.regions) {
            (Some(sizes @ Sizes::Family { rows, columns, .. }), ..) => {
                let (rows, columns) = (*rows, *columns);
                return Ok(Box::new(sizes.indices().map(move |side| {
                    Ok((Board::new(rows.unwrap_or(side), columns.unwrap_or(side))?, Some(side)))
                })));
            }
            (&Some(Sizes::Side(side)), ..) => vec![Board::square(side)?],
            (&Some(Sizes::Sides(rows, columns)), ..) => vec![Board::new(rows, columns)?],
            (Some(Sizes::Piped), ..) => {
                input::sides(console)?.into_iter().map(Board::square).try_collect()?
            }
            (None, Some(path), _) if self.cases => {
                input::boards(path, purpose, piece, &legend, console)?
            }
            (None, Some(path), _) => vec![input::board(path, purpose, piece, &legend, console)?],
            (None, None, Some(regions)) => vec![Board::square(regions.side())?],
            (None, None, None) => return Err(usage()),
        };
        Ok(Box::new(boards.into_iter().map(|board| Ok((board, None)))))
    }

    fn note_default(&self, nonattacking: &str, console: &Console) {
        let default = match self.rule() {
            Rule::Nonattacking => nonattacking,
            Rule::Peaceable => "the largest armies",
            _ => "the fewest pieces that dominate",
        };
        if self.pieces.is_none() && self.quota.is_none() && self.regions.is_none() {
            console.note(format_args!(
                "by default {default}; see --pieces K, --pieces max and --pieces any"
            ));
        }
    }

    fn problem(&self, piece: Piece, board: Board, variants: Variants) -> Result<Problem> {
        let (board, symmetry) =
            (board.with_topology(self.topology.unwrap_or_default())?, self.symmetry);
        let (unique, shifts, invariant) = (symmetry.unique, symmetry.shifts, symmetry.invariant);
        let (rules, blocking, pieces) = (self.rules()?, self.blocking, self.pieces);
        Problem { piece, board, rules, blocking, variants, pieces, unique, shifts, invariant }
            .checked()
    }
}
