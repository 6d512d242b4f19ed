//! Boards as grids of symbols, as people really save them.
//!
//! Whatever cannot change the board is ignored. Whatever could is an error: a silent misread would
//! give a wrong count.

use std::borrow::Cow;

use itertools::Itertools;

use super::{
    Legend, Reading,
    blanks::{self, FIELD_SEPARATORS, empty_first_fields},
    cells::{fields, is_separator},
    text::{self, Line},
};
use crate::{
    board::{Board, Cell, Piece},
    error::{Error, Result, quoted},
    limits,
};

/// The lines that hold more than separators.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    text::lines(text).filter(|&line| symbols(line).next().is_some())
}

/// Refuses an endless row at once, since reading one takes several passes.
pub(super) fn require_narrow(row: &str) -> Result<()> {
    let most = limits::SIDE.most as usize;
    let is_wide =
        row.len() > most && row.chars().filter(|&it| !is_separator(it)).nth(most).is_some();
    if is_wide { Err(limits::SIDE.passed_by("the board")) } else { Ok(()) }
}

fn symbols(line: Line<'_>) -> impl Iterator<Item = char> {
    line.text.chars().filter(|&symbol| !is_separator(symbol))
}

fn width(line: Line) -> usize {
    symbols(line).count()
}

/// The rows and columns that a line gives, if it has the form of a size: `5`, `4 6` or `4x6`.
pub(super) fn as_size(line: Line) -> Option<(usize, usize)> {
    let number = |word: &str| {
        // A row such as 01 is no way to write a number.
        let number = text::number(word).filter(|_| word == "0" || !word.starts_with('0'))?;
        Some(usize::try_from(number).unwrap_or(usize::MAX))
    };
    match fields(line).take(4).collect_vec()[..] {
        [rows, columns] | [rows, "x" | "X" | "×", columns] => number(rows).zip(number(columns)),
        [size] => {
            let (rows, columns) = size.split_once(['x', 'X', '×']).unwrap_or((size, size));
            number(rows).zip(number(columns))
        }
        _ => None,
    }
}

pub(super) struct Reader<'a> {
    pub piece: &'a Piece,
    pub legend: &'a Legend,
    /// How a message shows a piece.
    pub shown: String,
}

pub(super) fn read(text: &str, reader: &Reader) -> Result<Reading<Board>> {
    let text = &reader.without_ellipses(text);
    let all = lines(text);
    all.clone().try_for_each(|line| require_narrow(line.text))?;
    let titles = all.clone().take_while(|&line| reader.is_title(line));
    let mut rows = all.clone().skip(titles.clone().count());
    let Some(first) = rows.clone().next() else {
        return Err(match all.clone().next() {
            Some(line) => reader.first_unknown_symbol(line),
            None => {
                Error::input("the board is empty; write a row of symbols such as ..*. on each line")
            }
        });
    };
    let size =
        as_size(first).filter(|&size| reader.is_size_line(first, size, rows.clone().skip(1)));
    let is_alone = rows.clone().nth(1).is_none();
    if size.is_some() && is_alone && width(first) > 1 && reader.could_be_row(first) {
        return Err(first.error_at_start(
            "this could be a size or a row; put a size line above a row, or write 0 for no squares",
        ));
    } else if size.is_some() {
        rows.next();
    } else if let Some(last) = titles.clone().last().filter(|&last| reader.looks_like(last, first))
    {
        return Err(reader.first_unknown_symbol(last));
    }
    let (board, mut notes) = (reader.board(first, size, rows.clone())?, title_notes(titles));
    if size.is_none() && is_alone && as_size(first).is_some() {
        let (shown, size) = (quoted(first.text.trim()), board.size());
        notes.push(format!(
            "{}{shown} is read as the one row of a {size} board; for a size, put - in place of --board FILE",
            super::WARNING
        ));
    }
    if size.is_none() {
        let last = rows.last().unwrap_or(first);
        notes.extend(blanks::check(text, first.number..=last.number, &board)?);
    }
    Ok(Reading { value: board, notes })
}

/// Says which lines were skipped.
pub(super) fn title_notes<'a>(mut titles: impl Iterator<Item = Line<'a>>) -> Vec<String> {
    const NOTED: usize = 3;
    let note = |line: Line| {
        format!("skipped line {}, {}, as a title", line.number, quoted(line.text.trim()))
    };
    let mut notes = titles.by_ref().take(NOTED).map(note).collect_vec();
    if let more @ 1.. = titles.count() {
        notes.push(format!("skipped {more} more lines of the title"));
    }
    notes
}

impl<'a> Reader<'a> {
    pub fn new(piece: &'a Piece, legend: &'a Legend) -> Self {
        Self { piece, legend, shown: piece.symbol().into() }
    }

    #[inline]
    fn cell(&self, symbol: char) -> Option<Cell> {
        self.legend.cell(symbol, self.piece)
    }

