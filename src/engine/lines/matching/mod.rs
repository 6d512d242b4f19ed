//! The most pieces by bipartite matching, in the two situations where a matching is also the proof.
//!
//! `lines` takes a piece that rides in two directions, and matches lines. `pairs` takes any problem whose
//! conflicts all run between two sides, as a knight's do between the colours or as in a bipartite graph, and matches choices.

mod lines;
mod pairs;

pub(crate) use self::{lines::LineCover, pairs::Pairing};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Bracket, Capabilities, Method, Misfit, Optimiser, Properties, Run, Settings, Task,
        search::fit,
    },
    model::{Case, Goal, Lowering, Solution},
    problem::{board::Problem, graph::Graph},
};

pub(crate) struct ByMatching;

/// The case's board, if its pieces are the edges of a graph of lines.
fn with_lines(case: Case<'_>) -> Option<&Problem> {
    fit::on_a_board(case).ok().filter(|problem| LineCover::suits(problem))
}

struct Largest {
    solution: Solution,
    /// Its choices that the problem prescribes, such as placed pieces.
    forced: Solution,
}

/// `None` if there is no solution.
fn largest(case: Case, budget: &Budget) -> Flow<Option<Largest>> {
    let Some(problem) = with_lines(case) else {
        let pairing = Pairing::find(case.problem, budget)?;
        return Ok(pairing.map(|Pairing { solution, forced, .. }| Largest { solution, forced }));
    };
    let Some(cover) = LineCover::find(problem, budget)? else { return Ok(None) };
    let board = problem.board();
    let forced = board.placed().map(|square| board.choice(square)).collect();
    Ok(Some(Largest { solution: cover.placement.solution(board), forced }))
}

impl Method for ByMatching {
    fn fits(&self, case: Case, task: Task, budget: &Budget) -> Result<(), Misfit> {
        let is_bipartite = || match case.problem.as_a::<Graph>() {
            Some(graph) => {
                case.problem.has_only_conflicts()
                    && !matches!(pairs::sides(&graph.neighbours, budget), Ok(None))
            }
            None => {
                fit::on_a_board(case).is_ok_and(|board| board.is_bipartite(budget).unwrap_or(true))
            }
        };
        if !matches!(task, Task::Optimum(Goal::Max) | Task::FindOne) || !case.is_unrestricted() {
            Err("finds only the most pieces, or one placement")
        } else if with_lines(case).is_some() || is_bipartite() {
            Ok(())
        } else {
            Err("takes only non-attacking pieces that ride in two directions, such as bishops, or \
                 that always attack the other of two colours, such as knights or those on a bipartite graph")
        }
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let Some(Largest { solution, forced }) = largest(case, run.budget)? else { return Ok(()) };
        let size = solution.size().min(case.size.most);
        if size < forced.size() || !case.size.contains(size) {
            return Ok(());
        }
        // Any part of a solution is one too, as long as it keeps the forced choices.
        let added = (size - forced.size()) as usize;
        let free = solution.choices().iter().filter(|&&choice| !forced.has(choice)).take(added);
        run.alone(|worker| worker.found(|| free.chain(forced.choices()).copied().collect()))
    }

    /// The matching takes its lines from the same code as the matrix.
    fn expected_lowering(&self, case: Case) -> Option<Lowering> {
        Some(if with_lines(case).is_some() { Lowering::Matrix } else { Lowering::Conflicts })
    }

    /// A solution that a greedy pass reaches is not worth a graph of all the conflicts.
    fn is_clear_choice(&self, case: Case, task: Task, budget: &Budget, _: &Settings) -> bool {
        task != Task::FindOne || with_lines(case).is_some() || !case.is_greedily_solved(budget)
    }

    fn properties(&self) -> Properties {
        Properties { gains_from_parts: false, ..Properties::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { optimiser: Some(self), ..Capabilities::default() }
    }
}

impl Optimiser for ByMatching {
    fn optimum(&self, bracket: Bracket, run: &mut Run) -> Flow {
        let largest = largest(bracket.case, run.budget)?;
        bracket.settle(largest.map(|largest| largest.solution))
    }
}
