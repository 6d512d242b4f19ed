//! The varisat solver. Its types stay in this file and in `conflicts`.

use std::{
    cell::Cell,
    io::{self, Write},
    rc::Rc,
};

use varisat::{ExtendFormula, ProofFormat, Solver};
use varisat_lrat::WriteLrat;

use super::{Backend, conflicts::Conflicts};
use crate::{
    base::{
        budget::{Budget, Flow, Halt},
        error::Error,
        stats::Stats,
    },
    encode::cnf::{Cnf, CnfSize, Lit},
    engine::{
        Meter,
        search::{meter::Work, tickets::Signal},
        tuning::{SECONDS_PER_BYTE, SECONDS_PER_LITERAL},
    },
};

/// A SAT solver slows down as it learns: after this many bytes of proof, each takes twice as long.
const BYTES_TO_SLOW: f64 = 8e6;
/// varisat looks through a clause from its start each time that it needs a new literal to watch. That is
/// quadratic, and makes no conflict at which it could be stopped. So a longer clause than this is cut into links
/// of the second length, each of which hands over to the next by a new variable.
const LONGEST_CLAUSE: usize = 2048;
const LITERALS_PER_LINK: usize = 64;

pub(super) struct Embedded<'a> {
    solver: Solver<'a>,
    variables: usize,
    guard: Guard<'a>,
    /// A buffer for the clause that is being added.
    clause: Vec<varisat::Lit>,
    /// A proof that is to be checked must be about the very clauses of the formula.
    may_cut_clauses: bool,
    conflicts: Conflicts,
}

/// Decides when a solver must stop. Clones share the reason.
#[derive(Clone)]
struct Guard<'a> {
    signal: Signal<'a>,
    meter: Option<&'a Meter<'a>>,
    reason: Rc<Cell<Option<Halt>>>,
}

impl<'a> Guard<'a> {
    fn new(signal: Signal<'a>, meter: Option<&'a Meter<'a>>) -> Self {
        Self { signal, meter, reason: Rc::default() }
    }

    /// Says whether the solver may go on after some further `seconds` of work.
    fn spend(&self, seconds: f64) -> Flow {
        self.signal.check()?;
        self.meter.map_or(Ok(()), |meter| meter.advance(Work { seconds, finished: 0.0 }))
    }

    fn tripwire<W>(&self, out: W) -> Tripwire<'a, W> {
        Tripwire { guard: self.clone(), out, written: 0.0 }
    }
}

/// varisat cannot be interrupted, but it does give up when it cannot write its proof. So it always
/// writes one, if only to have its conflicts counted, through this writer, which fails when it is time to stop.
struct Tripwire<'a, W> {
    guard: Guard<'a>,
    out: W,
    /// The bytes so far.
    written: f64,
}

impl<W: Write> Write for Tripwire<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // The length of a proof measures the work that went into it.
        self.written += bytes.len() as f64;
        let seconds_per_byte = SECONDS_PER_BYTE * (1.0 + 3.0 * self.written / BYTES_TO_SLOW).sqrt();
        if let Err(halt) = self.guard.spend(seconds_per_byte * bytes.len() as f64) {
            let reason = &self.guard.reason;
            reason.set(reason.take().or(Some(halt)));
            return Err(io::Error::other("stopped"));
        }
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Says whether a formula has no model, and if so writes the proof: LRAT `with_hints`, and
/// otherwise DRAT.
///
/// varisat's proofs are valid only from a solver that gets all its clauses and is then run once.
pub(super) fn refute(
    cnf: &Cnf,
    with_hints: bool,
    out: &mut dyn Write,
    budget: &Budget,
) -> Flow<bool> {
    let guard = Guard::new(Signal::solitary(budget), None);
    if !with_hints {
        let mut solver = Solver::new();
        solver.write_proof(guard.tripwire(out), ProofFormat::Drat);
        return solve_once(solver, cnf, guard);
    }
    let mut lrat = WriteLrat::new(out, false);
    let mut solver = Solver::new();
    solver.write_proof(guard.tripwire(io::sink()), ProofFormat::Varisat);
    solver.add_proof_processor(&mut lrat);
    let is_refuted = solve_once(solver, cnf, guard)?;
    lrat.flush().map_err(|error| Error::Solver(format!("cannot write the proof: {error}")))?;
    Ok(is_refuted)
}

