//! A whole proof, from the searches of its independent parts.
//!
//! | To prove | The argument |
//! |---|---|
//! | No solution | One part has none. |
//! | An optimum | No part can cost less than it does in the listed solution, and these bounds add up. |
//! | A list at the optimum | The same bounds leave each part no more than its own optimum. Each is searched once for its solutions, and every combination of those is in the list. |
//! | Any other list | The search of the whole meets only solutions that are in the list. |

use itertools::Itertools;

use super::{
    Context, cuts,
    formula::{Formula, inequality, var_of},
    log::{Id, Log, Name},
    node::{Node, Target},
    plan::Plan,
    product::{self, Lemmas},
    search::{Search, Step},
    symmetry::Symmetries,
};
use crate::{
    base::{
        budget::{Flow, Halt},
        error::Error,
        fork_join::ForkJoin,
    },
    engine::{linear_program::Subprogram, lp::Cutter},
    model::Goal,
    proof::check::veripb::{Obligation, Reader},
};

/// Stands in for the row of the cutoff in a search that has none.
const NO_ROW: Id = 0;

pub(super) fn write(
    obligation: Obligation,
    formula: &Formula,
    context: Context,
    out: &mut Reader,
) -> Flow {
    let claim = context.claim;
    let mut log = Log::start(formula.row_count(obligation, claim), out)?;
    let argument = Argument { context, threads: ForkJoin::new(context.budget.threads, 1) };
    context.budget.progress.restart();

    let best = claim.listed.first().filter(|_| claim.cost != 0).map(|best| {
        let mut is_taken = vec![false; formula.program.variable_count()];
        best.iter().for_each(|variable| is_taken[var_of(variable)] = true);
        is_taken
    });
    match (Plan::new(&formula.program), best, obligation) {
        (Some(plan), Some(best), Obligation::Optimum) => {
            if best.is_empty() {
                log.note_empty_solution()?;
            }
            let optimum = argument.prove_optimum(plan, best.clone(), &mut log)?;
            let literal =
                |variable| format!(" {}{}", if best[variable] { "" } else { "~" }, Name(variable));
            let literals: String = formula.program.variables().map(literal).collect();
            return log.finish(&format!("BOUNDS {optimum} {optimum} :{literals}"));
        }
        (Some(plan), Some(best), Obligation::Count) => {
            argument.exhaust_optima(&plan, &best, &mut log)?
        }
        (Some(plan), None, _) if claim.listed.is_empty() => {
            argument.refute_some_part(&plan, &mut log)?
        }
        (Some(plan), None, _) => argument.exhaust_whole(&plan, &mut log)?,
        (None, ..) => {}
    }
    log.derive("rup >= 1;")?;
    log.finish(if obligation == Obligation::Optimum { "BOUNDS INF INF" } else { "UNSAT" })
}

fn missed_solution() -> Halt {
    Error::Rejected("the search for the proof finds a solution that the engine missed".into())
        .into()
}

struct Argument<'a> {
    context: Context<'a>,
    threads: ForkJoin,
}

