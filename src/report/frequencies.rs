//! Frequencies as lines of text, and as a heat map.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::{
    diagram::{self, Panel, SIDE, centre, corner},
    puzzles,
};
use crate::{
    base::error::{Error, Result},
    format,
    model::{Choice, FrequencyTable, Question},
    problem::{
        board::{Board, Cell, Problem, Square},
        instance::Instance,
        sudoku::Sudoku,
        tiling::Tiling,
    },
};

/// A board has a grid for each kind, with an empty line between. A tiling or a Sudoku leaves out what is in no solution.
pub(crate) fn lines(instance: Instance, table: &FrequencyTable) -> Vec<String> {
    let family = instance.family();
    let named = |choice| format!("{} {}", family.name_of(choice), table.get(choice));
    match instance {
        Instance::Board(problem) => {
            let board = problem.board();
            let word = |square: Square, kind| match board.cell(square).is_site() {
                true => table.get(board.choice(square).of_kind(kind)).to_string(),
                false => format::symbol_at(board, None, square).to_string(),
            };
            let row = |row, kind| {
                (0..board.columns()).map(|column| word(Square::new(row, column), kind)).join(" ")
            };
            let grids = (0..family.kinds())
                .map(|kind| (0..board.rows()).map(|number| row(number, kind)).collect_vec());
            grids.collect_vec().join(&String::new())
        }
        Instance::Graph(_) | Instance::Cover(_) => family.choices().map(named).collect(),
        Instance::Tiling(_) => table.iter().map(|(choice, _)| named(choice)).collect(),
        Instance::Sudoku(sudoku) => {
            let line = |(choice, count)| {
                let (cell, value) = sudoku.cell_and_value(choice);
                let Square { row, column } = sudoku.square(cell);
                format!("{} {} {} {count}", row + 1, column + 1, sudoku.symbols.symbol(value))
            };
            table.iter().map(line).collect()
        }
    }
}

/// Refuses a problem that has no heat map.
pub(crate) fn require_drawable(instance: Instance) -> Result<()> {
    match (instance, instance.board()) {
        (Instance::Graph(_) | Instance::Cover(_), _) => {
            Err(Error::Invalid("a heat map needs squares, so a graph or a cover has none".into()))
        }
        (_, Some(board)) => {
            let squares = board.area().saturating_mul(instance.family().kinds() as u64);
            diagram::require_drawable(squares, squares)
        }
        (_, None) => Ok(()),
    }
}

/// An SVG picture, in which a square is the darker the more solutions have its piece, or its likeliest tile or value.
pub(crate) fn heat_map(instance: Instance, table: &FrequencyTable) -> Result<String> {
    require_drawable(instance)?;
    let heat = Heat { table };
    let panels = match instance {
        Instance::Board(problem) => {
            (0..instance.family().kinds()).map(|kind| heat.pieces(problem, kind)).collect()
        }
        Instance::Tiling(tiling) => vec![heat.tiles(tiling)],
        Instance::Sudoku(sudoku) => vec![heat.values(sudoku)],
        Instance::Graph(_) | Instance::Cover(_) => unreachable!("it was refused"),
    };
    let subject = Question::Count.subject(instance.family());
    Ok(diagram::gallery(&format!("{subject}: {}", caption(instance, table)), &panels))
}

/// What the heat map shows.
pub(crate) fn caption(instance: Instance, table: &FrequencyTable) -> String {
    let solutions =
        format!("{} solution{}", table.total, if table.total.is_one() { "" } else { "s" });
    let what = match instance {
        Instance::Sudoku(_) => return format!("the values that each cell has, in {solutions}"),
        Instance::Tiling(_) => "the likeliest tile on each square",
        Instance::Board(problem) if problem.rules.is_peaceable() => {
            "a piece on each square, for white and then for black"
        }
        _ if instance.family().kinds() > 1 => "a piece on each square, for each kind in turn",
        _ => "a piece on each square",
    };
    format!("the percentage of the {solutions} with {what}")
}

/// From a pale yellow at 0 to a deep red at 1.
fn colour(heat: f64) -> String {
    const STOPS: [[f64; 3]; 3] = [[255.0, 247.0, 214.0], [247.0, 157.0, 74.0], [165.0, 28.0, 48.0]];
    let (from, to, part) = if heat < 0.5 {
        (STOPS[0], STOPS[1], 2.0 * heat)
    } else {
        (STOPS[1], STOPS[2], 2.0 * heat - 1.0)
    };
    let channels = from.iter().zip(to).map(|(from, to)| (from + part * (to - from)) as u8);
    format!("#{:02x}", channels.format(""))
}

/// Text that can be read on the colour of a `heat`.
fn text((x, y): (u32, u32), size: u32, heat: f64, words: &str) -> String {
    let ink = if heat > 0.7 { "#fff" } else { "#16191f" };
    let baseline = y + size * 3 / 8;
    format!(
        "<text x=\"{x}\" y=\"{baseline}\" font-size=\"{size}\" text-anchor=\"middle\" fill=\"{ink}\">{words}</text>\n"
    )
}

