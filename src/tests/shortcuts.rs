//! The ways to count faster, on problems too large for brute force, against engines that have none of them.

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use num_bigint::BigUint;

use super::{LOW_THRESHOLDS, answer, pick, solver};
use crate::{
    Board, Cell, Count, Engine, Piece, Pieces, Problem, Question, Rule, Solvable, Solver, Square,
    Tiles, Tiling, Topology, engine::Reliance, problem::instance::Instance,
};

/// A board with up to this number of `marks`, each of which comes with its mirror images if it `is_symmetric`.
fn random_board(
    sides: std::ops::Range<u32>,
    marks: u32,
    is_symmetric: bool,
    random: &mut Rng,
) -> Board {
    let rows = random.u32(sides.clone());
    let columns = if random.bool() { rows } else { random.u32(sides) };
    let mut board = Board::new(rows, columns).unwrap();
    for _ in 0..random.u32(..=marks) {
        let row = random.u32(..rows);
        let column = random.u32(..columns);
        let cell = *pick(&[Cell::Hole, Cell::Hole, Cell::Hole, Cell::Wall, Cell::Placed], random);
        let images = iproduct!([row, rows - 1 - row], [column, columns - 1 - column]);
        for (row, column) in images.take(if is_symmetric && cell != Cell::Placed { 4 } else { 1 }) {
            board.set(Square::new(row, column), cell).unwrap();
        }
    }
    board.with_topology(*pick(Topology::ALL, random)).unwrap()
}

fn random_piece(names: &[&str], random: &mut Rng) -> Piece {
    pick(names, random).parse().unwrap()
}

fn count(engine: Engine, problem: &impl Solvable) -> Count {
    answer(Solver::new().engine(engine).count(problem)).unwrap()
}

#[test]
fn lines_are_counted_as_a_sweep_counts_squares() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let problem = Problem::new(
            random_piece(&["rook", "bishop"], random),
            random_board(4..8, 5, false, random),
        );
        let counts_by =
            |engine| answer(Solver::new().engine(engine).count_by_size(&problem)).unwrap();
        let wanted = counts_by(Engine::Sweep);
        let size = random.usize(..9);
        for engine in [Engine::Census, Engine::Ferrers] {
            let count_with = |pieces| count(engine, &problem.clone().with_pieces(pieces));
            assert_eq!(counts_by(engine), wanted, "seed {seed}, {engine}");
            assert_eq!(count_with(Pieces::Any), Count::total(&wanted), "seed {seed}, {engine}");
            let of_size = wanted.get(size).cloned().unwrap_or(0.into());
            assert_eq!(count_with(Pieces::Exactly(size as u64)), of_size, "seed {seed}, {engine}");
        }
    }
}

#[test]
fn lines_are_counted_far_past_any_sweep() {
    let mut board = Board::square(60).unwrap();
    let factorial = (1..=60u32).map(BigUint::from).product();
    assert_eq!(count(Engine::Auto, &Problem::new(Piece::rook(), board.clone())), Count(factorial));

    let bishops = Problem::new(Piece::bishop(), board.clone());
    assert_eq!(count(Engine::Auto, &bishops.clone().with_pieces(Pieces::Max)), 1 << 60);
    assert_eq!(count(Engine::Census, &bishops), count(Engine::Ferrers, &bishops));

    // Rooks that avoid the diagonal are derangements, for which D(n + 2) = (n + 1) (D(n) + D(n + 1)).
    let mut derangements = vec![BigUint::from(1u8), BigUint::ZERO];
    for n in 0..60 {
        board.set(Square::new(n as u32, n as u32), Cell::Hole).unwrap();
        derangements.push((&derangements[n] + &derangements[n + 1]) * (n + 1));
    }
    let rooks = Problem::new(Piece::rook(), board);
    assert_eq!(count(Engine::Auto, &rooks), Count(derangements[60].clone()));
}

/// Asserts that `bitset` counts as `dlx` does, and says whether it used symmetry.
fn assert_agrees_with_dlx(problem: &impl Solvable, seed: u64, random: &mut Rng) -> bool {
    let mut solver = solver(Engine::Bitset, random);
    solver.settings.thresholds.options_for_shortcuts = 0;
    let outcome = solver.count(problem).unwrap();
    let has_used_symmetry = outcome.relied.contains(Reliance::Symmetry);
    assert_eq!(outcome.exact().unwrap(), count(Engine::Dlx, problem), "seed {seed}");
    has_used_symmetry
}

