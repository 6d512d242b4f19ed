//! Shows without a search that a board has no tiling, as a colouring does for the mutilated chessboard.
//!
//! A tiling solves linear equations: the chosen places on each square add up to 1, and those of each counted tile to
//! its number of copies. Give each equation a *weight*, and add them up. A place then weighs as much as its squares and
//! its tile, and the places of a tiling together weigh what the board and the tiles do. That is impossible if the total
//! has a sign that no place has, or is no multiple of the greatest common divisor of the places' weights. Where an
//! equation allows a range of numbers, so does the total, and each of those must be impossible.
//!
//! Colourings only suggest the weights. Whatever those are, [`Equations::are_refuted_by`] decides, so a poor
//! suggestion cannot give a wrong answer.

use itertools::{Itertools, iproduct};
use num_integer::Integer;

use super::Tiling;
use crate::{
    base::{
        budget::{Budget, Flow},
        index::{Lists, UnionFind},
    },
    model::{Constraint, Family, Lowering, Model, Size},
    problem::board::Square,
};

/// Parallel stripes, along each of which `per_row * row + per_column * column` is constant.
#[derive(Clone, Copy)]
struct Stripes {
    name: &'static str,
    per_row: i64,
    per_column: i64,
}

const STRIPES: [Stripes; 4] = [
    Stripes { name: "row plus column", per_row: 1, per_column: 1 },
    Stripes { name: "row minus column", per_row: 1, per_column: -1 },
    Stripes { name: "row", per_row: 1, per_column: 0 },
    Stripes { name: "column", per_row: 0, per_column: 1 },
];

/// Larger tiles are tried only with two colours.
const MOST_COLOURS: usize = 8;

/// Some of the open squares, and what it shows if weights that are based on them refute the tiling.
struct Marking {
    reason: String,
    /// For each open square, 1 if it is marked and otherwise 0.
    marks: Vec<i64>,
}

/// Which equations are added up.
#[derive(Clone, Copy)]
enum Scope {
    Squares,
    SquaresAndTiles,
}

/// Why there is no tiling, if some weights show that for both the matrix and the formula.
pub(super) fn find(tiling: &Tiling, budget: &Budget) -> Flow<Option<String>> {
    let matrix = tiling.build_model(Lowering::Matrix, budget)?;
    let of_squares = Equations::new(tiling, &matrix, Scope::Squares, budget)?;
    let with_tiles = Equations::new(tiling, &matrix, Scope::SquaresAndTiles, budget)?;

    for Marking { reason, marks } in markings(tiling) {
        budget.check()?;
        for (scope, weights) in suggest_weights(tiling, &matrix, &of_squares, &marks) {
            budget.check()?;
            let equations = match scope {
                Scope::Squares => &of_squares,
                Scope::SquaresAndTiles => &with_tiles,
            };
            if equations.are_refuted_by(&weights) {
                let formula = tiling.build_model(Lowering::Formula, budget)?;
                if Equations::new(tiling, &formula, scope, budget)?.are_refuted_by(&weights) {
                    return Ok(Some(reason));
                }
            }
        }
    }
    Ok(None)
}

/// How many of a model's blocks have the squares. The others follow them, and have the tiles.
fn blocks_of_squares(tiling: &Tiling) -> usize {
    1 + usize::from(tiling.has_optional_squares())
}

/// The weights that are worth trying for some `marks`. The first are the marks themselves.
fn suggest_weights(
    tiling: &Tiling,
    matrix: &Model,
    of_squares: &Equations,
    marks: &[i64],
) -> Vec<(Scope, Vec<i64>)> {
    let mut suggestions = vec![(Scope::Squares, marks.to_vec())];
    let marks_of_places = of_squares.weigh_places(marks).collect_vec();

    // Measured against the place that has the least fraction of marked squares, no place weighs less than 0.
    let sizes = of_squares.equations_of_place.iter().map(|squares| squares.len() as i64);
    let fractions = marks_of_places.iter().copied().zip(sizes);
    let least_fraction = fractions.min_by(|(marked, size), (other_marked, other_size)| {
        (marked * other_size).cmp(&(other_marked * size))
    });
    if let Some((marked, size)) = least_fraction {
        let weights = marks.iter().map(|mark| size * mark - marked).collect();
        suggestions.push((Scope::Squares, weights));
    }

    // Nor does any place if each tile weighs minus the fewest marked squares that it can cover.
    let of_tiles = &matrix.blocks[blocks_of_squares(tiling)..];
    if !of_tiles.is_empty() {
        let mut weights = marks.to_vec();
        for places in of_tiles.iter().flat_map(|block| block.sets.iter()) {
            let fewest = places.iter().map(|&place| marks_of_places[place]).min();
            weights.push(-fewest.unwrap_or(1));
        }
        suggestions.push((Scope::SquaresAndTiles, weights));
    }
    suggestions
}