impl Argument<'_> {
    /// Writes the lines for the symmetry of each target's part. The largest choose first.
    fn prepare<'p>(
        &self,
        plan: &Plan,
        targets: Vec<Target<'p>>,
        log: &mut Log,
    ) -> Flow<Vec<Search<'p>>> {
        let weight = |target: &Target| (target.part.variables.len() as f64).powi(3) + 1.0;
        let total_weight: f64 = targets.iter().map(weight).sum();
        let mut symmetries = Symmetries::new(plan, self.context);
        let mut searches = Vec::new();
        for target in targets.into_iter().rev() {
            let mut root = Node::root(target.part);
            let spine = symmetries.write_spine(&mut root, target, log)?;
            searches.push(Search { target, root, spine, fraction: weight(&target) / total_weight });
        }
        searches.reverse();
        Ok(searches)
    }

    /// Writes the cuts that would shorten a `search`, if there are any, and has `go_on` make the search with those.
    fn with_cuts<T>(
        &self,
        search: &Search,
        log: &mut Log,
        go_on: impl FnOnce(&Search, &mut Log) -> Flow<T>,
    ) -> Flow<T> {
        let Target { part, goal, cutoff } = search.target;
        let Some(goal) = goal else { return go_on(search, log) };
        let cutter = self.context.with_worker(|worker| {
            let mut cutter =
                Cutter::new(&part.program, goal, cutoff, search.root.point.clone(), worker)?;
            cutter.run(cutoff, 0.0..f64::INFINITY, self.context.budget, worker)?;
            Ok(cutter)
        })?;
        if !cutter.are_worthwhile(cutoff) {
            return go_on(search, log);
        }

        let root = Node { point: cutter.best.point.clone(), ..search.root.clone() };
        let part = &cuts::write(part, cutter, log)?;
        let target = Target { part, ..search.target };
        go_on(&Search { target, root, spine: search.spine.clone(), fraction: search.fraction }, log)
    }

    /// Writes a search that ends in a conflict, if `at_solution` allows for each solution that it meets.
    fn refute(
        &self,
        search: &Search,
        cutoff_row: Id,
        log: &mut Log,
        at_solution: impl Fn() -> Flow,
    ) -> Flow {
        self.with_cuts(search, log, |search, log| {
            search.run(cutoff_row, self.context, &self.threads, &mut |step| {
                match step {
                    Step::Take(variable) => _ = log.take(variable)?,
                    Step::Back => _ = log.close()?,
                    Step::Sum(line) => _ = log.derive(&line)?,
                    Step::Solution(_) => at_solution()?,
                }
                Ok(())
            })
        })
    }

    fn refute_some_part(&self, plan: &Plan, log: &mut Log) -> Flow {
        let parts = plan.parts();
        let targets = parts.iter().map(|part| Target { part, goal: None, cutoff: 0 }).collect();
        let searches = self.prepare(plan, targets, log)?;
        for (position, search) in searches.iter().enumerate() {
            // A subproof cannot be left unfinished, so the proof is only for a part that is known to have no solution.
            let stop_at_solution = &mut |step| {
                if matches!(step, Step::Solution(_)) { Err(Halt::Enough) } else { Ok(()) }
            };
            let is_last = position + 1 == searches.len();
            match if is_last {
                Ok(())
            } else {
                search.run(NO_ROW, self.context, &self.threads, stop_at_solution)
            } {
                Err(Halt::Enough) => {}
                ending => {
                    return ending.and_then(|()| {
                        self.refute(search, NO_ROW, log, || Err(missed_solution()))
                    });
                }
            }
        }
        Err(missed_solution())
    }

    /// At a solution, propagation comes to a conflict with the formula's row against it.
    fn exhaust_whole(&self, plan: &Plan, log: &mut Log) -> Flow {
        let part = &plan.whole();
        let searches = self.prepare(plan, vec![Target { part, goal: None, cutoff: 0 }], log)?;
        self.refute(&searches[0], NO_ROW, log, || Ok(()))
    }

    /// The solutions of each part that cost at most `more` than it does in the `best` solution.
    fn targets<'p>(&self, parts: &'p [Subprogram], best: &[bool], more: i64) -> Vec<Target<'p>> {
        let cost = self.context.claim.cost;
        let goal = Some(if cost > 0 { Goal::Min } else { Goal::Max });
        let size = |part: &Subprogram| {
            part.variables.iter().filter(|variable| best[variable.index()]).count()
        };
        parts
            .iter()
            .map(|part| Target { part, goal, cutoff: cost * size(part) as i64 + more })
            .collect()
    }

    /// Derives that a part costs more than the cutoff of its `search`.
    fn prove_bound(&self, search: &Search, log: &mut Log) -> Flow<Id> {
        let Target { part, cutoff, .. } = search.target;
        let bound = inequality(self.context.claim.cost, part.variables.iter().copied(), cutoff + 1);
        let negation = log.open(&bound)?;
        self.refute(search, negation, log, || Err(missed_solution()))?;
        log.close()
    }

    /// Derives that no solution costs less than the `best`, and returns that cost.
    fn prove_optimum(&self, mut plan: Plan, mut best: Vec<bool>, log: &mut Log) -> Flow<i64> {
        let cost = self.context.claim.cost;
        let cost_of =
            |best: &[bool]| cost * best.iter().filter(|&&is_taken| is_taken).count() as i64;
        let optimum = cost_of(&best);
        plan.drop_dominated(&mut best, self.context, log)?;
        if cost_of(&best) < optimum {
            return Err(missed_solution());
        }
        let parts = plan.parts();
        let searches = self.prepare(&plan, self.targets(&parts, &best, -1), log)?;
        let bounds: Vec<Id> =
            searches.iter().map(|search| self.prove_bound(search, log)).try_collect()?;

        let negation = log.open(&inequality(cost, plan.program.variables(), optimum))?;
        log.add_up(negation, &bounds)?;
        log.close()?;
        Ok(optimum)
    }

    fn exhaust_optima(&self, plan: &Plan, best: &[bool], log: &mut Log) -> Flow {
        let parts = plan.parts();
        let mut searches = self.prepare(plan, self.targets(&parts, best, 0), log)?;
        let size_row = plan.program.rows.len() + 1;
        if let [only] = &searches[..] {
            return self.refute(only, size_row, log, || Ok(()));
        }

        let mut bounds = Vec::new();
        for search in &mut searches {
            search.fraction /= 2.0;
            search.target.cutoff -= 1;
            bounds.push(self.prove_bound(search, log)?);
            search.target.cutoff += 1;
        }
        let mut trees = Vec::new();
        for (search, cutoff_row) in searches.iter().zip(product::share_out(size_row, &bounds, log)?)
        {
            trees.push(self.with_cuts(search, log, |search, log| {
                let mut lemmas = Lemmas::new();
                search.run(cutoff_row, self.context, &self.threads, &mut |step| {
                    lemmas.follow(step, log)
                })?;
                lemmas.finish(log)
            })?);
        }
        product::combine(&trees, log)
    }
}
