//! Who takes part in a comparison.

use std::{num::NonZeroU32, time::Duration};

use itertools::Itertools;

use super::{
    Listener, Options, Timed, Uses,
    option_use::{NO_DLX, NO_SAT},
};
use crate::{
    base::{error::Result, message::Setting, process::SatCommand},
    encode::{
        CardinalityOrder,
        cnf::{Amo, Cardinality},
    },
    engine::{Branching, Engine},
    format::note::Note,
    model::Question,
    problem::instance::Instance,
    solve::Solver,
    task::{
        compare::{Candidate, Comparison, Contest, Repeats},
        program,
    },
};

/// A request to time engines side by side.
#[derive(Clone, Debug, Default)]
pub struct Compare {
    /// What they are asked.
    pub question: Question,
    /// If there are none, the engine of the options, or else all that fit.
    pub engines: Vec<Engine>,
    /// The measured runs of each. By default there are up to five, in about a second.
    pub runs: Option<NonZeroU32>,
    /// The runs before those. By default there is one, unless it takes a second.
    pub warmup: Option<u32>,
    /// The measured runs of each go on until they have taken this long, which a coarse clock needs.
    pub least_time: Duration,
    pub(crate) lineup: Lineup,
}

/// The variants of `dlx` and of `sat` that take part, which are all combinations of these, and the programs that do.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lineup {
    pub branching: Vec<Branching>,
    pub amo: Vec<Amo>,
    pub cardinality: Vec<Cardinality>,
    pub cardinality_order: Vec<CardinalityOrder>,
    pub break_symmetry: Vec<bool>,
    pub sat_solvers: Vec<SatCommand>,
    pub model_counters: Vec<SatCommand>,
    pub programs: Vec<SatCommand>,
    /// Whether a program reads only the board's size, because that is how the board was given.
    pub programs_read_the_size: bool,
}

/// A label, and the solver that it describes.
type Variant = (String, Solver);

impl Compare {
    /// The engines that were asked for, here or in the options.
    fn named_engines(&self, options: &Options) -> Vec<Engine> {
        let of_options = Some(options.engine).filter(|&engine| engine != Engine::Auto);
        self.engines.iter().copied().chain(of_options).unique().collect()
    }

    /// Everyone who takes part. Each has the limits of the options.
    pub(super) fn candidates(&self, options: &Options) -> Vec<Candidate> {
        let lineup = self.lineup.with(options);
        let limited = options.solver_for_timing();
        let named = self.named_engines(options);
        let mut variants = Vec::new();
        for engine in if named.is_empty() { Engine::real().collect() } else { named.clone() } {
            let plain = vec![(engine.to_string(), limited.clone().engine(engine))];
            variants.extend(match engine {
                Engine::Sat => {
                    lineup.with_each_formula(vary(plain, &lineup.sat_solvers, Solver::sat_solver))
                }
                Engine::Dlx => vary(plain, &lineup.branching, Solver::branching),
                _ => plain,
            });
        }
        for counter in &lineup.model_counters {
            let solver = limited.clone().engine(Engine::Sat).model_counter(counter.clone());
            variants.extend(lineup.with_each_formula(vec![(counter.to_string(), solver)]));
        }

        let candidate = |label, solver: Solver, program| {
            let is_required = named.contains(&solver.engine);
            Candidate { label, solver, program, is_required, is_dropped: false }
        };
        let engines = variants.into_iter().map(|(label, solver)| candidate(label, solver, None));
        let programs = lineup
            .programs
            .iter()
            .map(|command| candidate(command.to_string(), limited.clone(), Some(command.clone())));
        engines.chain(programs).collect()
    }

    /// Notes on the options that are only for engines that take no part.
    pub(super) fn unused(&self, options: &Options) -> Vec<Note> {
        let named = self.named_engines(options);
        if named.is_empty() {
            return Vec::new();
        }
        let lineup = self.lineup.with(options);
        let has_sat = named.contains(&Engine::Sat);
        let has_formula = has_sat || !lineup.model_counters.is_empty();
        let shuffles = has_formula && lineup.cardinality_order.contains(&CardinalityOrder::Random);
        let encodings = [
            (Setting::Amo, !lineup.amo.is_empty()),
            (Setting::Cardinality, !lineup.cardinality.is_empty()),
            (Setting::CardinalityOrder, !lineup.cardinality_order.is_empty()),
            (Setting::BreakSymmetry, !lineup.break_symmetry.is_empty()),
        ];
        let solvers = [(Setting::SatSolver, !lineup.sat_solvers.is_empty())];
        let rules = [(Setting::Branching, !lineup.branching.is_empty())];
        let notes = [
            Note::no_effect(encodings, NO_SAT).filter(|_| !has_formula),
            Note::no_effect(solvers, NO_SAT).filter(|_| !has_sat),
            Note::no_effect(rules, NO_DLX).filter(|_| !named.contains(&Engine::Dlx)),
            options.unused_seed().filter(|_| !shuffles && !Uses::of(&named).seed),
        ];
        notes.into_iter().flatten().collect()
    }
}

impl Lineup {
    /// The lineup with those values too that the options have for a single search.
    fn with(&self, options: &Options) -> Self {
        let mut lineup = self.clone();
        lineup.branching.extend(options.branching);
        lineup.amo.extend(Some(options.amo).filter(|&amo| amo != Amo::Auto));
        lineup
            .cardinality
            .extend(Some(options.cardinality).filter(|&encoding| encoding != Cardinality::Auto));
        lineup.cardinality_order.extend(
            Some(options.cardinality_order).filter(|&order| order != CardinalityOrder::Auto),
        );
        lineup.break_symmetry.extend(options.break_symmetry.then_some(true));
        lineup.sat_solvers.extend(options.sat_solver.clone());
        lineup
    }

    fn with_each_formula(&self, variants: Vec<Variant>) -> Vec<Variant> {
        const BROKEN: &str = "lex-leader";
        let variants = vary(variants, &self.amo, Solver::amo);
        let variants = vary(variants, &self.cardinality, Solver::cardinality);
        let variants = vary(variants, &self.cardinality_order, Solver::cardinality_order);
        let labels = self.break_symmetry.iter().map(|&breaks| if breaks { BROKEN } else { "" });
        vary(variants, &labels.collect_vec(), |solver, label| {
            solver.break_symmetry(label == BROKEN)
        })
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
    let with_value = |((label, solver), value): (Variant, &T)| {
        let label = format!("{label} {}", value.to_string());
        (label.trim_end().to_owned(), set(solver, value.clone()))
    };
    variants.into_iter().cartesian_product(values).map(with_value).collect()
}

/// Times the candidates on one problem.
pub(super) fn run(
    request: &Compare,
    instance: Instance,
    candidates: &mut [Candidate],
    listener: &mut dyn Listener,
) -> Result<Comparison> {
    let Compare { question, runs, warmup, least_time, ref lineup, engines: _ } = *request;
    let input = match lineup.programs[..] {
        [] => Vec::new(),
        _ => program::input_for(instance, lineup.programs_read_the_size)?,
    };
    let repeats = Repeats { warmup, runs: runs.map(NonZeroU32::get), least_time };
    let contest = Contest { instance, question, input: &input, repeats };
    Comparison::run(candidates, contest, &mut |entry| listener.hear_timing(Timed::of(entry)))
}