struct Heat<'a> {
    table: &'a FrequencyTable,
}

impl Heat<'_> {
    /// The counts may be far too long for floating point.
    fn fraction(count: &BigUint, whole: &BigUint) -> f64 {
        const STEPS: u32 = 1 << 20;
        if whole.is_zero() {
            return 0.0;
        }
        (count * STEPS / whole).to_f64().unwrap_or_default() / f64::from(STEPS)
    }

    fn share(&self, count: &BigUint) -> f64 {
        Self::fraction(count, &self.table.total)
    }

    /// It is 0 only for what is impossible, and 100 only for what is forced.
    fn percentage(&self, count: &BigUint) -> String {
        match (100.0 * self.share(count)).round() {
            _ if count.is_zero() => "0".into(),
            _ if *count == self.table.total => "100".into(),
            ..1.0 => "&lt;1".into(),
            100.0.. => "&gt;99".into(),
            rounded => rounded.to_string(),
        }
    }

    /// A board whose sites each show a count. The `hottest` count has the deepest colour.
    fn painted<'c>(
        &self,
        board: &Board,
        count: impl Fn(Square) -> &'c BigUint,
        hottest: &BigUint,
    ) -> Panel {
        let mut panel = Panel::new(board, None, diagram::squares(board, None));
        for square in board.sites() {
            let heat = Self::fraction(count(square), hottest);
            panel.over += &puzzles::cell(square, &colour(heat));
            panel.over += &text(centre(square), 14, heat, &self.percentage(count(square)));
        }
        panel
    }

    fn pieces(&self, problem: &Problem, kind: usize) -> Panel {
        let board = problem.board();
        let count = |square| self.table.get(board.choice(square).of_kind(kind));
        let mut panel =
            self.painted(board, count, board.sites().map(count).max().unwrap_or(&self.table.total));
        if let Some(regions) = &problem.variants.regions {
            panel.over += &diagram::borders(board, |square| regions.of(square));
        }
        panel
    }

    /// The line between two squares is the darker the more often it is a border of a tile.
    fn tiles(&self, tiling: &Tiling) -> Panel {
        let board = &tiling.board;
        let none = &BigUint::ZERO;
        let mut likeliest = vec![none; board.area() as usize];
        let mut joined = FxHashMap::<(Square, Square), f64>::default();
        for (place, count) in self.table.iter() {
            let squares = tiling.squares_of(place);
            for &square in &squares {
                let most = &mut likeliest[board.index(square)];
                *most = count.max(most);
                for next in right_and_below(square)
                    .into_iter()
                    .filter(|next| squares.binary_search(next).is_ok())
                {
                    *joined.entry((square, next)).or_default() += self.share(count);
                }
            }
        }

        let mut panel =
            self.painted(board, |square| likeliest[board.index(square)], &self.table.total);
        for square in board.sites() {
            let sides = right_and_below(square).into_iter().zip(['v', 'h']);
            for (next, direction) in
                sides.filter(|&(next, _)| board.get(next).is_some_and(Cell::is_site))
            {
                let (x, y) = corner(next);
                let opacity = (1.0 - joined.get(&(square, next)).unwrap_or(&0.0)).powi(4);
                panel.over += &format!(
                    "<path d=\"M{x} {y}{direction}{SIDE}\" stroke=\"#16191f\" stroke-width=\"3\" opacity=\"{opacity:.2}\"/>\n"
                );
            }
        }
        panel
    }

    /// A forced value is large. Any other cell shows the values that it can have.
    fn values(&self, sudoku: &Sudoku) -> Panel {
        let board = Board::square(sudoku.side()).expect("it is small");
        let across = (sudoku.side() - 1).isqrt() + 1;
        let cell_of = |choice: Choice| sudoku.cell_and_value(choice).0;
        let mut by_cell = self.table.iter().into_group_map_by(|&(choice, _)| cell_of(choice));

        let mut panel = Panel::new(&board, None, String::new());
        for square in board.squares() {
            let possible = by_cell.remove(&board.index(square)).unwrap_or_default();
            let heat = possible.iter().map(|(_, count)| self.share(count)).fold(0.0, f64::max);
            panel.over += &puzzles::cell(square, &colour(heat));
            for &(choice, _) in &possible {
                let (_, value) = sudoku.cell_and_value(choice);
                let symbol = sudoku.symbols.symbol(value).to_string();
                let (left, top) = corner(square);
                let pitch = (SIDE - 4) / across;
                let place = u32::from(value - 1);
                let small = (
                    left + 2 + place % across * pitch + pitch / 2,
                    top + 2 + place / across * pitch + pitch / 2,
                );
                panel.over += &if possible.len() == 1 {
                    text(centre(square), 24, heat, &symbol)
                } else {
                    text(small, pitch, heat, &symbol)
                };
            }
        }
        panel.over += &puzzles::outlines(sudoku, &board);
        panel
    }
}

/// They may be off the board.
fn right_and_below(Square { row, column }: Square) -> [Square; 2] {
    [Square::new(row, column + 1), Square::new(row + 1, column)]
}
