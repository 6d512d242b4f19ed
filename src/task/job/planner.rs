//! Decides how to split a count, so that its units cost about what the plain count does.
//!
//! A specialist has a scheme of its own. Any other search is cut where its engine would branch,
//! part by part, or by the lines that it settles first. Some engines are not cut at all, since each piece would cost about as much as the whole. A sweep is
//! one of those, but it can count modulo one prime after another.

use std::{cmp::Reverse, num::NonZeroU32, path::Path, time::Duration};

use itertools::Itertools;

use super::{
    halves,
    lines::StoredLines,
    plan::Plan,
    stored::{self, EXTENDED_FORMAT, FORMAT_VERSION, GENERAL_FORMAT, PlanFile, Scheme},
    trees::{self, LEAF, Term},
};
use crate::{
    base::{budget::Flow, file::NewFolder, index::Lists, limits, primes},
    engine::{Division, Engine, FirstLines, Run, Task},
    format::tables,
    model::{Case, Choice, Goal, Size, Solution},
    problem::{board::Problem, instance::Instance},
    solve::{self, Part, Solver, Strategy},
};

const DEFAULT_UNITS: usize = 1024;
/// A unit of a long search has several leaves, so that their sizes even out.
const LEAVES_PER_UNIT: usize = 8;
/// Each leaf is encoded afresh. All that may take this fraction of the search's likely time, plus
/// [`SETUP_SECONDS`]. The fraction is small because the likely time can be ten times too high.
const SETUP_FRACTION: f64 = 0.03;
const SETUP_SECONDS: f64 = 0.04;
/// About how many times as long a search would take without its symmetry. Its representatives may cost that much.
const GAIN_BY_SYMMETRY: f64 = 6.0;
/// The trial searches of all the terms together run this long, to show how long each would take.
const SAMPLE_SECONDS: f64 = 0.02;
/// A search that looks longer than this many seconds never ends, so another engine is the only hope.
const NEVER: f64 = 1e15;
/// A count that takes no longer than this is not worth a checkpoint's trouble.
const QUICK: Duration = Duration::from_millis(80);
/// Residues take about twice the work, so a checkpoint has them only for a count that should take these seconds.
const SECONDS_FOR_RESIDUES: f64 = 0.5;
/// The largest parts are counted one by one, and all the others together.
const MOST_NAMED_PARTS: usize = 7;
const MOST_TERMS: usize = 256;

/// How many units a plan is to have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Units {
    Exactly(usize),
    /// For a cluster: the default number, or fewer if there are fewer leaves.
    Many,
    /// For a checkpoint: up to the default number, as long as they cost next to nothing.
    Cheap,
}

/// Writes a plan to a new or empty folder.
pub(crate) fn create(
    folder: &Path,
    instance: Instance,
    units: Units,
    solver: &Solver,
) -> Flow<Plan> {
    let wanted = if let Units::Exactly(units) = units { units } else { DEFAULT_UNITS };
    limits::UNITS.check("the job", wanted as u64)?;
    let scratch = NewFolder::create(folder)?;

    let mut strategy = Strategy::new(solver);
    let mut case = instance.case();
    let goal = Goal::of(instance.family().wanted());
    strategy.require(case, Task::Count)?;
    let best = goal.map(|goal| strategy.optimum(case.problem, goal)).transpose()?.flatten();
    if let Some(best) = &best {
        case.size = Size::exactly(best.size());
    }
    strategy.require(case, Task::Count)?;

    let mut primes = None;
    let mut lines = None;
    let (scheme, units, terms) =
        match (strategy.whole_problem_engine(case, Task::Count), instance.board()) {
            (Some(Engine::Join), Some(board)) => {
                let phases = halves::phases(board.rows() as usize, wanted);
                (Scheme::Halves, phases.last().map_or(0, |(_, units)| units.end), Vec::new())
            }
            (Some(Engine::Simd), _) => (Scheme::Borders, wanted, Vec::new()),
            _ => {
                let area = instance.board().map_or(0, |board| board.area());
                limits::FORMULATED_AREA.check("the board of a job", area)?;
                let planner = Planner { strategy: &strategy, units, wanted, goal };
                match planner.cut(case, best.as_ref())? {
                    Cut::ByLines(first) => {
                        let keys = 1 << first.lines.len();
                        lines = Some(StoredLines::of(&first));
                        let units =
                            if let Units::Exactly(_) = units { wanted } else { wanted.min(keys) };
                        (Scheme::Lines, units, Vec::new())
                    }
                    Cut::ByTrees(terms) => {
                        primes = planner.primes(case, &terms)?;
                        match (primes, units) {
                            (Some(_), Units::Exactly(units)) => {
                                (Scheme::Residues, units, Vec::new())
                            }
                            (Some(primes), _) => (Scheme::Residues, primes as usize, Vec::new()),
                            (None, _) => (
                                Scheme::Trees,
                                terms.iter().map(|term| term.units as usize).sum(),
                                terms,
                            ),
                        }
                    }
                }
            }
        };

    let problem = instance.as_board_problem();
    let (stored_problem, graph, puzzle) = tables::of(instance);
    let file = PlanFile {
        format: match scheme {
            Scheme::Residues | Scheme::Lines => EXTENDED_FORMAT,
            _ if instance.is_extended() || terms.iter().any(Term::has_weights) => EXTENDED_FORMAT,
            _ if instance.has_basic_symmetry() => FORMAT_VERSION,
            _ => GENERAL_FORMAT,
        },
        fingerprint: None,
        scheme: scheme.to_string(),
        units: units as u32,
        steps: None,
        primes,
        engine: solver.engine.to_string(),
        size: stored_size(case),
        unique: problem.is_some_and(Problem::is_up_to_symmetry),
        invariant: problem.and_then(Problem::invariant).map(|turn| turn.to_string()),
        shifts: problem.is_some_and(|problem| problem.symmetry.has_shifts()),
        problem: stored_problem,
        graph,
        puzzle,
        lines,
        terms,
    };
    strategy.budget.check()?;
    file.write(instance, scratch)?;
    Ok(Plan::open(folder)?)
}

