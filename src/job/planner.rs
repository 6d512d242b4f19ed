//! Decides how to split a count, so that its units cost about what the plain count does.
//!
//! A specialist has a scheme of its own. Any other search is cut where its engine would branch,
//! part by part. A sweep is not cut at all, since each piece would cost about as much as the whole.

use std::{cmp::Reverse, path::Path, time::Duration};

use itertools::Itertools;

use super::{
    halves,
    plan::Plan,
    stored::{self, FORMAT_VERSION, PlanFile, Scheme},
    trees::{self, LEAF, Term},
};
use crate::{
    budget::Flow,
    case::{BoardCase, Case, Size},
    engine::{self, Engine, Split, Task},
    format::{file::NewFolder, stored::StoredProblem},
    limits,
    problem::{Placement, Problem, Square, Symmetry},
    solve::{self, Goal, Instance, Solver, Strategy},
};

const DEFAULT_UNITS: usize = 1024;
/// A unit of a long search has several leaves, so that their sizes even out.
const LEAVES_A_UNIT: usize = 8;
/// Each leaf is encoded afresh. That may take this share of the search's likely time, and so many
/// seconds besides. The share is small because the likely time can be ten times too high.
const SETUP_SHARE: f64 = 0.03;
const SETUP_SECONDS: f64 = 0.04;
/// A search that looks longer than this never ends, so another engine is the only hope.
const NEVER: f64 = 1e15;
/// A count that takes no longer than this is not worth a checkpoint's trouble.
const QUICK: Duration = Duration::from_millis(80);
/// The largest parts are counted one by one, and all the others together.
const MOST_NAMED_PARTS: usize = 7;
const MOST_TERMS: usize = 256;

/// How many units a plan is to have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Units {
    Exactly(usize),
    /// For a cluster: the default number, or fewer if there are not so many leaves.
    Many,
    /// For a checkpoint: as many of those as cost next to nothing.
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
    strategy.require(instance.rough_case(), Task::Count)?;
    let (mut case, mut best) = (instance.rough_case(), None);
    if let Case::Board(case) = &mut case
        && let Some(goal) = Goal::of(case.problem.pieces())
    {
        best = strategy.optimum(case.problem, goal)?;
        case.size = best.as_ref().map_or(Size::ANY, |best| Size::exactly(best.pieces()));
    }
    strategy.require(case, Task::Count)?;

    let (scheme, units, terms) =
        match (strategy.whole_board_engine(case, Task::Count), instance.board()) {
            (Some(Engine::Join), Some(board)) => {
                let phases = halves::phases(board.rows() as usize, wanted);
                (Scheme::Halves, phases.last().map_or(0, |(_, units)| units.end), Vec::new())
            }
            (Some(Engine::Simd), _) => (Scheme::Borders, wanted, Vec::new()),
            _ => {
                let terms =
                    Planner { strategy: &strategy, units, wanted }.terms(case, best.as_ref())?;
                (Scheme::Trees, terms.iter().map(|term| term.units as usize).sum(), terms)
            }
        };
    let problem = instance.problem();
    let file = PlanFile {
        format: FORMAT_VERSION,
        fingerprint: None,
        scheme: scheme.to_string(),
        units: units as u32,
        steps: None,
        engine: solver.engine.to_string(),
        size: size_of(case),
        unique: problem.is_some_and(Problem::is_up_to_symmetry),
        invariant: problem.and_then(Problem::invariant).map(|turn| turn.to_string()),
        problem: problem.map(StoredProblem::of),
        terms,
    };
    strategy.budget.check()?;
    file.write(instance, scratch)?;
    Ok(Plan::open(folder)?)
}

fn size_of(case: Case) -> Option<u64> {
    match case {
        Case::Board(case) if case.size != Size::ANY => Some(stored::size_for(case.size.least)),
        _ => None,
    }
}

struct Planner<'a> {
    strategy: &'a Strategy<'a>,
    units: Units,
    wanted: usize,
}

/// Some of a board's independent parts, and the sizes that are to be counted there.
struct Part {
    name: Option<u32>,
    problem: Problem,
    size: Size,
    /// Several parts together are left for the strategy to split again.
    is_connected: bool,
}

