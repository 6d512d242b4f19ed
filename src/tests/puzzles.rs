//! Every engine, judge, export and certificate against brute force, on random tilings and Sudokus.

use fastrand::Rng;
use itertools::Itertools;

use super::{
    Answers, GENERAL, GENERAL_AND_SWEEP, answer, assert_refused, list, models,
    oracle::puzzle::{Places, PuzzleOracle},
    pick, solver,
};
use crate::{
    Count, Engine, Export, Pieces, Proof, Question, Solver, Topology, check_certificate, format,
    model::{Goal, Size, Solution},
    problem::{instance::Instance, sudoku::Boxes, tiling::Tile},
};

/// Calls `test` with each of some random puzzles and its solutions of every size.
pub(super) fn for_puzzles(
    count: u64,
    mut test: impl FnMut(&PuzzleOracle, Instance, &[Places], &mut Rng),
) {
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let oracle = PuzzleOracle::random(&mut random);
        println!("seed {seed}: {oracle:?}");
        test(&oracle, oracle.instance().as_instance(), &oracle.legal(), &mut random);
    }
}

/// The count of each size, up to the largest that has a solution.
pub(super) fn counts_by_size(oracle: &PuzzleOracle, legal: &[Places]) -> Vec<Count> {
    super::counts_by_size(oracle.wanted(legal, Pieces::Any).iter().map(Places::len))
}

/// The true answer to a question. For a table by size it is the total.
pub(super) fn answer_to(
    question: Question,
    oracle: &PuzzleOracle,
    legal: &[Places],
) -> Option<Count> {
    let answer = match question {
        Question::Max => legal.iter().map(Places::len).max(),
        Question::Min => legal.iter().map(Places::len).min(),
        Question::BySize => Some(oracle.wanted(legal, Pieces::Any).len()),
        _ => Some(oracle.wanted(legal, oracle.pieces).len()),
    };
    answer.map(|answer| Count::from(answer as u64))
}

/// The other tests would say little about a variant whose puzzles all had one solution or none.
#[test]
fn the_random_puzzles_have_every_variant_with_solutions() {
    let mut times_seen = [0; 14];
    for_puzzles(1500, |oracle, instance, legal, _| {
        let tiling = instance.family().as_a::<crate::Tiling>();
        let sudoku = instance.family().as_a::<crate::Sudoku>();
        let has_tile = |test: fn(&Tile) -> bool| {
            tiling.is_some_and(|tiling| tiling.stock.tiles.iter().any(test))
        };
        let has_several_sizes =
            || counts_by_size(oracle, legal).iter().filter(|count| !count.is_zero()).count() > 1;
        let variants = [
            tiling.is_none(),
            oracle.shifts,
            oracle.invariant.is_some(),
            oracle.unique && has_tile(|tile| tile.wanted.least > 0),
            has_tile(|tile| tile.names.len() > 1 && tile.wanted.least > 0),
            instance
                .board()
                .is_some_and(|board| board.topology() == Topology::Torus && board.rows() == 2),
            oracle.pieces == Pieces::Min && has_several_sizes(),
            has_tile(|tile| tile.wanted.least < tile.wanted.most && tile.wanted != Size::ANY),
            tiling.is_some_and(|tiling| tiling.is_packing),
            tiling.is_some_and(|tiling| tiling.board.has_marks()),
            tiling.is_some_and(|tiling| !tiling.given.is_empty()),
            tiling.is_some_and(|tiling| !tiling.tiles.copies_of.is_empty()) && oracle.unique,
            sudoku.is_some_and(|sudoku| sudoku.has_diagonals),
            sudoku.is_some_and(|sudoku| matches!(sudoku.boxes, Boxes::Jigsaw(_))),
        ];
        let has_several_solutions = oracle.wanted(legal, oracle.pieces).len() > 1;
        for (times, has_variant) in times_seen.iter_mut().zip(variants) {
            *times += usize::from(has_variant && has_several_solutions);
        }
    });
    assert!(times_seen.iter().all(|&times| times >= 3), "{times_seen:?}");
}

