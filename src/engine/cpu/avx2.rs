//! AVX2 and BMI2. This is the only `unsafe` code in the crate.
//!
//! Every operation works on registers, so the one thing that could go wrong is
//! a processor without these instructions. Both types here can be had only through
//! [`Avx2::detect`], which rules that out. `docs/performance.md` gives the gain.
#![allow(unsafe_code)]

use std::{
    arch::x86_64::*,
    mem::transmute,
    ops::{BitAnd, BitOr, BitXor},
};

use super::{Isa, Vector};

/// Proof that the processor has AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Avx2(());

/// A register. It is made only by an [`Avx2`], and so is the same proof.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Register(__m256i);

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }
}

/// Writes safe methods whose bodies are intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident $parameters:tt -> $result:ty = $body:expr;)+) => {$(
        #[inline(always)]
        fn $name $parameters -> $result {
            // SAFETY: `self` proves that the processor has the instructions. The bodies touch no
            // memory, and transmute only between integers and vectors of one size.
            unsafe { $body }
        }
    )+};
}

impl Isa for Avx2 {
    type Vector = Register;

    #[inline(always)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(code: impl FnOnce() -> R) -> R {
            code()
        }
        // SAFETY: `self` exists only if `detect` found all these features.
        unsafe { with_features(code) }
    }

    #[inline(always)]
    fn prefetch(self, words: &[u64], at: usize) {
        // SAFETY: a prefetch is a hint that never faults, and every x86-64 processor has it.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(words.as_ptr().wrapping_add(at).cast()) }
    }

    intrinsics! {
        fn extract_bits(self, value: u64, mask: u64) -> u64 = _pext_u64(value, mask);
        fn deposit_bits(self, value: u64, mask: u64) -> u64 = _pdep_u64(value, mask);
        fn words(self, words: [u64; 4]) -> Register = Register(transmute::<[u64; 4], __m256i>(words));
        fn lanes(self, lanes: [u32; 8]) -> Register = Register(transmute::<[u32; 8], __m256i>(lanes));
    }
}

impl BitAnd for Register {
    type Output = Self;
    intrinsics! { fn bitand(self, other: Self) -> Self = Self(_mm256_and_si256(self.0, other.0)); }
}

impl BitOr for Register {
    type Output = Self;
    intrinsics! { fn bitor(self, other: Self) -> Self = Self(_mm256_or_si256(self.0, other.0)); }
}

impl BitXor for Register {
    type Output = Self;
    intrinsics! { fn bitxor(self, other: Self) -> Self = Self(_mm256_xor_si256(self.0, other.0)); }
}

/// For each selection of parts that are `width` lanes wide, the order that brings them to the
/// front.
const fn orders<const SELECTIONS: usize>(width: u32, selected: usize) -> [__m256i; SELECTIONS] {
    let mut orders = [ZERO; SELECTIONS];
    let mut selection = 0;
    while selection < SELECTIONS {
        let (mut order, mut len, mut lane) = ([0; 8], 0, 0);
        while lane < 8 {
            if selection >> (lane / width) & 1 == selected {
                order[len] = lane;
                len += 1;
            }
            lane += 1;
        }
        orders[selection] = constant(order);
        selection += 1;
    }
    orders
}

const fn constant(lanes: [u32; 8]) -> __m256i {
    // SAFETY: any 32 bytes are a valid vector, and no instruction is run to make it.
    unsafe { transmute(lanes) }
}

static KEEP_WORDS: [__m256i; 16] = orders(2, 1);
static DROP_LANES: [__m256i; 256] = orders(1, 0);
const ZERO: __m256i = constant([0; 8]);
const LOW_NIBBLES: __m256i = constant([0x0f0f_0f0f; 8]);
/// One byte for each number below 16, which holds its number of set bits; twice over.
const ONES_IN_NIBBLE: __m256i = {
    let [a, b, c, d] = [0x0201_0100, 0x0302_0201, 0x0302_0201, 0x0403_0302];
    constant([a, b, c, d, a, b, c, d])
};

impl Vector for Register {
    intrinsics! {
        fn and_not(self, other: Self) -> Self = Self(_mm256_andnot_si256(other.0, self.0));

        fn to_words(self) -> [u64; 4] = transmute::<__m256i, [u64; 4]>(self.0);
        fn add_words(self, other: Self) -> Self = Self(_mm256_add_epi64(self.0, other.0));
        fn shift_words_left(self, by: u32) -> Self =
            Self(_mm256_sllv_epi64(self.0, _mm256_set1_epi64x(by.into())));
        fn shift_words_right(self, by: u32) -> Self =
            Self(_mm256_srlv_epi64(self.0, _mm256_set1_epi64x(by.into())));
        fn count_ones_in_words(self) -> Self = {
            let low = _mm256_and_si256(self.0, LOW_NIBBLES);
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(self.0), LOW_NIBBLES);
            let low = _mm256_shuffle_epi8(ONES_IN_NIBBLE, low);
            let high = _mm256_shuffle_epi8(ONES_IN_NIBBLE, high);
            Self(_mm256_sad_epu8(_mm256_add_epi8(low, high), ZERO))
        };
        fn zero_words(self) -> u32 = Self(_mm256_cmpeq_epi64(self.0, ZERO)).negative_words();
        fn negative_words(self) -> u32 = _mm256_movemask_pd(_mm256_castsi256_pd(self.0)) as u32;
        fn keep_words(self, selection: u32) -> Self =
            Self(_mm256_permutevar8x32_epi32(self.0, KEEP_WORDS[selection as usize % 16]));

        fn to_lanes(self) -> [u32; 8] = transmute::<__m256i, [u32; 8]>(self.0);
        fn add_lanes(self, other: Self) -> Self = Self(_mm256_add_epi32(self.0, other.0));
        fn negate_lanes(self) -> Self = Self(_mm256_sub_epi32(ZERO, self.0));
        fn min_lanes(self, other: Self) -> Self = Self(_mm256_min_epu32(self.0, other.0));
        fn shift_lanes_left(self, by: Self) -> Self = Self(_mm256_sllv_epi32(self.0, by.0));
        fn shift_lanes_right(self, by: Self) -> Self = Self(_mm256_srlv_epi32(self.0, by.0));
        fn mark_zero_lanes(self) -> Self = Self(_mm256_cmpeq_epi32(self.0, ZERO));
        fn zero_lanes(self) -> u32 =
            _mm256_movemask_ps(_mm256_castsi256_ps(self.mark_zero_lanes().0)) as u32;
        fn drop_lanes(self, selection: u8) -> Self =
            Self(_mm256_permutevar8x32_epi32(self.0, DROP_LANES[usize::from(selection)]));
    }
}
