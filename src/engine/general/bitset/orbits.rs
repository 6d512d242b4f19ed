//! Isomorph rejection: splits a count into subproblems, and keeps one *representative* of each class that the
//! symmetries make of them.
//!
//! Take an orbit of the options. The solutions divide by the subset of the orbit that they have, and subsets that a
//! symmetry takes to each other have equally many. So one of them is searched, and weighted by their number. The
//! empty subset keeps the whole group and goes on to the next orbit; any other keeps its stabiliser.
//!
//! With the shifts of a torus, an orbit has too many subsets. Then take an item that every solution covers exactly
//! c times. Adding up the solutions that have each of its options gives c times the count, and the options of one
//! orbit have equally many.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::search::Search;
use crate::{
    base::budget::Flow,
    encode::Matrix,
    engine::{
        Division, Run,
        search::bits::{self, Ones},
        tuning::{SECONDS_PER_ITEM, SECONDS_PER_NODE},
    },
    model::{Choice, Family, Symmetry},
    problem::cover::{Bounds, ItemId, OptionId},
};

/// No orbit of a board without shifts is longer.
const LONGEST_ORBIT: usize = 8;
/// No further subproblem is split once there are enough representatives. The splitting of the current one stops at the
/// most, or when the rest seems to have a negligible fraction of that subproblem's solutions.
const ENOUGH_REPRESENTATIVES: usize = 512;
const MOST_REPRESENTATIVES: usize = 4096;
const NEGLIGIBLE_REST: f64 = 1.0 / 256.0;

/// The solutions that have the `taken` options, and otherwise only `live` ones. Each counts `weight` times.
#[derive(Clone)]
pub(super) struct Representative {
    pub taken: Vec<OptionId>,
    pub live: Vec<u64>,
    pub weight: u64,
    /// Its leaf in the [`Division`].
    pub node: usize,
}

/// The weighted counts of the representatives add up to the count times the division's divisor.
pub(super) struct Split {
    pub representatives: Vec<Representative>,
    /// The choices that lead to each representative, for a job to store.
    pub division: Division,
}

/// `None` if symmetry is of no help. The matrix must have all the problem's solutions of some sizes.
pub(super) fn split(
    search: Search,
    matrix: &Matrix,
    problem: &dyn Family,
    run: &Run,
) -> Flow<Option<Split>> {
    let tables = search.tables;
    let options = matrix.cover.option_count();
    let with_choice = |option: OptionId| Some((matrix.choices_of(option).next()?, option));
    let option_of = (0..options).map(OptionId::new).filter_map(with_choice).collect();
    let mut planner = Planner {
        search,
        matrix,
        problem,
        option_of,
        run,
        pending: VecDeque::new(),
        division: Division::whole(),
    };

    let root =
        Representative { taken: Vec::new(), live: tables.usable.clone(), weight: 1, node: 0 };
    if tables.is_free || planner.is_counted_in_bulk(&root) {
        return Ok(None);
    }
    let group = problem.every_symmetry();
    if group.len() == 1 {
        return Ok(None);
    }
    let mut representatives = Vec::new();
    if group.len() > LONGEST_ORBIT {
        planner.split_by_item(root, group)?;
    } else {
        representatives.push(planner.split_by_orbits(root, &group)?);
    }

    let enough = ENOUGH_REPRESENTATIVES.min(options);
    while let Some((next, group)) = planner.pending.pop_front() {
        let is_final = group.len() == 1
            || representatives.len() + planner.pending.len() >= enough
            || planner.is_counted_in_bulk(&next);
        representatives.push(if is_final {
            next
        } else {
            planner.split_by_orbits(next, &group)?
        });
    }
    let mut division = planner.division;
    division.weights = representatives.iter().map(|each| (each.node, each.weight)).collect();
    Ok(Some(Split { representatives, division }))
}

struct Planner<'a, 'r> {
    search: Search<'a>,
    matrix: &'a Matrix<'a>,
    problem: &'a dyn Family,
    /// A helper has no choice, and a choice that has no option is in no solution.
    option_of: FxHashMap<Choice, OptionId>,
    run: &'a Run<'r>,
    /// Representatives that may be split further, each with a group that takes its solutions to each other.
    pending: VecDeque<(Representative, Vec<Symmetry>)>,
    division: Division,
}

/// The solutions whose options within one orbit are a given subset.
struct Subset {
    /// A bit for each member of the orbit.
    members: u64,
    solutions: Representative,
}

