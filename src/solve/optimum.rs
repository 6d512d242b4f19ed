//! The largest or the smallest solution, from an engine that can only find one or refute it.
//!
//! A maximum is proved by refuting *at least* one more, and a minimum by refuting *at most* one
//! fewer. "Exactly" would not do: independent dominating ferses on 3x3 come only in threes and sixes.

use itertools::Itertools;

use super::{Outcome, Part, Strategy};
use crate::{
    budget::Flow,
    count::Count,
    engine::{Reliance, Task},
    error::{Error, Result},
    model::{Case, Family, Goal, Pieces, Size, Solution},
};

/// What is known of an optimum: it lies between `best` and `bound`, if there is any solution.
#[derive(Clone, Default)]
struct Bracket {
    best: Option<Solution>,
    bound: u64,
}

/// The search for a problem's optimum, which is that of each of its independent parts.
#[derive(Default)]
pub(super) struct Optima {
    parts: Option<Vec<Part>>,
    /// One for each part, or for the whole; or none, before the search has begun.
    brackets: Vec<Bracket>,
}

impl Optima {
    fn problems<'a>(parts: &'a Option<Vec<Part>>, whole: &'a dyn Family) -> Vec<&'a dyn Family> {
        parts.as_ref().map_or(vec![whole], |parts| parts.iter().map(|it| &*it.problem).collect())
    }

    /// For each part the case of its optimal solutions, if every part has one.
    pub fn cases<'a>(&'a self, whole: &'a dyn Family) -> Option<Vec<Case<'a>>> {
        let case = |(problem, it): (_, &Bracket)| {
            Some(Case::new(problem, Size::exactly(it.best.as_ref()?.size())))
        };
        Self::problems(&self.parts, whole).into_iter().zip(&self.brackets).map(case).collect()
    }

    fn best(&self) -> Option<Solution> {
        let all: Vec<&Solution> =
            self.brackets.iter().map(|it| it.best.as_ref()).collect::<Option<_>>()?;
        match &self.parts {
            Some(parts) if !all.is_empty() => {
                Some(parts.iter().zip(all).flat_map(|(part, best)| part.lift(best)).collect())
            }
            _ => all.first().copied().cloned(),
        }
    }
}

