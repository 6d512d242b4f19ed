//! A case as decisions, and the sweeps that count it, unrank it or find its optimum.

use num_bigint::BigUint;

use super::{
    count::Counter,
    decisions::{Decisions, covering, graph, matrix::Weighted, rows::Rows},
    lists::{
        self,
        prune::{Prices, Pruner},
    },
    order::{plane::Plane, tree::Purpose},
    plan::Plan,
    values::{best::Best, completions, ranks, record::Recorder},
};
use crate::{
    base::{
        budget::{Budget, Flow},
        index::Lists,
    },
    encode::Matrix,
    engine::{Bracket, Forecast, Reliance, Run, Settings, tuning},
    model::{Case, Choice, FrequencyTable, Goal, Lowering, Size, Solution},
    problem::cover::OptionId,
};

pub(super) struct Prepared<'a> {
    pub decisions: Decisions,
    /// The total weight that a solution's moves must have.
    pub size: Size,
    /// The choices of each option or orbit that a move can take.
    pub choices: Lists<Choice>,
    make_rows: Box<MakeRows<'a>>,
}

/// Only a sweep that is pruned needs its rows.
type MakeRows<'a> = dyn Fn(&Decisions, &Budget) -> Flow<Rows> + 'a;

/// A second sweep has another lowering than the first.
pub(super) fn lowering_for(case: Case, is_second_sweep: bool) -> Lowering {
    match (case.problem.has_only_conflicts(), is_second_sweep) {
        (true, false) => Lowering::Conflicts,
        (true, true) | (false, false) => Lowering::Matrix,
        (false, true) => Lowering::Formula,
    }
}

impl<'a> Prepared<'a> {
    pub fn for_count(case: Case<'a>, run: &Run) -> Flow<Self> {
        let Run { settings, budget, meter, .. } = *run;
        Self::new(
            case,
            true,
            Purpose { may_join: true, is_pruned: case.optimal.is_some(), settings, budget, meter },
        )
    }

    /// The same with no joins, for the prover.
    pub fn along_a_line(case: Case<'a>, settings: &Settings, budget: &Budget) -> Flow<Self> {
        Self::new(
            case,
            true,
            Purpose { may_join: false, is_pruned: false, settings, budget, meter: None },
        )
    }

    pub fn for_optimum(case: Case<'a>, goal: Goal, run: &Run) -> Flow<Self> {
        let Run { settings, budget, meter, .. } = *run;
        let purpose = Purpose { may_join: true, is_pruned: true, settings, budget, meter };
        let may_cover =
            goal == Goal::Min && !case.problem.has_only_conflicts() && !settings.is_second_sweep;
        let covering = if may_cover { covering::decisions(case, budget)? } else { None };
        let Some((decisions, choices)) = covering else { return Self::new(case, false, purpose) };

        if let Some(to_beat) = purpose.states_to_beat(&decisions) {
            let other = Self::new(case, false, purpose)?;
            if !other.decisions.is_line() && other.decisions.states.total < to_beat {
                return Ok(other);
            }
        }
        Ok(Self { decisions, size: Size::ANY, choices, make_rows: Box::new(covering::rows) })
    }

    /// Unless the caller `keeps_size`, the decisions themselves keep the problem's own bounds on the size.
    fn new(case: Case<'a>, keeps_size: bool, purpose: Purpose) -> Flow<Self> {
        let budget = purpose.budget;
        let lowering = lowering_for(case, purpose.settings.is_second_sweep);
        if lowering == Lowering::Conflicts {
            let (decisions, choices) = graph::decisions(case, purpose)?;
            let make_rows = Box::new(graph::rows);
            return Ok(Self { decisions, size: case.size, choices, make_rows });
        }

        // Weights take care of the size, so one matrix does for all sizes.
        let matrix = Matrix::by_lowering(case.with_size(Size::ANY), lowering, budget)?;
        let options = (0..matrix.cover.option_count()).map(OptionId::new);
        let choices: Lists<Choice> = options.map(|option| matrix.choices_of(option)).collect();
        let weight =
            |choices: &[Choice]| choices.iter().filter(|choice| choice.is_counted()).count();
        let weights: Vec<usize> = choices.iter().map(weight).collect();

        let plane = Plane::of(case, &choices, budget)?;
        let weighted = Weighted { cover: &matrix.cover, weights: &weights, keeps_size };
        let is_nonlinear = case.problem.properties().is_nonlinear;
        let (decisions, size) = weighted.decisions(plane.as_ref(), is_nonlinear, purpose)?;
        let size = match matrix.only_size {
            Some(only) if case.size.contains(only) => Size::ANY,
            _ => size.within(case.size),
        };
        let make_rows = Box::new(move |_: &_, _: &_| {
            Ok(Weighted { cover: &matrix.cover, weights: &weights, keeps_size }.rows())
        });
        Ok(Self { decisions, size, choices, make_rows })
    }

