//! Large armies by simulated annealing over the colours of the lines.
//!
//! Each line is white or black, and an army has the sites whose lines are all its own. A move gives one line to the other
//! army. Its score is the harmonic mean of the two armies, which unlike the smaller one gains from either.
//!
//! The moves are those of Clinch, Drescher, Huynh and Saffidine, "Constructions, bounds, and algorithms for peaceable
//! queens", 2024.

use fastrand::Rng;
use itertools::Itertools;

use super::field::{Field, LineId, SiteId};
use crate::{
    base::budget::{Budget, Flow},
    engine::tuning,
    model::Solution,
};

/// A run cools from the first temperature to the second.
const TEMPERATURES: [f64; 2] = [2.0, 0.3];
/// The first run tries each line this often, and each further run as often again.
const PASSES: u32 = 16;

pub(super) struct Annealing<'a> {
    field: &'a Field,
    random: Rng,
    /// The lines that hold no placed piece. The others stay white.
    free: Vec<LineId>,
    is_white: Vec<bool>,
    /// For each site, how many of its lines are black.
    black_lines: Vec<u32>,
    /// The sites of White and of Black.
    armies: [i64; 2],
    /// The passes of the current run: those that are done, and all.
    pass: u32,
    passes: u32,
    /// The largest size so far, and its colours unless they have been handed over.
    best_size: i64,
    best: Option<Vec<bool>>,
}

fn score([white, black]: [i64; 2]) -> f64 {
    // The added pieces let an army grow while the other has none.
    4.0 * ((white + 1) * (black + 1)) as f64 / (white + black + 2) as f64
}

impl<'a> Annealing<'a> {
    pub fn new(field: &'a Field, seed: u64) -> Self {
        let mut is_free = vec![true; field.members.len()];
        let of_placed = field.placed.iter().flat_map(|&piece| &field.lines[field.site_of(piece)]);
        of_placed.for_each(|&line| is_free[line] = false);
        Self {
            field,
            random: Rng::with_seed(seed),
            free: is_free.iter().positions(|&is_free| is_free).map(LineId::new).collect(),
            is_white: vec![true; field.members.len()],
            black_lines: vec![0; field.sites.len()],
            armies: [field.sites.len() as i64, 0],
            pass: 0,
            passes: 0,
            // A smaller army could not have all the placed pieces.
            best_size: field.placed.len() as i64 - 1,
            best: None,
        }
    }

    /// The work of the first run.
    pub fn seconds_of_first_run(&self) -> f64 {
        f64::from(PASSES) * self.seconds_per_pass()
    }

    fn seconds_per_pass(&self) -> f64 {
        let Field { members, .. } = self.field;
        tuning::SECONDS_PER_SCORE * (members.entries().len() + 12 * members.len() + 20) as f64
    }

    /// Goes on for at least some `seconds`. Returns those that it took, and a solution if it is the best so far.
    pub fn search(&mut self, seconds: f64, budget: &Budget) -> Flow<(f64, Option<Solution>)> {
        let passes = (seconds / self.seconds_per_pass()).ceil();
        for _ in 0..passes as u64 {
            self.make_pass(budget)?;
        }
        let found = self.best.take().map(|is_white| self.solution(&is_white));
        Ok((passes * self.seconds_per_pass(), found))
    }

    /// Tries to flip each line. A run starts with a pass that flips them at random.
    fn make_pass(&mut self, budget: &Budget) -> Flow {
        let is_start = self.pass == self.passes;
        if is_start {
            self.pass = 0;
            self.passes = self.passes.saturating_add(PASSES);
        }
        self.pass += 1;
        let [hot, cold] = TEMPERATURES;
        let temperature = hot + (cold - hot) * f64::from(self.pass) / f64::from(self.passes);

        for at in 0..self.free.len() {
            budget.check()?;
            let line = self.free[at];
            let after = self.armies_after_flip(line);
            let gain = score(after) - score(self.armies);
            let chance = if is_start { 0.5 } else { (gain / temperature).exp() };
            if self.random.f64() < chance {
                self.flip(line, after);
            }
        }
        Ok(())
    }

    fn armies_after_flip(&self, line: LineId) -> [i64; 2] {
        let all = self.field.directions.len() as u32;
        let with = |black_lines: u32| {
            let sites = self.field.members[line].iter();
            sites.filter(|&&site| self.black_lines[site] == black_lines).count() as i64
        };
        let [white, black] = self.armies;
        match self.is_white[line] {
            true => [white - with(0), black + with(all - 1)],
            false => [white + with(1), black - with(all)],
        }
    }

    fn flip(&mut self, line: LineId, armies: [i64; 2]) {
        let change = if self.is_white[line] { 1 } else { -1 };
        self.is_white[line] ^= true;
        for &site in &self.field.members[line] {
            self.black_lines[site] = self.black_lines[site].wrapping_add_signed(change);
        }
        self.armies = armies;

        let size = armies[0].min(armies[1]);
        if size > self.best_size {
            self.best_size = size;
            self.best.get_or_insert_default().clone_from(&self.is_white);
        }
    }

    /// The larger army leaves its last sites empty.
    fn solution(&self, is_white: &[bool]) -> Solution {
        let field = self.field;
        let army = |white: bool| {
            let is_own = move |&site: &SiteId| {
                field.lines[site].iter().all(|line| is_white[line.index()] == white)
            };
            field.site_ids().filter(is_own).map(|site| field.sites[site])
        };
        let size = self.best_size as usize;
        let white = field.placed.iter().copied().chain(army(true)).unique().take(size);
        white.chain(army(false).take(size).map(|site| site.of_kind(1))).collect()
    }
}
