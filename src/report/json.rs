//! The records of `--format json`. Fields may be added to them, but never changed or removed.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    case::Solution,
    count::Count,
    problem::Board,
    solve::{Answer, Instance, Outcome, Question},
    verify,
};

/// Written by hand, since a tree of values would take gigabytes for ten million queens.
pub(crate) fn solution(solution: &Solution) -> String {
    match solution {
        Solution::Placement(placement) => {
            let squares = placement.squares().iter().format_with(",", |square, write| {
                write(&format_args!("[{},{}]", square.row + 1, square.column + 1))
            });
            format!(r#"{{"type":"placement","squares":[{squares}]}}"#)
        }
        Solution::Selection(selection) => {
            let options = selection.options().iter().map(|option| option.index() + 1).format(",");
            format!(r#"{{"type":"solution","options":[{options}]}}"#)
        }
    }
}

/// A result with every field that results share, null where it is not given here. Answers are
/// strings, since many JSON readers round large numbers; `None` is that of a stopped run.
pub(crate) fn result(question: &str, board: Option<&Board>, answer: Option<&str>) -> Value {
    json!({
        "type": "result",
        "question": question,
        "rows": board.map(Board::rows),
        "columns": board.map(Board::columns),
        "pieces": null,
        "answer": answer,
        "complete": answer.is_some(),
        "lower": null,
        "upper": null,
        "engine": null,
        "nodes": null,
        "updates": null,
        "states": null,
        "items": null,
        "options": null,
        "variables": null,
        "clauses": null,
        "seconds": null,
    })
}

pub(crate) fn outcome(
    instance: Instance,
    question: Question,
    outcome: &Outcome<Option<Count>>,
) -> Value {
    let (answer, stopped) = match &outcome.answer {
        Answer::Exact(answer) => (Some(verify::show(answer)), None),
        Answer::Stopped(stopped) => (None, Some(stopped)),
    };
    let mut record = result(question.name(), instance.board(), answer.as_deref());
    record["pieces"] = outcome.pieces.into();
    record["lower"] = stopped.and_then(|it| it.lower.as_ref()).map(Count::to_string).into();
    record["upper"] = stopped.and_then(|it| it.upper.as_ref()).map(Count::to_string).into();
    record["engine"] = outcome.engine.name().into();
    for (name, figure) in super::figures(&outcome.stats) {
        record[name] = figure.into();
    }
    record["seconds"] = outcome.stats.time.as_secs_f64().into();
    record
}
