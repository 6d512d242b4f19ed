//! Finds the grid in a text. Boards, regions, matrices and drawn solutions are all found in this way.
//!
//! From the top, a text may have titles, a size line, and then rows, which may have coordinates round them. Or it
//! has titles and then nested lists. Whatever cannot change the grid is passed over. Whatever could is an error,
//! since a silent misread would give a wrong answer.

mod coordinates;
pub(super) mod lists;
mod shape;
mod size;

use self::coordinates::Coordinates;
pub(super) use self::{coordinates::ascends, size::SizeLine};
use super::{
    Reading,
    cells::{self, fields, symbols},
    title::{self, RowForm},
};
use crate::base::{
    error::{Error, Result},
    limits,
    message::{Message, message},
    text,
};

/// What the cells of one sort of grid look like.
pub(super) trait Notation {
    fn is_cell(&self, word: &str) -> bool;

    /// Why a word is no cell, and how to mend that.
    fn unknown(&self, word: &str) -> Message;

    /// Whether any word could be a cell, even one that `is_cell` does not know, as a new region's label could.
    fn takes_any_word(&self) -> bool {
        false
    }

    /// Whether a row that has no separator is one cell, and not a cell for each symbol.
    fn is_one_cell(&self, _row: &str) -> bool {
        false
    }

    /// Whether a grid of this sort can have this size.
    fn allows(&self, _size: SizeLine) -> bool {
        true
    }

    /// What to do about a text that holds several grids.
    fn for_several(&self) -> Message {
        "give one grid".into()
    }
}

/// The parts of a text that holds a grid.
pub(super) struct Grid<'a> {
    text: &'a str,
    notation: &'a dyn Notation,
    /// The lines above the size line, or above the rows.
    pub titles: Vec<&'a str>,
    pub size_line: Option<SizeLine<'a>>,
    /// The line that names the columns.
    pub column_labels: Option<&'a str>,
    /// Each is a slice of the text, without its coordinates or brackets.
    pub rows: Vec<&'a str>,
    has_coordinates: bool,
    /// Whether the rows are lists in a list.
    pub is_nested: bool,
}

/// Refuses a row that is wider than any board, before the several passes that reading it would take.
pub(super) fn require_narrow(row: &str) -> Result<()> {
    let most = limits::SIDE.most as usize;
    let is_wide = row.len() > most && symbols(row).nth(most).is_some();
    if is_wide { Err(limits::SIDE.passed_by("the board")) } else { Ok(()) }
}

/// Whether the text starts with nested lists.
pub(super) fn is_nested(text: &str) -> bool {
    lists::opened(text).is_some()
}

/// Whether all of a line is cells, apart from a label before them.
pub(super) fn is_data(line: &str, notation: &dyn Notation) -> bool {
    let is_label = |word: &str| text::number(word).is_some() && cells::is_spaced(line);
    let skipped = usize::from(fields(line).next().is_some_and(is_label));
    fields(line)
        .skip(skipped)
        .all(|word| notation.is_cell(word) || symbols(word).all(|symbol| notation.is_cell(symbol)))
}

/// Whether a line has too many cells to be a title, even if it is no proper row.
fn is_mostly_data(line: &str, notation: &dyn Notation) -> bool {
    let known = symbols(line).filter(|symbol| notation.is_cell(symbol)).count();
    let unknown = symbols(line).count() - known;
    let known_words = fields(line).filter(|word| word.len() > 1 && notation.is_cell(word)).count();
    // Half is enough for one word, but `# 8x8` is a title.
    let has_known_symbols = known > unknown || (known == unknown && !cells::is_spaced(line));
    has_known_symbols || 2 * known_words > fields(line).count() || coordinates::is_run(line)
}

impl<'a> Grid<'a> {
    /// Finds the parts of a text. Nothing is sure until they have been [checked](Self::check).
    pub fn find(text: &'a str, notation: &'a dyn Notation) -> Result<Self> {
        let all = cells::lines(text).map(|line| line.text);
        let count = all.clone().take(limits::ENTRIES.most as usize + 1).count() as u64;
        limits::ENTRIES.check("the grid", count)?;
        limits::require_memory("reading this grid", count * size_of::<&str>() as u64)?;

        let no_rows = Self::below(None, Vec::new(), text, notation);
        let mut lines = Vec::with_capacity(count as usize);
        for line in all {
            let from_here = &text[text::offset_of(text, line)..];
            if let Some(inside) = lists::opened(from_here).filter(|_| !notation.is_cell("[")) {
                let rows = lists::rows(text, inside)?;
                return Ok(Self { titles: lines, rows, is_nested: true, ..no_rows });
            }
            require_narrow(line)?;
            lines.push(line);
        }
        Ok(no_rows.with_lines(lines))
    }

