//! Compares one mask, the *probe*, with 512 *targets* in a few instructions.
//!
//! The targets are transposed into *bit slices*: for each diagonal, the set of those that use it.
//! For each group of six diagonals, a table gives the set of the targets that avoid any combination
//! of them. A probe then looks up one set for each group, and counts their intersection.
//!
//! The count is Harley and Seal's, as in Muła, Kurz and Lemire, "Faster population counts using AVX2 instructions", 2018.

use std::array;

use super::{layout::Layout, masks::for_each_vector};
use crate::engine::search::{
    bits::{Ones, low_bits},
    cpu::{Isa, Level, Vector},
};

/// How many masks are compared at once. A set of them takes one wide vector, or two others.
pub(super) const WIDTH: usize = 512;
/// The diagonals in a group. With more, the tables would not fit the fastest cache.
const GROUP: usize = 6;
const MOST_GROUPS: usize = 64usize.div_ceil(GROUP);

/// How many probes have their places in the tables worked out at once.
const BLOCK: usize = 128;

/// The words of one vector of 256 bits for each combination of a group's diagonals. With a few to spare, any byte is a
/// place there that needs no bounds check.
const HALF_TABLE: usize = (4 << GROUP) + 4;

/// For each combination of a group's diagonals, the set of the targets that avoid it. The first vectors of all the sets
/// come before any second ones.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Table {
    words: [u64; 2 * HALF_TABLE],
}

/// For each eight groups and each probe, its place in their tables.
type Places = [[[u8; 8]; BLOCK]; MOST_GROUPS.div_ceil(8)];

pub(super) struct Sliced<S: Level> {
    isa: Isa<S>,
    tables: Box<[Table; MOST_GROUPS]>,
    places: Box<Places>,
}

impl<S: Level> Sliced<S> {
    pub fn new(isa: Isa<S>) -> Self {
        let tables = Box::new([Table { words: [0; _] }; MOST_GROUPS]);
        Self { isa, tables, places: Box::new([[[0; 8]; BLOCK]; _]) }
    }

    /// For each list of probes, its disjoint pairs with at most [`WIDTH`] `targets`.
    pub fn count(
        &mut self,
        layout: &Layout,
        probes: [&[u64]; 2],
        targets: &[u64],
        relevant: u64,
    ) -> [u64; 2] {
        self.isa.run(
            #[inline(always)]
            || {
                let mut used = 0;
                for &mask in targets {
                    used |= mask;
                }
                // A diagonal that no target has cannot clash.
                let mut relevant = relevant & layout.opposites(used);
                if !self.isa.has_pext() {
                    // Looking up a group or two more is quicker than closing the gaps by hand.
                    relevant = low_bits(64 - relevant.leading_zeros() as usize);
                }

                // The number of groups is a constant in each copy of the inner loop.
                let groups = match (relevant.count_ones() as usize).div_ceil(GROUP) {
                    groups @ ..=8 if groups <= layout.thresholds.unrolled_groups => groups.max(4),
                    _ => MOST_GROUPS,
                };
                for (vector, targets) in targets.chunks(64 * S::WORDS).enumerate() {
                    self.tabulate(layout, vector, targets, relevant, groups);
                }

                let count = match (64 * S::WORDS < WIDTH && targets.len() > 64 * S::WORDS, groups) {
                    (false, 4) => Self::probe::<1, 4>,
                    (false, 5) => Self::probe::<1, 5>,
                    (false, 6) => Self::probe::<1, 6>,
                    (false, 7) => Self::probe::<1, 7>,
                    (false, 8) => Self::probe::<1, 8>,
                    (false, _) => Self::probe::<1, MOST_GROUPS>,
                    (true, 4) => Self::probe::<2, 4>,
                    (true, 5) => Self::probe::<2, 5>,
                    (true, 6) => Self::probe::<2, 6>,
                    (true, 7) => Self::probe::<2, 7>,
                    (true, 8) => Self::probe::<2, 8>,
                    (true, _) => Self::probe::<2, MOST_GROUPS>,
                };
                probes.map(|probes| count(self, probes, relevant))
            },
        )
    }

