//! The encoding of format 1. **It is frozen**: a stored proof refers to these very clauses in this
//! very order, and golden files pin them. Its geometry is that of `frozen`.
//!
//! A refutation proves something only if every unlisted solution would give a model. So each clause
//! here is a plain consequence of the problem, and each new variable has one defined meaning.

use itertools::Itertools;

use super::{Grouping, frozen};
use crate::{
    base::{
        budget::{Budget, Flow},
        error::Error,
        limits,
    },
    encode::cnf::{Cnf, Lit, Var},
    model::{Choice, Size, Solution},
    problem::{
        board::{Cell, Problem, Square},
        cover::Cover,
    },
};

pub(super) struct Encoder<'a> {
    pub cnf: Cnf,
    /// For each input variable, the later ones that cannot be true with it, in order.
    conflicts: Vec<Vec<Lit>>,
    groupings: &'a [Grouping],
    budget: &'a Budget,
}

pub(super) fn input(index: usize) -> Lit {
    Var::new(index).lit()
}

impl<'a> Encoder<'a> {
    pub fn new(groupings: &'a [Grouping], budget: &'a Budget) -> Self {
        Self { cnf: Cnf::default(), conflicts: Vec::new(), groupings, budget }
    }

    /// Rules out a solution, where variable i stands for choice i of the ascending `inputs`. It
    /// `is_maximal` if no other can contain it.
    pub fn exclude(&mut self, solution: &Solution, inputs: &[Choice], is_maximal: bool) -> Flow {
        let chosen =
            solution.choices().iter().filter_map(|it| inputs.binary_search(it).ok()).collect_vec();
        // Naming only the chosen would also exclude every larger solution that contains them.
        let others =
            (0..inputs.len()).filter(|it| !is_maximal && chosen.binary_search(it).is_err());
        self.add(chosen.iter().map(|&it| !input(it)).chain(others.map(input)).collect_vec())
    }

    pub fn fresh(&mut self) -> Lit {
        self.cnf.variables += 1;
        input(self.cnf.variables - 1)
    }

    /// The empty clause is written as a new variable that is both true and false.
    pub fn add(&mut self, clause: impl AsRef<[Lit]>) -> Flow {
        if clause.as_ref().is_empty() {
            let lit = self.fresh();
            return self.add([lit]).and_then(|()| self.add([!lit]));
        }
        self.cnf.clauses.push(clause.as_ref().iter().copied());
        limits::ENTRIES
            .check("the formula of a certificate", self.cnf.clauses.entries().len() as u64)?;
        Ok(self.budget.check()?)
    }

    /// Adds the next input variable's conflicts with later ones.
    pub fn forbid(&mut self, rivals: impl Iterator<Item = Lit>) -> Flow {
        let own = input(self.conflicts.len());
        let later = rivals.filter(|&rival| rival > own).sorted().dedup().collect_vec();
        later.iter().try_for_each(|&rival| self.add([!own, !rival]))?;
        self.conflicts.push(later);
        Ok(())
    }

    /// Returns what the inputs stand for: the sites in reading order.
    pub fn board(&mut self, problem: &Problem, size: Size) -> Flow<Vec<Choice>> {
        let board = problem.board();
        let forbids_attacks = frozen::forbids_attacks(problem);
        limits::FORMULATED_AREA.check("the board of a certificate", board.area())?;
        let sites = frozen::sites(board).collect_vec();
        let lit =
            |square: Square| input(sites.binary_search(&square).expect("only sites are attacked"));
        self.cnf.variables = sites.len();
        for &site in &sites {
            if board.cell(site) == Cell::Placed {
                self.add([lit(site)])?;
            }
            self.forbid(frozen::attacks(problem, site).map(lit).take_while(|_| forbids_attacks))?;
            if frozen::needs_domination(problem) {
                self.add(
                    frozen::attacks(problem, site)
                        .chain([site])
                        .map(lit)
                        .sorted()
                        .dedup()
                        .collect_vec(),
                )?;
            }
        }
        self.total(&(0..sites.len()).map(input).collect_vec(), size)?;
        Ok(sites.into_iter().map(|site| board.choice(site)).collect())
    }

