//! The one typed entry of the three front ends: the command, the Python package and the page.
//!
//! ```text
//! Spec ──Request::apply_to──▶ Spec ──build──▶ AnyProblem ─┐
//!                                                Request ─┼─ Runner::run ──▶ Reply
//!                                                Options ─┘       └──▶ Listener: notes, solutions and output
//! ```
//!
//! A front end fills a [`Spec`] and some [`Options`]: the command by clap, and the others by `set`, from text. It chooses
//! a [`Request`], which may bring defaults of its own, as `min` does the dominating rule. Python builds a problem before
//! it knows any request, so it takes that step afterwards, by [`AnyProblem::posed_for`].
//!
//! What a problem means, what is refused and what is worth a note is decided from here down, so all three agree. A front
//! end spells the options that a message names, by its [`Spelling`].
//!
//! This module is public only so that the bindings can call it. It is no part of the library's API.

mod check;
mod compare;
mod explain;
mod formula;
mod frequencies;
mod listener;
mod option_use;
mod options;
mod problem;
mod reply;
mod request;
mod runner;
mod verify;

pub use self::{
    check::Proposal,
    compare::Compare,
    explain::Explain,
    formula::{Conjecturer, FormulaReply},
    frequencies::Tallies,
    listener::{Listener, Pace, Timed, Transcript},
    options::Options,
    problem::{Names, names, whole_number},
    reply::{Ending, Reply},
    request::Request,
    runner::Runner,
    verify::Verify,
};
pub(crate) use self::{compare::Lineup, option_use::Uses, reply::Body, verify::OwnProgram};
#[cfg(target_family = "wasm")]
pub use crate::base::alarm::on_tick;
pub use crate::{
    base::{
        alarm::LONGEST_WITHOUT_THREAD,
        message::{Message, Setting, Spelling},
    },
    format::{
        note::Note,
        spec::{Label, NumberedProblem, Source, Spec, parse},
    },
    model::Solution,
    problem::{
        instance::AnyProblem,
        values::{AnyChoice, AnySolution},
    },
    report::{
        position::{Layout, View},
        solutions::Format,
    },
    task::export::{Encoded, Extras},
};
