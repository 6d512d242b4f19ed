//! The methods for optima on boards that are too large for brute force, where their bounds, symmetry and
//! local searches come into play. `bitset` has none of those, and brute force checks it elsewhere.

use std::ops::ControlFlow;

use fastrand::Rng;
use itertools::Itertools;

use super::{Answers, answer, pick, solver, stops::with_checks};
use crate::{
    Board, Cell, Engine, Pieces, Placement, Problem, Question, Rule, Solver, Square, Topology,
    Verdict,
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

fn board(side: u32, marks: u32, random: &mut Rng) -> Board {
    let topology =
        *pick(&[Topology::Plane, Topology::Plane, Topology::Cylinder, Topology::Torus], random);
    let mut board = Board::square(side).unwrap().with_topology(topology).unwrap();
    let is_symmetric = random.bool();
    for _ in 0..marks {
        let (row, column) = (random.u32(..side), random.u32(..side));
        let cell = *pick(
            &[&[Cell::Hole; 8][..], &[Cell::Wall, Cell::Wall, Cell::Placed]].concat(),
            random,
        );
        board.set(Square::new(row, column), cell).unwrap();
        if is_symmetric {
            board.set(Square::new(column, row), cell).unwrap();
        }
    }
    board
}

fn for_problems(count: u64, mut test: impl FnMut(&Problem, &mut Rng)) {
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let (rule, side) = (*pick(&Rule::ALL[..3], &mut random), random.u32(4..=6));
        let board = board(side, *pick(&[0, 0, 2, 6], &mut random), &mut random);
        let most = rule == Rule::Nonattacking
            || rule == Rule::IndependentDominating && random.u8(..4) == 0;
        let problem = Problem::new(pick(PIECES, &mut random).parse().unwrap(), board)
            .with_rule(rule)
            .unwrap();
        let problem = problem.with_pieces(if most { Pieces::Max } else { Pieces::Min });
        println!("seed {seed}: {problem:?}");
        test(&problem, &mut random);
    }
}

