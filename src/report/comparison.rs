//! The table that `compare` prints. A figure that an engine cannot give is blank.

use serde_json::{Value, json};

use super::{
    seconds,
    table::{
        Align::{Left, Right},
        Table,
    },
    three_figures,
};
use crate::{
    budget::Stop,
    compare::{Entry, Heat, Spread},
    solve::{Answer, Question},
};

/// A heat, and the size of its board as text.
pub(crate) type SizedHeat = (String, Heat);

fn entries(heats: &[SizedHeat]) -> impl Iterator<Item = (&String, &Heat, &Entry)> {
    heats.iter().flat_map(|(size, heat)| heat.entries.iter().map(move |entry| (size, heat, entry)))
}

fn status(entry: &Entry) -> &'static str {
    match &entry.outcome.answer {
        Answer::Exact(_) => "finished",
        Answer::Stopped(stopped) => match stopped.reason {
            Stop::TimeLimit => "time limit",
            Stop::MemoryLimit => "memory limit",
            Stop::Cancelled => "interrupted",
        },
    }
}

fn blank_or(figure: Option<impl ToString>) -> String {
    figure.map_or(String::new(), |figure| figure.to_string())
}

/// The table for people, with units.
pub(crate) fn readable(heats: &[SizedHeat], question: Question) -> Table {
    let time = |spread: Spread, runs: usize| match runs {
        1 => seconds(spread.median),
        _ => format!(
            "{} ± {:.0}%",
            seconds(spread.median),
            50.0 * (spread.most - spread.least) / spread.median.max(1e-12)
        ),
    };
    let row = |(size, heat, entry): (&String, &Heat, &Entry)| {
        let (stats, timing) = (&entry.outcome.stats, entry.timing.as_ref());
        vec![
            size.clone(),
            entry.label.clone(),
            super::answer(&entry.outcome.answer, question),
            blank_or(super::formulation(stats)),
            blank_or(timing.and(stats.nodes)),
            blank_or(timing.and_then(|timing| Some(time(timing.encoding?, timing.runs)))),
            timing.map_or(status(entry).into(), |timing| time(timing.search, timing.runs)),
            blank_or(heat.relative_time(entry).map(three_figures)),
        ]
    };
    let columns = vec![
        ("size", Right),
        ("engine", Left),
        ("answer", Right),
        ("formulation", Left),
        ("nodes", Right),
        ("encoding", Right),
        ("search", Right),
        ("relative", Right),
    ];
    Table { columns, rows: entries(heats).map(row).collect() }
}

/// The fields that a comparison adds to a JSON result. Times are in seconds.
pub(crate) fn timing_fields(heat: &Heat, entry: &Entry) -> Vec<(&'static str, Value)> {
    let timing = entry.timing.as_ref();
    let (encoding, search) = (timing.and_then(|it| it.encoding), timing.map(|it| it.search));
    vec![
        ("runs", json!(timing.map(|it| it.runs))),
        ("encoding_median", json!(encoding.map(|it| it.median))),
        ("encoding_min", json!(encoding.map(|it| it.least))),
        ("encoding_max", json!(encoding.map(|it| it.most))),
        ("search_median", json!(search.map(|it| it.median))),
        ("search_min", json!(search.map(|it| it.least))),
        ("search_max", json!(search.map(|it| it.most))),
        ("total_median", json!(timing.map(|it| it.total.median))),
        ("relative", json!(heat.relative_time(entry))),
    ]
}

/// The table for spreadsheets, with one plain number in a cell.
pub(crate) fn numeric(heats: &[SizedHeat], question: Question) -> Table {
    let mut table = Table { columns: Vec::new(), rows: Vec::new() };
    for (size, heat, entry) in entries(heats) {
        let (stats, timing) = (&entry.outcome.stats, entry.timing.as_ref());
        let mut cells = vec![
            ("size", size.clone()),
            ("engine", entry.label.clone()),
            ("status", status(entry).into()),
            ("answer", blank_or(timing.map(|_| super::answer(&entry.outcome.answer, question)))),
            ("items", blank_or(stats.items)),
            ("options", blank_or(stats.options)),
            ("variables", blank_or(stats.variables)),
            ("clauses", blank_or(stats.clauses)),
            ("nodes", blank_or(timing.and(stats.nodes))),
        ];
        cells.extend(
            timing_fields(heat, entry)
                .into_iter()
                .map(|(name, value)| (name, blank_or(value.as_f64()))),
        );
        table.columns = cells.iter().map(|&(name, _)| (name, Right)).collect();
        table.rows.push(cells.into_iter().map(|(_, cell)| cell).collect());
    }
    table
}