/// A term before it is split.
struct Draft<'a> {
    part: Option<u32>,
    case: Case<'a>,
    /// How long a search would take, if it is to be split.
    seconds: Option<f64>,
}

impl Planner<'_> {
    fn terms(&self, case: Case, best: Option<&Placement>) -> Flow<Vec<Term>> {
        let whole = |is_searched| self.split(vec![(None, case, is_searched)]);
        if self.is_quick(case) {
            return whole(false);
        }
        let parts = match case {
            Case::Board(case) if case.symmetry == Symmetry::IDENTITY => self.parts(case, best)?,
            _ => Vec::new(),
        };
        if parts.is_empty() {
            return whole(self.is_searched(case)?);
        }
        let (mut terms, mut is_any_searched) = (Vec::new(), false);
        for Part { name, problem, size, is_connected } in &parts {
            let case = |size| Case::Board(BoardCase::new(problem, size));
            let is_searched = *is_connected && self.is_searched(case(*size))?;
            is_any_searched |= is_searched;
            let each = (size.least..=size.most).take(MOST_TERMS + 1).map(Size::exactly);
            let sizes = if *size == Size::ANY { vec![Size::ANY] } else { each.collect() };
            terms.extend(sizes.into_iter().map(|size| (*name, case(size), is_searched)));
        }
        // A sweep counts all sizes at once, so only the parts' optima would be of use to it.
        let is_worthwhile = is_any_searched || best.is_some();
        let fits = terms.len() <= self.wanted.min(MOST_TERMS);
        if is_worthwhile && fits { self.split(terms) } else { whole(is_any_searched) }
    }

    /// Only running `sat` tells how long it takes, and `auto` may turn to it.
    fn is_quick(&self, case: Case) -> bool {
        let solver = self.strategy.solver;
        let time = solver.time_limit.map_or(QUICK, |limit| QUICK.min(limit / 4));
        self.units == Units::Cheap
            && matches!(solver.engine, Engine::Auto | Engine::Sat)
            && Strategy::new(&solver.clone().time_limit(time)).count_resolved(case).is_ok()
    }

    fn is_searched(&self, case: Case) -> Flow<bool> {
        Ok(self.strategy.pick(case, Task::Count)? != Engine::Sweep)
    }

    /// There are none unless the board has several, and each can hold its share of the pieces.
    fn parts(&self, case: BoardCase, best: Option<&Placement>) -> Flow<Vec<Part>> {
        let (problem, budget) = (case.problem, &self.strategy.budget);
        limits::FORMULATED_AREA.check("the board of a job", problem.board().area())?;
        let components = solve::components(problem, budget)?;
        let sorted = components.iter().sorted_by_key(|sites| Reverse(sites.len())).collect_vec();
        let named = sorted.len().saturating_sub(1).min(MOST_NAMED_PARTS);
        let mut parts = Vec::new();
        for at in (0..=named).filter(|_| named > 0) {
            budget.check()?;
            let others = sorted.iter().enumerate().filter(|&(other, _)| other.min(named) != at);
            let own =
                trees::on_sites(problem, others.flat_map(|(_, sites)| sites.iter().copied()))?;
            let is_own = |square: &&Square| own.board().cell(**square).is_site();
            // A placement is optimal exactly when it is optimal on every part.
            let size = match best {
                Some(best) => Size::exactly(best.squares().iter().filter(is_own).count() as u64),
                None if case.size == Size::ANY => Size::ANY,
                None => Size::at_most(solve::capacity(&own, budget)?.min(case.size.most)),
            };
            let name = (at < named).then(|| problem.board().index(sorted[at][0]) as u32);
            let is_connected = at < named || sorted.len() == named + 1;
            parts.push(Part { name, problem: own, size, is_connected });
        }
        if best.is_none() && case.size != Size::ANY {
            // Each part must hold whatever the others cannot.
            let total: u64 = parts.iter().map(|part| part.size.most).sum();
            let Some(spare) = total.checked_sub(case.size.least) else { return Ok(Vec::new()) };
            parts
                .iter_mut()
                .for_each(|part| part.size.least = part.size.most.saturating_sub(spare));
        }
        Ok(parts)
    }

    /// Gives each term its tree, and its share of the units.
    fn split(&self, terms: Vec<(Option<u32>, Case, bool)>) -> Flow<Vec<Term>> {
        let (count, mut drafts) = (terms.len(), Vec::new());
        for (part, case, is_searched) in terms {
            let seconds =
                is_searched.then(|| self.strategy.search_seconds(self.guide(case), case, count));
            let is_hopeless = |&seconds: &f64| {
                seconds > NEVER
                    && self.units == Units::Cheap
                    && self.strategy.solver.engine == Engine::Auto
            };
            let seconds = seconds.transpose()?.filter(|it| !is_hopeless(it));
            drafts.push(Draft { part, case, seconds: seconds.map(|it| it.clamp(1e-6, NEVER)) });
        }
        let total: f64 = drafts.iter().filter_map(|draft| draft.seconds).sum();
        let mut terms = Vec::new();
        for Draft { part, case, seconds } in drafts {
            let share = seconds.map_or(0.0, |seconds| seconds / total);
            let units = 1 + (share * (self.wanted - count) as f64) as usize;
            let cheap = share * (SETUP_SECONDS + SETUP_SHARE * total) / self.setup_seconds(case);
            let fewest = if self.units == Units::Cheap { 1 } else { units };
            let leaves = (cheap as usize)
                .clamp(fewest, units.max((LEAVES_A_UNIT * DEFAULT_UNITS) * units / self.wanted));
            let nodes = self.tree(case, leaves)?;
            let units = units.min(nodes.len().div_ceil(2)) as u32;
            terms.push(Term { part, size: size_of(case), units, tree: text_of(&nodes) });
        }
        if let Units::Exactly(wanted) = self.units {
            terms[0].units += wanted as u32 - terms.iter().map(|term| term.units).sum::<u32>();
        }
        Ok(terms)
    }

    /// The engine whose branches the tree follows. `sat` has none of its own.
    fn guide(&self, case: Case) -> Engine {
        match self.strategy.solver.engine {
            Engine::Sat => {
                Strategy::within(&Solver::new(), self.strategy.budget.clone()).tree_engine(case)
            }
            _ => self.strategy.tree_engine(case),
        }
    }

    /// Roughly how long it takes to encode one leaf.
    fn setup_seconds(&self, case: Case) -> f64 {
        let nanoseconds = match case {
            Case::Cover(cover) => 40 * (cover.options.entries().len() + cover.item_count()) as u64,
            Case::Board(BoardCase { problem, .. }) => {
                let attacks =
                    problem.board().sites().next().map_or(0, |it| problem.attacks(it).count());
                problem.board().site_count() * (1000 + 25 * attacks as u64)
            }
        };
        let solvers = if self.strategy.solver.engine == Engine::Sat { 10.0 } else { 1.0 };
        solvers * 1e-9 * (100_000 + nanoseconds) as f64
    }

    fn tree(&self, case: Case, leaves: usize) -> Flow<Vec<Option<Split>>> {
        let (mut nodes, budget) = (vec![None], &self.strategy.budget);
        if leaves > 1 {
            // Under a symmetry an engine can have several trees, and the largest is the best guide.
            self.guide(case).explore(
                case,
                budget,
                &self.strategy.solver.settings,
                &mut |tree| {
                    let own = engine::split(tree, case, leaves, budget)?;
                    nodes = std::cmp::max_by_key(own, std::mem::take(&mut nodes), Vec::len);
                    Ok(())
                },
            )?;
        }
        Ok(nodes)
    }
}

fn text_of(nodes: &[Option<Split>]) -> String {
    let mut pending = vec![0];
    let words = std::iter::from_fn(|| {
        let Some(Split { choice, taken }) = nodes[pending.pop()?] else { return Some(LEAF.into()) };
        pending.extend([taken + 1, taken]);
        Some(choice.to_string())
    });
    words.collect_vec().join(" ")
}
