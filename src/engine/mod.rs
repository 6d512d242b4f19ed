//! The engines, behind one trait. A new engine is one module and one entry in [`Engine::profile`].

mod backtrack;
mod bits;
mod bitset;
mod construct;
mod cpu;
mod dlx;
pub(crate) mod join;
mod matching;
mod matrices;
mod pool;
pub(crate) mod probe;
mod sat;
mod simd;
mod sweep;
pub(crate) mod tree;

use num_bigint::BigUint;

pub use self::sat::SatCommand;
pub(crate) use self::{
    bitset::bytes_needed as bitset_bytes, cpu::portable_requested, join::least_bytes as join_bytes,
    matching::LineCover, sat::refute, sweep::forecast as sweep_forecast,
};
use crate::{
    budget::{Budget, Flow},
    case::{BoardCase, Case, Size, Solution},
    cnf::Amo,
    named::named,
    problem::{Cell, Piece, Placement, Problem, Rule, Symmetry, Topology},
    stats::Tally,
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

/// Where an engine gets its picture of a board. Engines that share one can share a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoder {
    /// It works from the problem itself.
    Own,
    /// The squares that each piece attacks, found by walking.
    Attacks,
    Lines,
    Cnf,
}

pub(crate) struct Profile {
    pub method: &'static dyn Method,
    pub encoder: Encoder,
    pub summary: &'static str,
}

impl Engine {
    /// `None` for `Auto`, which is no engine of its own.
    pub(crate) fn profile(self) -> Option<Profile> {
        let (method, encoder, summary): (&dyn Method, _, _) = match self {
            Self::Auto => return None,
            Self::Backtrack => (
                &backtrack::Backtrack,
                Encoder::Attacks,
                "the textbook baseline; every board problem",
            ),
            Self::Dlx => (&dlx::Dlx, Encoder::Lines, "Dancing Links; every problem"),
            Self::Sat => (&sat::Sat, Encoder::Cnf, "a SAT solver; every problem"),
            Self::Bitset => (
                &bitset::Bitset,
                Encoder::Lines,
                "exact cover on bitsets; every problem that fits in memory",
            ),
            Self::Matching => (
                &matching::ByMatching,
                Encoder::Lines,
                "bipartite matching; the most bishops or rooks",
            ),
            Self::Simd => (
                &simd::Simd,
                Encoder::Own,
                "vectorised backtracking; counts n queens, also with holes and placed queens",
            ),
            Self::Join => (
                &join::Join,
                Encoder::Own,
                "a join of half boards; counts n queens on an open board",
            ),
            Self::Construct => (
                &construct::Construct,
                Encoder::Own,
                "a closed form; one placement of n queens on an open board",
            ),
            Self::Sweep => (
                &sweep::Sweep,
                Encoder::Attacks,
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

    /// Where the engine gets its picture of this case.
    pub(crate) fn encoder(self, case: Case) -> Option<Encoder> {
        let needs_matrix =
            matches!(case, Case::Board(case) if case.problem.rule().needs_domination());
        if self == Self::Sweep && needs_matrix {
            Some(Encoder::Lines)
        } else {
            Some(self.profile()?.encoder)
        }
    }

    /// Whether the engine takes this task, and if not, why.
    pub(crate) fn fits(self, case: Case, task: Task) -> Result<(), Misfit> {
        self.profile().map_or(Ok(()), |profile| profile.method.fits(case, task))
    }

    /// The real engines that take this task.
    pub(crate) fn fitting(case: Case, task: Task) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |&it| it != Self::Auto && it.fits(case, task).is_ok())
    }
}

/// What is wanted of an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Count,
    List,
    FindOne,
    /// Unless the engine has a method of its own, it is asked to find ever better placements.
    Max,
    Min,
}

/// Why an engine does not take a task. It follows "the … engine".
pub(crate) type Misfit = &'static str;

/// Receives solutions in an order that does not depend on the number of threads.
pub(crate) type Visitor<'a> = dyn FnMut(Solution) -> Flow + 'a;

