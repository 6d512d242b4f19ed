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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Laid {
    pub tile: TileId,
    pub name: String,
    pub squares: Vec<Square>,
}

impl Mosaic {
    /// Equal tiles take their names in turn.
    pub(crate) fn of(tiling: &Tiling, solution: &Solution) -> Self {
        let mut names = tiling.stock.tiles.iter().map(|it| it.names.iter().cycle()).collect_vec();
        let laid = |&choice| {
            let tile = tiling.tile_of(choice);
            let name = names[tile].next().expect("a tile has a name").clone();
            Laid { tile, name, squares: tiling.squares_of(choice) }
        };
        Self { board: tiling.board.clone(), tiles: solution.choices().iter().map(laid).collect() }
    }

    /// The name of each tile, and its squares in reading order.
    pub fn tiles(&self) -> impl Iterator<Item = (&str, &[Square])> {
        self.tiles.iter().map(|it| (it.name.as_str(), &it.squares[..]))
    }

    /// For each square in reading order, the position of the tile that covers it.
    pub(crate) fn owners(&self) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.board.area() as usize];
        for (at, tile) in self.tiles.iter().enumerate() {
            tile.squares.iter().for_each(|&square| owners[self.board.index(square)] = Some(at));
        }
        owners
    }

    /// A tile that is used once has its name's first letter, unless another has taken that. Each other tile
    /// has the first letter that is left and that no neighbour has.
    pub(crate) fn letters(&self) -> Vec<char> {
        let (owners, uses) = (self.owners(), self.tiles.iter().map(|it| &it.name).counts());
        let mut taken = Vec::new();
        let own_letter = |tile: &Laid| {
            let first = tile.name.chars().next().filter(|it| it.is_alphanumeric());
            first
                .filter(|it| uses[&tile.name] == 1 && !taken.contains(it))
                .inspect(|&it| taken.push(it))
        };
        let mut letters = self.tiles.iter().map(own_letter).collect_vec();
        for (at, tile) in self.tiles.iter().enumerate() {
            let touching = tile.squares.iter().flat_map(|&square| beside(&self.board, square));
            let near =
                touching.filter_map(|it| letters[owners[self.board.index(it)]?]).collect_vec();
            let is_free =
                |it: &char| it.is_alphabetic() && !taken.contains(it) && !near.contains(it);
            letters[at] = letters[at].or_else(|| ('A'..).find(is_free));
        }
        letters.into_iter().flatten().collect()
    }

    /// A hole is drawn as `*`.
    pub(crate) fn rows(&self) -> Vec<String> {
        let (owners, letters, columns) =
            (self.owners(), self.letters(), self.board.columns() as usize);
        let symbol = |owner: &Option<usize>| owner.map_or('*', |at| letters[at]);
        let row = |row: usize| owners[row * columns..][..columns].iter().map(symbol).collect();
        (0..self.board.rows() as usize).map(row).collect()
    }
}

/// The squares that share an edge with one.
pub(crate) fn beside(board: &Board, square: Square) -> impl Iterator<Item = Square> {
    let steps = [(-1, 0), (0, -1), (0, 1), (1, 0)].into_iter();
    steps.filter_map(move |(down, right)| board.step(square, Step { down, right }))
}

impl fmt::Display for Mosaic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().join("\n"))
    }
}
