//! OPB, the format of the Pseudo-Boolean Competition. It states cardinalities directly.

use std::io::Write;

use itertools::iproduct;

use super::dimacs::key::write_key;
use crate::{
    budget::{Budget, Flow},
    cnf::{Constraints, Kind, Lit},
    encode::Formula,
    instance::Instance,
    model::Case,
};

/// A bound on how many of some literals are true.
struct Inequality<'a> {
    lits: &'a [Lit],
    relation: Relation,
    bound: u64,
    /// A literal whose truth lifts the bound.
    escape: Option<Lit>,
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    AtLeast,
    AtMost,
    Exactly,
}

impl Inequality<'_> {
    fn bound(&self) -> i64 {
        self.bound.min(self.lits.len() as u64 + 1) as i64
    }

    /// Each literal with its factor. There is no <=, so for that both sides change sign.
    fn weighted(&self) -> impl Iterator<Item = (i64, Lit)> {
        let (sign, lift) = match self.relation {
            Relation::AtMost => (-1, self.lits.len() as i64 - self.bound()),
            Relation::AtLeast | Relation::Exactly => (1, self.bound()),
        };
        self.lits.iter().map(move |&lit| (sign, lit)).chain(self.escape.map(|lit| (lift, lit)))
    }

    /// Its relation and its right-hand side, as the format has them. A negated variable x counts as 1 - x.
    fn right_side(&self) -> (&'static str, i64) {
        if self.weighted().next().is_none() {
            // Nothing can meet it, and no single variable can meet this.
            return (">=", 2);
        }
        let moved: i64 = self.weighted().filter(|it| !it.1.is_positive()).map(|it| it.0).sum();
        match self.relation {
            Relation::AtLeast => (">=", self.bound() - moved),
            Relation::AtMost => (">=", -self.bound() - moved),
            Relation::Exactly => ("=", self.bound() - moved),
        }
    }
}

fn inequalities(constraints: &Constraints) -> impl Iterator<Item = Inequality<'_>> {
    use Relation::{AtLeast, AtMost, Exactly};
    constraints
        .blocks
        .iter()
        .flat_map(|block| {
            let (each, totals) = match block.kind {
                Kind::AtLeastOne => (vec![(AtLeast, 1)], vec![]),
                Kind::AtMostOne => (vec![(AtMost, 1)], vec![]),
                Kind::Unless { least, most } => (vec![(AtLeast, least), (AtMost, most)], vec![]),
                Kind::Total { least, most } if least == most => (vec![], vec![(Exactly, least)]),
                Kind::Total { least, most } => (vec![], vec![(AtLeast, least), (AtMost, most)]),
            };
            let escapes = usize::from(matches!(block.kind, Kind::Unless { .. }));
            let lists =
                iproduct!(block.lists.iter(), each).map(move |(list, (relation, bound))| {
                    let (escape, lits) = list.split_at(escapes);
                    Inequality { lits, relation, bound, escape: escape.first().copied() }
                });
            let lits = block.lists.entries();
            let total = move |(relation, bound)| Inequality { lits, relation, bound, escape: None };
            lists.chain(totals.into_iter().map(total))
        })
        .filter(|it| match it.relation {
            Relation::AtLeast => it.bound > 0,
            Relation::AtMost => it.bound < it.lits.len() as u64,
            Relation::Exactly => it.bound > 0 || !it.lits.is_empty(),
        })
}

/// Streams a case as OPB, and returns the numbers of variables and constraints.
pub(crate) fn write_opb(
    (instance, case): (Instance, Case),
    comments: &[String],
    budget: &Budget,
    out: &mut dyn Write,
) -> Flow<(usize, usize)> {
    let formula = Formula::of(case, budget)?;
    let constraints = &formula.constraints;
    // The format has no formula without a variable or a constraint, so one is fixed as a stand-in.
    let needs_stand_in = constraints.variables == 0 || inequalities(constraints).next().is_none();
    let variables = constraints.variables + usize::from(needs_stand_in);
    let count = inequalities(constraints).count() + usize::from(needs_stand_in);
    let equalities = inequalities(constraints).filter(|it| it.right_side().0 == "=").count()
        + usize::from(needs_stand_in);
    // The most bits that the numbers of one constraint take when they are added without signs.
    let magnitude = |it: Inequality| {
        it.weighted().map(|it| it.0.unsigned_abs()).sum::<u64>().max(1)
            + it.right_side().1.unsigned_abs()
    };
    let bits = inequalities(constraints).map(magnitude).fold(1, u64::max).ilog2() + 1;
    writeln!(
        out,
        "* #variable= {variables} #constraint= {count} #equal= {equalities} intsize= {bits}"
    )?;
    comments.iter().try_for_each(|comment| writeln!(out, "* {comment}"))?;
    write_key(instance, &formula, '*', out)?;
    if needs_stand_in {
        writeln!(out, "+1 x{variables} = 0 ;")?;
    }
    for inequality in inequalities(constraints) {
        budget.check()?;
        let (relation, bound) = inequality.right_side();
        if inequality.weighted().next().is_none() {
            write!(out, "+1 x1 ")?;
        }
        for (factor, lit) in inequality.weighted() {
            write!(
                out,
                "{:+} x{} ",
                factor * i64::from(lit.number().signum()),
                lit.number().abs()
            )?;
        }
        writeln!(out, "{relation} {bound} ;")?;
    }
    Ok((variables, count))
}
