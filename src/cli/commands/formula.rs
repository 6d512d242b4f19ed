//! `boardcover formula`

use clap::Args;

use crate::{
    api::{Ending, FormulaReply},
    base::error::Result,
    cli::{
        console::Console,
        options::SearchOptions,
        problem::{ProblemOptions, SymmetryOptions, one_of},
    },
    model::Question,
};

/// Find the recurrence, the generating function and the growth of the answers on a range of boards
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover formula knights 0.. --pieces 2
  boardcover formula kings 3x0.. --rule total-dominating --pieces any
  boardcover formula dominoes 3x0..:2 --offset 0
  boardcover formula kings 1.. --ask min
The range needs no end. The time limit is 60s unless set.")]
pub(in crate::cli) struct Formula {
    /// The question
    #[arg(long, value_name = "QUESTION", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(&[Question::Count, Question::Max, Question::Min], Question::name))]
    ask: Question,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Formula {
    pub fn run(self, console: &mut Console) -> Result<Ending> {
        console.accept_formats(&[])?;
        let spec = self.problem.spec_with(self.symmetry)?;
        let options = self.search.options(console);
        let reply = FormulaReply::find(spec, self.ask, &options, console)?;

        let lines = if console.is_json() { vec![reply.record()] } else { reply.lines() };
        lines.into_iter().try_for_each(|line| console.print(line))?;
        console.flush()?;
        console.note(reply.account());
        Ok(reply.ending())
    }
}
