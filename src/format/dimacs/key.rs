//! The key: the comments of an export that say what its variables stand for.
//!
//! With the key, a model can be turned back into a solution without the problem at hand. It is a stored format, which
//! `docs/formats.md` defines. An export states the earliest version that can describe its problem.

use std::io;

use itertools::{Itertools, iproduct};

use crate::{
    base::{
        error::{Error, Result, quoted},
        limits,
        text::{self, Line},
    },
    encode::Formula,
    format::puzzle,
    model::Choice,
    problem::{
        board::{Board, Cell, Piece, Problem, Regions, Square},
        cover::Cover,
        graph::Graph,
        instance::{AnyProblem, Instance},
        rules::Rule,
        sudoku::Symbols,
    },
};

/// The earliest version of the key that can describe a problem.
pub(super) fn version(instance: Instance) -> u32 {
    let fits_version_1 = match instance {
        Instance::Board(problem) => {
            problem.symbols().len() == 1
                && problem.variants.regions.is_none()
                && problem.board().all(Cell::Target).next().is_none()
        }
        Instance::Sudoku(sudoku) if sudoku.symbols != Symbols::FromOne => return 3,
        Instance::Tiling(_) | Instance::Sudoku(_) if instance.is_extended() => return 3,
        Instance::Graph(graph) if !graph.names.is_empty() => return 3,
        Instance::Graph(_) | Instance::Tiling(_) | Instance::Sudoku(_) => false,
        Instance::Cover(_) => true,
    };
    if fits_version_1 { 1 } else { 2 }
}

/// Hands `write` the comments that say what the input variables stand for.
pub(in crate::format) fn write_key(
    instance: Instance,
    formula: &Formula,
    write: &mut dyn FnMut(&str) -> io::Result<()>,
) -> io::Result<()> {
    match instance {
        Instance::Board(problem) => write_board_key(problem, formula, write),
        Instance::Graph(graph) => {
            let kinds = instance.family().kinds();
            write("With N vertices, variable kN + i is true if vertex i holds a piece of kind k.")?;
            write(&format!("vertices {} {kinds}", graph.vertex_count()))?;
            for (vertex, name) in (1..).zip(graph.names()) {
                write(&format!("name {vertex} {}", serde_json::to_string(name)?))?;
            }
            Ok(())
        }
        Instance::Tiling(_) | Instance::Sudoku(_) => {
            let stated = serde_json::to_string(&puzzle::stated(instance))?;
            write(&format!("puzzle {stated}"))?;
            if let Instance::Sudoku(sudoku) = instance
                && sudoku.symbols != Symbols::FromOne
            {
                write(&format!("symbols {}", sudoku.symbols.symbol(1)))?;
            }
            write("The line `choice V NAME` says what variable V stands for.")?;
            for (var, &choice) in (1..).zip(&formula.choices) {
                write(&format!("choice {var} {}", instance.family().name_of(choice)))?;
            }
            Ok(())
        }
        Instance::Cover(cover) => {
            write("Variable i is true if option i is chosen.")?;
            write(&format!("options {}", cover.option_count()))
        }
    }
}

fn write_board_key(
    problem: &Problem,
    formula: &Formula,
    write: &mut dyn FnMut(&str) -> io::Result<()>,
) -> io::Result<()> {
    let board = problem.board();
    write("The line `square V R C` says: variable V is true if row R, column C holds a piece.")?;
    write(&format!("board {} {} {}", board.rows(), board.columns(), problem.piece().symbol()))?;
    for cell in [Cell::Wall, Cell::Target] {
        for square in board.all(cell) {
            write(&format!("{cell} {} {}", square.row + 1, square.column + 1))?;
        }
    }
    for row in problem.variants.regions.iter().flat_map(Regions::lines) {
        write(&format!("regions {row}"))?;
    }

    let first_kind = formula.choices.iter().take_while(|choice| choice.is_counted());
    for (var, square) in (1..).zip(first_kind.map(|&choice| board.square_of(choice))) {
        write(&format!("square {var} {} {}", square.row + 1, square.column + 1))?;
    }
    for (kind, piece) in problem.pieces_of_kinds().enumerate().skip(1) {
        write(&format!(
            "The next variables are the same squares again, for a piece of kind {kind}."
        ))?;
        write(&format!("kind {}", piece.symbol()))?;
    }
    Ok(())
}

/// What the comments of an export say about its variables.
pub(super) struct Key {
    /// A problem of the right family that is good only for showing solutions.
    pub picture: AnyProblem,
    /// The choice that each input variable stands for.
    pub choices: Vec<Choice>,
    /// The variables of those choices, if they are not the first ones in order.
    pub shuffled: Option<Vec<u32>>,
    /// The numbers of variables and clauses, for a header that lacks them.
    pub size: Option<(u64, u64)>,
}

