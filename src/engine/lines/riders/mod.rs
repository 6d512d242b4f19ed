//! Domination by riders, as a search over lines rather than squares.
//!
//! A square is dominated exactly when one of its lines holds a piece, and k pieces occupy at most k lines
//! of each direction. For queens, `empty` chooses the rows and the columns that hold none. Their crossings
//! must lie on occupied diagonals, which `diagonals` chooses. Only then does `pieces` look for placements
//! that occupy all those lines. Each placement has one set of empty lines, and so is found once.
//!
//! The words are the queen's. For another rider the last two directions stand for the diagonals, and the
//! columns or the rows may be missing.

mod diagonals;
mod empty;
mod grid;
mod pieces;

use self::grid::{Grid, ROWS, Site};
use crate::{
    base::{
        budget::{Budget, Flow, Halt},
        limits,
    },
    engine::{
        Bracket, Capabilities, Cost, FirstLines, LineCounter, Method, Misfit, Optimiser,
        Properties, Reach, Run, Settings, Task, search::fit, tuning,
    },
    model::{Case, Goal, Size, Solution, Symmetry},
    problem::{
        board::{Cell, Problem, Topology},
        rules::BasicRule,
    },
};

pub(crate) struct Riders;

/// Searches the sets of empty rows that are given as `keys`, or else all of them.
fn search(grid: &Grid, keys: Option<&[u64]>, run: &mut Run) -> Flow {
    // Each piece has a list of the sites that are left to it.
    let lists = u64::from(grid.most_pieces()) + 2;
    let bytes_per_thread = lists * (size_of::<Site>() * grid.sites.len()) as u64;
    let fitting = run.budget.threads_within("the search over lines", 0, bytes_per_thread)?;
    let is_small = grid.sites.len() < run.settings.thresholds.choices_for_threads;
    let threads = if is_small { 1 } else { fitting };

    if let Some(meter) = run.meter {
        meter.restart();
    }
    let isa = run.settings.cpu.best();
    run.deal_tickets(threads, |worker| empty::search(isa, grid, keys, worker))
}

impl Method for Riders {
    fn fits(&self, case: Case, task: Task, _: &Budget) -> Result<(), Misfit> {
        let Case {
            problem: _,
            size: _,
            optimal: _,
            symmetry,
            taken: _,
            refused: _,
            leaders_only: _,
        } = case;
        let (problem @ Problem { piece, .. }, rule) = fit::under_a_basic_rule(case)?;
        let takes_rule = match rule {
            BasicRule::Dominating | BasicRule::IndependentDominating => true,
            BasicRule::Nonattacking => false,
        };
        if !takes_rule || !piece.leaps().is_empty() || !(2..=4).contains(&piece.rides().len()) {
            Err(
                "takes only domination by pieces that ride in two to four directions, and do not leap",
            )
        } else if task == Task::Optimum(Goal::Max) {
            Err("does not find the most pieces")
        } else if symmetry != Symmetry::IDENTITY {
            Err(fit::NO_INVARIANT)
        } else if !grid::has_few_lines(problem) {
            Err("has a limit of 64 lines in each direction, and 4096 squares")
        } else {
            Ok(())
        }
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        Grid::new(case).map_or(Ok(()), |grid| search(&grid, None, run))
    }

    /// The lines say little unless many of them are empty. And before the diagonals, the search goes through the
    /// sets of rows and columns, which are too many unless those are the board's own.
    fn cost(&self, case: Case, task: Task, _: &Budget, _: &Settings) -> Option<Cost> {
        let Problem { board, piece, .. } = fit::board_of(case);
        let has_few_pieces =
            task.is_search() && case.size.most <= board.rows().max(board.columns()).into();
        let is_plain = board.topology() == Topology::Plane
            && board.count(Cell::Wall) == 0
            && piece.rides().iter().all(|ride| ride.down.max(ride.right.abs()) == 1);
        let share = if is_plain || piece.rides().len() == 2 {
            tuning::SPECIALIST_SHARE
        } else {
            tuning::OUTSIDER_SHARE
        };
        let setup = 4.0 * tuning::SECONDS_PER_MEMBER * board.area() as f64;
        let cost = Cost::new(setup, share.for_tree(task == Task::Count));
        (has_few_pieces || task == Task::Optimum(Goal::Min)).then_some(cost)
    }

    fn reach(&self, _: Task) -> Option<Reach> {
        Some(Reach { quick: 2_000_000, hopeless: 10u64.pow(13) })
    }

    fn properties(&self) -> Properties {
        Properties { can_be_cut: false, uses_symmetry: true, ..Properties::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { optimiser: Some(self), line_counter: Some(self), ..Capabilities::default() }
    }
}

impl Optimiser for Riders {
    /// Finds any solution, and then refutes ever larger sizes.
    fn optimum(&self, bracket: Bracket, run: &mut Run) -> Flow {
        while !bracket.is_closed() {
            let sizes = if bracket.best().is_some() {
                Size::at_most(bracket.open().least)
            } else {
                Size::ANY
            };
            match self.find(bracket.case.with_size(sizes), run)? {
                Some(solution) => bracket.offer(solution)?,
                None => bracket.refute(sizes)?,
            }
        }
        Ok(())
    }
}

/// A key is the greatest under the whole group or under none, so this drops the symmetries if only some can be used.
fn grid_of_a_job(case: Case<'_>) -> Option<Grid<'_>> {
    let mut grid = Grid::new(case)?;
    if grid.images.len() < case.problem.group().len() {
        grid.images.clear();
    }
    Some(grid)
}

impl LineCounter for Riders {
    fn first_lines(&self, case: Case, _: &Budget) -> Flow<Option<FirstLines>> {
        let Some(grid) = grid_of_a_job(case) else { return Ok(None) };
        let rows = grid.all[ROWS].count_ones();
        let choices = |row: u32| {
            let sites = grid.sites.iter().filter(|site| site.lines[ROWS] == 1 << row);
            sites.map(|site| site.choice).collect()
        };
        let lines = (0..rows).map(choices).collect();
        let is_usable = (1..=limits::FIRST_LINES.most).contains(&rows.into());
        Ok(is_usable.then_some(FirstLines { lines, is_symmetric: grid.images.len() > 1 }))
    }

    fn count_keys(&self, case: Case, keys: &[u64], run: &mut Run) -> Flow {
        grid_of_a_job(case).map_or(Ok(()), |grid| search(&grid, Some(keys), run))
    }
}

impl Riders {
    /// The first solution of a case.
    fn find(&self, case: Case, run: &mut Run) -> Flow<Option<Solution>> {
        let mut first = None;
        let mut keep = |solution| {
            first = Some(solution);
            Err(Halt::Enough)
        };
        let mut listing = Run {
            visitor: Some(&mut keep),
            meter: run.meter,
            ..Run::counting(run.budget, run.settings)
        };
        let ending = self.search(case, &mut listing);
        run.tally.stats.absorb(listing.tally.stats);
        if first.is_some() { Ok(first) } else { ending.map(|()| None) }
    }
}
