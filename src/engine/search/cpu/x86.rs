//! What AVX-512, AVX2, BMI2 and SSE do better than the portable operations.

use std::{arch::x86_64::*, sync::LazyLock};

use fearless_simd::{Avx2, Avx512, Sse4_2, kernel, prelude::*, u32x8, u64x4};

use super::level::{Level, Wide, of_256_bits, of_512_bits, shuffles};

/// Before Zen 3, AMD's processors take up to 290 cycles for PEXT or PDEP, and so do Hygon's.
pub(super) fn has_fast_pext() -> bool {
    static IS_FAST: LazyLock<bool> = LazyLock::new(|| {
        let cpu = raw_cpuid::CpuId::new();
        match (cpu.get_vendor_info(), cpu.get_feature_info()) {
            (Some(vendor), Some(features)) => is_fast(vendor.as_str(), features.family_id()),
            _ => false,
        }
    });
    *IS_FAST
}

pub(super) fn is_fast(vendor: &str, family: u8) -> bool {
    const ZEN_3: u8 = 0x19;
    family >= ZEN_3 || !matches!(vendor, "AuthenticAMD" | "HygonGenuine")
}

/// For each of eight lanes, the lane that it is taken from. The alignment keeps it within one cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Shuffle {
    sources: [u32; 8],
}

const fn widened<const N: usize>(shuffles: [[u8; 8]; N]) -> [Shuffle; N] {
    let mut wide = [Shuffle { sources: [0; 8] }; N];
    let mut at = 0;
    while at < 8 * N {
        wide[at / 8].sources[at % 8] = shuffles[at / 8][at % 8] as u32;
        at += 1;
    }
    wide
}

kernel!(
    #[inline(always)]
    fn permute(avx2: Avx2, lanes: u32x8<Avx2>, shuffle: &Shuffle) -> u32x8<Avx2> {
        let sources = u32x8::simd_from(avx2, shuffle.sources);
        _mm256_permutevar8x32_epi32(lanes.into(), sources.into()).simd_into(avx2)
    }
);

kernel!(
    #[inline(always)]
    fn prefetch(_sse: Sse4_2, word: *const u64) {
        _mm_prefetch::<_MM_HINT_T0>(word.cast());
    }
);

impl Level for Sse4_2 {
    of_256_bits!(in two registers);

    #[inline(always)]
    fn prefetch(self, word: *const u64) {
        prefetch(self, word);
    }
}

/// The items of a level whose token, of the type `$simd`, vouches for BMI2.
macro_rules! with_bmi2 {
    ($simd:ident) => {
        const HAS_PEXT: bool = true;

        #[inline(always)]
        fn pext(self, value: u64, mask: u64) -> u64 {
            kernel!(
                #[inline(always)]
                fn pext(_simd: $simd, value: u64, mask: u64) -> u64 {
                    _pext_u64(value, mask)
                }
            );
            pext(self.simd(), value, mask)
        }

        #[inline(always)]
        fn pdep(self, value: u64, mask: u64) -> u64 {
            kernel!(
                #[inline(always)]
                fn pdep(_simd: $simd, value: u64, mask: u64) -> u64 {
                    _pdep_u64(value, mask)
                }
            );
            pdep(self.simd(), value, mask)
        }

        #[inline(always)]
        fn prefetch(self, word: *const u64) {
            kernel!(
                #[inline(always)]
                fn prefetch(_simd: $simd, word: *const u64) {
                    _mm_prefetch::<_MM_HINT_T0>(word.cast());
                }
            );
            prefetch(self.simd(), word);
        }
    };
}

impl Level for Avx2 {
    of_256_bits!();
    with_bmi2!(Avx2);

    #[inline(always)]
    fn keep_words(words: u64x4<Self>, selection: u32, out: &mut [u64]) {
        static SHUFFLES: [Shuffle; 16] = widened(shuffles(2, true));
        let kept: u64x4<Self> =
            permute(words.simd, words.bitcast(), &SHUFFLES[selection as usize % 16]).bitcast();
        kept.store_slice(out);
    }

    #[inline(always)]
    fn drop_lanes(lanes: u32x8<Self>, selection: u32, out: &mut [u32]) {
        static SHUFFLES: [Shuffle; 256] = widened(shuffles(1, false));
        permute(lanes.simd, lanes, &SHUFFLES[selection as usize % 256]).store_slice(out);
    }
}

impl Level for Wide<Avx512> {
    of_512_bits!(Avx512);
    with_bmi2!(Avx512);
}
