//! What `explain` prints. A large problem is summarised.

use itertools::Itertools;
use serde::Serialize;

use crate::{
    format,
    problem::{
        board::{Board, Cell, Piece, Problem, RegionNames, Regions, Square, Topology},
        cover::{Bounds, Entry, ItemId},
        instance::Instance,
        tiling::Tiling,
    },
    task::explain::{Matrix, formula::NamedFormula},
};

/// The longest side of a board that is drawn, since each file has one letter.
const MOST_SIDE: u32 = 26;
/// The largest matrix that is drawn in full.
const MOST_ITEMS: usize = 48;
const MOST_OPTIONS: usize = 64;
/// How many of a long list are shown.
const SHOWN: usize = 8;

/// Joins at most `most` words, and says how many more there are.
fn abridged(words: impl ExactSizeIterator<Item = String>, most: usize, separator: &str) -> String {
    let hidden = words.len().saturating_sub(most);
    let more = (hidden > 0).then(|| format!("… {hidden} more"));
    words.take(most).chain(more).join(separator)
}

fn symbol(problem: &Problem, square: Square) -> char {
    match problem.board().cell(square) {
        Cell::Placed => problem.symbols()[0],
        Cell::Exempt => '?',
        _ => format::symbol_at(problem.board(), None, square),
    }
}

/// The section that shows the board or the grid. A graph or a cover has none.
pub(crate) fn board_section(instance: Instance) -> Option<String> {
    match instance {
        Instance::Board(problem) => Some(board(problem)),
        Instance::Tiling(tiling @ Tiling { tiles, board, .. }) => {
            let shapes = tiles.shapes.iter().map(|(name, shape)| format!("{name} {shape}"));
            let grid = grid(board, |square| format::symbol_at(board, None, square), None);
            let size = board.size();
            let squares = board.site_count();
            let shapes = abridged(shapes, MOST_ITEMS, ", ");
            let turns = tiles.turns;
            let how = if tiling.has_optional_squares() { "that a tile can" } else { "to" };
            Some(format!(
                "BOARD\n{size}, with {squares} squares {how} cover.\n{grid}\nThe tiles are {turns}: {shapes}\n"
            ))
        }
        Instance::Sudoku(sudoku) => {
            let side = sudoku.side();
            let row = |row| named_row(row, side, &sudoku.box_names, |at| sudoku.boxes.at(at));
            let boxes = match sudoku.unusual_boxes().is_some() || sudoku.box_names.are_given() {
                true => format!("with these boxes:\n{}\n", (0..side).map(row).format("\n")),
                false => String::new(),
            };
            Some(format!("GRID\n{sudoku}\n{boxes}"))
        }
        Instance::Graph(_) | Instance::Cover(_) => None,
    }
}

/// The name of each square's region in one row, padded so that the rows line up.
fn named_row(
    row: u32,
    side: u32,
    names: &RegionNames,
    region_of: impl Fn(Square) -> usize,
) -> String {
    let name = |region| names.of(region).escape_debug().to_string();
    let width = (0..side as usize).map(|region| name(region).chars().count()).max().unwrap_or(0);
    let padded = |column| format!("{:width$}", name(region_of(Square::new(row, column))));
    (0..side).map(padded).join(" ").trim_end().into()
}

/// The squares with their ranks and files, unless there are none or too many.
fn grid(board: &Board, symbol: impl Fn(Square) -> char, regions: Option<&Regions>) -> String {
    let mut text = String::new();
    if board.area() == 0 || board.rows().max(board.columns()) > MOST_SIDE {
        return text;
    }

    for row in 0..board.rows() {
        let squares = (0..board.columns()).map(|column| Square::new(row, column));
        text += &format!("\n{:>4}  {}", board.rows() - row, squares.map(&symbol).format(" "));
        if let Some(regions) = regions {
            let names = named_row(row, regions.side(), &regions.names, |at| regions.of(at));
            text += &format!("    {names}");
        }
    }
    text + &format!("\n      {}\n", ('a'..='z').take(board.columns() as usize).format(" "))
}

