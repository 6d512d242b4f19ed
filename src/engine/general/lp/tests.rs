//! Each part of the engine alone, against brute force on random linear programs.

use fastrand::Rng;
use itertools::Itertools;

use super::{
    bound::Bound,
    branch::Linear,
    cliques,
    colouring::Colouring,
    components, covering,
    cuts::{Cut, Cutter},
    local::LocalSearch,
    narrow::{self, Swept},
    packing,
    reduced::{Reduced, Reduction},
    rounds::{Crew, Purpose},
};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
    },
    engine::{
        Run, Settings,
        general::{
            linear_program::{LinearProgram, Row, Subprogram, Var},
            relaxation::{Point, UNIT},
        },
        search::tickets::Worker,
    },
    model::Goal,
    tests::LOW_THRESHOLDS,
};

/// Calls `test` with random linear programs, whose rows are drawn by `row` and have up to `longest` members.
fn for_programs(
    longest: usize,
    row: fn(&mut Rng) -> Row,
    mut test: impl FnMut(&LinearProgram, &mut Rng, &mut Worker) -> Flow,
) {
    let budget = Budget::start(None, u64::MAX, 1, Default::default(), Default::default());
    for seed in 0..400 {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let variables = random.usize(4..=11);
        let rows = (0..random.usize(..3 * variables / (longest - 1)))
            .map(|_| row(&mut random))
            .collect_vec();
        let mut draw = |row: &Row| {
            let length = random.usize(if row.is_lower_bound() { 1 } else { 2 }..=longest);
            random.choose_multiple((0..variables).map(Var::new), length).into_iter().sorted()
        };
        let members: Lists<Var> = rows.iter().map(&mut draw).collect();
        let program = LinearProgram::new(variables, rows, members);
        Run::counting(&budget, &Settings::default())
            .alone(|worker| test(&program, &mut random, worker))
            .unwrap();
    }
}

fn any_row(random: &mut Rng) -> Row {
    [
        Row::AtLeast(1),
        Row::AtLeast(1),
        Row::AtLeast(2),
        Row::AtMost(1),
        Row::AtMost(1),
        Row::AtMost(2),
    ][random.usize(..6)]
}

/// Every solution among some variables. It extends sets, and so takes the larger programs of structions.
fn solutions(program: &LinearProgram, variables: impl Iterator<Item = Var>) -> Vec<Vec<Var>> {
    let keeps = |set: &[Var], is_whole: bool| {
        program.rows.iter().zip(program.members.iter()).all(|(row, members)| {
            match (*row, members.iter().filter(|member| set.contains(member)).count() as u32) {
                (Row::AtLeast(least), taken) => taken >= least || !is_whole,
                (Row::AtMost(most), taken) => taken <= most,
            }
        })
    };
    let mut sets = vec![Vec::new()];
    for variable in variables {
        let larger = sets.iter().map(|set| [&set[..], &[variable]].concat());
        sets.extend(larger.filter(|set| keeps(set, false)).collect_vec());
    }
    sets.into_iter().filter(|set| keeps(set, true)).sorted().collect()
}

fn all_solutions(program: &LinearProgram) -> Vec<Vec<Var>> {
    solutions(program, program.variables())
}

/// Each rule alone and all together keep the optimum, and each changes many programs.
fn check_reductions(
    (goal, longest, row): (Goal, usize, fn(&mut Rng) -> Row),
    rules: &[Reduction],
    reduce: fn(&LinearProgram, &[Reduction], &mut Worker) -> Flow<Reduced>,
) {
    let cost = |set: &&Vec<Var>| goal.sign() * set.len() as i64;
    for rules in rules.chunks(1).chain([rules]) {
        let mut changed = 0;
        for_programs(longest, row, |program, _, worker| {
            let reduced = reduce(program, rules, worker)?;
            let all = all_solutions(program);
            let used = reduced
                .program
                .variables()
                .filter(|&variable| !reduced.program.rows_of[variable].is_empty());
            let own = solutions(&reduced.program, used);
            for best in own.iter().min_set_by_key(cost) {
                let lifted = reduced.lift(best.iter().copied()).collect_vec();
                assert_eq!(lifted.len(), best.len() + reduced.offset(), "{rules:?}");
                assert!(all.iter().min_set_by_key(cost).contains(&&lifted), "{rules:?}");
            }
            assert!(!own.is_empty());
            changed += usize::from(
                reduced.program.members != reduce(program, &[], worker)?.program.members,
            );
            Ok(())
        });
        assert!(changed > 60, "{rules:?} changes only {changed}");
    }
}

