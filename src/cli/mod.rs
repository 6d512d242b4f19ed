//! The command line. Each command is one file that parses, calls the library and prints.
//!
//! This module is public only so that `main.rs` and the bindings can call it. It is no part of the API.

mod answer;
mod audit;
mod b_file;
mod candidates;
mod check;
mod compare;
mod completions;
mod console;
mod count;
mod decode;
mod embedded;
mod estimate;
mod explain;
mod export;
mod host;
mod input;
mod job;
mod ledger;
mod list;
mod man;
mod optimum;
mod options;
mod output;
mod problem;
mod queries;
#[cfg(not(target_family = "wasm"))]
mod reading_limit;
mod sequences;
mod sizes;
mod solutions;
mod solve;
mod stress;
mod subject;
#[cfg(not(target_family = "wasm"))]
mod terminal;
mod unused;
mod verdict;
mod verify;
#[cfg(not(target_family = "wasm"))]
mod watch;

use clap::{CommandFactory, Parser, Subcommand};

pub use self::embedded::Call;
#[cfg(not(target_family = "wasm"))]
pub use self::terminal::{main, run};
use self::{console::Console, output::OutputOptions};
#[cfg(target_family = "wasm")]
pub use crate::base::alarm::on_tick;
use crate::{base::error::Result, engine::Cpu, model::Goal};

/// Count, solve and verify chessboard placement problems by exact cover, SAT and backtracking.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: OutputOptions,
}

const AFTER_HELP: &str = "\
Examples:
  boardcover count queens 8
  boardcover max bishops --board board.txt
  boardcover verify queens 4..10

Exit status: 0 answered; 1 a check failed; 2 bad input, or past a stated limit; 3 no full answer
within the time or memory limit; 130 or 143 interrupted.";

#[derive(Subcommand)]
enum Command {
    Count(count::Count),
    Solve(solve::Solve),
    /// Find the most pieces that fit, or the most options in an exact cover
    #[command(after_help = optimum::MAX_EXAMPLES, mut_args = optimum::hide_refused)]
    Max(optimum::Optimum),
    /// Find the fewest pieces that dominate a board, or the fewest options in an exact cover
    #[command(after_help = optimum::MIN_EXAMPLES, mut_args = optimum::hide_refused)]
    Min(optimum::Optimum),
    Verify(verify::Verify),
    Compare(compare::Compare),
    Stress(stress::Stress),
    Export(export::Export),
    Decode(decode::Decode),
    Check(check::Check),
    Explain(explain::Explain),
    Estimate(estimate::Estimate),
    Job(job::Job),
    List(list::List),
    Completions(completions::Completions),
    Man(man::Man),
}

/// How a command ended. The value is its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Answered = 0,
    CheckFailed = 1,
    BadInput = 2,
    Incomplete = 3,
}

impl Command {
    fn run(self, console: &mut Console) -> Result<Status> {
        Cpu::requested()?;
        match self {
            Self::Count(command) => command.run(console),
            Self::Solve(command) => command.run(console),
            Self::Max(command) => command.run(Goal::Max, console),
            Self::Min(command) => command.run(Goal::Min, console),
            Self::Verify(command) => command.run(console),
            Self::Compare(command) => command.run(console),
            Self::Stress(command) => command.run(console),
            Self::Export(command) => command.run(console),
            Self::Decode(command) => command.run(console),
            Self::Check(command) => command.run(console),
            Self::Explain(command) => command.run(console),
            Self::Estimate(command) => command.run(console),
            Self::Job(command) => command.run(console),
            Self::List(command) => command.run(console),
            Self::Completions(command) => command.run(Cli::command(), console),
            Self::Man(command) => command.run(Cli::command(), console),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_has_examples(command: &clap::Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<_> = help.split(['\n', '|', '>', '(', ')']).map(str::trim).collect();
        let examples = examples.iter().filter(|words| words.starts_with("boardcover "));
        let parsed = examples.map(|example| Cli::try_parse_from(example.split(' ')).map(drop));
        let parsed: Vec<()> = parsed.collect::<Result<_, _>>().unwrap();
        assert!(!parsed.is_empty(), "{} has no example", command.get_name());
        command.get_subcommands().for_each(assert_has_examples);
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        assert_has_examples(&Cli::command());
    }
}
