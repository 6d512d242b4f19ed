//! A tile may cut the empty squares of a board in two. If it encloses an area that no tiles can add up to, no solution
//! lies that way.

use itertools::Itertools;
use num_integer::Integer;

use crate::model::Position;

/// A set of items. The squares come first, in the order in which they are filled, and then the counted tiles.
pub(super) type Items = u128;

/// What is known of the areas that tiles can fill.
pub(super) struct Areas {
    /// For each square, those beside it. There are none if some tile is not connected.
    neighbours: Vec<Items>,
    /// Every tile's size is a multiple of the divisor.
    divisor: u32,
    smallest: u32,
}

impl Areas {
    /// `None` unless each of the `tiles` has several of the squares, which have these `positions`.
    pub fn new(positions: &[Position], tiles: impl Iterator<Item = Items> + Clone) -> Option<Self> {
        let smallest =
            tiles.clone().map(Items::count_ones).min().filter(|&smallest| smallest > 1)?;
        let divisor = tiles.clone().fold(0, |divisor, tile| tile.count_ones().gcd(&divisor));
        let beside = |&(row, column): &Position| -> Items {
            let is_beside =
                |other: &Position| other.0.abs_diff(row) + other.1.abs_diff(column) == 1;
            positions.iter().positions(is_beside).map(|square| 1 << square).sum()
        };
        let mut areas =
            Self { neighbours: positions.iter().map(beside).collect(), divisor, smallest };
        if !tiles.clone().all(|tile| areas.first_area(tile) == tile) {
            areas.neighbours.clear();
        }
        Some(areas)
    }

    /// Whether each connected area of the `empty` squares has a size that tiles might add up to.
    pub fn may_fill(&self, mut empty: Items) -> bool {
        while empty != 0 && !self.neighbours.is_empty() {
            let area = self.first_area(empty);
            if area.count_ones() < self.smallest || !area.count_ones().is_multiple_of(self.divisor)
            {
                return false;
            }
            empty &= !area;
        }
        true
    }

    /// The squares `among` some that are connected to the first of those.
    fn first_area(&self, among: Items) -> Items {
        let mut area = 0;
        let mut edge = among & among.wrapping_neg();
        while edge != 0 {
            let square = edge.trailing_zeros() as usize;
            area |= 1 << square;
            edge = (edge | self.neighbours[square] & among) & !area;
        }
        area
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_enclosed_area_must_suit_the_tiles_unless_one_of_them_is_in_pieces() {
        let row = (0..9).map(|column| (0, column)).collect_vec();
        let areas = |tiles: &[Items]| Areas::new(&row, tiles.iter().copied());

        let even = areas(&[0b11, 0b1111]).unwrap();
        assert!(even.may_fill(0b1_1011_1100) && !even.may_fill(0b1110_0111));
        let coprime = areas(&[0b11, 0b111]).unwrap();
        assert!(coprime.may_fill(0b1110_0111) && !coprime.may_fill(0b1111_0001));
        assert!(areas(&[0b11, 0b101]).unwrap().may_fill(0b101));
        assert!(areas(&[0b11, 0b1]).is_none());
    }
}
