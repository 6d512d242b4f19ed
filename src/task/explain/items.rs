//! The items of a matrix in the words of the board.
//!
//! A lowering gives an item a short code, such as `R2`, which counts rows from the top. Exports keep those. A
//! reader who has the board in view gets its ranks and files.

use itertools::Itertools;

use super::squares_of;
use crate::{
    base::budget::{Budget, Flow},
    model::Choice,
    problem::{
        board::{Board, Cell, Problem, Square},
        cover::{Cover, ItemId},
        graph::Graph,
        instance::Instance,
        sudoku::Sudoku,
        tiling::TileId,
    },
};

/// The name of a clique lists at most this many of its members.
const MOST_MEMBERS: usize = 4;

// What each sort of item means, as the key below a matrix says it.
const LINE: &str = "A row, a column, a diagonal or another line is covered by each piece on it.";
const ARMY_LINE: &str = "A line has the colour W or B, for the white or the black army, and only pieces of that army \
                         can share it.";
const SHARED_LINE: &str = "A line for one kind takes one piece of that kind, or else any others, which give it the \
                           colour O.";
const CLIQUE: &str = "A clique is some pieces that all attack each other. It takes at most one.";
const ATTACKED: &str =
    "A square or a vertex is covered by each piece that attacks it, and as a rule by its own.";
const PLACE: &str = "A place takes one piece, of whichever kind.";
const GIVEN: &str = "A given is covered only by the piece that the board has placed there.";
const QUOTA: &str = "A quota is covered by each piece in its row, column or region.";
const COUNT: &str = "A count is covered by each piece or tile that it counts.";
const BALANCE: &str =
    "The balance is covered by each white piece, and by a helper wherever no black one stands.";
const TIE: &str = "A tie is covered by a helper when none of its other options is chosen. Helpers make up the \
                   counts that depend on other options.";
const CONTENT: &str =
    "A content is covered by the piece on its square, or by a helper if that is empty.";
const RAY: &str =
    "A ray is covered by the option that says where its first piece stands, or that it has none.";
const VIEW: &str =
    "A view has a colour for each content of its square, so that the rays agree with that.";
const TILED: &str = "A square is covered by the tile that lies on it.";
const TILE: &str = "A tile is covered wherever it is laid.";
const GIVEN_TILE: &str =
    "A given is covered only by the tile that lies on the board from the start.";
const CELL: &str = "A cell, such as r1c2, is covered by the value in it.";
const VALUE: &str = "A value in a row, a column or a box is covered by the cell there that has it.";

/// An item, as a reader is told of it.
pub(crate) struct Item {
    pub name: String,
    /// A user's own items have none.
    pub meaning: Option<&'static str>,
    /// The squares of the picture that the item is about.
    pub squares: Vec<Square>,
    /// The tile that it counts.
    pub tile: Option<TileId>,
}

impl Item {
    fn new(name: impl Into<String>, meaning: &'static str, squares: Vec<Square>) -> Option<Self> {
        Some(Self { name: name.into(), meaning: Some(meaning), squares, tile: None })
    }
}

