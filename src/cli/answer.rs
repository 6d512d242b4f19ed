//! Printing an answer, and saying how it was reached.

use super::{Status, console::Console, subject::Subject};
use crate::{
    base::{count::Count, error::Result},
    format::stored,
    model::Question,
    problem::{board::Board, instance::Instance},
    report::{self, json::ResultRecord},
    solve::{Answer, Outcome},
};

const MOST_SQUARES_SHOWN: u64 = 2500;

impl Console {
    /// Prints the answer to a question, and concludes.
    pub fn answer(
        &mut self,
        subject: &Subject,
        question: Question,
        outcome: &Outcome<Option<Count>>,
    ) -> Result<Status> {
        if self.is_json() {
            self.print_json(&self.record(subject, question, outcome))?;
        } else if let Some(counts) = &outcome.by_size {
            self.print(report::by_size(counts, &subject.prefix()))?;
        } else {
            let answer = report::answer(&outcome.answer, question);
            match (subject.index, &outcome.answer) {
                (None, _) => self.print(answer)?,
                (Some(index), Answer::Exact(_)) => self.print(format_args!("{index} {answer}"))?,
                // A range is a b-file, which has exact lines only.
                (Some(index), Answer::Stopped(_)) => {
                    self.note(format_args!("size {index}: {answer}"))
                }
            }
        }
        self.conclude(&question.subject(subject.instance().family()), outcome)
    }

    /// An answer as JSON.
    pub fn record(
        &self,
        subject: &Subject,
        question: Question,
        outcome: &Outcome<Option<Count>>,
    ) -> ResultRecord {
        let profile = self.options.stats.then(|| outcome.stats.profile.clone());
        ResultRecord { profile, ..ResultRecord::of(subject.instance(), question, outcome) }
    }

    /// Says what was done, by which engine and how fast.
    pub fn conclude<T>(&mut self, what: &str, outcome: &Outcome<T>) -> Result<Status> {
        self.flush()?;
        let (engine, time) = (outcome.engine, report::seconds(outcome.stats.time.as_secs_f64()));
        let status = match &outcome.answer {
            Answer::Exact(_) => {
                self.note(format_args!("{what}: {engine} took {time}"));
                outcome
                    .obstacle
                    .iter()
                    .for_each(|why| self.note(format_args!("there is none: {why}")));
                Status::Answered
            }
            Answer::Stopped(stopped) => {
                self.note(format_args!(
                    "{what}: {engine} {} after {time}, with no full answer",
                    stopped.reason
                ));
                stopped.optimum.iter().for_each(|it| self.note(report::unsettled(it)));
                Status::Incomplete
            }
        };
        if self.options.stats {
            self.show_figures(outcome);
        }
        Ok(status)
    }

    /// Shows where a board's holes, walls and placed pieces are, if it has any and is not huge.
    pub fn show_grid(&self, instance: Instance) {
        let is_worth_showing =
            |board: &&Board| !board.is_open() && board.area() <= MOST_SQUARES_SHOWN;
        if let Some(board) = instance.board().filter(is_worth_showing) {
            let marks =
                if board.has_marks() { " + for a target, ? for an exempt square," } else { "" };
            self.note(format_args!(
                "  with * for a hole,{marks} # for a wall and @ for a placed piece:"
            ));
            stored::grid_of(board).lines().for_each(|row| self.note(format_args!("    {row}")));
        }
        let small = instance.problem().filter(|it| it.board().area() <= MOST_SQUARES_SHOWN);
        if let Some(regions) = small.and_then(|it| it.variants.regions.as_ref()) {
            self.note("  with these regions:");
            regions.lines().for_each(|row| self.note(format_args!("    {row}")));
        }
    }

    pub fn show_figures<T>(&self, outcome: &Outcome<T>) {
        report::stats(&outcome.stats).iter().for_each(|line| self.note(format_args!("  {line}")));
    }
}
