//! The answer that follows from a statement's claims, if they are true.

use itertools::Itertools;
use num_bigint::BigUint;

use super::{SYMMETRIES, Sizes, Statement, System, statement::number, wrong};
use crate::{
    base::{
        count::Count,
        error::{Result, quoted},
    },
    format::stated::StatedPuzzle,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Conclusion {
    Count(BigUint),
    /// From size 0 to the largest that has a solution.
    BySize(Vec<BigUint>),
    /// The best size, unless there is no solution.
    Optimum(Option<usize>),
}

/// The counts of one claim.
struct Table {
    sizes: Sizes,
    counts: Vec<BigUint>,
}

impl Conclusion {
    /// Requires that the statement has the claims that its question needs, and this answer.
    pub(super) fn of(statement: &Statement, system: &System) -> Result<Self> {
        let conclusion = Self::from_claims(statement, system)?;
        if conclusion.text() == statement.answer {
            return Ok(conclusion);
        }
        let [stated, proved] = [&statement.answer, &conclusion.text()].map(|it| quoted(it));
        Err(wrong("answer", format!("it is {stated}, but the claims give {proved}")))
    }

    /// Works out the answer, whatever the statement gives as that.
    pub fn from_claims(statement: &Statement, system: &System) -> Result<Self> {
        let question = statement.question.as_str();
        let implied = match question {
            "count" | "by-size" => "any",
            "max" | "min" => question,
            _ => return Err(wrong("question", "expected count, by-size, max or min")),
        };
        let (pieces, symmetry) = match (&statement.board, &statement.graph, &statement.puzzle) {
            (Some(board), ..) => (board.pieces.as_str(), board.symmetry.as_str()),
            (_, _, Some(StatedPuzzle::Tiling(it))) => (it.pieces.as_str(), it.symmetry.as_str()),
            (_, graph, _) => (graph.as_ref().map_or(implied, |it| &it.pieces), "none"),
        };
        if question != "count" && pieces != implied || question == pieces && symmetry != "none" {
            return Err(wrong("question", "it does not go with `pieces` and `symmetry`"));
        }

        // The answer is the mean of the counts under these symmetries, by Burnside's lemma. An
        // optimum refers to all solutions, so it takes the identity's claim as well.
        let group = if symmetry == "none" { Vec::new() } else { system.group() };
        let is_turn = SYMMETRIES[1..].contains(&symmetry) && symmetry != "three-quarter-turn";
        let terms = match symmetry {
            "none" => vec![SYMMETRIES[0]],
            "unique" | "unique-shifts" => group.iter().map(String::as_str).collect(),
            turn if is_turn && group.iter().any(|it| it == turn) => vec![turn],
            _ => return Err(wrong("symmetry", "the problem has no such symmetry")),
        };
        let has_optimum = matches!(pieces, "max" | "min");
        let needed = has_optimum.then_some(SYMMETRIES[0]).into_iter().chain(terms.clone()).dedup();
        if !statement.claims.iter().map(|claim| claim.symmetry.as_str()).eq(needed.clone()) {
            return Err(wrong("claims", format!("expected one for: {}", needed.format(", "))));
        }
        let tables: Vec<Table> = (statement.claims.iter())
            .map(|claim| Ok(Table { sizes: claim.sizes()?, counts: claim.counts()? }))
            .collect::<Result<_>>()?;
        let terms = &tables[tables.len() - terms.len()..];

        let count = |size| mean(terms, size).map(Self::Count);
        match pieces {
            "max" | "min" => match tables[0].optimum(pieces)? {
                best if question != "count" => Ok(Self::Optimum(best)),
                Some(best) => count(Some(best as u64)),
                None => Ok(Self::Count(BigUint::ZERO)),
            },
            "any" if question == "count" => count(None),
            "any" if terms.iter().all(|table| table.sizes == Sizes::Each) => {
                let sizes = 0..terms.iter().map(|it| it.counts.len() as u64).max().unwrap_or(0);
                sizes.map(|size| mean(terms, Some(size))).try_collect().map(Self::BySize)
            }
            "any" => Err(wrong("sizes", "a table by size takes `each`")),
            _ => count(Some(number(pieces).ok_or_else(|| wrong("pieces", "this is no number"))?)),
        }
    }

    /// The answer as a number, which for a table is its sum. `None` is "no solution".
    pub fn answer(&self) -> Option<Count> {
        match self {
            Self::Count(count) => Some(Count(count.clone())),
            Self::BySize(counts) => Some(Count(counts.iter().sum())),
            Self::Optimum(best) => best.map(|best| Count(best.into())),
        }
    }

    pub fn by_size(&self) -> Option<Vec<Count>> {
        let Self::BySize(counts) = self else { return None };
        Some(counts.iter().cloned().map(Count).collect())
    }

    /// The answer as the statement gives it.
    pub fn text(&self) -> String {
        match self {
            Self::Count(count) => count.to_string(),
            Self::BySize(counts) => counts.iter().join(" "),
            Self::Optimum(best) => best.map_or("no solution".into(), |best| best.to_string()),
        }
    }
}

/// The mean of the tables' counts of one size, or of all sizes. It must be a whole number.
fn mean(tables: &[Table], size: Option<u64>) -> Result<BigUint> {
    let sum: BigUint = tables.iter().map(|table| table.count(size)).sum::<Result<_>>()?;
    let uneven = || wrong("counts", "their sum is no multiple of the number of symmetries");
    (&sum % tables.len() == BigUint::ZERO).then(|| sum / tables.len()).ok_or_else(uneven)
}

impl Table {
    fn count(&self, size: Option<u64>) -> Result<BigUint> {
        let entry = |at: u64| self.counts.get(usize::try_from(at).ok()?).cloned();
        let count = match (self.sizes, size) {
            (Sizes::All | Sizes::Each, None) => Some(self.counts.iter().sum()),
            (Sizes::Each, Some(size)) => Some(entry(size).unwrap_or_default()),
            (Sizes::Between(least, _), Some(size)) => {
                size.checked_sub(least as u64).and_then(entry)
            }
            (Sizes::All, Some(_)) | (Sizes::Between(..), None) => None,
        };
        count.ok_or_else(|| wrong("sizes", "they do not give the count that is asked for"))
    }

    /// The sizes that have a solution can have gaps, so every better size must be in the table.
    fn optimum(&self, goal: &str) -> Result<Option<usize>> {
        let mut occurring = self.counts.iter().positions(|count| *count != BigUint::ZERO);
        match (goal, self.sizes, occurring.clone().next()) {
            ("max", Sizes::Each, _) => Ok(occurring.next_back()),
            ("min", Sizes::Each, first) | ("min", Sizes::Between(0, _), first @ Some(_)) => {
                Ok(first)
            }
            _ => Err(wrong("sizes", format!("they do not settle the {goal}"))),
        }
    }
}
