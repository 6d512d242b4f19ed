//! Searches among the solutions of given sizes: for all of them at an optimum, or else for any one.
//!
//! The bound is that of an optimum, with one end of the sizes as its cutoff. So it also shows when there is no solution,
//! even where a search would take for ever: the prices then grow without end.

use std::collections::BTreeMap;

use super::{
    branch::Linear,
    cliques::strengthen,
    lowered::Lowered,
    rounds::{Branching, Crew, Hand, Purpose},
};
use crate::{
    base::budget::Flow,
    engine::{
        Division,
        general::linear_program::{LinearProgram, Row},
        search::tickets::Worker,
    },
    model::{Case, Goal, Size},
};

/// A case, with its sizes as a cutoff on what is not forced.
pub(super) struct FixedSize<'a> {
    case: Case<'a>,
    lowered: Lowered,
    goal: Goal,
    sizes: Size,
}

impl<'a> FixedSize<'a> {
    /// `None` if there is plainly no solution.
    pub fn new(case: Case<'a>, crew: &Crew, worker: &mut Worker) -> Flow<Option<Self>> {
        let Some(mut lowered) = Lowered::new(case, crew.budget)? else { return Ok(None) };
        let forced = lowered.forced.len() as u64;
        let Some(most) = case.size.most.checked_sub(forced) else { return Ok(None) };
        let sizes = Size { least: case.size.least.saturating_sub(forced), most };
        let sizes = sizes.within(Size::at_most(lowered.program.variable_count() as u64));
        if sizes.is_empty() {
            return Ok(None);
        }

        strengthen(&mut lowered.program, worker)?;
        let needs_some = lowered.program.rows.iter().any(|row| row.is_lower_bound());
        let goal = case.optimal.unwrap_or(if needs_some { Goal::Min } else { Goal::Max });
        Ok(Some(Self { case, lowered, goal, sizes }))
    }

    fn cutoff(&self) -> i64 {
        self.goal.most_cost(self.sizes)
    }

    /// For a case at its optimum, where no solution is far within the cutoff.
    pub fn list(&self, crew: &Crew, worker: &mut Worker) -> Flow {
        let mut tree = Linear::tree(&self.lowered.program, self.goal, Purpose::All, &[]);
        while !tree.open.is_empty() {
            tree.cut_if_due(self.cutoff(), crew, worker)?;
            for taken in tree.round(self.cutoff(), None, crew, worker)? {
                let solution = self.lowered.solution(taken);
                if self.case.size.contains(solution.size()) {
                    worker.found(|| solution)?;
                }
            }
        }
        Ok(())
    }

    /// The top of the tree that [`list`](Self::list) searches, with up to this number of `leaves`. The leaf with the
    /// lowest bound is split first, since it is likely to take longest.
    pub fn split(&self, leaves: usize, worker: &mut Worker) -> Flow<Division> {
        let mut tree = Linear::tree(&self.lowered.program, self.goal, Purpose::All, &[]);
        let mut division = Division::whole();
        let mut waiting = BTreeMap::from_iter(tree.open.pop().map(|root| ((0, 0), root)));
        while division.nodes.len() < 2 * leaves - 1
            && let Some(((bound, at), open)) = waiting.pop_first()
        {
            let mut hand = Hand::new(self.goal, Purpose::All, self.cutoff());
            tree.branching.visit(open, &mut hand, worker)?;
            hand.lessons.into_iter().for_each(|lesson| tree.branching.learn(lesson));
            for child in hand.stack {
                let key = match child.node.origin {
                    // The node only needs another visit.
                    None => (bound, at),
                    Some((branch, bound)) => {
                        let choice = self.lowered.choices[branch.variable];
                        let known = division.nodes[at].map(|split| split.taken);
                        let taken = known.unwrap_or_else(|| division.branch(at, choice));
                        (bound, taken + usize::from(!branch.is_taken))
                    }
                };
                waiting.insert(key, child);
            }
        }
        Ok(division)
    }

    /// Reports one solution, if there is any.
    pub fn find_one(&self, crew: &Crew, worker: &mut Worker) -> Flow {
        assert!(worker.lists(), "one solution is no count");
        let program = self.with_other_end();
        let mut tree = Linear::tree(&program, self.goal, Purpose::Best, &[]);
        while !tree.open.is_empty() {
            tree.cut_if_due(self.cutoff(), crew, worker)?;
            if let Some(taken) = tree.round(self.cutoff(), None, crew, worker)?.pop() {
                return worker.found(|| self.lowered.solution(taken));
            }
        }
        Ok(())
    }

    /// The linear program with a row for the end of the sizes that the cutoff does not keep.
    fn with_other_end(&self) -> LinearProgram {
        let LinearProgram { mut rows, mut members, .. } = self.lowered.program.clone();
        let Size { least, most } = self.sizes;
        let other_end = match self.goal {
            Goal::Max => Row::AtMost(most as u32),
            Goal::Min => Row::AtLeast(least as u32),
        };
        let variables = self.lowered.program.variables();
        let count = self.lowered.program.variable_count();
        if !other_end.allows(0) || !other_end.allows(count as u32) {
            rows.push(other_end);
            members.push(variables);
        }
        LinearProgram::new(count, rows, members)
    }
}
