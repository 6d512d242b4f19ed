//! A checker for LRAT proofs that shares nothing with any solver.
//!
//! The formula's clauses are numbered from 1. A line `ID LITERALS 0 HINTS 0` adds a clause: with
//! its literals assumed false, each hinted clause in turn must force a literal, until one is false.
//! A line `ID d IDS 0` deletes clauses. A proof must add the empty clause. Steps that need the RAT
//! rule are rejected; our solver makes none.

use std::io::{BufRead, Read};

use rustc_hash::FxHashMap;

use crate::{
    budget::{Budget, Flow},
    cnf::{Cnf, Lit},
    error::Error,
    limits,
};

struct Checker {
    clauses: FxHashMap<i64, Box<[Lit]>>,
    /// The value of each variable in the current step.
    values: Vec<Option<bool>>,
    assigned: Vec<Lit>,
}

/// Checks that `proof`, which errors call `name`, shows that `cnf` has no model.
pub(super) fn check(cnf: &Cnf, mut proof: impl BufRead, name: &str, budget: &Budget) -> Flow {
    let clauses = (1..).zip(cnf.clauses.iter().map(Box::from)).collect();
    let mut checker = Checker { clauses, values: vec![None; cnf.variables], assigned: Vec::new() };
    let mut line = String::new();
    for number in 1u64.. {
        budget.check()?;
        line.clear();
        let step = match proof.by_ref().take(limits::FILE_BYTES.most).read_line(&mut line) {
            Ok(0) => break,
            Ok(_) => checker.step(&line).map_err(String::from),
            Err(error) => Err(error.to_string()),
        };
        if step.map_err(|why| Error::Rejected(format!("{name}, line {number}: {why}")))? {
            return Ok(());
        }
    }
    Err(Error::Rejected(format!("{name} ends before it derives the empty clause")).into())
}

impl Checker {
    /// Says whether the line completes the proof.
    fn step(&mut self, line: &str) -> Result<bool, &'static str> {
        let mut words = line.split_whitespace().peekable();
        let Some(id) = words.next() else { return Ok(false) };
        let deletes = words.next_if_eq(&"d").is_some();
        let mut list = || -> Result<Vec<i64>, _> {
            let mut numbers = Vec::new();
            loop {
                match words.next().ok_or("a list does not end with 0")?.parse() {
                    Ok(0) => return Ok(numbers),
                    number => numbers.push(number.map_err(|_| "this is not LRAT")?),
                }
            }
        };
        if deletes {
            list()?.iter().for_each(|id| drop(self.clauses.remove(id)));
            return Ok(false);
        }
        let clause: Option<Box<[Lit]>> =
            list()?.into_iter().map(|it| Lit::from_number(it, self.values.len())).collect();
        let clause = clause.ok_or("the formula has no such variable")?;
        self.derive(&clause, &list()?)?;
        let is_empty = clause.is_empty();
        self.clauses.insert(id.parse().map_err(|_| "this is not LRAT")?, clause);
        Ok(is_empty)
    }

    fn assume(&mut self, lit: Lit) {
        self.values[lit.var()] = Some(lit.is_positive());
        self.assigned.push(lit);
    }

    fn derive(&mut self, clause: &[Lit], hints: &[i64]) -> Result<(), &'static str> {
        self.assigned.drain(..).for_each(|lit| self.values[lit.var()] = None);
        // A clause with a literal and its negation is true anyway, so either value will do.
        clause.iter().for_each(|&lit| self.assume(!lit));
        for hint in hints {
            let hinted = self.clauses.get(hint).ok_or("a hint names no clause")?;
            let mut open =
                hinted.iter().filter(|lit| self.values[lit.var()] != Some(!lit.is_positive()));
            let Some(&forced) = open.next() else { return Ok(()) };
            if open.any(|&other| other != forced) {
                return Err("a hinted clause forces nothing");
            }
            self.assume(forced);
        }
        Err("the hints lead to no conflict")
    }
}