fn board(problem: &Problem) -> String {
    let board = problem.board();
    let mut text = format!(
        "BOARD\n{}, with {} squares that can hold a piece.\n",
        board.size(),
        board.site_count()
    );
    let grid = grid(board, |square| symbol(problem, square), problem.variants.regions.as_ref());
    text += &grid;

    let are_bishops =
        problem.basic_rule().is_some() && problem.piece().moves_like(&Piece::bishop());
    if are_bishops && !grid.is_empty() && board.topology() == Topology::Plane {
        text += "\nTurned by 45 degrees, diagonals are rows and columns, and bishops move like rooks.\n";
        text += "The two colours never meet, so each is a problem of its own.\n";
        text += &turned(problem, 0);
        text += &turned(problem, 1);
    }
    text
}

/// The squares of one colour, a row for each rising diagonal and a column for each falling one.
fn turned(problem: &Problem, colour: u32) -> String {
    let board = problem.board();
    let width = board.name_of(Square::default()).len() + 1;
    let rising = |square: &Square| square.row + square.column;
    let of_colour = board.squares().filter(|square| rising(square) % 2 == colour);
    let in_order = of_colour.sorted_by_key(|square| (rising(square), square.column));

    let mut text = format!("\n{} squares:", ["Light", "Dark"][colour as usize]);
    for (_, diagonal) in &in_order.chunk_by(rising) {
        let mut line = String::from(" ");
        for square in diagonal {
            let falling = (board.rows() - 1 + square.column - square.row) as usize / 2;
            let name = match board.cell(square) {
                Cell::Open => board.name_of(square),
                _ => symbol(problem, square).into(),
            };
            let start = 1 + falling * width;
            line = format!("{line:start$}{name:>width$}");
        }
        text += &format!("\n{line}");
    }
    text + "\n"
}

/// An item's name, with its bounds unless it is covered once.
fn declaration(matrix: &Matrix, item: ItemId) -> String {
    let name = matrix.items[item].name.escape_debug();
    match matrix.cover.bounds.get(item.index()) {
        None | Some(&Bounds::ONCE) => name.to_string(),
        Some(Bounds { least, most }) if least == most => format!("{name} ({most} times)"),
        Some(Bounds { least, most }) => format!("{name} ({least} to {most} times)"),
    }
}

fn entries(Matrix { cover, items, .. }: &Matrix, option: usize) -> Vec<String> {
    let word = |Entry { item, colour }: &Entry| {
        let colour = colour.map_or(String::new(), |colour| format!(":{}", cover.colours[colour]));
        format!("{}{colour}", items[*item].name).escape_debug().to_string()
    };
    cover.options.get(option).iter().map(word).collect()
}

/// The last word of each item's name is enough to head its column, unless two are the same.
fn headings(matrix: &Matrix) -> Vec<String> {
    let names = matrix.items.iter().map(|item| item.name.as_str());
    let ends = names.clone().filter_map(|name| name.rsplit(' ').next()).collect_vec();
    let headings = if ends.iter().all_unique() { ends } else { names.collect() };
    headings.iter().map(|heading| heading.escape_debug().to_string()).collect()
}

/// The section that shows the exact cover.
pub(crate) fn matrix(matrix: &Matrix, instance: Instance) -> String {
    let cover = &matrix.cover;
    let mut text = format!(
        "EXACT COVER\n{} options cover {} items.\n",
        cover.option_count(),
        cover.item_count()
    );
    let option = match instance {
        Instance::Board(_) => Some("An option is a piece on a square."),
        Instance::Graph(_) => Some("An option is a vertex."),
        Instance::Tiling(_) => Some("An option is a tile in a place."),
        Instance::Sudoku(_) => Some("An option is a value in a cell, unless a given forbids it."),
        Instance::Cover(_) => None,
    };
    text.extend(option.into_iter().chain(matrix.key()).flat_map(|line| [line, "\n"]));

    let (primary, secondary): (Vec<_>, Vec<_>) =
        cover.items().partition(|&item| cover.is_primary(item));
    for (title, items) in [
        ("Primary items, each covered once unless noted", primary),
        ("Secondary items, each covered at most once", secondary),
    ] {
        if !items.is_empty() {
            let declarations = items.into_iter().map(|item| declaration(matrix, item));
            text += &format!("{title}:\n  {}\n", abridged(declarations, MOST_ITEMS, ", "));
        }
    }

    let can_be_drawn = cover.item_count() <= MOST_ITEMS
        && cover.option_count() <= MOST_OPTIONS
        && cover.colours.is_empty();
    let options = if can_be_drawn { drawn_options(matrix) } else { listed_options(matrix) };
    format!("{text}\n{options}")
}

