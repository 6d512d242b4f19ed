//! A tiling for a formula: each tile is turned as it is drawn, and slid over the board.
//!
//! This makes no use of the table of poses, except to ask for the number of a place that it has found.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{TileId, Tiling};
use crate::{
    base::{
        budget::{Budget, Flow},
        error::Error,
        index::Lists,
    },
    model::{Choice, ChoiceId, Model},
    problem::board::{Cell, Square, Topology, Turns},
};

/// A row and a column, which need not be on the board.
type Point = (i64, i64);

/// A tile on some squares.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    choice: Choice,
    tile: TileId,
    /// Which of the lists of squares it covers.
    list: usize,
}

/// Each way to turn a drawing, with its top and its left at 0.
fn turned(mut points: Vec<Point>, turns: Turns) -> BTreeSet<Vec<Point>> {
    let ways = match turns {
        Turns::Fixed => 1,
        Turns::OneSided => 4,
        Turns::Free => 8,
    };
    let mut all = BTreeSet::new();
    for way in 1..=ways {
        let (top, left) = points
            .iter()
            .fold(points[0], |(top, left), &(row, column)| (top.min(row), left.min(column)));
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
        let board = &self.board;
        let topology = board.topology();
        let wrap =
            |at: i64, side: u32, is_joined| if is_joined { at as u32 % side } else { at as u32 };
        let square_under = |&(down, right): &Point| {
            let row = wrap(down + i64::from(corner.row), board.rows(), topology == Topology::Torus);
            let column = wrap(
                right + i64::from(corner.column),
                board.columns(),
                topology != Topology::Plane,
            );
            Square::new(row, column)
        };

        let squares = points.iter().map(square_under).sorted().dedup().collect_vec();
        let are_open = squares.iter().all(|&square| board.get(square).is_some_and(Cell::is_site));
        (are_open && squares.len() == points.len()).then_some(squares)
    }

    /// Every place, in the order of their choices, and the lists of squares that they refer to.
    fn slide_tiles(&self, budget: &Budget) -> Flow<(Vec<Place>, Lists<Square>)> {
        let unknown = || Error::Rejected("the formula has a place that the matrix lacks".into());
        let mut places = Vec::new();
        let mut lists = Lists::default();
        for tile in self.stock.ids() {
            let steps = self.stock.tiles[tile].shape.steps();
            let drawing = steps.iter().map(|step| (step.down.into(), step.right.into())).collect();
            for points in turned(drawing, self.tiles.turns) {
                for squares in self.board.squares().filter_map(|corner| self.under(&points, corner))
                {
                    budget.check()?;
                    let choice = self.place_of(tile, &squares).ok_or_else(unknown)?;
                    places.push(Place { choice, tile, list: lists.len() });
                    lists.push(squares);
                }
            }
        }

        // Across joined edges, a place can be found more than once.
        budget.sort_by(&mut places, &Ord::cmp)?;
        places.dedup_by_key(|place| place.choice);
        Ok((places, lists))
    }

    pub(super) fn model_for_formula(&self, budget: &Budget) -> Flow<Model<'_>> {
        let (places, lists) = self.slide_tiles(budget)?;
        let numbered = || budget.watch(places.iter()).zip((0..).map(ChoiceId::new));
        let open_squares = self.board.sites().collect_vec();
        let position = |square: &Square| open_squares.partition_point(|open| open < square);

        let of_squares = Lists::grouped(open_squares.len(), || {
            numbered().flat_map(|(place, id)| {
                lists.get(place.list).iter().map(move |square| (position(square), id))
            })
        });
        let of_tiles = Lists::grouped(self.stock.tiles.len(), || {
            numbered().map(|(place, id)| (place.tile.index(), id))
        });
        // Of the places that start on one square, a tiling has at most one.
        let by_first_square = Lists::grouped(open_squares.len(), || {
            numbered().map(|(place, id)| (position(&lists.get(place.list)[0]), id))
        });
        budget.check()?;

        let groups = by_first_square.iter().filter(|group| !group.is_empty());
        let implied_partition = Some(groups.map(|group| group.iter().copied()).collect());
        let choices = places.iter().map(|place| place.choice).collect();
        Ok(Model { implied_partition, ..self.model(choices, of_squares, &of_tiles) })
    }
}
