//! Processor features, chosen at run time.
//!
//! A hot loop is written once, generic over [`Isa`], and compiled for each instruction set. A value
//! of [`Avx2`] is proof that the processor has the instructions, so its methods are safe to call.
//! [`Portable`] is its safe twin, and the tests compare the two.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::ops::{BitAnd, BitOr, BitXor};

#[cfg(target_arch = "x86_64")]
pub(super) use self::avx2::Avx2;
pub(super) use self::portable::Portable;

/// Setting this variable to 1 makes every engine use the portable code.
const PORTABLE_VARIABLE: &str = "BOARDCOVER_PORTABLE";

/// Whether the user has asked for the portable code.
pub(crate) fn portable_requested() -> bool {
    std::env::var_os(PORTABLE_VARIABLE).is_some_and(|value| value == "1")
}

/// An instruction set.
pub(super) trait Isa: Copy + Send + Sync {
    type Vector: Vector;

    /// Calls `code` with this instruction set enabled for all that is inlined into it. So mark
    /// the closure `#[inline(always)]`, and the functions that it calls.
    fn run<R>(self, code: impl FnOnce() -> R) -> R;

    /// The bits of `value` that `mask` selects, packed together at the low end.
    fn extract_bits(self, value: u64, mask: u64) -> u64;

    /// The inverse: the low bits of `value`, spread out to the places that `mask` selects.
    fn deposit_bits(self, value: u64, mask: u64) -> u64;

    /// Says that `words[at]` will soon be read. It does no harm if that is past the end.
    fn prefetch(self, words: &[u64], at: usize);

    fn words(self, words: [u64; 4]) -> Self::Vector;
    fn lanes(self, lanes: [u32; 8]) -> Self::Vector;
}

/// 256 bits, seen as four *words* of 64 bits or as eight *lanes* of 32. A *selection* has one bit
/// for each word or lane, the first lowest.
pub(super) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn and_not(self, other: Self) -> Self;

    fn to_words(self) -> [u64; 4];
    fn add_words(self, other: Self) -> Self;
    /// Shifts are by less than 64.
    fn shift_words_left(self, by: u32) -> Self;
    fn shift_words_right(self, by: u32) -> Self;
    fn count_ones_in_words(self) -> Self;
    fn zero_words(self) -> u32;
    /// The selection of the words whose top bit is set.
    fn negative_words(self) -> u32;
    /// Moves the selected words to the front. The others become unspecified.
    fn keep_words(self, selection: u32) -> Self;

    fn to_lanes(self) -> [u32; 8];
    fn add_lanes(self, other: Self) -> Self;
    fn negate_lanes(self) -> Self;
    fn min_lanes(self, other: Self) -> Self;
    /// Each lane is shifted by the same lane of `by`, which is less than 32.
    fn shift_lanes_left(self, by: Self) -> Self;
    fn shift_lanes_right(self, by: Self) -> Self;
    /// All ones in each lane that is 0, and 0 in the others.
    fn mark_zero_lanes(self) -> Self;
    fn zero_lanes(self) -> u32;
    /// Moves the lanes that are not selected to the front. The others become unspecified.
    fn drop_lanes(self, selection: u8) -> Self;
}

/// Evaluates `$body` with `$isa` bound to the best instruction set that `$settings` allows.
macro_rules! with_best_isa {
    ($settings:expr, |$isa:ident| $body:expr) => {
        match $crate::engine::cpu::Avx2::detect().filter(|_| !$settings.portable) {
            Some($isa) => $body,
            None => {
                let $isa = $crate::engine::cpu::Portable;
                $body
            }
        }
    };
}
pub(super) use with_best_isa;

/// Other architectures never detect it.
#[cfg(not(target_arch = "x86_64"))]
pub(super) struct Avx2;

#[cfg(not(target_arch = "x86_64"))]
impl Avx2 {
    pub fn detect() -> Option<Portable> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The result of every operation on some random input.
    fn results<I: Isa>(isa: I, seed: u64) -> Vec<Vec<u64>> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sparse = || [(); 8].map(|()| random.u32(..) * u32::from(random.bool()));
        let (a, b, by) =
            (isa.lanes(sparse()), isa.lanes(sparse()), isa.lanes(sparse().map(|it| it % 32)));
        let (shift, words, lanes) = (random.u32(..64), random.u32(..16), random.u8(..));
        let vectors = [
            a & b,
            a | b,
            a ^ b,
            a.and_not(b),
            isa.words(a.to_words()),
            a.add_words(b),
            a.shift_words_left(shift),
            a.shift_words_right(shift),
            a.count_ones_in_words(),
            a.add_lanes(b),
            a.negate_lanes(),
            a.min_lanes(b),
            a.shift_lanes_left(by),
            a.shift_lanes_right(by),
            a.mark_zero_lanes(),
        ];
        let [x, y, ..] = a.to_words();
        let others = [
            vec![isa.extract_bits(x, y), isa.deposit_bits(x, y)],
            [a.zero_words(), a.negative_words(), a.zero_lanes()].map(u64::from).to_vec(),
            a.keep_words(words).to_words()[..words.count_ones() as usize].to_vec(),
            a.drop_lanes(lanes).to_lanes().map(u64::from)[..lanes.count_zeros() as usize].to_vec(),
        ];
        vectors.iter().map(|vector| vector.to_words().to_vec()).chain(others).collect()
    }

    #[test]
    fn every_instruction_agrees_with_its_portable_twin() {
        let Some(avx2) = Avx2::detect() else { return };
        for seed in 0..2000 {
            assert_eq!(results(avx2, seed), results(Portable, seed), "seed {seed}");
        }
    }
}
