//! `verify` notices an engine that is wrong on purpose, and the catalogue is sound.

use std::time::Duration;

use super::Impostor;
use crate::{
    Board, Count, Engine, Piece, Problem, Question, Solver, Verdict,
    base::budget::{Budget, Flow},
    engine::{Method, Misfit, Run, Task},
    model::{Case, Choice, Solution},
    problem::instance::Instance,
    published,
    task::{catalogue, verify::Agenda},
};

/// Dancing Links, with a fault.
enum Faulty {
    /// Misses every placement with a piece in the top left corner.
    MissesCorner,
    /// Counts right, but lists each placement with a piece moved to that corner.
    MovesToCorner,
}

impl Method for Faulty {
    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let Run { budget, settings, visitor, tally, .. } = run;
        let mut tamper = |solution: Solution| {
            let mut squares = solution.choices().to_vec();
            match self {
                Self::MissesCorner if squares.contains(&Choice(0)) => return Ok(()),
                Self::MissesCorner => {}
                Self::MovesToCorner => squares[0] = Choice(0),
            }
            tally.solutions += 1u8;
            visitor.as_mut().map_or(Ok(()), |visit| visit(squares.into_iter().collect()))
        };
        let mut honest = Run { visitor: Some(&mut tamper), ..Run::counting(budget, settings) };
        Engine::Dlx.method().search(case, &mut honest)
    }
}

/// Why `verify` disagrees, when the `faulty` method takes the place of `dlx`.
fn complaint(faulty: &'static Faulty, problem: &Problem, question: Question) -> String {
    let solver = Solver { impostor: Some((Engine::Dlx, Impostor(faulty))), ..Solver::new() };
    let request = Agenda { spare_time: Duration::from_secs(3600), ..Agenda::of(&[]) };
    match solver.cross_check(Instance::Board(problem), question, request).unwrap().verdict {
        Verdict::Disagreed(why) => why,
        verdict => panic!("a wrong engine passed: {verdict:?}"),
    }
}

#[test]
fn a_missed_placement_is_noticed_and_shown() {
    let why = complaint(&Faulty::MissesCorner, &Problem::queens(8).unwrap(), Question::Count);
    for phrase in ["dlx says 88", "finds [a8 ", "which dlx misses"] {
        assert!(why.contains(phrase), "{why}");
    }
}

#[test]
fn an_illegal_placement_is_noticed_though_the_count_is_right() {
    let why = complaint(&Faulty::MovesToCorner, &Problem::queens(8).unwrap(), Question::Count);
    assert!(why.starts_with("dlx lists [a8 ") && why.contains("attack each other"), "{why}");
}

#[test]
fn a_wrong_optimum_is_noticed() {
    let problem = Problem::new(Piece::queen(), Board::square(6).unwrap());
    assert!(
        complaint(&Faulty::MovesToCorner, &problem, Question::Max).contains("illegal solution")
    );
}

/// A sweep that counts one too many.
struct Overcounting;

impl Method for Overcounting {
    fn fits(&self, case: Case, task: Task, _: &Budget) -> Result<(), Misfit> {
        Engine::Sweep.fits(case, task)
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        run.tally.solutions += 1u8;
        Engine::Sweep.method().search(case, run)
    }
}

#[test]
fn a_wrong_sweep_cannot_prove_its_count() {
    let kings = Problem::new(Piece::king(), Board::square(11).unwrap());
    let solver =
        Solver { impostor: Some((Engine::Sweep, Impostor(&Overcounting))), ..Solver::new() };
    let verification = solver
        .engine(Engine::Sweep)
        .verify(&kings.with_pieces(crate::Pieces::Exactly(9)), Question::Count, &[])
        .unwrap();
    assert!(!verification.is_proved());
    let Verdict::Disagreed(why) = verification.verdict else { panic!("a wrong sweep passed") };
    assert!(why.contains("what sweep says cannot be proved"), "{why}");
}

#[test]
fn tables_by_size_must_agree_in_every_entry() {
    let rooks = Problem::new(Piece::rook(), Board::square(3).unwrap());
    let mut verification =
        Solver::new().verify(&rooks, Question::BySize, &[Engine::Dlx, Engine::Sat]).unwrap();
    assert_eq!(verification.verdict, Verdict::Agreed(Some(34.into())));
    let mut outcome = verification.trials[0].outcome.clone();
    outcome.by_size.as_mut().unwrap().swap(1, 2);
    verification
        .add_proof(crate::task::verify::ProofAttempt { form: "it", outcome, sumcheck: None }, true);
    assert_eq!(
        verification.verdict,
        Verdict::Disagreed("for size 1, dlx says 9, but it says 18".into())
    );
}

