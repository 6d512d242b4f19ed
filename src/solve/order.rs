//! What a prover needs to know of a sweep before it starts.

use super::{Goal, Strategy, greedy};
use crate::{
    budget::Flow,
    case::{BoardCase, Case},
    engine::{self, SweepOrder},
    problem::{Problem, Square},
};

impl Strategy<'_> {
    /// The order in which `sweep` takes a case. Independent parts come one after the other.
    pub fn sweep_order(&mut self, case: Case) -> Flow<SweepOrder> {
        let parts = if let Case::Board(case) = case { self.parts_to_count(case)? } else { None };
        let (Case::Board(case), Some(parts)) = (case, parts) else {
            return engine::sweep_order(case, &self.budget);
        };
        let mut whole = SweepOrder::default();
        for part in parts {
            let own = Case::Board(BoardCase::new(&part.problem, case.size));
            let SweepOrder { choices, fewest_states } = engine::sweep_order(own, &self.budget)?;
            let columns = part.problem.board().columns() as usize;
            let squares =
                choices.iter().map(|at| Square::new((at / columns) as u32, (at % columns) as u32));
            whole.choices.extend(squares.map(|it| case.problem.board().index(part.on_whole(it))));
            whole.fewest_states = whole.fewest_states.max(fewest_states);
        }
        Ok(whole)
    }

    /// About the most pieces that a placement has.
    pub fn rough_maximum(&self, problem: &Problem) -> Flow<u64> {
        Ok(greedy::placement(problem, Goal::Max, &self.budget)?.pieces())
    }
}
