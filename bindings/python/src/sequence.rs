//! A problem on several boards: its terms, and their formula.

use boardcover::{
    Error, Question,
    api::{
        self, Ending, FormulaReply, Label, Options, Request, Runner, Setting, Spec, Transcript,
        whole_number,
    },
};
use num_bigint::BigUint;
use pyo3::prelude::*;

use crate::{
    problem::{DrawnTiles, File, Keywords, options, parsed, spec},
    reply::Reply,
    search::on_a_thread,
    wording::{WordedNote, value_error, worded},
};

/// A spec whose size is a range or an array. Its problems are built as their turns come.
#[pyclass(frozen)]
pub(crate) struct Boards {
    spec: Spec,
}

#[derive(IntoPyObject)]
enum Key {
    Index(u64),
    Sides((u32, u32)),
}

/// The answers so far, and the last reply, which has the notes of all.
type Terms = (Vec<(Key, Option<BigUint>)>, Reply);

#[derive(IntoPyObject)]
pub(crate) struct Found {
    notes: Vec<WordedNote>,
    /// The JSON of the command, and its text.
    record: String,
    lines: Vec<String>,
    account: String,
}

impl Found {
    fn of(reply: &FormulaReply, notes: Vec<WordedNote>) -> Self {
        Self { notes, record: reply.record(), lines: reply.lines(), account: reply.account() }
    }
}

impl Boards {
    fn answer_each(&self, request: &Request, options: Options) -> PyResult<Terms> {
        let spec = request.apply_to(self.spec.clone()).map_err(value_error)?;
        let (problems, notes) = spec.build_all().map_err(value_error)?;
        let mut transcript = Transcript::<Vec<u8>> { notes, ..Transcript::default() };
        let mut runner = Runner::new(options);
        let mut terms = Vec::new();
        let mut last = Reply::default();
        for numbered in problems {
            let numbered = numbered.map_err(value_error)?;
            let key = match numbered.label {
                Some(Label::Index(index)) => Key::Index(index),
                Some(Label::Sides(rows, columns)) => Key::Sides((rows, columns)),
                None => {
                    let why = "a family has several boards; give sizes such as '1..8' or '3x1..10'";
                    return Err(value_error(Error::Invalid(why.into())));
                }
            };
            let ran = runner.run_numbered(&numbered, request, &mut transcript);
            transcript.solutions.clear();
            let answered = ran.as_ref().ok().filter(|reply| reply.ending() == Ending::Answered);
            terms.extend(answered.map(|reply| (key, reply.number().map(whole_number))));

            last = Reply::default().ended(request, ran)?;
            if last.ending != Some(Ending::Answered as u8) {
                break;
            }
        }
        transcript.notes.iter().for_each(|note| last.add_note(note));
        Ok((terms, last))
    }
}

#[pymethods]
impl Boards {
    #[new]
    fn new(
        keywords: Keywords,
        files: Vec<(String, File)>,
        tiles: Option<DrawnTiles>,
    ) -> PyResult<Self> {
        Ok(Self { spec: spec(keywords, files, tiles).map_err(value_error)? })
    }

    fn terms(&self, python: Python, ask: &str, keywords: Keywords) -> PyResult<Terms> {
        let request = match parsed(Setting::Ask, ask)? {
            Question::Max => Request::Max,
            Question::Min => Request::Min,
            _ => Request::Count,
        };
        on_a_thread(python, options(keywords)?, |options| self.answer_each(&request, options))
    }

    fn formula(&self, python: Python, ask: &str, keywords: Keywords) -> PyResult<Found> {
        let question = parsed(Setting::Ask, ask)?;
        on_a_thread(python, options(keywords)?, |options| {
            let mut transcript = Transcript::<Vec<u8>>::default();
            let reply = FormulaReply::find(self.spec.clone(), question, &options, &mut transcript);
            Ok(Found::of(
                &reply.map_err(value_error)?,
                transcript.notes.iter().map(worded).collect(),
            ))
        })
    }
}

/// Conjectures the formula of terms that Python has.
#[pyclass]
pub(crate) struct Conjecturer(api::Conjecturer);

#[pymethods]
impl Conjecturer {
    #[new]
    fn new(first: u64, keywords: Keywords) -> PyResult<Self> {
        api::Conjecturer::new(first, &options(keywords)?).map(Self).map_err(value_error)
    }

    fn push(&mut self, python: Python, term: BigUint) -> PyResult<bool> {
        python.detach(|| self.0.push(term)).map_err(value_error)
    }

    fn has_enough(&self) -> bool {
        self.0.has_enough()
    }

    fn seconds_left(&self) -> Option<f64> {
        self.0.time_left().map(|time| time.as_secs_f64())
    }

    fn found(&self, python: Python) -> Found {
        python.detach(|| Found::of(&self.0.reply(), Vec::new()))
    }
}
