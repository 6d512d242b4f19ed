//! Exact cover on bitsets: the fast general search.
//!
//! Each item has a bitset of its options, and each node a bitset of the options still live.
//! Choosing an option clears its items' sets with AND-NOT, counting an item's options is a
//! popcount, and going back costs nothing. The branching is that of Dancing Links.
//!
//! `search` handles any matrix. Where every primary item is covered exactly once, it hands small
//! subproblems to `kernel`, which is specialised for a few words.

mod kernel;
mod search;
mod tables;

use self::{search::Search, tables::Tables};
use super::{Cost, Method, Reach, Run, Settings, Task, cpu::with_best_isa, tuning, walk};
use crate::{
    budget::{Budget, Flow},
    model::{Case, Extent, Lowering},
};

pub(super) struct Bitset;

impl Method for Bitset {
    fn search(&self, case: Case, run: &mut Run) -> Flow {
        walk::for_each_matrix(case, run, |matrix, run| {
            let (shared, each) = tables::bytes_needed(&matrix.cover);
            let threads = run.budget.threads_within("the matrix of bitsets", shared, each)?;
            let tables = Tables::new(&matrix.cover, run.budget)?;
            let (options, words) =
                (matrix.cover.option_count(), run.settings.thresholds.least_words);
            with_best_isa!(run.settings, |isa| {
                walk::search(run, threads, options, || Search::new(isa, &tables, matrix, words))
            })
        })
    }

    fn lowering(&self, _: Case) -> Option<Lowering> {
        Some(Lowering::Matrix)
    }

    /// A node is a pass over every word of about a third of the sets, where Dancing Links would look
    /// at each of those once and unlink the options that conflict.
    fn cost(&self, case: Case, task: Task, budget: &Budget, _: &Settings) -> Option<Cost> {
        let Extent { choices, sets, members, pairs: _ } = case.problem.extent();
        let words = sets * choices / 64.0;
        let links = (members / choices.max(1.0)).powi(2) * members / sets.max(1.0);
        // The last of a few choices is counted in bulk, which outweighs any cost of a node.
        let is_shallow = task == Task::Count && case.size.most <= 5;
        let is_sparse = !is_shallow && words / 3.0 > 2.0 * sets + tuning::WORDS_A_LINK * links;
        let fits = 8.0 * words < budget.memory as f64;
        let share = if is_sparse { tuning::SPARSE_BITSET_SHARE } else { tuning::BITSET_SHARE };
        let setup = tuning::SECONDS_A_MEMBER * members + 4.0 * tuning::SECONDS_A_WORD * words;
        (task.is_search() && fits).then_some(Cost::new(setup, share))
    }

    fn reach(&self, _: Task) -> Option<Reach> {
        Some(Reach { quick: 3_000_000, hopeless: 10u64.pow(14) })
    }

    fn has_tree(&self) -> bool {
        true
    }
}
