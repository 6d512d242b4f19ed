//! The baseline, as textbooks teach it, and kept plain on purpose: it only keeps counters.
//!
//! `lines` takes one kind of piece on a board under a basic rule, and `sites` takes the other boards and
//! graphs, with `sight` where pieces block. For a tiling or a Sudoku, `cells` fills the first empty cell in each way that fits.

mod cells;
mod lines;
mod sight;
mod sites;

use itertools::Itertools;

use self::sight::Sight;
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Cost, Method, Misfit, Properties, Reach, Run, Settings, Task,
        search::fit,
        tuning::{BACKTRACK_SHARE, MAIN_TREE_SHARE, SECONDS_PER_MEMBER, SECONDS_PER_PAIR},
    },
    model::{Case, Lowering},
    problem::{
        graph::Graph,
        rules::{Arena, Rules},
        sudoku::Sudoku,
        tiling::Tiling,
    },
};

pub(crate) struct Backtrack;

/// Whether each choice fills some cells, each of which is filled once, and there are no colours.
fn is_filling(case: Case) -> bool {
    case.problem.as_a::<Tiling>().is_some() || case.problem.as_a::<Sudoku>().is_some()
}

impl Method for Backtrack {
    fn fits(&self, case: Case, _: Task, _: &Budget) -> Result<(), Misfit> {
        let Case {
            problem: _,
            size: _,
            optimal: _,
            symmetry: _,
            taken: _,
            refused: _,
            leaders_only: _,
        } = case;
        let has_squares = fit::on_a_board(case).is_ok() || case.problem.as_a::<Graph>().is_some();
        if has_squares || is_filling(case) { Ok(()) } else { Err("takes no bare exact cover") }
    }

    /// It walks each piece's attacks, as the lowering to conflicts does, or takes the matrix's list of what fills what.
    fn expected_lowering(&self, case: Case) -> Option<Lowering> {
        Some(if is_filling(case) { Lowering::Matrix } else { Lowering::Conflicts })
    }

    /// For leapers its first descent is the greedy one, and its tables are the cheapest.
    fn is_clear_choice(&self, case: Case, task: Task, budget: &Budget, _: &Settings) -> bool {
        task == Task::FindOne
            && fit::under_a_basic_rule(case)
                .is_ok_and(|(problem, _)| problem.piece().rides().is_empty())
            && case.is_greedily_solved(budget)
    }

    fn cost(&self, case: Case, task: Task, _: &Budget, _: &Settings) -> Option<Cost> {
        let extent = case.problem.extent();
        let setup = 2.0 * SECONDS_PER_MEMBER * extent.choices + SECONDS_PER_PAIR * extent.pairs;
        let share =
            if case.problem.properties().is_nonlinear { MAIN_TREE_SHARE } else { BACKTRACK_SHARE };
        (task.is_search() && !is_filling(case))
            .then_some(Cost::new(setup, share.for_tree(task == Task::Count)))
    }

    fn reach(&self, _: Task) -> Option<Reach> {
        Some(Reach { quick: 380_000, hopeless: 10u64.pow(12) })
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        if is_filling(case) {
            return cells::search(case, run);
        }
        if let Some(graph) = case.problem.as_a::<Graph>() {
            // The lowering to conflicts reads the same lists.
            Lowering::Conflicts.record(run.budget);
            let attackers = vec![graph.neighbours.clone(); case.problem.kinds()];
            return sites::search(case, &graph.arena(), &attackers, None, run);
        }
        let problem = fit::board_of(case);
        if problem.basic_rule().is_some() {
            return lines::search(case, run);
        }
        if problem.has_blocking() {
            let rays = problem.pieces_of_kinds().map(|piece| problem.walk_rays(piece, run.budget));
            let rays = rays.try_collect()?;
            let arena = problem.arena();
            let sight = Sight::new(&arena, rays);
            // The sight keeps the whole rule, so the counters get one that allows anything.
            let squares = arena.sites.len() + arena.targets.len();
            let no_attackers = vec![(0..squares).map(|_| []).collect(); arena.kinds()];
            let lawless = Arena { rules: Rules::ANYTHING, ..arena };
            return sites::search(case, &lawless, &no_attackers, Some(&sight), run);
        }
        let walked = problem.pieces_of_kinds().map(|piece| problem.walk_attacks(piece, run.budget));
        let attackers: Vec<_> = walked.try_collect()?;
        sites::search(case, &problem.arena(), &attackers, None, run)
    }

    fn properties(&self) -> Properties {
        Properties { has_tree: true, ..Properties::default() }
    }
}
