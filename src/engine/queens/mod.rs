//! The engines for N queens and their near relatives.

pub(crate) mod construct;
pub(crate) mod join;
pub(crate) mod simd;
