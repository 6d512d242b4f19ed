//! A cross-check in words, and as a record.

use itertools::Itertools;
use serde::Serialize;

use super::json::{self, ResultRecord};
use crate::{
    base::count::{Count, show_answer},
    model::Question,
    problem::instance::Instance,
    solve::{Answer, Outcome},
    task::{
        program::Response,
        verify::{ProofAttempt, Trial, Verdict, Verification},
    },
};

/// A line for what each engine did, and for each that was left out.
pub(crate) fn trials(
    instance: Instance,
    question: Question,
    verification: &Verification,
    has_stats: bool,
) -> Vec<String> {
    let mut lines = vec![format!("{}:", question.subject(instance.family()))];
    let mut add_run = |name: &str, outcome: &Outcome<Option<Count>>, how: String| {
        let time = super::seconds(outcome.stats.time.as_secs_f64());
        let answer = super::answer(&outcome.answer, question);
        let how = match &outcome.answer {
            Answer::Stopped(stopped) => format!("; it {}, which confirms nothing", stopped.reason),
            Answer::Exact(_) => how,
        };
        lines.push(format!("  {name:<9}  {answer} in {time}{how}"));
        lines.extend(outcome.obstacle.iter().map(|why| format!("    {why}")));
        if has_stats {
            lines.extend(super::figures(&outcome.stats));
        }
    };
    for trial in &verification.trials {
        add_run(&trial.name, &trial.outcome, method_of(trial));
    }
    if let Some(ProofAttempt { form, outcome, sumcheck }) = &verification.proof {
        let kind =
            if sumcheck.is_some() { "a probabilistic proof" } else { "a proof by linear bounds" };
        add_run(form, outcome, format!("; {kind}, made and checked"));
    }

    if let Some(published) = &verification.published {
        lines.push(format!(
            "  {:<9}  {} in OEIS {}",
            "published", published.value, published.sequence
        ));
    }
    for (reason, engines) in &verification.left_out.iter().chunk_by(|(_, reason)| reason) {
        lines.push(format!(
            "  left out {}: {reason}",
            engines.map(|(engine, _)| engine).format(", ")
        ));
    }
    for (form, reason) in &verification.unproved {
        lines.push(format!("  left out {form}: {reason}"));
    }
    lines
}

/// The other engines that a trial's answer rests on, and whether it took shortcuts.
fn method_of(Trial { outcome, is_plain, judged, .. }: &Trial) -> String {
    let how = match judged {
        Some(_) => "; each solution listed and judged",
        None if !is_plain => "; uses symmetry or independent parts",
        None => "",
    };
    let others = outcome.relied.engines().filter(|&engine| engine != outcome.engine).join(", ");
    if others.is_empty() { how.into() } else { format!(", with {others}{how}") }
}

/// What confirms the answer, or what that would take. A disagreement speaks for itself.
pub(crate) fn conclusion(verification: &Verification) -> Vec<String> {
    match &verification.verdict {
        Verdict::Agreed(_) => {
            let how = if verification.is_proved() {
                "a proof has been checked"
            } else {
                "independent engines agree"
            };
            let mut lines = vec![match &verification.published {
                Some(published) => {
                    format!("verified: {how}, and OEIS {} has the same", published.sequence)
                }
                None => format!("verified: {how}; the catalogue has no published value"),
            }];
            if !verification.shared.is_empty() {
                lines.push(format!("  both engines relied on {}", verification.shared));
            }
            lines
        }
        Verdict::Disagreed(_) => Vec::new(),
        Verdict::Unconfirmed => {
            vec![
                "not verified: that takes a proof, or two finished engines that share no encoder"
                    .into(),
            ]
        }
    }
}

#[derive(Serialize)]
pub(crate) struct VerdictRecord {
    #[serde(flatten)]
    pub result: ResultRecord,
    verdict: &'static str,
    proof: Option<&'static str>,
    shared: Vec<&'static str>,
    published: Option<PublishedRecord>,
    trials: Vec<TrialRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    program: Option<ProgramRecord>,
}

#[derive(Serialize)]
struct ProgramRecord {
    status: &'static str,
    answer: Option<String>,
}

#[derive(Serialize)]
struct PublishedRecord {
    sequence: &'static str,
    value: String,
}

#[derive(Serialize)]
struct TrialRecord {
    #[serde(flatten)]
    result: ResultRecord,
    label: String,
    relied: Vec<&'static str>,
}

/// The record of a cross-check, given the `result` of each run. It has the first run's figures, and an answer only if
/// that is confirmed.
pub(crate) fn record(
    instance: Instance,
    question: Question,
    verification: &Verification,
    response: Option<&Response>,
    result: impl Fn(&Outcome<Option<Count>>) -> ResultRecord,
) -> VerdictRecord {
    let answer = match &verification.verdict {
        Verdict::Agreed(answer) => Some(show_answer(answer)),
        Verdict::Disagreed(_) | Verdict::Unconfirmed => None,
    };
    let first_run = match verification.trials.first() {
        Some(trial) => result(&trial.outcome),
        None => ResultRecord::new(question, Some(instance), None),
    };
    let trial_record = |trial: &Trial| TrialRecord {
        result: result(&trial.outcome),
        label: trial.name.clone(),
        relied: trial.relied.names(),
    };
    VerdictRecord {
        result: ResultRecord {
            complete: answer.is_some(),
            answer,
            by_size: (question == Question::BySize)
                .then(|| verification.agreed_by_size().map(json::by_size)),
            ..first_run
        },
        verdict: verification.verdict.name(),
        proof: verification.form_of_proof(),
        shared: verification.shared.names(),
        published: verification.published.as_ref().map(|published| PublishedRecord {
            sequence: published.sequence,
            value: published.value.to_string(),
        }),
        trials: verification.trials.iter().map(trial_record).collect(),
        program: response.map(|response| ProgramRecord {
            status: response.status(),
            answer: response.answer().map(String::from),
        }),
    }
}
