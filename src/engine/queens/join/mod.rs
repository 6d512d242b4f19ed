//! Counts n queens by meeting in the middle.
//!
//! A *division* fixes the set of columns that the top half of the board uses; the bottom half takes
//! the others. Then two halves make a solution exactly when they share no diagonal. So the engine
//! lists the halves of each side (`halves`, from the tables of `strips`), keeps of each only the
//! diagonals that cross the midline (`layout`), and counts the disjoint pairs (`disjoint`,
//! `sliced`). `divisions` uses the board's eight symmetries to do about an eighth of that work.
//!
//! Matching on bit slices, and the use of symmetry for odd n, are ideas from Evgeny Kluev's
//! counter, <https://github.com/EvgenyKluev/N-Queens-Count-Sol>.

mod disjoint;
mod divisions;
mod halves;
mod layout;
mod masks;
mod sliced;
mod strips;

use num_bigint::BigUint;
use web_time::{Duration, Instant};

pub(crate) use self::divisions::{Division, Phase};
use self::{
    disjoint::Matcher,
    halves::{Halves, Tables},
    layout::Layout,
    masks::Memory,
};
use crate::{
    base::budget::{Budget, Flow},
    engine::{
        Engine, Method, Misfit, Properties, Reach, Run, Settings, Task,
        search::{
            cpu::{Isa, Level, with_widest_isa},
            fit,
            tickets::Worker,
        },
        tuning::Thresholds,
    },
    model::Case,
};

/// From this many queens on, the join's tables pay for themselves.
const JOIN_FROM: u32 = 12;
/// How many divisions in a row one worker takes. Neighbours need much the same strips.
const DIVISIONS_PER_TICKET: usize = 8;

pub(crate) struct Join;

impl Method for Join {
    fn fits(&self, case: Case, task: Task, _: &Budget) -> Result<(), Misfit> {
        fit::counting_n_queens(case, task, false)
    }

    fn search(&self, case: Case, run: &mut Run) -> Flow {
        let n = fit::board_of(case).board().rows() as usize;
        let phases = Phase::all(n);
        // Counting the divisions of a large board takes long, so it waits until the tables are known to fit.
        let count_all = || phases.iter().map(|phase| phase.divisions().count()).sum::<usize>();
        let mut all_divisions = None;
        for &phase in &phases {
            with_tables(phase, run, |tables, threads, run| {
                let fraction = 1.0 / *all_divisions.get_or_insert_with(count_all) as f64;
                with_widest_isa!(run.settings.cpu, |isa| run.deal_tickets(threads, |worker| {
                    Counter::new(isa, tables).count_divisions(phase, fraction, worker)
                }))
            })?;
        }
        Ok(())
    }

    fn is_clear_choice(&self, case: Case, _: Task, budget: &Budget, _: &Settings) -> bool {
        let n = fit::board_of(case).board().rows();
        let smallest = Layout::within(n as usize, 0, Thresholds::default());
        n >= JOIN_FROM
            && smallest.table_bytes().saturating_add(smallest.worker_bytes()) <= budget.memory
    }

    fn reach(&self, _: Task) -> Option<Reach> {
        Some(Reach { quick: 1_000_000_000, hopeless: u64::MAX })
    }

    fn properties(&self) -> Properties {
        Properties {
            gains_from_parts: false,
            uses_symmetry: true,
            fallback: Engine::Bitset,
            ..Properties::default()
        }
    }
}

/// Builds a phase's tables, and hands them to `count` with the number of threads that fit in
/// memory.
fn with_tables(
    phase: Phase,
    run: &mut Run,
    count: impl FnOnce(&Tables, usize, &mut Run) -> Flow,
) -> Flow {
    let mut layout = Layout::within(phase.n, run.budget.memory, run.settings.thresholds);
    layout.vector_words = with_widest_isa!(run.settings.cpu, |isa| isa.width());
    let subject = format!("the join for {} queens", phase.n);
    let threads =
        run.budget.threads_within(&subject, layout.table_bytes(), layout.worker_bytes())?;
    let memory = Memory::new(run.budget.memory);
    count(&Tables::build(&layout, phase, &memory, run, threads)?, threads, run)
}

/// Counts some numbered batches of one phase's divisions, and reports each with its time.
pub(crate) fn count_batches(
    phase: Phase,
    batches: usize,
    divisions: &(dyn Fn(usize) -> Vec<Division> + Sync),
    report: &(dyn Fn(usize, u128, Duration) -> Flow + Sync),
    run: &mut Run,
) -> Flow {
    with_tables(phase, run, |tables, threads, run| {
        with_widest_isa!(run.settings.cpu, |isa| run.deal_tickets(threads, |worker| {
            let mut counter = Counter::new(isa, tables);
            for batch in 0..batches {
                if worker.takes_next_ticket()? {
                    let started = Instant::now();
                    let mut total = 0;
                    for division in divisions(batch) {
                        total += counter.count(division, worker)?;
                    }
                    report(batch, total, started.elapsed())?;
                }
            }
            Ok(())
        }))
    })
}

/// One thread's buffers.
struct Counter<'a, S: Level> {
    isa: Isa<S>,
    tables: &'a Tables<'a>,
    top: Halves<'a>,
    bottom: Halves<'a>,
    matcher: Matcher<'a, S>,
}

impl<'a, S: Level> Counter<'a, S> {
    fn new(isa: Isa<S>, tables: &'a Tables<'a>) -> Self {
        Self {
            isa,
            tables,
            top: Halves::new(tables.memory),
            bottom: Halves::new(tables.memory),
            matcher: Matcher::new(isa, tables.layout, tables.memory),
        }
    }

    /// Counts this worker's divisions of a phase. Each is a `fraction` of the whole count.
    fn count_divisions(&mut self, phase: Phase, fraction: f64, worker: &mut Worker) -> Flow {
        let mut is_mine = false;
        for (number, division) in phase.divisions().enumerate() {
            if number % DIVISIONS_PER_TICKET == 0 {
                is_mine = worker.takes_next_ticket()?;
            }
            if is_mine {
                let count = self.count(division, worker)?;
                worker.count_many(&BigUint::from(count));
                worker.advance(fraction);
            }
        }
        Ok(())
    }

    /// The solutions that a division stands for. There are fewer than 32! < 2^118 in all.
    fn count(&mut self, division: Division, worker: &Worker) -> Flow<u128> {
        self.top.list(self.isa, self.tables, division.top, division.rank, worker.signal)?;
        self.bottom.list(self.isa, self.tables, division.bottom, division.rank, worker.signal)?;

        // The shorter list is turned into bit slices, and the longer one probes them.
        let (probes, targets) = if self.top.below.len() < self.bottom.below.len() {
            (&self.bottom, &mut self.top)
        } else {
            (&self.top, &mut self.bottom)
        };
        let probes = [probes.below.as_slice(), probes.tied.as_slice()];
        let [no_tie, probe_tied] = self.matcher.count(probes, &mut targets.below, worker.signal)?;
        let [target_tied, both_tied] =
            self.matcher.count(probes, &mut targets.tied, worker.signal)?;

        // A pair with no tie also stands for its transpose, which no division counts.
        let pairs = match division.rank {
            Some(_) => 2 * no_tie + probe_tied + target_tied + both_tied,
            None => no_tie,
        };
        Ok(u128::from(division.weight) * pairs)
    }
}
