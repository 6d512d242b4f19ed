//! A set of tiles: shapes made of squares, and how they may be used.

use std::{collections::BTreeMap, fmt, num::NonZeroU32, str::FromStr};

use itertools::Itertools;

use super::{Isometry, Step};
use crate::{
    base::{
        error::{Error, Result, quoted},
        limits,
        named::named,
    },
    model::Size,
};

/// The tiles of a [`Tiling`](crate::Tiling), by name or from a [piece file](crate::PieceSet::tiles).
///
/// ```
/// use boardcover::{Copies, Tiles};
///
/// let pentominoes: Tiles = "pentominoes".parse()?;
/// assert_ne!(pentominoes.clone().with_copies(Copies::Any), pentominoes);
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiles {
    /// What the tiles are called together.
    pub(crate) name: String,
    /// Each tile's name and shape.
    pub(crate) shapes: Vec<(String, Shape)>,
    pub(crate) turns: Turns,
    pub(crate) copies: Copies,
    /// The tiles that have copies of their own, by name.
    pub(crate) copies_of: BTreeMap<String, Copies>,
}

/// How often a tiling uses each tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Copies {
    /// This often.
    Exactly(NonZeroU32),
    /// Any number of times, none included.
    Any,
    /// Any other range, which is parsed from a text such as `0..1`, `2..` or `0`.
    #[non_exhaustive]
    Between {
        /// The fewest.
        least: u32,
        /// The most, unless there is no end.
        most: Option<u32>,
    },
}

/// The ways in which a tile may be laid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turns {
    /// Turned round or over.
    Free,
    /// Turned round only.
    OneSided,
    /// As it is drawn.
    Fixed,
}
named!(Turns, "way to turn a tile": Free = "free", OneSided = "one-sided", Fixed = "fixed");

/// The steps from a shape's first square to each of its squares, in reading order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shape(Vec<Step>);

impl Tiles {
    pub(crate) fn new(
        name: &str,
        shapes: Vec<(String, Shape)>,
        turns: Turns,
        copies: Copies,
    ) -> Result<Self> {
        limits::TILES.check("the set of tiles", shapes.len() as u64)?;
        if shapes.is_empty() {
            return Err(Error::Invalid(
                "there is no tile; add one, as in { A = \"##/#.\" }".into(),
            ));
        }

        let is_word = |name: &str| {
            !name.is_empty()
                && name.chars().all(|symbol| symbol.is_alphanumeric() || "-_".contains(symbol))
        };
        let tile_names = shapes.iter().map(|(name, _)| name.as_str());
        let malformed = tile_names.clone().chain([name]).find(|name| !is_word(name));
        let repeated = tile_names.duplicates().next();
        if let Some(faulty) = malformed.or(repeated) {
            return Err(Error::Invalid(format!(
                "{} cannot name a tile; give each its own word of letters, digits, - or _",
                quoted(faulty)
            )));
        }
        Ok(Self { name: name.into(), shapes, turns, copies, copies_of: BTreeMap::new() })
    }

    /// Tiles from each one's name and drawing. As in a piece file, each is used once, and their order means nothing.
    pub(crate) fn drawn(drawings: &[(String, String)], turns: Turns) -> Result<Self> {
        let read = |(name, drawing): &(String, String)| match drawing.parse() {
            Ok(shape) => Ok((name.clone(), shape)),
            Err(why) => Err(Error::Invalid(format!("tile {}: {why}", quoted(name)))),
        };
        let shapes = drawings.iter().sorted().map(read).try_collect()?;
        Self::new("tiles", shapes, turns, Copies::Exactly(NonZeroU32::MIN))
    }

    /// The same tiles, with this number of `copies` of each.
    #[must_use]
    pub fn with_copies(self, copies: Copies) -> Self {
        Self { copies, ..self }
    }

