//! The methods for optima on boards that are too large for brute force, where their bounds, symmetry and
//! local searches come into play. `bitset` has none of those, and brute force checks it elsewhere.

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;

use super::{Answers, answer, list, oracle::random_topology, pick, solver, stops::with_checks};
use crate::{
    Board, Cell, Engine, Graph, Piece, Pieces, Placement, Problem, Question, Regions, Rule, Solver,
    Square, Topology, Verdict,
    model::{Case, Choice, Goal, Size},
    solve::Strategy,
};

const PIECES: &[&str] = &[
    "queens",
    "queens",
    "rooks",
    "bishops",
    "semiqueens",
    "kings",
    "knights",
    "wazirs",
    "nightriders",
    "amazons",
    "king+knight",
];

/// A square board with up to this number of `marks`, which half the time are mirrored in the diagonal.
pub(super) fn random_board(side: u32, marks: u32, random: &mut Rng) -> Board {
    let mut board = Board::square(side).unwrap().with_topology(random_topology(random)).unwrap();
    let is_symmetric = random.bool();
    let cells = [&[Cell::Hole; 8][..], &[Cell::Wall, Cell::Wall, Cell::Placed]].concat();
    for _ in 0..marks {
        let row = random.u32(..side);
        let column = random.u32(..side);
        let cell = *pick(&cells, random);
        board.set(Square::new(row, column), cell).unwrap();
        if is_symmetric {
            board.set(Square::new(column, row), cell).unwrap();
        }
    }
    board
}

fn dominating(piece: &str, side: u32) -> Problem {
    let problem = Problem::new(piece.parse().unwrap(), Board::square(side).unwrap());
    problem.with_rule(Rule::Dominating).unwrap()
}

/// The number of solutions that have the `taken` choices and lack the `refused` ones, unless the solver fails.
fn narrowed_count(
    solver: &Solver,
    case: Case,
    taken: &[Choice],
    refused: &[Choice],
) -> Option<BigUint> {
    case.count_narrowed(taken, refused, |narrowed| Strategy::new(solver).count_unsplit(narrowed))
        .ok()
}

/// Calls `test` with each of some random problems that ask for an optimum.
fn for_problems(count: u64, mut test: impl FnMut(&Problem, &mut Rng)) {
    for seed in 0..count {
        let random = &mut Rng::with_seed(seed);
        let rule = *pick(&Rule::ALL[..3], random);
        let side = random.u32(4..=6);
        let board = random_board(side, *pick(&[0, 0, 2, 6], random), random);
        let is_maximum = rule == Rule::Nonattacking
            || rule == Rule::IndependentDominating && random.u8(..4) == 0;
        let piece = pick(PIECES, random).parse().unwrap();

        let problem = Problem::new(piece, board).with_rule(rule).unwrap();
        let problem = problem.with_pieces(if is_maximum { Pieces::Max } else { Pieces::Min });
        println!("seed {seed}: {problem:?}");
        test(&problem, random);
    }
}

/// Whether an engine would have too many states, or too many short lines, for a test.
fn is_too_slow(engine: Engine, problem: &Problem) -> bool {
    let board = problem.board();
    let has_wide_frontier =
        board.topology() != Topology::Plane || problem.rule() != Rule::Nonattacking;
    match engine {
        _ if board.rows() < 6 => false,
        Engine::Sweep => has_wide_frontier,
        Engine::Riders => problem.piece().name() == "nightrider",
        _ => false,
    }
}

#[test]
fn every_method_finds_and_counts_the_optima_of_a_plain_search() {
    use Engine::{Auto, Lp, Matching, Repair, Riders, Sweep};
    let mut counts = Answers::default();
    let mut sizes = Answers::default();
    for_problems(400, |problem, random| {
        let goal = if problem.pieces() == Pieces::Max { Goal::Max } else { Goal::Min };
        let plain = Solver::new().engine(Engine::Bitset).count(problem).unwrap();
        let wanted_size = plain.pieces;
        let wanted_count = plain.exact().unwrap();

        for engine in [Auto, Lp, Matching, Repair, Riders, Sweep] {
            if is_too_slow(engine, problem) {
                continue;
            }
            let solver = solver(engine, random);
            if let Some(found) = sizes.note(engine, answer(solver.optimise(problem, goal))) {
                assert_eq!(found.as_ref().map(Placement::pieces), wanted_size, "{engine}");
                assert!(found.iter().all(|found| problem.check(found).is_ok()), "{engine}");
            }

            let is_countable = engine != Lp || wanted_count < 2000.into();
            let count = if is_countable { answer(solver.count(problem)) } else { None };
            if let Some(count) = counts.note(engine, count) {
                assert_eq!(count, wanted_count, "{engine}");
            }
        }
    });
    counts.require(&[Lp, Riders, Sweep], 100);
    sizes.require(&[Matching, Repair], 30);
}

