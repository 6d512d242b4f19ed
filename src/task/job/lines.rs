//! The scheme `lines-1`, for a search that starts by choosing which lines stay empty. **It is frozen**: stored journals
//! depend on it.
//!
//! The plan lists some lines, which give each solution a [key](FirstLines). The keys are the leaves, and are dealt to the
//! units. Any lines will do, so the planner is free to pick them.

use itertools::Itertools;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{UnitId, dealt_to};
use crate::{
    base::{
        budget::Flow,
        error::{Error, Result},
        limits,
    },
    engine::FirstLines,
    model::{Case, Choice, Solution, Symmetry},
    solve::Strategy,
};

/// The lines of a plan. Its fields are a stored format.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredLines {
    pub symmetric: bool,
    /// Each line, as the numbers of its squares.
    pub squares: Vec<String>,
}

impl StoredLines {
    pub fn of(FirstLines { lines, is_symmetric }: &FirstLines) -> Self {
        let text = |line: &Vec<Choice>| line.iter().map(|Choice(number)| number).join(" ");
        Self { symmetric: *is_symmetric, squares: lines.iter().map(text).collect() }
    }

    pub fn read(&self) -> Result<FirstLines> {
        limits::FIRST_LINES.check("the job", self.squares.len() as u64)?;
        let line_of =
            |text: &String| text.split_whitespace().map(|word| word.parse().map(Choice)).collect();
        let lines: Option<Vec<Vec<Choice>>> = self.squares.iter().map(line_of).try_collect().ok();
        let is_sound = |lines: &Vec<Vec<Choice>>| {
            lines.iter().flatten().all_unique()
                && lines.iter().flatten().all(|choice| choice.is_counted())
        };
        match lines.filter(is_sound) {
            Some(lines) => Ok(FirstLines { lines, is_symmetric: self.symmetric }),
            None => Err(Error::input("`squares` is damaged; plan the job again")),
        }
    }
}

/// The keys of one of a number of `units`, but for those that need more pieces than the case has.
pub(super) fn keys_of(unit: UnitId, units: usize, first: &FirstLines, case: Case) -> Vec<u64> {
    let lines = first.lines.len();
    let keys = dealt_to(unit.index(), units, 1 << lines).map(|key| key as u64);
    keys.filter(|key| lines as u64 - u64::from(key.count_ones()) <= case.size.most).collect()
}

/// Counts the solutions that have a `key`, by any engine that lists. It lists those that leave the key's lines empty.
/// Of the images that have just those lines empty, the least then stands for its whole class.
pub(super) fn count_by_listing(
    key: u64,
    first: &FirstLines,
    case: Case,
    strategy: &mut Strategy,
) -> Flow<BigUint> {
    let problem = case.problem;
    let group = if first.is_symmetric { problem.group() } else { vec![Symmetry::IDENTITY] };
    let empty_set = |solution: &Solution| -> u64 {
        let is_empty = |line: &Vec<Choice>| !line.iter().any(|&choice| solution.has(choice));
        first.lines.iter().positions(is_empty).map(|line| 1 << line).sum()
    };

    let empty_lines = first.lines.iter().enumerate().filter(|(line, _)| key >> line & 1 == 1);
    let refused = empty_lines.flat_map(|(_, line)| line).copied().collect_vec();
    case.count_narrowed(&[], &refused, |narrowed| {
        let mut count = 0u128;
        strategy.list_case(narrowed, &mut |solution| {
            let images = group.iter().map(|&symmetry| problem.image_of(symmetry, &solution));
            let class = images.sorted().dedup().collect_vec();
            let leader = class.iter().rev().max_by_key(|image| empty_set(image));
            if empty_set(&solution) == key && leader == Some(&solution) {
                count += class.len() as u128;
            }
            Ok(())
        })?;
        Ok(count.into())
    })
}
