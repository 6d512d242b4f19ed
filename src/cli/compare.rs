//! `boardcover compare`

use std::{num::NonZeroU32, path::PathBuf, time::Duration};

use clap::Args;
use itertools::Itertools;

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
    compare::{Contender, Heat, Repeats},
    engine::{Engine, SatCommand},
    error::{Error, Result},
    format::file::NewFile,
    report::{
        self,
        comparison::{self, SizedHeat},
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
    field: Field,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    symmetry: SymmetryOptions,
}

/// Who takes part, and under which rules.
#[derive(Args)]
struct Field {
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
        let (field, problem) = (self.field, self.problem.with_symmetry(self.symmetry));
        let problem = problem.for_question(field.ask)?;
        field.model_counter.iter().try_for_each(|_| options::require_counting(field.ask))?;
        let subjects = problem.subjects(console)?;
        let plot_file = self.plot.as_deref().map(NewFile::create).transpose()?;
        let mut contenders = field.contenders(console);
        let repeats = Repeats { warmup: field.warmup, runs: field.runs.map(NonZeroU32::get) };

        let (mut heats, mut status, mut title) = (Vec::new(), Status::Answered, String::new());
        for subject in subjects {
            let subject = subject?;
            field
                .engines
                .iter()
                .try_for_each(|&engine| field.ask.require(engine, subject.instance()))?;
            let heat = Heat::run(&mut contenders, subject.instance(), field.ask, repeats)?;
            field.report_heat(&subject, &heat, console)?;
            if let Some(conflict) = &heat.conflict {
                console.error(format_args!("the answers differ: {conflict}"));
                status = Status::CheckFailed;
            }
            title = field.title(&subject);
            let is_over = heat.entries.is_empty() || !console.is_wanted();
            let size = subject
                .index
                .map(|side| side.to_string())
                .or(subject.instance().board().map(|it| it.size()));
            heats.push((size.unwrap_or_default(), heat));
            if is_over {
                break;
            }
        }
        if heats.iter().all(|(_, heat)| heat.entries.is_empty()) {
            return Err(Error::Limit("the problem is past a limit of every engine".into()));
        }
        if let Some(file) = plot_file {
            file.save(plot::plot(&title, &heats) + "\n")?;
        }
        field.print_table(&heats, console)?;
        Ok(status)
    }
}

impl Field {
    fn contenders(&self, console: &mut Console) -> Vec<Contender> {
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
        let contender =
            |(words, solver): Variant| Contender { label: words.join(" "), solver, is_out: false };
        variants.into_iter().map(contender).collect()
    }

    fn title(&self, subject: &Subject) -> String {
        let what = subject
            .instance()
            .problem()
            .map_or("an exact cover", |problem| problem.piece().plural());
        let verb = match self.ask {
            Question::Count | Question::BySize => "count",
            Question::Solve => "solve",
            Question::Max => "find the most",
            Question::Min => "find the fewest",
        };
        let threads = self.limits.threads.map_or(1, |threads| threads.get());
        format!("Median time to {verb} {what}, on {}", report::counted(threads as u64, "thread"))
    }

    fn report_heat(&self, subject: &Subject, heat: &Heat, console: &mut Console) -> Result<()> {
        console.note(format_args!("timed {}", self.ask.subject(subject.instance())));
        heat.refusals
            .iter()
            .for_each(|(label, reason)| console.note(format_args!("  left out {label}: {reason}")));
        for entry in heat.entries.iter().take(if console.is_json() { usize::MAX } else { 0 }) {
            let mut record = console.record(subject, self.ask, &entry.outcome);
            record["label"] = entry.label.clone().into();
            comparison::timing_fields(heat, entry)
                .into_iter()
                .for_each(|(name, value)| record[name] = value);
            console.print(record)?;
        }
        console.flush()
    }

    fn print_table(&self, heats: &[SizedHeat], console: &mut Console) -> Result<()> {
        let readable = comparison::readable(heats, self.ask);
        match console.options.format {
            Format::Json => Ok(()),
            Format::Csv => console.print(comparison::numeric(heats, self.ask).csv()),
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
