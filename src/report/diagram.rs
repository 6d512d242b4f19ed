//! Placements as SVG diagrams.

use itertools::Itertools;

use super::{
    picture::is_light,
    svg::{self, COLOURS},
};
use crate::{
    board::{Board, Cell, Piece, Placement, Problem, Square, Step},
    engine::LineCover,
    error::{Error, Result},
};

/// A square's side and the room round a board, in pixels.
const SIDE: u32 = 40;
const MARGIN: u32 = 24;
/// The squares of all the boards in one SVG.
const MOST_DRAWN: u64 = 250_000;

pub(super) fn glyph(piece: &Piece) -> String {
    let glyph = match piece.symbol() {
        'K' => '♚',
        'Q' => '♛',
        'R' => '♜',
        'B' => '♝',
        'N' => '♞',
        '@' => '●',
        letter => letter,
    };
    glyph.into()
}

/// Refuses a picture whose boards, of which this is the last, have so many `squares` together.
pub(crate) fn require_drawable(board: &Board, squares: u64) -> Result<()> {
    let hint = if board.area() > MOST_DRAWN {
        "use --format squares"
    } else {
        "ask for fewer boards, by --limit or fewer sizes"
    };
    let refusal =
        || Error::Limit(format!("the picture is past the limit of {MOST_DRAWN} squares; {hint}"));
    (squares <= MOST_DRAWN).then_some(()).ok_or_else(refusal)
}

fn size(board: &Board) -> (u32, u32) {
    (board.columns() * SIDE + 2 * MARGIN, board.rows() * SIDE + 2 * MARGIN)
}

fn centre(square: Square) -> (u32, u32) {
    (MARGIN + square.column * SIDE + SIDE / 2, MARGIN + square.row * SIDE + SIDE / 2)
}

fn squares(board: &Board) -> String {
    let mut body = String::new();
    for square in board.squares() {
        let (x, y) = (MARGIN + square.column * SIDE, MARGIN + square.row * SIDE);
        let fill = match board.cell(square) {
            Cell::Wall => "#3a3f4a",
            Cell::Hole => "#ffffff",
            _ if is_light(square) => "#f0dcb8",
            _ => "#cfa878",
        };
        body += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{SIDE}\" height=\"{SIDE}\" fill=\"{fill}\"/>\n"
        );
        if board.cell(square) == Cell::Hole {
            body += &format!(
                "<path d=\"M{} {}l12 12m0-12l-12 12\" stroke=\"#b4b9c2\" stroke-width=\"2\"/>\n",
                x + 14,
                y + 14
            );
        }
        let name = board.name_of(square);
        let (file, rank) =
            name.split_at(name.trim_end_matches(|it: char| it.is_ascii_digit()).len());
        let labels = [
            (square.row + 1 == board.rows(), x + SIDE / 2, y + SIDE + 16, file),
            (square.column == 0, MARGIN / 2, y + SIDE / 2 + 4, rank),
        ];
        for (_, x, y, label) in labels.into_iter().filter(|label| label.0) {
            body += &format!(
                "<text x=\"{x}\" y=\"{y}\" font-size=\"12\" text-anchor=\"middle\" fill=\"#5b6472\">{label}</text>\n"
            );
        }
    }
    let (width, height) = (board.columns() * SIDE, board.rows() * SIDE);
    body + &format!(
        "<rect x=\"{MARGIN}\" y=\"{MARGIN}\" width=\"{width}\" height=\"{height}\" fill=\"none\" stroke=\"#3a3f4a\"/>\n"
    )
}

/// Each line of a cover, from its first open square to its last.
fn lines(problem: &Problem, cover: &LineCover) -> String {
    let (board, mut body) = (problem.board(), String::new());
    for &(start, direction) in &cover.lines {
        let (ride, mut path) = (problem.piece().rides()[direction], String::new());
        for step in [ride, -ride] {
            let mut way = [start].into_iter().chain(board.ride(start, step)).collect_vec();
            while way.pop_if(|square| !board.cell(*square).is_site()).is_some() {}
            // Across a joined edge the pen is lifted.
            let follows = |from: Square, to: Square, Step { down, right }| {
                (from.row.checked_add_signed(down), from.column.checked_add_signed(right))
                    == (Some(to.row), Some(to.column))
            };
            for (at, &square) in way.iter().enumerate() {
                let (pen, (x, y)) = (
                    if at > 0 && follows(way[at - 1], square, step) { 'L' } else { 'M' },
                    centre(square),
                );
                path += &format!("{pen}{x} {y}h0");
            }
        }
        body += &format!(
            "<path class=\"line\" d=\"{path}\" fill=\"none\" stroke=\"{}\" stroke-width=\"22\" stroke-linecap=\"round\" stroke-linejoin=\"round\" opacity=\".45\"/>\n",
            COLOURS[direction]
        );
    }
    body
}

/// A board with no pieces, which tells a script where its squares are.
pub(super) fn empty_board(problem: &Problem) -> String {
    let ((width, height), geometry) =
        (size(problem.board()), format!(" data-side=\"{SIDE}\" data-margin=\"{MARGIN}\""));
    svg::document(width, height, &geometry, &problem.to_string(), &squares(problem.board()))
}

/// Placements side by side, each with the lines that prove it a maximum if those are given.
pub(crate) fn gallery(title: &str, boards: &[(Problem, Placement, Option<LineCover>)]) -> String {
    let (width, height) =
        boards.iter().map(|(problem, ..)| size(problem.board())).max().unwrap_or_default();
    let across = (boards.len().saturating_sub(1).isqrt() + 1) as u32;
    let mut body = String::new();
    for (at, (problem, placement, cover)) in (0..).zip(boards) {
        body += &format!(
            "<g transform=\"translate({} {})\" data-squares=\"{}\">\n{}",
            at % across * width,
            at / across * height,
            placement.line(problem.board()),
            squares(problem.board())
        );
        body.extend(cover.iter().map(|cover| lines(problem, cover)));
        for (x, y) in placement.squares().iter().copied().map(centre) {
            body += &format!(
                "<text x=\"{x}\" y=\"{}\" font-size=\"32\" text-anchor=\"middle\" fill=\"#16191f\">{}</text>\n",
                y + 11,
                glyph(problem.piece())
            );
        }
        body += "</g>\n";
    }
    svg::document(across * width, (boards.len() as u32).div_ceil(across) * height, "", title, &body)
}
