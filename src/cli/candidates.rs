//! Who takes part in `compare`.

use clap::Args;
use itertools::Itertools;

use super::{
    console::Console,
    options::{self, one_of},
};
use crate::{
    base::{error::Result, process::SatCommand},
    encode::{
        CardinalityOrder,
        cnf::{Amo, Cardinality},
    },
    engine::Engine,
    model::Question,
    solve::Solver,
    task::{compare::Candidate, program},
};

#[derive(Args)]
#[command(next_help_heading = "Candidates (repeat an option to compare several)")]
pub(super) struct CandidateOptions {
    /// The engines to compare [default: all that fit]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(Engine::ALL, Engine::name))]
    pub engines: Vec<Engine>,
    /// An at-most-one encoding for formulas
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(Amo::ALL, Amo::name))]
    amo: Vec<Amo>,
    /// How formulas say how many pieces there are
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(Cardinality::ALL, Cardinality::name))]
    cardinality: Vec<Cardinality>,
    /// The order of the pieces in that count
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(CardinalityOrder::ALL, CardinalityOrder::name))]
    cardinality_order: Vec<CardinalityOrder>,
    /// Keep one model of each class under symmetry in formulas; =no,yes compares both ways
    #[arg(long, value_name = "WHETHER", value_delimiter = ',', value_parser = ["no", "yes"])]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    break_symmetry: Vec<String>,
    /// A program for the sat engine, or varisat for the built-in one
    #[arg(long, value_name = "COMMAND")]
    sat_solver: Vec<SatCommand>,
    /// A model counter to run on the formula, such as ganak
    #[arg(long, value_name = "COMMAND")]
    model_counter: Vec<SatCommand>,
    /// Your own program. It reads the size or the board, and its answer is the last whole number that it prints
    #[arg(long, value_name = "COMMAND")]
    pub program: Vec<SatCommand>,
}

/// A label, and the solver that it describes.
type Variant = (String, Solver);

impl CandidateOptions {
    /// Refuses those that cannot answer a question, which may be asked `up_to_symmetry`.
    pub fn check(&self, question: Question, up_to_symmetry: bool) -> Result<()> {
        self.model_counter.iter().try_for_each(|_| options::require_counting(question))?;
        self.program.iter().try_for_each(|_| program::require_a_number(question))?;
        options::check_breaking(
            self.break_symmetry.contains(&"yes".into()),
            up_to_symmetry || !question.counts(),
        )
    }

    /// Names each option that varies the sat engine, if that takes no part.
    pub fn note_unused(&self, console: &Console) {
        let has_sat = self.engines.is_empty() || self.engines.contains(&Engine::Sat);
        if !has_sat && self.model_counter.is_empty() {
            let encodings = [
                ("--amo", !self.amo.is_empty()),
                ("--cardinality", !self.cardinality.is_empty()),
                ("--cardinality-order", !self.cardinality_order.is_empty()),
                ("--break-symmetry", !self.break_symmetry.is_empty()),
            ];
            console.note_unused(encodings, options::NO_SAT);
        }
        console.note_unused(
            [("--sat-solver", !has_sat && !self.sat_solver.is_empty())],
            options::NO_SAT,
        );
    }

    /// Each has the limits of `base`.
    pub fn candidates(&self, base: &Solver) -> Vec<Candidate> {
        let all =
            Engine::ALL.iter().filter(|&&engine| engine != Engine::Auto && self.engines.is_empty());
        let mut variants = Vec::new();
        for &engine in self.engines.iter().chain(all).unique() {
            let own = vec![(engine.to_string(), base.clone().engine(engine))];
            variants.extend(match engine {
                Engine::Sat => {
                    self.with_each_formula(vary(own, &self.sat_solver, Solver::sat_solver))
                }
                _ => own,
            });
        }
        for counter in &self.model_counter {
            let solver = base.clone().engine(Engine::Sat).model_counter(counter.clone());
            variants.extend(self.with_each_formula(vec![(counter.to_string(), solver)]));
        }
        let engines = variants.into_iter().map(|(label, solver)| (label, solver, None));
        let programs =
            self.program.iter().map(|it| (it.to_string(), base.clone(), Some(it.clone())));
        let candidate =
            |(label, solver, program)| Candidate { label, solver, program, is_dropped: false };
        engines.chain(programs).map(candidate).collect()
    }

    fn with_each_formula(&self, variants: Vec<Variant>) -> Vec<Variant> {
        const BROKEN: &str = "lex-leader";
        let variants = vary(variants, &self.amo, Solver::amo);
        let variants = vary(variants, &self.cardinality, Solver::cardinality);
        let variants = vary(variants, &self.cardinality_order, Solver::cardinality_order);
        let words = self.break_symmetry.iter().map(|it| if it == "yes" { BROKEN } else { "" });
        vary(variants, &words.collect_vec(), |solver, word| solver.break_symmetry(word == BROKEN))
    }
}

/// Each variant with each of the `values`, if any were given.
fn vary<T: Clone + ToString>(
    variants: Vec<Variant>,
    values: &[T],
    set: fn(Solver, T) -> Solver,
) -> Vec<Variant> {
    if values.is_empty() {
        return variants;
    }
    let with = |((label, solver), value): (Variant, &T)| {
        (format!("{label} {}", value.to_string()).trim_end().to_owned(), set(solver, value.clone()))
    };
    variants.into_iter().cartesian_product(values).map(with).collect()
}
