//! The family of tilings: tiles cover each open square of a board once, or in a *packing* at most once.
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
    model::{Choice, Pieces, Size},
    problem::board::{
        Board, Cell, Copies, Motion, Shape, Square, SymmetryMode, Tiles, Topology, Turn,
    },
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
    /// The board has only open squares, holes and exempt squares, and in a packing none of the last.
    pub(crate) board: Board,
    /// Whether the board has open squares, all of which may stay uncovered.
    pub(crate) is_packing: bool,
    /// The places that every tiling has, ascending.
    pub(crate) given: Vec<Choice>,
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
    pub shape: Shape,
    /// How many copies a tiling has.
    pub wanted: Size,
    /// Positions in the list of all poses, ascending.
    poses: Vec<usize>,
}

impl Stock {
    fn of(set: &Tiles) -> Self {
        let Tiles { shapes, turns, .. } = set;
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
                    wanted: Size::exactly(0),
                    poses: Vec::new(),
                });
            }
            tiles[id].names.push(name.clone());
            tiles[id].wanted = tiles[id].wanted + set.supply(name);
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

    pub fn tile_named(&self, name: &str) -> Option<TileId> {
        self.ids().find(|&tile| self.tiles[tile].names.iter().any(|known| known == name))
    }

    /// How many tiles a tiling has, as far as the supply says.
    fn supply(&self) -> Size {
        self.tiles.iter().fold(Size::exactly(0), |sum, tile| sum + tile.wanted)
    }

    /// The squares of all the poses together.
    fn squares(&self) -> u64 {
        self.poses.iter().map(|pose| pose.shape.steps().len() as u64).sum()
    }
}

impl Tiling {
    /// The tilings of a board, with any number of tiles. Its holes and walls stay uncovered, its exempt squares may, and
    /// it may have no other marks. Its area, times the squares of all the tiles in all their turns, may be 50 million.
    pub fn new(tiles: Tiles, mut board: Board) -> Result<Self> {
        let stock = Stock::of(&tiles);
        let entries = board.area().saturating_mul(stock.squares());
        limits::ENTRIES.check("the matrix of the tiling", entries)?;

        if stock.supply().most == 0 {
            return Err(Error::Invalid("no tile has any copies; give 1 or more of some".into()));
        }

        for (square, cell) in board.exceptions().collect_vec() {
            match cell {
                Cell::Exempt => {}
                Cell::Hole | Cell::Wall => board.set(square, Cell::Hole)?,
                _ => {
                    return Err(Error::Invalid(format!(
                        "a board to tile has only open and exempt squares, holes and walls, but {square} is marked as {cell}"
                    )));
                }
            }
        }
        let is_all_exempt = board.has_marks() && board.count(Cell::Open) == 0;
        let tiling = Self {
            tiles,
            board,
            is_packing: false,
            given: Vec::new(),
            pieces: Pieces::Any,
            symmetry: SymmetryMode::None,
            stock,
        };
        Ok(if is_all_exempt { tiling.packing() } else { tiling })
    }

    /// The same tiles and board, on which open squares may stay uncovered.
    ///
    /// ```
    /// use boardcover::{Board, Solver, Tiling};
    ///
    /// let packings = Tiling::new("dominoes".parse()?, Board::square(3)?)?.packing();
    /// assert_eq!(Solver::new().max(&packings)?.exact()?.unwrap().tiles().count(), 4);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    #[must_use]
    pub fn packing(mut self) -> Self {
        for square in self.board.all(Cell::Exempt).collect_vec() {
            self.board.set(square, Cell::Open).expect("it is on the board");
        }
        Self { is_packing: self.board.site_count() > 0, ..self }
    }

