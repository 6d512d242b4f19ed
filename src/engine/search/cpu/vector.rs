//! The vector that the kernels are written in.

use std::ops::{BitAnd, BitOr, BitXor};

use fearless_simd::prelude::*;

use super::Level;

/// The *words* of 64 bits or the *lanes* of 32 that a [`Level`] has room for: four or eight, and twice as many. With
/// 128-bit registers it takes two. A *selection* has one bit for each word or lane, the first lowest.
#[derive(Clone, Copy)]
pub(crate) struct Vector<S: Level>(pub(super) S::Words);

macro_rules! bitwise {
    ($($operator:ident $method:ident),+) => {$(
        impl<S: Level> $operator for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )+};
}
bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

/// Writes methods that are always inlined.
macro_rules! inlined {
    ($($(#[$doc:meta])* $visible:vis fn $name:ident $parameters:tt -> $result:ty = $body:expr;)+) => {$(
        $(#[$doc])*
        #[inline(always)]
        $visible fn $name $parameters -> $result {
            $body
        }
    )+};
}

impl<S: Level> Vector<S> {
    inlined! {
        fn zero(self) -> Self = self.and_not(self);
        pub fn and_not(self, other: Self) -> Self = Self(self.0 & !other.0);

        /// Writes the words to the front of `out`.
        pub fn store_words(self, out: &mut [u64]) -> () = self.0.store_slice(&mut out[..S::WORDS]);
        pub fn sum_of_words(self) -> u64 = self.0.reduce_sum();
        pub fn add_words(self, other: Self) -> Self = Self(self.0 + other.0);
        /// Shifts are by less than 64.
        pub fn shift_words_left(self, by: u32) -> Self = Self(self.0 << by);
        pub fn shift_words_right(self, by: u32) -> Self = Self(self.0 >> by);
        pub fn count_ones_in_words(self) -> Self = Self(self.0.count_ones());
        pub fn zero_words(self) -> u32 = self.0.simd_eq(0).to_bitmask() as u32;
        /// The selection of the words whose top bit is set.
        pub fn negative_words(self) -> u32 = self.0.cast_signed().simd_lt(self.zero().0.cast_signed()).to_bitmask() as u32;
        /// Writes the selected words to the front of `out`, and anything after them.
        pub fn keep_words(self, selection: u32, out: &mut [u64]) -> () =
            S::keep_words(self.0, selection, &mut out[..S::WORDS]);

        fn lanes(self) -> S::Lanes = self.0.bitcast();
        fn of(lanes: S::Lanes) -> Self = Self(lanes.bitcast());
        pub fn sum_of_lanes(self) -> u32 = self.lanes().reduce_sum();
        pub fn add_lanes(self, other: Self) -> Self = Self::of(self.lanes() + other.lanes());
        pub fn negate_lanes(self) -> Self = Self::of(self.zero().lanes() - self.lanes());
        pub fn min_lanes(self, other: Self) -> Self = Self::of(self.lanes().min(other.lanes()));
        /// Shifts are by less than 32.
        pub fn shift_lanes_left(self, by: u32) -> Self = Self::of(self.lanes() << by);
        pub fn shift_lanes_right(self, by: u32) -> Self = Self::of(self.lanes() >> by);
        /// All ones in each lane that is 0, and 0 in the others.
        pub fn mark_zero_lanes(self) -> Self = Self::of(self.lanes().simd_eq(0).select(self.zero().lanes() - 1, self.zero().lanes()));
        pub fn zero_lanes(self) -> u32 = self.lanes().simd_eq(0).to_bitmask() as u32;
        /// Writes the lanes that are not selected to the front of `out`, and anything after them.
        pub fn drop_lanes(self, selection: u32, out: &mut [u32]) -> () =
            S::drop_lanes(self.lanes(), selection, &mut out[..S::LANES]);
    }
}
