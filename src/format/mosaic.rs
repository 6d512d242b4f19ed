//! Reads a tiling: as a grid of letters, or as the places of its tiles.

use itertools::Itertools;

use super::{
    Reading,
    grid::Grid,
    labels::Labels,
    placement::{notation::parse_square, records},
};
use crate::{
    base::{
        bipartite::{Left, Matching, Right},
        budget::Budget,
        error::{Result, quoted},
        index::{Links, Lists},
        text::{self, Line},
    },
    model::{Choice, Solution},
    problem::{
        board::{Board, Cell, NOTHING, Square},
        tiling::{Tiling, beside},
    },
};

/// What a text draws, or why that is no set of tiles.
pub(crate) type Drawn = Result<Solution, String>;

/// Tiles in their places on one line, as in `D:a2,b2 D:a1,b1`.
pub(crate) fn read_places(line: Line, tiling: &Tiling) -> Result<Solution> {
    let place = |word: &str| {
        let (name, squares) = word.split_once(':')?;
        let tile = tiling
            .stock
            .ids()
            .find(|&id| tiling.stock.tiles[id].names.iter().any(|it| it == name))?;
        let squares: Option<Vec<_>> =
            squares.split(',').map(|it| parse_square(&tiling.board, it)).collect();
        tiling.place_of(tile, &squares?.into_iter().sorted().collect_vec())
    };
    let fault = |word| {
        line.error(
            word,
            format!("{} is no tile on its squares; write one as in D:a1,b1", quoted(word)),
        )
    };
    line.words()
        .filter(|&word| word != NOTHING)
        .map(|word| place(word).ok_or_else(|| fault(word)))
        .collect()
}

/// Reads one tiling, in any form that `solve` writes.
pub(crate) fn read_solution(bytes: &[u8], tiling: &Tiling) -> Result<Reading<Drawn>> {
    let text = text::decode(bytes)?;
    if text::lines(&text).next().is_none() && tiling.board.sites().next().is_none() {
        return Ok(Reading::of(Ok(Solution::default())));
    }
    let last =
        text::lines(&text).last().filter(|it| it.text.contains(':') || it.text.trim() == NOTHING);
    let listed = match records::squares_in_svg(&text).transpose()? {
        Some((line, places)) => Line { text: places, ..line },
        None => match (records::read_json_grid(&text), last) {
            (Some(grid), _) => return read_grid(&grid?, tiling),
            (None, None) => return read_grid(&text, tiling),
            (None, Some(last)) if text::lines(&text).count() == 1 => last,
            (None, Some(last)) => {
                return Err(last.error_at_start("put the tiles of one tiling on one line"));
            }
        },
    };
    Ok(Reading::of(Ok(read_places(listed, tiling)?)))
}

/// Squares that touch and have one label are one tile. The labels need not be the tiles' names.
fn read_grid(text: &str, tiling: &Tiling) -> Result<Reading<Drawn>> {
    let board = &tiling.board;
    let (rows, columns) = match board.area() {
        0 => (0, 0),
        _ => (board.rows() as usize, board.columns() as usize),
    };
    let labels = Labels::of(text, rows, columns);
    let grid = Grid::find(text, &labels)?;
    grid.require_stated_size()?;
    let reading = grid.check()?;
    if (grid.rows.len(), grid.width()) != (rows, columns) {
        let why = format!("expected one grid of {}, with a letter for each square", board.size());
        return Err(grid.error(grid.rows.first().unwrap_or(&text), why));
    }
    let labels = Labels::read(text, &grid)?.concat();
    let label = |square| labels[board.index(square)];
    let on_holes = board.all(Cell::Hole).map(label).unique().collect_vec();
    let names_tile = |label: &str| {
        let mut names = tiling.stock.tiles.iter().flat_map(|tile| &tile.names);
        names.any(|name| name.starts_with(label))
    };
    let marks_hole = |label: &&str| match *label {
        "*" | "#" => true,
        "x" | "X" | "0" => on_holes.contains(label) && !names_tile(label),
        _ => false,
    };
    if let Some(label) = board.sites().map(label).find(marks_hole) {
        let shown = quoted(label);
        let why = format!(
            "{shown} could be a hole or a tile, and this square is open; write another letter for a tile"
        );
        return Err(grid.error(label, why));
    }
    Ok(reading.map(|()| tiles(&labels, board).and_then(|all| identify(&all, tiling))))
}

/// The squares of each tile that is drawn.
fn tiles(labels: &[&str], board: &Board) -> Result<Vec<Vec<Square>>, String> {
    let label = |square: Square| labels[board.index(square)];
    let is_blank = |square: Square| ["*", "#", "."].contains(&label(square));
    let is_hole = |square: Square| is_blank(square) || ["x", "X", "0"].contains(&label(square));
    if let Some(hole) = board.all(Cell::Hole).find(|&hole| !is_hole(hole)) {
        return Err(format!("a tile lies on {hole}, which is not open"));
    }
    let (mut links, covered) =
        (Links::new(labels.len()), board.sites().filter(|&it| !is_blank(it)));
    for square in covered.clone() {
        let same = beside(board, square)
            .filter(|&it| board.cell(it) == Cell::Open && label(it) == label(square));
        same.for_each(|other| links.join(board.index(square), board.index(other)));
    }
    let tiles = covered.map(|square| (links.leader(board.index(square)), square)).into_group_map();
    Ok(tiles.into_values().sorted().collect())
}

/// On narrow joined edges, different tiles can cover the same squares. A matching then shares out the copies.
fn identify(drawn: &[Vec<Square>], tiling: &Tiling) -> Drawn {
    let places = |squares: &Vec<Square>| {
        let all =
            tiling.stock.ids().filter_map(|tile| tiling.place_of(tile, squares)).collect_vec();
        let first = squares[0];
        (!all.is_empty())
            .then_some(all)
            .ok_or_else(|| format!("no tile has the shape that starts at {first}"))
    };
    let places: Vec<Vec<Choice>> = drawn.iter().map(places).try_collect()?;
    if places.iter().all(|own| own.len() == 1) {
        return Ok(places.into_iter().flatten().collect());
    }
    let wanted =
        tiling.stock.ids().zip(&tiling.stock.tiles).map(|(id, it)| (id, it.wanted.unwrap_or(0)));
    let copies =
        wanted.flat_map(|(id, count)| (0..count).map(move |_| id)).take(drawn.len()).collect_vec();
    let place_for = |own: &[Choice], copy: usize| {
        own.iter().copied().find(|&it| tiling.tile_of(it) == copies[copy])
    };
    let fitting = |own: &Vec<Choice>| {
        (0..copies.len()).filter(|&it| place_for(own, it).is_some()).map(Right::new).collect_vec()
    };
    let edges: Lists<Right> = places.iter().map(fitting).collect();
    let matching =
        Matching::maximum(&edges, copies.len(), &Budget::endless()).expect("nothing stops it");
    let chosen = |(at, own): (usize, &Vec<Choice>)| {
        matching
            .partner(Left::new(at))
            .and_then(|copy| place_for(own, copy.index()))
            .unwrap_or(own[0])
    };
    Ok(places.iter().enumerate().map(chosen).collect())
}
