//! Every engine against brute force, on random covers with colours and multiplicities.

use std::{collections::BTreeSet, ops::ControlFlow};

use fastrand::Rng;
use itertools::Itertools;

use super::{answer, pick, solver};
use crate::{
    Count, Cover, Engine, Export, Proof, Question, Solver, format, problem::instance::Instance,
};

const ENGINES: &[Engine] = &[Engine::Auto, Engine::Dlx, Engine::Sat, Engine::Bitset, Engine::Sweep];

/// A cover as text, and its solutions by brute force.
fn sample(random: &mut Rng) -> (String, BTreeSet<Vec<usize>>) {
    let choices: &[(usize, usize)] = if random.bool() {
        &[(1, 1)]
    } else {
        &[(1, 1), (1, 1), (0, 1), (1, 2), (2, 2), (0, 3), (2, 4), (1, 20)]
    };
    let bounds = (0..random.usize(1..5)).map(|_| *pick(choices, random)).collect_vec();
    let (primaries, items, has_counter) =
        (bounds.len(), bounds.len() + random.usize(..4), random.u8(..3) == 0);
    let mut option = || {
        let own =
            (0..items).filter(|&item| has_counter && item == 0 || random.u8(..5) < 2).collect_vec();
        own.into_iter()
            .map(|item| (item, Some(random.u8(..3)).filter(|&it| item >= primaries && it > 0)))
            .collect_vec()
    };
    let options = (0..11).map(|_| option()).filter(|option| !option.is_empty()).collect_vec();

    let declare = |item: usize| match bounds.get(item) {
        Some((least, most)) => format!("{least}:{most}|primary_item_{item}"),
        None => format!("{}s{item}", if item == primaries { "| " } else { "" }),
    };
    let word = |&(item, colour): &(usize, Option<u8>)| match colour {
        _ if item < primaries => format!("primary_item_{item}"),
        Some(colour) => format!("s{item}:colour{colour}"),
        None => format!("s{item}"),
    };
    let lines = options.iter().map(|option| option.iter().map(word).join(" "));
    let text = [(0..items).map(declare).join(" ")].into_iter().chain(lines).join("\n");

    let is_solution = |chosen: &Vec<usize>| {
        (0..items).all(|item| {
            let uses = chosen
                .iter()
                .flat_map(|&at| &options[at])
                .filter(|it| it.0 == item)
                .map(|it| it.1)
                .collect_vec();
            match bounds.get(item) {
                Some(&(least, most)) => (least..=most).contains(&uses.len()),
                None => uses.len() <= 1 || uses[0].is_some() && uses.iter().all_equal(),
            }
        })
    };
    let usable = options.iter().positions(|option| option[0].0 < primaries);
    (text, usable.powerset().filter(is_solution).collect())
}

pub(super) fn for_samples(
    count: u64,
    mut test: impl FnMut(&Cover, &BTreeSet<Vec<usize>>, &mut Rng),
) {
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let (text, wanted) = sample(&mut random);
        println!("seed {seed}:\n{text}");
        test(&format::read_cover(text).unwrap().value, &wanted, &mut random);
    }
}

fn list(solver: &Solver, cover: &Cover) -> Option<Vec<Vec<usize>>> {
    let mut listed = Vec::new();
    let outcome = solver.for_each(cover, |selection| {
        assert_eq!(cover.check(&selection), Ok(()));
        listed.push(selection.options().iter().map(|option| option.index()).collect());
        ControlFlow::Continue(())
    });
    answer(outcome).map(|_| listed)
}

#[test]
fn every_engine_lists_and_counts_what_brute_force_finds() {
    for_samples(1500, |cover, wanted, random| {
        for &engine in ENGINES {
            let solver = solver(engine, random);
            assert_eq!(answer(solver.count(cover)).unwrap(), wanted.len() as u64, "{engine}");
            if engine != Engine::Sweep {
                assert!(list(&solver, cover).unwrap().iter().sorted().eq(wanted), "{engine}");
            }
        }
    });
}

#[test]
fn every_engine_and_a_proof_find_the_sizes_of_brute_force() {
    let mut split = 0;
    for_samples(600, |cover, wanted, random| {
        let (sizes, engine) = (wanted.iter().map(Vec::len), *pick(ENGINES, random));
        let solver = solver(engine, random);
        let table = (0..sizes.clone().max().map_or(0, |most| most + 1))
            .map(|size| Count::from(sizes.clone().filter(|&it| it == size).count() as u64))
            .collect_vec();
        let outcome = solver.count_by_size(cover).unwrap();
        split += usize::from(outcome.took_shortcut());
        assert_eq!(outcome.exact().unwrap(), table, "{engine}");
        for (question, found, best) in [
            (Question::Max, solver.max(cover), sizes.clone().max()),
            (Question::Min, solver.min(cover), sizes.clone().min()),
        ] {
            let found = answer(found)
                .unwrap()
                .map(|it| it.options().iter().map(|it| it.index()).collect_vec());
            assert_eq!(found.as_ref().map(Vec::len), best, "{engine}, {question}");
            assert!(found.iter().all(|found| wanted.contains(found)), "{engine}");
            let (proved, _) = solver.prove(Instance::Cover(cover), question, None).unwrap();
            assert_eq!(
                proved.exact().unwrap(),
                best.map(|it| Count::from(it as u64)),
                "{question}"
            );
        }
        let (proved, _) = solver.prove(Instance::Cover(cover), Question::BySize, None).unwrap();
        assert_eq!(proved.by_size, Some(table));
    });
    assert!(split > 10, "{split}");
}

#[test]
fn linear_bounds_give_the_optima_of_brute_force() {
    for_samples(1500, |cover, wanted, random| {
        let (sizes, solver) = (wanted.iter().map(Vec::len), solver(Engine::Lp, random));
        for (found, best) in
            [(solver.max(cover), sizes.clone().max()), (solver.min(cover), sizes.min())]
        {
            let found = answer(found)
                .unwrap()
                .map(|it| it.options().iter().map(|it| it.index()).collect_vec());
            assert_eq!(found.as_ref().map(Vec::len), best);
            assert!(found.iter().all(|found| wanted.contains(found)));
        }
    });
}

#[test]
fn an_export_keeps_every_solution_and_its_numbers() {
    for_samples(300, |cover, wanted, _| {
        let mut file = Vec::new();
        answer(Solver::new().export(cover, Export::Dlx, &mut file)).unwrap();
        let copy = format::read_cover(file).unwrap().value;
        assert!(
            copy.names.iter().all(|name| name.len() <= 8)
                && copy.colours.iter().all(|name| name.len() == 1)
        );
        assert!(list(&Solver::new(), &copy).unwrap().iter().sorted().eq(wanted));
    });
}

#[test]
fn certificates_prove_what_brute_force_finds() {
    for_samples(200, |cover, wanted, _| {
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
    assert_eq!((stats.nodes, stats.updates), (Some(1049), Some(16_680)));
}

#[test]
fn a_cover_with_no_primary_item_can_be_certified() {
    let (mut builder, scratch) = (Cover::builder(), tempfile::tempdir().unwrap());
    builder.secondary("x").unwrap();
    let certified = Solver::new().certify(&builder.build(), Question::Count, Proof::Lrat, &scratch);
    assert_eq!(answer(certified).flatten().unwrap(), 1);
}
