//! Reads a board from a grid of symbols.
//!
//! `grid` finds the rows and cells in the text, and the [`Legend`] says what each symbol means. A drawing whose
//! author may well have meant something else by a symbol is refused, with the legend that would settle it.

use std::borrow::Cow;

use itertools::Itertools;

use super::{
    Legend, Reading,
    cells::{self, symbols},
    csplib,
    grid::{Grid, Notation, SizeLine},
};
use crate::{
    base::{
        error::{Error, Result, quoted},
        limits,
        message::{Message, Setting, message},
        text,
    },
    problem::board::{Board, Cell, Piece},
};

/// What a board is read for, which decides what else its symbols could mean.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// Placing pieces. If there are several kinds, `kinds` has the symbol of each.
    Pieces {
        kinds: &'a [char],
        is_peaceable: bool,
    },
    Tiles,
}

impl Purpose<'_> {
    pub const ONE_KIND: Self = Self::Pieces { kinds: &[], is_peaceable: false };
}

/// Reads a board from a grid, or from one of CSPLib's blocked-queens and completion files.
///
/// The piece's letter marks a placed piece.
///
/// ```
/// use boardcover::{Cell, Piece, format::{Legend, read_board}};
///
/// let board = read_board("2\n1 0\n1 1\n", &Piece::bishop(), &Legend::default())?.value;
/// assert_eq!(board.count(Cell::Hole), 1);
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_board(
    bytes: impl AsRef<[u8]>,
    piece: &Piece,
    legend: &Legend,
) -> Result<Reading<Board>> {
    read_board_for(Purpose::ONE_KIND, bytes.as_ref(), piece, legend)
}

pub(crate) fn read_board_for(
    purpose: Purpose,
    bytes: &[u8],
    piece: &Piece,
    legend: &Legend,
) -> Result<Reading<Board>> {
    let text = text::decode(bytes)?;
    if csplib::is_csplib(&text) {
        let no_effect =
            message![Setting::Legend, " has no effect, since CSPLib's form has no symbols"];
        let note = (*legend != Legend::default()).then_some(no_effect);
        return Ok(Reading::of(csplib::read(&text)?).skipping(note));
    }

    let symbols = Symbols::new(piece, legend);
    let text = symbols.without_ellipses(&text);
    let grid = Grid::find(&text, &symbols)?;
    require_more_than_a_size(&grid)?;

    let drawing = symbols.read(&grid)?;
    drawing.value.require_clear(purpose, &grid, &symbols)?;
    Ok(drawing.map(|drawing| drawing.board))
}

/// Refuses a text that is only a size line, which a contest may give for an open board. `0` alone is the empty board.
fn require_more_than_a_size(grid: &Grid) -> Result<()> {
    const SIZE_ADVICE: &str = "for an open board of that size, give it as SIZE, as in 8 or 4x6";
    match (grid.size_line, &grid.rows[..]) {
        (Some(size), []) if size.lone_number() == Some(0) => Ok(()),
        (Some(size), []) if !grid.has_only_cells(size.line) => {
            let why = format!("no rows follow this size; add them, or {SIZE_ADVICE}");
            Err(grid.error(size.line, why))
        }
        (Some(SizeLine { line, .. }), []) | (None, &[line])
            if !grid.is_nested && SizeLine::of(line).is_some() =>
        {
            let why = format!(
                "this could be a size or a row; put a size line above a row, or {SIZE_ADVICE}"
            );
            Err(grid.error(line, why))
        }
        _ => Ok(()),
    }
}

/// What the symbols of a board's grid mean.
pub(super) struct Symbols<'a> {
    pub piece: &'a Piece,
    pub legend: &'a Legend,
    /// How a message shows a piece.
    pub shown: String,
    /// The only size that the grid may have, if that is known.
    pub size: Option<(usize, usize)>,
}

/// A board, and what it was drawn with.
pub(super) struct Drawing<'t> {
    pub board: Board,
    /// Each symbol that is used, with the first cell that has it.
    pub symbols: Vec<(char, &'t str)>,
}