/// Names every item of a cover. `choices` has the choice of each option, unless it is a helper.
pub(super) fn of(
    instance: Instance,
    cover: &Cover,
    choices: &[Option<Choice>],
    budget: &Budget,
) -> Flow<Vec<Item>> {
    let uses = cover.uses();
    let has_armies = match instance {
        Instance::Board(problem) => problem.rules.is_peaceable(),
        Instance::Graph(graph) => graph.rules.is_peaceable(),
        Instance::Tiling(_) | Instance::Sudoku(_) | Instance::Cover(_) => false,
    };
    let item = |item: ItemId| {
        let code = &cover.names[item];
        let members =
            uses[item].iter().filter_map(|&(option, _)| choices[option.index()]).collect_vec();
        let squares =
            members.iter().flat_map(|&choice| squares_of(instance, choice)).sorted().dedup();
        let named = match instance {
            Instance::Cover(_) => None,
            _ if has_armies && code == "pieces" => Item::new("white count", COUNT, Vec::new()),
            _ if has_armies && code.starts_with("kind") => {
                Item::new("black count", COUNT, Vec::new())
            }
            _ if code == "pieces" => Item::new("piece count", COUNT, Vec::new()),
            _ if code == "tiles" => Item::new("tile count", COUNT, Vec::new()),
            _ if code == "balance" => Item::new(code, BALANCE, Vec::new()),
            Instance::Board(problem) => of_pieces(instance, code, &members)
                .or_else(|| on_a_board(problem, code, squares.collect())),
            Instance::Graph(graph) => {
                of_pieces(instance, code, &members).or_else(|| on_a_graph(graph, code))
            }
            Instance::Tiling(tiling) if code.starts_with('#') => {
                let tile = tiling.stock.tile_named(&code[1..]);
                let item = Item::new(format!("tile {}", &code[1..]), TILE, Vec::new());
                item.map(|item| Item { tile, ..item })
            }
            Instance::Tiling(_) if code.starts_with('@') => {
                Item::new(format!("given {}", &code[1..]), GIVEN_TILE, squares.collect())
            }
            Instance::Tiling(tiling) => {
                let own = squares
                    .chain(tiling.board.sites())
                    .find(|&square| tiling.board.name_of(square) == *code);
                Item::new(code, TILED, own.into_iter().collect())
            }
            Instance::Sudoku(sudoku) => in_a_sudoku(sudoku, code),
        };
        let unnamed =
            || Item { name: code.clone(), meaning: None, squares: Vec::new(), tile: None };
        budget.check().map(|()| named.unwrap_or_else(unnamed))
    };
    Ok(cover.items().map(item).try_collect()?)
}

/// Gives the colours of lines letters in place of their numbers, which would be taken for counts.
pub(super) fn name_colours(instance: Instance, cover: &mut Cover) {
    let Some(problem) = instance.as_board_problem().filter(|problem| !problem.has_blocking())
    else {
        return;
    };
    let letters = if problem.rules.is_peaceable() { "WB" } else { "O" };
    for (colour, letter) in cover.colours.iter_mut().zip(letters.chars()) {
        *colour = letter.into();
    }
}

/// Names a tie or a clique, which both boards and graphs have.
fn of_pieces(instance: Instance, code: &str, members: &[Choice]) -> Option<Item> {
    match code.split_at_checked(1)? {
        ("T", number) => Item::new(format!("tie {number}"), TIE, Vec::new()),
        ("K", _) => {
            let names =
                members.iter().take(MOST_MEMBERS).map(|&choice| instance.family().name_of(choice));
            let rest = (members.len() > MOST_MEMBERS).then(|| "…".into());
            let squares =
                members.iter().flat_map(|&choice| squares_of(instance, choice)).unique().collect();
            Item::new(format!("clique {}", names.chain(rest).format("|")), CLIQUE, squares)
        }
        _ => None,
    }
}

/// Splits off the sign that tells a square's two items apart, and puts it in words. The item with `+` has the lower
/// bound on the square's attackers, and the one with `-` the upper bound.
fn split_bound(code: &str) -> (&str, &'static str) {
    let stripped = |sign, bound| Some((code.strip_suffix(sign)?, bound));
    stripped('+', " (least)").or_else(|| stripped('-', " (most)")).unwrap_or((code, ""))
}

fn on_a_graph(graph: &Graph, code: &str) -> Option<Item> {
    let (code, bound) = split_bound(code);
    let name = |number: &str| Some(graph.vertex_name(number.parse::<usize>().ok()? - 1));
    match code.split_at_checked(1)? {
        ("S", vertex) => {
            Item::new(format!("vertex {}{bound}", name(vertex)?), ATTACKED, Vec::new())
        }
        ("O", vertex) => Item::new(format!("place {}", name(vertex)?), PLACE, Vec::new()),
        _ => None,
    }
}

