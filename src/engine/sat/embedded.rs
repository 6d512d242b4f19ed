//! The varisat solver. Its types stay in this file.

use std::io::{self, Write};

use varisat::{ExtendFormula, ProofFormat, Solver};
use varisat_lrat::WriteLrat;

use super::Backend;
use crate::{
    budget::{Budget, Flow, Halt},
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

/// varisat cannot be interrupted, but it does give up when it cannot write its proof. So it always
/// writes one, if only to a sink, through this, which fails when it is time to stop.
struct Tripwire<'a, W>(Signal<'a>, W);

impl<W: Write> Write for Tripwire<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.check().map_err(|_| io::Error::other("stopped"))?;
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}

/// Says whether a formula has no model, and if so writes the proof: LRAT `with_hints`, or else DRAT.
///
/// varisat's proofs are valid only from a solver that gets all its clauses and is then run once.
pub(crate) fn refute(
    cnf: &Cnf,
    with_hints: bool,
    out: &mut dyn Write,
    budget: &Budget,
) -> Flow<bool> {
    let signal = Signal::solitary(budget);
    if !with_hints {
        let mut solver = Solver::new();
        solver.write_proof(Tripwire(signal, out), ProofFormat::Drat);
        return solve_once(solver, cnf, signal);
    }
    let mut lrat = WriteLrat::new(out, false);
    let mut solver = Solver::new();
    solver.write_proof(Tripwire(signal, io::sink()), ProofFormat::Varisat);
    solver.add_proof_processor(&mut lrat);
    let is_refuted = solve_once(solver, cnf, signal)?;
    lrat.flush().map_err(|error| Error::Solver(format!("cannot write the proof: {error}")))?;
    Ok(is_refuted)
}

fn solve_once<'a>(solver: Solver<'a>, cnf: &Cnf, signal: Signal<'a>) -> Flow<bool> {
    let mut loaded = Embedded::load(solver, cnf, &[], signal)?;
    let is_refuted = loaded.solve()?.is_none();
    loaded.solver.close_proof().map_err(|error| loaded.halt(error))?;
    Ok(is_refuted)
}

impl<'a> Embedded<'a> {
    /// Roughly what a solver needs for a formula, before it learns any clause.
    pub fn bytes(size: CnfSize) -> u64 {
        300 * size.variables as u64 + 24 * size.clauses + 8 * size.literals
    }

    /// A solver for `cnf` with `units` true.
    pub fn new(cnf: &Cnf, units: &[Lit], signal: Signal<'a>) -> Flow<Self> {
        let mut solver = Solver::new();
        solver.write_proof(Tripwire(signal, io::sink()), ProofFormat::Varisat);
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