/// That is how a job's leaves narrow a count.
#[test]
fn a_choice_that_is_taken_or_refused_divides_the_count() {
    let mut answers = Answers::default();
    for_problems(150, |problem, random| {
        let Some(size) = Solver::new().count(problem).unwrap().pieces else { return };
        let case = Case::asked(problem).with_size(Size::exactly(size));
        let mut choices = |count| (0..count).map(|_| Choice(random.u64(..16))).collect_vec();
        let taken = choices(1);
        let refused = choices(3);
        let count_by = |solver: Solver| narrowed_count(&solver, case, &taken, &refused);

        let wanted = count_by(Solver::new().engine(Engine::Bitset)).unwrap();
        if wanted >= 2000u32.into() {
            return;
        }
        for engine in [Engine::Lp, Engine::Riders, Engine::Sweep] {
            let count = count_by(solver(engine, random));
            assert!(count.iter().all(|count| *count == wanted), "{engine}");
            answers.note(engine, count.filter(|count| *count > BigUint::ZERO));
        }
    });
    answers.require(&[Engine::Lp, Engine::Riders, Engine::Sweep], 20);
}

#[test]
fn the_search_over_lines_finds_the_armies_of_a_plain_search() {
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let piece =
            pick(&["queens", "queens", "rooks", "bishops", "semiqueens", "nightriders"], random);
        let board = random_board(random.u32(4..=5), *pick(&[0, 2, 6], random), random);
        let problem =
            Problem::new(piece.parse().unwrap(), board).with_rule(Rule::Peaceable).unwrap();
        println!("seed {seed}: {problem:?}");

        let plain = Solver::new().engine(Engine::Backtrack);
        let armies = solver(Engine::Armies, random);
        let outcome = plain.count(&problem).unwrap();
        let size = outcome.pieces;
        assert_eq!(answer(armies.count(&problem)), Some(outcome.exact().unwrap()));

        assert_eq!(answer(armies.max(&problem)).unwrap().map(|best| best.pieces_of_kind(0)), size);

        let Some(size) = size else { continue };
        let case = Case::asked(&problem).with_size(Size::exactly(size));
        let mut choices = |count| {
            (0..count).map(|_| Choice(random.u64(..16)).of_kind(random.usize(..2))).collect_vec()
        };
        let taken = choices(2);
        let refused = choices(3);
        let wanted = narrowed_count(&plain, case, &taken, &refused).unwrap();
        assert_eq!(narrowed_count(&armies, case, &taken, &refused), Some(wanted));
    }
}

/// The count uses neither the symmetries nor the annealing, and on the smaller boards above it has been checked.
#[test]
fn the_largest_armies_are_the_last_that_a_count_finds() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let piece = pick(&["queens", "queens", "semiqueens"], random).parse().unwrap();
        let board = random_board(random.u32(6..=7), *pick(&[0, 0, 2, 6], random), random);
        let problem = Problem::new(piece, board).with_rule(Rule::Peaceable).unwrap();
        println!("seed {seed}: {problem:?}");

        let armies = solver(Engine::Armies, random);
        let Some(best) = answer(armies.max(&problem)).unwrap() else { continue };
        assert_eq!(problem.check(&best), Ok(()));
        let one_more = problem.with_pieces(Pieces::Exactly(best.pieces_of_kind(0) + 1));
        assert_eq!(answer(armies.count(&one_more)).unwrap(), 0);
    }
}

/// Ainley's placement has 131 queens a side.
#[test]
fn a_stopped_search_for_armies_has_the_best_that_are_known() {
    let problem = Problem::queens(30).unwrap().with_rule(Rule::Peaceable).unwrap();
    let solver = Solver::new().engine(Engine::Armies).threads(1);
    let (outcome, _) = with_checks(400_000, || solver.max(&problem).unwrap());
    assert_eq!(outcome.exact().unwrap_err().best(&problem).unwrap().pieces_of_kind(0), 131);
}

#[test]
fn a_matching_takes_just_the_bipartite_graphs() {
    let mut taken = 0;
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let count = random.u32(1..14);
        let edges =
            (0..random.u32(..2 * count)).map(|_| (random.u32(..count), random.u32(..count)));
        let graph = Graph::new(count, edges).unwrap();
        let size = |engine| {
            let best = answer(Solver::new().engine(engine).max(&graph))?;
            Some(best.unwrap().of_kind(0).count())
        };
        let splits = |sides: u32| graph.edges().all(|(a, b)| (sides >> a ^ sides >> b) & 1 == 1);
        let is_bipartite = (0..1 << count).any(splits);
        assert_eq!(
            size(Engine::Matching),
            size(Engine::Backtrack).filter(|_| is_bipartite),
            "seed {seed}"
        );
        taken += usize::from(is_bipartite);
    }
    assert!((50..180).contains(&taken), "{taken}");
}

