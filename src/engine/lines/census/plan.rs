//! The classes of lines before each decision, and an order of the decisions that keeps them few.

use itertools::Itertools;

use super::crossings::Crossings;
use crate::{
    base::{
        budget::{Budget, Flow},
        index::index_type,
    },
    model::Size,
};

index_type! {
    /// Lines that the undecided ones cannot tell apart.
    pub(super) struct ClassId
}

/// The class of the lines that no undecided one crosses.
pub(super) const FINISHED: ClassId = ClassId(0);

/// A class that the line being decided crosses.
#[derive(Clone, Copy)]
pub(super) struct Crossed {
    pub class: ClassId,
    pub lines: u32,
    /// How often each of them is crossed.
    pub times: u32,
    /// The class that it is part of once that line is decided, and how many lines that has.
    pub next: ClassId,
    next_lines: u32,
}

pub(super) struct Plan {
    /// The classes of each decision, in order.
    pub decisions: Vec<Vec<Crossed>>,
    /// The numbers of pieces that are wanted, if those are told apart.
    pub sizes: Option<Size>,
    /// A bound on the moves from all the states.
    pub moves: f64,
}

impl Plan {
    /// Tries each direction, with its lines in reading order and from the shortest.
    pub fn best(crossings: &Crossings, sizes: Option<Size>, budget: &Budget) -> Flow<Self> {
        let mut plans = Vec::new();
        for crossings in [crossings, &crossings.transposed()] {
            let all = 0..crossings.lines.len();
            let shortest_first = all.clone().sorted_by_key(|&it| crossings.lines.get(it).len());
            for order in [shortest_first.collect_vec(), all.collect()].iter().dedup() {
                plans.push(Self::new(crossings, order, sizes, budget)?);
            }
        }
        Ok(plans
            .into_iter()
            .min_by(|a, b| a.moves.total_cmp(&b.moves))
            .expect("there are two or more"))
    }

    /// After the last decision all lines are alike. Going backwards, each line splits the classes that it crosses.
    fn new(
        crossings: &Crossings,
        order: &[usize],
        sizes: Option<Size>,
        budget: &Budget,
    ) -> Flow<Self> {
        let (mut class_of, mut lines_of) =
            (vec![FINISHED; crossings.across], vec![crossings.across as u32]);
        let mut decisions = Vec::new();
        for &line in order.iter().rev() {
            budget.check()?;
            let crossed = crossings.lines.get(line).iter().dedup_with_count();
            let crossed = crossed
                .map(|(times, &it)| ((class_of[it], times as u32), it))
                .sorted()
                .collect_vec();
            let mut decision = Vec::new();
            for alike in crossed.chunk_by(|a, b| a.0 == b.0) {
                let (class, lines, (next, times)) =
                    (ClassId::new(lines_of.len()), alike.len() as u32, alike[0].0);
                decision.push(Crossed { class, lines, times, next, next_lines: lines_of[next] });
                alike.iter().for_each(|&(_, it)| class_of[it] = class);
                lines_of.push(lines);
            }
            decision.iter().for_each(|it| lines_of[it.next] -= it.lines);
            decisions.push(decision);
        }
        decisions.reverse();
        Ok(Self { moves: most_moves(&decisions, lines_of.len(), sizes), decisions, sizes })
    }
}

/// A state has a number for each class, which is at most that of the decided lines that cross it. And a decision
/// multiplies the states by at most its moves.
fn most_moves(decisions: &[Vec<Crossed>], classes: usize, sizes: Option<Size>) -> f64 {
    let most = sizes.map_or(u64::MAX, |it| it.most);
    let bits_of = |class: ClassId, taken: u64| match class == FINISHED && sizes.is_none() {
        true => 0.0,
        false => ((taken.min(most) + 1) as f64).log2(),
    };
    let (mut most_taken, mut bits, mut states, mut moves) = (vec![0; classes], 0.0, 1.0, 0.0);
    for (decided, decision) in (1..).zip(decisions) {
        let own = states * (1 + decision.len()) as f64;
        for Crossed { class, next, next_lines, .. } in decision.iter().copied() {
            bits -= bits_of(class, most_taken[class]) + bits_of(next, most_taken[next]);
            most_taken[next] =
                (most_taken[next] + most_taken[class] + 1).min(next_lines.into()).min(decided);
            bits += bits_of(next, most_taken[next]);
        }
        (states, moves) = (own.min(f64::min(bits, 900.0).exp2()), moves + own);
    }
    moves
}
