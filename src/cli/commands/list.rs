//! `boardcover list`

use std::{collections::BTreeMap, path::PathBuf};

use clap::{Args, ValueEnum};
use itertools::Itertools;
use serde::Serialize;

use crate::{
    api::{Ending, Source, Spec},
    base::error::Result,
    cli::console::Console,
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
pub(in crate::cli) struct List {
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
    pub fn run(self, console: &mut Console) -> Result<Ending> {
        console.accept_formats(&[])?;
        let spec = Spec { piece_file: self.piece_file.map(Source::from), ..Spec::default() };
        let records = match self.what {
            Listed::Engines => Engine::ALL.iter().map(engine).collect_vec(),
            Listed::Pieces => spec.known_pieces()?.iter().map(piece).collect(),
            Listed::Tiles => spec.known_pieces()?.all_tiles().map(tiles).collect(),
            Listed::Sequences => catalogue::sequences().iter().map(sequence).collect(),
        };
        if console.is_json() {
            records.iter().try_for_each(|record| console.print_json(record))?;
        } else {
            console.print(table(&records).terminal())?;
        }
        Ok(Ending::Answered)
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
    Record::Piece {
        name: piece.name().into(),
        plural: piece.plural().into(),
        symbol: piece.symbol(),
        leaps: json::steps(piece.leaps()),
        rides: json::steps(piece.rides()),
    }
}

fn tiles(Tiles { name, shapes, turns, copies, copies_of: _ }: &Tiles) -> Record {
    let tiles = shapes.iter().map(|(name, shape)| (name.clone(), shape.to_string())).collect();
    Record::Tiles { name: name.clone(), turns: turns.name(), copies: copies.to_string(), tiles }
}

fn sequence(sequence: &Sequence) -> Record {
    Record::Sequence {
        id: sequence.id.clone(),
        first: sequence.first,
        last: sequence.last(),
        command: sequence.command(),
    }
}

impl Record {
    /// The titles of a table's columns, and this row.
    fn cells(&self) -> (&[&'static str], Vec<String>) {
        let steps = |steps: &[[i32; 2]]| steps.iter().map(|step| step.iter().join(",")).join(" ");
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
    let (titles, rows): (Vec<_>, _) = records.iter().map(Record::cells).unzip();
    let titles = titles.first().copied().unwrap_or_default();
    Table { columns: titles.iter().map(|&title| (title, Align::Left)).collect(), rows }
}
