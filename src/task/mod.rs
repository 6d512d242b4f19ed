//! What is built from answers: cross-checks, jobs, comparisons, estimates, explanations, exports and formulas of sequences.

pub(crate) mod catalogue;
pub(crate) mod classes;
#[cfg(feature = "api")]
pub(crate) mod compare;
#[cfg(feature = "cli")]
pub(crate) mod estimate;
#[cfg(feature = "api")]
pub(crate) mod explain;
pub(crate) mod export;
#[cfg(feature = "cli")]
pub(crate) mod job;
#[cfg(feature = "api")]
pub(crate) mod program;
#[cfg(feature = "api")]
pub(crate) mod sequence;
#[cfg(feature = "cli")]
pub(crate) mod stress;
pub(crate) mod verify;
