//! The engines that work on the lines along which pieces ride, or on the pairs that attack each other.

pub(super) mod armies;
pub(super) mod census;
pub(super) mod ferrers;
pub(super) mod matching;
pub(super) mod repair;
pub(super) mod riders;
