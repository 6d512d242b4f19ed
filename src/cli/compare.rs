//! `boardcover compare`

use std::{num::NonZeroU32, path::PathBuf, time::Duration};

use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use super::{
    Status,
    console::Console,
    options::{self, LimitOptions, one_of},
    output::Format,
    problem::{ProblemOptions, SymmetryOptions},
    subject::Subject,
};
use crate::{
    cnf::Amo,
    compare::{Candidate, Comparison, Repeats},
    engine::{Engine, SatCommand},
    error::{Error, Result},
    format::file::NewFile,
    instance::Instance,
    report::{
        self,
        comparison::{self, SizedComparison, TimingRecord},
        json::ResultRecord,
        plot,
    },
    solve::{Question, Solver},
};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

/// Time engines side by side
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover compare queens 8
  boardcover compare queens 6..11 --engines backtrack,dlx,bitset --format csv
  boardcover compare queens 9 --engines sat --amo pairwise --amo sequential
  boardcover compare bishops --board board.txt --ask max")]
pub(super) struct Compare {
    /// Also draw time against size
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
}

/// Who takes part, and under which rules.
#[derive(Args)]
struct Options {
    /// The question
    #[arg(long, value_name = "QUESTION", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(Question::ALL, Question::name))]
    ask: Question,
    /// The engines to compare [default: all that fit]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(Engine::ALL, Engine::name))]
    engines: Vec<Engine>,
    /// Measured runs of each [default: up to 5, in about a second]
    #[arg(long, value_name = "R")]
    runs: Option<NonZeroU32>,
    /// Unmeasured runs before those [default: 1, unless it takes a second]
    #[arg(long, value_name = "W")]
    warmup: Option<u32>,
    /// An at-most-one encoding for the sat engine; repeat it to compare several
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(Amo::ALL, Amo::name))]
    amo: Vec<Amo>,
    /// A program for the sat engine, or varisat for the built-in one; repeat it to compare several
    #[arg(long, value_name = "COMMAND")]
    sat_solver: Vec<SatCommand>,
    /// A model counter to run on the formula, such as ganak; repeat it to compare several
    #[arg(long, value_name = "COMMAND")]
    model_counter: Vec<SatCommand>,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Compare {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        console.accept_formats(&[Format::Csv, Format::Markdown, Format::Latex])?;
        let (options, problem) = (self.options, self.problem.with_symmetry(self.symmetry));
        let problem = problem.for_question(options.ask)?;
        options.model_counter.iter().try_for_each(|_| options::require_counting(options.ask))?;
        let subjects = problem.subjects(console)?;
        let plot_file = self.plot.as_deref().map(NewFile::create).transpose()?;
        let mut candidates = options.candidates(console);
        let repeats = Repeats { warmup: options.warmup, runs: options.runs.map(NonZeroU32::get) };

        let (mut comparisons, mut status, mut title) =
            (Vec::new(), Status::Answered, String::new());
        for subject in subjects {
            let subject = subject?;
            options
                .engines
                .iter()
                .try_for_each(|&engine| options.ask.require(engine, subject.instance()))?;
            let comparison =
                Comparison::run(&mut candidates, subject.instance(), options.ask, repeats)?;
            options.report_comparison(&subject, &comparison, console)?;
            if let Some(conflict) = &comparison.conflict {
                console.error(format_args!("the answers differ: {conflict}"));
                status = Status::CheckFailed;
            }
            title = options.title(&subject);
            let is_over = comparison.entries.is_empty() || !console.is_wanted();
            let size = subject
                .index
                .map(|side| side.to_string())
                .or(subject.instance().board().map(|it| it.size()));
            comparisons.push((size.unwrap_or_default(), comparison));
            if is_over {
                break;
            }
        }
        if comparisons.iter().all(|(_, comparison)| comparison.entries.is_empty()) {
            return Err(Error::Limit("the problem is past a limit of every engine".into()));
        }
        if let Some(file) = plot_file {
            file.save(plot::plot(&title, &comparisons) + "\n")?;
        }
        options.print_table(&comparisons, console)?;
        Ok(status)
    }
}

#[derive(Serialize)]
struct EntryRecord<'a> {
    #[serde(flatten)]
    result: ResultRecord,
    label: &'a str,
    #[serde(flatten)]
    times: TimingRecord,
}

impl Options {
    fn candidates(&self, console: &mut Console) -> Vec<Candidate> {
        let base = self
            .limits
            .solver(console)
            .time_limit(self.limits.time_limit.unwrap_or(DEFAULT_TIME_LIMIT));
        let base = if self.limits.threads.is_none() { base.threads(1) } else { base };
        let all =
            Engine::ALL.iter().filter(|&&engine| engine != Engine::Auto && self.engines.is_empty());
        let mut variants = Vec::new();
        for &engine in self.engines.iter().chain(all).unique() {
            let mut own = vec![(vec![engine.to_string()], base.clone().engine(engine))];
            if engine == Engine::Sat {
                own = vary(vary(own, &self.sat_solver, Solver::sat_solver), &self.amo, Solver::amo);
            }
            variants.extend(own);
        }
        for counter in &self.model_counter {
            let solver = base.clone().engine(Engine::Sat).model_counter(counter.clone());
            variants.extend(vary(
                vec![(vec![counter.to_string()], solver)],
                &self.amo,
                Solver::amo,
            ));
        }
        let candidate = |(words, solver): Variant| Candidate {
            label: words.join(" "),
            solver,
            is_dropped: false,
        };
        variants.into_iter().map(candidate).collect()
    }

    fn title(&self, subject: &Subject) -> String {
        let what = match subject.instance() {
            Instance::Board(problem) => problem.piece().plural(),
            Instance::Graph(_) => "pieces on a graph",
            Instance::Tiling(tiling) => tiling.tiles.name(),
            Instance::Sudoku(_) => "a Sudoku",
            Instance::Cover(_) => "an exact cover",
        };
        let verb = match self.ask {
            Question::Count | Question::BySize => "count",
            Question::Solve => "solve",
            Question::Max => "find the most",
            Question::Min => "find the fewest",
        };
        let threads = self.limits.threads.map_or(1, |threads| threads.get());
        format!("Median time to {verb} {what}, on {}", report::counted(threads as u64, "thread"))
    }

    fn report_comparison(
        &self,
        subject: &Subject,
        comparison: &Comparison,
        console: &mut Console,
    ) -> Result<()> {
        console.note(format_args!("timed {}", self.ask.subject(subject.instance())));
        comparison
            .refusals
            .iter()
            .for_each(|(label, reason)| console.note(format_args!("  left out {label}: {reason}")));
        for entry in comparison.entries.iter().take(if console.is_json() { usize::MAX } else { 0 })
        {
            let result = console.record(subject, self.ask, &entry.outcome);
            console.print_json(&EntryRecord {
                result,
                label: &entry.label,
                times: TimingRecord::of(comparison, entry),
            })?;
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

/// The words of a label, and the solver that they describe.
type Variant = (Vec<String>, Solver);

/// Each variant with each of the `values`, if any were given.
fn vary<T: Clone + ToString>(
    variants: Vec<Variant>,
    values: &[T],
    set: fn(Solver, T) -> Solver,
) -> Vec<Variant> {
    if values.is_empty() {
        return variants;
    }
    let with = |((words, solver), value): (Variant, &T)| {
        ([words, vec![value.to_string()]].concat(), set(solver, value.clone()))
    };
    variants.into_iter().cartesian_product(values).map(with).collect()
}
