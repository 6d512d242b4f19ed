//! Counting without listing, by frontier dynamic programming.
//!
//! The squares (or items) are decided one by one. All that the future needs to know of the past is
//! a *state*: which undecided squares are ruled out already, or which open items are used. Partial
//! solutions with one state are merged and only counted, so the work grows with the number of
//! states and not with the answer. The states between two decisions are a *layer*.
//!
//! This is the frontier-based search of Kawahara, Inoue, Iwashita and Minato, "Frontier-based search for enumerating
//! all constrained subgraphs with compressed representation", 2017, except that no decision diagram is kept.
//!
//! | Part | Its job |
//! |---|---|
//! | `prepared`, `decisions` | A case as decisions on facts |
//! | `order` | Their order: a line, or a tree whose branches are joined. `states` has the estimates. |
//! | `plan`, `key` | The places of the facts in a key, and the moves as masks on it |
//! | `lists` | Layers as sorted keys, with their joins, and their pruning at an optimum |
//! | `values` | What those carry: counts, best weights, or a record for the way back, to frequencies or to a solution of a given rank |
//! | `ranked` | Layers with no keys, for counts on regular problems |
//! | `count`, `bound` | Which layers a count gets, and how many primes it takes |
//! | `transfer` | One sweep for every length of a strip |

mod bound;
mod count;
mod decisions;
mod key;
mod lists;
mod order;
mod plan;
mod prepared;
pub(crate) mod ranked;
mod states;
pub(crate) mod transfer;
mod values;

use num_bigint::BigUint;

use self::prepared::Prepared;
use crate::{
    base::{
        budget::{Budget, Flow},
        limits,
    },
    engine::{
        Bracket, Capabilities, Cost, Forecast, Method, Misfit, Modular, Optimiser, Properties, Run,
        Settings, Tabulator, Tallier, Task, Unranker, tuning,
    },
    model::{Case, Choice, FrequencyTable, Lowering, Size, Solution},
};

pub(crate) struct Sweep;

impl Method for Sweep {
    fn fits(&self, case: Case, task: Task, _: &Budget) -> Result<(), Misfit> {
        match task {
            // A state would have to remember almost the whole placement.
            _ if case.problem.properties().has_blocking => Err("takes no pieces that block"),
            Task::Count | Task::BySize | Task::Optimum(_) => Ok(()),
            Task::List | Task::FindOne => {
                Err("gives counts and optima, and does not list solutions")
            }
        }
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let prepared = Prepared::for_count(case, run)?;
        let counts = prepared.count(prepared.size != Size::ANY, case.optimal, run)?;
        run.tally.solutions += counts.iter().sum::<BigUint>();
        Ok(())
    }

    fn expected_lowering(&self, case: Case) -> Option<Lowering> {
        Some(prepared::lowering_for(case, false))
    }

    fn cost(&self, case: Case, task: Task, _: &Budget, _: &Settings) -> Option<Cost> {
        let extent = case.problem.extent();
        let (entries, seconds_per_choice) = match case.problem.has_only_conflicts() {
            true => (extent.pairs, tuning::SECONDS_PER_PLANNED_CHOICE),
            false => (extent.members, tuning::SECONDS_PER_PLANNED_OPTION),
        };
        // The greedy orders take longest, and a large problem mostly does without.
        let greedy = 2.0 * tuning::SECONDS_PER_PLANNED_CHOICE * extent.choices.min(3000.0);
        let setup = greedy
            + seconds_per_choice * extent.choices
            + 2.0 * tuning::SECONDS_PER_MEMBER * entries;
        let share = match (task, case.problem.capabilities().planar) {
            (Task::Optimum(_), _) => tuning::OPTIMAL_SWEEP_SHARE,
            (_, Some(_)) => tuning::SWEEP_SHARE,
            (_, None) => tuning::IRREGULAR_SWEEP_SHARE,
        };
        let cost = Cost { grows: true, ..Cost::new(setup, share) };
        (entries <= limits::ENTRIES.most as f64).then_some(cost)
    }

    fn properties(&self) -> Properties {
        Properties { can_be_cut: false, ..Properties::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities {
            optimiser: Some(self),
            tabulator: Some(self),
            unranker: Some(self),
            modular: Some(self),
            tallier: Some(self),
            ..Capabilities::default()
        }
    }
}

impl Optimiser for Sweep {
    fn optimum(&self, bracket: Bracket, run: &mut Run) -> Flow {
        Prepared::for_optimum(bracket.case, bracket.goal, run)?.close(bracket, run)
    }
}

impl Tabulator for Sweep {
    fn count_by_size(&self, case: Case, run: &mut Run) -> Flow<Vec<BigUint>> {
        Prepared::for_count(case, run)?.count(true, None, run)
    }

    fn forecast(&self, case: Case, budget: &Budget) -> f64 {
        Prepared::for_count(case, &Run::counting(budget, &Settings::default()))
            .and_then(|prepared| prepared.seconds_to_count(budget))
            .unwrap_or(f64::INFINITY)
    }
}

impl Modular for Sweep {
    fn forecast(&self, case: Case, run: &mut Run) -> Flow<Forecast> {
        Prepared::for_count(case, run)?.forecast(run)
    }
}

impl Unranker for Sweep {
    fn unrank(
        &self,
        case: Case,
        count: &BigUint,
        ranks: &[BigUint],
        run: &mut Run,
    ) -> Flow<Vec<Solution>> {
        Prepared::for_count(case, run)?.unrank(case.optimal, count, ranks, run)
    }
}

impl Tallier for Sweep {
    fn frequencies(&self, case: Case, run: &mut Run) -> Flow<FrequencyTable> {
        Prepared::for_count(case, run)?.frequencies(case.optimal, run)
    }
}

/// The best order for a sweep with no joins.
#[derive(Default)]
pub(crate) struct Order {
    /// An orbit goes by its first member.
    pub choices: Vec<Choice>,
    /// Where each of those lies across the order's direction, if it has one.
    pub across: Option<Vec<i64>>,
    /// The likely number of states in all layers, and in the widest.
    pub states: f64,
    pub most_states: f64,
    /// The widest layer is very unlikely to have fewer states.
    pub fewest_states: f64,
}

pub(crate) fn order(case: Case, settings: &Settings, budget: &Budget) -> Flow<Order> {
    let Prepared { decisions, choices, .. } = Prepared::along_a_line(case, settings, budget)?;
    let mut order = Order {
        choices: Vec::new(),
        across: decisions.across.as_ref().map(|_| Vec::new()),
        states: decisions.states.total,
        most_states: decisions.states.widest_bits().exp2(),
        fewest_states: decisions.states.fewest / decisions.steps.len().max(1) as f64,
    };
    for (at, step) in decisions.steps.iter().enumerate() {
        let all_taken = step.moves().iter().filter_map(|step| step.takes);
        order.choices.extend(all_taken.filter_map(|taken| choices.get(taken.index).iter().min()));
        if let (Some(of_choices), Some(of_steps)) = (&mut order.across, &decisions.across) {
            of_choices.resize(order.choices.len(), of_steps[at]);
        }
    }
    Ok(order)
}
