//! From a [`Spec`] to its problems, in two steps: what they are played on is *read*, and then each is *posed* with the
//! rule, the number of pieces and the symmetry.

use std::{borrow::Cow, iter::once};

use itertools::Itertools;

use super::{Label, Progression, Sizes, Source, Spec, Supply, checks};
use crate::{
    base::{
        error::{Error, Result},
        message::{Setting, message},
        named::counted,
    },
    format::{self, Purpose, graph::GraphFile, note::Note},
    model::Pieces,
    problem::{
        board::{Board, Cell, Piece, PieceSet, Problem, Regions, Tiles, Variants},
        cover::Cover,
        graph::Graph,
        instance::{AnyProblem, Instance},
        rules::{Rule, Rules},
        sudoku::Sudoku,
        tiling::Tiling,
    },
};

/// One of the problems of a spec.
pub struct NumberedProblem {
    /// That problem.
    pub problem: AnyProblem,
    /// There is none unless the boards are a range or an array, or are numbered.
    pub label: Option<Label>,
    /// There is none unless the board is an open one of a range or an array.
    pub(crate) place: Option<Progression>,
}

impl NumberedProblem {
    pub(crate) fn unnumbered(problem: AnyProblem) -> Self {
        Self { problem, label: None, place: None }
    }
}

/// A board, with the `label` and the `place` of its problem.
type NumberedBoard = (Board, Option<Label>, Option<Progression>);

/// Each item is made only when its turn comes, since a range may have millions.
type Lazy<'a, T> = Box<dyn Iterator<Item = Result<T>> + 'a>;

fn only<'a>(problem: AnyProblem) -> Lazy<'a, NumberedProblem> {
    Box::new(once(Ok(NumberedProblem::unnumbered(problem))))
}

fn no_problem() -> Error {
    let file = |setting: Setting| setting.set_to("FILE");
    Error::Usage(message![
        "name a problem: ",
        message![Setting::Piece, " with ", Setting::Size, " or ", file(Setting::Board)],
        message![", ", file(Setting::Graph), ", ", file(Setting::Sudoku)],
        message![" or ", file(Setting::Cover)]
    ])
}

fn no_board() -> Error {
    Error::Usage(message!["the problem has no board; give ", Setting::Size, " or ", Setting::Board])
}

impl Spec {
    /// Checks the options, reads the files, and returns the one problem that they state.
    pub fn build(&self) -> Result<(AnyProblem, Vec<Note>)> {
        let refusal =
            || Error::Invalid("this takes one size, not a range or several boards".into());
        if matches!(self.size, Some(Sizes::Range { .. } | Sizes::Array { .. })) {
            return Err(refusal());
        }
        let (problems, notes) = self.build_all()?;
        let numbered = problems.exactly_one().map_err(|_| refusal())??;
        Ok((numbered.problem, notes))
    }

    /// The same for a spec that may have a range of sizes, or a file of several boards.
    pub fn build_all(&self) -> Result<(Lazy<'_, NumberedProblem>, Vec<Note>)> {
        self.require_companions()?;
        self.require_fitting_sizes()?;
        let mut notes = Vec::new();
        let problems =
            if let Some(source) = &self.cover {
                only(AnyProblem::Cover(self.read_cover(source, &mut notes)?))
            } else if let Some(source) = &self.sudoku {
                let sudokus = self.read_sudokus(source, &mut notes)?.into_iter();
                Box::new(sudokus.map(AnyProblem::Sudoku).map(NumberedProblem::unnumbered).map(Ok))
            } else if let Some(source) = &self.graph {
                let graphs = self.read_graphs(source, &mut notes)?.into_iter();
                Box::new(graphs.map(|graph| {
                    self.pose(AnyProblem::Graph(graph)).map(NumberedProblem::unnumbered)
                }))
            } else if let Some(tiles) = &self.tiles {
                self.tilings(tiles.clone(), &mut notes)?
            } else {
                let name = self.piece.as_ref().ok_or_else(no_problem)?;
                let known = self.known_pieces()?;
                match known.find_tiles(name) {
                    Some(tiles) => self.tilings(tiles.clone(), &mut notes)?,
                    None => self.placement_problems(known.get(name)?, &known, &mut notes)?,
                }
            };

        let Some(first) = self.first_number() else { return Ok((problems, notes)) };
        let numbered = problems.zip(first..).map(|(numbered, number)| {
            Ok(NumberedProblem { label: Some(Label::Index(number)), ..numbered? })
        });
        Ok((Box::new(numbered), notes))
    }

