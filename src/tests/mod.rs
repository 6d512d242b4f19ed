//! Tests that reach inside the crate: to shrink thresholds, to cap the processor's level, or to plant
//! a wrong engine. Every random test is seeded, and names the seed that fails.
//!
//! `oracle/` draws random small problems and solves them by brute force. Each oracle has one file that holds the
//! engines, exports and certificates against it, and that lends its loop over seeds to the other tests:
//!
//! | Problems | Oracle | Loop |
//! |---|---|---|
//! | One kind of piece under a basic rule | `oracle/basic` | `boards::for_basic_problems` |
//! | General rules, on boards and graphs | `oracle/general` | `variants::for_general_problems` |
//! | Tilings and Sudokus | `oracle/puzzle` | `puzzles::for_puzzles` |
//! | Exact covers | `oracle/cover` | `covers::for_covers` |
//!
//! The other files each test one subject:
//!
//! | Subject | Files |
//! |---|---|
//! | What a problem means | `judges` (is this a solution?), `blocking` (when pieces block each other) |
//! | Engines, past the reach of brute force | `queens`, `optima`, `shortcuts` (faster counts), `sweeps` (each path), `auto` (who wins) |
//! | Runs | `draws` (random solutions), `frequencies`, `stops` (limits), `progress`, `jobs` (a count in units) |
//! | The viewer | `recordings` (the solutions of a recorded search) |
//! | Ranges of boards | `sequences` (one sweep for a strip, recurrences) |
//! | Formulas | `encodings` (one constraint), `exports` (cubes, shuffles, symmetry breaking) |
//! | Readers | `round_trips`, `puzzle_files` and `graph_files` (good files), `misreads` (people's slips), `mutations` (random damage) |
//! | Cross-checks | `verification` (planted faults), `reliances` (which runs are independent) |
//! | Listed certificates | `listings` (the checker's own judge, and its limits) |
//! | Proofs for VeriPB | `linear_proofs` |
//! | Sum-check proofs | `proofs`, `checkers` (the two agree), `forger` (a cheating prover) |
//!
//! This file has what they all share.

mod auto;
mod blocking;
mod boards;
mod checkers;
mod covers;
mod draws;
mod encodings;
mod exports;
mod forger;
mod frequencies;
mod graph_files;
#[cfg(feature = "cli")]
mod jobs;
mod judges;
mod linear_proofs;
mod listings;
mod misreads;
#[cfg(feature = "cli")]
mod mutations;
mod optima;
mod oracle;
mod progress;
mod proofs;
mod puzzle_files;
mod puzzles;
mod queens;
#[cfg(feature = "api")]
mod recordings;
mod reliances;
mod round_trips;
#[cfg(feature = "api")]
mod sequences;
mod shortcuts;
pub(crate) mod stops;
mod sweeps;
mod variants;
mod verification;

use std::{collections::HashMap, ops::ControlFlow};

use fastrand::Rng;
use itertools::Itertools;

use crate::{
    Amo, Cardinality, CardinalityOrder, Cnf, Count, Engine, Error, Outcome, Result, Solvable,
    Solver,
    engine::{Branching, Cpu, Method, tuning::Thresholds},
};

/// With these, small problems take the paths of large ones: every engine of a portfolio gets turns,
/// and the join takes its wide masks, all its tables, short ranks and tiny leaves.
pub(crate) const LOW_THRESHOLDS: Thresholds = Thresholds {
    tiny_problem: 0.0,
    choices_for_threads: 0,
    seconds_for_threads: 200e-9,
    tickets_per_thread: 1.5,
    measured_tickets: 3.0,
    seconds_per_report: 0.0,
    setup_factor: 0.0,
    keeps_places: true,
    choices_to_lead: 40,
    models_per_cube: 2,
    variables_for_symmetry: 0,
    first_local_turns: 0.0,
    seconds_per_entry_to_cut: 0.0,
    seconds_per_entry_to_sweep: 0.0,
    states_to_prune: 0.0,
    states_to_rank: 0.0,
    least_rows: 6,
    gain_to_join: 8.0,
    gain_by_residues: 0.0,
    states_per_piece: 5,
    options_for_shortcuts: 0,
    bytes_of_layers: 200,
    choices_to_propagate: 0,
    least_words: usize::MAX,
    simd_rows_for_threads: 0,
    narrow_mask_bits: 0,
    rank_divisor: 2,
    halves_per_leaf: 4,
    unrolled_groups: 0,
};

/// The engines that list the solutions of any problem.
const GENERAL: [Engine; 5] =
    [Engine::Auto, Engine::Backtrack, Engine::Dlx, Engine::Sat, Engine::Bitset];