impl Strategy<'_> {
    pub fn optimise(
        mut self,
        problem: &dyn Family,
        goal: Goal,
    ) -> Result<Outcome<Option<Solution>>> {
        let mut optima = Optima::default();
        let ending = self.find_optima(problem, goal, &mut optima);
        let reached =
            ending.is_err().then(|| optima.best()).flatten().map(|it| Count::from(it.size()));
        let bound = optima.brackets.iter().map(|it| it.bound).sum1().map(|it: u64| it.into());
        let (lower, upper) = if goal == Goal::Max { (reached, bound) } else { (bound, reached) };
        self.finish(ending, lower, upper)
    }

    pub fn optimum(&mut self, problem: &dyn Family, goal: Goal) -> Flow<Option<Solution>> {
        self.find_optima(problem, goal, &mut Optima::default())
    }

    /// The one case that has the solutions that a problem asks for, with any optimum found first.
    /// A problem with no solution has no optimum, and any size will then do.
    pub fn resolve<'a>(&mut self, problem: &'a dyn Family) -> Flow<Case<'a>> {
        if let Some(goal) = Goal::of(problem.wanted()) {
            self.optimum(problem, goal)?;
        } else if let Pieces::Exactly(size) = problem.wanted() {
            self.size = Some(size);
        }
        Ok(Case::asked(problem).with_size(self.size.map_or(Size::ANY, Size::exactly)))
    }

    /// Returns a best solution. If it stops, `optima` has what is known.
    pub(super) fn find_optima(
        &mut self,
        problem: &dyn Family,
        goal: Goal,
        optima: &mut Optima,
    ) -> Flow<Option<Solution>> {
        let (case, task) = (Case::new(problem, Size::ANY), Task::Optimum(goal));
        self.require(case, task)?;
        if self.whole_problem_engine(case, task).is_some() {
            let mut bracket = Bracket::default();
            self.close(case, goal, &mut bracket)?;
            optima.brackets.push(bracket);
        } else if problem.is_unsolvable() {
            // This names the engine that would have been used.
            self.call(self.tree_engine(case), case, None, |_, _| ());
            self.accounts.relied.extend([Reliance::Optimum]);
            optima.brackets.push(Bracket::default());
        } else {
            optima.parts = self.parts(case, task)?;
            let problems = Optima::problems(&optima.parts, problem);
            optima.brackets = problems.iter().map(|&it| self.open(it, goal)).try_collect()?;
            for (problem, bracket) in problems.into_iter().zip(&mut optima.brackets) {
                let case = Case::new(problem, Size::ANY);
                let (ending, closed) = self.directly_or_by_searches(case, task, |one| {
                    let mut own = bracket.clone();
                    (one.close(case, goal, &mut own), own)
                });
                *bracket = closed;
                if ending.map(|()| bracket.best.is_none())? {
                    return Ok(None);
                }
            }
        }
        let best = optima.best();
        best.iter().try_for_each(|best| judge(case, best))?;
        self.size = best.as_ref().map(Solution::size);
        Ok(best)
    }

    fn open(&mut self, problem: &dyn Family, goal: Goal) -> Flow<Bracket> {
        let (best, sizes) =
            (problem.quick_solution(goal, &self.budget)?, problem.size_bounds(&self.budget)?);
        // No engine is asked about the sizes below.
        self.accounts
            .relied
            .extend((goal == Goal::Min && sizes.least > 0).then_some(Reliance::Capacity));
        Ok(Bracket { best, bound: if goal == Goal::Max { sizes.most } else { sizes.least } })
    }

    fn close(&mut self, case: Case, goal: Goal, bracket: &mut Bracket) -> Flow {
        let engine = self.settled_engine(case, Task::Optimum(goal));
        if let Some(found) = engine.and_then(|it| {
            self.call(it, case, None, |method, run| method.optimum(case, goal, run)).0
        }) {
            let best = found?;
            if best.is_none() && bracket.best.is_some() {
                return Err(Error::Rejected(
                    "an engine finds no solution, but there is one".into(),
                )
                .into());
            }
            *bracket = Bracket { bound: best.as_ref().map_or(0, Solution::size), best };
            return Ok(());
        }
        self.accounts.relied.extend([Reliance::Optimum]);
        if bracket.best.is_none() {
            bracket.best = self.find_judged(case)?;
        }
        let Bracket { best: Some(best), bound } = bracket else { return Ok(()) };
        match goal {
            Goal::Max => self.climb(case, best, bound),
            Goal::Min => self.descend(case, best, bound),
        }
    }

    /// Asks for more in growing strides. The engine has the last word even where the family has given
    /// the bound, so that engines can be checked against each other.
    fn climb(&mut self, case: Case, best: &mut Solution, bound: &mut u64) -> Flow {
        let (mut stride, mut refuted) = (1, u64::MAX);
        while best.size() + 1 < refuted {
            let wanted = (best.size() + stride).min(*bound).max(best.size() + 1);
            match self.find_judged(case.with_size(Size::at_least(wanted)))? {
                Some(better) => (*best, stride) = (better, 2 * stride),
                None => (*bound, refuted, stride) = (wanted - 1, wanted, 1),
            }
        }
        Ok(())
    }

    /// Refutes ever larger sizes, since the smaller ones are the cheapest.
    fn descend(&mut self, case: Case, best: &mut Solution, bound: &mut u64) -> Flow {
        while *bound < best.size() {
            match self.find_judged(case.with_size(Size::at_most(*bound)))? {
                Some(better) => *best = better,
                None => *bound += 1,
            }
        }
        Ok(())
    }

    fn find_judged(&mut self, case: Case) -> Flow<Option<Solution>> {
        let found = self.find(case)?;
        Ok(found.iter().try_for_each(|it| judge(case, it)).map(|()| found)?)
    }
}

/// No bound rests on a solution that the judge has not seen.
fn judge(case: Case, solution: &Solution) -> Result<()> {
    case.judge(solution)
        .map_err(|why| Error::Rejected(format!("an engine gave an illegal solution: {why}")))
}
