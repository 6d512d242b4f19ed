//! Processor features, chosen at run time.
//!
//! A hot loop is written once, generic over a [`Level`] of instructions, and compiled for each level. The
//! crate `fearless_simd` gives the vectors, and a token that proves that the processor has a level. So no code
//! here is `unsafe`.

mod level;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::env;

use fearless_simd::{Fallback, prelude::*, u32x8, u64x4};

pub(crate) use self::{level::Level, vector::Vector};
use super::bits::Ones;
use crate::base::{
    error::{Error, Result},
    named::named,
};

/// The most that the engines may use. A processor that lacks it gets the next best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cpu {
    Portable,
    /// Vectors of 128 bits, which on other processors are NEON's or WebAssembly's.
    Sse4,
    Avx2NoPext,
    #[default]
    Avx2,
}
named!(Cpu, "level of processor":
    Portable = "portable",
    Sse4 = "sse4",
    Avx2NoPext = "avx2-no-pext",
    Avx2 = "avx2",
);

impl Cpu {
    /// What the environment asks for.
    pub fn requested() -> Result<Self> {
        let value = env::var_os("BOARDCOVER_CPU").filter(|value| !value.is_empty());
        let cpu = value.map_or(Ok(Self::default()), |value| value.to_string_lossy().parse());
        cpu.map_err(|why| Error::Invalid(format!("BOARDCOVER_CPU: {why}")))
    }

    /// The best instruction set that this processor has, within this level.
    pub(crate) fn best(self) -> Best {
        #[cfg(target_arch = "x86_64")]
        {
            let found = fearless_simd::Level::new();
            if let Some(simd) = found.as_avx2().filter(|_| self >= Self::Avx2NoPext) {
                return Best::Avx2(Isa {
                    simd,
                    may_pext: self == Self::Avx2 && x86::has_fast_pext(),
                });
            }
            if let Some(simd) = found.as_sse4_2().filter(|_| self >= Self::Sse4) {
                return Best::Sse4(Isa::new(simd));
            }
        }
        #[cfg(target_arch = "aarch64")]
        if let Some(simd) = fearless_simd::Level::new().as_neon().filter(|_| self >= Self::Sse4) {
            return Best::Neon(Isa::new(simd));
        }
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        if let Some(simd) =
            fearless_simd::Level::new().as_wasm_simd128().filter(|_| self >= Self::Sse4)
        {
            return Best::Wasm(Isa::new(simd));
        }
        Best::Portable(Isa::new(Fallback::new()))
    }
}

pub(crate) enum Best {
    #[cfg(target_arch = "x86_64")]
    Avx2(Isa<fearless_simd::Avx2>),
    #[cfg(target_arch = "x86_64")]
    Sse4(Isa<fearless_simd::Sse4_2>),
    #[cfg(target_arch = "aarch64")]
    Neon(Isa<fearless_simd::Neon>),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Wasm(Isa<fearless_simd::WasmSimd128>),
    Portable(Isa<Fallback>),
}

/// Evaluates `$body` with `$isa` bound to the best instruction set that a [`Cpu`] allows.
macro_rules! with_best_isa {
    ($cpu:expr, |$isa:ident| $body:expr) => {{
        use $crate::engine::search::cpu::Best;
        match $cpu.best() {
            #[cfg(target_arch = "x86_64")]
            Best::Avx2($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            Best::Sse4($isa) => $body,
            #[cfg(target_arch = "aarch64")]
            Best::Neon($isa) => $body,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Best::Wasm($isa) => $body,
            Best::Portable($isa) => $body,
        }
    }};
}
pub(crate) use with_best_isa;

/// An instruction set that the processor has.
#[derive(Clone, Copy)]
pub(crate) struct Isa<S> {
    simd: S,
    may_pext: bool,
}

impl<S: Level> Isa<S> {
    fn new(simd: S) -> Self {
        Self { simd, may_pext: false }
    }

    /// Calls `code` with this instruction set enabled for all that is inlined into it. So mark
    /// the closure `#[inline(always)]`, and the functions that it calls.
    #[inline(always)]
    pub fn run<R>(self, code: impl FnOnce() -> R) -> R {
        self.simd.vectorize(code)
    }

    /// Whether extracting and depositing bits each take one quick instruction.
    #[inline(always)]
    pub fn has_pext(self) -> bool {
        S::HAS_PEXT && self.may_pext
    }

    /// The bits of `value` that `mask` selects, packed together at the low end.
    #[inline(always)]
    pub fn extract_bits(self, value: u64, mask: u64) -> u64 {
        if self.has_pext() {
            return self.simd.pext(value, mask);
        }
        let mut packed = 0;
        for bit in Ones(value & mask) {
            packed |= 1 << (mask & ((1 << bit) - 1)).count_ones();
        }
        packed
    }

    /// The inverse: the low bits of `value`, spread out to the places that `mask` selects.
    #[inline(always)]
    pub fn deposit_bits(self, mut value: u64, mut mask: u64) -> u64 {
        if self.has_pext() {
            return self.simd.pdep(value, mask);
        }
        let mut spread = 0;
        while mask != 0 {
            spread |= mask & mask.wrapping_neg() & (value & 1).wrapping_neg();
            (value, mask) = (value >> 1, mask & (mask - 1));
        }
        spread
    }

    /// Says that `words[at]` will soon be read. It does no harm if that is past the end.
    #[inline(always)]
    pub fn prefetch(self, words: &[u64], at: usize) {
        self.simd.prefetch(words.as_ptr().wrapping_add(at));
    }

    #[inline(always)]
    pub fn words(self, words: [u64; 4]) -> Vector<S> {
        Vector(u64x4::simd_from(self.simd, words))
    }

    #[inline(always)]
    pub fn lanes(self, lanes: [u32; 8]) -> Vector<S> {
        Vector(u32x8::simd_from(self.simd, lanes).bitcast())
    }
}

#[cfg(test)]
mod tests;