/// The engines that count the solutions of any problem.
const GENERAL_AND_SWEEP: [Engine; 6] =
    [Engine::Auto, Engine::Backtrack, Engine::Dlx, Engine::Sat, Engine::Bitset, Engine::Sweep];

/// A method that is put in an engine's place.
#[derive(Clone, Copy)]
pub(crate) struct Impostor(pub &'static dyn Method);

impl std::fmt::Debug for Impostor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Impostor")
    }
}

/// A solver for this engine, with every other setting random.
fn solver(engine: Engine, random: &mut Rng) -> Solver {
    let mut solver =
        Solver::new().engine(engine).threads(random.usize(1..=3)).amo(*pick(Amo::ALL, random));
    let settings = &mut solver.settings;
    settings.seed = random.u64(..);

    // A further setting can be drawn from this second stream without changing the rest of any test.
    let side_stream = &mut Rng::with_seed(settings.seed);
    settings.cardinality = *pick(Cardinality::ALL, side_stream);
    settings.order = *pick(CardinalityOrder::ALL, side_stream);
    settings.breaks_symmetry = side_stream.bool();
    settings.cpu = Cpu::ALL[2 * usize::from(random.bool()) + side_stream.usize(..3)];
    if random.bool() {
        settings.thresholds = LOW_THRESHOLDS;
    }
    settings.thresholds.keeps_places = side_stream.u8(..3) > 0;
    if engine == Engine::Dlx && side_stream.u8(..3) == 0 {
        settings.branching = Branching::First;
    }
    solver
}

fn pick<'a, T>(choices: &'a [T], random: &mut Rng) -> &'a T {
    &choices[random.usize(..choices.len())]
}

/// The answer, or `None` if the engine does not take the task.
fn answer<T>(outcome: Result<Outcome<T>>) -> Option<T> {
    match outcome {
        Err(Error::Unsuitable { .. }) => None,
        outcome => Some(outcome.unwrap().exact().expect("there is no limit")),
    }
}

/// Every solution in the order of its listing, or `None` if the engine does not take the task.
fn list<P: Solvable>(solver: &Solver, problem: &P) -> Option<Vec<P::Solution>> {
    list_first(usize::MAX, solver, problem)
}

/// The same, up to a `limit` that is at least 1.
fn list_first<P: Solvable>(limit: usize, solver: &Solver, problem: &P) -> Option<Vec<P::Solution>> {
    let mut listed = Vec::new();
    let outcome = solver.for_each(problem, |solution| {
        listed.push(solution);
        if listed.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    answer(outcome).map(|_| listed)
}

/// The request was turned down for this `reason`, and did not merely fail.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, reason: &str) {
    assert!(matches!(&result, Err(Error::Invalid(why)) if why.contains(reason)), "{result:?}");
}

/// How many models a formula has, in all its variables. Each model that is found is then forbidden by a clause.
fn models(cnf: &Cnf) -> usize {
    use varisat::{ExtendFormula, Lit};
    let mut solver = varisat::Solver::new();
    for _ in 0..cnf.variable_count() {
        solver.new_var();
    }
    for clause in cnf.clauses() {
        solver.add_clause(&clause.map(|number| Lit::from_dimacs(number as isize)).collect_vec());
    }

    let mut count = 0;
    while solver.solve().unwrap() {
        solver.add_clause(&solver.model().unwrap().into_iter().map(|lit| !lit).collect_vec());
        count += 1;
    }
    count
}

/// How many solutions there are of each size, up to the largest.
fn counts_by_size(sizes: impl Iterator<Item = usize>) -> Vec<Count> {
    let counts = sizes.counts();
    let length = counts.keys().max().map_or(0, |largest| largest + 1);
    (0..length).map(|size| Count::from(*counts.get(&size).unwrap_or(&0) as u64)).collect()
}

/// How many real answers each engine has given, so that refusing everything passes no test.
#[derive(Debug, Default)]
struct Answers {
    by_engine: HashMap<Engine, usize>,
}

impl Answers {
    /// Counts an answer, if there is one, and passes it on.
    fn note<T>(&mut self, engine: Engine, answer: Option<T>) -> Option<T> {
        *self.by_engine.entry(engine).or_default() += usize::from(answer.is_some());
        answer
    }

    /// Each of these engines has given at least the `least` number of answers.
    #[track_caller]
    fn require(&self, engines: &[Engine], least: usize) {
        assert!(engines.iter().all(|engine| self.by_engine[engine] >= least), "{self:?}");
    }
}
