//! The records of `--format json`. Fields may be added to them, but never changed or removed.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    case::Solution,
    count::Count,
    format::stored,
    problem::{Board, Step, Turn},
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
pub(crate) fn result(
    question: Question,
    instance: Option<Instance>,
    answer: Option<&str>,
) -> Value {
    let board = instance.and_then(Instance::board);
    json!({
        "type": "result",
        // A table by size is a count with the field `by_size`.
        "question": if question.counts() { Question::Count } else { question }.name(),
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
        "problem": instance.map(|instance| problem(instance, question)),
        "version": env!("CARGO_PKG_VERSION"),
    })
}

/// All that defines a problem. A cover is too long for that, so it has only its fingerprint.
pub(crate) fn problem(instance: Instance, question: Question) -> Value {
    let (text, fingerprint) = (question.full_subject(instance), instance.fingerprint());
    let problem = match instance {
        Instance::Board(problem) => problem,
        Instance::Cover(cover) => {
            let (items, options) = (cover.item_count(), cover.option_count());
            return json!({"text": text, "items": items, "options": options, "fingerprint": fingerprint});
        }
    };
    let (piece, board) = (problem.piece(), problem.board());
    let steps = |steps: &[Step]| steps.iter().map(|step| [step.down, step.right]).collect_vec();
    let grid = (!board.is_open()).then(|| stored::grid_of(board));
    json!({
        "text": text,
        "piece": piece.name(),
        "leaps": steps(piece.leaps()),
        "rides": steps(piece.rides()),
        "rule": problem.rule().name(),
        "pieces": question.pieces(instance).to_string(),
        "unique": problem.is_up_to_symmetry(),
        "invariant": problem.invariant().map(Turn::name),
        "topology": board.topology().name(),
        "rows": board.rows(),
        "columns": board.columns(),
        "grid": grid.as_ref().map(|grid| grid.lines().collect_vec()),
        "fingerprint": fingerprint,
    })
}

pub(crate) fn by_size(counts: &[Count]) -> Value {
    counts.iter().map(Count::to_string).collect()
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
    let mut record = result(question, Some(instance), answer.as_deref());
    record["pieces"] = outcome.pieces.into();
    record["lower"] = stopped.and_then(|it| it.lower.as_ref()).map(Count::to_string).into();
    record["upper"] = stopped.and_then(|it| it.upper.as_ref()).map(Count::to_string).into();
    record["engine"] = outcome.engine.name().into();
    for (name, figure) in super::figures(&outcome.stats) {
        record[name] = figure.into();
    }
    record["seconds"] = outcome.stats.time.as_secs_f64().into();
    if let Some(counts) = &outcome.by_size {
        record["by_size"] = by_size(counts);
    }
    record
}
