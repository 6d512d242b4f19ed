//! The list of engines. A new one is a variant of [`Engine`] and an entry in [`Engine::profile`].

use super::{
    Explorer, Method, Misfit, Reliance, Reliances, Run, Settings, Task, backtrack, bitset,
    construct, dlx, join, matching, sat, simd, sweep,
};
use crate::{
    budget::{Budget, Flow},
    case::Case,
    cover::Shape,
    error::{Error, Result},
    named::named,
};

/// A method of search. `docs/engines.md` says how each one works and what it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Picks an engine from the problem's structure.
    #[default]
    Auto,
    /// The textbook baseline, for every board problem.
    Backtrack,
    /// Dancing Links, for every problem.
    Dlx,
    /// A SAT solver, for every problem.
    Sat,
    /// Exact cover on bitsets: the fast general search.
    Bitset,
    /// Bipartite matching, for the most bishops or rooks.
    Matching,
    /// Vectorised backtracking, for counting n queens on n by n, with holes and placed queens.
    Simd,
    /// A join of half boards, the fastest count of n queens on an open n by n board.
    Join,
    /// A closed form, for one placement of n queens on an open n by n board.
    Construct,
    /// Frontier dynamic programming: counts and optima without listing.
    Sweep,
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
);

pub(crate) struct Profile {
    pub method: &'static dyn Method,
    /// Where it gets its picture of a board, unless it works from the problem itself.
    encoder: Option<Reliance>,
    pub summary: &'static str,
}

impl Engine {
    /// `None` for `Auto`, which is no engine of its own.
    pub(crate) fn profile(self) -> Option<Profile> {
        let (method, encoder, summary): (&dyn Method, _, _) = match self {
            Self::Auto => return None,
            Self::Backtrack => (
                &backtrack::Backtrack,
                Some(Reliance::Attacks),
                "the textbook baseline; every board problem",
            ),
            Self::Dlx => (&dlx::Dlx, Some(Reliance::Lines), "Dancing Links; every problem"),
            Self::Sat => (&sat::Sat, Some(Reliance::Formula), "a SAT solver; every problem"),
            Self::Bitset => (
                &bitset::Bitset,
                Some(Reliance::Lines),
                "exact cover on bitsets; every problem that fits in memory",
            ),
            Self::Matching => (
                &matching::ByMatching,
                Some(Reliance::Lines),
                "bipartite matching; the most bishops or rooks",
            ),
            Self::Simd => (
                &simd::Simd,
                None,
                "vectorised backtracking; counts n queens, also with holes and placed queens",
            ),
            Self::Join => {
                (&join::Join, None, "a join of half boards; counts n queens on an open board")
            }
            Self::Construct => (
                &construct::Construct,
                None,
                "a closed form; one placement of n queens on an open board",
            ),
            Self::Sweep => (
                &sweep::Sweep,
                Some(Reliance::Attacks),
                "frontier dynamic programming; counts and optima without listing",
            ),
        };
        Some(Profile { method, encoder, summary })
    }

    /// Shows `explore` each tree that the engine would search for a case that fits.
    pub(crate) fn explore(
        self,
        case: Case,
        budget: &Budget,
        settings: &Settings,
        explore: &mut Explorer,
    ) -> Flow {
        let explorer: &mut Explorer = &mut |tree| explore(tree);
        let mut run = Run { explorer: Some(explorer), ..Run::counting(budget, settings) };
        self.profile().expect("it is a real engine").method.search(case, &mut run)
    }

    /// What the engine does and what it takes, in a few words.
    pub fn summary(self) -> &'static str {
        self.profile()
            .map_or("the default; picks an engine from the problem's structure", |it| it.summary)
    }

    /// What the engine's answer for this case rests on.
    pub(crate) fn relies_on(self, case: Case) -> Reliances {
        let encoder = match case {
            Case::Board(case) if self == Self::Sweep && case.problem.rule().needs_domination() => {
                Some(Reliance::Lines)
            }
            Case::Board(_) => self.profile().and_then(|profile| profile.encoder),
            // A cover needs no encoder, but every engine makes use of a counting item.
            Case::Cover(cover) => Shape::counter_of(cover).map(|_| Reliance::Shape),
        };
        [Reliance::Search(self)].into_iter().chain(encoder).collect()
    }

    /// Whether the engine itself leans on the board's symmetry.
    pub(crate) fn uses_symmetry(self) -> bool {
        self.profile().is_some_and(|profile| profile.method.uses_symmetry())
    }

    /// Whether the engine takes this task, and if not, why.
    pub(crate) fn fits(self, case: Case, task: Task) -> Result<(), Misfit> {
        self.profile().map_or(Ok(()), |profile| profile.method.fits(case, task))
    }

    /// Refuses this engine if `test` finds a misfit, and then names the real engines that pass.
    pub(crate) fn require(self, test: impl Fn(Self) -> Result<(), Misfit>) -> Result<()> {
        let passes = |&&engine: &&Self| engine != Self::Auto && test(engine).is_ok();
        test(self).map_err(|reason| Error::Unsuitable {
            engine: self.name(),
            reason: reason.to_owned(),
            fitting: Self::ALL.iter().filter(passes).map(|engine| engine.name()).collect(),
        })
    }
}
