//! Published counts. They are only ever compared with: the layering keeps them from every engine.

use std::{collections::BTreeMap, fmt::Display, iter::once, sync::LazyLock};

use itertools::Itertools;
use serde::Deserialize;

use crate::{
    base::{count::Count, error::Result, message::Setting},
    format::spec::Spec,
    model::Question,
    problem::{board::Problem, instance::AnyProblem},
};

/// A value from the On-Line Encyclopedia of Integer Sequences.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Published {
    /// The sequence's number, such as `A000170`.
    pub sequence: &'static str,
    /// Its term for the problem.
    pub value: Count,
}

/// The published answer to a question, if the built-in catalogue has one.
///
/// ```
/// use boardcover::{Problem, Question, published};
///
/// assert_eq!(published(&Problem::queens(8)?, Question::Count).unwrap().sequence, "A000170");
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn published(problem: &Problem, question: Question) -> Option<Published> {
    let is_same = |known: Problem| match question {
        Question::Count => known.has_placements_of(problem),
        _ => known.has_rules_of(problem),
    };
    sequences().iter().filter(|sequence| sequence.question() == question).find_map(|sequence| {
        // A strip's terms go by its columns.
        let side = problem.board().columns();
        let value = sequence.term(side)?;
        let is_match = sequence.problem(side).is_ok_and(is_same);
        is_match.then(|| Published { sequence: &sequence.id, value })
    })
}

/// An entry of `encodings/published-counts.toml`.
#[derive(Debug, Deserialize)]
pub(crate) struct Sequence {
    pub id: String,
    question: String,
    piece: String,
    /// Those of every board, if they are a strip.
    rows: Option<u32>,
    /// The side of the board that the first term is for.
    pub first: u32,
    pub note: Option<String>,
    #[serde(default)]
    excluded: Vec<Excluded>,
    terms: String,
    /// Every other key is an option of the problem.
    #[serde(flatten)]
    options: BTreeMap<String, toml::Value>,
}

/// A published term that is not compared with.
#[derive(Debug, Deserialize)]
struct Excluded {
    side: u32,
    reason: String,
}

pub(crate) fn sequences() -> &'static [Sequence] {
    #[derive(Deserialize)]
    struct Catalogue {
        sequence: Vec<Sequence>,
    }
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
        toml::from_str(include_str!("../../encodings/published-counts.toml"))
            .expect("a test reads the catalogue")
    });
    &CATALOGUE.sequence
}

impl Sequence {
    pub fn question(&self) -> Question {
        self.question.parse().expect("a test reads the catalogue")
    }

    /// The problem of the term for a side, as the command would build it.
    pub fn problem(&self, side: u32) -> Result<Problem> {
        let mut spec = Spec::default();
        spec.set(Setting::Piece, &self.piece)?;
        spec.set(Setting::Size, &self.size(side))?;
        for (setting, value) in self.settings() {
            spec.set(setting, value.as_deref().unwrap_or("yes"))?;
        }
        match spec.for_question(self.question())?.build()? {
            (AnyProblem::Board(problem), _) => Ok(problem),
            _ => unreachable!("the catalogue has only pieces on boards"),
        }
    }

    fn size(&self, side: impl Display) -> String {
        self.rows.map_or(side.to_string(), |rows| format!("{rows}x{side}"))
    }

    /// Each option with its value, of which a switch has none.
    fn settings(&self) -> impl Iterator<Item = (Setting, Option<String>)> {
        self.options.iter().map(|(name, value)| {
            let text = match value {
                toml::Value::Boolean(true) => None,
                toml::Value::String(text) => Some(text.clone()),
                number => Some(number.to_string()),
            };
            (name.parse().expect("a test reads the catalogue"), text)
        })
    }

    /// The term for a board, unless it is unknown or excluded.
    pub fn term(&self, side: u32) -> Option<Count> {
        if self.exclusion(side).is_some() {
            return None;
        }
        let index = side.checked_sub(self.first)?;
        self.terms.split_whitespace().nth(index as usize)?.parse().ok()
    }

    /// Why a term is not compared with.
    pub fn exclusion(&self, side: u32) -> Option<&str> {
        self.excluded.iter().find(|term| term.side == side).map(|term| term.reason.as_str())
    }

    /// The side of the board that the last term is for.
    pub fn last(&self) -> u32 {
        self.first + self.terms.split_whitespace().count() as u32 - 1
    }

    /// The arguments that compute a term.
    pub fn command(&self) -> String {
        let flags = self.settings().map(|(setting, value)| setting.as_flag(value.as_deref()));
        once(format!("{} {} {}", self.question, self.piece, self.size("N"))).chain(flags).join(" ")
    }
}
