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

pub(crate) fn solution(solution: &Solution) -> Value {
    match solution {
        Solution::Placement(placement) => {
            let squares =
                placement.squares().iter().map(|square| [square.row + 1, square.column + 1]);
            json!({"type": "placement", "squares": squares.collect_vec()})
        }
        Solution::Selection(selection) => {
            let options = selection.options().iter().map(|option| option.index() + 1);
            json!({"type": "solution", "options": options.collect_vec()})
        }
    }
}

/// Counts are strings, since many JSON readers round large numbers.
pub(crate) fn result(
    instance: Instance,
    question: Question,
    outcome: &Outcome<Option<Count>>,
) -> Value {
    let (answer, stopped) = match &outcome.answer {
        Answer::Exact(answer) => (Some(verify::show(answer)), None),
        Answer::Stopped(stopped) => (None, Some(stopped)),
    };
    let stats = &outcome.stats;
    json!({
        "type": "result",
        "question": question.name(),
        "rows": instance.board().map(Board::rows),
        "columns": instance.board().map(Board::columns),
        "pieces": outcome.pieces,
        "answer": answer,
        "complete": stopped.is_none(),
        "lower": stopped.and_then(|it| it.lower.as_ref()).map(Count::to_string),
        "upper": stopped.and_then(|it| it.upper.as_ref()).map(Count::to_string),
        "engine": outcome.engine.name(),
        "nodes": stats.nodes,
        "updates": stats.updates,
        "states": stats.states,
        "items": stats.items,
        "options": stats.options,
        "variables": stats.variables,
        "clauses": stats.clauses,
        "seconds": stats.time.as_secs_f64(),
    })
}