    /// Word processors turn three dots into one character.
    pub fn without_ellipses<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let is_corrected = text.contains('…') && self.cell('…').is_none();
        if is_corrected { text.replace('…', "...").into() } else { text.into() }
    }

    fn known_symbols(&self, line: Line) -> usize {
        symbols(line).filter(|&symbol| self.cell(symbol).is_some()).count()
    }

    pub fn could_be_row(&self, line: Line) -> bool {
        self.known_symbols(line) == width(line)
    }

    pub fn is_title(&self, line: Line) -> bool {
        as_size(line).is_none() && 2 * self.known_symbols(line) < width(line)
    }

    /// Whether a line with few known symbols is, all the same, shaped like a row of the grid.
    fn looks_like(&self, line: Line, row: Line) -> bool {
        let unknown = symbols(line).filter(|&symbol| self.cell(symbol).is_none());
        let has_marks = symbols(line).any(|it| !it.is_alphanumeric() && self.cell(it).is_some());
        width(line) == width(row)
            && fields(line).count() == fields(row).count()
            && (has_marks || fields(line).count() == width(line) || unknown.unique().count() <= 2)
    }

    /// `11` could be a size or a row. It is a size if it fits the grid below, or cannot be a row.
    fn is_size_line<'t>(
        &self,
        line: Line,
        size: (usize, usize),
        below: impl Iterator<Item = Line<'t>> + Clone,
    ) -> bool {
        let next_width = below.clone().next().map(width);
        let fits = below.count() == size.0 && next_width.is_none_or(|next| next == size.1);
        let can_be_row =
            self.could_be_row(line) && next_width.is_none_or(|next| next == width(line));
        fits || !can_be_row
    }

    pub fn board<'t>(
        &self,
        first: Line,
        size: Option<(usize, usize)>,
        rows: impl Iterator<Item = Line<'t>> + Clone,
    ) -> Result<Board> {
        let (height, columns) =
            size.map_or((None, width(first)), |(rows, columns)| (Some(rows), columns));
        let sides = [height.unwrap_or_else(|| rows.clone().count()), columns].map(|it| it as u64);
        limits::SIDE.check("the board", sides[0].max(sides[1]))?;
        limits::AREA.check("the board", sides[0] * sides[1])?;
        let source = if size.is_some() { "the size line says" } else { "the first row has" };
        let (mut cells, mut count, mut indent) = (Vec::new(), 0, None);
        for line in rows {
            if height == Some(count) {
                return Err(line.error_at_start(format!(
                    "the grid ended after the {count} rows that the size line gives; correct the \
                     size, or remove what follows"
                )));
            }
            let before = cells.len();
            self.read_row(line, &mut cells)?;
            if cells.len() - before != columns {
                let found = cells.len() - before;
                return Err(line.error_at_start(format!(
                    "this row has {found} cells, but {source} {columns}; make them agree"
                )));
            }
            if *indent.get_or_insert(empty_first_fields(line)) != empty_first_fields(line) {
                return Err(line.error(
                    line.text,
                    "the rows start in different fields; fill in the empty cells",
                ));
            }
            count += 1;
        }
        match height {
            Some(height) if height != count && columns > 0 => Err(first.error_at_start(format!(
                "the size line says {height} rows, but {count} follow; add the rest or correct \
                 the size"
            ))),
            _ => Board::from_cells(height.unwrap_or(count) as u32, columns as u32, cells),
        }
    }

    fn read_row(&self, line: Line, cells: &mut Vec<Cell>) -> Result<()> {
        // Where the last symbol ended, and whether the symbols so far stood apart.
        let (mut end, mut are_apart) = (None, None);
        for (at, symbol) in line.text.char_indices().filter(|&(_, symbol)| !is_separator(symbol)) {
            let here = || &line.text[at..];
            cells.push(self.cell(symbol).ok_or_else(|| self.first_unknown_symbol(line))?);
            let Some(end) = end.replace(at + symbol.len_utf8()) else { continue };
            if *are_apart.get_or_insert(end < at) != (end < at) {
                return Err(line.error(
                    here(),
                    "separate all the cells of a row or none; a cell is one symbol",
                ));
            }
            let is_doubled = |&separator: &char| line.text[end..at].matches(separator).count() > 1;
            if at - end > 1 && FIELD_SEPARATORS.iter().any(is_doubled) {
                return Err(line.error(
                    here(),
                    "the cell before this one is empty; write . for an open square",
                ));
            }
        }
        Ok(())
    }

    fn first_unknown_symbol(&self, line: Line) -> Error {
        let is_unknown =
            |&(_, symbol): &(usize, char)| !is_separator(symbol) && self.cell(symbol).is_none();
        let (at, symbol) = line.text.char_indices().find(is_unknown).expect("the line has one");
        let shown = quoted(&symbol.to_string());
        line.error(
            &line.text[at..],
            format!(
                "unknown symbol {shown}; write . for an open square, * for a hole, # for a wall \
                 and {} for a piece, or say what it means, as in --legend '{}=hole'",
                self.shown,
                shown.trim_matches('`')
            ),
        )
    }
}
