//! `boardcover check`

use std::path::{Path, PathBuf};

use clap::Args;

use crate::{
    api::{Ending, Note, Options, Proposal, Request, Runner, Setting, Uses},
    base::{budget::Halt, count::show_answer, error::Result},
    cli::{console::Console, ledger::stopped, options::SearchOptions, problem::ProblemOptions},
    format::Legend,
    problem::instance::AnyProblem,
    proof::certified::{self, Certified},
    report::{
        self,
        json::{self, ResultRecord},
    },
};

/// Judge a placement, or check a certificate
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover solve queens 8 | boardcover check queens 8 --placement -
  boardcover check bishops --board board.txt --pieces max --placement answer.txt
  boardcover check --certificate proof")]
pub(in crate::cli) struct Check {
    /// A placement as a grid, squares or columns, or in any form that solve writes; - is standard input
    #[arg(long, value_name = "FILE", required_unless_present = "certificate")]
    placement: Option<PathBuf>,
    /// A folder that `verify --certificate` wrote. It holds its own problem
    #[arg(long, value_name = "DIR", conflicts_with_all = ["placement", "ProblemOptions"])]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Check {
    pub fn run(self, console: &mut Console) -> Result<Ending> {
        console.accept_formats(&[])?;
        let options = self.search.options(console);
        if let Some(folder) = &self.certificate {
            return check_certificate(folder, &options, console);
        }

        // The legend is for the placement, and for the board's file too if there is one.
        let mut spec = self.problem.spec();
        let legend = spec.legend_for_a_placement();
        if spec.board.is_none() {
            spec.legend = None;
        }
        let source = self.placement.expect("clap requires one").into();
        let mut runner = Runner::new(options);
        let problem = console.build(&spec)?;
        if problem.as_instance().as_board_problem().is_none() && spec.board.is_none() {
            let given = [(Setting::Legend, legend != Legend::default())];
            console.show_notes(Note::no_effect(
                given,
                "only the grid of a board or of pieces has symbols",
            ));
        }
        let request = Request::Check(Proposal::Text(source, legend));
        let reply = runner.run(&problem, &request, console)?;
        console.answer(&reply)
    }
}

fn check_certificate(folder: &Path, options: &Options, console: &mut Console) -> Result<Ending> {
    console.show_notes(options.unused(Uses::default()));
    let (certified, problem) = match certified::check(folder, &console.solver(options).budget()) {
        Ok(checked) => checked,
        Err(Halt::Failed(error)) => return Err(*error),
        Err(halt) => {
            print_proved(None, console)?;
            return stopped(halt, "the check", console);
        }
    };
    print_proved(Some((&certified, &problem)), console)?;

    let Certified { question, subject, claimed, by_size, unchecked } = &certified;
    if unchecked.is_empty() {
        let what = if by_size.is_some() { "table" } else { question.name() };
        console.note(format_args!("the certificate proves this {what}: {subject}"));
    } else {
        console.note(format_args!(
            "{subject}: all holds but the DRAT proofs, which take an outside checker"
        ));
        console.note(format_args!(
            "the answer is {} if it accepts each of these, as in:",
            show_answer(claimed)
        ));
        for (cnf, proof) in unchecked {
            console.note(format_args!("  rate {} {}", cnf.display(), proof.display()));
        }
    }
    console.show_grid(problem.as_instance());
    Ok(if unchecked.is_empty() { Ending::Answered } else { Ending::Incomplete })
}

/// Prints what a certificate proves about its problem. There is neither if the check has stopped.
fn print_proved(checked: Option<(&Certified, &AnyProblem)>, console: &mut Console) -> Result<()> {
    let answer = checked.and_then(|(certified, _)| certified.proved()).map(show_answer);
    let by_size = checked.and_then(|(certified, _)| certified.by_size.as_deref());
    if console.is_json() {
        let record = match checked {
            Some((certified, problem)) => ResultRecord {
                by_size: by_size.map(|counts| Some(json::by_size(counts))),
                ..ResultRecord::new(certified.question, Some(problem.as_instance()), answer)
            },
            None => ResultRecord::unknown("check"),
        };
        console.print_json(&record)?;
    } else if let Some(counts) = by_size {
        console.print(report::by_size(counts, ""))?;
    } else {
        console.print(answer.as_deref().unwrap_or("unknown"))?;
    }
    console.flush()
}
