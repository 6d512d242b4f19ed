//! What a cross-check reports.

use crate::{
    catalogue::Published,
    count::Count,
    engine::Engine,
    solve::{Answer, Outcome},
};

/// What a cross-check found.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Verification {
    /// The conclusion.
    pub verdict: Verdict,
    /// Each engine's run.
    pub trials: Vec<Trial>,
    /// The engines that could have answered but were not run or refused, each with the reason.
    pub left_out: Vec<(Engine, String)>,
    /// The published value, if there is one. An answer that differs from it is a disagreement.
    pub published: Option<Published>,
}

impl Verification {
    /// Turns the verdict into a disagreement if any engine contradicts `value`, which has a `name`
    /// such as "the expected value".
    pub fn compare_with(&mut self, value: &Count, name: &str) {
        let claim = self.trials.iter().find_map(|trial| trial.contradicts(&Some(value.clone())));
        if let (Some(claim), Verdict::Agreed(_) | Verdict::Unconfirmed) = (claim, &self.verdict) {
            self.verdict = Verdict::Disagreed(format!("{name} is {value}, but {claim}"));
        }
    }
}

/// The conclusion of a cross-check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Two engines that share no encoder finished, and every engine is consistent with this
    /// answer. `None` is "no solution".
    Agreed(Option<Count>),
    /// Something is wrong, as the text explains.
    Disagreed(String),
    /// Nothing is known to be wrong, but two independent engines did not finish.
    Unconfirmed,
}

impl Verdict {
    /// `agreed`, `disagreed` or `unconfirmed`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Agreed(_) => "agreed",
            Self::Disagreed(_) => "disagreed",
            Self::Unconfirmed => "unconfirmed",
        }
    }
}

/// One engine's part in a cross-check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The engine and its answer, in which `None` is "no solution".
    pub outcome: Outcome<Option<Count>>,
    /// Whether the engine searched the whole problem, without symmetry or independent parts.
    pub is_plain: bool,
    /// How many solutions it also listed, each of which was judged.
    pub judged: Option<u64>,
    /// The engine that the trial stands for. It is none if `auto` mixed several.
    pub(crate) stands_for: Option<Engine>,
}

impl Trial {
    pub(crate) fn exact(&self) -> Option<&Option<Count>> {
        match &self.outcome.answer {
            Answer::Exact(answer) => Some(answer),
            Answer::Stopped(_) => None,
        }
    }

    /// What this trial says, if that cannot be true along with `answer`.
    pub(super) fn contradicts(&self, answer: &Option<Count>) -> Option<String> {
        let claim = match &self.outcome.answer {
            Answer::Exact(own) => (own != answer).then(|| show(own))?,
            Answer::Stopped(stopped) => match (&stopped.lower, &stopped.upper) {
                (lower @ Some(_), _) if lower > answer => format!("at least {}", show(lower)),
                (_, upper @ Some(_)) if upper < answer => format!("at most {}", show(upper)),
                _ => return None,
            },
        };
        Some(format!("{} says {claim}", self.outcome.engine))
    }
}

/// An answer as the command prints it.
pub(crate) fn show(answer: &Option<Count>) -> String {
    answer.as_ref().map_or("no solution".into(), Count::to_string)
}
