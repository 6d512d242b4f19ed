//! The frequencies of a reply, as values, as text and as a picture.

use num_bigint::BigUint;
use num_traits::One;

use crate::{
    base::error::Result,
    model::FrequencyTable,
    problem::{
        instance::{AnyProblem, Instance},
        values::AnyChoice,
    },
    report::frequencies,
};

/// A problem, and how many of its solutions have each part.
pub struct Tallies {
    pub(super) problem: AnyProblem,
    pub(super) table: FrequencyTable,
}

impl Tallies {
    /// Each part with its solutions. A tiling or a Sudoku leaves out those that have none.
    pub fn parts(&self) -> Vec<(AnyChoice, BigUint)> {
        let instance = self.problem.as_instance();
        let entry = |choice| (instance.value_of(choice), self.table.get(choice).clone());
        match instance {
            Instance::Tiling(_) | Instance::Sudoku(_) => {
                self.table.iter().map(|(choice, _)| entry(choice)).collect()
            }
            Instance::Board(_) | Instance::Graph(_) | Instance::Cover(_) => {
                instance.family().choices().map(entry).collect()
            }
        }
    }

    /// The number of solutions, in words.
    pub fn summary(&self) -> String {
        let total = &self.table.total;
        format!("{total} solution{} in all", if total.is_one() { "" } else { "s" })
    }

    /// What `count --frequencies` prints.
    pub fn lines(&self) -> Vec<String> {
        frequencies::lines(self.problem.as_instance(), &self.table)
    }

    /// What the heat map shows.
    pub fn caption(&self) -> String {
        frequencies::caption(self.problem.as_instance(), &self.table)
    }

    /// The heat map, in SVG.
    pub fn picture(&self) -> Result<String> {
        frequencies::heat_map(self.problem.as_instance(), &self.table)
    }
}
