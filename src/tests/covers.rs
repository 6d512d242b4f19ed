//! Every engine against brute force, on random covers with colours and multiplicities.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::{
    answer, list,
    oracle::cover::{CoverOracle, OptionSet},
    pick, solver,
};
use crate::{
    Count, Cover, Engine, Export, Proof, Question, Selection, Solver, format,
    problem::instance::Instance,
};

const ENGINES: &[Engine] = &[Engine::Auto, Engine::Dlx, Engine::Sat, Engine::Bitset, Engine::Sweep];

/// Calls `test` with each of some random covers and its solutions.
pub(super) fn for_covers(count: u64, mut test: impl FnMut(&Cover, &BTreeSet<OptionSet>, &mut Rng)) {
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let oracle = CoverOracle::random(&mut random);
        let text = oracle.text();
        println!("seed {seed}:\n{text}");
        test(&format::read_cover(text).unwrap().value, &oracle.solutions(), &mut random);
    }
}

pub(super) fn positions_of(selection: &Selection) -> OptionSet {
    selection.options().iter().map(|option| option.index()).collect()
}

/// The solver lists just the `wanted` solutions, and the judge accepts each.
#[track_caller]
fn assert_lists(solver: &Solver, cover: &Cover, wanted: &BTreeSet<OptionSet>) {
    let listed = list(solver, cover).unwrap();
    for selection in &listed {
        assert_eq!(cover.check(selection), Ok(()));
    }
    let listed = listed.iter().map(positions_of).sorted().collect_vec();
    assert!(listed.iter().eq(wanted), "{solver:?} lists {listed:?}");
}

#[test]
fn every_engine_lists_and_counts_what_brute_force_finds() {
    for_covers(1500, |cover, wanted, random| {
        for &engine in ENGINES {
            let solver = solver(engine, random);
            assert_eq!(answer(solver.count(cover)).unwrap(), wanted.len() as u64, "{engine}");
            if engine != Engine::Sweep {
                assert_lists(&solver, cover, wanted);
            }
        }
    });
}

#[test]
fn every_engine_and_a_proof_find_the_sizes_of_brute_force() {
    let mut shortcuts_taken = 0;
    for_covers(600, |cover, wanted, random| {
        let sizes = || wanted.iter().map(Vec::len);
        let counts = super::counts_by_size(sizes());
        let engine = *pick(ENGINES, random);
        let solver = solver(engine, random);

        let outcome = solver.count_by_size(cover).unwrap();
        shortcuts_taken += usize::from(outcome.took_shortcut());
        assert_eq!(outcome.exact().unwrap(), counts, "{engine}");

        for (question, found, best) in [
            (Question::Max, solver.max(cover), sizes().max()),
            (Question::Min, solver.min(cover), sizes().min()),
        ] {
            let found = answer(found).unwrap().as_ref().map(positions_of);
            assert_eq!(found.as_ref().map(Vec::len), best, "{engine}, {question}");
            assert!(found.iter().all(|found| wanted.contains(found)), "{engine}");

            let (proved, _) = solver.prove(Instance::Cover(cover), question, None).unwrap();
            let best = best.map(|size| Count::from(size as u64));
            assert_eq!(proved.exact().unwrap(), best, "{question}");
        }

        let (proved, _) = solver.prove(Instance::Cover(cover), Question::BySize, None).unwrap();
        assert_eq!(proved.by_size, Some(counts));
    });
    assert!(shortcuts_taken > 10, "{shortcuts_taken}");
}

#[test]
fn linear_bounds_give_the_optima_of_brute_force() {
    for_covers(1500, |cover, wanted, random| {
        let sizes = || wanted.iter().map(Vec::len);
        let solver = solver(Engine::Lp, random);
        for (found, best) in
            [(solver.max(cover), sizes().max()), (solver.min(cover), sizes().min())]
        {
            let found = answer(found).unwrap().as_ref().map(positions_of);
            assert_eq!(found.as_ref().map(Vec::len), best);
            assert!(found.iter().all(|found| wanted.contains(found)));
        }
    });
}

#[test]
fn an_export_keeps_every_solution_and_its_numbers() {
    for_covers(300, |cover, wanted, _| {
        let mut file = Vec::new();
        answer(Solver::new().export(cover, Export::Dlx, &mut file)).unwrap();
        let copy = format::read_cover(file).unwrap().value;
        assert!(copy.names.iter().all(|name| name.len() <= 8));
        assert!(copy.colours.iter().all(|name| name.len() == 1));
        assert_lists(&Solver::new(), &copy, wanted);
    });
}

#[test]
fn certificates_prove_what_brute_force_finds() {
    for_covers(200, |cover, wanted, _| {
        let scratch = tempfile::tempdir().unwrap();
        let certified = Solver::new().certify(cover, Question::Count, Proof::Lrat, scratch.path());
        assert_eq!(answer(certified).flatten().unwrap(), wanted.len() as u64);
    });
}

#[test]
fn depth_is_not_limited_by_the_call_stack() {
    let mut builder = Cover::builder();
    for item in (0..200_000).map(|item| item.to_string()) {
        builder.primary(&item).unwrap().option([&item]).unwrap();
    }
    let outcome = Solver::new().solve(&builder.build()).unwrap();
    assert_eq!(outcome.engine, Engine::Dlx);
    assert_eq!(outcome.exact().unwrap().unwrap().options().len(), 200_000);
}

/// Knuth's DLX1 reports these figures for the queens in this order, from the centre outwards.
#[test]
fn dancing_links_does_knuths_work_on_eight_queens() {
    let solver = Solver::new().engine(Engine::Dlx).threads(1);
    let stats = solver.count(&crate::Problem::queens(8).unwrap()).unwrap().stats;
    assert_eq!(stats.nodes, Some(1049));
    assert_eq!(stats.updates, Some(16_680));
}

#[test]
fn a_cover_with_no_primary_item_can_be_certified() {
    let scratch = tempfile::tempdir().unwrap();
    let mut builder = Cover::builder();
    builder.secondary("x").unwrap();
    let certified = Solver::new().certify(&builder.build(), Question::Count, Proof::Lrat, &scratch);
    assert_eq!(answer(certified).flatten().unwrap(), 1);
}
