//! The units of every scheme add up to the whole, whichever engine counts them.

use std::{collections::HashMap, fs, path::Path, sync::Mutex};

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;

use super::{GENERAL_AND_SWEEP, LOW_THRESHOLDS, boards, covers, optima, pick, puzzles, variants};
use crate::{
    Board, Count, Engine, Piece, Pieces, Problem, Question, Rule, Solver, Tiling, Topology,
    problem::instance::Instance,
    published,
    task::job::{
        UnitId,
        plan::Plan,
        planner::{self, Units},
        work,
    },
};

fn plan(folder: &Path, instance: Instance, units: usize, engine: Engine) -> Plan {
    planner::create(folder, instance, Units::Exactly(units), &Solver::new().engine(engine)).unwrap()
}

/// The same problem as the first release would have planned it, with prefixes of this many `steps`.
fn as_prefixes(plan: &Plan, steps: u32) -> Plan {
    let path = plan.folder.join("plan.toml");
    let mut file: toml::Table = fs::read_to_string(&path).unwrap().parse().unwrap();
    file.retain(|key, _| !["fingerprint", "terms", "primes", "lines"].contains(&key));
    file.insert("format".into(), 1.into());
    file.insert("scheme".into(), "prefix-1".into());
    file.insert("steps".into(), steps.into());
    fs::write(path, file.to_string()).unwrap();
    Plan::open(&plan.folder).unwrap()
}

/// What an engine makes of each unit.
fn subtotals(plan: &Plan, engine: Engine) -> Vec<BigUint> {
    let solver = Solver::new().engine(engine).threads(2);
    let counts = Mutex::new(vec![None; plan.units()]);
    let report = |done: work::CountedUnit| {
        let Count(count) = done.count;
        let earlier = counts.lock().unwrap()[done.unit].replace(count);
        assert_eq!(earlier, None, "a unit is counted once");
        Ok(())
    };
    let units = (0..plan.units()).map(UnitId::new).collect_vec();
    work::count(plan, &units, &solver, &solver.budget(), &report).unwrap();
    counts.into_inner().unwrap().into_iter().map(Option::unwrap).collect()
}

fn total(plan: &Plan, engine: Engine) -> Count {
    let counts = subtotals(plan, engine);
    let sum = plan.combine(|unit| Some(&counts[unit])).unwrap();
    assert_eq!(&sum % plan.divisor(), BigUint::ZERO);
    Count(sum / plan.divisor())
}

/// Plans with one random engine and counts with another. Returns whether the split was a real one: more than two
/// units of the scheme `trees-1` had a solution.
fn assert_adds_up(instance: Instance, wanted: usize, engines: &[Engine], random: &mut Rng) -> bool {
    let planner = *pick(engines, random);
    let counter = *pick(engines, random);
    let folder = tempfile::tempdir().unwrap();
    let trees = plan(folder.path(), instance, random.usize(1..30), planner);
    assert_eq!(total(&trees, counter), wanted as u64, "trees for {planner}, by {counter}");
    if instance.has_basic_symmetry() {
        let prefixes = as_prefixes(&trees, random.u32(..4));
        assert_eq!(total(&prefixes, counter), wanted as u64, "prefixes by {counter}");
    }
    subtotals(&trees, Engine::Auto).iter().filter(|count| **count != BigUint::ZERO).count() > 2
}

