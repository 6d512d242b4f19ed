//! Recomputes a published sequence for as long as there is time.
//!
//! In the first half of the time one engine goes as far as it can. In the second, independent
//! engines confirm its terms, again from the first.

use std::time::{Duration, Instant};

use super::{Panel, Verdict, Verification};
use crate::{
    catalogue::Sequence,
    error::{Error, Result},
    solve::{Instance, Solver},
};

/// The first turn that each engine gets at confirming a term.
const FIRST_ALLOWANCE: Duration = Duration::from_millis(50);

/// One term. Its verification has at least one finished trial, unless it is a disagreement.
pub(crate) struct Term {
    pub side: u32,
    pub verification: Verification,
}

pub(crate) fn recompute(sequence: &Sequence, solver: &Solver, time: Duration) -> Result<Vec<Term>> {
    let started = Instant::now();
    let until = |time: Duration| Solver {
        time_limit: None,
        deadline: started.checked_add(time),
        ..solver.clone()
    };
    let (leader, confirmer, question) = (until(time / 2), until(time), sequence.question());

    let mut computed = Vec::new();
    for side in sequence.first.. {
        let problem = sequence.problem(side)?;
        let mut panel = Panel::new(&leader, Instance::Board(&problem), question);
        match panel.hear(leader.engine, false, None) {
            Err(Error::Limit(_)) => break,
            heard => heard?,
        }
        if panel.finished().next().is_none() && panel.fault.is_none() {
            break;
        }
        let found = (panel.trials, panel.fault.or(panel.listings.fault()));
        computed.push((side, problem, found));
    }

    let mut terms = Vec::new();
    for (side, problem, (trials, fault)) in computed {
        let mut panel = Panel::new(&confirmer, Instance::Board(&problem), question);
        (panel.trials, panel.fault) = (trials, fault);
        panel.seek_confirmation(FIRST_ALLOWANCE)?;
        let mut verification = panel.conclude();
        if let Some(value) = sequence.term(side) {
            verification.compare_with(&value, "the published value");
        }
        terms.push(Term { side, verification });
    }
    Ok(terms)
}

impl Term {
    pub fn is_wrong(&self) -> bool {
        matches!(self.verification.verdict, Verdict::Disagreed(_))
    }
}
