//! The family of tilings: tiles cover each open square of a board once.
//!
//! A *pose* is a tile turned one way. A *place* is a pose with its first square somewhere on the board, and each place
//! is a choice. Tiles are laid in three ways: by `places` for the numbering and the matrix, by `slides` for a formula,
//! and by the `judge`, which compares what is drawn with the tiles themselves.

mod family;
mod judge;
mod mosaic;
mod obstacle;
mod places;
mod slides;
mod strip;

use std::{collections::BTreeMap, fmt};

use itertools::Itertools;

pub use self::mosaic::Mosaic;
pub(crate) use self::mosaic::beside;
use crate::{
    base::{
        error::{Error, Result},
        index::index_type,
        limits,
        message::{Message, message},
    },
    model::Pieces,
    problem::board::{Board, Cell, Copies, Motion, Shape, SymmetryMode, Tiles, Topology, Turn},
};

index_type! {
    /// A tile, together with any others that are equal to it.
    pub(crate) struct TileId
}

/// The ways to cover each open square of a board once with tiles. Equal tiles are not told apart.
///
/// ```
/// use boardcover::{Board, Solver, Tiling};
///
/// let dominoes = Tiling::new("dominoes".parse()?, Board::new(2, 3)?)?;
/// assert_eq!(Solver::new().count(&dominoes)?.exact()?, 3);
/// assert_eq!(Solver::new().count(&dominoes.up_to_symmetry()?)?.exact()?, 2);
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiling {
    pub(crate) tiles: Tiles,
    /// The board has only open squares and holes.
    pub(crate) board: Board,
    pub(crate) pieces: Pieces,
    pub(crate) symmetry: SymmetryMode,
    pub(crate) stock: Stock,
}

/// The distinct tiles and their poses, which follow from the set of tiles whatever the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stock {
    pub tiles: Vec<Tile>,
    /// In ascending order of their shapes, on which the numbers of the choices depend.
    poses: Vec<Pose>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Pose {
    shape: Shape,
    tile: TileId,
}

/// Tiles that are equal after some allowed turn, and so are not told apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tile {
    /// A name for each of the equal tiles.
    pub names: Vec<String>,
    /// The first of them, as it is drawn.
    shape: Shape,
    /// How many copies a tiling has, unless any number will do.
    pub wanted: Option<u64>,
    /// Positions in the list of all poses, ascending.
    poses: Vec<usize>,
}

impl Stock {
    fn of(Tiles { name: _, shapes, turns, copies }: &Tiles) -> Self {
        let mut tiles: Vec<Tile> = Vec::new();
        let mut tile_of_pose = BTreeMap::new();
        for (name, shape) in shapes {
            let fresh = TileId::new(tiles.len());
            let id = *tile_of_pose.entry(shape.clone()).or_insert(fresh);
            if id == fresh {
                tile_of_pose
                    .extend(turns.isometries().map(|isometry| (shape.turned(isometry), id)));
                tiles.push(Tile {
                    names: Vec::new(),
                    shape: shape.clone(),
                    wanted: None,
                    poses: Vec::new(),
                });
            }
            tiles[id].names.push(name.clone());
            if let Copies::Exactly(copies) = copies {
                *tiles[id].wanted.get_or_insert(0) += u64::from(copies.get());
            }
        }

        let poses =
            tile_of_pose.into_iter().map(|(shape, tile)| Pose { shape, tile }).collect_vec();
        for (position, pose) in poses.iter().enumerate() {
            tiles[pose.tile].poses.push(position);
        }
        Self { tiles, poses }
    }

    pub fn ids(&self) -> impl Iterator<Item = TileId> + Clone + use<> {
        (0..self.tiles.len()).map(TileId::new)
    }

    /// The squares of all the poses together.
    fn squares(&self) -> u64 {
        self.poses.iter().map(|pose| pose.shape.steps().len() as u64).sum()
    }
}

impl Tiling {
    /// The tilings of a board, with any number of tiles. Its holes and walls stay uncovered, and it may have
    /// no other marks. Its area, times the squares of all the tiles in all their turns, may be 50 million.
    pub fn new(tiles: Tiles, mut board: Board) -> Result<Self> {
        let stock = Stock::of(&tiles);
        let entries = board.area().saturating_mul(stock.squares());
        limits::ENTRIES.check("the matrix of the tiling", entries)?;

        for (square, cell) in board.exceptions().collect_vec() {
            if !matches!(cell, Cell::Hole | Cell::Wall) {
                return Err(Error::Invalid(format!(
                    "a board to tile has only open squares, holes and walls, but {square} is marked as {cell}"
                )));
            }
            board.set(square, Cell::Hole)?;
        }
        Ok(Self { tiles, board, pieces: Pieces::Any, symmetry: SymmetryMode::None, stock })
    }