/// The options of an item that every solution covers equally often, by their orbits.
struct ItemOrbits {
    multiplicity: u32,
    /// For each orbit, how many of the item's options it has, and its leader.
    orbits: Vec<(usize, Choice)>,
    /// The work of a count by this item, as a fraction of the work without symmetry.
    relative_work: f64,
}

impl Planner<'_, '_> {
    fn choice_of(&self, option: usize) -> Option<Choice> {
        self.matrix.choices_of(OptionId::new(option)).next()
    }

    fn is_counted_in_bulk(&mut self, representative: &Representative) -> bool {
        self.search.start_at(&representative.taken, &representative.live);
        self.search.tables.shape.counter.is_some_and(|counter| self.search.room(counter) <= 2)
    }

    fn images(&self, group: &[Symmetry], choice: Choice) -> impl Iterator<Item = Choice> {
        group.iter().map(move |&symmetry| self.problem.image(symmetry, choice))
    }

    fn stabiliser(&self, group: &[Symmetry], choice: Choice) -> Vec<Symmetry> {
        let fixes_choice = |&symmetry: &Symmetry| self.problem.image(symmetry, choice) == choice;
        group.iter().copied().filter(fixes_choice).collect()
    }

    /// The solutions of a `parent` that also have one of its live options.
    fn with_option(&mut self, parent: &Representative, option: OptionId) -> Representative {
        let mut child = parent.clone();
        child.taken.push(option);
        bits::remove(&mut child.live, option.index());
        self.search.start_at(&child.taken, &child.live);
        child.live.copy_from_slice(self.search.live.get(0));
        child
    }

    /// The orbit of the first choice that the search would branch on at its root, unless that orbit is too long.
    fn next_orbit(&mut self, group: &[Symmetry]) -> Option<Vec<Choice>> {
        let options = bits::members(self.search.branching_set()?);
        let mut live = options.filter(|&option| bits::contains(self.search.live.get(0), option));
        let first = live.find_map(|option| self.choice_of(option))?;
        let orbit = self.images(group, first).sorted().dedup().collect_vec();
        (orbit.len() <= LONGEST_ORBIT).then_some(orbit)
    }

    /// Adds representatives for one orbit after another. Returns the solutions that meet none of those orbits.
    fn split_by_orbits(
        &mut self,
        mut rest: Representative,
        group: &[Symmetry],
    ) -> Flow<Representative> {
        // A very large matrix gets fewer representatives, which bounds their memory.
        let most_new = MOST_REPRESENTATIVES / rest.live.len().div_ceil(256).max(1);
        let most_pending = self.pending.len() + most_new;
        let mut fraction_left = 1.0;
        while fraction_left > NEGLIGIBLE_REST && self.pending.len() < most_pending {
            self.search.start_at(&rest.taken, &rest.live);
            let effort_before = self.search.effort;
            let Some(orbit) = self.next_orbit(group) else { break };
            let need = self.search.tables.shape.counter.map(|counter| self.search.need(counter));
            rest.live.copy_from_slice(self.search.live.get(0));

            let live_before = bits::size(&rest.live);
            let subsets = self.split_off(&mut rest, &orbit, group);
            let still_live = f64::from(bits::size(&rest.live)) / f64::from(live_before);
            fraction_left *= match need {
                Some(0) => 1.0 / (1 + subsets) as f64,
                Some(need) => still_live.powf(need.into()),
                // With no counter, the search takes an item that soon runs out of options.
                None => still_live,
            };

            let effort = self.search.effort - effort_before + (subsets * rest.live.len()) as u64;
            let seconds =
                20.0 * SECONDS_PER_NODE * (1 + subsets) as f64 + SECONDS_PER_ITEM * effort as f64;
            self.run.budget.check()?;
            if let Some(meter) = self.run.meter {
                meter.report(seconds, None)?;
            }
        }
        Ok(rest)
    }

    /// The subsets of an orbit whose options can be chosen together. The empty one is the first.
    fn subsets(&mut self, whole: &Representative, orbit: &[Choice]) -> Vec<Subset> {
        let mut subsets = vec![Subset { members: 0, solutions: whole.clone() }];
        for (bit, choice) in orbit.iter().enumerate() {
            let Some(&option) = self.option_of.get(choice) else { continue };
            for at in 0..subsets.len() {
                let Subset { members, ref solutions } = subsets[at];
                if bits::contains(&solutions.live, option.index()) {
                    let node = self.division.branch(solutions.node, *choice);
                    let solutions = Representative { node, ..self.with_option(solutions, option) };
                    subsets[at].solutions.node = node + 1;
                    subsets.push(Subset { members: members | 1 << bit, solutions });
                }
            }
            for subset in &mut subsets {
                bits::remove(&mut subset.solutions.live, option.index());
            }
        }
        subsets
    }

