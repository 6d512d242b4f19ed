//! Placements as SVG diagrams.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{
    picture::is_light,
    svg::{self, COLOURS},
};
use crate::{
    base::{
        error::{Error, Result},
        message::{Setting, message},
    },
    engine::LineCover,
    problem::board::{Board, Cell, Placement, Problem, RegionNames, Regions, Square, Step},
};

/// A square's side and the room round a board, in pixels.
pub(super) const SIDE: u32 = 40;
pub(super) const MARGIN: u32 = 24;
/// The squares of all the boards in one SVG.
const MOST_DRAWN: u64 = 250_000;

/// The figure of each kind. Of two that share a letter, the first is white.
pub(crate) fn glyphs(problem: &Problem) -> Vec<char> {
    let symbols = problem.symbols();
    let glyph = |&symbol: &char| {
        let is_white =
            symbol.is_ascii_uppercase() && symbols.contains(&symbol.to_ascii_lowercase());
        let figures = if is_white { "♔♕♖♗♘" } else { "♚♛♜♝♞●" };
        let position = "KQRBN@".find(symbol.to_ascii_uppercase());
        let figure = position.and_then(|position| figures.chars().nth(position));
        figure.unwrap_or(symbol)
    };
    symbols.iter().map(glyph).collect()
}

/// Refuses a picture with too many `squares` on all its boards together. The last board has this `area`.
pub(crate) fn require_drawable(area: u64, squares: u64) -> Result<()> {
    if squares <= MOST_DRAWN {
        return Ok(());
    }
    let fix = if area > MOST_DRAWN {
        message!["use ", Setting::Format.set_to("squares")]
    } else {
        message!["ask for fewer boards, by ", Setting::Limit, " or fewer sizes"]
    };
    let why = format!("the picture is past the limit of {MOST_DRAWN} squares; ");
    Err(Error::Usage(message![why, fix]))
}

/// The width and height of a board's picture, in pixels.
fn size(board: &Board) -> (u32, u32) {
    (board.columns() * SIDE + 2 * MARGIN, board.rows() * SIDE + 2 * MARGIN)
}

/// The x and y of a square's top left corner.
pub(super) fn corner(square: Square) -> (u32, u32) {
    (MARGIN + square.column * SIDE, MARGIN + square.row * SIDE)
}

pub(super) fn centre(square: Square) -> (u32, u32) {
    let (x, y) = corner(square);
    (x + SIDE / 2, y + SIDE / 2)
}

/// Light colours that are easy to tell apart, the first ones most of all.
pub(super) const PALETTE: [&str; 12] = [
    "#f4a6a0", "#9cc9f0", "#f7dd7a", "#a8dba0", "#c9aee8", "#f7b977", "#8fdcd5", "#f3b9dd",
    "#c4b49a", "#cdd2da", "#d3e37a", "#8fa6e6",
];

/// A light colour for a region or a tile. Past the palette, each is a golden angle further round the hues.
pub(super) fn colour_of(number: usize) -> String {
    if let Some(&colour) = PALETTE.get(number) {
        return colour.into();
    }
    let channel = |third: f64| 205.0 + 45.0 * (2.4 * number as f64 + 2.094 * third).cos();
    format!("#{:02x}", [0.0, 1.0, 2.0].map(|third| channel(third) as u8).iter().format(""))
}

/// Each region's name, at the foot of its longest run of squares in a row.
pub(super) fn region_names(
    board: &Board,
    names: &RegionNames,
    region_of: impl Fn(Square) -> usize,
) -> String {
    /// A generous guess, in pixels.
    const LETTER_WIDTH: usize = 7;
    let squares = board.squares().map(|square| (region_of(square), square));
    let runs = squares.dedup_by_with_count(|(region, square), (next_region, next)| {
        (region, square.row) == (next_region, next.row)
    });
    let longest_first = runs.sorted_by_key(|&(length, _)| Reverse(length));

    let label = |(length, (region, square)): (usize, (usize, Square))| {
        let name = names.of(region);
        let room = length * SIDE as usize - 8;
        let squeeze = match LETTER_WIDTH * name.chars().count() > room {
            true => format!(" textLength=\"{room}\" lengthAdjust=\"spacingAndGlyphs\""),
            false => String::new(),
        };
        let (x, y) = corner(square);
        let place = format!("x=\"{}\" y=\"{}\"", x + 4, y + SIDE - 4);
        format!("<text class=\"region\" {place}{squeeze}>{}</text>\n", svg::escape(&name))
    };
    longest_first.unique_by(|&(_, (region, _))| region).map(label).collect()
}