#[test]
fn trees_and_prefixes_add_up_under_every_rule_and_symmetry() {
    use Engine::{Auto, Bitset, Dlx, Sat, Sweep};
    let mut real_splits = [0; 4];
    let [of_boards, of_covers, of_variants, of_puzzles] = &mut real_splits;

    boards::for_basic_problems(400, |oracle, problem, legal, random| {
        let wanted = oracle.wanted(legal, oracle.pieces).len();
        let instance = Instance::Board(problem);
        *of_boards += usize::from(assert_adds_up(instance, wanted, &GENERAL_AND_SWEEP, random));
    });
    covers::for_covers(200, |cover, wanted, random| {
        let engines = [Auto, Dlx, Sat, Bitset, Sweep];
        let instance = Instance::Cover(cover);
        *of_covers += usize::from(assert_adds_up(instance, wanted.len(), &engines, random));
    });
    variants::for_general_problems(500, |oracle, instance, legal, random| {
        let wanted = oracle.wanted(legal, oracle.pieces).len();
        *of_variants += usize::from(assert_adds_up(instance, wanted, &GENERAL_AND_SWEEP, random));
    });
    variants::for_blocking_problems(60, |oracle, instance, legal, random| {
        let wanted = oracle.wanted(legal, oracle.pieces).len();
        assert_adds_up(instance, wanted, &super::GENERAL, random);
    });
    puzzles::for_puzzles(400, |oracle, instance, legal, random| {
        let wanted = oracle.wanted(legal, oracle.pieces).len();
        *of_puzzles += usize::from(assert_adds_up(instance, wanted, &GENERAL_AND_SWEEP, random));
    });
    assert!(real_splits.iter().all(|&splits| splits > 30), "{real_splits:?}");
}

#[test]
fn leaves_with_weights_add_up_whichever_engine_counts_them() {
    let mut planner = Solver::new().engine(Engine::Bitset);
    planner.settings.thresholds = LOW_THRESHOLDS;
    let mut with_weights = 0;
    let mut with_a_divisor = 0;
    let mut check = |instance: Instance, wanted: Count, random: &mut Rng| {
        let folder = tempfile::tempdir().unwrap();
        let units = Units::Exactly(random.usize(2..9));
        let plan = planner::create(folder.path(), instance, units, &planner).unwrap();
        assert_eq!(total(&plan, *pick(&[Engine::Bitset, Engine::Dlx], random)), wanted);
        let text = fs::read_to_string(folder.path().join("plan.toml")).unwrap();
        with_weights += usize::from(text.contains(" x0") && !wanted.is_zero());
        with_a_divisor += usize::from(text.contains("divisor") && !wanted.is_zero());
    };
    let count = |solutions: usize| Count::from(solutions as u64);
    boards::for_basic_problems(250, |oracle, problem, legal, random| {
        check(Instance::Board(problem), count(oracle.wanted(legal, oracle.pieces).len()), random);
    });
    variants::for_general_problems(150, |oracle, instance, legal, random| {
        check(instance, count(oracle.wanted(legal, oracle.pieces).len()), random);
    });
    puzzles::for_puzzles(250, |oracle, instance, legal, random| {
        check(instance, count(oracle.wanted(legal, oracle.pieces).len()), random);
    });
    for (piece, pieces) in ["kings", "knights", "wazirs"].into_iter().cartesian_product([4, 5]) {
        let torus = Board::square(6).unwrap().with_topology(Topology::Torus).unwrap();
        let problem =
            Problem::new(piece.parse().unwrap(), torus).with_pieces(Pieces::Exactly(pieces));
        let wanted = Solver::new().engine(Engine::Sweep).count(&problem).unwrap().exact().unwrap();
        check(Instance::Board(&problem), wanted, &mut Rng::with_seed(pieces));
    }
    assert!(with_weights >= 30 && with_a_divisor >= 3, "{with_weights}, {with_a_divisor}");
}

