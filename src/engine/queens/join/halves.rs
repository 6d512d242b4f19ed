//! Lists the ways to fill a half board: the pairs of strips whose diagonals do not clash.

use std::{array, ops::Range};

use super::{
    divisions::{Phase, subsets},
    layout::Layout,
    masks::{Appender, Masks, Memory, for_each_vector},
    strips::{Strip, Strips},
};
use crate::{
    base::budget::Flow,
    engine::{
        Run,
        search::{
            bits::low_bits,
            cpu::{Isa, Level, Vector},
            tickets::Signal,
        },
    },
};

/// How many outer placements are held in registers at once.
const HELD: usize = 6;
/// How many sets of inner columns are looked up before their strips are combined, which gives a prefetch time to work.
const LOOKUPS_AT_ONCE: usize = 128;

/// What all threads share in one phase.
pub(super) struct Tables<'a> {
    pub layout: &'a Layout,
    pub memory: &'a Memory,
    inner: Strips,
    outer: Strips,
    /// The ways to choose the inner strip's columns from among a half's.
    inner_subsets: Vec<u64>,
}

impl<'a> Tables<'a> {
    pub fn build(
        layout: &'a Layout,
        phase: Phase,
        memory: &'a Memory,
        run: &mut Run,
        threads: usize,
    ) -> Flow<Self> {
        let inner = Strips::build(layout, phase, Strip::Inner, memory, run, threads)?;
        let outer = Strips::build(layout, phase, Strip::Outer, memory, run, threads)?;
        let inner_subsets = subsets(layout.height, layout.inner_rows).collect();
        Ok(Self { layout, memory, inner, outer, inner_subsets })
    }
}

/// Inner placements, to be tried with a few outer ones that start at `outer`.
#[derive(Clone)]
struct Pairing {
    inner: Range<u32>,
    outer: u32,
}

/// The halves in one set of columns.
pub(super) struct Halves<'a> {
    /// Those whose rank is below the division's, or all if the division has none.
    pub below: Masks<'a>,
    /// Those that have the division's rank.
    pub tied: Masks<'a>,
    /// Those whose inner strip alone does not settle the matter.
    borderline: Masks<'a>,
    /// Sorted by their number of outer placements, which spares a mispredicted branch for each.
    pairings: [Vec<Pairing>; HELD + 1],
}

impl<'a> Halves<'a> {
    pub fn new(memory: &'a Memory) -> Self {
        Self {
            below: Masks::new(memory),
            tied: Masks::new(memory),
            borderline: Masks::new(memory),
            pairings: Default::default(),
        }
    }

    /// Lists the halves in a set of `columns`, but none whose rank is above the division's `rank`.
    pub fn list(
        &mut self,
        isa: Isa<impl Level>,
        tables: &Tables,
        columns: u64,
        rank: Option<u64>,
        signal: Signal,
    ) -> Flow {
        self.below.truncate(0);
        self.tied.truncate(0);
        self.borderline.truncate(0);

        let rank = rank.map(|rank| rank & tables.layout.rank_bits);
        for subsets in tables.inner_subsets.chunks(LOOKUPS_AT_ONCE) {
            signal.check()?;
            self.look_up(isa, tables, columns, subsets);
            self.combine::<1, _>(isa, tables, rank)?;
            self.combine::<2, _>(isa, tables, rank)?;
            self.combine::<3, _>(isa, tables, rank)?;
            self.combine::<4, _>(isa, tables, rank)?;
            self.combine::<5, _>(isa, tables, rank)?;
            self.combine::<HELD, _>(isa, tables, rank)?;
        }

        let Some(rank) = rank else { return Ok(()) };
        isa.run(
            #[inline(always)]
            || self.sort_out_borderline(isa, tables.layout, rank),
        )
    }

    /// Makes the pairings for some `subsets` of the `columns`, which go to the inner strip.
    fn look_up(&mut self, isa: Isa<impl Level>, tables: &Tables, columns: u64, subsets: &[u64]) {
        isa.run(
            #[inline(always)]
            || {
                self.pairings.iter_mut().for_each(Vec::clear);
                for &subset in subsets {
                    let inner_columns = isa.deposit_bits(subset, columns);
                    let inner = tables.inner.find(inner_columns);
                    let mut outer = tables.outer.find(columns ^ inner_columns);
                    // Three cache lines.
                    for ahead in [0, 8, 16] {
                        isa.prefetch(tables.inner.seams(), inner.start as usize + ahead);
                    }
                    while outer.len() > HELD {
                        self.pairings[HELD]
                            .push(Pairing { inner: inner.clone(), outer: outer.start });
                        outer.start += HELD as u32;
                    }
                    self.pairings[outer.len()].push(Pairing { inner, outer: outer.start });
                }
            },
        );
    }