#[test]
fn engines_that_share_an_encoder_confirm_nothing() {
    let verdict = |engines: &[Engine]| {
        Solver::new()
            .verify(&Problem::queens(6).unwrap(), Question::Count, engines)
            .unwrap()
            .verdict
    };
    assert_eq!(verdict(&[Engine::Dlx, Engine::Bitset]), Verdict::Unconfirmed);
    assert_eq!(verdict(&[Engine::Dlx, Engine::Dlx]), Verdict::Unconfirmed);
    assert_eq!(verdict(&[Engine::Dlx, Engine::Sat]), Verdict::Agreed(Some(4.into())));
}

#[test]
fn an_engine_that_runs_out_of_time_confirms_nothing() {
    let solver = Solver::new().time_limit(Duration::from_millis(200));
    let verification = solver
        .verify(&Problem::queens(22).unwrap(), Question::Count, &[Engine::Dlx, Engine::Sat])
        .unwrap();
    assert_eq!(verification.verdict, Verdict::Unconfirmed);
}

#[test]
fn one_engine_runs_without_shortcuts_where_all_would_split_the_board() {
    let problem = Problem::new(Piece::bishop(), Board::square(6).unwrap());
    let verification =
        Solver::new().verify(&problem, Question::Count, &[Engine::Dlx, Engine::Backtrack]).unwrap();
    assert_eq!(verification.verdict, Verdict::Agreed(Some(53_744.into())));
    assert_eq!(
        verification.trials.iter().map(|trial| trial.is_plain).collect::<Vec<_>>(),
        [false, false, true]
    );
}

#[test]
fn the_first_terms_of_every_published_sequence_are_reproduced() {
    for sequence in catalogue::sequences() {
        let sides = sequence.first..=sequence.last();
        for side in sides.clone() {
            let is_excluded = sequence.exclusion(side).is_some();
            assert_ne!(sequence.term(side).is_some(), is_excluded, "{} at {side}", sequence.id);
        }

        for side in sides.take(7).filter(|&side| sequence.exclusion(side).is_none()) {
            let problem = sequence.problem(side).unwrap();
            // Where pieces block, a larger optimum takes from seconds to hours.
            if problem.has_blocking() && side > 5 {
                break;
            }
            let ours = Solver::new().ask(&problem, sequence.question()).unwrap().exact().unwrap();
            assert_eq!(ours, sequence.term(side), "{} at {side}", sequence.id);
            let looked_up = published(&problem, sequence.question()).map(|term| term.value);
            assert_eq!(ours, looked_up, "{} at {side}", sequence.id);
        }
    }
}

/// A class has from one to eight placements, which catches terms that no run can reach.
#[test]
fn published_counts_of_classes_fit_the_published_totals() {
    let sequence = |id| catalogue::sequences().iter().find(|sequence| sequence.id == id).unwrap();
    for (classes, totals) in [("A002562", "A000170"), ("A002563", "A002564")] {
        for side in 1..30 {
            let Some(Count(classes)) = sequence(classes).term(side) else { continue };
            let Some(Count(total)) = sequence(totals).term(side) else { continue };
            assert!(classes <= total && total <= classes * 8u8, "{totals} at {side}");
        }
    }
}

#[test]
fn an_engine_that_helped_auto_does_not_confirm_it() {
    let problem =
        Problem::new(Piece::knight(), Board::square(14).unwrap()).with_pieces(crate::Pieces::Max);
    let solver = Solver::new().time_limit(Duration::from_secs(120));
    let verification = solver.verify(&problem, Question::Count, &[Engine::Auto]).unwrap();
    let used: Vec<_> = verification.trials[0].outcome.relied.engines().collect();
    let [Engine::Matching, counter] = used[..] else { panic!("{used:?}") };
    let verification = solver.verify(&problem, Question::Count, &[Engine::Auto, counter]).unwrap();
    assert!(verification.trials.iter().all(|trial| trial.exact() == Some(&Some(2.into()))));
    assert_eq!(verification.verdict, Verdict::Unconfirmed);
}

#[test]
fn the_two_queen_counters_share_no_fallback_for_burnsides_lemma() {
    let classes = Problem::queens(9).unwrap().up_to_symmetry().unwrap();
    let verification =
        Solver::new().verify(&classes, Question::Count, &[Engine::Join, Engine::Simd]);
    assert_eq!(verification.unwrap().verdict, Verdict::Agreed(Some(46.into())));
}
