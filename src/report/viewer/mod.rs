//! One self-contained HTML page that steps through a recorded search.
//!
//! The sentences and all that they point at come from `explain`. The script only draws.

use itertools::Itertools;
use serde::Serialize;

use super::{diagram, puzzles, svg::escape};
use crate::{
    base::{
        error::{Error, Result},
        limits,
    },
    engine::{Engine, search::tree::Node},
    model::Choice,
    problem::{
        board::Square,
        cover::{Entry, ItemId},
        instance::Instance,
    },
    task::explain::{
        stage::{Move, MoveId, Stage},
        story::{self, Scene},
        trace::{Trace, Visit},
    },
};

const MOST_OPTIONS: usize = 5000;
/// A matrix with more cells than this is left off the page.
const MOST_CELLS: usize = 200 * 200;

/// What `viewer.js` is given, where each field is explained.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    wanted: Option<String>,
    ending: String,
    is_cut: bool,
    attacked: Option<&'static str>,
    moves: Vec<ShownMove<'a>>,
    matrix: Option<ShownMatrix<'a>>,
    nodes: Vec<ShownNode>,
}

/// A row and a column.
type Place = (u32, u32);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownMove<'a> {
    label: &'a str,
    squares: Vec<Place>,
    glyph: Option<char>,
    attacks: Vec<Place>,
    is_given: bool,
}

#[derive(Serialize)]
struct ShownMatrix<'a> {
    items: Vec<ShownItem<'a>>,
    /// Each entry is an item's number and its colour.
    options: Vec<Vec<(usize, Option<&'a str>)>>,
    key: Vec<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownItem<'a> {
    name: &'a str,
    least: u32,
    most: u32,
    is_primary: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownNode {
    parent: Option<usize>,
    kind: &'static str,
    arriving: String,
    leaving: String,
    /// A letter for each move.
    states: String,
    item: Option<usize>,
    marked: Vec<Place>,
}

/// Past these sizes there would be nothing to see.
pub(crate) fn require_fit(instance: Instance) -> Result<()> {
    let most = limits::DRAWN_SQUARES;
    let fits = match instance {
        Instance::Board(problem) => problem.board().area() <= most,
        Instance::Graph(graph) => u64::from(graph.vertex_count()) <= most,
        Instance::Tiling(_) | Instance::Sudoku(_) | Instance::Cover(_) => {
            instance.family().extent().choices <= MOST_OPTIONS as f64
                && instance.board().is_none_or(|board| board.area() <= most)
        }
    };
    let refusal = || {
        Error::Limit(format!(
            "a page is past the limit of {most} squares or {MOST_OPTIONS} options"
        ))
    };
    fits.then_some(()).ok_or_else(refusal)
}

pub(crate) fn page(title: &str, trace: &Trace) -> String {
    let stage = &trace.stage;
    let node = |(visit, scene)| node(stage, visit, scene);
    let data = Data {
        wanted: story::wanted(stage),
        ending: story::ending(trace),
        is_cut: trace.is_cut,
        attacked: stage.instance.problem().map(|it| match it.rules.watches_empty_squares() {
            true => "dominated",
            false => "attacked",
        }),
        moves: stage.moves.iter().map(|it| shown_move(stage.instance, it)).collect(),
        matrix: matrix(trace),
        nodes: trace.visits.iter().zip(story::scenes(trace)).map(node).collect(),
    };
    // With no `<` in it, nothing in the data can end the script.
    let data = super::json::line(&data).replace('<', "\\u003c");
    let drawing = match stage.instance {
        Instance::Board(it) => diagram::backdrop(
            it.board(),
            &diagram::squares(it.board(), it.variants.regions.as_ref()),
        ),
        Instance::Tiling(it) => diagram::backdrop(&it.board, &diagram::squares(&it.board, None)),
        Instance::Sudoku(it) => puzzles::empty_sudoku(it),
        Instance::Graph(_) | Instance::Cover(_) => String::new(),
    };
    let (title, style, script) =
        (escape(title), include_str!("viewer.css"), include_str!("viewer.js"));
    let parts = [&title, style, &title, &drawing, &data, script];
    include_str!("viewer.html").split("@@").interleave(parts).collect()
}

fn places(squares: impl IntoIterator<Item = Square>) -> Vec<Place> {
    squares.into_iter().map(|it| (it.row, it.column)).collect()
}

fn shown_move<'a>(instance: Instance, shown: &'a Move) -> ShownMove<'a> {
    let glyph = |choice: Choice| match instance {
        Instance::Board(problem) => Some(diagram::glyphs(problem)[choice.kind()]),
        Instance::Sudoku(sudoku) => Some(sudoku.symbols.symbol(sudoku.cell_and_value(choice).1)),
        Instance::Graph(_) | Instance::Tiling(_) | Instance::Cover(_) => None,
    };
    ShownMove {
        label: &shown.label,
        squares: places(shown.squares.iter().copied()),
        glyph: shown.choice.and_then(glyph),
        attacks: places(
            shown.attacks.iter().filter_map(|&it| Some(instance.board()?.square_of(it))),
        ),
        is_given: shown.is_given,
    }
}

/// A backtracker chooses no helpers, so a matrix that has any would tell another story.
fn matrix<'a>(Trace { stage, engine, .. }: &'a Trace) -> Option<ShownMatrix<'a>> {
    let (matrix, cover) = (&stage.matrix, &stage.matrix.cover);
    let entry =
        |it: &Entry| (it.item.index(), it.colour.map(|colour| cover.colours[colour].as_str()));
    let item = |item: ItemId| ShownItem {
        name: &matrix.items[item].name,
        least: cover.bounds_of(item).least,
        most: cover.bounds_of(item).most,
        is_primary: cover.is_primary(item),
    };
    let is_shown = cover.item_count().saturating_mul(cover.option_count()) <= MOST_CELLS
        && (*engine == Engine::Dlx || !matrix.choices.contains(&None));
    is_shown.then(|| ShownMatrix {
        items: cover.items().map(item).collect(),
        options: cover.options.iter().map(|it| it.iter().map(entry).collect()).collect(),
        key: matrix.key(),
    })
}

fn node(
    stage: &Stage,
    visit: &Visit,
    Scene { arriving, leaving, item, marked }: Scene,
) -> ShownNode {
    let mut states = vec!['-'; stage.moves.len()];
    let mut mark = |moves: &[MoveId], state| moves.iter().for_each(|&id| states[id] = state);
    mark(&visit.available, 'a');
    mark(&visit.chosen, 'c');
    let kind = match visit.node {
        Node::Dead => "dead",
        Node::Solution => "solution",
        Node::Branch(_) => "branch",
    };
    let (states, item) = (String::from_iter(states), item.map(ItemId::index));
    ShownNode {
        parent: visit.parent,
        kind,
        arriving,
        leaving,
        states,
        item,
        marked: places(marked),
    }
}
