//! What a request has given, as a dict for Python. `_native.pyi` has its type.

use boardcover::{
    Error,
    api::{self, AnyProblem, Ending, Note, Request, Solution, whole_number},
};
use num_bigint::BigUint;
use pyo3::prelude::*;

use crate::{
    formula::Formula,
    frequencies::Tallies,
    values::{Values, to_python},
    wording::{WordedNote, value_error, worded},
};

#[derive(Default, IntoPyObject)]
pub(crate) struct Reply {
    /// The command's exit status. There is none while a listing goes on.
    pub ending: Option<u8>,
    /// The problem that was answered, in words.
    subject: String,
    notes: Vec<WordedNote>,
    solutions: Vec<Values>,
    /// What was done and what has gone wrong, for the message of an exception.
    story: Vec<String>,
    number: Option<BigUint>,
    by_size: Option<Vec<BigUint>>,
    tallies: Option<Tallies>,
    /// What a run that has stopped had proved and found.
    lower: Option<BigUint>,
    upper: Option<BigUint>,
    best: Option<Values>,
    /// The rows of a comparison, as JSON.
    records: Vec<String>,
    formula: Option<Formula>,
}

impl Reply {
    pub fn add_note(&mut self, note: &Note) {
        let (is_warning, text) = worded(note);
        if matches!(note, Note::Step(_)) {
            self.story.push(text.clone());
        }
        self.notes.push((is_warning, text));
    }

    pub fn add_solution(&mut self, problem: &AnyProblem, solution: &Solution) {
        self.solutions.push(to_python(problem.values_of(solution)));
    }

    /// Adds how a request has ended. Bad input is an exception at once, and Python makes one of any other failure.
    pub fn ended(
        mut self,
        request: &Request,
        ran: boardcover::Result<api::Reply>,
    ) -> PyResult<Self> {
        let reply = match ran {
            Ok(reply) => reply,
            Err(Error::Rejected(why)) => {
                self.story.push(why);
                return Ok(Self { ending: Some(Ending::CheckFailed as u8), ..self });
            }
            Err(error) => return Err(value_error(error)),
        };
        let account = reply.account();
        self.notes.extend(account.iter().map(|line| (false, line.clone())));
        self.story.extend(account.into_iter().chain(reply.complaints()));
        Ok(Self {
            ending: Some(reply.ending() as u8),
            subject: reply.subject(),
            number: reply.number().map(whole_number),
            by_size: reply.by_size().map(|counts| counts.iter().map(whole_number).collect()),
            tallies: reply.frequencies().map(Tallies),
            lower: reply.stopped().and_then(|stopped| stopped.lower.as_ref()).map(whole_number),
            upper: reply.stopped().and_then(|stopped| stopped.upper.as_ref()).map(whole_number),
            best: reply.best().map(|best| to_python(reply.problem.values_of(best))),
            records: if matches!(request, Request::Compare(_)) {
                reply.records()
            } else {
                Vec::new()
            },
            formula: reply.into_formula().map(Formula),
            ..self
        })
    }
}