#[test]
fn symmetry_and_pairs_change_no_count_of_pieces() {
    let mut symmetric = 0;
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let piece =
            random_piece(&["queen", "king", "knight", "amazon", "semiqueen", "nightrider"], random);
        // Each style of problem has the board sizes at which it is quick.
        let style = random.u8(..5);
        let marks = if random.bool() { 2 } else { 0 };
        let sides = [8..11, 4..7, 3..5, 4..6, 3..5][usize::from(style)].clone();
        let problem = Problem::new(piece, random_board(sides, marks, true, random));
        let problem = match style {
            0 => problem.with_pieces(Pieces::Exactly(random.u64(2..4))),
            1 => problem,
            2 => problem.with_pieces(Pieces::Any),
            3 => problem.with_rule(Rule::Dominating).unwrap().with_pieces(Pieces::Exactly(4)),
            _ => problem.with_rule(Rule::Peaceable).unwrap().with_pieces(Pieces::Exactly(2)),
        };
        symmetric += u32::from(assert_agrees_with_dlx(&problem, seed, random));
    }
    assert!(symmetric > 150, "{symmetric}");
}

#[test]
fn symmetry_changes_no_count_of_tilings() {
    let mut symmetric = 0;
    for (seed, (tiles, (rows, columns), &topology)) in (0..).zip(iproduct!(
        ["dominoes", "trominoes", "tetrominoes"],
        [(3, 4), (4, 4), (2, 6)],
        Topology::ALL
    )) {
        let board = Board::new(rows, columns).unwrap().with_topology(topology).unwrap();
        let tiling = Tiling::new(tiles.parse().unwrap(), board).unwrap();
        symmetric += u32::from(assert_agrees_with_dlx(&tiling, seed, &mut Rng::with_seed(seed)));
    }
    assert!(symmetric > 20, "{symmetric}");
}

/// Hexominoes have more than a word of options on a square, and the long boards have more than a word of items.
#[test]
fn filling_the_first_empty_square_changes_no_count_of_tilings() {
    let mut with_tilings = 0;
    for seed in 0..90 {
        let random = &mut Rng::with_seed(seed);
        let sets = [("tetrominoes", 4, 5), ("pentominoes", 5, 5), ("hexominoes", 6, 4)];
        let (tiles, size, columns) = *pick(&sets, random);
        let copies = pick(&["any", "0..1"], random).parse().unwrap();
        let tiles = tiles.parse::<Tiles>().unwrap().with_copies(copies);

        // Whole tiles' worth of holes, anywhere, leave an area that may have tilings.
        let is_long = random.u8(..5) == 0;
        let (rows, columns) = if is_long { (1, 20 * size) } else { (size, columns) };
        let mut board = Board::new(rows, columns).unwrap();
        let holes = if is_long { 0 } else { random.usize(..2) * size as usize };
        for (row, column) in random.choose_multiple(iproduct!(0..rows, 0..columns.min(2)), holes) {
            board.set(Square::new(row, column), Cell::Hole).unwrap();
        }
        let tiling = Tiling::new(tiles, board).unwrap();
        assert_agrees_with_dlx(&tiling, seed, random);
        with_tilings += u32::from(!count(Engine::Bitset, &tiling).is_zero());
    }
    assert!(with_tilings > 25, "{with_tilings}");
}

#[test]
fn symmetry_saves_nodes_and_a_plain_run_uses_none() {
    for (topology, gain) in [(Topology::Plane, 4), (Topology::Torus, 30)] {
        let problem = Problem::new(
            Piece::queen(),
            Board::square(13).unwrap().with_topology(topology).unwrap(),
        );
        let solver = Solver::new().engine(Engine::Bitset);
        let quick = solver.count(&problem).unwrap();
        let plain = Solver { plain: true, ..solver }.count(&problem).unwrap();
        assert_eq!(quick.answer, plain.answer);
        assert!(quick.took_shortcut() && !plain.took_shortcut());
        assert!(gain * quick.stats.nodes.unwrap() < plain.stats.nodes.unwrap(), "{topology}");
    }
}

#[test]
fn threads_change_nothing_in_a_sweep_or_a_proof() {
    for seed in 0..24 {
        let random = &mut Rng::with_seed(seed);
        let rule = *pick(&[Rule::Nonattacking, Rule::Dominating], random);
        let problem = Problem::new(
            random_piece(&["king", "wazir"], random),
            random_board(3..6, 3, false, random),
        );
        let problem = problem
            .with_rule(rule)
            .unwrap()
            .with_pieces(*pick(&[Pieces::Any, Pieces::Exactly(4)], random));
        let results = [1, 2, 5].map(|threads| {
            let mut solver = Solver::new().engine(Engine::Sweep).threads(threads);
            solver.settings.thresholds.states_per_piece = LOW_THRESHOLDS.states_per_piece;
            solver.settings.thresholds.states_to_prune = (seed % 2) as f64 * 1e9;
            let (outcome, proof) =
                solver.prove(Instance::Board(&problem), Question::Count, None).unwrap();
            let best = [solver.max(&problem), solver.min(&problem)].map(answer);
            (outcome.answer, proof.unwrap().rounds, best, answer(solver.sample(&problem, 3)))
        });
        assert!(results.iter().all_equal(), "seed {seed}");
    }
}
