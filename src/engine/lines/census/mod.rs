//! Counts rooks, bishops and other pieces that ride in two directions, by counting lines rather than listing them.
//!
//! The lines of one direction are decided one by one: each stays empty, or takes a piece where it crosses a
//! free line of the other direction. Those that all the undecided lines cross alike form a *class*, and the future
//! needs only how many of a class are taken. With the shortest diagonals first, an open board has one class.
//! Holes and walls split classes.
//!
//! `crossings` finds the lines, `plan` their classes in a good order, and `count` goes through each `layer` of states. Where
//! nearly all lines cross, as for rooks with a few holes, it is the gaps that are counted, and inclusion and
//! exclusion gives the rest (Kaplansky and Riordan, "The problem of the rooks and its applications", 1946).

mod count;
mod crossings;
mod layer;
mod plan;

use num_bigint::{BigInt, BigUint};

use self::{crossings::Crossings, plan::Plan};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Capabilities, Cost, Method, Misfit, Properties, Run, Settings, Tabulator, Task,
        search::fit, tuning,
    },
    model::{Case, Lowering, Size},
    problem::board::Cell,
};

pub(crate) struct Census;

impl Method for Census {
    fn fits(&self, case: Case, task: Task, _: &Budget) -> Result<(), Misfit> {
        fit::counting_on_two_rides(case, task)
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let counts = counts(case, case.size != Size::ANY, run)?;
        run.tally.solutions += counts.into_iter().sum::<BigUint>();
        Ok(())
    }

    /// The census takes its lines from the same code as the matrix.
    fn expected_lowering(&self, _: Case) -> Option<Lowering> {
        Some(Lowering::Matrix)
    }

    fn cost(&self, case: Case, _: Task, _: &Budget, _: &Settings) -> Option<Cost> {
        let setup = tuning::SECONDS_PER_MEMBER * case.problem.extent().choices;
        Some(Cost::new(setup, tuning::OPTIMAL_SWEEP_SHARE))
    }

    fn properties(&self) -> Properties {
        Properties { can_be_cut: false, ..Properties::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { tabulator: Some(self), ..Capabilities::default() }
    }
}

impl Tabulator for Census {
    fn count_by_size(&self, case: Case, run: &mut Run) -> Flow<Vec<BigUint>> {
        counts(case, true, run)
    }

    fn forecast(&self, case: Case, budget: &Budget) -> f64 {
        match prepare(case, case.size != Size::ANY, budget) {
            Ok(Some(prepared)) => prepared.plan.moves * tuning::SECONDS_PER_CENSUS_MOVE,
            Ok(None) => 0.0,
            Err(_) => f64::INFINITY,
        }
    }
}

struct Prepared {
    plan: Plan,
    /// How many pieces are wanted besides the placed ones.
    added: Size,
    /// If the plan is for the gaps, the numbers of lines in the two directions.
    sides: Option<[u64; 2]>,
}

/// `None` if there is plainly no solution.
fn prepare(case: Case, by_size: bool, budget: &Budget) -> Flow<Option<Prepared>> {
    let problem = fit::board_of(case);
    let placed = problem.board().count(Cell::Placed);
    let Some(crossings) = Crossings::of(problem, budget)? else { return Ok(None) };
    let Some(most) = case.size.most.checked_sub(placed) else { return Ok(None) };
    let sides = crossings.sides();
    let added = Size {
        least: case.size.least.saturating_sub(placed),
        most: most.min(sides[0]).min(sides[1]),
    };
    if added.is_empty() {
        return Ok(None);
    }

    let plan = Plan::best(&crossings, by_size.then_some(added), budget)?;
    if let Some(gaps) = crossings.gaps() {
        let for_gaps = Plan::best(&gaps, Some(Size::at_most(added.most)), budget)?;
        if for_gaps.moves < plan.moves {
            return Ok(Some(Prepared { plan: for_gaps, added, sides: Some(sides) }));
        }
    }
    Ok(Some(Prepared { plan, added, sides: None }))
}

/// The solutions of each size that is wanted, and 0 for those below; or else numbers that add up to their total.
fn counts(case: Case, by_size: bool, run: &mut Run) -> Flow<Vec<BigUint>> {
    let Some(Prepared { plan, added, sides }) = prepare(case, by_size, run.budget)? else {
        return Ok(Vec::new());
    };
    let mut counts = count::by_size(&plan, run)?;
    if let Some(sides) = sides {
        let on_gaps = counts;
        counts = vec![BigUint::ZERO; added.least as usize];
        for pieces in added.least..=added.most {
            run.budget.check()?;
            counts.push(avoiding_gaps(pieces, sides, &on_gaps));
        }
    }
    let placed = fit::board_of(case).board().count(Cell::Placed);
    Ok([vec![BigUint::ZERO; placed as usize], counts].concat())
}

/// Inclusion and exclusion: the placements of a number of `pieces` that have none on a gap, if the gaps have the
/// rook numbers `on_gaps`.
fn avoiding_gaps(pieces: u64, [rows, columns]: [u64; 2], on_gaps: &[BigUint]) -> BigUint {
    let mut sum = BigInt::ZERO;
    // The ways to put the other pieces on the full grid that j pieces leave.
    let mut others = BigUint::from(1u8);
    for j in (0..=pieces).rev() {
        if j < pieces {
            others = others * ((rows - j) * (columns - j)) / (pieces - j);
        }
        let term = on_gaps.get(j as usize).map_or(BigInt::ZERO, |ways| (ways * &others).into());
        sum += if j % 2 == 0 { term } else { -term };
    }
    sum.try_into().expect("the sum counts placements")
}
