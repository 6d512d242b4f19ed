//! `boardcover estimate`

use clap::Args;
use serde::Serialize;

use crate::{
    api::{Ending, Note, Options, Uses},
    base::error::Result,
    cli::{console::Console, options::SearchOptions, problem::ProblemOptions},
    format::spec::NumberedProblem,
    report,
    task::estimate::{self, SampleMean},
};

/// Estimate the nodes, the solutions and the time of a search, in about a second
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover estimate queens 20 --engine dlx
  boardcover estimate --cover pentominoes.dlx --seed 7")]
pub(in crate::cli) struct Estimate {
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    search: SearchOptions,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "estimate")]
struct EstimateRecord {
    complete: bool,
    #[serde(flatten)]
    figures: Option<Figures>,
}

#[derive(Serialize)]
struct Figures {
    engine: &'static str,
    threads: usize,
    rows: Option<u32>,
    columns: Option<u32>,
    walks: usize,
    nodes: f64,
    nodes_margin: f64,
    solutions: f64,
    solutions_margin: f64,
    seconds: f64,
    seconds_margin: f64,
}

impl Estimate {
    pub fn run(self, console: &mut Console) -> Result<Ending> {
        console.accept_formats(&[])?;
        let options = self.search.options(console);
        options.require_no_symmetry_breaking()?;
        let Uses { branching, .. } = options.uses();
        let uses = Uses { search: true, branching, seed: true, ..Uses::default() };
        console.show_notes(options.unused(uses));
        console.for_each_problem(&self.problem.spec(), |numbered, console| {
            print_estimate(numbered, &options, console)
        })
    }
}

fn print_estimate(
    numbered: &NumberedProblem,
    options: &Options,
    console: &mut Console,
) -> Result<Ending> {
    let instance = numbered.problem.as_instance();
    console.show_notes(Note::on_the_rule(instance));
    let solver = console.solver(options);
    let outcome = estimate::estimate(&solver, instance, console.options.seed())?;
    let estimate = outcome.exact_answer();
    if console.is_json() {
        let figures = estimate.map(|estimate| Figures {
            engine: outcome.engine.name(),
            threads: solver.threads,
            rows: instance.board().map(|board| board.rows()),
            columns: instance.board().map(|board| board.columns()),
            walks: estimate.walks,
            nodes: estimate.nodes.mean,
            nodes_margin: estimate.nodes.margin(),
            solutions: estimate.solutions.mean,
            solutions_margin: estimate.solutions.margin(),
            seconds: estimate.seconds.mean,
            seconds_margin: estimate.seconds.margin(),
        });
        console.print_json(&EstimateRecord { complete: figures.is_some(), figures })?;
    } else if let Some(estimate) = estimate {
        let prefix = numbered.label.map_or(String::new(), |label| format!("{label} "));
        for (name, text) in [
            ("nodes", describe(estimate.nodes, report::three_figures)),
            ("solutions", describe(estimate.solutions, report::three_figures)),
            ("time", describe(estimate.seconds, report::seconds)),
        ] {
            console.print(format_args!("{prefix}{name:<10}{text}"))?;
        }
    } else {
        console.print("unknown")?;
    }
    console.flush()?;

    let what = format!("an estimate for {}", numbered.problem.subject());
    report::account(&what, &outcome, options.stats).iter().for_each(|line| console.note(line));
    if let Some(estimate) = estimate {
        console.note(format_args!(
            "  from {} random walks; ± is twice the standard error; the time is for the whole board on {}",
            estimate.walks,
            report::counted(solver.threads as u64, "thread")
        ));
        if let Some(better) = estimate.better {
            console.note(format_args!(
                "  `count` would use {better}, which is faster here but has no tree to estimate"
            ));
        }
    }
    Ok(Ending::of(&outcome))
}

fn describe(figure: SampleMean, show: fn(f64) -> String) -> String {
    match figure.mean {
        0.0 => "none met, so there may be few or none".into(),
        mean if !figure.margin().is_finite() => format!("over {}", show(mean.min(1e150))),
        mean => format!("{} ± {:.0}%", show(mean), (100.0 * figure.margin() / mean).ceil()),
    }
}
