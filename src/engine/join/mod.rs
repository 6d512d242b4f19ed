//! Counts n queens by meeting in the middle.
//!
//! A *unit* fixes the set of columns that the top half of the board uses; the bottom half takes the
//! others. Then two halves make a solution exactly when they share no diagonal. So the engine lists
//! the halves of each side (`halves`, from the tables of `strips`), keeps of each only the diagonals
//! that cross the midline (`layout`), and counts the disjoint pairs (`disjoint`, `sliced`).
//! `units` uses the board's eight symmetries to do about an eighth of that work.
//!
//! Matching on bit slices, and the use of symmetry for odd n, are ideas from Evgeny Kluev's
//! counter, <https://github.com/EvgenyKluev/N-Queens-Count-Sol>.

mod disjoint;
mod halves;
mod layout;
mod masks;
mod sliced;
mod strips;
mod units;

use num_bigint::BigUint;

use self::{
    disjoint::Matcher,
    halves::{Halves, Tables},
    layout::Layout,
    masks::Memory,
    units::{Phase, Unit},
};
use super::{
    Method, Misfit, Run, Task,
    cpu::{Isa, with_best_isa},
    pool::Worker,
};
use crate::{budget::Flow, case::Case};

/// How many units in a row one worker takes. Neighbours need much the same strips.
const UNITS_A_TICKET: usize = 8;

pub(super) struct Join;

impl Method for Join {
    fn fits(&self, case: Case, task: Task) -> Result<(), Misfit> {
        let is_open = super::counting_n_queens(case, task)?.problem.board().is_open();
        if is_open { Ok(()) } else { Err("takes only an open board") }
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let n = super::board_of(case).problem.board().rows() as usize;
        let layout = Layout::within(n, run.budget.memory, run.settings.stress);
        let subject = format!("the join for {n} queens");
        let threads =
            run.budget.threads_within(&subject, layout.table_bytes(), layout.worker_bytes())?;
        let phases = Phase::all(n);
        let units: usize = phases.iter().map(|phase| phase.units().count()).sum();
        for phase in phases {
            let memory = Memory::new(run.budget.memory);
            let tables = Tables::build(&layout, phase, &memory, run, threads)?;
            with_best_isa!(run.settings, |isa| run.spread(threads, |worker| {
                Counter::new(isa, &tables).count_units(phase, 1.0 / units as f64, worker)
            }))?;
        }
        Ok(())
    }

    fn splits(&self) -> bool {
        false
    }

    fn uses_symmetry(&self) -> bool {
        true
    }
}

/// The memory that the join needs for `n` queens on one thread, roughly.
pub(crate) fn least_bytes(n: usize) -> u64 {
    let layout = Layout::within(n, 0, false);
    layout.table_bytes().saturating_add(layout.worker_bytes())
}

/// One thread's buffers.
struct Counter<'a, I: Isa> {
    isa: I,
    tables: &'a Tables<'a>,
    top: Halves<'a>,
    bottom: Halves<'a>,
    matcher: Matcher<'a, I>,
}

impl<'a, I: Isa> Counter<'a, I> {
    fn new(isa: I, tables: &'a Tables<'a>) -> Self {
        let (top, bottom) = (Halves::new(tables.memory), Halves::new(tables.memory));
        Self { isa, tables, top, bottom, matcher: Matcher::new(isa, tables.layout, tables.memory) }
    }

    fn count_units(&mut self, phase: Phase, share: f64, worker: &mut Worker) -> Flow {
        let mut is_mine = false;
        for (number, unit) in phase.units().enumerate() {
            if number % UNITS_A_TICKET == 0 {
                is_mine = worker.takes_next_ticket()?;
            }
            if is_mine {
                let count = self.count(unit, worker)?;
                worker.count_many(&BigUint::from(count));
                worker.advance(share);
            }
        }
        Ok(())
    }

    /// The solutions that a unit stands for. There are fewer than 32! < 2^118 in all.
    fn count(&mut self, unit: Unit, worker: &Worker) -> Flow<u128> {
        self.top.list(self.isa, self.tables, unit.top, unit.rank, worker.signal)?;
        self.bottom.list(self.isa, self.tables, unit.bottom, unit.rank, worker.signal)?;
        // The shorter list is turned into bit slices, and the longer one probes them.
        let (mut probes, mut sliced) = (&mut self.top, &mut self.bottom);
        if probes.below.len() < sliced.below.len() {
            std::mem::swap(&mut probes, &mut sliced);
        }
        let probes = [probes.below.as_slice(), probes.tied.as_slice()];
        let [neither, first] = self.matcher.count(probes, &mut sliced.below, worker.signal)?;
        let [second, both] = self.matcher.count(probes, &mut sliced.tied, worker.signal)?;
        // A pair with no tie also stands for its transpose, which no unit counts.
        let pairs = if unit.rank.is_some() { 2 * neither + first + second + both } else { neither };
        Ok(u128::from(unit.weight) * pairs)
    }
}