/// Moves about in a search tree as it likes, and leaves the cursor at the root.
pub(crate) type Explorer<'a> = dyn FnMut(&mut dyn tree::Tree) -> Flow + 'a;

/// Choices that change how an engine works, but never its answer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub amo: Amo,
    pub sat_command: Option<SatCommand>,
    /// Use no processor features.
    pub portable: bool,
    /// Shrink every threshold, so that small problems take the paths of large ones. For tests.
    pub stress: bool,
}

/// One call of an engine.
pub(crate) struct Run<'a> {
    pub budget: &'a Budget,
    pub settings: &'a Settings,
    /// With no visitor, solutions are only counted.
    pub visitor: Option<&'a mut Visitor<'a>>,
    /// If set, an engine that searches a tree hands that tree over instead.
    pub explorer: Option<&'a mut Explorer<'a>>,
    /// Kept up to date when the search stops early, so the count is a proved lower bound.
    pub tally: Tally,
}

impl<'a> Run<'a> {
    pub fn counting(budget: &'a Budget, settings: &'a Settings) -> Self {
        Self { budget, settings, visitor: None, explorer: None, tally: Tally::default() }
    }

    fn absorb(&mut self, tally: Tally) {
        self.tally.solutions += tally.solutions;
        self.tally.stats.absorb(tally.stats);
    }
}

pub(crate) trait Method: Sync {
    /// Says what the engine cannot do, before it starts.
    fn fits(&self, case: Case, task: Task) -> Result<(), Misfit>;

    /// Counts or lists the solutions of a case that fits.
    fn search(&self, case: Case, run: &mut Run) -> Flow;

    /// The count for each number of pieces from 0, if the engine gets them all in one search.
    fn count_by_size(&self, _: BoardCase, _: &mut Run) -> Option<Flow<Vec<BigUint>>> {
        None
    }

    /// A best placement for [`Task::Max`] or [`Task::Min`], if the engine has a direct way to one.
    fn optimum(&self, _: &Problem, _: Task, _: &mut Run) -> Option<Flow<Option<Placement>>> {
        None
    }

    /// Whether the engine gains from having the independent parts of a board one at a time.
    fn splits(&self) -> bool {
        true
    }

    /// Whether the engine itself leans on the board's symmetry.
    fn uses_symmetry(&self) -> bool {
        false
    }
}

fn on_a_board(case: Case) -> Result<BoardCase, Misfit> {
    match case {
        Case::Board(case) => Ok(case),
        Case::Cover(_) => Err("takes only board problems"),
    }
}

/// For engines whose `fits` has called [`on_a_board`].
fn board_of(case: Case) -> BoardCase {
    on_a_board(case).expect("the case fits")
}

/// For the engines of the N-queens problem: the case, if it is one of non-attacking queens on a
/// plain square board with no walls.
fn queens_on_a_square(case: Case) -> Result<BoardCase, Misfit> {
    let case = on_a_board(case)?;
    let (problem, board) = (case.problem, case.problem.board());
    if !problem.piece().moves_like(&Piece::queen()) || problem.rule() != Rule::Nonattacking {
        Err("takes only non-attacking queens")
    } else if board.rows() != board.columns()
        || board.topology() != Topology::Plane
        || board.count(Cell::Wall) > 0
    {
        Err("takes only a square board with no walls or joined edges")
    } else if case.symmetry != Symmetry::IDENTITY {
        Err("does not take --invariant")
    } else {
        Ok(case)
    }
}

/// The same, for the engines that count n queens with one bit a column.
fn counting_n_queens(case: Case, task: Task) -> Result<BoardCase, Misfit> {
    let case = queens_on_a_square(case)?;
    let n = case.problem.board().rows();
    if task != Task::Count || case.size != Size::exactly(n.into()) {
        Err("only counts, and only n queens on an n by n board")
    } else if n > u32::BITS {
        Err("has a limit of 32 queens")
    } else {
        Ok(case)
    }
}