    /// The same tiles, with this number of `copies` of the one that has this `name`. It wins over
    /// [`with_copies`](Self::with_copies).
    ///
    /// ```
    /// use boardcover::{Board, Copies, Solver, Tiles, Tiling};
    ///
    /// let tiles = "pentominoes".parse::<Tiles>()?.with_copies(Copies::Any);
    /// let with_a_cross = Tiling::new(tiles.with_copies_of("X", "1".parse()?)?, Board::new(4, 5)?)?;
    /// assert_eq!(Solver::new().count(&with_a_cross)?.exact()?, 8);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn with_copies_of(mut self, name: &str, copies: Copies) -> Result<Self> {
        let names = self.shapes.iter().map(|(known, _)| known.as_str());
        if !names.clone().contains(&name) {
            let names = names.take(50).join(", ");
            return Err(Error::Invalid(format!(
                "there is no tile {}; choose from {names}",
                quoted(name)
            )));
        }
        self.copies_of.insert(name.into(), copies);
        Ok(self)
    }

    /// How often a tiling uses the tile that has this name.
    pub(crate) fn supply(&self, name: &str) -> Size {
        match *self.copies_of.get(name).unwrap_or(&self.copies) {
            Copies::Exactly(copies) => Size::exactly(copies.get().into()),
            Copies::Any => Size::ANY,
            Copies::Between { least, most } => {
                Size { least: least.into(), most: most.map_or(u64::MAX, u64::from) }
            }
        }
    }

    /// What the tiles are called together.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl Turns {
    pub fn isometries(self) -> impl Iterator<Item = Isometry> + Clone {
        Isometry::ALL.into_iter().filter(move |&isometry| match self {
            Self::Free => true,
            Self::OneSided => isometry.is_rotation(),
            Self::Fixed => isometry == Isometry::IDENTITY,
        })
    }
}

impl Shape {
    /// The shape of some squares, which may lie anywhere. There must be at least one.
    fn of(squares: impl Iterator<Item = Step>) -> Self {
        let squares = squares.sorted().collect_vec();
        let first = squares[0];
        let from_first = |square: &Step| Step {
            down: square.down - first.down,
            right: square.right - first.right,
        };
        Self(squares.iter().map(from_first).collect())
    }

    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    pub fn turned(&self, isometry: Isometry) -> Self {
        Self::of(self.steps().iter().map(|&step| isometry.map_step(step)))
    }

    /// Whether a flood fill from the first square reaches all the others.
    fn is_connected(&self) -> bool {
        let mut unreached = self.steps()[1..].to_vec();
        let mut pending = vec![self.steps()[0]];
        while let Some(Step { down, right }) = pending.pop() {
            let is_beside =
                |square: &mut Step| square.down.abs_diff(down) + square.right.abs_diff(right) == 1;
            pending.extend(unreached.extract_if(.., is_beside));
        }
        unreached.is_empty()
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refuse = |why: &str| Err(Error::Invalid(why.into()));
        limits::TILE_SQUARES.check("the tile", text.matches('#').count() as u64)?;
        // Beside a slash, a space might be a gap or only padding.
        let symbols = if text.contains('/') { "#./" } else { "#. \n" };
        if !text.contains('#') || !text.chars().all(|symbol| symbols.contains(symbol)) {
            return refuse(
                "draw a tile with # for a square, . for a gap, / between rows and no spaces; `copies` and \
                 `turns` go beside `tiles`, not in it",
            );
        }

        let squares = (0..).zip(text.split(['/', '\n'])).flat_map(|(down, row)| {
            row.match_indices('#').map(move |(right, _)| Step { down, right: right as i32 })
        });
        match Self::of(squares) {
            shape if shape.is_connected() => Ok(shape),
            _ => refuse("the squares of a tile must be joined edge to edge"),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.steps();
        let columns = steps.iter().map(|step| step.right);
        let (leftmost, rightmost) = columns.minmax().into_option().unwrap_or_default();
        let symbol = |step| if steps.contains(&step) { '#' } else { '.' };
        let draw_row =
            |down| (leftmost..=rightmost).map(|right| symbol(Step { down, right })).join("");
        let rows = steps.iter().map(|step| step.down).dedup();
        rows.map(draw_row).format("/").fmt(f)
    }
}

impl fmt::Display for Copies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(copies) => copies.fmt(f),
            Self::Any => f.pad("any"),
            Self::Between { most: Some(0), .. } => f.pad("0"),
            Self::Between { least, most } => write!(f, "{least}..{}", most.iter().format("")),
        }
    }
}

impl FromStr for Copies {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("any") {
            return Ok(Self::Any);
        }
        let refusal = || {
            let text = quoted(text);
            Error::Invalid(format!("{text} is no number of copies; write 2, 0..1, 1.. or any"))
        };
        let number = |word: &str| word.trim().parse::<u32>().map_err(|_| refusal());
        let (least, most) = match text.trim().split_once("..").unwrap_or((text, text)) {
            (least, "") => (number(least)?, None),
            (least, most) => (number(least)?, Some(number(most.trim_start_matches('='))?)),
        };
        match (NonZeroU32::new(least), most) {
            (_, Some(most)) if most < least => Err(refusal()),
            (None, None) => Ok(Self::Any),
            (Some(copies), Some(most)) if most == least => Ok(Self::Exactly(copies)),
            _ => Ok(Self::Between { least, most }),
        }
    }
}
