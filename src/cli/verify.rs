//! `boardcover verify`

use std::path::{Path, PathBuf};

use clap::Args;

use super::{
    Status,
    b_file::{self, Expected},
    console::Console,
    options::{self, SearchOptions, one_of},
    problem::{ProblemOptions, SymmetryOptions},
    sequences,
    subject::Subject,
    verdict,
};
use crate::{
    base::{
        budget::Stop,
        count::Count,
        error::{Error, Result},
        file::NewFolder,
        limits,
        process::SatCommand,
    },
    engine::Engine,
    model::Question,
    problem::instance::Instance,
    proof::{check::Proof, make},
    report,
    solve::{Answer, Solver},
    task::{
        program::{self, Reply},
        verify::{Proved, Request, Verdict, Verification},
    },
};

/// Cross-check an answer with independent engines, or prove it
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover verify queens 8
  boardcover verify queens 10 --expect 724
  boardcover verify queens 4..10 --program ./queens
  boardcover verify bishops --board board.txt --ask max --engines matching,sat
  boardcover verify kings 20 --pieces any --certificate proof
  boardcover verify kings 1..16 --pieces any --b-file b063443.txt
  boardcover verify --sequence A000170 --time-limit 5s")]
pub(super) struct Verify {
    /// The question
    #[arg(long, value_name = "QUESTION", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(Question::ALL, Question::name))]
    ask: Question,
    /// Check the count of each number of pieces; the same as --ask by-size
    #[arg(long, conflicts_with = "ask")]
    by_size: bool,
    /// The engines to compare [default: by the problem's size]
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "engine")]
    #[arg(ignore_case = true, value_parser = one_of(Engine::ALL, Engine::name))]
    engines: Vec<Engine>,
    /// Also run this model counter on the formula, such as ganak
    #[arg(long, value_name = "COMMAND")]
    model_counter: Option<SatCommand>,
    /// Also run your own program, and fail unless it has the answer. It confirms nothing
    #[arg(long, value_name = "COMMAND")]
    program: Option<SatCommand>,
    /// Fail unless this is the answer
    #[arg(long, value_name = "N")]
    expect: Option<Count>,
    /// Fail unless each size has the answer in this table, which has lines `SIZE VALUE`
    #[arg(long, value_name = "FILE")]
    b_file: Option<PathBuf>,
    /// Also write a folder that proves the answer, for `check --certificate`
    #[arg(long, value_name = "DIR")]
    certificate: Option<PathBuf>,
    /// The form of the proof. A sumcheck is short for any count, and probabilistic: forging one
    /// takes about 2^100 hashes [default: lrat, but sumcheck where that is refused]
    #[arg(long, requires_ifs = [("lrat", "certificate"), ("drat", "certificate")], value_name = "FORM")]
    #[arg(ignore_case = true, value_parser = one_of(Proof::ALL, Proof::name))]
    proof: Option<Proof>,
    /// Recompute the terms of a published sequence, such as A000170, or of all. The time limit is
    /// for each sequence, and 10s unless set
    #[arg(long, value_name = "ID", conflicts_with_all = ["ProblemOptions", "SymmetryOptions"])]
    #[arg(conflicts_with_all = ["ask", "engines", "expect", "certificate"])]
    #[arg(conflicts_with_all = ["by_size", "model_counter", "program", "b_file", "proof"])]
    sequence: Option<String>,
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
        if let Some(id) = &self.sequence {
            self.search.check_breaking(false)?;
            return sequences::run(id, &self.search.solver_for_each_call(console), console);
        }
        if self.by_size {
            self.ask = Question::BySize;
        }
        self.model_counter.iter().try_for_each(|_| options::require_counting(self.ask))?;
        self.program.iter().try_for_each(|_| program::require_a_number(self.ask))?;
        self.search.check_breaking(self.symmetry.unique || !self.ask.counts())?;
        self.note_unused(console);
        let problem = std::mem::take(&mut self.problem).with_symmetry(self.symmetry);
        let problem = problem.for_question(self.ask)?;
        let table =
            self.b_file.as_deref().map(|it| Expected::read(it, &problem, console)).transpose()?;
        let verify = |subject: &Subject, console: &mut Console| {
            let input = |_| program::input_for(subject.instance(), problem.size.is_some());
            self.verify(subject, &table, self.program.as_ref().map(input).transpose()?, console)
        };
        match self.certificate {
            Some(_) => verify(&problem.single(console)?, console),
            None => problem.for_each(console, verify),
        }
    }

    fn note_unused(&self, console: &Console) {
        // With no list, or with a certificate to write, any engine may run.
        let is_open = self.engines.is_empty() || self.certificate.is_some();
        let mut engines = if is_open { vec![Engine::Auto] } else { self.engines.clone() };
        engines.extend(self.model_counter.as_ref().map(|_| Engine::Sat));
        self.search.note_unused(self.search.uses_of(&engines), console);
    }

    fn verify(
        &self,
        subject: &Subject,
        table: &Option<Expected>,
        program_input: Option<Vec<u8>>,
        console: &mut Console,
    ) -> Result<Status> {
        let (instance, solver) = (subject.instance(), self.search.solver_for_each_call(console));
        let is_listable = Proof::Lrat.suits(instance, self.ask);
        let default = if is_listable { Proof::Lrat } else { Proof::Sumcheck };
        let form = self.proof.or(self.certificate.as_ref().map(|_| default));
        if let Some((folder, form)) = self.certificate.as_ref().zip(form) {
            make::require_certifiable(instance, self.ask, form, folder)?;
        }
        let in_table = table.as_ref().and_then(|it| it.value_for(subject, console));

        let request =
            Request { needs_sumcheck: form == Some(Proof::Sumcheck), ..Request::of(&self.engines) };
        let with_counter =
            self.model_counter.iter().cloned().fold(solver.clone(), Solver::model_counter);
        let mut verification = with_counter.cross_check(instance, self.ask, request)?;
        if let Some(value) = &self.expect {
            verification.compare_with(value, "the expected value");
        }
        if let Some((term, name)) = in_table {
            b_file::compare(term, &name, &mut verification);
        }
        verdict::describe(subject, self.ask, &verification, console);
        let reply = self.program.as_ref().zip(program_input);
        let reply = reply.map(|(command, input)| {
            try_program(command, &input, &solver, &mut verification, console)
        });
        let reply = reply.transpose()?;

        let is_sound = !matches!(verification.verdict, Verdict::Disagreed(_));
        let stopped = match self.certificate.as_ref().zip(form) {
            Some((folder, form)) if is_sound && verification.answer().is_some() => {
                self.certify(instance, form, folder, &solver, &mut verification, console)?
            }
            _ => None,
        };
        let status = verdict::conclude(subject, self.ask, &verification, reply.as_ref(), console)?;
        if let (Some(Reply::Stopped(reason)), Status::Answered) = (reply, status) {
            console.error(format_args!("the program {reason}, so it gave no answer"));
            return Ok(Status::Incomplete);
        }
        Ok(stopped.map_or(status, |reason| {
            console.error(format_args!("no certificate was written: its proof {reason}"));
            Status::Incomplete
        }))
    }

    /// Writes the certificate, or returns why its proof stopped.
    fn certify(
        &self,
        instance: Instance,
        form: Proof,
        folder: &Path,
        solver: &Solver,
        verification: &mut Verification,
        console: &Console,
    ) -> Result<Option<Stop>> {
        let solver = solver.clone().engine(Engine::Auto);
        let count = verification.answer().and_then(|it| it.exact_answer()?.as_ref());
        let is_unlistable = self.ask.counts() && count > Some(&limits::CERTIFIED.most.into());
        let listed = match form {
            Proof::Sumcheck => None,
            _ if self.proof.is_none() && is_unlistable => None,
            _ => match solver.certify(&instance, self.ask, form, folder) {
                Err(Error::Limit(_)) if self.proof.is_none() => None,
                outcome => Some(outcome?),
            },
        };
        let made =
            verification.proof.clone().filter(|it| it.is_checked() || form == Proof::Sumcheck);
        let proof = match (listed, made) {
            (Some(outcome), _) => Proved { form: form.name(), outcome, sumcheck: None },
            (None, Some(proof)) => proof,
            (None, None) => {
                Proved::by_sumcheck(&solver, instance, self.ask, verification.answer())?
            }
        };
        if let Answer::Stopped(stopped) = &proof.outcome.answer {
            return Ok(Some(stopped.reason));
        }
        if let Some(sumcheck) = &proof.sumcheck {
            make::write_sumcheck(sumcheck, NewFolder::create(folder)?)?;
        }
        let author = match (&solver.settings.sat_command, &proof.sumcheck) {
            (Some(command), None) if form == Proof::Drat => format!(" by `{command}`"),
            (Some(_), None) => " by varisat; only --proof drat is by --sat-solver".into(),
            _ => String::new(),
        };
        let (folder, name) = (folder.display(), proof.form);
        console
            .note(format_args!("  wrote the certificate {folder}, with a proof in {name}{author}"));
        // A proof in DRAT is left to an outside checker, so it confirms nothing yet.
        verification.add_proof(proof, form != Proof::Drat);
        Ok(None)
    }
}

