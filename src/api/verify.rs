//! A cross-check with all that a user can add to it: expected values, a program of their own, and a certificate.

use std::path::{Path, PathBuf};

use super::{Listener, Options};
use crate::{
    base::{
        budget::Stop,
        count::Count,
        error::Result,
        message::{Setting, message},
        process::SatCommand,
    },
    engine::Engine,
    format::{Term, note::Note},
    model::Question,
    problem::instance::Instance,
    proof::check::Proof,
    report::{self, verdict},
    solve::Solver,
    task::{
        program::{self, Response},
        verify::{Agenda, Certificate, Verification},
    },
};

/// A request to confirm an answer.
#[derive(Clone, Debug, Default)]
pub struct Verify {
    /// What is asked.
    pub question: Question,
    /// If there are none, they are picked by the problem.
    pub engines: Vec<Engine>,
    /// The check fails unless this is the answer.
    pub expect: Option<Count>,
    /// Whether the frequencies of a count are confirmed too. That takes no proof, program or model counter.
    pub frequencies: bool,
    /// A new folder, for a proof of the answer.
    pub certificate: Option<PathBuf>,
    /// The form of that proof, unless it is left to the problem.
    pub proof: Option<Proof>,
    /// The check also fails unless the answer is this term of a b-file, which has this name.
    pub(crate) term: Option<(Term, String)>,
    pub(crate) model_counter: Option<SatCommand>,
    pub(crate) program: Option<OwnProgram>,
}

/// A user's own program, which must have the answer but confirms nothing.
#[derive(Clone, Debug)]
pub(crate) struct OwnProgram {
    pub command: SatCommand,
    /// Whether it reads only the board's size, because that is how the board was given.
    pub reads_the_size: bool,
}

/// What has come of a [`Verify`].
pub(crate) struct Verified {
    pub verification: Verification,
    /// What the user's own program said.
    pub response: Option<Response>,
    /// Why the proof for the certificate stopped, if it did.
    pub uncertified: Option<Stop>,
}

impl Verify {
    pub(super) fn engines_that_may_run(&self) -> Vec<Engine> {
        if self.engines.is_empty()
            || self.certificate.is_some()
            || self.proof == Some(Proof::Veripb)
        {
            return vec![Engine::Auto];
        }
        let for_the_counter = self.model_counter.as_ref().map(|_| Engine::Sat);
        self.engines.iter().copied().chain(for_the_counter).collect()
    }
}

pub(super) fn run(
    request: &Verify,
    instance: Instance,
    options: &Options,
    listener: &mut dyn Listener,
) -> Result<Verified> {
    // Whatever can be refused is refused before the first long run.
    let question = request.question;
    let program = match &request.program {
        Some(own) => Some((&own.command, program::input_for(instance, own.reads_the_size)?)),
        None => None,
    };
    let solver = options.solver_for_each_call();
    let certificate = match &request.certificate {
        Some(folder) => {
            Some(Certificate::plan(instance, question, request.proof, folder, &solver.budget())?)
        }
        None => None,
    };

    listener.search_starts();
    let mut verification = cross_check(request, instance, certificate.as_ref(), solver.clone())?;
    for line in verdict::trials(instance, question, &verification, options.stats) {
        listener.hear_note(Note::Step(line.into()));
    }

    let mut response = None;
    if let Some((command, input)) = program {
        let (said, time) = program::check_against(&mut verification, command, &input, &solver)?;
        let time = said
            .answer()
            .map(|_| format!(" in {}, with its start", report::seconds(time.as_secs_f64())));
        let line = format!("  `{command}` {said}{}; it confirms nothing", time.unwrap_or_default());
        listener.hear_note(Note::Step(line.into()));
        response = Some(said);
    }

    let mut uncertified = None;
    if let Some(certificate) = certificate.filter(|_| verification.has_undisputed_answer()) {
        let folder = certificate.folder;
        match certificate.write(&solver, &mut verification)? {
            Ok(form) => listener.hear_note(wrote(folder, form, &solver)),
            Err(reason) => uncertified = Some(reason),
        }
    }
    Ok(Verified { verification, response, uncertified })
}

fn cross_check(
    request: &Verify,
    instance: Instance,
    certificate: Option<&Certificate>,
    mut solver: Solver,
) -> Result<Verification> {
    if let Some(counter) = &request.model_counter {
        solver = solver.model_counter(counter.clone());
    }
    let agenda = Agenda {
        proof: request.proof,
        has_frequencies: request.frequencies,
        ..Agenda::of(&request.engines)
    };
    let agenda = certificate.map_or(agenda, |certificate| certificate.add_to(agenda));
    let mut verification = solver.cross_check(instance, request.question, agenda)?;
    if let Some(value) = &request.expect {
        verification.compare_with(value, "the expected value");
    }
    if let Some((term, name)) = &request.term {
        verification.compare_with_term(term, name);
    }
    Ok(verification)
}

/// Says that a certificate has been written, and who made its proof if a SAT solver was named.
fn wrote(folder: &Path, form: Proof, solver: &Solver) -> Note {
    let author = match (&solver.settings.sat_command, form) {
        (None, _) | (_, Proof::Sumcheck | Proof::Veripb) => message![""],
        (Some(command), Proof::Drat) => message![format!(" by `{command}`")],
        (Some(_), Proof::Lrat) => {
            message![
                " by varisat; only ",
                Setting::Proof.set_to(Proof::Drat),
                " is by ",
                Setting::SatSolver
            ]
        }
    };
    let folder = folder.display();
    Note::Step(message![
        format!("  wrote the certificate {folder}, with a proof in {form}"),
        author
    ])
}
