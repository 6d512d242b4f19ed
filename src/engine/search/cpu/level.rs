//! The few operations that each level of instructions does in its own way.

use fearless_simd::{Fallback, prelude::*, u8x16, u32x8, u64x4};

/// A set of instructions, and the width of the vectors that the kernels use with it. A *selection* has one bit for each
/// word or lane, the first lowest.
pub(crate) trait Level: Copy + Send + Sync {
    type Simd: Simd;
    /// One vector, seen as *words* of 64 bits and as *lanes* of 32.
    type Words: SimdInt<Self::Simd, Element = u64>;
    type Lanes: SimdInt<
            Self::Simd,
            Element = u32,
            ByteVector = <Self::Words as SimdBase<Self::Simd>>::ByteVector,
        >;

    const WORDS: usize = <Self::Words as SimdBase<Self::Simd>>::LEN;
    const LANES: usize = 2 * Self::WORDS;
    const HAS_PEXT: bool = false;
    /// Whether one instruction counts the ones of each word.
    const HAS_POPCOUNT: bool = false;

    fn simd(self) -> Self::Simd;

    fn pext(self, _value: u64, _mask: u64) -> u64 {
        unreachable!("only a level that has PEXT is asked")
    }

    fn pdep(self, _value: u64, _mask: u64) -> u64 {
        unreachable!("only a level that has PEXT is asked")
    }

    #[inline(always)]
    fn prefetch(self, _: *const u64) {}

    /// The selected words at the front of a vector, and anything after them, are written to `out`.
    fn keep_words(words: Self::Words, selection: u32, out: &mut [u64]);

    /// The same for the lanes that are not selected.
    fn drop_lanes(lanes: Self::Lanes, selection: u32, out: &mut [u32]);
}

/// The items of a level that is its own token, and whose vectors have 256 bits.
macro_rules! of_256_bits {
    () => {
        type Simd = Self;
        type Words = fearless_simd::u64x4<Self>;
        type Lanes = fearless_simd::u32x8<Self>;

        #[inline(always)]
        fn simd(self) -> Self {
            self
        }
    };
    (in two registers) => {
        of_256_bits!();

        #[inline(always)]
        fn keep_words(words: Self::Words, selection: u32, out: &mut [u64]) {
            $crate::engine::search::cpu::level::keep_words_by_halves(words, selection, out);
        }

        #[inline(always)]
        fn drop_lanes(lanes: Self::Lanes, selection: u32, out: &mut [u32]) {
            $crate::engine::search::cpu::level::drop_lanes_by_halves(lanes, selection, out);
        }
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use of_256_bits;

/// Vectors of 512 bits, on the instructions of `S`.
#[cfg(any(target_arch = "x86_64", test))]
#[derive(Clone, Copy)]
pub(crate) struct Wide<S>(pub(super) S);

/// The items of such a level. They are the same for AVX-512 as for the emulation that tests them.
#[cfg(any(target_arch = "x86_64", test))]
macro_rules! of_512_bits {
    ($simd:ty) => {
        type Simd = $simd;
        type Words = fearless_simd::u64x8<$simd>;
        type Lanes = fearless_simd::u32x16<$simd>;
        const HAS_POPCOUNT: bool = true;

        #[inline(always)]
        fn simd(self) -> $simd {
            self.0
        }

        #[inline(always)]
        fn keep_words(words: Self::Words, selection: u32, out: &mut [u64]) {
            words.compress(SimdMask::from_bitmask(words.simd, selection.into())).store_slice(out);
        }

        #[inline(always)]
        fn drop_lanes(lanes: Self::Lanes, selection: u32, out: &mut [u32]) {
            let kept = !selection & 0xffff;
            lanes.compress(SimdMask::from_bitmask(lanes.simd, kept.into())).store_slice(out);
        }
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use of_512_bits;

#[cfg(test)]
impl Level for Wide<Fallback> {
    of_512_bits!(Fallback);
}

#[allow(dead_code, reason = "some processors have no vectors of 128 bits")]
#[inline(always)]
pub(super) fn keep_words_by_halves<S: Simd>(words: u64x4<S>, selection: u32, out: &mut [u64]) {
    static SHUFFLES: [[u8; 16]; 4] = shuffles(8, true);
    let (low, high) = words.split();
    let low_selection = selection as usize % 4;
    let high_selection = selection as usize / 4 % 4;
    // For two bits, this is their popcount.
    let kept_of_low = low_selection.div_ceil(2);
    low.swizzle_dyn(u8x16::simd_from(words.simd, SHUFFLES[low_selection]))
        .store_slice(&mut out[..2]);
    high.swizzle_dyn(u8x16::simd_from(words.simd, SHUFFLES[high_selection]))
        .store_slice(&mut out[kept_of_low..][..2]);
}

#[allow(dead_code, reason = "some processors have no vectors of 128 bits")]
#[inline(always)]
pub(super) fn drop_lanes_by_halves<S: Simd>(lanes: u32x8<S>, selection: u32, out: &mut [u32]) {
    static SHUFFLES: [[u8; 16]; 16] = shuffles(4, false);
    let (low, high) = lanes.split();
    let low_selection = selection as usize % 16;
    let high_selection = selection as usize / 16 % 16;
    let kept_of_low = 4 - low_selection.count_ones() as usize;
    low.swizzle_dyn(u8x16::simd_from(lanes.simd, SHUFFLES[low_selection]))
        .store_slice(&mut out[..4]);
    high.swizzle_dyn(u8x16::simd_from(lanes.simd, SHUFFLES[high_selection]))
        .store_slice(&mut out[kept_of_low..][..4]);
}

/// A table for left-packing a vector of `N` units, in parts that are `width` units wide. For each selection of parts,
/// it has the shuffle of the units that brings those parts to the front whose bit is as `wanted`.
pub(super) const fn shuffles<const N: usize, const SELECTIONS: usize>(
    width: usize,
    wanted: bool,
) -> [[u8; N]; SELECTIONS] {
    let mut shuffles = [[0; N]; SELECTIONS];
    let mut selection = 0;
    while selection < SELECTIONS {
        let mut len = 0;
        let mut unit = 0;
        while unit < N {
            if (selection >> (unit / width) & 1 == 1) == wanted {
                shuffles[selection][len] = unit as u8;
                len += 1;
            }
            unit += 1;
        }
        selection += 1;
    }
    shuffles
}

#[cfg(target_arch = "aarch64")]
impl Level for fearless_simd::Neon {
    of_256_bits!(in two registers);
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
impl Level for fearless_simd::WasmSimd128 {
    of_256_bits!(in two registers);
}

/// With no vectors, moving whole parts is quicker than moving their bytes.
impl Level for Fallback {
    of_256_bits!();

    #[inline(always)]
    fn keep_words(words: u64x4<Self>, selection: u32, out: &mut [u64]) {
        keep::<_, 4>(words.into(), selection, out);
    }

    #[inline(always)]
    fn drop_lanes(lanes: u32x8<Self>, selection: u32, out: &mut [u32]) {
        keep::<_, 8>(lanes.into(), !selection, out);
    }
}

/// Every part is written, and the next overwrites one that is not selected, which spares a branch.
#[inline(always)]
fn keep<T: Copy, const N: usize>(parts: [T; N], selection: u32, out: &mut [T]) {
    let mut len = 0;
    for (at, &part) in parts.iter().enumerate() {
        out[len] = part;
        len += (selection >> at & 1) as usize;
    }
}