    /// The plan of a sweep that a `run` is to make.
    fn plan(&self, run: &mut Run) -> Flow<Plan<'_>> {
        run.parts_used.extend((!self.decisions.is_line()).then_some(Reliance::Joins));
        Plan::compile(&self.decisions, run.budget)
    }

    /// No solution that is wanted weighs more.
    fn most_weight(&self) -> u64 {
        self.size.most.min(self.decisions.most_weight())
    }

    /// The solution whose moves take the options or orbits with these indices.
    fn solution(&self, taken: Vec<usize>) -> Solution {
        taken.into_iter().flat_map(|index| self.choices.get(index)).copied().collect()
    }

    /// Dual prices, if there is a `goal` and the sweep is a line that is wide enough to pay for them.
    fn prices(&self, goal: Option<Goal>, run: &mut Run) -> Flow<Option<Prices>> {
        let layers = self.decisions.steps.len() as f64;
        let is_wide =
            self.decisions.states.total > run.settings.thresholds.states_to_prune * layers;
        let Some(goal) = goal.filter(|_| is_wide && self.decisions.is_line()) else {
            return Ok(None);
        };
        let rows = (self.make_rows)(&self.decisions, run.budget)?;
        Prices::new(&self.decisions, rows, goal, run).map(Some)
    }

    /// The prices, with the cutoff that keeps the solutions of the wanted size.
    fn pruning<'p>(&self, prices: Option<&'p Prices>) -> Option<(&'p Prices, i64)> {
        prices.map(|prices| (prices, prices.goal.most_cost(self.size)))
    }

    pub fn forecast(&self, run: &mut Run) -> Flow<Forecast> {
        let plan = self.plan(run)?;
        let most_weight = (self.size != Size::ANY).then(|| self.most_weight() as usize);
        Counter::new(&plan, most_weight, None, run)?.forecast(run)
    }

    /// For a sweep in lists.
    pub fn seconds_to_count(&self, budget: &Budget) -> Flow<f64> {
        // This fails if the frontier is too wide for a key.
        Plan::compile(&self.decisions, budget)?;
        let terms = if self.size == Size::ANY { 1 } else { self.most_weight() + 1 };
        let per_state = tuning::SECONDS_PER_STATE + 4.0 * tuning::SECONDS_PER_TERM * terms as f64;
        Ok(self.decisions.states.total * per_state)
    }

    /// The solutions of each size that is wanted, and 0 for those below; or only their total. If the size is known
    /// to be `optimal`, states can be pruned.
    pub fn count(&self, by_size: bool, optimal: Option<Goal>, run: &mut Run) -> Flow<Vec<BigUint>> {
        let most_weight = self.most_weight();
        if self.size.least > most_weight {
            return Ok(Vec::new());
        }
        let plan = self.plan(run)?;
        let prices = self.prices(optimal, run)?;
        let most_weight = by_size.then_some(most_weight as usize);
        let mut totals =
            Counter::new(&plan, most_weight, self.pruning(prices.as_ref()), run)?.count(run)?;
        totals.iter_mut().take(self.size.least as usize).for_each(|total| *total = BigUint::ZERO);
        Ok(totals)
    }

    /// The solutions that have these `ranks`, among `count` in all.
    pub fn unrank(
        &self,
        optimal: Option<Goal>,
        count: &BigUint,
        ranks: &[BigUint],
        run: &mut Run,
    ) -> Flow<Vec<Solution>> {
        let all = self.with_recorder(optimal, run, |recorder, run| {
            ranks::unrank(recorder, count, ranks, run)
        })?;
        Ok(all.into_iter().map(|taken| self.solution(taken)).collect())
    }

    pub fn frequencies(&self, optimal: Option<Goal>, run: &mut Run) -> Flow<FrequencyTable> {
        let mut table = FrequencyTable::default();
        if self.size.least > self.most_weight() {
            return Ok(table);
        }
        let options = self.choices.len();
        let (total, of_options) = self.with_recorder(optimal, run, |recorder, run| {
            completions::frequencies(recorder, options, run)
        })?;
        table.total = total;
        for (choices, count) in self.choices.iter().zip(of_options) {
            choices.iter().for_each(|&choice| table.add(choice, count.clone()));
        }
        Ok(table)
    }

    /// Does some `work` on a sweep that keeps its layers.
    fn with_recorder<T>(
        &self,
        optimal: Option<Goal>,
        run: &mut Run,
        work: impl FnOnce(Recorder, &mut Run) -> Flow<T>,
    ) -> Flow<T> {
        let plan = &self.plan(run)?;
        let prices = self.prices(optimal, run)?;
        let possible = Size::at_most(self.decisions.most_weight());
        let size = (self.size != Size::ANY).then(|| self.size.within(possible));
        let new_pruner = &|| {
            self.pruning(prices.as_ref()).map(|(prices, cutoff)| Pruner::new(prices, cutoff, None))
        };
        work(Recorder { plan, size, new_pruner }, run)
    }

    /// Finds an optimum by iterative deepening. The lower its cutoff, the fewer states a pruned sweep has. So the
    /// cutoff rises from the LP bound one at a time, for as long as each sweep is much longer than the last. After
    /// that, one sweep goes all the way.
    pub fn close(&self, bracket: Bracket, run: &mut Run) -> Flow {
        let goal = bracket.goal;
        let plan = self.plan(run)?;
        let Some(prices) = self.prices(Some(goal), run)? else {
            return bracket.settle(self.best(&plan, goal, None, run)?);
        };

        let mut cutoff = prices.least_cost();
        let mut states_of_last_sweep = 0.0;
        let mut is_growing = true;
        bracket.refute(goal.cheaper_than(cutoff))?;
        while !bracket.is_closed() {
            // If the cutoffs have come all the way up to a known solution, that is most likely the best. A
            // sweep that only has to show this need not remember its paths.
            let highest = goal.most_cost(bracket.open());
            let expects_none = is_growing && cutoff >= highest;
            cutoff = if is_growing { cutoff.min(highest) } else { highest };
            let pruner = || Some(Pruner::new(&prices, cutoff, Some(bracket)));
            let states_before = run.tally.stats.states.unwrap_or(0);
            let is_refuted = expects_none && !lists::sweep(&plan, &mut (), pruner(), run)?;
            if !is_refuted && let Some(best) = self.best(&plan, goal, pruner(), run)? {
                bracket.offer(best)?;
                return bracket.refute_all_better();
            }

            // The pruner lowers its cutoff as other engines find solutions, but never below what would
            // beat those. So with a cutoff that high, the sweep has seen everything better.
            if cutoff >= goal.most_cost(bracket.open()) {
                return bracket.refute_all_better();
            }
            cutoff += 1;
            bracket.refute(goal.cheaper_than(cutoff))?;

            let states = (run.tally.stats.states.unwrap_or(0) - states_before) as f64;
            is_growing = states > tuning::GROWTH_TO_DEEPEN * states_of_last_sweep;
            states_of_last_sweep = states;
        }
        Ok(())
    }

    /// A best solution of those that the `pruner` keeps.
    fn best(
        &self,
        plan: &Plan,
        goal: Goal,
        pruner: Option<Pruner>,
        run: &mut Run,
    ) -> Flow<Option<Solution>> {
        let mut best = Best::new(goal);
        let has_solution = lists::sweep(plan, &mut best, pruner, run)?;
        Ok(has_solution.then(|| self.solution(best.taken(plan.decisions))))
    }
}
