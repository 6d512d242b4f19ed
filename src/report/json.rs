//! The records of `--format json` that several commands print. Fields may be added to them, but never
//! changed or removed. Answers are strings, since many JSON readers round large numbers.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::{
    board::{Board, Piece, Placement, Problem, Step, Turn, Variants},
    count::Count,
    format::{self, stored},
    graph::Graph,
    instance::Instance,
    model::Solution,
    rules::Rules,
    solve::{Answer, Outcome, Question, Unsettled},
    stats::Stats,
    verify,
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
        #[serde(skip_serializing_if = "Option::is_none")]
        kinds: Option<Vec<usize>>,
    },
    Solution {
        options: Vec<usize>,
    },
}

impl SolutionRecord {
    pub fn of(instance: Instance, solution: &Solution) -> Self {
        let ascending = || solution.choices().iter().sorted_by_key(|choice| choice.index());
        let kinds =
            (instance.family().kinds() > 1).then(|| ascending().map(|it| it.kind()).collect());
        let numbers = || ascending().map(|choice| choice.index() + 1).collect();
        match instance {
            Instance::Board(problem) => {
                Self::Placement { squares: Placement::of(solution, problem.board()), kinds }
            }
            Instance::Graph(_) => Self::Vertices { vertices: numbers(), kinds },
            Instance::Cover(_) => Self::Solution { options: numbers() },
        }
    }
}

fn write_squares<S: Serializer>(placement: &Placement, out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(placement.squares().iter().map(|square| [square.row + 1, square.column + 1]))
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
    pub seconds: Option<f64>,
    pub problem: Option<ProblemRecord>,
    pub version: &'static str,
    /// Only a run that stopped on its way to an optimum has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimum: Option<OptimumRecord>,
    /// Only a count by symmetry that has finished has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_symmetry: Option<BTreeMap<&'static str, String>>,
    /// These two are left out unless they were asked for, and even then they may be null.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_size: Option<Option<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Option<Vec<u64>>>,
}

#[derive(Serialize)]
pub(crate) struct OptimumRecord {
    lower: Option<String>,
    upper: Option<String>,
    /// A [`SolutionRecord`].
    best: Option<serde_json::Value>,
}

impl OptimumRecord {
    fn of(instance: Instance, Unsettled { bounds, best, line: _ }: &Unsettled) -> Self {
        let [lower, upper] = bounds.map(|bound| bound.map(|it| it.to_string()));
        let best = best.as_ref().map(|it| serde_json::json!(SolutionRecord::of(instance, it)));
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

    pub fn of(instance: Instance, question: Question, outcome: &Outcome<Option<Count>>) -> Self {
        let (answer, stopped) = match &outcome.answer {
            Answer::Exact(answer) => (Some(verify::show(answer)), None),
            Answer::Stopped(stopped) => (None, Some(stopped)),
        };
        let Stats { nodes, updates, states, items, options, variables, clauses, time, .. } =
            outcome.stats;
        Self {
            pieces: outcome.pieces,
            lower: stopped.and_then(|it| it.lower.as_ref()).map(Count::to_string),
            upper: stopped.and_then(|it| it.upper.as_ref()).map(Count::to_string),
            engine: Some(outcome.engine.to_string()),
            nodes,
            updates,
            states,
            items,
            options,
            variables,
            clauses,
            seconds: Some(time.as_secs_f64()),
            optimum: stopped.and_then(|it| Some(OptimumRecord::of(instance, it.optimum.as_ref()?))),
            by_size: outcome.by_size.as_deref().map(|counts| Some(by_size(counts))),
            ..Self::new(question, Some(instance), answer)
        }
    }
}

pub(crate) fn by_size(counts: &[Count]) -> Vec<String> {
    counts.iter().map(Count::to_string).collect()
}

/// All that defines a problem. A graph or a cover is too long for that, so it has only its fingerprint.
#[derive(Serialize)]
pub(crate) struct ProblemRecord {
    text: String,
    #[serde(flatten)]
    terms: Terms,
    fingerprint: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Terms {
    Board {
        piece: String,
        leaps: Vec<[i32; 2]>,
        rides: Vec<[i32; 2]>,
        #[serde(flatten)]
        rules: RulesRecord,
        pieces: String,
        with: Vec<KindRecord>,
        quota: Option<u32>,
        regions: Option<Vec<String>>,
        unique: bool,
        shifts: bool,
        invariant: Option<&'static str>,
        topology: &'static str,
        rows: u32,
        columns: u32,
        grid: Option<Vec<String>>,
    },
    Graph {
        vertices: u32,
        edges: usize,
        #[serde(flatten)]
        rules: RulesRecord,
        pieces: String,
    },
    Cover {
        items: usize,
        options: usize,
    },
}

#[derive(Serialize)]
struct RulesRecord {
    rule: &'static str,
    piece_attackers: String,
    empty_attackers: String,
}

impl From<Rules> for RulesRecord {
    fn from(rules: Rules) -> Self {
        let [piece_attackers, empty_attackers] =
            [rules.piece(), rules.empty()].map(|it| it.to_string());
        Self { rule: rules.rule.name(), piece_attackers, empty_attackers }
    }
}

#[derive(Serialize)]
struct KindRecord {
    piece: String,
    leaps: Vec<[i32; 2]>,
    rides: Vec<[i32; 2]>,
    count: u32,
}

/// Steps are rows down and columns right, and each stands for its opposite too.
pub(crate) fn steps(steps: &[Step]) -> Vec<[i32; 2]> {
    steps.iter().map(|step| [step.down, step.right]).collect()
}

impl ProblemRecord {
    pub fn of(instance: Instance, question: Question) -> Self {
        let terms = match instance {
            Instance::Board(Problem {
                piece,
                board,
                rules,
                variants,
                pieces: _,
                unique,
                shifts,
                invariant,
            }) => {
                let Variants { others, quota, regions } = variants;
                let kind = |(piece, count): &(Piece, u32)| KindRecord {
                    piece: piece.name().into(),
                    leaps: steps(piece.leaps()),
                    rides: steps(piece.rides()),
                    count: *count,
                };
                Terms::Board {
                    piece: piece.name().into(),
                    leaps: steps(piece.leaps()),
                    rides: steps(piece.rides()),
                    rules: (*rules).into(),
                    pieces: question.pieces(instance).to_string(),
                    with: others.iter().map(kind).collect(),
                    quota: *quota,
                    regions: regions.as_ref().map(|regions| regions.lines().collect()),
                    unique: *unique,
                    shifts: *shifts,
                    invariant: invariant.map(Turn::name),
                    topology: board.topology().name(),
                    rows: board.rows(),
                    columns: board.columns(),
                    grid: (!board.is_open())
                        .then(|| stored::grid_of(board).lines().map(String::from).collect()),
                }
            }
            Instance::Graph(graph @ Graph { neighbours: _, rules, pieces: _ }) => Terms::Graph {
                vertices: graph.vertex_count(),
                edges: graph.edge_count(),
                rules: (*rules).into(),
                pieces: question.pieces(instance).to_string(),
            },
            Instance::Cover(cover) => {
                Terms::Cover { items: cover.item_count(), options: cover.option_count() }
            }
        };
        Self {
            text: question.full_subject(instance),
            terms,
            fingerprint: format::fingerprint(instance),
        }
    }
}
