//! The frequencies of every engine against brute force, and past its reach against counts.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;

use super::{
    Answers, GENERAL_AND_SWEEP, Impostor, answer, assert_refused, boards, covers,
    oracle::{basic::points_of, general::piece_map_of},
    puzzles, solver,
    sweeps::{PATHS, narrow_graph},
    variants,
};
use crate::{
    Board, Cell, Count, Engine, Graph, Piece, Pieces, Problem, Question, Rule, Solvable, Solver,
    Verdict,
    base::budget::Flow,
    engine::{Method, Run},
    model::{Case, Choice},
    problem::instance::Instance,
    task::verify::Agenda,
};

/// Every engine that takes the problem finds the frequencies of the `wanted` solutions, each of which is a set of parts.
fn check<P: Solvable, S: IntoIterator<Item: Ord + std::fmt::Debug>>(
    answers: &mut Answers,
    problem: &P,
    wanted: impl IntoIterator<Item = S>,
    parts_of: impl Fn(&P::Solution) -> S,
    random: &mut Rng,
) {
    let wanted = wanted.into_iter().collect_vec();
    let total = wanted.len() as u64;
    let counts = wanted.into_iter().flatten().sorted().dedup_with_count();
    let wanted: BTreeMap<_, _> =
        counts.map(|(count, part)| (part, Count::from(count as u64))).collect();

    let engines = Engine::ALL.iter().map(|&engine| solver(engine, random)).collect_vec();
    for solver in engines.into_iter().chain(PATHS.map(|path| path.solver(random))) {
        let Some(found) = answers.note(solver.engine, answer(solver.frequencies(problem))) else {
            continue;
        };
        let with_part = |(alone, count)| (parts_of(&alone).into_iter().next().unwrap(), count);
        assert_eq!(found.total(), total, "{solver:?}");
        assert_eq!(found.iter().map(with_part).collect::<BTreeMap<_, _>>(), wanted, "{solver:?}");
    }
}

#[test]
fn frequencies_on_boards_are_those_of_brute_force() {
    let answers = &mut Answers::default();
    boards::for_basic_problems(500, |oracle, problem, legal, random| {
        if problem.is_up_to_symmetry() {
            return assert_refused(Solver::new().frequencies(problem), "classes");
        }
        check(answers, problem, oracle.wanted(legal, oracle.pieces), points_of, random);
    });
    answers.require(&GENERAL_AND_SWEEP, 250);
}

#[test]
fn frequencies_under_general_rules_are_those_of_brute_force() {
    let answers = &mut Answers::default();
    variants::with_and_without_blocking(500, |oracle, instance, legal, random| {
        if !oracle.unique {
            check(answers, &instance, oracle.wanted(legal, oracle.pieces), piece_map_of, random);
        }
    });
    answers.require(&GENERAL_AND_SWEEP, 250);
}

#[test]
fn frequencies_of_puzzles_and_covers_are_those_of_brute_force() {
    let answers = &mut Answers::default();
    puzzles::for_puzzles(150, |oracle, instance, legal, random| {
        if !oracle.unique {
            let wanted = oracle.wanted(legal, oracle.pieces);
            check(answers, &instance, wanted, |alone| oracle.places_of(instance, alone), random);
        }
    });
    covers::for_covers(300, |cover, wanted, random| {
        check(answers, cover, wanted.iter().cloned(), covers::positions_of, random);
    });
    answers.require(&GENERAL_AND_SWEEP, 100);
}

#[test]
fn a_square_is_in_the_solutions_that_are_lost_when_it_is_a_hole() {
    let kings = |board| Problem::new(Piece::king(), board).with_pieces(Pieces::Any);
    let board = Board::new(7, 30).unwrap();
    let frequencies = answer(Solver::new().frequencies(&kings(board.clone()))).unwrap();
    assert!(frequencies.total().to_u64().is_none());

    for (king, count) in frequencies.iter().step_by(19) {
        let mut holed = board.clone();
        holed.set(king.squares()[0], Cell::Hole).unwrap();
        let without = answer(Solver::new().count(&kings(holed))).unwrap();
        assert_eq!(count.0 + without.0, frequencies.total().0, "{king:?}");
    }
}

#[test]
fn the_frequencies_of_a_narrow_graph_add_up_to_the_sizes_of_its_solutions() {
    for (seed, rule) in (0..).zip([Rule::Nonattacking, Rule::Dominating]) {
        let graph: Graph = narrow_graph(300, &mut Rng::with_seed(seed));
        let graph = graph.with_rule(rule).unwrap().with_pieces(Pieces::Any);
        let by_size = answer(Solver::new().count_by_size(&graph)).unwrap();
        let pieces = (0u32..).zip(by_size).map(|(size, count)| count.0 * size).reduce(|a, b| a + b);

        let frequencies = answer(Solver::new().frequencies(&graph)).unwrap();
        assert_eq!(frequencies.iter().map(|(_, count)| count.0).reduce(|a, b| a + b), pieces);
    }
}

/// Dancing Links, which counts right but adds to one frequency.
struct Skewed;

impl Method for Skewed {
    fn search(&self, case: Case, run: &mut Run) -> Flow {
        run.frequencies.iter_mut().for_each(|table| table.add(Choice(1), 1u8));
        Engine::Dlx.method().search(case, run)
    }
}

#[test]
fn verify_notices_one_wrong_frequency() {
    let queens = Problem::queens(6).unwrap();
    let verdict = |solver: Solver| {
        let agenda = Agenda { has_frequencies: true, ..Agenda::of(&[Engine::Dlx, Engine::Sat]) };
        solver.cross_check(Instance::Board(&queens), Question::Count, agenda).unwrap().verdict
    };
    assert_eq!(verdict(Solver::new()), Verdict::Agreed(Some(4.into())));

    let faulty = Solver { impostor: Some((Engine::Dlx, Impostor(&Skewed))), ..Solver::new() };
    let Verdict::Disagreed(why) = verdict(faulty) else { panic!("a wrong table passed") };
    assert_eq!(why, "for b6, dlx says 2, but sat says 1");
}
