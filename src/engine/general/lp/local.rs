//! A local search for a solution of one size, by row weighting (Gao, Yao, Weise and Li, "An efficient local search
//! heuristic with row weighting for the unicost set covering problem", 2015).
//!
//! It holds a set of that size which may break some rows. A step swaps one variable for another, and
//! then every broken row gets heavier. A variable's *score* is the weight that flipping it would mend,
//! less what that would break. So the rows that stay broken draw the search out of any dead end.

use fastrand::Rng;

use crate::{
    base::budget::Flow,
    engine::{
        general::linear_program::{LinearProgram, RowId, Var},
        search::tickets::Worker,
        tuning::SECONDS_PER_SCORE,
    },
};

/// The local search scans up to this many variables for the best. Of more, it looks at a random sample.
const SCANNED_VARIABLES: usize = 400;
const SAMPLED_VARIABLES: usize = 64;

/// Two disjoint lists of small numbers, each of which knows its place.
struct Sides {
    lists: [Vec<usize>; 2],
    places: Vec<u32>,
}

impl Sides {
    fn new(numbers: usize) -> Self {
        Self { lists: Default::default(), places: vec![0; numbers] }
    }

    fn side(&self, side: bool) -> &[usize] {
        &self.lists[usize::from(side)]
    }

    fn insert(&mut self, side: bool, number: usize) {
        self.places[number] = self.side(side).len() as u32;
        self.lists[usize::from(side)].push(number);
    }

    fn remove(&mut self, side: bool, number: usize) {
        let list = &mut self.lists[usize::from(side)];
        let place = self.places[number];
        list.swap_remove(place as usize);
        if let Some(&moved) = list.get(place as usize) {
            self.places[moved] = place;
        }
    }
}

/// The state of a row.
#[derive(Clone, Copy, Default)]
struct Load {
    /// How many of its members are taken.
    taken: u32,
    /// The XOR of the taken members, which names the member if there is just one.
    taken_xor: usize,
    weight: i64,
}

pub(super) struct LocalSearch<'a> {
    program: &'a LinearProgram,
    is_taken: Vec<bool>,
    scores: Vec<i64>,
    /// Ties go to the variable that has been left alone longest.
    flipped_at: Vec<u32>,
    flips: u32,
    /// The last variable flipped, which is tabu.
    last: Option<Var>,
    loads: Vec<Load>,
    /// The variables by whether they are taken, and the broken rows by whether they need more.
    variables: Sides,
    broken: Sides,
    random: Rng,
    /// The scores that were read or changed since the last report.
    effort: usize,
}

impl<'a> LocalSearch<'a> {
    pub fn new(program: &'a LinearProgram, seed: u64) -> Self {
        let variables = program.variable_count();
        let rows = program.rows.len();
        let mut search = Self {
            program,
            is_taken: vec![false; variables],
            scores: vec![0; variables],
            flipped_at: vec![0; variables],
            flips: 0,
            last: None,
            loads: vec![Load::default(); rows],
            variables: Sides::new(variables),
            broken: Sides::new(rows),
            random: Rng::with_seed(seed),
            effort: 0,
        };
        (0..variables).for_each(|variable| search.variables.insert(false, variable));
        for row in program.row_ids() {
            search.loads[row].weight = 1;
            if !program.rows[row].allows(0) {
                search.broken.insert(true, row.index());
                program.members[row].iter().for_each(|&member| search.scores[member] += 1);
            }
        }
        search
    }

    /// Makes one move towards a solution of some `size`, or of any, and returns the seconds that it took.
    pub fn step(&mut self, size: Option<usize>, worker: &mut Worker) -> Flow<f64> {
        let current_size = self.variables.side(true).len();
        let overfull = self.broken.side(false).len();
        let underfull = self.broken.side(true).len();
        // A random broken row decides whether to take a variable or to drop one.
        let takes = self.random.usize(..(overfull + underfull).max(1)) < underfull;
        match size {
            None => self.mend(takes),
            Some(size) if current_size == size => {
                self.flip_best(!takes);
                self.mend(takes);
            }
            Some(size) if self.broken.side(current_size < size).is_empty() => {
                self.flip_best(current_size < size)
            }
            Some(size) => self.mend(current_size < size),
        }
        if size == Some(current_size) || overfull > 0 && size.is_none() {
            self.weigh_broken_rows();
        }
        let seconds = SECONDS_PER_SCORE * (std::mem::take(&mut self.effort) + 20) as f64;
        worker.report_work(seconds)?;
        Ok(seconds)
    }

