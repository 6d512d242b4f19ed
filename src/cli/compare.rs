//! `boardcover compare`

use std::{
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use clap::Args;
use serde::Serialize;

use super::{
    Status,
    candidates::CandidateOptions,
    console::Console,
    options::{LimitOptions, one_of},
    output::Format,
    problem::{ProblemOptions, SymmetryOptions},
    subject::Subject,
};
use crate::{
    base::{
        error::{Error, Result},
        file::NewFile,
    },
    model::Question,
    problem::instance::Instance,
    report::{
        self,
        comparison::{self, SizedComparison, TimingRecord},
        json::ResultRecord,
        plot::{self, Quantity},
    },
    solve::Solver,
    task::{
        compare::{Comparison, Contest, Repeats, Run},
        program,
    },
};

/// Time engines, encodings and your own programs side by side
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover compare queens 8
  boardcover compare queens 6..11 --engines backtrack,dlx,bitset --format csv
  boardcover compare queens 9 --engines sat --amo pairwise --amo sequential
  boardcover compare queens 6..9 --ask min --engines sat --break-symmetry=no,yes --plot min.svg
  boardcover compare queens 6..12 --engines backtrack --program ./queens
  boardcover compare bishops --board board.txt --ask max")]
pub(super) struct Compare {
    /// The question
    #[arg(long, value_name = "QUESTION", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(Question::ALL, Question::name))]
    ask: Question,
    /// Measured runs of each [default: up to 5, in about a second]
    #[arg(long, value_name = "R")]
    runs: Option<NonZeroU32>,
    /// Unmeasured runs before those [default: 1, unless it takes a second]
    #[arg(long, value_name = "W")]
    warmup: Option<u32>,
    /// Also draw the results against the size
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// What the plot shows
    #[arg(long, value_name = "WHAT", default_value_t, requires = "plot")]
    #[arg(ignore_case = true, value_parser = one_of(Quantity::ALL, Quantity::name))]
    plot_y: Quantity,
    #[command(flatten)]
    candidates: CandidateOptions,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
}

#[derive(Serialize)]
struct EntryRecord<'a> {
    #[serde(flatten)]
    result: ResultRecord,
    label: &'a str,
    status: &'static str,
    #[serde(flatten)]
    times: TimingRecord,
}

impl Compare {
    pub fn run(mut self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[Format::Csv, Format::Markdown, Format::Latex])?;
        let problem = std::mem::take(&mut self.problem).with_symmetry(self.symmetry);
        let (problem, question) = (problem.for_question(self.ask)?, self.ask);
        self.candidates.check(question, self.symmetry.unique)?;
        self.candidates.note_unused(console);
        let subjects = problem.subjects(console)?;
        let plot_file = self.plot.as_deref().map(|path| create_plot(path, console)).transpose()?;
        let base = self.limits.solver_for_many_runs(console);
        let mut candidates = self.candidates.candidates(&base);
        let repeats = Repeats { warmup: self.warmup, runs: self.runs.map(NonZeroU32::get) };

        let (mut comparisons, mut status, mut title) =
            (Vec::new(), Status::Answered, String::new());
        for subject in subjects {
            let subject = subject?;
            let instance = subject.instance();
            self.candidates
                .engines
                .iter()
                .try_for_each(|&it| question.require(it, instance.family()))?;
            let input = match self.candidates.program[..] {
                [] => Vec::new(),
                _ => program::input_for(instance, problem.size.is_some())?,
            };
            let contest = Contest { instance, question, input: &input, repeats };
            let comparison = Comparison::run(&mut candidates, contest)?;
            self.report(&subject, &comparison, console)?;
            for fault in &comparison.faults {
                console.error(fault);
                status = Status::CheckFailed;
            }
            title = self.title(instance, &base);
            let is_over = comparison.entries.is_empty() || !console.is_wanted();
            let size =
                subject.index.map(|it| it.to_string()).or(instance.board().map(|it| it.size()));
            comparisons.push((size.unwrap_or_default(), comparison));
            if is_over {
                break;
            }
        }
        if comparisons.iter().all(|(_, comparison)| comparison.entries.is_empty()) {
            return Err(Error::Limit("the problem is past a limit of every engine".into()));
        }
        if let Some(file) = plot_file {
            file.save(plot::plot(&title, &comparisons, self.plot_y, base.time_limit) + "\n")?;
        }
        self.print_table(&comparisons, console)?;
        Ok(status)
    }

    fn title(&self, instance: Instance, solver: &Solver) -> String {
        let what = match instance {
            Instance::Board(problem) if problem.rule() == Default::default() => {
                problem.piece().plural().into()
            }
            Instance::Board(problem) => format!("{} {}", problem.rule(), problem.piece().plural()),
            Instance::Graph(_) => "pieces on a graph".into(),
            Instance::Tiling(tiling) => tiling.tiles.name().into(),
            Instance::Sudoku(_) => "a Sudoku".into(),
            Instance::Cover(_) => "an exact cover".into(),
        };
        let verb = match self.ask {
            Question::Count | Question::BySize => "Counting",
            Question::Solve => "Solving",
            Question::Max => "Finding the most",
            Question::Min => "Finding the fewest",
        };
        format!("{verb} {what}, on {}", report::counted(solver.threads as u64, "thread"))
    }

    fn report(
        &self,
        subject: &Subject,
        comparison: &Comparison,
        console: &mut Console,
    ) -> Result<()> {
        console.note(format_args!("timed {}", self.ask.subject(subject.instance().family())));
        for (label, reason) in &comparison.refusals {
            console.note(format_args!("  left out {label}: {reason}"));
        }
        for entry in comparison.entries.iter().take(if console.is_json() { usize::MAX } else { 0 })
        {
            let result = match &entry.last {
                Run::Engine(outcome) => console.record(subject, self.ask, outcome),
                Run::Program(reply, stats) => ResultRecord {
                    seconds: reply.answer().map(|_| stats.time.as_secs_f64()),
                    ..ResultRecord::new(
                        self.ask,
                        Some(subject.instance()),
                        reply.answer().map(String::from),
                    )
                },
            };
            let (status, times) = (entry.last.status(), TimingRecord::of(comparison, entry));
            console.print_json(&EntryRecord { result, label: &entry.label, status, times })?;
        }
        console.flush()
    }

    fn print_table(&self, comparisons: &[SizedComparison], console: &mut Console) -> Result<()> {
        let readable = comparison::readable(comparisons, self.ask);
        match console.options.format {
            Format::Json => Ok(()),
            Format::Csv => console.print(comparison::numeric(comparisons, self.ask).csv()),
            Format::Markdown => console.print(readable.markdown()),
            Format::Latex => console.print(readable.latex()),
            _ => console.print(readable.terminal()),
        }
    }
}

fn create_plot(path: &Path, console: &Console) -> Result<NewFile> {
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
        console.warn(format_args!(
            "{} will hold SVG, whatever its name; end it in .svg, and convert it with rsvg-convert or Inkscape",
            path.display()
        ));
    }
    NewFile::create(path)
}
