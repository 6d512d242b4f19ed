//! A tiling for a formula: each tile is turned as it is drawn, and slid over the board.
//!
//! This makes no use of the table of poses, except to ask for the number of a place that it has found.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Tiling;
use crate::{
    base::{
        budget::{Budget, Flow},
        error::Error,
        index::Lists,
    },
    model::{ChoiceId, Model},
    problem::board::{Cell, Square, Topology, Turns},
};

/// A row and a column, which need not be on the board.
type Point = (i64, i64);

/// Each way to turn a drawing, with its top and its left at 0.
fn turned(mut points: Vec<Point>, turns: Turns) -> BTreeSet<Vec<Point>> {
    let ways = match turns {
        Turns::Fixed => 1,
        Turns::OneSided => 4,
        Turns::Free => 8,
    };
    let mut all = BTreeSet::new();
    for way in 1..=ways {
        let (top, left) = points.iter().fold(points[0], |a, b| (a.0.min(b.0), a.1.min(b.1)));
        all.insert(
            points.iter().map(|&(row, column)| (row - top, column - left)).sorted().collect(),
        );
        // After three quarter-turns, the tile is turned over.
        for (row, column) in &mut points {
            (*row, *column) = if way == 4 { (*row, -*column) } else { (*column, -*row) };
        }
    }
    all
}

impl Tiling {
    /// The squares under a drawing whose corner is at a square, if they are distinct and open.
    fn under(&self, points: &[Point], corner: Square) -> Option<Vec<Square>> {
        let (board, topology) = (&self.board, self.board.topology());
        let wrap =
            |at: i64, side: u32, is_joined| if is_joined { at as u32 % side } else { at as u32 };
        let square = |&(down, right): &Point| {
            let row = wrap(down + i64::from(corner.row), board.rows(), topology == Topology::Torus);
            let column = right + i64::from(corner.column);
            Square::new(row, wrap(column, board.columns(), topology != Topology::Plane))
        };
        let squares = points.iter().map(square).sorted().dedup().collect_vec();
        let are_open = squares.iter().all(|&it| board.get(it) == Some(Cell::Open));
        (are_open && squares.len() == points.len()).then_some(squares)
    }

    pub(super) fn formula(&self, budget: &Budget) -> Flow<Model<'_>> {
        let unknown = || Error::Rejected("the formula has a place that the matrix lacks".into());
        // Each place has its choice, its tile, and the number of its list of squares.
        let mut places = Vec::new();
        let mut squares_of = Lists::default();
        for (id, tile) in self.stock.ids().zip(&self.stock.tiles) {
            let drawn = tile.shape.steps().iter().map(|it| (it.down.into(), it.right.into()));
            for points in turned(drawn.collect(), self.tiles.turns) {
                for squares in self.board.squares().filter_map(|it| self.under(&points, it)) {
                    budget.check()?;
                    let choice = self.place_of(id, &squares).ok_or_else(unknown)?;
                    places.push((choice, id, squares_of.len()));
                    squares_of.push(squares);
                }
            }
        }
        budget.sort_by(&mut places, &Ord::cmp)?;
        places.dedup_by_key(|&mut (choice, ..)| choice);
        let open = self.board.sites().collect_vec();
        let position = |square: &Square| open.partition_point(|it| it < square);
        let numbered = || {
            let laid = places.iter().map(|&(_, tile, list)| (tile, squares_of.get(list)));
            budget.watch(laid).zip((0..).map(ChoiceId::new))
        };
        let of_squares = Lists::grouped(open.len(), || {
            numbered()
                .flat_map(|((_, squares), id)| squares.iter().map(move |it| (position(it), id)))
        });
        let of_tiles = Lists::grouped(self.stock.tiles.len(), || {
            numbered().map(|(it, id)| (it.0.index(), id))
        });
        // Of the tiles that start on one square, a tiling has at most one.
        let starting =
            Lists::grouped(open.len(), || numbered().map(|(it, id)| (position(&it.1[0]), id)));
        budget.check()?;
        let groups = starting.iter().filter(|it| !it.is_empty()).map(|it| it.iter().copied());
        let choices = places.iter().map(|&(choice, ..)| choice).collect();
        let model = self.model(choices, of_squares, &of_tiles);
        Ok(Model { implied_partition: Some(groups.collect()), ..model })
    }
}
