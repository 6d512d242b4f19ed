//! What the structure of a case says about the choice of an engine. `contest` settles the rest.

use super::{Goal, greedy};
use crate::{
    budget::Budget,
    case::{BoardCase, Case},
    cover::Cover,
    engine::{self, Engine, Task},
    limits,
    problem::{Cell, Problem, Rule, Step, Symmetry, Topology},
};

/// Past this area a board's bitsets are so long that following links is faster.
const LARGE_BOARD: u64 = 128 * 128;
/// The same areas for finding non-attacking pieces, where the search goes deep and has no use for
/// counting in bulk. Leapers have few links and many items.
const LARGE_FOR_RIDERS: u64 = 50 * 50;
const LARGE_FOR_LEAPERS: u64 = 25 * 25;
/// From this many queens on, the join's tables pay for themselves.
const JOIN_FROM: u64 = 12;

/// An engine that is made for just this kind of case.
pub(super) fn specialist(case: Case, task: Task, budget: &Budget) -> Option<Engine> {
    let fits = |engine: &Engine| engine.fits(case, task).is_ok();
    let Case::Board(on_board @ BoardCase { problem, size, symmetry, .. }) = case else {
        return None;
    };
    let (board, n) = (problem.board(), u64::from(problem.board().rows()));
    let suits = |engine: &Engine| match engine {
        Engine::Join => n >= JOIN_FROM && engine::join_bytes(n as usize) <= budget.memory,
        // Taking the rows in order is a poor plan once many squares are gone.
        Engine::Simd => {
            4 * (board.count(Cell::Hole) + 2 * n * board.count(Cell::Placed)) <= board.area()
        }
        // For leapers its first descent is the greedy one, and its tables are the cheapest.
        Engine::Backtrack => {
            (task, problem.rule(), symmetry)
                == (Task::FindOne, Rule::Nonattacking, Symmetry::IDENTITY)
                && problem.piece().rides().is_empty()
                && greedy_pieces(on_board, budget).is_some_and(|pieces| pieces >= size.least)
        }
        _ => true,
    };
    [Engine::Construct, Engine::Matching, Engine::Join, Engine::Simd, Engine::Backtrack]
        .into_iter()
        .filter(fits)
        .find(suits)
}

/// The tree search that suits a case.
pub(super) fn search(case: Case, task: Task, budget: &Budget) -> Engine {
    let prefers_links = match case {
        Case::Board(BoardCase { problem, .. }) => {
            let large = match problem.piece().rides() {
                _ if task == Task::Count || problem.rule() != Rule::Nonattacking => LARGE_BOARD,
                [] => LARGE_FOR_LEAPERS,
                _ => LARGE_FOR_RIDERS,
            };
            problem.board().area() > large
        }
        Case::Cover(cover) => is_large_and_sparse(cover, budget),
    };
    if prefers_links { Engine::Dlx } else { Engine::Bitset }
}

/// Whether a sweep could be planned at all. One square's attacks stand for those of all.
pub(super) fn suits_sweep(case: Case, task: Task) -> bool {
    let is_plannable = |problem: &Problem| {
        let board = problem.board();
        let attacks = || board.sites().next().map_or(0, |it| problem.attacks(it).count() as u64);
        board.area() <= limits::FORMULATED_AREA.most
            && attacks() * board.site_count() <= limits::ENTRIES.most
    };
    Engine::Sweep.fits(case, task).is_ok()
        && !matches!(case, Case::Board(case) if !is_plannable(case.problem))
}

/// A SAT solver often settles non-attacking pieces where a search is lost in a barren subtree. It
/// is slow to list many placements, and poor at domination and at rides that stride or wrap round.
pub(super) fn suits_sat(case: Case, task: Task, budget: &Budget) -> bool {
    let Case::Board(case) = case else { return false };
    let (board, piece) = (case.problem.board(), case.problem.piece());
    let is_plain =
        |ride: &Step| board.topology() == Topology::Plane && ride.down.max(ride.right.abs()) == 1;
    case.problem.rule() == Rule::Nonattacking
        && piece.rides().iter().all(is_plain)
        && (task != Task::Count
            || greedy_pieces(case, budget).is_some_and(|it| it <= case.size.least))
}

/// How many non-attacking pieces fit if each takes the first free square.
fn greedy_pieces(case: BoardCase, budget: &Budget) -> Option<u64> {
    limits::FORMULATED_AREA.check("the board", case.problem.board().area()).ok()?;
    greedy::placement(case.problem, Goal::Max, budget).ok().map(|placement| placement.pieces())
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
