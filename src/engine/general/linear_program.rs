//! A linear program in 0/1 variables. Each *row* bounds how many of its members are taken, from below or from above. So
//! every coefficient is 1, except that a cut may have a member several times.

use itertools::Itertools;

use crate::base::index::{Lists, index_type};

/// A linear program is reduced only if the pairs of variables within its rows are at most the first number, plus
/// the second per entry.
const PAIRS_TO_REDUCE: usize = 1_000_000;
const PAIRS_PER_ENTRY: usize = 16;

index_type! {
    /// A variable, which is *taken* or not.
    pub(crate) struct Var
}
index_type! {
    /// A row, by its position in a linear program.
    pub(crate) struct RowId
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Row {
    AtLeast(u32),
    AtMost(u32),
}

impl Row {
    pub fn bound(self) -> u32 {
        match self {
            Self::AtLeast(bound) | Self::AtMost(bound) => bound,
        }
    }

    /// Whether the row is mended by taking more variables, rather than fewer.
    pub fn is_lower_bound(self) -> bool {
        matches!(self, Self::AtLeast(_))
    }

    pub fn sign(self) -> i64 {
        if self.is_lower_bound() { 1 } else { -1 }
    }

    pub fn allows(self, taken: u32) -> bool {
        match self {
            Self::AtLeast(least) => taken >= least,
            Self::AtMost(most) => taken <= most,
        }
    }
}

/// For each variable, its value if that is decided.
pub(crate) type Fixed = Vec<Option<bool>>;

#[derive(Clone)]
pub(crate) struct LinearProgram {
    pub rows: Vec<Row>,
    /// Each row's variables, in ascending order.
    pub members: Lists<Var>,
    /// Each variable's rows.
    pub rows_of: Lists<RowId>,
}

/// A part of a linear program, with the numbers that its variables and rows have in the whole.
pub(crate) struct Subprogram {
    pub program: LinearProgram,
    pub variables: Vec<Var>,
    pub rows: Vec<RowId>,
}

impl LinearProgram {
    pub fn new(variables: usize, rows: Vec<Row>, members: Lists<Var>) -> Self {
        let rows_of = Lists::grouped(variables, || {
            let numbered = members.iter().zip((0..).map(RowId::new));
            numbered
                .flat_map(|(members, row)| members.iter().map(move |member| (member.index(), row)))
        });
        Self { rows, members, rows_of }
    }

    /// Each of the rows allows one of its `members`.
    pub fn packing(variables: usize, members: Lists<Var>) -> Self {
        Self::new(variables, vec![Row::AtMost(1); members.len()], members)
    }

    pub fn has_only(&self, wanted: Row) -> bool {
        self.rows.iter().all(|&row| row == wanted)
    }

    pub fn variable_count(&self) -> usize {
        self.rows_of.len()
    }

    pub fn variables(&self) -> impl Iterator<Item = Var> + Clone + use<> {
        (0..self.variable_count()).map(Var::new)
    }

    pub fn row_ids(&self) -> impl Iterator<Item = RowId> + Clone + use<> {
        (0..self.rows.len()).map(RowId::new)
    }

    /// A measure of the work of one pass over the linear program.
    pub fn entries(&self) -> usize {
        self.members.entries().len() + self.rows.len() + self.variable_count()
    }

    /// Whether there is time to look at every two variables that have a row in common.
    pub fn is_sparse(&self) -> bool {
        let pairs: usize = self.members.iter().map(|members| members.len().pow(2)).sum();
        pairs <= PAIRS_TO_REDUCE + PAIRS_PER_ENTRY * self.entries()
    }

    pub fn is_kept_by(&self, is_taken: impl Fn(Var) -> bool) -> bool {
        let taken =
            |members: &[Var]| members.iter().filter(|&&member| is_taken(member)).count() as u32;
        self.rows.iter().zip(self.members.iter()).all(|(row, members)| row.allows(taken(members)))
    }

    /// Propagates bounds: fixes whatever the `pending` rows force, and so on.
    /// Returns `false` if a row cannot be kept.
    pub fn propagate(&self, fixed: &mut Fixed, mut pending: Vec<RowId>) -> bool {
        // A long row is noted once for each member that is fixed, but need be looked at only once a round.
        let mut round = Vec::new();
        loop {
            if round.is_empty() {
                round = pending.drain(..).sorted_unstable().dedup().collect();
            }
            let Some(id) = round.pop() else { return true };
            let row = self.rows[id];
            let members = &self.members[id];

            // At best, each undecided member gets the value that helps the row.
            let counted =
                members.iter().filter(|&&member| fixed[member].unwrap_or(row.is_lower_bound()));
            let at_best = counted.take(row.bound() as usize + 1).count() as u32;
            if !row.allows(at_best) {
                return false;
            }
            if at_best == row.bound() {
                for &member in members {
                    self.fix(fixed, member, row.is_lower_bound(), &mut pending);
                }
            }
        }
    }

    /// Gives an undecided variable a value, and notes the rows that this makes harder to keep.
    pub fn fix(&self, fixed: &mut Fixed, variable: Var, value: bool, pending: &mut Vec<RowId>) {
        if fixed[variable].is_none() {
            fixed[variable] = Some(value);
            let rows = self.rows_of[variable].iter();
            pending.extend(rows.filter(|&&row| self.rows[row].is_lower_bound() != value));
        }
    }

    /// The undecided variables, and the rows that they can still break. `fixed` has been propagated.
    pub fn rest(&self, fixed: &Fixed) -> Subprogram {
        self.rest_among(fixed, |_| true)
    }

    /// The same with only the rows that are wanted.
    pub fn rest_among(&self, fixed: &Fixed, is_wanted: impl Fn(RowId) -> bool) -> Subprogram {
        let mut variables = Vec::new();
        let mut numbers = vec![None; fixed.len()];
        let mut taken = vec![0; self.rows.len()];
        for variable in self.variables() {
            match fixed[variable] {
                None => {
                    numbers[variable] = Some(Var::new(variables.len()));
                    variables.push(variable);
                }
                Some(true) => self.rows_of[variable].iter().for_each(|&row| taken[row] += 1),
                Some(false) => {}
            }
        }

        let mut ids = Vec::new();
        let mut rows = Vec::new();
        let mut members = Lists::default();
        let mut undecided = Vec::new();
        for id in self.row_ids().filter(|&id| taken[id] < self.rows[id].bound() && is_wanted(id)) {
            undecided.clear();
            undecided.extend(self.members[id].iter().filter_map(|&member| numbers[member]));
            rows.push(match self.rows[id] {
                Row::AtLeast(least) => Row::AtLeast(least - taken[id]),
                Row::AtMost(most) if undecided.len() as u32 + taken[id] <= most => continue,
                Row::AtMost(most) => Row::AtMost(most - taken[id]),
            });
            ids.push(id);
            members.push(undecided.iter().copied());
        }
        Subprogram { program: Self::new(variables.len(), rows, members), variables, rows: ids }
    }
}