#[test]
fn each_reduction_of_a_covering_keeps_the_optimum() {
    use Reduction::{DominatedRow, DominatedVariable, SingletonRow};
    check_reductions(
        (Goal::Min, 4, |_| Row::AtLeast(1)),
        &[SingletonRow, DominatedRow, DominatedVariable],
        covering::reduce,
    );
}

#[test]
fn each_reduction_of_a_packing_keeps_the_optimum() {
    use Reduction::{Crown, Fold, Struction, Unconfined};
    let reduce = |program: &_, rules: &_, worker: &mut Worker| {
        packing::reduce(program, rules, &Budget::endless(), worker)
    };
    check_reductions(
        (Goal::Max, 2, |_| Row::AtMost(1)),
        &[Unconfined, Struction, Fold, Crown],
        reduce,
    );
    check_reductions((Goal::Max, 4, |_| Row::AtMost(1)), &[Unconfined], reduce);
}

/// Each graph joins some hubs to many other vertices, which may be joined in pairs or in a ring.
#[test]
fn the_work_of_reductions_is_near_linear_beside_hubs() {
    let budget = Budget::endless();
    for (hubs, joined) in (1..=4).cartesian_product([0, 1, 2]) {
        let work_for = |others: usize| {
            let to_hubs = (0..hubs).cartesian_product(hubs..hubs + others);
            let ring = (hubs..hubs + others).circular_tuple_windows().step_by(joined.max(1));
            let edges = to_hubs
                .chain(ring.take_while(|_| joined > 0))
                .map(|(a, b)| [a.min(b), a.max(b)].map(Var::new));
            let pairs = LinearProgram::packing(hubs + others, edges.collect());
            let mut seconds = 0.0;
            let mut left = 0;
            Run::counting(&budget, &Settings::default())
                .alone(|worker| {
                    let mut graph = cliques::graph(&pairs, worker)?;
                    pairs.variables().for_each(|own| graph[own].push(own));
                    let members: Lists<Var> =
                        graph.into_iter().map(|list| list.into_iter().sorted()).collect();
                    let rows = vec![Row::AtLeast(1); members.len()];
                    let domination = LinearProgram::new(members.len(), rows, members);
                    covering::reduce(&domination, &Reduction::ALL, worker)?;
                    left = packing::reduce(&pairs, &Reduction::ALL, &budget, worker)?
                        .program
                        .rows
                        .len();
                    seconds = worker.spent();
                    Ok(())
                })
                .unwrap();
            // No reduction fits a ring whose vertices are all joined to two hubs.
            assert!(left == 0 || joined == 1 && hubs > 1, "{hubs} hubs, {joined}");
            seconds
        };
        // Both sizes are past a test's first limit. Quadratic work would grow 64 times.
        let growth = work_for(24_000) / work_for(3000);
        assert!(growth < 20.0, "{hubs} hubs, {joined}: {growth}");
    }
}

#[test]
fn a_long_row_is_propagated_in_one_pass() {
    let all = || (0..300_000).map(Var::new).collect_vec();
    let rows = vec![Row::AtLeast(1), Row::AtMost(1), Row::AtLeast(1)];
    let program = LinearProgram::new(
        300_000,
        rows,
        [all(), all(), vec![Var::new(299_999)]].into_iter().collect(),
    );
    let mut fixed = vec![None; 300_000];
    assert!(program.propagate(&mut fixed, program.row_ids().collect()));
    assert_eq!(fixed.into_iter().counts(), [(Some(true), 1), (Some(false), 299_999)].into());
}