    /// Gives a problem this spec's rule, number of pieces and symmetry. It reads nothing, so a problem that has been
    /// built can be posed anew for another question.
    pub(crate) fn pose(&self, problem: AnyProblem) -> Result<AnyProblem> {
        let symmetry = self.symmetry;
        let pieces = self.pieces();
        Ok(match problem {
            AnyProblem::Board(problem) => {
                let rules = self.rules()?;
                let blocking = self.blocking;
                let posed = Problem { rules, blocking, pieces, symmetry, ..problem };
                if let Some(why) =
                    posed.doubt_about_blocking(|blocking| Setting::Blocking.set_to(blocking))
                {
                    return Err(Error::Usage(why));
                }
                AnyProblem::Board(posed.checked()?)
            }
            AnyProblem::Graph(graph) => {
                AnyProblem::Graph(Graph { rules: self.rules()?, pieces, ..graph })
            }
            AnyProblem::Tiling(tiling) => {
                let pieces = pieces.unwrap_or(Pieces::Any);
                let posed = Tiling { pieces, symmetry, ..tiling };
                if let Some(why) = posed.doubt_about_supply(|copies| Setting::Copies.set_to(copies))
                {
                    return Err(Error::Usage(why));
                }
                AnyProblem::Tiling(posed.checked()?)
            }
            AnyProblem::Sudoku(_) | AnyProblem::Cover(_) => problem,
        })
    }

