//! `boardcover list`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use itertools::Itertools;
use serde_json::{Map, Value};

use super::{Status, console::Console, input};
use crate::{
    catalogue,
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
        let (kind, titles, rows): (_, &[_], Vec<Vec<String>>) = match self.what {
            Listed::Engines => {
                let rows = Engine::ALL
                    .iter()
                    .map(|engine| vec![engine.to_string(), engine.summary().into()]);
                ("engine", &["name", "summary"], rows.collect())
            }
            Listed::Pieces => {
                let rows =
                    input::pieces(self.piece_file.as_deref())?.iter().map(piece_row).collect();
                ("piece", &["name", "plural", "symbol", "leaps", "rides"], rows)
            }
            Listed::Sequences => {
                let rows = catalogue::sequences().iter().map(|it| {
                    vec![it.id.clone(), format!("{}..{}", it.first, it.last()), it.command()]
                });
                ("sequence", &["id", "sizes", "command"], rows.collect())
            }
        };
        if !console.is_json() {
            let columns = titles.iter().map(|&title| (title, Align::Left)).collect();
            return console.print(Table { columns, rows }.terminal()).map(|()| Status::Answered);
        }
        for row in rows {
            let fields =
                ["type"].iter().chain(titles).zip([kind.to_owned()].into_iter().chain(row));
            let record: Map<_, _> =
                fields.map(|(&title, cell)| (title.to_owned(), cell.into())).collect();
            console.print(Value::from(record))?;
        }
        Ok(Status::Answered)
    }
}

/// Steps are rows down and columns right, and each stands for its opposite too.
fn piece_row(piece: &Piece) -> Vec<String> {
    let steps =
        |steps: &[Step]| steps.iter().map(|step| format!("{},{}", step.down, step.right)).join(" ");
    vec![
        piece.name().into(),
        piece.plural().into(),
        piece.symbol().into(),
        steps(piece.leaps()),
        steps(piece.rides()),
    ]
}
