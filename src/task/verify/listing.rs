//! Has engines list their solutions, judges each one, and compares the lists.

use std::{collections::BTreeSet, ops::ControlFlow};

use super::ALLOWANCE;
use crate::{
    base::{
        count::Count,
        error::{Error, Result},
    },
    engine::{Engine, Reliances, Task},
    model::Solution,
    problem::instance::Instance,
    solve::Solver,
};

/// Solutions are listed only if there are at most this many.
const MOST_LISTED: u64 = 10_000;
/// A list may take the memory limit over this, since two of them are kept while an engine uses the rest.
const LIST_MEMORY_DIVISOR: u64 = 32;

pub(super) struct Listings<'a> {
    instance: Instance<'a>,
    /// The first whole list, which the others are compared with.
    first: Option<(Engine, BTreeSet<Solution>)>,
    fault: Option<String>,
}

impl<'a> Listings<'a> {
    pub fn new(instance: Instance<'a>) -> Self {
        Self { instance, first: None, fault: None }
    }

    /// The first thing found wrong, with a solution that shows it.
    pub fn fault(&self) -> Option<String> {
        self.fault.clone()
    }

    /// Lists the solutions that the solver's engine has counted, if it can and they are few.
    /// If the list was whole, returns how many were judged and what the listing relied on.
    pub fn add(&mut self, solver: &Solver, counted: &Count) -> Result<Option<(u64, Reliances)>> {
        let (instance, engine) = (self.instance, solver.engine);
        if counted.to_u64().is_none_or(|count| count > MOST_LISTED)
            || engine.fits(instance.case(), Task::List).is_err()
        {
            return Ok(None);
        }
        let show = |solution: &Solution| format!("[{}]", instance.family().line_of(solution));
        let (mut list, mut fault) = (BTreeSet::new(), None);
        let listing = solver.clone().time_limit(solver.time_limit.unwrap_or(ALLOWANCE));
        let mut bytes = 0;
        let is_too_large = |bytes: u64| bytes > solver.memory_limit / LIST_MEMORY_DIVISOR;
        let outcome = listing.for_each(&instance, |solution| {
            bytes += size_of_val(solution.choices()) as u64;
            fault = match instance.case().judge(&solution) {
                Err(why) => Some(format!("{engine} lists {}, but {why}", show(&solution))),
                Ok(()) => list
                    .replace(solution)
                    .map(|twice| format!("{engine} lists {} twice", show(&twice))),
            };
            let is_over = fault.is_some() || list.len() as u64 > MOST_LISTED || is_too_large(bytes);
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let whole = match outcome {
            // The whole board can be past a limit that its parts were not.
            Err(Error::Limit(_)) => None,
            Ok(_) if is_too_large(bytes) => None,
            outcome => Some(outcome?).filter(|it| it.exact_answer().is_some() && fault.is_none()),
        };
        let listed = list.len() as u64;
        if whole.is_some() {
            let miscount = (*counted != listed)
                .then(|| format!("{engine} counts {counted} but lists {listed}"));
            let (other, known) = self.first.get_or_insert_with(|| (engine, list.clone()));
            let only = |finder: Engine, solution, misser: Engine| {
                format!("{finder} finds {}, which {misser} misses", show(solution))
            };
            fault = (known.difference(&list).next().map(|solution| only(*other, solution, engine)))
                .or_else(|| {
                    list.difference(known).next().map(|solution| only(engine, solution, *other))
                })
                .or(miscount);
        }
        self.fault = self.fault.take().or(fault);
        Ok(whole.map(|outcome| (listed, outcome.relied)))
    }
}