impl Notation for Symbols<'_> {
    fn is_cell(&self, word: &str) -> bool {
        cells::symbol_of(word).is_some_and(|symbol| self.cell(symbol).is_some())
    }

    fn unknown(&self, word: &str) -> Message {
        let shown = quoted(word);
        if let Some(symbol) = cells::symbol_of(word) {
            let printable = quoted(&symbol.to_string());
            message![
                format!(
                    "unknown symbol {shown}; write . for an open square, * for a hole, # for a wall and "
                ),
                format!("{} for a piece, or say what it means with ", self.shown),
                Setting::Legend.set_to(format!("{}=…", printable.trim_matches('`'))),
                ", which takes open, hole, wall, placed, target or exempt"
            ]
        } else if symbols(word).all(|symbol| self.is_cell(symbol)) {
            message![
                shown,
                " is no cell; separate all the cells of a row or none, and write one symbol for each"
            ]
        } else {
            message![
                format!("unknown symbol {shown}; "),
                "a cell is one symbol, such as . for an open square or * for a hole"
            ]
        }
    }

    fn allows(&self, size: SizeLine) -> bool {
        self.size.is_none_or(|known| known == size.sides())
    }

    fn for_several(&self) -> Message {
        match self.size {
            Some(_) => "give one placement".into(),
            None => message!["for several boards give each its size line and add ", Setting::Cases],
        }
    }
}

impl<'a> Symbols<'a> {
    pub fn new(piece: &'a Piece, legend: &'a Legend) -> Self {
        Self { piece, legend, shown: piece.symbol().into(), size: None }
    }

    pub fn cell(&self, symbol: char) -> Option<Cell> {
        self.legend.cell(symbol, self.piece)
    }

    /// Undoes a word processor's change of three dots into one character, unless the legend names that character.
    pub fn without_ellipses<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let is_corrected = text.contains('…') && self.cell('…').is_none();
        if is_corrected { text.replace('…', "...").into() } else { text.into() }
    }

    /// Checks the size and shape of a grid, and turns its symbols into a board.
    pub fn read<'t>(&self, grid: &Grid<'t>) -> Result<Reading<Drawing<'t>>> {
        let (rows, columns) =
            grid.size_line.map_or((grid.rows.len(), grid.width()), SizeLine::sides);
        if grid.size_line.is_some_and(|size| grid.has_only_cells(size.line)) {
            // A row such as 110110 that has lost a cell is no size past the limit.
            grid.require_stated_size()?;
        }
        limits::SIDE.check("the board", rows.max(columns) as u64)?;
        limits::AREA.check("the board", rows as u64 * columns as u64)?;
        if grid.size_line.is_none() && grid.rows.is_empty() {
            let empty = "the board is empty; write a row of symbols such as ..*. on each line";
            let mut words = grid.titles.iter().flat_map(|line| grid.cells(line));
            let unknown = words.find(|word| !self.is_cell(word));
            return Err(unknown.map_or(Error::input(empty), |word| grid.unknown(word)));
        }
        grid.require_stated_size()?;
        let reading = grid.check()?;

        let drawing = self.read_cells(grid, rows, columns)?;
        Ok(reading.map(|()| drawing))
    }

    /// Reads the cells of a grid that is known to have this many rows and columns.
    fn read_cells<'t>(&self, grid: &Grid<'t>, rows: usize, columns: usize) -> Result<Drawing<'t>> {
        let mut cells = Vec::with_capacity(rows * columns);
        let mut used: Vec<(char, &str)> = Vec::new();
        // Looking each cell up in the legend would take most of the time.
        let mut meaning_of_byte = [None; 256];
        for word in grid.rows.iter().flat_map(|row| grid.cells(row)) {
            let byte = word.bytes().exactly_one().ok().map(usize::from);
            if let Some(cell) = byte.and_then(|byte| meaning_of_byte[byte]) {
                cells.push(cell);
                continue;
            }

            let symbol = cells::symbol_of(word).ok_or_else(|| grid.unknown(word))?;
            let cell = self.cell(symbol).ok_or_else(|| grid.unknown(word))?;
            if used.iter().all(|&(known, _)| known != symbol) {
                used.push((symbol, word));
            }
            if let Some(byte) = byte {
                meaning_of_byte[byte] = Some(cell);
            }
            cells.push(cell);
        }

        let all = used.iter().map(|&(symbol, _)| symbol).collect_vec();
        for &(symbol, word) in &used {
            if let Some(why) = self.legend.doubt_about(symbol, &all, self.piece) {
                return Err(grid.error(word, why));
            }
        }
        let board = Board::from_cells(rows as u32, columns as u32, cells)?;
        Ok(Drawing { board, symbols: used })
    }
}