/// A line wherever two squares that touch have different owners.
pub(super) fn borders<T: PartialEq>(board: &Board, owner: impl Fn(Square) -> T) -> String {
    let mut path = String::new();
    for square @ Square { row, column } in board.squares() {
        let (x, y) = corner(square);
        if row > 0 && owner(Square::new(row - 1, column)) != owner(square) {
            path += &format!("M{x} {y}h{SIDE}");
        }
        if column > 0 && owner(Square::new(row, column - 1)) != owner(square) {
            path += &format!("M{x} {y}v{SIDE}");
        }
    }
    thick(&path)
}

/// An SVG path, drawn as the border of a region.
pub(super) fn thick(path: &str) -> String {
    format!(
        "<path class=\"regions\" d=\"{path}\" stroke=\"#16191f\" stroke-width=\"3\" stroke-linecap=\"square\"/>\n"
    )
}

/// The name of a square's column if it is at the bottom, and of its row if it is at the left.
pub(super) fn labels(board: &Board, square: Square, column: &str, row: &str) -> String {
    let text = |x: u32, y: u32, label: &str| {
        format!(
            "<text x=\"{x}\" y=\"{y}\" font-size=\"12\" text-anchor=\"middle\" fill=\"#5b6472\">{label}</text>\n"
        )
    };
    let (x, y) = centre(square);
    let mut labels = String::new();
    if square.row + 1 == board.rows() {
        labels += &text(x, y + SIDE / 2 + 16, column);
    }
    if square.column == 0 {
        labels += &text(MARGIN / 2, y + 4, row);
    }
    labels
}

/// The same with the names that chess has for those.
pub(super) fn file_and_rank(board: &Board, square: Square) -> String {
    let name = board.name_of(square);
    let (file, rank) = name.split_at(name.trim_end_matches(char::is_numeric).len());
    labels(board, square, file, rank)
}

/// One square in its colour, with a plus sign on a target and a cross on a hole.
fn painted(board: &Board, square: Square, regions: Option<&Regions>) -> String {
    let of_region = regions.map(|regions| colour_of(regions.of(square)));
    let outline = if regions.is_some() { " stroke=\"#fff\"" } else { "" };
    let fill = match (board.cell(square), &of_region) {
        (Cell::Wall, _) => "#3a3f4a",
        (_, Some(colour)) => colour,
        (Cell::Hole, _) => "#ffffff",
        _ if is_light(square) => "#f0dcb8",
        _ => "#cfa878",
    };

    let (x, y) = corner(square);
    let mark = match board.cell(square) {
        Cell::Target => format!(
            "<path d=\"M{} {}h14m-7-7v14\" stroke=\"#5b6472\" stroke-width=\"2\"/>\n",
            x + 13,
            y + 20
        ),
        Cell::Hole => format!(
            "<path d=\"M{} {}l12 12m0-12l-12 12\" stroke=\"#b4b9c2\" stroke-width=\"2\"/>\n",
            x + 14,
            y + 14
        ),
        _ => String::new(),
    };
    format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{SIDE}\" height=\"{SIDE}\" fill=\"{fill}\"{outline}/>\n{mark}"
    )
}

/// A board without its pieces: the squares, the files and ranks, the borders of any regions, and a frame.
pub(super) fn squares(board: &Board, regions: Option<&Regions>) -> String {
    let mut body = String::new();
    for square in board.squares() {
        body += &painted(board, square, regions);
        body += &file_and_rank(board, square);
    }
    if let Some(regions) = regions {
        body += &borders(board, |square| regions.of(square));
    }

    let width = board.columns() * SIDE;
    let height = board.rows() * SIDE;
    body + &format!(
        "<rect x=\"{MARGIN}\" y=\"{MARGIN}\" width=\"{width}\" height=\"{height}\" fill=\"none\" stroke=\"#3a3f4a\"/>\n"
    )
}