    /// Fills one vector of every set in the tables, from as many masks as that has bits, or fewer.
    #[inline(always)]
    fn tabulate(
        &mut self,
        layout: &Layout,
        vector: usize,
        masks: &[u64],
        relevant: u64,
        groups: usize,
    ) {
        let isa = self.isa;
        let zero = isa.in_each_word(0);
        let mut slices = [zero; 64];
        let mut next = 0;
        for_each_vector(
            isa,
            masks,
            #[inline(always)]
            |some, _| {
                if let Some(slice) = slices.get_mut(next) {
                    *slice = some;
                }
                next += 1;
            },
        );
        transpose(isa, &mut slices, 2 * layout.crossing);
        // Word j of vector i has become bit i of word j.
        let real = isa.words_by(|word| low_bits((masks.len() + S::WORDS - 1 - word) / S::WORDS));

        let mut bits = Ones(relevant);
        let mut next_slice = || bits.next().map_or(zero, |bit| slices[layout.opposite(bit) % 64]);
        for table in &mut self.tables[..groups] {
            let low = avoiding_three(real, [next_slice(), next_slice(), next_slice()]);
            let high = avoiding_three(real, [next_slice(), next_slice(), next_slice()]);
            let sets = &mut table.words[vector * HALF_TABLE..][..S::WORDS << GROUP];
            for (sets, high) in sets.chunks_exact_mut(8 * S::WORDS).zip(high) {
                for (set, low) in sets.chunks_exact_mut(S::WORDS).zip(low) {
                    (low & high).store_words(set);
                }
            }
        }
    }

    /// The inner loop, on the first `V` vectors of each set.
    fn probe<const V: usize, const GROUPS: usize>(&mut self, probes: &[u64], relevant: u64) -> u64 {
        let isa = self.isa;
        let tables = &*self.tables;
        let places = &mut *self.places;
        isa.run(
            #[inline(always)]
            || {
                let zero = isa.in_each_word(0);
                let mut counter = HarleySeal { ones: zero, twos: zero, fours: zero, eights: zero };
                let mut counted_singly = zero;
                for block in probes.chunks(BLOCK) {
                    for (eighth, places) in (0..).zip(&mut places[..GROUPS.div_ceil(8)]) {
                        locate(isa, block, relevant, 8 * GROUP as u32 * eighth, places);
                    }

                    // With no quick popcount, the sets are counted eight vectors at a time. The minimum spares a bounds check.
                    let per_batch = 8 / V;
                    let len = block.len().min(BLOCK);
                    let batches = if S::HAS_POPCOUNT { 0 } else { len / per_batch };
                    for batch in 0..batches {
                        counter.add_eight(
                            #[inline(always)]
                            |at| {
                                let probe = batch * per_batch + at / V;
                                avoiding::<_, GROUPS>(isa, tables, places, probe, at % V)
                            },
                        );
                    }
                    for probe in batches * per_batch..len {
                        for vector in 0..V {
                            let set = avoiding::<_, GROUPS>(isa, tables, places, probe, vector);
                            counted_singly = counted_singly.add_words(set.count_ones_in_words());
                        }
                    }
                }
                counter.total() + counted_singly.sum_of_words()
            },
        )
    }
}

/// Finds each probe's places in eight tables: it spreads eight groups of its `relevant` bits over bytes, after some
/// bits that are `skipped`. Without PEXT the relevant bits have no gaps, and the tables ignore the ones above them.
#[inline(always)]
fn locate(
    isa: Isa<impl Level>,
    probes: &[u64],
    relevant: u64,
    skipped: u32,
    places: &mut [[u8; 8]],
) {
    if isa.has_pext() {
        for (place, &probe) in places.iter_mut().zip(probes) {
            let bits = isa.extract_bits(probe, relevant) >> skipped;
            *place = isa.deposit_bits(bits, 0xfcfc_fcfc_fcfc_fcfc).to_le_bytes();
        }
        return;
    }
    // The 48 bits are moved apart in three steps: two runs of 24, four of 12, and eight of 6.
    for (place, &probe) in places.iter_mut().zip(probes) {
        let bits = probe >> skipped;
        let bits = bits & 0xff_ffff | (bits & 0xffff_ff00_0000) << 8;
        let bits = bits & 0xfff_0000_0fff | (bits & 0xff_f000_00ff_f000) << 4;
        *place =
            ((bits & 0x3f_003f_003f_003f) << 2 | (bits & 0xfc0_0fc0_0fc0_0fc0) << 4).to_le_bytes();
    }
}

