//! OPB, the format of the Pseudo-Boolean Competition. It states cardinalities directly.

use std::io::Write;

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
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    AtLeast,
    AtMost,
    Exactly,
}

impl Inequality<'_> {
    /// The sign of its terms, its relation and its right-hand side, as the format has them.
    fn terms(&self) -> (i32, &'static str, i64) {
        if self.lits.is_empty() {
            // Nothing can meet it, and no single variable can meet this.
            return (1, ">=", 2);
        }
        // There is no <=, so both sides change sign. A negated variable x counts as 1 - x.
        let sign = if self.relation == Relation::AtMost { -1 } else { 1 };
        let negated = self.lits.iter().filter(|lit| !lit.is_positive()).count() as i64;
        let bound = self.bound.min(self.lits.len() as u64 + 1) as i64 - negated;
        (sign, if self.relation == Relation::Exactly { "=" } else { ">=" }, i64::from(sign) * bound)
    }
}

fn inequalities(constraints: &Constraints) -> impl Iterator<Item = Inequality<'_>> {
    constraints
        .blocks
        .iter()
        .flat_map(|block| {
            let (each, totals) = match block.kind {
                Kind::AtLeastOne => (Some(Relation::AtLeast), vec![]),
                Kind::AtMostOne => (Some(Relation::AtMost), vec![]),
                Kind::Total { least, most } if least == most => {
                    (None, vec![(Relation::Exactly, least)])
                }
                Kind::Total { least, most } => {
                    (None, vec![(Relation::AtLeast, least), (Relation::AtMost, most)])
                }
            };
            let lists = block
                .lists
                .iter()
                .filter_map(move |lits| Some(Inequality { lits, relation: each?, bound: 1 }));
            let lits = block.lists.entries();
            lists.chain(totals.into_iter().map(move |(relation, bound)| Inequality {
                lits,
                relation,
                bound,
            }))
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
    let equalities = inequalities(constraints).filter(|it| it.terms().1 == "=").count()
        + usize::from(needs_stand_in);
    // The most bits that the numbers of one constraint take when they are added without signs.
    let magnitude = |it: Inequality| it.lits.len().max(1) as u64 + it.terms().2.unsigned_abs();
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
        let (sign, relation, bound) = inequality.terms();
        if inequality.lits.is_empty() {
            write!(out, "+1 x1 ")?;
        }
        for lit in inequality.lits {
            write!(out, "{:+} x{} ", sign * lit.number().signum(), lit.number().abs())?;
        }
        writeln!(out, "{relation} {bound} ;")?;
    }
    Ok((variables, count))
}
