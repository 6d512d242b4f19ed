//! The best weight that reaches each state, with the way back to the start.

use super::{
    edge::Edge,
    plan::Plan,
    values::{Inflow, Values},
};
use crate::base::budget::Flow;

pub(super) struct Best {
    /// Each move scores its weight times this, and the highest score is best.
    sign: i32,
    scores: Vec<i32>,
    next: Vec<i32>,
    /// For each decision and each state after it, the edge into it on a best way.
    trail: Vec<Vec<Edge>>,
}

impl Best {
    pub fn new(maximise: bool) -> Self {
        Self {
            sign: if maximise { 1 } else { -1 },
            scores: vec![0],
            next: Vec::new(),
            trail: Vec::new(),
        }
    }

    /// The choices on a best way to the last state.
    pub fn choices(&self, plan: &Plan) -> impl Iterator<Item = usize> {
        let mut state = 0;
        self.trail.iter().zip(plan.decisions).rev().filter_map(move |(origins, moves)| {
            let edge = origins[state as usize];
            state = edge.from;
            Some(moves[edge.by()].choice?.0)
        })
    }
}

impl Values for Best {
    fn gather(&mut self, inflow: &Inflow) -> Flow {
        let (scores, sign, mut origins) = (&self.scores, self.sign, Vec::new());
        let score =
            |edge: &Edge| scores[edge.from as usize] + sign * inflow.weights[edge.by()] as i32;
        inflow.fill(&mut origins, 1, |origins, edges| {
            let runs = edges.chunk_by(|_, next| !next.is_first());
            let best = runs.filter_map(|run| run.iter().copied().max_by_key(score));
            origins.iter_mut().zip(best).for_each(|(origin, best)| *origin = best);
            Ok(())
        })?;
        inflow.memory.renew(&mut self.next, origins.len())?;
        self.next.extend(origins.iter().map(score));
        std::mem::swap(&mut self.scores, &mut self.next);
        self.trail.push(origins);
        Ok(())
    }
}
