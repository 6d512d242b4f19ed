//! What SAT solvers print: the SAT Competition's `s` and `v` lines, or MiniSat's result file.

use crate::{
    cnf::Lit,
    error::{Error, Result, quoted},
    format::text::{self, Line},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SolverOutput {
    /// With the value of each variable that the solver mentions.
    Satisfiable(Vec<Option<bool>>),
    Unsatisfiable,
    /// The solver gave up.
    Unknown,
}

impl SolverOutput {
    /// Reads the answer to a formula with so many `variables`.
    pub fn read(bytes: &[u8], variables: usize) -> Result<Self> {
        let text = text::decode(bytes)?;
        let mut verdict: Option<(Line, Self)> = None;
        let mut model = Model { values: vec![None; variables], is_ended: false };
        let mut is_bare = false;
        for line in text::lines(&text) {
            let mut words = line.words();
            let (first, second) = (words.next().unwrap_or(""), words.next());
            let said = match (first, second) {
                ("s", Some("SATISFIABLE")) | ("SAT", None) => Self::Satisfiable(Vec::new()),
                ("s", Some("UNSATISFIABLE")) | ("UNSAT" | "UNSATISFIABLE", None) => {
                    Self::Unsatisfiable
                }
                ("s" | "c", Some("UNKNOWN")) | ("s", Some("INDETERMINATE")) | ("INDET", None) => {
                    Self::Unknown
                }
                ("v", _) => {
                    model.read(line, line.words().skip(1))?;
                    continue;
                }
                _ if is_bare && first != "c" => {
                    model.read(line, line.words())?;
                    continue;
                }
                // Comments, and whatever else a solver likes to print.
                _ => continue,
            };
            is_bare = first == "SAT";
            // CaDiCaL's `c UNKNOWN` is only a comment, which a verdict may follow.
            if verdict.replace((line, said)).is_some_and(|(_, earlier)| earlier != Self::Unknown) {
                return Err(line.error_at_start(
                    "a second verdict; give the output of one run, with one model",
                ));
            }
        }
        match verdict {
            Some((_, Self::Satisfiable(_))) if model.is_ended => {
                Ok(Self::Satisfiable(model.values))
            }
            Some((line, Self::Satisfiable(_))) => Err(line.error_at_start(
                "the model is missing or cut short: it must follow, and end with 0",
            )),
            Some((line, _)) if model.is_ended => Err(line
                .error_at_start("a model goes with no such verdict; give the output of one run")),
            Some((_, verdict)) => Ok(verdict),
            None => Err(Error::input(
                "no line says `s SATISFIABLE` or `s UNSATISFIABLE`; for MiniSat, give its \
                 result file",
            )),
        }
    }
}

struct Model {
    values: Vec<Option<bool>>,
    is_ended: bool,
}

impl Model {
    fn read<'a>(&mut self, line: Line, words: impl Iterator<Item = &'a str>) -> Result<()> {
        for word in words {
            if self.is_ended {
                return Err(line.error(word, "the model has ended with 0; give one model"));
            }
            self.is_ended = word == "0";
            if !self.is_ended {
                let lit = read_lit(line, word, self.values.len())?;
                if !lit.assign(&mut self.values) {
                    return Err(line.error(word, "this variable is both true and false"));
                }
            }
        }
        Ok(())
    }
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
