//! DIMACS CNF that explains itself, the weighted form for MaxSAT, and the way back from a model.

pub(super) mod key;
pub(super) mod model_count;
pub(super) mod read;
pub(super) mod solver_output;
pub(super) mod write;
