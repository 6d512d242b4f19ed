//! A problem in words that leave nothing out, for whoever is handed a certificate or a job.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Instance, Question};
use crate::{
    cover::{Cover, Entry},
    format::stored,
    problem::{Cell, Piece, PieceSet, Step},
};

impl Question {
    /// Like [`subject`](Self::subject), with all that the names and the size do not say. Two
    /// problems that differ have different texts.
    pub(crate) fn full_subject(self, instance: Instance) -> String {
        let mut text = self.subject(instance);
        if let Instance::Board(problem) = instance {
            let cells =
                [(Cell::Hole, "hole"), (Cell::Wall, "wall"), (Cell::Placed, "placed piece")];
            let counted = |(cell, noun)| match problem.board().count(cell) {
                0 => None,
                1 => Some(format!(", 1 {noun}")),
                count => Some(format!(", {count} {noun}s")),
            };
            text.extend(cells.into_iter().filter_map(counted));
            text.extend(moves(problem.piece()));
        }
        text.extend(instance.fingerprint().map(|it| format!(" [fingerprint {it}]")));
        text
    }
}

impl Instance<'_> {
    /// A hash of a cover, or of a board's grid unless every square is open.
    pub(crate) fn fingerprint(self) -> Option<String> {
        match self {
            Self::Board(problem) if problem.board().is_open() => None,
            Self::Board(problem) => Some(stored::digest(&stored::grid_of(problem.board()))),
            Self::Cover(cover) => Some(stored::digest(&nameless(cover))),
        }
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
