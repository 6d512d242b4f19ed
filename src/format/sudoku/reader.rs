//! One reading of a text of Sudokus.
//!
//! The number of cells on a Sudoku's first line tells its side and its layout. Only 16 is in doubt, as a row of side 16 or
//! a whole Sudoku of side 4.

use itertools::Itertools;

use super::{
    line::{MOST_CELLS, Syntax, is_plain},
    values::plain_sudoku,
};
use crate::{
    base::{
        error::{Error, Result},
        limits,
        message::{Setting, message},
        text::{self, Line},
    },
    format::{
        Reading,
        cells::{self, delimiter, fields, is_spaced},
        grid::SizeLine,
        title::{self, RowForm},
    },
    problem::sudoku::{Boxes, Sudoku, Symbols},
};

/// What a text is expected to hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    One,
    Several,
    /// One, in the symbols of its puzzle.
    Solution(Symbols),
}

/// One way in which a text lays out its Sudokus.
struct Layout<'a> {
    /// The first line that is laid out in this way, or its puzzle's field.
    line: &'a str,
    /// The number of cells on that line.
    width: usize,
    side: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub syntax: Syntax<'a>,
    pub wanted: Wanted,
    /// The sides that a message names.
    pub all_sides: &'a [usize],
    /// Whether the rules in a grid show the shape of its boxes.
    pub shows_boxes: bool,
}

impl<'a> Reader<'a> {
    pub fn read(self) -> Result<Reading<Vec<Sudoku>>> {
        let Self { text, syntax, wanted, .. } = self;
        let mut lines = self.lines_with_cells();
        let mut all = Vec::new();
        let mut titles = Vec::new();
        let mut size_line = None;
        let mut layouts: Vec<Layout> = Vec::new();
        let mut has_records = false;
        while let Some(line) = lines.next() {
            // In one Sudoku, a field of 16 cells is likelier to be a row.
            let field = syntax
                .puzzle_in(line)?
                .filter(|field| wanted == Wanted::Several || field.len() > 16);
            if field.is_none() && self.is_prose(line) {
                titles.push(line.text);
                continue;
            }
            if wanted != Wanted::Several && !all.is_empty() {
                return Err(line.error_at_start(message![
                    "the Sudoku has ended; for a file of several, give ",
                    Setting::Cases
                ]));
            }
            if size_line.is_none()
                && all.is_empty()
                && self.is_size_line(line, lines.clone().next())
            {
                size_line = SizeLine::of(line.text);
                continue;
            }

            has_records |= field.is_some();
            let start = field.unwrap_or(line.text);
            let width = syntax.width(start);
            self.require_complete(line, width)?;
            let is_whole = !syntax.sides.contains(&width)
                || (syntax.sides.iter().any(|side| side * side == width)
                    && (wanted == Wanted::Several
                        || lines.clone().all(|line| self.is_prose(line))));
            let side = if is_whole { width.isqrt() } else { width };
            all.push(if is_whole {
                self.on_one_line(line, start, side)?
            } else {
                let rows = [line].into_iter().chain(lines.by_ref().take(side - 1)).collect_vec();
                self.in_rows(&rows, side, size_line.is_some())?
            });

            limits::SIZES.check("the file of Sudokus", all.len() as u64)?;
            if layouts.iter().all(|layout| layout.width != width) {
                layouts.push(Layout { line: start, width, side });
            }
        }

        let Some(side) = all.first().map(|sudoku| sudoku.side() as usize) else {
            let why = "there is no Sudoku; write its cells, with . or 0 for each blank";
            return Err(match titles.last() {
                Some(line) => text::error_at(text, line, why),
                None => Error::input(why),
            });
        };
        // Above several Sudokus, a number is their number.
        let is_right = |size: &SizeLine| {
            size.sides() == (all.len(), all.len())
                || (size.sides() == (side, side) && all.len() == 1)
        };
        if let Some(size) = size_line.filter(|size| !is_right(size)) {
            let why = format!(
                "this is not the number of Sudokus, {}, or the side of just one, {side}",
                all.len()
            );
            return Err(text::error_at(text, size.line, why));
        }

        let could_be_data = |title: &str| {
            let is_above_size = size_line.is_some_and(|size| title.as_ptr() < size.line.as_ptr());
            !is_above_size && layouts.iter().any(|layout| self.could_be_line(title, layout))
        };
        let fix = |_: &str| "remove it, or write only cells on it".into();
        let notes = title::skip(text, titles, could_be_data, "a part of a Sudoku", fix)?;
        let records =
            has_records.then(|| "took only the puzzle from the fields of each line".to_owned());
        Ok(Reading::of(all).skipping(notes).noting(records))
    }

