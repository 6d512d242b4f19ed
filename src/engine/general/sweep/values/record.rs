//! A sweep that keeps its layers, so that they can be walked backwards.
//!
//! Only the latest layers are kept, as many as fit. The sweep is made again for the earlier ones.

use std::collections::VecDeque;

use num_bigint::BigUint;

use super::{Edge, Inflow, Table, Values, counts::Counts};
use crate::{
    base::{
        budget::{Flow, Halt},
        error::Error,
        memory::Memory,
    },
    engine::{
        Run,
        general::sweep::{
            decisions::Step,
            lists::{self, prune::Pruner},
            plan::Plan,
        },
    },
    model::Size,
};

/// The record of one step.
#[derive(Default)]
pub struct Layer {
    /// The counts of the states that the edges come from, and for a join then those of the branch.
    pub counts_before: Vec<Table>,
    pub edges: Vec<Edge>,
}

impl Layer {
    fn new(counts_before: &[&Table], inflow: &Inflow) -> Self {
        let edges: Vec<&[Edge]> = inflow.buckets.iter().map(|bucket| bucket.edges).collect();
        Self {
            counts_before: counts_before.iter().copied().cloned().collect(),
            edges: edges.concat(),
        }
    }

    fn bytes(&self) -> u64 {
        let counts: usize =
            self.counts_before.iter().map(|table| size_of_val(&table.words[..])).sum();
        (counts + size_of_val(&self.edges[..])) as u64
    }
}

/// Counts that keep a record of their latest layers.
struct Layers {
    counts: Counts,
    kept: VecDeque<Layer>,
    spare_bytes: i64,
    /// How many more steps to make, unless the sweep is to go to the end.
    steps_left: Option<usize>,
}

impl Layers {
    fn keep(&mut self, layer: Layer) -> Flow {
        self.spare_bytes -= layer.bytes() as i64;
        while self.spare_bytes < 0
            && let Some(oldest) = self.kept.pop_front()
        {
            self.spare_bytes += oldest.bytes() as i64;
        }
        self.kept.push_back(layer);

        self.steps_left = self.steps_left.map(|left| left - 1);
        if self.steps_left == Some(0) { Err(Halt::Enough) } else { Ok(()) }
    }
}

impl Values for Layers {
    fn counts_by_weight(&self) -> Option<&Table> {
        self.counts.counts_by_weight()
    }

    fn words_per_state(&self) -> usize {
        self.counts.words_per_state()
    }

    fn gather(&mut self, inflow: &Inflow) -> Flow {
        self.keep(Layer::new(&[&self.counts.table], inflow))?;
        self.counts.gather(inflow)
    }

    fn branch(&mut self, memory: &Memory) -> Flow {
        self.keep(Layer::default())?;
        self.counts.branch(memory)
    }

    fn join(&mut self, inflow: &Inflow) -> Flow {
        let set_aside = self.counts.set_aside.last().expect("a join ends a branch");
        self.keep(Layer::new(&[set_aside, &self.counts.table], inflow))?;
        self.counts.join(inflow)
    }
}

/// A sweep that can be made again.
pub struct Recorder<'a> {
    pub plan: &'a Plan<'a>,
    /// The total weight of the solutions, if weights are told apart.
    pub size: Option<Size>,
    pub new_pruner: &'a dyn Fn() -> Option<Pruner<'a>>,
}

/// A sweep that has reached its end.
pub struct Record<'a> {
    recorder: Recorder<'a>,
    layers: Layers,
}

impl<'a> Recorder<'a> {
    /// `None` if no state is left at some step.
    pub fn record(self, run: &mut Run) -> Flow<Option<Record<'a>>> {
        Ok(self.sweep(None, run)?.map(|layers| Record { recorder: self, layers }))
    }

    fn sweep(&self, steps_left: Option<usize>, run: &mut Run) -> Flow<Option<Layers>> {
        let spare_bytes =
            (run.budget.memory / 4).min(run.settings.thresholds.bytes_of_layers) as i64;
        let counts = Counts::new(self.size.map(|size| size.most as usize), None);
        let mut layers = Layers { counts, kept: VecDeque::new(), spare_bytes, steps_left };
        match lists::sweep(self.plan, &mut layers, (self.new_pruner)(), run) {
            // The portfolio ends an entrant in the same way.
            Err(Halt::Enough) if layers.steps_left == Some(0) => Ok(Some(layers)),
            ending => Ok(ending?.then_some(layers)),
        }
    }
}

impl Record<'_> {
    /// Each weight that is wanted, with its solutions. Unless weights are told apart, all have the weight 0.
    pub fn totals(&self) -> Vec<(usize, BigUint)> {
        let Size { least, most } = self.recorder.size.unwrap_or(Size::exactly(0));
        let weights = least as usize..=most as usize;
        weights.map(|weight| (weight, self.layers.counts.table.get(0, weight))).collect()
    }

    /// Shows `visit` each step and its layer, from the last to the first.
    pub fn walk_back(self, run: &mut Run, mut visit: impl FnMut(&Step, &Layer) -> Flow) -> Flow {
        let Self { recorder, mut layers } = self;
        for (at, step) in recorder.plan.decisions.steps.iter().enumerate().rev() {
            run.budget.check()?;
            if layers.kept.is_empty() {
                let again = recorder.sweep(Some(at + 1), run)?;
                layers = again.ok_or_else(|| {
                    Error::Rejected("the sweep does not find its states again".into())
                })?;
            }
            visit(step, &layers.kept.pop_back().expect("the latest layer is always kept"))?;
        }
        Ok(())
    }
}
