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
    glyph: Option<String>,
    squares: Vec<[u32; 2]>,
    labels: &'a [String],
    items: &'a [String],
    primaries: usize,
    options: Option<Vec<Vec<ShownEntry<'a>>>>,
    nodes: Vec<ShownNode<'a>>,
}

/// An item's number, and its colour.
type ShownEntry<'a> = (usize, Option<&'a str>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownNode<'a> {
    parent: Option<usize>,
    children: u32,
    is_solution: bool,
    chosen: Vec<usize>,
    covered: Vec<usize>,
    /// A digit for each option.
    live: String,
    item: Option<usize>,
    attackers: Option<&'a Vec<u32>>,
}

pub(crate) fn require_fit(instance: Instance) -> Result<()> {
    let fits = match instance {
        Instance::Board(problem) => problem.board().area() <= MOST_SQUARES,
        Instance::Cover(cover) => cover.option_count() <= MOST_OPTIONS,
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
    let squares =
        board.iter().flat_map(|problem| choices.iter().map(|&it| problem.board().square_of(it)));
    let data = Data {
        engine: engine.name(),
        is_cut: trace.is_cut,
        glyph: board.map(|problem| diagram::glyph(problem.piece())),
        squares: squares.map(|it| [it.row, it.column]).collect(),
        labels,
        items: &cover.names,
        primaries: cover.bounds.len(),
        options: shows_matrix
            .then(|| cover.options.iter().map(|it| it.iter().map(entry).collect()).collect()),
        nodes: trace.visits.iter().map(|visit| node(visit, matrix)).collect(),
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

fn node<'a>(visit: &'a Visit, Matrix { cover, choices, .. }: &Matrix) -> ShownNode<'a> {
    let option_of = |choice| choices.binary_search(choice).ok().map(OptionId::new);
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
            live.iter_mut()
                .zip(counters)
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
