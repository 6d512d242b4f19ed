//! What the page asks for, and how that is carried out.

use std::{
    io::{self, Write},
    ops::ControlFlow,
};

use boardcover::{
    Error, Progress, Result,
    api::{self, AnyProblem, Ending, Format, Listener, Note, Options, Runner, Solution, Timed},
};
use serde::Deserialize;

use crate::{
    question::Question,
    reply::Reply,
    stated::{Pair, Stated},
};

/// A page could neither show nor save much more.
const MOST_BYTES: usize = 1 << 28;

/// A piece that is put by hand: the number of its square, from 0 in reading order, and its kind.
type OwnPiece = (u64, usize);

/// `runner.js` has the same type.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub(crate) enum Call {
    /// List the values that the page's menus offer.
    Names,
    /// Read a paste.
    Read {
        problem: Stated,
    },
    /// Describe a problem and its board, with some pieces on it.
    Survey {
        problem: Stated,
        own: Vec<OwnPiece>,
    },
    /// Draw the same as SVG.
    Draw {
        problem: Stated,
        own: Vec<OwnPiece>,
    },
    /// Say what a question is about, and do not answer it.
    Pose(Asking),
    Answer(Asking),
}

#[derive(Deserialize)]
pub(crate) struct Asking {
    question: Question,
    problem: Stated,
    /// Those of the search.
    options: Vec<Pair>,
}

impl Call {
    pub fn run(self, progress: Progress, on_timing: &dyn Fn(Timed)) -> Result<Reply> {
        let as_a_count =
            |problem| Asking { question: Question::Count, problem, options: Vec::new() };
        match self {
            Self::Names => Ok(Reply { names: Some(api::names()), ..Reply::default() }),
            Self::Read { problem } => {
                let (problem, notes) = problem.spec()?.build()?;
                // Only what was said of the files is wanted.
                let notes = notes.iter().filter(|note| !matches!(note, Note::DefaultPieces(_)));
                Ok(Reply { layout: problem.layout(), ..Reply::default() }.noting(notes))
            }
            Self::Survey { problem, own } => {
                let (problem, reply) = as_a_count(problem).pose()?;
                Ok(Reply { view: problem.view(&problem.sketch(&own)), ..reply })
            }
            Self::Draw { problem, own } => {
                let (problem, reply) = as_a_count(problem).pose()?;
                let title = format!("A board in play, for {}", reply.subject);
                Ok(Reply { output: problem.picture(&problem.sketch(&own), &title)?, ..reply })
            }
            Self::Pose(asking) => Ok(asking.pose()?.1),
            Self::Answer(asking) => asking.answer(progress, on_timing),
        }
    }
}

impl Asking {
    /// The problem that the question is about, and a reply that has all but the answer.
    fn pose(&self) -> Result<(AnyProblem, Reply)> {
        let Self { question, options, problem } = self;
        let stated = question.pose(problem.clone());
        let request = question.request();
        let (problem, notes) = request.apply_to(stated.spec()?)?.build()?;
        let reply = Reply {
            subject: problem.subject_of(&request),
            command: question.command_line(&stated, options),
            family: Reply::family_of(&problem),
            problem: question.settle(stated, &problem, None),
            ..Reply::default()
        };
        Ok((problem, reply.noting(notes.iter().filter(|note| note.is_omission()))))
    }

    fn answer(&self, progress: Progress, on_timing: &dyn Fn(Timed)) -> Result<Reply> {
        let question = self.question;
        let (problem, mut reply) = self.pose()?;
        let mut options = Options::default();
        options.progress = progress;
        for (name, value) in &self.options {
            options.set(name.parse()?, value)?;
        }

        let mut heard = Heard::new(question.wanted_solution(), on_timing);
        let answered = Runner::new(options).run(&problem, &question.request(), &mut heard)?;
        reply = reply.noting(heard.notes.iter());
        reply.remarks.extend(answered.account());
        reply.errors = answered.complaints();
        reply.output = heard.output;
        if answered.ending() != Ending::Answered {
            reply.answer = "No full answer".into();
            return Ok(reply);
        }

        reply.answer = question.answer(&problem, answered.number());
        reply.remarks.extend(question.remark(answered.optimal_size()));
        reply.number = answered.number().map(ToString::to_string);
        reply.problem = question.settle(reply.problem, &problem, answered.number());
        if let Some(tallies) = answered.frequencies() {
            reply.caption = format!("The heat map shows {}.", tallies.caption());
            reply.output = picture_or_none(tallies.picture().map(String::into_bytes))?;
        } else if let Some(solution) = &heard.solution {
            let line = problem.draw(&problem.values_of(solution), Format::Squares)?;
            reply.solution = Some(String::from_utf8_lossy(&line).trim().into());
            reply.caption = question.caption(&reply.subject, answered.number());
            reply.output = picture_or_none(problem.picture(solution, &reply.subject))?;
            // Pieces go on the page's own board, where each can show what it attacks.
            reply.view = problem.view(solution).filter(|_| matches!(problem, AnyProblem::Board(_)));
        }
        Ok(reply)
    }
}

/// An answer stands even if its board is too large for a picture.
fn picture_or_none(picture: Result<Vec<u8>>) -> Result<Vec<u8>> {
    match picture {
        Err(Error::Usage(_)) => Ok(Vec::new()),
        other => other,
    }
}

/// What comes while a question is being answered.
struct Heard<'a> {
    notes: Vec<Note>,
    /// How many more solutions come up to the one that is kept.
    to_come: u64,
    solution: Option<Solution>,
    output: Vec<u8>,
    on_timing: &'a dyn Fn(Timed),
}

impl<'a> Heard<'a> {
    fn new(to_come: u64, on_timing: &'a dyn Fn(Timed)) -> Self {
        Self { notes: Vec::new(), to_come, solution: None, output: Vec::new(), on_timing }
    }
}

impl Listener for Heard<'_> {
    fn hear_note(&mut self, note: Note) {
        self.notes.push(note);
    }

    fn hear_solution(&mut self, solution: Solution) -> Result<ControlFlow<()>> {
        self.to_come -= 1;
        if self.to_come > 0 {
            return Ok(ControlFlow::Continue(()));
        }
        self.solution = Some(solution);
        Ok(ControlFlow::Break(()))
    }

    fn hear_timing(&mut self, timed: Timed) {
        (self.on_timing)(timed);
    }

    fn output(&mut self) -> &mut dyn Write {
        self
    }
}

/// A file in memory, up to the page's limit.
impl Write for Heard<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.output.len() + bytes.len() > MOST_BYTES {
            let why =
                format!("the file is past the page's limit of {MOST_BYTES} bytes; use the command");
            return Err(io::Error::other(why));
        }
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
