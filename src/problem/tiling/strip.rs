//! Tiles on every length of a strip at once.

use itertools::Itertools;

use super::Tiling;
use crate::{
    model::{Family, Pieces, Size, Strip, StripChoice},
    problem::board::{SymmetryMode, Varies},
};

impl Tiling {
    /// The tilings of every length of a strip, if they are a plain count. The board must be open.
    ///
    /// A place is a choice of its first square, and touches its others.
    pub(crate) fn strip(&self, varies: Varies) -> Option<Strip> {
        let Self { tiles: _, board, is_packing, given, pieces, symmetry, stock } = self;
        if *symmetry != SymmetryMode::None || !given.is_empty() {
            return None;
        }
        let number = match *pieces {
            Pieces::Exactly(number) => Size::exactly(number),
            Pieces::Any => Size::ANY,
            Pieces::Max | Pieces::Min => return None,
        };
        let width = varies.width_of_strip(board)?;
        let length = stock.tiles.iter().map(|tile| tile.shape.steps().len()).max()? as u32;
        if u64::from(length) * u64::from(width) > Strip::MOST_REACH {
            return None;
        }

        // No tile is longer than this board, so each can start in its first cross-section.
        let long = Self { board: varies.board(board, length).ok()?, ..self.clone() };
        let mut choices = (0..width).map(|_| Vec::new()).collect_vec();
        for place in (&long as &dyn Family).choices() {
            let squares = long.squares_of(place).into_iter();
            let positions = squares.map(|square| varies.position(square, width)).sorted();
            let positions = positions.collect_vec();
            if let Some(of_first_square) = choices.get_mut(positions[0] as usize) {
                let touches = positions[1..].iter().map(|later| later - positions[0]).collect();
                let counters = vec![0, 1 + long.tile_of(place).index()];
                of_first_square.push(StripChoice { touches, counters });
            }
        }

        let copies = stock.tiles.iter().map(|tile| tile.wanted);
        Some(Strip {
            choices,
            with_choice: Size::exactly(0),
            without_choice: if *is_packing { Size::at_most(1) } else { Size::exactly(1) },
            past_the_end: Size::exactly(0),
            counters: [number].into_iter().chain(copies).collect(),
            least_length: 0,
        })
    }
}
