//! The names of the engines. `registry` has the code behind each.

use crate::base::named::named;

/// A method of search. `docs/engines.md` says how each one works and what it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Takes an engine that is made for the problem, or else shares the time among those that fit.
    #[default]
    Auto,
    /// The textbook baseline, for every problem but a bare exact cover.
    Backtrack,
    /// Dancing Links, for every problem.
    Dlx,
    /// A SAT solver, for every problem.
    Sat,
    /// Exact cover on bitsets: the fast general search.
    Bitset,
    /// Bipartite matching, for the most bishops, rooks, knights and their like.
    Matching,
    /// Vectorised backtracking, for counting n queens on n by n, with holes and placed queens.
    Simd,
    /// A join of half boards, the fastest count of n queens on an open n by n board.
    Join,
    /// A closed form, for one placement of n queens on an open n by n board.
    Construct,
    /// Frontier dynamic programming: counts and optima without listing.
    Sweep,
    /// Reductions, local search, and branch and bound on the linear relaxation, for optima.
    Lp,
    /// A search over lines, for domination by queens, rooks, bishops and other riders.
    Riders,
    /// A linear pattern or min-conflicts, for one placement of riders, with a search behind them.
    Repair,
    /// A search over lines, for peaceable armies of queens, rooks, bishops and other riders.
    Armies,
    /// Counts rooks, bishops and their like by classes of interchangeable lines.
    Census,
    /// Counts the same by factorising, on boards with few holes.
    Ferrers,
}
named!(Engine, "engine":
    Auto = "auto",
    Backtrack = "backtrack",
    Dlx = "dlx",
    Sat = "sat",
    Bitset = "bitset",
    Matching = "matching",
    Simd = "simd",
    Join = "join",
    Construct = "construct",
    Sweep = "sweep",
    Lp = "lp",
    Riders = "riders",
    Repair = "repair",
    Armies = "armies",
    Census = "census",
    Ferrers = "ferrers",
);
