//! Notes on options that were given but have no effect.

use itertools::Itertools;

use super::console::Console;

/// What a command makes use of, with the arguments that it was given.
#[derive(Clone, Copy)]
pub(super) struct Uses {
    /// It searches, so the engine matters.
    pub search: bool,
    /// It builds a formula, so the encodings matter.
    pub formula: bool,
    pub symmetry_breaking: bool,
    pub sat_solver: bool,
    /// It draws or shuffles something, or may run a local search.
    pub seed: bool,
}

impl Uses {
    pub const NOTHING: Self = Self {
        search: false,
        formula: false,
        symmetry_breaking: false,
        sat_solver: false,
        seed: false,
    };
}

impl Console {
    /// Says of the `options` that were given that they have no effect, and why.
    pub fn note_unused<'a>(&self, options: impl IntoIterator<Item = (&'a str, bool)>, why: &str) {
        let given = options
            .into_iter()
            .filter(|&(_, is_given)| is_given)
            .map(|(name, _)| name)
            .collect_vec();
        match given[..] {
            [] => {}
            [name] => self.omission(format_args!("{name} has no effect, since {why}")),
            _ => self.omission(format_args!("{} have no effect, since {why}", given.join(" and "))),
        }
    }
}
