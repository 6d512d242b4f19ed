//! What SAT solvers print: the SAT Competition's `s` and `v` lines, or a result file.
//!
//! MiniSat's result file has `SAT` and the literals, and Glucose's the literals alone. A solver that
//! lists models prints a verdict before each, or one after all of them, and may end by saying that
//! no more are left.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Lit;
use crate::base::{
    error::{Error, Result, quoted},
    limits,
    text::{self, Line},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SolverOutput {
    /// One model or more, each with the literals that the solver mentions.
    Satisfiable(Vec<Vec<Lit>>),
    Unsatisfiable,
    /// The solver gave up.
    Unknown,
}

impl SolverOutput {
    /// Reads the answer to a formula with so many `variables`.
    pub fn read(bytes: &[u8], variables: usize) -> Result<Self> {
        let text = text::decode(bytes)?;
        limits::require_memory("reading these models", 16 * text.len() as u64)?;
        let mut models =
            Models { variables, whole: Vec::new(), open: Vec::new(), seen: FxHashSet::default() };
        // The last line that promises a model, with how many models there were by then.
        let mut promise = None;
        let mut verdict = None;
        let has_only_literals = |line: Line| line.words().all(|word| word.parse::<i64>().is_ok());
        let mut is_bare = text::lines(&text).all(has_only_literals);
        let second_verdict =
            |line: Line| Err(line.error_at_start("a second verdict; give the output of one run"));
        let stray_model = |line: Line| {
            Err(line
                .error_at_start("a model goes with no such verdict; give the output of one run"))
        };
        for line in text::lines(&text) {
            match line.words().take(4).collect_vec()[..] {
                [first @ "s", "SATISFIABLE"] | [first @ ("SAT" | "sat" | "SATISFIABLE")] => {
                    if verdict == Some(Self::Unsatisfiable) {
                        return second_verdict(line);
                    }
                    models.close_if_full();
                    if !models.open.is_empty() {
                        return Err(line.error_at_start("the model above is cut short"));
                    }
                    promise = Some((line, models.whole.len()));
                    is_bare = matches!(first, "SAT" | "sat");
                }
                ["s", "UNSATISFIABLE"] | ["UNSAT" | "unsat" | "UNSATISFIABLE"] => {
                    // After listed models this says that none is left. Before them it is a fault.
                    if promise.is_none() && !models.whole.is_empty() {
                        return stray_model(line);
                    }
                    if verdict == Some(Self::Unknown) {
                        return second_verdict(line);
                    }
                    verdict = Some(Self::Unsatisfiable);
                }
                ["s" | "c", "UNKNOWN", ..]
                | ["s", "INDETERMINATE"]
                | ["INDET" | "INDETERMINATE" | "unknown"] => {
                    if verdict == Some(Self::Unsatisfiable) {
                        return second_verdict(line);
                    }
                    verdict = Some(Self::Unknown);
                }
                ["s", "SOLUTIONS", count] => {
                    if text::number(count) != Some(models.whole.len() as u64) {
                        let found = models.whole.len();
                        return Err(line.error(
                            count,
                            format!("the output has {found} models; is it cut short?"),
                        ));
                    }
                    verdict = Some(Self::Unsatisfiable);
                }
                ["s", ..] => {
                    let why = "expected `s SATISFIABLE`, `s UNSATISFIABLE` or `s UNKNOWN`";
                    return Err(line.error_at_start(why));
                }
                ["c", ..] => {}
                [first, ..] if first == "v" || is_bare => {
                    if verdict == Some(Self::Unsatisfiable) {
                        return stray_model(line);
                    }
                    models.read(line, line.words().skip(usize::from(first == "v")))?;
                }
                _ if has_only_literals(line) => {
                    let why = "these numbers may belong to a model; start the line with `v` if so, \
                               or else with `c`";
                    return Err(line.error_at_start(why));
                }
                // Whatever else a solver likes to print.
                _ => {}
            }
        }
        models.close_if_full();
        // With no variables, z3 prints no model at all.
        if variables == 0 && models.whole.is_empty() && promise.is_some() {
            models.close();
        }
        // clasp gives its verdict after all of its models.
        let is_owed = |before: usize| {
            models.whole.len() == before && (before == 0 || text.matches("SATISFIABLE").count() > 1)
        };
        let cut_short = "the model is missing or cut short: it must follow, and end with 0; for \
                         MiniSat, give its result file";
        match (promise, verdict) {
            (Some((line, before)), _) if is_owed(before) || !models.open.is_empty() => {
                Err(line.error_at_start(cut_short))
            }
            (None, _) if !models.open.is_empty() => Err(Error::input(cut_short)),
            _ if !models.whole.is_empty() => Ok(Self::Satisfiable(models.whole)),
            (_, Some(verdict)) => Ok(verdict),
            (_, None) => Err(Error::input(
                "no line says `s SATISFIABLE` or `s UNSATISFIABLE`; for MiniSat, give its result file",
            )),
        }
    }
}

struct Models {
    variables: usize,
    whole: Vec<Vec<Lit>>,
    /// The model that is being read, as a list and as a set.
    open: Vec<Lit>,
    seen: FxHashSet<i32>,
}

impl Models {
    fn read<'a>(&mut self, line: Line, words: impl Iterator<Item = &'a str>) -> Result<()> {
        for word in words {
            if word == "0" {
                self.close();
                continue;
            }
            let lit = read_lit(line, word, self.variables)?;
            if self.seen.contains(&-lit.number()) {
                return Err(line.error(word, "this variable is both true and false"));
            }
            self.open.extend(self.seen.insert(lit.number()).then_some(lit));
        }
        Ok(())
    }

    /// z3 leaves out the closing 0. A model that lacks a variable as well may be cut short.
    fn close_if_full(&mut self) {
        if self.variables > 0 && self.open.len() == self.variables {
            self.close();
        }
    }

    fn close(&mut self) {
        self.seen.clear();
        self.whole.push(std::mem::take(&mut self.open));
    }
}

