//! A problem in words that leave nothing out, for whoever is handed a certificate or a job.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{graph, stored};
use crate::{
    model::{Question, Words},
    problem::{
        board::{Board, Cell, Piece, PieceSet, Step, Tiles},
        cover::{Cover, Entry},
        instance::Instance,
        tiling::Tiling,
    },
};

/// What a square that is not open is called.
pub(crate) const NOUNS: [(Cell, &str); 5] = [
    (Cell::Hole, "hole"),
    (Cell::Wall, "wall"),
    (Cell::Placed, "placed piece"),
    (Cell::Target, "target"),
    (Cell::Exempt, "exempt square"),
];

/// What a problem's short description leaves out, so that two problems that differ have different texts.
fn details(instance: Instance) -> String {
    let mut text = String::new();
    match instance {
        Instance::Board(problem) => {
            text.extend(tally(problem.board()));
            let others = problem.variants.others.iter().map(|(piece, _)| piece);
            let kinds = [problem.piece()].into_iter().chain(others).enumerate();
            text.extend(kinds.filter_map(|(kind, piece)| moves(kind, piece)));
        }
        Instance::Tiling(Tiling { tiles, board, .. }) => {
            text.extend(tally(board));
            let is_same = |known: &Tiles| {
                (&known.name, &known.shapes, known.turns)
                    == (&tiles.name, &tiles.shapes, tiles.turns)
            };
            if !PieceSet::built_in().all_tiles().any(is_same) {
                let shapes = tiles.shapes.iter().map(|(name, shape)| format!("{name} {shape}"));
                text += &format!("; the tiles are {}: {}", tiles.turns, shapes.format(", "));
            }
        }
        Instance::Graph(_) | Instance::Sudoku(_) | Instance::Cover(_) => {}
    }
    if let Some(fingerprint) = fingerprint(instance) {
        text += &format!(" [fingerprint {fingerprint}]");
    }
    text
}

/// How many squares of each sort a board has that are not open, each after a comma.
fn tally(board: &Board) -> impl Iterator<Item = String> {
    NOUNS.into_iter().filter_map(|(cell, noun)| match board.count(cell) {
        0 => None,
        1 => Some(format!(", 1 {noun}")),
        count => Some(format!(", {count} {noun}s")),
    })
}

/// A hash of a cover, a graph or a Sudoku, or of a board's grid with its regions or given tiles, unless it is open and has none.
pub(crate) fn fingerprint(instance: Instance) -> Option<String> {
    match instance {
        Instance::Board(problem) => {
            let regions = problem.variants.regions.as_ref().map(stored::regions_text);
            if regions.is_none() && problem.board().is_open() {
                return None;
            }
            Some(stored::digest(&(stored::grid_of(problem.board()) + &regions.unwrap_or_default())))
        }
        Instance::Graph(whole) => Some(stored::digest(&graph::edges_text(whole))),
        Instance::Tiling(tiling @ Tiling { board, given, .. }) => {
            let places = given.iter().map(|&place| tiling.name_of(place));
            let is_plain = board.is_open() && given.is_empty();
            (!is_plain).then(|| {
                stored::digest(&(stored::grid_of(board) + &places.format(" ").to_string()))
            })
        }
        Instance::Sudoku(sudoku) => {
            let boxes = sudoku.unusual_boxes().unwrap_or_default().concat();
            Some(stored::digest(&(sudoku.counted_from_one().to_string() + &boxes)))
        }
        Instance::Cover(cover) => Some(stored::digest(&nameless(cover))),
    }
}

/// A piece's steps, unless it is a built-in one under its own names.
fn moves(kind: usize, piece: &Piece) -> Option<String> {
    let is_same = |known: &Piece| {
        (known.name(), known.plural()) == (piece.name(), piece.plural()) && known.moves_like(piece)
    };
    if PieceSet::built_in().iter().any(is_same) {
        return None;
    }

    let list = |steps: &[Step]| match steps {
        [] => "none".to_owned(),
        _ => steps.iter().map(|step| format!("({},{})", step.down, step.right)).join(" "),
    };
    let owner = if kind == 0 { "the piece".into() } else { format!("kind {kind}") };
    Some(format!("; {owner}'s leaps: {}; its rides: {}", list(piece.leaps()), list(piece.rides())))
}

/// The text of a cover with numbers for its items and colours, since stored copies may shorten the names.
fn nameless(cover: &Cover) -> String {
    let mut text = format!("{} items", cover.item_count());
    text.extend(cover.bounds.iter().map(|bounds| format!(" {}:{}", bounds.least, bounds.most)));

    // Each item's colours are numbered apart from those of other items, as they first come.
    let mut numbers = FxHashMap::<Entry, usize>::default();
    for entries in cover.options.iter() {
        text.push('\n');
        for &entry in entries {
            let fresh = numbers.len() + 1;
            let colour = entry.colour.map_or(0, |_| *numbers.entry(entry).or_insert(fresh));
            text += &format!(" {}:{colour}", entry.item.index());
        }
    }
    text
}

/// What a question is about, with all that the names and the size do not say.
pub(crate) fn full_subject(question: Question, instance: Instance) -> String {
    question.subject(instance.family()) + &details(instance)
}