/// The first five regions lie within four rows, and so cannot each have their stars.
#[test]
fn the_linear_bound_refutes_a_large_star_battle_at_its_root() {
    let label =
        |row: usize, column: usize| if row < 4 { column / 5 } else { 5 + (row - 4).min(19) };
    let labels = (0..25).map(|row| (0..25).map(|column| label(row, column)).collect_vec());
    let problem = Problem::new(Piece::king(), Board::square(25).unwrap()).with_quota(5).unwrap();
    let problem = problem.with_regions(Regions::new(labels).unwrap()).unwrap();
    let outcome = Solver::new().engine(Engine::Lp).solve(&problem).unwrap();
    assert_eq!(outcome.stats.nodes, Some(1));
    assert_eq!(outcome.exact().unwrap(), None);
}

#[test]
fn one_seed_gives_one_result_on_any_number_of_threads() {
    let marked = random_board(24, 100, &mut Rng::with_seed(1));
    let kings = Problem::new("kings".parse().unwrap(), marked).with_rule(Rule::Dominating).unwrap();
    let mut holed = Board::square(60).unwrap();
    for row in 0..60 {
        holed.set(Square::new(row, row * row % 60), Cell::Hole).unwrap();
    }
    holed.set(Square::new(0, 1), Cell::Hole).unwrap();
    let amazons = Problem::new("amazons".parse().unwrap(), holed);

    let mut changed = 0;
    for problem in [kings, dominating("knights", 11), dominating("queens", 12), amazons] {
        let solve = |seed, threads| {
            answer(Solver::new().seed(seed).threads(threads).solve(&problem)).flatten().unwrap()
        };
        assert_eq!(solve(7, 1), solve(7, 4), "{problem}");
        changed += usize::from(solve(7, 1) != solve(8, 1));
    }
    assert!(changed >= 2, "the seed changes only {changed}");

    for engine in [Engine::Riders, Engine::Lp] {
        let list_on = |threads| {
            let solver = Solver::new().engine(engine).threads(threads);
            list(&solver, &dominating("queens", 9)).unwrap()
        };
        let on_four_threads = list_on(4);
        assert_eq!(on_four_threads.iter().unique().count(), 114);
        assert_eq!(on_four_threads, list_on(1));
    }

    let knights = dominating("knights", 12);
    let search_on = |threads| {
        let outcome = Solver::new().engine(Engine::Lp).threads(threads).min(&knights).unwrap();
        (outcome.stats.nodes, outcome.exact().unwrap())
    };
    assert_eq!(search_on(1), search_on(4));
}

#[test]
fn a_stopped_optimum_has_its_best_placement_and_both_bounds() {
    let knights = dominating("knights", 15);
    let solver = Solver::new().engine(Engine::Lp).threads(1);
    let (outcome, _) = with_checks(20_000, || solver.min(&knights).unwrap());
    let stopped = outcome.exact().unwrap_err();

    let best = stopped.best(&knights).unwrap();
    assert_eq!(knights.check(&best), Ok(()));
    assert_eq!(stopped.upper, Some(best.pieces().into()));
    assert!((36..=40).contains(&best.pieces()));
    assert!((31.into()..36.into()).contains(&stopped.lower.unwrap()));
}

#[test]
fn a_completion_past_the_limit_of_a_search_drops_its_attacked_squares() {
    let whole =
        Solver::new().solve(&Problem::queens(2100).unwrap()).unwrap().exact().unwrap().unwrap();
    let mut board = Board::square(2100).unwrap();
    for &square in whole.squares().iter().filter(|square| square.row() % 210 > 0) {
        board.set(square, Cell::Placed).unwrap();
    }

    let problem = Problem::new("queens".parse().unwrap(), board);
    let found = answer(Solver::new().engine(Engine::Dlx).solve(&problem)).flatten().unwrap();
    assert_eq!(problem.check(&found), Ok(()));
}

#[test]
fn two_bounds_that_share_no_sum_confirm_a_minimum() {
    let wazirs = dominating("wazirs", 12);
    let check = |engines| Solver::new().verify(&wazirs, Question::Min, engines).unwrap().verdict;
    assert_eq!(check(&[Engine::Lp, Engine::Sweep]), Verdict::Agreed(Some(35.into())));
}

#[test]
fn riders_counts_classes_under_shifts_too() {
    for (side, topology) in (4..=6).cartesian_product([Topology::Cylinder, Topology::Torus]) {
        let board = Board::square(side).unwrap().with_topology(topology).unwrap();
        let guards = Problem::new(Piece::queen(), board).with_rule(Rule::Dominating).unwrap();
        let classes = guards.up_to_symmetry_and_shifts().unwrap();
        let count = |engine| answer(Solver::new().engine(engine).count(&classes)).unwrap();
        assert_eq!(count(Engine::Riders), count(Engine::Bitset), "{side}, {topology}");
    }
}
