//! A formula as linear constraints on variables that are 0 or 1, which state cardinalities directly.

pub(super) mod lp;
pub(super) mod opb;

use itertools::{Itertools, iproduct};

use crate::cnf::{Constraints, Kind, Lit, Var};

/// The sum of some variables times their factors is at least the `bound`, or exactly that.
struct Row {
    terms: Vec<(i64, Var)>,
    is_equation: bool,
    bound: i64,
}

#[derive(Clone, Copy)]
enum Relation {
    AtLeast,
    AtMost,
    Exactly,
}

impl Row {
    /// Bounds how many of some literals are true, unless the `escape` is. It is `None` if that always holds.
    fn counting(lits: &[Lit], relation: Relation, bound: u64, escape: Option<Lit>) -> Option<Self> {
        let (count, bound) = (lits.len() as i64, bound.min(lits.len() as u64 + 1) as i64);
        // OPB has no <=, so for that both sides change sign.
        let (sign, lift, is_needed) = match relation {
            Relation::AtLeast => (1, bound, bound > 0),
            Relation::AtMost => (-1, count - bound, bound < count),
            Relation::Exactly => (1, bound, bound > 0 || count > 0),
        };
        let weighted = lits.iter().map(|&lit| (sign, lit)).chain(escape.map(|lit| (lift, lit)));
        // A negated variable x counts as 1 - x.
        let moved: i64 = weighted.clone().filter(|it| !it.1.is_positive()).map(|it| it.0).sum();
        let term = |(factor, lit): (i64, Lit)| {
            (if lit.is_positive() { factor } else { -factor }, lit.var())
        };
        let (terms, is_equation) =
            (weighted.map(term).collect_vec(), matches!(relation, Relation::Exactly));
        is_needed.then(|| match terms.is_empty() {
            // Nothing can meet it, and no single variable can meet this.
            true => Self { terms: vec![(1, Var::new(0))], is_equation: false, bound: 2 },
            false => Self { terms, is_equation, bound: sign * bound - moved },
        })
    }

    fn relation(&self) -> &'static str {
        if self.is_equation { "=" } else { ">=" }
    }
}

/// The number of variables, and the rows. Neither format can do without a variable or a row, so where one is
/// lacking a further variable is fixed as a stand-in.
fn system(constraints: &Constraints) -> (usize, impl Iterator<Item = Row>) {
    let needs_stand_in = constraints.variables == 0 || rows(constraints).next().is_none();
    let terms = vec![(1, Var::new(constraints.variables))];
    let stand_in = needs_stand_in.then_some(Row { terms, is_equation: true, bound: 0 });
    (
        constraints.variables + usize::from(needs_stand_in),
        stand_in.into_iter().chain(rows(constraints)),
    )
}

fn rows(constraints: &Constraints) -> impl Iterator<Item = Row> {
    use Relation::{AtLeast, AtMost, Exactly};
    constraints.blocks.iter().flat_map(|block| {
        let (each, totals) = match block.kind {
            Kind::AtLeastOne => (vec![(AtLeast, 1)], vec![]),
            Kind::AtMostOne => (vec![(AtMost, 1)], vec![]),
            Kind::Unless { least, most } => (vec![(AtLeast, least), (AtMost, most)], vec![]),
            Kind::Total { least, most } if least == most => (vec![], vec![(Exactly, least)]),
            Kind::Total { least, most } => (vec![], vec![(AtLeast, least), (AtMost, most)]),
        };
        let escapes = usize::from(matches!(block.kind, Kind::Unless { .. }));
        let lists = iproduct!(block.lists.iter(), each).map(move |(list, (relation, bound))| {
            let (escape, lits) = list.split_at(escapes);
            Row::counting(lits, relation, bound, escape.first().copied())
        });
        let total = |(relation, bound)| Row::counting(block.lists.entries(), relation, bound, None);
        lists.chain(totals.into_iter().map(total)).flatten()
    })
}
