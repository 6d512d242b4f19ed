//! Random solutions are uniform, by the sweep's layers and by rank in a list, and depend on the seed alone.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{LOW_THRESHOLDS, answer, games::filling, pick, puzzles, variants};
use crate::{
    Board, Engine, Piece, Pieces, Problem, Rule, Solver, Sudoku, Tiling, format,
    model::Solution,
    problem::instance::{Instance, Sealed},
};

/// `sweep` walks its layers backwards, and `dlx` picks from its list.
const WAYS: [Engine; 2] = [Engine::Sweep, Engine::Dlx];

fn draws(solver: Solver, instance: Instance, count: usize) -> Vec<Solution> {
    answer(solver.sample(&instance, count)).unwrap()
}

/// How many standard deviations Pearson's statistic is from its mean, if `kinds` outcomes are equally likely.
fn chi_square<T: std::hash::Hash + Eq>(drawn: impl Iterator<Item = T>, kinds: usize) -> f64 {
    let counts =
        drawn.counts().into_values().pad_using(kinds, |_| 0).map(|it| it as f64).collect_vec();
    let (mean, freedom) = (counts.iter().sum::<f64>() / kinds as f64, kinds as f64 - 1.0);
    let statistic: f64 = counts.iter().map(|count| (count - mean).powi(2) / mean).sum();
    (statistic - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn both_ways_are_uniform_and_independent() {
    let board = |rows, columns| Board::new(rows, columns).unwrap();
    let kings = Problem::new(Piece::king(), board(3, 3)).with_pieces(Pieces::Any);
    let classes = kings.clone().up_to_symmetry().unwrap();
    let guards = Problem::new(Piece::rook(), board(3, 3)).with_rule(Rule::Dominating).unwrap();
    let dominoes = Tiling::new("dominoes".parse().unwrap(), board(4, 4)).unwrap();
    let patterns = dominoes.clone().up_to_symmetry().unwrap();
    let sudoku = Sudoku::new([[1, 2, 0, 0], [0; 4], [0; 4], [0; 4]]).unwrap();
    let cover = format::read_cover("1:2|a b | x\na x:1\na\na b x:1\nb x:2\nb\n").unwrap().value;
    let boards = [&kings, &classes, &guards].map(Instance::Board);
    let others = [dominoes.instance(), patterns.instance(), sudoku.instance(), cover.instance()];
    for (instance, engine) in boards.into_iter().chain(others).cartesian_product(WAYS) {
        let kinds = answer(Solver::new().count(&instance)).unwrap().to_u64().unwrap() as usize;
        let drawn = draws(Solver::new().engine(engine).seed(1), instance, 20_000);
        let pairs = drawn.iter().tuples::<(_, _)>();
        for deviation in [chi_square(drawn.iter(), kinds), chi_square(pairs, kinds * kinds)] {
            assert!(deviation.abs() < 4.0, "{engine}, {instance:?}: {deviation}");
        }
    }
}

/// A class drawn by way of a uniform member would be too likely if it is large.
#[test]
fn the_statistic_notices_a_bias() {
    let kings = Problem::new(Piece::king(), Board::square(3).unwrap()).with_pieces(Pieces::Any);
    let family = kings.instance().family();
    let class = |it: &Solution| family.group().into_iter().map(|by| family.image_of(by, it)).min();
    let classes = draws(Solver::new(), kings.instance(), 20_000).iter().map(class).collect_vec();
    assert!(chi_square(classes.iter(), classes.iter().unique().count()) > 20.0);
}

/// Every solution comes up, and nothing else does, whatever the threads and however few layers are kept.
fn assert_reaches_all<T: Ord + std::fmt::Debug>(
    instance: Instance,
    wanted: BTreeSet<T>,
    class_of: impl Fn(&Solution) -> T,
    random: &mut fastrand::Rng,
) {
    let engine = *pick(&[Engine::Auto, Engine::Sweep, Engine::Sweep, Engine::Dlx], random);
    let (count, mut solver) =
        (25 * wanted.len().min(40) + 1, Solver::new().engine(engine).seed(random.u64(..)));
    let drawn = draws(solver.clone().threads(1), instance, count);
    solver.settings.thresholds.bytes_of_layers = LOW_THRESHOLDS.bytes_of_layers;
    assert_eq!(drawn, draws(solver.threads(3), instance, count), "{engine}");
    let seen: BTreeSet<T> = drawn.iter().unique().map(class_of).collect();
    assert!(seen == wanted || wanted.len() > 40 && seen.is_subset(&wanted), "{engine}: {seen:?}");
}

#[test]
fn the_draws_are_the_solutions_of_brute_force() {
    variants::for_games(400, |game, instance, legal, random| {
        let (wanted, class_of) = (game.wanted(legal, game.pieces), game.class_of());
        assert_reaches_all(instance, wanted, |it| class_of(&filling(it)), random);
    });
    puzzles::for_puzzles(300, |puzzle, instance, legal, random| {
        let (wanted, class_of) = (puzzle.wanted(legal, puzzle.pieces), puzzle.class_of());
        assert_reaches_all(instance, wanted, |it| class_of(&puzzle.laying(instance, it)), random);
    });
}
