//! What has come of a request: as values, as the records of JSON, and in words.

use super::{Tallies, check::Judgement, verify::Verified};
use crate::{
    base::{budget::Stop, count::Count},
    format::spec::Label,
    model::{FrequencyTable, Goal, Question, Solution},
    problem::instance::{AnyProblem, Instance},
    report::{
        self, comparison,
        json::{self, CheckRecord, ResultRecord},
        verdict,
    },
    solve::{Answer, Outcome, Stopped},
    task::{
        classes::SymmetryClass,
        compare::Comparison,
        export::{Encoded, Export},
        program::Response,
        verify::Verdict,
    },
};

/// The answer to a request. It has the problem that it answers, so the two cannot be shown apart.
pub struct Reply<'a> {
    /// That problem.
    pub problem: &'a AnyProblem,
    pub(crate) question: Question,
    pub(crate) body: Body,
    /// Whether the figures of each search were asked for.
    pub(super) has_stats: bool,
    /// What the problem is called among several.
    pub(crate) label: Option<Label>,
    /// Whether a proved recurrence has given the answer.
    pub(super) is_continued: bool,
}

pub(crate) enum Body {
    /// A count, an optimum, or the number of solutions that were shown. `None` is "no solution".
    Answer(Outcome<Option<Count>>),
    /// A count that has finished, and its classes.
    Classes(Outcome<Option<Count>>, Vec<(SymmetryClass, Count)>),
    Judged(Judgement),
    Verified(Verified),
    Compared(Comparison),
    Exported(Export, Outcome<()>),
    Encoded(Outcome<Encoded>),
    /// With why it stopped, if it did.
    Explained(Option<Stop>),
}

/// How a request has ended. The value is the command's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It has its full answer.
    Answered = 0,
    /// Engines disagree, or what was offered as an answer or a solution is none.
    CheckFailed = 1,
    /// It reached a limit, or nothing confirms its answer.
    Incomplete = 3,
}

impl Ending {
    pub(crate) fn of<T>(outcome: &Outcome<T>) -> Self {
        if outcome.exact_answer().is_some() { Self::Answered } else { Self::Incomplete }
    }
}

