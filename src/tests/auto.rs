//! What `auto` picks. Its choice rests on work and not on the clock, so it can be tested.

use std::{collections::HashSet, ops::ControlFlow, time::Duration};

use super::{answer, boards};
use crate::{Board, Engine, Pieces, Problem, Question, Rule, Solver, solve::Instance};

fn problem(piece: &str, (rows, columns): (u32, u32), rule: Rule, pieces: &str) -> Problem {
    let problem = Problem::new(piece.parse().unwrap(), Board::new(rows, columns).unwrap());
    problem.with_rule(rule).unwrap().with_pieces(pieces.parse().unwrap())
}

/// The limit only turns a wrong choice, which would never end, into a failure.
fn patient() -> Solver {
    Solver::new().time_limit(Duration::from_secs(120))
}

#[test]
fn the_engine_that_is_far_ahead_wins() {
    use Engine::{Backtrack, Bitset, Sat, Sweep};
    use Question::{Count, Max, Min, Solve};
    use Rule::{Dominating, IndependentDominating, Nonattacking};
    for (question, piece, size, rule, pieces, winner) in [
        (Count, "knights", (9, 9), Nonattacking, "any", Sweep),
        (Count, "knights", (14, 14), Nonattacking, "5", Sweep),
        (Count, "knights", (14, 14), Nonattacking, "98", Sat),
        (Count, "bishops", (16, 16), Nonattacking, "16", Sweep),
        (Count, "rooks", (13, 13), Nonattacking, "13", Sweep),
        (Count, "queens", (6, 20), Nonattacking, "6", Bitset),
        (Count, "kings", (10, 10), Dominating, "16", Sweep),
        (Count, "kings", (9, 9), IndependentDominating, "any", Sweep),
        (Count, "queens", (9, 9), Dominating, "5", Bitset),
        (Solve, "amazons", (100, 100), Nonattacking, "100", Sat),
        (Solve, "kings", (200, 200), Nonattacking, "10000", Backtrack),
        (Max, "knights", (30, 30), Nonattacking, "max", Sat),
        (Min, "kings", (13, 13), Dominating, "min", Sweep),
    ] {
        let problem = problem(piece, size, rule, pieces);
        let outcome = patient().ask(Instance::Board(&problem), question).unwrap();
        assert!(outcome.relied.engines().any(|it| it == winner), "{problem}: {}", outcome.relied);
        assert!(outcome.exact().unwrap().is_some(), "{problem}");
    }
}

#[test]
fn a_contest_has_the_same_result_on_any_number_of_threads() {
    let knights = problem("knights", (24, 24), Rule::Nonattacking, "max");
    let kings = problem("kings", (10, 10), Rule::Dominating, "min");
    for problem in [knights, kings] {
        let on = |threads| answer(patient().threads(threads).solve(&problem)).unwrap();
        assert_eq!(on(1), on(4));
    }
}

#[test]
fn a_short_list_does_not_wait_for_a_barren_search() {
    let knights = problem("knights", (15, 15), Rule::Nonattacking, "113");
    let listed = answer(patient().for_each(&knights, |_| ControlFlow::Continue(())));
    assert_eq!(listed.unwrap(), 1);
}

/// The comparisons with brute force would say little if a scout settled every small case.
#[test]
fn under_stress_each_contender_wins_some_small_case() {
    let mut winners = HashSet::new();
    boards::for_samples(300, |_, problem, _, _| {
        let mut solver = Solver::new();
        solver.settings.stress = true;
        for pieces in [Pieces::Any, Pieces::Max] {
            winners.extend(
                solver.count(&problem.clone().with_pieces(pieces)).unwrap().relied.engines(),
            );
        }
    });
    assert!(
        winners.is_superset(&[Engine::Bitset, Engine::Sweep, Engine::Sat].into()),
        "{winners:?}"
    );
}
