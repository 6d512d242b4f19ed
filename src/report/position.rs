//! What the page shows of a problem's board: each square, the pieces on it, and whether they keep the rule.

use itertools::Itertools;
use serde::Serialize;

use super::{counted, diagram};
use crate::{
    base::limits,
    format::stored,
    model::{Goal, Solution},
    problem::{
        board::{Board, Cell, Placement, Problem, RegionNames, Regions, Square, Violation},
        instance::Instance,
        sudoku::{Boxes, Sudoku},
    },
};

/// A verdict names this many conflicts.
const MOST_NAMED: usize = 8;

/// A board as its file has it, in a form that the page can keep in a link.
#[derive(Serialize)]
pub struct Layout {
    rows: u32,
    columns: u32,
    /// A symbol for each square, unless all are open. The values of a Sudoku count from 1.
    grid: Vec<String>,
    /// The name of each square's region. A Sudoku has these only if its boxes are not the usual ones.
    regions: Vec<Vec<String>>,
}

impl Layout {
    pub(crate) fn of(instance: Instance) -> Option<Self> {
        let named = |side, names: &RegionNames, region_of: &dyn Fn(Square) -> usize| {
            let row =
                |row| (0..side).map(move |column| names.of(region_of(Square::new(row, column))));
            (0..side).map(|number| row(number).collect()).collect()
        };
        if let Instance::Sudoku(sudoku) = instance {
            let side = sudoku.side();
            let regions = match sudoku.boxes == Boxes::usual(side) {
                true => Vec::new(),
                false => named(side, &sudoku.box_names, &|square| sudoku.boxes.at(square)),
            };
            let grid = sudoku.counted_from_one().rows();
            return Some(Self { rows: side, columns: side, grid, regions });
        }

        let board = instance.board()?;
        let grid = if board.is_open() { String::new() } else { stored::grid_of(board) };
        let regions =
            instance.as_board_problem().and_then(|problem| problem.variants.regions.as_ref());
        Some(Self {
            rows: board.rows(),
            columns: board.columns(),
            grid: grid.lines().map(String::from).collect(),
            regions: regions.map_or(Vec::new(), |regions| {
                named(regions.side(), &regions.names, &|square| regions.of(square))
            }),
        })
    }
}

/// What is given, and each `own` piece that has a square to stand on. With one kind, all are of that.
pub(crate) fn sketch(instance: Instance, own: &[(u64, usize)]) -> Solution {
    match instance {
        Instance::Board(problem) => {
            let board = problem.board();
            let columns = u64::from(board.columns()).max(1);
            let square = |number| Square::new((number / columns) as u32, (number % columns) as u32);
            let last_kind = instance.family().kinds() - 1;
            let own = own.iter().map(|&(number, kind)| (square(number), kind.min(last_kind)));
            let own =
                own.filter(|&(at, _)| matches!(board.get(at), Some(Cell::Open | Cell::Exempt)));
            Placement::with_kinds(board.placed().map(|square| (square, 0)).chain(own))
                .solution(board)
        }
        Instance::Sudoku(sudoku) => sudoku.as_solution(),
        Instance::Tiling(_) | Instance::Graph(_) | Instance::Cover(_) => Solution::default(),
    }
}

/// A board square by square. `board.js` has the same type, and explains each field.
#[derive(Serialize)]
pub struct View {
    rows: Vec<String>,
    columns: Vec<String>,
    squares: Vec<Spot>,
    verdict: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Spot {
    name: String,
    cell: &'static str,
    region: Option<String>,
    colour: Option<String>,
    glyph: Option<char>,
    content: String,
    attacks: Vec<usize>,
    is_in_conflict: bool,
}

impl View {
    pub(crate) fn of(instance: Instance, pieces: &Solution) -> Option<Self> {
        if instance.board().is_some_and(|board| board.area() > limits::DRAWN_SQUARES) {
            return None;
        }
        match instance {
            Instance::Board(problem) => {
                Some(Self::of_pieces(problem, &Placement::of(pieces, problem.board())))
            }
            Instance::Tiling(tiling) => Some(Self::of_board(&tiling.board)),
            Instance::Sudoku(sudoku) => Some(Self::of_sudoku(sudoku)),
            Instance::Graph(_) | Instance::Cover(_) => None,
        }
    }

    fn of_board(board: &Board) -> Self {
        let spot = |square| Spot {
            name: board.name_of(square),
            cell: board.cell(square).name(),
            ..Spot::default()
        };
        let file = |square| board.name_of(square).trim_end_matches(char::is_numeric).to_owned();
        let rows = if board.area() == 0 { 0 } else { board.rows() };
        Self {
            rows: (1..=rows).rev().map(|rank| rank.to_string()).collect(),
            columns: board.squares().take(board.columns() as usize).map(file).collect(),
            squares: board.squares().map(spot).collect(),
            verdict: String::new(),
        }
    }

    fn of_pieces(problem: &Problem, placement: &Placement) -> Self {
        let board = problem.board();
        let glyphs = diagram::glyphs(problem);
        let mut view = Self::of_board(board);
        if let Some(regions) = &problem.variants.regions {
            view.paint(board, regions);
        }
        for (square, spot) in board.squares().zip(&mut view.squares) {
            let Some(kind) = placement.kind_at(square) else { continue };
            let army = if problem.rules.is_peaceable() { ["white ", "black "][kind] } else { "" };
            spot.glyph = Some(glyphs[kind]);
            spot.content = format!("{army}piece");
            spot.attacks =
                problem.attacks(square).map(|to| board.index(to)).sorted().dedup().collect();
        }

        let attacks = forbidden_attacks(problem, placement);
        let crowds = crowded_zones(problem, placement);
        view.verdict = if !attacks.is_empty() {
            view.mark_conflicts("These attack each other", attacks)
        } else if !crowds.is_empty() {
            view.mark_conflicts("These are too many for one row, column or region", crowds)
        } else {
            verdict(problem, placement)
        };
        view
    }