/// Runs someone's own program. A wrong answer fails the check, and so does the lack of one.
fn try_program(
    command: &SatCommand,
    input: &[u8],
    limits: &Solver,
    verification: &mut Verification,
    console: &Console,
) -> Result<Reply> {
    let (reply, time) = program::run(command, input, limits)?;
    let ours = verification.answer().and_then(|outcome| outcome.exact_answer());
    let fault = match (&reply, ours) {
        (Reply::Number(_), Some(ours)) if reply != Reply::of(ours) => {
            Some(format!("`{command}` {reply}, but the answer is {}", program::printed(ours)))
        }
        (Reply::Number(_) | Reply::Stopped(_), _) => None,
        (Reply::Crash(_) | Reply::NoNumber | Reply::Flood, _) => {
            Some(format!("`{command}` {reply}"))
        }
    };
    let time = reply
        .answer()
        .map(|_| format!(" in {}, with its start", report::seconds(time.as_secs_f64())));
    console.note(format_args!(
        "  `{command}` {reply}{}; it confirms nothing",
        time.unwrap_or_default()
    ));
    if let (Some(fault), Verdict::Agreed(_) | Verdict::Unconfirmed) = (fault, &verification.verdict)
    {
        verification.verdict = Verdict::Disagreed(fault);
    }
    Ok(reply)
}
