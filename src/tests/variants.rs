//! Every engine, export and certificate against brute force, on random combinations of ranges, kinds, quotas,
//! marks, symmetries and graphs.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::{
    Answers, GENERAL, GENERAL_AND_SWEEP, answer, assert_refused, list, models,
    oracle::general::{GeneralOracle, PieceMap, piece_map_of, size},
    pick, solver,
};
use crate::{
    Count, Engine, Export, Pieces, Problem, Proof, Question, Rule, Solver, check_certificate,
    format,
    model::{Choice, Goal, Solution, SymmetryUse},
    problem::instance::Instance,
};

/// Calls `test` with each of some random problems and its legal solutions of every size.
pub(super) fn for_general_problems(
    count: u64,
    mut test: impl FnMut(&GeneralOracle, Instance, &[PieceMap], &mut Rng),
) {
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let oracle = GeneralOracle::random(&mut random);
        println!("seed {seed}: {oracle:?}");
        test(&oracle, oracle.instance().as_instance(), &oracle.legal(), &mut random);
    }
}

/// The same on boards where pieces block.
pub(super) fn for_blocking_problems(
    count: u64,
    mut test: impl FnMut(&GeneralOracle, Instance, &[PieceMap], &mut Rng),
) {
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let oracle = GeneralOracle::random_with_blocking(&mut random);
        println!("seed {seed} with blocking: {oracle:?}");
        test(&oracle, oracle.instance().as_instance(), &oracle.legal(), &mut random);
    }
}

/// Both, of which those with blocking are a fifth as many.
pub(super) fn with_and_without_blocking(
    count: u64,
    mut test: impl FnMut(&GeneralOracle, Instance, &[PieceMap], &mut Rng),
) {
    for_general_problems(count, &mut test);
    for_blocking_problems(count / 5, test);
}

/// The count of each size, up to the largest that has a solution.
pub(super) fn counts_by_size(oracle: &GeneralOracle, legal: &[PieceMap]) -> Vec<Count> {
    super::counts_by_size(oracle.wanted(legal, Pieces::Any).iter().map(size))
}

/// The true answer to a question. For a table by size it is the total.
pub(super) fn answer_to(
    question: Question,
    oracle: &GeneralOracle,
    legal: &[PieceMap],
) -> Option<Count> {
    let answer = match question {
        Question::Max => legal.iter().map(size).max(),
        Question::Min => legal.iter().map(size).min(),
        Question::BySize => Some(oracle.wanted(legal, Pieces::Any).len()),
        _ => Some(oracle.wanted(legal, oracle.pieces).len()),
    };
    answer.map(|answer| Count::from(answer as u64))
}

/// The other tests would say little about a variant whose problems all had one solution or none.
#[test]
fn the_random_problems_have_every_variant_with_solutions() {
    let mut times_seen = [0; 9];
    for_general_problems(1500, |oracle, instance, legal, _| {
        let board_has = |test: fn(&Problem) -> bool| instance.as_board_problem().is_some_and(test);
        let variants = [
            oracle.edges.is_some(),
            oracle.rule == Rule::Peaceable,
            oracle.kind_count() == 3,
            instance.family().properties().is_nonlinear && oracle.kind_count() == 1,
            oracle.shifts,
            oracle.invariant.is_some_and(|turn| !turn.is_rotation()),
            board_has(|problem| problem.variants.regions.is_some()),
            board_has(|problem| problem.variants.quota == Some(2)),
            board_has(|problem| {
                problem.board().has_marks() && problem.rules.watches_empty_squares()
            }),
        ];
        let has_several_solutions = oracle.wanted(legal, oracle.pieces).len() > 1;
        for (times, has_variant) in times_seen.iter_mut().zip(variants) {
            *times += usize::from(has_variant && has_several_solutions);
        }
    });
    assert!(times_seen.iter().all(|&times| times >= 5), "{times_seen:?}");
}

#[test]
fn every_engine_lists_and_counts_what_brute_force_finds() {
    let mut counts = Answers::default();
    let mut lists = Answers::default();
    with_and_without_blocking(1500, |oracle, instance, legal, random| {
        let wanted = oracle.wanted(legal, oracle.pieces);
        let representative = oracle.representative();
        let class_of = |solution: &Solution| representative(&piece_map_of(solution));

        for &engine in Engine::ALL {
            let solver = solver(engine, random);
            if let Some(count) = counts.note(engine, answer(solver.count(&instance))) {
                assert_eq!(count, wanted.len() as u64, "{engine}");
            }
            if let Some(listed) = lists.note(engine, list(&solver, &instance)) {
                let listed = listed.iter().map(class_of).sorted().collect_vec();
                assert!(listed.iter().eq(&wanted), "{engine} lists {listed:?}");
            }
            match answer(solver.solve(&instance)) {
                Some(Some(found)) => {
                    assert!(wanted.contains(&class_of(&found)), "{engine} finds {found:?}");
                }
                Some(None) => assert!(wanted.is_empty(), "{engine} finds nothing"),
                None => {}
            }
        }
    });

    counts.require(&GENERAL_AND_SWEEP, 1500);
    lists.require(&GENERAL, 1500);
    lists.require(&[Engine::Lp], 100);
    lists.require(&[Engine::Armies], 20);
}