    /// The same tiling with this number of tiles in all.
    #[must_use]
    pub fn with_pieces(self, pieces: Pieces) -> Self {
        Self { pieces, ..self }
    }

    /// Takes rotations and reflections of a tiling as one. They must keep the board and the set of tiles.
    pub fn up_to_symmetry(self) -> Result<Self> {
        self.with_symmetry(SymmetryMode::Classes { shifts: false })
    }

    /// Takes rotations and reflections of a tiling as one, and also its translations along the joined edges.
    pub fn up_to_symmetry_and_shifts(self) -> Result<Self> {
        self.with_symmetry(SymmetryMode::Classes { shifts: true })
    }

    /// Takes only the tilings that this turn leaves unchanged.
    pub fn invariant_under(self, turn: Turn) -> Result<Self> {
        self.with_symmetry(SymmetryMode::Invariant(turn))
    }

    fn with_symmetry(self, mode: SymmetryMode) -> Result<Self> {
        let symmetry = self.symmetry.and(mode)?;
        Self { symmetry, ..self }.checked()
    }

    /// Refuses a number of tiles that the supply rules out. Its author most likely wants to choose among the tiles.
    pub(crate) fn require_number_in_supply(&self) -> Result<()> {
        match self.doubt_about_supply("with_copies(Copies::Any)".into()) {
            Some(why) => Err(Error::Invalid(why.to_string())),
            None => Ok(()),
        }
    }

    /// Why the tiling is refused, if the supply rules its number of tiles out. `any_copies` is how its author would ask
    /// for an unlimited supply.
    pub(crate) fn doubt_about_supply(&self, any_copies: Message) -> Option<Message> {
        let supply: u64 = self.stock.tiles.iter().map(|tile| tile.wanted).sum::<Option<_>>()?;
        match self.pieces {
            Pieces::Exactly(asked) if asked != supply => Some(message![
                format!("every tiling uses all {supply} of these tiles, so none has {asked}; "),
                "leave the number of pieces out, or give ",
                any_copies,
                " to use each shape any number of times"
            ]),
            _ => None,
        }
    }

    /// Refuses a use of symmetry that the board or the tiles do not have.
    pub(crate) fn checked(self) -> Result<Self> {
        self.symmetry.require_fit(&self.board)?;
        match self.symmetry.invariant().filter(|&turn| !self.is_kept_by(turn.into())) {
            Some(turn) => Err(Error::Invalid(format!(
                "{} is no symmetry of this tiling: it changes the board or the tiles' turns",
                turn.in_words()
            ))),
            None => Ok(self),
        }
    }

    /// Whether a motion maps the board and the set of tiles onto themselves. It may exchange two tiles, such as a
    /// one-sided tile and its mirror image, if they are equally many.
    fn is_kept_by(&self, motion: Motion) -> bool {
        let board = &self.board;
        let Stock { tiles, poses } = &self.stock;
        let keeps_cell = |(square, cell)| board.cell(motion.map(board, square)) == cell;
        let keeps_pose = |pose: &Pose| {
            let image = self.tile_with(&pose.shape.turned(motion.isometry));
            image.is_some_and(|image| tiles[image].wanted == tiles[pose.tile].wanted)
        };
        motion.fits(board) && board.exceptions().all(keeps_cell) && poses.iter().all(keeps_pose)
    }

    /// The tile that has a pose of this shape.
    fn tile_with(&self, shape: &Shape) -> Option<TileId> {
        let poses = &self.stock.poses;
        let position = poses.binary_search_by(|pose| pose.shape.cmp(shape)).ok()?;
        Some(poses[position].tile)
    }

    fn in_words(&self, pieces: Pieces) -> String {
        let Self { tiles, board, pieces: _, symmetry, stock: _ } = self;
        let surface = match board.topology() {
            Topology::Plane => board.size(),
            joined => format!("the {} {joined}", board.size()),
        };
        let number = match pieces {
            Pieces::Exactly(number) => format!("{number} "),
            Pieces::Max => "the most ".into(),
            Pieces::Min => "the fewest ".into(),
            Pieces::Any => String::new(),
        };
        let mut text = format!("tilings of {surface} by {number}{}", tiles.name);
        if let Copies::Exactly(copies) = tiles.copies {
            text += &format!(", {copies} of each");
        }
        text + &symmetry.in_words()
    }
}

impl fmt::Display for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_words(self.pieces))
    }
}
