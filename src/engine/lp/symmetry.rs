//! The symmetries of a problem that a reduced program still has.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    engine::program::{Program, Var},
    model::{Choice, Family},
};

/// The image of each variable.
pub(super) type Permutation = Vec<Var>;

/// Those of the problem's symmetries, apart from the identity, that take each row of a program to a row.
/// `choices` has what its variables stand for.
pub(super) fn group(
    problem: &dyn Family,
    program: &Program,
    choices: &[Choice],
) -> Vec<Permutation> {
    let symmetries = problem.group();
    if symmetries.len() == 1 {
        return Vec::new();
    }
    let variables: FxHashMap<Choice, Var> =
        choices.iter().copied().zip(program.variables()).collect();
    let rows: FxHashSet<_> = program.rows.iter().zip(program.members.iter()).collect();
    let permutation = |&symmetry| -> Option<Permutation> {
        choices.iter().map(|&it| variables.get(&problem.image(symmetry, it)).copied()).collect()
    };
    let keeps_rows = |images: &Permutation| {
        rows.iter().all(|&(row, members)| {
            let members = members.iter().map(|&it| images[it]).sorted_unstable().collect_vec();
            rows.contains(&(row, &members[..]))
        })
    };
    symmetries[1..].iter().filter_map(permutation).filter(keeps_rows).collect()
}
