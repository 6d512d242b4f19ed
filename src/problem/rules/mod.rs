//! What pieces must do, whatever they stand on: a board and a graph both have these rules.
//!
//! A square's *attackers* are the other pieces that attack it. A family describes its squares as an
//! [`Arena`], and each kind's attacks on them as [`Moves`]. `for_matrix` and `for_formula` then each make a
//! model of that, and share no code. Where pieces block, each has a `blocked_` module to find the attackers.

mod arena;
mod attackers;
mod blocked_for_formula;
mod blocked_for_matrix;
mod blocking;
pub(crate) mod for_formula;
pub(crate) mod for_matrix;
mod rule;

pub(crate) use self::{
    arena::{Arena, Direction, Moves, Quota},
    attackers::Attackers,
    rule::{BasicRule, Rules},
};
pub use self::{blocking::Blocking, rule::Rule};
