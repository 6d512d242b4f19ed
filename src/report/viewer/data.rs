//! A recording as the scripts are given it. `script/recording.js` has the same types, and explains each field.

use itertools::Itertools;
use serde::Serialize;

use super::table::ShownTable;
use crate::{
    engine::{Engine, search::tree::Node},
    problem::{
        board::Square,
        instance::Instance,
        tiling::{Tile, beside},
    },
    report::diagram::{self, PALETTE},
    task::explain::recording::{Marks, Move, MoveId, Position, Recording, Step, Table, TreeNode},
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Data<'a> {
    engine: &'static str,
    wanted: Option<&'a str>,
    ending: String,
    is_cut: bool,
    attacked: Option<&'static str>,
    has_armies: bool,
    values: u32,
    tiles: Vec<ShownTile>,
    palette: &'static [&'static str],
    moves: Vec<ShownMove<'a>>,
    #[serde(flatten)]
    table: ShownTable<'a>,
    nodes: Vec<ShownNode>,
    positions: Vec<ShownPosition>,
    steps: Vec<ShownStep<'a>>,
}

/// A row and a column.
type Place = (u32, u32);

#[derive(Serialize)]
struct ShownTile {
    name: String,
    squares: Vec<(i32, i32)>,
    most: Option<u64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownMove<'a> {
    label: &'a str,
    squares: Vec<Place>,
    glyph: Option<char>,
    sort: usize,
    attacks: Vec<Place>,
    touches: Vec<Place>,
    is_given: bool,
}

#[derive(Serialize)]
struct ShownNode {
    parent: Option<usize>,
    kind: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownPosition {
    earlier: Option<usize>,
    chosen: Vec<usize>,
    available: Vec<usize>,
    ruled_out: Vec<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownStep<'a> {
    node: usize,
    position: usize,
    sentence: &'a str,
    latest: Option<usize>,
    is_solution: bool,
    is_stuck: bool,
    subject: &'a str,
    item: Option<usize>,
    clause: Option<usize>,
    tile: Option<usize>,
    marked: Vec<Place>,
    ways: Vec<usize>,
}

impl<'a> Data<'a> {
    pub fn of(instance: Instance, engine: Engine, recording: &'a Recording) -> Self {
        let attacked = instance.as_board_problem().map(|problem| {
            if problem.rules.watches_empty_squares() { "dominated" } else { "attacked" }
        });
        let (values, tiles) = match instance {
            Instance::Sudoku(sudoku) => (sudoku.side(), Vec::new()),
            Instance::Tiling(tiling) => (0, tiling.stock.tiles.iter().map(tile).collect()),
            Instance::Board(_) | Instance::Graph(_) | Instance::Cover(_) => (0, Vec::new()),
        };
        Self {
            engine: engine.name(),
            wanted: recording.wanted.as_deref(),
            ending: recording.ending(),
            is_cut: recording.is_cut,
            attacked,
            has_armies: instance
                .as_board_problem()
                .is_some_and(|problem| problem.rules.is_peaceable()),
            values,
            tiles,
            palette: &PALETTE,
            moves: recording.moves.iter().map(|shown| shown_move(instance, shown)).collect(),
            table: ShownTable::of(engine, recording),
            nodes: recording.nodes.iter().map(node).collect(),
            positions: recording.positions.iter().map(position).collect(),
            steps: recording.steps.iter().map(|shown| step(&recording.table, shown)).collect(),
        }
    }
}

fn places(squares: impl IntoIterator<Item = Square>) -> Vec<Place> {
    squares.into_iter().map(|square| (square.row, square.column)).collect()
}

fn numbers(moves: &[MoveId]) -> Vec<usize> {
    moves.iter().map(|id| id.index()).collect()
}

fn tile(tile: &Tile) -> ShownTile {
    ShownTile {
        name: tile.names[0].clone(),
        squares: tile.shape.steps().iter().map(|step| (step.down, step.right)).collect(),
        most: Some(tile.wanted.most).filter(|&most| most < u64::MAX),
    }
}

fn shown_move<'a>(instance: Instance, shown: &'a Move) -> ShownMove<'a> {
    let squares = shown.squares.iter().copied();
    let attacked = shown.attacks.iter().filter_map(|&site| Some(instance.board()?.square_of(site)));
    let plain = ShownMove {
        label: &shown.label,
        squares: places(squares.clone()),
        glyph: None,
        sort: 0,
        attacks: places(attacked),
        touches: Vec::new(),
        is_given: shown.is_given,
    };
    match (instance, shown.choice) {
        (Instance::Board(problem), Some(choice)) => {
            let glyph = Some(diagram::glyphs(problem)[choice.kind()]);
            ShownMove { glyph, sort: choice.kind(), ..plain }
        }
        (Instance::Sudoku(sudoku), Some(choice)) => {
            let (_, value) = sudoku.cell_and_value(choice);
            ShownMove {
                glyph: Some(sudoku.symbols.symbol(value)),
                sort: usize::from(value) - 1,
                ..plain
            }
        }
        (Instance::Tiling(tiling), Some(place)) => {
            let around = squares.flat_map(|square| beside(&tiling.board, square));
            let touches = places(around.filter(|square| !shown.squares.contains(square)).unique());
            ShownMove { sort: tiling.tile_of(place).index(), touches, ..plain }
        }
        _ => plain,
    }
}

fn node(&TreeNode { parent, node }: &TreeNode) -> ShownNode {
    let kind = match node {
        Node::Dead => "dead",
        Node::Solution => "solution",
        Node::Branch(_) => "branch",
    };
    ShownNode { parent: parent.map(|parent| parent.index()), kind }
}

fn position(Position { earlier, chosen, available, ruled_out }: &Position) -> ShownPosition {
    ShownPosition {
        earlier: earlier.map(|earlier| earlier.index()),
        chosen: numbers(chosen),
        available: numbers(available),
        ruled_out: numbers(ruled_out),
    }
}

fn step<'a>(table: &Table, step: &'a Step) -> ShownStep<'a> {
    let Marks { is_stuck, subject, item, clause, squares, ways } = &step.marks;
    let tile = match table {
        Table::Matrix(matrix) => item.and_then(|item| matrix.items[item].tile),
        Table::Formula(_) => None,
    };
    ShownStep {
        node: step.node.index(),
        position: step.position.index(),
        sentence: &step.sentence,
        latest: step.latest.map(MoveId::index),
        is_solution: step.is_solution,
        is_stuck: *is_stuck,
        subject,
        item: item.map(|item| item.index()),
        clause: clause.map(|clause| clause.index()),
        tile: tile.map(|tile| tile.index()),
        marked: places(squares.iter().copied()),
        ways: numbers(ways),
    }
}
