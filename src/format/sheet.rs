//! What every writer of a formula is handed.

use std::io::{self, Write};

use super::dimacs::key::write_key;
use crate::{cnf::Lit, encode::Formula, instance::Instance, model::Goal};

/// A formula, and what a file must say about it.
pub(crate) struct Sheet<'a> {
    pub instance: Instance<'a>,
    pub formula: Formula,
    pub comments: Vec<String>,
    /// What the file asks of the size, if the formula leaves that open.
    pub objective: Option<Goal>,
}

impl Sheet<'_> {
    /// Writes the comments and the key, each line after `mark`.
    pub(super) fn write_comments(&self, mark: char, out: &mut dyn Write) -> io::Result<()> {
        self.comments.iter().try_for_each(|comment| writeln!(out, "{mark} {comment}"))?;
        write_key(self.instance, &self.formula, mark, out)
    }

    /// The inputs that add to the size.
    pub(super) fn counted(&self) -> impl Iterator<Item = Lit> + Clone {
        let count = self.formula.choices.iter().filter(|choice| choice.is_counted()).count();
        self.formula.constraints.input_lits().take(count)
    }
}
