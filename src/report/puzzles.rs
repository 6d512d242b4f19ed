//! Tilings and Sudokus as SVG diagrams.

use itertools::Itertools;

use super::diagram::{
    Panel, SIDE, backdrop, borders, centre, colour_of, corner, file_and_rank, labels, region_names,
    thick,
};
use crate::{
    model::{Solution, Words},
    problem::{
        board::{Board, Square, Step},
        sudoku::Sudoku,
        tiling::{Mosaic, Tiling},
    },
};

/// The colour of a square that has no tile, or no given.
const BARE: &str = "#f0f2f6";

pub(super) fn cell(square: Square, fill: &str) -> String {
    let (x, y) = corner(square);
    format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{SIDE}\" height=\"{SIDE}\" fill=\"{fill}\" stroke=\"#fff\"/>\n"
    )
}

/// The board's own edge, beside each square for which `is_closed` holds of the step outwards.
fn frame(board: &Board, is_closed: impl Fn(Square, Step) -> bool) -> String {
    let mut path = String::new();
    for square @ Square { row, column } in board.squares() {
        let (x, y) = corner(square);
        for (is_at_edge, (down, right), line) in [
            (row == 0, (-1, 0), format!("M{x} {y}h{SIDE}")),
            (column == 0, (0, -1), format!("M{x} {y}v{SIDE}")),
            (row + 1 == board.rows(), (1, 0), format!("M{x} {}h{SIDE}", y + SIDE)),
            (column + 1 == board.columns(), (0, 1), format!("M{} {y}v{SIDE}", x + SIDE)),
        ] {
            if is_at_edge && is_closed(square, Step { down, right }) {
                path += &line;
            }
        }
    }
    thick(&path)
}

/// A tiling, in which each tile has the colour of its letter, and an outline that is open where the tile goes on across
/// a joined edge.
pub(crate) fn tiling(tiling: &Tiling, solution: &Solution) -> Panel {
    let board = &tiling.board;
    let mosaic = Mosaic::of(tiling, solution);
    let owners = mosaic.owners();
    let letters = mosaic.letters();
    let alphabet = letters.iter().copied().sorted().dedup().collect_vec();
    let colour = |tile: usize| colour_of(alphabet.partition_point(|&other| other < letters[tile]));

    let owner = |square: Square| owners[board.index(square)];
    let painted = |square| match owner(square) {
        Some(tile) => cell(square, &colour(tile)),
        None => cell(square, BARE),
    };
    let squares: String = board.sites().map(painted).collect();
    let outline =
        frame(board, |square, step| board.step(square, step).and_then(owner) != owner(square));
    Panel::new(board, Some(tiling.line_of(solution)), squares + &borders(board, owner) + &outline)
}

/// A backdrop of bare squares, with the names of the files and ranks.
pub(super) fn empty_tiling(Tiling { board, .. }: &Tiling) -> String {
    let squares: String = board.sites().map(|square| cell(square, BARE)).collect();
    let names: String = board.squares().map(|square| file_and_rank(board, square)).collect();
    let is_site = |square| board.cell(square).is_site();
    backdrop(
        board,
        &(squares + &names + &borders(board, is_site) + &frame(board, |square, _| is_site(square))),
    )
}

/// The board of a Sudoku, and the SVG of its squares and boxes. The given squares are darker.
fn grid(puzzle: &Sudoku) -> (Board, String) {
    let board = Board::square(puzzle.side()).expect("it is small");
    let painted =
        |square| cell(square, if puzzle.get(square).is_some() { "#d5dae3" } else { BARE });

    let svg = board.squares().map(painted).collect::<String>() + &outlines(puzzle, &board);
    (board, svg)
}

/// The borders of a Sudoku's boxes on its `board`, and its diagonals if they count.
pub(super) fn outlines(puzzle: &Sudoku, board: &Board) -> String {
    let mut svg = String::new();
    if puzzle.has_diagonals {
        let (left, top) = corner(Square::new(0, 0));
        let length = puzzle.side() * SIDE;
        svg += &format!(
            "<path d=\"M{left} {top}l{length} {length}m0-{length}l-{length} {length}\" stroke=\"#b4b9c2\" stroke-width=\"2\"/>\n"
        );
    }
    svg + &borders(board, |square| puzzle.boxes.at(square)) + &frame(board, |_, _| true)
}

/// A backdrop, with the numbers of the rows and columns.
pub(super) fn empty_sudoku(puzzle: &Sudoku) -> String {
    let (board, mut squares) = grid(puzzle);
    let named = |square: Square| {
        labels(&board, square, &format!("c{}", square.column + 1), &format!("r{}", square.row + 1))
    };
    squares.extend(board.squares().map(named));
    if puzzle.box_names.are_given() {
        squares += &region_names(&board, &puzzle.box_names, |square| puzzle.boxes.at(square));
    }
    backdrop(&board, &squares)
}

/// A Sudoku with these values, whose givens are bold.
pub(crate) fn sudoku(puzzle: &Sudoku, solution: &Solution) -> Panel {
    let (board, under) = grid(puzzle);
    let filled = puzzle.filled(solution);
    let mut panel = Panel::new(&board, Some(puzzle.line_of(solution)), under);
    for square in board.squares() {
        let (x, y) = centre(square);
        let Some(value) = filled.get(square) else { continue };
        let symbol = puzzle.symbols.symbol(value);
        let style = match puzzle.get(square) {
            Some(_) => "font-weight=\"bold\" fill=\"#16191f\"",
            None => "fill=\"#0072b2\"",
        };
        panel.over += &format!(
            "<text x=\"{x}\" y=\"{}\" font-size=\"24\" text-anchor=\"middle\" {style}>{symbol}</text>\n",
            y + 9
        );
    }
    panel
}
