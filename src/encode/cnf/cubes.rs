//! Divides a formula's models among *cubes*, for cube and conquer. A cube is a list of literals to assume.
//!
//! The cubes are the leaves of a binary tree of decisions, so every assignment lies in exactly one,
//! whichever variables are chosen. The choice only serves to make the parts alike in size.

use std::{cmp::Reverse, collections::BinaryHeap};

use itertools::Itertools;

use super::{Cnf, Lit, Var};
use crate::base::{
    budget::{Budget, Flow},
    index::Lists,
};

/// How many variables are tried out for each decision.
const CANDIDATES: usize = 64;

/// That many cubes on the `inputs`, or fewer if unit propagation settles each of them first.
pub(crate) fn cubes(
    cnf: &Cnf,
    inputs: &[Var],
    wanted: usize,
    budget: &Budget,
) -> Flow<Vec<Vec<Lit>>> {
    let mut assignment = Assignment::new(cnf);
    let mut units = cnf.clauses.iter().filter(|clause| clause.len() == 1);
    if !units.all(|unit| assignment.assume(unit[0])) {
        return Ok(vec![Vec::new()]);
    }
    let root = assignment.trail.len();
    // The cube that forces the least is split first.
    let (mut open, mut settled) = (BinaryHeap::from([Reverse((0, Vec::new()))]), Vec::new());
    while open.len() + settled.len() < wanted {
        let Some(Reverse((_, cube))) = open.pop() else { break };
        assignment.undo_to(root);
        let is_consistent = cube.iter().all(|&lit| assignment.assume(lit));
        match if is_consistent { assignment.best_decision(inputs, budget)? } else { None } {
            Some(branches) => open.extend(
                branches.map(|(forced, lit)| Reverse((forced, [&cube[..], &[lit]].concat()))),
            ),
            None => settled.push(cube),
        }
    }
    Ok(open.into_iter().map(|it| it.0.1).chain(settled).sorted().collect())
}

/// Some values, with all that unit propagation makes of them.
struct Assignment<'a> {
    cnf: &'a Cnf,
    /// For each literal, the clauses that have it.
    occurrences: Lists<u32>,
    is_true: Vec<bool>,
    trail: Vec<Lit>,
}

impl<'a> Assignment<'a> {
    fn new(cnf: &'a Cnf) -> Self {
        let occurrences = Lists::grouped(2 * cnf.variables, || {
            let clauses = cnf.clauses.iter().zip(0..);
            clauses.flat_map(|(clause, at)| clause.iter().map(move |lit| (lit.0 as usize, at)))
        });
        Self { cnf, occurrences, is_true: vec![false; 2 * cnf.variables], trail: Vec::new() }
    }

    fn holds(&self, lit: Lit) -> bool {
        self.is_true[lit.0 as usize]
    }

    /// Makes a literal true with all that it forces, and says whether that went without a conflict.
    fn assume(&mut self, lit: Lit) -> bool {
        let mut pending = vec![lit];
        while let Some(lit) = pending.pop() {
            if self.holds(!lit) {
                return false;
            } else if std::mem::replace(&mut self.is_true[lit.0 as usize], true) {
                continue;
            }
            self.trail.push(lit);
            for &at in self.occurrences.get((!lit).0 as usize) {
                let clause = self.cnf.clauses.get(at as usize);
                match clause.iter().filter(|&&it| !self.holds(!it)).at_most_one() {
                    Ok(None) => return false,
                    Ok(Some(&last)) => pending.push(last),
                    Err(_) => {}
                }
            }
        }
        true
    }

    fn undo_to(&mut self, length: usize) {
        self.trail.drain(length..).for_each(|lit| self.is_true[lit.0 as usize] = false);
    }

    /// The two literals of the input that forces the most either way, each with how many variables then have
    /// a value. An input that can only go one way is no decision.
    fn best_decision(
        &mut self,
        inputs: &[Var],
        budget: &Budget,
    ) -> Flow<Option<[(usize, Lit); 2]>> {
        loop {
            let is_free = |lit: &Lit| !self.holds(*lit) && !self.holds(!*lit);
            let free = inputs.iter().map(|var| var.lit()).filter(is_free).collect_vec();
            let (start, mut best) = (self.trail.len(), None);
            for &lit in free.iter().step_by(free.len().div_ceil(CANDIDATES).max(1)) {
                budget.check()?;
                let before = self.trail.len();
                let sizes = [lit, !lit].map(|lit| {
                    let size = self.assume(lit).then_some(self.trail.len());
                    self.undo_to(before);
                    size
                });
                match sizes {
                    [Some(yes), Some(no)] => {
                        best = best
                            .max(Some(((yes - before) * (no - before), [(yes, lit), (no, !lit)])))
                    }
                    [yes, _] if self.assume(if yes.is_some() { lit } else { !lit }) => {}
                    _ => return Ok(None),
                }
            }
            // What was forced meanwhile may have spoilt the best.
            if self.trail.len() == start {
                return Ok(best.map(|it| it.1));
            }
        }
    }
}
