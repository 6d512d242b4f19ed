//! Published counts. They are only ever compared with: the layering keeps them from every engine.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::{
    base::{count::Count, error::Result},
    format::stored,
    model::Question,
    problem::board::{Board, Problem},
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
    let side = problem.board().rows();
    let is_same = |known: Problem| match question {
        Question::Count => known.has_placements_of(problem),
        _ => known.has_rules_of(problem),
    };
    sequences().iter().filter(|sequence| sequence.question() == question).find_map(|sequence| {
        let value = sequence.term(side).filter(|_| sequence.problem(side).is_ok_and(is_same))?;
        Some(Published { sequence: &sequence.id, value })
    })
}

/// An entry of `encodings/published-counts.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Sequence {
    pub id: String,
    question: String,
    piece: String,
    rule: Option<String>,
    pieces: Option<String>,
    topology: Option<String>,
    invariant: Option<String>,
    piece_attackers: Option<String>,
    empty_attackers: Option<String>,
    /// A piece, and how many there are of it.
    with: Option<(String, u32)>,
    quota: Option<u32>,
    #[serde(default)]
    unique: bool,
    pub first: u32,
    pub note: Option<String>,
    #[serde(default)]
    excluded: Vec<Excluded>,
    terms: String,
}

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

    pub fn problem(&self, side: u32) -> Result<Problem> {
        let board = Board::square(side)?
            .with_topology(self.topology.as_deref().unwrap_or("plane").parse()?)?;
        let rule = self.rule.as_deref().unwrap_or("nonattacking");
        let others = self.with.iter().map(|(piece, count)| Ok((piece.parse()?, *count)));
        let mut problem = Problem {
            rules: stored::rules_of(rule, &self.piece_attackers, &self.empty_attackers)?,
            variants: stored::variants_of(others.collect::<Result<_>>()?, self.quota, &None)?,
            ..Problem::new(self.piece.parse()?, board)
        }
        .checked()?;
        if let Some(pieces) = &self.pieces {
            problem = problem.with_pieces(pieces.parse()?);
        }
        match &self.invariant {
            Some(turn) => problem.invariant_under(turn.parse()?),
            None if self.unique => problem.up_to_symmetry(),
            None => Ok(problem),
        }
    }

    /// The term for a board, unless it is unknown or excluded.
    pub fn term(&self, side: u32) -> Option<Count> {
        let term = self.terms.split_whitespace().nth(side.checked_sub(self.first)? as usize)?;
        term.parse().ok().filter(|_| self.exclusion(side).is_none())
    }

    /// Why a term is not compared with.
    pub fn exclusion(&self, side: u32) -> Option<&str> {
        self.excluded.iter().find(|it| it.side == side).map(|it| it.reason.as_str())
    }

    /// The side of the board that the last term is for.
    pub fn last(&self) -> u32 {
        self.first + self.terms.split_whitespace().count() as u32 - 1
    }

    /// The arguments that compute a term.
    pub fn command(&self) -> String {
        let options = [
            ("rule", &self.rule),
            ("piece-attackers", &self.piece_attackers),
            ("empty-attackers", &self.empty_attackers),
            ("pieces", &self.pieces),
            ("with", &self.with.as_ref().map(|(piece, count)| format!("{piece}={count}"))),
            ("quota", &self.quota.map(|quota| quota.to_string())),
            ("topology", &self.topology),
            ("invariant", &self.invariant),
        ];
        let options = options
            .into_iter()
            .filter_map(|(name, value)| Some(format!(" --{name} {}", value.as_ref()?)));
        let options: String = options.chain(self.unique.then(|| " --unique".into())).collect();
        format!("{} {} N{options}", self.question, self.piece)
    }
}