    /// How many of the first lines have as many cells as they should. If every reading fails, the one with the most was meant.
    pub fn likelihood(self) -> usize {
        let is_complete = |&line: &Line| {
            !matches!(self.syntax.puzzle_in(line), Ok(None))
                || self.syntax.is_complete(self.syntax.width(line.text))
        };
        text::lines(self.text).take(100).filter(is_complete).count()
    }

    /// Whether a line is words, and not a row or a whole Sudoku with a mistake in it or with another symbol for blanks.
    fn is_prose(self, line: Line) -> bool {
        if is_plain(line.text) {
            return false;
        }
        let letters = line.text.chars().filter(|symbol| symbol.is_alphabetic()).take(2).count();
        if letters < 2 && !line.text.trim_start().starts_with('#') {
            return false;
        }

        let syntax = self.syntax;
        let cells = syntax.cells(line.text);
        let is_nearly_data = |&side: &usize| {
            let mut non_cells = cells.iter().filter(|cell| !syntax.is_cell(cell, side));
            let is_typo = non_cells.clone().count() <= cells.len().div_ceil(12);
            [side, side * side].contains(&cells.len()) && (is_typo || non_cells.all_equal())
        };
        let numeric = cells.iter().filter(|cell| syntax.is_cell(cell, 9)).count();
        !syntax.sides.iter().any(is_nearly_data) && (cells.len() < 60 || 2 * numeric < cells.len())
    }

    /// The lines that have cells. A spreadsheet's row of empty cells is a row of blanks, unless the blanks have a symbol:
    /// then it is padding.
    fn lines_with_cells(self) -> impl Iterator<Item = Line<'a>> + Clone {
        let Self { text, syntax, .. } = self;
        let is_empty_row =
            move |line: &str| fields(line).next().is_none() && syntax.width(line) > 0;
        let rows = cells::lines(text).filter(|&line| !self.is_prose(line));
        let mut all = rows.clone().flat_map(|line| syntax.cells(line.text));
        let has_empty_rows = text.lines().any(is_empty_row);
        let is_padded = has_empty_rows
            && all.clone().any(|cell| cell == "0" || !cell.is_empty() && syntax.is_blank(cell))
            && !all.contains(&"");
        let has_tabs = has_empty_rows && rows.into_iter().any(|row| row.text.contains('\t'));
        let is_row_of_blanks =
            move |line: &str| !is_padded && (has_tabs || line.contains([',', ';']));