/// Names an item of a board by its code. `squares` are those of the item's options.
fn on_a_board(problem: &Problem, code: &str, squares: Vec<Square>) -> Option<Item> {
    let board = problem.board();
    let (code, bound) = split_bound(code);
    let symbol = |kind: &str| problem.symbols().get(kind.parse::<usize>().ok()?).copied();

    // A code may start with a kind. Then come its letters, and one or two numbers from 1.
    let (kind, code) = code.split_at(code.find(char::is_alphabetic)?);
    let (letters, numbers) = code.split_at(code.find(|next: char| next.is_ascii_digit())?);
    let place: Vec<u32> = numbers
        .split('_')
        .map(|number| number.parse::<u32>().ok()?.checked_sub(1))
        .collect::<Option<_>>()?;

    let of_square = |word: &str, meaning| {
        let square = Square::new(place[0], *place.get(1)?);
        Item::new(format!("{word} {}{bound}", board.name_of(square)), meaning, vec![square])
    };
    match letters {
        "S" => of_square("square", ATTACKED),
        "O" => of_square("place", PLACE),
        "P" => of_square("given", GIVEN),
        "content" => Item::new(format!("content {numbers}"), CONTENT, Vec::new()),
        "ray" => Item::new(format!("ray {numbers}"), RAY, Vec::new()),
        "view" => Item::new(format!("view {numbers}"), VIEW, Vec::new()),
        "kind" => Item::new(format!("{} count", symbol(numbers)?), COUNT, Vec::new()),
        "QR" | "QC" | "QG" => {
            let zone = zone_name(problem, letters.chars().last()?, place[0]);
            Item::new(format!("quota of {zone}"), QUOTA, squares)
        }
        _ => {
            let name = line_name(problem, letters, place[0], &squares);
            match symbol(kind) {
                Some(rider) => Item::new(format!("{name} for {rider}"), SHARED_LINE, squares),
                None if problem.rules.is_peaceable() => Item::new(name, ARMY_LINE, squares),
                None => Item::new(name, LINE, squares),
            }
        }
    }
}

/// The name of a whole row (`R`), column (`C`) or region, by its number from 0.
pub(super) fn zone_name(problem: &Problem, letter: char, number: u32) -> String {
    let board = problem.board();
    match letter {
        'R' => format!("row {}", board.rows() - number),
        'C' => {
            let square = board.name_of(Square::new(0, number));
            format!("column {}", square.trim_end_matches(char::is_numeric))
        }
        _ => {
            let regions = problem.variants.regions.as_ref().expect("there is no other zone");
            format!("region {}", regions.names.of(number as usize))
        }
    }
}

/// The name of a line. Walls cut a row or a column into several lines, so then each is named by its ends.
fn line_name(problem: &Problem, letters: &str, number: u32, squares: &[Square]) -> String {
    let board = problem.board();
    let ends = squares.iter().minmax_by_key(|square| (square.column, square.row));
    let Some((&first, &last)) = ends.into_option() else {
        return "a line with no option".into();
    };

    let from = board.name_of(first);
    let to = board.name_of(last);
    let is_whole = board.count(Cell::Wall) == 0;
    match letters {
        "R" if is_whole => zone_name(problem, 'R', first.row),
        "C" if is_whole => zone_name(problem, 'C', first.column),
        "R" if first == last => format!("row at {from}"),
        "C" if first == last => format!("column at {from}"),
        "R" => format!("row {from}–{to}"),
        "C" => format!("column {to}–{from}"),
        "U" => format!("diagonal {from}↗"),
        "D" => format!("diagonal {from}↘"),
        _ => format!("line {} through {from}", number + 1),
    }
}

/// Names a cell, whose code is like `r1c2`, or a value in a unit, whose code is like `b3=7`.
fn in_a_sudoku(sudoku: &Sudoku, code: &str) -> Option<Item> {
    let grid = Board::square(sudoku.side()).ok()?;
    let Some((unit, value)) = code.split_once('=') else {
        let (row, column) = code.strip_prefix('r')?.split_once('c')?;
        let row: u32 = row.parse().ok()?;
        let column: u32 = column.parse().ok()?;
        return Item::new(code, CELL, vec![Square::new(row - 1, column - 1)]);
    };

    let (letter, number) = unit.split_at(1);
    let sort = "rcbd".find(letter)?;
    let index = number.parse::<usize>().ok()? - 1;
    let unit = sort * sudoku.side() as usize + index;
    let squares =
        grid.squares().filter(|&square| sudoku.units_of(grid.index(square)).contains(&unit));
    let noun = ["row", "column", "box", "diagonal"][sort];
    let name = if letter == "b" { sudoku.box_names.of(index) } else { number.into() };
    Item::new(format!("{value} in {noun} {name}"), VALUE, squares.collect())
}
