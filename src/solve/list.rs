//! Finding one solution, or each in turn.

use std::ops::ControlFlow;

use super::{Goal, Instance, Outcome, Strategy, solvable::case_of};
use crate::{
    budget::{Flow, Halt},
    case::{Case, Solution},
    count::Count,
    engine::Task,
    error::Result,
    problem::Symmetry,
};

/// Picks one solution of each class, if a problem is up to symmetry: the first in reading order.
struct Representatives<'a> {
    instance: Instance<'a>,
    group: Vec<Symmetry>,
}

impl<'a> Representatives<'a> {
    fn new(instance: Instance<'a>) -> Self {
        let group = match instance {
            Instance::Board(problem) if problem.is_up_to_symmetry() => problem.symmetries(),
            _ => Vec::new(),
        };
        Self { instance, group }
    }

    /// The representative of a solution's class, unless it is that solution.
    fn other_than(&self, solution: &Solution) -> Option<Solution> {
        let (Instance::Board(problem), Solution::Placement(placement)) = (self.instance, solution)
        else {
            return None;
        };
        let images =
            self.group.iter().map(|symmetry| symmetry.map_placement(problem.board(), placement));
        images.min().filter(|first| first != placement).map(Solution::Placement)
    }
}

impl Strategy<'_> {
    /// The one case that has an instance's solutions, with `max` or `min` found first.
    pub fn resolve<'a>(&mut self, instance: Instance<'a>) -> Flow<Case<'a>> {
        Ok(match instance {
            Instance::Board(problem) => Case::Board(case_of(problem, self.resolve_size(problem)?)),
            Instance::Cover(cover) => Case::Cover(cover),
        })
    }

    pub fn find_one(mut self, instance: Instance) -> Result<Outcome<Option<Solution>>> {
        let found = self.any_solution(instance).map(|found| {
            found.map(|solution| {
                Representatives::new(instance).other_than(&solution).unwrap_or(solution)
            })
        });
        self.finish(found, None, None)
    }

    fn any_solution(&mut self, instance: Instance) -> Flow<Option<Solution>> {
        if let Instance::Board(problem) = instance
            && let Some(goal) = Goal::of(problem.pieces())
            && problem.invariant().is_none()
        {
            return Ok(self.optimum(problem, goal)?.map(Solution::Placement));
        }
        self.require(instance.rough_case(), Task::FindOne)?;
        let case = self.resolve(instance)?;
        self.require(case, Task::FindOne)?;
        self.search(case, Task::FindOne).0
    }

    pub fn list(
        mut self,
        instance: Instance,
        visit: &mut dyn FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<Outcome<Count>> {
        self.require(instance.rough_case(), Task::List)?;
        let (ending, shown) = self.visit_each(instance, visit);
        self.finish(ending.map(|()| shown.into()), Some(shown.into()), None)
    }

    /// Returns how the listing ended, and how many solutions were shown.
    pub fn visit_each(
        &mut self,
        instance: Instance,
        visit: &mut dyn FnMut(Solution) -> ControlFlow<()>,
    ) -> (Flow, u64) {
        let representatives = Representatives::new(instance);
        let mut shown = 0;
        let mut show = |solution: Solution| {
            if representatives.other_than(&solution).is_some() {
                return Ok(());
            }
            shown += 1;
            if visit(solution).is_break() { Err(Halt::Enough) } else { Ok(()) }
        };
        let ending = self.resolve(instance).and_then(|case| self.list_case(case, &mut show));
        (if matches!(ending, Err(Halt::Enough)) { Ok(()) } else { ending }, shown)
    }
}
