//! `boardcover list`

use std::{collections::BTreeMap, path::PathBuf};

use clap::{Args, ValueEnum};
use itertools::Itertools;
use serde::Serialize;

use super::{Status, console::Console, input};
use crate::{
    base::error::Result,
    engine::Engine,
    problem::board::{Piece, Tiles},
    report::{
        json,
        table::{Align, Table},
    },
    task::catalogue::{self, Sequence},
};

/// List the engines, the pieces, the tiles or the published sequences
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover list engines
  boardcover list pieces --piece-file mine.toml")]
pub(super) struct List {
    /// What to list
    what: Listed,
    /// A TOML file that defines more pieces or tiles
    #[arg(long, value_name = "FILE")]
    piece_file: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Listed {
    Engines,
    Pieces,
    Tiles,
    Sequences,
}

impl List {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[])?;
        let records = match self.what {
            Listed::Engines => Engine::ALL.iter().map(engine).collect_vec(),
            Listed::Pieces => {
                input::pieces(self.piece_file.as_deref(), console)?.iter().map(piece).collect()
            }
            Listed::Tiles => {
                input::pieces(self.piece_file.as_deref(), console)?.all_tiles().map(tiles).collect()
            }
            Listed::Sequences => catalogue::sequences().iter().map(sequence).collect(),
        };
        match console.is_json() {
            true => records.iter().try_for_each(|record| console.print_json(record))?,
            false => console.print(table(&records).terminal())?,
        }
        Ok(Status::Answered)
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Record {
    Engine { name: &'static str, summary: &'static str },
    Piece { name: String, plural: String, symbol: char, leaps: Vec<[i32; 2]>, rides: Vec<[i32; 2]> },
    Tiles { name: String, turns: &'static str, copies: String, tiles: BTreeMap<String, String> },
    Sequence { id: String, first: u32, last: u32, command: String },
}

fn engine(engine: &Engine) -> Record {
    Record::Engine { name: engine.name(), summary: engine.summary() }
}

fn piece(piece: &Piece) -> Record {
    let (leaps, rides) = (json::steps(piece.leaps()), json::steps(piece.rides()));
    Record::Piece {
        name: piece.name().into(),
        plural: piece.plural().into(),
        symbol: piece.symbol(),
        leaps,
        rides,
    }
}

fn tiles(Tiles { name, shapes, turns, copies }: &Tiles) -> Record {
    let tiles = shapes.iter().map(|(name, shape)| (name.clone(), shape.to_string())).collect();
    Record::Tiles { name: name.clone(), turns: turns.name(), copies: copies.to_string(), tiles }
}

fn sequence(it: &Sequence) -> Record {
    Record::Sequence { id: it.id.clone(), first: it.first, last: it.last(), command: it.command() }
}

impl Record {
    /// The titles of a table's columns, and this row.
    fn cells(&self) -> (&[&'static str], Vec<String>) {
        let steps = |steps: &[[i32; 2]]| steps.iter().map(|it| it.iter().join(",")).join(" ");
        match self {
            Self::Engine { name, summary } => {
                (&["name", "summary"], vec![name.to_string(), summary.to_string()])
            }
            Self::Piece { name, plural, symbol, leaps, rides } => (
                &["name", "plural", "symbol", "leaps", "rides"],
                vec![name.clone(), plural.clone(), symbol.to_string(), steps(leaps), steps(rides)],
            ),
            Self::Tiles { name, turns, copies, tiles } => (
                &["name", "turns", "copies", "tiles"],
                vec![name.clone(), turns.to_string(), copies.clone(), tiles.keys().join(" ")],
            ),
            Self::Sequence { id, first, last, command } => (
                &["id", "first", "last", "command"],
                vec![id.clone(), first.to_string(), last.to_string(), command.clone()],
            ),
        }
    }
}

fn table(records: &[Record]) -> Table {
    let titles = records.iter().take(1).flat_map(|record| record.cells().0);
    let rows = records.iter().map(|record| record.cells().1).collect();
    Table { columns: titles.map(|&title| (title, Align::Left)).collect(), rows }
}