/// A case's size as a plan states it.
fn stored_size(case: Case) -> Option<u64> {
    (case.size != Size::ANY).then(|| stored::size_for(case.size.least))
}

/// How a search is divided.
enum Cut {
    ByLines(FirstLines),
    ByTrees(Vec<Term>),
}

/// Plans by the scheme `lines-1` or `trees-1`, or else by `residues-1`.
struct Planner<'a> {
    strategy: &'a Strategy<'a>,
    units: Units,
    /// The most units that the plan may have.
    wanted: usize,
    goal: Option<Goal>,
}

/// One independent part or several, and the sizes that are to be counted there.
struct Group {
    /// The number of the part's first choice. The group of all other parts has none.
    name: Option<u32>,
    part: Part,
    size: Size,
    /// Several parts together are left for the strategy to split again.
    is_connected: bool,
}

/// A term before it is split.
#[derive(Clone, Copy)]
struct Draft<'a> {
    /// `None` is the whole problem.
    group: Option<&'a Group>,
    case: Case<'a>,
    /// Its likely engine, if that makes a search which can be cut into leaves.
    searcher: Option<Engine>,
}

impl Planner<'_> {
    /// Lines, or else the terms of the plan: one for each size of each group, or one for the whole. `best` is an optimal
    /// solution, if the case asks for an optimum.
    fn cut(&self, case: Case, best: Option<&Solution>) -> Flow<Cut> {
        let whole = |searcher| self.split(&[Draft { group: None, case, searcher }]);
        if self.is_quick(case) {
            return whole(None);
        }
        let groups = if case.is_unrestricted() { self.groups(case, best)? } else { Vec::new() };
        if groups.is_empty() {
            let engine = self.strategy.likely_engine(case)?;
            return match engine.first_lines(case, &self.strategy.budget)? {
                Some(lines) => Ok(Cut::ByLines(lines)),
                None => whole(self.as_searcher(engine)),
            };
        }

        let mut drafts = Vec::new();
        for group @ Group { part, size, is_connected, .. } in &groups {
            let case = Case { optimal: self.goal, ..Case::new(&*part.problem, *size) };
            let engine = is_connected.then(|| self.strategy.likely_engine(case)).transpose()?;
            let searcher = engine.and_then(|engine| self.as_searcher(engine));
            let each = (size.least..=size.most).take(MOST_TERMS + 1).map(Size::exactly);
            let sizes = if *size == Size::ANY { vec![Size::ANY] } else { each.collect() };
            for size in sizes {
                drafts.push(Draft { group: Some(group), case: case.with_size(size), searcher });
            }
        }

        // A sweep counts all sizes at once, so only the parts' optima would be of use to it.
        let any_searcher = drafts.iter().find_map(|draft| draft.searcher);
        let fits = drafts.len() <= self.wanted.min(MOST_TERMS);
        if fits && (any_searcher.is_some() || best.is_some()) {
            self.split(&drafts)
        } else {
            whole(any_searcher)
        }
    }

    /// The number of primes, if the `terms` have not split the count and residues would. An optimum has too few
    /// solutions for that.
    fn primes(&self, case: Case, terms: &[Term]) -> Flow<Option<u32>> {
        let is_whole = matches!(terms, [only] if only.tree == LEAF);
        if !is_whole || self.wanted == 1 || self.goal.is_some() {
            return Ok(None);
        }
        let solver = self.strategy.solver;
        let forecast =
            match Strategy::within(solver, self.strategy.budget.clone()).forecast_residues(case) {
                Err(halt) if halt.is_out_of_room() => None,
                forecast => forecast?,
            };
        let least_seconds = if self.units == Units::Cheap { SECONDS_FOR_RESIDUES } else { 0.0 };
        let gain = solver.settings.thresholds.gain_by_residues;
        let worthwhile = forecast.filter(|forecast| {
            forecast.seconds_whole >= (gain * forecast.seconds_per_residue).max(least_seconds)
        });
        let primes = worthwhile.map(|forecast| primes::needed_for(forecast.bits) as u32);
        Ok(primes.filter(|&primes| u64::from(primes) <= limits::PRIMES.most))
    }

    /// Whether a checkpoint's whole count ends at once. Only running `sat` tells how long it takes, and `auto` may turn
    /// to it.
    fn is_quick(&self, case: Case) -> bool {
        let solver = self.strategy.solver;
        let time = solver.time_limit.map_or(QUICK, |limit| QUICK.min(limit / 4));
        self.units == Units::Cheap
            && matches!(solver.engine, Engine::Auto | Engine::Sat)
            && Strategy::new(&solver.clone().time_limit(time)).count_term(case).is_ok()
    }

    /// The engine, if its search is to be cut by a tree. One that prefers lines repeats work in each leaf, which only a
    /// cluster makes up for.
    fn as_searcher(&self, engine: Engine) -> Option<Engine> {
        let is_worth_cutting = engine.is_cut_its_own_way() && self.units != Units::Cheap;
        (engine.properties().can_be_cut || is_worth_cutting).then_some(engine)
    }

    /// The groups of a case. There are none unless the problem has several parts, and they can make up its size.
    fn groups(&self, case: Case, best: Option<&Solution>) -> Flow<Vec<Group>> {
        let budget = &self.strategy.budget;
        let components = solve::components(case.problem, budget)?;
        let sorted =
            components.iter().sorted_by_key(|choices| Reverse(choices.len())).collect_vec();
        let named = sorted.len().saturating_sub(1).min(MOST_NAMED_PARTS);
        if named == 0 {
            return Ok(Vec::new());
        }
        let others = sorted[named..].iter().copied().flatten().copied().sorted().collect_vec();
        let lists: Lists<Choice> =
            sorted[..named].iter().map(|choices| choices.to_vec()).chain([others]).collect();
        let parts = Part::all(case.problem, &lists, budget)?;

        let mut groups = Vec::new();
        for (index, part) in parts.into_iter().flatten().enumerate() {
            // A solution is optimal exactly when it is optimal on every part.
            let size = match best {
                Some(best) => Size::exactly(part.size_within(best)),
                None if case.size == Size::ANY => Size::ANY,
                None => Size::at_most(part.problem.size_bounds(budget)?.most.min(case.size.most)),
            };
            let name = (index < named).then(|| part.choices[0].0 as u32);
            let is_connected = index < named || sorted.len() == named + 1;
            groups.push(Group { name, part, size, is_connected });
        }

        if best.is_none() && case.size != Size::ANY {
            // Each part must hold whatever the others cannot.
            let total: u64 = groups.iter().map(|group| group.size.most).sum();
            let Some(spare) = total.checked_sub(case.size.least) else { return Ok(Vec::new()) };
            for group in &mut groups {
                group.size.least = group.size.most.saturating_sub(spare);
            }
        }
        Ok(groups)
    }

    /// How long the search for a draft would take, if it is to be split. The plan has `terms` drafts in all.
    fn seconds(&self, Draft { case, searcher, .. }: Draft, terms: usize) -> Flow<Option<f64>> {
        let Some(searcher) = searcher else { return Ok(None) };
        let (_, seconds) = self.strategy.try_out(
            self.guide(searcher, case),
            case,
            SAMPLE_SECONDS / terms as f64,
        )?;
        let is_hopeless = seconds > NEVER
            && self.units == Units::Cheap
            && self.strategy.solver.engine == Engine::Auto;
        Ok((!is_hopeless).then_some(seconds.clamp(1e-6, NEVER)))
    }

    /// Gives each term its tree, and units in proportion to its likely time.
    fn split(&self, drafts: &[Draft]) -> Flow<Cut> {
        let count = drafts.len();
        let times: Vec<_> = drafts.iter().map(|&draft| self.seconds(draft, count)).try_collect()?;
        let total: f64 = times.iter().flatten().sum();

        let mut terms = Vec::new();
        for (&Draft { group, case, searcher }, seconds) in drafts.iter().zip(times) {
            let fraction = seconds.map_or(0.0, |seconds| seconds / total);
            let units = 1 + (fraction * (self.wanted - count) as f64) as usize;

            let mut division = Division::whole();
            if let Some(searcher) = searcher {
                let guide = self.guide(searcher, case);
                let setup = self.setup_seconds(guide, case);
                let fewest_leaves = if self.units == Units::Cheap { 1 } else { units };
                let most_leaves = units.max(LEAVES_PER_UNIT * DEFAULT_UNITS * units / self.wanted);
                let leaves_for = |seconds: f64| {
                    let allowance =
                        fraction * SETUP_SECONDS + SETUP_FRACTION * seconds.min(fraction * total);
                    ((allowance / setup) as usize).clamp(fewest_leaves, most_leaves)
                };
                let leaves = leaves_for(f64::INFINITY);

                // One leaf is a plain count, which uses symmetry by itself.
                let by_symmetry =
                    if leaves > 1 { self.by_symmetry(searcher, case, &leaves_for)? } else { None };
                let worthwhile = leaves.max((GAIN_BY_SYMMETRY * fraction * total / setup) as usize);
                division = match by_symmetry.filter(|division| division.weights.len() <= worthwhile)
                {
                    Some(division) => division,
                    None => self.tree(guide, case, leaves)?,
                };
            }

            let numbers = group.iter().flat_map(|group| group.part.numbers()).collect();
            let (tree, leaves) = trees::text_of(&division, &numbers);
            terms.push(Term {
                part: group.and_then(|group| group.name),
                size: stored_size(case),
                units: units.min(leaves).max(1) as u32,
                divisor: NonZeroU32::new(division.divisor).filter(|divisor| divisor.get() > 1),
                tree,
            });
        }

        if let Units::Exactly(wanted) = self.units {
            terms[0].units += wanted as u32 - terms.iter().map(|term| term.units).sum::<u32>();
        }
        Ok(Cut::ByTrees(terms))
    }

    /// The engine whose branches the tree follows, for a `searcher` that may have none of its own.
    fn guide(&self, searcher: Engine, case: Case) -> Engine {
        let is_named = self.strategy.solver.engine == searcher;
        if searcher.method().capabilities().splitter.is_some()
            || is_named && searcher.properties().has_tree
        {
            return searcher;
        }
        Strategy::within(&Solver::new(), self.strategy.budget.clone()).tree_engine(case)
    }

    /// Roughly how long it takes to encode one leaf.
    fn setup_seconds(&self, guide: Engine, case: Case) -> f64 {
        let Solver { engine, settings, .. } = self.strategy.solver;
        let engine = if *engine == Engine::Auto { guide } else { *engine };
        let cost = engine.method().cost(case, Task::Count, &self.strategy.budget, settings);
        // An outside solver states no cost, and takes some milliseconds to start.
        // One that splits its own search bounds each leaf afresh.
        let setups = if engine.is_cut_its_own_way() { 40.0 } else { 4.0 };
        cost.map_or(0.01, |cost| 100e-6 + setups * cost.setup)
    }

    /// Leaves with weights, if the `searcher` counts by symmetry.
    fn by_symmetry(
        &self,
        searcher: Engine,
        case: Case,
        leaves_for: &dyn Fn(f64) -> usize,
    ) -> Flow<Option<Division>> {
        let Strategy { solver, budget, .. } = self.strategy;
        match searcher.method().capabilities().orbit_splitter {
            Some(splitter) if !solver.plain => {
                splitter.split(case, leaves_for, &mut Run::counting(budget, &solver.settings))
            }
            _ => Ok(None),
        }
    }

    /// One tree with about this many `leaves`.
    fn tree(&self, guide: Engine, case: Case, leaves: usize) -> Flow<Division> {
        let mut division = Division::whole();
        if leaves <= 1 {
            return Ok(division);
        }

        let budget = &self.strategy.budget;
        let settings = &self.strategy.solver.settings;
        if let Some(splitter) = guide.method().capabilities().splitter {
            return splitter.split(case, leaves, &mut Run::counting(budget, settings));
        }

        // Under a symmetry an engine can have several trees, and the largest is the best guide.
        guide.explore(case, budget, settings, &mut |tree| {
            let candidate = Division::of(tree, leaves, budget)?;
            if candidate.nodes.len() > division.nodes.len() {
                division = candidate;
            }
            Ok(())
        })?;
        Ok(division)
    }
}
