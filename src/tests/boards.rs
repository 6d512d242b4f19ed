//! Every engine against brute force, on random boards, pieces, rules, topologies and symmetry.

use std::{collections::BTreeSet, ops::ControlFlow};

use fastrand::Rng;
use itertools::Itertools;

use super::{
    Answers, answer, assert_refused,
    oracle::{Points, Sample, points},
    solver,
};
use crate::{
    Count, Engine, Export, Pieces, Problem, Proof, Question, Solver, Square, check_certificate,
    format, model::Goal,
};

/// The engines that take every question about every board.
const GENERAL: [Engine; 5] =
    [Engine::Auto, Engine::Backtrack, Engine::Dlx, Engine::Sat, Engine::Bitset];

/// Calls `test` with each of some random problems and its legal placements of every size.
pub(super) fn for_samples(
    count: u64,
    mut test: impl FnMut(&Sample, &Problem, &[Points], &mut Rng),
) {
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let sample = Sample::random(&mut random);
        println!("seed {seed}: {sample:?}");
        test(&sample, &sample.problem(), &sample.legal(), &mut random);
    }
}

fn list(solver: &Solver, problem: &Problem) -> Option<Vec<Points>> {
    let mut listed = Vec::new();
    let outcome = solver.for_each(problem, |placement| {
        listed.push(points(&placement));
        ControlFlow::Continue(())
    });
    answer(outcome).map(|_| listed)
}

#[test]
fn every_engine_lists_and_counts_what_brute_force_finds() {
    let [mut counts, mut lists, mut finds] = [(); 3].map(|()| Answers::default());
    for_samples(1500, |sample, problem, legal, random| {
        let wanted = sample.wanted(legal, sample.pieces);
        for &engine in Engine::ALL {
            let solver = solver(engine, random);
            let (count, listed) = (answer(solver.count(problem)), list(&solver, problem));
            let (count, listed) = (counts.note(engine, count), lists.note(engine, listed));
            assert!(
                count.iter().all(|count| *count == wanted.len() as u64),
                "{engine} counts {count:?}, not {}",
                wanted.len()
            );
            assert!(
                listed.iter().all(|listed| listed.iter().sorted().eq(&wanted)),
                "{engine} lists {listed:?}"
            );
            if let Some(found) = finds.note(engine, answer(solver.solve(problem))) {
                assert!(
                    found.as_ref().map_or(wanted.is_empty(), |it| wanted.contains(&points(it))),
                    "{engine} finds {found:?}"
                );
            }
        }
    });
    [&counts, &lists, &finds].iter().for_each(|answers| answers.require(&GENERAL, 1500));
    counts.require(&[Engine::Sweep], 1500);
    finds.require(&[Engine::Matching, Engine::Repair], 100);
    [&counts, &lists].iter().for_each(|it| it.require(&[Engine::Lp, Engine::Riders], 100));
}

#[test]
fn every_engine_finds_the_optima_of_brute_force() {
    let mut answers = Answers::default();
    for_samples(1000, |_, problem, legal, random| {
        let sizes = || legal.iter().map(Points::len);
        for &engine in Engine::ALL {
            let solver = solver(engine, random);
            for (found, best) in [
                (solver.optimise(problem, Goal::Max), sizes().max()),
                (solver.optimise(problem, Goal::Min), sizes().min()),
            ] {
                let Some(found) = answers.note(engine, answer(found)) else { continue };
                let found = found.as_ref().map(points);
                assert_eq!(found.as_ref().map(Points::len), best, "{engine}");
                assert!(found.iter().all(|found| legal.contains(found)), "{engine}");
            }
        }
    });
    answers.require(&[&GENERAL[..], &[Engine::Sweep, Engine::Lp]].concat(), 2000);
    answers.require(&[Engine::Matching, Engine::Riders, Engine::Repair], 100);
}

