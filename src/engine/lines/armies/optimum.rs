//! The largest armies: the tree tries to beat the best so far, and the annealing gets a turn at each of its reports.

use std::cell::{Cell, RefCell};

use super::{annealing::Annealing, field::Field, search::Search, symmetry::Symmetries};
use crate::{
    base::budget::{Flow, Halt},
    engine::{Bracket, Meter, Report, Run, search::walk},
    model::Size,
};

/// Annealing gets this fraction of the tree's time, or as much as the tree if that has more seconds left than these.
const ANNEALING_FRACTION: f64 = 0.1;
const SECONDS_TO_ANNEAL_MORE: f64 = 1000.0;

pub(super) fn close(bracket: Bracket, field: &Field, run: &mut Run) -> Flow {
    let Run { budget, settings, meter: outer, .. } = *run;
    let threads = field.threads_within(budget)?;
    let annealing = RefCell::new(Annealing::new(field, settings.seed));
    let anneal = |seconds: f64| -> Flow<f64> {
        let (seconds, found) = annealing.borrow_mut().search(seconds, budget)?;
        found.map_or(Ok(()), |solution| bracket.offer(solution))?;
        Ok(seconds)
    };
    let first_run = annealing.borrow().seconds_of_first_run();
    for _ in 0..settings.thresholds.first_local_turns as usize {
        let seconds = anneal(first_run)?;
        outer.map_or(Ok(()), |outer| outer.report(seconds, None))?;
    }

    let symmetries = Symmetries::new(bracket.case.problem, field, budget)?;
    while !bracket.is_closed() {
        // An army can do without any piece but those that are placed, so one size stands for all larger ones.
        let best = bracket.best();
        let size = best.map_or(field.placed.len() as u64, |best| best + 1);
        let is_stale = Cell::new(false);
        let hear = |Report { seconds, left }| {
            let is_hopeless = left.is_none_or(|left| left > SECONDS_TO_ANNEAL_MORE);
            let fraction = if is_hopeless { 1.0 } else { ANNEALING_FRACTION };
            let seconds = seconds + anneal(fraction * seconds)?;
            outer.map_or(Ok(()), |outer| outer.report(seconds, left))?;
            is_stale.set(bracket.best() != best || bracket.is_closed());
            if is_stale.get() { Err(Halt::Enough) } else { Ok(()) }
        };
        let mut found = None;
        let mut keep = |solution| {
            found = Some(solution);
            Err(Halt::Enough)
        };

        let meter = Meter::new(settings.thresholds.seconds_per_report, &hear);
        let mut search = Run {
            visitor: Some(&mut keep),
            meter: Some(&meter),
            ..Run::counting(budget, settings)
        };
        let new_search = || Search::new(field, bracket.case, size as u32).for_any_one(&symmetries);
        let ending = walk::search(&mut search, threads, field.sites.len(), new_search);
        run.tally.stats.absorb(search.tally.stats);
        match (found, ending) {
            (Some(solution), _) => bracket.offer(solution)?,
            (None, Ok(())) => {
                bracket.refute(if best.is_some() { Size::at_least(size) } else { Size::ANY })?
            }
            (None, Err(Halt::Enough)) if is_stale.get() => {}
            (None, Err(halt)) => return Err(halt),
        }
    }
    Ok(())
}