impl<'t> Drawing<'t> {
    /// The first cell that has a symbol.
    pub fn first_cell_with(&self, symbol: char) -> Option<&'t str> {
        self.symbols.iter().find(|&&(own, _)| own == symbol).map(|&(_, cell)| cell)
    }

    /// Refuses a board whose author may well have meant other things by its symbols.
    pub fn require_clear(&self, purpose: Purpose, grid: &Grid, symbols: &Symbols) -> Result<()> {
        if grid.size_line.is_none() && self.board.count(Cell::Open) == 0 {
            self.require_closed_on_purpose(purpose, grid, symbols.legend)?;
        }
        match purpose {
            Purpose::Pieces { kinds: [own, others @ ..], is_peaceable } => {
                self.require_first_kind(*own, others, is_peaceable, grid, symbols.legend)
            }
            Purpose::Pieces { .. } => Ok(()),
            Purpose::Tiles => self.require_one_shape(grid, symbols.legend),
        }
    }

    /// Checks that a board with no open square was meant to have none. Many sources write 0 for an empty square, or
    /// draw a shape to tile with `#`.
    fn require_closed_on_purpose(
        &self,
        purpose: Purpose,
        grid: &Grid,
        legend: &Legend,
    ) -> Result<()> {
        if let Some(line) = grid.line_with_empty_field() {
            let why = "some cells are empty and none is open; write . for an open square";
            return Err(grid.error(line, why));
        }

        if legend.opens_a_symbol() {
            return Ok(());
        }

        let draws_shape = matches!(purpose, Purpose::Tiles) && self.first_cell_with('*').is_none();
        let suspects = if draws_shape { "0#xX" } else { "0" };
        let is_suspect = |symbol: char| suspects.contains(symbol) && !legend.names(symbol);
        let Some((symbol, cell)) = self.symbols.iter().find(|&&(symbol, _)| is_suspect(symbol))
        else {
            return Ok(());
        };
        let why = message![
            format!("no square is open, so `{symbol}` could mean an open square or a closed one; "),
            "say which, with ",
            Setting::Legend.set_to(format!("{symbol}=open")),
            " or ",
            Setting::Legend.set_to(format!("{symbol}=hole"))
        ];
        Err(grid.error(cell, why))
    }

    /// Refuses `.` beside another open symbol. A legend that opens a symbol leaves `.` open too, but a shape to tile is
    /// often drawn on a background of dots.
    fn require_one_shape(&self, grid: &Grid, legend: &Legend) -> Result<()> {
        let opens_another =
            legend.symbols_for(Cell::Open).any(|symbol| self.first_cell_with(symbol).is_some());
        match self.first_cell_with('.') {
            Some(dot) if opens_another && !legend.names('.') => {
                let why = "`.` could be open too, or lie outside the shape; \
                           add .=open or .=hole to the legend";
                Err(grid.error(dot, why))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a drawing of several kinds of piece. A board's placed pieces are all of the first kind, whose symbol is
    /// `own`.
    fn require_first_kind(
        &self,
        own: char,
        others: &[char],
        is_peaceable: bool,
        grid: &Grid,
        legend: &Legend,
    ) -> Result<()> {
        let has = |symbol| self.first_cell_with(symbol).is_some();
        let has_first_kind = has(own) || has('@');
        let could_be_other_kind = |symbol: char| match symbol {
            _ if legend.names(symbol) || others.is_empty() => false,
            '0' | '1' => (symbol == own || others.contains(&symbol)) && has('.'),
            // Either of two peaceable armies may be taken for the first.
            _ if symbol != own && symbol.eq_ignore_ascii_case(&own) => {
                has_first_kind || (others.contains(&symbol) && !is_peaceable)
            }
            _ => false,
        };
        match self.symbols.iter().find(|&&(symbol, _)| could_be_other_kind(symbol)) {
            Some((symbol, cell)) => Err(grid.error(cell, format!(
                "`{symbol}` could be a piece of another kind or army, but a board can hold only those of the first; \
                 write @ for each of those, and * for a hole"
            ))),
            None => Ok(()),
        }
    }
}