/// All the squares, and then each colour of stripes. The stripes have two colours, or as many as a tile has squares.
fn markings(tiling: &Tiling) -> impl Iterator<Item = Marking> {
    let reason = "the tiles cannot add up to the area of the board, or of a part that is cut off";
    let all_squares =
        Marking { reason: reason.into(), marks: vec![1; tiling.board.site_count() as usize] };

    let sizes = tiling.stock.tiles.iter().map(|tile| tile.shape.steps().len());
    let largest_size = sizes.filter(|size| (3..=MOST_COLOURS).contains(size)).max();
    let periods = [2].into_iter().chain(largest_size.map(|size| size as i64));
    let colours = periods.flat_map(|period| (0..period).map(move |colour| (period, colour)));
    let striped = iproduct!(colours, STRIPES, [false, true])
        // The complement of one of two colours is the other.
        .filter(|&((period, _), _, is_complement)| period > 2 || !is_complement)
        .map(|((period, colour), stripes, is_complement)| {
            stripes.marking(tiling, period, colour, is_complement)
        });
    [all_squares].into_iter().chain(striped)
}

impl Stripes {
    /// Marks the squares of one `colour` out of `period`, or else all the others.
    fn marking(self, tiling: &Tiling, period: i64, colour: i64, is_complement: bool) -> Marking {
        let Self { name, per_row, per_column } = self;
        let mark = |square: Square| {
            let stripe =
                per_row * i64::from(square.row + 1) + per_column * i64::from(square.column + 1);
            let has_colour = stripe.rem_euclid(period) == colour;
            i64::from(has_colour != is_complement)
        };
        let reason = format!(
            "mark each square whose {name} leaves {colour} when divided by {period}; the tiles cannot cover \
             just as many marked and unmarked squares as there are"
        );
        Marking {
            reason,
            marks: tiling.squares_in_model().into_iter().flatten().map(mark).collect(),
        }
    }
}

/// The sets of a model as equations, each of which says how many of its places are chosen.
struct Equations {
    equations_of_place: Lists<usize>,
    /// The right-hand side of each equation.
    wanted: Vec<Size>,
    /// For each equation, the first of its *component*: the equations that are linked to it by common places.
    component_of: Vec<usize>,
}

/// The weighted sum of the equations of one component.
#[derive(Clone, Copy, Default)]
struct WeightedSum {
    /// The greatest common divisor of the places' weights.
    divisor: i64,
    /// The least and the greatest of 0 and the places' weights.
    lightest: i64,
    heaviest: i64,
    /// The least and the most that the chosen places must weigh together.
    least: i128,
    most: i128,
}

impl WeightedSum {
    fn is_impossible(&self) -> bool {
        let Self { divisor, lightest, heaviest, least, most } = *self;
        most < 0 && lightest == 0
            || least > 0 && heaviest == 0
            || divisor > 0 && most - most.rem_euclid(divisor.into()) < least
    }
}

impl Equations {
    fn new(tiling: &Tiling, model: &Model, scope: Scope, budget: &Budget) -> Flow<Self> {
        let blocks = match scope {
            Scope::Squares => &model.blocks[..blocks_of_squares(tiling)],
            Scope::SquaresAndTiles => &model.blocks[..],
        };
        let mut wanted = Vec::new();
        for block in blocks {
            let Constraint::Between(Size { least, most }) = block.constraint else {
                unreachable!("a tiling has only bounds")
            };
            let of_set = |set: &[_]| Size { least, most: most.min(set.len() as u64).max(least) };
            wanted.extend(block.sets.iter().map(of_set));
        }
        let equations_of_place = Lists::grouped(model.choices.len(), || {
            let sets = budget.watch(blocks.iter().flat_map(|block| block.sets.iter()));
            sets.enumerate().flat_map(|(equation, places)| {
                places.iter().map(move |place| (place.index(), equation))
            })
        });

        let mut links = UnionFind::new(wanted.len());
        for equations in equations_of_place.iter() {
            budget.check()?;
            for &equation in equations {
                links.join(equations[0], equation);
            }
        }
        let component_of = (0..wanted.len()).map(|equation| links.leader(equation)).collect();
        Ok(Self { equations_of_place, wanted, component_of })
    }

    /// The weight of each place, given that of each equation.
    fn weigh_places(&self, weights: &[i64]) -> impl Iterator<Item = i64> {
        self.equations_of_place
            .iter()
            .map(|equations| equations.iter().map(|&equation| weights[equation]).sum())
    }

    /// Whether some component has a total that no sum of its places' weights can be.
    fn are_refuted_by(&self, weights: &[i64]) -> bool {
        let mut sums = vec![WeightedSum::default(); self.wanted.len()];
        for (equation, &component) in self.component_of.iter().enumerate() {
            let Size { least, most } = self.wanted[equation];
            let ends = [least, most].map(|times| i128::from(weights[equation]) * i128::from(times));
            sums[component].least += ends[0].min(ends[1]);
            sums[component].most += ends[0].max(ends[1]);
        }
        for (equations, weight) in self.equations_of_place.iter().zip(self.weigh_places(weights)) {
            let sum = &mut sums[self.component_of[equations[0]]];
            sum.lightest = sum.lightest.min(weight);
            sum.heaviest = sum.heaviest.max(weight);
            if sum.divisor != 1 {
                sum.divisor = sum.divisor.gcd(&weight);
            }
        }
        sums.iter().any(WeightedSum::is_impossible)
    }
}
