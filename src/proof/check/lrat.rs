//! A checker for LRAT proofs that shares nothing with any solver.
//!
//! The formula's clauses are numbered from 1, and a proof must add the empty clause. To add a
//! clause, its literals are assumed false. Each hinted clause in turn must then force a literal,
//! until one is false.
//!
//! If none is, the clause may still be added by the RAT rule, which is how a proof defines new
//! variables. Take each clause that has the negation of its first literal, and assume that clause's
//! other literals false as well. That must lead to a conflict, by the hints that follow the negated
//! number of that clause.

use std::io::BufRead;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::lrat_file::{Reader, Step};
use crate::{
    base::{
        budget::{Budget, Flow},
        error::Error,
    },
    encode::cnf::{Cnf, Lit, Var},
};

/// The first bytes of files that were packed, each with the program that unpacks them.
const PACKED: [(&[u8], &str); 4] = [
    (b"\x1f\x8b", "gunzip"),
    (b"\xfd7zXZ", "unxz"),
    (b"\x28\xb5\x2f\xfd", "unzstd"),
    (b"BZh", "bunzip2"),
];

type Checked<T = ()> = Result<T, &'static str>;

#[derive(Default)]
struct Checker {
    clauses: FxHashMap<i64, Box<[Lit]>>,
    /// The formula's variables keep their numbers, and the proof's own get the next free ones.
    stated: usize,
    extension: FxHashMap<u64, Var>,
    /// The value of each variable in the current step.
    values: Vec<Option<bool>>,
    assigned: Vec<Lit>,
    /// For each literal, the clauses that have had it. This is kept from the first RAT step on.
    occurrences: Option<FxHashMap<i32, Vec<i64>>>,
}

/// Checks that `proof`, which errors call `name`, shows that `cnf` has no model.
pub(super) fn check(cnf: &Cnf, mut proof: impl BufRead, name: &str, budget: &Budget) -> Flow {
    let start = proof.fill_buf().map_err(Error::file(name))?;
    if let Some((_, program)) = PACKED.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(
            Error::Invalid(format!("{name} is compressed; unpack it with {program}")).into()
        );
    }
    let clauses = (1..).zip(budget.watch(cnf.clauses.iter()).map(Box::from)).collect();
    let (stated, values) = (cnf.variables, vec![None; cnf.variables]);
    let mut checker = Checker { clauses, stated, values, ..Checker::default() };
    let mut reader = Reader::new(proof).map_err(Error::file(name))?;
    for number in 1u64.. {
        budget.check()?;
        let is_done = match reader.next() {
            Ok(None) => break,
            Ok(Some(step)) => checker.step(step).map_err(String::from),
            Err(error) => Err(error.to_string()),
        };
        let unit = if reader.is_binary { "step" } else { "line" };
        if is_done.map_err(|why| Error::Rejected(format!("{name}, {unit} {number}: {why}")))? {
            return Ok(());
        }
    }
    Err(Error::Rejected(format!("{name} ends before it derives the empty clause")).into())
}

impl Checker {
    /// Says whether the step completes the proof.
    fn step(&mut self, step: Step) -> Checked<bool> {
        match step {
            Step::Nothing => {}
            Step::Delete(ids) => ids.iter().for_each(|id| drop(self.clauses.remove(id))),
            Step::Add { id: ..=0, .. } => return Err("a clause's number must be 1 or more"),
            Step::Add { id, literals, hints } => {
                let clause: Box<[Lit]> =
                    literals.iter().map(|&it| self.literal(it)).try_collect()?;
                self.derive(&clause, &hints)?;
                if let Some(occurrences) = &mut self.occurrences {
                    clause
                        .iter()
                        .for_each(|lit| occurrences.entry(lit.number()).or_default().push(id));
                }
                self.clauses.insert(id, clause);
                return Ok(literals.is_empty());
            }
        }
        Ok(false)
    }

    fn literal(&mut self, number: i64) -> Checked<Lit> {
        if let Some(lit) = Lit::from_number(number, self.stated) {
            return Ok(lit);
        }
        i32::try_from(self.values.len() + 1).map_err(|_| "there are too many variables")?;
        let var = *self.extension.entry(number.unsigned_abs()).or_insert_with(|| {
            self.values.push(None);
            Var::new(self.values.len() - 1)
        });
        Ok(if number > 0 { var.lit() } else { !var.lit() })
    }

