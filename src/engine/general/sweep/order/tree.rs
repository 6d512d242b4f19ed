//! Chooses between the best line and a tree, whose cost goes by the treewidth.

use std::iter::successors;

use fastrand::Rng;
use itertools::Itertools;

pub use super::elimination::Visit;
use super::{
    Graph, Vertex,
    elimination::{Elimination, Rule},
    greedy,
};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Meter, Settings,
        general::sweep::{
            decisions::{Decisions, Fact, FactId, Step},
            plan::MOST_BITS,
            states::StateEstimate,
        },
        tuning::{SECONDS_PER_EDGE, SECONDS_PER_PLANNED_OPTION},
    },
};

/// A sweep gets through this many states in the time that it takes to eliminate a vertex for a tree.
const STATES_PER_ELIMINATED_VERTEX: f64 = 100.0;
/// Beside a tree, a line that is pruned counts as if it had its states to this power.
const PRUNED_POWER: f64 = 0.85;
/// No memory holds a table of more than 2 to this power of states.
const MOST_TABLE_BITS: f64 = 36.0;
/// The quick rule is allowed bags that are larger by this factor, since the other may do that much better.
const SLACK_OF_QUICK_RULE: f64 = 1.25;
const MOST_ATTEMPTS: u32 = 24;
/// The most that further attempts are hoped to divide the first tree's states by. The hope fades with each.
const GAIN_BY_FURTHER_ATTEMPTS: f64 = 64.0;
/// A graph is first tried on a piece with this many vertices, and then on ever larger ones.
const FIRST_SAMPLE: usize = 2000;
/// Roughly the memory of an elimination, for each vertex and for each end of an edge.
const BYTES_PER_VERTEX: u64 = 300;
const BYTES_PER_NEIGHBOUR: u64 = 30;

/// What a sweep's decisions are wanted for.
#[derive(Clone, Copy)]
pub struct Purpose<'a> {
    /// The prover takes no joins, but the walk through a tree can still be its best line.
    pub may_join: bool,
    /// Along a line, states would be dropped by a bound.
    pub is_pruned: bool,
    pub settings: &'a Settings,
    pub budget: &'a Budget,
    /// The search for a tree can take long enough to be worth a report.
    pub meter: Option<&'a Meter<'a>>,
}

/// What an elimination starts from.
pub struct Structure<'a> {
    pub graph: &'a Graph,
    /// For each vertex, how early the best line comes to it.
    pub ties: Vec<u32>,
    /// About what each vertex of a bag adds to the logarithm of a table's states.
    pub bits_per_vertex: f64,
}