#[test]
fn every_engine_finds_the_optima_and_tables_of_brute_force() {
    let mut answers = Answers::default();
    with_and_without_blocking(500, |oracle, instance, legal, random| {
        for &engine in Engine::ALL {
            let solver = solver(engine, random);
            let sizes = || legal.iter().map(size);
            for (found, best) in [
                (solver.optimise(&instance, Goal::Max), sizes().max()),
                (solver.optimise(&instance, Goal::Min), sizes().min()),
            ] {
                let Some(found) = answers.note(engine, answer(found)) else { continue };
                let found = found.as_ref().map(piece_map_of);
                assert_eq!(found.as_ref().map(size), best, "{engine}");
                assert!(found.iter().all(|found| legal.contains(found)), "{engine}");
            }
            if let Some(counts) = answers.note(engine, answer(solver.count_by_size(&instance))) {
                assert_eq!(counts, counts_by_size(oracle, legal), "{engine}");
            }
        }
    });
    answers.require(&GENERAL_AND_SWEEP, 1500);
    answers.require(&[Engine::Lp], 300);
}

#[test]
fn the_classes_by_symmetry_are_those_of_brute_force() {
    let mut stabilisers_seen = BTreeSet::new();
    for_general_problems(1500, |oracle, instance, legal, random| {
        let Some(problem) = instance.as_board_problem().filter(|_| oracle.uses_symmetry()) else {
            return;
        };
        let engine = *pick(&GENERAL_AND_SWEEP, random);
        let classes = solver(engine, random).count_by_symmetry(problem);
        if !oracle.unique || oracle.shifts || oracle.rule == Rule::Peaceable {
            return assert_refused(classes, "symmetr");
        }

        let representatives = oracle.wanted(legal, oracle.pieces);
        let wanted =
            representatives.iter().map(|solution| oracle.stabiliser_name(solution)).counts();
        let classes = answer(classes).unwrap();
        let found =
            classes.iter().map(|(class, count)| (class.name(), count.to_u64().unwrap() as usize));
        assert_eq!(wanted, found.collect(), "{engine}");
        assert!(classes.is_sorted());
        stabilisers_seen.extend(wanted.into_keys());
    });
    assert_eq!(stabilisers_seen.len(), 8, "{stabilisers_seen:?}");
}

#[test]
fn the_judges_accept_exactly_the_legal_solutions() {
    with_and_without_blocking(800, |oracle, instance, legal, random| {
        let legal_set: BTreeSet<&PieceMap> = legal.iter().collect();
        for _ in 0..30 {
            // A legal solution, in which up to two sites get another piece or none.
            let mut pieces =
                if legal.is_empty() { PieceMap::new() } else { pick(legal, random).clone() };
            let changes = random.usize(..3);
            for site in random.choose_multiple(oracle.sites(), changes) {
                let kind = random.usize(..=oracle.kind_count());
                if kind < oracle.kind_count() {
                    pieces.insert(site, kind);
                } else {
                    pieces.remove(&site);
                }
            }

            let solution: Solution =
                pieces.iter().map(|(&site, &kind)| Choice::new(site).of_kind(kind)).collect();
            let is_accepted = instance.family().judge(&solution).is_ok();
            assert_eq!(is_accepted, legal_set.contains(&pieces), "{pieces:?}");
        }
    });
}

#[test]
fn an_export_has_one_model_or_cover_for_each_solution() {
    with_and_without_blocking(1000, |oracle, instance, legal, random| {
        let solver = solver(Engine::Auto, random).break_symmetry(false);
        let export = |to| {
            let mut file = Vec::new();
            solver.export(&instance, to, &mut file).map(|_| String::from_utf8(file).unwrap())
        };
        let wanted = oracle.wanted(legal, oracle.pieces).len();

        let cnf = format::read_clauses(&export(Export::Dimacs).unwrap()).unwrap();
        assert_eq!(models(&cnf), wanted);

        if instance.family().symmetry_use() == SymmetryUse::Classes {
            return assert_refused(export(Export::Dlx), "one solution of each class");
        }
        let cover = match export(Export::Dlx) {
            Ok(text) => format::read_cover(text).unwrap().value,
            Err(error) => return assert!(oracle.uses_symmetry(), "{error}"),
        };
        assert_eq!(answer(Solver::new().count(&cover)).unwrap(), wanted as u64);

        // If a graph can state the board, it has the same solutions under the same rules.
        let graph = export(Export::Graph);
        let Some(problem) = instance.as_board_problem() else { return };
        let Ok(graph) = graph else { return };
        let graph =
            crate::Graph { rules: problem.rules, ..format::read_graph(graph).unwrap().value };
        assert_eq!(answer(solver.count(&graph.with_pieces(oracle.pieces))).unwrap(), wanted as u64);
    });
}

#[test]
fn listed_certificates_prove_what_brute_force_finds() {
    with_and_without_blocking(600, |oracle, instance, legal, random| {
        let scratch = tempfile::tempdir().unwrap();
        let question =
            *pick(&[Question::Count, Question::Count, Question::Max, Question::Min], random);
        let certified = Solver::new().certify(&instance, question, Proof::Lrat, scratch.path());
        if oracle.uses_symmetry() {
            return assert_refused(certified, "no symmetry");
        }
        let wanted = answer_to(question, oracle, legal);
        assert_eq!(answer(certified).unwrap(), wanted);
        assert_eq!(check_certificate(scratch.path()).unwrap().proved(), Some(&wanted));
    });
}

/// A refutation proves a list complete only if each solution that is left out would give a model.
#[test]
fn a_certificates_formula_has_a_model_for_each_solution_that_is_not_listed() {
    with_and_without_blocking(600, |oracle, instance, legal, _| {
        if !oracle.uses_symmetry() && matches!(oracle.pieces, Pieces::Any | Pieces::Exactly(_)) {
            let cnf = crate::proof::make::formula_with_nothing_listed(instance);
            assert_eq!(models(&cnf), oracle.wanted(legal, oracle.pieces).len());
        }
    });
}
