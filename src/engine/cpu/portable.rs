//! The instruction set that every processor has, in safe Rust.

use std::{
    array,
    ops::{BitAnd, BitOr, BitXor},
};

use super::{Isa, Vector};
use crate::engine::bits::Ones;

#[derive(Clone, Copy)]
pub(in crate::engine) struct Portable;

#[derive(Clone, Copy)]
pub(in crate::engine) struct Words([u64; 4]);

impl Isa for Portable {
    type Vector = Words;

    #[inline(always)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }

    #[inline(always)]
    fn extract_bits(self, value: u64, mask: u64) -> u64 {
        Ones(value & mask)
            .fold(0, |packed, bit| packed | 1 << (mask & ((1 << bit) - 1)).count_ones())
    }

    #[inline(always)]
    fn deposit_bits(self, value: u64, mask: u64) -> u64 {
        Ones(mask).enumerate().fold(0, |spread, (from, to)| spread | (value >> from & 1) << to)
    }

    #[inline(always)]
    fn prefetch(self, _: &[u64], _: usize) {}

    #[inline(always)]
    fn words(self, words: [u64; 4]) -> Words {
        Words(words)
    }

    #[inline(always)]
    fn lanes(self, lanes: [u32; 8]) -> Words {
        Words(array::from_fn(|word| {
            u64::from(lanes[2 * word]) | u64::from(lanes[2 * word + 1]) << 32
        }))
    }
}

impl Words {
    #[inline(always)]
    fn each_word(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(array::from_fn(|word| combine(self.0[word], other.0[word])))
    }

    #[inline(always)]
    fn each_lane(self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        let (a, b) = (self.to_lanes(), other.to_lanes());
        Portable.lanes(array::from_fn(|lane| combine(a[lane], b[lane])))
    }
}

#[inline(always)]
fn select<T, const N: usize>(parts: [T; N], test: impl Fn(T) -> bool) -> u32 {
    parts.into_iter().enumerate().map(|(at, part)| u32::from(test(part)) << at).sum()
}

#[inline(always)]
fn keep<T: Copy, const N: usize>(parts: [T; N], selection: u32) -> [T; N] {
    let (mut kept, mut len) = (parts, 0);
    for (at, part) in parts.into_iter().enumerate() {
        kept[len] = part;
        len += (selection >> at & 1) as usize;
    }
    kept
}

macro_rules! bitwise {
    ($($operator:ident $method:ident),+) => {$(
        impl $operator for Words {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.each_word(other, u64::$method)
            }
        }
    )+};
}
bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

/// Writes methods that are always inlined.
macro_rules! inlined {
    ($(fn $name:ident $parameters:tt -> $result:ty = $body:expr;)+) => {$(
        #[inline(always)]
        fn $name $parameters -> $result {
            $body
        }
    )+};
}

impl Vector for Words {
    inlined! {
        fn and_not(self, other: Self) -> Self = self.each_word(other, |a, b| a & !b);

        fn to_words(self) -> [u64; 4] = self.0;
        fn add_words(self, other: Self) -> Self = self.each_word(other, u64::wrapping_add);
        fn shift_words_left(self, by: u32) -> Self = Self(self.0.map(|word| word << by));
        fn shift_words_right(self, by: u32) -> Self = Self(self.0.map(|word| word >> by));
        fn count_ones_in_words(self) -> Self = Self(self.0.map(|word| word.count_ones().into()));
        fn zero_words(self) -> u32 = select(self.0, |word| word == 0);
        fn negative_words(self) -> u32 = select(self.0, |word| word >> 63 == 1);
        fn keep_words(self, selection: u32) -> Self = Self(keep(self.0, selection));

        fn to_lanes(self) -> [u32; 8] = array::from_fn(|at| (self.0[at / 2] >> (at % 2 * 32)) as u32);
        fn add_lanes(self, other: Self) -> Self = self.each_lane(other, u32::wrapping_add);
        fn negate_lanes(self) -> Self = self.each_lane(self, |a, _| a.wrapping_neg());
        fn min_lanes(self, other: Self) -> Self = self.each_lane(other, u32::min);
        fn shift_lanes_left(self, by: Self) -> Self = self.each_lane(by, u32::wrapping_shl);
        fn shift_lanes_right(self, by: Self) -> Self = self.each_lane(by, u32::wrapping_shr);
        fn mark_zero_lanes(self) -> Self = self.each_lane(self, |a, _| if a == 0 { !0 } else { 0 });
        fn zero_lanes(self) -> u32 = select(self.to_lanes(), |lane| lane == 0);
        fn drop_lanes(self, selection: u8) -> Self =
            Portable.lanes(keep(self.to_lanes(), (!selection).into()));
    }
}
