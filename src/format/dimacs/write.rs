//! Writes formulas.

use std::io::{self, Write};

use itertools::Itertools;

use super::key::{version, write_key};
use crate::{
    budget::{Budget, Flow},
    cnf::{Amo, Cnf, CnfSize, Constraints, Lit},
    encode::Formula,
    instance::Instance,
    model::Case,
};

fn write_clause(clause: &[Lit], out: &mut dyn Write) -> io::Result<()> {
    clause.iter().try_for_each(|lit| write!(out, "{} ", lit.number()))?;
    out.write_all(b"0\n")
}

/// Writes a formula with no comments.
pub(crate) fn write_plain_dimacs(cnf: &Cnf, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "p cnf {} {}", cnf.variables, cnf.clauses.len())?;
    cnf.clauses.iter().try_for_each(|clause| write_clause(clause, out))
}

/// Streams the clauses, each after `prefix`, with a comment before each block.
fn write_blocks(
    constraints: &Constraints,
    amo: Amo,
    prefix: &str,
    budget: &Budget,
    out: &mut dyn Write,
) -> Flow {
    let mut variables = constraints.variables;
    for block in &constraints.blocks {
        writeln!(out, "c Clauses: {}", block.meaning.escape_debug())?;
        variables = block.encode(amo, variables, &mut |clause| {
            budget.check()?;
            out.write_all(prefix.as_bytes())?;
            Ok(write_clause(clause, out)?)
        })?;
    }
    Ok(())
}

/// Streams a case as DIMACS. It is encoded twice, first only to count the clauses for the header.
pub(crate) fn write_dimacs(
    (instance, case): (Instance, Case),
    comments: &[String],
    amo: Amo,
    budget: &Budget,
    out: &mut dyn Write,
) -> Flow<CnfSize> {
    let formula = Formula::of(case, budget)?;
    let size = CnfSize::of(&formula.constraints, amo, budget)?;
    writeln!(out, "c boardcover cnf {}\nc t pmc", version(instance))?;
    comments.iter().try_for_each(|comment| writeln!(out, "c {comment}"))?;
    writeln!(out, "c There is one model for each solution, with or without projection.")?;
    write_key(instance, &formula, 'c', out)?;
    writeln!(out, "p cnf {} {}", size.variables, size.clauses)?;
    // Ganak refuses a file that also has the older `c ind`.
    out.write_all(b"c p show ")?;
    write_clause(&formula.constraints.input_lits().collect_vec(), out)?;
    write_blocks(&formula.constraints, amo, "", budget, out)?;
    Ok(size)
}

/// Streams a case as hard clauses, and a soft one for each input of kind 0: for it if `maximise`, and
/// otherwise against it.
pub(crate) fn write_wcnf(
    (instance, case): (Instance, Case),
    maximise: bool,
    comments: &[String],
    amo: Amo,
    budget: &Budget,
    out: &mut dyn Write,
) -> Flow<CnfSize> {
    let formula = Formula::of(case, budget)?;
    let size = CnfSize::of(&formula.constraints, amo, budget)?;
    let inputs = formula.choices.iter().filter(|choice| choice.is_counted()).count();
    comments.iter().try_for_each(|comment| writeln!(out, "c {comment}"))?;
    writeln!(
        out,
        "c The optimum is {}the least cost.",
        if maximise { format!("{inputs} minus ") } else { String::new() }
    )?;
    write_key(instance, &formula, 'c', out)?;
    write_blocks(&formula.constraints, amo, "h ", budget, out)?;
    for lit in formula.constraints.input_lits().take(inputs) {
        writeln!(out, "1 {} 0", if maximise { lit } else { !lit }.number())?;
    }
    Ok(CnfSize { clauses: size.clauses + inputs as u64, ..size })
}