    /// Adds a representative for each class of an orbit's subsets but the empty one, and leaves that as the `rest`.
    /// Returns how many subsets were not empty.
    fn split_off(
        &mut self,
        rest: &mut Representative,
        orbit: &[Choice],
        group: &[Symmetry],
    ) -> usize {
        let permutation = |&symmetry: &Symmetry| {
            let images = orbit.iter().map(|&choice| self.problem.image(symmetry, choice));
            let position = |image| orbit.binary_search(&image).expect("a symmetry keeps an orbit");
            images.map(position).collect_vec()
        };
        let permutations = group.iter().map(permutation).collect_vec();

        // A subset that is missing has no solutions, and then nor have its images.
        let subsets = self.subsets(rest, orbit);
        let count = subsets.len() - 1;
        for Subset { members, solutions } in subsets {
            let image = |to: &Vec<usize>| Ones(members).map(|bit| 1 << to[bit]).sum::<u64>();
            let images = permutations.iter().map(image);
            if members == 0 {
                *rest = solutions;
            } else if images.clone().all(|image| members <= image) {
                let fixing = group.iter().zip(images).filter(|&(_, image)| image == members);
                let stabiliser = fixing.map(|(&symmetry, _)| symmetry).collect_vec();
                let weight = solutions.weight * (group.len() / stabiliser.len()) as u64;
                self.pending.push_back((Representative { weight, ..solutions }, stabiliser));
            }
        }
        count
    }

    /// Adds a representative for each orbit of the item that leaves the least work, whose multiplicity
    /// becomes the divisor. If no item helps, the largest stabiliser must do for the group.
    fn split_by_item(&mut self, root: Representative, group: Vec<Symmetry>) -> Flow {
        // The *leader* of an orbit is the choice of its first option.
        let mut leader_of = FxHashMap::default();
        for choice in bits::members(&root.live).filter_map(|option| self.choice_of(option)) {
            self.run.budget.check()?;
            if !leader_of.contains_key(&choice) {
                leader_of.extend(self.images(&group, choice).map(|image| (image, choice)));
            }
        }

        let items = self.search.tables.cover.primary_items();
        let candidates = items.filter_map(|item| self.orbits_of_item(item, &leader_of));
        let best = candidates.min_by(|a, b| a.relative_work.total_cmp(&b.relative_work));
        let Some(best) = best.filter(|best| best.relative_work < 0.5) else {
            let leaders = leader_of.values().copied().sorted().dedup();
            let stabilisers = leaders.map(|leader| self.stabiliser(&group, leader));
            let largest = stabilisers.max_by_key(Vec::len);
            self.pending.push_back((root, largest.unwrap_or(group)));
            return Ok(());
        };
        self.division = Division { divisor: best.multiplicity, ..Division::default() };
        for (options, leader) in best.orbits {
            let solutions = self.with_option(&root, self.option_of[&leader]);
            let tree = self.division.add_tree();
            let node = self.division.branch(tree, leader);
            let representative = Representative { weight: options as u64, node, ..solutions };
            self.pending.push_back((representative, self.stabiliser(&group, leader)));
        }
        Ok(())
    }

    /// `None` unless every solution covers the item equally often, and none of its options is a helper.
    fn orbits_of_item(
        &self,
        item: ItemId,
        leader_of: &FxHashMap<Choice, Choice>,
    ) -> Option<ItemOrbits> {
        let Bounds { least, most } = self.search.tables.cover.bounds[item];
        if least == 0 || least != most {
            return None;
        }
        let mut leaders = Vec::new();
        for option in bits::members(self.search.tables.options_of(item)) {
            leaders.push(leader_of[&self.choice_of(option)?]);
        }
        let options = leaders.len().max(1) as f64;
        let orbits = leaders.into_iter().sorted().dedup_with_count().collect_vec();
        let relative_work = f64::from(least) * orbits.len() as f64 / options;
        Some(ItemOrbits { multiplicity: least, orbits, relative_work })
    }
}