/// The SVG path of a ride from `start`, up to the last square that can hold a piece.
fn path_of_ride(board: &Board, start: Square, step: Step) -> String {
    let mut squares = [start].into_iter().chain(board.ride(start, step)).collect_vec();
    while squares.pop_if(|square| !board.cell(*square).is_site()).is_some() {}

    // Across a joined edge the pen is lifted.
    let is_next = |from: Square, to: Square| {
        from.row.checked_add_signed(step.down) == Some(to.row)
            && from.column.checked_add_signed(step.right) == Some(to.column)
    };
    let mut path = String::new();
    for (index, &square) in squares.iter().enumerate() {
        let pen = if index > 0 && is_next(squares[index - 1], square) { 'L' } else { 'M' };
        let (x, y) = centre(square);
        path += &format!("{pen}{x} {y}h0");
    }
    path
}

/// Each line of a cover, from its first open square to its last.
fn lines(problem: &Problem, cover: &LineCover) -> String {
    let board = problem.board();
    let mut body = String::new();
    for &(start, direction) in &cover.lines {
        let ride = problem.piece().rides()[direction];
        let path = path_of_ride(board, start, ride) + &path_of_ride(board, start, -ride);
        body += &format!(
            "<path class=\"line\" d=\"{path}\" fill=\"none\" stroke=\"{}\" stroke-width=\"22\" stroke-linecap=\"round\" stroke-linejoin=\"round\" opacity=\".45\"/>\n",
            COLOURS[direction]
        );
    }
    body
}

/// A picture of a board's squares, which tells a script where they are.
pub(super) fn backdrop(board: &Board, squares: &str) -> String {
    let (width, height) = size(board);
    let geometry = format!(" data-side=\"{SIDE}\" data-margin=\"{MARGIN}\"");
    svg::document(width, height, &geometry, "The board", squares)
}

/// One board of a picture.
pub(crate) struct Panel {
    width: u32,
    height: u32,
    /// The solution on one line, for `check` to read. A heat map has none.
    line: Option<String>,
    /// The SVG of the squares, and of any lines of a proof.
    under: String,
    /// The SVG of the pieces.
    pub(super) over: String,
}

impl Panel {
    pub(super) fn new(board: &Board, line: Option<String>, under: String) -> Self {
        let (width, height) = size(board);
        Self { width, height, line, under, over: String::new() }
    }

    pub fn of(problem: &Problem, placement: &Placement) -> Self {
        let glyphs = glyphs(problem);
        let piece = |(square, kind): (Square, usize)| {
            let (x, y) = centre(square);
            format!(
                "<text x=\"{x}\" y=\"{}\" font-size=\"32\" text-anchor=\"middle\" fill=\"#16191f\">{}</text>\n",
                y + 11,
                glyphs[kind]
            )
        };
        let under = squares(problem.board(), problem.variants.regions.as_ref());
        let empty = Self::new(problem.board(), Some(placement.line(problem)), under);
        Self { over: placement.iter().map(piece).collect(), ..empty }
    }

    /// Adds the lines that prove its placement a maximum.
    pub fn add_proof(&mut self, problem: &Problem, cover: &LineCover) {
        self.under += &lines(problem, cover);
    }
}

/// Boards side by side, in a grid that is as nearly square as it can be.
pub(crate) fn gallery(title: &str, panels: &[Panel]) -> String {
    let width = panels.iter().map(|panel| panel.width).max().unwrap_or(0);
    let height = panels.iter().map(|panel| panel.height).max().unwrap_or(0);
    let across = (panels.len().saturating_sub(1).isqrt() + 1) as u32;
    let down = (panels.len() as u32).div_ceil(across);

    let group = |(index, Panel { line, under, over, .. }): (u32, &Panel)| {
        let x = index % across * width;
        let y = index / across * height;
        let solution =
            line.as_ref().map_or(String::new(), |line| format!(" data-squares=\"{line}\""));
        format!("<g transform=\"translate({x} {y})\"{solution}>\n{under}{over}</g>\n")
    };
    let body: String = (0..).zip(panels).map(group).collect();
    svg::document(across * width, down * height, "", title, &body)
}
