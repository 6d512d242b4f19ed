//! `boardcover compare`

use std::{
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};

use crate::{
    api::{self, Body, Ending, Format, Label, Lineup, Request, Runner},
    base::{
        error::{Error, Result},
        file::NewFile,
        process::SatCommand,
    },
    cli::{
        console::Console,
        options::LimitOptions,
        problem::{ProblemOptions, SymmetryOptions, one_of},
    },
    encode::{
        CardinalityOrder,
        cnf::{Amo, Cardinality},
    },
    engine::{Branching, Engine},
    model::Question,
    problem::{instance::Instance, rules::Rule},
    report::{
        self,
        comparison::{self, SizedComparison},
        plot::{self, Quantity},
    },
};

/// Time engines, encodings and your own programs side by side
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover compare queens 8
  boardcover compare queens 6..11 --engines backtrack,dlx,bitset --format csv
  boardcover compare queens 10 --engines dlx --branching fewest,first
  boardcover compare queens 9 --engines sat --amo pairwise --amo sequential
  boardcover compare queens 6..9 --ask min --engines sat --break-symmetry=no,yes --plot min.svg
  boardcover compare queens 6..12 --engines backtrack --program ./queens
  boardcover compare bishops --board board.txt --ask max")]
pub(in crate::cli) struct Compare {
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

#[derive(Args)]
#[command(next_help_heading = "Candidates (repeat an option to compare several)")]
struct CandidateOptions {
    /// The engines to compare [default: all that fit]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(Engine::ALL, Engine::name))]
    engines: Vec<Engine>,
    /// Which item dlx branches on: that with the fewest options, or the first
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(Branching::ALL, Branching::name))]
    branching: Vec<Branching>,
    /// An at-most-one encoding for formulas
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(Amo::ALL, Amo::name))]
    amo: Vec<Amo>,
    /// How formulas say how many pieces there are
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(Cardinality::ALL, Cardinality::name))]
    cardinality: Vec<Cardinality>,
    /// The order of the pieces in that count
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(CardinalityOrder::ALL, CardinalityOrder::name))]
    cardinality_order: Vec<CardinalityOrder>,
    /// Keep one model of each class under symmetry in formulas; =no,yes compares both ways
    #[arg(long, value_name = "WHETHER", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(["no", "yes"]).map(|word| word == "yes"))]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    break_symmetry: Vec<bool>,
    /// A program for the sat engine, or varisat for the built-in one
    #[arg(long, value_name = "COMMAND")]
    sat_solver: Vec<SatCommand>,
    /// A model counter to run on the formula, such as ganak
    #[arg(long, value_name = "COMMAND")]
    model_counter: Vec<SatCommand>,
    /// Your own program. It reads the size or the board, and its answer is the last whole number that it prints
    #[arg(long, value_name = "COMMAND")]
    program: Vec<SatCommand>,
}

impl Compare {
    pub fn run(self, console: &mut Console) -> Result<Ending> {
        console.accept_formats(&[Format::Csv, Format::Markdown, Format::Latex])?;
        let question = self.ask;
        let spec = self.problem.spec_with(self.symmetry)?.for_question(question)?;
        let given = self.candidates;
        let lineup = Lineup {
            branching: given.branching,
            amo: given.amo,
            cardinality: given.cardinality,
            cardinality_order: given.cardinality_order,
            break_symmetry: given.break_symmetry,
            sat_solvers: given.sat_solver,
            model_counters: given.model_counter,
            programs: given.program,
            programs_read_the_size: spec.has_open_boards(),
        };
        let Self { runs, warmup, .. } = self;
        let engines = given.engines;
        let request =
            api::Compare { question, engines, runs, warmup, lineup, ..Default::default() };
        let request = Request::Compare(Box::new(request));
        let options = self.limits.options(console);
        let limits = options.solver_for_timing();
        let mut runner = Runner::new(options);

        let (problems, notes) = spec.build_all()?;
        console.show_notes(notes);
        let plot_file = self.plot.as_deref().map(|path| create_plot(path, console)).transpose()?;
        let mut comparisons = Vec::new();
        let mut ending = Ending::Answered;
        let mut title = String::new();
        for numbered in problems {
            let numbered = numbered?;
            let reply = runner.run_numbered(&numbered, &request, console)?;
            if console.answer(&reply)? == Ending::CheckFailed {
                ending = Ending::CheckFailed;
            }

            let Body::Compared(comparison) = reply.body else { unreachable!("it was asked for") };
            let is_over = comparison.entries.is_empty() || !console.is_wanted();
            let instance = numbered.problem.as_instance();
            let size = match numbered.label.and_then(Label::index) {
                Some(index) => index.to_string(),
                None => instance.board().map(|board| board.size()).unwrap_or_default(),
            };
            title = plot_title(instance, question, limits.threads);
            comparisons.push((size, comparison));
            if is_over {
                break;
            }
        }

        if comparisons.iter().all(|(_, comparison)| comparison.entries.is_empty()) {
            return Err(Error::Limit("the problem is past a limit of every engine".into()));
        }
        if let Some(file) = plot_file {
            file.save(plot::plot(&title, &comparisons, self.plot_y, limits.time_limit) + "\n")?;
        }
        print_table(&comparisons, question, console).map(|()| ending)
    }
}

fn plot_title(instance: Instance, question: Question, threads: usize) -> String {
    let what = match instance {
        Instance::Board(problem) if problem.rule() == Rule::Nonattacking => {
            problem.piece().plural().into()
        }
        Instance::Board(problem) => format!("{} {}", problem.rule(), problem.piece().plural()),
        Instance::Graph(_) => "pieces on a graph".into(),
        Instance::Tiling(tiling) => tiling.tiles.name().into(),
        Instance::Sudoku(_) => "a Sudoku".into(),
        Instance::Cover(_) => "an exact cover".into(),
    };
    let verb = match question {
        Question::Count | Question::BySize => "Counting",
        Question::Solve => "Solving",
        Question::Max => "Finding the most",
        Question::Min => "Finding the fewest",
    };
    format!("{verb} {what}, on {}", report::counted(threads as u64, "thread"))
}

fn print_table(
    comparisons: &[SizedComparison],
    question: Question,
    console: &mut Console,
) -> Result<()> {
    let readable = comparison::readable(comparisons, question);
    match console.options.format {
        Format::Json => Ok(()),
        Format::Csv => console.print(comparison::numeric(comparisons, question).csv()),
        Format::Markdown => console.print(readable.markdown()),
        Format::Latex => console.print(readable.latex()),
        _ => console.print(readable.terminal()),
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
