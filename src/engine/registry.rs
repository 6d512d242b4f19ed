//! The code behind each engine. A new one is a variant of [`Engine`] and an entry in [`Engine::entry`].

use super::{
    Engine, Explorer, FirstLines, Method, Misfit, Properties, Reliances, Run, Settings, Task,
    general::{backtrack, bitset, dlx, lp, sat, sweep},
    lines::{armies, census, ferrers, matching, repair, riders},
    queens::{construct, join, simd},
};
use crate::{
    base::{
        budget::{Budget, Flow},
        error::{Error, Result},
    },
    encode::Matrix,
    model::{Case, Lowering, SymmetryUse},
};

impl Engine {
    /// The engine's code and its summary. `None` for `Auto`, which is no engine of its own.
    fn entry(self) -> Option<(&'static dyn Method, &'static str)> {
        Some(match self {
            Self::Auto => return None,
            Self::Backtrack => {
                (&backtrack::Backtrack, "the textbook baseline; every problem but a bare cover")
            }
            Self::Dlx => (&dlx::Dlx, "Dancing Links; every problem"),
            Self::Sat => (&sat::Sat, "a SAT solver; every problem"),
            Self::Bitset => {
                (&bitset::Bitset, "exact cover on bitsets; every problem that fits in memory")
            }
            Self::Matching => (
                &matching::ByMatching,
                "bipartite matching; the most bishops, rooks, knights, or on a bipartite graph",
            ),
            Self::Simd => (
                &simd::Simd,
                "vectorised backtracking; counts n queens, also with holes and placed queens",
            ),
            Self::Join => (&join::Join, "a join of half boards; counts n queens on an open board"),
            Self::Construct => {
                (&construct::Construct, "a closed form; one placement of n queens on an open board")
            }
            Self::Sweep => {
                (&sweep::Sweep, "frontier dynamic programming; counts and optima without listing")
            }
            Self::Lp => (
                &lp::Lp,
                "branch and bound on linear programs; the most, the fewest, or one solution",
            ),
            Self::Riders => {
                (&riders::Riders, "a search over lines; domination by queens and other riders")
            }
            Self::Repair => {
                (&repair::Repair, "a pattern or min-conflicts; one placement of riders")
            }
            Self::Armies => (&armies::Armies, "a search over lines; peaceable armies of riders"),
            Self::Census => {
                (&census::Census, "classes of lines; counts rooks, bishops and their like")
            }
            Self::Ferrers => {
                (&ferrers::Ferrers, "a factorisation; counts rooks and bishops among few holes")
            }
        })
    }

    /// Every engine but `Auto`.
    pub(crate) fn real() -> impl DoubleEndedIterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&engine| engine != Self::Auto)
    }

    pub(crate) fn method(self) -> &'static dyn Method {
        let (method, _) = self.entry().expect("`auto` has handed over to a real engine");
        method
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
        self.method().search(case, &mut run)
    }

    /// The lines by which the engine can divide the count of a case, if it has any.
    pub(crate) fn first_lines(self, case: Case, budget: &Budget) -> Flow<Option<FirstLines>> {
        let counter = self.method().capabilities().line_counter;
        let fitting = counter.filter(|_| self.fits_within(case, Task::Count, budget).is_ok());
        fitting.map_or(Ok(None), |counter| counter.first_lines(case, budget))
    }

    /// Whether a job divides the engine's count by its own branches or lines, though it shows no tree.
    pub(crate) fn is_cut_its_own_way(self) -> bool {
        let capabilities =
            self.entry().map(|(method, _)| method.capabilities()).unwrap_or_default();
        capabilities.splitter.is_some() || capabilities.line_counter.is_some()
    }

    /// What the engine does and what it takes, in a few words.
    pub fn summary(self) -> &'static str {
        match self.entry() {
            Some((_, summary)) => summary,
            None => "the default; tries the engines that fit, and follows the fastest",
        }
    }

    /// Does the search that another engine has given up.
    pub(crate) fn take_over(self, case: Case, run: &mut Run) -> Flow {
        run.taken_over_by = Some(self);
        self.method().search(case, run)
    }

    /// What the engine's own answer for a case is expected to rest on. It covers all that is central.
    pub(crate) fn expected_reliances(self, case: Case) -> Reliances {
        let lowering = self.entry().and_then(|(method, _)| method.expected_lowering(case));
        let is_as_given = lowering == Some(Lowering::Matrix) && Matrix::given(case).is_some();
        Reliances::of_call(self, case, lowering.filter(|_| !is_as_given))
    }

    /// The same for a whole task, some of which the engine may leave to its fallback. Of a count, it leaves only
    /// the terms of Burnside's lemma. What `auto` would choose as a fallback cannot be foreseen, so such a run is
    /// still worth a try, and its record then decides.
    pub(crate) fn expected_with_fallback(self, case: Case, task: Task) -> Reliances {
        let fallback = self.properties().fallback;
        let may_fall_back =
            task != Task::Count || case.problem.symmetry_use() == SymmetryUse::Classes;
        let mut expected = self.expected_reliances(case);
        if may_fall_back && fallback != Self::Auto {
            expected.extend(fallback.expected_reliances(case));
        }
        expected
    }

    /// Those of `Auto` are the defaults.
    pub(crate) fn properties(self) -> Properties {
        self.entry().map(|(method, _)| method.properties()).unwrap_or_default()
    }

    /// The seconds that a count should take, for an engine whose work does not depend on the answer. One that
    /// neither lists nor counts takes no time to speak of.
    pub(crate) fn forecast(self, case: Case, budget: &Budget) -> f64 {
        let tabulator = self.method().capabilities().tabulator;
        tabulator.map_or(0.0, |tabulator| tabulator.forecast(case, budget))
    }

    /// Whether the engine takes this task, and if not, why.
    pub(crate) fn fits(self, case: Case, task: Task) -> Result<(), Misfit> {
        self.fits_within(case, task, &Budget::endless())
    }

    /// The same during a run, which may have to stop meanwhile.
    pub(crate) fn fits_within(self, case: Case, task: Task, budget: &Budget) -> Result<(), Misfit> {
        self.entry().map_or(Ok(()), |(method, _)| method.fits(case, task, budget))
    }

    /// Refuses this engine if `test` finds a misfit, and then names the real engines that pass.
    pub(crate) fn require(self, test: impl Fn(Self) -> Result<(), Misfit>) -> Result<()> {
        test(self).map_err(|reason| Error::Unsuitable {
            engine: self.name(),
            reason: reason.to_owned(),
            fitting: Self::real().filter(|&engine| test(engine).is_ok()).map(Self::name).collect(),
        })
    }
}
