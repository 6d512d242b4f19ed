//! `boardcover stress`

use std::{
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use clap::{ArgGroup, Args};
use serde::Serialize;

use crate::{
    api::Ending,
    base::{
        budget::{Flow, Halt},
        count::show_answer,
        error::{Error, Result},
        file::{NewFile, NewFolder},
        limits,
        process::SatCommand,
    },
    cli::{
        console::Console,
        options::LimitOptions,
        problem::{ProblemOptions, one_of},
    },
    format::spec::{SideList, Sizes},
    model::Question,
    problem::board::Board,
    report,
    task::{
        program,
        stress::{self, Failure, Shape},
    },
};

/// Try your own program on boards with holes, or write tests for a judge
#[derive(Args)]
#[command(group = ArgGroup::new("task").args(["program", "output"]).required(true).multiple(true))]
#[command(after_help = "\
Examples:
  boardcover stress bishops 10 --ask max --program ./bishops
  boardcover stress kings 4x8 --pieces any --program ./kings --trials 1000
  boardcover stress bishops 10 --ask max --trials 20 -o tests
The program reads the size line, and rows of 1 (open) and 0 (hole). Its answer is the last whole
number that it prints.")]
pub(in crate::cli) struct Stress {
    /// The program to try. It is run without a shell
    #[arg(long, value_name = "COMMAND")]
    program: Option<SatCommand>,
    /// The question
    #[arg(long, value_name = "QUESTION", default_value_t)]
    #[arg(ignore_case = true, value_parser = one_of(&[Question::Count, Question::Max, Question::Min], Question::name))]
    ask: Question,
    /// How many boards
    #[arg(long, value_name = "N", default_value = "300")]
    trials: NonZeroU32,
    /// Write the boards and their answers into this new folder, as 1.in, 1.out and so on
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Default, Serialize)]
#[serde(tag = "type", rename = "stress")]
struct StressRecord {
    /// `passed`, `written`, `wrong`, or what kept the program from answering.
    verdict: &'static str,
    trials: u32,
    /// The board that it failed on, as it read it, with the right answer and its own.
    input: Option<String>,
    expected: Option<String>,
    answer: Option<String>,
}

impl Stress {
    pub fn run(self, console: &mut Console) -> Result<Ending> {
        console.accept_formats(&[])?;
        limits::TRIALS.check("the test", self.trials.get().into())?;
        let mut spec = self.problem.spec().for_question(self.ask)?;
        let usage = || {
            Error::Invalid(
                "stress draws its own boards; give a piece and the largest size, as in bishops 8"
                    .into(),
            )
        };
        let is_plain =
            spec.regions.is_none() && spec.shape.is_none() && spec.first_number().is_none();
        let shape = match spec.size.as_ref().filter(|_| is_plain) {
            Some(&Sizes::Side(side @ 1..)) => Shape { rows: side, columns: side, is_square: true },
            Some(&Sizes::Sides(rows @ 1.., columns @ 1..)) => {
                Shape { rows, columns, is_square: false }
            }
            _ => return Err(usage()),
        };
        limits::STRESSED_AREA
            .check("the board", u64::from(shape.rows) * u64::from(shape.columns))?;

        // The largest board is the model for the others. As one of a range, it leaves each its own default number of pieces.
        let columns = (!shape.is_square).then_some(shape.columns);
        let values = SideList::of(shape.rows);
        spec.size = Some(Sizes::Range { rows: None, columns, values });
        let (mut problems, notes) = spec.build_all()?;
        console.show_notes(notes);
        let largest = problems.next().expect("the range has a size")?.problem;
        let model = largest.as_instance().as_board_problem().ok_or_else(usage)?;

        let folder = self.output.as_deref().map(NewFolder::create).transpose()?;
        let solver = self.limits.options(console).solver_for_timing();
        console.start_watching();
        let stress = stress::Stress { model, question: self.ask, shape, solver };
        let trials = Trials {
            count: self.trials.get(),
            program: self.program,
            tests: folder.zip(self.output),
        };
        match trials.perform(&stress, console) {
            Ok(ending) => Ok(ending),
            Err(Halt::Failed(error)) => Err(*error),
            Err(Halt::Stopped(reason)) => {
                console.error(format_args!(
                    "the search for a right answer {reason}, so there is no verdict"
                ));
                Ok(Ending::Incomplete)
            }
            Err(Halt::Enough) => unreachable!("nothing is listed"),
        }
    }
}

/// What is to be done with the boards.
struct Trials {
    count: u32,
    program: Option<SatCommand>,
    /// The folder for the tests, and its path as the user gave it.
    tests: Option<(NewFolder, PathBuf)>,
}

impl Trials {
    fn perform(self, stress: &stress::Stress, console: &mut Console) -> Flow<Ending> {
        let trials = self.count;
        let seed = console.options.seed();
        let boards = || stress::boards(stress.shape, trials, seed);
        if let Some((folder, path)) = self.tests {
            write_tests(stress, boards(), folder, &path, console)?;
        }
        if let Some(command) = &self.program {
            for (trial, board) in (1..).zip(boards()) {
                if let Some(failure) = stress.try_on(command, board)? {
                    console.note(format_args!(
                        "board {trial} of {trials} fails; looking for a smaller one"
                    ));
                    return report_failure(
                        stress,
                        command,
                        stress.shrink(command, failure)?,
                        trial,
                        console,
                    );
                }
            }
            console.note(format_args!(
                "`{command}` is right on {}",
                report::counted(trials.into(), "board")
            ));
        }
        let verdict = if self.program.is_some() { "passed" } else { "written" };
        if console.is_json() {
            console.print_json(&StressRecord { verdict, trials, ..StressRecord::default() })?;
        } else if self.program.is_some() {
            console.print(verdict)?;
        }
        Ok(Ending::Answered)
    }
}

fn write_tests(
    stress: &stress::Stress,
    boards: impl Iterator<Item = Board>,
    folder: NewFolder,
    path: &Path,
    console: &Console,
) -> Flow {
    for (number, board) in (1..).zip(boards) {
        let answer = stress.answer(&board)?;
        if !stress.confirm(&board, &answer)? {
            console.note(format_args!("no second engine has confirmed {number}.out in time"));
        }
        for (end, text) in [("in", stress.input(&board)), ("out", program::printed(&answer) + "\n")]
        {
            NewFile::create(&folder.path().join(format!("{number}.{end}")))?.save(text)?;
        }
    }
    folder.keep("1.in")?;
    console.note(format_args!("wrote the tests into {}", path.display()));
    Ok(())
}

fn report_failure(
    stress: &stress::Stress,
    command: &SatCommand,
    Failure { board, answer, response }: Failure,
    trials: u32,
    console: &mut Console,
) -> Flow<Ending> {
    let input = stress.input(&board);
    let expected = program::printed(&answer);
    let how = if stress.confirm(&board, &answer)? { "which is verified" } else { "by one engine" };
    if console.is_json() {
        console.print_json(&StressRecord {
            verdict: response.answer().map_or(response.status(), |_| "wrong"),
            trials,
            input: Some(input),
            expected: Some(show_answer(&answer)),
            answer: response.answer().map(String::from),
        })?;
    } else {
        console.print(input.trim_end())?;
    }
    console.flush()?;
    console.error(format_args!(
        "on this board `{command}` {response}; the answer is {expected}, {how}"
    ));
    Ok(Ending::CheckFailed)
}