#[test]
fn counts_by_size_are_those_of_brute_force() {
    let mut answers = Answers::default();
    for_samples(400, |sample, problem, legal, random| {
        let sizes = sample.wanted(legal, Pieces::Any).iter().map(Points::len).counts();
        let wanted = (0..sizes.keys().max().map_or(0, |most| most + 1))
            .map(|size| *sizes.get(&size).unwrap_or(&0));
        let wanted = wanted.map(|count| Count::from(count as u64)).collect_vec();
        for &engine in Engine::ALL {
            let counts =
                answers.note(engine, answer(solver(engine, random).count_by_size(problem)));
            assert!(
                counts.iter().all(|counts| *counts == wanted),
                "{engine} counts {counts:?}, not {wanted:?}"
            );
        }
    });
    answers.require(&[&GENERAL[..], &[Engine::Sweep]].concat(), 400);
}

#[test]
fn the_judge_accepts_exactly_the_legal_placements() {
    for_samples(400, |sample, problem, legal, random| {
        let legal_set: BTreeSet<&Points> = legal.iter().collect();
        for _ in 0..40 {
            let mut set =
                if legal.is_empty() { Points::new() } else { super::pick(legal, random).clone() };
            for site in
                random.choose_multiple(sample.sites(), 1).into_iter().filter(|_| random.bool())
            {
                set = &set ^ &[site].into();
            }
            let placement =
                set.iter().map(|&(row, column)| Square::new(row as u32, column as u32)).collect();
            assert_eq!(problem.check_rule(&placement).is_ok(), legal_set.contains(&set), "{set:?}");
        }
    });
}

#[test]
fn the_order_of_placements_does_not_depend_on_threads() {
    let mut long_lists = Answers::default();
    for_samples(200, |_, problem, _, random| {
        for engine in GENERAL {
            let solver = solver(engine, random);
            let [alone, shared] =
                [1, 3].map(|it| list(&solver.clone().threads(it), problem).unwrap());
            assert_eq!(alone, shared, "{engine}");
            long_lists.note(engine, alone.get(2));
        }
    });
    long_lists.require(&GENERAL, 40);
    let queens = Problem::queens(9).unwrap();
    for engine in GENERAL {
        let on = |threads| list(&Solver::new().engine(engine).threads(threads), &queens).unwrap();
        assert_eq!((on(1), 352), (on(5), on(5).len()), "{engine}");
    }
}

#[test]
fn an_exported_matrix_has_one_solution_for_each_placement() {
    for_samples(400, |sample, problem, legal, _| {
        let mut file = Vec::new();
        let exported = Solver::new().export(problem, Export::Dlx, &mut file);
        if sample.unique {
            return assert_refused(exported, "one solution of each class");
        }
        if let Err(error) = exported {
            assert!(sample.invariant.is_some() && sample.pieces != Pieces::Any, "{error}");
            return assert_refused(Err::<(), _>(error), "leaves others in place");
        }
        let count = answer(Solver::new().count(&format::read_cover(file).unwrap().value));
        assert_eq!(count.unwrap(), sample.wanted(legal, sample.pieces).len() as u64);
    });
}

#[test]
fn certificates_prove_what_brute_force_finds() {
    for_samples(300, |sample, problem, legal, random| {
        let scratch = tempfile::tempdir().unwrap();
        let question =
            *super::pick(&[Question::Count, Question::Count, Question::Max, Question::Min], random);
        let certified = Solver::new().certify(problem, question, Proof::Lrat, scratch.path());
        if sample.unique || sample.invariant.is_some() {
            return assert_refused(certified, "sumcheck");
        }
        let wanted = match question {
            Question::Max => legal.iter().map(Points::len).max(),
            Question::Min => legal.iter().map(Points::len).min(),
            _ => Some(sample.wanted(legal, sample.pieces).len()),
        };
        let wanted = wanted.map(|answer| Count::from(answer as u64));
        assert_eq!(answer(certified).unwrap(), wanted);
        assert_eq!(check_certificate(scratch.path()).unwrap().proved(), Some(&wanted));
    });
}