impl Key {
    pub fn read(text: &str) -> Result<Self> {
        let stated_version = read_version(text)?;
        let mut found = Found::default();
        for line in comments(text) {
            let damaged =
                || line.error_at_start("this comment is damaged; export the formula again");
            found.add(line, stated_version)?.ok_or_else(damaged)?;
        }

        let shuffled = found.shuffled.take();
        let size = found.size;
        let (picture, choices) = found.inputs()?;
        let key = Self { picture, choices, shuffled, size };

        // A later version than the key needs shows that comments were lost. A shuffle or cubes need version 2.
        let is_rearranged = key.shuffled.is_some() || key.size.is_some();
        let needed_version =
            version(key.picture.as_instance()).max(if is_rearranged { 2 } else { 1 });
        if stated_version > needed_version || !key.names_every_input(text) {
            return Err(missing());
        }
        Ok(key)
    }

    /// The projection and the shuffle each list the inputs, so they show if comments were lost.
    fn names_every_input(&self, text: &str) -> bool {
        let count = self.choices.len();
        let inputs = self.shuffled.clone().unwrap_or_else(|| (1..=count as u32).collect());
        let is_projected = |line: Line| {
            let wanted = inputs.iter().copied().sorted().chain([0]).map(u64::from).map(Some);
            line.words().skip(3).map(text::number).eq(wanted)
        };
        let projection = text::lines(text).find(|line| line.words().take(3).eq(["c", "p", "show"]));
        inputs.len() == count && projection.is_none_or(is_projected)
    }
}

/// What the comments have said so far.
#[derive(Default)]
struct Found<'t> {
    options: Option<u32>,
    /// The numbers of vertices and of kinds.
    vertices: Option<(u32, u32)>,
    names: Vec<String>,
    puzzle: Option<AnyProblem>,
    board: Option<Board>,
    /// The symbol of each kind.
    symbols: Vec<char>,
    /// The square of each input variable of the first kind.
    squares: Vec<Square>,
    regions: Vec<Line<'t>>,
    shuffled: Option<Vec<u32>>,
    size: Option<(u64, u64)>,
}

impl<'t> Found<'t> {
    /// Takes in one comment, or gives `None` if it is damaged. The keywords of a later version than `version` are
    /// passed over, as any other comment is.
    fn add(&mut self, line: Line<'t>, version: u32) -> Result<Option<()>> {
        let number = |word: &str| word.parse::<u32>().ok();
        let has_no_problem = self.options.is_none()
            && self.vertices.is_none()
            && self.puzzle.is_none()
            && self.board.is_none();
        Ok(match line.words().take(6).collect_vec()[..] {
            ["c", "options", count] if has_no_problem => {
                number(count).map(|count| self.options = Some(count))
            }
            ["c", "board", rows, columns, symbol] if has_no_problem => {
                let size = number(rows).zip(number(columns));
                self.board = size.map(|(rows, columns)| all_holes(rows, columns)).transpose()?;
                self.add_kind(symbol)
            }
            ["c", "wall", row, column] => self.mark(row, column, Cell::Wall).map(drop),
            ["c", "square", var, row, column] if var.parse() == Ok(self.squares.len() + 1) => {
                self.mark(row, column, Cell::Open).map(|square| self.squares.push(square))
            }
            ["c", "options" | "wall" | "square" | "board", ..] => None,
            _ if version == 1 => Some(()),
            ["c", "vertices", count, kinds @ ("1" | "2")] if has_no_problem => {
                number(count).zip(number(kinds)).map(|counts| self.vertices = Some(counts))
            }
            ["c", "puzzle", stated] if has_no_problem => {
                let stated = serde_json::from_str(stated).ok();
                self.puzzle = stated.as_ref().map(puzzle::instance_of).transpose()?;
                stated.map(drop)
            }
            ["c", "symbols", first] if version >= 3 => match (&mut self.puzzle, first) {
                (Some(AnyProblem::Sudoku(sudoku)), "0" | "A") => {
                    sudoku.symbols =
                        if first == "0" { Symbols::FromZero } else { Symbols::Letters };
                    Some(())
                }
                _ => None,
            },
            ["c", "name", vertex, start, ..] if version >= 3 => {
                let name =
                    serde_json::from_str(&line.text[text::offset_of(line.text, start)..]).ok();
                name.filter(|_| vertex.parse() == Ok(self.names.len() + 1))
                    .map(|name| self.names.push(name))
            }
            ["c", "target", row, column] => self.mark(row, column, Cell::Target).map(drop),
            ["c", "kind", symbol] => self.add_kind(symbol),
            ["c", "regions", ..] => self.board.as_ref().map(|_| self.regions.push(line)),
            ["c", "shuffled", ..] if self.shuffled.is_none() => {
                let variables = line.words().skip(2).map(number).collect::<Option<_>>();
                variables.map(|variables| self.shuffled = Some(variables))
            }
            ["c", "size", variables, clauses] if self.size.is_none() => {
                let size = text::number(variables).zip(text::number(clauses));
                size.map(|size| self.size = Some(size))
            }
            ["c", "vertices" | "puzzle" | "target" | "kind" | "shuffled" | "size", ..] => None,
            _ => Some(()),
        })
    }