    /// Takes only the tilings that have these tiles, by their names and their squares. They count among the copies and the
    /// pieces.
    pub fn with_given<'a>(
        mut self,
        tiles: impl IntoIterator<Item = (&'a str, &'a [Square])>,
    ) -> Result<Self> {
        let tiles = tiles.into_iter().map(|(name, squares)| (name.into(), squares.into()));
        let given = self.places_of(&tiles.collect_vec()).map_err(Error::Invalid)?;
        self.given = given.choices().to_vec();
        self.checked()
    }

    /// The name and the squares of each given tile.
    pub(crate) fn given_tiles(&self) -> impl Iterator<Item = (&str, Vec<Square>)> {
        let name = |place| self.stock.tiles[self.tile_of(place)].names[0].as_str();
        self.given.iter().map(move |&place| (name(place), self.squares_of(place)))
    }

    /// Whether a square that can take a tile need not have one.
    pub(crate) fn may_stay_bare(&self, square: Square) -> bool {
        self.is_packing || self.board.cell(square) == Cell::Exempt
    }

    pub(crate) fn has_optional_squares(&self) -> bool {
        self.is_packing || self.board.has_marks()
    }

    /// Whether it has more than one plain number of copies, and squares that must all be covered.
    pub(crate) fn is_extended(&self) -> bool {
        let Self { tiles, board: _, is_packing: _, given, pieces: _, symmetry: _, stock: _ } = self;
        matches!(tiles.copies, Copies::Between { .. })
            || !tiles.copies_of.is_empty()
            || !given.is_empty()
            || self.has_optional_squares()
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
        let spelled = |copies: &str| format!("with_copies(\"{copies}\".parse()?)").into();
        match self.doubt_about_supply(spelled) {
            Some(why) => Err(Error::Invalid(why.to_string())),
            None => Ok(()),
        }
    }

    /// Why the tiling is refused, if it asks for another number of tiles than all that there are. `spelled` says how its
    /// author would give a number of copies.
    pub(crate) fn doubt_about_supply(&self, spelled: impl Fn(&str) -> Message) -> Option<Message> {
        let Size { least: supply, most } = self.stock.supply();
        match self.pieces {
            Pieces::Exactly(asked) if supply == most && asked != supply => Some(message![
                format!("every tiling uses all {supply} of these tiles, so none has {asked}; "),
                "leave the number of pieces out, or give ",
                spelled("0..1"),
                " to choose among the tiles, or ",
                spelled("any"),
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
                "{} is no symmetry of this tiling: it changes the board, the tiles' turns or the given tiles",
                turn.in_words()
            ))),
            None => Ok(self),
        }
    }

    /// Whether a motion maps the board, the set of tiles and the given ones onto themselves. It may exchange two tiles, such as a
    /// one-sided tile and its mirror image, if they are equally many.
    fn is_kept_by(&self, motion: Motion) -> bool {
        let board = &self.board;
        let Stock { tiles, poses } = &self.stock;
        let keeps_cell = |(square, cell)| board.cell(motion.map(board, square)) == cell;
        let keeps_pose = |pose: &Pose| {
            let image = self.tile_with(&pose.shape.turned(motion.isometry));
            image.is_some_and(|image| tiles[image].wanted == tiles[pose.tile].wanted)
        };
        let keeps_given =
            |&place: &Choice| self.given.binary_search(&self.moved(motion, place)).is_ok();
        motion.fits(board)
            && board.exceptions().all(keeps_cell)
            && poses.iter().all(keeps_pose)
            && self.given.iter().all(keeps_given)
    }

    /// The image of a place under a motion that keeps the board and the set of tiles.
    fn moved(&self, motion: Motion, place: Choice) -> Choice {
        let shape = self.stock.tiles[self.tile_of(place)].shape.turned(motion.isometry);
        let tile = self.tile_with(&shape).expect("a symmetry keeps the tiles");
        let squares =
            self.squares_of(place).into_iter().map(|square| motion.map(&self.board, square));
        self.place_of(tile, &squares.sorted().collect_vec()).expect("a symmetry keeps the board")
    }

    /// The tile that has a pose of this shape.
    fn tile_with(&self, shape: &Shape) -> Option<TileId> {
        let poses = &self.stock.poses;
        let position = poses.binary_search_by(|pose| pose.shape.cmp(shape)).ok()?;
        Some(poses[position].tile)
    }

    fn in_words(&self, pieces: Pieces) -> String {
        let Self { tiles, board, is_packing, given, pieces: _, symmetry, stock: _ } = self;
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
        let noun = if *is_packing { "packings" } else { "tilings" };
        let mut text = format!("{noun} of {surface} by {number}{}", tiles.name);
        text.extend(tiles.copies_of.iter().map(|(name, copies)| format!(", {copies} of {name}")));
        if tiles.copies != Copies::Any {
            let others = if tiles.copies_of.is_empty() { "" } else { " other" };
            text += &format!(", {} of each{others}", tiles.copies);
        }
        if !given.is_empty() {
            text += &format!(", with {} given", given.len());
        }
        text + &symmetry.in_words()
    }
}

impl fmt::Display for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_words(self.pieces))
    }
}