fn solve_once<'a>(solver: Solver<'a>, cnf: &Cnf, guard: Guard<'a>) -> Flow<bool> {
    let mut loaded = Embedded::load(solver, cnf, &[], guard, false)?;
    let is_refuted = loaded.solve(&mut Stats::default())?.is_none();
    loaded.solver.close_proof().map_err(|error| loaded.halt(error))?;
    Ok(is_refuted)
}

impl<'a> Embedded<'a> {
    /// Roughly what a solver needs for a formula, before it learns any clause.
    pub fn bytes(size: CnfSize) -> u64 {
        300 * size.variables as u64 + 24 * size.clauses + 8 * size.literals
    }

    /// A solver for `cnf` with `units` true.
    pub fn new(
        cnf: &Cnf,
        units: &[Lit],
        signal: Signal<'a>,
        meter: Option<&'a Meter<'a>>,
    ) -> Flow<Self> {
        let mut solver = Solver::new();
        let guard = Guard::new(signal, meter);
        let conflicts = Conflicts::default();
        solver.write_proof(guard.tripwire(conflicts.clone()), ProofFormat::Varisat);
        Ok(Self { conflicts, ..Self::load(solver, cnf, units, guard, true)? })
    }

    fn load(
        mut solver: Solver<'a>,
        cnf: &Cnf,
        units: &[Lit],
        guard: Guard<'a>,
        may_cut_clauses: bool,
    ) -> Flow<Self> {
        // A variable that is in no clause would be missing from the models.
        for _ in 0..cnf.variables {
            solver.new_var();
        }

        let mut embedded = Self {
            solver,
            variables: cnf.variables,
            guard,
            clause: Vec::new(),
            may_cut_clauses,
            conflicts: Conflicts::default(),
        };
        for clause in units.chunks(1).chain(cnf.clauses.iter()) {
            embedded.guard.spend(SECONDS_PER_LITERAL / 8.0 * clause.len() as f64)?;
            embedded.add_clause(clause);
        }
        Ok(embedded)
    }

    /// Why the solver gave up.
    fn halt(&self, error: impl std::error::Error) -> Halt {
        let failure = || Error::Solver(format!("varisat failed: {error}")).into();
        self.guard.reason.take().unwrap_or_else(failure)
    }
}

impl Backend for Embedded<'_> {
    fn add_clause(&mut self, clause: &[Lit]) {
        let is_cut = self.may_cut_clauses && clause.len() > LONGEST_CLAUSE;
        self.clause.clear();
        for lit in clause {
            if is_cut && self.clause.len() == LITERALS_PER_LINK {
                let rest_is_true = self.solver.new_lit();
                self.clause.push(rest_is_true);
                self.solver.add_clause(&self.clause);
                self.clause.clear();
                self.clause.push(!rest_is_true);
            }
            self.clause.push(varisat::Lit::from_dimacs(lit.number() as isize));
        }
        self.solver.add_clause(&self.clause);
    }

    fn solve(&mut self, stats: &mut Stats) -> Flow<Option<Vec<bool>>> {
        self.guard.spend(SECONDS_PER_BYTE * self.variables as f64)?;
        let solved = self.solver.solve();
        *stats.conflicts.get_or_insert(0) += self.conflicts.take();
        solved.map_err(|error| self.halt(error))?;
        Ok(self.solver.model().map(|lits| {
            let mut model = vec![false; self.variables];
            for lit in lits.into_iter().filter(|lit| lit.index() < self.variables) {
                model[lit.index()] = lit.is_positive();
            }
            model
        }))
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::encode::cnf::Var;

    #[test]
    fn a_clause_that_is_cut_is_satisfied_by_any_one_of_its_literals() {
        let budget = Budget::endless();
        let variables = LONGEST_CLAUSE + 1;
        let cnf = Cnf { variables, ..Cnf::default() };
        let clause = (0..variables).map(|number| Var::new(number).lit()).collect_vec();
        let model_with_only = |free: Option<usize>| {
            let others = clause.iter().filter(|lit| Some(lit.var().index()) != free);
            let units = others.map(|&lit| !lit).collect_vec();
            let mut solver = Embedded::new(&cnf, &units, Signal::solitary(&budget), None).unwrap();
            solver.add_clause(&clause);
            solver.solve(&mut Stats::default()).unwrap()
        };
        assert_eq!(model_with_only(None), None);
        for free in [0, LITERALS_PER_LINK - 1, LITERALS_PER_LINK, 1000, variables - 1] {
            let wanted = (0..variables).map(|number| number == free).collect_vec();
            assert_eq!(model_with_only(Some(free)), Some(wanted));
        }
    }
}
