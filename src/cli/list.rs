//! `boardcover list`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use itertools::Itertools;
use serde_json::Value;

use super::{Status, console::Console, input};
use crate::{
    catalogue::{self, Sequence},
    engine::Engine,
    error::Result,
    problem::{Piece, Step},
    report::table::{Align, Table},
};

/// List the engines, the pieces or the published sequences
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover list engines
  boardcover list pieces --piece-file mine.toml")]
pub(super) struct List {
    /// What to list
    what: Listed,
    /// A TOML file that defines more pieces
    #[arg(long, value_name = "FILE")]
    piece_file: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Listed {
    Engines,
    Pieces,
    Sequences,
}

impl List {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[])?;
        let records = match self.what {
            Listed::Engines => Engine::ALL.iter().map(engine).collect_vec(),
            Listed::Pieces => {
                input::pieces(self.piece_file.as_deref())?.iter().map(piece).collect()
            }
            Listed::Sequences => catalogue::sequences().iter().map(sequence).collect(),
        };
        match console.is_json() {
            true => records.iter().try_for_each(|record| console.print(record.json()))?,
            false => console.print(table(&records).terminal())?,
        }
        Ok(Status::Answered)
    }
}

fn engine(engine: &Engine) -> Record {
    Record("engine", vec![("name", engine.name().into()), ("summary", engine.summary().into())])
}

/// Steps are rows down and columns right, and each stands for its opposite too.
fn piece(piece: &Piece) -> Record {
    let steps = |steps: &[Step]| steps.iter().map(|step| vec![step.down, step.right]).collect();
    let fields = vec![
        ("name", piece.name().into()),
        ("plural", piece.plural().into()),
        ("symbol", piece.symbol().to_string().into()),
        ("leaps", steps(piece.leaps())),
        ("rides", steps(piece.rides())),
    ];
    Record("piece", fields)
}

fn sequence(sequence: &Sequence) -> Record {
    let fields = vec![
        ("id", sequence.id.as_str().into()),
        ("first", sequence.first.into()),
        ("last", sequence.last().into()),
        ("command", sequence.command().into()),
    ];
    Record("sequence", fields)
}

/// A type and its fields, which are shown as a line of JSON or as a row of a table.
struct Record(&'static str, Vec<(&'static str, Value)>);

impl Record {
    fn json(&self) -> Value {
        [("type", self.0.into())].into_iter().chain(self.1.clone()).collect()
    }
}

fn table(records: &[Record]) -> Table {
    let cell = |(_, value): &(_, Value)| match value {
        Value::String(text) => text.clone(),
        Value::Array(steps) => steps.iter().map(|it| format!("{},{}", it[0], it[1])).join(" "),
        other => other.to_string(),
    };
    let columns = records.iter().take(1).flat_map(|it| &it.1).map(|it| (it.0, Align::Left));
    let rows = records.iter().map(|record| record.1.iter().map(cell).collect());
    Table { columns: columns.collect(), rows: rows.collect() }
}