/// A line for each option, with its entries. Of many options, only the first few.
fn listed_options(matrix: &Matrix) -> String {
    let most = if matrix.cover.option_count() > MOST_OPTIONS { SHOWN } else { MOST_OPTIONS };
    let line = |(option, label)| {
        let entries = abridged(entries(matrix, option).into_iter(), 2 * SHOWN, ", ");
        format!("{label:>5}: {entries}")
    };
    abridged(matrix.labels.iter().enumerate().map(line), most, "\n") + "\n"
}

/// The options as rows of 1s and dots, with a bar before the secondary items.
fn drawn_options(matrix: &Matrix) -> String {
    let Matrix { cover, labels, .. } = matrix;
    let headings = headings(matrix);
    let label_width = labels.iter().map(|label| label.len()).fold(5, usize::max);
    let row = |label: &str, cell: &dyn Fn(ItemId) -> String| {
        let cells = cover.items().map(|item| {
            let bar = if item.index() == cover.bounds.len() { "| " } else { "" };
            let width = headings[item].chars().count();
            format!("{bar}{:>width$}", cell(item))
        });
        format!("{label:>label_width$} {}\n", cells.format(" "))
    };

    let mut text = row("", &|item| headings[item].clone());
    for (label, entries) in labels.iter().zip(cover.options.iter()) {
        text += &row(label, &|item| if entries.contains(&item.into()) { "1" } else { "." }.into());
    }
    text
}

/// The section that shows the formula.
pub(crate) fn clauses(formula: &NamedFormula) -> String {
    let NamedFormula { choices, variables, clauses, rules, .. } = formula;
    let total = formula.clause_count();
    let inputs = choices.len();
    let mut text = format!(
        "CNF\n{total} clauses over {variables} variables: {inputs} that are true for what is chosen"
    );
    text +=
        if *variables > inputs { ", and helpers (t') that follow from those.\n" } else { ".\n" };

    for rule in rules {
        let count = super::counted(rule.clauses, "clause");
        text += &format!("\n{}: {count}\n", rule.meaning.escape_debug());
        let examples = rule.kept.clone().map(|clause| clauses.get(clause));
        let more = (rule.clauses > examples.len() as u64).then(|| "…".to_owned());
        let is_short = examples.clone().all(|clause| clause.len() <= 2);
        let separator = if is_short { " " } else { "\n  " };
        let written = examples.map(|clause| formula.written(clause, SHOWN));
        text += &format!("  {}\n", written.chain(more).join(separator));
    }
    text
}

/// The sizes, and the groups of clauses, for JSON.
#[derive(Serialize)]
#[serde(tag = "type", rename = "explanation")]
pub(crate) struct Record<'a> {
    items: usize,
    options: usize,
    variables: usize,
    clauses: u64,
    groups: Vec<GroupRecord<'a>>,
}

#[derive(Serialize)]
struct GroupRecord<'a> {
    meaning: &'a str,
    clauses: u64,
}

pub(crate) fn record<'a>(matrix: &Matrix, formula: &'a NamedFormula) -> Record<'a> {
    Record {
        items: matrix.cover.item_count(),
        options: matrix.cover.option_count(),
        variables: formula.variables,
        clauses: formula.clause_count(),
        groups: (formula.rules.iter())
            .map(|rule| GroupRecord { meaning: &rule.meaning, clauses: rule.clauses })
            .collect(),
    }
}
