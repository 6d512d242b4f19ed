//! A problem must say whether pieces block exactly where that can matter. `variants` holds the engines against brute force.

use itertools::{Itertools, iproduct};

use super::oracle::general::GeneralOracle;
use crate::{Blocking, Board, Error, Piece, Problem, Solver, Topology, problem::rules::Attackers};

const SIDE: usize = 4;

/// More attackers than a square can have.
const ENDLESS: u32 = 99;

/// The least and the most attackers that a rule allows.
const RANGES: [(u32, u32); 9] =
    [(0, 0), (0, 1), (1, 1), (0, 2), (2, 2), (1, 2), (0, ENDLESS), (1, ENDLESS), (2, ENDLESS)];

/// The number of attackers of each square of a board, whose queens are the bits of `queens`.
fn attackers(queens: u32, queens_block: bool) -> Vec<u32> {
    let side = SIDE as i32;
    let is_inside =
        |&(row, column): &(i32, i32)| (0..side).contains(&row) && (0..side).contains(&column);
    let has_queen = |&(row, column): &(i32, i32)| queens >> (row * side + column) & 1 == 1;
    let attackers_on_ray = |(row, column): (i32, i32), (down, right): (i32, i32)| {
        let ray = (1..).map(|distance| (row + distance * down, column + distance * right));
        let queens_on_ray = ray.take_while(is_inside).filter(has_queen).count() as u32;
        if queens_block { queens_on_ray.min(1) } else { queens_on_ray }
    };

    let steps = iproduct!(-1..=1, -1..=1).filter(|&step| step != (0, 0));
    let attackers_of = |square| steps.clone().map(|step| attackers_on_ray(square, step)).sum();
    iproduct!(0..side, 0..side).map(attackers_of).collect()
}

#[test]
fn where_the_option_is_not_required_blocking_changes_no_placement() {
    let placements = (0..1 << (SIDE * SIDE))
        .map(|queens| (queens, attackers(queens, false), attackers(queens, true)))
        .collect_vec();

    let mut differences = 0;
    for (piece_range, empty_range) in iproduct!(RANGES, RANGES) {
        let keeps_rule = |queens: u32, attackers: &[u32]| {
            attackers.iter().enumerate().all(|(square, count)| {
                let (least, most) =
                    if queens >> square & 1 == 1 { piece_range } else { empty_range };
                (least..=most).contains(count)
            })
        };
        let blocking_matters = placements.iter().any(|(queens, unblocked, blocked)| {
            keeps_rule(*queens, unblocked) != keeps_rule(*queens, blocked)
        });

        let allowed = |(least, most)| {
            if most == ENDLESS { Attackers::of(least..) } else { Attackers::of(least..=most) }
        };
        let mut problem = Problem::queens(SIDE as u32).unwrap();
        problem.rules.piece_attackers = allowed(piece_range).ok();
        problem.rules.empty_attackers = allowed(empty_range).ok();
        assert!(!blocking_matters || problem.depends_on_blocking(), "{problem}");
        differences += u32::from(blocking_matters);
    }
    assert!(differences > 20, "{differences}");
}

#[test]
fn a_solver_refuses_a_problem_that_does_not_say() {
    let on_four = |piece| Problem::new(piece, Board::square(4).unwrap());
    let guarded = |problem: Problem| problem.with_piece_attackers(1..).unwrap();
    let is_refused = |problem: &Problem| {
        let outcome = Solver::new().count(problem);
        matches!(outcome, Err(Error::Invalid(why)) if why.contains("blocking"))
    };

    let with_rook = guarded(on_four(Piece::king())).with_kind(Piece::rook(), 1).unwrap();
    for problem in [on_four(Piece::queen()).with_piece_attackers(2..=2).unwrap(), with_rook] {
        assert!(is_refused(&problem), "{problem}");
        assert!(!is_refused(&problem.with_blocking(Blocking::No)));
    }
    let with_knight = guarded(on_four(Piece::king())).with_kind(Piece::knight(), 1).unwrap();
    for problem in [guarded(on_four(Piece::queen())), with_knight] {
        assert!(Solver::new().count(&problem).is_ok(), "{problem}");
    }
}

/// The tests against brute force would say little if blocking changed nothing on their boards.
#[test]
fn blocking_changes_the_random_problems_on_every_topology_and_with_several_kinds() {
    let mut changed = Vec::new();
    for seed in 0..300 {
        let oracle = GeneralOracle::random_with_blocking(&mut fastrand::Rng::with_seed(seed));
        let problem = oracle.instance();
        let problem = problem.as_instance().as_board_problem().unwrap();
        let has_several_kinds = oracle.kind_count() > 1;
        if oracle.legal() != oracle.legal_without_blocking() {
            assert!(problem.depends_on_blocking(), "seed {seed}");
            changed.push((problem.board().topology(), has_several_kinds));
        }
    }
    let times = changed.into_iter().counts();
    assert_eq!(times.len(), 2 * Topology::ALL.len(), "{times:?}");
}
