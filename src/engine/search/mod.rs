//! The code that the engines have in common.
//!
//! - `tree` is a search tree with a cursor. `walk` searches one, `probe` estimates its size, and `split` cuts it up.
//!   A search over lines is cut up by its `first_lines`.
//! - `tickets` divides a search among threads in a fixed order, and `workers` runs those threads.
//! - `meter` carries an engine's work to `auto`, and `gauge` estimates that work for a tree.
//! - `bracket` has the bounds on an optimum, and `fit` the problems that the specialists take.
//! - `bits` has bitsets, and `cpu` the levels of processor.

pub(crate) mod bits;
pub(crate) mod bracket;
pub(crate) mod cpu;
pub(crate) mod first_lines;
pub(crate) mod fit;
pub(crate) mod gauge;
pub(crate) mod meter;
pub(crate) mod probe;
pub(crate) mod split;
pub(crate) mod tickets;
pub(crate) mod tree;
pub(crate) mod walk;
pub(crate) mod workers;
