//! One self-contained HTML page that steps through a recorded search.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{diagram, svg::escape};
use crate::{
    case::{Case, Solution},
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
    problem::Square,
};

/// Past these sizes there would be nothing to see.
const MOST_SQUARES: u64 = 50 * 50;
const MOST_OPTIONS: usize = 5000;
/// A matrix with more cells than this is left off the page.
const MOST_CELLS: usize = 200 * 200;

pub(crate) fn require_fit(case: Case) -> Result<()> {
    let fits = match case {
        Case::Board(case) => case.problem.board().area() <= MOST_SQUARES,
        Case::Cover(cover) => cover.option_count() <= MOST_OPTIONS,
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
    case: Case,
    matrix: &Matrix,
    trace: &Trace,
) -> String {
    let Matrix { cover, labels, squares } = matrix;
    let shows_matrix = cover.item_count() * cover.option_count() <= MOST_CELLS;
    let entries = |option: &[Entry]| {
        option
            .iter()
            .map(|it| json!([it.item.index(), it.colour.map(|colour| &cover.colours[colour])]))
            .collect_vec()
    };
    let board = match case {
        Case::Board(case) => Some(case.problem),
        Case::Cover(_) => None,
    };
    let data = json!({
        "engine": engine.name(),
        "isCut": trace.is_cut,
        "glyph": board.map(|problem| diagram::glyph(problem.piece())),
        "squares": squares.entries().iter().map(|it| [it.row, it.column]).collect_vec(),
        "labels": labels,
        "items": cover.names,
        "primaries": cover.bounds.len(),
        "options": shows_matrix.then(|| cover.options.iter().map(entries).collect_vec()),
        "nodes": trace.visits.iter().map(|visit| node(visit, matrix)).collect_vec(),
    });
    // With no `<` in it, nothing in the data can end the script.
    let data = data.to_string().replace('<', "\\u003c");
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

fn node(visit: &Visit, Matrix { cover, squares, .. }: &Matrix) -> Value {
    let option_on =
        |square: &Square| squares.entries().binary_search(square).ok().map(OptionId::new);
    let chosen = match &visit.chosen {
        Solution::Placement(placement) => {
            placement.squares().iter().filter_map(option_on).collect()
        }
        Solution::Selection(selection) => selection.options().to_vec(),
    };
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
    json!({
        "parent": visit.parent,
        "children": if let Node::Branch(children) = visit.node { children } else { 0 },
        "isSolution": visit.node == Node::Solution,
        "chosen": chosen.iter().map(|option| option.index()).collect_vec(),
        "covered": covered.map(|item| item.index()).collect_vec(),
        "live": String::from_iter(live),
        "item": item,
        "attackers": attackers,
    })
}
