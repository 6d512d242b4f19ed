//! The key: the comments of an export that say what its variables stand for.
//!
//! It is a stored format, which `docs/formats.md` defines.

use std::io::{self, Write};

use itertools::Itertools;

use crate::{
    board::{Board, Cell, Piece, Problem, Square},
    encode::Formula,
    error::{Error, Result, quoted},
    format::text,
    instance::Instance,
    limits,
    model::Choice,
};

pub(super) const FORMAT_VERSION: &str = "1";

/// Writes comments, each after `mark`, that say what the input variables stand for.
pub(in crate::format) fn write_key(
    instance: Instance,
    formula: &Formula,
    mark: char,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (problem, board) = match instance {
        Instance::Board(problem) => (problem, problem.board()),
        Instance::Cover(cover) => {
            writeln!(out, "{mark} Variable i is true if option i is chosen.")?;
            return writeln!(out, "{mark} options {}", cover.option_count());
        }
    };
    writeln!(
        out,
        "{mark} The line `square V R C` says: variable V is true if row R, column C holds a piece."
    )?;
    writeln!(
        out,
        "{mark} board {} {} {}",
        board.rows(),
        board.columns(),
        problem.piece().symbol()
    )?;
    for (wall, _) in board.exceptions().filter(|&(_, cell)| cell == Cell::Wall) {
        writeln!(out, "{mark} wall {} {}", wall.row + 1, wall.column + 1)?;
    }
    (1..).zip(formula.choices.iter().map(|&choice| board.square_of(choice))).try_for_each(
        |(var, it)| writeln!(out, "{mark} square {var} {} {}", it.row + 1, it.column + 1),
    )
}

pub(super) struct Key {
    /// The board, and a piece that has the right symbol but no moves. `None` for a cover.
    pub picture: Option<Problem>,
    pub choices: Vec<Choice>,
}

impl Key {
    pub fn read(text: &str) -> Result<Self> {
        require_version(text)?;
        let (mut options, mut drawing, mut squares) = (None, None, Vec::new());
        for line in comments(text) {
            let damaged =
                || line.error_at_start("this comment is damaged; export the formula again");
            let number = |word: &str| word.parse::<u32>().map_err(|_| damaged());
            let is_first = options.is_none() && drawing.is_none();
            let mut mark = |row: &str, column: &str, cell: Cell| {
                let (board, _): &mut (Board, char) = drawing.as_mut().ok_or_else(damaged)?;
                let square =
                    Square::new(number(row)?.wrapping_sub(1), number(column)?.wrapping_sub(1));
                board.get(square).filter(|&old| old == Cell::Hole).ok_or_else(damaged)?;
                board.set(square, cell).map(|()| square)
            };
            match line.words().take(6).collect_vec()[..] {
                ["c", "options", count] if is_first => options = Some(number(count)? as usize),
                ["c", "board", rows, columns, symbol] if is_first => {
                    let is_symbol = |&it: &char| it == '@' || it.is_ascii_uppercase();
                    let symbol = symbol.parse().ok().filter(is_symbol).ok_or_else(damaged)?;
                    drawing = Some((all_holes(number(rows)?, number(columns)?)?, symbol));
                }
                ["c", "wall", row, column] => drop(mark(row, column, Cell::Wall)?),
                ["c", "square", var, row, column] if number(var)? as usize == squares.len() + 1 => {
                    squares.push(mark(row, column, Cell::Open)?);
                }
                ["c", "options" | "wall" | "square" | "board", ..] => return Err(damaged()),
                _ => {}
            }
        }
        let key = match drawing {
            Some((board, symbol)) => {
                let piece = Piece::new("piece", [], [])?.called("pieces".into(), Some(symbol));
                let choices = squares.iter().map(|&square| board.choice(square)).collect();
                Self { picture: Some(Problem::new(piece, board)), choices }
            }
            None => {
                let options = options.ok_or_else(missing)? as u64;
                limits::ENTRIES.check("the cover", options)?;
                limits::require_memory("reading this formula", 8 * options)?;
                Self { picture: None, choices: (0..options).map(Choice).collect() }
            }
        };
        // The projection names every input, so it shows if the last comments were lost.
        let projection = text::lines(text).find(|line| line.words().take(3).eq(["c", "p", "show"]));
        let is_whole = projection.is_none_or(|line| line.words().count() == key.choices.len() + 4);
        is_whole.then_some(key).ok_or_else(missing)
    }
}

fn comments(text: &str) -> impl Iterator<Item = text::Line<'_>> {
    text::lines(text).take_while(|line| line.words().next() != Some("p"))
}

/// Checked first, since a later format may have comments that look damaged.
fn require_version(text: &str) -> Result<()> {
    let version = comments(text).find_map(|line| match line.words().collect_tuple()? {
        ("c", "boardcover", "cnf", version) => Some((line, version)),
        _ => None,
    });
    match version.ok_or_else(missing)? {
        (_, FORMAT_VERSION) => Ok(()),
        (line, version) => Err(line.error(
            version,
            format!("format {} is from a later release; upgrade boardcover", quoted(version)),
        )),
    }
}

fn missing() -> Error {
    Error::input(
        "comments that name the variables are missing; give the formula first, as `boardcover \
         export --to dimacs` wrote it",
    )
}

fn all_holes(rows: u32, columns: u32) -> Result<Board> {
    let area = u64::from(rows) * u64::from(columns);
    limits::AREA.check("the board of a formula", area)?;
    limits::require_memory("reading this formula", area)?;
    Board::from_cells(rows, columns, vec![Cell::Hole; area as usize])
}
