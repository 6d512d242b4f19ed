//! What `verify` prints.

use itertools::Itertools;
use serde::Serialize;

use super::{Status, console::Console, subject::Subject};
use crate::{
    base::{
        count::{Count, show_answer},
        error::Result,
    },
    model::Question,
    report::{
        self,
        json::{self, ResultRecord},
    },
    solve::{Answer, Outcome},
    task::{
        program::Reply,
        verify::{Proved, Trial, Verdict, Verification},
    },
};

#[derive(Serialize)]
struct VerdictRecord {
    #[serde(flatten)]
    result: ResultRecord,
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

/// Says what each engine did.
pub(super) fn describe(
    subject: &Subject,
    question: Question,
    verification: &Verification,
    console: &Console,
) {
    console.note(format_args!("{}:", question.subject(subject.instance().family())));
    let line = |name: &str, outcome: &Outcome<Option<Count>>, how: String| {
        let time = report::seconds(outcome.stats.time.as_secs_f64());
        let how = match &outcome.answer {
            Answer::Stopped(stopped) => format!("; it {}, which confirms nothing", stopped.reason),
            Answer::Exact(_) => how,
        };
        let answer = report::answer(&outcome.answer, question);
        console.note(format_args!("  {name:<9}  {answer} in {time}{how}"));
        outcome.obstacle.iter().for_each(|why| console.note(format_args!("    {why}")));
        if console.options.stats {
            console.show_figures(outcome);
        }
    };
    for Trial { name, outcome, is_plain, judged, .. } in &verification.trials {
        let how = match judged {
            Some(_) => "; each solution listed and judged",
            None if !is_plain => "; uses symmetry or independent parts",
            None => "",
        };
        let helpers =
            outcome.relied.engines().filter(|&engine| engine != outcome.engine).join(", ");
        line(
            name,
            outcome,
            if helpers.is_empty() { how.into() } else { format!(", with {helpers}{how}") },
        );
    }
    if let Some(Proved { form, outcome, .. }) = &verification.proof {
        line(form, outcome, "; a probabilistic proof, made and checked".into());
    }
    if let Some(published) = &verification.published {
        console.note(format_args!(
            "  {:<9}  {} in OEIS {}",
            "published", published.value, published.sequence
        ));
    }
    for (reason, engines) in &verification.left_out.iter().chunk_by(|(_, reason)| reason) {
        console.note(format_args!(
            "  left out {}: {reason}",
            engines.map(|(engine, _)| engine).format(", ")
        ));
    }
    if let Some(reason) = &verification.unproved {
        console.note(format_args!("  left out {}: {reason}", Proved::SUMCHECK));
    }
}

pub(super) fn conclude(
    subject: &Subject,
    question: Question,
    verification: &Verification,
    program: Option<&Reply>,
    console: &mut Console,
) -> Result<Status> {
    let (status, answer) = match &verification.verdict {
        Verdict::Agreed(answer) => (Status::Answered, Some(show_answer(answer))),
        Verdict::Disagreed(_) => (Status::CheckFailed, None),
        Verdict::Unconfirmed => (Status::Incomplete, None),
    };
    let by_size =
        verification.answer().and_then(|it| it.by_size.as_ref()).filter(|_| answer.is_some());
    let proof = verification.form_of_proof();
    if console.is_json() {
        let record = |trial: &Trial| console.record(subject, question, &trial.outcome);
        let first = verification.trials.first().map(record);
        let result = ResultRecord {
            complete: answer.is_some(),
            answer,
            by_size: (question == Question::BySize).then(|| by_size.map(|it| json::by_size(it))),
            ..first.unwrap_or_else(|| ResultRecord::new(question, Some(subject.instance()), None))
        };
        let trial = |it: &Trial| TrialRecord {
            result: record(it),
            label: it.name.clone(),
            relied: it.relied.names(),
        };
        let published = verification.published.as_ref();
        console.print_json(&VerdictRecord {
            result,
            verdict: verification.verdict.name(),
            proof,
            shared: verification.shared.names(),
            published: published
                .map(|it| PublishedRecord { sequence: it.sequence, value: it.value.to_string() }),
            trials: verification.trials.iter().map(trial).collect(),
            program: program.map(|it| ProgramRecord {
                status: it.status(),
                answer: it.answer().map(String::from),
            }),
        })?;
    } else if let Some(counts) = by_size {
        console.print(report::by_size(counts, &subject.prefix()))?;
    } else {
        match (subject.index, answer) {
            (Some(index), Some(answer)) => console.print(format_args!("{index} {answer}"))?,
            (None, Some(answer)) => console.print(answer)?,
            (None, None) if status == Status::Incomplete => console.print("unknown")?,
            _ => {}
        }
    }
    console.flush()?;
    match &verification.verdict {
        Verdict::Agreed(_) => {
            let how = proof.map_or("independent engines agree", |_| "a proof has been checked");
            match &verification.published {
                Some(it) => console
                    .note(format_args!("verified: {how}, and OEIS {} has the same", it.sequence)),
                None => console
                    .note(format_args!("verified: {how}; the catalogue has no published value")),
            }
            if !verification.shared.is_empty() {
                console.note(format_args!("  both engines relied on {}", verification.shared));
            }
        }
        Verdict::Disagreed(why) => console.error(format_args!("the check failed: {why}")),
        Verdict::Unconfirmed => console.note(
            "not verified: that takes a proof, or two finished engines that share no encoder",
        ),
    }
    Ok(status)
}
