//! In how many solutions each choice occurs. A sweep goes forwards and back, a tree search adds up its subtrees, and any
//! other engine lists the solutions.

use std::{fmt, sync::Arc};

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::{Outcome, Part, Solver, Strategy};
use crate::{
    base::{
        budget::Flow,
        count::Count,
        error::{Error, Result},
    },
    engine::{Engine, Task},
    model::{Case, Choice, Family, FrequencyTable, Size, Solution, SymmetryUse},
    problem::instance::{AnyProblem, Instance, Solvable},
};

/// In how many solutions each piece, tile, value or option occurs. `S` is the type of the problem's solutions.
#[derive(Clone)]
pub struct Frequencies<S> {
    problem: AnyProblem,
    table: Arc<FrequencyTable>,
    typed: fn(Instance, Solution) -> S,
}

impl<S> Frequencies<S> {
    /// The number of solutions. A part that occurs this often is forced.
    pub fn total(&self) -> Count {
        Count(self.table.total.clone())
    }

    /// Each part that some solution has, as if it were a solution alone, and the number of solutions that have it.
    pub fn iter(&self) -> impl Iterator<Item = (S, Count)> {
        let alone =
            |choice| (self.typed)(self.problem.as_instance(), [choice].into_iter().collect());
        self.table.iter().map(move |(choice, count)| (alone(choice), Count(count.clone())))
    }
}

impl<S> fmt::Debug for Frequencies<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table.fmt(f)
    }
}

impl Solver {
    /// Counts the solutions that have each part, and so shows which are forced. It refuses a problem up to symmetry.
    ///
    /// ```
    /// use boardcover::{Problem, Solver};
    ///
    /// let frequencies = Solver::new().frequencies(&Problem::queens(6)?)?.exact()?;
    /// assert_eq!(frequencies.total(), 4);
    /// let (queen, solutions) = frequencies.iter().next().unwrap();
    /// assert_eq!((queen.squares()[0].column(), solutions), (1, 1.into()));
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn frequencies<P: Solvable>(
        &self,
        problem: &P,
    ) -> Result<Outcome<Frequencies<P::Solution>>> {
        let instance = self.admit(problem)?;
        let outcome = self.count_with_frequencies(instance.family())?;
        let table = outcome.frequencies.clone().unwrap_or_default();
        Ok(outcome.map(|_| Frequencies {
            problem: instance.owned(),
            table,
            typed: P::typed_solution,
        }))
    }

    /// The count, in an outcome that also has the frequencies if it is exact.
    pub(crate) fn count_with_frequencies(
        &self,
        problem: &dyn Family,
    ) -> Result<Outcome<Option<Count>>> {
        self.engine.require_frequencies(problem)?;
        Strategy::new(self).after_presolve(problem, |mut strategy, problem| {
            let table = strategy.frequencies(problem).map(Arc::new);
            let frequencies = table.as_ref().ok().cloned();
            let count = table.map(|table| Some(Count(table.total.clone())));
            Ok(Outcome { frequencies, ..strategy.finish(count, None, None)? })
        })
    }
}

impl Engine {
    /// The task that it does for frequencies.
    pub(crate) fn task_for_frequencies(self) -> Task {
        let has_own_way = self != Self::Auto && self.method().capabilities().tallier.is_some();
        if has_own_way { Task::Count } else { Task::List }
    }

    pub(crate) fn require_frequencies(self, problem: &dyn Family) -> Result<()> {
        if problem.symmetry_use() == SymmetryUse::Classes {
            let why = "the members of a class under symmetry have different parts, so classes have no frequencies; \
                       ask for those of all solutions";
            return Err(Error::Invalid(why.into()));
        }
        self.require(|engine| engine.fits(Case::asked(problem), engine.task_for_frequencies()))
    }
}

impl Strategy<'_> {
    fn frequencies(&mut self, problem: &dyn Family) -> Flow<FrequencyTable> {
        let case = self.resolve(problem)?;
        let best = self.optimal.clone();
        if case.optimal.is_some() && best.is_none() {
            return Ok(FrequencyTable::default());
        }
        // Only then is any solution of one part as good as another for the rest.
        let are_parts_free = case.size == Size::ANY || best.is_some();
        let parts = if are_parts_free { self.parts(case, Task::List)? } else { None };
        let Some(parts) = parts else { return self.frequencies_of_case(case) };

        let of_part = |part: &Part| match case.optimal.zip(best.as_ref()) {
            Some((goal, best)) => self.frequencies_of_case(Case::at_optimum(
                &*part.problem,
                goal,
                part.size_within(best),
            )),
            None => self.frequencies_of_case(Case::new(&*part.problem, Size::ANY)),
        };
        let tables: Vec<_> = parts.iter().map(of_part).try_collect()?;
        let mut whole = FrequencyTable::default();
        whole.total = tables.iter().map(|table| &table.total).product();
        for (part, table) in parts.iter().zip(&tables).filter(|(_, table)| !table.total.is_zero()) {
            self.budget.check()?;
            let of_the_others = &whole.total / &table.total;
            part.numbers()
                .for_each(|(own, choice)| whole.add(choice, table.get(own) * &of_the_others));
        }
        Ok(whole)
    }

    fn frequencies_of_case(&mut self, case: Case) -> Flow<FrequencyTable> {
        let settled = match self.engine {
            Engine::Auto => {
                self.settled_engine(case, Task::Count).filter(|engine| engine.properties().has_tree)
            }
            named => Some(named),
        };
        if let Some(engine) = settled {
            return self.frequencies_by(engine, case);
        }

        let mut entrants = self.portfolio_for(case, Task::Count);
        entrants.retain(|(engine, _)| {
            engine.fits_within(case, engine.task_for_frequencies(), &self.budget).is_ok()
        });
        let (ending, table) =
            self.run_portfolio(entrants, &mut |_| Ok(()), &|entrant, _| match entrant
                .frequencies_by(entrant.engine, case)
            {
                Ok(table) => (Ok(()), table),
                Err(halt) => (Err(halt), FrequencyTable::default()),
            });
        ending.map(|()| table)
    }

    fn frequencies_by(&mut self, engine: Engine, case: Case) -> Flow<FrequencyTable> {
        let method = self.solver.method(engine);
        if let Some(tallier) = method.capabilities().tallier {
            let (table, _) = self.call(engine, case, None, |run| tallier.frequencies(case, run));
            return table;
        }
        if engine.properties().has_tree {
            let (table, total) = self.call(engine, case, None, |run| {
                run.frequencies = Some(FrequencyTable::default());
                method.search(case, run).map(|()| run.frequencies.take().unwrap_or_default())
            });
            let mut table = table?;
            table.total = total;
            return Ok(table);
        }

        let mut counts = FxHashMap::<Choice, u64>::default();
        let mut total = 0u64;
        self.list_case(case, &mut |solution| {
            total += 1;
            solution.choices().iter().for_each(|&choice| *counts.entry(choice).or_default() += 1);
            Ok(())
        })?;
        let mut table = FrequencyTable::default();
        table.total = BigUint::from(total);
        counts.into_iter().for_each(|(choice, count)| table.add(choice, count));
        Ok(table)
    }
}