#[test]
fn every_engine_lists_and_counts_what_brute_force_finds() {
    let mut counts = Answers::default();
    let mut lists = Answers::default();
    for_puzzles(400, |oracle, instance, legal, random| {
        let wanted = oracle.wanted(legal, oracle.pieces);
        let representative = oracle.representative();
        let class_of = |solution: &Solution| representative(&oracle.places_of(instance, solution));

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

    counts.require(&GENERAL_AND_SWEEP, 400);
    lists.require(&GENERAL, 400);
}

#[test]
fn every_engine_finds_the_optima_and_tables_of_brute_force() {
    let mut answers = Answers::default();
    for_puzzles(200, |oracle, instance, legal, random| {
        for &engine in Engine::ALL {
            let solver = solver(engine, random);
            let sizes = || legal.iter().map(Places::len);
            for (found, best) in [
                (solver.optimise(&instance, Goal::Max), sizes().max()),
                (solver.optimise(&instance, Goal::Min), sizes().min()),
            ] {
                let Some(found) = answers.note(engine, answer(found)) else { continue };
                let found = found.map(|solution| oracle.places_of(instance, &solution));
                assert_eq!(found.as_ref().map(Places::len), best, "{engine}");
                assert!(found.iter().all(|found| legal.contains(found)), "{engine}");
            }
            if let Some(counts) = answers.note(engine, answer(solver.count_by_size(&instance))) {
                assert_eq!(counts, counts_by_size(oracle, legal), "{engine}");
            }
        }
    });
    answers.require(&GENERAL_AND_SWEEP, 600);
}

#[test]
fn the_judges_accept_exactly_the_legal_solutions() {
    for_puzzles(500, |oracle, instance, legal, random| {
        let family = instance.family();
        let choices = family.choices().collect_vec();
        let largest =
            answer(Solver::new().optimise(&instance, Goal::Max)).unwrap().unwrap_or_default();
        if choices.is_empty() {
            return;
        }

        for _ in 0..30 {
            // A solution, of which up to two choices are dropped, and to which up to two are added.
            let kept = largest.choices().len().saturating_sub(random.usize(..3));
            let added = random.usize(..3);
            let mut chosen = random.choose_multiple(largest.choices().iter().copied(), kept);
            chosen.extend(random.choose_multiple(choices.iter().copied(), added));
            let solution: Solution = chosen.into_iter().unique().collect();

            // A Sudoku's cell with two values gives only one place.
            let places = oracle.places_of(instance, &solution);
            let is_legal = places.len() == solution.choices().len() && legal.contains(&places);
            assert_eq!(family.judge(&solution).is_ok(), is_legal, "{places:?}");
        }
    });
}

#[test]
fn a_colouring_refutes_only_what_has_no_tiling() {
    let mut by_area = 0;
    let mut by_colouring = 0;
    for_puzzles(1500, |_, instance, legal, _| {
        let obstacle = instance.family().presolve().obstacle(&Solver::new().budget()).unwrap();
        let Some(reason) = obstacle else { return };
        assert!(legal.is_empty(), "{reason}");
        if reason.contains("area") {
            by_area += 1;
        } else {
            by_colouring += 1;
        }
    });
    assert!(by_area > 20 && by_colouring > 20, "{by_area} and {by_colouring}");
}

#[test]
fn an_export_has_one_model_or_cover_for_each_solution() {
    for_puzzles(300, |oracle, instance, legal, random| {
        let solver = solver(Engine::Auto, random).break_symmetry(false);
        let wanted = oracle.wanted(legal, oracle.pieces).len();
        let export = |to| {
            let mut file = Vec::new();
            answer(solver.export(&instance, to, &mut file)).unwrap();
            String::from_utf8(file).unwrap()
        };

        assert_eq!(models(&format::read_clauses(&export(Export::Dimacs)).unwrap()), wanted);
        if oracle.uses_symmetry() {
            return;
        }
        let cover = format::read_cover(export(Export::Dlx)).unwrap().value;
        assert_eq!(answer(Solver::new().count(&cover)).unwrap(), wanted as u64);
        if matches!(oracle.pieces, Pieces::Any | Pieces::Exactly(_)) {
            assert_eq!(models(&crate::proof::make::formula_with_nothing_listed(instance)), wanted);
        }
    });
}

#[test]
fn listed_certificates_prove_what_brute_force_finds() {
    for_puzzles(400, |oracle, instance, legal, random| {
        let scratch = tempfile::tempdir().unwrap();
        let question =
            *pick(&[Question::Count, Question::Count, Question::Max, Question::Min], random);
        let certified = Solver::new().certify(&instance, question, Proof::Lrat, scratch.path());
        if oracle.uses_symmetry() || instance.board().is_none() && question != Question::Count {
            return assert_refused(certified, "sumcheck");
        }
        let wanted = answer_to(question, oracle, legal);
        assert_eq!(answer(certified).unwrap(), wanted);
        assert_eq!(check_certificate(scratch.path()).unwrap().proved(), Some(&wanted));
    });
}
