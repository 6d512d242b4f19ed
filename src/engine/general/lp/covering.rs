//! Reductions for set cover: the fewest variables that meet every row. They keep one optimum, but not all.
//!
//! The only member of a row is taken. A row that contains another is *dominated*, and so is a variable whose rows all
//! have some one other variable. Each of those is dropped, which can set off more.
//!
//! The shortest lists are examined first, so a hub is looked at once its neighbours are done, and not after each of them.

use std::{cmp::Reverse, collections::BinaryHeap, mem, ops::Index};

use itertools::Itertools;

use super::{
    reduced::{Reduced, Reduction, allowance_for},
    shrinking::Shrinking,
};
use crate::{
    base::{budget::Flow, index::Lists},
    engine::{
        general::linear_program::{LinearProgram, Row, RowId, Var},
        search::tickets::Worker,
        tuning::SECONDS_PER_REDUCED_ENTRY,
    },
};

/// Something that has shrunk, and so may now lie within another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shrunk {
    Row(RowId),
    Variable(Var),
}

/// A variable that is dropped, and one that can stand in for it.
pub(crate) type Swap = (Var, Var);

/// The rows with their members, or the variables with their rows. One that is gone has an empty list.
struct Side<T> {
    lists: Vec<Shrinking<T>>,
    is_gone: Vec<bool>,
    is_pending: Vec<bool>,
}

impl<T: Copy> Side<T> {
    fn new(lists: &Lists<T>) -> Self {
        Self {
            lists: lists.iter().map(|list| list.to_vec().into()).collect(),
            is_gone: vec![false; lists.len()],
            is_pending: vec![true; lists.len()],
        }
    }
}

struct Covering {
    rows: Side<Var>,
    variables: Side<RowId>,
    pending: BinaryHeap<Reverse<(usize, Shrunk)>>,
    taken: Vec<Var>,
    swaps: Vec<Swap>,
}

pub(super) fn reduce(
    program: &LinearProgram,
    rules: &[Reduction],
    worker: &mut Worker,
) -> Flow<Reduced> {
    let Covering { rows, variables, taken, .. } = Covering::reduced(program, rules, worker)?;
    let left = rows.lists.iter().filter(|members| members.len() > 0);
    let members: Lists<Var> = left.map(|members| members.iter(&variables.is_gone)).collect();
    let rows = vec![Row::AtLeast(1); members.len()];
    Ok(Reduced::new(LinearProgram::new(program.variable_count(), rows, members), taken))
}

/// The same reductions as a proof needs them: the rows that are left, and the swaps in their order.
pub(crate) fn dominance(
    program: &LinearProgram,
    worker: &mut Worker,
) -> Flow<(Vec<RowId>, Vec<Swap>)> {
    let Covering { rows, swaps, .. } = Covering::reduced(program, &Reduction::ALL, worker)?;
    Ok((program.row_ids().filter(|&row| !rows.is_gone[row]).collect(), swaps))
}

/// Those on one side, other than `own`, whose lists contain all of its list. Each look at an entry adds to the `effort`.
fn containing<'a, A: Copy + Ord, B: Copy + Ord>(
    own: A,
    side: &'a Side<B>,
    other_side: &'a Side<A>,
    effort: &'a mut usize,
) -> impl Iterator<Item = A>
where
    Vec<Shrinking<B>>: Index<A, Output = Shrinking<B>>,
    Vec<Shrinking<A>>: Index<B, Output = Shrinking<A>>,
    Vec<bool>: Index<A, Output = bool> + Index<B, Output = bool>,
{
    let list = &side.lists[own];
    let entries = list.iter(&other_side.is_gone);
    // They all have its rarest entry.
    let rarest = entries.clone().map(|entry| &other_side.lists[entry]).min_by_key(|of| of.len());
    *effort += list.len();
    rarest.into_iter().flat_map(|sharing| sharing.iter(&side.is_gone)).filter(move |&other| {
        let larger = &side.lists[other];
        *effort += 1;
        other != own
            && larger.len() >= list.len()
            && entries.clone().inspect(|_| *effort += 1).all(|entry| larger.contains_sorted(entry))
    })
}

impl Covering {
    fn reduced(program: &LinearProgram, rules: &[Reduction], worker: &mut Worker) -> Flow<Self> {
        let LinearProgram { members, rows_of, .. } = program;
        let rows = program.row_ids().map(|row| (members[row].len(), Shrunk::Row(row)));
        let variables = program.variables().map(|own| (rows_of[own].len(), Shrunk::Variable(own)));
        let mut covering = Self {
            rows: Side::new(members),
            variables: Side::new(rows_of),
            pending: rows.chain(variables).map(Reverse).collect(),
            taken: Vec::new(),
            swaps: Vec::new(),
        };

        let mut allowance = allowance_for(program);
        while let Some(Reverse((_, shrunk))) = covering.pending.pop() {
            let applies =
                |rule| rules.contains(&rule) && (allowance > 0 || rule == Reduction::SingletonRow);
            let effort = match shrunk {
                Shrunk::Row(row) => covering.examine_row(row, applies),
                Shrunk::Variable(variable) => covering.examine_variable(variable, applies),
            };
            allowance = allowance.saturating_sub(effort);
            worker.report_work(SECONDS_PER_REDUCED_ENTRY * (4 + effort / 2) as f64)?;
        }
        Ok(covering)
    }

    /// Takes a row's only member, or drops the rows that contain the row. Returns the effort.
    fn examine_row(&mut self, row: RowId, applies: impl Fn(Reduction) -> bool) -> usize {
        self.rows.is_pending[row] = false;
        let mut effort = 0;
        let only = self.rows.lists[row].iter(&self.variables.is_gone).exactly_one().ok();
        let needless = match only {
            Some(only) if applies(Reduction::SingletonRow) => {
                self.taken.push(only);
                self.variables.lists[only].iter(&self.rows.is_gone).collect()
            }
            _ if applies(Reduction::DominatedRow) => {
                containing(row, &self.rows, &self.variables, &mut effort).collect()
            }
            _ => Vec::new(),
        };
        needless.into_iter().for_each(|row| self.drop_row(row));
        effort
    }

    /// Drops a variable if another dominates it. Returns the effort.
    fn examine_variable(&mut self, variable: Var, applies: impl Fn(Reduction) -> bool) -> usize {
        self.variables.is_pending[variable] = false;
        let mut effort = 0;
        if !applies(Reduction::DominatedVariable) {
            return effort;
        }
        let dominating = containing(variable, &self.variables, &self.rows, &mut effort).next();
        if let Some(other) = dominating {
            self.swaps.push((variable, other));
            self.drop_variable(variable);
        }
        effort
    }

    fn drop_row(&mut self, row: RowId) {
        let Self { rows, variables, pending, .. } = self;
        rows.is_gone[row] = true;
        for member in mem::take(&mut rows.lists[row]).iter(&variables.is_gone) {
            variables.lists[member].shrink(&rows.is_gone);
            if !mem::replace(&mut variables.is_pending[member], true) {
                pending.push(Reverse((variables.lists[member].len(), Shrunk::Variable(member))));
            }
        }
    }

    fn drop_variable(&mut self, variable: Var) {
        let Self { rows, variables, pending, .. } = self;
        variables.is_gone[variable] = true;
        for row in mem::take(&mut variables.lists[variable]).iter(&rows.is_gone) {
            rows.lists[row].shrink(&variables.is_gone);
            if !mem::replace(&mut rows.is_pending[row], true) {
                pending.push(Reverse((rows.lists[row].len(), Shrunk::Row(row))));
            }
        }
    }
}
