//! One tiling, and the letters that draw it.

use std::fmt;

use itertools::Itertools;

use super::{TileId, Tiling};
use crate::{
    model::Solution,
    problem::board::{Board, Square, Step},
};

/// A solution of a [`Tiling`]. It is displayed as a grid of letters, in which touching tiles differ.
///
/// ```
/// use boardcover::{Board, Solver, Tiling};
///
/// let strip = Tiling::new("dominoes".parse()?, Board::new(1, 4)?)?;
/// let mosaic = Solver::new().solve(&strip)?.exact()?.unwrap();
/// assert_eq!((mosaic.tiles().count(), mosaic.to_string()), (2, "AABB".into()));
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mosaic {
    pub(crate) board: Board,
    pub(crate) tiles: Vec<Laid>,
}

/// A tile on its squares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Laid {
    pub tile: TileId,
    pub name: String,
    pub squares: Vec<Square>,
}

impl Mosaic {
    /// Equal tiles take their names in turn, as far as the supply of each allows.
    pub(crate) fn of(tiling: &Tiling, solution: &Solution) -> Self {
        let unused = |name| (name, tiling.tiles.supply(name), 0);
        let tiles = tiling.stock.tiles.iter();
        let mut uses = tiles
            .map(|tile| tile.names.iter().map(String::as_str).map(unused).collect_vec())
            .collect_vec();
        let laid = |&choice| {
            let tile = tiling.tile_of(choice);
            let next = uses[tile].iter_mut().min_by_key(|(_, supply, used)| {
                (*used >= supply.least, *used >= supply.most, *used)
            });
            let (name, _, used) = next.expect("a tile has a name");
            *used += 1;
            let name = (*name).to_owned();
            Laid { tile, name, squares: tiling.squares_of(choice) }
        };
        Self { board: tiling.board.clone(), tiles: solution.choices().iter().map(laid).collect() }
    }

    /// The name of each tile, and its squares in reading order.
    pub fn tiles(&self) -> impl Iterator<Item = (&str, &[Square])> {
        self.tiles.iter().map(|tile| (tile.name.as_str(), &tile.squares[..]))
    }

    /// For each square in reading order, the position of the tile that covers it.
    pub(crate) fn owners(&self) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.board.area() as usize];
        for (position, tile) in self.tiles.iter().enumerate() {
            for &square in &tile.squares {
                owners[self.board.index(square)] = Some(position);
            }
        }
        owners
    }

    /// A letter for each tile. A tile that is used once has its name's first letter, unless another has reserved that.
    /// Each other tile has the first letter that is not reserved and that no neighbour has.
    pub(crate) fn letters(&self) -> Vec<char> {
        let uses_of_name = self.tiles.iter().map(|tile| &tile.name).counts();
        let mut letters = vec![None; self.tiles.len()];
        let mut reserved = Vec::new();
        for (letter, tile) in letters.iter_mut().zip(&self.tiles) {
            if let Some(initial) = tile.name.chars().next()
                && initial.is_alphanumeric()
                && uses_of_name[&tile.name] == 1
                && !reserved.contains(&initial)
            {
                reserved.push(initial);
                *letter = Some(initial);
            }
        }

        let owners = self.owners();
        for (position, tile) in self.tiles.iter().enumerate() {
            if letters[position].is_some() {
                continue;
            }
            let touching = tile.squares.iter().flat_map(|&square| beside(&self.board, square));
            let neighbours = touching.filter_map(|square| owners[self.board.index(square)]);
            let nearby = neighbours.filter_map(|neighbour| letters[neighbour]).collect_vec();
            let is_free = |letter: &char| {
                letter.is_alphabetic() && !reserved.contains(letter) && !nearby.contains(letter)
            };
            letters[position] = ('A'..).find(is_free);
        }
        letters.into_iter().flatten().collect()
    }

    /// The rows of the grid of letters. A hole is drawn as `*`, and a square that stays uncovered as `.`.
    pub(crate) fn rows(&self) -> Vec<String> {
        let board = &self.board;
        let owners = self.owners();
        let letters = self.letters();
        let symbol = |square: Square| match owners[board.index(square)] {
            Some(tile) => letters[tile],
            None if board.cell(square).is_site() => '.',
            None => '*',
        };
        let row =
            |row| (0..board.columns()).map(|column| symbol(Square::new(row, column))).collect();
        (0..board.rows()).map(row).collect()
    }
}

/// The squares that have an edge in common with `square`.
pub(crate) fn beside(board: &Board, square: Square) -> impl Iterator<Item = Square> {
    let steps = [(-1, 0), (0, -1), (0, 1), (1, 0)].into_iter();
    steps.filter_map(move |(down, right)| board.step(square, Step { down, right }))
}

impl fmt::Display for Mosaic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().join("\n"))
    }
}
