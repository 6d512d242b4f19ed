//! A SAT solver in another process, which is run once for each model, and a model counter.
//!
//! A solver's models are checked against the clauses. Its word that there is no model is trusted,
//! and so is a counter's count.

use num_bigint::BigUint;

use super::{Backend, SatCommand, process::Program};
use crate::{
    budget::{Budget, Flow},
    cnf::{Cnf, Lit},
    engine::pool::Signal,
    error::Error,
    format::{self, SolverOutput},
};

pub(super) struct Outside<'a> {
    program: Program<'a>,
    cnf: Cnf,
    signal: Signal<'a>,
}

impl<'a> Outside<'a> {
    pub fn new(
        command: &'a SatCommand,
        cnf: &Cnf,
        units: &[Lit],
        signal: Signal<'a>,
    ) -> Flow<Self> {
        let program = Program::new("SAT solver", command)?;
        let mut this = Self { program, cnf: cnf.clone(), signal };
        units.chunks(1).for_each(|unit| this.add_clause(unit));
        Ok(this)
    }
}

impl Backend for Outside<'_> {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.cnf.clauses.push(clause.iter().copied());
    }

    fn solve(&mut self) -> Flow<Option<Vec<bool>>> {
        if self.cnf.clauses.iter().any(<[Lit]>::is_empty) {
            return Ok(None);
        }
        let ended = self.program.run("", &self.cnf, self.signal)?;
        let no_answer = |why: &str| self.program.no_answer(&ended, why).into();
        // Solvers exit with 10 for a model and 20 for none, and clasp with 30 for a last model.
        // Some always exit with 0.
        match (SolverOutput::read(&ended.answer, self.cnf.variables), ended.status.code()) {
            (Ok(SolverOutput::Unsatisfiable), Some(0 | 20)) => Ok(None),
            (Ok(SolverOutput::Satisfiable(models)), Some(0 | 10 | 30)) => {
                let values = format::values_of(&models[0], self.cnf.variables);
                let wrong = |clause| {
                    let command = self.program.command;
                    Error::Rejected(format!("the model from `{command}` falsifies clause {clause}"))
                };
                Ok(Some(self.cnf.complete(values, 0).map_err(wrong)?))
            }
            (Ok(SolverOutput::Unknown), _) => Err(no_answer("it gave no verdict")),
            (Ok(_), _) => Err(no_answer("that does not go with its verdict")),
            (Err(error), _) => Err(no_answer(&error.to_string())),
        }
    }
}

/// Has a model counter count the models of a formula, which has one for each solution.
pub(super) fn count_models(command: &SatCommand, cnf: &Cnf, budget: &Budget) -> Flow<BigUint> {
    let program = Program::new("model counter", command)?;
    let ended = program.run("c t mc\n", cnf, Signal::solitary(budget))?;
    match (format::read_model_count(&ended.answer), ended.status.code()) {
        (Ok(count), Some(0 | 10 | 20)) => Ok(count),
        (Ok(_), _) => Err(program.no_answer(&ended, "so its count is not trusted").into()),
        (Err(error), _) => Err(program.no_answer(&ended, error).into()),
    }
}