    pub fn cover(&mut self, cover: &Cover) -> Flow {
        let uses = frozen::uses(cover);
        self.cnf.variables = cover.option_count();
        for (option, entries) in cover.options.iter().enumerate() {
            if entries.is_empty() {
                self.add([!input(option)])?;
            }
            let exclusive = entries.iter().filter(|entry| cover.bounds_of(entry.item).most == 1);
            self.forbid(exclusive.flat_map(|entry| {
                let rivals = uses[entry.item]
                    .iter()
                    .filter(|&&(_, colour)| colour.is_none() || colour != entry.colour);
                rivals.map(|&(rival, _)| input(rival.index()))
            }))?;
        }
        // An item in every option limits every other item too.
        let everywhere =
            cover.primary_items().filter(|&item| uses[item].len() == cover.option_count());
        let tightest = everywhere.min_by_key(|&item| (cover.bounds[item].most, item));
        for item in cover.primary_items() {
            let bounds = cover.bounds[item];
            let is_implied = bounds.most == 1
                || tightest.is_some_and(|it| it != item && cover.bounds[it].most <= bounds.most);
            let size = Size {
                least: bounds.least.into(),
                most: if is_implied { u64::MAX } else { bounds.most.into() },
            };
            self.total(
                &uses[item].iter().map(|&(option, _)| input(option.index())).collect_vec(),
                size,
            )?;
        }
        Ok(())
    }

    /// Bounds how many of `lits` are true: by each grouping if they are all the inputs.
    pub fn total(&mut self, lits: &[Lit], size: Size) -> Flow {
        if self.groupings.is_empty() || lits.len() != self.conflicts.len() {
            return self.count(lits, size, None);
        }
        for grouping in self.groupings {
            let groups = self.validate(grouping)?;
            let mut indicators = Vec::new();
            for group in groups {
                let used = self.fresh();
                group.iter().try_for_each(|&lit| self.add([!lit, used]))?;
                self.add([&group[..], &[!used]].concat())?;
                indicators.push(used);
            }
            self.count(&indicators, size, None)?;
        }
        Ok(())
    }

    /// A grouping is data from the folder. It must have each input once, in groups that conflict.
    fn validate(&self, grouping: &Grouping) -> Result<Vec<Vec<Lit>>, Error> {
        let rejected = |why: &str| Error::Rejected(format!("a stored grouping {why}"));
        if !grouping
            .iter()
            .flatten()
            .map(|&number| number as usize)
            .sorted()
            .eq(1..=self.conflicts.len())
        {
            return Err(rejected("does not have each variable once"));
        }
        let groups = grouping
            .iter()
            .map(|group| group.iter().map(|&it| input(it as usize - 1)).sorted().collect_vec())
            .collect_vec();
        let conflict = |(a, b): (&Lit, &Lit)| self.conflicts[a.var()].binary_search(b).is_ok();
        let are_cliques =
            groups.iter().all(|group| group.iter().tuple_combinations().all(conflict));
        are_cliques
            .then_some(groups)
            .ok_or_else(|| rejected("joins two variables that can both be true"))
    }

    /// A running count in unary: after each literal, `more[j]` says that more than j were true. It
    /// ends within `size`, unless the `escape` is true.
    pub fn count(&mut self, lits: &[Lit], size: Size, escape: Option<Lit>) -> Flow {
        let or_escape = |clause: &[Lit]| [clause, escape.as_slice()].concat();
        let n = lits.len() as u64;
        let kept = if size.most < n { size.most + 1 } else { size.least } as usize;
        match size.least {
            least if least > n => return self.add(or_escape(&[])),
            least if least == n => {
                return lits.iter().try_for_each(|&lit| self.add(or_escape(&[lit])));
            }
            1 if size.most >= n => return self.add(or_escape(lits)),
            _ => {}
        }
        let mut more: Vec<Lit> = Vec::new();
        for &lit in lits {
            let next = (0..kept.min(more.len() + 1)).map(|_| self.fresh()).collect_vec();
            // next[j] is true exactly when more[j] is, or both `lit` and more[j - 1] are.
            for (j, &new) in next.iter().enumerate() {
                let (same, fewer) = (more.get(j).copied(), j.checked_sub(1).map(|j| more[j]));
                same.iter().try_for_each(|&same| self.add([!same, new]))?;
                self.add([!lit, new].into_iter().chain(fewer.map(|it| !it)).collect_vec())?;
                for needed in [lit].into_iter().chain(fewer) {
                    self.add([!new, needed].into_iter().chain(same).collect_vec())?;
                }
            }
            more = next;
        }
        if size.least > 0 {
            self.add(or_escape(&[more[size.least as usize - 1]]))?;
        }
        if size.most < n {
            self.add(or_escape(&[!more[size.most as usize]]))?;
        }
        Ok(())
    }
}