    fn derive(&mut self, clause: &[Lit], hints: &[i64]) -> Checked {
        self.undo(0);
        let mut groups = hints.chunk_by(|_, &next| next > 0).peekable();
        let own = groups.next_if(|group| group[0] > 0).unwrap_or_default();
        if self.refutes(clause.iter().copied(), own)? {
            return Ok(());
        }
        const NO_CONFLICT: &str = "the hints lead to no conflict";
        let (pivot, assumed) = (!*clause.first().ok_or(NO_CONFLICT)?, self.assigned.len());
        let hints_for: FxHashMap<u64, &[i64]> =
            groups.map(|it| (it[0].unsigned_abs(), &it[1..])).collect();
        for id in self.clauses_with(pivot) {
            let others =
                self.clauses[&id].iter().copied().filter(|&lit| lit != pivot).collect_vec();
            if !self.refutes(others, hints_for.get(&id.unsigned_abs()).unwrap_or(&&[][..]))? {
                return Err(NO_CONFLICT);
            }
            self.undo(assumed);
        }
        Ok(())
    }

    /// Assumes some literals false, and says whether that and the hints lead to a conflict.
    fn refutes(&mut self, literals: impl IntoIterator<Item = Lit>, hints: &[i64]) -> Checked<bool> {
        if !literals.into_iter().all(|lit| self.assume(!lit)) {
            return Ok(true);
        }
        for hint in hints {
            let hinted = self.clauses.get(hint).ok_or("a hint names no clause")?;
            let mut open =
                hinted.iter().filter(|lit| self.values[lit.var()] != Some(!lit.is_positive()));
            let Some(&forced) = open.next() else { return Ok(true) };
            if open.any(|&other| other != forced) {
                return Err("a hinted clause forces nothing");
            }
            self.assume(forced);
        }
        Ok(false)
    }

    /// Makes a literal true, unless it is false already.
    fn assume(&mut self, lit: Lit) -> bool {
        let value = self.values[lit.var()].get_or_insert_with(|| {
            self.assigned.push(lit);
            lit.is_positive()
        });
        *value == lit.is_positive()
    }

    /// Takes back all assumptions but the first so many.
    fn undo(&mut self, kept: usize) {
        self.assigned.drain(kept..).for_each(|lit| self.values[lit.var()] = None);
    }

    fn clauses_with(&mut self, lit: Lit) -> Vec<i64> {
        let clauses = &self.clauses;
        let occurrences = self.occurrences.get_or_insert_with(|| {
            let pairs =
                clauses.iter().flat_map(|(&id, it)| it.iter().map(move |lit| (lit.number(), id)));
            pairs.into_group_map().into_iter().collect()
        });
        let ids = occurrences.entry(lit.number()).or_default();
        ids.retain(|id| clauses.get(id).is_some_and(|clause| clause.contains(&lit)));
        ids.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::read_clauses;

    /// The formula has no model, though it would have one without any of its clauses.
    fn verdict(proof: impl AsRef<[u8]>) -> Result<(), String> {
        let cnf = read_clauses("p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0").unwrap();
        check(&cnf, proof.as_ref(), "p", &Budget::endless()).map_err(|it| format!("{it:?}"))
    }

    #[test]
    fn a_proof_may_define_variables_and_be_binary() {
        assert_eq!(verdict("c plain\n5 1 0 1 2 0\n5 d 1 2 0\n6 0 5 3 4 0\n"), Ok(()));
        assert_eq!(verdict(b"a\x0a\x02\0\x02\x04\0d\x02\x04\0a\x0c\0\x0a\x06\x08\0"), Ok(()));
        let defined = "5 900 -1 0 0\n6 -900 1 0 0\n7 900 0 5 1 2 0\n8 0 7 6 3 4 0\n";
        assert_eq!(verdict(defined), Ok(()));
        assert_eq!(verdict("5 1 0 -3 1 -4 2 0\n6 0 5 3 4 0\n"), Ok(()));
    }

    #[test]
    fn the_rat_rule_needs_every_clause_with_the_opposite_literal() {
        for (proof, why) in [
            (&b"5 1 0 -3 1 0\n6 0 5 3 4 0\n"[..], "line 1: the hints lead to no conflict"),
            (b"5 9 0 0\n6 -9 0 0\n7 0 5 6 0\n", "line 2: the hints lead to no conflict"),
            (b"5 9 0 0\n5 d 5 0\n6 -9 0 0\n7 0 5 6 0\n", "line 4: a hint names no clause"),
            (b"5 0 0\n", "line 1: the hints lead to no conflict"),
            (b"a\x0a\x02\0\x02", "step 1: the file ends"),
            (b"\x1f\x8b\x08", "gunzip"),
        ] {
            assert!(verdict(proof).unwrap_err().contains(why), "{why}");
        }
    }
}
