//! `boardcover estimate`

use clap::Args;
use serde_json::json;

use super::{
    Status, console::Console, options::SearchOptions, problem::ProblemOptions, subject::Subject,
};
use crate::{
    error::Result,
    estimate::{self, Figure},
    report,
    solve::{Answer, Question},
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

impl Estimate {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[])?;
        self.problem.for_each(console, |subject, console| self.estimate(subject, console))
    }

    fn estimate(&self, subject: &Subject, console: &mut Console) -> Result<Status> {
        let (instance, solver) = (subject.instance(), self.search.solver(console));
        let outcome = estimate::estimate(&solver, instance, console.options.seed)?;
        let what = format!("an estimate for {}", Question::Count.subject(instance));
        let Answer::Exact(estimate) = &outcome.answer else {
            console.print(if console.is_json() {
                r#"{"type":"estimate","complete":false}"#
            } else {
                "unknown"
            })?;
            return console.conclude(&what, &outcome);
        };
        let figures = [
            ("nodes", estimate.nodes),
            ("solutions", estimate.solutions),
            ("seconds", estimate.seconds),
        ];
        if console.is_json() {
            let mut record = json!({
                "type": "estimate",
                "complete": true,
                "engine": outcome.engine.name(),
                "threads": solver.threads,
                "rows": instance.board().map(|it| it.rows()),
                "columns": instance.board().map(|it| it.columns()),
                "walks": estimate.walks,
            });
            for (name, figure) in figures {
                (record[name], record[format!("{name}_margin")]) =
                    (figure.mean.into(), figure.margin().into());
            }
            console.print(record)?;
        } else {
            let index = subject.prefix();
            let shown = [
                ("nodes", report::three_figures as fn(f64) -> String),
                ("solutions", report::three_figures),
                ("time", report::seconds),
            ];
            for ((name, show), (_, figure)) in shown.into_iter().zip(figures) {
                console.print(format_args!("{index}{name:<10}{}", describe(figure, show)))?;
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
