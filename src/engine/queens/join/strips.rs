//! Tables of the ways to fill a few rows, for each set of columns.
//!
//! Sets are kept in increasing order. Those that differ only in their low columns make a *page*,
//! which is the piece of work when threads build a table together.

use std::{ops::Range, sync::OnceLock};

use itertools::Itertools;

use super::{
    divisions::{Phase, subsets},
    layout::{Layout, Marks},
    masks::Memory,
};
use crate::{
    base::budget::{Budget, Flow, Stop},
    engine::{Run, search::bits::Ones},
};

/// Which strip a table is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strip {
    /// Read a vector at a time, so each set's placements are padded with ones, which clash with
    /// anything.
    Inner,
    /// Read one at a time, with seams that are ready to test an inner strip with.
    Outer,
}

/// The placements of a strip. Those of one set of columns lie together, and where ranks are in
/// use the inner ones are in order of rank.
#[derive(Default)]
struct Placements {
    /// Where each set's placements end.
    ends: Vec<u32>,
    masks: Vec<u64>,
    /// Empty where the masks serve as seams too.
    seams: Vec<u64>,
}

pub(super) struct Strips {
    all: Placements,
    /// How many columns are low.
    page_bits: usize,
    /// For each set of high columns, how many sets the earlier pages have.
    page_starts: Vec<u32>,
    /// For each set of low columns, how many smaller sets have the same size.
    place_in_page: Vec<u16>,
}

impl Strips {
    pub fn build(
        layout: &Layout,
        phase: Phase,
        strip: Strip,
        memory: &Memory,
        run: &mut Run,
        threads: usize,
    ) -> Flow<Self> {
        let builder = Builder::new(layout, phase, strip);
        let page_bits = builder.page_bits;
        let pages = (0..1 << (layout.n - page_bits)).map(|_| OnceLock::new()).collect_vec();
        let threads = if strip == Strip::Inner { threads } else { 1 };
        run.deal_tickets(threads, |worker| {
            for (high, page) in (0..).zip(&pages) {
                if worker.takes_next_ticket()? {
                    let built = page.get_or_init(|| builder.page(high << page_bits));
                    memory.take(built.masks.len() + built.seams.len())?;
                }
            }
            Ok(())
        })?;
        let pages = pages.into_iter().filter_map(OnceLock::into_inner).collect();
        Self::of_pages(pages, page_bits, run.budget)
    }

    /// Puts the pages end to end.
    fn of_pages(pages: Vec<Placements>, page_bits: usize, budget: &Budget) -> Flow<Self> {
        let masks: usize = pages.iter().map(|page| page.masks.len()).sum();
        let seams: usize = pages.iter().map(|page| page.seams.len()).sum();
        let mut all = Placements { ends: vec![0], ..Placements::default() };
        let fits = u32::try_from(masks).is_ok()
            && all.masks.try_reserve_exact(masks).is_ok()
            && all.seams.try_reserve_exact(seams).is_ok();
        if !fits {
            return Err(Stop::MemoryLimit.into());
        }

        let mut page_starts = Vec::new();
        for page in pages {
            budget.check()?;
            page_starts.push(all.ends.len() as u32 - 1);
            all.ends.extend(page.ends.iter().map(|end| all.masks.len() as u32 + end));
            all.masks.extend(page.masks);
            all.seams.extend(page.seams);
        }

        // A board has at most 32 columns, so at most 16 are low.
        let mut sets_of_size = [0; 17];
        let place = |low: u32| {
            let sets = &mut sets_of_size[low.count_ones() as usize];
            *sets += 1;
            *sets - 1
        };
        let place_in_page = (0..1 << page_bits).map(place).collect();
        Ok(Self { all, page_bits, page_starts, place_in_page })
    }

    /// Where the placements in these columns are. There must be one column for each row.
    #[inline(always)]
    pub fn find(&self, columns: u64) -> Range<u32> {
        let high = columns >> self.page_bits;
        let low = columns & !(!0 << self.page_bits);
        let set = self.page_starts[high as usize] as usize
            + usize::from(self.place_in_page[low as usize]);
        self.all.ends[set]..self.all.ends[set + 1]
    }

