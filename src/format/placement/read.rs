//! Reads a placement, in whichever form it is.

use itertools::Itertools;

use super::{
    drawn, kinds,
    notation::{no_placement, read_square, require_one_placement, split_name},
    records,
};
use crate::{
    board::{Board, NOTHING, Placement, Problem, Square},
    error::{Error, Result, quoted},
    format::{
        Legend, Reading,
        cells::fields,
        grid,
        text::{self, Line},
    },
    limits,
};

fn is_column(word: &str) -> bool {
    text::number(word).is_some()
}

fn is_square(word: &str) -> bool {
    word == NOTHING || split_name(word).is_some()
}

/// Reads one placement: a grid, squares in chess notation, a column for each row, FEN, or anything
/// else that the command writes. With several kinds, a square is written as in `N:b4`. Columns count from 1, unless one is 0. The notes tell of that, and
/// of any other mark that was taken for the piece. The placement is not judged: see
/// [`Problem::check`].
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
    read_placement_with(bytes.as_ref(), problem, &Legend::default())
}

/// The same, with a legend for a grid. That may be meant for a board file alone, so it gives way to
/// the usual symbols in a text that has the piece's own letter.
pub(crate) fn read_placement_with(
    bytes: &[u8],
    problem: &Problem,
    legend: &Legend,
) -> Result<Reading<Placement>> {
    let text = text::decode(bytes)?;
    if problem.symbols().len() > 1 {
        require_room(&text)?;
        let drawn_or_listed =
            || kinds::read(&text, problem, &legend.for_placement_on(problem.board()));
        return read_record(&text, problem)
            .unwrap_or_else(|| or_fen(drawn_or_listed(), &text, problem));
    }
    let Some(first) = grid::lines(&text).next().filter(|_| *legend != Legend::default()) else {
        return read_any_form(&text, problem);
    };
    let with_legend = || drawn::read(&text, first, problem, legend);
    match text.contains(problem.piece().symbol()) {
        true => read_any_form(&text, problem).or_else(|_| with_legend()),
        false => with_legend().or_else(|error| read_any_form(&text, problem).map_err(|_| error)),
    }
}

fn plain(value: Placement) -> Reading<Placement> {
    Reading { value, notes: Vec::new() }
}

/// A text that is plainly SVG, JSON or LaTeX.
fn read_record(text: &str, problem: &Problem) -> Option<Result<Reading<Placement>>> {
    let in_svg = records::squares_in_svg(text).map(|listed| {
        let (line, squares) = listed?;
        kinds::read_pieces_on(Line { text: squares, ..line }, problem).map(Placement::with_kinds)
    });
    let placement = in_svg.or_else(|| records::read_json(text, problem.board()));
    Some(placement.or_else(|| records::read_latex(text, problem))?.map(plain))
}

/// FEN comes last, since on one row `Q3` may also be a square, and `4` a column.
fn or_fen(
    usual: Result<Reading<Placement>>,
    text: &str,
    problem: &Problem,
) -> Result<Reading<Placement>> {
    usual.or_else(|error| records::read_fen(text, problem).unwrap_or(Err(error)).map(plain))
}

fn read_any_form(text: &str, problem: &Problem) -> Result<Reading<Placement>> {
    if let Some(record) = read_record(text, problem) {
        return record;
    }
    if text.trim_start_matches(text::is_space).starts_with(['[', '(', '{']) {
        // A title may start with a bracket too.
        return read_plain(text, problem)
            .or_else(|_| read_plain(&unbracketed(text, problem.board()), problem));
    }
    or_fen(read_plain(text, problem), text, problem)
}

/// A program's list as plain text. Its inner lists, or its strings of a row's length, are rows.
fn unbracketed(text: &str, board: &Board) -> String {
    let is_row = |it: &str| it.len() == board.columns() as usize && !is_square(it);
    let has_rows = text.split(['"', '\'']).nth(1).is_some_and(is_row);
    let ends_row = |symbol| "])}".contains(symbol) || has_rows && symbol == ',';
    let plain = |symbol| match symbol {
        _ if ends_row(symbol) => '\n',
        '[' | '(' | '{' | ',' | '\'' | '\t' => ' ',
        other => other,
    };
    text.chars().map(plain).collect()
}

/// A grid, or a list of squares or columns.
fn read_plain(text: &str, problem: &Problem) -> Result<Reading<Placement>> {
    let first = grid::lines(text).next();
    let usual = read_usual(text, problem);
    match first
        .filter(|_| usual.is_err())
        .and_then(|it| drawn::read_with_other_mark(text, it, problem))
    {
        Some(reading) => Ok(reading),
        None => usual,
    }
}

fn read_usual(text: &str, problem: &Problem) -> Result<Reading<Placement>> {
    let (all, board) = (grid::lines(text), problem.board());
    let Some(first) = all.clone().next() else {
        let empty = || Error::input("the placement is empty; write - for one with no pieces");
        let nothing = Reading { value: Placement::default(), notes: Vec::new() };
        return (board.area() == 0).then_some(nothing).ok_or_else(empty);
    };
    if first.words().eq(["no", "solution"]) {
        return Err(first.error_at_start("this says that there is no placement to check"));
    }
    require_room(text)?;
    let legend = Legend::default().for_placement_on(board);
    let grid = grid::Reader::new(problem.piece(), &legend);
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
        return drawn::read(text, first, problem, &Legend::default());
    }
    let mut notes = grid::title_notes(all.take_while(is_title));
    if !is_column(first_word) {
        return Ok(Reading { value: read_listed_squares(lines, board)?, notes });
    }
    let is_from_zero = words.clone().any(|word| word == "0");
    notes.extend(is_from_zero.then(|| "one column is 0, so all are taken to count from 0".into()));
    Ok(Reading { value: read_columns(lines, u64::from(!is_from_zero), board)?, notes })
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

fn read_listed_squares<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    board: &Board,
) -> Result<Placement> {
    let words = lines.clone().flat_map(|line| fields(line).map(move |word| (line, word)));
    let squares =
        words.filter(|it| it.1 != NOTHING).map(|(line, word)| read_square(line, word, board));
    let placement = squares.try_collect()?;
    require_one_placement(lines).map(|()| placement)
}

fn read_columns<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    first: u64,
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
        Some(column) if (first..first + u64::from(columns)).contains(&column) => {
            Ok(Square::new(row, (column - first) as u32))
        }
        Some(_) => {
            let last = (first + u64::from(columns)).saturating_sub(1);
            let range = format!("numbers alone are columns, here from {first} to {last}");
            Err(line.error(word, format!("column {} is off the board; {range}", quoted(word))))
        }
    };
    (0..).zip(words).map(square).collect()
}
