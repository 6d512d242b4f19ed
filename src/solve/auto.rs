//! The choice of an engine, from the structure of a case.

use crate::{
    budget::Budget,
    case::{BoardCase, Case},
    cover::Cover,
    engine::{self, Engine, Task},
    problem::Cell,
};

/// Past this area a board's bitsets are so long that following links is faster.
const LARGE_BOARD: u64 = 128 * 128;

/// From this many queens on, the join's tables pay for themselves.
const JOIN_FROM: u64 = 12;

pub(super) fn pick(case: Case, task: Task, budget: &Budget) -> Engine {
    let fits = |engine: Engine| engine.fits(case, task).is_ok();
    if let Some(specialist) = [Engine::Construct, Engine::Matching].into_iter().find(|&it| fits(it))
    {
        return specialist;
    }
    if let Case::Board(BoardCase { problem, .. }) = case
        && fits(Engine::Simd)
    {
        let board = problem.board();
        let n = u64::from(board.rows());
        if fits(Engine::Join) && n >= JOIN_FROM && engine::join_bytes(n as usize) <= budget.memory {
            return Engine::Join;
        }
        // Taking the rows in order is a poor plan once many squares are gone.
        if 4 * (board.count(Cell::Hole) + 2 * n * board.count(Cell::Placed)) <= board.area() {
            return Engine::Simd;
        }
    }
    let prefers_links = match case {
        Case::Board(case) => case.problem.board().area() > LARGE_BOARD,
        Case::Cover(cover) => is_large_and_sparse(cover, budget),
    };
    if prefers_links { Engine::Dlx } else { Engine::Bitset }
}

/// Compares the cost of a node. On bitsets it is a pass over every word of every primary item.
/// Dancing Links looks at each primary item once, and unlinks the options that conflict.
fn is_large_and_sparse(cover: &Cover, budget: &Budget) -> bool {
    /// How many words are read in the time that one link takes to remove and restore.
    const WORDS_A_LINK: f64 = 16.0;
    let (shared, each) = engine::bitset_bytes(cover);
    let [items, primaries, options, entries] = [
        cover.item_count(),
        cover.bounds.len(),
        cover.option_count(),
        cover.options.entries().len(),
    ]
    .map(|count| count.max(1) as f64);
    let links = (entries / options).powi(2) * entries / items;
    shared + each > budget.memory
        || primaries * options / 64.0 > 4.0 * primaries + WORDS_A_LINK * links
}