    /// The built-in pieces and tiles, and those of the piece file.
    pub(crate) fn known_pieces(&self) -> Result<Cow<'static, PieceSet>> {
        Ok(match &self.piece_file {
            Some(source) => Cow::Owned(source.open()?.read(|bytes| format::read_pieces(bytes))?),
            None => Cow::Borrowed(PieceSet::built_in()),
        })
    }

    fn rules(&self) -> Result<Rules> {
        let Self { piece_attackers, empty_attackers, .. } = *self;
        Rules { rule: self.rule(), piece_attackers, empty_attackers }.checked()
    }

    fn read_cover(&self, source: &Source, notes: &mut Vec<Note>) -> Result<Cover> {
        self.require_only(&checks::FOR_A_COVER)?;
        let input = source.open()?;
        let cover = input.read_noting(notes, |bytes| match self.cover_format {
            Some(form) => format::read_cover_as(bytes, form),
            None => format::read_cover(bytes),
        })?;

        notes.extend(Instance::Cover(&cover).plain_obstacle().map(|why| input.is_unsolvable(&why)));
        Ok(cover)
    }

    fn read_sudokus(&self, source: &Source, notes: &mut Vec<Note>) -> Result<Vec<Sudoku>> {
        self.require_only(&checks::FOR_A_SUDOKU)?;
        let input = source.open()?;
        let regions = self.read_regions(notes)?;
        let mut sudokus = input
            .read_noting(notes, |bytes| format::sudoku::read_in(bytes, &regions, self.cases))?;
        if self.diagonals {
            sudokus = sudokus.into_iter().map(Sudoku::with_diagonals).collect();
        }

        for (number, sudoku) in (1..).zip(&sudokus) {
            if let Some(clash) = sudoku.clash() {
                let which =
                    if self.cases { format!("in Sudoku {number}, ") } else { String::new() };
                notes.push(input.is_unsolvable(&(which + &clash)));
            }
        }
        Ok(sudokus)
    }

    /// There are none unless a file of them is given, and several only as cases.
    fn read_regions(&self, notes: &mut Vec<Note>) -> Result<Vec<Regions>> {
        let Some(source) = &self.regions else { return Ok(Vec::new()) };
        source.open()?.read_noting(notes, |bytes| match self.cases {
            true => format::read_several_regions(bytes),
            false => Ok(format::read_regions(bytes)?.map(|regions| vec![regions])),
        })
    }

    fn read_graphs(&self, source: &Source, notes: &mut Vec<Note>) -> Result<Vec<Graph>> {
        self.require_only(&checks::FOR_A_GRAPH)?;
        self.require_rule_where_in_doubt(None)?;
        let input = source.open()?;
        let file =
            GraphFile { format: self.graph_format, name: &input.name, has_several: self.cases };
        let graphs = input.read_noting(notes, |bytes| file.read(bytes))?;
        notes.extend(self.note_on_default("the most pieces"));
        Ok(graphs)
    }

    fn tilings(
        &self,
        mut tiles: Tiles,
        notes: &mut Vec<Note>,
    ) -> Result<Lazy<'_, NumberedProblem>> {
        self.require_only(&checks::FOR_TILES)?;
        for Supply { tile, copies } in &self.copies {
            tiles = match tile {
                Some(name) => tiles.with_copies_of(name, *copies)?,
                None => tiles.with_copies(*copies),
            };
        }
        // No letter of a board file stands for a tile.
        let letterless = Piece::new("tile", [], [])?;
        let mut boards = self.read_boards(Purpose::Tiles, &letterless, &[], notes)?;
        let tiling_of = move |board| {
            let tiling = Tiling::new(tiles.clone(), board)?;
            Ok::<_, Error>(if self.packing { tiling.packing() } else { tiling })
        };
        if let Some(source) = &self.given {
            let (board, ..) = boards.next().expect("there is one board")?;
            let tiling = tiling_of(board)?;
            let tiling = source
                .open()?
                .read_noting(notes, |bytes| format::mosaic::read_given(bytes, tiling))?;
            return Ok(only(self.pose(AnyProblem::Tiling(tiling))?));
        }
        Ok(Box::new(boards.map(move |numbered| {
            let (board, label, place) = numbered?;
            Ok(NumberedProblem {
                problem: self.pose(AnyProblem::Tiling(tiling_of(board)?))?,
                label,
                place,
            })
        })))
    }

    fn placement_problems(
        &self,
        piece: Piece,
        known: &PieceSet,
        notes: &mut Vec<Note>,
    ) -> Result<Lazy<'_, NumberedProblem>> {
        self.require_only(&checks::FOR_PIECES)?;
        self.require_rule_where_in_doubt(Some(&piece))?;
        // The kinds and the rules are the same on every board, and they decide what a board's letters can mean.
        let template = Problem {
            rules: self.rules()?,
            variants: self.variants(known)?,
            ..Problem::new(piece, Board::square(0)?)
        };
        let is_peaceable = template.rules.is_peaceable();
        let purpose = Purpose::Pieces { kinds: &template.symbols(), is_peaceable };
        let regions = self.read_regions(notes)?;
        let boards = self.read_boards(purpose, &template.piece, &regions, notes)?;
        let mut regions = regions.into_iter().cycle();
        let mut problems = boards.map(move |numbered| {
            let (board, label, place) = numbered?;
            let mut problem = template.on(board);
            problem.variants.regions = regions.next();
            Ok(NumberedProblem { problem: self.pose(AnyProblem::Board(problem))?, label, place })
        });

        if self.is_several() || matches!(self.size, Some(Sizes::Piped)) {
            notes.extend(self.note_on_default("as many pieces as a board's shorter side is long"));
            return Ok(Box::new(problems));
        }
        let NumberedProblem { problem, .. } = problems.next().expect("there is one board")?;
        let Problem { piece, board, .. } =
            problem.as_instance().as_board_problem().expect("it has pieces on a board");
        let pieces = piece.counted(board.rows().min(board.columns()).into());
        notes.extend(self.note_on_default(&format!("{pieces}, the board's shorter side")));
        Ok(only(problem))
    }

    /// All but the regions, which may differ from board to board.
    fn variants(&self, known: &PieceSet) -> Result<Variants> {
        let quota = self.quota.or(self.regions.as_ref().map(|_| 1));
        let mut variants = Variants { quota, ..Variants::default() };
        for kind in &self.with {
            variants.others.push((known.get(&kind.piece)?, kind.count));
        }
        Ok(variants)
    }

    /// Each board, with its topology.
    fn read_boards(
        &self,
        purpose: Purpose,
        piece: &Piece,
        regions: &[Regions],
        notes: &mut Vec<Note>,
    ) -> Result<Lazy<'static, NumberedBoard>> {
        let topology = self.topology.unwrap_or_default();
        let shape = self.shape;
        let sized = move |rows, columns| match shape {
            Some(shape) => shape.board(rows)?.with_topology(topology),
            None => Board::new(rows, columns)?.with_topology(topology),
        };
        if let Some(members) = self.members() {
            return Ok(Box::new(members.map(move |member| {
                let place = shape.is_none().then_some(member.place);
                Ok((sized(member.rows, member.columns)?, Some(member.label), place))
            })));
        }

        let boards: Lazy<Board> = match (&self.size, &self.board) {
            (&Some(Sizes::Side(side)), _) => Box::new(once(sized(side, side))),
            (&Some(Sizes::Sides(rows, columns)), _) => Box::new(once(sized(rows, columns))),
            (Some(_), _) => {
                let sides = Source::StandardInput.open()?.read(format::read_sides)?;
                Box::new(sides.into_iter().map(move |side| sized(side, side)))
            }
            (None, Some(source)) => {
                let boards = self.read_board_file(source, purpose, piece, notes)?;
                format::require_regions_for(boards.len(), regions)?;
                Box::new(boards.into_iter().map(move |board| board.with_topology(topology)))
            }
            (None, None) if regions.is_empty() => return Err(no_board()),
            (None, None) => {
                let sides = regions.iter().map(Regions::side).collect_vec();
                Box::new(sides.into_iter().map(move |side| sized(side, side)))
            }
        };
        Ok(Box::new(boards.map_ok(|board| (board, None, None))))
    }

    fn read_board_file(
        &self,
        source: &Source,
        purpose: Purpose,
        piece: &Piece,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Board>> {
        let input = source.open()?;
        let legend = self.legend.clone().unwrap_or_default();
        if self.cases {
            let boards = input.read_noting(notes, |bytes| {
                format::read_boards_for(purpose, bytes, piece, &legend)
            })?;
            notes.push(input.was_read_as(counted(boards.len() as u64, "board")));
            return Ok(boards);
        }

        let board = input
            .read_noting(notes, |bytes| format::read_board_for(purpose, bytes, piece, &legend))?;
        let is_worth_naming =
            |cell| board.has_marks() || !matches!(cell, Cell::Target | Cell::Exempt);
        let nouns = format::NOUNS.into_iter().filter(|&(cell, _)| is_worth_naming(cell));
        let tally = nouns.map(|(cell, noun)| counted(board.count(cell), noun)).join(", ");
        notes.push(input.was_read_as(format!("a board of {} with {tally}", board.size())));
        Ok(vec![board])
    }

    /// Says which number of pieces is taken, unless something has set it. The default for `nonattacking` pieces
    /// depends on what they stand on.
    fn note_on_default(&self, nonattacking: &str) -> Option<Note> {
        if self.pieces().is_some() || self.quota.is_some() || self.regions.is_some() {
            return None;
        }
        let default = match self.rule() {
            Rule::Nonattacking => nonattacking,
            Rule::Peaceable => "the largest armies",
            _ => "the fewest pieces that dominate",
        };
        Some(Note::DefaultPieces(default.into()))
    }
}
