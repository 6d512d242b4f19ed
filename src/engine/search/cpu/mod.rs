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

use fearless_simd::{Fallback, prelude::*};

pub(crate) use self::{level::Level, vector::Vector};
use super::bits::Ones;
use crate::base::{
    error::{Error, Result},
    named::named,
};

/// A cap on the instructions that the engines may use. A processor that lacks it gets the next best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cpu {
    Portable,
    /// Vectors of 128 bits, which on other processors are NEON's or WebAssembly's.
    Sse4,
    Avx2NoPext,
    #[cfg_attr(test, default)]
    Avx2,
    /// Only `join` and `simd` have kernels for it. A test that asks for it gets emulated vectors if need be.
    #[cfg_attr(not(test), default)]
    Avx512,
}
named!(Cpu, "level of processor":
    Portable = "portable",
    Sse4 = "sse4",
    Avx2NoPext = "avx2-no-pext",
    Avx2 = "avx2",
    Avx512 = "avx512",
);

impl Cpu {
    /// What the environment asks for.
    pub fn requested() -> Result<Self> {
        let Some(name) = env::var_os("BOARDCOVER_CPU").filter(|name| !name.is_empty()) else {
            return Ok(Self::default());
        };
        let cpu = name.to_string_lossy().parse();
        cpu.map_err(|why| Error::Invalid(format!("BOARDCOVER_CPU: {why}")))
    }

    /// Vectors of 512 bits, if this processor has them and this cap allows them.
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn avx512(self) -> Option<Isa<level::Wide<fearless_simd::Avx512>>> {
        let simd = fearless_simd::Level::new().as_avx512().filter(|_| self == Self::Avx512)?;
        Some(Isa { simd: level::Wide(simd), may_pext: true })
    }

    #[cfg(test)]
    pub(crate) fn emulated_avx512(self) -> Option<Isa<level::Wide<Fallback>>> {
        (self == Self::Avx512).then(|| Isa::new(level::Wide(Fallback::new())))
    }

    /// The best instruction set that this processor has, within this cap and up to AVX2.
    pub(crate) fn best(self) -> AnyIsa {
        #[cfg(target_arch = "x86_64")]
        {
            let found = fearless_simd::Level::new();
            if self >= Self::Avx2NoPext
                && let Some(simd) = found.as_avx2()
            {
                let may_pext = self >= Self::Avx2 && x86::has_fast_pext();
                return AnyIsa::Avx2(Isa { simd, may_pext });
            }
            if self >= Self::Sse4
                && let Some(simd) = found.as_sse4_2()
            {
                return AnyIsa::Sse4(Isa::new(simd));
            }
        }
        #[cfg(target_arch = "aarch64")]
        if self >= Self::Sse4
            && let Some(simd) = fearless_simd::Level::new().as_neon()
        {
            return AnyIsa::Neon(Isa::new(simd));
        }
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        if self >= Self::Sse4
            && let Some(simd) = fearless_simd::Level::new().as_wasm_simd128()
        {
            return AnyIsa::Wasm(Isa::new(simd));
        }
        AnyIsa::Portable(Isa::new(Fallback::new()))
    }
}

