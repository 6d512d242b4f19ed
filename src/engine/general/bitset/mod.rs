//! Exact cover on bitsets: the fast general search.
//!
//! Each item has a bitset of its options, and each node a bitset of the options still live.
//! Choosing an option clears its items' sets with AND-NOT, counting an item's options is a
//! popcount, and going back costs nothing. The branching is that of Dancing Links: Knuth's Algorithms X, C and M.
//!
//! A *counter* is an item that is in every option, and so bounds their number.
//!
//! `search` handles any matrix. Where every primary item is covered exactly once, it hands small
//! subproblems to `kernel`, which is specialised for a few words. A count skips its last levels by `bulk`. It skips
//! what symmetry repeats by `orbits`, whose subproblems make a `forest`. A small tiling is counted by `filling` and
//! `areas`. Small problems that share their matrix go to `framed`.

mod areas;
mod bulk;
mod filling;
mod forest;
mod framed;
mod kernel;
mod orbits;
mod search;
mod tables;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use self::{filling::Filling, forest::Forest, search::Search, tables::Tables};
use crate::{
    base::{
        budget::{Budget, Flow},
        error::Error,
    },
    encode::Matrix,
    engine::{
        Capabilities, Cost, Division, Method, OrbitSplitter, Properties, Reach, Run, Settings,
        Task, search::walk, tuning,
    },
    model::{Case, Extent, Family, FrequencyTable, Lowering, Size},
};

pub(crate) struct Bitset;

impl Method for Bitset {
    fn search(&self, case: Case, run: &mut Run) -> Flow {
        if let Some(problem) = case.problem.capabilities().framed
            && run.is_short
            && run.frequencies.is_none()
            && case.is_unrestricted()
            && case.size == Size::ANY
            && framed::search(problem, run)?
        {
            return Ok(());
        }
        walk::for_each_matrix(case, run, |matrix, run| search_matrix(case, matrix, run))
    }

    fn expected_lowering(&self, _: Case) -> Option<Lowering> {
        Some(Lowering::Matrix)
    }

    fn cost(&self, case: Case, task: Task, budget: &Budget, _: &Settings) -> Option<Cost> {
        let Extent { choices, sets, members, pairs: _ } = case.problem.extent();
        let words = sets * choices / 64.0;
        let setup = tuning::SECONDS_PER_MEMBER * members + tuning::SECONDS_PER_NEW_WORD * words;
        let share = if tuning::prefers_links(case, task == Task::Count) {
            tuning::OTHER_TREE_SHARE
        } else {
            tuning::MAIN_TREE_SHARE
        };
        let fits_in_memory = 8.0 * words < budget.memory as f64;
        (task.is_search() && fits_in_memory)
            .then_some(Cost::new(setup, share.for_tree(task == Task::Count)))
    }

    fn is_clear_choice(&self, case: Case, _: Task, _: &Budget, settings: &Settings) -> bool {
        case.problem.extent().choices <= settings.thresholds.tiny_problem
            || case.problem.properties().is_quick_to_search
    }

    fn reach(&self, _: Task) -> Option<Reach> {
        Some(Reach { quick: 3_000_000, hopeless: 10u64.pow(14) })
    }