impl Purpose<'_> {
    /// The states that a tree must stay below, to be quicker than a `line`. `None` if the line is so quick that no
    /// tree is worth the search.
    pub fn states_to_beat(&self, line: &Decisions) -> Option<f64> {
        let states = line.states.total;
        let gain = if self.may_join { self.settings.thresholds.gain_to_join } else { 1.0 };
        let to_beat = if line.width() >= MOST_BITS {
            f64::INFINITY
        } else if self.is_pruned {
            states.powf(PRUNED_POWER) / gain
        } else {
            states / gain
        };
        (to_beat > STATES_PER_ELIMINATED_VERTEX * line.steps.len() as f64).then_some(to_beat)
    }

    /// The best of some trees, if it has fewer states than the number `to_beat`. `translate` makes the decisions for a
    /// walk. The costlier the sweep, the more trees are tried.
    pub fn best_tree(
        &self,
        Structure { graph, mut ties, bits_per_vertex }: Structure,
        line: &Decisions,
        mut to_beat: f64,
        translate: &dyn Fn(&[Visit]) -> Flow<Decisions>,
    ) -> Flow<Option<Decisions>> {
        let budget = self.budget;
        let width = if to_beat.is_finite() { line.width().into() } else { f64::INFINITY };
        let largest_bag = (SLACK_OF_QUICK_RULE
            * width.min(to_beat.log2().min(MOST_TABLE_BITS) / bits_per_vertex))
            as usize;
        let bytes = BYTES_PER_VERTEX * graph.len() as u64
            + BYTES_PER_NEIGHBOUR * graph.entries().len() as u64;
        if graph.iter().all(|neighbours| neighbours.len() > largest_bag)
            || bytes > budget.memory / 2
        {
            return Ok(None);
        }

        let order = greedy::breadth_first(graph, &ties, budget)?;
        let quick = Elimination { graph, rule: Rule::LeastDegree, ties: &ties, largest_bag };
        if has_wide_piece(&quick, &order, budget)? {
            return Ok(None);
        }
        let Some(first) = quick.tree_of(&order, budget)? else { return Ok(None) };

        let effort = first.effort();
        let mut best = None;
        let mut fewest_states = f64::INFINITY;
        let mut tree = Some(first);
        // A second sweep is to have another tree.
        let mut random = Rng::with_seed(self.settings.is_second_sweep.into());
        for attempt in 1..=MOST_ATTEMPTS {
            if let Some(decisions) = tree.map(|tree| translate(&tree.walk())).transpose()? {
                let states = decisions.states.total;
                fewest_states = fewest_states.min(states);
                if states < to_beat {
                    to_beat = states;
                    best = Some(decisions);
                }
            }
            let is_hopeless =
                fewest_states > to_beat * GAIN_BY_FURTHER_ATTEMPTS.powf(1.0 / f64::from(attempt));
            let is_good_enough = to_beat < effort * f64::from(attempt);
            if is_hopeless || is_good_enough || attempt == MOST_ATTEMPTS {
                break;
            }

            if let Some(meter) = self.meter {
                let translation = SECONDS_PER_PLANNED_OPTION * line.steps.len() as f64;
                meter.report(translation + SECONDS_PER_EDGE * effort, None)?;
            }
            if attempt > 1 || self.settings.is_second_sweep {
                order.iter().for_each(|&vertex| ties[vertex] = random.u32(..));
            }
            let careful = Elimination { graph, rule: Rule::LeastFill, ties: &ties, largest_bag };
            tree = careful.tree_of(&order, budget)?;
        }
        Ok(best)
    }
}

/// A large graph is no narrower than a piece of it, and that is far quicker to try. The pieces start the `order`.
fn has_wide_piece(elimination: &Elimination, order: &[Vertex], budget: &Budget) -> Flow<bool> {
    let lengths = successors(Some(FIRST_SAMPLE), |length| Some(4 * length));
    for length in lengths.take_while(|length| 2 * length < order.len()) {
        if elimination.tree_of(&order[..length], budget)?.is_none() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The states of a sweep with joins, by the facts in each table. A join has a state for each pair that it combines.
/// Real tables have these `bits_per_guess`, and the fraction `tightness` of the bits that their other facts take.
pub fn estimate_states(
    decisions: &Decisions,
    bits_per_guess: f64,
    tightness: f64,
) -> StateEstimate {
    let is_guess = |&fact: &FactId| decisions.facts[fact] == Fact::Guess;
    let bits_of = |fact: &FactId| match decisions.facts[*fact] {
        Fact::Guess => bits_per_guess / 2.0,
        other => tightness * f64::from(other.bits()),
    };

    let mut estimate = StateEstimate::default();
    let mut table: Vec<FactId> = Vec::new();
    let mut set_aside = Vec::new();
    for (step, change) in decisions.steps.iter().zip(decisions.frontier_changes()) {
        let mut bits_of_pairs = 0.0;
        let mut more = step.facts().collect_vec();
        match step {
            Step::Decide(_) => {}
            Step::Branch => set_aside.push(std::mem::take(&mut table)),
            Step::Join => {
                more = set_aside.pop().expect("a join ends a branch");
                let is_free =
                    |fact: &&FactId| !is_guess(fact) || table.binary_search(fact).is_err();
                bits_of_pairs = more.iter().filter(is_free).chain(&table).map(bits_of).sum();
            }
        }
        table.append(&mut more);
        table.sort_unstable();
        table.dedup();
        table.retain(|fact| !change.leaving.contains(fact));

        let bits = table.iter().map(bits_of).sum::<f64>().max(bits_of_pairs);
        estimate.add_layer(bits, bits / 3.0);
    }
    estimate
}