    /// The taken variables, if they keep every row.
    pub fn solution(&self) -> Option<impl ExactSizeIterator<Item = Var>> {
        let is_whole = self.broken.lists.iter().all(Vec::is_empty);
        is_whole.then(|| self.variables.side(true).iter().copied().map(Var::new))
    }

    /// The best of some variables, but not the last one flipped if there is another.
    fn best(&self, candidates: impl Iterator<Item = Var>) -> Option<Var> {
        // The score is in the high bits, and the age breaks ties in the low 24.
        let rank = |&variable: &Var| {
            if Some(variable) == self.last {
                return i64::MIN;
            }
            let age = self.flips.wrapping_sub(self.flipped_at[variable]).min(0xff_ffff);
            (self.scores[variable] << 24) + i64::from(age)
        };
        candidates.max_by_key(rank)
    }

    /// Takes or drops the best variable of all, or of a sample if there are many.
    fn flip_best(&mut self, takes: bool) {
        let all = self.variables.side(!takes);
        let mut random = self.random.fork();
        let best = if all.len() <= SCANNED_VARIABLES {
            self.effort += all.len();
            self.best(all.iter().copied().map(Var::new))
        } else {
            self.effort += 3 * SAMPLED_VARIABLES;
            self.best((0..SAMPLED_VARIABLES).map(|_| Var::new(all[random.usize(..all.len())])))
        };
        if let Some(best) = best {
            self.flip(best);
        }
    }

    /// Takes or drops the best member of a random row that this helps.
    fn mend(&mut self, takes: bool) {
        let Some(&row) = self.random.choice(self.broken.side(takes)) else { return };
        let members = self.program.members.get(row);
        self.effort += members.len();
        let best =
            self.best(members.iter().copied().filter(|&member| self.is_taken[member] != takes));
        if let Some(best) = best {
            self.flip(best);
        }
    }

    fn flip(&mut self, variable: Var) {
        let program = self.program;
        let takes = !self.is_taken[variable];
        let score = self.scores[variable];
        self.variables.remove(!takes, variable.index());
        self.variables.insert(takes, variable.index());
        self.is_taken[variable] = takes;

        for &id in &program.rows_of[variable] {
            let row = program.rows[id];
            let members = &program.members[id];
            let load = &mut self.loads[id];
            let before = *load;
            load.taken = if takes { load.taken + 1 } else { load.taken - 1 };
            load.taken_xor ^= variable.index();

            // The load without the flipped variable.
            let others = if takes { before } else { *load };
            let bound = row.bound();
            let weight = if takes { before.weight } else { -before.weight };
            // A row matters to its free members while it is short of its bound or at it, by its direction,
            // and to its taken ones while it is at its bound or past it.
            if others.taken + 1 == bound {
                self.effort += members.len();
                let free = members.iter().filter(|&&member| bound == 1 || !self.is_taken[member]);
                free.for_each(|&member| self.scores[member] -= weight);
            } else if others.taken == bound && bound == 1 {
                self.scores[others.taken_xor] += weight;
            } else if others.taken == bound {
                self.effort += members.len();
                let taken = members.iter().filter(|&&member| self.is_taken[member]);
                taken.for_each(|&member| self.scores[member] += weight);
            }

            match (row.allows(before.taken), row.allows(load.taken)) {
                (true, false) => self.broken.insert(row.is_lower_bound(), id.index()),
                (false, true) => self.broken.remove(row.is_lower_bound(), id.index()),
                _ => {}
            }
        }

        self.effort += 6 * program.rows_of[variable].len();
        self.flips = self.flips.wrapping_add(1);
        self.scores[variable] = -score;
        self.flipped_at[variable] = self.flips;
        self.last = Some(variable);
    }

    fn weigh_broken_rows(&mut self) {
        for id in self.broken.lists.iter().flatten().copied().map(RowId::new) {
            let is_lower_bound = self.program.rows[id].is_lower_bound();
            let members = &self.program.members[id];
            self.loads[id].weight += 1;
            self.effort += members.len();
            for &member in members {
                self.scores[member] += if self.is_taken[member] != is_lower_bound { 1 } else { -1 };
            }
        }
    }
}
