//! The facts and steps of a tiling or a Sudoku in formats 5 and 8.
//!
//! There is a fact for each item that is counted, and a step for each orbit of options.

use itertools::Itertools;

use super::{
    Change, Fact, Step,
    facts::{Facts, Source, Visitor},
    group,
};
use crate::{
    base::{
        budget::{Budget, Flow},
        limits,
    },
    format::stated::StatedPuzzle,
    proof::check::{
        definition::{Puzzle, PuzzleMotion, Range},
        wrong,
    },
};

pub(super) struct PuzzleItems {
    puzzle: Puzzle,
    group: Vec<PuzzleMotion>,
}

impl PuzzleItems {
    /// The puzzle must be extended just if its format is.
    pub fn new(stated: &StatedPuzzle, is_extended: bool, budget: &Budget) -> Flow<Self> {
        let puzzle = Puzzle::new(stated, budget)?;
        if puzzle.is_extended != is_extended {
            return Err(wrong(
                "format",
                "a puzzle takes format 5 if that can state it, and otherwise 8",
            )
            .into());
        }
        let with_shifts =
            matches!(stated, StatedPuzzle::Tiling(tiling) if tiling.symmetry == "unique-shifts");
        let group = PuzzleMotion::group_of(&puzzle, with_shifts, budget)?;
        Ok(Self { puzzle, group })
    }

    fn motion(&self, name: &str) -> &PuzzleMotion {
        self.group.iter().find(|motion| motion.name == name).expect("it is in the group")
    }

    /// The numbers of the options that the option `start` visits as a motion is repeated.
    fn orbit(&self, motion: &PuzzleMotion, start: usize) -> Vec<usize> {
        group::orbit(start, |option| motion.image(option, &self.puzzle))
    }
}

impl Source for PuzzleItems {
    fn group(&self) -> Vec<String> {
        self.group.iter().map(|motion| motion.name.clone()).collect()
    }

    /// A step has the least of its options' numbers.
    fn steps(&self, symmetry: &str, budget: &Budget) -> Vec<u64> {
        let motion = self.motion(symmetry);
        let options = budget.watch(self.puzzle.options.keys().copied());
        let firsts =
            options.filter(|&option| group::starts_with_least(&self.orbit(motion, option)));
        firsts.map(|option| option as u64).collect()
    }

    fn derive(
        &self,
        symmetry: &str,
        order: &[u64],
        facts: &mut Facts,
        visit: &mut Visitor,
    ) -> Flow {
        let Puzzle { wanted, options, given, .. } = &self.puzzle;
        // A fact with no upper bound stops counting at the lower one.
        let highest = |times: Range| if times.is_endless() { times.least } else { times.most };
        let most_wanted = wanted.iter().flatten().map(|&times| highest(times) as u64).max();
        limits::FACT_VALUES
            .check("the number of a tile's copies", most_wanted.unwrap_or(0).saturating_add(1))?;

        let never = facts.declare(Fact::NEVER);
        let declare = |wanted: &Option<Range>| {
            wanted.map(|times| facts.declare(Fact::new(highest(times) + 1, times.least)))
        };
        let ids = wanted.iter().map(declare).collect_vec();
        let change = |&(times, item): &(usize, usize)| {
            let change =
                if wanted[item]?.is_endless() { Change::Raise(times) } else { Change::Add(times) };
            Some((ids[item]?, change))
        };

        let motion = self.motion(symmetry);
        for &step in order.iter().rev() {
            let orbit = self.orbit(motion, step as usize);
            let items = orbit.iter().flat_map(|option| &options[option]).copied();
            let covered = items.sorted().dedup_with_count().collect_vec();
            let is_too_often = |&(times, item): &(usize, usize)| {
                wanted[item].is_some_and(|wanted| times > wanted.most)
            };

            let changes = if covered.iter().any(is_too_often) {
                vec![(never, Change::Add(1))]
            } else {
                covered.iter().filter_map(change).collect()
            };
            let is_forced = orbit.iter().any(|option| given.contains(option));
            visit(facts, Step { changes, size: orbit.len(), is_forced })?;
        }
        Ok(())
    }
}
