//! A Sudoku as the strategy and the general engines see it.
//!
//! A model has blocks of sets, each of which has exactly one chosen member: a set for each cell, and one for each value
//! in each row, in each column, in each box and in each diagonal that counts.
//!
//! The matrix works out each choice's items, and leaves out what the givens forbid. The formula walks
//! along each unit, and states the givens as they are. The judge looks for a value that a unit has twice.

use itertools::{Itertools, iproduct};

use super::{Boxes, Sudoku};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
    },
    model::{
        Block, Capabilities, Choice, ChoiceId, Constraint, Extent, Family, Framed, Lowering, Model,
        Pieces, Presolve, Properties, Size, Solution, Words,
    },
};

const MEANINGS: [&str; 5] = [
    "a cell has a value",
    "a row has a value",
    "a column has a value",
    "a box has a value",
    "a diagonal has a value",
];

impl Family for Sudoku {
    fn number_limit(&self) -> u64 {
        self.side.pow(3) as u64
    }

    fn is_choice(&self, _: Choice) -> bool {
        true
    }

    fn extent(&self) -> Extent {
        let choices = self.number_limit() as f64;
        let sets = 4.0 * self.cells.len() as f64;
        Extent { choices, sets, members: 4.0 * choices, pairs: 4.0 * choices * self.side as f64 }
    }

    fn judge(&self, solution: &Solution) -> Result<(), String> {
        if !solution.choices().iter().all(|&choice| (self as &dyn Family).has_choice(choice)) {
            return Err("a value is not of this grid".into());
        }

        let filled = self.filled(solution);
        for (cell, (&given, &value)) in self.cells.iter().zip(&filled.cells).enumerate() {
            if value == 0 {
                return Err(format!("{} is blank", self.square(cell)));
            }
            if given > 0 && value != given {
                let symbol = self.symbols.symbol(given);
                return Err(format!("{} is given as {symbol}", self.square(cell)));
            }
        }
        if solution.choices().len() > self.cells.len() {
            return Err("a cell has two values".into());
        }
        match filled.clash() {
            Some(clash) => Err(clash),
            None => Ok(()),
        }
    }

    fn build_model(&self, lowering: Lowering, _: &Budget) -> Flow<Model<'_>> {
        let Sets { exactly_one, about_givens } = match lowering {
            Lowering::Matrix => self.sets_for_matrix(),
            Lowering::Formula => self.sets_for_formula(),
            Lowering::Conflicts => unreachable!("cells must also be filled"),
        };
        let implied_partition = (lowering == Lowering::Formula).then(|| exactly_one[0].clone());

        let mut blocks = Vec::new();
        for (number, sets) in exactly_one.into_iter().enumerate() {
            let block = Block::new(MEANINGS[number], Constraint::Between(Size::exactly(1)), sets);
            blocks.push(block.named(move |set| self.name_of_set(number, set)));
        }
        blocks.push(about_givens);

        let choices = (0..self.side.pow(3)).map(Choice::new).collect();
        Ok(Model { implied_partition, ..Model::new(choices, "values", blocks) })
    }

    fn size_bounds(&self, _: &Budget) -> Flow<Size> {
        Ok(Size::exactly(self.cells.len() as u64))
    }

    fn properties(&self) -> Properties {
        // With fewer givens than two rows have cells, the solutions may be far too many to visit.
        let is_quick_to_search = self.side <= 9 && self.givens().count() + 1 >= 2 * self.side;
        Properties { suits_sat: true, is_quick_to_search, ..Properties::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { presolve: Some(self), framed: Some(self), ..Capabilities::default() }
    }
}

impl Presolve for Sudoku {
    fn is_unsolvable(&self) -> bool {
        self.clash().is_some()
    }
}

impl Framed for Sudoku {
    fn frame(&self) -> Box<dyn Family> {
        Box::new(self.filled(&Solution::default()))
    }

    fn has_frame(&self, frame: &dyn Family) -> bool {
        let Self { side, cells: _, symbols: _, boxes, box_names: _, has_diagonals } = self;
        frame.as_a::<Self>().is_some_and(|blank| {
            (blank.side, &blank.boxes, blank.has_diagonals) == (*side, boxes, *has_diagonals)
        })
    }

    fn given(&self) -> Solution {
        self.as_solution()
    }
}

impl Words for Sudoku {
    fn describe(&self, _: Pieces) -> String {
        let boxes = match self.boxes {
            _ if self.has_square_boxes() => String::new(),
            Boxes::Rectangles { rows, columns } => format!(", in boxes of {rows}x{columns}"),
            Boxes::Jigsaw(_) => ", in regions".into(),
        };
        let diagonals = if self.has_diagonals { ", with diagonals" } else { "" };
        format!(
            "a Sudoku of side {} with {} given{boxes}{diagonals}",
            self.side,
            self.givens().count()
        )
    }

