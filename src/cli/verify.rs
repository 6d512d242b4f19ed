//! `boardcover verify`

use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::{
    Status,
    console::Console,
    options::{SearchOptions, one_of},
    problem::{ProblemOptions, Subject, SymmetryOptions},
};
use crate::{
    count::Count,
    engine::Engine,
    error::Result,
    report,
    solve::{Answer, Question},
    verify::{self, Trial, Verdict, Verification},
};

/// Cross-check an answer with independent engines
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover verify queens 8
  boardcover verify queens 10 --expect 724
  boardcover verify bishops --board board.txt --ask max --engines matching,sat")]
pub(super) struct Verify {
    /// The question
    #[arg(long, value_name = "QUESTION", default_value_t, value_parser = one_of(Question::ALL, Question::name))]
    ask: Question,
    /// The engines to compare [default: by the problem's size]
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "engine", ignore_case = true,
          value_parser = one_of(Engine::ALL, Engine::name))]
    engines: Vec<Engine>,
    /// Fail unless this is the answer
    #[arg(long, value_name = "N")]
    expect: Option<Count>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Verify {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[])?;
        let problem = self.problem.with_symmetry(self.symmetry);
        let problem = self.ask.goal().into_iter().try_fold(problem, ProblemOptions::for_goal)?;
        problem.for_each(console, |subject, console| {
            let solver = self.search.solver_for_each_call(console);
            let mut verification = solver.verify(&subject.instance(), self.ask, &self.engines)?;
            if let Some(expected) = &self.expect {
                verification.compare_with(expected, "the expected value");
            }
            describe(subject, self.ask, &verification, console);
            conclude(subject, self.ask, &verification, console)
        })
    }
}

/// Says what each engine did.
fn describe(subject: &Subject, question: Question, verification: &Verification, console: &Console) {
    console.note(format_args!("{}:", question.subject(subject.instance())));
    for Trial { outcome, is_plain, judged } in &verification.trials {
        let time = report::seconds(outcome.stats.time.as_secs_f64());
        let how = match (&outcome.answer, judged) {
            (Answer::Stopped(stopped), _) => {
                format!("; it {}, which confirms nothing", stopped.reason)
            }
            (_, Some(_)) => "; each solution listed and judged".into(),
            _ if !is_plain => "; uses symmetry or independent parts".into(),
            _ => String::new(),
        };
        console.note(format_args!(
            "  {:<9}  {} in {time}{how}",
            outcome.engine,
            report::answer(&outcome.answer, question)
        ));
        if console.options.stats {
            console.show_figures(outcome);
        }
    }
    for (reason, engines) in &verification.left_out.iter().chunk_by(|(_, reason)| reason) {
        console.note(format_args!(
            "  left out {}: {reason}",
            engines.map(|(engine, _)| engine).format(", ")
        ));
    }
}

fn conclude(
    subject: &Subject,
    question: Question,
    verification: &Verification,
    console: &mut Console,
) -> Result<Status> {
    let (status, verdict, answer) = match &verification.verdict {
        Verdict::Agreed(answer) => (Status::Answered, "agreed", Some(verify::show(answer))),
        Verdict::Disagreed(_) => (Status::CheckFailed, "disagreed", None),
        Verdict::Unconfirmed => (Status::Incomplete, "unconfirmed", None),
    };
    if console.is_json() {
        let records = verification
            .trials
            .iter()
            .map(|it| console.record(subject, question, &it.outcome))
            .collect_vec();
        let mut record = records
            .first()
            .cloned()
            .unwrap_or_else(|| json!({"type": "result", "question": question.name()}));
        record["complete"] = answer.is_some().into();
        record["answer"] = answer.into();
        record["verdict"] = verdict.into();
        record["trials"] = records.into();
        console.print(record)?;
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
        Verdict::Agreed(_) => console.note("verified: independent engines agree"),
        Verdict::Disagreed(why) => console.error(format_args!("the check failed: {why}")),
        Verdict::Unconfirmed => {
            console.note("not verified: that takes two finished engines that share no encoder")
        }
    }
    Ok(status)
}