    /// Tries the pairings that have `N` outer placements.
    fn combine<const N: usize, S: Level>(
        &mut self,
        isa: Isa<S>,
        tables: &Tables,
        rank: Option<u64>,
    ) -> Flow {
        isa.run(
            #[inline(always)]
            || {
                let Tables { layout, inner, outer, .. } = tables;
                let most =
                    N * self.pairings[N].iter().map(|pairing| pairing.inner.len()).sum::<usize>();
                let mut below = self.below.appender(most)?;
                let mut borderline =
                    self.borderline.appender(if rank.is_some() { most } else { 0 })?;

                // The inner strip alone gives the top bits of a half's rank.
                let unsettled = low_bits(65 - layout.inner_rows.max(1)) | !layout.rank_bits;
                let inner_masks = inner.masks();
                let inner_seams = inner.seams();
                let outer_masks = outer.masks();
                let outer_seams = outer.seams();
                for Pairing { inner, outer } in &self.pairings[N] {
                    let held = Held::<N, _>::new(isa, outer_masks, outer_seams, *outer as usize);
                    let range = inner.start as usize..inner.end as usize;
                    let of_masks = inner_masks[range.clone()].chunks_exact(S::WORDS);
                    let vectors = of_masks.zip(inner_seams[range].chunks_exact(S::WORDS));
                    let Some(rank) = rank else {
                        for (masks, seams) in vectors {
                            held.append(isa.words(masks), isa.words(seams), &mut below);
                        }
                        continue;
                    };
                    // The inner placements are in order of rank.
                    for (masks, seams) in vectors {
                        if masks[S::WORDS - 1] < rank & !unsettled {
                            held.append(isa.words(masks), isa.words(seams), &mut below);
                        } else if masks[0] <= rank | unsettled {
                            held.append(isa.words(masks), isa.words(seams), &mut borderline);
                        } else {
                            break;
                        }
                    }
                }
                Ok(())
            },
        )
    }

    /// Moves each borderline half to `below` or `tied`, unless its rank is too high.
    #[inline(always)]
    fn sort_out_borderline(&mut self, isa: Isa<impl Level>, layout: &Layout, rank: u64) -> Flow {
        let count = self.borderline.len();
        let mut below = self.below.appender(count)?;
        let mut tied = self.tied.appender(count)?;
        let rank_bits = isa.in_each_word(layout.rank_bits);
        // Halved, two ranks can be compared by the sign of their difference.
        let minus_rank = isa.in_each_word((rank >> 1).wrapping_neg());
        for_each_vector(
            isa,
            self.borderline.as_slice(),
            #[inline(always)]
            |masks, real| {
                let difference = (masks & rank_bits).shift_words_right(1).add_words(minus_rank);
                below.push(masks, difference.negative_words() & real);
                tied.push(masks, difference.zero_words() & real);
            },
        );
        Ok(())
    }
}

/// `N` outer placements, each in all words of a vector.
struct Held<const N: usize, S: Level> {
    masks: [Vector<S>; N],
    seams: [Vector<S>; N],
}

impl<const N: usize, S: Level> Held<N, S> {
    #[inline(always)]
    fn new(isa: Isa<S>, masks: &[u64], seams: &[u64], start: usize) -> Self {
        let masks = &masks[start..start + N];
        let seams = &seams[start..start + N];
        Self {
            masks: array::from_fn(|at| isa.in_each_word(masks[at])),
            seams: array::from_fn(|at| isa.in_each_word(seams[at])),
        }
    }

    /// Appends each half that the held placements make with a vector of inner ones.
    #[inline(always)]
    fn append(&self, masks: Vector<S>, seams: Vector<S>, out: &mut Appender) {
        out.push_each::<N, _>(
            #[inline(always)]
            |at| (masks ^ self.masks[at], (seams & self.seams[at]).zero_words()),
        );
    }
}
