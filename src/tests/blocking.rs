//! A problem must say whether pieces block exactly where that can matter.

use itertools::Itertools;

use crate::{Blocking, Board, Error, Piece, Problem, Solver, problem::rules::Attackers};

const SIDE: usize = 4;

/// Ranges of attackers. The last end stands for no end.
const RANGES: [(u32, u32); 9] =
    [(0, 0), (0, 1), (1, 1), (0, 2), (2, 2), (1, 2), (0, 99), (1, 99), (2, 99)];

/// The attackers of each square of a board, whose queens are the bits of `queens`.
fn attackers(queens: u32, blocks: bool) -> Vec<u32> {
    let steps = (-1..=1).cartesian_product(-1..=1).filter(|&step| step != (0, 0));
    let on_ray = |square: usize, (down, right): (i32, i32)| {
        let ray = (1..)
            .map(|far| ((square / SIDE) as i32 + far * down, (square % SIDE) as i32 + far * right));
        let ray = ray.take_while(|&(row, column)| {
            [row, column].iter().all(|at| (0..SIDE as i32).contains(at))
        });
        let found = ray
            .filter(|&(row, column)| queens >> (row * SIDE as i32 + column) & 1 == 1)
            .count() as u32;
        if blocks { found.min(1) } else { found }
    };
    (0..SIDE * SIDE).map(|square| steps.clone().map(|step| on_ray(square, step)).sum()).collect()
}

#[test]
fn where_the_option_is_not_required_blocking_changes_no_placement() {
    let all = (0..1 << (SIDE * SIDE))
        .map(|queens| (queens, [false, true].map(|blocks| attackers(queens, blocks))));
    let all = all.collect_vec();
    let mut differences = 0;
    for (piece, empty) in RANGES.into_iter().cartesian_product(RANGES) {
        let keeps_rule = |queens: u32, attackers: &[u32]| {
            let range = |square: usize| if queens >> square & 1 == 1 { piece } else { empty };
            attackers
                .iter()
                .enumerate()
                .all(|(square, found)| (range(square).0..=range(square).1).contains(found))
        };
        let differs = all.iter().any(|(queens, [free, blocked])| {
            keeps_rule(*queens, free) != keeps_rule(*queens, blocked)
        });
        let range = |(least, most)| {
            if most == 99 { Attackers::of(least..) } else { Attackers::of(least..=most) }
        };
        let mut problem = Problem::queens(SIDE as u32).unwrap();
        problem.rules.piece_attackers = range(piece).ok();
        problem.rules.empty_attackers = range(empty).ok();
        assert!(!differs || problem.depends_on_blocking(), "{problem}");
        differences += u32::from(differs);
    }
    assert!(differences > 20, "{differences}");
}

#[test]
fn a_solver_refuses_a_problem_that_does_not_say() {
    let on_four = |piece| Problem::new(piece, Board::square(4).unwrap());
    let guarded = |problem: Problem| problem.with_piece_attackers(1..).unwrap();
    let is_refused = |problem: &Problem| matches!(Solver::new().count(problem), Err(Error::Invalid(why)) if why.contains("blocking"));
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
