//! `boardcover max` and `boardcover min`

use clap::{Arg, Args};

use super::{
    Status,
    console::Console,
    options::SearchOptions,
    output::Format,
    problem::ProblemOptions,
    solutions::{self, Printer},
};
use crate::{
    base::error::Result,
    model::{Goal, Question},
    solve::Answer,
};

pub(super) const MAX_EXAMPLES: &str = "\
Examples:
  boardcover max bishops --board board.txt
  boardcover max knights 1..8
  boardcover max --cover shifts.dlx
To see such a placement, use solve with --pieces max.";

pub(super) const MIN_EXAMPLES: &str = "\
Examples:
  boardcover min queens 8
  boardcover min queens 8 --rule independent-dominating
To see such a placement, use solve with --rule dominating.";

/// This is parsed only to say why it cannot be taken.
pub(super) fn hide_refused(argument: Arg) -> Arg {
    let is_refused = argument.get_id() == "pieces";
    argument.hide(is_refused)
}

#[derive(Args)]
pub(super) struct Optimum {
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Optimum {
    pub fn run(self, goal: Goal, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[Format::Svg])?;
        self.search.note_unused(self.search.uses(), console);
        let mut printer = Printer::default();
        let status = self.problem.for_goal(goal)?.for_each(console, |subject, console| {
            let (instance, question) =
                (subject.instance(), if goal == Goal::Max { Question::Max } else { Question::Min });
            if !solutions::formats_of(instance).contains(&Format::Svg) {
                console.accept_formats(&[])?;
            }
            let outcome = self.search.solver(console).optimise(&instance, goal)?;
            if let Answer::Exact(Some(best)) = &outcome.answer
                && console.options.format != Format::Text
            {
                printer.print(instance, best, console)?;
                printer.add_proof(instance, outcome.engine)?;
                if !console.is_json() {
                    return console.conclude(
                        &format!("{} are {}", question.subject(instance.family()), best.size()),
                        &outcome,
                    );
                }
            }
            console.answer(
                subject,
                question,
                &outcome.map(|best| best.map(|best| best.size().into())),
            )
        })?;
        printer.finish(None, console).map(|()| status)
    }
}
