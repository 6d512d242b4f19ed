//! `boardcover max` and `boardcover min`

use clap::{Arg, Args};

use super::{
    Status, console::Console, options::SearchOptions, output::Format, problem::ProblemOptions,
    solutions::Printer,
};
use crate::{
    case::Solution,
    error::Result,
    solve::{Answer, Goal, Question},
};

pub(super) const MAX_EXAMPLES: &str = "\
Examples:
  boardcover max bishops --board board.txt
  boardcover max knights 1..8
To see such a placement, use solve with --pieces max.";

pub(super) const MIN_EXAMPLES: &str = "\
Examples:
  boardcover min queens 8
  boardcover min queens 8 --rule independent-dominating
To see such a placement, use solve with --rule dominating.";

/// These two are parsed only to say why they cannot be taken.
pub(super) fn hide_refused(argument: Arg) -> Arg {
    let is_refused = ["cover", "pieces"].contains(&argument.get_id().as_str());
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
        let mut printer = Printer::default();
        let status = self.problem.for_goal(goal)?.for_each(console, |subject, console| {
            let (solver, problem) = (self.search.solver(console), subject.problem("an optimum")?);
            let (question, outcome) = match goal {
                Goal::Max => (Question::Max, solver.max(problem)?),
                Goal::Min => (Question::Min, solver.min(problem)?),
            };
            if let Answer::Exact(Some(best)) = &outcome.answer
                && console.options.format != Format::Text
            {
                printer.print(Some(problem), &Solution::Placement(best.clone()), console)?;
                printer.add_proof(outcome.engine)?;
                if !console.is_json() {
                    return console.conclude(&format!("{problem} are {}", best.pieces()), &outcome);
                }
            }
            console.answer(
                subject,
                question,
                &outcome.map(|best| best.map(|best| best.pieces().into())),
            )
        })?;
        printer.finish(ToString::to_string, console).map(|()| status)
    }
}