    /// Divides the lines of a text among the titles, the size line and the rows.
    fn with_lines(self, mut lines: Vec<&'a str>) -> Self {
        let is_words = |line: &&&str| SizeLine::of(line).is_none() && !is_data(line, self.notation);
        let mut title_count = lines.iter().take_while(is_words).count();
        let size_line = self.size_line_of(&lines[title_count..]);
        if size_line.is_none() {
            let is_title = |line: &&&str| !is_mostly_data(line, self.notation);
            title_count = lines[..title_count].iter().take_while(is_title).count();
        }

        let titles = lines.drain(..title_count).collect();
        if size_line.is_some() {
            lines.remove(0);
        }
        Self { titles, ..Self::below(size_line, lines, self.text, self.notation) }
    }

    /// The grid whose `rows`, still with any coordinates, stand below `size_line`.
    pub fn below(
        size_line: Option<SizeLine<'a>>,
        mut rows: Vec<&'a str>,
        text: &'a str,
        notation: &'a dyn Notation,
    ) -> Self {
        let coordinates = Coordinates::of(&rows, notation);
        let column_labels = coordinates.filter(|found| found.above).map(|_| rows[0]);
        if let Some(coordinates) = coordinates {
            coordinates.remove_from(&mut rows);
        }
        let has_coordinates = coordinates.is_some();
        Self {
            text,
            notation,
            titles: Vec::new(),
            size_line,
            column_labels,
            rows,
            has_coordinates,
            is_nested: false,
        }
    }