    #[inline(always)]
    pub fn masks(&self) -> &[u64] {
        &self.all.masks
    }

    #[inline(always)]
    pub fn seams(&self) -> &[u64] {
        if self.all.seams.is_empty() { &self.all.masks } else { &self.all.seams }
    }
}

struct Row {
    /// The columns where the row's queen may stand.
    allowed: u64,
    /// For each column.
    marks: Vec<Marks>,
}

struct Builder<'a> {
    layout: &'a Layout,
    strip: Strip,
    is_ranked: bool,
    rows: Vec<Row>,
    page_bits: usize,
}

impl<'a> Builder<'a> {
    fn new(layout: &'a Layout, phase: Phase, strip: Strip) -> Self {
        let gaps = match strip {
            Strip::Inner => 0..layout.inner_rows,
            Strip::Outer => layout.inner_rows..layout.height,
        };
        let row = |gap| Row {
            allowed: phase.allowed(gap),
            marks: (0..layout.n).map(|column| layout.marks(gap, column)).collect(),
        };
        Self {
            layout,
            strip,
            is_ranked: phase.is_ranked(),
            rows: gaps.map(row).collect(),
            page_bits: layout.n.div_ceil(2),
        }
    }

    /// The placements of every set that has these `high` columns.
    fn page(&self, high: u64) -> Placements {
        let Some(low_columns) = self.rows.len().checked_sub(high.count_ones() as usize) else {
            return Placements::default();
        };
        let mut ends = Vec::new();
        let mut all = Vec::new();
        for low in subsets(self.page_bits, low_columns) {
            let start = all.len();
            fill(&self.rows, Partial { columns: high | low, ..Partial::default() }, &mut all);
            if self.strip == Strip::Inner {
                if self.is_ranked {
                    all[start..].sort_unstable_by_key(|marks| marks.mask);
                }
                all.resize(
                    all.len().next_multiple_of(self.layout.vector_words),
                    Marks { mask: !0, seam: !0 },
                );
            }
            ends.push(all.len() as u32);
        }

        let seams = match self.strip {
            Strip::Outer => all.iter().map(|marks| self.layout.seam_test(marks.seam)).collect(),
            Strip::Inner if self.layout.is_wide => all.iter().map(|marks| marks.seam).collect(),
            Strip::Inner => Vec::new(),
        };
        Placements { ends, masks: all.iter().map(|marks| marks.mask).collect(), seams }
    }
}

/// The first rows of a strip.
#[derive(Clone, Copy, Default)]
struct Partial {
    /// The columns that are left, and those of the next row that each direction attacks.
    columns: u64,
    rightwards: u64,
    leftwards: u64,
    marks: Marks,
}

impl Partial {
    #[inline(always)]
    fn open_columns(self, row: &Row) -> Ones {
        Ones(self.columns & row.allowed & !(self.rightwards | self.leftwards))
    }

    #[inline(always)]
    fn with_queen(self, row: &Row, column: usize) -> Self {
        let queen = 1 << column;
        let added = row.marks[column];
        Self {
            columns: self.columns ^ queen,
            rightwards: (self.rightwards | queen) << 1,
            leftwards: (self.leftwards | queen) >> 1,
            marks: Marks { mask: self.marks.mask ^ added.mask, seam: self.marks.seam ^ added.seam },
        }
    }
}

/// Appends every way to fill the remaining `rows`.
fn fill(rows: &[Row], partial: Partial, out: &mut Vec<Marks>) {
    match rows {
        [] => out.push(partial.marks),
        // The last row has only one column left.
        [row, last] => {
            for next in partial.open_columns(row).map(|column| partial.with_queen(row, column)) {
                let column = next.open_columns(last).next();
                out.extend(column.map(|column| next.with_queen(last, column).marks));
            }
        }
        [row, rest @ ..] => partial
            .open_columns(row)
            .for_each(|column| fill(rest, partial.with_queen(row, column), out)),
    }
}