#[test]
fn larger_cliques_change_no_solution() {
    for longest in [2, 4] {
        for_programs(longest, any_row, |program, _, worker| {
            let mut strong = program.clone();
            cliques::strengthen(&mut strong, worker)?;
            assert_eq!(all_solutions(&strong), all_solutions(program));
            Ok(())
        });
    }
}

#[test]
fn any_prices_give_a_true_bound_and_true_reduced_costs() {
    for_programs(5, any_row, |program, random, _| {
        let goal = if random.bool() { Goal::Max } else { Goal::Min };
        let most = [UNIT as u32 / 4, UNIT as u32, u32::MAX][random.usize(..3)];
        let prices = program.rows.iter().map(|_| random.u32(..=most)).collect_vec();
        let Bound { least, reduced_costs } = Bound::proved_by(&prices, program, goal.sign());
        for set in all_solutions(program) {
            let against = program
                .variables()
                .filter(|&variable| set.contains(&variable) == (reduced_costs[variable] > 0));
            let extra: i64 = against.map(|variable| reduced_costs[variable].abs()).sum();
            assert!(goal.sign() * set.len() as i64 * UNIT >= least + extra);
        }
        Ok(())
    });
}

#[test]
fn the_tree_has_each_solution_within_its_cutoff_once() {
    let mut found = 0;
    for_programs(5, any_row, |program, random, worker| {
        let goal = if random.bool() { Goal::Max } else { Goal::Min };
        let cutoff = goal.sign() * random.i64(0..=program.variable_count() as i64);
        let budget = Budget { threads: random.usize(1..=3), ..Budget::endless() };
        let settings = Settings { thresholds: LOW_THRESHOLDS, ..Settings::default() };
        let crew = Crew::new(&budget, &settings);
        let mut tree = Linear::tree(program, goal, Purpose::All, &[]);
        let mut own = Vec::new();
        while !tree.open.is_empty() {
            tree.cut_if_due(cutoff, &crew, worker)?;
            own.extend(tree.round(cutoff, None, &crew, worker)?);
        }
        let wanted = all_solutions(program)
            .into_iter()
            .filter(|set| goal.sign() * set.len() as i64 <= cutoff);
        found += usize::from(!own.is_empty());
        assert!(own.into_iter().sorted().eq(wanted));
        Ok(())
    });
    assert!(found > 100, "{found}");
}

#[test]
fn the_local_search_reaches_nearly_every_size_that_has_a_solution() {
    let mut tried = 0;
    let mut missed = 0;
    for_programs(5, any_row, |program, random, worker| {
        let all = all_solutions(program);
        for size in all.iter().map(Vec::len).unique() {
            let mut search = LocalSearch::new(program, random.u64(..));
            let mut is_reached = false;
            for _ in 0..300 {
                search.step(Some(size), worker)?;
                let found = search.solution().map(|taken| taken.sorted().collect_vec());
                assert!(found.iter().all(|set| all.contains(set)));
                is_reached |= found.is_some_and(|set| set.len() == size);
            }
            tried += 1;
            missed += usize::from(!is_reached);
        }
        Ok(())
    });
    assert!(tried > 1000 && missed < tried / 100, "{missed} of {tried}");
}

fn least_cost(program: &LinearProgram, goal: Goal) -> Option<i64> {
    all_solutions(program).iter().map(|set| goal.sign() * set.len() as i64).min()
}

fn keeps(cut: &Cut, set: &[Var]) -> bool {
    cut.row.allows(cut.members.iter().filter(|member| set.contains(member)).count() as u32)
}

#[test]
fn any_rows_and_any_rounding_give_a_cut_that_every_solution_keeps() {
    let mut made = 0;
    for_programs(4, any_row, |program, random, _| {
        let all = all_solutions(program);
        for _ in 0..10 {
            let is_lower_bound = random.bool();
            let rows = program
                .row_ids()
                .filter(|&row| program.rows[row].is_lower_bound() == is_lower_bound);
            let sources = rows.filter(|_| random.bool()).collect();
            let values = program.variables().map(|_| random.f32()).collect_vec();
            let Some(cut) = Cut::from_rows(program, sources, &values) else { continue };
            assert!(all.iter().all(|set| keeps(&cut, set)));
            made += usize::from(!all.is_empty());
        }
        Ok(())
    });
    assert!(made > 500, "{made}");
}