#[test]
fn residues_add_up_whichever_engine_counts_them_and_a_wrong_one_is_noticed() {
    let mut by_residues = 0;
    let mut check = |instance: Instance, wanted: Count, counter: Engine, random: &mut Rng| {
        let folder = tempfile::tempdir().unwrap();
        let mut solver = Solver::new().engine(Engine::Sweep);
        solver.settings.thresholds.gain_by_residues = 0.0;
        let units = *pick(&[Units::Many, Units::Exactly(2), Units::Exactly(9)], random);
        let plan = planner::create(folder.path(), instance, units, &solver).unwrap();
        assert_eq!(total(&plan, counter), wanted, "{counter}");

        if fs::read_to_string(folder.path().join("plan.toml")).unwrap().contains("residues-1") {
            by_residues += 1;
            let mut counts = subtotals(&plan, Engine::Auto);
            let without_first =
                plan.combine(|unit| Some(&counts[unit]).filter(|_| unit.index() > 0));
            assert!(without_first.unwrap() <= wanted.0 * plan.divisor());
            counts[random.usize(..2)] += 1u8;
            assert!(plan.combine(|unit| Some(&counts[unit])).is_err());
        }
    };
    variants::for_general_problems(150, |oracle, instance, legal, random| {
        let wanted = oracle.wanted(legal, oracle.pieces).len() as u64;
        check(instance, wanted.into(), *pick(&GENERAL_AND_SWEEP, random), random);
    });

    // These take several primes, so the bound on the count must be right.
    let random = &mut Rng::with_seed(0);
    let board = Board::new(24, 13).unwrap();
    let of = |piece: &str, pieces| {
        Problem::new(piece.parse().unwrap(), board.clone()).with_pieces(pieces)
    };
    let guards = Problem::new(Piece::king(), Board::new(20, 9).unwrap())
        .with_rule(Rule::Dominating)
        .unwrap();
    let problems = [
        of("wazirs", Pieces::Any),
        of("ferses", Pieces::Any),
        of("ferses", Pieces::Exactly(30)),
        of("kings", Pieces::Exactly(25)),
        guards.with_pieces(Pieces::Any),
    ];
    let dominoes = Tiling::new("dominoes".parse().unwrap(), board.clone()).unwrap();
    for instance in problems.iter().map(Instance::Board).chain([Instance::Tiling(&dominoes)]) {
        check(
            instance,
            Solver::new().count(&instance).unwrap().exact().unwrap(),
            Engine::Auto,
            random,
        );
    }
    assert!(by_residues > 50, "{by_residues}");
}

#[test]
fn a_specialists_units_add_up_and_other_engines_recount_each() {
    for (n, engine) in (0..=13).cartesian_product([Engine::Join, Engine::Simd]) {
        let problem = Problem::queens(n).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let plan = plan(folder.path(), Instance::Board(&problem), 9, engine);
        assert_eq!(subtotals(&plan, engine), subtotals(&plan, Engine::Bitset), "{engine}, {n}");
        assert_eq!(total(&plan, engine), published(&problem, Question::Count).unwrap().value);
    }
    for engine in [Engine::Join, Engine::Simd] {
        let classes = Problem::queens(12).unwrap().up_to_symmetry().unwrap();
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(total(&plan(folder.path(), Instance::Board(&classes), 5, engine), engine), 1787);
    }
}

#[test]
fn searches_over_lines_and_linear_bounds_divide_into_units_that_other_engines_recount() {
    let mut real_splits = HashMap::new();
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let engine = *pick(&[Engine::Riders, Engine::Lp, Engine::Armies], random);
        let rules: &[Rule] = match engine {
            Engine::Armies => &[Rule::Peaceable],
            _ => &[Rule::Dominating, Rule::IndependentDominating],
        };
        let piece =
            pick(&["queens", "queens", "queens", "rooks", "semiqueens"], random).parse().unwrap();
        let side = random.u32(3..=if engine == Engine::Armies { 4 } else { 5 });
        let board = optima::random_board(side, *pick(&[0, 0, 2, 4], random), random);
        let mut problem = Problem::new(piece, board).with_rule(*pick(rules, random)).unwrap();
        if random.u8(..4) == 0 {
            problem = problem.up_to_symmetry().unwrap();
        }
        if engine != Engine::Lp && random.bool() {
            problem = problem.with_pieces(Pieces::Exactly(random.u64(1..5)));
        }
        println!("seed {seed}: {engine}, {problem:?}");

        let folder = tempfile::tempdir().unwrap();
        let plan = plan(folder.path(), Instance::Board(&problem), random.usize(3..12), engine);
        let wanted =
            Solver::new().engine(Engine::Backtrack).count(&problem).unwrap().exact().unwrap();
        assert_eq!(total(&plan, engine), wanted);
        let own = subtotals(&plan, engine);
        assert_eq!(
            own,
            subtotals(&plan, *pick(&[Engine::Auto, Engine::Bitset, Engine::Dlx], random))
        );
        let is_real = own.iter().filter(|count| **count != BigUint::ZERO).count() > 2;
        *real_splits.entry(engine).or_insert(0) += usize::from(is_real);
    }
    assert!(real_splits.values().all(|&splits| splits >= 15), "{real_splits:?}");
}
