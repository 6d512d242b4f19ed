//! The units of every scheme add up to the whole, whichever engine counts them.

use std::sync::Mutex;

use itertools::Itertools;

use super::{boards, covers, pick};
use crate::{
    Engine, Problem, Question, Solver,
    job::{UnitId, plan::Plan, work},
    published,
    solve::Instance,
};

/// Plans a job for one engine, and returns what another makes of its units, and their divisor.
fn subtotals(
    instance: Instance,
    units: usize,
    planner: Engine,
    counter: Engine,
) -> (Vec<u64>, u64) {
    let folder = tempfile::tempdir().unwrap();
    let plan =
        Plan::create(folder.path(), instance, Some(units), &Solver::new().engine(planner)).unwrap();
    let (solver, counts) =
        (Solver::new().engine(counter).threads(2), Mutex::new(vec![None; plan.units()]));
    let report = |done: work::Done| {
        assert_eq!(counts.lock().unwrap()[done.unit].replace(done.count.to_u64().unwrap()), None);
        Ok(())
    };
    work::count(
        &plan,
        &(0..plan.units()).map(UnitId::new).collect_vec(),
        &solver,
        &solver.budget(),
        &report,
    )
    .unwrap();
    (counts.into_inner().unwrap().into_iter().map(Option::unwrap).collect(), plan.divisor() as u64)
}

fn total((counts, divisor): (Vec<u64>, u64)) -> f64 {
    counts.iter().sum::<u64>() as f64 / divisor as f64
}

#[test]
fn prefixes_add_up_under_every_rule_and_symmetry() {
    boards::for_samples(300, |sample, problem, legal, random| {
        let engine = *pick(
            &[
                Engine::Auto,
                Engine::Backtrack,
                Engine::Dlx,
                Engine::Sat,
                Engine::Bitset,
                Engine::Sweep,
            ],
            random,
        );
        let counted = subtotals(Instance::Board(problem), random.usize(1..9), Engine::Dlx, engine);
        assert_eq!(total(counted), sample.wanted(legal, sample.pieces).len() as f64, "{engine}");
    });
    covers::for_samples(150, |cover, wanted, random| {
        let engine = *pick(&[Engine::Dlx, Engine::Sat, Engine::Bitset, Engine::Sweep], random);
        assert_eq!(
            total(subtotals(Instance::Cover(cover), random.usize(1..9), Engine::Dlx, engine)),
            wanted.len() as f64,
            "{engine}"
        );
    });
}

#[test]
fn the_joins_units_add_up_and_other_engines_recount_each() {
    for n in 0..=13 {
        let problem = Problem::queens(n).unwrap();
        let by = |engine| subtotals(Instance::Board(&problem), 9, Engine::Join, engine);
        assert_eq!(by(Engine::Join), by(Engine::Bitset), "{n}");
        assert_eq!(
            total(by(Engine::Join)),
            published(&problem, Question::Count).unwrap().value.to_u64().unwrap() as f64
        );
    }
    let classes = Problem::queens(12).unwrap().up_to_symmetry().unwrap();
    assert_eq!(total(subtotals(Instance::Board(&classes), 5, Engine::Join, Engine::Join)), 1787.0);
    let ten = Problem::queens(10).unwrap();
    assert_eq!(total(subtotals(Instance::Board(&ten), 7, Engine::Simd, Engine::Simd)), 724.0);
}
