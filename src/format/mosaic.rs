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
        error::{Error, Result, quoted},
        index::{Lists, UnionFind},
        text::{self, Line},
    },
    model::{Choice, Solution, Words},
    problem::{
        board::{Board, Cell, NOTHING, Square},
        tiling::{Mosaic, Tiling, beside},
    },
};

/// The tiling that a text draws, or why the drawing is no set of tiles.
pub(crate) type Drawn = Result<Solution, String>;

/// Reads tiles in their places on one line, as in `D:a2,b2 D:a1,b1`.
pub(crate) fn read_places(line: Line, tiling: &Tiling) -> Result<Solution> {
    let place = |word: &str| {
        let (name, squares) = word.split_once(':')?;
        let tile = tiling.stock.tile_named(name)?;
        let squares = squares.split(',').map(|square| parse_square(&tiling.board, square));
        let mut squares = squares.collect::<Option<Vec<_>>>()?;
        squares.sort();
        tiling.place_of(tile, &squares)
    };
    let fault = |word| {
        let why = format!("{} is no tile on its squares; write one as in D:a1,b1", quoted(word));
        line.error(word, why)
    };
    line.words()
        .filter(|&word| word != NOTHING)
        .map(|word| place(word).ok_or_else(|| fault(word)))
        .collect()
}

/// Reads one tiling, in any form that `solve` writes.
pub(crate) fn read_solution(bytes: &[u8], tiling: &Tiling) -> Result<Reading<Drawn>> {
    read(bytes, tiling, !tiling.is_extended())
}

/// Reads the tiles that are given, in the same forms. Returns the tiling that has them.
pub(crate) fn read_given(bytes: &[u8], tiling: Tiling) -> Result<Reading<Tiling>> {
    let reading = read(bytes, &tiling, false)?;
    let places = reading.value.as_ref().map_err(|why| Error::input(why.clone()))?;
    let given = Mosaic::of(&tiling, places);
    let tiling = tiling.with_given(given.tiles())?;
    Ok(reading.map(|_| tiling))
}

/// If `copies_decide`, the tiles are all that the supply has, or it is endless.
fn read(bytes: &[u8], tiling: &Tiling, copies_decide: bool) -> Result<Reading<Drawn>> {
    let text = text::decode(bytes)?;
    if text::lines(&text).next().is_none() && tiling.board.sites().next().is_none() {
        return Ok(Reading::of(Ok(Solution::default())));
    }

    if let Some((line, places)) = records::squares_in_svg(&text).transpose()? {
        return Ok(Reading::of(Ok(read_places(Line { text: places, ..line }, tiling)?)));
    }
    if let Some(grid) = records::read_json_grid(&text) {
        return read_grid(&grid?, tiling, copies_decide);
    }

    let lists_places = |line: &Line| line.text.contains(':') || line.text.trim() == NOTHING;
    let Some(last) = text::lines(&text).last().filter(lists_places) else {
        return read_grid(&text, tiling, copies_decide);
    };
    if text::lines(&text).count() > 1 {
        return Err(last.error_at_start("put the tiles of one tiling on one line"));
    }
    Ok(Reading::of(Ok(read_places(last, tiling)?)))
}

/// Reads a grid in which squares that touch and have the same label are one tile. The labels need not be the tiles'
/// names.
fn read_grid(text: &str, tiling: &Tiling, copies_decide: bool) -> Result<Reading<Drawn>> {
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
    require_no_hole_on_open_square(&labels, &grid, tiling)?;
    let candidates = match tiles(&labels, board).and_then(|drawn| candidates(&drawn, tiling)) {
        Ok(candidates) => candidates,
        Err(why) => return Ok(reading.map(|()| Err(why))),
    };
    if copies_decide && candidates.iter().any(|places| places.len() > 1) {
        return Ok(reading.map(|()| Ok(match_with_copies(&candidates, tiling))));
    }

    // On narrow joined edges, different tiles can cover the same squares.
    let only = |places: &Vec<Choice>| match places[..] {
        [place] => Ok(place),
        _ => {
            let label = labels[board.index(tiling.squares_of(places[0])[0])];
            let why = format!(
                "several tiles could cover these squares; name each on one line, as in {}",
                tiling.name_of(places[0])
            );
            Err(grid.error(label, why))
        }
    };
    let solution = candidates.iter().map(only).try_collect()?;
    Ok(reading.map(|()| Ok(solution)))
}

/// Refuses a label on an open square that could also mark a hole.
fn require_no_hole_on_open_square(labels: &[&str], grid: &Grid, tiling: &Tiling) -> Result<()> {
    let board = &tiling.board;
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
    Ok(())
}

/// The squares of each tile that is drawn: the connected components of equal labels.
fn tiles(labels: &[&str], board: &Board) -> Result<Vec<Vec<Square>>, String> {
    let label = |square: Square| labels[board.index(square)];
    let is_blank = |square: Square| ["*", "#", ".", "?"].contains(&label(square));
    let is_hole = |square: Square| is_blank(square) || ["x", "X", "0"].contains(&label(square));
    if let Some(hole) = board.all(Cell::Hole).find(|&hole| !is_hole(hole)) {
        return Err(format!("a tile lies on {hole}, which is not open"));
    }

    let covered = board.sites().filter(|&square| !is_blank(square));
    let mut links = UnionFind::new(labels.len());
    for square in covered.clone() {
        for neighbour in beside(board, square) {
            if board.cell(neighbour).is_site() && label(neighbour) == label(square) {
                links.join(board.index(square), board.index(neighbour));
            }
        }
    }
    let tiles = covered.map(|square| (links.leader(board.index(square)), square)).into_group_map();
    Ok(tiles.into_values().sorted().collect())
}

/// For each drawn shape, the places of the tiles that it could be.
fn candidates(drawn: &[Vec<Square>], tiling: &Tiling) -> Result<Vec<Vec<Choice>>, String> {
    let places = |squares: &Vec<Square>| {
        let fitting =
            tiling.stock.ids().filter_map(|tile| tiling.place_of(tile, squares)).collect_vec();
        if fitting.is_empty() {
            return Err(format!("no tile has the shape that starts at {}", squares[0]));
        }
        Ok(fitting)
    };
    drawn.iter().map(places).collect()
}

/// Picks one of the `candidates` for each shape. A maximum
/// matching of shapes with the wanted copies of the tiles decides.
fn match_with_copies(candidates: &[Vec<Choice>], tiling: &Tiling) -> Solution {
    let tiles = tiling.stock.ids().zip(&tiling.stock.tiles);
    let copies = tiles.flat_map(|(id, tile)| (0..tile.wanted.least).map(move |_| id));
    let copies = copies.take(candidates.len()).collect_vec();
    let place_for = |places: &[Choice], copy: usize| {
        places.iter().copied().find(|&place| tiling.tile_of(place) == copies[copy])
    };

    let fitting_copies = |places: &Vec<Choice>| {
        let fitting = (0..copies.len()).filter(|&copy| place_for(places, copy).is_some());
        fitting.map(Right::new).collect_vec()
    };
    let edges: Lists<Right> = candidates.iter().map(fitting_copies).collect();
    let matching =
        Matching::maximum(&edges, copies.len(), &Budget::endless()).expect("nothing stops it");

    // A shape that is left without a copy takes any of its places, and the judge says what is wrong.
    let chosen = |(shape, places): (usize, &Vec<Choice>)| {
        let copy = matching.partner(Left::new(shape));
        copy.and_then(|copy| place_for(places, copy.index())).unwrap_or(places[0])
    };
    candidates.iter().enumerate().map(chosen).collect()
}
