//! A kernel: a smaller linear program with the same optimum but for a constant, and the way back from its solutions.

use crate::engine::general::linear_program::{LinearProgram, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reduction {
    /// For a covering: the only member of a row is taken.
    SingletonRow,
    /// A row that contains another is dropped.
    DominatedRow,
    /// A variable is dropped if another is in all its rows.
    DominatedVariable,
    /// For a packing: a vertex is dropped if some largest set does without it.
    Unconfined,
    /// A vertex and its neighbours make way for a vertex for each two of them that do not conflict.
    Struction,
    /// The same for a vertex that has one neighbour or two, which is tried before all else.
    Fold,
    /// Vertices that do not conflict are taken, if their neighbours can all be matched to them.
    Crown,
}

impl Reduction {
    pub const ALL: [Self; 7] = [
        Self::SingletonRow,
        Self::DominatedRow,
        Self::DominatedVariable,
        Self::Unconfined,
        Self::Struction,
        Self::Fold,
        Self::Crown,
    ];
}

/// One struction. It lowers the optimum by one.
pub(super) struct Struction {
    pub centre: Var,
    /// Each new variable, and the two neighbours of the centre that it stands for. A fold gives one of the two this new role.
    pub pairs: Vec<(Var, [Var; 2])>,
}

pub(super) struct Reduced {
    /// It keeps the numbers of the old variables, and may have new ones. One in no row is not taken.
    pub program: LinearProgram,
    /// The variables that the reductions have taken.
    pub taken: Vec<Var>,
    pub structions: Vec<Struction>,
}

impl Reduced {
    pub fn new(program: LinearProgram, taken: Vec<Var>) -> Self {
        Self { program, taken, structions: Vec::new() }
    }

    /// How many more variables the old linear program's solutions have.
    pub fn offset(&self) -> usize {
        self.taken.len() + self.structions.len()
    }

    /// The solution of the old linear program that one of the new stands for.
    pub fn lift(&self, solution: impl Iterator<Item = Var>) -> impl Iterator<Item = Var> {
        let mut is_taken = vec![false; self.program.variable_count()];
        solution.chain(self.taken.iter().copied()).for_each(|variable| is_taken[variable] = true);
        for Struction { centre, pairs } in self.structions.iter().rev() {
            is_taken[*centre] = true;
            for &(new, [a, b]) in pairs {
                if std::mem::take(&mut is_taken[new]) {
                    is_taken[*centre] = false;
                    is_taken[a] = true;
                    is_taken[b] = true;
                }
            }
        }
        self.program.variables().filter(move |&variable| is_taken[variable])
    }
}

/// How many entries the reductions of a linear program may look at. That keeps their time near linear, and is so much
/// that they nearly always end first.
pub(super) fn allowance_for(program: &LinearProgram) -> usize {
    const LOOKS_PER_ENTRY: usize = 1000;
    LOOKS_PER_ENTRY.saturating_mul(program.entries() + LOOKS_PER_ENTRY)
}
