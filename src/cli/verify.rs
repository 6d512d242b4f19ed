//! `boardcover verify`

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::{
    Status,
    console::Console,
    options::{SearchOptions, one_of},
    problem::{ProblemOptions, SymmetryOptions},
    sequences,
    subject::Subject,
};
use crate::{
    certificate::{self, Proof},
    count::Count,
    engine::Engine,
    error::{Error, Result},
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
  boardcover verify bishops --board board.txt --ask max --engines matching,sat
  boardcover verify queens 9 --certificate proof
  boardcover verify --sequence A000170 --time-limit 5s")]
pub(super) struct Verify {
    /// The question
    #[arg(long, value_name = "QUESTION", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(Question::ALL, Question::name))]
    ask: Question,
    /// The engines to compare [default: by the problem's size]
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "engine")]
    #[arg(ignore_case = true, value_parser = one_of(Engine::ALL, Engine::name))]
    engines: Vec<Engine>,
    /// Fail unless this is the answer
    #[arg(long, value_name = "N")]
    expect: Option<Count>,
    /// Also write a folder that proves the answer, for `check --certificate`
    #[arg(long, value_name = "DIR")]
    certificate: Option<PathBuf>,
    /// The form of the certificate's proofs [default: lrat]
    #[arg(long, requires = "certificate", value_name = "FORM")]
    #[arg(ignore_case = true, value_parser = one_of(Proof::ALL, Proof::name))]
    proof: Option<Proof>,
    /// Recompute the terms of a published sequence, such as A000170, or of all. The time limit is
    /// for each sequence, and 10s unless set
    #[arg(long, value_name = "ID", conflicts_with_all = ["ProblemOptions", "SymmetryOptions"])]
    #[arg(conflicts_with_all = ["ask", "engines", "expect", "certificate"])]
    sequence: Option<String>,
    /// Taken only to say why it cannot be.
    #[arg(long, hide = true)]
    by_size: bool,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Verify {
    pub fn run(mut self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[])?;
        if self.by_size {
            return Err(Error::Invalid(
                "verify and its certificates take one --pieces at a time, not --by-size".into(),
            ));
        }
        if let Some(id) = &self.sequence {
            return sequences::run(id, &self.search.solver_for_each_call(console), console);
        }
        let problem = std::mem::take(&mut self.problem).with_symmetry(self.symmetry);
        let problem = self.ask.goal().into_iter().try_fold(problem, ProblemOptions::for_goal)?;
        if self.certificate.is_some() {
            return self.verify(&problem.single(console)?, console);
        }
        problem.for_each(console, |subject, console| self.verify(subject, console))
    }

    fn verify(&self, subject: &Subject, console: &mut Console) -> Result<Status> {
        let (instance, solver) = (subject.instance(), self.search.solver_for_each_call(console));
        self.certificate
            .iter()
            .try_for_each(|folder| certificate::require_certifiable(instance, self.ask, folder))?;
        let mut verification = solver.verify(&instance, self.ask, &self.engines)?;
        if let Some(expected) = &self.expect {
            verification.compare_with(expected, "the expected value");
        }
        describe(subject, self.ask, &verification, console);
        if let (Some(folder), Verdict::Agreed(answer)) = (&self.certificate, &verification.verdict)
        {
            let solver = solver.engine(Engine::Auto);
            match solver
                .certify(&instance, self.ask, self.proof.unwrap_or_default(), folder)?
                .answer
            {
                Answer::Exact(proved) if proved == *answer => {
                    console.note(format_args!("  wrote the certificate {}", folder.display()));
                }
                Answer::Exact(proved) => {
                    verification.verdict = Verdict::Disagreed(format!(
                        "the certificate proves {}",
                        verify::show(&proved)
                    ));
                }
                Answer::Stopped(stopped) => {
                    conclude(subject, self.ask, &verification, console)?;
                    console.error(format_args!(
                        "no certificate was written: its proof {}",
                        stopped.reason
                    ));
                    return Ok(Status::Incomplete);
                }
            }
        }
        conclude(subject, self.ask, &verification, console)
    }
}

/// Says what each engine did.
fn describe(subject: &Subject, question: Question, verification: &Verification, console: &Console) {
    console.note(format_args!("{}:", question.subject(subject.instance())));
    for Trial { outcome, is_plain, judged, .. } in &verification.trials {
        let time = report::seconds(outcome.stats.time.as_secs_f64());
        let how = match (&outcome.answer, judged) {
            (Answer::Stopped(stopped), _) => {
                format!("; it {}, which confirms nothing", stopped.reason)
            }
            (_, Some(_)) => "; each solution listed and judged".into(),
            _ if !is_plain => "; uses symmetry or independent parts".into(),
            _ => String::new(),
        };
        let helpers = outcome.engines.iter().filter(|&&engine| engine != outcome.engine).join(", ");
        let how = if helpers.is_empty() { how } else { format!(", with {helpers}{how}") };
        console.note(format_args!(
            "  {:<9}  {} in {time}{how}",
            outcome.engine,
            report::answer(&outcome.answer, question)
        ));
        if console.options.stats {
            console.show_figures(outcome);
        }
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
}

fn conclude(
    subject: &Subject,
    question: Question,
    verification: &Verification,
    console: &mut Console,
) -> Result<Status> {
    let (status, answer) = match &verification.verdict {
        Verdict::Agreed(answer) => (Status::Answered, Some(verify::show(answer))),
        Verdict::Disagreed(_) => (Status::CheckFailed, None),
        Verdict::Unconfirmed => (Status::Incomplete, None),
    };
    if console.is_json() {
        let records = verification
            .trials
            .iter()
            .map(|it| console.record(subject, question, &it.outcome))
            .collect_vec();
        let mut record = records.first().cloned().unwrap_or_else(|| {
            report::json::result(question.name(), subject.instance().board(), None)
        });
        record["complete"] = answer.is_some().into();
        record["answer"] = answer.into();
        record["verdict"] = verification.verdict.name().into();
        record["published"] = verification
            .published
            .as_ref()
            .map(|it| json!({"sequence": it.sequence, "value": it.value.to_string()}))
            .into();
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
        Verdict::Agreed(_) => match &verification.published {
            Some(published) => console.note(format_args!(
                "verified: independent engines agree, with each other and with OEIS {}",
                published.sequence
            )),
            None => console
                .note("verified: independent engines agree; the catalogue has no published value"),
        },
        Verdict::Disagreed(why) => console.error(format_args!("the check failed: {why}")),
        Verdict::Unconfirmed => {
            console.note("not verified: that takes two finished engines that share no encoder")
        }
    }
    Ok(status)
}
