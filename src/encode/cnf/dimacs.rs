//! Plain DIMACS, as an outside solver is handed it.

use std::io::{self, Write};

use super::{Cnf, Lit};

pub(crate) fn write_clause(clause: &[Lit], out: &mut dyn Write) -> io::Result<()> {
    clause.iter().try_for_each(|lit| write!(out, "{} ", lit.number()))?;
    out.write_all(b"0\n")
}

/// Writes a formula with no comments.
pub(crate) fn write_plain_dimacs(cnf: &Cnf, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "p cnf {} {}", cnf.variables, cnf.clauses.len())?;
    cnf.clauses.iter().try_for_each(|clause| write_clause(clause, out))
}