    fn of_sudoku(sudoku: &Sudoku) -> Self {
        let side = sudoku.side() as usize;
        let value = |cell| sudoku.get(sudoku.square(cell));
        let spot = |cell| {
            let glyph = value(cell).map(|value| sudoku.symbols.symbol(value));
            let region = sudoku.boxes.at(sudoku.square(cell));
            Spot {
                name: format!("r{}c{}", cell / side + 1, cell % side + 1),
                cell: Cell::Open.name(),
                region: Some(sudoku.box_names.of(region)),
                glyph,
                content: glyph.map(String::from).unwrap_or_default(),
                ..Spot::default()
            }
        };
        let numbered = |letter| (1..=side).map(|number| format!("{letter}{number}")).collect();
        let mut view = Self {
            rows: numbered('r'),
            columns: numbered('c'),
            squares: (0..side * side).map(spot).collect(),
            verdict: String::new(),
        };

        let givens = (0..side * side).filter(|&cell| value(cell).is_some());
        let clash = |cells: &Vec<usize>| {
            value(cells[0]) == value(cells[1])
                && sudoku.units_of(cells[0]).any(|unit| sudoku.units_of(cells[1]).contains(&unit))
        };
        let clashes = givens.combinations(2).filter(clash).collect_vec();
        if !clashes.is_empty() {
            view.verdict = view.mark_conflicts("These have the same value", clashes);
        }
        view
    }

    /// The colours go by the order of the names, so they stay while the regions are being redrawn.
    fn paint(&mut self, board: &Board, regions: &Regions) {
        let names = (0..regions.side() as usize).map(|region| regions.names.of(region));
        let names = names.sorted().collect_vec();
        for (square, spot) in board.squares().zip(&mut self.squares) {
            let name = regions.names.of(regions.of(square));
            spot.colour = Some(diagram::colour_of(names.partition_point(|other| *other < name)));
            spot.region = Some(name);
        }
    }

    /// Marks each group of squares that break a rule together, and names the first few after an `opening`.
    fn mark_conflicts(&mut self, opening: &str, groups: Vec<Vec<usize>>) -> String {
        for &square in groups.iter().flatten() {
            self.squares[square].is_in_conflict = true;
        }
        let named = |group: &Vec<usize>| group.iter().map(|&at| &self.squares[at].name).join("–");
        let more =
            (groups.len() > MOST_NAMED).then(|| format!("{} more", groups.len() - MOST_NAMED));
        format!(
            "{opening}: {}.",
            groups.iter().take(MOST_NAMED).map(named).chain(more).format(", ")
        )
    }
}

/// The pairs of pieces that attack each other although the rule forbids it, by the numbers of their squares.
fn forbidden_attacks(problem: &Problem, placement: &Placement) -> Vec<Vec<usize>> {
    let board = problem.board();
    let rules = problem.rules;
    let pairs_from = |(from, kind): (Square, usize)| {
        let is_enemy =
            move |other| rules.forbids_attacks() || rules.is_peaceable() && other != kind;
        let victims =
            problem.attacks(from).filter(move |&to| placement.kind_at(to).is_some_and(is_enemy));
        victims.filter(move |&to| from < to).map(move |to| vec![board.index(from), board.index(to)])
    };
    placement.iter().flat_map(pairs_from).sorted().dedup().collect()
}

/// The pieces of each row, column and region that has more than its quota.
fn crowded_zones(problem: &Problem, placement: &Placement) -> Vec<Vec<usize>> {
    let Some(quota) = problem.variants.quota else { return Vec::new() };
    let regions = problem.variants.regions.as_ref();
    let in_each_zone = |&square: &Square| {
        let region = regions.map(|regions| regions.of(square));
        let zones = [Some(square.row as usize), Some(square.column as usize), region];
        let number = problem.board().index(square);
        zones.into_iter().enumerate().filter_map(move |(sort, zone)| Some(((sort, zone?), number)))
    };
    let zones = placement.squares().iter().flat_map(in_each_zone).into_group_map();
    zones.into_values().filter(|pieces| pieces.len() > quota as usize).sorted().dedup().collect()
}

/// What the judge says of pieces among which there is no conflict.
fn verdict(problem: &Problem, placement: &Placement) -> String {
    let fault = match problem.check(placement) {
        _ if placement.pieces() == 0 => return String::new(),
        Ok(()) => {
            // It would take a search to tell that the number is the best.
            let is_sure = Goal::of(problem.pieces()).is_none();
            let pieces = counted(placement.pieces_of_kind(0), "piece");
            let each = if problem.rules.is_peaceable() { " of each colour" } else { "" };
            let conclusion = if is_sure { ": this is a solution" } else { "" };
            return format!("The rule is kept, with {pieces}{each}{conclusion}.");
        }
        Err(Violation::WrongNumberOfKind { wanted, found, .. }) if problem.rules.is_peaceable() => {
            format!("white has {wanted} and black has {found}, but the armies must be equal")
        }
        Err(violation) => violation.in_words(|square| problem.board().name_of(square)),
    };
    format!("No conflict, but no solution yet: {fault}.")
}
