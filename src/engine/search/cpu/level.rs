//! The few operations that each level of instructions does in its own way.

use fearless_simd::{Fallback, prelude::*, u8x16, u32x8, u64x4};

/// The defaults are for vectors of 128 bits. A *selection* has one bit for each word or lane, the first lowest.
pub(crate) trait Level: Simd {
    const HAS_PEXT: bool = false;

    fn pext(self, _value: u64, _mask: u64) -> u64 {
        unreachable!("this level has said that it has none")
    }

    fn pdep(self, _value: u64, _mask: u64) -> u64 {
        unreachable!("this level has said that it has none")
    }

    #[inline(always)]
    fn prefetch(self, _: *const u64) {}

    /// Writes the selected words to the front of `out`, and anything after them.
    #[inline(always)]
    fn keep_words(self, words: u64x4<Self>, selection: u32, out: &mut [u64; 4]) {
        static ORDERS: [[u8; 16]; 4] = orders(8, true);
        let ((low, high), own) = (words.split(), selection as usize % 4);
        low.swizzle_dyn(u8x16::simd_from(self, ORDERS[own])).store_slice(&mut out[..2]);
        high.swizzle_dyn(u8x16::simd_from(self, ORDERS[selection as usize / 4 % 4]))
            .store_slice(&mut out[own.div_ceil(2)..][..2]);
    }

    /// The same for the lanes that are not selected.
    #[inline(always)]
    fn drop_lanes(self, lanes: u32x8<Self>, selection: u8, out: &mut [u32; 8]) {
        static ORDERS: [[u8; 16]; 16] = orders(4, false);
        let ((low, high), own) = (lanes.split(), usize::from(selection % 16));
        low.swizzle_dyn(u8x16::simd_from(self, ORDERS[own])).store_slice(&mut out[..4]);
        high.swizzle_dyn(u8x16::simd_from(self, ORDERS[usize::from(selection / 16)]))
            .store_slice(&mut out[4 - own.count_ones() as usize..][..4]);
    }
}

/// A vector has `N` units, in parts that are `width` units wide. For each selection of parts, this is the
/// order of units that brings those to the front whose selection is as `wanted`.
pub(super) const fn orders<const N: usize, const SELECTIONS: usize>(
    width: usize,
    wanted: bool,
) -> [[u8; N]; SELECTIONS] {
    let (mut orders, mut selection) = ([[0; N]; SELECTIONS], 0);
    while selection < SELECTIONS {
        let (mut len, mut unit) = (0, 0);
        while unit < N {
            if (selection >> (unit / width) & 1 == 1) == wanted {
                orders[selection][len] = unit as u8;
                len += 1;
            }
            unit += 1;
        }
        selection += 1;
    }
    orders
}

#[cfg(target_arch = "aarch64")]
impl Level for fearless_simd::Neon {}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
impl Level for fearless_simd::WasmSimd128 {}

/// With no vectors, moving whole parts is quicker than moving their bytes.
impl Level for Fallback {
    #[inline(always)]
    fn keep_words(self, words: u64x4<Self>, selection: u32, out: &mut [u64; 4]) {
        keep(words.into(), selection, out);
    }

    #[inline(always)]
    fn drop_lanes(self, lanes: u32x8<Self>, selection: u8, out: &mut [u32; 8]) {
        keep(lanes.into(), (!selection).into(), out);
    }
}

#[inline(always)]
fn keep<T: Copy, const N: usize>(parts: [T; N], selection: u32, out: &mut [T; N]) {
    let mut len = 0;
    for (at, &part) in parts.iter().enumerate() {
        out[len] = part;
        len += (selection >> at & 1) as usize;
    }
}
