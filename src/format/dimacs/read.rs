//! Reads formulas.

use itertools::Itertools;

use super::{
    key::Key,
    solver_output::{SolverOutput, read_lit, values_of},
};
use crate::{
    cnf::{Cnf, Lit},
    encode::Decoder,
    error::{Error, Result},
    format::text,
    instance::OwnedInstance,
    limits,
    model::Solution,
};

/// A formula that `export` wrote.
pub(crate) struct Exported {
    /// A problem of the right family that is good only for showing solutions.
    pub picture: OwnedInstance,
    decoder: Decoder,
}

impl Exported {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let text = text::decode(bytes)?;
        let (Key { picture, choices }, cnf) = (Key::read(&text)?, read_clauses(&text)?);
        if choices.len() > cnf.variables {
            let message = "the comments name more variables than the `p` line; export it again";
            return Err(Error::input(message));
        }
        Ok(Self { picture, decoder: Decoder { cnf, choices } })
    }

    /// Reads a solver's output, and checks each model against the clauses. The result is `None` if
    /// the solver gave up, and empty if it says that there is no solution.
    pub fn decode(&self, output: &[u8]) -> Result<Option<Vec<Solution>>> {
        let variables = self.decoder.cnf.variables;
        let solution = |model: &Vec<Lit>| self.decoder.solution(values_of(model, variables));
        Ok(match SolverOutput::read(output, variables)? {
            SolverOutput::Unknown => None,
            SolverOutput::Unsatisfiable => Some(Vec::new()),
            SolverOutput::Satisfiable(models) => Some(models.iter().map(solution).try_collect()?),
        })
    }
}

/// Reads the header and the clauses of any DIMACS file.
pub(crate) fn read_clauses(text: &str) -> Result<Cnf> {
    let mut lines = text::lines(text).filter(|line| line.words().next() != Some("c"));
    let header = lines
        .next()
        .ok_or_else(|| Error::input("the line `p cnf VARIABLES CLAUSES` is missing"))?;
    let sizes = match header.words().collect_tuple() {
        Some(("p", "cnf", variables, clauses)) => {
            text::number(variables).zip(text::number(clauses))
        }
        _ => None,
    };
    let (variables, promised) =
        sizes.ok_or_else(|| header.error_at_start("expected `p cnf VARIABLES CLAUSES`"))?;
    limits::LITERALS.check("the formula", variables)?;
    limits::require_memory("reading this formula", 4 * text.len() as u64 + 2 * variables)?;
    let (mut cnf, mut clause) =
        (Cnf { variables: variables as usize, ..Cnf::default() }, Vec::new());
    for line in lines {
        for word in line.words() {
            match word {
                "0" => cnf.clauses.push(clause.drain(..)),
                _ => clause.push(read_lit(line, word, cnf.variables)?),
            }
        }
    }
    let found = cnf.clauses.len() as u64;
    if found != promised || !clause.is_empty() {
        return Err(header.error_at_start(format!(
            "this promises {promised} clauses, but {found} whole ones follow; is it cut short?"
        )));
    }
    Ok(cnf)
}
