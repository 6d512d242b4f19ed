//! Bounds on the recurrence of a sequence of plain counts. `docs/sequences.md` proves both.

use crate::{
    base::limits,
    model::Pieces,
    problem::board::{Problem, Step, SymmetryMode, Topology, Variants, Varies},
};

/// Why the counts from some side on keep a recurrence of bounded order. So do those of every second side, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Theorem {
    /// The sweep of a strip has this many states between two cross-sections.
    Strip { states: usize, from: u32 },
    /// A fixed number of leapers gives a polynomial of at most this degree.
    Leapers { degree: usize, from: u32 },
}

impl Theorem {
    /// The second theorem, if it covers a problem on open boards.
    pub fn for_leapers(problem: &Problem, varies: Varies) -> Option<Self> {
        let Problem { piece: _, board, rules, blocking: _, variants, pieces, symmetry } = problem;
        let Variants { others: _, quota: None, regions: None } = variants else { return None };
        let has_rider = problem.pieces_of_kinds().any(|piece| !piece.rides().is_empty());
        if has_rider || rules.watches_empty_squares() || *symmetry != SymmetryMode::None {
            return None;
        }

        // By default the number of pieces is the shorter side, which on a long strip is its width.
        let (number, least_side) = match (*pieces, problem.pieces()) {
            (Some(Pieces::Exactly(number)), _) => (number, 0),
            (None, Pieces::Exactly(_)) => varies.width(board).map(|width| (width.into(), width))?,
            _ => return None,
        };
        let armies = if rules.is_peaceable() { 2 } else { 1 };
        let total = number.checked_mul(armies)?.checked_add(problem.other_pieces())?;
        let degree = total.checked_mul(if varies == Varies::Both { 2 } else { 1 })?;
        if degree >= limits::ORDER.most {
            return None;
        }

        let leaps = problem.pieces_of_kinds().flat_map(|piece| piece.leaps());
        let reach = leaps.map(|&leap| span(leap)).fold(0, u64::max);
        let from = match board.topology() {
            Topology::Plane => total.saturating_sub(1) * reach,
            Topology::Cylinder | Topology::Torus => total * reach + 1,
        };
        let from = u32::try_from(from).ok().filter(|&from| u64::from(from) < limits::SIDE.most)?;
        Some(Self::Leapers { degree: degree as usize, from: from.max(least_side) })
    }

    /// A bound on the length of the shortest recurrence of the counts for the sides `first`, `first + step`, and so on.
    pub fn most_length(self, first: u32, step: u32) -> usize {
        let (order, from) = match self {
            Self::Strip { states, from } => (states, from),
            Self::Leapers { degree, from } => (degree + 1, from),
        };
        from.saturating_sub(first).div_ceil(step) as usize + order
    }
}

/// The most rows or columns that a step moves by.
pub(super) fn span(Step { down, right }: Step) -> u64 {
    down.unsigned_abs().max(right.unsigned_abs()).into()
}
