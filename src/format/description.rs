//! A problem in words that leave nothing out, for whoever is handed a certificate or a job.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::stored;
use crate::{
    board::{Cell, Piece, PieceSet, Step},
    cover::{Cover, Entry},
    instance::Instance,
};

/// What to add to a problem's few words, so that two problems that differ have different texts.
pub(crate) fn details(instance: Instance) -> String {
    let mut text = String::new();
    match instance {
        Instance::Board(problem) => {
            let cells =
                [(Cell::Hole, "hole"), (Cell::Wall, "wall"), (Cell::Placed, "placed piece")];
            let counted = |(cell, noun)| match problem.board().count(cell) {
                0 => None,
                1 => Some(format!(", 1 {noun}")),
                count => Some(format!(", {count} {noun}s")),
            };
            text.extend(cells.into_iter().filter_map(counted).chain(moves(problem.piece())));
        }
        Instance::Cover(_) => {}
    }
    text + &fingerprint(instance).map_or(String::new(), |it| format!(" [fingerprint {it}]"))
}

/// A hash of a cover, or of a board's grid unless every square is open.
pub(crate) fn fingerprint(instance: Instance) -> Option<String> {
    match instance {
        Instance::Board(problem) if problem.board().is_open() => None,
        Instance::Board(problem) => Some(stored::digest(&stored::grid_of(problem.board()))),
        Instance::Cover(cover) => Some(stored::digest(&nameless(cover))),
    }
}

/// A piece's steps, unless it is a built-in one under its own names.
fn moves(piece: &Piece) -> Option<String> {
    let is_same = |it: &Piece| {
        (it.name(), it.plural()) == (piece.name(), piece.plural()) && it.moves_like(piece)
    };
    if PieceSet::built_in().iter().any(is_same) {
        return None;
    }
    let list = |steps: &[Step]| match steps {
        [] => "none".to_owned(),
        _ => steps.iter().map(|step| format!("({},{})", step.down, step.right)).join(" "),
    };
    Some(format!(
        "; the piece's leaps: {}; its rides: {}",
        list(piece.leaps()),
        list(piece.rides())
    ))
}

/// A cover with numbers for its items and colours, since stored copies may shorten the names.
fn nameless(cover: &Cover) -> String {
    let mut text = format!("{} items", cover.item_count());
    text.extend(cover.bounds.iter().map(|it| format!(" {}:{}", it.least, it.most)));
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
