//! Which variable to branch on: the one that has raised both children's bounds most in the past (see Achterberg, Koch and
//! Martin, "Branching rules revisited", 2005).

use crate::engine::general::{linear_program::Var, relaxation::UNIT};

/// Pseudo-cost clamps: the largest gain of the bound, and the smallest change of a variable.
const MOST_BOUND_GAIN: f32 = 2.0;
const LEAST_VALUE_CHANGE: f32 = 0.05;

/// One child of a branch.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub variable: Var,
    /// The variable's value in the parent's relaxation.
    pub value: f32,
    pub is_taken: bool,
}

/// The mean gain of the bound per unit that a branch has changed a variable's value.
#[derive(Clone, Copy, Default)]
struct Mean {
    total: f32,
    count: f32,
}

/// For leaving a variable and for taking it: over all variables, and for each.
#[derive(Clone)]
pub(crate) struct PseudoCosts {
    overall: [Mean; 2],
    of_each: Vec<[Mean; 2]>,
}

impl PseudoCosts {
    pub fn new(variables: usize) -> Self {
        Self {
            overall: [Mean { total: 1.0, count: 1.0 }; 2],
            of_each: vec![Default::default(); variables],
        }
    }

    /// Learns that a `branch` has raised the bound by a `gain`, in [`UNIT`]s.
    pub fn learn(&mut self, Branch { variable, value, is_taken }: Branch, gain: i64) {
        let side = usize::from(is_taken);
        let gain = (gain as f32 / UNIT as f32).clamp(0.0, MOST_BOUND_GAIN);
        let change = (side as f32 - value).abs().max(LEAST_VALUE_CHANGE);
        for mean in [&mut self.of_each[variable][side], &mut self.overall[side]] {
            mean.total += gain / change;
            mean.count += 1.0;
        }
    }

    /// The best of some `candidates`, given each variable's value in the relaxation.
    pub fn choose(&self, candidates: impl Iterator<Item = Var>, values: &[f32]) -> Option<Var> {
        // The mean over all variables counts as one more observation of each.
        let prior = self.overall.map(|Mean { total, count }| total / count);
        let score = |variable: Var| {
            let expected_gain = |side: usize| {
                let Mean { total, count } = self.of_each[variable][side];
                let change = (side as f32 - values[variable.index()]).abs();
                change * (total + prior[side]) / (count + 1.0) + 1e-4
            };
            expected_gain(0) * expected_gain(1)
        };
        // The bits of positive floats have the floats' order.
        candidates.map(|variable| (score(variable).to_bits(), variable)).max().map(|(_, best)| best)
    }
}