/// An instruction set that the processor has, of a level that is known only at run time.
#[derive(Clone, Copy)]
pub(crate) enum AnyIsa {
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

/// Evaluates `$body` with `$isa` bound to the [`Isa`] inside an [`AnyIsa`]. The body is compiled once for each
/// level, so keep cold code out of it.
macro_rules! with_isa {
    ($any:expr, |$isa:ident| $body:expr) => {{
        use $crate::engine::search::cpu::AnyIsa;
        match $any {
            #[cfg(target_arch = "x86_64")]
            AnyIsa::Avx2($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            AnyIsa::Sse4($isa) => $body,
            #[cfg(target_arch = "aarch64")]
            AnyIsa::Neon($isa) => $body,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            AnyIsa::Wasm($isa) => $body,
            AnyIsa::Portable($isa) => $body,
        }
    }};
}
pub(crate) use with_isa;

/// The same for a [`Cpu`] and a kernel that gains from the widest vectors, which is worth one more copy of it.
macro_rules! with_widest_isa {
    ($cpu:expr, |$isa:ident| $body:expr) => {{
        #[allow(unused_labels, reason = "other processors have no wider level")]
        let result = 'level: {
            #[cfg(target_arch = "x86_64")]
            if let Some($isa) = $cpu.avx512() {
                break 'level ($body);
            }
            #[cfg(test)]
            if let Some($isa) = $cpu.emulated_avx512() {
                break 'level ($body);
            }
            $crate::engine::search::cpu::with_isa!($cpu.best(), |$isa| $body)
        };
        result
    }};
}
pub(crate) use with_widest_isa;

impl AnyIsa {
    /// [`Isa::run`] for code that uses no [`Vector`], but gains from instructions such as a popcount. Only `code` is
    /// compiled for each level, and not its callers.
    #[inline(always)]
    pub fn run<R>(self, code: impl FnOnce() -> R) -> R {
        /// Keeps the portable copy out of the caller, where it would slow down the call of the others.
        #[inline(never)]
        fn portably<R>(code: impl FnOnce() -> R) -> R {
            code()
        }

        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(isa) => isa.run(code),
            #[cfg(target_arch = "x86_64")]
            Self::Sse4(isa) => isa.run(code),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(isa) => isa.run(code),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Wasm(isa) => isa.run(code),
            Self::Portable(_) => portably(code),
        }
    }
}

/// An instruction set architecture, as proof that the processor has the level `S`.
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
        self.simd.simd().vectorize(code)
    }

    /// Whether extracting and depositing bits each take one quick instruction.
    #[inline(always)]
    pub fn has_pext(self) -> bool {
        S::HAS_PEXT && self.may_pext
    }

    /// PEXT: the bits of `value` that `mask` selects, packed together at the low end.
    #[inline(always)]
    pub fn extract_bits(self, value: u64, mask: u64) -> u64 {
        if self.has_pext() {
            return self.simd.pext(value, mask);
        }
        let mut packed = 0;
        for bit in Ones(value & mask) {
            let selected_below = (mask & ((1 << bit) - 1)).count_ones();
            packed |= 1 << selected_below;
        }
        packed
    }

    /// PDEP, the inverse: the low bits of `value`, spread out to the places that `mask` selects.
    #[inline(always)]
    pub fn deposit_bits(self, mut value: u64, mut mask: u64) -> u64 {
        if self.has_pext() {
            return self.simd.pdep(value, mask);
        }
        let mut spread = 0;
        while mask != 0 {
            let lowest = mask & mask.wrapping_neg();
            spread |= lowest & (value & 1).wrapping_neg();
            value >>= 1;
            mask &= mask - 1;
        }
        spread
    }

    /// Says that `words[at]` will soon be read. It does no harm if that is past the end.
    #[inline(always)]
    pub fn prefetch(self, words: &[u64], at: usize) {
        self.simd.prefetch(words.as_ptr().wrapping_add(at));
    }

    /// The words of a vector.
    pub fn width(self) -> usize {
        S::WORDS
    }

    /// A vector of the first of some `words`.
    #[inline(always)]
    pub fn words(self, words: &[u64]) -> Vector<S> {
        Vector(S::Words::from_slice(self.simd.simd(), &words[..S::WORDS]))
    }

    /// A vector that has a word for each position.
    #[inline(always)]
    pub fn words_by(self, word_at: impl FnMut(usize) -> u64) -> Vector<S> {
        Vector(S::Words::from_fn(self.simd.simd(), word_at))
    }

    #[inline(always)]
    pub fn in_each_word(self, word: u64) -> Vector<S> {
        Vector(S::Words::splat(self.simd.simd(), word))
    }

    /// A vector of the first of some `lanes`.
    #[inline(always)]
    pub fn lanes(self, lanes: &[u32]) -> Vector<S> {
        Vector(S::Lanes::from_slice(self.simd.simd(), &lanes[..S::LANES]).bitcast())
    }

    #[inline(always)]
    pub fn in_each_lane(self, lane: u32) -> Vector<S> {
        Vector(S::Lanes::splat(self.simd.simd(), lane).bitcast())
    }
}

#[cfg(test)]
mod tests;
