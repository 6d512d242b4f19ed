//! Optima by branch and bound on the linear relaxation.
//!
//! | Part | Its job |
//! |---|---|
//! | `lowered`, `cliques` | A case as a linear program, with strong rows |
//! | `packing`, `covering` | Reductions that keep one optimum, on the lists of `shrinking`. `reduced` has the way back. |
//! | `optimum`, `components`, `part` | One optimum, component by component |
//! | `fixed_size` | All the solutions at an optimum, or any one of a given size |
//! | `rounds` | A tree on all threads |
//! | `branch`, `bound`, `pseudo_costs`, `symmetry` | Its nodes, which are pruned by exact sums of rows |
//! | `cuts`, `parity` | Further rows, for a tree that takes long |
//! | `colouring` | Other nodes, for dense conflicts |
//! | `local` | Good solutions, by a local search |
//! | `narrow` | A sweep of a component, under `auto` |
//!
//! Everything here minimises a *cost*: the size for a minimum, and minus the size for a maximum. A *cutoff* is the
//! highest cost that is still of interest.

mod bound;
mod branch;
mod cliques;
mod colouring;
mod components;
mod covering;
mod cuts;
mod fixed_size;
mod local;
mod lowered;
mod narrow;
mod optimum;
mod packing;
mod parity;
mod part;
mod pseudo_costs;
mod reduced;
mod rounds;
mod shrinking;
mod symmetry;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    bound::Bound,
    cliques::{graph as conflict_graph, strengthen},
    components::components,
    covering::{Swap, dominance},
    cuts::{Cutter, Tightened},
    pseudo_costs::{Branch, PseudoCosts},
};
use self::{fixed_size::FixedSize, optimum::Context, rounds::Crew};
use crate::{
    base::{
        budget::{Budget, Flow},
        limits,
    },
    engine::{
        Bracket, Capabilities, Cost, Division, Engine, Method, Misfit, Optimiser, Properties,
        Reach, Reliance, Run, Settings, Splitter, Task, search::fit, tuning,
    },
    model::{Case, Lowering, Symmetry},
};

pub(crate) struct Lp;

impl Method for Lp {
    fn fits(&self, case: Case, task: Task, _: &Budget) -> Result<(), Misfit> {
        let is_optimal =
            matches!(task, Task::Optimum(_)) || task.is_search() && case.optimal.is_some();
        if !is_optimal && task != Task::FindOne {
            Err("takes only the most or the fewest, the solutions of that size, and one solution")
        } else if case.problem.properties().is_nonlinear {
            Err("takes one kind of piece, and bounds on attackers that are plain sums")
        } else if case.symmetry != Symmetry::IDENTITY {
            Err(fit::NO_INVARIANT)
        } else {
            Ok(())
        }
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let crew = Crew::new(run.budget, run.settings);
        run.meter.inspect(|meter| meter.restart());
        run.alone(|worker| match FixedSize::new(case, &crew, worker)? {
            Some(search) if case.optimal.is_some() => search.list(&crew, worker),
            Some(search) => search.find_one(&crew, worker),
            None => Ok(()),
        })
    }

    fn expected_lowering(&self, _: Case) -> Option<Lowering> {
        Some(Lowering::Formula)
    }

    fn cost(&self, case: Case, task: Task, _: &Budget, _: &Settings) -> Option<Cost> {
        let members = case.problem.extent().members;
        let share = match task {
            Task::Optimum(_) => tuning::LP_SHARE,
            _ if case.optimal.is_some() => tuning::LISTING_LP_SHARE,
            // With no number of choices to reach, the bound has little to say.
            _ if case.size.least < case.size.most => return None,
            _ => tuning::OUTSIDER_SHARE,
        };
        (members <= limits::ENTRIES.most as f64)
            .then_some(Cost::new(tuning::SECONDS_PER_MEMBER * members, share))
    }

    fn reach(&self, task: Task) -> Option<Reach> {
        let quick = if task.is_search() { 3_000 } else { 4_000_000 };
        Some(Reach { quick, hopeless: 10u64.pow(9) })
    }

    fn properties(&self) -> Properties {
        Properties { uses_symmetry: true, ..Properties::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { optimiser: Some(self), splitter: Some(self), ..Capabilities::default() }
    }
}

impl Optimiser for Lp {
    fn optimum(&self, bracket: Bracket, run: &mut Run) -> Flow {
        let context =
            Context { bracket, crew: Crew::new(run.budget, run.settings), meter: run.meter };
        let mut has_swept = false;
        let ending = run.alone(|worker| optimum::close(&context, &mut has_swept, worker));
        if has_swept {
            run.parts_used.extend([Reliance::Search(Engine::Sweep), Reliance::Joins]);
        }
        ending
    }
}

impl Splitter for Lp {
    fn split(&self, case: Case, leaves: usize, run: &mut Run) -> Flow<Division> {
        let crew = Crew::alone(run.budget, run.settings);
        let mut division = Division::whole();
        run.alone(|worker| {
            if let Some(search) = FixedSize::new(case, &crew, worker)? {
                division = search.split(leaves, worker)?;
            }
            Ok(())
        })?;
        Ok(division)
    }
}
