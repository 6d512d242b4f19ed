//! The vector that the kernels are written in.

use std::ops::{BitAnd, BitOr, BitXor};

use fearless_simd::{i64x4, prelude::*, u32x8, u64x4};

use super::Level;

/// 256 bits, seen as four *words* of 64 bits or as eight *lanes* of 32. With 128-bit registers it takes two.
/// A *selection* has one bit for each word or lane, the first lowest.
#[derive(Clone, Copy)]
pub(crate) struct Vector<S: Level>(pub(super) u64x4<S>);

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
        pub fn and_not(self, other: Self) -> Self = Self(self.0 & !other.0);

        pub fn to_words(self) -> [u64; 4] = self.0.into();
        pub fn add_words(self, other: Self) -> Self = Self(self.0 + other.0);
        /// Shifts are by less than 64.
        pub fn shift_words_left(self, by: u32) -> Self = Self(self.0 << by);
        pub fn shift_words_right(self, by: u32) -> Self = Self(self.0 >> by);
        pub fn count_ones_in_words(self) -> Self = Self(self.0.count_ones());
        pub fn zero_words(self) -> u32 = self.0.simd_eq(0).to_bitmask() as u32;
        /// The selection of the words whose top bit is set.
        pub fn negative_words(self) -> u32 = self.0.bitcast::<i64x4<S>>().simd_lt(0).to_bitmask() as u32;
        /// Writes the selected words to the front of `out`, and anything after them.
        pub fn keep_words(self, selection: u32, out: &mut [u64; 4]) -> () =
            self.0.simd.keep_words(self.0, selection, out);

        fn lanes(self) -> u32x8<S> = self.0.bitcast();
        fn of(lanes: u32x8<S>) -> Self = Self(lanes.bitcast());
        pub fn to_lanes(self) -> [u32; 8] = self.lanes().into();
        pub fn add_lanes(self, other: Self) -> Self = Self::of(self.lanes() + other.lanes());
        pub fn negate_lanes(self) -> Self = Self::of(u32x8::splat(self.0.simd, 0) - self.lanes());
        pub fn min_lanes(self, other: Self) -> Self = Self::of(self.lanes().min(other.lanes()));
        /// Shifts are by less than 32.
        pub fn shift_lanes_left(self, by: u32) -> Self = Self::of(self.lanes() << by);
        pub fn shift_lanes_right(self, by: u32) -> Self = Self::of(self.lanes() >> by);
        /// All ones in each lane that is 0, and 0 in the others.
        pub fn mark_zero_lanes(self) -> Self = Self(self.lanes().simd_eq(0).to_vector().bitcast());
        pub fn zero_lanes(self) -> u8 = self.lanes().simd_eq(0).to_bitmask() as u8;
        /// Writes the lanes that are not selected to the front of `out`, and anything after them.
        pub fn drop_lanes(self, selection: u8, out: &mut [u32; 8]) -> () =
            self.0.simd.drop_lanes(self.lanes(), selection, out);
    }
}
