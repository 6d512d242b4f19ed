//! The formula of a sequence: of the answers on a range of boards, or of terms that a front end has.

use std::time::Duration;

use num_bigint::BigUint;
use serde::Serialize;
use web_time::Instant;

use super::{Ending, Listener, Options, Spec};
use crate::{
    base::{
        budget::Halt,
        error::{Error, Result},
        limits,
        message::{Setting, message},
        named::counted,
    },
    format::note::Note,
    model::Question,
    report::{
        formula::{self, FormulaRecord},
        json,
    },
    solve::Solver,
    task::sequence::{self, Finder, Finding, Search, Standing},
};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

/// What has come of the search for a formula.
pub struct FormulaReply {
    search: Search,
    /// The n of the first term.
    first: u64,
    formula: Option<FormulaRecord>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "formula")]
struct Record<'a> {
    complete: bool,
    first: u64,
    terms: usize,
    #[serde(flatten)]
    formula: &'a Option<FormulaRecord>,
}

impl FormulaReply {
    /// Seeks the formula of the answers to a question on the range of a spec.
    pub fn find(
        spec: Spec,
        question: Question,
        options: &Options,
        listener: &mut dyn Listener,
    ) -> Result<Self> {
        if !matches!(question, Question::Count | Question::Max | Question::Min) {
            return Err(Error::Usage(message![
                Setting::Ask,
                " is count, max or min for a formula"
            ]));
        }
        if question.counts() && !spec.symmetry.is_up_to_symmetry() {
            options.require_no_symmetry_breaking()?;
        }
        let mut spec = spec.for_question(question)?;
        spec.implied.may_be_endless = true;
        let (side, step) = spec.progression()?;
        let first = spec.offset.unwrap_or(side).into();
        limits::FIRST_INDEX.check("the sequence", first)?;

        let (problems, notes) = spec.build_all()?;
        let no_stats =
            Note::no_effect([(Setting::Stats, options.stats)], "a formula is no one search");
        let notes = notes.into_iter().chain(options.unused(options.uses())).chain(no_stats);
        notes.for_each(|note| listener.hear_note(note));
        listener.search_starts();
        let search = sequence::search(problems, (side, step), question, &solver(options))?;
        Ok(Self::new(search, first))
    }

    fn new(search: Search, first: u64) -> Self {
        let formula = search.finding.as_ref().map(|finding| FormulaRecord::of(finding, first));
        Self { search, first, formula }
    }

    /// It is incomplete if there is no formula.
    pub fn ending(&self) -> Ending {
        if self.formula.is_some() { Ending::Answered } else { Ending::Incomplete }
    }

    /// What the command prints.
    pub fn lines(&self) -> Vec<String> {
        self.formula.as_ref().map_or_else(|| vec!["unknown".into()], FormulaRecord::lines)
    }

    /// The same as a line of JSON.
    pub fn record(&self) -> String {
        let Self { search, first, formula } = self;
        let complete = formula.is_some();
        json::line(&Record { complete, first: *first, terms: search.term_count, formula })
    }

    /// What the formula rests on, or why there is none.
    pub fn account(&self) -> String {
        let Search { finding, term_count, cut_short } = &self.search;
        let terms = format!("{} from n = {}", counted(*term_count as u64, "term"), self.first);
        let end = cut_short.as_ref().map_or(String::new(), |why| format!("; {why}"));
        match finding.as_ref().map(|finding| finding.standing) {
            Some(Standing::Proved(theorem)) => {
                format!("proved by {terms}, since {}", formula::theorem(theorem))
            }
            Some(Standing::Conjectured(_)) => {
                format!("conjectured from {terms}, with no proof{end}")
            }
            None => format!("no recurrence has predicted enough of {terms}{end}"),
        }
    }
}

/// A solver that has one deadline for all its calls.
fn solver(options: &Options) -> Solver {
    let solver = options.solver(Duration::ZERO);
    solver.time_limit(options.time_limit.unwrap_or(DEFAULT_TIME_LIMIT)).with_one_deadline()
}

/// Conjectures the formula of terms about which nothing is known.
pub struct Conjecturer {
    finder: Finder,
    first: u64,
    solver: Solver,
    cut_short: Option<String>,
}

impl Conjecturer {
    /// Starts the clock. The first term is for n = `first`.
    pub fn new(first: u64, options: &Options) -> Result<Self> {
        limits::FIRST_INDEX.check("the sequence", first)?;
        Ok(Self { finder: Finder::default(), first, solver: solver(options), cut_short: None })
    }

    /// Takes the next term, and says whether there has been time for it.
    pub fn push(&mut self, term: BigUint) -> Result<bool> {
        let budget = self.solver.budget();
        match budget
            .check()
            .map_err(Halt::from)
            .and_then(|()| self.finder.push(term.into(), &budget))
        {
            Ok(()) | Err(Halt::Enough) => {}
            Err(Halt::Stopped(reason)) => self.cut_short = Some(format!("the search {reason}")),
            Err(Halt::Failed(error)) => return Err(*error),
        }
        Ok(self.cut_short.is_none())
    }

    /// What is left of the time limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.solver.deadline.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// Whether there is a conjecture, other than that all further terms are 0.
    pub fn has_enough(&self) -> bool {
        Finding::conjectured(&self.finder).is_some_and(|finding| !finding.ends_in_zeros())
    }

    /// The conjecture. There is none if a term was left out for want of time.
    pub fn reply(&self) -> FormulaReply {
        let finding = Finding::conjectured(&self.finder).filter(|_| self.cut_short.is_none());
        let cut_short = self.cut_short.clone();
        let search = Search { finding, term_count: self.finder.term_count(), cut_short };
        FormulaReply::new(search, self.first)
    }
}
