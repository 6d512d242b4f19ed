//! The lines that a search settles first, by which a job can divide its count.

use crate::model::Choice;

/// A solution's *empty set* has bit i if it has no choice of line i. Its *key* is that set, or under symmetry the
/// greatest empty set of any of its images. So each solution has one key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FirstLines {
    /// No choice is in two of them.
    pub lines: Vec<Vec<Choice>>,
    /// Whether the key is that of the solution's class under the problem's group.
    pub is_symmetric: bool,
}
