//! Formulas that are divided into cubes, shuffled or cut down to one model of each class.

use std::{collections::BTreeSet, ops::ControlFlow};

use itertools::Itertools;

use super::{answer, solver, variants::for_games};
use crate::{
    Engine, Export, Problem, Solver,
    format::Exported,
    model::{Solution, SymmetryUse},
    problem::instance::Instance,
    task::export::Extras,
};

fn exported(solver: &Solver, instance: Instance, to: Export, extras: Extras) -> String {
    let mut file = Vec::new();
    answer(solver.export_with(instance, to, extras, &mut file)).unwrap();
    String::from_utf8(file).unwrap()
}

/// The numbers of each line that starts so, without the closing 0.
fn lists(file: &str, starts: impl Fn(char) -> bool) -> Vec<Vec<isize>> {
    let numbers = |line: &str| line.split(' ').flat_map(str::parse).filter(|&it| it != 0).collect();
    file.lines().filter(|line| line.starts_with(&starts)).map(numbers).collect()
}

/// Every model of a file, whatever its cubes.
fn models_of(file: &str) -> Vec<Vec<isize>> {
    use varisat::{ExtendFormula, Lit};
    let header =
        file.lines().find_map(|it| it.strip_prefix("p cnf ").or(it.strip_prefix("c size ")));
    let variables = header.unwrap().split(' ').next().unwrap().parse().unwrap();
    let (mut solver, mut models) = (varisat::Solver::new(), Vec::new());
    (0..variables).for_each(|_| _ = solver.new_var());
    for clause in lists(file, |it| it == '-' || it.is_ascii_digit()) {
        solver.add_clause(&clause.into_iter().map(Lit::from_dimacs).collect_vec());
    }
    while solver.solve().unwrap() {
        let model = solver.model().unwrap();
        solver.add_clause(&model.iter().map(|&lit| !lit).collect_vec());
        models.push(model.into_iter().map(Lit::to_dimacs).collect());
    }
    models
}

fn decoded(file: &str, models: &[Vec<isize>]) -> Vec<Solution> {
    let exported = Exported::read(file.as_bytes()).unwrap();
    let decode = |model: &Vec<isize>| {
        let output = format!("s SATISFIABLE\nv {} 0\n", model.iter().join(" "));
        exported.decode(output.as_bytes()).unwrap().unwrap()
    };
    models.iter().flat_map(decode).sorted().collect()
}

#[test]
fn the_cubes_divide_the_models_and_a_shuffle_is_undone() {
    let mut divided = 0;
    for_games(500, |game, instance, legal, random| {
        let (solver, most) =
            (solver(Engine::Auto, random).break_symmetry(false), random.usize(1..12));
        let extras = Extras { cubes: Some(most), shuffle: random.bool(), objective: false };
        let file = exported(&solver, instance, Export::Icnf, extras);
        let (cubes, models) = (lists(&file, |it| it == 'a'), models_of(&file));
        assert_eq!(models.len(), game.wanted(legal, game.pieces).len());
        for model in &models {
            assert_eq!(
                cubes.iter().filter(|cube| cube.iter().all(|it| model.contains(it))).count(),
                1
            );
        }
        // They cover every assignment, and are too few only if none has more than one model.
        assert_eq!(cubes.iter().map(|cube| 0.5f64.powi(cube.len() as i32)).sum::<f64>(), 1.0);
        assert!(cubes.len() == most || (models.len()..most).contains(&cubes.len()));
        divided += usize::from(cubes.len() > 4);

        // With --unique the models are the very solutions that a listing shows.
        let mut listed = Vec::new();
        answer(Solver::new().for_each(&instance, |it| {
            listed.push(it);
            ControlFlow::Continue(())
        }));
        listed.sort();
        let shuffled = Extras { shuffle: true, ..Extras::default() };
        let plain = exported(&solver, instance, Export::Dimacs, shuffled);
        assert_eq!(decoded(&file, &models), listed);
        assert_eq!(decoded(&plain, &models_of(&plain)), listed);
    });
    assert!(divided > 40, "{divided}");
}

#[test]
fn breaking_symmetry_leaves_one_model_of_each_class() {
    let mut reduced = 0;
    for_games(500, |_, instance, _, random| {
        let problem = instance.family();
        if problem.symmetry_use() == SymmetryUse::None {
            let solver = solver(Engine::Auto, random);
            let solutions = |is_broken| {
                let solver = solver.clone().break_symmetry(is_broken);
                let file = exported(&solver, instance, Export::Dimacs, Extras::default());
                decoded(&file, &models_of(&file))
            };
            let (all, group) = (solutions(false), problem.group());
            let least =
                |it: &Solution| group.iter().map(|&by| problem.image_of(by, it)).min().unwrap();
            let classes: BTreeSet<Solution> = all.iter().map(least).collect();
            reduced += usize::from(classes.len() < all.len());
            assert_eq!(solutions(true), Vec::from_iter(classes));
        }
    });
    assert!(reduced > 10, "{reduced}");
}

/// varisat's DRAT has a line for each conflict too, among those for what it tidies up.
#[test]
fn varisat_has_conflicts_only_where_it_must_search() {
    let conflicts = |problem: &Problem| {
        let stats = Solver::new().engine(Engine::Sat).solve(problem).unwrap().stats;
        assert_eq!((stats.decisions, stats.propagations), (None, None));
        stats.conflicts.unwrap()
    };
    assert_eq!(conflicts(&Problem::queens(1).unwrap()), 0);
    let dominating = Problem::queens(7).unwrap().with_rule(crate::Rule::Dominating).unwrap();
    let too_few = dominating.with_pieces(crate::Pieces::Exactly(3));
    let (solver, mut proof) = (Solver::new(), Vec::new());
    let encoding = answer(solver.encode(&too_few)).unwrap();
    crate::engine::refute(encoding.cnf(), false, &solver.settings, &mut proof, &solver.budget())
        .unwrap();
    let added =
        String::from_utf8(proof).unwrap().lines().filter(|it| !it.starts_with('d')).count() as u64;
    assert!((added / 3..=added).contains(&conflicts(&too_few)) && added > 100, "{added}");
}
