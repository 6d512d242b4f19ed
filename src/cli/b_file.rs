//! The user's own table of answers, for `verify --b-file`.

use std::path::Path;

use itertools::Itertools;

use super::{
    console::Console, input::Input, problem::ProblemOptions, sizes::Sizes, subject::Subject,
};
use crate::{
    base::{
        count::show_answer,
        error::{Error, Result},
    },
    format::{self, BFile, Term},
    task::verify::{Verdict, Verification},
};

pub(super) struct Expected {
    name: String,
    terms: BFile,
}

impl Expected {
    /// Refuses a table that has none of the sizes, since it would check nothing.
    pub fn read(path: &Path, problem: &ProblemOptions, console: &Console) -> Result<Self> {
        let usage = "--b-file has a value for each size N; give the board as N or as a range";
        let sides = || problem.size.iter().flat_map(Sizes::indices);
        let (first, last) =
            sides().minmax().into_option().ok_or_else(|| Error::Invalid(usage.into()))?;
        let input = Input::open(path, console)?;
        let terms = input.read_noted(console, format::read_b_file)?;
        if !sides().any(|side| terms.contains_key(&side.into())) {
            let name = input.name;
            return Err(Error::Invalid(format!(
                "{name} has no value for a size from {first} to {last}"
            )));
        }
        Ok(Self { name: input.name, terms })
    }

    /// The value for a board, and what to call it.
    pub fn value_for(&self, subject: &Subject, console: &Console) -> Option<(&Term, String)> {
        let (side, name) =
            (subject.index.unwrap_or(subject.instance().board()?.rows()), &self.name);
        let Some((value, line)) = self.terms.get(&side.into()) else {
            console
                .note(format_args!("{name} has no value for size {side}, so that is not compared"));
            return None;
        };
        Some((value, format!("the value in {name}, line {line},")))
    }
}

/// Turns the verdict into a disagreement if the answer is not the `term`, which has a `name`.
pub(super) fn compare(term: &Term, name: &str, verification: &mut Verification) {
    let answer = verification.answer().and_then(|outcome| outcome.exact_answer()).cloned();
    match (term, answer) {
        (_, Some(None)) if term.can_mean_no_solution() => {}
        (Term::Count(value), _) => verification.compare_with(value, name),
        (_, Some(answer)) if !matches!(verification.verdict, Verdict::Disagreed(_)) => {
            let why = format!("{name} is {term}, but the answer is {}", show_answer(&answer));
            verification.verdict = Verdict::Disagreed(why);
        }
        _ => {}
    }
}
