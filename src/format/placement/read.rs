//! Reads a placement, in whichever form it is.

use itertools::Itertools;

use super::notation::{NOTHING, parse_square, split_name, square_name};
use crate::{
    error::{Error, Result, quoted},
    format::{
        Legend, Reading,
        grid::{self, fields},
        text::{self, Line},
    },
    limits,
    problem::{Board, Cell, Placement, Problem, Square},
};

fn is_column(word: &str) -> bool {
    text::number(word).is_some()
}

fn is_square(word: &str) -> bool {
    word == NOTHING || split_name(word).is_some()
}

/// Reads one placement: a grid, squares in chess notation, or a column from 1 for each row. A text
/// of numbers alone is a list of columns. The placement is not judged: see [`Problem::check`].
///
/// ```
/// use boardcover::{Problem, format::read_placement};
///
/// let problem = Problem::queens(4)?;
/// let placement = read_placement("b4 d3 a2 c1", &problem)?.value;
/// assert_eq!(placement, read_placement("2, 4, 1, 3", &problem)?.value);
/// assert!(problem.check(&placement).is_ok());
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_placement(bytes: impl AsRef<[u8]>, problem: &Problem) -> Result<Reading<Placement>> {
    let (text, board) = (text::decode(bytes.as_ref())?, problem.board());
    let all = grid::lines(&text);
    let Some(first) = all.clone().next() else {
        let empty = || Error::input("the placement is empty; write - for one with no pieces");
        let nothing = Reading { value: Placement::default(), notes: Vec::new() };
        return (board.area() == 0).then_some(nothing).ok_or_else(empty);
    };
    if first.words().eq(["no", "solution"]) {
        return Err(first.error_at_start("this says that there is no placement to check"));
    }
    require_room(&text)?;
    let grid = grid::Reader { piece: problem.piece(), legend: &Legend::default() };
    let is_title = |&line: &Line| {
        let listed = fields(line).filter(|word| is_column(word) || is_square(word));
        2 * listed.count() < fields(line).count() && grid.is_title(line)
    };
    let lines = all.clone().skip_while(is_title);
    let words = lines.clone().flat_map(fields);
    let Some(first_word) = words.clone().next() else {
        return Err(no_placement(first, first.text));
    };

    let is_list = words.clone().all(is_column) || words.clone().all(is_square);
    let is_row = |line: Line| grid.could_be_row(line) && !fields(line).all(is_column);
    if !is_list && lines.clone().any(is_row) {
        return read_grid(&text, first, problem);
    }
    let value = match is_column(first_word) {
        true => read_columns(lines, board)?,
        false => read_listed_squares(lines, board)?,
    };
    Ok(Reading { value, notes: grid::title_notes(all.take_while(is_title)) })
}

fn require_room(text: &str) -> Result<()> {
    let mut squares = 0;
    for word in grid::lines(text).flat_map(fields) {
        grid::require_narrow(word)?;
        squares += usize::from(word.len() > 1 || is_column(word));
    }
    let bytes = text.len() + 2 * size_of::<Square>() * squares;
    limits::require_memory("reading this placement", bytes as u64)
}

fn no_placement(line: Line, word: &str) -> Error {
    let forms = "write a grid, or only squares such as a1, or only a column's number for each row";
    line.error(word, format!("{} does not belong in a placement; {forms}", quoted(word)))
}

fn read_grid(text: &str, first: Line, problem: &Problem) -> Result<Reading<Placement>> {
    let Reading { value: drawn, mut notes } =
        grid::read(text, problem.piece(), &Legend::default())?;
    let (size, wanted) = (drawn.size(), problem.board().size());
    if size != wanted {
        let message = format!("this grid is {size}, but the board is {wanted}; give one placement");
        return Err(first.error_at_start(message));
    }
    // People also draw pieces as X or 1, and attacked squares as x. Only the first would mislead.
    let is_stray = |&(square, cell): &(Square, Cell)| {
        !cell.is_site() && problem.board().cell(square).is_site()
    };
    let stray = drawn.exceptions().find(is_stray);
    let mixes_open_symbols =
        grid::lines(text).any(|line| line.text.contains('.') && line.text.contains('1'));
    if drawn.count(Cell::Placed) == 0 && (stray.is_some() || mixes_open_symbols) {
        let symbol = problem.piece().symbol();
        let message = format!("this grid has marks but no piece; write {symbol} for each piece");
        return Err(first.error_at_start(message));
    }
    notes.extend(
        stray.map(|(square, cell)| format!("{square} is drawn as a {cell}, and is taken as empty")),
    );
    Ok(Reading { value: drawn.placed().collect(), notes })
}

/// The squares on one line.
pub(crate) fn read_squares(line: Line, board: &Board) -> Result<Vec<Square>> {
    let square = |word: &str| match parse_square(board, word) {
        Some(square) => Ok(square),
        None if !is_square(word) => Err(no_placement(line, word)),
        None => {
            let last = square_name(board, Square::new(0, board.columns().saturating_sub(1)));
            let (shown, size) = (quoted(word), board.size());
            Err(line.error(word, format!("square {shown} is off the {size} board (a1 to {last})")))
        }
    };
    fields(line).filter(|&word| word != NOTHING).map(square).collect()
}

fn read_listed_squares<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    board: &Board,
) -> Result<Placement> {
    let placement =
        lines.clone().map(|line| read_squares(line, board)).flatten_ok().try_collect()?;
    // `solve --all` writes a placement on each line, and those must not run together.
    match lines.clone().nth(1).filter(|_| lines.clone().any(|line| fields(line).count() > 1)) {
        Some(second) => Err(second.error_at_start(
            "this may be a second placement; put the squares of one on one line, or each on its own",
        )),
        None => Ok(placement),
    }
}

fn read_columns<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    board: &Board,
) -> Result<Placement> {
    if let Some(second) = lines.clone().nth(1)
        && lines.clone().all(|line| fields(line).count() == 2)
    {
        return Err(second.error_at_start(
            "these look like rows and columns; give only the columns, or squares such as a1",
        ));
    }
    let (rows, columns) = (board.rows(), board.columns());
    let words = lines.flat_map(|line| fields(line).map(move |word| (line, word)));
    let square = |(row, (line, word)): (u32, (Line, &str))| match text::number(word) {
        None => Err(no_placement(line, word)),
        _ if row >= rows => {
            Err(line.error(word, format!("one column too many: the board has {rows} rows")))
        }
        Some(column @ 1..) if column <= columns.into() => Ok(Square::new(row, column as u32 - 1)),
        Some(_) => {
            let range = format!("numbers alone are columns, from 1 to {columns}");
            Err(line.error(word, format!("column {} is off the board; {range}", quoted(word))))
        }
    };
    (0..).zip(words).map(square).collect()
}
