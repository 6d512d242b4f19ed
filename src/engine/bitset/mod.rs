//! Exact cover on bitsets: the fast general search.
//!
//! Each item has a bitset of its options, and each node a bitset of the options still live.
//! Choosing an option clears its items' sets with AND-NOT, counting an item's options is a
//! popcount, and going back costs nothing. The branching is that of Dancing Links.
//!
//! `search` handles any matrix. Where every primary item is covered exactly once, it hands small
//! subproblems to `kernel`, which is specialised for a few words.

mod kernel;
mod matrix;
mod search;

pub(crate) use self::matrix::bytes_needed;
use self::{matrix::Matrix, search::Search};
use super::{Method, Misfit, Run, Task, cpu::with_best_isa, matrices::for_each_matrix, tree};
use crate::{budget::Flow, case::Case};

pub(super) struct Bitset;

impl Method for Bitset {
    fn fits(&self, _: Case, _: Task) -> Result<(), Misfit> {
        Ok(())
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        for_each_matrix(case, run, |cover, decode, run| {
            let (shared, each) = bytes_needed(cover);
            let threads = run.budget.threads_within("the matrix of bitsets", shared, each)?;
            let matrix = Matrix::new(cover, run.budget)?;
            let (options, stress) = (cover.option_count(), run.settings.stress);
            with_best_isa!(run.settings, |isa| {
                tree::search(run, threads, options, || Search::new(isa, &matrix, decode, stress))
            })
        })
    }
}