#[test]
fn every_method_finds_and_counts_the_optima_of_a_plain_search() {
    use Engine::{Auto, Lp, Matching, Repair, Riders, Sweep};
    let [mut counts, mut sizes] = [(); 2].map(|()| Answers::default());
    for_problems(400, |problem, random| {
        let plain = Solver::new().engine(Engine::Bitset).count(problem).unwrap();
        let (size, count) = (plain.pieces, plain.exact().unwrap());
        for engine in [Auto, Lp, Matching, Repair, Riders, Sweep] {
            // These have too many states, or too many short lines.
            let (board, piece) = (problem.board(), problem.piece().name());
            let is_wide =
                board.topology() != Topology::Plane || problem.rule() != Rule::Nonattacking;
            if board.rows() == 6
                && (engine == Sweep && is_wide || engine == Riders && piece == "nightrider")
            {
                continue;
            }
            let solver = solver(engine, random);
            let found = if problem.pieces() == Pieces::Max {
                solver.optimise(problem, Goal::Max)
            } else {
                solver.optimise(problem, Goal::Min)
            };
            if let Some(found) = sizes.note(engine, answer(found)) {
                assert_eq!(found.as_ref().map(Placement::pieces), size, "{engine}");
                assert!(found.iter().all(|it| problem.check(it).is_ok()), "{engine}");
            }
            let own = (engine != Lp || count < 2000.into()).then(|| answer(solver.count(problem)));
            assert!(counts.note(engine, own.flatten()).is_none_or(|own| own == count), "{engine}");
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
        let [taken, refused] =
            [1, 3].map(|count| (0..count).map(|_| Choice(random.u64(..16))).collect_vec());
        let count = |solver: Solver| {
            case.count_narrowed(&taken, &refused, |it| Strategy::new(&solver).count_unsplit(it))
                .ok()
        };
        let wanted = count(Solver::new().engine(Engine::Bitset)).unwrap();
        for engine in [Engine::Lp, Engine::Riders, Engine::Sweep]
            .into_iter()
            .filter(|_| wanted < 2000u32.into())
        {
            let own = count(solver(engine, random));
            assert!(own.iter().all(|own| *own == wanted), "{engine}");
            answers.note(engine, own.filter(|own| *own > 0u32.into()));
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
        let board = board(random.u32(4..=5), *pick(&[0, 2, 6], random), random);
        let problem =
            Problem::new(piece.parse().unwrap(), board).with_rule(Rule::Peaceable).unwrap();
        println!("seed {seed}: {problem:?}");
        let [plain, own] =
            [Solver::new().engine(Engine::Backtrack), solver(Engine::Armies, random)];
        let wanted = plain.count(&problem).unwrap();
        let (size, wanted) = (wanted.pieces, wanted.exact().unwrap());
        assert_eq!(answer(own.count(&problem)), Some(wanted));

        let Some(size) = size else { continue };
        let case = Case::asked(&problem).with_size(Size::exactly(size));
        let mut choices = |count| {
            (0..count).map(|_| Choice(random.u64(..16)).of_kind(random.usize(..2))).collect_vec()
        };
        let (taken, refused) = (choices(2), choices(3));
        let [wanted, found] = [plain, own].map(|solver| {
            case.count_narrowed(&taken, &refused, |it| Strategy::new(&solver).count_unsplit(it))
                .ok()
        });
        assert_eq!((found.is_some(), found), (true, wanted));
    }
}

#[test]
fn one_seed_gives_one_result_on_any_number_of_threads() {
    let kings = Problem::new("kings".parse().unwrap(), board(24, 100, &mut Rng::with_seed(1)));
    let dominating = |piece: &str, side| {
        Problem::new(piece.parse().unwrap(), Board::square(side).unwrap())
            .with_rule(Rule::Dominating)
            .unwrap()
    };
    let mut holes = Board::square(60).unwrap();
    (0..60).for_each(|at| holes.set(Square::new(at, at * at % 60), Cell::Hole).unwrap());
    holes.set(Square::new(0, 1), Cell::Hole).unwrap();
    let (queens, mut changed) = (Problem::new("amazons".parse().unwrap(), holes), 0);
    for problem in [
        kings.with_rule(Rule::Dominating).unwrap(),
        dominating("knights", 11),
        dominating("queens", 12),
        queens,
    ] {
        let on = |seed, threads| {
            answer(Solver::new().seed(seed).threads(threads).solve(&problem)).flatten().unwrap()
        };
        assert_eq!(on(7, 1), on(7, 4), "{problem}");
        changed += usize::from(on(7, 1) != on(8, 1));
    }
    assert!(changed >= 2, "the seed changes only {changed}");
    let list = |threads| {
        let (solver, mut all) = (Solver::new().engine(Engine::Riders).threads(threads), Vec::new());
        answer(solver.for_each(&dominating("queens", 9), |it| {
            all.push(it);
            ControlFlow::Continue(())
        }))
        .unwrap();
        all
    };
    assert_eq!((list(1), 114), (list(4), list(4).iter().unique().count()));
}

#[test]
fn a_stopped_optimum_has_its_best_placement_and_both_bounds() {
    let knights = Problem::new("knights".parse().unwrap(), Board::square(15).unwrap())
        .with_rule(Rule::Dominating)
        .unwrap();
    let solver = Solver::new().engine(Engine::Lp).threads(1);
    let stopped = with_checks(20_000, || solver.min(&knights).unwrap()).0.exact().unwrap_err();
    let best = stopped.best(&knights).unwrap();
    assert_eq!(knights.check(&best), Ok(()));
    assert_eq!(stopped.upper, Some(best.pieces().into()));
    assert!(
        (36..=40).contains(&best.pieces())
            && (31.into()..36.into()).contains(&stopped.lower.unwrap())
    );
}

#[test]
fn a_completion_past_the_limit_of_a_search_sheds_its_attacked_squares() {
    let whole =
        Solver::new().solve(&Problem::queens(2100).unwrap()).unwrap().exact().unwrap().unwrap();
    let mut board = Board::square(2100).unwrap();
    whole
        .squares()
        .iter()
        .filter(|it| it.row() % 210 > 0)
        .for_each(|&it| board.set(it, Cell::Placed).unwrap());
    let problem = Problem::new("queens".parse().unwrap(), board);
    let found = answer(Solver::new().engine(Engine::Dlx).solve(&problem)).flatten().unwrap();
    assert_eq!(problem.check(&found), Ok(()));
}

#[test]
fn two_bounds_that_share_no_sum_confirm_a_minimum() {
    let wazirs = Problem::new("wazirs".parse().unwrap(), Board::square(12).unwrap())
        .with_rule(Rule::Dominating)
        .unwrap();
    let check = |engines| Solver::new().verify(&wazirs, Question::Min, engines).unwrap().verdict;
    assert_eq!(check(&[Engine::Lp, Engine::Sweep]), Verdict::Agreed(Some(35.into())));
}