    fn name_of(&self, choice: Choice) -> String {
        let (cell, value) = self.cell_and_value(choice);
        format!("r{}c{}={}", cell / self.side + 1, cell % self.side + 1, self.symbols.symbol(value))
    }

    fn line_of(&self, solution: &Solution) -> String {
        self.filled(solution).cells.iter().map(|&value| self.symbols.symbol(value)).collect()
    }
}

/// What a lowering finds.
struct Sets {
    /// The choices of each cell, and of each value in each unit, with a block for each sort of unit.
    exactly_one: Vec<Lists<ChoiceId>>,
    about_givens: Block<'static>,
}

impl Sudoku {
    /// `r2c3` is a cell. `r2=5`, `c2=5`, `b2=5` and `d2=5` are a value in a row, a column, a box and a diagonal.
    fn name_of_set(&self, block: usize, set: usize) -> String {
        let major = set / self.side + 1;
        let minor = set % self.side + 1;
        if block == 0 {
            return format!("r{major}c{minor}");
        }
        let letter = ["r", "c", "b", "d"][block - 1];
        format!("{letter}{major}={}", self.symbols.symbol(minor as u8))
    }

    fn sets_for_matrix(&self) -> Sets {
        let side = self.side;
        let area = side * side;
        let item_count = 4 * area + if self.has_diagonals { 2 * side } else { 0 };
        let items_of = |cell: usize, value: u8| {
            let in_unit = move |unit| area + unit * side + usize::from(value) - 1;
            [cell].into_iter().chain(self.units_of(cell).map(in_unit))
        };

        let mut is_covered_by_given = vec![false; item_count];
        for item in self.givens().flat_map(|(cell, value)| items_of(cell, value)) {
            is_covered_by_given[item] = true;
        }

        let mut entries = Vec::new();
        let mut forbidden = Lists::default();
        for (number, (cell, value)) in iproduct!(0..area, 1..=side as u8).enumerate() {
            let items = items_of(cell, value);
            let is_given = self.cells[cell] == value;
            if is_given || items.clone().all(|item| !is_covered_by_given[item]) {
                entries.extend(items.map(|item| (item, ChoiceId::new(number))));
            } else {
                forbidden.push([ChoiceId::new(number)]);
            }
        }

        let sets = Lists::grouped(item_count, || entries.iter().copied());
        let ends = [0, area, 2 * area, 3 * area, 4 * area, item_count].into_iter().dedup();
        let block =
            |(first, end)| (first..end).map(|item| sets.get(item).iter().copied()).collect();
        let never = Constraint::Between(Size::at_most(0));
        let about_givens =
            Block::new("a given forbids a value", never, forbidden).named(|set| format!("x{set}"));
        Sets { exactly_one: ends.tuple_windows().map(block).collect(), about_givens }
    }

    fn sets_for_formula(&self) -> Sets {
        let side = self.side;
        let id = |cell, value| ChoiceId::new(self.choice(cell, value).index());
        let values = || 1..=side as u8;

        // A set for each value in each of some lists of cells.
        let of_units = |units: Vec<Vec<usize>>| {
            let set = |(cells, value): (&Vec<usize>, u8)| {
                cells.iter().map(|&cell| id(cell, value)).collect_vec()
            };
            iproduct!(&units, values()).map(set).collect::<Lists<_>>()
        };
        // Cuts the grid into rectangles of this size.
        let rectangles = |height: usize, width: usize| {
            let cells_from = |(top, left)| {
                let squares = iproduct!(top..top + height, left..left + width);
                squares.map(|(row, column)| row * side + column).collect()
            };
            iproduct!((0..side).step_by(height), (0..side).step_by(width)).map(cells_from).collect()
        };
        let boxes = match &self.boxes {
            &Boxes::Rectangles { rows, columns } => rectangles(rows as usize, columns as usize),
            Boxes::Jigsaw(regions) => {
                let cells_in = |region| {
                    (0..side * side)
                        .filter(|&cell| regions.of(self.square(cell)) == region)
                        .collect()
                };
                (0..side).map(cells_in).collect()
            }
        };
        let of_cells =
            (0..side * side).map(|cell| values().map(move |value| id(cell, value))).collect();
        let mut exactly_one = vec![
            of_cells,
            of_units(rectangles(1, side)),
            of_units(rectangles(side, 1)),
            of_units(boxes),
        ];
        if self.has_diagonals {
            let falling = (0..side).map(|step| step * (side + 1)).collect();
            let rising = (1..=side).map(|step| step * (side - 1)).collect();
            exactly_one.push(of_units(vec![falling, rising]));
        }

        let givens = self.givens().map(|(cell, value)| [id(cell, value)]).collect();
        let about_givens =
            Block::new("a value is given", Constraint::Between(Size::at_least(1)), givens);
        Sets { exactly_one, about_givens }
    }
}
