//! What a front end asks of a problem besides a request. None of it searches.

use std::borrow::Cow;

use num_bigint::BigUint;
use serde::Serialize;

use super::{Request, Spec};
use crate::{
    base::{
        count::Count,
        error::{Error, Result},
    },
    model::{Question, Solution},
    problem::{
        board::{Piece, PieceSet, Topology},
        instance::AnyProblem,
        rules::Rule,
        values::AnySolution,
    },
    report::{
        position::Survey,
        solutions::{Format, Printer},
    },
    solve::Solver,
};

impl AnyProblem {
    /// The problem in words.
    pub fn subject(&self) -> String {
        Question::Count.subject(self.as_instance().family())
    }

    /// The problem that a request is about, given the spec that this one was built from. Nothing is read again.
    pub fn posed_for(&self, request: &Request, spec: &Spec) -> Result<Cow<'_, Self>> {
        let question = request.question();
        if !request.implies_options() {
            return Ok(Cow::Borrowed(self));
        }
        let spec = request.apply_to(spec.clone().without_options_idle_in(question))?;
        spec.pose(self.clone()).map(Cow::Owned)
    }

    /// Why it has no solution, if that is known without a search.
    pub fn obstacle(&self) -> Result<Option<String>> {
        Ok(Solver::on_threads(1).obstacle(&self.as_instance())?.exact()?)
    }

    /// One of its solutions, as squares, vertices, tiles, rows or options.
    pub fn values_of(&self, solution: &Solution) -> AnySolution {
        self.as_instance().values_of(solution)
    }

    /// What `solve` would print for these values. Pieces on a board need not keep the rule.
    pub fn draw(&self, values: &AnySolution, format: Format) -> Result<Vec<u8>> {
        let instance = self.as_instance();
        let solution =
            instance.choices_of(values).map_err(|why| Error::Rejected(why.to_string()))?;
        format.require_among(Format::for_solutions_of(instance))?;
        let mut printer = Printer::new(format, false);
        let mut out = Vec::new();
        printer.print(instance, &solution, &mut out)?;
        printer.finish(None, &mut out).map(|()| out)
    }

    /// The problem as JSON and, for a small board, what pieces on these squares attack. The squares are
    /// numbered from 0 in reading order.
    pub fn survey(&self, occupied: &[u64]) -> impl Serialize + use<> {
        Survey::of(self.as_instance(), occupied)
    }
}

/// The values that a front end can offer for three options of a problem.
#[derive(Serialize)]
pub struct Names {
    piece: Vec<&'static str>,
    rule: Vec<&'static str>,
    topology: Vec<&'static str>,
}

/// The built-in pieces, the rules and the topologies.
pub fn names() -> Names {
    Names {
        piece: PieceSet::built_in().iter().map(Piece::plural).collect(),
        rule: Rule::ALL.iter().map(|rule| rule.name()).collect(),
        topology: Topology::ALL.iter().map(|topology| topology.name()).collect(),
    }
}

/// A count as a type that other crates know. The library's own API has no type of a dependency.
pub fn whole_number(count: &Count) -> BigUint {
    count.0.clone()
}
