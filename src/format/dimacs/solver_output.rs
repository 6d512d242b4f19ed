//! What SAT solvers print: the SAT Competition's `s` and `v` lines, or a result file.
//!
//! MiniSat's result file has `SAT` and the literals, and Glucose's the literals alone. A solver that
//! lists models prints a verdict before each, or one after all of them, and may end by saying that
//! no more are left.

use rustc_hash::FxHashSet;

use crate::{
    cnf::Lit,
    error::{Error, Result, quoted},
    format::text::{self, Line},
    limits,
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
        let (mut promise, mut verdict) = (None, None);
        let is_literal = |word: &str| word.parse::<i64>().is_ok();
        let mut is_bare = text::lines(&text).all(|line| line.words().all(is_literal));
        for line in text::lines(&text) {
            let mut words = line.words();
            match (words.next().unwrap_or(""), words.next(), words.next()) {
                (first @ "s", Some("SATISFIABLE"), _) | (first @ ("SAT" | "sat"), None, _) => {
                    if verdict == Some(Self::Unsatisfiable) {
                        return Err(
                            line.error_at_start("a second verdict; give the output of one run")
                        );
                    }
                    (promise, is_bare) = (Some((line, models.whole.len())), first != "s");
                }
                ("s", Some("UNSATISFIABLE"), _)
                | ("UNSAT" | "unsat" | "UNSATISFIABLE", None, _) => {
                    // After listed models this says that none is left. Before them it is a fault.
                    if promise.is_none() && !models.whole.is_empty() {
                        return Err(line.error_at_start(
                            "a model goes with no such verdict; give the output of one run",
                        ));
                    }
                    verdict = Some(Self::Unsatisfiable);
                }
                ("s" | "c", Some("UNKNOWN"), _)
                | ("s", Some("INDETERMINATE"), _)
                | ("INDET", None, _) => {
                    verdict.get_or_insert(Self::Unknown);
                }
                ("s", Some("SOLUTIONS"), Some(count)) => {
                    if text::number(count) != Some(models.whole.len() as u64) {
                        let found = models.whole.len();
                        return Err(line.error(
                            count,
                            format!("the output has {found} models; is it cut short?"),
                        ));
                    }
                    verdict = Some(Self::Unsatisfiable);
                }
                ("v", ..) if verdict == Some(Self::Unsatisfiable) => {
                    return Err(line.error_at_start(
                        "a model goes with no such verdict; give the output of one run",
                    ));
                }
                ("v", ..) => models.read(line, line.words().skip(1))?,
                (first, ..) if is_bare && first != "c" => models.read(line, line.words())?,
                // Comments, and whatever else a solver likes to print.
                _ => {}
            }
        }
        // z3 leaves out the closing 0. A model that lacks a variable as well may be cut short.
        if models.open.len() == variables
            && (variables > 0 || models.whole.is_empty() && promise.is_some())
        {
            models.close();
        }
        // clasp gives its verdict after all of its models.
        let is_owed = |before: usize| {
            models.whole.len() == before && (before == 0 || text.matches("SATISFIABLE").count() > 1)
        };
        let cut_short = "the model is missing or cut short: it must follow, and end with 0";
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

pub(super) fn read_lit(line: Line, word: &str, variables: usize) -> Result<Lit> {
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
