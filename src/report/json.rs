//! The records of `--format json` that several commands print. Fields may be added to them, but never
//! changed or removed. Answers are strings, since many JSON readers round large numbers.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Serialize, Serializer};

pub(crate) use super::problem::{ProblemRecord, steps};
use crate::{
    base::{
        count::{Count, show_answer},
        stats::Stats,
    },
    model::{FrequencyTable, Question, Solution},
    problem::{
        board::{Board, Placement, Square, Violation},
        cover::{OptionId, Selection},
        instance::Instance,
        tiling::Mosaic,
    },
    solve::{Answer, Outcome, Unsettled},
};

/// A record on one line.
pub(crate) fn line(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("a record has no map whose keys could fail")
}

/// A solution, with rows, columns, vertices and options counted from 1. It has `kinds` only if there are several.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum SolutionRecord {
    Placement {
        #[serde(serialize_with = "write_squares")]
        squares: Placement,
        #[serde(skip_serializing_if = "Option::is_none")]
        kinds: Option<Vec<usize>>,
    },
    Vertices {
        vertices: Vec<usize>,
        /// Only if the vertices have names.
        #[serde(skip_serializing_if = "Option::is_none")]
        names: Option<Vec<String>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        kinds: Option<Vec<usize>>,
    },
    Tiling {
        grid: Vec<String>,
        tiles: Vec<TileRecord>,
    },
    Sudoku {
        grid: Vec<String>,
    },
    Solution {
        options: Vec<usize>,
        /// The items of each option. A decoded formula does not have them.
        #[serde(skip_serializing_if = "Option::is_none")]
        chosen: Option<Vec<Vec<String>>>,
    },
}

#[derive(Serialize)]
pub(crate) struct TileRecord {
    name: String,
    squares: Vec<[u32; 2]>,
}

impl SolutionRecord {
    pub fn of(instance: Instance, solution: &Solution) -> Self {
        let ascending = || solution.choices().iter().sorted_by_key(|choice| choice.index());
        let kinds = (instance.family().kinds() > 1)
            .then(|| ascending().map(|choice| choice.kind()).collect());
        let numbers = || ascending().map(|choice| choice.index() + 1).collect();
        match instance {
            Instance::Board(problem) => {
                Self::Placement { squares: Placement::of(solution, problem.board()), kinds }
            }
            Instance::Graph(graph) => {
                let names =
                    || ascending().map(|choice| graph.names[choice.index()].clone()).collect();
                Self::Vertices {
                    vertices: numbers(),
                    names: (!graph.names.is_empty()).then(names),
                    kinds,
                }
            }
            Instance::Tiling(tiling) => {
                let mosaic = Mosaic::of(tiling, solution);
                let tile = |(name, squares): (&str, &[Square])| TileRecord {
                    name: name.into(),
                    squares: squares.iter().map(from_one).collect(),
                };
                Self::Tiling { grid: mosaic.rows(), tiles: mosaic.tiles().map(tile).collect() }
            }
            Instance::Sudoku(sudoku) => Self::Sudoku { grid: sudoku.filled(solution).rows() },
            Instance::Cover(cover) => {
                let words = |&option: &OptionId| cover.words_of(option).collect();
                let chosen = || Selection::of(solution).options().iter().map(words).collect();
                Self::Solution { options: numbers(), chosen: (cover.item_count() > 0).then(chosen) }
            }
        }
    }
}

fn write_squares<S: Serializer>(placement: &Placement, out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(placement.squares().iter().map(from_one))
}

fn from_one(square: &Square) -> [u32; 2] {
    [square.row + 1, square.column + 1]
}

/// The fields that every result has. A command that has more flattens this into a record of its own.
#[derive(Default, Serialize)]
#[serde(tag = "type", rename = "result")]
pub(crate) struct ResultRecord {
    pub question: &'static str,
    pub rows: Option<u32>,
    pub columns: Option<u32>,
    pub pieces: Option<u64>,
    pub answer: Option<String>,
    pub complete: bool,
    pub lower: Option<String>,
    pub upper: Option<String>,
    pub engine: Option<String>,
    pub nodes: Option<u64>,
    pub updates: Option<u64>,
    pub states: Option<u64>,
    pub items: Option<u64>,
    pub options: Option<u64>,
    pub variables: Option<u64>,
    pub clauses: Option<u64>,
    pub conflicts: Option<u64>,
    pub decisions: Option<u64>,
    pub propagations: Option<u64>,
    pub seconds: Option<f64>,
    pub problem: Option<ProblemRecord>,
    pub version: &'static str,
    /// The n of a b-file, if the board has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u64>,
    /// Whether a proved recurrence has given the answer. It is left out if not.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub continued: bool,
    /// Only a run that stopped on its way to an optimum has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimum: Option<OptimumRecord>,
    /// Only a count by symmetry that has finished has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_symmetry: Option<BTreeMap<&'static str, String>>,
    /// Each part that some solution has, by its name, if those were asked for and are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frequencies: Option<Vec<FrequencyRecord>>,
    /// These two are left out unless they were asked for, and even then they may be null.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_size: Option<Option<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Option<Vec<u64>>>,
}

