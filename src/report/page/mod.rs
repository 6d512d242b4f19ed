//! One self-contained HTML page that steps through a recorded search.

use itertools::Itertools;
use serde::Serialize;

use super::{diagram, svg::escape};
use crate::{
    cover::{Entry, OptionId},
    engine::{
        Engine,
        tree::{Glimpse, Node},
    },
    error::{Error, Result},
    explain::{
        Matrix,
        trace::{Trace, Visit},
    },
    instance::Instance,
    model::Choice,
};

/// Past these sizes there would be nothing to see.
const MOST_SQUARES: u64 = 50 * 50;
const MOST_OPTIONS: usize = 5000;
/// A matrix with more cells than this is left off the page.
const MOST_CELLS: usize = 200 * 200;

/// What `page.js` is given.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    engine: &'static str,
    is_cut: bool,
    /// For each option that is a piece on a board: its row, its column and its figure.
    pieces: Vec<Option<(u32, u32, char)>>,
    labels: &'a [String],
    items: &'a [String],
    primaries: usize,
    options: Option<Vec<Vec<ShownEntry<'a>>>>,
    nodes: Vec<ShownNode>,
}

/// An item's number, and its colour.
type ShownEntry<'a> = (usize, Option<&'a str>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownNode {
    parent: Option<usize>,
    children: u32,
    is_solution: bool,
    chosen: Vec<usize>,
    covered: Vec<usize>,
    /// A digit for each option.
    live: String,
    item: Option<usize>,
    /// For each option.
    attackers: Option<Vec<u32>>,
}

pub(crate) fn require_fit(instance: Instance) -> Result<()> {
    let fits = match instance {
        Instance::Board(problem) => problem.board().area() <= MOST_SQUARES,
        Instance::Graph(graph) => u64::from(graph.vertex_count()) <= MOST_SQUARES,
        Instance::Tiling(_) | Instance::Sudoku(_) | Instance::Cover(_) => {
            instance.family().extent().choices <= MOST_OPTIONS as f64
        }
    };
    let refusal = || {
        Error::Limit(format!(
            "a page is past the limit of {MOST_SQUARES} squares or {MOST_OPTIONS} options"
        ))
    };
    fits.then_some(()).ok_or_else(refusal)
}

pub(crate) fn page(
    title: &str,
    engine: Engine,
    instance: Instance,
    matrix: &Matrix,
    trace: &Trace,
) -> String {
    let (Matrix { cover, choices, labels }, board) = (matrix, instance.problem());
    let shows_matrix = cover.item_count() * cover.option_count() <= MOST_CELLS;
    let entry =
        |it: &Entry| (it.item.index(), it.colour.map(|colour| cover.colours[colour].as_str()));
    let glyphs = board.map(diagram::glyphs).unwrap_or_default();
    let piece = |choice: &Option<Choice>| {
        let (square, kind) = (board?.board().square_of((*choice)?), (*choice)?.kind());
        Some((square.row, square.column, glyphs[kind]))
    };
    let sites = instance.family().choices().take_while(|it| it.is_counted()).collect_vec();
    let data = Data {
        engine: engine.name(),
        is_cut: trace.is_cut,
        pieces: choices.iter().map(piece).collect(),
        labels,
        items: &cover.names,
        primaries: cover.bounds.len(),
        options: shows_matrix
            .then(|| cover.options.iter().map(|it| it.iter().map(entry).collect()).collect()),
        nodes: trace.visits.iter().map(|visit| node(visit, engine, matrix, &sites)).collect(),
    };
    // With no `<` in it, nothing in the data can end the script.
    let data = super::json::line(&data).replace('<', "\\u003c");
    let drawing = board.map_or(String::new(), diagram::empty_board);
    let parts = [
        &escape(title),
        include_str!("page.css"),
        &escape(title),
        &drawing,
        &data,
        include_str!("page.js"),
    ];
    include_str!("page.html").split("@@").interleave(parts).collect()
}

/// The choices of `dlx` are the matrix's own options, and the counters of `backtrack` are for the `sites`.
fn node(
    visit: &Visit,
    engine: Engine,
    Matrix { cover, choices, .. }: &Matrix,
    sites: &[Choice],
) -> ShownNode {
    let option_of = |&choice: &Choice| match engine {
        Engine::Dlx => Some(OptionId::new(choice.index())),
        _ => choices.iter().position(|&it| it == Some(choice)).map(OptionId::new),
    };
    let chosen = visit.chosen.choices().iter().filter_map(option_of).collect_vec();
    let mut uses = vec![0; cover.item_count()];
    chosen
        .iter()
        .flat_map(|&option| &cover.options[option])
        .filter(|it| it.colour.is_none())
        .for_each(|it| uses[it.item] += 1);
    let covered = cover.items().filter(|&item| uses[item] >= cover.bounds_of(item).most);
    let mut live = vec!['0'; cover.option_count()];
    let (item, attackers) = match &visit.glimpse {
        Glimpse::Links { best, options } => {
            options.iter().for_each(|&option| live[option] = '1');
            (best.map(|item| item.index()), None)
        }
        Glimpse::Attackers(counters) => {
            let site = |it: &Option<Choice>| sites.binary_search(&(*it)?.of_kind(0)).ok();
            let counters =
                choices.iter().map(|it| site(it).map_or(0, |site| counters[site])).collect_vec();
            live.iter_mut()
                .zip(&counters)
                .filter(|(_, count)| **count == 0)
                .for_each(|(live, _)| *live = '1');
            (None, Some(counters))
        }
        Glimpse::Nothing => (None, None),
    };
    ShownNode {
        parent: visit.parent,
        children: if let Node::Branch(children) = visit.node { children } else { 0 },
        is_solution: visit.node == Node::Solution,
        chosen: chosen.iter().map(|option| option.index()).collect(),
        covered: covered.map(|item| item.index()).collect(),
        live: String::from_iter(live),
        item,
        attackers,
    }
}
