//! `boardcover max` and `boardcover min`

use clap::{Arg, Args};

use crate::{
    api::{Body, Ending, Format, Request, Runner},
    base::error::Result,
    cli::{
        answer::WithSolutions, console::Console, options::SearchOptions, problem::ProblemOptions,
    },
    report::{self, solutions::Printer},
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

/// `--pieces` is parsed only to say why it cannot be taken.
pub(super) fn hide_refused(argument: Arg) -> Arg {
    let is_refused = argument.get_id() == "pieces";
    argument.hide(is_refused)
}

#[derive(Args)]
pub(in crate::cli) struct Optimum {
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Optimum {
    pub fn run(self, request: Request, console: &mut Console) -> Result<Ending> {
        console.accept_formats(&[Format::Svg])?;
        let format = console.options.format;
        let spec = request.apply_to(self.problem.spec())?;
        let mut runner = Runner::new(self.search.options(console));
        let mut printer = Printer::new(format, false);

        let ending = console.for_each_problem(&spec, |numbered, console| {
            let instance = numbered.problem.as_instance();
            if !Format::for_solutions_of(instance).contains(&Format::Svg) {
                console.accept_formats(&[])?;
            }
            // As text, the answer is the number alone.
            let reply = if format == Format::Text {
                runner.run_numbered(numbered, &request, console)?
            } else {
                let mut listener = WithSolutions::new(console, &mut printer, instance);
                runner.run_numbered(numbered, &request, &mut listener)?
            };

            let (Format::Svg, Some(size), Body::Answer(outcome)) =
                (format, reply.number(), &reply.body)
            else {
                return console.answer(&reply);
            };
            // Stdout has only the picture, so the number goes into the note.
            printer.add_proof(instance, outcome.engine)?;
            let subject = format!("{} are {size}", reply.subject());
            report::account(&subject, outcome, console.options.stats)
                .iter()
                .for_each(|line| console.note(line));
            Ok(Ending::Answered)
        })?;
        printer.finish(None, console.out()).map(|()| ending)
    }
}
