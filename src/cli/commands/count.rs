//! `boardcover count`

use std::path::{Path, PathBuf};

use clap::Args;

use crate::{
    api::{Ending, Format, Note, Options, Request, Runner, Spec},
    base::error::Result,
    cli::{
        console::Console,
        ledger,
        options::SearchOptions,
        problem::{ProblemOptions, SymmetryOptions},
    },
    model::Question,
    report::{frequencies, json::ResultRecord},
    task::job::{self, RunOutcome, ledger::Ledger, plan::Plan},
};

/// Count the placements, or the solutions of an exact cover
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover count queens 8
  boardcover count queens 4..12 --unique
  boardcover count bishops 8 --pieces max
  boardcover count rooks 7 --by-symmetry
  boardcover count queens 8 --frequencies
  boardcover count queens 21 --checkpoint q21
  boardcover count --cover pentominoes.dlx")]
pub(in crate::cli) struct Count {
    /// Print a count for each number of pieces, or of a cover's options
    #[arg(long)]
    by_size: bool,
    /// Print the classes of --unique by the symmetries that leave a member unchanged
    #[arg(long, conflicts_with_all = ["by_size", "checkpoint"])]
    by_symmetry: bool,
    /// Print in how many solutions each piece, tile, value or option occurs; with --format svg, as a heat map
    #[arg(long, conflicts_with_all = ["by_size", "by_symmetry", "checkpoint"])]
    frequencies: bool,
    /// Keep finished work in this folder, so that the same command carries on after a stop
    #[arg(long, value_name = "DIR", conflicts_with = "by_size")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Count {
    pub fn run(self, console: &mut Console) -> Result<Ending> {
        console.accept_formats(if self.frequencies { &[Format::Svg] } else { &[] })?;
        let request = match (self.by_size, self.by_symmetry) {
            _ if self.frequencies => Request::Frequencies,
            (true, _) => Request::CountBySize,
            (_, true) => Request::CountBySymmetry,
            _ => Request::Count,
        };
        let spec = request.apply_to(self.problem.spec_with(self.symmetry)?)?;
        let options = self.search.options(console);
        if let Some(folder) = &self.checkpoint {
            return count_with_checkpoint(folder, &spec, &options, console);
        }

        let mut runner = Runner::new(options);
        if console.options.format == Format::Svg {
            // A picture has one root, and so one problem.
            let problem = console.build(&spec)?;
            frequencies::require_drawable(problem.as_instance())?;
            let reply = runner.run(&problem, &request, console)?;
            return console.answer(&reply);
        }
        console.for_each_problem(&spec, |numbered, console| {
            let reply = runner.run_numbered(numbered, &request, console)?;
            console.answer(&reply)
        })
    }
}

/// A checkpoint is a job that is planned, run and added up by one command.
fn count_with_checkpoint(
    folder: &Path,
    spec: &Spec,
    options: &Options,
    console: &mut Console,
) -> Result<Ending> {
    options.require_no_symmetry_breaking()?;
    console.show_notes(options.unused(options.uses()));
    let problem = console.build(spec)?;
    console.show_notes(Note::on_the_rule(problem.as_instance()));
    let solver = console.solver(options);
    let announce =
        |plan: &Plan, ledger: &Ledger, units| ledger::announce(plan, ledger, units, console);
    match job::checkpoint(folder, problem.as_instance(), &solver, &announce) {
        Ok((plan, RunOutcome { ledger, stop })) => {
            if let Some(stop) = stop {
                console.note(format_args!("this run {stop}; the same command will carry on"));
            }
            ledger::print_total(&plan, &ledger, console)
        }
        Err(halt) => {
            let ending = ledger::stopped(halt, "the planning", console)?;
            if console.is_json() {
                console.print_json(&ResultRecord::new(
                    Question::Count,
                    Some(problem.as_instance()),
                    None,
                ))?;
            } else {
                console.print("unknown")?;
            }
            Ok(ending)
        }
    }
}
