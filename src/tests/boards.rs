//! Every engine against brute force, on random boards, pieces, basic rules, topologies and symmetry.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::{
    Answers, GENERAL, GENERAL_AND_SWEEP, answer, assert_refused, list,
    oracle::{
        Points,
        basic::{BasicOracle, points_of},
        square_at,
    },
    pick, solver,
};
use crate::{
    Count, Engine, Export, Pieces, Problem, Proof, Question, Solver, check_certificate, format,
    model::Goal,
};

/// Calls `test` with each of some random problems and its legal placements of every size.
pub(super) fn for_basic_problems(
    count: u64,
    mut test: impl FnMut(&BasicOracle, &Problem, &[Points], &mut Rng),
) {
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let oracle = BasicOracle::random(&mut random);
        println!("seed {seed}: {oracle:?}");
        test(&oracle, &oracle.problem(), &oracle.legal(), &mut random);
    }
}

#[test]
fn every_engine_lists_and_counts_what_brute_force_finds() {
    let mut counts = Answers::default();
    let mut lists = Answers::default();
    let mut finds = Answers::default();
    for_basic_problems(1500, |oracle, problem, legal, random| {
        let wanted = oracle.wanted(legal, oracle.pieces);
        for &engine in Engine::ALL {
            let solver = solver(engine, random);
            if let Some(count) = counts.note(engine, answer(solver.count(problem))) {
                assert_eq!(count, wanted.len() as u64, "{engine}");
            }
            if let Some(listed) = lists.note(engine, list(&solver, problem)) {
                let listed = listed.iter().map(points_of).sorted().collect_vec();
                assert!(listed.iter().eq(&wanted), "{engine} lists {listed:?}");
            }
            match finds.note(engine, answer(solver.solve(problem))) {
                Some(Some(found)) => {
                    assert!(wanted.contains(&points_of(&found)), "{engine} finds {found:?}");
                }
                Some(None) => assert!(wanted.is_empty(), "{engine} finds nothing"),
                None => {}
            }
        }
    });

    for answers in [&counts, &lists, &finds] {
        answers.require(&GENERAL, 1500);
    }
    counts.require(&[Engine::Sweep], 1500);
    finds.require(&[Engine::Matching, Engine::Repair, Engine::Lp], 100);
    counts.require(&[Engine::Lp, Engine::Riders], 100);
    lists.require(&[Engine::Lp, Engine::Riders], 100);
}

#[test]
fn every_engine_finds_the_optima_of_brute_force() {
    let mut answers = Answers::default();
    for_basic_problems(1000, |_, problem, legal, random| {
        let sizes = || legal.iter().map(Points::len);
        for &engine in Engine::ALL {
            let solver = solver(engine, random);
            for (found, best) in [
                (solver.optimise(problem, Goal::Max), sizes().max()),
                (solver.optimise(problem, Goal::Min), sizes().min()),
            ] {
                let Some(found) = answers.note(engine, answer(found)) else { continue };
                let found = found.as_ref().map(points_of);
                assert_eq!(found.as_ref().map(Points::len), best, "{engine}");
                assert!(found.iter().all(|found| legal.contains(found)), "{engine}");
            }
        }
    });
    answers.require(&GENERAL_AND_SWEEP, 2000);
    answers.require(&[Engine::Lp], 2000);
    answers.require(&[Engine::Matching, Engine::Riders, Engine::Repair], 100);
}

#[test]
fn counts_by_size_are_those_of_brute_force() {
    let mut answers = Answers::default();
    for_basic_problems(400, |oracle, problem, legal, random| {
        let wanted =
            super::counts_by_size(oracle.wanted(legal, Pieces::Any).iter().map(Points::len));
        for &engine in Engine::ALL {
            let counts = answer(solver(engine, random).count_by_size(problem));
            if let Some(counts) = answers.note(engine, counts) {
                assert_eq!(counts, wanted, "{engine}");
            }
        }
    });
    answers.require(&GENERAL_AND_SWEEP, 400);
}

#[test]
fn the_judge_accepts_exactly_the_legal_placements() {
    for_basic_problems(400, |oracle, problem, legal, random| {
        let legal_set: BTreeSet<&Points> = legal.iter().collect();
        for _ in 0..40 {
            // A legal placement, in which one site is toggled half the time.
            let mut set =
                if legal.is_empty() { Points::new() } else { pick(legal, random).clone() };
            for site in random.choose_multiple(oracle.sites(), 1) {
                if random.bool() {
                    set = &set ^ &[site].into();
                }
            }

            let placement = set.iter().copied().map(square_at).collect();
            assert_eq!(problem.check_rule(&placement).is_ok(), legal_set.contains(&set), "{set:?}");
        }
    });
}

#[test]
fn the_order_of_placements_does_not_depend_on_threads() {
    let mut long_lists = Answers::default();
    for_basic_problems(200, |_, problem, _, random| {
        for engine in GENERAL {
            let solver = solver(engine, random);
            let list_on = |threads| list(&solver.clone().threads(threads), problem).unwrap();
            let on_one_thread = list_on(1);
            assert_eq!(on_one_thread, list_on(3), "{engine}");
            long_lists.note(engine, on_one_thread.get(2));
        }
    });
    long_lists.require(&GENERAL, 40);

    let queens = Problem::queens(9).unwrap();
    for engine in GENERAL {
        let list_on =
            |threads| list(&Solver::new().engine(engine).threads(threads), &queens).unwrap();
        let on_five_threads = list_on(5);
        assert_eq!(on_five_threads.len(), 352, "{engine}");
        assert_eq!(on_five_threads, list_on(1), "{engine}");
    }
}

#[test]
fn an_exported_matrix_has_one_solution_for_each_placement() {
    for_basic_problems(400, |oracle, problem, legal, _| {
        let mut file = Vec::new();
        let exported = Solver::new().export(problem, Export::Dlx, &mut file);
        if oracle.unique {
            return assert_refused(exported, "one solution of each class");
        }
        if let Err(error) = exported {
            assert!(oracle.invariant.is_some() && oracle.pieces != Pieces::Any, "{error}");
            return assert_refused(Err::<(), _>(error), "leaves others in place");
        }

        let cover = format::read_cover(file).unwrap().value;
        let count = answer(Solver::new().count(&cover));
        assert_eq!(count.unwrap(), oracle.wanted(legal, oracle.pieces).len() as u64);
    });
}

#[test]
fn certificates_prove_what_brute_force_finds() {
    for_basic_problems(300, |oracle, problem, legal, random| {
        let scratch = tempfile::tempdir().unwrap();
        let question =
            *pick(&[Question::Count, Question::Count, Question::Max, Question::Min], random);
        let certified = Solver::new().certify(problem, question, Proof::Lrat, scratch.path());
        if oracle.unique || oracle.invariant.is_some() {
            return assert_refused(certified, "sumcheck");
        }

        let wanted = match question {
            Question::Max => legal.iter().map(Points::len).max(),
            Question::Min => legal.iter().map(Points::len).min(),
            _ => Some(oracle.wanted(legal, oracle.pieces).len()),
        };
        let wanted = wanted.map(|answer| Count::from(answer as u64));
        assert_eq!(answer(certified).unwrap(), wanted);
        assert_eq!(check_certificate(scratch.path()).unwrap().proved(), Some(&wanted));
    });
}