impl Reply<'_> {
    fn instance(&self) -> Instance<'_> {
        self.problem.as_instance()
    }

    /// What was asked about, in words.
    pub fn subject(&self) -> String {
        self.question.subject(self.instance().family())
    }

    /// How the request has ended.
    pub fn ending(&self) -> Ending {
        match &self.body {
            Body::Answer(outcome) | Body::Classes(outcome, _) => Ending::of(outcome),
            Body::Exported(_, outcome) => Ending::of(outcome),
            Body::Encoded(outcome) => Ending::of(outcome),
            Body::Judged(Judgement { verdict, .. }) => match verdict {
                Some(Ok(())) => Ending::Answered,
                Some(Err(_)) => Ending::CheckFailed,
                None => Ending::Incomplete,
            },
            Body::Verified(Verified { verification, response, uncertified }) => {
                let has_stopped =
                    uncertified.is_some() || matches!(response, Some(Response::Stopped(_)));
                match verification.verdict {
                    Verdict::Disagreed(_) => Ending::CheckFailed,
                    Verdict::Agreed(_) if !has_stopped => Ending::Answered,
                    Verdict::Agreed(_) | Verdict::Unconfirmed => Ending::Incomplete,
                }
            }
            // An engine that reaches the time limit is one result among others.
            Body::Compared(comparison) if comparison.faults.is_empty() => Ending::Answered,
            Body::Compared(_) => Ending::CheckFailed,
            Body::Explained(None) => Ending::Answered,
            Body::Explained(Some(_)) => Ending::Incomplete,
        }
    }

    /// The count, the optimal size, or the number of solutions that were shown. There is none for "no solution", and
    /// none unless it is exact and, in a cross-check, confirmed.
    pub fn number(&self) -> Option<&Count> {
        match &self.body {
            Body::Answer(outcome) | Body::Classes(outcome, _) => outcome.exact_answer()?.as_ref(),
            Body::Verified(Verified { verification, .. }) => match &verification.verdict {
                Verdict::Agreed(answer) => answer.as_ref(),
                Verdict::Disagreed(_) | Verdict::Unconfirmed => None,
            },
            _ => None,
        }
    }

    /// The size of the solutions that were counted, if it took a search to find that.
    pub fn optimal_size(&self) -> Option<u64> {
        let Body::Answer(outcome) = &self.body else { return None };
        Goal::of(self.instance().family().wanted()).and(outcome.pieces)
    }

    /// The count of each size from 0, if those were asked for and are known as surely.
    pub fn by_size(&self) -> Option<&[Count]> {
        match &self.body {
            Body::Answer(outcome) => outcome.by_size.as_deref(),
            Body::Verified(verified) => verified.verification.agreed_by_size(),
            _ => None,
        }
    }

    fn table(&self) -> Option<&FrequencyTable> {
        match &self.body {
            Body::Answer(outcome) => outcome.frequencies.as_deref(),
            Body::Verified(verified) => verified.verification.agreed_frequencies(),
            _ => None,
        }
    }

    /// The frequencies, if those were asked for and are known as surely.
    pub fn frequencies(&self) -> Option<Tallies> {
        Some(Tallies { problem: self.problem.clone(), table: self.table()?.clone() })
    }

    /// What the search had proved when it stopped, if it did. For a cross-check that is its first engine's search.
    pub fn stopped(&self) -> Option<&Stopped> {
        let outcome = match &self.body {
            Body::Answer(outcome) => outcome,
            Body::Verified(verified) => &verified.verification.trials.first()?.outcome,
            _ => return None,
        };
        match &outcome.answer {
            Answer::Stopped(stopped) => Some(stopped),
            Answer::Exact(_) => None,
        }
    }

    /// The best solution that such a search had found on its way to an optimum.
    pub fn best(&self) -> Option<&Solution> {
        self.stopped()?.optimum.as_ref()?.best.as_ref()
    }

    /// The formula, if one was built in memory.
    pub fn into_formula(self) -> Option<Encoded> {
        match self.body {
            Body::Encoded(outcome) => outcome.exact().ok(),
            _ => None,
        }
    }

    /// The lines of JSON that `docs/commands.md` describes: one result, or one for each engine of a comparison.
    pub fn records(&self) -> Vec<String> {
        let instance = self.instance();
        let result = |outcome: &Outcome<Option<Count>>| {
            let profile = self.has_stats.then(|| outcome.stats.profile.clone());
            ResultRecord {
                profile,
                index: self.label.and_then(Label::index),
                continued: self.is_continued,
                ..ResultRecord::of(instance, self.question, outcome)
            }
        };
        let frequencies = self.table().map(|table| json::frequencies(instance, table));
        let line = match &self.body {
            Body::Answer(outcome) => json::line(&ResultRecord { frequencies, ..result(outcome) }),
            Body::Classes(outcome, classes) => {
                let counts = classes.iter().map(|(class, count)| (class.name(), count.to_string()));
                json::line(&ResultRecord { by_symmetry: Some(counts.collect()), ..result(outcome) })
            }
            Body::Judged(Judgement { size, verdict, name: _ }) => {
                json::line(&CheckRecord::of(instance, *size, verdict.as_ref()))
            }
            Body::Verified(Verified { verification, response, uncertified: _ }) => {
                let mut record = verdict::record(
                    instance,
                    self.question,
                    verification,
                    response.as_ref(),
                    result,
                );
                record.result.frequencies = frequencies;
                json::line(&record)
            }
            Body::Compared(comparison) => {
                let records = comparison::records(instance, self.question, comparison, result);
                return records.iter().map(json::line).collect();
            }
            Body::Exported(_, outcome) => {
                let sizes = result(&outcome.clone().map(|()| None));
                json::line(&ResultRecord {
                    question: "export",
                    answer: None,
                    engine: None,
                    ..sizes
                })
            }
            Body::Encoded(_) | Body::Explained(_) => return Vec::new(),
        };
        vec![line]
    }

    /// Lines that say what was done, by which engine and how fast.
    pub fn account(&self) -> Vec<String> {
        let subject = self.subject();
        match &self.body {
            _ if self.is_continued => vec![format!("{subject}: by a proved recurrence")],
            Body::Answer(outcome) | Body::Classes(outcome, _) => {
                report::account(&subject, outcome, self.has_stats)
            }
            Body::Judged(Judgement { name, verdict, size: _ }) => match verdict {
                Some(Ok(())) => vec![format!("{name} is a placement of {subject}")],
                Some(Err(_)) => Vec::new(),
                None => vec![
                    "the placement keeps the rule, but the search for the optimum stopped".into(),
                ],
            },
            Body::Verified(verified) => verdict::conclusion(&verified.verification),
            Body::Compared(comparison) => {
                let refusals = comparison.refusals.iter();
                let left_out =
                    refusals.map(|(label, reason)| format!("  left out {label}: {reason}"));
                [format!("timed {subject}")].into_iter().chain(left_out).collect()
            }
            Body::Exported(to, outcome) if outcome.exact_answer().is_some() => {
                let sizes =
                    report::formulation(&outcome.stats).unwrap_or("the attacks as a graph".into());
                let mut lines = vec![format!("{subject}: wrote {sizes}")];
                if self.has_stats {
                    lines.extend(report::figures(&outcome.stats));
                }
                if *to == Export::Opb {
                    lines.push("clasp takes only a shorter header: pass the file through sed '1s/ #equal=.*//'".into());
                }
                lines
            }
            Body::Exported(..) | Body::Encoded(_) | Body::Explained(_) => Vec::new(),
        }
    }

    /// Lines that say what has gone wrong. The command shows them even if it is told to be quiet.
    pub fn complaints(&self) -> Vec<String> {
        let unfinished =
            |reason| vec![format!("the export of {} {reason} before it was whole", self.subject())];
        match &self.body {
            Body::Judged(Judgement { name, verdict: Some(Err(violation)), .. }) => {
                vec![format!("{name} is no placement of {}: {violation}", self.subject())]
            }
            Body::Verified(Verified { verification, response, uncertified }) => {
                match (&verification.verdict, response, uncertified) {
                    (Verdict::Disagreed(why), ..) => vec![format!("the check failed: {why}")],
                    (Verdict::Agreed(_), Some(Response::Stopped(reason)), _) => {
                        vec![format!("the program {reason}, so it gave no answer")]
                    }
                    (.., Some(reason)) => {
                        vec![format!("no certificate was written: its proof {reason}")]
                    }
                    _ => Vec::new(),
                }
            }
            Body::Compared(comparison) => comparison.faults.clone(),
            Body::Exported(_, Outcome { answer: Answer::Stopped(stopped), .. })
            | Body::Encoded(Outcome { answer: Answer::Stopped(stopped), .. }) => {
                unfinished(stopped.reason)
            }
            Body::Explained(Some(reason)) => vec![format!("the explanation {reason}")],
            _ => Vec::new(),
        }
    }
}
