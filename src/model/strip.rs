//! A problem on every length of a strip at once, as plain data.
//!
//! The squares are in one order: across the strip, and then along it. Each square takes one choice or none. A choice
//! *touches* other squares, which a piece attacks and a tile covers, and the rule bounds how often a square is touched.

use super::Size;

/// One cross-section of a strip, which repeats for ever.
pub(crate) struct Strip {
    /// The choices of each square across the strip.
    pub choices: Vec<Vec<StripChoice>>,
    /// How often a square may be touched if it takes a choice, and if it takes none.
    pub with_choice: Size,
    pub without_choice: Size,
    /// The same for a square past the strip's end.
    pub past_the_end: Size,
    /// The bounds on some numbers of choices in the whole strip.
    pub counters: Vec<Size>,
    /// On a shorter strip the problem has another number of pieces.
    pub least_length: u32,
}

pub(crate) struct StripChoice {
    /// How many squares later each one comes that it touches. An earlier one has a negative number.
    pub touches: Vec<isize>,
    /// The counters that it adds one to.
    pub counters: Vec<usize>,
}

impl Strip {
    /// A choice touches no square that is further away in the order.
    pub const MOST_REACH: u64 = 4096;

    pub fn width(&self) -> usize {
        self.choices.len()
    }
}
