//! Processor features, chosen at run time.
//!
//! A hot loop is written once, generic over [`Isa`], and compiled for each instruction set. A value
//! of [`Avx2`] is proof that the processor has the instructions, so its methods are safe to call.
//! [`Portable`] is its safe twin, and the tests compare the two.

/// Setting this variable to 1 makes every engine use the portable code.
const PORTABLE_VARIABLE: &str = "BOARDCOVER_PORTABLE";

/// Whether the user has asked for the portable code.
pub(crate) fn portable_requested() -> bool {
    std::env::var_os(PORTABLE_VARIABLE).is_some_and(|value| value == "1")
}

/// An instruction set.
pub(crate) trait Isa: Copy + Send + Sync {
    /// Calls `code` with this instruction set enabled for all that is inlined into it. So mark
    /// the closure `#[inline(always)]`, and the functions that it calls.
    fn run<R>(self, code: impl FnOnce() -> R) -> R;

    /// The bits of `value` that `mask` selects, packed together at the low end.
    fn extract_bits(self, value: u64, mask: u64) -> u64;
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

/// What every processor has.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Isa for Portable {
    #[inline(always)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }

    #[inline(always)]
    fn extract_bits(self, value: u64, mask: u64) -> u64 {
        let (mut packed, mut rest) = (0, value & mask);
        while rest != 0 {
            let below = (rest - 1) & !rest;
            packed |= 1 << (mask & below).count_ones();
            rest &= rest - 1;
        }
        packed
    }
}

#[cfg(target_arch = "x86_64")]
pub(crate) use self::x86::Avx2;

/// Other architectures never detect it.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) struct Avx2;

#[cfg(not(target_arch = "x86_64"))]
impl Avx2 {
    pub fn detect() -> Option<Portable> {
        None
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use std::arch::x86_64::_pext_u64;

    use super::Isa;

    /// Proof that the processor has AVX2, BMI1, BMI2, LZCNT and POPCNT.
    #[derive(Clone, Copy)]
    pub(crate) struct Avx2(());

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

    impl Isa for Avx2 {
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
        fn extract_bits(self, value: u64, mask: u64) -> u64 {
            // SAFETY: `self` exists only if `detect` found BMI2.
            unsafe { _pext_u64(value, mask) }
        }
    }
}