#[test]
fn cuts_raise_many_bounds_and_none_past_the_optimum() {
    let packing: fn(&mut Rng) -> Row = |_| Row::AtMost(1);
    for (goal, row) in [(Goal::Max, packing), (Goal::Min, |_| Row::AtLeast(1))] {
        let mut raised = 0;
        for_programs(2, row, |program, _, worker| {
            let optimum = least_cost(program, goal).unwrap();
            let mut cutter = Cutter::new(program, goal, optimum, Point::origin(program), worker)?;
            let plain = cutter.best.least;
            cutter.run(optimum, 0.0..1.0, &Budget::endless(), worker)?;
            assert!(cutter.best.least <= optimum * UNIT);
            for set in all_solutions(program) {
                assert!(cutter.cuts.iter().all(|cut| keeps(cut, &set)));
            }
            raised += usize::from(cutter.best.least > plain + UNIT / 4);
            Ok(())
        });
        assert!(raised > 5, "{goal:?}: {raised}");
    }
}

#[test]
fn the_colouring_finds_the_largest_set() {
    let budget = Budget { threads: 2, ..Budget::endless() };
    let settings = Settings { thresholds: LOW_THRESHOLDS, ..Settings::default() };
    let crew = Crew::new(&budget, &settings);
    // The larger graphs take more than one word, and are dense enough for brute force.
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let (count, density) = if seed < 20 {
            (random.usize(60..140), 0.85)
        } else {
            (random.usize(..16), random.f32())
        };
        let pairs = (0..count).map(Var::new).tuple_combinations().map(|(a, b)| [a, b]);
        let graph = pairs.filter(|_| random.f32() < density).collect_vec();
        let is_free = |set: &[Var]| {
            set.iter().tuple_combinations().all(|(&a, &b)| graph.binary_search(&[a, b]).is_err())
        };
        let mut sets = vec![Vec::new()];
        for variable in (0..count).map(Var::new) {
            let larger = sets.iter().map(|set| [&set[..], &[variable]].concat());
            sets.extend(larger.filter(|set| is_free(set)).collect_vec());
        }

        let program = LinearProgram::packing(count, graph.iter().copied().collect());
        let mut cutoff = 0;
        Run::counting(&budget, &settings)
            .alone(|worker| {
                let mut tree = Colouring::tree(&cliques::graph(&program, worker)?);
                while !tree.open.is_empty() {
                    for set in tree.round(cutoff, None, &crew, worker)? {
                        cutoff = cutoff.min(-1 - set.len() as i64);
                        assert!(is_free(&set.into_iter().sorted().collect_vec()));
                    }
                }
                Ok(())
            })
            .unwrap();
        assert_eq!(
            Some(cutoff + 1),
            sets.iter().map(|set| -(set.len() as i64)).min(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_sweep_of_a_component_finds_its_optimum() {
    let budget = Budget::endless();
    let settings = Settings::default();
    let crew = Crew::new(&budget, &settings);
    let rows: [fn(&mut Rng) -> Row; 3] = [any_row, |_| Row::AtMost(1), |_| Row::AtLeast(1)];
    for row in rows {
        for_programs(4, row, |program, random, worker| {
            let goal = if random.bool() { Goal::Max } else { Goal::Min };
            for Subprogram { program, .. } in components(program) {
                let all = all_solutions(&program);
                let known = random.choice(&all).filter(|_| random.bool()).map(Vec::as_slice);
                let Swept::Finished(best) =
                    narrow::sweep(&program, goal, known, 1e9, &crew, worker)?
                else {
                    panic!()
                };
                assert!(best.iter().all(|best| all.contains(best)));
                assert_eq!(
                    best.map(|best| goal.sign() * best.len() as i64),
                    least_cost(&program, goal)
                );
            }
            Ok(())
        });
    }
}
