//! OPB, the format of the Pseudo-Boolean Competition.

use std::io::{self, Write};

use super::{system, write_comment};
use crate::{
    base::budget::{Budget, Flow},
    encode::cnf::{CnfSize, Var},
    format::Sheet,
    model::Goal,
};

fn write_terms(terms: &[(i64, Var)], out: &mut dyn Write) -> io::Result<()> {
    terms.iter().try_for_each(|(factor, var)| write!(out, "{factor:+} x{} ", var.index() + 1))
}

/// Streams a formula. In the result, each constraint counts as a clause.
pub(crate) fn write_opb(sheet: &Sheet, budget: &Budget, out: &mut dyn Write) -> Flow<CnfSize> {
    let (variables, rows) = system(&sheet.formula.constraints);
    // There is only `min:`, so the most pieces are the least of their negative.
    let sign = sheet.objective.map(|goal| if goal == Goal::Max { -1 } else { 1 });
    let objective: Vec<_> = sheet.counted().filter_map(|lit| Some((sign?, lit.var()))).collect();
    // The most that the numbers of one line add up to without their signs.
    let (mut clauses, mut equations, mut magnitude) = (0, 0, objective.len().max(1) as u64);
    for row in budget.watch(rows) {
        let factors: u64 = row.terms.iter().map(|it| it.0.unsigned_abs()).sum();
        magnitude = magnitude.max(factors + row.bound.unsigned_abs());
        (clauses, equations) = (clauses + 1, equations + u64::from(row.is_equation));
    }
    budget.check()?;
    let bits = magnitude.ilog2() + 1;
    writeln!(
        out,
        "* #variable= {variables} #constraint= {clauses} #equal= {equations} intsize= {bits}"
    )?;
    if sheet.objective == Some(Goal::Max) {
        writeln!(out, "* The optimum is the least value of the objective, without its sign.")?;
    }
    sheet.write_comments(&mut |comment| write_comment('*', comment, out))?;
    if !objective.is_empty() {
        out.write_all(b"min: ")?;
        write_terms(&objective, out)?;
        out.write_all(b";\n")?;
    }
    for row in system(&sheet.formula.constraints).1 {
        budget.check()?;
        write_terms(&row.terms, out)?;
        writeln!(out, "{} {} ;", row.relation(), row.bound)?;
    }
    Ok(CnfSize { variables, clauses, literals: 0 })
}
