//! How a half board is cut into two strips, and what each bit of their masks means.
//!
//! A half is seen with the midline at its foot, and a row is named by its *gap*: the number of rows
//! between it and the middle. The *inner* strip has the smaller gaps. From the lowest bit, a mask
//! has:
//!
//! - the diagonals that cross the midline, first those that run to the right and then those that
//!   run to the left. Upside down the two directions trade places, so bit i of one half meets bit
//!   [`Layout::opposite`] of the other;
//! - the other diagonals that cross from the outer strip to the inner one;
//! - at the top, as much of the half's rank as fits.
//!
//! Where that is too much for one word, the layout is *wide*: the diagonals between the strips get
//! a word of their own.

use super::divisions;
use crate::engine::{search::bits::low_bits, tuning::Thresholds};

/// What one queen adds to a strip, by XOR.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// The word that goes on to the join.
    pub mask: u64,
    /// The word that is compared with the other strip. Unless the layout is wide, it is the same.
    pub seam: u64,
}

pub(super) struct Layout {
    pub n: usize,
    /// The rows of a half.
    pub height: usize,
    pub inner_rows: usize,
    /// How many diagonals of one direction cross from half to half.
    pub crossing: usize,
    pub is_wide: bool,
    /// The bits of a mask that hold its rank.
    pub rank_bits: u64,
    pub thresholds: Thresholds,
    /// How many placements of the inner strip are read at once.
    pub vector_words: usize,
}

/// Past this size a table costs more in cache misses than it saves.
const COMFORTABLE_BYTES: u64 = 128 << 20;

impl Layout {
    /// A taller inner strip saves work on every division, but its table grows quickly.
    pub fn within(n: usize, memory: u64, thresholds: Thresholds) -> Self {
        let height = n / 2;
        let even_split = height.div_ceil(2);
        let tallest = 2 * height / 3;
        let taller = (even_split..=tallest).rev().map(|rows| Self::new(n, rows, thresholds));
        let mut fitting =
            taller.filter(|layout| layout.table_bytes() <= COMFORTABLE_BYTES.min(memory / 2));
        fitting.next().unwrap_or_else(|| Self::new(n, even_split, thresholds))
    }

    fn new(n: usize, inner_rows: usize, thresholds: Thresholds) -> Self {
        let height = n / 2;
        let crossing = n.saturating_sub(1 + n % 2);
        let diagonals = 2 * (crossing + inner_rows + 1);
        let whole_rank = height.saturating_sub(1);
        // One more bit marks the padding of the inner table.
        let is_wide = diagonals + 1 + whole_rank > thresholds.narrow_mask_bits;
        let rank_length = divisions::rank_length(n) / thresholds.rank_divisor;
        Self {
            n,
            height,
            inner_rows,
            crossing,
            is_wide,
            rank_bits: !low_bits(64 - rank_length),
            thresholds,
            vector_words: 1,
        }
    }

    /// The marks of a queen on one square.
    pub fn marks(&self, gap: usize, column: usize) -> Marks {
        let Self { n, crossing, .. } = *self;
        let mut marks = Marks::default();
        // A diagonal is numbered by the column at which it enters the other half's first row.
        let reach = gap + 1 + n % 2;
        for (direction, along) in [column, n - 1 - column].into_iter().enumerate() {
            let entry = along + reach;
            if entry < n {
                let from_left = if direction == 0 { entry - 1 - n % 2 } else { n - 1 - entry };
                marks.mask |= 1 << (direction * crossing + from_left);
            }
            // The same diagonal, by its column in the inner strip's top row. Only from 1 to n - 1
            // does it also meet the outer strip.
            let at_seam = (along + gap + 1).wrapping_sub(self.inner_rows);
            if (1..n).contains(&at_seam) {
                if self.is_wide {
                    marks.seam |= 1 << (32 * direction + at_seam);
                } else if entry >= n {
                    marks.mask |=
                        1 << (2 * crossing + direction * (self.inner_rows + 1) + entry - n);
                }
            }
        }

        let is_left = column < self.height;
        marks.mask |= divisions::rank(self.height, |row| row == gap && is_left) & self.rank_bits;
        if self.is_wide { marks } else { Marks { seam: marks.mask, ..marks } }
    }

    /// What an outer strip with this seam must not have in common with an inner one. That leaves out the rank, and
    /// adds a spare bit, which only the padding of the inner table has.
    pub fn seam_test(&self, seam: u64) -> u64 {
        if self.is_wide {
            seam | 1
        } else {
            seam & !self.rank_bits | 1 << (2 * (self.crossing + self.inner_rows + 1))
        }
    }

    /// The bit of one half that stands for the same diagonal as `bit` of the other.
    #[inline(always)]
    pub fn opposite(&self, bit: usize) -> usize {
        if bit < self.crossing { bit + self.crossing } else { bit - self.crossing }
    }

    /// The [opposites](Self::opposite) of all the crossing diagonals of a mask at once.
    #[inline(always)]
    pub fn opposites(&self, mask: u64) -> u64 {
        let one_direction = low_bits(self.crossing);
        (mask & one_direction) << self.crossing | mask >> self.crossing & one_direction
    }

    /// About how many ways there are to put queens in some `rows` and as many given columns.
    fn ways(&self, rows: usize) -> f64 {
        // Two queens share a diagonal with a chance of about 1.5 / n.
        let pairs = (rows * rows.saturating_sub(1) / 2) as f64;
        let permutations: f64 = (1..=rows).map(|factor| factor as f64).product();
        permutations * (-1.5 * pairs / self.n.max(1) as f64).exp()
    }

    /// An estimate of the memory that the strips take.
    pub fn table_bytes(&self) -> u64 {
        let column_sets = |rows: usize| {
            (0..rows).map(|taken| (self.n - taken) as f64 / (taken + 1) as f64).product::<f64>()
        };
        // A set's placements may be padded to a whole vector.
        let entries = |rows: usize| column_sets(rows) * (self.ways(rows) + 4.0);
        let all_entries = entries(self.inner_rows) + entries(self.height - self.inner_rows);
        let bytes_per_entry = if self.is_wide { 16.0 } else { 8.0 };
        (all_entries * bytes_per_entry) as u64
    }

    /// An estimate of the memory that a thread takes for the lists of its largest division.
    pub fn worker_bytes(&self) -> u64 {
        const LISTS: f64 = 20.0;
        (LISTS * 8.0 * self.ways(self.height)) as u64 + (1 << 18)
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    /// No test can count a large board, but every pair of its squares can be tried.
    #[test]
    fn masks_clash_exactly_when_two_queens_share_a_diagonal() {
        for (n, memory, thresholds) in
            iproduct!(2..=32, [0, u64::MAX], [Thresholds::default(), crate::tests::LOW_THRESHOLDS])
        {
            let layout = Layout::within(n, memory, thresholds);
            let squares = iproduct!(0..layout.height, 0..n)
                .map(|(gap, column)| (gap, column, layout.marks(gap, column)));
            let squares: Vec<_> = squares.collect();
            for (&(gap, column, marks), &(other_gap, other_column, other)) in
                iproduct!(&squares, &squares)
            {
                let across = column.abs_diff(other_column);
                let between_halves = marks.mask & layout.opposites(other.mask) != 0;
                assert_eq!(between_halves, across == gap + other_gap + 1 + n % 2, "{n}");
                if gap < layout.inner_rows && other_gap >= layout.inner_rows {
                    let between_strips = marks.seam & layout.seam_test(other.seam) != 0;
                    assert_eq!(between_strips, across == other_gap - gap, "{n}");
                }
            }
        }
    }
}
