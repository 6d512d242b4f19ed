//! `boardcover estimate`

use clap::Args;
use serde::Serialize;

use super::{
    Status, console::Console, options::SearchOptions, problem::ProblemOptions, subject::Subject,
    unused::Uses,
};
use crate::{
    base::error::Result,
    model::Question,
    report,
    solve::Answer,
    task::estimate::{self, Figure},
};

/// Estimate the nodes, the solutions and the time of a search, in about a second
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover estimate queens 20 --engine dlx
  boardcover estimate --cover pentominoes.dlx --seed 7")]
pub(super) struct Estimate {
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
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[])?;
        self.search.check_breaking(false)?;
        self.search.note_unused(Uses { search: true, seed: true, ..Uses::NOTHING }, console);
        self.problem.for_each(console, |subject, console| self.estimate(subject, console))
    }

    fn estimate(&self, subject: &Subject, console: &mut Console) -> Result<Status> {
        let (instance, solver) = (subject.instance(), self.search.solver(console));
        let outcome = estimate::estimate(&solver, instance, console.options.seed())?;
        let what = format!("an estimate for {}", Question::Count.subject(instance.family()));
        let Answer::Exact(estimate) = &outcome.answer else {
            match console.is_json() {
                true => console.print_json(&EstimateRecord { complete: false, figures: None })?,
                false => console.print("unknown")?,
            }
            return console.conclude(&what, &outcome);
        };
        let (nodes, solutions, seconds) = (estimate.nodes, estimate.solutions, estimate.seconds);
        if console.is_json() {
            let figures = Figures {
                engine: outcome.engine.name(),
                threads: solver.threads,
                rows: instance.board().map(|it| it.rows()),
                columns: instance.board().map(|it| it.columns()),
                walks: estimate.walks,
                nodes: nodes.mean,
                nodes_margin: nodes.margin(),
                solutions: solutions.mean,
                solutions_margin: solutions.margin(),
                seconds: seconds.mean,
                seconds_margin: seconds.margin(),
            };
            console.print_json(&EstimateRecord { complete: true, figures: Some(figures) })?;
        } else {
            for (name, text) in [
                ("nodes", describe(nodes, report::three_figures)),
                ("solutions", describe(solutions, report::three_figures)),
                ("time", describe(seconds, report::seconds)),
            ] {
                console.print(format_args!("{}{name:<10}{text}", subject.prefix()))?;
            }
        }
        let status = console.conclude(&what, &outcome);
        console.note(format_args!(
            "  from {} random walks; ± is twice the standard error; the time is for the whole \
             board on {}",
            estimate.walks,
            report::counted(solver.threads as u64, "thread")
        ));
        if let Some(better) = estimate.better {
            console.note(format_args!(
                "  `count` would use {better}, which is faster here but has no tree to estimate"
            ));
        }
        status
    }
}

fn describe(figure: Figure, show: fn(f64) -> String) -> String {
    match figure.mean {
        0.0 => "none met, so there may be few or none".into(),
        mean if !figure.margin().is_finite() => format!("over {}", show(mean.min(1e150))),
        mean => format!("{} ± {:.0}%", show(mean), (100.0 * figure.margin() / mean).ceil()),
    }
}
