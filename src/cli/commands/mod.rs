//! One file for each command. It declares the command's arguments, makes a request of them, and prints the reply.

mod audit;
mod check;
mod compare;
mod completions;
mod count;
mod decode;
mod estimate;
mod explain;
mod export;
mod formula;
mod job;
mod list;
mod man;
mod optimum;
mod sequences;
mod solve;
mod stress;
mod verify;

use clap::Subcommand;

use super::console::Console;
use crate::{
    api::{Ending, Request},
    base::error::Result,
    engine::Cpu,
};

#[derive(Subcommand)]
pub(super) enum Command {
    Count(count::Count),
    Solve(solve::Solve),
    /// Find the most pieces that fit, or the most options in an exact cover
    #[command(after_help = optimum::MAX_EXAMPLES, mut_args = optimum::hide_refused)]
    Max(optimum::Optimum),
    /// Find the fewest pieces that dominate a board, or the fewest options in an exact cover
    #[command(after_help = optimum::MIN_EXAMPLES, mut_args = optimum::hide_refused)]
    Min(optimum::Optimum),
    Formula(formula::Formula),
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

impl Command {
    /// `grammar` gives the whole command line, for the commands that describe it.
    pub fn run(self, grammar: fn() -> clap::Command, console: &mut Console) -> Result<Ending> {
        // A level of processor that there is not is refused before any input is read.
        Cpu::requested()?;
        match self {
            Self::Count(command) => command.run(console),
            Self::Solve(command) => command.run(console),
            Self::Max(command) => command.run(Request::Max, console),
            Self::Min(command) => command.run(Request::Min, console),
            Self::Formula(command) => command.run(console),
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
            Self::Completions(command) => command.run(grammar(), console),
            Self::Man(command) => command.run(grammar(), console),
        }
    }
}
