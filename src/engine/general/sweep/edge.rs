//! The link from a state to one of the next.

/// How a state goes to a new one. The edges into one new state lie together.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub from: u32,
    /// Twice the move's position in its decision, plus 1 for the first edge into its state.
    pub tag: u32,
}

impl Edge {
    #[inline(always)]
    pub fn by(self) -> usize {
        self.tag as usize / 2
    }

    #[inline(always)]
    pub fn is_first(self) -> bool {
        self.tag % 2 == 1
    }
}
