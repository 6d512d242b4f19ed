//! A search that is recorded for the viewer reaches just the solutions that brute force finds.

use fastrand::Rng;
use itertools::Itertools;

use super::{covers, puzzles, solver, variants};
use crate::{
    Engine,
    model::{Case, Size, Solution},
    problem::instance::{Instance, Sealed},
    task::explain::{
        dpll,
        recording::{PositionId, Recording},
        story,
    },
};

/// What is chosen at each step that tells of a solution.
fn solutions(recording: &Recording) -> Vec<Solution> {
    let chosen_at = |position: PositionId| {
        let history = std::iter::successors(Some(position), |&at| recording.positions[at].earlier);
        let moves = history.flat_map(|at| &recording.positions[at].chosen);
        moves.filter_map(|id| recording.moves.get(id.index())?.choice).collect()
    };
    let steps = recording.steps.iter().filter(|step| step.is_solution);
    steps.map(|step| chosen_at(step.position)).collect()
}

/// Each method must list this many `legal` solutions, unless it is cut. Returns how many recordings were whole.
fn check(instance: Instance, legal: usize, random: &mut Rng) -> usize {
    let case = Case::new(instance.family(), Size::ANY);
    let mut whole = 0;
    for engine in [Engine::Dlx, Engine::Sat] {
        let solver = solver(engine, random);
        let budget = solver.budget();
        let recording = match engine {
            Engine::Sat => dpll::record(instance, case, solver.settings.recipe(), &budget),
            _ => story::record(instance, case, engine, &solver.settings, &budget),
        };
        let Ok(recording) = recording else { panic!("{engine} has recorded nothing") };
        let found = solutions(&recording);
        assert!(found.iter().all_unique(), "{engine}");
        assert!(found.iter().all(|found| instance.family().judge(found).is_ok()), "{engine}");
        assert!(recording.is_cut || found.len() == legal, "{engine}: {found:?}");
        whole += usize::from(!recording.is_cut && legal > 1);
    }
    whole
}

#[test]
fn dancing_links_and_dpll_reach_each_solution_once() {
    let mut whole = [0; 3];
    variants::for_general_problems(150, |_, instance, legal, random| {
        whole[0] += check(instance, legal.len(), random);
    });
    puzzles::for_puzzles(40, |_, instance, legal, random| {
        whole[1] += check(instance, legal.len(), random);
    });
    covers::for_covers(150, |cover, wanted, random| {
        whole[2] += check(cover.instance(), wanted.len(), random);
    });
    assert!(whole.iter().all(|&whole| whole >= 10), "{whole:?}");
}