        let has_cells = move |line: &str| {
            line.contains(|symbol: char| symbol.is_ascii_alphanumeric()) || syntax.width(line) > 0
        };
        let lines = (1..).zip(text.lines()).map(|(number, text)| Line { number, text });
        lines.filter(move |line| {
            has_cells(line.text) && (!is_empty_row(line.text) || is_row_of_blanks(line.text))
        })
    }

    /// Whether a title could be a line of a Sudoku in this layout.
    fn could_be_line(self, title: &str, &Layout { line, width, side }: &Layout) -> bool {
        // SadMan's files start so.
        if title.trim() == "[Puzzle]" {
            return false;
        }
        let is_spaced_out = fields(line).count() >= width || delimiter(line).is_some();
        let is_cell = &|word: &str| self.syntax.is_cell(word, side);
        let form = RowForm { line, width, is_spaced: is_spaced_out, is_cell };
        // A grid has no room for another row, so `Puzzle 100` may stand above nine rows of nine.
        if width == side && is_spaced(title) && !is_spaced_out {
            return form.has_row_in(title);
        }
        let has_damaged_field =
            width > side && self.syntax.field_like_a_grid(title, side).next().is_some();
        // A header such as `quizzes,solutions` has as many letters as a small Sudoku has cells.
        let is_header = delimiter(title).is_some()
            && !is_spaced_out
            && width > side
            && !title.contains(|symbol: char| symbol.is_ascii_digit() || symbol == '.');
        has_damaged_field || !is_header && form.could_be_row(title)
    }

    /// Whether a line gives the side, or the number of Sudokus. `1000` could be a row too, but not above longer lines.
    fn is_size_line(self, line: Line, next: Option<Line>) -> bool {
        let Some(size) = SizeLine::of(line.text) else { return false };
        let width = self.syntax.width(line.text);
        let next_width = next.map_or(0, |next| self.syntax.width(next.text));
        // As a row, `10x10` would have a value twice.
        let is_product = line.text.contains(['x', '×']) && size.rows == size.columns;
        is_product
            || (width < 4 && !self.syntax.is_complete(width))
            || (width < 8 && next_width >= 16)
    }

    fn require_complete(self, line: Line, width: usize) -> Result<()> {
        if self.syntax.is_complete(width) {
            return Ok(());
        }
        let found =
            if width > MOST_CELLS { format!("over {MOST_CELLS}") } else { width.to_string() };
        if self.all_sides.iter().any(|&side| [side, side * side].contains(&width)) {
            return Err(line.error_at_start(format!(
                "this line has {found} cells, unlike the others; make them agree"
            )));
        }
        let sides = match self.all_sides.split_last() {
            Some((last, others @ [_, ..])) => format!("{} or {last}", others.iter().format(", ")),
            _ => self.all_sides.iter().join(""),
        };
        Err(line.error_at_start(format!(
            "a row of this Sudoku has {sides} cells, and all its rows on one line the square of that, but \
             this line has {found}; write . or 0 for each blank"
        )))
    }

    fn symbols(self) -> Option<Symbols> {
        match self.wanted {
            Wanted::Solution(symbols) => Some(symbols),
            Wanted::One | Wanted::Several => None,
        }
    }

    /// The `whole` Sudoku is a part of the line.
    fn on_one_line(self, line: Line, whole: &str, side: usize) -> Result<Sudoku> {
        if let Some(sudoku) = plain_sudoku(whole, side).filter(|_| !self.syntax.has_dash_blanks) {
            return Ok(sudoku);
        }
        let cells = self.syntax.cells(whole).into_iter().map(|cell| (line, cell)).collect_vec();
        self.syntax.require_plain_dashes(line, whole, cells.len())?;
        self.syntax.require_even_groups(line, whole)?;
        self.syntax.sudoku(&cells, side, self.symbols())
    }

    /// The Sudoku that has a line for each row. If it `has_size`, a line has said so.
    pub fn in_rows(self, rows: &[Line], side: usize, has_size: bool) -> Result<Sudoku> {
        let mut all = Vec::with_capacity(side * side);
        for &line in rows {
            let cells = self.syntax.cells(line.text);
            self.syntax.require_plain_dashes(line, line.text, cells.len())?;
            if cells.len() != side {
                let why = format!(
                    "this row has {} cells, but the first has {side}; make them agree",
                    cells.len()
                );
                return Err(line.error_at_start(why));
            }
            all.extend(cells.into_iter().map(|cell| (line, cell)));
        }
        if rows.len() != side {
            let why = message![
                format!("this starts a Sudoku of {side} rows, but there are {}; ", rows.len()),
                "add the rest, or for one on each line give ",
                Setting::Cases
            ];
            return Err(rows[0].error_at_start(why));
        }

        let sudoku = self.syntax.sudoku(&all, side, self.symbols())?;
        if self.shows_boxes && side.isqrt().pow(2) != side {
            let Some(height) = self.syntax.rows_of_a_box(self.text, rows)? else {
                return Ok(sudoku);
            };
            return sudoku.with_boxes(side as u32, Boxes::with_rows(height as u32, side as u32));
        }
        if !has_size {
            self.require_one_sudoku(rows, &sudoku)?;
        }
        Ok(sudoku)
    }

    /// Refuses `rows` that could be parts of several Sudokus.
    fn require_one_sudoku(self, rows: &[Line], sudoku: &Sudoku) -> Result<()> {
        let text = self.text;
        let follows_blank_line = |line: &Line| {
            let above = text[..text::offset_of(text, line.text)].lines().next_back();
            above.is_some_and(|above| above.chars().all(text::is_space))
        };
        // A blank line may stand between bands of boxes, or between all rows.
        let band = rows.len().isqrt();
        let breaks = (1..rows.len())
            .filter(|&row| {
                rows[row].number > rows[row - 1].number + 1 && follows_blank_line(&rows[row])
            })
            .collect_vec();
        let are_bands = band * band == rows.len();
        if let Some(&row) = breaks
            .iter()
            .find(|&&row| are_bands && row % band != 0 && breaks.len() + 1 < rows.len())
        {
            let why = "after the blank line, this could be another Sudoku or more rows of the same; add the rows that \
                       are missing, or remove the blank line";
            return Err(rows[row].error_at_start(why));
        }

        let mut cells = rows.iter().flat_map(|row| self.syntax.cells(row.text));
        if rows.len() == 16
            && cells.all(|cell| self.syntax.is_cell(cell, 4))
            && sudoku.clash().is_some()
        {
            let why = message![
                "this could be one Sudoku of side 16 or 16 of side 4; put the size line 16 above it, or give ",
                Setting::Cases
            ];
            return Err(rows[0].error_at_start(why));
        }
        Ok(())
    }
}