    fn properties(&self) -> Properties {
        Properties { has_tree: true, ..Properties::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { orbit_splitter: Some(self), ..Capabilities::default() }
    }
}

impl OrbitSplitter for Bitset {
    fn split(
        &self,
        case: Case,
        leaves_for: &dyn Fn(f64) -> usize,
        run: &mut Run,
    ) -> Flow<Option<Division>> {
        let least_options = run.settings.thresholds.options_for_shortcuts;
        let mut divisions = Vec::new();
        walk::for_each_matrix(case, run, |matrix, run| {
            let bytes = tables::bytes_needed(&matrix.cover);
            run.budget
                .require_memory("the matrix of bitsets", bytes.of_tables + bytes.per_thread)?;
            let tables = Tables::new(&matrix.cover, run.budget)?;
            let new_search = || Search::new(run.settings.cpu.best(), &tables, matrix, 1);
            let mut split = None;
            if case.is_unrestricted() && matrix.cover.option_count() >= least_options {
                split = orbits::split(new_search(), matrix, case.problem, run)?;
            }
            let divide = |split| forest::divide(new_search(), split, leaves_for, run.budget);
            let split = split.filter(|split| !split.representatives.is_empty());
            divisions.push(split.map(divide).transpose()?);
            Ok(())
        })?;
        // What is ruled out in one of several matrices may be in a solution of another.
        Ok(divisions.into_iter().exactly_one().ok().flatten())
    }
}

fn search_matrix(case: Case, matrix: &Matrix, run: &mut Run) -> Flow {
    let bytes = tables::bytes_needed(&matrix.cover);
    let threads =
        run.budget.threads_within("the matrix of bitsets", bytes.of_tables, bytes.per_thread)?;
    let tables = Tables::new(&matrix.cover, run.budget)?;
    let isa = run.settings.cpu.best();
    let thresholds = run.settings.thresholds;
    let options = matrix.cover.option_count();
    let is_long_count = run.visitor.is_none() && options >= thresholds.options_for_shortcuts;
    let planar = case.problem.capabilities().planar.filter(|_| is_long_count);
    let filling = planar.and_then(|planar| Filling::new(&tables, matrix, planar));
    let new_search = || {
        let mut search = Search::new(isa, &tables, matrix, thresholds.least_words);
        search.filling = filling.as_ref();
        search
    };

    let uses_symmetry = is_long_count && run.may_use_symmetry && case.is_unrestricted();
    if uses_symmetry && let Some(split) = orbits::split(new_search(), matrix, case.problem, run)? {
        let new_forest = || Forest::new(new_search(), &split.representatives);
        divided(run, split.division.divisor, |run| {
            walk::search(run, threads, options, new_forest)
        })?;
        if let Some(table) = &mut run.frequencies {
            *table = evened_out(table, case.problem, split.division.divisor)?;
        }
        return Ok(());
    }
    walk::search(run, threads, options, new_search)
}

/// Runs a search by symmetry that finds each solution `divisor` times. If it stops, the quotient is a lower bound.
fn divided(run: &mut Run, divisor: u32, search: impl FnOnce(&mut Run) -> Flow) -> Flow {
    run.has_used_symmetry = true;
    let before = std::mem::take(&mut run.tally.solutions);
    let ending = search(run);
    let (count, remainder) = run.tally.solutions.div_rem(&divisor.into());
    run.tally.solutions = before + count;
    if ending.is_ok() && !remainder.is_zero() {
        return Err(uneven().into());
    }
    ending
}

fn uneven() -> Error {
    Error::Rejected("the counts by symmetry do not divide evenly".into())
}

/// The true frequencies, from those of a search by symmetry. That has seen one solution in place of several images, so
/// only its sum over each orbit of choices is right. The members of an orbit are equally frequent.
fn evened_out(table: &FrequencyTable, problem: &dyn Family, divisor: u32) -> Flow<FrequencyTable> {
    let group = problem.every_symmetry();
    let mut even = FrequencyTable::default();
    for (choice, _) in table.iter() {
        if !even.get(choice).is_zero() {
            continue;
        }
        let orbit =
            group.iter().map(|&symmetry| problem.image(symmetry, choice)).unique().collect_vec();
        let sum: BigUint = orbit.iter().map(|&member| table.get(member)).sum();
        let (each, remainder) = sum.div_rem(&(BigUint::from(divisor) * orbit.len()));
        if !remainder.is_zero() {
            return Err(uneven().into());
        }
        orbit.into_iter().for_each(|member| even.add(member, each.clone()));
    }
    Ok(even)
}
