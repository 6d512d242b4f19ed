//! The steps that most commands take: build the problems, run a request on each, and print its reply.

use std::{io::Write, ops::ControlFlow};

use super::console::Console;
use crate::{
    api::{AnyProblem, Body, Ending, Format, Listener, Note, Pace, Reply, Solution, Spec},
    base::{count::show_answer, error::Result},
    format::{spec::NumberedProblem, stored},
    problem::{board::Board, instance::Instance},
    report::{self, solutions::Printer},
    solve::Answer,
    task::verify::Verdict,
};

const MOST_SQUARES_SHOWN: u64 = 2500;

impl Console {
    /// Builds the one problem of a spec.
    pub fn build(&self, spec: &Spec) -> Result<AnyProblem> {
        let (problem, notes) = spec.build()?;
        self.show_notes(notes);
        Ok(problem)
    }

    /// Runs a command on each problem of a spec, until one is not answered.
    pub fn for_each_problem(
        &mut self,
        spec: &Spec,
        run: impl FnMut(&NumberedProblem, &mut Self) -> Result<Ending>,
    ) -> Result<Ending> {
        let (problems, notes) = spec.build_all()?;
        self.show_notes(notes);
        self.for_each_of(problems, run)
    }

    /// The same for problems that are built already, or are about to be.
    pub fn for_each_of(
        &mut self,
        problems: impl Iterator<Item = Result<NumberedProblem>>,
        mut run: impl FnMut(&NumberedProblem, &mut Self) -> Result<Ending>,
    ) -> Result<Ending> {
        for numbered in problems {
            match run(&numbered?, self)? {
                Ending::Answered if self.is_wanted() => {}
                ending => return Ok(ending),
            }
        }
        Ok(Ending::Answered)
    }

    /// Prints the answer of a reply, and concludes. In a range, each line starts with the board's label.
    pub fn answer(&mut self, reply: &Reply) -> Result<Ending> {
        if self.is_json() {
            self.print_records(reply)?;
        } else {
            self.print_text(reply)?;
        }
        self.conclude(reply)
    }

    pub fn print_records(&mut self, reply: &Reply) -> Result<()> {
        reply.records().into_iter().try_for_each(|record| self.print(record))
    }

    fn print_text(&mut self, reply: &Reply) -> Result<()> {
        let prefix = reply.label.map_or(String::new(), |label| format!("{label} "));
        if let Some(frequencies) = reply.frequencies() {
            self.note(frequencies.summary());
            if self.options.format == Format::Svg {
                return self.print(frequencies.picture()?);
            }
            if std::mem::replace(&mut self.has_printed_table, true) && reply.label.is_none() {
                self.print("")?;
            }
            return frequencies
                .lines()
                .into_iter()
                .try_for_each(|line| self.print(format_args!("{prefix}{line}")));
        }
        if let Some(counts) = reply.by_size() {
            return self.print(report::by_size(counts, &prefix));
        }
        match &reply.body {
            Body::Answer(outcome) => {
                let answer = report::answer(&outcome.answer, reply.question);
                // A range is a b-file, which has exact lines only.
                if let (Some(label), Answer::Stopped(_)) = (reply.label, &outcome.answer) {
                    self.note(format_args!("size {label}: {answer}"));
                    return Ok(());
                }
                self.print(prefix + &answer)
            }
            Body::Classes(_, classes) => classes
                .iter()
                .try_for_each(|(class, count)| self.print(format_args!("{prefix}{class} {count}"))),
            Body::Verified(verified) => match &verified.verification.verdict {
                Verdict::Agreed(answer) => self.print(prefix + &show_answer(answer)),
                Verdict::Unconfirmed if reply.label.is_none() => self.print("unknown"),
                Verdict::Unconfirmed | Verdict::Disagreed(_) => Ok(()),
            },
            Body::Judged(judgement) => {
                self.print(judgement.verdict.as_ref().map_or("unknown", report::validity))
            }
            // A table waits for the last problem, and the others have been written as they were made.
            Body::Compared(_) | Body::Exported(..) | Body::Encoded(_) | Body::Explained(_) => {
                Ok(())
            }
        }
    }

    /// Says what was done, and what has gone wrong.
    pub fn conclude(&mut self, reply: &Reply) -> Result<Ending> {
        self.flush()?;
        if !self.options.quiet {
            reply.account().into_iter().for_each(|line| self.note(line));
        }
        reply.complaints().into_iter().for_each(|line| self.error(line));
        Ok(reply.ending())
    }

    /// Shows where a board's holes, walls and placed pieces are, if it has any and is not huge.
    pub fn show_grid(&self, instance: Instance) {
        let is_small = |board: &Board| board.area() <= MOST_SQUARES_SHOWN;
        if let Some(board) = instance.board().filter(|board| !board.is_open() && is_small(board)) {
            let marks =
                if board.has_marks() { " + for a target, ? for an exempt square," } else { "" };
            self.note(format_args!(
                "  with * for a hole,{marks} # for a wall and @ for a placed piece:"
            ));
            stored::grid_of(board).lines().for_each(|row| self.note(format_args!("    {row}")));
        }
        if let Some(problem) =
            instance.as_board_problem().filter(|problem| is_small(problem.board()))
            && let Some(regions) = &problem.variants.regions
        {
            self.note("  with these regions:");
            regions.lines().for_each(|row| self.note(format_args!("    {row}")));
        }
    }
}

/// Notes go to stderr and output to stdout. Solutions are not shown.
impl Listener for Console {
    fn hear_note(&mut self, note: Note) {
        self.show_notes([note]);
    }

    fn hear_solution(&mut self, _: Solution) -> Result<ControlFlow<()>> {
        Ok(ControlFlow::Continue(()))
    }

    fn output(&mut self) -> &mut dyn Write {
        self.out()
    }

    fn search_starts(&mut self) {
        self.start_watching();
    }
}

/// A console whose output goes to a file.
pub(super) struct ToFile<'a> {
    pub console: &'a mut Console,
    pub file: &'a mut dyn Write,
}

impl Listener for ToFile<'_> {
    fn hear_note(&mut self, note: Note) {
        self.console.show_notes([note]);
    }

    fn hear_solution(&mut self, solution: Solution) -> Result<ControlFlow<()>> {
        self.console.hear_solution(solution)
    }

    fn output(&mut self) -> &mut dyn Write {
        self.file
    }

    fn search_starts(&mut self) {
        self.console.start_watching();
    }
}

/// A console that prints each solution of a problem.
pub(super) struct WithSolutions<'a> {
    console: &'a mut Console,
    printer: &'a mut Printer,
    instance: Instance<'a>,
    pace: Pace,
}

impl<'a> WithSolutions<'a> {
    pub fn new(console: &'a mut Console, printer: &'a mut Printer, instance: Instance<'a>) -> Self {
        Self { console, printer, instance, pace: Pace::start() }
    }
}

impl Listener for WithSolutions<'_> {
    fn hear_note(&mut self, note: Note) {
        self.console.show_notes([note]);
    }

    fn hear_solution(&mut self, solution: Solution) -> Result<ControlFlow<()>> {
        let is_awaited = self.pace.is_awaited();
        self.printer.print(self.instance, &solution, self.console.out())?;
        if is_awaited {
            self.console.flush()?;
        }
        self.pace.resume();
        Ok(if self.console.is_closed() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    fn output(&mut self) -> &mut dyn Write {
        self.console.out()
    }

    fn search_starts(&mut self) {
        self.console.start_watching();
    }
}