    fn add_kind(&mut self, word: &str) -> Option<()> {
        let symbol: char = word.parse().ok()?;
        let is_symbol = symbol == '@' || symbol.is_ascii_uppercase();
        if !is_symbol || self.board.is_none() {
            return None;
        }
        self.symbols.push(symbol);
        Some(())
    }

    /// Sets a square of the board, which starts as all holes. `None` if it is off the board, or was named before.
    fn mark(&mut self, row: &str, column: &str, cell: Cell) -> Option<Square> {
        let from_zero = |word: &str| word.parse::<u32>().ok()?.checked_sub(1);
        let board = self.board.as_mut()?;
        let square = Square::new(from_zero(row)?, from_zero(column)?);
        if board.get(square)? != Cell::Hole {
            return None;
        }
        board.set(square, cell).ok()?;
        Some(square)
    }

    /// The key's `picture` and `choices`.
    fn inputs(self) -> Result<(AnyProblem, Vec<Choice>)> {
        if let Some(picture) = self.puzzle {
            let choices = picture.as_instance().family().choices().collect();
            return Ok((picture, choices));
        }

        let (first_kind, kinds, picture) = match (self.board, self.vertices) {
            (Some(board), _) => {
                let choices = self.squares.iter().map(|&square| board.choice(square)).collect_vec();
                let problem = picture_on(board, &self.symbols, &self.regions)?;
                (choices, self.symbols.len(), AnyProblem::Board(problem))
            }
            (None, Some((count, kinds))) => {
                let rule = if kinds == 2 { Rule::Peaceable } else { Rule::Nonattacking };
                if ![0, count as usize].contains(&self.names.len()) {
                    return Err(missing());
                }
                let graph = Graph { names: self.names.into(), ..Graph::new(count, [])? };
                let graph = AnyProblem::Graph(graph.with_rule(rule)?);
                ((0..count.into()).map(Choice).collect(), kinds as usize, graph)
            }
            (None, None) => {
                let options = self.options.ok_or_else(missing)?.into();
                limits::ENTRIES.check("the cover", options)?;
                limits::require_memory("reading this formula", 16 * options)?;
                ((0..options).map(Choice).collect(), 1, AnyProblem::Cover(Cover::default()))
            }
        };
        let choices = iproduct!(0..kinds, &first_kind).map(|(kind, choice)| choice.of_kind(kind));
        Ok((picture, choices.collect()))
    }
}

/// A problem with a kind for each of the `symbols`. Its pieces have no moves, since it is only drawn.
fn picture_on(board: Board, symbols: &[char], regions: &[Line]) -> Result<Problem> {
    let piece = |symbol: char| -> Result<Piece> {
        Ok(Piece::new("piece", [], [])?.called("pieces".into(), Some(symbol)))
    };
    let (&first, others) = symbols.split_first().ok_or_else(missing)?;

    let mut problem = Problem::new(piece(first)?, board);
    for &symbol in others {
        problem = problem.with_kind(piece(symbol)?, 0)?;
    }
    if !regions.is_empty() {
        let rows = regions.iter().map(|line| line.words().skip(2));
        problem = problem.with_regions(Regions::new(rows)?)?;
    }
    Ok(problem)
}

/// The lines above the header.
fn comments(text: &str) -> impl Iterator<Item = Line<'_>> {
    text::lines(text).take_while(|line| line.words().next() != Some("p"))
}

/// The version that the comments state. It is read first, since a later format may have comments that look damaged.
fn read_version(text: &str) -> Result<u32> {
    let version = comments(text).find_map(|line| match line.words().collect_tuple()? {
        ("c", "boardcover", "cnf", version) => Some((line, version)),
        _ => None,
    });
    match version.ok_or_else(missing)? {
        (_, "1") => Ok(1),
        (_, "2") => Ok(2),
        (_, "3") => Ok(3),
        (line, version) => Err(line.error(
            version,
            format!("format {} is from a later release; upgrade boardcover", quoted(version)),
        )),
    }
}

fn missing() -> Error {
    Error::input(
        "comments that name the variables are missing; give the formula first, as `boardcover \
         export` wrote it",
    )
}

fn all_holes(rows: u32, columns: u32) -> Result<Board> {
    let area = u64::from(rows) * u64::from(columns);
    limits::AREA.check("the board of a formula", area)?;
    limits::require_memory("reading this formula", area)?;
    Board::from_cells(rows, columns, vec![Cell::Hole; area as usize])
}
