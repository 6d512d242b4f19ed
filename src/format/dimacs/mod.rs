//! DIMACS CNF that explains itself, its forms with weights and with cubes, and the way back from a model.

pub(super) mod key;
pub(super) mod read;
pub(super) mod write;