    /// The first line, if it gives the size. `11` could also be a row, and is then the size only if it fits the grid
    /// below.
    fn size_line_of(&self, lines: &[&'a str]) -> Option<SizeLine<'a>> {
        let (&first, below) = lines.split_first()?;
        let size = SizeLine::of(first)?;
        // The line may also name the columns, or be a row such as `3 101` with its label.
        let coordinates = Coordinates::of(lines, self.notation);
        if coordinates.is_some_and(|found| found.above || size.columns >= 100) {
            return None;
        }

        let next_width = below.first().map(|row| self.width_of(row));
        let fits = below.len() == size.rows
            && next_width.is_none_or(|width| width == size.columns)
            && self.notation.allows(size);
        let could_be_row = self.has_only_cells(first)
            && next_width.is_none_or(|width| width == self.width_of(first));
        (fits || !could_be_row).then_some(size)
    }

    fn is_spaced(&self, row: &str) -> bool {
        self.is_nested || cells::is_spaced(row) || self.notation.is_one_cell(row)
    }

    /// The text of each cell of a row.
    pub fn cells<'r>(&self, row: &'r str) -> impl Iterator<Item = &'r str> + Clone + use<'r> {
        cells::split(row, self.is_spaced(row))
    }

    pub fn width_of(&self, row: &str) -> usize {
        self.cells(row).count()
    }

    pub fn has_only_cells(&self, row: &str) -> bool {
        self.cells(row).all(|cell| self.notation.is_cell(cell))
    }

    /// The number of cells in the first row.
    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, |row| self.width_of(row))
    }

    /// An error at a slice of the text.
    pub fn error(&self, part: &str, message: impl Into<Message>) -> Error {
        text::error_at(self.text, part, message)
    }

    /// The error for a word that is no cell.
    pub fn unknown(&self, word: &str) -> Error {
        self.error(word, self.notation.unknown(word))
    }

    /// The line that has a row, with its coordinates.
    fn whole_line(&self, row: &str) -> &'a str {
        let offset = text::offset_of(self.text, row);
        let start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        self.text[start..].lines().next().unwrap_or_default()
    }

    /// Refuses a grid that does not have the size that its size line gives.
    pub fn require_stated_size(&self) -> Result<()> {
        let Some(size) = self.size_line else { return Ok(()) };
        if let Some(extra) = self.rows.get(size.rows) {
            let why = message![
                format!("the grid ended after the {} rows that the size line gives; ", size.rows),
                "correct the size, remove what follows, or ",
                self.notation.for_several()
            ];
            return Err(self.error(extra, why));
        }
        self.require_width(size.columns, "the size line says")?;

        if self.rows.len() < size.rows {
            let why = format!(
                "the size line says {} rows, but {} follow; add the rest or correct the size",
                size.rows,
                self.rows.len()
            );
            return Err(self.error(size.line, why));
        }
        Ok(())
    }

    /// Refuses a row that does not have `width` cells. `source` tells the user where that width is from.
    fn require_width(&self, width: usize, source: &str) -> Result<()> {
        let Some(&row) = self.rows.iter().find(|row| self.width_of(row) != width) else {
            return Ok(());
        };

        if coordinates::is_run(self.rows[0]) && !self.has_only_cells(self.rows[0]) {
            let labels = self.width_of(self.rows[0]);
            let found = self.width_of(self.rows[self.rows.len() / 2]);
            let why = format!(
                "this could label {labels} columns, but the rows have {found} cells; fill them in, or remove it"
            );
            return Err(self.error(self.rows[0], why));
        }

        // A stray word explains more than the number of cells does.
        for row in [self.rows[0], row] {
            if let Some(word) = self.cells(row).find(|cell| !self.notation.is_cell(cell)) {
                return Err(self.unknown(word));
            }
        }

        let found = self.width_of(row);
        let why = format!("this row has {found} cells, but {source} {width}; make them agree");
        Err(self.error(row, why))
    }

    /// Refuses a grid that is ragged or that has a second reading, and says what was passed over. The cells
    /// themselves are left to the caller.
    pub fn check(&self) -> Result<Reading<()>> {
        let titles = self.skip_titles()?;
        self.require_no_empty_cell()?;
        if self.size_line.is_none() && !self.is_nested {
            self.require_one_block()?;
        }
        self.require_width(self.width(), "the first row has")?;
        if self.size_line.is_none() && !self.is_nested {
            self.require_one_shape()?;
        }

        let labels = self
            .has_coordinates
            .then(|| "took the labels round the grid for coordinates".to_owned());
        Ok(Reading::of(()).skipping(titles).noting(labels))
    }

    /// What the rows look like. `is_cell` is the notation's.
    fn row_form<'f>(&'f self, is_cell: &'f dyn Fn(&str) -> bool) -> RowForm<'f> {
        let row = self.rows.first().copied().unwrap_or_default();
        let line = if self.rows.is_empty() { "" } else { self.whole_line(row) };
        RowForm { line, width: self.width(), is_spaced: self.is_spaced(row), is_cell }
    }

    /// Whether a line has a row among its words.
    pub fn has_row_in(&self, line: &str) -> bool {
        self.row_form(&|word| self.notation.is_cell(word)).has_row_in(line)
    }

    /// Refuses a title that could be a row, and returns the notes on the titles that were skipped.
    fn skip_titles(&self) -> Result<Vec<String>> {
        let is_cell = |word: &str| self.notation.is_cell(word);
        let form = self.row_form(&is_cell);
        // A title may also be like a row with its coordinates.
        let is_labelled_alike = |line: &str| {
            let has_label = fields(line).take(1).any(|word| text::number(word).is_some());
            self.has_coordinates && has_label && fields(line).count() == fields(form.line).count()
        };
        let could_be_data = |line: &str| match self.size_line {
            _ if self.is_nested => is_data(line, self.notation) || line.contains(']'),
            None if self.column_labels.is_some() && !self.notation.takes_any_word() => {
                form.has_row_in(line)
            }
            None => form.could_be_row(line) || is_labelled_alike(line),
            // With a row above it, the size line could be a row too.
            Some(size) => {
                self.has_only_cells(size.line)
                    && self.width_of(size.line) == form.width
                    && form.has_as_many_cells(line)
            }
        };

        let fix = |line: &str| {
            let mut cells = cells::split(line, form.is_spaced);
            let unknown = cells.find(|cell| !self.notation.is_cell(cell));
            let as_row = unknown.map(|word| message![". As a row: ", self.notation.unknown(word)]);
            message![
                "if it is a title, remove it or put a size line below it",
                as_row.unwrap_or_default()
            ]
        };
        title::skip(self.text, self.titles.iter().copied(), could_be_data, "a row", fix)
    }
}