/// What a stopped run knows of an optimum.
#[derive(Serialize)]
pub(crate) struct OptimumRecord {
    lower: Option<String>,
    upper: Option<String>,
    /// A [`SolutionRecord`].
    best: Option<serde_json::Value>,
}

impl OptimumRecord {
    fn of(instance: Instance, Unsettled { bounds, best, line: _ }: &Unsettled) -> Self {
        let [lower, upper] = bounds.map(|bound| bound.as_ref().map(u64::to_string));
        let best = best.as_ref().map(|best| serde_json::json!(SolutionRecord::of(instance, best)));
        Self { lower, upper, best }
    }
}

impl ResultRecord {
    /// An `answer` of `None` is that of a stopped run.
    pub fn new(question: Question, instance: Option<Instance>, answer: Option<String>) -> Self {
        let board = instance.and_then(Instance::board);
        Self {
            // A table by size is a count with the field `by_size`.
            question: if question.counts() { Question::Count } else { question }.name(),
            rows: board.map(Board::rows),
            columns: board.map(Board::columns),
            complete: answer.is_some(),
            answer,
            problem: instance.map(|instance| ProblemRecord::of(instance, question)),
            version: env!("CARGO_PKG_VERSION"),
            ..Self::default()
        }
    }

    /// The result of a command that has stopped before it knew its problem.
    pub fn unknown(question: &'static str) -> Self {
        Self { question, ..Self::new(Question::Count, None, None) }
    }

    pub fn of(instance: Instance, question: Question, outcome: &Outcome<Option<Count>>) -> Self {
        let (answer, stopped) = match &outcome.answer {
            Answer::Exact(answer) => (Some(show_answer(answer)), None),
            Answer::Stopped(stopped) => (None, Some(stopped)),
        };
        let optimum = stopped.and_then(|stopped| stopped.optimum.as_ref());
        let Stats { nodes, updates, states, items, options, variables, clauses, time, .. } =
            outcome.stats;
        Self {
            pieces: outcome.pieces,
            lower: stopped.and_then(|stopped| stopped.lower.as_ref()).map(Count::to_string),
            upper: stopped.and_then(|stopped| stopped.upper.as_ref()).map(Count::to_string),
            engine: Some(outcome.engine.to_string()),
            nodes,
            updates,
            states,
            items,
            options,
            variables,
            clauses,
            conflicts: outcome.stats.conflicts,
            decisions: outcome.stats.decisions,
            propagations: outcome.stats.propagations,
            seconds: Some(time.as_secs_f64()),
            optimum: optimum.map(|known| OptimumRecord::of(instance, known)),
            by_size: outcome.by_size.as_deref().map(|counts| Some(by_size(counts))),
            ..Self::new(question, Some(instance), answer)
        }
    }
}

/// The verdict on what was offered as a solution.
#[derive(Serialize)]
pub(crate) struct CheckRecord {
    #[serde(flatten)]
    result: ResultRecord,
    reason: Option<String>,
}

impl CheckRecord {
    /// There is no `verdict` if the search for the optimum has stopped.
    pub fn of(instance: Instance, size: u64, verdict: Option<&Result<(), Violation>>) -> Self {
        let answer = verdict.map(|verdict| super::validity(verdict).to_owned());
        let result = ResultRecord::new(Question::Count, Some(instance), answer);
        Self {
            result: ResultRecord { question: "check", pieces: Some(size), ..result },
            reason: verdict.and_then(|verdict| verdict.as_ref().err()).map(Violation::to_string),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct FrequencyRecord {
    part: String,
    count: String,
}

pub(crate) fn frequencies(instance: Instance, table: &FrequencyTable) -> Vec<FrequencyRecord> {
    let name = |choice| instance.family().name_of(choice);
    table
        .iter()
        .map(|(choice, count)| FrequencyRecord { part: name(choice), count: count.to_string() })
        .collect()
}

pub(crate) fn by_size(counts: &[Count]) -> Vec<String> {
    counts.iter().map(Count::to_string).collect()
}
