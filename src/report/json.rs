//! The records of `--format json` that several commands print. Fields may be added to them, but never
//! changed or removed. Answers are strings, since many JSON readers round large numbers.

use serde::{Serialize, Serializer};

use crate::{
    board::{Board, Problem, Step, Turn},
    count::Count,
    format::{self, stored},
    instance::Instance,
    model::Solution,
    solve::{Answer, Outcome, Question, Unsettled},
    stats::Stats,
    verify,
};

/// A record on one line.
pub(crate) fn line(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("a record has no map whose keys could fail")
}

/// A solution, with rows, columns and options counted from 1.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum SolutionRecord<'a> {
    Placement {
        #[serde(serialize_with = "write_squares")]
        squares: (&'a Board, &'a Solution),
    },
    Solution {
        options: Vec<u64>,
    },
}

impl<'a> SolutionRecord<'a> {
    pub fn of(board: Option<&'a Board>, solution: &'a Solution) -> Self {
        match board {
            Some(board) => Self::Placement { squares: (board, solution) },
            None => {
                Self::Solution { options: solution.choices().iter().map(|it| it.0 + 1).collect() }
            }
        }
    }
}

/// There may be ten million, so they are not collected first.
fn write_squares<S: Serializer>(
    &(board, solution): &(&Board, &Solution),
    out: S,
) -> Result<S::Ok, S::Error> {
    let squares = solution.choices().iter().map(|&choice| board.square_of(choice));
    out.collect_seq(squares.map(|square| [square.row + 1, square.column + 1]))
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
        let best =
            best.as_ref().map(|it| serde_json::json!(SolutionRecord::of(instance.board(), it)));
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

/// All that defines a problem. A cover is too long for that, so it has only its fingerprint.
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
        rule: &'static str,
        pieces: String,
        unique: bool,
        invariant: Option<&'static str>,
        topology: &'static str,
        rows: u32,
        columns: u32,
        grid: Option<Vec<String>>,
    },
    Cover {
        items: usize,
        options: usize,
    },
}

/// Steps are rows down and columns right, and each stands for its opposite too.
pub(crate) fn steps(steps: &[Step]) -> Vec<[i32; 2]> {
    steps.iter().map(|step| [step.down, step.right]).collect()
}

impl ProblemRecord {
    pub fn of(instance: Instance, question: Question) -> Self {
        let terms = match instance {
            Instance::Board(Problem { piece, board, rule, pieces: _, unique, invariant }) => {
                Terms::Board {
                    piece: piece.name().into(),
                    leaps: steps(piece.leaps()),
                    rides: steps(piece.rides()),
                    rule: rule.name(),
                    pieces: question.pieces(instance).to_string(),
                    unique: *unique,
                    invariant: invariant.map(Turn::name),
                    topology: board.topology().name(),
                    rows: board.rows(),
                    columns: board.columns(),
                    grid: (!board.is_open())
                        .then(|| stored::grid_of(board).lines().map(String::from).collect()),
                }
            }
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
