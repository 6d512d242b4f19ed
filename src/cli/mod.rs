//! The command line, which is the only part that prints.
//!
//! `start` parses the arguments, and a file in `commands` does the rest: it fills an [`api::Spec`](crate::api::Spec) by
//! `problem` and some [`api::Options`](crate::api::Options) by `options`, and has the `console` print each reply.
//!
//! This module is public only so that `main.rs` and Python's copy of the command can call it. It is no part of the API.

mod answer;
mod batch;
mod commands;
mod console;
mod ledger;
mod options;
mod output;
mod problem;
mod reading_limit;
mod start;
mod watch;

pub use self::start::{main, run};

/// The exit status for bad input, or a problem past a limit. The others are those of [`Ending`](crate::api::Ending).
const BAD_INPUT: u8 = 2;
