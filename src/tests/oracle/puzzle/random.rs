//! Draws small tilings and Sudokus, with every variant.

use fastrand::Rng;

use super::*;
use crate::tests::{oracle::random_topology, pick};

/// Tiles, with `/` between their rows. The single square comes first.
const DRAWINGS: [&str; 12] = [
    "#", "##", "##", "#/#", "###", "#./##", ".#/##", "##/##", ".##/##.", "##./.##", "###/.#.",
    "#../###",
];

impl PuzzleOracle {
    pub fn random(random: &mut Rng) -> Self {
        if random.u8(..6) == 0 { Self::random_sudoku(random) } else { Self::random_tiling(random) }
    }

    /// An open grid, with neither tiles nor givens yet.
    fn blank(grid: Grid) -> Self {
        Self {
            grid,
            open: grid.points().collect(),
            drawings: Vec::new(),
            turns: "free",
            optional: Points::new(),
            copies: ANY,
            own_copies: BTreeMap::new(),
            laid: Places::new(),
            givens: Vec::new(),
            boxes: Vec::new(),
            has_regions: false,
            has_diagonals: false,
            pieces: Pieces::Any,
            unique: false,
            shifts: false,
            invariant: None,
        }
    }

    /// Part of a full grid, perhaps with one value changed. A large one keeps half its values.
    fn random_sudoku(random: &mut Rng) -> Self {
        let shapes = [
            (2, 2, 1),
            (2, 2, 2),
            (2, 2, 4),
            (2, 2, 6),
            (3, 3, 5),
            (2, 3, 4),
            (3, 2, 4),
            (1, 5, 4),
            (3, 1, 2),
            (1, 1, 5),
        ];
        let (height, width, tenths_kept) = *pick(&shapes, random);
        let side = height * width;
        let mut values = (1..=side).collect_vec();
        random.shuffle(&mut values);

        let mut givens = vec![vec![0; side.into()]; side.into()];
        for (row, column) in iproduct!(0..side, 0..side) {
            // Each row is the first one, rotated so that no column or box has a value twice.
            let rotation = row % height * width + row / height;
            if random.u8(..10) < tenths_kept {
                let value = values[usize::from((rotation + column) % side)];
                givens[usize::from(row)][usize::from(column)] = value;
            }
        }
        if random.u8(..4) == 0 {
            let value = random.u8(1..=side);
            givens[random.usize(..usize::from(side))][random.usize(..usize::from(side))] = value;
        }

        let box_of = |row, column| i64::from(row / height * height + column / width);
        let mut boxes = (0..side)
            .map(|row| (0..side).map(|column| box_of(row, column)).collect_vec())
            .collect_vec();
        let mut has_regions = ![(2, 2), (3, 3), (2, 3)].contains(&(height, width));
        // Two cells that have the same value in the full grid can change boxes, and it stays a solution.
        for _ in 0..*pick(&[0, 0, 12], random) {
            let [first, second] = [(); 2].map(|()| (random.u8(..side), random.u8(..side)));
            let value =
                |(row, column): (u8, u8)| (row % height * width + row / height + column) % side;
            if value(first) == value(second) {
                let label = |(row, column): (u8, u8)| boxes[usize::from(row)][usize::from(column)];
                for ((row, column), new) in [(first, label(second)), (second, label(first))] {
                    boxes[usize::from(row)][usize::from(column)] = new;
                }
                has_regions = true;
            }
        }

        let grid = Grid { rows: side.into(), columns: side.into(), topology: Topology::Plane };
        Self { givens, boxes, has_regions, has_diagonals: random.u8(..4) == 0, ..Self::blank(grid) }
    }

    fn random_tiling(random: &mut Rng) -> Self {
        use Pieces::{Any, Max, Min};
        #[rustfmt::skip]
        let sizes = [(0, 0), (1, 4), (2, 2), (2, 3), (3, 2), (2, 4), (3, 3), (3, 3), (3, 4), (2, 6), (4, 4)];
        let (rows, columns) = *pick(&sizes, random);
        let grid = Grid { rows, columns, topology: random_topology(random) };
        let mut puzzle = Self::blank(grid);

        puzzle.turns = *pick(&["free", "free", "one-sided", "fixed"], random);
        // The single square would give a large board too many tilings.
        let drawings = if grid.area() > 9 { &DRAWINGS[1..] } else { &DRAWINGS[..] };
        puzzle.drawings = (0..random.usize(1..5)).map(|_| *pick(drawings, random)).collect();
        puzzle.copies = *pick(&[ANY, ANY, (1, 1), (1, 1), (2, 2)], random);
        puzzle.make_holes(random);
        if random.u8(..5) < 2 {
            puzzle.loosen(random);
        }

        let a_few = Pieces::Exactly(random.u64(..6));
        puzzle.pieces = *pick(&[Any, Any, Any, Max, Min, a_few], random);

        let turn = *pick(Turn::ALL, random);
        match random.u8(..6) {
            0 | 1 => {
                puzzle.unique = true;
                puzzle.shifts = grid.topology != Topology::Plane && random.bool();
            }
            2 if puzzle.has_symmetry(turn.into()) => puzzle.invariant = Some(turn),
            _ => {}
        }
        puzzle
    }

    /// Counted tiles mostly get a board of their own area.
    fn make_holes(&mut self, random: &mut Rng) {
        let area: usize = self.drawings.iter().map(|drawing| drawing.matches('#').count()).sum();
        let holes = match self.copies {
            (copies @ 1.., _) if random.u8(..8) > 0 => {
                self.open.len().saturating_sub(copies * area)
            }
            _ => *pick(&[0, 0, 0, 1, 2, 4], random),
        };
        for hole in random.choose_multiple(self.open.iter().copied(), holes) {
            self.open.remove(&hole);
        }
    }

    /// Brings in ranges of copies, squares that may stay uncovered, and tiles that are given.
    fn loosen(&mut self, random: &mut Rng) {
        let ranges = [(0, 1), (0, 1), (0, 2), (1, 2), (1, usize::MAX), (1, 1), ANY];
        if random.bool() {
            self.copies = *pick(&ranges, random);
        }
        if random.bool() {
            self.own_copies.insert(random.usize(..self.drawings.len()), *pick(&ranges, random));
        }
        if self.drawings.len() > 1 && self.own_copies.is_empty() && random.u8(..4) == 0 {
            self.own_copies.insert(0, (0, 0));
        }

        // Packings are far more than tilings.
        let most_open = if self.drawings.contains(&"#") { 4 } else { 8 };
        self.optional = match random.u8(..3) {
            0 if self.open.len() <= most_open => self.open.clone(),
            0 | 1 => random.choose_multiple(self.open.iter().copied(), 2).into_iter().collect(),
            _ => Points::new(),
        };
        if random.u8(..3) == 0
            && let Some(solution) = random.choice(self.exact_covers())
        {
            let number = random.usize(1..3);
            self.laid = random.choose_multiple(solution, number).into_iter().collect();
        }
    }
}
