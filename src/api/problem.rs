//! What a front end asks of a problem besides a request. None of it searches.

use std::borrow::Cow;

use itertools::Itertools;
use num_bigint::BigUint;
use serde::Serialize;

use super::{Request, Spec};
use crate::{
    base::{
        count::Count,
        error::{Error, Result},
        named::counted,
    },
    format::NOUNS,
    model::{Question, Solution},
    problem::{
        board::{Piece, PieceSet, Tiles, Topology},
        instance::AnyProblem,
        rules::Rule,
        values::AnySolution,
    },
    report::{
        position::{self, Layout, View},
        solutions::{Format, Printer},
    },
    solve::Solver,
};

impl AnyProblem {
    /// The problem in words.
    pub fn subject(&self) -> String {
        Question::Count.subject(self.as_instance().family())
    }

    /// What a request about it asks for, in words, with how many of the board's squares are not open.
    pub fn subject_of(&self, request: &Request) -> String {
        let instance = self.as_instance();
        let subject = request.question().subject(instance.family());
        let number = |cell| instance.board().map_or(0, |board| board.count(cell));
        let marks = NOUNS.into_iter().filter(|&(cell, _)| number(cell) > 0);
        let marks = marks.map(|(cell, noun)| counted(number(cell), noun)).join(", ");
        if marks.is_empty() { subject } else { format!("{subject} ({marks})") }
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
        let choices = self.as_instance().choices_of(values);
        self.print(&choices.map_err(|why| Error::Rejected(why.to_string()))?, format, None)
    }

    /// What stands on the board before any search: what is given, and each `own` piece that has a square to stand on.
    /// Such a piece is the number of its square, from 0 in reading order, and its kind.
    pub fn sketch(&self, own: &[(u64, usize)]) -> Solution {
        position::sketch(self.as_instance(), own)
    }

    /// The board with a solution's or a sketch's pieces on it, square by square, unless it is too large to draw.
    pub fn view(&self, pieces: &Solution) -> Option<View> {
        View::of(self.as_instance(), pieces)
    }

    /// The same as SVG.
    pub fn picture(&self, pieces: &Solution, title: &str) -> Result<Vec<u8>> {
        self.print(pieces, Format::Svg, Some(title))
    }

    /// What a file has said of the board.
    pub fn layout(&self) -> Option<Layout> {
        Layout::of(self.as_instance())
    }

    fn print(&self, solution: &Solution, format: Format, title: Option<&str>) -> Result<Vec<u8>> {
        let instance = self.as_instance();
        format.require_among(Format::for_solutions_of(instance))?;
        let mut printer = Printer::new(format, false);
        let mut out = Vec::new();
        printer.print(instance, solution, &mut out)?;
        printer.finish(title, &mut out).map(|()| out)
    }
}

/// The values that a front end can offer for some options of a problem.
#[derive(Serialize)]
pub struct Names {
    piece: Vec<&'static str>,
    tiles: Vec<&'static str>,
    rule: Vec<&'static str>,
    topology: Vec<&'static str>,
}

/// The built-in pieces and tiles, the rules and the topologies.
pub fn names() -> Names {
    Names {
        piece: PieceSet::built_in().iter().map(Piece::plural).collect(),
        tiles: PieceSet::built_in().all_tiles().map(Tiles::name).collect(),
        rule: Rule::ALL.iter().map(|rule| rule.name()).collect(),
        topology: Topology::ALL.iter().map(|topology| topology.name()).collect(),
    }
}

/// A count as a type that other crates know. The library's own API has no type of a dependency.
pub fn whole_number(count: &Count) -> BigUint {
    count.0.clone()
}
