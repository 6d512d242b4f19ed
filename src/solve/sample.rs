//! Random solutions, exactly uniform: count them, draw ranks, and *unrank*, which finds the solutions of those ranks.
//!
//! For classes, a rank is drawn among all pairs of a symmetry and a solution that it leaves unchanged. By
//! Burnside's lemma every class has equally many of those pairs. That is Dixon and Wilf's method.

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Outcome, Strategy, list::least_image};
use crate::{
    base::{
        budget::{Flow, Halt},
        error::{Error, Result},
        limits,
    },
    engine::{Engine, Task, Unranker, tuning},
    model::{Case, Family, Solution, SymmetryUse},
};

/// Unranking that should take less than this is done even if a list of the solutions is quicker.
const SECONDS_TO_UNRANK_ANYWAY: f64 = 0.5;
/// If a list would take longer than this, unranking is tried whatever its forecast.
const SECONDS_TOO_LONG_TO_LIST: f64 = 100.0;

/// A number below a `bound`, each with the same chance.
fn random_below(bound: &BigUint, random: &mut Rng) -> BigUint {
    // Rejection sampling, from the numbers that have as many bits as the bound.
    let words = bound.bits().div_ceil(32);
    let draw = || {
        BigUint::new((0..words).map(|_| random.u32(..)).collect()) >> (32 * words - bound.bits())
    };
    std::iter::repeat_with(draw).find(|number| number < bound).expect("the draws never end")
}

impl Strategy<'_> {
    pub fn sample(mut self, problem: &dyn Family, draws: usize) -> Result<Outcome<Vec<Solution>>> {
        limits::DRAWS.check("the sample", draws as u64)?;
        let can_unrank =
            self.engine != Engine::Auto && self.engine.method().capabilities().unranker.is_some();
        self.require(Case::asked(problem), if can_unrank { Task::Count } else { Task::List })?;
        let drawn = self.draw(problem, draws);
        self.finish(drawn, None, None)
    }

    fn draw(&mut self, problem: &dyn Family, draws: usize) -> Flow<Vec<Solution>> {
        let case = self.resolve(problem)?;
        let has_classes = problem.symmetry_use() == SymmetryUse::Classes;
        let group = if has_classes { problem.group() } else { vec![case.symmetry] };
        let cases = group.iter().map(|&symmetry| Case { symmetry, ..case }).collect_vec();
        let counts: Vec<BigUint> = cases.iter().map(|&case| self.count_term(case)).try_collect()?;
        let total: BigUint = counts.iter().sum();
        if total.is_zero() {
            return Ok(Vec::new());
        }
        let size = problem.size_bounds(&self.budget)?.within(case.size).most;

        let bytes_per_draw = 100 + 16 * size * problem.kinds() as u64 + total.bits() / 4;
        self.budget.require_memory("the sample", bytes_per_draw * draws as u64)?;

        let mut random = Rng::with_seed(self.solver.settings.seed);
        let ranks = (0..draws).map(|draw| (random_below(&total, &mut random), draw)).sorted();
        let mut ranks = ranks.peekable();

        // The ranks run through the cases, one after another.
        let mut first_rank = BigUint::ZERO;
        let mut drawn = vec![Solution::default(); draws];
        for (case, count) in cases.into_iter().zip(counts) {
            let end = &first_rank + &count;
            let of_case = ranks.peeking_take_while(|(rank, _)| *rank < end);
            let (ranks_in_case, draws): (Vec<_>, Vec<_>) =
                of_case.map(|(rank, draw)| (rank - &first_rank, draw)).unzip();
            for (solution, draw) in
                self.unrank(case, &count, &ranks_in_case)?.into_iter().zip(draws)
            {
                case.require(&solution)?;
                drawn[draw] =
                    if has_classes { least_image(problem, &group, solution) } else { solution };
            }
            first_rank = end;
        }
        Ok(drawn)
    }

    /// The solutions of some ascending `ranks`, among `count`. Nothing here depends on a clock or on threads.
    fn unrank(&mut self, case: Case, count: &BigUint, ranks: &[BigUint]) -> Flow<Vec<Solution>> {
        if ranks.is_empty() {
            return Ok(Vec::new());
        }
        let Some((engine, unranker)) = self.unranker_for(case, count) else {
            return self.pick_from_list(case, ranks);
        };
        let (found, _) =
            self.call(engine, case, None, |run| unranker.unrank(case, count, ranks, run));
        match found {
            Err(halt) if self.engine == Engine::Auto && halt.is_out_of_room() => {
                self.pick_from_list(case, ranks)
            }
            found => found,
        }
    }

    /// The engine that was asked for if it can unrank, or under `auto` one that should beat a list of all `count`.
    fn unranker_for(&self, case: Case, count: &BigUint) -> Option<(Engine, &'static dyn Unranker)> {
        let seconds_to_list =
            tuning::SECONDS_PER_LISTED_SOLUTION * count.to_f64().unwrap_or(f64::INFINITY);
        let is_quicker = |engine: Engine| {
            engine.forecast(case, &self.budget) < seconds_to_list.max(SECONDS_TO_UNRANK_ANYWAY)
                || seconds_to_list > SECONDS_TOO_LONG_TO_LIST
        };
        Engine::real().find_map(|engine| {
            let unranker = engine.method().capabilities().unranker?;
            let is_chosen =
                engine == self.engine || self.engine == Engine::Auto && is_quicker(engine);
            is_chosen.then_some((engine, unranker))
        })
    }

    fn pick_from_list(&mut self, case: Case, ranks: &[BigUint]) -> Flow<Vec<Solution>> {
        let mut picked = Vec::new();
        let mut rank = 0;
        let ending = self.list_case(case, &mut |solution| {
            while ranks.get(picked.len()).and_then(ToPrimitive::to_u64) == Some(rank) {
                picked.push(solution.clone());
            }
            rank += 1;
            if picked.len() == ranks.len() { Err(Halt::Enough) } else { Ok(()) }
        });
        match ending {
            Err(Halt::Enough) => Ok(picked),
            Err(halt) => Err(halt),
            Ok(()) => {
                Err(Error::Rejected("fewer solutions were listed than counted".into()).into())
            }
        }
    }
}
