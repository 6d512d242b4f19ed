//! The varisat solver. Its types stay in this file.

use std::io;

use varisat::{ExtendFormula, ProofFormat, Solver};

use super::Backend;
use crate::{
    budget::{Flow, Halt},
    cnf::{Cnf, CnfSize, Lit},
    engine::pool::Signal,
    error::Error,
};

pub(super) struct Embedded<'a> {
    solver: Solver<'a>,
    variables: usize,
    signal: Signal<'a>,
    clause: Vec<varisat::Lit>,
}

/// varisat cannot be interrupted, but it does give up when it cannot write its proof. So it writes
/// one to this, which discards the bytes and fails when it is time to stop.
struct Tripwire<'a>(Signal<'a>);

impl io::Write for Tripwire<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.check().map(|()| bytes.len()).map_err(|_| io::Error::other("stopped"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<'a> Embedded<'a> {
    /// Roughly what a solver needs for a formula, before it learns any clause.
    pub fn bytes(size: CnfSize) -> u64 {
        300 * size.variables as u64 + 24 * size.clauses + 8 * size.literals
    }

    /// A solver for `cnf` with `units` true.
    pub fn new(cnf: &Cnf, units: &[Lit], signal: Signal<'a>) -> Flow<Self> {
        let mut solver = Solver::new();
        solver.write_proof(Tripwire(signal), ProofFormat::Varisat);
        Self::load(solver, cnf, units, signal)
    }

    fn load(mut solver: Solver<'a>, cnf: &Cnf, units: &[Lit], signal: Signal<'a>) -> Flow<Self> {
        // A variable that is in no clause would be missing from the models.
        for _ in 0..cnf.variables {
            solver.new_var();
        }
        let mut this = Self { solver, variables: cnf.variables, signal, clause: Vec::new() };
        for clause in units.chunks(1).chain(cnf.clauses.iter()) {
            signal.check()?;
            this.add_clause(clause);
        }
        Ok(this)
    }

    /// Why the solver gave up.
    fn halt(&self, error: impl std::error::Error) -> Halt {
        self.signal
            .check()
            .err()
            .unwrap_or_else(|| Error::Solver(format!("varisat failed: {error}")).into())
    }
}

impl Backend for Embedded<'_> {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.clause.clear();
        self.clause
            .extend(clause.iter().map(|lit| varisat::Lit::from_dimacs(lit.number() as isize)));
        self.solver.add_clause(&self.clause);
    }

    fn solve(&mut self) -> Flow<Option<Vec<bool>>> {
        self.solver.solve().map_err(|error| self.halt(error))?;
        Ok(self.solver.model().map(|lits| {
            let mut model = vec![false; self.variables];
            lits.into_iter().for_each(|lit| model[lit.index()] = lit.is_positive());
            model
        }))
    }
}
