//! The best weight that reaches each state, with the way back to the start.

use super::{edge::Edge, frontier::Values, plan::Plan};
use crate::{budget::Flow, memory::Memory};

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
    fn gather(
        &mut self,
        edges: &[Edge],
        states: usize,
        weights: &[usize],
        memory: &mut Memory,
    ) -> Flow {
        let mut origins = Vec::new();
        memory.renew(&mut origins, states)?;
        memory.renew(&mut self.next, states)?;
        let score =
            |edge: &Edge| self.scores[edge.from as usize] + self.sign * weights[edge.by()] as i32;
        for best in edges
            .chunk_by(|_, next| !next.is_first())
            .filter_map(|run| run.iter().max_by_key(|edge| score(edge)))
        {
            self.next.push(score(best));
            origins.push(*best);
        }
        std::mem::swap(&mut self.scores, &mut self.next);
        self.trail.push(origins);
        Ok(())
    }
}