/// For each combination of three diagonals, given by their slices, the members of `all` that avoid it.
#[inline(always)]
fn avoiding_three<S: Level>(all: Vector<S>, [a, b, c]: [Vector<S>; 3]) -> [Vector<S>; 8] {
    let not_a = all.and_not(a);
    let not_b = all.and_not(b);
    let neither = all.and_not(a | b);
    [
        all,
        not_a,
        not_b,
        neither,
        all.and_not(c),
        not_a.and_not(c),
        not_b.and_not(c),
        neither.and_not(c),
    ]
}

/// One vector of the set of the targets that avoid all of a probe's diagonals.
#[inline(always)]
fn avoiding<S: Level, const GROUPS: usize>(
    isa: Isa<S>,
    tables: &[Table; MOST_GROUPS],
    places: &Places,
    probe: usize,
    vector: usize,
) -> Vector<S> {
    let mut set = isa.in_each_word(!0);
    for (group, table) in tables[..GROUPS].iter().enumerate() {
        let place = usize::from(places[group / 8][probe][group % 8]);
        set = set & isa.words(&table.words[vector * HALF_TABLE + place * (S::WORDS / 4)..]);
    }
    set
}

/// Transposes a 64 by 64 matrix of bits in each word at once, by swapping ever smaller
/// blocks. Only the first `wanted` rows are finished.
#[inline(always)]
fn transpose<S: Level>(isa: Isa<S>, rows: &mut [Vector<S>; 64], wanted: usize) {
    for first in 0..8 {
        swap_blocks::<S, 8>(isa, rows, first);
    }
    for group in 0..wanted.div_ceil(8).min(8) {
        swap_blocks::<S, 1>(isa, rows, 8 * group);
    }
}

/// Swaps three sizes of block among eight rows that are `STRIDE` apart, while those are in
/// registers.
#[inline(always)]
fn swap_blocks<S: Level, const STRIDE: usize>(
    isa: Isa<S>,
    rows: &mut [Vector<S>; 64],
    first: usize,
) {
    let mut eight: [Vector<S>; 8] = array::from_fn(|at| rows[first + at * STRIDE]);
    for step in [4, 2, 1] {
        let size = (step * STRIDE) as u32;
        let low_blocks = isa.in_each_word(u64::MAX / ((1 << size) + 1));
        for at in 0..8 {
            if at & step == 0 {
                let differing = (eight[at].shift_words_right(size) ^ eight[at + step]) & low_blocks;
                eight[at + step] = eight[at + step] ^ differing;
                eight[at] = eight[at] ^ differing.shift_words_left(size);
            }
        }
    }
    for (at, &row) in eight.iter().enumerate() {
        rows[first + at * STRIDE] = row;
    }
}

/// A population count by carry-save adders. Each position has a three-bit counter, and
/// only the carries out of those go through a popcount.
struct HarleySeal<S: Level> {
    ones: Vector<S>,
    twos: Vector<S>,
    fours: Vector<S>,
    /// In each word, a number of carries.
    eights: Vector<S>,
}

/// A carry-save adder: adds two bits to a `digit` in every position, and returns the carries.
#[inline(always)]
fn add<S: Level>(digit: &mut Vector<S>, a: Vector<S>, b: Vector<S>) -> Vector<S> {
    let odd = a ^ b;
    let carry = a & b | odd & *digit;
    *digit = *digit ^ odd;
    carry
}

impl<S: Level> HarleySeal<S> {
    #[inline(always)]
    fn add_eight(&mut self, set: impl Fn(usize) -> Vector<S>) {
        let twos_a = add(&mut self.ones, set(0), set(1));
        let twos_b = add(&mut self.ones, set(2), set(3));
        let fours_a = add(&mut self.twos, twos_a, twos_b);

        let twos_a = add(&mut self.ones, set(4), set(5));
        let twos_b = add(&mut self.ones, set(6), set(7));
        let fours_b = add(&mut self.twos, twos_a, twos_b);

        let eights = add(&mut self.fours, fours_a, fours_b);
        self.eights = self.eights.add_words(eights.count_ones_in_words());
    }

    #[inline(always)]
    fn total(self) -> u64 {
        let mut total = self.eights;
        for digit in [self.fours, self.twos, self.ones] {
            total = total.add_words(total).add_words(digit.count_ones_in_words());
        }
        total.sum_of_words()
    }
}