/// The value of each of so many variables that a model mentions.
pub(crate) fn values_of(model: &[Lit], variables: usize) -> Vec<Option<bool>> {
    let mut values = vec![None; variables];
    model.iter().for_each(|lit| values[lit.var()] = Some(lit.is_positive()));
    values
}

pub(crate) fn read_lit(line: Line, word: &str, variables: usize) -> Result<Lit> {
    word.parse().ok().and_then(|number| Lit::from_number(number, variables)).ok_or_else(|| {
        line.error(
            word,
            format!(
                "{} is no literal of this formula, which has {variables} variables",
                quoted(word)
            ),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_that_could_be_a_model_or_a_verdict_is_skipped() {
        for (output, why) in [
            ("s SATISFIABLE\nv 1\n2\nv 3 0\n", "may belong to a model"),
            ("UNSAT\n1 2 3 0\n", "may belong to a model"),
            ("SAT\n1 2 3 0\nUNSAT\n-1 2 3 0\n", "no such verdict"),
            ("s SATISFIABLE\nv 1\ns SATISFIABLE\nv 2 3 0\n", "cut short"),
            ("s UNSATISFIABLE\ns UNKNOWN\n", "second verdict"),
            ("c UNKNOWN\ns UNSATISFIABLE\n", "second verdict"),
            ("UNSATISFIABLE\nINDETERMINATE\n", "second verdict"),
            ("UNSATISFIABLE\nSATISFIABLE\n", "second verdict"),
            ("SATISFIABLE\nUNSATISFIABLE\n", "give its result file"),
            ("s TIMEOUT\ns UNSATISFIABLE\n", "expected `s SATISFIABLE`"),
            ("s UNSATISFIABLE under assumptions\n", "expected `s SATISFIABLE`"),
        ] {
            let error = SolverOutput::read(output.as_bytes(), 3).expect_err(output);
            assert!(error.to_string().contains(why), "{output}: {error}");
        }
    }
}
