//! The choice of an engine, from the structure of a case.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use crate::{
    budget::{Budget, Flow},
    case::{BoardCase, Case},
    cover::Cover,
    engine::{self, Engine, Settings, Task, probe},
    problem::{Cell, Rule, Symmetry},
};

/// Past this area a board's bitsets are so long that following links is faster.
const LARGE_BOARD: u64 = 128 * 128;

/// On a larger board, planning a sweep would itself take seconds.
const MOST_SWEPT: u64 = 250_000;
/// The largest board whose placements are estimated directly.
const SMALL_BOARD: u64 = 50 * 50;
/// From this many queens on, the join's tables pay for themselves.
const JOIN_FROM: u64 = 12;

/// A sweep that is quicker than this is taken without a look at the search.
const NEGLIGIBLE_SECONDS: f64 = 0.002;
/// A search for an optimum is hard to foresee, so a sweep is taken if it is quicker than this.
const SECONDS_FOR_AN_OPTIMUM: f64 = 0.5;
const SECONDS_A_NODE: f64 = 20e-9;
const PROBES: u32 = 20;

/// An engine that is made for just this kind of case.
pub(super) fn specialist(case: Case, task: Task, budget: &Budget) -> Option<Engine> {
    let fits = |engine: &Engine| engine.fits(case, task).is_ok();
    let Case::Board(BoardCase { problem, .. }) = case else { return None };
    let (board, n) = (problem.board(), u64::from(problem.board().rows()));
    let suits = |engine: &Engine| match engine {
        Engine::Join => n >= JOIN_FROM && engine::join_bytes(n as usize) <= budget.memory,
        // Taking the rows in order is a poor plan once many squares are gone.
        Engine::Simd => {
            4 * (board.count(Cell::Hole) + 2 * n * board.count(Cell::Placed)) <= board.area()
        }
        _ => true,
    };
    [Engine::Construct, Engine::Matching, Engine::Join, Engine::Simd]
        .into_iter()
        .filter(fits)
        .find(suits)
}

pub(super) fn pick(case: Case, task: Task, budget: &Budget) -> Engine {
    if let Some(specialist) = specialist(case, task, budget) {
        return specialist;
    }
    let prefers_links = match case {
        Case::Board(case) => case.problem.board().area() > LARGE_BOARD,
        Case::Cover(cover) => is_large_and_sparse(cover, budget),
    };
    let search = if prefers_links { Engine::Dlx } else { Engine::Bitset };
    if prefers_sweep(case, task, search, budget) { Engine::Sweep } else { search }
}

fn prefers_sweep(case: Case, task: Task, search: Engine, budget: &Budget) -> bool {
    let is_small = !matches!(case, Case::Board(case) if case.problem.board().area() > MOST_SWEPT);
    let fits = is_small && Engine::Sweep.fits(case, task).is_ok();
    let Some(sweep) = fits.then(|| engine::sweep_forecast(case, budget)).flatten() else {
        return false;
    };
    if task != Task::Count || sweep.seconds < NEGLIGIBLE_SECONDS {
        return sweep.seconds < SECONDS_FOR_AN_OPTIMUM;
    }
    let (mut nodes, mut random) = (0.0, Rng::with_seed(0));
    let probed = search.explore(case, budget, &Settings::default(), &mut |tree| {
        // A few walks nearly always fall short of the truth, so the highest estimate is the best.
        let mut highest = 0f64;
        for skew in probe::SKEWS {
            let walks = (0..PROBES)
                .map(|_| probe::walk(tree, skew, &mut random, budget).map(|walk| walk.nodes));
            highest = highest.max(walks.sum::<Flow<f64>>()? / f64::from(PROBES));
        }
        nodes += highest;
        Ok(())
    });
    if let Case::Board(case) = case {
        // The search counts its last piece in bulk, so it has fewer nodes than placements.
        nodes = nodes.max(placements(case, &mut random) / 16.0);
    }
    // The forecast errs on the high side, so a sweep that may not fit still beats an endless search.
    let handicap = if sweep.bytes > budget.memory as f64 { 100.0 } else { 1.0 };
    probed.is_err() || handicap * sweep.seconds < nodes * SECONDS_A_NODE
}

/// Estimates the non-attacking placements of a small board by dropping pieces on free squares at
/// random. Walks down a tree miss most of them when many lines may stay empty.
fn placements(case: BoardCase, random: &mut Rng) -> f64 {
    let (problem, board) = (case.problem, case.problem.board());
    let is_plain = problem.rule() == Rule::Nonattacking && case.symmetry == Symmetry::IDENTITY;
    if !is_plain || board.area() > SMALL_BOARD || board.count(Cell::Placed) > 0 {
        return 0.0;
    }
    let mut total = 0.0;
    for _ in 0..PROBES {
        let (mut free, mut ways) = (board.sites().collect::<Vec<_>>(), 1.0);
        for pieces in 1..=case.size.most {
            let Some(&square) = random.choice(&free) else { break };
            // Each placement can be made in every order of its pieces.
            ways *= free.len() as f64 / pieces as f64;
            total += if case.size.contains(pieces) { ways } else { 0.0 };
            let gone: FxHashSet<_> = problem.attacks(square).chain([square]).collect();
            free.retain(|square| !gone.contains(square));
        }
    }
    total / f64::from(PROBES)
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
